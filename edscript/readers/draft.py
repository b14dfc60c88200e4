"""What all readers share: a character in the making, and the checks on its fields."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from edscript.base.errors import Error, Source, Span, nearest, shorten
from edscript.base.text import some_of, to_name
from edscript.earthdawn.sheets.cells import DATE_HINT, SPIRIT_RATING, is_date, read_cell
from edscript.earthdawn.terms.fields import ALIASES, KNOWN, MISTAKEN_FOR
from edscript.earthdawn.terms.formula import mentions
from edscript.lang.values.sheet import Formula
from edscript.readers.labels import STAT_BLOCK_LABELS, abbreviated, field_for, meanings
from edscript.readers.spell_parts import WrittenSpell, spell_parts
from edscript.readers.splitter import plain_name

Warn = Callable[[Error], None]
Where = Callable[[], Span]  # Finding a place can be slow, so it waits until there is a mistake.

_MOST_WARNINGS = 20
_MOST_MISTAKES = 50
_MOST_LABELS_COMPARED = 500
_MOST_NAMED = 100
_LONGEST_LABEL = 200
_LONG_NAMES = sorted(name for name in (*KNOWN, *ALIASES) if len(name) > 8 and not name.endswith("_value"))
_LIKE_A_FORMULA = re.compile(r"[=#]\S+|[^\W\d]\w*(?: \w+)?\s*[-+]\s*\d+")
_OF_A_DATE = re.compile("date|day|born|birth|created|updated|_at$|time|session|datum")
_EDITION = re.compile(
    r"(?:earthdawn|ed)?\W*(?:([1-4])(?:st|nd|rd|th)?|(first|second|third|fourth|classic))\W*e?(?:d|dition)?"
)
_EDITIONS = {"first": "1e", "second": "2e", "third": "3e", "fourth": "4e", "classic": "classic"}


def listed(names: list[str]) -> str:
    return some_of([repr(shorten(name, 40)) for name in names], _MOST_NAMED)


def edition_named(text: object) -> str | None:
    """Gives `4e` for `ED4`, `4th Edition` and the like."""
    found = _EDITION.fullmatch(str(text)[:40].lower().strip(" ."))
    return found and (f"{found[1]}e" if found[1] else _EDITIONS[found[2]])


class Weapon(NamedTuple):
    """A weapon whose kind the file states."""

    field: str
    step: int
    is_close: bool
    is_used: bool


class Found(NamedTuple):
    """A character as a reader found it."""

    title: str
    fields: dict[str, object]
    span: Span
    edition: str | None = None  # This is the one that its file states.
    weapons: tuple[Weapon, ...] = ()


class Remark(str):
    """A remark beside a figure. It stays a text, even where it names a field."""


class Problem(NamedTuple):
    message: str
    hint: str | None
    where: Where


class Draft:
    def __init__(self, title: str, span: Span) -> None:
        self.title = title
        self.span = span
        self.edition: str | None = None
        self.cells: dict[str, tuple[object, Where]] = {}
        self.weapons: list[Weapon] = []
        self.talents: set[str] = set()  # These fields stood under `Talents` or `Skills`.
        self.mistakes: list[Problem] = []
        self.unread: dict[str, Problem] = {}

    def where(self) -> Span:
        return self.span

    def refuse(self, message: str, hint: str | None, where: Where) -> None:
        """A mistake that stops the whole file. Reading goes on, so that one run names them all."""
        self.mistakes.append(Problem(message, hint, where))

    def leave_out(self, field: str, message: str, hint: str | None, where: Where) -> None:
        self.unread.setdefault(field, Problem(message, hint, where))

    def add(self, label: str, value: object, where: Where) -> None:
        field = field_for(label) if len(label) <= _LONGEST_LABEL else ""
        if not field:
            hint = "Use a short label with letters in it."
            self.leave_out(label, f"`{shorten(label)}` cannot name a field.", hint, where)
        elif field == "name":
            if isinstance(value, list | bool):
                self.refuse("A name must be a text.", "Put it in quotes.", where)
            self.title = self.title if value is None else plain_name(str(value)) or self.title
        elif field not in self.cells or self.cells[field][0] == value:
            self.cells[field] = value, where
        elif field not in self.unread:
            message = (
                f"`{field}` is given twice, as {shorten(repr(self.cells[field][0]))} and as {shorten(repr(value))}."
            )
            self.leave_out(field, message, "Keep one of them, or rename the other.", where)


class Drafts:
    """The characters and the spells of one file."""

    def __init__(self, source: Source, warn: Warn) -> None:
        self.source = source
        self.all: list[Draft] = []
        self.spells: list[WrittenSpell] = []
        self.edition: str | None = None  # It holds for the characters that state none.
        self.file_title = os.path.splitext(os.path.basename(source.name))[0].strip("<>")
        self._warn = warn
        self._warnings = 0
        self._compared: set[str] = set()
        self._explained: set[str] = set()

    def begin(self, span: Span, title: str = "") -> Draft:
        self.all.append(Draft(title, span))
        return self.all[-1]

    def warn(self, message: str, hint: str | None, where: Where) -> None:
        self._warnings += 1
        if self._warnings <= _MOST_WARNINGS:
            self._warn(Error("file", message, hint, where()))

    def spelt_out(self, label: str, taken: set[str], where: Where) -> str:
        """The field that a heading or a key such as `Phys. Def.` means, unless another one has taken that field."""
        field = abbreviated(label)
        if not field or field in taken:
            return label
        taken.add(field)
        self.say_how_read(label, field, where)
        return field

    def say_how_read(self, label: str, field: str, where: Where) -> None:
        """It is said once for a file, since a bestiary repeats its labels."""
        if label not in self._explained:
            self._explained.add(label)
            self.warn(f"The label {label!r} is read as `{field}`.", None, where)

    def finish(self) -> list[Found]:
        characters = [*self._without_spells()]
        self._number_namesakes(characters)
        records = [
            Found(draft.title, self._fields(draft), draft.span, self._edition(draft), tuple(draft.weapons))
            for draft in characters
        ]
        if self._warnings > _MOST_WARNINGS:
            self._warn(Error("file", f"{self.source.name} has {self._warnings - _MOST_WARNINGS:,} more warnings."))
        mistakes = [mistake for draft in characters for mistake in draft.mistakes]
        unread = [problem for draft in characters for problem in draft.unread.values()]
        if mistakes or (unread and not self.spells and not any(record.fields for record in records)):
            errors = _placed(mistakes or unread)
            errors[0]._others = errors[1:]
            raise errors[0]
        # These have a count of their own, so that lesser warnings cannot crowd them out.
        for warning in _placed([each._replace(message=f"{each.message} It is left out.") for each in unread]):
            self._warn(warning)
        if len(unread) > _MOST_MISTAKES:
            self._warn(Error("file", f"{len(unread) - _MOST_MISTAKES:,} more fields cannot be read, and are left out."))
        return records

    def _without_spells(self) -> Iterator[Draft]:
        for draft in self.all:
            if parts := spell_parts({field: value for field, (value, _) in draft.cells.items()}):
                self.spells.append(WrittenSpell(draft.title or parts.get("name", ""), draft.span, parts))
            else:
                draft.title = draft.title or self.file_title
                yield draft

    def _number_namesakes(self, characters: list[Draft]) -> None:
        """The second `Wolf` becomes `Wolf 2`, or `Wolf 3` if the file has a `Wolf 2` of its own."""
        names = [to_name(draft.title) or "unnamed" for draft in characters]
        taken, counts, renamed = set(names), Counter[str](), []
        for draft, name in zip(characters, names, strict=True):
            counts[name] += 1
            while counts[name] > 1 and f"{name}_{counts[name]}" in taken:
                counts[name] += 1
            if counts[name] > 1:
                draft.title = f"{draft.title if name != 'unnamed' else 'Unnamed'} {counts[name]}"
                renamed.append(draft)
        if renamed:
            message = f"A name that comes again gets a number: {listed([draft.title for draft in renamed])}."
            self._warn(Error("file", message, "To choose another name, change it in the file.", renamed[0].span))

    def _edition(self, draft: Draft) -> str | None:
        stated = (edition_named(draft.cells[field][0]) for field in ("edition", "ruleset") if field in draft.cells)
        return draft.edition or next(stated, None) or self.edition

    def _fields(self, draft: Draft) -> dict[str, object]:
        fields = {}
        for field, (written, where) in draft.cells.items():
            if field in draft.unread:
                continue
            try:
                value = fields[field] = self._value(field, written, draft)
            except Error as error:
                draft.leave_out(field, error.message, error.hint, where)
                continue
            if field not in KNOWN:
                self._doubt(field, value, where)
        self._ask_for_rating(draft, fields)
        return fields

    def _value(self, field: str, written: object, draft: Draft) -> object:
        if isinstance(written, Remark):
            return str(written)
        if isinstance(written, list) and field not in KNOWN:
            return [item if isinstance(item, str) else self._value(field, item, draft) for item in written]
        return read_cell(field, written, draft.cells)

    def _ask_for_rating(self, draft: Draft, fields: dict[str, object]) -> None:
        formulas = ((field, value) for field, value in fields.items() if isinstance(value, Formula))
        field = next((field for field, value in formulas if SPIRIT_RATING in (mentions(value.tree) or ())), None)
        if field and SPIRIT_RATING not in fields:
            hint = "Add `SR: 3`, use `--set sr=3`, or set the character's `sr` in play."
            self.warn(f"`{field}` needs `sr`, which the file does not give.", hint, draft.cells[field][1])

    def _doubt(self, field: str, value: object, where: Where) -> None:
        if isinstance(value, str) and is_date(value):
            if not _OF_A_DATE.search(field):
                self.warn(f"`{field}` is the date {value!r}, and is kept as a text.", DATE_HINT, where)
        elif isinstance(value, str) and len(value) < 60 and _LIKE_A_FORMULA.fullmatch(value):
            hint = "A formula is arithmetic over the fields of its own sheet, such as `dex + 5`."
            self.warn(f"`{field}` is kept as the text {value!r}.", hint, where)
        if field not in self._compared and len(self._compared) < _MOST_LABELS_COMPARED:
            self._compared.add(field)
            meant = MISTAKEN_FOR.get(field) or STAT_BLOCK_LABELS.get(field) or "` or `".join(meanings(field))
            meant = meant or nearest(field, _LONG_NAMES, 0.88) or ""
            if meant and not field.endswith(("_rank", "_note")):
                self.warn(f"The rules do not read `{field}`.", f"Did you mean `{meant}`?", where)


def _placed(problems: list[Problem]) -> list[Error]:
    placed = [(where(), message, hint) for message, hint, where in problems[:_MOST_MISTAKES]]
    return [Error("file", message, hint, span) for span, message, hint in sorted(placed, key=lambda each: each[0][1])]
