"""Every kind of value, and the one row that says how it is named, compared and saved.

A value lists all of its state in `__match_args__`, as its constructor takes it; a NamedTuple does so by itself. The
state file, the keys of exact odds and the count of memory all walk that list, so none of them can forget a part.
Scopes and sheets change, and macros and tables hold code: those four are known by their identity.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any, Literal, NamedTuple, TypeAlias

from edscript.dice.notation import Dice
from edscript.lang.values.answers import Chances, Odds, Page, Record
from edscript.lang.values.definitions import Effect, Function, Macro, Table
from edscript.lang.values.items import Items
from edscript.lang.values.levels import Level
from edscript.lang.values.results import GAME_FIELDS, Result
from edscript.lang.values.sheet import Sheet
from edscript.lang.values.steps import Owned, Step

Value: TypeAlias = (
    int | float | bool | str | Level | Owned | Step | Dice | Items | Sheet | Result
    | Macro | Table | Function | Effect | Record | Odds | Page | Chances | None
)  # fmt: skip


class Kind(NamedTuple):
    noun: str
    saved_as: str  # its tag in a state file; empty where JSON has the kind already
    compared: Literal["number", "text", "level", "dice", "items", "identity"] = "identity"
    fields: tuple[str, ...] = ()  # what can follow a dot


_OF_A_STEP = ("step", "dice", "mean", "rank", "strain")
_OF_A_RESULT = (
    *("total", "level", "success", "successes", "difficulty", "rule_of_one", "step", "dice", "label"),
    *("hit", "test", "damage"),
)

KINDS: dict[type, Kind] = {
    int: Kind("a number", "", "number"),
    float: Kind("a number", "", "number"),
    bool: Kind("true or false", ""),
    str: Kind("a text", "", "text"),
    type(None): Kind("none", ""),
    Items: Kind("a list", "", "items"),
    Level: Kind("a level", "level", "level"),
    Owned: Kind("a number", "number", "number", _OF_A_STEP),
    Step: Kind("a step", "step", "number", _OF_A_STEP),
    Dice: Kind("dice", "dice", "dice", _OF_A_STEP),
    Sheet: Kind("a character", "character"),
    Result: Kind("a result", "result", "number"),
    Macro: Kind("a macro", "macro"),
    Table: Kind("a table", "table"),
    Function: Kind("a function", "function"),
    Effect: Kind("an effect", "effect"),
    Record: Kind("a record", "record"),
    Odds: Kind("odds", "odds", fields=("chance", "mean", "median", "at_least", "margin", "exact")),
    Page: Kind("a lookup", "page"),
    Chances: Kind("a lookup", "chances"),
}


def noun_of(value: Value) -> str:
    return f"the {value.subject}" if type(value) is Record else KINDS[type(value)].noun


def fields_of(value: Value) -> tuple[str, ...]:
    """What can follow a dot, for anything but a character."""
    if type(value) is Record:
        return (*value.fields, *fields_of(value.base))
    return result_fields() if type(value) is Result else KINDS[type(value)].fields


def result_fields() -> tuple[str, ...]:
    return (*_OF_A_RESULT, *GAME_FIELDS)


def parts_of(value: Any) -> Sequence[Any]:
    """All the state of a value, or of a part of one."""
    if isinstance(value, tuple | list):
        return value
    if isinstance(value, dict):
        return [*chain.from_iterable(value.items())]
    return [getattr(value, name) for name in value.__match_args__]
