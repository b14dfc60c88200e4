"""Spells as they are pasted: a name, a heading of `Label: value` pairs, and a description."""

import re
from typing import NamedTuple

from edscript.base.errors import shorten
from edscript.readers.draft import Drafts
from edscript.readers.spell_parts import CIRCLE, MAGICIANS, WrittenSpell, circle_in, is_spell, part_for
from edscript.readers.splitter import Line, find_spell_label, split_pairs
from edscript.readers.stat_lines import plain
from edscript.readers.stat_lists import as_title, is_title
from edscript.readers.stat_pairs import figures_in, read_pairs

_SIGN_OF_A_SPELL = re.compile(r"(?i)(?:threads?|f(?:ä|ae)den|weaving|difficulty) ?:")
_ABOUT_SPELLS = re.compile(
    rf"(?i)\b(?:spells?|zauber|(?:{MAGICIANS})s?"
    r"|(?:elementaristen|illusionisten|geisterbeschwörer|magier|schamanen)(?:zauber)?)\b"
)
_OF_A_WIKI = re.compile(r"(?:From|Aus) .{0,40}Wiki|Jump to|Zur (?:Navigation|Suche) springen|Page history")
_OPENERS = ("name", "circle", "discipline", "threads")
_BELOW_THE_TEXT = ("successes", "extra_threads")
_LONGEST_VALUE = 500


class _Row(NamedTuple):
    """A line, with the parts of a spell that it gives."""

    text: str
    line: Line
    pairs: list[tuple[str, str]]


class _Heading(NamedTuple):
    """The rows from `first` up to `end` hold these parts."""

    first: int
    end: int
    parts: dict[str, str]


def _pairs(text: str) -> list[tuple[str, str]]:
    """There are none in a line of prose."""
    before, found = split_pairs(text, find_spell_label)
    pairs = [(part_for(label) or "", value) for label, value in found]
    if name := before.strip("-–— "):
        is_on_one_line = len(pairs) > 2 and pairs[0][0] in _OPENERS and _could_be_a_name(name)
        return [("name", name), *pairs] if is_on_one_line else []
    return pairs


def _could_be_a_name(text: str) -> bool:
    is_short = len(text) <= 80 and len(text.split()) <= 10
    return is_short and text[-1] not in ".,;:" and not text[0].islower() and any(map(str.isalpha, text))


def _is_a_name(row: _Row) -> bool:
    """A name in lower case needs a blank line above it, or it would be the end of a sentence."""
    is_set_apart = row.line.after_gap or row.line.span[1] == 0
    return not row.pairs and _could_be_a_name(row.text.capitalize() if is_set_apart else row.text)


def _is_a_caption(text: str) -> bool:
    """`First Circle`, `Wizard Spells`, or both."""
    return len(text) < 80 and not any(map(str.isalnum, _ABOUT_SPELLS.sub("", CIRCLE.sub("", text))))


def _is_of_a_block(line: Line) -> bool:
    """Whether a line near a spell is a character's. A spell's text may name a `Damage` or an `Attack` too."""
    figures = figures_in(read_pairs(plain(line.text[:300]), line.where)) - {"damage", "attack"}
    return len(figures) > (0 if ":" in line.text else 1)  # Without a colon, one figure may be wrapped prose.


def _goes_on(part: str, value: str, rows: list[_Row], at: int) -> bool:
    """Whether this row is the rest of a value that was wrapped, or that stands below its label."""
    if at == len(rows) or rows[at].pairs or len(value) > _LONGEST_VALUE:
        return False
    text = rows[at].text
    below = rows[at + 1].pairs[0][0] if at + 1 < len(rows) and rows[at + 1].pairs else None
    if below == "threads" and part not in _OPENERS:
        return False  # it is the next spell's name
    if not value:
        return part in _BELOW_THE_TEXT or (len(text) <= 60 and not text.endswith("."))
    if rows[at].line.after_gap or part in _OPENERS:
        return False
    if value.count("(") > value.count(")") or value[-1] in "/+" or text[0].islower() or text[0] in "+/(":
        return True
    if part in _BELOW_THE_TEXT:
        return value[-1] not in ")." and "(" in text
    return below in ("weaving", "casting", "range", "duration", "area", "effect") and not text.endswith(".")


def _take(parts: dict[str, str], rows: list[_Row], at: int) -> int:
    """Adds the pairs of a row to the parts, and gives the next row that is left."""
    pairs = rows[at].pairs
    for part, value in pairs:
        # A label that comes again on one line is part of the text, or a second figure that must not be lost.
        parts[part] = f"{parts[part]} {part}: {value}" if part in parts else value
    at += 1
    while _goes_on(part, parts[part], rows, at):
        parts[part] = f"{parts[part]} {rows[at].text}".lstrip()
        at += 1
    return at


def _headings(rows: list[_Row]) -> list[_Heading]:
    headings, at = [], 0
    while at < len(rows):
        first, parts = at, dict[str, str]()
        while at < len(rows) and rows[at].pairs and not any(part in parts for part, _ in rows[at].pairs):
            if rows[at].pairs[0][0] in _OPENERS and rows[at].line.after_gap and "effect" in parts and is_spell(parts):
                break
            at = _take(parts, rows, at)
        if is_spell(parts):
            headings.append(_Heading(first, at, parts))
        at = max(at, first + 1)
    return headings


