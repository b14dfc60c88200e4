"""Numbers of which only the chances are known. Each question narrows one no more than its answer needs."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

from edscript.base.journal import Store
from edscript.dice.chance import NeedsDetail, Pending
from edscript.dice.distribution import Distribution
from edscript.lang.values.conversions import checked_number

if TYPE_CHECKING:
    from edscript.odds.lazy_chance import LazyChance

SPAN, SUMS = "span", "sums"
# Set on a throw that something else now rests on, to the name of that shortcut. It can then be narrowed no further.
SEALED = "sealed"
COUNTER, TAIL = "counter", "tail"


class Undecided(Store):
    """A throw."""

    __slots__ = ("chance",)

    def __init__(self, chance: "LazyChance", sums: Distribution, span: tuple[int, int] | None = None) -> None:
        super().__init__({SPAN: span or (sums.lowest, sums.highest), SUMS: sums})
        self.chance = chance

    @property
    def faces(self) -> list[list[int]]:
        return []

    @property
    def is_decided(self) -> bool:
        low, high = self.values[SPAN]
        return bool(low == high)

    @property
    def sum(self) -> int:
        low, high = self.values[SPAN]
        return int(low if low == high else self.chance.narrow(self, None)[0])

    def reaches(self, total: int) -> bool:
        low, high = self.values[SPAN]
        return bool(total <= low or (total <= high and total <= self.chance.narrow(self, total)[0]))


class Running(Pending):
    """A running total: `offset` plus one of `sums` from `low` to `high`. It depends on nothing else that is undecided.

    So two states that differ in one running total alone are one state, in which that total is a mixture.
    """

    __slots__ = ("asked", "chance", "high", "low", "offset", "sums")

    def __init__(
        self, chance: "LazyChance", sums: Distribution, low: int, high: int, offset: int, asked: int | None = None
    ) -> None:
        self.chance = chance
        self.sums = sums
        self.low = low
        self.high = high
        self.offset = offset
        self.asked = asked  # the highest number that it was ever compared with

    @property
    def key(self) -> Hashable:
        return self.sums, self.low, self.high, self.offset, self.asked

    def plus(self, amount: int) -> "Running":
        return Running(self.chance, self.sums, self.low, self.high, self.offset + amount, self.asked)

    def settle(self, store: Store, key: str) -> int:
        low, _ = (self.low, self.high) if self.low == self.high else self.chance.split(self, None)
        number = int(checked_number(self.chance.run, low + self.offset))
        self.chance.run.journal.set(store, key, number)
        return number

    def reaches(self, store: Store, key: str, total: int) -> bool:
        low, high, asked = self.low, self.high, total if self.asked is None else max(self.asked, total)
        if low < total - self.offset <= high:
            low, high = self.chance.split(self, total - self.offset)
        if (low, high, asked) != (self.low, self.high, self.asked):
            self.chance.run.journal.set(store, key, Running(self.chance, self.sums, low, high, self.offset, asked))
        return low + self.offset >= total


class Lost(Pending):
    """A total that a loop no longer follows, so that its states can come again.

    Of a COUNTER, `amount` is what this turn has added. Of a TAIL, it is a number that the total is known to reach.
    """

    __slots__ = __match_args__ = ("detail", "amount", "chance")

    def __init__(self, detail: str, amount: int, chance: object) -> None:
        self.detail = detail
        self.amount = amount
        self.chance = chance

    def plus(self, amount: int) -> "Lost":
        return Lost(self.detail, self.amount + (amount if self.detail == COUNTER else min(amount, 0)), self.chance)

    def settle(self, store: Store, key: str) -> int:
        raise NeedsDetail(self.detail, self.chance)

    def reaches(self, store: Store, key: str, total: int) -> bool:
        return (self.detail == TAIL and total <= self.amount) or self.settle(store, key) >= total
