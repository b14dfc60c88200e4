"""Compiles `let` and assignment."""

from collections.abc import Callable
from functools import partial

from edscript.base.errors import Error, excerpt, locate, suggest
from edscript.base.journal import ABSENT
from edscript.dice.chance import Pending
from edscript.lang.interp.compiler import Compiler
from edscript.lang.interp.nodes.access import offset_in
from edscript.lang.interp.nodes.names import on_a_sheet, value_in, visible
from edscript.lang.interp.registry import Registry
from edscript.lang.interp.resolver import declarations, field_is_no_variable, unknown_name
from edscript.lang.interp.run import Run
from edscript.lang.syntax import tree
from edscript.lang.values.answers import Record
from edscript.lang.values.arithmetic import add
from edscript.lang.values.conversions import checked_number, wrong_kind
from edscript.lang.values.definitions import Code, Scope, holder
from edscript.lang.values.items import Items, checked_list
from edscript.lang.values.kinds import Value
from edscript.lang.values.results import Result
from edscript.lang.values.sheet import Sheet

additions = Registry()


@additions.compiles(tree.Let)
def _let(compiler: Compiler, node: tree.Let) -> Code:
    assert node.value
    name, value = node.name.name, compiler.compile(node.value)

    compiler.declare(node.name, node)
    is_in_file = node.span[0].path is not None

    def let(run: Run, scope: Scope) -> Value:
        made = value(run, scope)
        if is_in_file and run.keeps_play and scope is run.top and run.registry.game.keeps(run, node.name, made):
            return None
        run.journal.set(scope, name, made)
        return None

    return let


# Takes the run, the scope, and a function from the place's present value (read only if asked for) to its new one.
Update = Callable[[Callable[[], Value]], Value]
Setter = Callable[[Run, Scope, Update, Value], None]  # the last is the right side of the assignment


@additions.compiles(tree.Assign)
def _assign(compiler: Compiler, node: tree.Assign) -> Code:
    node = _as_increase(node)
    target, sign = node.target, node.sign
    value, signs = compiler.compile(node.value), (1, sign)
    setter = _setter(compiler, node, target, may_make=not sign and not compiler.blocks)
    compiler.size += 5
    variable = target.name if isinstance(target, tree.Name) and sign else ""
    adds_a_roll = sign > 0 and isinstance(node.value, tree.Order)

    def assign(run: Run, scope: Scope) -> Value:
        new = value(run, scope)
        try:
            if (
                variable
                and (at := holder(scope, variable))
                and _added_unread(run, at, variable, sign, new, adds_a_roll)
            ):
                return None
            setter(run, scope, (lambda old: add(run, (old(), new), signs)) if sign else lambda old: new, new)
        except Error as error:
            locate(error, target.span)
            raise
        return None

    return assign


def _added_unread(run: Run, scope: Scope, name: str, sign: int, new: Value, is_fresh_roll: bool) -> bool:
    """Adding to a number need not read it, and a roll made only to be added need not be read either."""
    before: Value | Pending = scope.values[name]
    if not ((type(before) is int or isinstance(before, Pending)) and (type(new) is int or isinstance(new, Result))):
        return False
    after: float | Pending
    if is_fresh_roll and isinstance(new, Result):
        after = new.added_to(run.chance, before, 0, "variable")
    else:
        after = before.plus(sign * int(new)) if isinstance(before, Pending) else before + sign * int(new)
    run.journal.set(scope, name, after if isinstance(after, Pending) else checked_number(run, after))
    return True


def _work(items: Items, offset: int, new: Value) -> int:
    """Replacing an item is quick, unless a list goes whose depth the whole list's may have rested on."""
    old = items[offset]
    return 12 + (len(items) // 4 if type(old) is Items and (type(new) is not Items or new.depth < old.depth) else 0)


def _as_increase(node: tree.Assign) -> tree.Assign:
    """`total = total + (roll ...)` as `total += roll ...`, where the roll itself reads no variable."""
    value, target = node.value, node.target
    if node.sign or not isinstance(value, tree.Sum) or value.signs != [1, 1] or value.is_step:
        return node
    first, roll = value.terms
    if not (isinstance(first, tree.Name) and isinstance(target, tree.Name) and first.name == target.name):
        return node
    is_fixed = all(isinstance(part, tree.Order | tree.Sum | tree.Constant) for part in tree.walk(roll))
    return node._replace(sign=1, value=roll) if is_fixed and isinstance(roll, tree.Order) else node


def _setter(compiler: Compiler, whole: tree.Assign, node: tree.Node, *, may_make: bool = False) -> Setter:
    if isinstance(node, tree.Name):
        compiler.check_name(node)
        use = compiler.names.use(node, "variable", whole)
        if may_make and not declarations(node.name, use.frame, use.order):
            compiler.names.declare(node, whole)
        return _variable_setter(node.name, may_make)
    if isinstance(node, tree.Field):
        return _field_setter(compiler.compile(node.base), node, whole.sign if node is whole.target else 0)
    if not isinstance(node, tree.Index):
        hint = "Give the list a name first, with `let`."
        if isinstance(node, tree.Spoken):
            hint = "A field follows a dot, and a name has no spaces: `ork.armor = 5`."
        compiler.complain(Error("syntax", f"`{excerpt(node.span)}` cannot be changed.", hint, node.span))
        return lambda *_: None
    outer, position = _setter(compiler, whole, node.base), compiler.compile(node.position)

    def set_item(run: Run, scope: Scope, update: Update, written: Value) -> None:
        def replaced(old: Callable[[], Value]) -> Value:
            items, offset = offset_in(old(), at)
            return checked_list(
                run, items.with_item(offset, new := update(lambda: items[offset])), _work(items, offset, new)
            )

        at = position(run, scope)
        outer(run, scope, replaced, written)

    return set_item


def _variable_setter(name: str, may_make: bool) -> Setter:
    def set_variable(run: Run, scope: Scope, update: Update, written: Value) -> None:
        at = holder(scope, name)
        if at is None:
            if on_a_sheet(run, name, run.registry.game.field_named(name)) is not ABSENT:
                raise field_is_no_variable(name)
            if not may_make:
                raise unknown_name(name, "variable", suggest(name, visible(run, scope)))
            at = scope
        run.journal.set(at, name, update(partial(value_in, at, name)))

    return set_variable


def _field_setter(base: Code, node: tree.Field, sign: int) -> Setter:
    def set_field(run: Run, scope: Scope, update: Update, written: Value) -> None:
        sheet = base(run, scope)
        if not isinstance(sheet, Sheet):
            hint = "For a list, go through it: `for ork in orks { ork.harried = true }`."
            if isinstance(sheet, Record):
                another = f"record({excerpt(node.base.span)}, {node.name.name} = ...)"
                hint = f"A record never changes. Make another: `{another}`."
            raise wrong_kind(
                "Setting a field", "a character", sheet, hint if isinstance(sheet, Items | Record) else None
            )
        run.registry.game.change_field(run, sheet, node.name, update, sign, written)

    return set_field
