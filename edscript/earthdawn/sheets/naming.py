"""How a message refers to a character."""

import re

from edscript.lang.values.sheet import Sheet


def title(sheet: Sheet) -> str:
    return sheet.name or "The sheet in use"


def handle(sheet: Sheet) -> str:
    """How a hint can refer to the character."""
    return (
        (sheet.name.lower() if re.fullmatch(r"(?:[^\W\d]+ ){1,4}\d+", sheet.name) else "C")
        if sheet.original
        else sheet.key or "me"
    )
