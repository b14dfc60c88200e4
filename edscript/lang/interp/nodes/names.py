"""Looks a name up in a run, in the order that the resolver describes."""

from collections.abc import Iterator

from edscript.base.errors import Error, locate
from edscript.base.journal import ABSENT, Absent
from edscript.dice.chance import Pending
from edscript.lang.interp.compiler import Compiler
from edscript.lang.interp.registry import Registry
from edscript.lang.interp.resolver import Role, callee, unknown_hint, unknown_name
from edscript.lang.interp.run import Run
from edscript.lang.syntax import tree
from edscript.lang.values.definitions import Code, Macro, Scope, holder
from edscript.lang.values.kinds import Value
from edscript.lang.values.levels import LEVELS
from edscript.lang.values.sheet import Sheet
from edscript.lang.values.steps import Owned

additions = Registry()
SHEET = " sheet"  # in a formula's scope


def value_in(scope: Scope, name: str) -> Value:
    value: Value | Pending = scope.values[name]
    return value.settle(scope, name) if isinstance(value, Pending) else value


def visible(run: Run, scope: Scope | None) -> Iterator[str]:
    while scope is not None:
        yield from scope.values
        scope = scope.parent
    for sheet in (run.me, run.host):
        yield from sheet.field_names() if sheet else ()
    yield from (*run.functions, *run.registry.built_ins)
    keys = (*run.play.definitions, *run.registry.game.library(run).definitions)
    yield from (name for key in keys if (name := key.partition(" ")[2]).isidentifier())


def on_a_sheet(run: Run, name: str, field: str) -> Value | Absent:
    """What the name means on the sheet in use, or among the host's bindings."""
    host = run.host
    me = run.play.me or host
    if name == "me":
        return me or ABSENT
    if me is not None and (value := run.registry.game.read_field(run, me, field)) is not ABSENT:
        return value
    if host is not me and host is not None and host.stored(field) is not ABSENT:
        value = run.registry.game.read_field(run, host, field)
        return int(value) if isinstance(value, Owned) else value
    return ABSENT


def definition(run: Run, word: str, name: str) -> Macro | None:
    """A script's own comes before the library's."""
    key = f"{word} {name}"
    return run.play.definitions.get(key) or run.registry.game.library(run).definitions.get(key)


def defined(run: Run, name: str) -> Macro | None:
    """An effect, a spell or a macro of the library that has this name."""
    found = (definition(run, word, name) for word, syntax in run.registry.words.definers.items() if syntax.is_a_value)
    macro: Macro | None = next(filter(None, found), None) or run.registry.game.library(run).scope.values.get(name)
    return macro


def meaning(run: Run, scope: Scope, name: str) -> Value | Absent:
    if at := holder(scope, name):
        return value_in(at, name)
    value = on_a_sheet(run, name, run.registry.game.field_named(name))
    if value is not ABSENT:
        return value
    return run.functions.get(name) or run.registry.built_ins.get(name) or defined(run, name) or ABSENT


def find_callee(run: Run, scope: Scope, name: str) -> Value | Absent:
    at = holder(scope, name)
    if at is None:
        for sheet in (run.play.me, run.host):
            # A field may hold a macro, and a function that comes in a later release must not take its name away.
            if sheet and type(held := sheet.stored(name)) is Macro and name not in run.functions:
                return held
    found: Value = callee(at.values[name] if at else None, name, run.functions, run.registry.built_ins)
    if found is not None or at:
        return found
    return (
        defined(run, name)
        or run.registry.speech().rule_named(run, name)
        or on_a_sheet(run, name, run.registry.game.field_named(name))
    )


def unknown(run: Run, scope: Scope, name: str, role: Role, written: str = "") -> Error:
    if name == "me":
        return Error("name", "No character is in use, so there is no `me`.", "Choose one with `use leandra`.")
    game, me = run.registry.game, run.me
    field = game.field_named(name)
    if field not in game.known_fields or role != "name":
        return unknown_name(name, role, unknown_hint(name, visible(run, scope), run.registry.words, written))
    if me is not None:
        return game.missing_field(run, me, field)
    return unknown_name(
        name, role, f"Say whose it is, as in `leandra.{name}`, or choose a character with `use leandra`."
    )


@additions.compiles(tree.Name)
def compile_name(compiler: Compiler, node: tree.Name, *, is_statement: bool = False) -> Code:
    span, name = node
    game = compiler.registry.game
    field, nested = game.field_named(name), compiler.depth
    compiler.names.use(node, "name")
    said: Code | None = None

    def variable(run: Run, scope: Scope) -> Value:
        nonlocal said
        at: Scope | None = scope
        while at is not None:
            values = at.values
            if name in values:
                value: Value | Pending = values[name]
                return value.settle(at, name) if isinstance(value, Pending) else value
            at = at.parent
        try:
            found = on_a_sheet(run, name, field)
            if found is not ABSENT:
                return found
            if function := run.functions.get(name) or run.registry.built_ins.get(name):
                return function
            if said is None:
                said = run.registry.speech().one_word(node, nested, is_statement=is_statement)
            return said(run, scope)
        except Error as error:
            locate(error, span)
            raise

    def sheet_field(run: Run, scope: Scope) -> Value:
        while scope.parent is not None:
            scope = scope.parent
        sheet: Sheet = scope.values[SHEET]
        value: Value | Absent = sheet if name == "me" else scope.values.get(name, ABSENT)
        if value is ABSENT:
            value = game.read_field(run, sheet, field)
        if value is ABSENT:
            value = LEVELS.get(name, ABSENT)
        if value is ABSENT:
            raise game.missing_field(run, sheet, field)
        return value

    return sheet_field if compiler.on_sheet else variable
