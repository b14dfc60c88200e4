"""Steps, and the numbers that remember whose sheet they were read from."""

from typing import NamedTuple

from edscript.dice.notation import NO_DICE, Dice
from edscript.lang.values.sheet import Sheet


class Step(NamedTuple):
    number: int
    owner: Sheet | None = None
    fields: tuple[str, ...] = ()  # what it was added up from; the first says what kind of roll it makes
    strain: int = 0
    riders: Dice = NO_DICE  # the d6 of `step 8 + d6`
    rival: Sheet | None = None  # a second owner, which only matters if it is rolled
    attribute: int | None = None  # the 16 of `attribute(16)`
    rank: int | None = None  # of a talent

    @property
    def field(self) -> str:
        return self.fields[0] if self.fields else ""


class Owned(int):
    """A sheet's plain number. A figure, such as a defense or a count, is nobody's step when added to something."""

    __match_args__ = ("number", "owner", "fields", "is_figure", "rival")
    owner: Sheet
    fields: tuple[str, ...]
    is_figure: bool
    rival: Sheet | None

    def __new__(
        cls,
        number: int,
        owner: Sheet,
        fields: tuple[str, ...] = (),
        is_figure: bool = False,
        rival: Sheet | None = None,
    ) -> "Owned":
        made = int.__new__(cls, number)
        made.owner, made.fields, made.is_figure, made.rival = owner, fields, is_figure, rival
        return made

    @property
    def number(self) -> int:
        return int(self)

    def as_step(self) -> Step:
        return Step(int(self), self.owner, self.fields, 0, NO_DICE, self.rival)
