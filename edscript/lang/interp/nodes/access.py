"""Compiles `.field` and `[index]`."""

from edscript.base.errors import Error, locate, shorten, suggest
from edscript.base.journal import ABSENT
from edscript.base.text import plural, series
from edscript.dice.chance import ASIDE, NeedsDetail
from edscript.dice.notation import Dice
from edscript.lang.interp.compiler import Compiler
from edscript.lang.interp.nodes.rows import row_at
from edscript.lang.interp.registry import Registry
from edscript.lang.interp.run import Run
from edscript.lang.syntax import tree
from edscript.lang.values.answers import Odds, Record
from edscript.lang.values.conversions import checked_number, number, whole, wrong_kind
from edscript.lang.values.definitions import Code, Function, Scope, Signature, Table
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value, fields_of, noun_of
from edscript.lang.values.levels import Level
from edscript.lang.values.results import Result
from edscript.lang.values.sheet import Sheet
from edscript.lang.values.steps import Owned, Step

additions = Registry()

_AT_LEAST = Signature("at_least", ("least",), frozenset(("least",)), "at_least(least)")
_ODDS_HINTS = {
    "chance": "Ask a question with a yes or no, as in `odds (roll 2d6) >= 8`, or use `.at_least(8)`.",
    "mean": "For a test's total, write `odds (test ...).total`. Does every branch give a number of modest size?",
    "median": "Does every branch give a number?",
}


def _field_of(run: Run, value: Value, name: str) -> Value:
    if type(value) is Record and name in value.fields:
        run.just_read = value.fields[name]
        return run.just_read
    known = fields_of(value)
    if name not in known:
        if isinstance(value, Record) and not run.remembers:
            raise NeedsDetail(ASIDE)
        hint = f"It has {series([f'`.{each}`' for each in known])}." if known else "Characters and results have fields."
        if isinstance(value, Items):
            hint = "Pick one, as in `orks[1]`, or go through them: `for ork in orks { ... }`."
        elif value is None:
            hint = "Check it first with `!= none`. An attack that misses has no `.damage`."
        message = f"`.{shorten(name)}` is not a field of {noun_of(value)}."
        raise Error("name" if known else "type", message, suggest(name, known, hint))
    if isinstance(value, Result):
        run.spend(2 + len(value.effects) + (len(value.pool.dice) if name == "dice" else 0))
        found: Value = getattr(value, name)
        return found
    if isinstance(value, Record):
        run.just_read = _field_of(run, value.base, name)
        return run.just_read
    if isinstance(value, Odds):
        return _odds_field(run, value, name)
    assert isinstance(value, Owned | Step | Dice)
    return run.registry.game.dice_field(run, value.as_step() if isinstance(value, Owned) else value, name)


def _odds_field(run: Run, odds: Odds, name: str) -> Value:
    def at_least(run: Run, least: Value) -> Value:
        run.spend(len(odds.outcomes))
        return checked_number(run, odds.at_least(least if isinstance(least, Level) else number(least, "`at_least`")))

    if name == "at_least":
        return Function(_AT_LEAST, at_least)
    run.spend(2 * len(odds.outcomes))
    value: Value = getattr(odds, name)
    if value is None:
        raise Error("type", f"The outcomes of these odds have no `.{name}`.", _ODDS_HINTS[name])
    return checked_number(run, value) if isinstance(value, float) else value


@additions.compiles(tree.Field)
def _field(compiler: Compiler, node: tree.Field) -> Code:
    base, name = compiler.compile(node.base), node.name.name
    game = compiler.registry.game
    field, read_field = game.field_named(name), game.read_field
    compiler.size += 2

    def read(run: Run, scope: Scope) -> Value:
        value = base(run, scope)
        try:
            if type(value) is not Sheet:
                return _field_of(run, value, name)
            found = read_field(run, value, field)
            if found is ABSENT and (found := game.default_field(run, value, field)) is ABSENT:
                raise game.missing_field(run, value, field)
            return found
        except Error as error:
            locate(error, node.name.span)
            raise

    return read


def offset_in(items: Value, position: Value) -> tuple[Items, int]:
    if not isinstance(items, Items):
        hint = "To give a list to a macro, use parentheses: `spot([a, b])`."
        raise wrong_kind("`[ ]`", "a list or a table before it", items, hint)
    at = whole(position, "`[ ]`")
    if not 1 <= at <= len(items):
        hint = f"Lists are counted from 1, so its items are 1 to {len(items)}." if items else "Check `len(...)` first."
        raise Error("value", f"A list of {plural(len(items), 'item')} has no item {at}.", hint)
    return items, at - 1


@additions.compiles(tree.Index)
def _index(compiler: Compiler, node: tree.Index) -> Code:
    base, position = compiler.compile(node.base), compiler.compile(node.position)
    nested = compiler.depth

    def index(run: Run, scope: Scope) -> Value:
        value, at = base(run, scope), position(run, scope)
        try:
            if isinstance(value, Table):
                return row_at(run, value, whole(at, "`[ ]`"), node.span, nested)
            items, offset = offset_in(value, at)
            return items[offset]
        except Error as error:
            locate(error, node.span)
            raise

    return index
