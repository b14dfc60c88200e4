"""Comparing values, each by the row of its kind."""

import operator
from collections.abc import Callable
from typing import Any

from edscript.base.errors import Error
from edscript.base.limits import Budget
from edscript.dice.notation import Dice
from edscript.lang.values.answers import Odds, Record
from edscript.lang.values.conversions import number, truth, whole, wrong_kind
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import KINDS, Value, noun_of
from edscript.lang.values.levels import SUCCESSES, Level
from edscript.lang.values.results import Result
from edscript.lang.values.sheet import Sheet
from edscript.lang.values.steps import Owned, Step

ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


def compare(budget: Budget, left: Value, symbol: str, right: Value) -> bool:
    if symbol in ("==", "!=") and (left is None or right is None):
        return (left is right) == (symbol == "==")
    if isinstance(right, Result) and not isinstance(left, Result):
        left, symbol, right = right, _MIRRORED[symbol], left
    is_equality = symbol in ("==", "!=")
    if isinstance(left, Result) and (against := _compare_result(left, symbol, right)) is not None:
        return against
    if is_equality:
        return _equal(budget, left, right) == (symbol == "==")
    first, second = sort_key(budget, left), sort_key(budget, right)
    if first[0] != second[0]:
        raise _cannot_compare(left, right)
    return ORDERINGS[symbol](first[1], second[1])


def _compare_result(result: Result, symbol: str, other: Value) -> bool | None:
    """Asks no more of the roll than the comparison needs, which keeps exact odds small."""
    if isinstance(other, Level):
        if result.difficulty is None:
            raise Error("type", "This roll has no difficulty, so it has no level.", "Give it one with `vs`.")
        if other in SUCCESSES and symbol in (">=", "<"):
            return bool(result.success and result.reaches_level(other)) == (symbol == ">=")
        return ORDERINGS[symbol]((result.level or other).rank, other.rank)
    if isinstance(other, bool) and symbol in ("==", "!="):
        return ORDERINGS[symbol](truth(result), other)
    if type(other) not in (int, Owned, Result):
        return None
    amount = whole(other, "A comparison")
    if symbol in (">=", "<"):
        return result.reaches(amount) == (symbol == ">=")
    if symbol in (">", "<="):
        return result.reaches(amount + 1) == (symbol == ">")
    return (result.reaches(amount) and not result.reaches(amount + 1)) == (symbol == "==")


def sort_key(budget: Budget, value: Value) -> tuple[str, Any]:
    """What a value is ordered by, and the kind of values that it can be ordered among."""
    if isinstance(value, Level):
        return "level", value.rank
    if isinstance(value, str):
        budget.spend(len(value) >> 5)
        return "text", value.casefold()
    return "number", value.number if isinstance(value, Step) else number(value, "A comparison")


def _equal(budget: Budget, left: Value, right: Value) -> bool:
    if left is None or right is None:
        return left is right
    if KINDS[type(left)].compared == KINDS[type(right)].compared == "number":
        return sort_key(budget, left) == sort_key(budget, right)
    if type(left) is not type(right):
        # `hit.level == "good"` and `d6 == 6` would always be false, which is not what their writer meant.
        if any(isinstance(value, Level | Dice | Odds) for value in (left, right)):
            raise _cannot_compare(left, right)
        return False
    if isinstance(left, Items) and isinstance(right, Items):
        budget.spend(2 * len(left))
        return len(left) == len(right) and all(
            compare(budget, one, "==", other) for one, other in zip(left, right, strict=True)
        )
    if isinstance(left, Record) and isinstance(right, Record):
        budget.spend(2 * len(left.fields))
        is_alike = left.base is right.base and left.fields.keys() == right.fields.keys()
        return is_alike and all(compare(budget, one, "==", right.fields[name]) for name, one in left.fields.items())
    if isinstance(left, Dice) and isinstance(right, Dice):
        budget.spend(len(left.groups) + len(right.groups))
        return left.tidy() == right.tidy()
    if KINDS[type(left)].compared in ("text", "level"):
        budget.spend(len(str(left)) >> 8)
        return left == right
    return left is right


def _cannot_compare(left: Value, right: Value) -> Error:
    hint = "Compare a number with a number, a level with a level, and a text with a text."
    kinds = {type(left), type(right)}
    if Dice in kinds:
        hint = "Dice that nobody rolled are not a number. Write `(roll ...)`."
    elif Odds in kinds:
        hint = "Use `.chance`, or put `test` before it to roll."
    elif kinds == {Level, str}:
        hint = "Write the level without quotes: `hit.level == good`."
    return Error("type", f"{noun_of(left).capitalize()} cannot be compared with {noun_of(right)}.", hint)


def contains(budget: Budget, item: Value, within: Value) -> bool:
    if isinstance(within, Items):
        if type(item) is Sheet:
            budget.fuel -= within.length // 16
            return item in within.items
        budget.spend(3 * len(within))
        return any(compare(budget, item, "==", each) for each in within)
    if isinstance(within, str) and isinstance(item, str):
        budget.spend(len(within) * min(len(item), 100) >> 9)
        return item in within
    raise wrong_kind("`in`", "a list after it", within, "Write `5 in [4, 5]` or `5 in 1..6`.")
