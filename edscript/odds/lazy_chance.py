"""The source of chance for exact odds. It decides as little as it can.

Some of that is on trial: a throw is folded into a total or a ranking, and sealed. If the script then asks about it,
the question is worked out again with that one shortcut among those that are `refused`.
"""

import operator
from collections.abc import Collection, Hashable
from itertools import accumulate
from typing import cast

from edscript.dice.chance import NeedsDetail, Pending, Throw
from edscript.dice.distribution import Distribution, convolved, distribution, effort, trimmed, within
from edscript.dice.notation import Die
from edscript.lang.interp.run import Run
from edscript.odds.trail import Option, Trail
from edscript.odds.undecided import SEALED, SPAN, SUMS, TAIL, Lost, Running, Undecided

PENDING, RANKING = "pending", "ranking"
_NOUGHT = Distribution(0, [1.0])


class OuterRoll(Exception):
    """A question inside a question has asked about the outer one's dice, which the outer one must decide first."""


class LazyChance(Trail):
    def __init__(self, run: Run, cutoff: float, refused: Collection[str]) -> None:
        super().__init__(run, cutoff)
        self.refused = refused
        self._distributions: dict[Hashable, Distribution] = {}

    def roll(self, dice: tuple[Die, ...]) -> Throw:
        throw: Throw = self.take(lambda: [(self.weight, Undecided(self, self._distribution(dice)))])
        return throw

    def _distribution(self, dice: tuple[Die, ...]) -> Distribution:
        if dice not in self._distributions:
            self.run.spend(effort(dice) // 4)
            self._distributions[dice] = distribution(dice)
        return self._distributions[dice]

    def _spans(self, sums: Distribution, low: int, high: int, total: int | None) -> tuple[int, int]:
        """Choose a side of `total`, or with None the sum itself."""

        def options() -> list[Option]:
            chances = sums.chances[low - sums.lowest : high - sums.lowest + 1]
            self.run.spend(high - low if total is None else (high - low) // 100)
            if total is None:
                shares = [(chance, (each, each)) for each, chance in enumerate(chances, low)]
            else:
                shares = [(sum(chances[: total - low]), (low, total - 1)), (sum(chances[total - low :]), (total, high))]
            whole = sum(share for share, _ in shares)
            return [(self.weight * share / whole, span) for share, span in shares if share]

        span: tuple[int, int] = self.take(options)
        return span

    def narrow(self, throw: Undecided, total: int | None) -> tuple[int, int]:
        if SEALED in throw.values:
            raise NeedsDetail(throw.values[SEALED], self, () if total is None else (total,))
        if self.run.explorer is not cast(object, self):
            raise OuterRoll(throw)
        low, high = throw.values[SPAN]
        span = self._spans(throw.values[SUMS], low, high, total)
        self.run.journal.set(throw, SPAN, span)
        return span

    def split(self, running: Running, total: int | None) -> tuple[int, int]:
        if self.run.explorer is not cast(object, self):
            raise NeedsDetail(PENDING, self)
        return self._spans(running.sums, running.low, running.high, total)

    def is_open(self, throw: Throw) -> bool:
        """Whether it is ours, and can still be folded into something."""
        return (
            isinstance(throw, Undecided) and throw.chance is self and not (throw.is_decided or SEALED in throw.values)
        )

    def total(self, before: int | Pending, throw: Throw, offset: int, use: str) -> int | Pending:
        if isinstance(before, Running | Lost) and before.chance is not self:
            raise NeedsDetail(PENDING, before.chance)
        if isinstance(before, Lost):
            return before if before.detail == TAIL and throw.reaches(-offset) else before.plus(throw.sum + offset)
        if isinstance(before, int) and PENDING in self.refused:
            return before + throw.sum + offset
        running = before if isinstance(before, Running) else Running(self, _NOUGHT, 0, 0, cast(int, before))
        if use in self.refused or not (isinstance(throw, Undecided) and self.is_open(throw)):
            return running.plus(throw.sum + offset)
        self.run.journal.set(throw, SEALED, use)
        parts = (running.sums, running.low, running.high), (throw.values[SUMS], *throw.values[SPAN])
        if parts not in self._distributions:
            one, other = (within(*part) for part in parts)
            self.run.spend(10 + len(one) + len(other) + len(one) * len(other) // 30)
            self._distributions[parts] = trimmed(parts[0][1] + parts[1][1], convolved(one, other))
        sums = self._distributions[parts]
        return Running(self, sums, sums.lowest, sums.highest, running.offset + offset, running.asked)

    def ranking(self, throws: list[tuple[Throw, int]], sign: int = 1) -> list[int]:
        undecided = [throw for throw, _ in throws if isinstance(throw, Undecided) and not throw.is_decided]
        if (
            RANKING in self.refused
            or not undecided
            or len(set(undecided)) < len(undecided)
            or not all(map(self.is_open, undecided))
        ):
            return sorted(
                range(len(throws)), key=[-sign * (throw.sum + offset) for throw, offset in throws].__getitem__
            )
        order, best = self.take(lambda: self._rankings(throws, sign))
        winner = throws[order[0]][0]
        for throw in undecided:
            # The first can still be asked about, with the chances that it has now that it is known to be first.
            self.run.journal.set(throw, *((SUMS, best) if throw is winner else (SEALED, RANKING)))
        return list(order)

    def _rankings(self, throws: list[tuple[Throw, int]], sign: int) -> list[Option]:
        """Each order, built from the last place up, with the chances of the total in the highest place so far."""
        spans = [throw.values[SPAN] if isinstance(throw, Undecided) else (throw.sum, throw.sum) for throw, _ in throws]
        lowest = min(low + offset for (low, _), (_, offset) in zip(spans, throws, strict=True))
        width = max(high + offset for (_, high), (_, offset) in zip(spans, throws, strict=True)) - lowest + 1
        self.run.spend(width * len(throws) // 4)
        rows = []
        for (low, high), (throw, offset) in zip(spans, throws, strict=True):
            row, start = [0.0] * width, low + offset - lowest
            row[start : start + high - low + 1] = (
                within(throw.values[SUMS], low, high) if isinstance(throw, Undecided) else [1.0]
            )
            rows.append(row[::sign])
        partial: list[tuple[tuple[int, ...], list[float]]] = [((at,), row) for at, row in enumerate(rows)]
        for _ in rows[1:]:
            longer = []
            for order, chances in partial:
                self.run.spend((10 + width // 3) * (len(rows) - len(order) + 1))
                below = [*accumulate(chances, initial=0.0)]
                for at in set(range(len(rows))).difference(order):
                    beats = below[1:] if at < order[0] else below  # a tie goes to the earlier one
                    if sum(above := [*map(operator.mul, rows[at], beats)]):
                        longer.append(((at, *order), above))
            partial = longer
        return [
            (self.weight * sum(chances), (order, Distribution(lowest - throws[order[0]][1], chances[::sign])))
            for order, chances in partial
        ]
