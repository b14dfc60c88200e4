"""`--log`: a Markdown record of the game."""

import os
import re
import shlex
import sys
import time
from collections.abc import Callable

from edscript.base.errors import Error, Source
from edscript.base.markup import escape, printable, verbatim
from edscript.base.text import reason
from edscript.lang.values.events import Entry, Notice, Said
from edscript.report.as_markdown import block
from edscript.report.lines import one_line

_MOST_HELD = 1_000


def _for_bash(word: str, encode: Callable[[str], bytes] = os.fsencode) -> str:
    if word.replace("\n", "").isprintable():
        return shlex.quote(word)
    # What cannot be seen would not survive copying, so it goes as its bytes.
    pieces = [
        char if char.isprintable() and char not in "\\'!" else "".join(f"\\x{byte:02x}" for byte in encode(char))
        for char in word
    ]
    return f"$'{''.join(pieces)}'"


def _for_cmd(word: str) -> str:
    if re.fullmatch(r"[\w./:\\-]+", word):
        return word
    # A quote is doubled, since cmd would take \" for the end. Backslashes are special only before a quote.
    return '"' + re.sub(r'(\\+)("|\Z)', r"\1\1\2", word).replace('"', '""') + '"'


def _suits_cmd(word: str) -> bool:
    """Quotes hold no line break in cmd, and do not make these signs plain text both there and in PowerShell."""
    return word.isprintable() and not re.search("[%!$`“”„]", word)


def _replay(words: list[str], piped: str | None) -> tuple[str, str]:
    """The shell that the command is written for, and the command."""
    if sys.platform == "win32" and piped is None and all(map(_suits_cmd, words)):
        return "cmd", " ".join(map(_for_cmd, words))
    pipe = "" if piped is None else f"printf %s {_for_bash(piped, str.encode)} | "
    return "bash", pipe + " ".join(map(_for_bash, words))


def _spelt_out(source: str) -> str:
    """Control characters as the escapes that mean them. A lone backslash before one is doubled, to stay itself."""
    source = re.sub(r"\\(\S)", lambda pair: "\\" * (printable(pair[1]) != pair[1]) + pair[0], source)
    # White space stays, since it can stand outside a text, where there are no escapes.
    return re.sub(r"\S+", lambda word: printable(word[0]), source)


class Log:
    def __init__(self, path: str, edition: Callable[[], str]) -> None:
        """`edition` gives the name of the one in force."""
        self.path = path
        self._edition = edition
        self._named = ""  # the edition that the log last named
        # A section's heading waits for the first roll or the end of the run, since a script may yet choose the edition.
        self._heading: Callable[[str], str] | None = None
        self._held: list[str] = []
        try:
            self._file = open(path, "a", encoding="utf-8", errors="backslashreplace")  # noqa: SIM115 - open while we run
        except (OSError, ValueError) as error:
            raise self._failure(error) from None

    def _failure(self, error: Exception) -> Error:
        return Error("file", f"Cannot write the log {self.path}: {reason(error)}.", "Check its folder and the disk.")

    def _write(self, text: str, *, flush: bool = False) -> None:
        try:
            self._file.write(text)
            if flush:
                self._file.flush()
        except OSError as error:
            raise self._failure(error) from None

    def open_section(self, title: str, words: list[str], seed: int, piped: str | None, *, has_state: bool) -> None:
        needs = ", from the state as it was then" if has_state else ""
        shell, command = _replay(["edscript", "--seed", str(seed), *words], piped)
        start = f"\n## {time.strftime('%Y-%m-%d %H:%M')}: {escape(one_line(title)[:80])}\n\n"
        end = f"seed {seed}. To replay it in {shell}{needs}:\n\n{verbatim(command, shell)}\n\n"
        self._heading = lambda edition: f"{start}Edition {edition}, {end}"

    def _name_edition(self) -> None:
        edition = self._edition()
        if heading := self._heading:
            self._heading = None
            self._write(heading(escape(edition)) + "".join(self._held), flush=True)
            self._held.clear()
        elif edition != self._named:
            self._write(f"\nEdition {escape(edition)} from here on.\n\n")
        self._named = edition

    def typed(self, source: str) -> None:
        text = _spelt_out(Source(source).text)
        # A code span cannot hold a backtick, and shows any white space as one space.
        is_simple = "`" not in text and text == " ".join(text.split())
        self._write(f"\n`{text}`\n\n" if is_simple else f"\n{verbatim(text)}\n\n")

    def show(self, entry: Entry) -> None:
        text = block(entry, "- ") + "\n"
        if self._heading and isinstance(entry, Said | Notice) and len(self._held) < _MOST_HELD:
            self._held.append(text)
        else:
            self._name_edition()
            self._write(text)

    def remark(self, text: str) -> None:
        self._write(f"\n*{escape(one_line(text))}*\n", flush=True)

    def flush(self) -> None:
        self._name_edition()
        self._write("", flush=True)
