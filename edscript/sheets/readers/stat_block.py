"""Stat blocks, as they come out of a book or a blog when pasted."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from edscript.errors import Source, Span, nearest, shorten
from edscript.sheets.names import ALIASES, ATTRIBUTE_VALUES, NUMBERS, canonical, field_name
from edscript.sheets.readers.draft import Draft, Drafts

_OTHER_LABELS = (
    *("name", "race", "challenge", "actions", "attacks", "number_of_attacks", "number_of_spells", "spellcasting"),
    *(
        "effect",
        "movement",
        "combat_movement",
        "full_movement",
        "legend_points",
        "equipment",
        "loot",
        "powers",
        "karma",
    ),
)
# By their letters alone, since pasting loses spaces.
_LABELS = {
    **{name.replace("_", ""): canonical(name) for name in (*sorted(NUMBERS), *ALIASES, *_OTHER_LABELS)},
    **{f"{field}step": field for field in ("initiative", "knockdown", "attack", "damage")},
}
_TO_COMPARE = [letters for letters, field in _LABELS.items() if field not in ATTRIBUTE_VALUES]
_HEADINGS = frozenset(
    (
        *(
            "attributes",
            "commentary",
            "description",
            "rules",
            "powers",
            "special_maneuvers",
            "talents",
            "skills",
            "spells",
        ),
        *(
            "equipment",
            "loot",
            "notes",
            "statistics",
            "stats",
            "game_statistics",
            "defenses",
            "combat",
            "health",
            "attacks",
        ),
    )
)
_DICE = r"\d*[dDwW]\d+(?: ?[-+] ?(?:\d*[dDwW])?\d+)*+"
_VALUE = re.compile(
    rf"(?:{_DICE}|[-+–−]?\d+(?:[,.]\d+)*+(?: ?/ ?{_DICE}| ?\( ?{_DICE} ?\))?|attribute\(\d+\)"
    r"|(?:N/?A|(?i:n/a|immune|none)|na)(?![a-z])|[-–—](?!\d))"
)
_BRACKET = re.compile(r" ?\([^()]*\)")
_POWER = re.compile(r"([^\W\d][^():;,.]{0,40}?) ?\((\d{1,4})(?:[,;][^()]*)?\)(?=\s*(?:$|[:.,;–—-]))")
_STRIKE = re.compile(r"(\d+) ?\((\d+)(?:[,;] ?([^()]*))?\)")
_TIMES = re.compile(r"(?i) ?\(?(?:(?<=[ (s])x|×) ?(\d+)\)?$")
_MOST_LABEL_WORDS = 3
_LONGEST_LINE = 2_000


class _Pair(NamedTuple):
    label: str
    value: str
    span: Span

    def where(self) -> Span:
        return self.span


def _letters(label: str) -> str:
    return "".join(filter(str.isalnum, label.lower()))


def _known_ending(text: str) -> int | None:
    """Where the longest known label at the end of the text begins."""
    for at in range(max(0, len(text) - 30), len(text) - 2):
        begins_word = at == 0 or not text[at - 1].isalpha() or (text[at].isupper() and text[at - 1].islower())
        if text[at].isalpha() and begins_word and _letters(text[at:]) in _LABELS:
            return at
    return None


def _split(between: str) -> tuple[str, str] | None:
    """What stands between two colons: one label's value, then the next label."""
    found = _VALUE.match(between)
    if found:
        end = (_BRACKET.match(between, found.end()) or found).end()
        label = between[end:].lstrip(" ,;.")
        if label[:1].isupper() or (label and _letters(label) in _LABELS) or (label[:1].isalpha() and " " not in label):
            return between[:end], label
    at = _known_ending(between)
    return None if at is None else (between[:at], between[at:])


def _is_label(label: str) -> bool:
    return _letters(label) in _LABELS or (
        label[:1].isalpha() and len(_TIMES.sub("", label).split()) <= _MOST_LABEL_WORDS
    )


def _pairs(line: str, span: Span) -> Iterator[_Pair]:
    """None for a line of prose."""
    if (power := _POWER.match(line)) and _is_label(power[1]) and _letters(power[1]) not in _LABELS:
        while power:
            yield _Pair(power[1], power[2], span)
            line = line[power.end() :]
            power = _POWER.match(line := line[1:].lstrip()) if line[:1] in ",;" else None
        return
    label, *rest = (part.strip() for part in line.split(":"))
    if not rest or not _is_label(label):
        return
    value = ""
    for between in rest[:-1]:
        if parts := _split(between):
            yield _Pair(label, (value + parts[0]).strip(" ,;"), span)
            label, value = parts[1], ""
        else:
            value += between + ": "
    yield _Pair(label, (value + rest[-1]).strip(" ,;"), span)


