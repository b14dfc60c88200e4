"""Armor that a sheet gives by name.

The name moves from `physical_armor` to `worn_armor`. So when play or an effect changes the figure, the mystic armor and
the initiative penalty still follow from the name. A name stands in `physical_armor` itself only to hide a number that
the sheet was made with.
"""

from edscript.base.errors import Error, Span, nearest, shorten
from edscript.base.journal import ABSENT
from edscript.earthdawn.editions.edition import Edition
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets import fields
from edscript.earthdawn.sheets.health import change
from edscript.earthdawn.terms.fields import NO_ARMOR, WORN_ARMOR
from edscript.lang.values.sheet import Figures, Sheet

_REMEDIES = {
    "armor": "Give its number, as in `armor = 5`",
    "shields": "Count it in the sheet's own figures",
}


def lack_of(edition: Edition, table: str, name: object) -> Error | None:
    """What to say of an armor's or a shield's name, if the edition's table lacks it."""
    if not isinstance(name, str) or name == NO_ARMOR or edition.row(table, name):
        return None
    noun, names = table.removesuffix("s"), [row["name"].lower() for row in edition.table(table).values()]
    hint = f"{_REMEDIES[table]}, or add a row to house rules as `[{table}.NAME]`."
    if not names:
        return Error("name", f"There is no table of {table} in {edition.name} to give {shorten(name)!r} figures.", hint)
    spellings = {each: full for full in names for each in (full.removesuffix(f" {noun}"), f"{full} {noun}", full)}
    meant = nearest(name.lower(), spellings)
    hint = f'Did you mean "{spellings[meant]}"?' if meant else f"`rule {table}` lists the names. {hint}"
    return Error("name", f"The {edition.name} table has no {noun} {shorten(name)!r}.", hint)


def _naming_field(sheet: Sheet) -> str:
    """Where a new sheet names its armor. Beside a number, `worn_armor` may be any text."""
    return "physical_armor" if "physical_armor" in sheet.figures else WORN_ARMOR


def leave_out_if_unknown(run: GameRun, sheet: Sheet, span: Span) -> None:
    """A file loads without a field that cannot be read."""
    field = _naming_field(sheet)
    if lack := lack_of(run.play.edition, "armor", sheet.figures.get(field)):
        name, (source, start, _) = sheet.figures.pop(field), span
        run.spend(500 + len(source.text) // 1000)
        # The reader keeps only the place of the whole character, so the name's own line is looked up again.
        at = source.text.find(name, start)
        message = f"`{field}` cannot be {shorten(name)!r}. {lack.message} It is left out."
        run.warn(Error("file", message, lack.hint, span if at < 0 else source.line_at(at)))


def put_on(run: GameRun, sheet: Sheet, *, in_place: bool = False) -> None:
    """Check the name of a new sheet's armor, and move it to `worn_armor` unless it is to stay in place."""
    field = _naming_field(sheet)
    name = sheet.figures.get(field)
    if lack := lack_of(run.play.edition, "armor", name):
        raise lack
    if isinstance(name, str) and not in_place:
        run.journal.set(Figures(sheet), "physical_armor", ABSENT)
        run.journal.set(Figures(sheet), WORN_ARMOR, name)


def change_in_play(run: GameRun, sheet: Sheet, field: str, value: object) -> None:
    """A name puts that armor on, and `none` takes a named one off. A number changes the one figure."""
    worn, stored = fields.derivation(run, sheet).armor_name(), sheet.stored("physical_armor")
    if not (field == WORN_ARMOR or isinstance(value, str) or (value is None and worn)):
        if isinstance(stored, str):
            change(run, sheet, WORN_ARMOR, worn)
        change(run, sheet, field, value)
        return
    keeps_number = field == WORN_ARMOR and stored is not ABSENT and not isinstance(stored, str)
    if not keeps_number and (lack := lack_of(run.play.edition, "armor", value)):
        raise lack
    change(run, sheet, WORN_ARMOR, value)
    if stored is not ABSENT and not keeps_number:
        change(run, sheet, "physical_armor", value if isinstance(value, str) else NO_ARMOR)
