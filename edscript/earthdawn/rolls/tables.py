"""Random tables: defining one, checking its rows, and rolling on it."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import cast

from edscript.base.errors import Error, Span, excerpt, locate
from edscript.dice.notation import Dice
from edscript.earthdawn.model.deed import Deed
from edscript.earthdawn.model.pools import pool_for
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.rolls.feeding import finish_rolls, throw
from edscript.lang.interp.compiler import Compiler
from edscript.lang.interp.nodes.flow import block
from edscript.lang.interp.nodes.rows import holds, no_row, run_row, totals_text
from edscript.lang.interp.registry import Registry
from edscript.lang.syntax import tree
from edscript.lang.values.conversions import text_of, wrong_kind
from edscript.lang.values.definitions import Code, Scope, Table
from edscript.lang.values.events import Entry, printed_size
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.results import Note, Picked, Pool, Result
from edscript.lang.values.steps import Step

additions = Registry()
additions.describe(
    "statement",
    "table NAME on DICE { ROWS }",
    "A random table: `roll NAME` picks a row, and `NAME[7]` reads one. Only a step or `!` earns bonus dice.",
    'table loot on 2d6 { 2-9: "coppers"; 10+: "a gem" }; roll loot',
)

_MOST_HELD = 1_000


def reach(pool: Pool) -> tuple[int, int | None]:
    """The lowest and the highest total; None where bonus dice leave no highest."""
    lowest = len(pool.dice) + pool.offset
    highest = None if any(bonus for _, bonus in pool.dice) else sum(sides for sides, _ in pool.dice) + pool.offset
    return (lowest if pool.floor is None else max(lowest, pool.floor)), highest


def faults(node: tree.Table, totals: tuple[int, int | None] | None) -> Iterator[Error]:
    """Rows that run backwards or overlap, and totals that no row has. Without `totals`, the ends are not checked."""

    def gap(low: int, high: int | None, span: Span) -> Error:
        hint = (
            f"Add a row, or widen one. The last may be open: `{low}+`." if high is None else "Add a row, or widen one."
        )
        return Error("value", f"Table `{node.name.name}` has no row for {totals_text(low, high)}.", hint, span)

    rows = sorted(node.rows, key=lambda row: row.low)
    lowest, highest = totals or (rows[0].low if rows else 0, None)
    expected: int | None = min(lowest, rows[0].low) if rows else lowest
    for row in rows:
        if row.high is not None and row.high < row.low:
            yield Error(
                "value", f"The row `{excerpt(row.span)}` runs backwards.", "Put the lower total first.", row.span
            )
            continue
        if expected is None or row.low < expected:
            ends = [end for end in (row.high, expected and expected - 1) if end is not None]
            message = f"Table `{node.name.name}` has two rows for {totals_text(row.low, min(ends, default=None))}."
            yield Error("value", message, "Each total belongs to one row.", row.span)
        elif row.low > expected:
            yield gap(expected, row.low - 1, row.span)
        expected = None if expected is None or row.high is None else max(expected, row.high + 1)
    if totals and expected is not None and (highest is None or expected <= highest):
        yield gap(expected, highest, rows[-1].span if rows else node.name.span)


def compile_table(compiler: Compiler, node: tree.Table) -> Callable[[Dice | Step, Scope], Table]:
    rows = sorted(node.rows, key=lambda row: row.low)
    compiler.names.enter(node.span, runs_later=True)
    bodies = [block(compiler, row.body, in_loop=False, in_macro=False) for row in rows]
    compiler.names.leave()
    compiler.size += 30 + 2 * len(rows)
    return lambda dice, scope: Table(node, dice, rows, bodies, scope)


def totals_of(run: GameRun, dice: Value) -> tuple[int, int | None]:
    if not isinstance(dice, Step | Dice):
        raise wrong_kind("A table", "dice or a step", dice, "Write `on 2d6`, `on d%` or `on step 8`.")
    return reach(pool_for(run, dice, action=False))


@additions.compiles(tree.Table)
def _table(compiler: Compiler, node: tree.Table) -> Code:
    dice_code = compiler.compile(node.dice)
    compiler.declare(node.name, node)
    make = compile_table(compiler, node)

    def define(run: GameRun, scope: Scope) -> Value:
        dice = dice_code(run, scope)
        try:
            for fault in faults(node, totals_of(run, dice)):
                raise fault
        except Error as error:
            locate(error, node.dice.span)
            raise
        run.journal.set(scope, node.name.name, make(cast(Dice | Step, dice), scope))
        return None

    return define


def roll_on(run: GameRun, deed: Deed, table: Table) -> Value:
    name, rows, span = table.node.name.name, table.rows, deed.span
    if deed.boost.extras or deed.boost.steps:
        raise Error(
            "type", "A table takes no extra dice or steps.", f"To shift the total, write `roll {name} flat +2`."
        )
    pool = pool_for(run, table.dice, flat=deed.boost.flat, plain=bool(deed.keys.get("plain")), action=False)
    result = throw(run, deed, "roll", pool)
    result.label = deed.label
    finish_rolls(run, deed)
    run.spend(10)
    if result.given and not holds(rows[0].low, rows[-1].high, result.total):
        raise no_row(table, result.total)
    at = max(0, bisect_left(rows, True, key=lambda row: not result.reaches(row.low)) - 1)
    if run.hushed:
        return run_row(run, table, at, span)
    if not holds(rows[at].low, rows[at].high, result.total):
        result.notes += (Note("off the table, so the nearest row"),)
    return _report_before(run, result, name, lambda: run_row(run, table, at, span))


def _report_before(run: GameRun, result: Result, name: str, evaluate: Callable[[], Value]) -> Value:
    """The table's line names the row's value, yet comes before the rolls that the row made: those are held back."""
    listener = run.listener
    held: list[Entry] = []

    def release(text: str | None) -> None:
        if run.listener is hold:
            run.listener = listener
            run.printed += printed_size(result) + len(text or "")
            for entry in (result.amended(effects=(Picked(name, text),)), *held):
                run.listener(entry)

    def hold(entry: Entry) -> None:
        held.append(entry)
        if len(held) > _MOST_HELD:
            release(None)

    run.listener = hold
    text = None
    try:
        value = evaluate()
        if run.listener is hold and isinstance(value, str | int | float | Result | Items | Step | Dice):
            text = text_of(run, value)
            run.just_printed = value
    finally:
        release(text)
    run.spend(len(text or "") // 10)
    return value
