"""Exact odds: a source of chance that takes every way the dice can fall, one after another.

The script runs as it always does. Where it needs to know something about a roll, the explorer picks an answer and
notes the choice on a trail. It then takes the changes back and runs the same piece again, following the trail to its
last open choice. Between the statements of a block and the turns of a loop, states that are equal merge, so the cost
follows the states and not the paths. Such a block is a single choice to the code around it.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from operator import add
from typing import Any, NamedTuple, TypeVar

from edscript.dice.distribution import Distribution, distribution, effort, mixture
from edscript.dice.notation import Die
from edscript.dice.sources import Throw
from edscript.errors import Error
from edscript.journal import ABSENT, clock
from edscript.limits import ENDLESS
from edscript.odds.reading import Reading
from edscript.odds.worlds import SEALED, SPAN, Delta, Fingerprint, Undecided
from edscript.runtime.names import holder
from edscript.runtime.results import Pool, Result
from edscript.runtime.run import Jump, Run
from edscript.runtime.values import Code, Macro, NeedsDetail, Owed, Scope, Value
from edscript.syntax import tree

T = TypeVar("T")
Option = tuple[float, Any]  # the chance of the whole path so far, and what was chosen
# For each state: its chance, what its last step gave, the way to it, and whether it holds anything newly made.
States = dict[tuple[Hashable, Hashable], list[Any]]
# For each state of a loop: the way to it, how the loop ended, and the chance of each reading of its counters.
Counted = dict[Hashable, tuple[Delta, Any, dict[tuple[int, ...], float]]]
_FORGIVEN = 1e-13  # a path this unlikely may pass a limit, as one of endless recursion must


class Done(NamedTuple):
    """The end of a chain of steps: its value, or the `break`, `continue` or `return` that left it."""

    value: Value
    jump: str = ""


class Negligible(Exception):
    """The path has become too unlikely to matter."""


class OuterRoll(Exception):
    """A question inside a question has asked about the outer one's dice, which the outer one must decide first."""