class _Reader:
    def __init__(self, lines: list[Line], drafts: Drafts) -> None:
        self.drafts = drafts
        self.rows = [_Row(line.text, line, _pairs(line.text)) for line in lines]
        self.taken: set[int] = set()
        self.circle: str | None = None  # The last caption gave it.

    def read(self) -> None:
        spell, done = None, 0
        for heading in _headings(self.rows):
            top = self._top(heading, done)
            self._between(spell, done, top)
            spell, done = self._begin(heading, top), heading.end
            self.taken.update(range(top, done))
            self.drafts.spells.append(spell)
        if spell:
            self._between(spell, done, len(self.rows))

    def _warn(self, message: str, hint: str | None, at: int) -> None:
        self.drafts.warn(message, hint, self.rows[at].line.where)

    def _top(self, heading: _Heading, done: int) -> int:
        """The row of its name, which may have captions between it and the heading."""
        if heading.parts.get("name"):
            return heading.first
        at = heading.first - 1
        while at >= done and (_is_a_caption(self.rows[at].text) or _OF_A_WIKI.match(self.rows[at].text)):
            at -= 1
        return at if at >= done and _is_a_name(self.rows[at]) else heading.first

    def _begin(self, heading: _Heading, top: int) -> WrittenSpell:
        parts, above = heading.parts, [row.text for row in self.rows[top : heading.first]]
        title, *captions = above or [parts.pop("name", "")]
        if (found := re.search(r"\([^()]*\)$", title)) and found.start() and _is_a_caption(found[0]):
            title, captions = title[: found.start()].strip(), [found[0], *captions]
        if circle := next(filter(None, map(circle_in, captions)), self.circle):
            parts.setdefault("circle", circle)
        if not title:
            count = len(self.drafts.spells)
            title = f"Unnamed {count + 1}" if count else self.drafts.file_title
            self._warn(f"This spell has no name, so it is {shorten(title)!r}.", "Put its name above it.", top)
        elif above and top and not self.rows[top].line.after_gap and self._is_another_name(self.rows[top - 1]):
            message = f"{title!r} is taken as the spell's name, and not {self.rows[top - 1].text!r}."
            self._warn(message, "To choose another, write `Name:` before it.", top)
        return WrittenSpell(as_title(title), self.rows[top].line.span, parts)

    @staticmethod
    def _is_another_name(row: _Row) -> bool:
        return _is_a_name(row) and is_title(row.text) and not _is_a_caption(row.text) and not row.text.endswith(")")

    def _between(self, spell: WrittenSpell | None, start: int, end: int) -> None:
        """The rows between two spells: the text of the first, perhaps stat blocks, and captions for the second."""
        blocks = self._stat_blocks_at(start, end)
        if spell:
            self._describe(spell, start, blocks)
        self.taken.update(range(start, blocks))
        captions = range(start, end)
        if blocks < end:  # `Circle 3` in a stat block is the character's
            self.circle = None
            captions = range(end - 1 if not self.rows[end - 1].pairs and end < len(self.rows) else end, end)
        for at in captions:
            text = self.rows[at].text
            if _is_a_caption(text) and not text.endswith("."):
                self.circle = circle_in(text)
                self.taken.add(at)
            elif CIRCLE.search(text) and _is_a_name(self.rows[at]):
                self.circle = None  # a caption that is not understood must not leave the last one in force

    def _stat_blocks_at(self, start: int, end: int) -> int:
        rows = self.rows
        figures = next((at for at in range(start, end) if _is_of_a_block(rows[at].line)), end)
        if figures == end:
            return end
        if start == 0:
            return 0
        names = [at for at in range(start, figures) if _is_a_name(rows[at]) and ":" not in rows[at].text]
        if not names:
            return figures
        first = names.pop()
        while names and names[-1] == first - 1:
            first = names.pop()
        return first

    def _describe(self, spell: WrittenSpell, at: int, end: int) -> None:
        prose = [spell.parts.pop("description", "")]
        while at < end:
            row = self.rows[at]
            part = row.pairs[0][0] if row.pairs else None
            if _is_a_caption(row.text) and not row.text.endswith("."):
                at += 1
            elif part in (None, "name", "description"):
                prose.append(row.pairs[0][1] if part == "description" else row.text)
                at += 1
            elif any(each in spell.parts for each, _ in row.pairs):
                message = f"{shorten(row.text)!r} belongs to no spell, and is left out with the text below it."
                self._warn(message, "A spell needs a name, `Threads:`, and `Weaving:` or `Casting:`.", at)
                break
            else:
                at = _take(spell.parts, self.rows, at)
        spell.parts["description"] = " ".join([*prose, spell.parts.get("description", "")]).strip()


def read_spells(lines: list[Line], drafts: Drafts) -> list[Line]:
    """Gives the lines that belong to no spell."""
    if not any(_SIGN_OF_A_SPELL.search(line.text) for line in lines):
        return lines
    reader = _Reader(lines, drafts)
    reader.read()
    left = ((line, at - 1 in reader.taken) for at, line in enumerate(lines) if at not in reader.taken)
    return [line._replace(after_gap=True) if is_after_spell else line for line, is_after_spell in left]
