"""An action's pattern: words, `{slots}` or `{slots: of_a_type}`, `either/or`, and `[what may be left out]`."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from edscript.base.errors import Error
from edscript.base.text import fold

ARTICLES = frozenset(("a", "an", "the"))
_SAME = {"are": "is", "has": "hav"}
_PIECE = re.compile(r"\{\s*([^\W\d]\w*)\s*(?::\s*(\w+)\s*)?\}|[\[\],=]|['’]s\b|\w+(?:/\w+)*|[^\s-]")
_MOST_FORMS = 200
_MOST_PIECES = 40


class Slot(NamedTuple):
    name: str
    type: str  # empty for any value


Form = tuple[str | Slot, ...]  # one way to say it; its words are as the pattern has them


class Pattern(NamedTuple):
    forms: list[Form]  # the first is the usual one, in full
    slots: dict[str, str]  # their types, by name


def stem(word: str) -> str:
    """`orks attack` is `ork attacks`, and `1 round` is `2 rounds`."""
    return _SAME.get(word) or word[:2] + word[2:].rstrip("se")


def shape(form: Form) -> tuple[str, ...]:
    """Equal for two forms that no sentence could tell apart."""
    return tuple([stem(each) if isinstance(each, str) else "{}" for each in form if each not in ARTICLES])


def _mistake(message: str) -> Error:
    return Error("syntax", message, 'Write it as in `action "{me} bellows/roars at {foe} [for {time: time}]"`.')


@lru_cache(maxsize=1024)
def read_pattern(text: str) -> Pattern:
    pieces = [*islice(_PIECE.finditer(fold(text)), _MOST_PIECES + 1)]
    if len(pieces) > _MOST_PIECES:
        raise _mistake(f"A pattern can have at most {_MOST_PIECES} words.")
    slots: dict[str, str] = {}
    levels: list[list[Form]] = [[()]]  # the forms so far, and those of each open `[`
    for found in pieces:
        choices: list[Form]
        if found[0] == "[":
            levels.append([()])
            continue
        if found[0] == "]" and levels[1:]:
            optional = levels.pop()
            # An article is passed over anyway, so one that may be left out is.
            choices = [*optional, ()] if any(map(shape, optional)) else [()]
        elif found[1]:
            slots[found[1]] = found[2] or ("character" if found[1] == "me" else "")
            choices = [(Slot(found[1], slots[found[1]]),)]
        elif found[0][-1].isalnum() or found[0] in ",=":
            choices = [(word,) for word in found[0].replace("’", "'").split("/")]
        else:
            raise _mistake(f"`{found[0]}` cannot stand in a pattern.")
        levels[-1] = [form + choice for form in levels[-1] for choice in choices]
        if len(levels[-1]) > _MOST_FORMS:
            raise _mistake(f"A pattern can be said in at most {_MOST_FORMS} ways.")
    if levels[1:]:
        raise _mistake("A `[` in this pattern is never closed.")
    for form in levels[0]:
        names = [each.name for each in form if isinstance(each, Slot)]
        if len(set(names)) < len(names):
            raise _mistake("Two slots of this pattern have the same name.")
    if not all(shape(form) for form in levels[0]):
        raise _mistake("A pattern needs at least one word or slot.")
    return Pattern(levels[0], slots)


def form_text(form: Form, filled: Mapping[str, str] | None = None) -> str:
    """With what `filled` has for its slots, and else their names in capitals."""
    words = [each if isinstance(each, str) else (filled or {}).get(each.name, each.name.upper()) for each in form]
    return " ".join(filter(None, words)).replace(" ,", ",").replace(" 's", "'s")
