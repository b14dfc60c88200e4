"""What one value in a file or in a host's bindings means."""

import math
import re
from collections.abc import Container

from edscript.base.errors import Error, shorten
from edscript.dice.notation import read_dice
from edscript.earthdawn.terms.fields import (
    ATTRIBUTE_VALUES,
    CONDITIONS,
    COUNTS,
    KNOWN,
    NUMBERS,
    STEPS,
    WORKED_OUT,
    canonical,
)
from edscript.earthdawn.terms.formula import mentions, read_formula
from edscript.lang.syntax import tree
from edscript.lang.values.sheet import Formula

NONE_WORDS = frozenset(("na", "n/a", "n.a.", "immune", "none", "-", "–", "—", "−"))
_FLAGS = {
    **dict.fromkeys(("true", "yes", "y", "x", "1", "wahr", "ja"), True),
    **dict.fromkeys(("false", "no", "n", "0", "falsch", "nein", *NONE_WORDS), False),
}
_LARGEST = 10**18
_DICE = r"\d*[dDwW]\d+(?:\s*[-+–−]\s*(?:\d*[dDwW])?\d+)*+"
_STEP_AND_DICE = rf"(?i)(?:step\s*)?([0-9]{{1,4}})\s*(?:/\s*{_DICE}|\(\s*{_DICE}\s*\))"
_GROUPED = r"[-+]?[1-9][0-9]{0,2}(?:[, \u00a0\u202f'’][0-9]{3}){1,5}(?:\.0+)?"
_MONTH = r"(?:jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])"
_MONTH += r"(?:[a-z]?|uary?|ruary?|ch|il|ust|[teo]{1,2}m?ber)"
_DATE = (
    rf"(?i)(?:\d\d?[-./ ]{{1,2}}{_MONTH}\.?(?:[-/ ]\d{{2,4}})?|{_MONTH}[-./ ]{{1,2}}\d{{1,4}}"
    r"|\d{4}([-/])\d\d?\1\d\d?|\d\d?([-./])\d\d?\2\d{4})(?:[ T]\d\d?:\d\d(?::\d\d)?)?"
)
DATE_HINT = "Spreadsheets turn `3/4` or `3-4` into a date. Format the cell as text, and type it again."
SPIRIT_RATING = "sr"  # a spirit's figures follow it, though its block seldom gives it


def is_date(text: str) -> bool:
    return bool(re.fullmatch(_DATE, text.strip()))


def read_number(text: str) -> int | float | None:
    """`7`, `7.0`, `7,0`, `2,900` or `8/2D6`."""
    if text.isascii() and text.isdigit() and len(text) <= 18:
        return int(text)
    text = text.lstrip("'").replace("−", "-").replace("–", "-")
    if found := re.fullmatch(_STEP_AND_DICE, text):
        return int(found[1])
    if re.fullmatch(_GROUPED, text):
        return int(re.sub(r"\.0+$|[^-0-9]", "", text))
    if re.fullmatch(r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}", text):
        raise Error(
            "file", f"`{text}` could be thousands or a fraction.", "Write it without the point, or with fewer decimals."
        )
    if found := re.fullmatch(r"([-+]?[0-9]{1,18})(?:[.,]([0-9]{1,18}))?", text):
        return float(f"{found[1]}.{found[2]}") if int(found[2] or 0) else int(found[1])
    return None


def read_text(field: str, text: str, siblings: Container[str]) -> object:
    """A text as a number, a flag, `none`, dice, a formula over the sheet's fields, or else itself."""
    word = text.strip().lower()
    if field in CONDITIONS:
        return _FLAGS.get(word, text)
    if field == "name":
        return text
    if word in NONE_WORDS:
        return None
    if word in ("true", "false"):
        return word == "true"
    if field == "race" or len(word) > 200:
        return text
    number = read_number(text.strip())
    if number is not None:
        return number
    if field in NUMBERS and is_date(text):
        raise Error("file", f"`{field}` cannot be {text!r}: that is a date.", DATE_HINT)
    if field in NUMBERS and re.search(r"\d\s*[-/–—−]\s*\d", word) and not any(map(str.isalpha, word)):
        message = f"`{field}` cannot be {shorten(text)!r}: that could be two figures, a range or arithmetic."
        raise Error("file", message, "Write the one number that counts.")
    if field in NUMBERS and re.search(r"/\s*\d*[dw]\d+\b", word):
        return text  # `16/7/D12` is no division
    return read_dice(text) or _formula(field, text.strip(), siblings) or text


def _formula(field: str, text: str, siblings: Container[str]) -> Formula | None:
    formula = None if "#" in text or ";" in text else read_formula(text)
    names = mentions(formula.tree, arithmetic_only=True) if formula else None
    if not formula or names is None:
        return None
    fields = [canonical(name) for name in names]
    if not all(name in siblings or name in NUMBERS or name == SPIRIT_RATING for name in fields):
        return None
    # A lone word such as "Strength", a date or a range is more likely a text, unless the field needs a number.
    is_bare = isinstance(formula.tree, tree.Name) and fields[0] not in siblings
    is_sum = not fields and not isinstance(formula.tree, tree.Call) and not text.lower().startswith("step")
    return None if field not in NUMBERS and (is_bare or is_sum or fields == [field]) else formula


def misfit(field: str, value: object) -> str | None:
    """What a known field needs, when the value is not that."""
    if field in WORKED_OUT:
        return "no value: it follows from `damage_taken`"
    if isinstance(value, int | float) and not (math.isfinite(value) and abs(value) <= _LARGEST):
        return f"a number of at most {_LARGEST:,}"
    if field not in KNOWN or isinstance(value, Formula):
        return None
    if field in CONDITIONS:
        return None if isinstance(value, bool) else "true or false"
    if field not in NUMBERS:
        return None if isinstance(value, str) or (value is None and field == "race") else "a text"
    return _misfit_of_a_figure(field, value)


def _misfit_of_a_figure(field: str, value: object) -> str | None:
    # Only the edition can tell whether it has an armor of that name.
    if value is None or (field == "physical_armor" and isinstance(value, str) and value[:1].isalpha()):
        return None
    if type(value) is not int:
        return "a step, as a whole number" if field in STEPS else "a whole number"
    least = 1 if field in ATTRIBUTE_VALUES else 0
    return f"a number of {least} or more" if value < least and (field in COUNTS or field not in STEPS) else None


def read_cell(field: str, value: object, siblings: Container[str]) -> object:
    """A scalar from outside as a field's value."""
    written = value
    if isinstance(value, str):
        value = read_text(field, value, siblings)
    elif isinstance(value, float) and value.is_integer():
        value = int(value)
    if field in CONDITIONS and type(value) is int and value in (0, 1):
        value = bool(value)
    if needs := misfit(field, value):
        shown = "so large a number" if type(written) is int and abs(written) > _LARGEST else shorten(repr(written))
        raise Error("file", f"`{shorten(field)}` cannot be {shown}: it takes {needs}.", _hint(field, written))
    return value


def _hint(field: str, written: object) -> str:
    if field in STEPS and isinstance(written, str) and re.search(r"(?i)(?<![a-z])[dw]\d", written):
        return "Write the step's number, such as `8` or `8/2D6`."
    return "Write a number, a formula such as `dex + 5`, or NA." if field in NUMBERS else "Change it, or leave it out."
