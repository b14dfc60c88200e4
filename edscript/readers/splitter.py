"""Pasted text, cut into lines without their markup, and a line cut into `Label: value` pairs."""

import html
import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from edscript.base.errors import Source, Span
from edscript.readers.labels import known_field
from edscript.readers.spell_parts import is_spell_label, part_for

HTML_TAG = (
    r"(?i:</?(?:a|b|i|u|p|br|hr|em|h[1-6]|li|[ou]l|d[dlt]|t[dhr]|table|tbody|thead|div|span|strong|font|img|su[bp]"
    r"|small|center|blockquote|html|body)\b[^<>\n]{0,500}>)"
)
_LINE = re.compile(r"(?i)(.*?)(?:(?:<br ?/?>|</(?:p|div|li|tr|dd|h[1-6])>)[ \t]*\n?|\n|\Z)")
# Each is replaced by the text of its group, if it has one.
_MARKUP = re.compile(
    rf"{HTML_TAG}|<!--[^<>]*-->|\*\*|__|`|'{{2,}}|^=+|(?<!=)=++$|[\u200b\xad]|\\$|\\([*_#.+()\[\]-])"
    r"|!\[[^\[\]]*\]\([^()]*\)|\[([^\[\]]*)\]\((?=[^() ]*?[/#.])[^()]*+\)"  # Pictures and links.
    r"|\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]|(?i:\[/?(?:[biu]|url|size|color|quote|center)(?:=[^\[\]]*)?\])"
)
_HEADING = re.compile(r"(?i)[> ]*+(?:#|==|<h[1-6])")
_ITALICS = re.compile(r"(?<![\w*])([*_])([^*_\s][^*_]{0,200})(?<! )\1(?!\w)")


class Line(NamedTuple):
    text: str
    span: Span
    after_gap: bool = False  # A blank line stands above it.
    is_heading: bool = False

    def where(self) -> Span:
        return self.span


def _cells(text: str) -> list[str]:
    """The cells of a table's row, or else the whole line, without the markup of Markdown, HTML, a wiki or a forum."""
    text = re.sub(r"(?i)(?:(?<!#)#|\bNo\.) ?(?:of )?(?=(?:attacks|spells|actions) ?: ?\w)", "Number of ", text)
    text = _MARKUP.sub(lambda found: "".join(found.groups("")), re.sub(r"(?i)</t[dh]>", "\t", text.strip()))
    text = _ITALICS.sub(r"\2", re.sub(r"^(?:\s*+(?:#++|>|[-*+](?= \D)))++", "", text))
    text = re.sub(r"&#?\w{1,8};", lambda found: html.unescape(found[0]), text)
    return [" ".join(cell.split()) for cell in re.split("[\t|•]", text.replace("：", ":")) if cell.strip()]


def _joined(cells: list[str]) -> str:
    """A spell's label in a cell of its own needs no colon."""
    return " ".join([*(f"{cell}:" if is_spell_label(cell) else cell for cell in cells[:-1]), *cells[-1:]])


def tidy(text: str) -> str:
    return _joined(_cells(text))


def plain_name(name: str) -> str:
    """A name in a cell or an object may have kept the markup of the page that it was copied from."""
    return tidy(name) if re.search(r"<\w|\*\*|&\w+;", name) else name.strip()


def split_lines(source: Source) -> Iterator[Line]:
    """The lines that are not blank. A table with its labels in one row and its figures in the next is one line."""
    rows = [(_cells(found[1]), found.span(1)) for found in _LINE.finditer(source.text)]
    rows = [row for row in rows if len(row[0]) < 2 or "".join(row[0]).strip("-:")]  # This drops `|---|---|`.
    after_gap = is_used = False
    for (cells, span), (below, _) in pairwise([*rows, ([], (0, 0))]):
        is_header = 1 < len(cells) == len(below) and all(known_field(cell) or is_spell_label(cell) for cell in cells)
        if is_used:
            is_used = False
            continue
        if is_used := is_header and not any(map(known_field, below)):
            cells = [f"{label.rstrip(':')}: {value}" for label, value in zip(cells, below, strict=True)]
        if has_text := bool("".join(cells).strip("-=_:*~ ")):
            yield Line(_joined(cells), (source, *span), after_gap, bool(_HEADING.match(source.text, *span)))
        after_gap = not has_text


def label_at_end(text: str, is_label: Callable[[str], bool]) -> int | None:
    """Where the longest label at the end of the text begins. Pasting loses spaces, so any capital may begin one."""
    for at in range(max(0, len(text) - 30), len(text) - 1):
        begins_word = at == 0 or not text[at - 1].isalpha() or (text[at].isupper() and text[at - 1].islower())
        if text[at].isalpha() and begins_word and is_label(text[at:]):
            return at
    return None


def split_pairs(text: str, find_label: Callable[[str, str], int | None]) -> tuple[str, list[tuple[str, str]]]:
    """The text before the first label, and then each label with its value.

    `find_label` is given the last label and the text since the last colon, and says where in that text the next label
    begins, if one does. A colon in brackets ends no label.
    """
    pairs, label, value_start, after_colon = [], "", 0, 0
    for found in re.finditer(r"\([^()]*\)|(:) ?", text):
        if found[1]:
            between = text[after_colon : found.start()].rstrip()
            if (at := find_label(label, between)) is not None:
                pairs.append((label, text[value_start : after_colon + at].strip(" ,;")))
                label, value_start = between[at:].strip(), found.end()
            after_colon = found.end()
    pairs.append((label, text[value_start:].strip(" ,;")))
    return pairs[0][1], pairs[1:]


def find_spell_label(last_label: str, text: str) -> int | None:
    return None if part_for(last_label) == "description" else label_at_end(text, is_spell_label)