class Explorer:
    def __init__(self, run: Run, cutoff: float, *, lumps: bool) -> None:
        self.run = run
        self.cutoff = cutoff
        self.lumps = lumps
        self.root = clock()
        self.has_dropped = False
        self.latest: Throw | None = None
        self._first_layer = len(run.journal.layers())
        self._trail: list[list[Any]] = []  # for each choice: the option taken, and all its options
        self._at = 0
        self._weight = 1.0
        self._distributions: dict[tuple[Die, ...], Distribution] = {}
        self._reading = Reading(run)
        self._calling: list[Macro] = []
        self._calls: dict[Hashable, tuple[float, list[Option]]] = {}
        self._made_young = False

    # The trail

    def _take(self, options: Callable[[], list[Option]]) -> Any:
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
        self._weight, chosen = likely[taken]
        return chosen

    def each_path(self, piece: Callable[[], None], delta: Delta, weight: float) -> None:
        """Run the piece once for each way that its dice can fall, from the state that `delta` leads to."""
        run, journal = self.run, self.run.journal
        outer = self._trail, self._at, self._weight
        trail = self._trail = []
        try:
            while True:
                self._at, self._weight = 0, weight
                run.spend(5 + 2 * len(delta) + len(trail))
                journal.begin(everything=True)
                try:
                    for store, key, value in delta:
                        journal.set(store, key, value)
                    piece()
                except Negligible:
                    pass
                except Error as error:
                    if error.kind != "limit" or run.fuel < 0 or self._weight > _FORGIVEN:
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
            self._trail, self._at, self._weight = outer

    @property
    def weight(self) -> float:
        return self._weight

    # Chance

    def roll(self, dice: tuple[Die, ...]) -> Throw:
        throw: Throw = self._take(lambda: [(self._weight, Undecided(self, self._distribution(dice)))])
        self.latest = throw
        return throw

    def _distribution(self, dice: tuple[Die, ...]) -> Distribution:
        if dice not in self._distributions:
            self.run.spend(effort(dice) // 4)
            self._distributions[dice] = distribution(dice)
        return self._distributions[dice]

    def choose(self, options: int) -> int:
        def evenly() -> list[Option]:
            self.run.spend(options)
            return [(self._weight / options, number) for number in range(options)]

        return int(self._take(evenly))

    def narrow(self, throw: Undecided, total: int | None) -> tuple[int, int]:
        if self.run.explorer is not self:
            raise OuterRoll(throw)
        if SEALED in throw.values:
            raise NeedsDetail

        def spans() -> list[Option]:
            sums, (low, high) = throw.sums, throw.span
            if total is None:
                self.run.spend(high - low)
                shares = [(sums.chances[each - sums.lowest], (each, each)) for each in range(low, high + 1)]
            else:
                above = sums.at_least(total)
                shares = [
                    (sums.at_least(low) - above, (low, total - 1)),
                    (above - sums.at_least(high + 1), (total, high)),
                ]
            whole = sum(share for share, _ in shares)
            return [(self._weight * share / whole, span) for share, span in shares if share]

        span: tuple[int, int] = self._take(spans)
        self.run.journal.set(throw, SPAN, span)
        return span

    def is_untouched(self, throw: Throw) -> bool:
        return (
            throw is self.latest
            and isinstance(throw, Undecided)
            and throw.span == (throw.sums.lowest, throw.sums.highest)
        )

    def once(self, make: Callable[[], T]) -> T:
        made: T = self._take(lambda: [(self._weight, make())])
        return made

    # Merging

    def _reach(self, step: Callable[[], Any], delta: Delta, weight: float, base: int, reached: States) -> None:
        """Add the states that one step leads to from one state."""
        run, journal = self.run, self.run.journal

        def advance() -> None:
            try:
                result = step()
            except Jump as jump:
                result = Done(jump.args[1], jump.args[0])
            fingerprint = Fingerprint(base)
            key = fingerprint.of(result), fingerprint.of_changes(journal.changes)
            run.fuel -= fingerprint.size + len(journal.changes)
            if state := reached.get(key):
                state[0] += self._weight
            else:
                run.fuel -= 8 + 2 * fingerprint.size
                reached[key] = [self._weight, result, fingerprint.delta(journal.changes), bool(fingerprint.young)]

        self.each_path(advance, delta, weight)

    def _chain(self, step: Callable[[int, Any], Any], start: Any, base: int) -> list[Option]:
        """Take steps from every state until each is Done. A step gets its number and what the one before it gave."""
        present: list[list[Any]] = [[self._weight, start, [], False]]
        finished: States = {}
        number = 0
        while present:
            reached: States = {}
            for weight, carried, delta, _ in present:
                self._reach(partial(step, number, carried), delta, weight, base, reached)
            present = []
            for key, state in reached.items():
                if type(state[1]) is not Done:
                    present.append(state)
                elif finished.setdefault(key, state) is not state:
                    finished[key][0] += state[0]
            number += 1
        self._made_young = any(has_young for *_, has_young in finished.values())
        return [(weight, (done, delta)) for weight, done, delta, _ in finished.values()]

    def _repeat(self, turn: Callable[[int], bool], alike: int, counters: list[tuple[Scope, str]]) -> list[Option]:
        """A loop whose turns are all alike, so that where a state leads is worked out only once.

        Counters that it only adds to are kept beside the states, or else no state would ever come again.
        """
        journal, base = self.run.journal, clock()
        starts: list[Any] = [scope.values[name] for scope, name in counters]

        def step(number: int) -> tuple[Done | None, tuple[int, ...]]:
            for scope, name in counters:
                journal.set(scope, name, Owed(0, (), is_change=True))
            try:
                done = None if turn(number) else Done(None)
            except Jump as jump:
                done = Done(jump.args[1], jump.args[0])
            changes: list[Any] = [scope.values[name] for scope, name in counters]
            if not all(type(change) is Owed and change.is_change and not change.dice for change in changes):
                raise NeedsDetail
            for (scope, name), start in zip(counters, starts, strict=True):
                journal.set(scope, name, start)
            return done, tuple(change.number for change in changes)

        leads_to: dict[Hashable, tuple[float, States]] = {}
        present: Counted = {None: ([], None, {tuple(starts): self._weight})}
        finished: Counted = {}
        number = 0
        while present:
            following: Counted = {}
            for key, (delta, _, counts) in present.items():
                weight = sum(counts.values())
                # What was worked out for a far less likely state may have dropped too much.
                if number >= alike or key not in leads_to or weight > 10 * leads_to[key][0]:
                    leads_to[key] = weight, {}
                    self._reach(partial(step, number), delta, weight, base, leads_to[key][1])
                known_at, reached = leads_to[key]
                self.run.spend(2 + (3 + len(counters) // 4) * len(reached) * len(counts))
                for whole_key, (share, (done, added), way, _) in reached.items():
                    states, next_key = (finished, whole_key) if done else (following, whole_key[1])
                    into = states.setdefault(next_key, (way, done, {}))[2]
                    for before, part in counts.items():
                        if part * share < self.cutoff * known_at:
                            self.has_dropped = True
                        else:
                            after = tuple(map(add, before, added))
                            into[after] = into.get(after, 0.0) + part * share / known_at
            present = {key: state for key, state in following.items() if state[2]}
            number += 1
        return [
            (
                weight,
                (done, [*way, *((scope, name, count) for (scope, name), count in zip(counters, counts, strict=True))]),
            )
            for way, done, each in finished.values()
            for counts, weight in each.items()
        ]

    def _enter(self, outcomes: Callable[[], list[Option]]) -> Any:
        """Go on from one of a chain's outcomes."""
        done, delta = self._take(outcomes)
        self.latest = None
        journal = self.run.journal
        for store, key, value in delta:
            journal.set(store, key, value)
        self.run.fuel -= 2 * len(delta)
        if done.jump:
            raise Jump(done.jump, done.value)
        return done.value

    def part(self, piece: Callable[[], T]) -> T:
        value: T = self._enter(lambda: self._chain(lambda *_: Done(piece()), None, clock()))
        return value

    def blend(self, cause: Throw, roll: Callable[[], Result]) -> Result:
        def outcomes() -> list[Option]:
            options = self._chain(lambda *_: Done(roll()), None, clock())
            if not options:
                return []
            weight = sum(share for share, _ in options)
            parts = [(share / weight, done.value._throw.sums, done.value._pool.offset) for share, (done, _) in options]
            self.run.spend(sum(len(sums.chances) for _, sums, _ in parts) // 3)
            done, delta = options[0][1]
            blended = Result("damage", Pool(floor=done.value._pool.floor), Undecided(self, mixture(parts)))
            assert isinstance(cause, Undecided)
            return [
                (weight, (Done(blended), [*(each for each in delta if each[0] is not cause), (cause, SEALED, True)]))
            ]

        result: Result = self._enter(outcomes)
        return result

    def loop(self, node: tree.Loop, scope: Scope, turn: Callable[[int], bool], turns: int) -> None:
        def outcomes() -> list[Option]:
            if node.variable:
                return self._chain(lambda number, _: None if turn(number) else Done(None), None, clock())
            names = self._reading.counters(node) if self.lumps else []
            self.run.spend(len(names))
            counters = [(at, name) for name in names if (at := holder(scope, name)) and type(at.values[name]) is int]
            return self._repeat(turn, ENDLESS if turns < 0 else turns, counters)

        self._enter(outcomes)

    def fold(self, steps: int, step: Callable[[int, T], T], start: T) -> T:
        def advance(number: int, so_far: T) -> T | Done:
            return step(number, so_far) if number + 1 < steps else Done(step(number, so_far))

        value: T = self._enter(lambda: self._chain(advance, start, clock()))
        return value

    def block(self, node: tree.Block, codes: Sequence[Code], scope: Scope, names: dict[str, Value] | None) -> Value:
        run = self.run

        def advance(number: int, inner: Scope) -> Scope | Done:
            run.fuel -= work
            value = codes[number](run, inner)
            if number + 1 == len(codes):
                return Done(value)
            if inner is not scope and (needed := self._reading.needed_after(node)):
                # A name that nothing reads again must not keep two states apart.
                for name in inner.values.keys() - needed[number]:
                    run.journal.set(inner, name, ABSENT)
            return inner

        def outcomes() -> list[Option]:
            base = clock()
            return self._chain(advance, scope if names is None else Scope(names, scope), base)

        work = 2 + (node.span[2] - node.span[1]) // (8 * len(codes) or 1)
        return self._enter(outcomes) if codes else None

    def call(self, macro: Macro, arguments: dict[str, Value], piece: Callable[[], Value]) -> Value:
        is_recursive = macro in self._calling
        self._calling.append(macro)
        try:
            return self._enter(lambda: self._recall(macro, arguments, piece)) if is_recursive else piece()
        finally:
            self._calling.pop()

    def _recall(self, macro: Macro, arguments: dict[str, Value], piece: Callable[[], Value]) -> list[Option]:
        """A recursive call's outcomes, worked out once for each state that the macro can see."""
        fingerprint = Fingerprint(self.root)
        changes = {slot: fingerprint for layer in self.run.journal.layers()[self._first_layer :] for slot in layer}
        seen = fingerprint.of((macro, *arguments, *arguments.values())), fingerprint.of_changes({**changes})
        key = seen, *fingerprint.young
        self.run.spend(10 + fingerprint.size + len(changes) + len(self._calling))
        good_up_to, shares = self._calls.get(key, (0.0, []))
        if self._weight <= good_up_to:
            self.run.spend(len(shares))
            return [(share * self._weight, outcome) for share, outcome in shares]
        outcomes = self._chain(lambda *_: Done(piece()), None, clock())
        # Two calls must not share a die that is still undecided, or a character that one of them made.
        if not self._made_young:
            shares = [(weight / self._weight, outcome) for weight, outcome in outcomes]
            is_whole = sum(share for share, _ in shares) > 1 - 1e-14
            self._calls[key] = 2.0 if is_whole else self._weight * 10, shares
        return outcomes
