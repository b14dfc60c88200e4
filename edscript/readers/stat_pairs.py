"""A line of a stat block, cut into `Label: value` pairs."""

import re
from collections.abc import Iterator
from functools import partial

from edscript.earthdawn.terms.fields import ALIASES, ATTRIBUTES, NUMBERS, canonical
from edscript.readers.draft import Where
from edscript.readers.labels import LABELS, known_field, letters
from edscript.readers.splitter import label_at_end, split_pairs
from edscript.readers.stat_lines import BY_RATING, DICE, LIST_LABEL, RANK, STEP, TIMES_FIRST, Pair
from edscript.readers.stat_lists import begins_list, is_title, read_list

VALUE = re.compile(
    rf"(?:{BY_RATING}|{DICE}|[-+–−]?\d+(?:[,.]\d+)*+(?: ?/ ?{DICE}| ?\( ?{DICE} ?\))?|attribute\(\d+\)"
    r"|(?:N/?A|(?i:n/a|immune|none)|na)(?![a-z])|[-–—](?!\d))"
)
TIMES = re.compile(r"(?i) ?\(?(?:(?<=[ (s])x|×) ?(\d+)\)?$")
_BRACKET = re.compile(r" ?\([^()]*\)")
_BRACKETS = re.compile(r"(?: ?\([^()]*\))*+")
_ATTRIBUTE = "|".join(name for name in (*ALIASES, *ATTRIBUTES) if canonical(name) in ATTRIBUTES)
_VALUE_THEN_STEP = re.compile(rf"(?i)(?<![a-z])({_ATTRIBUTE}) ?\((\d{{1,3}})\) ?: ?(\d{{1,3}})")
_RANK_THEN_STEP = re.compile(rf"(?<=[^\W_]|[\])]) ?\(({RANK})\) ?: ?((?>{VALUE.pattern}))")
_STEP_THEN_DICE = re.compile(rf"(?<![\d+/])(\d{{1,2}})(?:: ?| )(?=(?>{DICE})(?:$|[,;:)]| [A-Z(]))")
# Brackets match first, so that what they hold is left alone.
_NO_COLON = re.compile(
    r"\([^()]*\)|(?:^|(?<=[\d)]))[ ,;]*+(?P<label>[^\W\d_]++(?:\.? [^\W\d_]++){0,2})\.?(?P<sign> ?= ?| ?)"
    rf"(?=(?>{VALUE.pattern})(?:/\d+)?(?:\.?$|[,;]| ?[A-Z(]))(?=[+\d]|-(?![^\W\d]))"
)
_PROSE = re.compile(r": (?!See )[A-Z][a-z]* [a-z]|[a-z]{2}\.(?: |$)|(?:\b[a-z]+ ){3}")
_OVER_ATTACKS = ("attack", "damage", "actions", "attacks")
_MOST_LABEL_WORDS = 3


def _with_colon(found: re.Match[str]) -> str:
    is_label = found["label"] and ("=" in found["sign"] or known_field(found["label"]))
    return found[0].rstrip(" =") + ": " if is_label else found[0]


def _value_and_step(found: re.Match[str]) -> str:
    """The brackets hold the value, unless they hold the lower figure."""
    return found.expand(r"\1: \3 (\2)" if int(found[2]) < int(found[3]) else r"\1 value: \2 \1: \3")


def _lists_attacks(line: str) -> bool:
    return line.lower().startswith(("actions", "attacks"))


def _regular(text: str) -> str:
    """`DEX (13): 6`, `Attack (3): 9`, `2 x Claws: 17 (14)` and `Death Rating 34` in the usual form."""
    text = _STEP_THEN_DICE.sub(r"\1/", text)
    text = _VALUE_THEN_STEP.sub(_value_and_step, text)
    text = _RANK_THEN_STEP.sub(r": \2 (rank \1)", text)
    text = TIMES_FIRST.sub(r"\1\3 x\2:", text)
    if _lists_attacks(text):
        name = r"[^\W\d][^\d:;,()]{0,40}?(?:[x×] ?\d|\(x ?\d\))?"
        text = re.sub(rf"((?:[;,]|^\w+:) ?{name}) (?={STEP} ?\((?:\d|SR))", r"\1: ", text)
        text = TIMES_FIRST.sub(r"\1\3 x\2:", re.sub(rf"([;,] ?\d ?[x×] ?{name}) (?=\d+ ?\(\d)", r"\1: ", text))
    return _NO_COLON.sub(_with_colon, text)


