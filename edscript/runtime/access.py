"""Compiles `.field`, `[index]`, `let` and assignment."""

from collections.abc import Callable
from functools import partial

from edscript.dice.notation import Dice
from edscript.errors import Error, excerpt, locate, nearest, shorten, suggest
from edscript.journal import ABSENT
from edscript.rules.edition import CONDITIONS
from edscript.rules.levels import Level
from edscript.runtime import fields, names
from edscript.runtime.answers import Odds
from edscript.runtime.arithmetic import add, unsplit_sum
from edscript.runtime.characters import keeps_copies
from edscript.runtime.compiler import Compiler, compiles
from edscript.runtime.kinds import kind_of, number, settled, whole, wrong_kind
from edscript.runtime.pools import dice_of
from edscript.runtime.results import Result
from edscript.runtime.run import Run
from edscript.runtime.tables import row_at
from edscript.runtime.values import (
    Code,
    Function,
    Items,
    NeedsDetail,
    Owned,
    Scope,
    Signature,
    Step,
    Table,
    Value,
)
from edscript.sheets.formula import Formula, shifted
from edscript.sheets.names import COUNTS, KNOWN, MISTAKEN_FOR, canonical
from edscript.sheets.sheet import Sheet
from edscript.syntax import tree
from edscript.text import plural, series

RESULT_FIELDS = (
    *("total", "level", "success", "successes", "difficulty", "rule_of_one", "step", "dice", "label"),
    *("hit", "test", "damage", "taken", "wound"),
)
ODDS_FIELDS = ("chance", "mean", "median", "at_least", "margin")
STEP_FIELDS = ("step", "dice", "mean")
_AT_LEAST = Signature("at_least", ("least",), frozenset(("least",)), "at_least(least)")
_ODDS_HINTS = {
    "chance": "Ask a question with a yes or no, as in `odds (roll 2d6) >= 8`, or use `.at_least(8)`.",
    "mean": "For a test's total, write `odds (test ...).total`. Does every branch give a number of modest size?",
    "median": "Does every branch give a number?",
}


def fields_of(value: Value) -> tuple[str, ...]:
    """What can follow a dot, for anything but a character."""
    if isinstance(value, Step | Dice | Owned):
        return STEP_FIELDS
    return RESULT_FIELDS if isinstance(value, Result) else ODDS_FIELDS if isinstance(value, Odds) else ()


def _field_of(run: Run, value: Value, name: str) -> Value:
    known = fields_of(value)
    if name not in known:
        hint = f"It has {series([f'`.{each}`' for each in known])}." if known else "Characters and results have fields."
        if isinstance(value, Items):
            hint = "Pick one, as in `orks[1]`, or go through them: `for ork in orks { ... }`."
        elif value is None:
            hint = "Check it first with `!= none`. An attack that misses has no `.damage`."
        message = f"`.{shorten(name)}` is not a field of {kind_of(value)}."
        raise Error("name" if known else "type", message, suggest(name, known, hint))
    if isinstance(value, Result):
        if name == "damage" and value.damage and run.explorer and not value.damage._pool.dice:
            raise NeedsDetail  # it is a blend, which has no step or dice of its own
        run.spend(2 + len(value.effects) + (len(value._pool.dice) if name == "dice" else 0))
        return getattr(value, name)
    if isinstance(value, Odds):
        return _odds_field(run, value, name)
    if isinstance(value, Owned):
        value = Step(int(value))
    assert isinstance(value, Step | Dice)
    if name == "step":
        run.spend(0 if isinstance(value, Step) else 1000 + len(value.groups))
        return value.number if isinstance(value, Step) else run.edition.step_of(value)
    dice = dice_of(run, value)
    return str(dice) if name == "dice" else settled(run, dice.mean)


def _odds_field(run: Run, odds: Odds, name: str) -> Value:
    def at_least(run: Run, least: Value) -> Value:
        run.spend(len(odds.outcomes))
        return settled(run, odds.at_least(least if isinstance(least, Level) else number(least, "`at_least`")))

    if name == "at_least":
        return Function(_AT_LEAST, at_least)
    run.spend(2 * len(odds.outcomes))
    value = getattr(odds, name)
    if value is None:
        raise Error("type", f"The outcomes of these odds have no `.{name}`.", _ODDS_HINTS[name])
    return settled(run, value) if isinstance(value, float) else value


@compiles(tree.Field)
def _field(compiler: Compiler, node: tree.Field) -> Code:
    base, name = compiler(node.base), node.name.name
    field = canonical(name)
    compiler.size += 2

    def read(run: Run, scope: Scope) -> Value:
        value = base(run, scope)
        try:
            return fields.require(run, value, field) if isinstance(value, Sheet) else _field_of(run, value, name)
        except Error as error:
            locate(error, node.name.span)
            raise

    return read


def _offset(items: Value, position: Value) -> tuple[Items, int]:
    if not isinstance(items, Items):
        hint = "To give a list to a macro, use parentheses: `spot([a, b])`."
        raise wrong_kind("`[ ]`", "a list or a table before it", items, hint)
    at = whole(position, "`[ ]`")
    if not 1 <= at <= len(items):
        hint = f"Lists are counted from 1, so its items are 1 to {len(items)}." if items else "Check `len(...)` first."
        raise Error("value", f"A list of {plural(len(items), 'item')} has no item {at}.", hint)
    return items, at - 1


