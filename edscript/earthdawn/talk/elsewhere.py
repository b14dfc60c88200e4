"""What only other editions have figures for. Their files are skimmed, not run, since this is only for an error."""

import os
import re
from collections.abc import Sequence
from functools import cache
from typing import Any, cast

from edscript.base.errors import Error
from edscript.earthdawn.editions.reading import built_in
from edscript.earthdawn.editions.schema import BUILT_IN
from edscript.earthdawn.library.reading import FOLDER
from edscript.earthdawn.model.run import GameRun
from edscript.lang.interp.nodes.names import definition
from edscript.lang.interp.sentences.matching import Action, Phrasebook, phrasebook, readings, stems_of
from edscript.lang.interp.sentences.patterns import read_pattern, shape
from edscript.lang.interp.sentences.speaking import Failure, Heard


@cache
def _skimmed() -> tuple[Phrasebook, frozenset[str]]:
    """The patterns of all editions, and the names of their effects."""
    text = ""
    for name in dict.fromkeys(name for edition in BUILT_IN for name in built_in(edition).settings["library"]):
        with open(os.path.join(FOLDER, f"{name}.eds"), encoding="utf-8") as file:
            text += file.read()
    patterns = dict.fromkeys(re.findall(r'(?m)^(action|reaction|option) "(.*?)"', text))
    book = Phrasebook(Action(word, read_pattern(pattern), cast(Any, None)) for word, pattern in patterns)
    return book, frozenset(re.findall(r"(?m)^effect (\w+)", text))


def _is_foreign(heard: Heard, places: Sequence[int], *, options: bool) -> bool:
    own = phrasebook(heard.run)
    known = own.forms.keys() | (own.earlier.forms.keys() if own.earlier else ())
    return any(
        known.isdisjoint((options, shape(form)) for form in reading.action.pattern.forms)
        and not any(heard.words[at] == "," for _, filled in reading.slots for at in filled)
        for reading in readings(heard.run, _skimmed()[0], places, stems_of(heard.pieces), options=options)
    )


def _is_a_foreign_effect(heard: Heard, places: Sequence[int]) -> bool:
    name = "_".join(heard.words[at] or "?" for at in places)
    return name in _skimmed()[1] and not definition(heard.run, "effect", name)


def lacking_figures(heard: Heard, failures: list[Failure]) -> Error | None:
    """For an option, an effect or a sentence that another edition's library would have understood."""
    run, count = cast(GameRun, heard.run), len(heard.pieces)
    cuts = [at for at, word in enumerate(heard.words) if at and (word in (",", "and") or word in run.registry.clauses)]
    found: list[tuple[str, Sequence[int]]] = []
    for places, slot, _ in failures:
        if (slot is None or slot.type == "effect") and _is_a_foreign_effect(heard, places):
            found.append(("effect", places))
        elif slot is None:
            wholes = (range(places[0], end) for end in (*cuts, count) if end > places[-1])
            found += [("option", whole) for whole in wholes if _is_foreign(heard, whole, options=True)]
    found += [("action", range(end)) for end in (*cuts[:1], count) if _is_foreign(heard, range(end), options=False)]
    if not found:
        return None
    word, said = found[0]
    message = f"This edition, {run.play.edition.name}, has no figures here for `{heard.text_of(said)}`."
    hint = f"Another edition's are never borrowed. To write your own rule, see `help {word}`."
    return Error("name", message, hint, heard.span_of(said))