def _is_known(label: str) -> bool:
    """A shortened label needs two capitals here, since one word such as `Will` or `Wound` may end a sentence."""
    return letters(label) in LABELS or (sum(map(str.isupper, label)) > 1 and bool(known_field(label)))


def known_ending(text: str) -> int | None:
    return label_at_end(text, _is_known)


def _find_known_label(last_label: str, text: str) -> int | None:
    """A known label begins a new field, unless it is one word that ends another name, as in `Tail Attack`."""
    at = known_ending(text)
    if at is None or not text[at].isupper():
        return None
    field = known_field(text[at:])
    if not text[:at].rstrip()[-1:].isalpha() or sum(map(str.isupper, text[at:])) > 1:
        return at
    is_beside_attack = known_field(last_label) in ("attack", "damage", "effect") and field not in _OVER_ATTACKS
    is_clear = is_beside_attack or " " in text[at:] or field in ("knockdown", "initiative")
    return at if field in NUMBERS and is_clear else None


def _find_label(last_label: str, text: str, *, among_attacks: bool) -> int | None:
    """What stands between two colons is one label's value and then the next label. This gives where that begins."""
    if not last_label:
        return 0 if _is_label(text) else None
    if (at := _find_known_label(last_label, text)) is not None:
        return at
    if among_attacks and (attack := re.search(r"[,;] ?(?:or |and )?([^\W\d][^,;()]{0,40})$", text)):
        return attack.start(1)
    if found := VALUE.match(text):
        end = (_BRACKETS.match(text, found.end()) or found).end()
        label = re.sub(r"^(?:or|and) ", "", text[end:].lstrip(" ,;."))
        is_own = label[:1].isalpha() and (" " not in label or (text[end] == ";" and _is_label(label)))
        if label[:1].isupper() or (label and letters(label) in LABELS) or is_own:
            return len(text) - len(label)
    elif known_field(last_label) in _OVER_ATTACKS and text[:1].isupper() and _is_label(text):
        return 0  # `Damage: Bite: 12`
    return known_ending(text)


def _is_label(label: str) -> bool:
    words = _BRACKET.sub("", TIMES.sub("", label)).split()
    return letters(label) in LABELS or (label[:1].isalpha() and len(words) <= _MOST_LABEL_WORDS)


def _labelled(text: str, where: Where) -> list[Pair]:
    before, pairs = split_pairs(_regular(text), partial(_find_label, among_attacks=_lists_attacks(text)))
    return [] if before else [Pair(label, value, where) for label, value in pairs]


def read_pairs(line: str, where: Where) -> list[Pair]:
    """A line of prose has none. Whatever the left of two columns holds, a known label begins the right one."""
    line = re.sub(r"^Attributes:? (?=[A-Z])", "", line)
    left, known = split_pairs(line, _find_known_label)
    words = _BRACKET.sub("", left)
    if left and known and VALUE.match(known[0][1]) and not _PROSE.search(words):
        pairs = [*_read_column(left, where)]
        if pairs or len(words.split()) <= _MOST_LABEL_WORDS or is_title(words):
            return [*(pairs or [Pair("", left, where)]), *_read_column(line.partition(left)[2].lstrip(" ,;"), where)]
    return [*_read_column(line, where)]


def figures_in(pairs: list[Pair]) -> set[str]:
    """The known fields that these pairs give a figure for."""
    fields = (known_field(pair.label) for pair in pairs if VALUE.match(pair.value))
    return {field for field in fields if field and field in NUMBERS}


def _read_column(line: str, where: Where) -> Iterator[Pair]:
    text, *lists = LIST_LABEL.split(line)
    if begins_list(text):
        items, text = read_list(text, where)
        yield from items
    pairs = _labelled(text, where)
    yield from pairs
    if lists and not pairs and re.search(r"\d", text):
        yield Pair("", text.strip(), where)
    for label, listing in zip(lists[::2], lists[1::2], strict=True):
        items, rest = read_list(listing, where, label)
        yield Pair(label, listing.removesuffix(rest).strip(" ,;"), where)
        yield from items
        yield from _labelled(rest, where)
