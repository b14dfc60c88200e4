"""Two figures for one field: an attribute's value and step, `17 (7)`, or a talent's rank and step, `5 (12)`."""

import re

from edscript.dice.notation import read_dice
from edscript.earthdawn.terms.fields import ATTRIBUTES
from edscript.readers.draft import Draft
from edscript.readers.labels import talent_attributes
from edscript.readers.stat_lines import DICE

_TWO_FIGURES = re.compile(
    rf"(?i)(?:rank |value )?(\d\d?)(?:/{DICE})?(?: ?[(\[/] ?| )"
    rf"(step|rank|value)?:? ?(\d\d?)(?:[/:, ]+{DICE})?[)\]]?(?:[/: ]+{DICE})?\.?"
)


def _step_for(value: int) -> int:
    """Every edition has this rule."""
    return (value + 2) // 3 + 1


def _match(field: str, text: str) -> re.Match[str] | None:
    """The dice of an attribute stand for the second figure where they are far too few for the first: `17 (D12)`."""
    found = re.fullmatch(r"(\d\d) ?[(/] ?([1-4]?[dD](?:[468]|1[02])(?:\+[dD][468])?)\)?", text)
    if found and field in ATTRIBUTES and (dice := read_dice(found[2])) and int(found[1]) > dice.mean + 3:
        text = f"{found[1]} ({round(dice.mean)})"
    return _TWO_FIGURES.fullmatch(text.strip())


def step_and_base(draft: Draft, field: str, text: str) -> tuple[int, int] | None:
    """The step, and the value or rank that it comes from, where the text says which is which or the rules show it."""
    found = _match(field, text)
    if not found:
        return None
    first, second = int(found[1]), int(found[3])
    if found[2]:
        return (second, first) if found[2].lower() == "step" else (first, second)
    low, high = sorted((first, second))
    if field in ATTRIBUTES:
        return (low, high) if _step_for(high) == low else None
    # A talent's step is its rank plus an attribute's step. For a talent that the rules lack, any attribute will do.
    for attribute in talent_attributes(field) or ATTRIBUTES:
        written = str(draft.cells.get(attribute, " ")[0])
        step = (step_and_base(draft, attribute, written) or written.partition("/"))[0]
        if str(step) == str(high - low):
            return high, low
    return None


def has_two_figures(draft: Draft, field: str, text: str) -> bool:
    found = _match(field, text)
    if found and field in ATTRIBUTES:  # The step of `7 (9)` is 7, whatever the 9 may be.
        return int(found[1]) > int(found[3]) or bool(step_and_base(draft, field, text))
    return bool(found and (field in draft.talents or talent_attributes(field)))


def read_two_figures(draft: Draft) -> None:
    for field, (text, where) in [*draft.cells.items()]:
        if not isinstance(text, str) or not has_two_figures(draft, field, text):
            continue
        base = "value" if field in ATTRIBUTES else "rank"
        if figures := step_and_base(draft, field, text):
            draft.cells[field] = figures[0], where
            draft.cells.setdefault(f"{field}_{base}", (figures[1], where))
        else:
            message = f"`{field}` has two figures, {text!r}, which by the rules are not a {base} and its step."
            draft.leave_out(field, message, "Write the step alone.", where)
