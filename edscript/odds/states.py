"""Telling when two ways that the dice can fall have led to the same state, and merging those that nearly have."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

from edscript.base.journal import ABSENT, Changes, Store
from edscript.base.limits import Budget
from edscript.dice.chance import Fallen
from edscript.dice.distribution import mixture, within
from edscript.dice.notation import Dice
from edscript.lang.values.answers import Odds, Record
from edscript.lang.values.definitions import Macro, Scope, Table
from edscript.lang.values.kinds import parts_of
from edscript.lang.values.results import Difficulty, Note, Pool
from edscript.lang.values.sheet import Sheet
from edscript.odds.trail import Delta
from edscript.odds.undecided import SEALED, SPAN, SUMS, Running, Undecided

_OWN_KEY = frozenset((Dice, Pool, Difficulty, Note))  # plain data all the way down
_WIDEST_MIXTURE = 5_000


class Done(NamedTuple):
    """The end of a chain of steps: its value, or the `break`, `continue` or `return` that left it."""

    value: Any
    jump: str = ""


class Place(NamedTuple):
    """Where a chain of steps has come to in a block."""

    path: tuple[int, ...]  # a statement's number; and for each `if` entered, the branch's and a statement's in that
    scopes: tuple[Scope, ...]  # one for each block on the path


class State:
    """Where some paths have led: their chance, what their last step gave, and the way there."""

    __slots__ = ("delta", "has_young", "result", "totals", "weight")

    def __init__(self, weight: float, result: Any, delta: Delta, has_young: bool = False) -> None:
        self.weight = weight
        self.result = result
        self.delta = delta
        self.has_young = has_young  # whether it holds anything newly made
        self.totals: dict[Hashable, tuple[Store, str, Running]] = {}


# By a key that leaves the running totals out, and a key of those.
States = dict[tuple[Hashable, frozenset[Hashable]], State]


class Settled:
    """Short keys for values that hold nothing young, since the same large ones are met on path after path."""

    def __init__(self) -> None:
        self.by_identity: dict[int, tuple[object, int, Hashable]] = {}  # the value, its newest store's age, its key
        self._numbers: dict[Hashable, Hashable] = {}

    def add(self, value: object, newest: int, key: Hashable) -> Hashable:
        short = self._numbers.setdefault(key, (Settled, len(self._numbers)))
        self.by_identity[id(value)] = value, newest, short
        return short


class Fingerprint:
    """Keys that are equal only for states that no script can tell apart.

    A store from before `base` is the same store in every state, so it stands for itself. A younger one counts by
    what it holds, and only if something still refers to it. `young` collects those, and `size` counts the work.
    """

    __slots__ = ("_newest", "_settled", "base", "size", "totals", "young")

    def __init__(self, base: int, settled: Settled) -> None:
        self._settled = settled
        self._newest = 0
        self.base = base
        self.size = 0
        self.young: dict[Store, int] = {}
        self.totals: dict[Hashable, tuple[Store, str, Running]] = {}

    def of_changes(self, changes: Changes) -> Hashable:
        found = []
        base = self.base
        for (store, key), before in changes.items():
            if store.born < base:
                value = store.values.get(key, ABSENT)
                if value is not before:
                    is_plain = type(value) is int or key is SPAN
                    found.append((store, key, value if is_plain else self._of_slot(store, store, key, value)))
        return frozenset(found)

    def _of_slot(self, owner: Hashable, store: Store, key: str, value: object) -> Hashable:
        if type(value) is not Running:
            return self.of(value)
        self.totals[owner, key] = store, key, value
        return Running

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
        if kind is bool or kind is float or kind in _OWN_KEY:
            return kind, value  # since True == 1
        if kind is Place:
            return value.path, *map(self.of, value.scopes)
        if isinstance(value, Store):
            self._newest = max(self._newest, value.born)
            return value if value.born < self.base else self._of_young(value)
        if kind is Macro or kind is Table:
            return id(value.node), self.of(value.scope), self.of(getattr(value, "dice", None))
        if kind is Fallen:
            return kind, value.sum  # no script can see the faces
        if kind is Odds or not (hasattr(kind, "__match_args__") or kind in (tuple, list, dict)):
            return kind, id(value)
        if kind is not Record:
            return self._of_parts(value)
        known = self._settled.by_identity.get(id(value))
        if known and known[1] < self.base:
            self._newest = max(self._newest, known[1])
            return known[2]
        outer, self._newest = self._newest, 0
        key = self._of_parts(value)
        newest, self._newest = self._newest, max(outer, self._newest)
        return self._settled.add(value, newest, key) if newest < self.base else key

    def _of_parts(self, value: object) -> Hashable:
        parts = parts_of(value)
        self.size += len(parts) // 3
        return type(value), *[part if part is None or type(part) is int else self.of(part) for part in parts]

    def _of_young(self, store: Store) -> Hashable:
        if store in self.young:
            return Store, self.young[store]
        number = self.young[store] = len(self.young)
        if isinstance(store, Undecided):
            low, high = store.values[SPAN]
            return (Fallen, low) if low == high else (store.values[SUMS], low, high, store.values.get(SEALED))
        self.size += 2 + len(store.values) // 2
        held = frozenset([(key, self._of_slot(number, store, key, value)) for key, value in store.values.items()])
        if isinstance(store, Scope):
            return held, self.of(store.parent)
        if not isinstance(store, Sheet):
            return held
        self.size += len(store.figures) // 8
        others = [self.of(value) for value in store.figures.values() if type(value) not in (int, str)]
        return store, held, *others


def key_of(totals: Mapping[Hashable, tuple[Store, str, Running]]) -> frozenset[Hashable]:
    return frozenset([(slot, running.key) for slot, (_, _, running) in totals.items()])


def mixed(budget: Budget, states: States) -> States:
    """With those made one that differ in a single running total."""
    for slot in dict.fromkeys(slot for state in states.values() for slot in state.totals):
        groups: dict[Hashable, list[tuple[Hashable, State]]] = {}
        budget.spend(2 * len(states))
        for (shape, _), state in states.items():
            others = key_of({each: total for each, total in state.totals.items() if each != slot})
            groups.setdefault((shape, others), []).append((shape, state))
        states = {}
        for group in groups.values():
            alike = [state for _, state in group]
            for state in _mix(budget, alike, slot) if alike[1:] else alike:
                states[group[0][0], key_of(state.totals)] = state
    return states


def _mix(budget: Budget, alike: list[State], slot: Hashable) -> list[State]:
    totals = [state.totals[slot][2] for state in alike]
    if (
        max(each.high + each.offset for each in totals) - min(each.low + each.offset for each in totals)
        > _WIDEST_MIXTURE
    ):
        return alike
    first, weight = alike[0], sum(state.weight for state in alike)
    budget.spend(sum(5 + (each.high - each.low) // 5 for each in totals))
    sums = mixture(
        [
            (state.weight / weight, each.low + each.offset, within(each.sums, each.low, each.high))
            for state, each in zip(alike, totals, strict=True)
        ]
    )
    budget.spend(len(sums.chances) // 4)
    asked = max((each.asked for each in totals if each.asked is not None), default=None)
    store, key, _ = first.totals[slot]
    total = store, key, Running(totals[0].chance, sums, sums.lowest, sums.highest, 0, asked)
    state = State(
        weight, first.result, [*(each for each in first.delta if each[:2] != (store, key)), total], first.has_young
    )
    state.totals = first.totals | {slot: total}
    return [state]
