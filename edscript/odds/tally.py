"""Collects the outcomes of a question, with their chances."""

from collections.abc import Hashable
from typing import Any

from edscript.dice.notation import Dice
from edscript.lang.interp.run import Run
from edscript.lang.values.answers import Heading, Odds
from edscript.lang.values.conversions import text_of, wrong_kind
from edscript.lang.values.definitions import Effect
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.levels import Bands, Level
from edscript.lang.values.results import Result
from edscript.lang.values.sheet import Sheet
from edscript.lang.values.steps import Owned, Step

_ORDER_OF_KINDS = {type(None): 0, bool: 1, Level: 2, int: 3, float: 3, str: 4, tuple: 5}


class Tally:
    def __init__(self, run: Run, *, is_brief: bool = False) -> None:
        self.run = run
        self.shares: dict[Hashable, list[Any]] = {}
        self.heading: Heading | None = None
        self.is_one_roll = True
        self.is_attack = False
        self.may_be_stopped = False
        self.bands: Bands | None = None
        self.is_brief = is_brief  # a test's outcome is then only its success
        self.dropped = 0.0  # the chance below which paths were dropped, if any were

    def outcome_of(self, value: Value) -> object:
        if self.is_one_roll:
            heading = None
            if isinstance(value, Result) and value.pool.dice:
                notes = tuple(note for note in value.notes if note.kind == "left out")
                heading = Heading(value.who, value.pool, value.against, value.label, notes)
            self.is_one_roll = heading is not None and self.heading in (None, heading)
            self.is_attack = self.is_one_roll and isinstance(value, Result) and value.kind == "attack"
            self.heading = heading if self.is_one_roll else None
        if isinstance(value, Result) and value.against:
            self.may_be_stopped |= value.stopped
            self.bands = value.against.bands
        return self._plain(value)

    def _plain(self, value: Value) -> object:
        if type(value) in _ORDER_OF_KINDS:
            return value
        if isinstance(value, Result):
            return value.success if self.is_brief and value.against else value.level or value.total
        if isinstance(value, Items):
            self.run.spend(3 + 3 * len(value))
            return tuple([self._plain(item) for item in value])
        if isinstance(value, Owned | Step):
            return value.number if isinstance(value, Step) else int(value)
        if isinstance(value, Sheet | Effect):
            return text_of(self.run, value)
        hint = f"To roll, put a verb first: `odds roll {value}`." if isinstance(value, Dice) else None
        raise wrong_kind("An outcome", "a number, a text, true or false, a level or a list", value, hint)

    def add(self, outcome: object, weight: float) -> None:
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
        heading = self.heading and self.heading._replace(may_be_stopped=self.may_be_stopped)
        odds = Odds(outcomes, trials, self.run.play.edition.name, heading or question, bands=self.bands)
        if odds.is_number and self.dropped:
            # When outcomes grow as fast as their chances shrink, what was dropped still counts in the mean.
            largest = max(abs(outcome) for outcome, _ in outcomes)
            odds.has_mean = largest * 10 * self.dropped <= 1e-9 * max(1.0, abs(odds.mean or 0))
        return odds


def _sort_key(outcome: Any) -> tuple[int, Any]:
    kind = type(outcome)
    rank = tuple(map(_sort_key, outcome)) if kind is tuple else outcome.rank if kind is Level else outcome
    return _ORDER_OF_KINDS[kind], rank
