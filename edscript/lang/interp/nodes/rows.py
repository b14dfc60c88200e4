"""Running the row of a table that holds a total."""

from bisect import bisect_left

from edscript.base.errors import Error, Span, called_from
from edscript.lang.interp.run import Run
from edscript.lang.values.definitions import Table
from edscript.lang.values.kinds import Value


def totals_text(low: int, high: int | None) -> str:
    return f"{low} and above" if high is None else f"{low} to {high}" if high > low else str(low)


def run_row(run: Run, table: Table, at: int, span: Span, nested: int = 10) -> Value:
    try:
        run.descend(nested)
        return table.bodies[at](run, table.scope)
    except Error as error:
        called_from(error, table.node.name.name, span)
        raise
    finally:
        run.ascend(nested)


def holds(low: int, high: int | None, total: int) -> bool:
    return low <= total and (high is None or total <= high)


def no_row(table: Table, total: int) -> Error:
    hint = f"Its rows are {totals_text(table.rows[0].low, table.rows[-1].high)}."
    return Error("value", f"Table `{table.node.name.name}` has no row for {total}.", hint)


def row_at(run: Run, table: Table, total: int, span: Span, nested: int = 10) -> Value:
    if not holds(table.rows[0].low, table.rows[-1].high, total):
        raise no_row(table, total)
    return run_row(run, table, bisect_left(table.rows, True, key=lambda row: row.low > total) - 1, span, nested)
