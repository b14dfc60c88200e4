"""An entry while it is put together: its blocks, and what in them is less than sure."""

import re

from edscript.base.text import series, some_of, to_name
from edscript.earthdawn.editions.edition import Edition
from edscript.earthdawn.editions.schema import BUILT_IN
from edscript.lang.values.answers import Example, Grid

_DOUBTS = {"B": "From one source only (B)", "C": "Not checked against a source (C)"}


def base_of(edition: Edition) -> str:
    """The built-in edition whose entries apply. 2e is read as 1e, which its note says on every page."""
    base = edition.origin if edition.origin in BUILT_IN else str(edition.settings["extends"])
    return "1e" if base == "2e" else base


def marks_in(text: str) -> list[str]:
    return re.findall(r"\(([ABC])\)", text)


def paragraphs(text: str) -> list[str]:
    return [" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip()]


class Draft:
    def __init__(self, edition: Edition, title: str) -> None:
        self.edition = edition
        self.title = title
        self.blocks: list[str | Example | Grid] = []
        self.example = ""
        self.see_also: list[str] = []
        self.leans_on_1e = False
        self._keys: dict[str, list[str]] = {}
        self._definitions: dict[str, dict[str, str]] = {}
        self._rulings: dict[str, str] = {}

    def rests_on_key(self, mark: str, key: str) -> None:
        """`key` is what a house-rules file would set."""
        self._keys.setdefault(mark, []).append(f"`{key}`")

    def rests_on_definition(self, mark: str, usage: str, file: str) -> None:
        self._definitions.setdefault(mark, {})[f"`{usage}`"] = file

    def rests_on_note(self, mark: str, entry: str) -> None:
        """For what the engine does not apply, so that a house rule for it is only an entry."""
        self._rulings[mark] = f"`[rules.{to_name(entry)}]`"

    def closing(self) -> list[str]:
        lines = []
        for mark, doubt in _DOUBTS.items():
            ways = []
            if keys := self._keys.get(mark):
                ways.append(f"house rules can change {series([*dict.fromkeys(keys)])}")
            if definitions := self._definitions.get(mark):
                files = series([*dict.fromkeys(definitions.values())])
                ways.append(f"a script can redefine {some_of([*definitions], 5)} (in {files})")
            if ruling := self._rulings.get(mark):
                ways.append(f"a ruling of your own goes under {ruling}" + ("" if keys else " in house rules"))
            if ways:
                lines.append(f"{'; '.join([doubt, *ways])}.")
        if own := self._keys.get("house"):
            lines.append(f"House rule: {some_of([*dict.fromkeys(own)], 8)}.")
        if self.leans_on_1e and base_of(self.edition) == "classic":
            lines.append("Nothing was found for classic itself: this is what 1e has (C).")
        return [*lines, self.edition.note] if self.edition.note else lines
