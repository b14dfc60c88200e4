"""A line of a stat block, cut into `Label: value` pairs."""

import re
from collections.abc import Iterator

from edscript.earthdawn.sheets.known import ALIASES, ATTRIBUTES, NUMBERS, canonical
from edscript.readers.draft import Where
from edscript.readers.labels import LABELS, abbreviated, known_field, letters
from edscript.readers.stat_lines import (
    BY_RATING,
    DICE,
    LIST_LABEL,
    RANK,
    STEP,
    TIMES_FIRST,
    Line,
    Pair,
)
from edscript.readers.stat_lists import begins_list, read_list

VALUE = re.compile(
    rf"(?:{BY_RATING}|{DICE}|[-+–−]?\d+(?:[,.]\d+)*+(?: ?/ ?{DICE}| ?\( ?{DICE} ?\))?|attribute\(\d+\)"
    r"|(?:N/?A|(?i:n/a|immune|none)|na)(?![a-z])|[-–—](?!\d))"
)
TIMES = re.compile(r"(?i) ?\(?(?:(?<=[ (s])x|×) ?(\d+)\)?$")
_BRACKET = re.compile(r" ?\([^()]*\)")
_BRACKETS = re.compile(r"(?: ?\([^()]*\))*+")
_ATTRIBUTE = "|".join(name for name in (*ALIASES, *ATTRIBUTES) if canonical(name) in ATTRIBUTES)
_VALUE_THEN_STEP = re.compile(rf"(?i)(?<![a-z])({_ATTRIBUTE}) ?\((\d{{1,3}})\) ?:(?= ?\d)")
_RANK_THEN_STEP = re.compile(rf"(?<=[^\W_]|[\])]) ?\(({RANK})\) ?: ?((?>{VALUE.pattern}))")
_STEP_THEN_DICE = re.compile(rf"(?<![\d+/])(\d{{1,2}})(?:: ?| )(?=(?>{DICE})(?:$|[,;:)]| [A-Z(]))")
# Brackets match first, so that what they hold is left alone.
_NO_COLON = re.compile(
    r"\([^()]*\)|(?:^|(?<=[\d)]))[ ,;]*+(?P<label>[^\W\d_]++(?:\.? [^\W\d_]++){0,2})\.?(?P<sign> ?= ?| ?)"
    rf"(?=(?>{VALUE.pattern})(?:\.?$|[,;]| ?[A-Z(]))(?=[+\d]|-(?![^\W\d]))"
)
_OVER_ATTACKS = ("attack", "damage", "actions", "attacks")
_MOST_LABEL_WORDS = 3


def _with_colon(found: re.Match[str]) -> str:
    is_label = found["label"] and ("=" in found["sign"] or known_field(found["label"]))
    return found[0].rstrip(" =") + ": " if is_label else found[0]


def _regular(text: str) -> str:
    """`DEX (13): 6`, `Attack (3): 9`, `2 x Claws: 17 (14)` and `Death Rating 34` in the usual form."""
    text = re.sub(r"^Attributes:? (?=[A-Z])", "", text)
    text = _STEP_THEN_DICE.sub(r"\1/", text)
    text = _VALUE_THEN_STEP.sub(r"\1 value: \2 \1:", text)
    text = _RANK_THEN_STEP.sub(r": \2 (rank \1)", text)
    text = TIMES_FIRST.sub(r"\1\3 x\2:", text)
    if text.lower().startswith(("actions", "attacks")):
        name = r"[^\W\d][^\d:;,()]{0,40}?(?:[x×] ?\d|\(x ?\d\))?"
        text = re.sub(rf"((?:[;,]|^\w+:) ?{name}) (?={STEP} ?\((?:\d|SR))", r"\1: ", text)
        text = TIMES_FIRST.sub(r"\1\3 x\2:", re.sub(rf"([;,] ?\d ?[x×] ?{name}) (?=\d+ ?\(\d)", r"\1: ", text))
    return _NO_COLON.sub(_with_colon, text)


def known_ending(text: str) -> int | None:
    """Where the longest known label at the end of the text begins."""
    for at in range(max(0, len(text) - 30), len(text) - 2):
        begins_word = at == 0 or not text[at - 1].isalpha() or (text[at].isupper() and text[at - 1].islower())
        if text[at].isalpha() and begins_word:
            ending = text[at:]
            if letters(ending) in LABELS or (ending.istitle() and " " in ending and abbreviated(ending)):
                return at
    return None


def _split(between: str) -> tuple[str, str] | None:
    """What stands between two colons: one label's value, then the next label."""
    found = VALUE.match(between)
    if found:
        end = (_BRACKETS.match(between, found.end()) or found).end()
        label = re.sub(r"^(?:or|and) ", "", between[end:].lstrip(" ,;."))
        at = known_ending(label)
        if at and "(rank" in between and " " in label[at:] and known_field(label[at:]) in NUMBERS:
            return between.removesuffix(label[at:]), label[at:]  # the left column breaks off inside a name
        is_own = label[:1].isalpha() and (" " not in label or (between[end] == ";" and _is_label(label)))
        if label[:1].isupper() or (label and letters(label) in LABELS) or is_own:
            return between[:end], label
        if re.match(r"[^,;]*[,;] ?[^\W\d][\w ×]*$", between[end:]) and between[end - 1] == ")":
            label = re.split("[,;]", between[end:])[1]  # `9 (8) plus poison, tail swipe`
            return between.removesuffix(label), label.strip()
    at = known_ending(between)
    return None if at is None else (between[:at], between[at:])


def _is_label(label: str) -> bool:
    words = _BRACKET.sub("", TIMES.sub("", label)).split()
    return letters(label) in LABELS or (label[:1].isalpha() and len(words) <= _MOST_LABEL_WORDS)


def _names_an_attack(text: str) -> bool:
    return bool(text) and _is_label(text) and all(word[0].isupper() for word in TIMES.sub("", text).split())


def _labelled(text: str, where: Where) -> Iterator[Pair]:
    masked = _BRACKET.sub(lambda found: found[0].replace(":", "\0"), _regular(text))
    label, *rest = (part.strip().replace("\0", ":") for part in masked.split(":"))
    if not rest or not _is_label(label):
        return
    value = ""
    for between in rest[:-1]:
        parts = _split(between)
        if not parts and not value and known_field(label) in _OVER_ATTACKS and _names_an_attack(between):
            parts = "", between  # `Damage: Bite: 12`
        if parts:
            yield Pair(label, (value + parts[0]).strip(" ,;"), where)
            label, value = parts[1], ""
        else:
            value += between + ": "
    yield Pair(label, (value + rest[-1]).strip(" ,;"), where)


def read_pairs(line: Line) -> Iterator[Pair]:
    """None for a line of prose."""
    text, *lists = LIST_LABEL.split(line.text)
    if begins_list(text):
        items, text = read_list(text, line.where)
        yield from items
    pairs = [*_labelled(text, line.where)]
    yield from pairs
    if lists and not pairs and re.search(r"\d", text):
        yield Pair("", text.strip(), line.where)
    for label, listing in zip(lists[::2], lists[1::2], strict=True):
        items, rest = read_list(listing, line.where)
        yield Pair(label, listing.removesuffix(rest).strip(" ,;"), line.where)
        yield from items
        yield from _labelled(rest, line.where)
