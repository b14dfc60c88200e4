"""Compiles the one-word statements: `say`, `assert`, `use` and `help`."""

from collections.abc import Callable

from edscript.base.errors import Error, excerpt, locate, shorten
from edscript.lang.interp.compiler import Compiler
from edscript.lang.interp.manual import help_page
from edscript.lang.interp.nodes.flow import jump
from edscript.lang.interp.registry import Registry
from edscript.lang.interp.run import SILENT, Run
from edscript.lang.syntax import tree
from edscript.lang.values.answers import Chances, Odds, Page, Record
from edscript.lang.values.conversions import flat, one_character, text_of, truth
from edscript.lang.values.definitions import Code, Scope, Table
from edscript.lang.values.events import Said
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.sheet import Sheet

additions = Registry()


@additions.compiles(tree.Command)
def _command(compiler: Compiler, node: tree.Command) -> Code:
    if node.word in ("break", "continue", "return"):
        return jump(compiler, node)
    compiler.condition = node.operands[0] if node.word == "assert" else None
    perform: Callable[..., Value]
    perform, operands = compiler.registry.commands[node.word], [compiler.compile(operand) for operand in node.operands]
    compiler.size += 4

    def carry_out(run: Run, scope: Scope) -> Value:
        try:
            return perform(run, scope, node, operands)
        except Error as error:
            locate(error, node.span)
            raise

    return carry_out


def _is_a_display(run: Run, value: Value) -> bool:
    """Whether `say` shows the value as it would show by itself: a sheet, a tracker, a chart."""
    parts = flat(run, value) if isinstance(value, Items) else [value]
    return bool(parts) and all(isinstance(part, Sheet | Odds | Page | Chances | Table | Record) for part in parts)


@additions.command("say")
def _say(run: Run, scope: Scope, node: tree.Command, operands: list[Code]) -> Value:
    run.just_read = None
    value = operands[0](run, scope)
    if type(value) is Sheet and value is run.just_read and isinstance(node.operands[0], tree.Field):
        value = value.name  # `say status.turn` asks who, and not for a whole sheet
    if run.hushed != SILENT:
        shown = run.registry.game.view(run, value) if _is_a_display(run, value) else text_of(run, value)
        run.emit(Said(shown), 20 + run.registry.game.size_of(shown))
    return None


@additions.command("assert")
def _assert(run: Run, scope: Scope, node: tree.Command, operands: list[Code]) -> Value:
    if truth(operands[0](run, scope)):
        return None
    claim = f"`{excerpt(node.operands[0].span)}` is not true."
    if operands[1:]:
        raise Error("assert", shorten(text_of(run, operands[1](run, scope)), 1_000), claim)
    raise Error("assert", claim, "The script stops here, and changes nothing.")


@additions.command("use")
def _use(run: Run, scope: Scope, node: tree.Command, operands: list[Code]) -> Value:
    who = operands[0](run, scope)
    run.journal.set(run.play, "me", None if who is None else one_character(who, "`use`"))
    return None


def words_after(run: Run, scope: Scope, operands: list[Code]) -> str:
    return text_of(run, operands[0](run, scope))[:1_000] if operands else ""


@additions.command("help")
def _help(run: Run, scope: Scope, node: tree.Command, operands: list[Code]) -> Value:
    return help_page(run, scope, words_after(run, scope, operands))
