"""CSV as spreadsheets save it: a row for each character, or a column."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from edscript.base.errors import Error, Source, Span, shorten
from edscript.earthdawn.sheets.cells import NONE_WORDS
from edscript.earthdawn.terms.fields import ATTRIBUTES, KNOWN
from edscript.readers.draft import Draft, Drafts
from edscript.readers.labels import abbreviated, field_for
from edscript.readers.spell_parts import is_spell, part_for
from edscript.readers.splitter import tidy
from edscript.readers.stat_fields import read_texts

_DELIMITERS = ",;\t|"
_NAME_LABELS = ("name", "character_name", "character", "creature", "npc", "charakter")
_REMARKS = ("note", "notes", "comment", "comments", "remark", "remarks", "description", "notizen", "bemerkung")
_TOTALS = ("total", "totals", "sum", "average", "summe", "gesamt")
_ROWS_TO_JUDGE_BY = 200
_HIGHEST_USUAL_STEP = 10


class _Row(NamedTuple):
    cells: list[str]
    span: Span

    def where(self) -> Span:
        return self.span

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def _rows(source: Source, delimiter: str) -> Iterator[_Row]:
    """The rows that are not empty."""
    stream = io.StringIO(source.text)
    start = 0
    try:
        for cells in csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True):
            cells = [cell.strip(" \t\u00a0\u200b\ufeff\n") for cell in cells]
            if delimiter == "|":  # This is Markdown, which also has a row of dashes below the header.
                cells = [*map(tidy, cells)] if "".join(cells).strip("-:") else []
            if any(cells) and not (start == 0 and cells[0].lower().startswith("sep=")):
                yield _Row(cells, (source, start, stream.tell() - 1))
            start = stream.tell()
    except csv.Error as error:
        hint = 'Look for a quote that is not closed. Inside a quoted cell, a quote is written "".'
        raise Error("file", f"This row cannot be read as CSV: {error}.", hint, source.line_at(start)) from None


def _known(labels: Sequence[str]) -> int:
    labels = labels[:_ROWS_TO_JUDGE_BY]
    fields = (abbreviated(label) or field_for(label) for label in labels)
    count = len({field for field in fields if field in KNOWN or field in _NAME_LABELS})
    parts = {part: "" for label in labels if (part := part_for(label)) and part != "name"}
    return count + len(parts) if is_spell(parts) else count


def _first_column(rows: list[_Row]) -> int:
    wide = [row for row in rows if row.filled > 1] or rows
    return min((next(at for at, cell in enumerate(row.cells) if cell) for row in wide), default=0)


def _scores(source: Source, delimiter: str) -> tuple[int, int]:
    """How many known labels stand in the best row, and how many down the first column."""
    rows: list[_Row] = []
    with suppress(Error):  # The rows before a bad one are enough to judge by, and reading reports it.
        rows += (row for row in islice(_rows(source, delimiter), _ROWS_TO_JUDGE_BY) if row.filled > 1)
    first = _first_column(rows)
    across = max((_known(row.cells) for row in rows), default=0)
    return across, _known([row.cells[first] for row in rows])


def is_spreadsheet(source: Source) -> bool:
    pairs = re.findall(r"[a-zA-Z)]:([ \t]*)\d++(?!\t\d)", source.text[:20_000])
    is_block = len(pairs) > 1 or "\t" in "".join(pairs)
    return not is_block and any(max(_scores(source, delimiter)) for delimiter in _DELIMITERS)


def read_csv(source: Source, drafts: Drafts) -> None:
    scores = {delimiter: _scores(source, delimiter) for delimiter in _DELIMITERS}
    delimiter = max(scores, key=lambda each: max(scores[each]))
    rows = [*_rows(source, delimiter)]
    across, down = scores[delimiter]
    if rows and not across:
        hint = "It needs a header such as `Name,DEX,STR`, or those labels down its first column."
        raise Error("file", "This spreadsheet has no header that I can read.", hint, rows[0].span)
    if down > across:
        _by_columns(rows, drafts)
    elif rows:
        _by_rows(rows, across, drafts)
        has_labels_as_names = _known([draft.title for draft in drafts.all]) > across
        if drafts.all and (down == across or has_labels_as_names):
            hint = "If each column is one, put the labels in the first column, with a known one such as `DEX`."
            drafts.warn("The labels do not show the layout, so each row is taken as a character.", hint, rows[0].where)
    for draft in drafts.all:
        if delimiter == ";":
            _leave_out_commas(draft)
        read_texts(draft, drafts)
    _doubt_texts(drafts)
    _doubt_attributes(drafts)


def _name_at(labels: Sequence[str]) -> int | None:
    fields = [*map(field_for, labels)]
    return next((fields.index(label) for label in _NAME_LABELS if label in fields), None)


def _is_header(row: _Row) -> bool:
    cells = row.cells[:_ROWS_TO_JUDGE_BY]
    return not any(cell[:1].isdigit() for cell in cells) and _name_at(cells) is not None and _known(cells) > 1


def _by_rows(rows: list[_Row], known: int, drafts: Drafts) -> None:
    at = next(at for at, row in enumerate(rows) if _is_header(row) or (_known(row.cells) == known and row.filled > 1))
    for row in rows[:at]:
        if row.filled >= rows[at].filled and any(map(str.isdigit, row.cells)):
            drafts.warn("This row stands above the header, and is left out.", None, row.where)
    tables = [(rows[at], list[_Row]())]
    for row in rows[at + 1 :]:
        if row.cells == tables[-1][0].cells:
            continue
        if _is_header(row) or (row.filled > 1 and "name" in map(str.lower, row.cells)):
            tables.append((row, []))
        else:
            tables[-1][1].append(row)
    for header, body in tables:
        if not body and len(tables) > 1:
            drafts.warn("This row is taken as a header, but no character follows it.", None, header.where)
        _table(header, body, drafts, is_alone=len(tables) == len(body) == 1)


def _table(header: _Row, body: list[_Row], drafts: Drafts, *, is_alone: bool) -> None:
    taken = {*map(field_for, header.cells)}
    labels = [drafts.spelt_out(label, taken, header.where) for label in header.cells]
    named = _name_at(labels)
    if named is None and len(body) > 1:
        raise Error("file", "The header has no name column.", "Head the characters' names with `Name`.", header.span)
    if named is not None:
        labels[named] = "name"
    for row in body:
        first = next(filter(None, row.cells))
        if not is_alone and (row.filled == 1 or first.lower().rstrip(":") in _TOTALS):
            drafts.warn(f"The row {shorten(first)!r} is no character, and is left out.", None, row.where)
            continue
        draft = drafts.begin(row.span)
        for column, cell in enumerate(row.cells):
            if cell and column >= len(labels):
                hint = "Give its column a heading, or put quotes around a cell that holds the delimiter."
                draft.cells.clear()  # The cells may have shifted, so their mistakes would mislead.
                draft.refuse(f"The cell {shorten(cell)!r} is beyond the header's last column.", hint, row.where)
                break
            if cell and not re.search(r"\w", labels[column]):
                drafts.warn(f"The cell {shorten(cell)!r} has no heading, and is left out.", None, row.where)
            elif cell:
                draft.add(labels[column], cell, row.where)
        if not draft.title and not is_alone:
            drafts.warn("This row has no name, so it takes the file's.", None, row.where)


def _by_columns(rows: list[_Row], drafts: Drafts) -> None:
    first = _first_column(rows)
    body = [row for row in rows if any(row.cells[first + 1 :])]
    named = _name_at([row.cells[first] for row in body])
    if named is None and field_for(body[0].cells[first]) not in KNOWN and not re.search(r"\d", "".join(body[0].cells)):
        named = 0  # The names stand above the columns, beside an empty corner or a word such as "Field".
    columns: dict[int, Draft] = {}
    taken = {field_for(row.cells[first]) for row in body}
    for at, row in enumerate(body):
        label = "name" if at == named else drafts.spelt_out(row.cells[first], taken, row.where)
        for column, cell in enumerate(row.cells[first + 1 :]):
            if cell and not label:
                drafts.warn(f"The cell {shorten(cell)!r} has no label, and is left out.", None, row.where)
            elif cell:
                if column not in columns:
                    columns[column] = Draft("", body[named or 0].span)
                columns[column].add(label, cell, row.where)
    _keep_characters([draft for _, draft in sorted(columns.items())], drafts)


def _keep_characters(columns: list[Draft], drafts: Drafts) -> None:
    """A column beside the characters may hold remarks."""
    for draft in columns:
        has_figures = any(str(cell)[:1].isdigit() for cell, _ in draft.cells.values())
        if len(columns) > 1 and (field_for(draft.title) in _REMARKS or not (draft.title or has_figures)):
            column_name = f"The column {shorten(draft.title)!r}" if draft.title else "A column without a name"
            drafts.warn(f"{column_name} holds remarks, and is left out.", None, draft.where)
        else:
            drafts.all.append(draft)
    for draft in drafts.all[1:]:
        if not draft.title:
            drafts.warn("A column has no name, so it takes the file's.", None, draft.where)


def _leave_out_commas(draft: Draft) -> None:
    """Spreadsheets part cells with semicolons where the comma is the decimal sign."""
    for field, (cell, where) in draft.cells.items():
        if re.fullmatch(r"'?[-+–−]?[1-9][0-9]{0,2},[0-9]{3}", str(cell)):
            message = f"`{field}` is {cell}, and in a file with semicolons that comma may be a decimal comma."
            draft.leave_out(field, message, "Write thousands without it, or a fraction with fewer decimals.", where)


def _doubt_texts(drafts: Drafts) -> None:
    """A word among numbers is probably a slip, although a field of one's own may hold anything."""
    numbers = Counter(field for draft in drafts.all for field, (cell, _) in draft.cells.items() if str(cell).isdigit())
    for draft in drafts.all:
        for field, (cell, where) in draft.cells.items():
            is_word = (
                str(cell).isalpha() and str(cell).lower() not in NONE_WORDS and field_for(str(cell)) not in draft.cells
            )
            if is_word and field not in KNOWN and 2 * numbers[field] >= len(drafts.all):
                drafts.warn(f"`{field}` is the text {shorten(str(cell))!r} here, and a number elsewhere.", None, where)


def _doubt_attributes(drafts: Drafts) -> None:
    cells = [draft.cells[field] for draft in drafts.all for field in ATTRIBUTES if field in draft.cells]
    bare = [(int(cell), where) for cell, where in cells if isinstance(cell, str) and cell.isdecimal() and len(cell) < 9]
    high = [where for number, where in bare if number > _HIGHEST_USUAL_STEP]
    if 2 * len(high) > len(bare):
        hint = "If they are values, label them `dex_value` and so on, or write `attribute(16)`."
        drafts.warn("The attributes look like values, but were read as steps.", hint, high[0])
