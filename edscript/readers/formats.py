"""Files of characters and spells. The extension picks the reader, and where it does not tell, the content does."""

import os
import re
from collections.abc import Callable

from edscript.base.errors import Error, Source
from edscript.earthdawn.terms.fields import KNOWN
from edscript.readers.draft import Drafts, Found, Warn, listed
from edscript.readers.editor_xml import read_xml
from edscript.readers.nested import read_json, read_toml_sheets
from edscript.readers.spell_parts import WrittenSpell
from edscript.readers.splitter import HTML_TAG
from edscript.readers.spreadsheet import is_spreadsheet, read_csv
from edscript.readers.stat_block import read_stat_blocks
from edscript.readers.workbook import as_csv

Reader = Callable[[Source, Drafts], None]

_BY_EXTENSION: dict[str, Reader] = {
    ".json": read_json,
    ".toml": read_toml_sheets,
    ".xml": read_xml,
    **dict.fromkeys((".csv", ".tsv", ".xlsx"), read_csv),
}
_DOCUMENTS = {"{\\rtf": "RTF", "%PDF-": "PDF"}
# A line in brackets may also be a picture's caption, so a key must follow it.
_TOML = re.compile(r"""(?:\[.*+\s++)++(?:[\w.-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+=|[\w"' -]++=""")
# A pasted spell has this, and the header of a table does not.
_SPELL_PAIR = re.compile(r"(?im)(?:threads?|fäden)(?:[ *_\xa0]{0,4}:|\t(?:\d+|none)(?:$|\t[^\W\d]))")


def _by_content(source: Source) -> Reader:
    start = re.sub(r"(?m)^[ \t]*#.*", "", source.text[:20_000]).lstrip()
    if start.startswith("<") and not re.match(rf"(?:<!--[^<>]*-->\s*)*+(?:{HTML_TAG}|[^<])", start):
        return read_xml
    if re.match(r"\{|\[\s*[{\]]", start):
        return read_json
    if _TOML.match(start) and not start.lower().startswith("sep="):
        return read_toml_sheets
    # A Markdown table without a name in it is part of a stat block, whose name stands above it.
    is_pasted = _SPELL_PAIR.search(start) or (re.search(r"(?m)^\|", start) and not re.search(r"(?i)\|\W*name\b", start))
    return read_csv if not is_pasted and is_spreadsheet(source) else read_stat_blocks


def read_records(source: Source, warn: Warn) -> tuple[list[Found], list[WrittenSpell]]:
    extension = os.path.splitext(source.name)[1].lower()
    if extension == ".xlsx":
        source = as_csv(source, warn)
    for start, kind in _DOCUMENTS.items():
        if source.text.lstrip().startswith(start):
            hint = "Copy its text into a file, and save that as plain text."
            raise Error("file", f"{source.name} is in {kind}, which is not read.", hint, (source, 0, len(start)))
    reader = _BY_EXTENSION.get(extension) or _by_content(source)
    drafts = Drafts(source, warn)
    try:
        reader(source, drafts)
    except RecursionError:
        raise Error("file", f"{source.name} is nested too deeply.", "Flatten it.", source.line(1)) from None
    records = drafts.finish()
    empty = [record for record in records if not _has_figures(record)] if reader is not read_xml else []
    if len(empty) == len(records) and not drafts.spells:
        return [], []
    if empty:
        warn(Error("file", f"These have no figures: {listed([each.title for each in empty])}.", None, empty[0].span))
    return records, drafts.spells


def _has_figures(record: Found) -> bool:
    """Any JSON object or table can be read as names with texts, and that makes no character."""
    return any(field in KNOWN or not isinstance(value, str | list | None) for field, value in record.fields.items())
