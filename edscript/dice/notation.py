"""Dice as people write them."""

import re
from typing import NamedTuple

from edscript.base.errors import Error, shorten

ACTION_DICE = frozenset((4, 6, 8, 10, 12, 20))
MOST_SIDES = 1_000_000

# A die about to be rolled: its sides, and whether its highest face earns a bonus die.
Die = tuple[int, bool]


class Group(NamedTuple):
    number: int
    sides: int
    marked: bool = False  # written with `!`

    def __str__(self) -> str:
        return f"{self.number if self.number > 1 else ''}d{self.sides}{'!' if self.marked else ''}"


class Dice(NamedTuple):
    """Groups of dice in the order written, and a number that is added to their total."""

    groups: tuple[Group, ...] = ()
    modifier: int = 0

    def __str__(self) -> str:
        return "+".join(map(str, self.groups)) + (f"{self.modifier:+}" if self.modifier else "")

    @property
    def size(self) -> int:
        return sum(group.number for group in self.groups)

    def plus(self, other: "Dice") -> "Dice":
        return Dice(self.groups + other.groups, self.modifier + other.modifier)

    def tidy(self) -> "Dice":
        """The same dice, largest first, with like ones counted together."""
        counts: dict[tuple[int, bool], int] = {}
        for number, sides, marked in self.groups:
            kind = sides, marked and sides not in ACTION_DICE
            counts[kind] = counts.get(kind, 0) + number
        return Dice(tuple(Group(counts[kind], *kind) for kind in sorted(counts, reverse=True)), self.modifier)

    def each(self, *, plain: bool = False, action: bool = True) -> tuple[Die, ...]:
        """Every die. `plain` turns bonus dice off; without `action`, only dice marked `!` earn them."""
        dice: list[Die] = []
        for number, sides, marked in self.groups:
            dice += [(sides, not plain and (marked or (action and sides in ACTION_DICE)))] * number
        return tuple(dice)

    @property
    def mean(self) -> float:
        return self.modifier + sum(
            number * (sides + 1) / 2 * (sides / (sides - 1) if marked or sides in ACTION_DICE else 1)
            for number, sides, marked in self.groups
        )


NO_DICE = Dice()


def read_group(text: str) -> Group:
    """One term such as `2d6`, `W8`, `d%` or `d3!`."""
    count, _, size = text.lower().replace("w", "d").rstrip("!").partition("d")
    if len(count) > 18 or len(size) > 18 or (size != "%" and int(size) > MOST_SIDES):
        raise Error("limit", f"`{shorten(text)}` is too many dice or sides.", f"A die has up to {MOST_SIDES:,} sides.")
    group = Group(int(count or 1), 100 if size == "%" else int(size), text.endswith("!"))
    if not group.number or not group.sides:
        raise Error("value", f"`{text}` is no die at all.", "Write at least one die with at least one side: `2d6`.")
    if group.marked and group.sides == 1:
        raise Error("value", f"`{text}` would earn bonus dice for ever.", "Leave out the `!`.")
    return group


def read_dice(text: str) -> Dice | None:
    """Dice from a data file, such as `d20+2d6-1`, or None when the text is something else."""
    term = r"[0-9]*[dDwW](?:[0-9]+|%)!?"
    found = re.fullmatch(rf"({term}(?:\+{term})*+)([+-][0-9]{{1,9}})?", re.sub(r"\s", "", re.sub("[–−]", "-", text)))
    return Dice(tuple(map(read_group, found[1].split("+"))), int(found[2] or 0)) if found else None
