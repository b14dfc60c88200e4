"""Files of characters and spells. The extension picks the reader, and where it does not tell, the content does."""

import os
import re
from collections.abc import Callable

from edscript.base.errors import Error, Source
from edscript.readers.draft import Drafts, Found, Warn
from edscript.readers.editor_xml import read_xml
from edscript.readers.nested import read_json, read_toml_sheets
from edscript.readers.spell_parts import WrittenSpell
from edscript.readers.spell_text import has_spell_labels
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


def _by_content(source: Source) -> Reader:
    start = re.sub(r"(?m)^[ \t]*#.*", "", source.text[:20_000]).lstrip()
    if start.startswith("<"):
        return read_xml
    if re.match(r"\{|\[\s*[{\]]", start):
        return read_json
    if _TOML.match(start) and not start.lower().startswith("sep="):
        return read_toml_sheets
    return read_csv if is_spreadsheet(source) and not has_spell_labels(source) else read_stat_blocks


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
    return drafts.finish(), drafts.spells
