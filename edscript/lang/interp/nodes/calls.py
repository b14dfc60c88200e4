"""Compiles macros and calls."""

from collections.abc import Callable, Iterable
from typing import cast

from edscript.base.errors import Error, Span, called_from, excerpt, locate
from edscript.base.journal import ABSENT
from edscript.lang.interp.compiler import Compiler
from edscript.lang.interp.nodes.flow import block
from edscript.lang.interp.nodes.names import find_callee, holder, unknown
from edscript.lang.interp.registry import Registry
from edscript.lang.interp.resolver import match_arguments
from edscript.lang.interp.run import Jump, Run
from edscript.lang.syntax import tree
from edscript.lang.syntax.vocabulary import DEFINES_PATTERN
from edscript.lang.values.definitions import Body, Code, Function, Macro, Scope, Signature, Table
from edscript.lang.values.kinds import Value, noun_of

additions = Registry()


def signature_of(name: tree.Name, parameters: list[tree.Let]) -> Signature:
    usage = f"{excerpt(name.span)}({', '.join(excerpt(each.span) for each in parameters)})"
    required = frozenset(each.name.name for each in parameters if each.value is None)
    return Signature(name.name, tuple(each.name.name for each in parameters), required, usage)


def compile_macro(
    compiler: Compiler,
    node: tree.Macro | tree.Definition,
    given: Iterable[str] = (),
    compile_body: Callable[[], tuple[Body, dict[str, Body]]] | None = None,
) -> Callable[[Scope], Macro]:
    """`given` are names that its caller supplies. `compile_body` is for a body that is no plain block."""
    signature, defaults = signature_of(node.name, node.parameters), {}
    compiler.names.enter(node.span, runs_later=True)
    outer_depth, compiler.depth = compiler.depth, 0
    for each in node.parameters:
        if each.value:
            default = tree.Block(each.span, [each.value])
            defaults[each.name.name] = block(compiler, default, in_loop=False, in_macro=False)
        compiler.declare(each.name, each)
    for name in given:
        compiler.names.declare(tree.Name(node.name.span, name), node)
    body, handlers = compile_body() if compile_body else (block(compiler, node.body, in_loop=False, in_macro=True), {})
    compiler.depth = outer_depth
    compiler.names.leave()
    compiler.size += 4
    return lambda scope: Macro(node, signature, defaults, body, scope, handlers)


@additions.compiles(tree.Macro)
def _macro(compiler: Compiler, node: tree.Macro) -> Code:
    compiler.declare(node.name, node, signature_of(node.name, node.parameters))
    make, name = compile_macro(compiler, node), node.name.name
    return lambda run, scope: run.journal.set(scope, name, make(scope))


