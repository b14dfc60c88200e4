"""Compiles a verb with its clauses, and words side by side."""

from collections.abc import Iterator

from edscript.base.errors import Error, excerpt, locate, suggest
from edscript.base.journal import ABSENT
from edscript.base.text import series
from edscript.lang.interp.compiler import Compiler
from edscript.lang.interp.nodes.expressions import compile_sum
from edscript.lang.interp.nodes.names import on_a_sheet
from edscript.lang.interp.registry import Registry, Verb
from edscript.lang.interp.run import Run
from edscript.lang.syntax import tree
from edscript.lang.syntax.build import SIGN_CHARACTERS, as_sentence
from edscript.lang.values.definitions import Code, Scope, holder
from edscript.lang.values.kinds import Value

additions = Registry()


def _mistakes(registry: Registry, node: tree.Order, verb: Verb) -> Iterator[Error]:
    who = f"`{node.verb}`" if node.verb else "A lookup"
    source, start, _ = node.subject.span
    if node.verb and source.text[start] in SIGN_CHARACTERS:
        hint = f"To read the sheet's field, write `me.{node.verb}`. " * (node.verb in registry.words.fields)
        message = f"What follows {who} cannot begin with a sign."
        yield Error("syntax", message, hint + verb.unsigned, (source, start, start + 1))
    seen: set[str] = set()
    needs = [*verb.needs]
    for span, word, *_ in node.clauses:
        clause = registry.clauses[word]
        if word not in verb.clauses:
            takers = [f"`{name}`" for name, other in registry.verbs.items() if word in other.clauses]
            yield Error("syntax", f"{who} takes no `{word}`.", f"It goes with {series(takers, 'or')}.", span)
        elif word in seen and not clause.repeats:
            yield Error("syntax", f"`{word}` is given twice.", "Keep one of them.", span)
        seen.difference_update(clause.starts_over)
        seen.add(word)
        if clause.needs:
            needs += [other for other in clause.needs if other in verb.clauses][:1]
    if node.plain and "plain" not in verb.clauses:
        yield Error("syntax", f"{who} rolls no dice of its own, so it takes no `plain`.", "Leave it out.", node.span)
    for word in dict.fromkeys(needs) if needs else ():
        if word not in seen:
            hint = f"Write it as `{registry.topics[node.verb or 'test', 'verb'].usage}`."
            yield Error("syntax", f"{who} needs `{word}` here.", hint, node.span)


def _operand(compiler: Compiler, node: tree.Node, rolled_by: str) -> Code:
    return compile_sum(compiler, node, rolled_by) if rolled_by and type(node) is tree.Sum else compiler.compile(node)


def _clause_operand(compiler: Compiler, node: tree.Clause) -> Code:
    clause, operand = compiler.registry.clauses[node.word], node.operand
    if not (clause.choices and isinstance(operand, tree.Name)):
        return _operand(compiler, operand, node.word if clause.rolls else "")
    choice = clause.choices.get(operand.name)
    if choice is None:
        listed = " or ".join(f"`{node.word} {each}`" for each in dict.fromkeys(clause.choices.values()))
        hint = suggest(operand.name, clause.choices, f"Write {listed}.")
        compiler.complain(Error("syntax", f"`{excerpt(node.span)}` means nothing.", hint, operand.span))
    return lambda run, scope: choice


@additions.compiles(tree.Order)
def _order(compiler: Compiler, node: tree.Order) -> Code:
    registry = compiler.registry
    if node.verb:
        return _carried_out(compiler, node, registry.verbs[node.verb])
    lookup, sentence = registry.game.lookup, as_sentence(node)
    if sentence is None:
        return _carried_out(compiler, node, lookup)
    if any(clause.word not in lookup.clauses for clause in node.clauses):
        return compiler.compile(sentence)
    name = str(tree.word_of(sentence.pieces[0]))
    looked_up, nested, limits = _carried_out(compiler, node, lookup), compiler.depth, compiler.limits

    def either(run: Run, scope: Scope) -> Value:
        if holder(scope, name) or on_a_sheet(run, name, registry.game.field_named(name)) is not ABSENT:
            return looked_up(run, scope)
        # Compiled only now, since each lookup inside it would else be compiled twice over.
        run.spend(4 * (node.span[2] - node.span[1]))
        late = Compiler(registry, limits)
        late.depth = nested
        return late.compile(sentence)(run, scope)

    return either


def _carried_out(compiler: Compiler, node: tree.Order, verb: Verb) -> Code:
    registry, span, plain = compiler.registry, node.span, node.plain
    perform, begin = verb.perform, registry.game.begin_deed
    subject = _operand(compiler, node.subject, (node.verb or "test") if verb.rolls else "")
    clauses = [(registry.clauses[each.word].apply, _clause_operand(compiler, each), each.span) for each in node.clauses]
    for mistake in _mistakes(registry, node, verb):
        compiler.complain(mistake)
    compiler.size += 5 + len(clauses)
    with_options = node.options and registry.speech().compile_options(compiler, node.options)

    def carry_out(run: Run, scope: Scope) -> Value:
        deed = begin(run, span, subject(run, scope), plain)
        at = span
        try:
            for apply, operand, at in clauses:  # noqa: B007 - `at` is where an error points
                apply(run, deed, operand(run, scope))
            at = span
            return with_options(run, scope, verb, deed) if with_options else perform(run, deed)
        except Error as error:
            locate(error, at)
            raise

    return carry_out


@additions.compiles(tree.Sentence)
@additions.compiles(tree.Spoken)
def _words(compiler: Compiler, node: tree.Sentence | tree.Spoken) -> Code:
    return compiler.registry.speech().compile_words(compiler, node)
