"""Result levels, and the totals that a difficulty asks for each."""

from typing import NamedTuple

LEVEL_NAMES = ("pathetic", "poor", "failure", "average", "good", "excellent", "extraordinary")


class Level(str):
    """A level is its name to Python and JSON; `rank` orders it."""

    __slots__ = ()
    __match_args__ = ("name",)

    @property
    def name(self) -> str:
        return str(self)

    @property
    def rank(self) -> int:
        return LEVEL_NAMES.index(self)


LEVELS = {name: Level(name) for name in LEVEL_NAMES}
SUCCESSES = tuple(LEVELS.values())[3:]


class Bands(NamedTuple):
    """How totals are judged against one difficulty."""

    difficulty: int
    levels: tuple[Level, ...]  # from the worst to the best
    lowest: tuple[int, ...]  # the lowest total of each level but the worst
    success_every: int  # 0 where successes are not counted
    rule_of_one_dice: int
    past_table: bool

    @property
    def mildest_failure(self) -> Level:
        return self.levels[-len(SUCCESSES) - 1]

    def ranges(self) -> list[tuple[Level, int | None, int | None]]:
        """Each level with its lowest and highest total; None where there is no end."""
        return list(zip(self.levels, (None, *self.lowest), (*(low - 1 for low in self.lowest), None), strict=True))
