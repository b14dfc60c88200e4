"""Compiles the blocks that run in a special way: `quiet`, `as`, `odds` and `simulate`."""

from edscript.base.errors import Error, excerpt, locate
from edscript.base.journal import ABSENT
from edscript.lang.interp.compiler import Compiler
from edscript.lang.interp.nodes.flow import block
from edscript.lang.interp.nodes.names import meaning
from edscript.lang.interp.registry import Registry
from edscript.lang.interp.run import QUIET, SILENT, Run
from edscript.lang.syntax import tree
from edscript.lang.values.answers import Odds
from edscript.lang.values.conversions import counting, one_character, step_text
from edscript.lang.values.definitions import Code, Scope
from edscript.lang.values.kinds import Value
from edscript.lang.values.steps import Step

additions = Registry()

_ESTIMATE = 2_000


def _rolls_nothing(*nodes: tree.Node) -> bool:
    may_roll = tree.Order | tree.Call | tree.Index | tree.Block | tree.Sentence
    # `walk` is lazy, so a question inside a question is not walked again.
    return not any(isinstance(part, may_roll) for node in nodes for part in tree.walk(node))


def _unrolled_parts(node: tree.Node) -> list[tree.Node]:
    """What may be a step whose verb was forgotten, as in `odds str + weapon >= 10`."""
    if not _rolls_nothing(node):
        return []
    if isinstance(node, tree.Operation):
        return node.operands
    return [node] if isinstance(node, tree.Sum | tree.Name | tree.Field) else []


@additions.compiles(tree.Within)
def _within(compiler: Compiler, node: tree.Within) -> Code:
    word = node.word
    operand = compiler.compile(node.operand or tree.Constant(node.span, None))
    is_question = word in ("odds", "simulate")
    body = block(compiler, node.body, in_loop=False, in_macro=False) if is_question else block(compiler, node.body)
    question = (
        excerpt(node.body.span).removeprefix("{").removesuffix("}").strip()
        if is_question and not node.span[0].is_library
        else ""
    )

    only = node.body.statements[0] if is_question and len(node.body.statements) == 1 else None
    aside = Compiler(compiler.registry, compiler.limits)  # the body has already noted its names
    unrolled = [aside.compile(part) for part in _unrolled_parts(only)] if only else []
    is_lookup = isinstance(only, tree.Order) and not only.verb and _rolls_nothing(only.subject, *only.clauses)

    oracle = compiler.registry.oracle

    def quietly(run: Run, scope: Scope) -> Value:
        before = run.hushed
        run.hushed = max(before, QUIET)
        try:
            return body(run, scope)
        finally:
            run.hushed = before

    def acting_as(run: Run, scope: Scope) -> Value:
        try:
            return run.acting_as(one_character(operand(run, scope), "`as`"), run.deed, body, scope)
        except Error as error:
            locate(error, node.span)
            raise

    def is_sentence(run: Run, scope: Scope) -> bool:
        """`odds next` must not take a turn to find out what it is."""
        names = (
            [part.name for part in tree.walk(only) if isinstance(part, tree.Name)]
            if only and (unrolled or is_lookup)
            else []
        )
        return any(meaning(run, scope, name) is ABSENT for name in names)

    def exact_or_estimate(run: Run, scope: Scope) -> Odds:
        try:
            return oracle().exact(run, lambda: body(run, scope), question)
        except Error as error:
            if not (run.may_estimate and run.hushed != SILENT and error.code == "exact_work"):
                raise
        run.warn(
            Error("limit", f"This is too large to answer exactly, so it is an estimate from {_ESTIMATE:,} trials.")
        )
        return oracle().simulate(run, lambda: body(run, scope), question, _ESTIMATE)

    def ask(run: Run, scope: Scope) -> Value:
        try:
            for operand_code in unrolled if not is_sentence(run, scope) else ():
                if isinstance(step := operand_code(run, scope), Step):
                    hint = f"To roll it, put a verb first: `{word} roll {question}`."
                    raise Error(
                        "type", f"Nothing is rolled here, so {step_text(step)} would count as its number.", hint
                    )
            if (
                word == "odds"
                and is_lookup
                and not is_sentence(run, scope)
                and isinstance(answer := body(run, scope), Odds)
            ):
                return answer
            if word == "odds":
                return exact_or_estimate(run, scope)
            trials = counting(operand(run, scope), "`simulate`", 1)
            return oracle().simulate(run, lambda: body(run, scope), question, trials)
        except Error as error:
            locate(error, node.span)
            raise

    return ask if is_question else quietly if word == "quiet" else acting_as
