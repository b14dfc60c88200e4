"""An .xlsx workbook as the CSV that its sheet would be saved as, with a line for each row."""

import csv
import io
import warnings
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any

from edscript.base.errors import Error, Source, shorten
from edscript.readers.draft import Warn, listed
from edscript.readers.spreadsheet import is_spreadsheet

_MOST_BYTES = 10_000_000  # unzipped; and of its cells' texts, since many cells can share one
_MOST_CELLS = 200_000
_SMALLER = "Copy the characters to a new workbook, or save their sheet as CSV."

_Rows = list[list[str]]


def as_csv(source: Source, warn: Warn) -> Source:
    place = source.line(1)
    try:
        _check_size(source)
        sheets, formulas = _sheets(source, results=True), _sheets(source, results=False)
    except Error:
        raise
    except Exception:  # a damaged file can make the library raise almost anything
        hint = "Open it and save it again as .xlsx without a password, or as CSV."
        raise Error("file", f"{source.name} cannot be read as an Excel workbook.", hint, place) from None
    tables = {title: Source(_text(rows), source.name, source.path) for title, rows in sheets.items() if rows}
    if not tables:
        return Source("", source.name, source.path)
    chosen = next((title for title, table in tables.items() if is_spreadsheet(table)), next(iter(tables)))
    table = tables.pop(chosen)
    if tables:
        message = f"Only the sheet {shorten(chosen)!r} is read, and not {listed([*tables])}."
        warn(Error("file", message, "To read another, save the workbook with that sheet in front.", table.line(1)))
    if unsaved := [*islice(_without_results(sheets[chosen], formulas[chosen]), 100)]:
        message = f"Formulas with no result are left out: {listed([formula for _, formula in unsaved])}."
        warn(Error("file", message, "Open the workbook and save it again.", table.line(unsaved[0][0])))
    return table


def _check_size(source: Source) -> None:
    import zipfile  # slow to import

    # The zip reader never gives more than the size that is declared.
    with zipfile.ZipFile(io.BytesIO(source.workbook)) as archive:
        if sum(part.file_size for part in archive.infolist()) > _MOST_BYTES:
            message = f"{source.name} unpacks to more than {_MOST_BYTES:,} bytes."
            raise Error("limit", message, _SMALLER, source.line(1))


def _sheets(source: Source, *, results: bool) -> dict[str, _Rows]:
    """The sheet in front comes first. A formula gives its saved result, or else its own text."""
    import openpyxl  # type: ignore[import-untyped, unused-ignore]

    sheets: dict[str, _Rows] = {}
    cells = size = 0
    with warnings.catch_warnings(action="ignore"):  # of styles and other features that do not matter here
        book = openpyxl.load_workbook(io.BytesIO(source.workbook), read_only=True, data_only=results, keep_links=False)
        with closing(book):
            front = book.active
            for sheet in sorted(book.worksheets, key=lambda each: each is not front):
                sheet.reset_dimensions()  # some programs state them wrongly
                rows = []
                for row in sheet.iter_rows(values_only=True):
                    cells += len(row) or 1
                    size += sum(len(value) for value in row if isinstance(value, str))
                    if cells > _MOST_CELLS or size > _MOST_BYTES:
                        message = f"{source.name} has more than {_MOST_CELLS:,} cells or {_MOST_BYTES:,} characters."
                        raise Error("limit", message, _SMALLER, source.line(1))
                    rows.append([*map(_cell, row)])
                sheets[sheet.title] = rows if any(map(any, rows)) else []
    return sheets


def _cell(value: Any) -> str:
    if isinstance(value, float):
        text = f"{value:.15g}"  # as many digits as a spreadsheet shows
        return f"{text}0" if text[-4:-3] == "." else text  # `1.125` could be read as thousands
    return "" if value is None else " ".join(str(value).splitlines()).removesuffix(" 00:00:00")


def _text(rows: _Rows) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _without_results(results: _Rows, formulas: _Rows) -> Iterator[tuple[int, str]]:
    for number, rows in enumerate(zip(results, formulas, strict=False), 1):
        yield from ((number, formula) for result, formula in zip(*rows, strict=False) if formula and not result)