def _lines(source: Source) -> Iterator[tuple[str, Span]]:
    """Without a blog's markup, and with a number that slipped to the next line put back after its label."""
    for found in re.finditer(r"[^\n]*?:[ \t]*\n\s*\d[^\n]*|[^\n]+", source.text):
        line = re.sub(r"[*|•\u200b]|^\s*(?:#+|>|-(?= ))", " ", found[0][:_LONGEST_LINE])
        if line := " ".join(line.replace("：", ":").split()):
            yield line, (source, found.start(), source.line_at(found.start())[2])


def _could_be_a_name(line: str) -> bool:
    is_short = len(line.split()) <= 7 and len(line) <= 60 and ":" not in line and line[-1] not in ".,;!?"
    return is_short and any(map(str.isalpha, line)) and field_name(line) not in _HEADINGS


def read_stat_blocks(source: Source, drafts: Drafts) -> None:
    # Each line that could be a name, with the pairs below it.
    sections: list[tuple[str, Span, list[_Pair]]] = [("", source.line(1), [])]
    for line, span in _lines(source):
        pairs = [pair for pair in _pairs(line, span) if pair.value]
        if pairs and _letters(pairs[0].label) == "name":
            sections.append((pairs[0].value, span, pairs[1:]))
        elif pairs:
            sections[-1][2].extend(pairs)
        elif sum(_letters(label) in _LABELS for label in re.findall(r"(\w+) \d", line)) > 1 or re.match(
            r".{40,}?\b[A-Z]\w+: ?\d", line
        ):
            drafts.warn(
                f"{shorten(line)!r} is passed over.", "Figures are read as `Label: value`.", _Pair("", "", span).where
            )
        elif _could_be_a_name(line) and not (line[0].islower() and sections[-1][0] and not sections[-1][2]):
            sections.append((line, span, []))
    draft = None
    for title, span, pairs in sections:
        figures = {
            field
            for pair in pairs
            if (field := _LABELS.get(_letters(pair.label))) in NUMBERS and _VALUE.match(pair.value)
        }
        if figures and (draft is None or not figures.isdisjoint(draft.cells)):
            draft = drafts.begin(span, title.title().replace("'S", "'s") if title.isupper() else title)
        elif figures and draft:
            message = f"The figures under {title!r} are read as more of {draft.title or 'the same character'}."
            drafts.warn(message, "If that is another character, give it a file of its own.", pairs[0].where)
        for pair in pairs if draft else ():
            assert draft
            _add(draft, pair, drafts)


def _add(draft: Draft, pair: _Pair, drafts: Drafts) -> None:
    letters, value = _letters(pair.label), pair.value
    strike = _STRIKE.fullmatch(value.rstrip("."))
    if strike and "actions" in draft.cells and letters not in _LABELS:
        _add_strike(draft, pair, strike)
        return
    number = _VALUE.match(value)
    field = _LABELS.get(letters)
    if field is None and number and len(letters) > 4 and (meant := nearest(letters, _TO_COMPARE, 0.85)):
        field = _LABELS[meant]
        drafts.warn(f"The label {pair.label!r} is read as `{field}`.", None, pair.where)
    field = field or field_name(pair.label[:200])
    if field in draft.cells and (not number or field not in NUMBERS or field in ("attack", "damage")):
        if draft.cells[field][0] != value:
            drafts.warn(f"`{field}` comes again, as {shorten(value)!r}; the first one is kept.", None, pair.where)
        return
    rest = value[number.end() :].strip(" .") if number else ""
    if number and rest and (rest[0] == "(" or (field in NUMBERS and value[number.end()] == " " and rest[0].isalpha())):
        draft.add(f"{field} note", rest, pair.where)
        if field in NUMBERS:
            drafts.warn(
                f"`{field}` is read as {number[0]}; {shorten(rest)!r} is kept as `{field}_note`.", None, pair.where
            )
        rest = ""
    draft.add(field, number[0] if number and not rest else value, pair.where)


def _add_strike(draft: Draft, pair: _Pair, strike: re.Match[str]) -> None:
    """`Claws x2: 17 (14)`. The first one is also the creature's `attack` and `damage`."""
    times = _TIMES.search(pair.label)
    name = pair.label[: times.start()] if times else pair.label
    cells = {
        name: strike[1],
        f"{name} damage": strike[2],
        f"{name} note": strike[3],
        f"{name} count": times and times[1],
    }
    if "attack" not in draft.cells:
        cells |= {"attack": strike[1], "damage": strike[2]}
    for label, value in cells.items():
        if value:
            draft.add(label, value, pair.where)
