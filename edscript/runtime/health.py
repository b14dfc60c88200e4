"""The state a character is in: conditions, wounds and the damage that it has taken."""

from edscript.errors import Error
from edscript.rules.edition import CONDITIONS, Condition
from edscript.runtime import fields
from edscript.runtime.kinds import settled
from edscript.runtime.results import Change
from edscript.runtime.run import Run
from edscript.runtime.values import Overkill
from edscript.sheets.sheet import Sheet
from edscript.text import plural

_TROUBLES = (*CONDITIONS, "wounds", "damage_taken")
_ACTION_TESTS = ("test", "attack", "knockdown")


def is_untroubled(sheet: Sheet) -> bool:
    return sheet.values.keys().isdisjoint(_TROUBLES) and sheet.figures.keys().isdisjoint(_TROUBLES)


def conditions(run: Run, sheet: Sheet) -> list[tuple[str, Condition]]:
    """Those that hold, each with its name as it is printed."""
    values, figures = sheet.values, sheet.figures
    if values.keys().isdisjoint(CONDITIONS) and figures.keys().isdisjoint(CONDITIONS):
        return []
    return [
        (name.replace("_", " "), condition)
        for name, condition in run.edition.conditions.items()
        if (name in values or name in figures) and fields.raw(run, sheet, name)
    ]


def state(run: Run, sheet: Sheet) -> str:
    """ "dead", "unconscious", or "" for one who can act."""
    if fields.has_reached(run, sheet, "death_rating"):
        return "dead"
    return "unconscious" if fields.has_reached(run, sheet, "unconsciousness_rating") else ""


def must_be_able(run: Run, sheet: Sheet) -> None:
    if unable := state(run, sheet):
        hint = f"Check first, with `if {fields.handle(sheet)}.conscious {{ ... }}`."
        raise Error("value", f"{fields.title(sheet)} is {unable} and cannot act.", hint)


def penalties(run: Run, sheet: Sheet, kind: str) -> tuple[Change, ...]:
    """What wounds and conditions do to the step of one kind of roll."""
    changes = []
    wounds = 0 if kind == "recovery" else fields.figure(run, sheet, "wounds")
    if wounds and (penalty := run.edition.wound_penalty(wounds)):
        changes.append((-penalty, f"for {plural(wounds, 'wound')}"))
    for name, condition in conditions(run, sheet):
        is_hindered = kind in _ACTION_TESTS and not (kind == "knockdown" and condition.spares_knockdown)
        if amount := condition.rolls + (condition.tests if is_hindered else 0):
            changes.append((amount, name))
    return tuple(changes)


def count(run: Run, sheet: Sheet, field: str, change: int) -> int:
    """Change one of a sheet's counters, and give its new number."""
    number = int(settled(run, (fields.figure(run, sheet, field) or 0) + change))
    run.journal.set(sheet, field, number)
    return number


def take_strain(run: Run, sheet: Sheet, strain: int) -> str:
    """Gives the note for the printed line."""
    settings, note = run.edition.settings, f"{strain} strain"
    if not settings["strain.ignores_armor"]:
        strain = max(0, strain - (fields.figure(run, sheet, "physical_armor") or 0))
        note += f", {strain} after armor"
    if not isinstance(sheet.stored("damage_taken"), Overkill):
        count(run, sheet, "damage_taken", strain)
    threshold = fields.rating(run, sheet, "wound_threshold") if settings["strain.can_wound"] else None
    if type(threshold) is int and strain >= max(threshold, 1):
        count(run, sheet, "wounds", 1)
        note += ", a wound"
    unable = state(run, sheet)
    return f"{note}, now {unable}" if unable else note
