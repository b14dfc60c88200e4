"""An .xlsx workbook as the CSV of the sheet that its user sees, with a line for each row."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from itertools import product
from typing import TYPE_CHECKING

from edscript.base.errors import Error, Source, shorten
from edscript.readers.draft import Warn, listed
from edscript.readers.spreadsheet import is_spreadsheet

if TYPE_CHECKING:
    from openpyxl.worksheet._read_only import ReadOnlyWorksheet  # type: ignore[import-untyped, unused-ignore]

_MOST_BYTES = 10_000_000  # This bounds the unzipped file, and also its cells' texts, since many cells can share one.
_MOST_CELLS = 200_000
# The library takes some microseconds for the tag of a cell, and ten times as long for that of a style or a text.
_MOST_TAGS = {rb"<[A-Za-z]": 800_000, rb"<(?!(?:\w+:)?(?:[cvft]|row)[ />])[A-Za-z]": 100_000}


def as_csv(source: Source, warn: Warn) -> Source:
    try:
        _check_size(source)
        with warnings.catch_warnings(action="ignore"):  # They are about styles and other things that are not read.
            return _chosen_sheet(source, warn)
    except Error:
        raise
    except Exception:  # A damaged file can make the library raise almost anything.
        hint = "Open it and save it again as .xlsx without a password, or as CSV."
        raise Error("file", f"{source.name} cannot be read as an Excel workbook.", hint, source.line(1)) from None


def _too_large(source: Source, problem: str) -> Error:
    hint = "Copy the characters to a new workbook, or save their sheet as CSV."
    return Error("limit", f"{source.name} {problem}.", hint, source.line(1))


def _check_size(source: Source) -> None:
    import zipfile  # slow to import

    # The zip reader never gives more than the size that is declared.
    with zipfile.ZipFile(io.BytesIO(source.workbook)) as archive:
        if sum(part.file_size for part in archive.infolist()) > _MOST_BYTES:
            raise _too_large(source, f"unpacks to more than {_MOST_BYTES:,} bytes")
        unpacked = b"".join(map(archive.read, archive.infolist())).replace(b"\0", b"")  # A part may be in UTF-16.
    if any(len(re.findall(tag, unpacked)) > most for tag, most in _MOST_TAGS.items()):
        raise _too_large(source, "has too many styles, texts or formatted cells to be read quickly")


def _chosen_sheet(source: Source, warn: Warn) -> Source:
    """Of the visible sheets, the one in front if it has known labels, and otherwise the first that has."""
    import openpyxl  # type: ignore[import-untyped, unused-ignore]

    with closing(openpyxl.load_workbook(io.BytesIO(source.workbook), read_only=True, keep_links=False)) as book:
        front, reader = book.active, _SheetReader(source)
        visible = sorted(
            (each for each in book.worksheets if each.sheet_state == "visible"), key=lambda each: each is not front
        )
        tables = {sheet: Source(text, source.name, source.path) for sheet in visible if (text := reader.text(sheet))}
        if not tables:
            return Source("", source.name, source.path)
        chosen = next((sheet for sheet, table in tables.items() if is_spreadsheet(table)), next(iter(tables)))
        table, unsaved = tables.pop(chosen), [*_formulas_without_results(chosen)][:100]
    if tables:
        message = (
            f"Only the sheet {shorten(chosen.title)!r} is read, and not {listed([each.title for each in tables])}."
        )
        warn(Error("file", message, "To read another, save the workbook with that sheet in front.", table.line(1)))
    if unsaved:
        message = f"Formulas with no result are left out: {listed([formula for _, formula in unsaved])}."
        warn(Error("file", message, "Open the workbook and save it again.", table.line(unsaved[0][0])))
    return table


def _parse(sheet: "ReadOnlyWorksheet", *, results: bool) -> tuple[dict[tuple[int, int], object], list[tuple[int, ...]]]:
    """What each row and column holds, and the left, top, right and bottom of each merged cell.

    The library's public ways to read either lose the merged cells or make an object for every empty cell.
    """
    from openpyxl.worksheet._reader import WorkSheetParser  # type: ignore[import-untyped, unused-ignore]

    book = sheet.parent
    with sheet._get_source() as part:
        parser = WorkSheetParser(part, sheet._shared_strings, results, book.epoch, book._date_formats)
        cells = (cell for _, row in parser.parse() for cell in row)
        # A formula whose result is an empty text has no value, but has the type `str`.
        values = {
            (cell["row"], cell["column"]): "" if cell["value"] is None else cell["value"]
            for cell in cells
            if cell["value"] is not None or cell["data_type"] == "str"
        }
    return values, [each.bounds for each in parser.merged_cells.mergeCell] if parser.merged_cells else []


def _formulas_without_results(sheet: "ReadOnlyWorksheet") -> Iterator[tuple[int, str]]:
    results = _parse(sheet, results=True)[0]
    for (row, column), formula in _parse(sheet, results=False)[0].items():
        if (row, column) not in results:
            yield row, formula if isinstance(formula, str) else getattr(formula, "text", "=TABLE()")


class _SheetReader:
    """It counts the cells and the characters of all sheets together. Empty cells after the last filled one are free."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.cells = self.characters = 0

    def _count(self, cells: int, text: str = "") -> None:
        self.cells += cells
        self.characters += len(text)
        if self.cells > _MOST_CELLS or self.characters > _MOST_BYTES:
            raise _too_large(self.source, f"has more than {_MOST_CELLS:,} cells or {_MOST_BYTES:,} characters")

    def _put(self, rows: list[list[str]], row: int, column: int, text: str) -> None:
        self._count(max(0, row - len(rows) - 1))
        rows += ([] for _ in range(row - len(rows)))
        self._count(max(0, column - len(rows[row - 1])), text)
        rows[row - 1] += [""] * (column - len(rows[row - 1]))
        rows[row - 1][column - 1] = text

    def text(self, sheet: "ReadOnlyWorksheet") -> str:
        values, merged = _parse(sheet, results=True)
        rows: list[list[str]] = []
        for (row, column), value in values.items():
            if text := _shown(value):
                self._put(rows, row, column, text)
        # A merged cell fills only rows and columns that hold something else, or a tall row would be two characters.
        used_columns = {column for _, column in values}
        for left, top, right, bottom in merged:
            if text := _shown(values.get((top, left), "")):
                is_title = not any(rows[top - 1][: left - 1])  # A title or a divider counts once.
                columns = [left] if is_title else sorted(used_columns.intersection(range(left, right + 1)))
                self._count(len(rows[top:bottom]) * len(columns) + (right - left) // 10)
                for row, column in product(range(top, min(bottom, len(rows)) + 1), columns):
                    if rows[row - 1]:
                        self._put(rows, row, column, text)
        written = io.StringIO()
        csv.writer(written, lineterminator="\n").writerows(rows)
        return written.getvalue()


def _shown(value: object) -> str:
    if isinstance(value, float):
        text = f"{value:.15g}"  # A spreadsheet shows so many digits.
        return f"{text}0" if text[-4:-3] == "." else text  # `1.125` could be read as thousands.
    return " ".join(str(value).splitlines()).removesuffix(" 00:00:00")
