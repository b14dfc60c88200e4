"""Compiles the ways to say a rule, and checks that they fit it."""

from edscript.base.errors import Error, locate, shorten, suggest
from edscript.base.text import series
from edscript.lang.interp.compiler import Compiler
from edscript.lang.interp.nodes.calls import value_block
from edscript.lang.interp.nodes.rules import require_rule
from edscript.lang.interp.run import Run
from edscript.lang.syntax import tree
from edscript.lang.values.definitions import About
from edscript.speech.patterns import read_pattern
from edscript.speech.rulebook import Says, slot_types
from edscript.speech.speaking import compile_option_words


def compile_wordings(compiler: Compiler, node: tree.Definition) -> tuple[About, list[str]]:
    is_short = tree.is_pattern(node.name)
    facts = [each for each in tree.facts_of(node) if each.word == "says"]
    if is_short and facts:
        hint = (
            f'Give it a name, and make its pattern the first `says` line: `{node.word} NAME(SLOTS) {{ says "..." }}`.'
        )
        compiler.complain(Error("syntax", "Only a rule with a name can have `says`.", hint, facts[0].span))
    facts = [tree.Fact(node.span, "says", node.name, [], None)] if is_short else facts
    wordings = tuple(filter(None, (_compile_says(compiler, fact, slot_types(node)) for fact in facts)))
    for says in wordings if node.word != "wording" else ():
        if mistake := _misfit(says._replace(reads=frozenset(says.pattern.slots)) if is_short else says, node):
            compiler.complain(mistake)

    def verify(run: Run) -> None:
        rule = require_rule(run, node.name).node if node.word == "wording" else None
        for says in wordings:
            if mistake := _unknown_type(run, says) or (rule and _misfit(says, rule)):
                raise mistake

    name = node.name.name
    key = f"wording {facts[0].name.name}" if node.word == "wording" else "" if is_short else f"{node.word} {name}()"
    slots = [slot for says in wordings for slot in says.pattern.slots if is_short and slot != "me"]
    return About(key, wordings, verify=verify), slots


def _compile_says(compiler: Compiler, fact: tree.Fact, types: dict[str, str]) -> Says | None:
    try:
        pattern = read_pattern(fact.name.name, types)
    except Error as error:
        compiler.complain(locate(error, fact.name.span))
        return None
    compiler.size += 20 + 5 * len(pattern.places)
    names = [tree.Name(fact.name.span, name) for name in pattern.slots if name != "me"]
    for name in names:
        compiler.check_name(name)
    if not (fact.settings or fact.options):
        return Says(fact.name.name, fact.name.span, pattern, {})
    compiler.names.enter(fact.span, runs_later=True)
    for name in names:
        compiler.names.declare(name, fact)
    settings = {each.name.name: value_block(compiler, each.value) for each in fact.settings if each.value}
    options = compile_option_words(compiler, fact.options) if fact.options else None
    compiler.names.leave()
    reads = frozenset(each.name for each in tree.walk(fact) if isinstance(each, tree.Name))
    return Says(fact.name.name, fact.name.span, pattern, settings, options, reads)


def _misfit(says: Says, rule: tree.Macro | tree.Definition) -> Error | None:
    """A slot or a setting that is none of the rule's parameters would be dropped in silence."""
    parameters = [each.name.name for each in rule.parameters]
    unread = [name for name in says.pattern.slots if name != "me" and name not in says.reads]
    for name in (*unread, *says.settings):
        if name not in parameters:
            listed = (
                f"Its parameters are {series([f'`{each}`' for each in parameters])}." if parameters else "It has none."
            )
            message = f"The rule `{rule.name.name}` has no parameter `{shorten(name)}`."
            return Error("name", message, suggest(name, parameters, listed), says.span)
    if isinstance(rule, tree.Definition) and rule.word == "reaction" and "me" not in says.pattern.slots:
        hint = 'Name who reacts, as in `reaction "{me} ducks" { ... }`.'
        return Error("syntax", "A reaction's pattern needs `{me}`.", hint, says.span)
    return None


def _unknown_type(run: Run, says: Says) -> Error | None:
    types = run.registry.game.talk().slots
    for kind in says.pattern.slots.values():
        if kind not in types:
            hint = suggest(kind, types, f"The types are {series([*filter(None, types)])}.")
            return Error("name", f"A slot cannot be of the type `{shorten(kind)}`.", hint, says.span)
    return None
