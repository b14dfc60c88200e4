"""Names that last from run to run, and the promise that a run which fails changes nothing."""

from collections.abc import Callable
from typing import TypeVar

from edscript.dice.sources import Listed, Seeded
from edscript.errors import Source
from edscript.limits import Limits, exceeded, headroom
from edscript.odds.oracle import Oracle
from edscript.rules.edition import Edition
from edscript.rules.loading import built_in, house_rules
from edscript.runtime.files import Files
from edscript.runtime.results import Entry
from edscript.runtime.run import EDITION, Run
from edscript.runtime.statements import is_file_name
from edscript.runtime.values import Function, Scope
from edscript.sheets.sheet import Sheet

T = TypeVar("T")


class FullRun(Run):
    """A run that can answer `odds`, which the runtime cannot import."""

    oracle = Oracle()


def ignore(entry: Entry) -> None:
    """A listener for runs whose output nobody wants."""


def choose_edition(name: str, limits: Limits) -> Edition:
    """An edition that the host or the command line names, so a file may be anywhere."""
    return house_rules(Files().read(name, None, limits)) if is_file_name(name) else built_in(name)


def attempt(run: Run, action: Callable[[Run], T]) -> T:
    """Do the action, or else nothing at all."""
    try:
        return action(run)
    except RecursionError:
        run.journal.abandon()
        raise exceeded(run.limits, "nesting", (Source(""), 0, 0)) from None
    except BaseException:
        run.journal.abandon()
        raise


class Session:
    def __init__(self, edition: Edition, limits: Limits, chance: Seeded, files: Files) -> None:
        self.top = Scope({EDITION: edition}, None)
        self.limits = limits
        self.chance = chance
        self.files = files
        self.functions: dict[str, Function] = {}
        self.host: Sheet | None = None
        self.keeps_play = False

    def begin(self, listener: Callable[[Entry], None] = ignore) -> Run:
        run = FullRun(self.top, self.limits, self.chance, listener)
        run.files, run.functions, run.host, run.keeps_play = self.files, self.functions, self.host, self.keeps_play
        return run

    def attempt(self, run: Run, action: Callable[[Run], T]) -> T:
        """A run that fails also gives its dice back."""
        chance = self.chance
        state, used = chance.state, chance.used if isinstance(chance, Listed) else 0
        try:
            with headroom:
                return attempt(run, action)
        except BaseException:
            chance.state = state
            if isinstance(chance, Listed):
                chance.used = used
            raise
