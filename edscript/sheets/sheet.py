"""A character's sheet: the figures it was made with, and what play has changed."""

from typing import NamedTuple

from edscript.errors import Span
from edscript.journal import ABSENT, Store, clock


class Sheet(Store):
    """`values` holds what play has changed. Keeping it apart lets a file be read again in the middle of a fight."""

    __slots__ = ("figures", "key", "original")

    def __init__(self, key: str, figures: dict[str, object], original: "Sheet | None" = None) -> None:
        self.values = {}
        self.born = clock()
        self.key = key  # the name it was defined under; empty for a host's bindings
        self.figures = figures
        self.original = original  # of a copy

    def stored(self, field: str) -> object:
        values = self.values
        return values[field] if field in values else self.figures.get(field, ABSENT)

    @property
    def name(self) -> str:
        return str(self.values.get("name") or self.figures.get("name") or self.key)


class Record(NamedTuple):
    """A character as a reader found it."""

    title: str
    fields: dict[str, object]
    span: Span
