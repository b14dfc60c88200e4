"""Characters as `character` blocks, which load again as the same characters."""

from edscript.dice.notation import Dice
from edscript.errors import Error
from edscript.rules.levels import Level
from edscript.runtime import fields
from edscript.runtime.kinds import kind_of, number_text, step_text
from edscript.runtime.run import Run
from edscript.runtime.values import Items, Step, Value
from edscript.sheets.formula import Formula
from edscript.sheets.names import ATTRIBUTE_VALUES
from edscript.sheets.sheet import Sheet
from edscript.text import printable, quoted


def _literal(value: Value) -> str:
    if isinstance(value, Level | Dice):
        return str(value)
    if isinstance(value, str):
        return quoted(value)
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        from decimal import Decimal  # spells a fraction in full, with no exponent

        return number_text(value) if isinstance(value, int) else format(Decimal(repr(value)), "f")
    if isinstance(value, Items):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, Step):
        return f"talent({step_text(value)}, strain = {value.strain})" if value.strain else step_text(value)
    raise Error("file", f"A field that holds {kind_of(value)} cannot be printed as a block.", "Use the file as it is.")


def character_block(run: Run, name: str, sheet: Sheet) -> str:
    lines = [f"character {name} {quoted(sheet.name)} {{"]
    for field, value in sheet.figures.items():
        attribute = field.removesuffix("_value")
        if field in ATTRIBUTE_VALUES and type(value) is int and attribute not in sheet.figures:
            lines.append(f"  {attribute} = attribute({value})")
        elif isinstance(value, Formula):
            lines.append(
                f"  {field} = {_literal(fields.raw(run, sheet, field)) if value.captured else printable(value.text)}"
            )
        elif field != "name":
            lines.append(f"  {field} = {_literal(value)}")
    return "\n".join([*lines, "}"])
