"""Where the paths of exact odds meet again.

Between the statements of a block and the turns of a loop, states that are equal merge, so the cost follows the states
and not the paths. Such a block is a single choice to the code around it.
"""

import operator
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import Any, TypeVar, cast

from edscript.base.journal import Store, clock
from edscript.base.limits import ENDLESS
from edscript.dice.chance import Fallen, NeedsDetail, Pending, Throw
from edscript.lang.interp.plans import Plan
from edscript.lang.interp.run import Jump, Run
from edscript.lang.syntax import tree
from edscript.lang.values.conversions import whole
from edscript.lang.values.definitions import Code, Macro, Scope, holder
from edscript.lang.values.kinds import Value
from edscript.lang.values.results import BLENDED, Pool, Result, fixed
from edscript.lang.values.steps import Owned
from edscript.odds.foresight import Foresight
from edscript.odds.lazy_chance import PENDING, LazyChance
from edscript.odds.states import Done, Fingerprint, Place, Settled, State, States, key_of, mixed
from edscript.odds.trail import Delta, Option
from edscript.odds.undecided import COUNTER, SEALED, SPAN, SUMS, TAIL, Lost, Running, Undecided
from edscript.odds.walking import Walk

T = TypeVar("T")
# For each state of a loop: the way to it, how the loop ended, and the chance of each reading of its counters.
Counted = dict[Hashable, tuple[Delta, Any, dict[tuple[int, ...], float]]]
_FEW_TURNS = 12  # too few for a loop's states to come again often
_A_ROLL = fixed("roll", 0)  # adds nothing, but a sum that begins with a roll is read as a total
_TOTAL, SUMMED = "total", "summed"


