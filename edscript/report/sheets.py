"""A character as a compact sheet, and a list of them as the fight's tracker."""

from edscript.report.lines import Line, Look, Part, clip, columns, flow, one_line
from edscript.rules.edition import CONDITIONS
from edscript.runtime.kinds import number_text
from edscript.runtime.views import SheetView
from edscript.sheets.names import ATTRIBUTES
from edscript.text import plural

_SECTIONS = {
    "Defense": {"physical_defense": "physical", "mystic_defense": "mystic", "social_defense": "social"},
    "Armor": {"physical_armor": "physical", "mystic_armor": "mystic"},
    "Health": {
        "unconsciousness_rating": "unconscious at",
        "death_rating": "dead at",
        "wound_threshold": "wound at",
        "knockdown": "knockdown",
        "recovery_step": "recovery",
        "recovery_tests": "tests a day",
        "recovery_used": "used",
    },
}
_IN_THE_HEADING = {"damage_taken", "wounds", "karma_points", "wounds_healed_today", *CONDITIONS}
_BAR = 10


def scalar_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(scalar_text, value))}]"
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return number_text(value) if isinstance(value, int | float) else str(value)


def _entry(sheet: SheetView, field: str, label: str) -> str:
    text = f"{label} {one_line(scalar_text(sheet.fields[field]))}"
    if field in sheet.dice:
        text += f"/{sheet.dice[field]}"
    if value := sheet.fields.get(f"{field}_value") if field in ATTRIBUTES else None:
        text += f" (value {value})"
    return f"{text} ({sheet.strains[field]} strain)" if field in sheet.strains else text


def _status(sheet: SheetView, look: Look) -> list[Part]:
    """A health bar, the damage, wounds, karma and conditions."""
    fields = sheet.fields
    taken, wounds, karma = fields.get("damage_taken") or 0, fields.get("wounds") or 0, fields.get("karma_points")
    rating = fields.get("unconsciousness_rating") or fields.get("death_rating")
    health, damage = ("", ""), str(taken)
    if isinstance(rating, int) and rating > 0 and isinstance(taken, int):
        share = max(0.0, 1 - taken / rating)
        # The bar is only full when unhurt, and only empty when down.
        left = min(_BAR - (taken > 0), max(share > 0, round(share * _BAR)))
        full, empty = "█░" if look.unicode else "#."
        health, damage = ("good" if share > 0.5 else "bad", full * left + empty * (_BAR - left)), f"{taken}/{rating}"
    held = [sheet.state] if sheet.state else [name.replace("_", " ") for name in CONDITIONS if fields[name] is True]
    return [
        health,
        ("", damage),
        ("", plural(wounds, "wound") if isinstance(wounds, int) and wounds else ""),
        ("", "" if karma is None else f"{karma} karma"),
        ("bad" if sheet.state else "warn", ", ".join(held)),
    ]


def sheet_lines(sheet: SheetView, look: Look) -> list[Line]:
    health, (_, damage), *rest = _status(sheet, look)
    lines = columns([[("bold", one_line(sheet.name)), health, ("", f"{damage} damage"), *rest]], indent="")
    placed = {field for labels in _SECTIONS.values() for field in labels} | _IN_THE_HEADING
    placed |= {f"{attribute}{suffix}" for attribute in ATTRIBUTES for suffix in ("", "_value")}
    sections = {
        "Steps": {field: field for field in ATTRIBUTES},
        **_SECTIONS,
        "Other": {field: field for field in sheet.fields if field not in placed},
    }
    for title, labels in sections.items():
        entries = [_entry(sheet, field, label) for field, label in labels.items() if field in sheet.fields]
        rows = flow([f"{entry}," for entry in entries[:-1]] + entries[-1:], " ", look.width - 11)
        lines += [[("dim", f"  {'' if at else title:<9}"), ("", row)] for at, row in enumerate(rows)]
    return lines


def tracker_lines(sheets: list[SheetView], look: Look) -> list[Line]:
    rows = [
        [("dim" if sheet.state else "bold", clip(sheet.name, look.width // 4)), *_status(sheet, look)]
        for sheet in sheets
    ]
    return columns(rows, right=[2, 4], indent="")
