"""The language with its game, the names that last from run to run, and the rollback of a run that fails."""

from collections.abc import Callable
from typing import TypeVar

from edscript import odds, speech
from edscript.base.limits import Limits
from edscript.dice.sources import Listed, Seeded
from edscript.earthdawn.editions.edition import Edition
from edscript.earthdawn.model.run import GamePlay, GameRun
from edscript.lang import language
from edscript.lang.interp.files import Files
from edscript.lang.interp.registry import Registry
from edscript.lang.values.definitions import Function, Scope
from edscript.lang.values.events import Entry
from edscript.lang.values.sheet import Sheet
from edscript.table import language as game

T = TypeVar("T")

REGISTRY = Registry()
game.install(REGISTRY)
language.install(REGISTRY)
speech.install(REGISTRY)
odds.install(REGISTRY)


def ignore(entry: Entry) -> None:
    """A listener for runs whose output nobody wants."""


def fresh_run(edition: Edition, limits: Limits, chance: Seeded, listener: Callable[[Entry], None] = ignore) -> GameRun:
    """A run that starts from nothing."""
    return GameRun(REGISTRY, Scope({}, None), GamePlay(edition), limits, chance, listener)


class Session:
    def __init__(self, edition: Edition, limits: Limits, chance: Seeded, files: Files) -> None:
        self.top = Scope({}, None)
        self.play = GamePlay(edition)
        self.limits = limits
        self.chance = chance
        self.files = files
        self.functions: dict[str, Function] = {}
        self.host: Sheet | None = None
        self.keeps_play = False

    def begin(self, listener: Callable[[Entry], None] = ignore) -> GameRun:
        run = GameRun(REGISTRY, self.top, self.play, self.limits, self.chance, listener)
        run.files, run.functions, run.host, run.keeps_play = self.files, self.functions, self.host, self.keeps_play
        return run

    def attempt(self, run: GameRun, action: Callable[[GameRun], T]) -> T:
        """A run that fails also gives its dice back."""
        chance = self.chance
        state, used = chance.state, chance.used if isinstance(chance, Listed) else 0
        try:
            run.make_headroom()
            return run.attempt(action)
        except BaseException:
            chance.state = state
            if isinstance(chance, Listed):
                chance.used = used
            raise
