"""Telling when two ways that the dice can fall have led to the same state."""

from collections.abc import Hashable
from typing import Any, Protocol

from edscript.dice.distribution import Distribution
from edscript.dice.notation import Dice
from edscript.dice.sources import Fallen
from edscript.journal import ABSENT, Changes, Store
from edscript.rules.levels import Level
from edscript.runtime.answers import Chances, Page
from edscript.runtime.results import Harm, Result
from edscript.runtime.values import Macro, Owed, Owned, Scope, Table
from edscript.sheets.formula import Formula
from edscript.sheets.sheet import Sheet

SPAN = "span"
SEALED = "sealed"  # set on a throw that a blend rests on, which must then be narrowed no further
Delta = list[tuple[Store, str, object]]  # what to set, to get from one state to another


class Decider(Protocol):
    def narrow(self, throw: "Undecided", total: int | None) -> tuple[int, int]:
        """Choose a side of `total` for the throw's sum, or with None the sum itself. Gives the new span."""


class Undecided(Store):
    """A throw of which only a span of sums is known. Each question narrows it no more than the answer needs."""

    __slots__ = ("decider", "sums")

    def __init__(self, decider: Decider, sums: Distribution) -> None:
        super().__init__({SPAN: (sums.lowest, sums.highest)})
        self.decider = decider
        self.sums = sums

    @property
    def span(self) -> tuple[int, int]:
        return self.values[SPAN]  # type: ignore[return-value]

    @property
    def faces(self) -> list[list[int]]:
        return []

    @property
    def sum(self) -> int:
        low, high = self.span
        return low if low == high else self.decider.narrow(self, None)[0]

    def reaches(self, total: int) -> bool:
        low, high = self.span
        return total <= low or (total <= high and total <= self.decider.narrow(self, total)[0])


class Fingerprint:
    """Keys that are equal only for states that no script can tell apart.

    A store from before `base` is the same store in every state, so it stands for itself. A younger one counts by
    what it holds, and only if something still refers to it. `young` collects those, and `size` counts the work.
    """

    __slots__ = ("base", "size", "young")

    def __init__(self, base: int) -> None:
        self.base = base
        self.size = 0
        self.young: dict[Store, int] = {}

    def of_changes(self, changes: Changes) -> Hashable:
        found = []
        base = self.base
        for (store, key), before in changes.items():
            if store.born < base:
                value = store.values.get(key, ABSENT)
                if value is not before:
                    found.append((store, key, value if type(value) is int or key is SPAN else self.of(value)))
        return frozenset(found)

    def delta(self, changes: Changes) -> Delta:
        base, young = self.base, self.young
        return [
            (store, key, store.values.get(key, ABSENT)) for store, key in changes if store.born < base or store in young
        ]

    def of(self, value: Any) -> Hashable:
        kind: Any = type(value)
        if kind is int or kind is str or value is None:
            return value  # type: ignore[no-any-return]
        self.size += 1
        if kind in (bool, float, Level, Dice, Owed):
            return kind, value  # since True == 1, and a level equals its name
        if isinstance(value, Store):
            return value if value.born < self.base else self._of_young(value)
        if kind is Result:
            self.size += 4
            harms = [(effect.armor, effect.wound) for effect in value.effects if isinstance(effect, Harm)]
            fixed = value._kind, value._pool, value._against, value._who, value.label, value.given, value._fewest_ones
            return fixed, self.of(value._throw), self.of(value.damage), *harms
        if kind is Owned:
            return kind, int(value), self.of(value.owner), self.of(value.rival)
        if kind is Fallen:
            return kind, value.sum
        if kind is Macro or kind is Table:
            return id(value.node), self.of(value.scope), self.of(getattr(value, "dice", None))
        if kind is Formula:
            return kind, value.text, *[self.of(each) for each in value.captured.values()]
        if isinstance(value, tuple) and kind not in (Page, Chances):
            self.size += len(value) // 3
            return kind, *[item if type(item) is int else self.of(item) for item in value]
        return kind, id(value)

    def _of_young(self, store: Store) -> Hashable:
        if store in self.young:
            return Store, self.young[store]
        self.young[store] = len(self.young)
        if isinstance(store, Undecided):
            low, high = store.span
            return (Fallen, low) if low == high else (store.sums, low, high, SEALED in store.values)
        self.size += 2 + len(store.values) // 2
        held = frozenset([(key, self.of(value)) for key, value in store.values.items()])
        if isinstance(store, Scope):
            return held, self.of(store.parent)
        assert isinstance(store, Sheet)
        self.size += len(store.figures) // 8
        others = [self.of(value) for value in store.figures.values() if type(value) not in (int, str)]
        return store, held, *others
