"""What only other editions have figures for. Their files are parsed and not run, since this is only for an error."""

from collections.abc import Sequence
from functools import cache

from edscript.base.errors import Error
from edscript.base.limits import TRUSTED
from edscript.earthdawn.editions.reading import built_in
from edscript.earthdawn.editions.schema import BUILT_IN
from edscript.earthdawn.library.reading import library_tree
from edscript.lang.interp.compiler import Compiler
from edscript.lang.interp.nodes.calls import signature_of
from edscript.lang.interp.nodes.names import definition
from edscript.lang.interp.nodes.rules import RULES
from edscript.lang.interp.registry import Registry
from edscript.lang.syntax import tree
from edscript.lang.values.definitions import Macro, Scope
from edscript.speech.english import JOINTS
from edscript.speech.hearing import Failure, Hearing
from edscript.speech.matching import Matcher, outline_of
from edscript.speech.patterns import shape
from edscript.speech.rulebook import Rulebook, rulebook
from edscript.speech.wordings import compile_wordings


@cache
def _of_all_editions(registry: Registry) -> tuple[Rulebook, frozenset[str]]:
    """Their wordings, and the names of their effects."""
    files = dict.fromkeys(name for edition in BUILT_IN for name in built_in(edition).settings["library"])
    statements = (each for name in files for each in library_tree(registry, name).statements)
    nodes = [each for each in statements if isinstance(each, tree.Definition)]
    compiler, scope, rules = Compiler(registry, TRUSTED), Scope({}, None), []
    for node in (each for each in nodes if each.word in (*RULES, "wording")):
        about, _ = compile_wordings(compiler, node)
        if node.word == "wording":  # Its action may be in a file that all editions share, so it stands as its own.
            node = node._replace(word="action")
        rules.append(Macro(node, signature_of(node.name, node.parameters), {}, lambda: None, scope, {}, about))
    return Rulebook(rules), frozenset(node.name.name for node in nodes if node.word == "effect")


def _is_foreign(hearing: Hearing, places: Sequence[int], *, options: bool) -> bool:
    run = hearing.run
    matcher = Matcher(run, _of_all_editions(run.registry)[0], outline_of(hearing.pieces))
    readings = matcher.readings(tuple(places), options=options)
    run.spend(matcher.steps)
    for reading in readings:
        wanted = shape(reading.form)
        is_known = any(each.pattern.has_shape(wanted) for each in rulebook(run).with_any_of(wanted, options=options))
        if not (is_known or any(hearing.words[at] == "," for _, filled in reading.slots for at in filled)):
            return True
    return False


def _is_a_foreign_effect(hearing: Hearing, places: Sequence[int]) -> bool:
    name = "_".join(hearing.words[at] or "?" for at in places)
    return name in _of_all_editions(hearing.run.registry)[1] and not definition(hearing.run, "effect", name)


def lacking_figures(hearing: Hearing, failures: list[Failure]) -> Error | None:
    """For an option, an effect or a sentence that another edition's library would have understood."""
    run, count = hearing.run, len(hearing.pieces)
    cuts = [at for at, word in enumerate(hearing.words) if at and (word in JOINTS or word in run.registry.clauses)]
    found: list[tuple[str, Sequence[int]]] = []
    for places, slot, _ in failures[:200]:
        if (slot is None or slot.type == "effect") and _is_a_foreign_effect(hearing, places):
            found.append(("effect", places))
        elif slot is None:
            wholes = (range(places[0], end) for end in (*cuts, count) if end > places[-1])
            found += [("option", whole) for whole in wholes if _is_foreign(hearing, whole, options=True)]
    found += [("action", range(end)) for end in (*cuts[:1], count) if _is_foreign(hearing, range(end), options=False)]
    if not found:
        return None
    word, said = found[0]
    message = f"This edition, {run.play.edition.name}, has no figures here for `{hearing.text_of(said)}`."
    hint = f"Another edition's are never borrowed. To write your own rule, see `help {word}`."
    return Error("name", message, hint, hearing.span_of(said))
