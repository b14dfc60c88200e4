"""A fight as it stands: its sides, its round and its order."""

from typing import NamedTuple

from edscript.base.errors import Error
from edscript.base.text import some_of
from edscript.lang.values.sheet import Sheet


class Fight(NamedTuple):
    allies: tuple[Sheet, ...]
    foes: tuple[Sheet, ...]
    round: int = 0
    order: tuple[Sheet, ...] = ()  # of this round
    totals: tuple[int | None, ...] = ()  # the initiative of each in the order; None for who was out
    turn: int | None = None  # a place in the order; None between rounds

    @property
    def members(self) -> tuple[Sheet, ...]:
        return self.allies + self.foes

    @property
    def whose_turn(self) -> Sheet | None:
        return None if self.turn is None else self.order[self.turn]

    def has(self, sheet: Sheet) -> bool:
        return sheet in self.allies or sheet in self.foes

    def copies_of(self, template: Sheet) -> list[Sheet]:
        return [each for each in self.members if each.original is template]

    def meant_by(self, sheet: Sheet) -> Sheet:
        """A template takes no part in a fight, so its name means its only copy there."""
        if sheet.original or self.has(sheet):
            return sheet
        copies = self.copies_of(sheet)
        if len(copies) > 1:
            message = f"{sheet.name} could be {some_of([each.name for each in copies], 4, 'or')}."
            hint = f"Say which, as in `{copies[0].name.lower()}`. `{sheet.key}.armor` still reads their template."
            raise Error("name", message, hint)
        return copies[0] if copies else sheet
