"""A hook may give a rule any value for a parameter, so what a slot would have vouched for is checked again."""

from edscript.lang.values.answers import Record
from edscript.lang.values.conversions import as_text, wrong_kind
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value


def listed(value: Value) -> Items:
    """What a slot of the type `group` or `totals` gives."""
    return value if type(value) is Items else Items([value])


def length_of_time(value: Value) -> Record | None:
    if value is not None and not (type(value) is Record and value.subject == "time"):
        raise wrong_kind("This rule", "a length of time", value, "Say it in a sentence, as in `for 2 rounds`.")
    return value


def words(value: Value) -> str:
    return as_text(value, "This rule")[:200]