class Explorer(LazyChance):
    def __init__(self, run: Run, cutoff: float, refused: Collection[str], cuts: Sequence[int]) -> None:
        super().__init__(run, cutoff, refused)
        self._cuts = cuts  # the totals that a blended throw has proved to be asked about
        self.root = clock()
        self._first_layer = len(run.journal.layers())
        self._foresight = Foresight(run)
        self._calling: list[Macro] = []
        self._calls: dict[Hashable, tuple[float, list[Option]]] = {}
        self._made_young = False
        self._settled = Settled()

    def _reach(
        self, step: Callable[..., Any], given: tuple[Any, ...], delta: Delta, weight: float, base: int, reached: States
    ) -> None:
        """Add the states that one step leads to from one state."""
        run, journal = self.run, self.run.journal

        def advance() -> None:
            try:
                result = step(given[0], given[1]) if given[1:] else step(given[0])  # `*` would use the C stack
            except Jump as jump:
                result = Done(jump.args[1], jump.args[0])
            fingerprint = Fingerprint(base, self._settled)
            shape = fingerprint.of(result), fingerprint.of_changes(journal.changes)
            key = shape, key_of(fingerprint.totals)
            run.fuel -= fingerprint.size + len(journal.changes)
            if state := reached.get(key):
                state.weight += self.weight
                return
            for _, _, running in fingerprint.totals.values():
                if running.chance is not self:
                    raise NeedsDetail(PENDING, running.chance)
            run.fuel -= 8 + 2 * fingerprint.size
            state = reached[key] = State(
                self.weight, result, fingerprint.delta(journal.changes), bool(fingerprint.young)
            )
            state.totals = fingerprint.totals

        self.each_path(advance, delta, weight)

    def _chain(self, step: Callable[[int, Any], Any], start: Any, base: int) -> list[Option]:
        """Take steps from every state until each is Done. A step gets its number and what the one before it gave."""
        present = [State(self.weight, start, [])]
        finished: States = {}
        reached: States = {}
        number = 0
        while present:
            for state in present:
                self._reach(step, (number, state.result), state.delta, state.weight, base, reached)
            merged, present, reached = mixed(self.run, reached), [], {}
            # Those that are further on in a block wait for the others, which may yet come to the same.
            first = min((each.result.path for each in merged.values() if type(each.result) is Place), default=())
            for key, state in merged.items():
                if type(state.result) is Place and state.result.path > first:
                    reached[key] = state
                elif type(state.result) is not Done:
                    present.append(state)
                elif finished.setdefault(key, state) is not state:
                    finished[key].weight += state.weight
            number += 1
        self._made_young = any(state.has_young for state in finished.values())
        ends = mixed(self.run, finished) if number > 1 else finished
        return [(state.weight, (state.result, state.delta)) for state in ends.values()]

    def _enter(self, outcomes: Callable[[], list[Option]]) -> Any:
        """Go on from one of a chain's outcomes."""
        done, delta = self.take(outcomes)
        journal = self.run.journal
        for store, key, value in delta:
            journal.set(store, key, value)
        self.run.fuel -= 2 * len(delta)
        if done.jump:
            raise Jump(done.jump, done.value)
        return done.value

    def loop(self, node: tree.Loop, scope: Scope, turn: Callable[[int], bool], turns: int) -> None:
        def outcomes() -> list[Option]:
            if node.variable or 0 <= turns <= _FEW_TURNS or TAIL in self.refused:
                return self._chain(lambda number, _: None if turn(number) else Done(None), None, clock())
            names = [] if COUNTER in self.refused else self._foresight.counters(node)
            self.run.spend(len(names))
            counters = [(at, name) for name in names if (at := holder(scope, name)) and type(at.values[name]) is int]
            return self._repeat(turn, ENDLESS if turns < 0 else turns, counters)

        self._enter(outcomes)

    def in_turn(self, steps: int, step: Callable[[int], object]) -> None:
        def advance(number: int, nothing: None) -> Done | None:
            step(number)
            return Done(None) if number + 1 == steps else None

        if steps:
            self._enter(lambda: self._chain(advance, None, clock()))

    def _repeat(self, turn: Callable[[int], bool], alike: int, counters: list[tuple[Scope, str]]) -> list[Option]:
        """A loop whose turns are all alike, so that where a state leads is worked out only once.

        Counters that it only adds to are kept beside the states, or else no state would ever come again.
        """
        journal, base = self.run.journal, clock()
        starts: list[Any] = [scope.values[name] for scope, name in counters]

        def step(number: int) -> tuple[Done | None, tuple[int, ...]]:
            for scope, name in counters:
                journal.set(scope, name, Lost(COUNTER, 0, self))
            try:
                done = None if turn(number) else Done(None)
            except Jump as jump:
                done = Done(jump.args[1], jump.args[0])
            changes: list[Any] = [scope.values[name] for scope, name in counters]
            if not all(type(change) is Lost and change.detail == COUNTER for change in changes):
                raise NeedsDetail(COUNTER, self)
            for (scope, name), start in zip(counters, starts, strict=True):
                journal.set(scope, name, start)
            self._decide_totals()
            return done, tuple(change.amount for change in changes)

        leads_to: dict[Hashable, tuple[float, States]] = {}
        present: Counted = {None: ([], None, {tuple(starts): self.weight})}
        finished: Counted = {}
        number = 0
        while present:
            following: Counted = {}
            for key, (delta, _, counts) in present.items():
                weight = sum(counts.values())
                # What was worked out for a far less likely state may have dropped too much.
                if number >= alike or key not in leads_to or weight > 10 * leads_to[key][0]:
                    leads_to[key] = weight, {}
                    self._reach(step, (number,), delta, weight, base, leads_to[key][1])
                known_at, reached = leads_to[key]
                self.run.spend(2 + (3 + len(counters) // 4) * len(reached) * len(counts))
                for (shape, totals), state in reached.items():
                    share, (done, added) = state.weight, state.result
                    states, next_key = (finished, shape) if done else (following, cast(Any, shape)[1])
                    into = states.setdefault((next_key, totals), (state.delta, done, {}))[2]
                    for before, part in counts.items():
                        if part * share < self.cutoff * known_at:
                            self.has_dropped = True
                        else:
                            after = tuple(map(operator.add, before, added))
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

    def _decide_totals(self) -> None:
        """A total that a loop keeps comparing has few values that matter: those below the highest comparison."""
        journal = self.run.journal
        for store, key in [*journal.changes]:
            running = store.values.get(key)
            if type(running) is Running and running.asked is not None:
                if running.reaches(store, key, running.asked):
                    journal.set(store, key, Lost(TAIL, running.asked, self))
                else:
                    store.values[key].settle(store, key)

    def block(self, plan: Plan, scope: Scope, names: dict[str, Value] | None) -> Value:
        def outcomes() -> list[Option]:
            base = clock()
            start = Place((0,), (scope if names is None else Scope(names, scope),))
            return self._chain(Walk(self.run, self._foresight, plan, scope).step, start, base)

        return self._enter(outcomes) if plan.codes else None

    def terms(self, node: tree.Sum, codes: Sequence[Code], scope: Scope) -> tuple[list[Value], list[int]]:
        journal, subtotal = self.run.journal, self.once(lambda: Store({}))

        def advance(at: int, others: tuple[tuple[Value, int], ...]) -> Any:
            value, sign = codes[at](self.run, scope), node.signs[at]
            before = subtotal.values.get(_TOTAL, 0)
            if isinstance(value, Result) and isinstance(node.terms[at], tree.Order) and sign > 0:
                journal.set(subtotal, _TOTAL, value.added_to(self, before, 0, "sum"))
            elif isinstance(value, Result) or (type(value) is int and at) or self._forgets(value):
                journal.set(subtotal, _TOTAL, self.total(before, Fallen(sign * whole(value, "A sum"), []), 0, "sum"))
            else:
                others += ((value, sign),)
            others = others or ((_A_ROLL, 1),)
            return others if at + 1 < len(codes) else Done(others)

        others = self._enter(lambda: self._chain(advance, (), clock()))
        if (total := subtotal.values.get(_TOTAL)) is not None:
            others += ((total.settle(subtotal, _TOTAL) if isinstance(total, Pending) else total, 1),)
        return [value for value, _ in others], [sign for _, sign in others]

    def _forgets(self, value: Value) -> bool:
        """Whether this term is a running total that was decided only to be added. Its slot then lets go of it."""
        if SUMMED in self.refused or type(value) is not Owned or not value.is_figure or len(value.fields) != 1:
            return False
        slot = value.owner, value.fields[0]
        if was_running := type(self.run.journal.changes.get(slot)) is Running:
            self.run.journal.set(*slot, Lost(SUMMED, 0, self))
        return was_running

    def following(self, cause: Throw, roll: Callable[[], T]) -> T:
        """The last roll's chances are blended over all that it asks of the cause, which is then sealed."""
        if BLENDED in self.refused or self.run.remembers or not (isinstance(cause, Undecided) and self.is_open(cause)):
            return roll()
        for total in self._cuts:
            cause.reaches(total)
        journal, span, blend = self.run.journal, cause.values[SPAN], self.once(lambda: Store({}))

        def advance(number: int, nothing: None) -> Done:
            *others, last = cast(tuple[Any, ...], roll())
            if cause.values[SPAN] != span:
                journal.set(cause, SPAN, span)
                journal.set(cause, SEALED, BLENDED)
                if isinstance(last, Result) and isinstance(last.throw, Undecided):
                    low, high = last.throw.values[SPAN]
                    journal.set(blend, _TOTAL, Running(self, last.throw.values[SUMS], low, high, last.pool.offset))
                    last = Pool(floor=last.pool.floor)
            return Done((*others, last))

        *others, last = self._enter(lambda: self._chain(advance, None, clock()))
        if type(last) is Pool:
            running = blend.values[_TOTAL]
            throw = self.once(lambda: Undecided(self, running.sums, (running.low, running.high)))
            last = Result(BLENDED, Pool(offset=running.offset, floor=last.floor), throw)
        return cast(T, (*others, last))

    def call(self, macro: Macro, arguments: dict[str, Value], piece: Callable[[], Value]) -> Value:
        is_recursive = macro in self._calling
        self._calling.append(macro)
        try:
            return self._enter(lambda: self._recall(macro, arguments, piece)) if is_recursive else piece()
        finally:
            self._calling.pop()

    def _recall(self, macro: Macro, arguments: dict[str, Value], piece: Callable[[], Value]) -> list[Option]:
        """A recursive call's outcomes, worked out once for each state that the macro can see."""
        fingerprint = Fingerprint(self.root, self._settled)
        changes = {slot: fingerprint for layer in self.run.journal.layers()[self._first_layer :] for slot in layer}
        given = macro, self.run.deed, self.run.stands_in, *arguments, *arguments.values()
        seen = fingerprint.of(given), fingerprint.of_changes({**changes})
        key = seen, key_of(fingerprint.totals), *fingerprint.young
        self.run.spend(10 + fingerprint.size + len(changes) + len(self._calling))
        good_up_to, shares = self._calls.get(key, (0.0, []))
        if self.weight <= good_up_to:
            self.run.spend(len(shares))
            return [(share * self.weight, outcome) for share, outcome in shares]
        outcomes = self._chain(lambda number, nothing: Done(piece()), None, clock())
        # Two calls must not share a die that is still undecided, or a character that one of them made.
        if not self._made_young:
            shares = [(weight / self.weight, outcome) for weight, outcome in outcomes]
            is_whole = sum(share for share, _ in shares) > 1 - 1e-14
            self._calls[key] = 2.0 if is_whole else self.weight * 10, shares
        return outcomes
