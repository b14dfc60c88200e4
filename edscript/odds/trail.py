"""Taking every way that the dice can fall, one after another.

The script runs as it always does. Where it needs to know something about a roll, an answer is picked and the choice
noted on a trail. The changes are then taken back and the same piece is run again, following the trail to its last
open choice.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from edscript.base.errors import Error
from edscript.base.journal import Store
from edscript.lang.interp.run import Run

T = TypeVar("T")
Option = tuple[float, Any]  # the chance of the whole path so far, and what was chosen
Delta = list[tuple[Store, str, object]]  # what to set, to get from one state to another
_FORGIVEN = 1e-13  # a path this unlikely may pass a limit, as one of endless recursion must


class Negligible(Exception):
    """The path has become too unlikely to matter."""


class Trail:
    def __init__(self, run: Run, cutoff: float) -> None:
        self.run = run
        self.cutoff = cutoff
        self.has_dropped = False
        self.weight = 1.0
        self._trail: list[list[Any]] = []  # for each choice: the option taken, and all its options
        self._at = 0

    def take(self, options: Callable[[], list[Option]]) -> Any:
        trail = self._trail
        if self._at == len(trail):
            cutoff = self.cutoff
            every = options()
            likely = [option for option in every if option[0] >= cutoff]
            self.has_dropped = self.has_dropped or len(likely) < len(every)
            if not likely:
                raise Negligible
            trail.append([0, likely])
        taken, likely = trail[self._at]
        self._at += 1
        self.weight, chosen = likely[taken]
        return chosen

    def each_path(self, piece: Callable[[], None], delta: Delta, weight: float) -> None:
        """Run the piece once for each way that its dice can fall, from the state that `delta` leads to."""
        run, journal = self.run, self.run.journal
        outer = self._trail, self._at, self.weight
        trail = self._trail = []
        try:
            while True:
                self._at, self.weight = 0, weight
                run.spend(5 + 2 * len(delta) + len(trail))
                journal.begin(everything=True)
                try:
                    for store, key, value in delta:
                        journal.set(store, key, value)
                    piece()
                except Negligible:
                    pass
                except Error as error:
                    if error.kind != "limit" or run.fuel < 0 or self.weight > _FORGIVEN:
                        raise
                    self.has_dropped = True
                finally:
                    journal.roll_back()
                while trail and trail[-1][0] + 1 == len(trail[-1][1]):
                    trail.pop()
                if not trail:
                    return
                trail[-1][0] += 1
        finally:
            self._trail, self._at, self.weight = outer

    def choose(self, options: int) -> int:
        def evenly() -> list[Option]:
            self.run.spend(options)
            return [(self.weight / options, number) for number in range(options)]

        return int(self.take(evenly))

    def position(self) -> object:
        return None

    def once(self, make: Callable[[], T]) -> T:
        made: T = self.take(lambda: [(self.weight, make())])
        return made
