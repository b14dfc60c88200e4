"""Answers `odds` and `simulate`."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from edscript.dice.notation import Dice
from edscript.dice.sources import Seeded
from edscript.errors import Error
from edscript.limits import exceeded
from edscript.odds.explorer import Explorer, OuterRoll
from edscript.rules.levels import Level
from edscript.runtime.answers import Heading, Odds
from edscript.runtime.kinds import text_of, wrong_kind
from edscript.runtime.results import Result
from edscript.runtime.run import SILENT, Run
from edscript.runtime.values import Items, NeedsDetail, Owned, Step, Value
from edscript.sheets.sheet import Sheet

T = TypeVar("T")

# Paths less likely than a cutoff are dropped. If together they come to more than _MOST_LOST, the next one is tried.
_CUTOFFS = (1e-16, 1e-30, 1e-100, 1e-300)
_MOST_LOST = 2e-10
_ORDER_OF_KINDS = {type(None): 0, bool: 1, Level: 2, int: 3, float: 3, str: 4, Items: 5}
_MOST_TRIAL_OUTCOMES = 100_000


class Tally:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.shares: dict[Hashable, list[Any]] = {}
        self.heading: Heading | None = None
        self.is_one_roll = True
        self.dropped = 0.0  # the chance below which paths were dropped, if any were

    def outcome_of(self, value: Value) -> Value:
        if self.is_one_roll:
            heading = None
            if isinstance(value, Result) and value._pool.dice:
                notes = tuple(note for note in value.notes if "left out" in note)
                heading = Heading(value._who, value._pool, value._against, value.label, notes)
            self.is_one_roll = heading is not None and self.heading in (None, heading)
            self.heading = heading if self.is_one_roll else None
        return self._plain(value)

    def _plain(self, value: Value) -> Value:
        if type(value) in _ORDER_OF_KINDS and not isinstance(value, Items):
            return value
        if isinstance(value, Result):
            return value.level or value.total
        if isinstance(value, Items):
            self.run.spend(3 + 3 * len(value))
            return Items([self._plain(item) for item in value])
        if isinstance(value, Owned | Step):
            return value.number if isinstance(value, Step) else int(value)
        if isinstance(value, Sheet):
            return text_of(self.run, value)
        hint = f"To roll, put a verb first: `odds roll {value}`." if isinstance(value, Dice) else None
        raise wrong_kind("An outcome", "a number, a text, true or false, a level or a list", value, hint)

    def add(self, outcome: Value, weight: float) -> None:
        key = _sort_key(outcome)
        if key in self.shares:
            self.shares[key][1] += weight
        else:
            self.run.spend(10)
            self.shares[key] = [outcome, weight]

    @property
    def total(self) -> float:
        return float(sum(weight for _, weight in self.shares.values()))

    def odds(self, trials: int, question: str) -> Odds:
        total = self.total
        ordered = [self.shares[key] for key in sorted(self.shares)]  # type: ignore[type-var]
        outcomes = [(outcome, weight / total) for outcome, weight in ordered]
        odds = Odds(outcomes, trials, self.run.edition.name, self.heading or question)
        if odds._is_number and self.dropped:
            # When outcomes grow as fast as their chances shrink, what was dropped still counts in the mean.
            largest = max(abs(outcome) for outcome, _ in outcomes)
            odds._has_mean = largest * 10 * self.dropped <= 1e-9 * max(1.0, abs(odds.mean or 0))
        return odds


def _sort_key(outcome: Any) -> tuple[int, Any]:
    kind = type(outcome)
    rank = tuple(map(_sort_key, outcome)) if kind is Items else outcome.rank if kind is Level else outcome
    return _ORDER_OF_KINDS[kind], rank


def _explore(run: Run, ask: Callable[[], Value], cutoff: float, *, lumps: bool) -> Tally:
    outer = run.explorer, run.chance, run.hushed
    explorer, tally = Explorer(run, cutoff, lumps=lumps), Tally(run)

    def path() -> None:
        outcome = tally.outcome_of(ask())
        tally.add(outcome, explorer.weight)

    run.explorer, run.chance, run.hushed = explorer, explorer, SILENT
    try:
        explorer.each_path(path, [], 1.0)
        tally.dropped = cutoff if explorer.has_dropped else 0.0
    finally:
        run.explorer, run.chance, run.hushed = outer
    return tally


def _settle(run: Run, ask: Callable[[], Value]) -> Tally:
    lumps = True
    cutoffs = [*_CUTOFFS]
    while cutoffs:
        run.spend(150)
        try:
            tally = _explore(run, ask, cutoffs[0], lumps=lumps)
        except NeedsDetail:
            if not lumps:
                raise  # it is an outer question's damage
            lumps = False
        except OuterRoll as roll:
            _ = roll.args[0].sum
        else:
            if 1 - tally.total <= _MOST_LOST:
                return tally
            del cutoffs[0]
    raise exceeded(run.limits, "exact_work")


def _with_room(work: Callable[[], T]) -> T:
    return work()


# CPython keeps frames in small chunks, and maps and unmaps one whenever calls cross its end. Deep calls that are
# repeated can spend a third of their time so. A frame this large gets a chunk with room for all the calls above it.
_with_room.__code__ = _with_room.__code__.replace(co_stacksize=33_000)


class Oracle:
    def exact(self, run: Run, ask: Callable[[], Value], question: str) -> Odds:
        budget, set_aside = run.budget, max(0, run.fuel - run.limits.exact_work)
        if set_aside:
            run.budget, run.fuel = "exact_work", run.limits.exact_work
        try:
            return _with_room(lambda: _settle(run, ask)).odds(0, question)
        except Error:
            if run.fuel < 0:
                too_large = exceeded(run.limits, run.budget)
                too_large.hint = exceeded(run.limits, "exact_work").hint
                raise too_large from None
            raise
        finally:
            run.budget, run.fuel = budget, run.fuel + set_aside

    def simulate(self, run: Run, ask: Callable[[], Value], question: str, trials: int) -> Odds:
        if not isinstance(run.chance, Seeded):
            raise Error("value", "`simulate` inside `odds` would not be exact.", "Use one of them, or `odds` for both.")
        run.spend(50 + 4 * trials)
        outer = run.chance, run.hushed, run.progress
        tally, journal, progress = Tally(run), run.journal, run.progress
        run.chance, run.hushed, run.progress = run.chance.split(), SILENT, None
        try:
            for trial in range(trials):
                if progress:
                    progress(trial, trials)
                journal.begin()
                try:
                    tally.add(tally.outcome_of(ask()), 1)
                finally:
                    journal.roll_back()
                if len(tally.shares) > _MOST_TRIAL_OUTCOMES:
                    message = f"The trials have more than {_MOST_TRIAL_OUTCOMES:,} different outcomes."
                    raise Error("limit", message, "Ask a coarser question, or round the outcome.")
        finally:
            run.chance, run.hushed, run.progress = outer
            if progress:
                progress(trials, trials)
        return tally.odds(trials, question)
