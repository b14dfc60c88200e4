"""A game in progress, under every door: what lasts from run to run, its history, and a failed run's rollback."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from edscript import odds, speech
from edscript.base.errors import shorten
from edscript.base.history import NO_HISTORY, Line
from edscript.base.journal import Changes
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

if TYPE_CHECKING:
    from edscript.analysis.completion import Suggestion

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
        self.host: Sheet | None = None  # what `--set` gives, which is not saved as `play.host` is
        self.keeps_play = False

    def begin(self, listener: Callable[[Entry], None] = ignore) -> GameRun:
        run = GameRun(REGISTRY, self.top, self.play, self.limits, self.chance, listener)
        run.files, run.functions, run.keeps_play = self.files, self.functions, self.keeps_play
        run.host = self.host or self.play.host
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

    def begin_for(self, player: str | None) -> GameRun:
        """A run to look things up in. A player's holds only what she may see."""
        if player is None:
            return self.begin()
        from edscript.players.mirror import Mirror

        run = self.begin()
        run.player, run.host = player, None
        return run.attempt(lambda run: Mirror(run).run)

    def complete(self, before: str, player: str | None = None) -> "list[Suggestion]":
        from edscript.analysis.completion import suggestions

        return suggestions(before, self.begin_for(player))

    def preview(self, typed: str, player: str | None = None) -> tuple[str, str] | None:
        """The dice and the chance of the test that is being typed."""
        from edscript.analysis.preview import preview

        return preview(typed, lambda: self.begin_for(player))


def record(run: GameRun, text: str | None, player: str | None = None) -> Changes:
    """Makes the run a line of the history, if it has rolled or changed anything. Without a text it is no line."""
    changes, history = run.journal.net_changes(), run.play.history
    if (run.play, "history") in changes:  # It has moved in the history, or brought another game's.
        return changes
    if text is None:
        if changes and history is not NO_HISTORY:
            run.journal.set(run.play, "history", history.after_others(changes))
    elif changes or run.has_rolled or run.set_outright:
        said = shorten(" ".join(text[:1_000].split()), 200)
        line = Line(0, said, changes, player, run.named, frozenset(run.set_outright or ()), run.taken_back)
        run.journal.set(run.play, "history", history.with_line(line))
    return changes
