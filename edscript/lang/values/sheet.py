"""A character's sheet: the figures it was made with, and what play has changed."""

import re
from typing import Any

from edscript.base.journal import ABSENT, Store, clock
from edscript.lang.syntax import tree


class Formula:
    """`captured` holds the script's variables that it mentions, as they were when the character was made."""

    __slots__ = ("captured", "code", "text", "tree")
    __match_args__ = ("text", "captured")

    def __init__(self, text: str, node: tree.Node, captured: dict[str, Any] | None = None) -> None:
        self.text = text
        self.tree = node
        self.captured = captured or {}
        self.code: Any = None  # the runtime compiles it on first use


class Sheet(Store):
    """`values` holds what play has changed. Keeping it apart lets a file be read again in the middle of a fight.

    Keys that begin with a space are the game's own, such as a character's effects: no script can spell them.
    """

    __slots__ = ("figures", "key", "memo", "original", "state", "state_under", "status")

    def __init__(self, key: str, figures: dict[str, Any], original: "Sheet | None" = None) -> None:
        self.values = {}
        self.born = clock()
        self.key = key  # the name it was defined under; empty for a host's bindings
        self.figures = figures
        self.original = original  # of a copy
        # The game's memos. Damage changes far more often than conditions, and those than what the figures come to.
        self.memo: Any = None
        self.status: Any = None
        self.state = ""
        self.state_under: object = None  # the rules under which `state` holds

    def changed(self, key: str) -> None:
        self.state_under = None
        if self.memo is not None and key in self.memo.needs:
            self.memo = self.status = None
        elif self.status is not None and key not in self.status.ignores:
            self.status = None

    def stored(self, field: str) -> Any:
        values = self.values
        return values[field] if field in values else self.figures.get(field, ABSENT)

    def field_names(self) -> list[str]:
        return [field for field in dict.fromkeys((*self.figures, *self.values)) if field[0] != " "]

    @property
    def name(self) -> str:
        name = self.values.get("name") or self.figures.get("name")
        return str(name) if name else self.key

    @property
    def title(self) -> str:
        """How a line calls the character. A host's bindings may have no name."""
        return self.name or "The sheet in use"

    @property
    def handle(self) -> str:
        """How a hint can write the character in a script."""
        if not self.original:
            return self.key or "me"
        return self.name.lower() if re.fullmatch(r"(?:[^\W\d]+ ){1,4}\d+", self.name) else "C"


class Figures(Store):
    """A sheet's figures, as something that a journal can change."""

    __slots__ = ("sheet",)

    def __init__(self, sheet: Sheet) -> None:
        self.values, self.born, self.sheet = sheet.figures, sheet.born, sheet

    # All for one sheet are equal, so that a journal keeps only the first value of a figure that changes twice.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Figures) and other.sheet is self.sheet

    def __hash__(self) -> int:
        return hash(self.sheet)

    def changed(self, key: str) -> None:
        self.sheet.status = self.sheet.memo = self.sheet.state_under = None
