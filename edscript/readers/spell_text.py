"""Spells as they are pasted: a name, a heading of `Label: value` pairs, and a description."""

import os
import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from edscript.base.errors import Source, shorten
from edscript.readers.draft import Drafts
from edscript.readers.spell_parts import LABELS, WrittenSpell, is_spell, part_for
from edscript.readers.stat_lists import is_title

_ANY_LABEL = "|".join(label.replace(" ", " ?") for label in sorted(LABELS, key=len, reverse=True))
# Pasting loses spaces, as in `Threads: NoneWeaving: 5`, so a capital may also begin a label.
_LABEL = re.compile(rf"(?:(?<![^\W\d])|(?=[A-Z]))((?i:{_ANY_LABEL})) ?[:\t]")
_SIGN_OF_A_SPELL = re.compile(r"(?i)(?:threads?|f(?:ä|ae)den|weaving|difficulty)[ *_\xa0]{0,4}[:：\t]")
_ORDINALS = (
    "first|erster second|zweiter third|dritter fourth|vierter fifth|fünfter sixth|sechster seventh|siebter "
    "eighth|achter ninth|neunter tenth|zehnter eleventh|elfter twelfth|zwölfter thirteenth|dreizehnter "
    "fourteenth|vierzehnter fifteenth|fünfzehnter"
)
_CIRCLES = {word: str(circle) for circle, words in enumerate(_ORDINALS.split(), 1) for word in words.split("|")}
_CIRCLE = re.compile(
    rf"(?i)\b(?:circle|kreis):? ?(\d\d?)\b|\b(?:(\d\d?)(?:st|nd|rd|th|\.)|({'|'.join(_CIRCLES)}))[ -](?:circle|kreis)\b"
)
_ABOUT_SPELLS = re.compile(
    r"(?i)\b(?:spells?|zauber|(?:elementalist|illusionist|nethermancer|wizard|shaman)s?"
    r"|(?:elementaristen|illusionisten|geisterbeschwörer|magier|schamanen)(?:zauber)?)\b"
)
_OF_A_WIKI = re.compile(r"(?:From|Aus) .{0,40}Wiki|Jump to|Zur (?:Navigation|Suche) springen|Page history")
_OPENERS = ("name", "circle", "discipline", "threads")
_BELOW_THE_TEXT = ("successes", "extra_threads")
_LONGEST_LINE = 5_000
_LONGEST_VALUE = 500


class _Row(NamedTuple):
    """A line that is not blank."""

    text: str
    start: int
    after_gap: bool
    pairs: list[tuple[str, str]]


class _Heading(NamedTuple):
    """The rows from `first` up to `end` hold these parts."""

    first: int
    end: int
    parts: dict[str, str]


def has_spell_labels(source: Source) -> bool:
    """As pasted text has them, and not as the header of a table does."""
    pair = r"(?im)(?:threads?|fäden)(?:[ *_\xa0]{0,4}:|\t(?:\d+|none)(?:$|\t[^\W\d]))"
    return bool(re.search(pair, source.text[:20_000]))


def _tidy(line: str) -> str:
    """Without the markup of a blog or a table. A tab stays, since it may stand for a colon."""
    line = re.sub(r"\*\*|__|[\u200b\xad]|^\s*+(?:#++|>|[-*•](?= ))", "", line.replace("：", ":"))
    line = re.sub(r"[^\S\t]++", " ", re.sub(r"[|•]", "\t", line))
    line = re.sub(r" ?\t[ \t]*+", "\t", line).strip()
    return line.strip("*_") if line.startswith(("*", "_")) else line


def _pairs(text: str) -> list[tuple[str, str]]:
    labels = [*_LABEL.finditer(text)]
    if not labels:
        return []
    pairs = []
    if before := text[: labels[0].start()].strip(" \t,;:-–—"):
        is_on_one_line = len(labels) > 2 and part_for(labels[0][1]) in _OPENERS and _could_be_a_name(before)
        if not is_on_one_line:
            return []
        pairs.append(("name", before))
    # Before a tab, a word is a label only in a cell of its own: `Effect: Frays a thread<tab>` has one label.
    labels = [each for each in labels if each[0][-1] == ":" or each.start() == 0 or text[each.start() - 1] == "\t"]
    for at, label in enumerate(labels):
        part = part_for(label[1])
        if part is None:
            return []
        takes_the_rest = part == "description" or at + 1 == len(labels)
        value = text[label.end() : len(text) if takes_the_rest else labels[at + 1].start()]
        pairs.append((part, " ".join(value.split()).lstrip(": ")))
        if takes_the_rest:
            break
    return pairs


