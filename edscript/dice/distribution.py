"""The exact distribution of a sum of dice, bonus dice included."""

from bisect import bisect_left
from collections import Counter
from functools import lru_cache
from itertools import accumulate

from edscript.dice.notation import Die

_NEGLIGIBLE = 1e-19
_WAVES = 64  # a d2 gets that far less often than _NEGLIGIBLE


class Distribution:
    """`chances[n]` is the chance that the dice add up to `lowest + n`."""

    __slots__ = ("_tails", "chances", "highest", "lowest")

    def __init__(self, lowest: int, chances: list[float]) -> None:
        self.lowest = lowest
        self.highest = lowest + len(chances) - 1
        self.chances = chances
        # Summed from the top, so that rare high totals keep their digits.
        self._tails = [*accumulate(reversed(chances), initial=0.0)][::-1]

    def at_least(self, total: int) -> float:
        return self._tails[min(max(total - self.lowest, 0), len(self.chances))]

    def quantile(self, share: float) -> int:
        return self.lowest + bisect_left([*accumulate(self.chances)], share - 1e-12)


def mixture(parts: list[tuple[float, Distribution, int]]) -> Distribution:
    """Each part has its share, its sums, and a number that is added to them."""
    lowest = min(sums.lowest + added for _, sums, added in parts)
    chances = [0.0] * (max(sums.highest + added for _, sums, added in parts) - lowest + 1)
    for share, sums, added in parts:
        span = slice(sums.lowest + added - lowest, sums.highest + added - lowest + 1)
        chances[span] = [before + share * chance for before, chance in zip(chances[span], sums.chances, strict=True)]
    return Distribution(lowest, chances)


def effort(dice: tuple[Die, ...]) -> int:
    """About how many sums `distribution` works out, to charge for before it starts."""
    length, total = 1, 12 * sum(sides for sides, _ in set(dice))  # for the lists that the widest dice need
    tail = max((sides * _WAVES // (sides.bit_length() - 1) for sides, bonus in set(dice) if bonus), default=0)
    for (sides, _), number in Counter(dice).items():
        total += number * (length + tail) + sides * number * (number + 1) // 2
        length += sides * number
    return total


def distribution(dice: tuple[Die, ...]) -> Distribution:
    # Only small ones are kept, so that what the cache holds is bounded.
    return _kept(dice) if len(dice) <= 40 and max(dice, default=(0,))[0] <= 100 else _work_out(dice)


def _work_out(dice: tuple[Die, ...]) -> Distribution:
    chances = [1.0]
    for die in dice:
        chances = _add_die(chances, die, None)
    return Distribution(len(dice), chances)


_kept = lru_cache(maxsize=256)(_work_out)


def lowest_chances(dice: tuple[Die, ...], count: int) -> list[float]:
    """The chances of the `count` lowest sums alone, which is all that a test's chance of failure needs."""
    chances = [1.0][:count]
    for die in dice:
        chances = _add_die(chances, die, count)
    return chances


def _add_die(before: list[float], die: Die, most: int | None) -> list[float]:
    sides, bonus = die
    window = sides - 1 if bonus else sides
    length = len(before) + window - 1 if most is None else min(most, len(before) + window - 1)
    padded = [0.0] * (window - 1) + before + [0.0] * (window - 1)
    tails = [*accumulate(reversed(padded), initial=0.0)][::-1]
    after = [(high - low) / sides for high, low in zip(tails[:length], tails[window:], strict=False)]
    if bonus:
        # The highest face starts over, `sides` higher.
        at = sides
        while (most is None or at < most) and (at < length + sides or max(after[-sides:]) > _NEGLIGIBLE):
            after += [0.0] * (at + sides - len(after))
            earlier = after[at - sides : at]
            after[at : at + sides] = [
                now + then / sides for now, then in zip(after[at : at + sides], earlier, strict=True)
            ]
            at += sides
    if most is not None:
        return after[:most]
    while after[-1] < _NEGLIGIBLE:
        after.pop()
    return after