@additions.compiles(tree.Definition)
def _definition(compiler: Compiler, node: tree.Definition) -> Code:
    make, key = compiler.registry.definers[node.word](compiler, node), f"{node.word} {node.name.name}"
    doubts, compiler.doubts = compiler.doubts, ()

    def define(run: Run, scope: Scope) -> Value:
        for doubt in doubts:
            run.warn(doubt)
        definitions = {**run.play.definitions}
        run.spend(10 + len(definitions) // 4)
        definitions.pop(key, None)  # the later one must come last, since patterns may overlap in part
        run.journal.set(run.play, "definitions", definitions | {key: make(scope)})
        return None

    return define


@additions.definer(
    'action "PATTERN" { ... }',
    'action "{me} bellows at {foe}" { test me.cha vs foe against social }; leandra bellows at ork',
    DEFINES_PATTERN,
)
def compile_action(compiler: Compiler, node: tree.Definition, given: Iterable[str] = ()) -> Callable[[Scope], Macro]:
    """A macro that a sentence calls. A later one with the same pattern replaces the earlier, the library's too."""
    return compile_macro(compiler, node, (*slots_of(compiler, node), *given))


def slots_of(compiler: Compiler, node: tree.Definition) -> list[str]:
    from edscript.lang.interp.sentences.patterns import read_pattern  # most scripts define no action

    try:
        pattern = read_pattern(node.name.name)
    except Error as error:
        compiler.complain(locate(error, node.name.span))
        return []
    compiler.size += 5 * sum(map(len, pattern.forms))
    names = [name for name in pattern.slots if name != "me"]
    for name in names:
        compiler.check_name(tree.Name(node.name.span, name))
    return names


def with_defaults(run: Run, macro: Macro, arguments: dict[str, Value]) -> dict[str, Value]:
    for name, default in macro.defaults.items():
        if name not in arguments:
            run.spend(len(arguments) // 16)
            arguments = {**arguments, name: default(run, macro.scope, {**arguments})}
    return arguments


def _run_body(run: Run, macro: Macro, body: Body, arguments: dict[str, Value]) -> Value:
    try:
        return body(run, macro.scope, with_defaults(run, macro, arguments) if macro.defaults else arguments)
    except Jump as jump:
        return cast(Value, jump.args[1])


def invoke(run: Run, macro: Macro, arguments: dict[str, Value], span: Span, nested: int = 5, event: str = "") -> Value:
    """Run the macro, or with `event` one of its handlers."""
    body = macro.handlers[event] if event else macro.body
    try:
        run.descend(nested)
        if run.explorer and not event:
            return run.explorer.call(macro, arguments, lambda: _run_body(run, macro, body, {**arguments}))
        return _run_body(run, macro, body, arguments)
    except Error as error:
        called_from(error, macro.signature.name, span)
        raise
    finally:
        run.ascend(nested)


@additions.compiles(tree.Call)
def _call(compiler: Compiler, node: tree.Call) -> Code:
    if isinstance(node.callee, tree.Name):
        compiler.names.use(node.callee, "callee", node)
    return compile_call(compiler, node, [compiler.compile(argument) for argument in node.arguments])


def compile_call(compiler: Compiler, node: tree.Call, arguments: list[Code]) -> Code:
    span, labels, nested = node.span, node.labels, compiler.depth
    only = arguments[0] if len(arguments) == 1 and not labels else None
    compiler.size += 6
    target = _target(compiler, node.callee)
    # The last callee and how its arguments matched. One tuple, so that threads never see half of it.
    matched: tuple[Signature | None, tuple[str, ...]] = None, ()

    def call(run: Run, scope: Scope) -> Value:
        nonlocal matched
        try:
            called = target(run, scope)
            if type(called) is not Function and type(called) is not Macro:
                raise _not_callable(called, node)
            signature, parameters = matched
            if signature is not called.signature:
                run.spend(5 + len(called.signature.parameters) // 4)
                parameters = match_arguments(called.signature, len(arguments), labels)
                matched = called.signature, parameters
            if only and type(called) is Function:
                return called.call(run, only(run, scope))
            values = [argument(run, scope) for argument in arguments]
            if type(called) is Macro:
                return invoke(run, called, dict(zip(parameters, values, strict=True)), span, nested)
            assert type(called) is Function
            if labels:
                values = _in_order(called, dict(zip(parameters, values, strict=True)))
            return called.call(run, *values)
        except Error as error:
            locate(error, span)
            raise

    return call


def _in_order(function: Function, named: dict[str, Value]) -> list[Value]:
    """Named arguments as positional ones, with the function's own defaults in the gaps."""
    parameters = function.signature.parameters
    defaults = dict(zip(reversed(parameters), reversed(function.call.__defaults__ or ()), strict=False))
    return [named[name] if name in named else defaults[name] for name in parameters]


def _target(compiler: Compiler, node: tree.Node) -> Code:
    if not isinstance(node, tree.Name):
        return compiler.compile(node)
    name = node.name
    if compiler.on_sheet:
        return lambda run, scope: run.registry.built_ins[name]

    built_in = compiler.registry.built_ins.get(name)

    def target(run: Run, scope: Scope) -> Value:
        at = holder(scope, name)
        if at is None:
            if type(built_in) is Function and not (run.functions or run.play.me or run.host):
                return built_in
        elif type(macro := at.values[name]) is Macro:
            return macro
        found = find_callee(run, scope, name)
        if found is ABSENT:
            raise unknown(run, scope, name, "callee")
        return found

    return target


def _not_callable(value: Value, node: tree.Call) -> Error:
    written = excerpt(node.callee.span)
    hint = "Is an operator or a verb missing? A test begins with `test`."
    if isinstance(value, Table):
        hint = f"Write `roll {written}`, or `{written}[7]` for one row."
    return Error("type", f"`{written}` is {noun_of(value)}, not a macro, so it takes no arguments.", hint)
