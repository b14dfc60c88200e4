"""Stat blocks, as they come out of a book or a blog when pasted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from edscript.base.errors import Source, shorten
from edscript.earthdawn.terms.fields import ATTRIBUTES, NUMBERS, field_name
from edscript.readers.draft import Drafts, edition_named
from edscript.readers.labels import known_field, letters
from edscript.readers.spell_text import read_spells
from edscript.readers.splitter import Line, split_lines
from edscript.readers.stat_fields import AS_PAIRS, Block
from edscript.readers.stat_lines import Pair, mended, plain
from edscript.readers.stat_lists import as_title, is_title
from edscript.readers.stat_pairs import VALUE, known_ending, read_pairs

_LIST_HEADINGS = ("powers", "special_powers", "special_maneuvers")
_HEADINGS = frozenset(
    (
        *("attributes", "commentary", "description", "rules", "talents", "skills", "none", *_LIST_HEADINGS),
        *("spells", "equipment", "loot", "notes", "statistics", "stats", "game_statistics", "defenses", "combat"),
        *("health", "attacks", "actions"),
    )
)
_POWER = re.compile(r"[^\W\d][^():;,.]{0,40}? ?\(\d{1,4}(?:[,;][^()]*)?\)")
_FIGURES_OF_A_BLOCK = 8


@dataclass
class _Section:
    """The lines that could be a name, and the pairs below them."""

    above: list[Line] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    is_labelled: bool = False  # `Name:` stands before its name.
    in_list: int = 0  # So many of the lines above may go on with a list of powers.


def _could_be_a_name(text: str) -> bool:
    words = text.split()
    is_capitalised = is_title(text) and words[-1][0].isupper()
    is_short = len(words) <= (14 if is_capitalised else 7) and len(text) <= (100 if is_capitalised else 60)
    is_plain = ":" not in text and text[-1] not in ".,;!?"
    return is_short and is_plain and any(map(str.isalpha, text)) and field_name(text) not in _HEADINGS


def _is_caption(line: Line) -> bool:
    return line.text[0] == "[" and line.text[-1] == "]"


def _holds_figures(text: str) -> bool:
    """Whether a line that gave no pairs still seems to have some."""
    if _POWER.fullmatch(text) or re.match(r".{20,}?\b[A-Z]\w+: ?\d|[A-Z][^.]{0,60}?(?:\(\d+[,;)]|\): ?\d)", text):
        return True
    before = [text[max(0, found.start() - 30) : found.start()] for found in re.finditer(r"(?<=\w)[ =(]++\d", text)]
    labels = [each[at:] for each in before if (at := known_ending(each)) is not None]
    return len(labels) > 1 or any(label[0].isupper() for label in labels) or not re.search(r"[^\d /]|^\d*$", text)


def _figures(pairs: list[Pair]) -> set[str]:
    fields = (known_field(pair.label) for pair in pairs if VALUE.match(pair.value))
    return {field for field in fields if field and field in NUMBERS}


def _is_of_a_block(line: Line) -> bool:
    """Whether a line near a spell is a character's. A spell's text may name a `Damage` or an `Attack` too."""
    figures = _figures(read_pairs(plain(line.text[:300]), line.where)) - {"damage", "attack"}
    return len(figures) > (0 if ":" in line.text else 1)  # Without a colon, one figure may be wrapped prose.


def _lists_powers(line: Line, pairs: list[Pair], before: bool) -> bool:
    """Whether a bare name on the next line would be a power."""
    if not pairs:
        heading = field_name(line.text[:40])
        return heading in _LIST_HEADINGS or (before and heading not in _HEADINGS and not line.after_gap)
    last = pairs[-1]
    has_attacks = len(pairs) > 1 and letters(pairs[0].label) == "actions" and last.value.endswith(")")
    if last.is_listed or has_attacks or field_name(last.label[:40]) in _LIST_HEADINGS:
        return True
    return before and not known_field(last.label) and field_name(last.label[:40]) not in _HEADINGS


def _sections(source: Source, drafts: Drafts) -> Iterator[_Section]:
    section, seen, in_list = _Section(), set[str](), False
    power: Line | None = None  # `Ork Chief (3)` reads as a power, until the attributes begin below it.
    for line in mended(read_spells([*split_lines(source)], drafts, _is_of_a_block), drafts):
        is_heading = section.pairs and field_name(line.text[:40]) in ("talents", "skills", "attacks")
        pairs = [Pair(line.text, "", line.where)] if is_heading else read_pairs(line.text, line.where)
        figures = _figures(pairs)
        in_list = _lists_powers(line, pairs, in_list)
        if power and figures.intersection(ATTRIBUTES) and (figures & seen or not (seen or section.above)):
            section.pairs.pop()
            drafts.warn(f"{power.text!r} is read as a name, and not as a power.", None, power.where)
            yield section
            section, seen = _Section([power]), set()
        elif "dex" in figures & seen and len(seen) >= _FIGURES_OF_A_BLOCK:
            yield section
            section, seen = _Section(), set()
        power = line if len(pairs) == 1 and _POWER.fullmatch(line.text) else None
        if pairs and letters(pairs[0].label) == "name" and pairs[0].value:
            yield section
            section, seen = _Section([line._replace(text=pairs[0].value)], pairs[1:], True), figures
        elif pairs:
            section.pairs.extend(pairs)
            seen |= figures
        elif _holds_figures(line.text):
            drafts.warn(f"{shorten(line.text)!r} is passed over.", AS_PAIRS, line.where)
        elif line.text[0].islower() and section.above and not section.pairs:
            if len(section.above) > 1 and not line.after_gap and not is_title(section.above[-1].text):
                section.above.pop()  # That line began this sentence, and is no name.
        elif _could_be_a_name(line.text) and (seen or not section.is_labelled):
            if section.pairs:
                yield section
                section, seen = _Section(), set()
            section.in_list += in_list and section.in_list == len(section.above)
            section.above.append(line)
    yield section


def _name_at(section: _Section) -> int:
    """The last heading, or else the first of the lines right above the figures, since a subtitle follows a name."""
    above = section.above
    names = [at for at, line in enumerate(above) if not _is_caption(line)] or [*range(len(above))]
    set_apart = [at for at in names if above[at].is_heading] or [at for at in names if above[at].after_gap]
    first = max(set_apart, default=min(section.in_list, names[-1]))
    return next(at for at in names if at >= first)


def _title(section: _Section, at: int, drafts: Drafts) -> str:
    name, (source, _, end) = section.above[at], section.above[-1].span
    # Where a blank line follows every line, it sets nothing apart.
    before = section.above[section.in_list : at] if source.text.startswith(("\n\n", "\n<br"), end) else []
    if others := [line for line in section.above[at + 1 :] or before if not _is_caption(line)]:
        message = f"{name.text!r} is taken as the name, and not {others[-1].text!r}."
        drafts.warn(message, "To choose another, write `Name:` before it.", name.where)
    return as_title(name.text.strip("[]") if _is_caption(name) else name.text)


def _add_bare_lines(lines: list[Line], powers: int, block: Block, drafts: Drafts) -> None:
    """These lines have no label and name no character. The first few may be powers with no number."""
    for at, line in enumerate(lines):
        is_name = is_title(line.text) and not _is_caption(line) and not re.search(r"\d", line.text)
        if at < powers and is_name and not known_field(line.text):
            block.add(Pair(line.text, "true", line.where, is_listed=True))
            if " " not in line.text:
                drafts.warn(f"{line.text!r} is read as a power of its own.", None, line.where)
        elif not _is_caption(line) and (is_name or line.text[-1].isdigit()):
            drafts.warn(f"{line.text!r} is passed over.", AS_PAIRS, line.where)


def _begin(section: _Section, before: Block | None, drafts: Drafts) -> Block:
    if not section.above:
        where, title = section.pairs[0].where, f"Unnamed {len(drafts.all) + 1}" if before else ""
        if before:
            drafts.warn(f"This block has no name, so it is {title!r}.", "Put its name above it.", where)
        return Block(drafts.begin(where(), title), drafts)
    at = _name_at(section)
    if before:
        _add_bare_lines(section.above[:at], section.in_list, before, drafts)
    return Block(drafts.begin(section.above[at].where(), _title(section, at, drafts)), drafts)


def read_stat_blocks(source: Source, drafts: Drafts) -> None:
    blocks: list[Block] = []
    for section in _sections(source, drafts):
        above, pairs, figures = section.above, section.pairs, _figures(section.pairs)
        block = blocks[-1] if blocks else None
        if figures and (block is None or section.is_labelled or not figures.isdisjoint(block.draft.cells)):
            block = _begin(section, block, drafts)
            blocks.append(block)
        elif block:
            powers = len(above) if pairs and pairs[0].is_listed and section.in_list else section.in_list
            if figures and len(above) > powers:
                owner = block.draft.title or "the same character"
                message = f"The figures under {above.pop().text!r} are read as more of {owner}."
                drafts.warn(message, "If that is another character, write `Name:` before its name.", pairs[0].where)
            _add_bare_lines(above, powers, block, drafts)
        for pair in pairs:
            if block:
                block.add(pair)
            elif letters(pair.label) == "edition" and edition_named(pair.value):
                drafts.edition = edition_named(pair.value)
            elif pair.value:
                label = shorten(pair.label or pair.value)
                drafts.warn(f"{label!r} belongs to no stat block, and is left out.", None, pair.where)
    for block in blocks:
        block.finish()