@compiles(tree.Index)
def _index(compiler: Compiler, node: tree.Index) -> Code:
    base, position = compiler(node.base), compiler(node.position)

    def index(run: Run, scope: Scope) -> Value:
        value, at = base(run, scope), position(run, scope)
        try:
            if isinstance(value, Table):
                return row_at(run, value, whole(at, "`[ ]`"), node.span)
            items, offset = _offset(value, at)
            return items[offset]
        except Error as error:
            locate(error, node.span)
            raise

    return index


@compiles(tree.Let)
def _let(compiler: Compiler, node: tree.Let) -> Code:
    assert node.value
    name, value = node.name.name, compiler(node.value)

    is_in_file = node.span[0].path is not None

    def let(run: Run, scope: Scope) -> Value:
        made = value(run, scope)
        if is_in_file and run.keeps_play and scope is run.top and keeps_copies(run, node.name, made):
            return None
        run.journal.set(scope, name, made)
        return None

    return let


# Takes the run, the scope, and a function from the place's present value (read only if asked for) to its new one.
Update = Callable[[Callable[[], Value]], Value]
Setter = Callable[[Run, Scope, Update, Value], None]  # the last is the right side of the assignment


@compiles(tree.Assign)
def _assign(compiler: Compiler, node: tree.Assign) -> Code:
    node = _as_increase(node)
    target, sign = node.target, node.sign
    value, signs = compiler(node.value), (1, sign)
    setter = _setter(compiler, target, sign, may_make=not sign and not compiler.blocks)
    compiler.size += 5
    running_total = (
        target.name if isinstance(target, tree.Name) and sign > 0 and isinstance(node.value, tree.Order) else ""
    )

    def assign(run: Run, scope: Scope) -> Value:
        new = value(run, scope)
        if running_total and run.explorer and _owe(run, names.holder(scope, running_total), running_total, new):
            return None
        try:
            setter(run, scope, (lambda old: add(run, (old(), new), signs)) if sign else lambda old: new, new)
        except Error as error:
            locate(error, target.span)
            raise
        return None

    return assign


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


def _owe(run: Run, scope: Scope | None, name: str, roll: Value) -> bool:
    total = scope and unsplit_sum(run, scope.values[name], roll)
    if scope and total:
        run.journal.set(scope, name, total)
    return bool(total)


def _setter(compiler: Compiler, node: tree.Node, sign: int = 0, *, may_make: bool = False) -> Setter:
    if isinstance(node, tree.Name):
        return _variable_setter(node.name, may_make)
    if isinstance(node, tree.Field):
        return _field_setter(compiler(node.base), node, sign)
    if not isinstance(node, tree.Index):
        hint = "Give the list a name first, with `let`."
        compiler.complain(Error("syntax", f"`{excerpt(node.span)}` cannot be changed.", hint, node.span))
        return lambda *_: None
    outer, position = _setter(compiler, node.base), compiler(node.position)

    def set_item(run: Run, scope: Scope, update: Update, written: Value) -> None:
        def replaced(old: Callable[[], Value]) -> Value:
            items, offset = _offset(old(), at)
            return run.items(Items((*items[:offset], update(lambda: items[offset]), *items[offset + 1 :])))

        at = position(run, scope)
        outer(run, scope, replaced, written)

    return set_item


def _variable_setter(name: str, may_make: bool) -> Setter:
    def set_variable(run: Run, scope: Scope, update: Update, written: Value) -> None:
        at = names.holder(scope, name)
        if at is None:
            field = canonical(name)
            if any(sheet and fields.rating(run, sheet, field) is not ABSENT for sheet in (run.me, run.host)):
                hint = f"To change the sheet write `me.{name} = ...`; for a variable, `let {name} = ...`."
                raise Error("name", f"`{name}` is a field of the sheet in use.", hint)
            if not may_make:
                remedy = suggest(name, names.visible(run, scope), f"Make it first: `let {shorten(name)} = ...`.")
                raise Error("name", f"There is no variable `{shorten(name)}` to change.", remedy)
            at = scope
        run.journal.set(at, name, update(partial(names.value_in, run, at, name)))

    return set_variable


def _field_setter(base: Code, node: tree.Field, sign: int) -> Setter:
    field = canonical(node.name.name)

    def set_field(run: Run, scope: Scope, update: Update, written: Value) -> None:
        sheet = base(run, scope)
        if not isinstance(sheet, Sheet):
            hint = "For a list, go through it: `for ork in orks { ork.harried = true }`."
            raise wrong_kind("Setting a field", "a character", sheet, hint if isinstance(sheet, Items) else None)
        if field not in KNOWN and sheet.stored(field) is ABSENT and not run.hushed:
            run.spend(200)
            if meant := MISTAKEN_FOR.get(field) or nearest(
                field, (*CONDITIONS, "wounds", "damage_taken", "karma_points"), 0.8
            ):
                message = f"`{field}` is a new field, which the rules do not read."
                run.warn(Error("name", message, f"Did you mean `{meant}`?", node.name.span))
        if sign and field == "damage" and not run.hushed:
            message = "This changes the step of the damage that it deals."
            run.warn(Error("name", message, "For damage that it takes, write `deal 5 to ...`.", node.name.span))
        run.spend(3)
        formula = sheet.stored(field)
        fields.write(run, sheet, field, update(lambda: fields.require(run, sheet, field)))
        if sign and isinstance(formula, Formula) and type(written) is int and field not in COUNTS:
            run.spend(100 + 5 * len(formula.text))
            run.journal.set(sheet, field, shifted(formula, sign * written) or sheet.values[field])

    return set_field
