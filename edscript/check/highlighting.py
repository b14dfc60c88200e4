"""The words that an editor colours. They come from the grammar and the registry, so no list is kept by hand."""

import re

from edscript.base.errors import Source
from edscript.lang.interp.registry import Registry
from edscript.lang.interp.sentences.matching import Phrasebook
from edscript.lang.interp.sentences.patterns import Slot
from edscript.lang.syntax.lalr import KEYWORDS
from edscript.lang.values.definitions import Function

_CONSTANTS = {"true", "false", "none"}
_OPERATORS = {"and", "or", "not", "in"}
_TEXT_OR_COMMENT = re.compile(r'["“„](?:[^"”\\]|\\.)*+["”]?|#')


def words_by_kind(registry: Registry, phrasebooks: list[Phrasebook]) -> dict[str, list[str]]:
    functions = {name for name, value in registry.built_ins.items() if isinstance(value, Function)}
    clauses = {*registry.clauses, "plain"}
    deeds = set()  # verbs in the third person: `attacks` in `thag attacks ork 2`
    for book in phrasebooks:
        for action, form in book.every_form():
            if action.word != "option" and form[0] == Slot("me", "character") and len(form) > 1:
                deeds.add(form[1] if isinstance(form[1], str) else "")
    kinds = {
        "constant": _CONSTANTS | {"me"},
        "operator": _OPERATORS,
        "verb": {*registry.verbs},
        "clause": clauses,
        "keyword": KEYWORDS - _CONSTANTS - _OPERATORS - clauses,
        "definer": {*registry.definers},
        "function": functions,
        "level": registry.built_ins.keys() - functions,
        "deed": {word for word in deeds if word.isalpha() and word.endswith("s")} - {"his"} - KEYWORDS - clauses,
    }
    return {kind: sorted(words) for kind, words in kinds.items()}


def is_in_comment(source: Source, offset: int) -> bool:
    _, start, _ = source.line_at(offset)
    return any(found[0] == "#" for found in _TEXT_OR_COMMENT.finditer(source.text, start, offset + 1))
