"""Warnings for what a sheet names, where the edition adds less for it than its owner may expect."""

from collections.abc import Callable, Iterator, Mapping

from edscript.base.errors import Error, Span, shorten, suggest
from edscript.base.journal import ABSENT
from edscript.earthdawn.editions.edition import Edition
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets.armor import lack_of
from edscript.earthdawn.sheets.cells import NONE_WORDS
from edscript.earthdawn.sheets.derived import SOURCES
from edscript.earthdawn.terms.fields import DEFENSES, DISCIPLINES, WORN_ARMOR
from edscript.lang.values.sheet import Sheet


def _has(sheet: Sheet, field: str) -> bool:
    return sheet.stored(field) is not ABSENT


def _shield(edition: Edition, sheet: Sheet) -> Iterator[Error]:
    name = sheet.stored("shield")
    if isinstance(name, str) and name.lower() not in ("", *NONE_WORDS) and (lack := lack_of(edition, "shields", name)):
        yield Error("name", f"{lack.message} Nothing is added for it.", lack.hint)


def _armor(edition: Edition, sheet: Sheet) -> Iterator[Error]:
    race, name, figure = sheet.stored("race"), sheet.stored(WORN_ARMOR), sheet.stored("physical_armor")
    name = figure if isinstance(figure, str) else name
    if isinstance(race, str) and isinstance(name, str) and (figure is ABSENT or figure is name):
        people, armor = edition.row("races", race), edition.row("armor", name)
        if people and armor and people.get("living_armor_only") and not armor.get("living"):
            message = f"Only living armor adds to the physical armor of this race, and {armor['name']} is not living."
            yield Error("value", message, "To count it all the same, give `armor` as a number.")


def _disciplines(edition: Edition, sheet: Sheet) -> Iterator[Error]:
    works_out_health = not _has(sheet, "unconsciousness_rating") and (_has(sheet, "tou_value") or _has(sheet, "tou"))
    works_out_defense = any(_has(sheet, SOURCES[field]) and not _has(sheet, field) for field in DEFENSES)
    for field, circle_field in DISCIPLINES:
        name, circle = sheet.stored(field), sheet.stored(circle_field)
        if not isinstance(name, str) or circle is ABSENT:
            continue
        known = edition.table("durability")
        if field == "discipline" and works_out_health and known and not edition.row("durability", name):
            message = f"The {edition.name} table has no Durability for {shorten(name)!r}, so none is added."
            yield Error("name", message, suggest(name.lower(), known, "Put `uncon` and `death` on the sheet."))
        if works_out_defense and type(circle) is int:
            yield from _circle_bonuses(edition, name, circle)


def _circle_bonuses(edition: Edition, discipline: str, circle: int) -> Iterator[Error]:
    table, rows = edition.table("circle_bonuses"), edition.circle_bonuses(discipline)
    remedy = "Put the defenses on the sheet, or add rows to house rules as `[circle_bonuses.NAME]`."
    last = max(rows.values(), key=lambda row: row["circle"], default=None)
    if last and last["circle"] < circle and last["mark"] != "house":
        message = f"The {edition.name} bonuses for {last['discipline']} end at circle {last['circle']}"
        yield Error("value", f"{message}, so nothing is added for the circles above.", remedy)
    elif not last and table and circle > 1:
        message = f"The {edition.name} table has no circle bonuses for {shorten(discipline)!r}, so none are added."
        known = dict.fromkeys(row["discipline"].lower() for row in table.values())
        yield Error("name", message, suggest(discipline.lower(), known, remedy))


# What to look at when each field is given or changed.
CHECKS: dict[str, Callable[[Edition, Sheet], Iterator[Error]]] = {
    "shield": _shield,
    **dict.fromkeys((WORN_ARMOR, "physical_armor"), _armor),
    **{field: _disciplines for pair in DISCIPLINES for field in pair},
}


def warn(run: GameRun, sheet: Sheet, places: Mapping[str, Span | None]) -> None:
    """Run the checks for these fields. Each check runs once, and warns at the first of its fields."""
    done = set()
    for field, span in places.items():
        if CHECKS[field] not in done:
            done.add(CHECKS[field])
            for doubt in CHECKS[field](run.play.edition, sheet):
                run.spend(500)
                run.warn(Error(doubt.kind, doubt.message, doubt.hint, span))