def _rows(source: Source) -> list[_Row]:
    rows, after_gap = [], False
    for found in re.finditer(r"(?m)^.*", source.text):
        text = _tidy(found[0][:_LONGEST_LINE])
        is_blank = not text.strip("-=_:*\t ")
        if not is_blank:
            rows.append(_Row(" ".join(text.split()), found.start(), after_gap, _pairs(text)))
        after_gap = is_blank
    return rows


def _could_be_a_name(text: str) -> bool:
    is_short = len(text) <= 80 and len(text.split()) <= 10
    return is_short and text[-1] not in ".,;:" and not text[0].islower() and any(map(str.isalpha, text))


def _is_a_name(row: _Row) -> bool:
    """A name in lower case needs a blank line above it, or it would be the end of a sentence."""
    return not row.pairs and _could_be_a_name(row.text.capitalize() if row.after_gap or not row.start else row.text)


def _circle_in(text: str) -> str | None:
    found = _CIRCLE.search(text)
    return found and (found[1] or found[2] or _CIRCLES.get(found[3].lower()))


def _is_a_caption(text: str) -> bool:
    """`First Circle`, `Wizard Spells`, or both."""
    return len(text) < 80 and not any(map(str.isalnum, _ABOUT_SPELLS.sub("", _CIRCLE.sub("", text))))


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
    if rows[at].after_gap or part in _OPENERS:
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
            if rows[at].pairs[0][0] in _OPENERS and rows[at].after_gap and "effect" in parts and is_spell(parts):
                break
            at = _take(parts, rows, at)
        if is_spell(parts):
            headings.append(_Heading(first, at, parts))
        at = max(at, first + 1)
    return headings


class _Reader:
    def __init__(self, source: Source, drafts: Drafts, holds_figures: Callable[[str], bool]) -> None:
        self.source = source
        self.drafts = drafts
        self.holds_figures = holds_figures
        self.rows = _rows(source)
        self.taken: set[int] = set()
        self.circle: str | None = None  # of the last caption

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
        self.drafts.warn(message, hint, partial(self.source.line_at, self.rows[at].start))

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
        if circle := next(filter(None, map(_circle_in, captions)), self.circle):
            parts.setdefault("circle", circle)
        if parts.get("circle", "").lower() in _CIRCLES:
            parts["circle"] = _CIRCLES[parts["circle"].lower()]
        if not title:
            count = len(self.drafts.spells)
            title = f"Unnamed {count + 1}" if count else os.path.splitext(os.path.basename(self.source.name))[0]
            self._warn(f"This spell has no name, so it is {shorten(title)!r}.", "Put its name above it.", top)
        elif above and top and not self.rows[top].after_gap and self._is_another_name(self.rows[top - 1]):
            message = f"{title!r} is taken as the spell's name, and not {self.rows[top - 1].text!r}."
            self._warn(message, "To choose another, write `Name:` before it.", top)
        title = title.title().replace("'S", "'s") if title.isupper() else title
        return WrittenSpell(title, self.source.line_at(self.rows[top].start), parts)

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
                self.circle = _circle_in(text)
                self.taken.add(at)
            elif _CIRCLE.search(text) and _is_a_name(self.rows[at]):
                self.circle = None  # a caption that is not understood must not leave the last one in force

    def _stat_blocks_at(self, start: int, end: int) -> int:
        rows = self.rows
        figures = next((at for at in range(start, end) if self.holds_figures(rows[at].text)), end)
        if figures == end or start == 0:
            return end if figures == end else 0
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


def read_spells(source: Source, drafts: Drafts, holds_figures: Callable[[str], bool]) -> set[int]:
    """Gives where each line begins that it has used. `holds_figures` tells a line of a stat block."""
    if not _SIGN_OF_A_SPELL.search(source.text):
        return set()
    reader = _Reader(source, drafts, holds_figures)
    reader.read()
    return {reader.rows[at].start for at in reader.taken}
