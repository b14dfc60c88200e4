"""What a host gets back: an outcome, its events, and characters."""

from collections.abc import Iterator, Mapping
from typing import Any

from edscript.base.errors import Error
from edscript.base.limits import TRUSTED
from edscript.base.markup import printable
from edscript.dice.sources import Seeded
from edscript.earthdawn.editions.edition import Edition
from edscript.earthdawn.terms.fields import field_name
from edscript.earthdawn.views.values import Report, SheetView, TableView, sheet_view
from edscript.lang.values.answers import Page
from edscript.lang.values.definitions import Effect
from edscript.lang.values.events import Entry, Notice, Shown
from edscript.lang.values.results import Result
from edscript.lang.values.sheet import Sheet
from edscript.report.as_json import event_data, value_data
from edscript.report.display import text_of_lines, view_text
from edscript.report.events import entry_lines
from edscript.report.lines import Look
from edscript.table.session import fresh_run


class Character(Mapping[str, Any]):
    """Runs change a character that is among their bindings. As a mapping, it gives its fields as they are now."""

    _sheet: Sheet
    _edition: Edition
    warnings: tuple[str, ...]  # about the file that it came from

    def __init__(self, *args: object, **kwargs: object) -> None:
        raise Error(
            "type", "A Character is not made by hand.", 'Use `edscript.load`, or `evaluate("me", fields).value`.'
        )

    @property
    def name(self) -> str:
        return self._sheet.name

    @property
    def fields(self) -> dict[str, Any]:
        return self._view().fields

    def _view(self) -> SheetView:
        return sheet_view(fresh_run(self._edition, TRUSTED, Seeded(0)), self._sheet)

    def __getitem__(self, field: str) -> Any:
        return self.fields[field_name(field) if isinstance(field, str) else field]

    def __iter__(self) -> Iterator[str]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self.fields)

    def __str__(self) -> str:
        return printable(view_text(self._view()))

    def __repr__(self) -> str:
        return f"<edscript character {self.name!r}>"


def character(sheet: Sheet, edition: Edition, warnings: tuple[str, ...] = ()) -> Character:
    made = Character.__new__(Character)
    made._sheet, made._edition, made.warnings = sheet, edition, warnings
    return made


class Event(dict[str, Any]):
    """An event's JSON object, whose keys are also attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


def events_data(entries: list[Entry]) -> list[dict[str, Any]]:
    return [event_data(entry) for entry in entries if not isinstance(entry, Shown | Notice)]


class Outcome:
    """The result of a run. Nothing is formatted until it is asked for."""

    __slots__ = ("_edition", "_entries", "_view", "seed")

    def __init__(self, view: object, entries: list[Entry], seed: int, edition: Edition) -> None:
        self._view = view
        self._entries = entries
        self._edition = edition
        self.seed = seed

    @property
    def value(self) -> Any:
        """That of the last statement."""
        view = self._view
        return view if type(view) is Result else self._for_host(view)

    def _for_host(self, view: object) -> object:
        if isinstance(view, list):
            return [self._for_host(item) for item in view]
        if isinstance(view, SheetView):
            return character(view.sheet, self._edition)
        if isinstance(view, Report | Effect):
            return Event(value_data(view))
        return view_text(view) if isinstance(view, Page | TableView) else view

    @property
    def events(self) -> list[Event]:
        """What the verbs and `say` did, in order."""
        return [*map(Event, events_data(self._entries))]

    def to_dict(self) -> dict[str, Any]:
        """What `edscript --json` prints."""
        data = {"ok": True, "value": value_data(self._view), "events": events_data(self._entries), "seed": self.seed}
        warnings = [entry.text for entry in self._entries if isinstance(entry, Notice)]
        return data | {"warnings": warnings} if warnings else data

    def markdown(self, limit: int | None = None) -> str:
        """The output with users' text escaped, in at most `limit` characters: the working is cut before the result."""
        from edscript.report.as_markdown import markdown

        if limit is not None and (type(limit) is not int or limit < 1):
            raise Error("value", "`limit` must be a whole number of 1 or more.", "2000 suits Discord.")
        return markdown(self._entries, limit)

    def __str__(self) -> str:
        return printable(text_of_lines([line for entry in self._entries for line in entry_lines(entry, Look())]))

    def __repr__(self) -> str:
        return f"<edscript outcome: {self.value!r}>"
