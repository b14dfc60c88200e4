"""Compiles macros and calls."""

from collections.abc import Callable, Iterable
from typing import Any, cast

from edscript.base.errors import Error, Span, called_from, excerpt, locate
from edscript.base.journal import ABSENT
from edscript.lang.interp.compiler import Compiler
from edscript.lang.interp.nodes.flow import block
from edscript.lang.interp.nodes.names import find_callee, unknown
from edscript.lang.interp.registry import Registry
from edscript.lang.interp.resolver import match_arguments
from edscript.lang.interp.run import Jump, Run
from edscript.lang.syntax import tree
from edscript.lang.values.definitions import About, Body, Code, Function, Macro, Scope, Signature, Table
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
    about: About | None = None,
) -> Callable[[Scope], Macro]:
    """`given` are names that its caller supplies. `compile_body` is for a body that is no plain block."""
    if compiler.may_put_off and not (compile_body or compiler.blocks):
        return _put_off(compiler, node, given, about)
    signature, defaults = signature_of(node.name, node.parameters), {}
    compiler.names.enter(node.span, runs_later=True)
    outer_depth, compiler.depth = compiler.depth, 0
    for each in node.parameters:
        if each.kind and not (about and about.wordings):
            hint = "A type says what can stand in a slot, so it needs a rule with a `says` line."
            compiler.complain(Error("syntax", f"`{each.name.name}` cannot have a type here.", hint, each.span))
        if each.value:
            defaults[each.name.name] = value_block(compiler, each.value)
        compiler.declare(each.name, each)
    for name in given:
        compiler.names.declare(tree.Name(node.name.span, name), node)
    if compile_body:
        body, handlers = compile_body()
    else:
        plain = node.body._replace(statements=[each for each in node.body.statements if type(each) is not tree.Fact])
        body, handlers = block(compiler, plain, in_loop=False, in_macro=True), {}
    compiler.depth = outer_depth
    compiler.names.leave()
    compiler.size += 4
    declared = _with_facts(compiler, node, about or About())
    return lambda scope: Macro(node, signature, defaults, body, scope, handlers, declared)


def _put_off(
    compiler: Compiler, node: tree.Macro | tree.Definition, given: Iterable[str], about: About | None
) -> Callable[[Scope], Macro]:
    """A game calls few of the library's rules."""
    without_block = compile_macro(compiler, node, given, lambda: (lambda: None, {}), about)

    def make(scope: Scope) -> Macro:
        def first_call(*details: object) -> Value:
            fresh = Compiler(compiler.registry, compiler.limits)
            macro.body = body = compile_macro(fresh, node, given, None, about)(scope).body
            return body(*details)

        macro = without_block(scope)
        macro.body = first_call
        return macro

    return make


def value_block(compiler: Compiler, value: tree.Node) -> Body:
    """An expression that is worked out later, with names of its own."""
    return block(compiler, tree.Block(value.span, [value]), in_loop=False, in_macro=False)


def _with_facts(compiler: Compiler, node: tree.Macro | tree.Definition, about: About) -> About:
    facts: dict[str, Any] = {}
    for fact in tree.facts_of(node):
        if fact.word == "says" and about.wordings:
            continue
        if fact.word in facts or fact.word == "says" or fact.settings or fact.options:
            hint = "`usage`, `needs` and `mark` each take one text. `says` is for a named action, reaction or option."
            compiler.complain(Error("syntax", f"This `{fact.word}` cannot stand here.", hint, fact.span))
        else:
            facts[fact.word] = fact.name.name
    return about._replace(**facts)


@additions.compiles(tree.Macro)
def _macro(compiler: Compiler, node: tree.Macro) -> Code:
    compiler.declare(node.name, node, signature_of(node.name, node.parameters))
    make, name = compile_macro(compiler, node), node.name.name
    return lambda run, scope: run.journal.set(scope, name, make(scope))


@additions.compiles(tree.Definition)
def _definition(compiler: Compiler, node: tree.Definition) -> Code:
    make = compiler.registry.definers[node.word](compiler, node)

    def define(run: Run, scope: Scope) -> Value:
        macro, definitions = make(scope), {**run.play.definitions}
        key = macro.about.key or f"{node.word} {node.name.name}"
        run.spend(10 + len(definitions) // 4)
        definitions.pop(key, None)  # the later one must come last, since patterns may overlap in part
        run.journal.set(run.play, "definitions", definitions | {key: macro})
        if macro.about.verify and not macro.is_library:
            macro.about.verify(run)
        return None

    return define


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
    if not run.is_private:
        run.is_private = bool(event) or not macro.is_library
    try:
        run.descend(nested)
        if run.explorer and not event:
            return run.explorer.call(macro, arguments, lambda: _run_body(run, macro, body, {**arguments}))
        return _run_body(run, macro, body, arguments)
    except Error as error:
        # The workings of the library are no help in finding a script's mistake.
        if macro.is_library:
            locate(error, span)
        else:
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
                parameters = match_arguments(called.signature, len(arguments), labels)
                matched = called.signature, parameters
            if only and type(called) is Function and not called.signature.takes_any_name:
                return called.call(run, only(run, scope))
            values = [argument(run, scope) for argument in arguments]
            if type(called) is Macro:
                run.fuel -= len(called.signature.parameters) // 4
                return invoke(run, called, dict(zip(parameters, values, strict=True)), span, nested)
            assert type(called) is Function
            if called.signature.takes_any_name:
                return called.call(run, dict(zip(parameters, values, strict=True)))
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
        at: Scope | None = scope
        while at is not None and name not in at.values:  # This is `holder`, without the cost of a call.
            at = at.parent
        if at is None:
            if type(built_in) is Function and not (run.functions or run.play.me or run.host):
                return built_in
        elif type(held := at.values[name]) is Macro or type(held) is Function:
            return held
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
