"""Compiles blocks, `if` and loops."""

from itertools import count

from edscript.base.errors import Error, locate
from edscript.base.limits import exceeded
from edscript.lang.interp.compiler import Compiler
from edscript.lang.interp.nodes.expressions import condition
from edscript.lang.interp.nodes.names import compile_name
from edscript.lang.interp.plans import Plan
from edscript.lang.interp.registry import Registry
from edscript.lang.interp.run import Jump, Run
from edscript.lang.syntax import tree
from edscript.lang.values.conversions import as_list, counting
from edscript.lang.values.definitions import Body, Code, Macro, Scope, holder
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value

additions = Registry()

_DECLARING = (tree.Let, tree.Macro, tree.Table, tree.Character, tree.Load)


def statement(compiler: Compiler, node: tree.Node) -> Code:
    """A macro's name on a line of its own runs the macro, if it needs no arguments."""
    if not isinstance(node, tree.Name) or compiler.on_sheet:
        return compiler.compile(node)
    code, name = compile_name(compiler, node, is_statement=True), node.name
    call = compiler.compile(tree.Call(node.span, node, [], []))
    compiler.names.uses.pop()  # it is only a call if the name turns out to be such a macro

    def name_or_call(run: Run, scope: Scope) -> Value:
        at = holder(scope, name)
        value = at and at.values[name]
        if type(value) is Items or type(value) is int:
            return value
        return (call if type(value) is Macro and not value.signature.required else code)(run, scope)

    return name_or_call


def block(compiler: Compiler, node: tree.Block, *, in_loop: bool | None = None, in_macro: bool | None = None) -> Body:
    outer = compiler.size, compiler.in_loop, compiler.in_macro
    compiler.in_loop = compiler.in_loop if in_loop is None else in_loop
    compiler.in_macro = compiler.in_macro if in_macro is None else in_macro
    compiler.blocks += 1
    compiler.size = 2
    compiler.names.enter(node.span)
    codes = []
    for each in node.statements:
        compiler.unread = each if in_loop or each is not node.statements[-1] else None
        codes.append(statement(compiler, each))
    work = compiler.size * (10 + compiler.blocks) // 16 + 1  # names take longer to find from deep inside
    compiler.blocks -= 1
    compiler.size, compiler.in_loop, compiler.in_macro = outer
    # `load` makes names that only the file knows.
    declares = bool(compiler.names.leave().declared) or any(type(each) is tree.Load for each in node.statements)
    is_simple = len(codes) < 2 and not declares
    plan = _plan(compiler, node, codes, declares=declares)

    def run_block(run: Run, scope: Scope, names: dict[str, Value] | None = None) -> Value:
        run.fuel -= work
        if run.fuel < 0:
            raise exceeded(run.limits, run.limit_in_force, node.span)
        if run.explorer and not (is_simple and names is None):
            return run.explorer.block(plan, scope, {} if declares and names is None else names)
        if names is not None:
            scope = Scope(names, scope)
        elif declares:
            scope = Scope({}, scope)
        value: Value = None
        for code in codes:
            value = code(run, scope)
        return value

    return run_block


def _branch(compiler: Compiler, node: tree.Block) -> Code:
    """One statement that makes no name needs no block around it, and is charged to the block that it stands in."""
    if len(node.statements) != 1 or isinstance(node.statements[0], _DECLARING):
        return block(compiler, node)
    compiler.blocks += 1
    code = statement(compiler, node.statements[0])
    compiler.blocks -= 1
    _plan(compiler, node, [code], declares=False)
    return code


def _plan(compiler: Compiler, node: tree.Block, codes: list[Code], *, declares: bool) -> Plan:
    forks = {at: compiler.parts.pop(id(each)) for at, each in enumerate(node.statements) if type(each) is tree.Choice}
    compiler.parts[id(node)] = plan = Plan(node, codes, declares, forks)
    return plan


@additions.compiles(tree.Choice)
def _choice(compiler: Compiler, node: tree.Choice) -> Code:
    bodies = [_branch(compiler, each) for each in node.blocks]
    branches = [(condition(compiler, test), body) for test, body in zip(node.conditions, bodies, strict=False)]
    compiler.parts[id(node)] = [holds for holds, _ in branches], [compiler.parts.pop(id(each)) for each in node.blocks]
    otherwise = bodies[-1] if len(bodies) > len(branches) else None

    def choose(run: Run, scope: Scope) -> Value:
        for holds, body in branches:
            if holds(run, scope):
                return body(run, scope)
        return otherwise(run, scope) if otherwise else None

    return choose


@additions.compiles(tree.Loop)
def _loop(compiler: Compiler, node: tree.Loop) -> Code:
    word, variable = node.word, node.variable.name if node.variable else ""
    before = compiler.size
    operand = condition(compiler, node.operand) if word == "while" else compiler.compile(node.operand)
    condition_work = (compiler.size - before) * (10 + compiler.blocks) // 16
    compiler.names.enter(node.body.span)
    if node.variable:
        compiler.declare(node.variable, node)
    body = block(compiler, node.body, in_loop=True)
    compiler.names.leave()

    def loop(run: Run, scope: Scope) -> Value:
        items, turns = _NOTHING, -1
        try:
            if word == "for":
                items = as_list(operand(run, scope), "`for`")
                turns = len(items)
            elif word == "repeat":
                turns = counting(operand(run, scope), "`repeat`")
        except Error as error:
            locate(error, node.operand.span)
            raise

        def turn(number: int) -> bool:
            if number == turns:
                return False
            if turns < 0:
                run.fuel -= condition_work
                if not operand(run, scope):
                    return False
            try:
                body(run, scope, {variable: items[number]} if variable else None)
            except Jump as jump:
                if jump.args[0] == "return":
                    raise
                return bool(jump.args[0] == "continue")
            return True

        if run.explorer:
            run.explorer.loop(node, scope, turn, turns)
        else:
            for number in count():
                if not turn(number):
                    break
        return None

    compiler.size += 2
    return loop


_NOTHING = Items()


def jump(compiler: Compiler, node: tree.Command) -> Code:
    word = node.word
    if not (compiler.in_macro if word == "return" else compiler.in_loop):
        where = "a macro" if word == "return" else "`for`, `while` or `repeat`"
        hint = "It cannot leave `odds`, `simulate` or a table's row either: a block's last value is its result."
        compiler.complain(Error("syntax", f"`{word}` only works inside {where}.", hint, node.span))
    operand = compiler.compile(node.operands[0]) if node.operands else None
    compiler.size += 3

    def leave(run: Run, scope: Scope) -> Value:
        raise Jump(word, operand(run, scope) if operand else None)

    return leave
