"""The command line's words and options. Not argparse, since `-2` and `-wounds` among the words are source."""

import os
import re
from itertools import pairwise

from edscript.base.errors import shorten, suggest
from edscript.base.text import quoted, series
from edscript.earthdawn.editions.reading import is_file_name
from edscript.earthdawn.editions.schema import BUILT_IN
from edscript.table.session import REGISTRY

HELP = """\
edscript: Earthdawn's tests, lookups, fights and odds, in table talk

  edscript                                     the prompt; `help` there gives a tour
  edscript test step 12+3 vs 10 targets 6      roll a test
  edscript step 12 vs 10 with karma            its exact chances, without rolling
  edscript rule knockdown                      look up a rule
  edscript -c party.csv damage str+weapon      roll for a character
  edscript night.eds -e "ambush(6)"            run files, then more source
  edscript check FILE...                       find every mistake, without rolling
  edscript import FILE...                      print characters as `character` blocks
  edscript serve                               answer JSON lines on standard input
  edscript lsp                                 the language server, for an editor

Options:
  -e SOURCE          source to run after the files; may repeat
  -i                 then open the prompt
  -c FILE            load characters; may repeat; the first one is in use
  --set NAME=VALUE   a binding, or a field of the first character; may repeat
  --edition NAME     1e (the default), 2e, classic, 3e, 4e, or a house-rules file
  --seed N           repeatable dice
  --dice 8,6,2       these faces, in order, for the whole run
  --state FILE       keep characters and variables from run to run
  --log FILE         append a Markdown record, with the seed that replays it
  --json             print one JSON object, also for an error
  --quiet            print only `say` and values
  -h, --help         this text
  --version          the version

A file named `-` is standard input. Put source that holds > < * ( ) or ; in double quotes.
Exit status: 0 it ran, 1 a mistake in a script or file, 2 a wrong call, 130 interrupted.
"""

DATA_FILES = (".csv", ".tsv", ".json", ".toml", ".xml", ".xlsx")
_FLAGS = ("-i", "--json", "--quiet", "-h", "--help", "--version")
_WITH_VALUE = ("-e", "-c", "--set", "--edition", "--seed", "--dice", "--state", "--log")
_REPEATABLE = ("-e", "-c", "--set")
_COMMANDS = {
    "check": ("-c", "--set", "--edition", "--json", "--quiet"),
    "import": ("--edition", "--json"),
    "serve": ("--edition", "--json"),
}


class WrongCall(Exception):
    """A message and a hint."""


class Options:
    def __init__(self, arguments: list[str]) -> None:
        self.arguments = arguments
        is_for_editor = _is_for_editor(arguments)
        given, words = _split([each for each in arguments if each != "--stdio"] if is_for_editor else arguments)
        self.flags = {option for option in _FLAGS if option in given}
        self.json, self.quiet, self.interactive = (flag in given for flag in ("--json", "--quiet", "-i"))
        self.expressions, self.sheets = given.get("-e", []), _expanded(given.get("-c", []))
        self.edition, self.state, self.log = (given.get(name, [None])[0] for name in ("--edition", "--state", "--log"))
        self.settings = dict(map(_setting, given.get("--set", [])))
        self.seed = _numbers("--seed", given["--seed"][0], r"-?[0-9]{1,30}")[0] if "--seed" in given else None
        self.dice = (
            _numbers("--dice", given["--dice"][0], r"[0-9]{1,9}([, ]+[0-9]{1,9})*|") if "--dice" in given else None
        )
        self.command = words.pop(0) if words and (words[0] in _COMMANDS or is_for_editor) else ""
        self.files = _expanded(words if self.command else _take_files(words))
        self.source = "" if self.command else _as_source(words)
        self._check(given)

    def without(self, *options: str) -> list[str]:
        """The arguments less these options and their values."""
        kept: list[str] = []
        rest = iter(self.arguments)
        for argument in rest:
            if argument == "--":
                return [*kept, argument, *rest]
            words = [argument, next(rest)] if argument in _WITH_VALUE else [argument]
            if argument.partition("=")[0] not in options:
                kept += words
        return kept

    def _check(self, given: dict[str, list[str]]) -> None:
        if self.flags & {"-h", "--help", "--version"}:
            return
        if self.edition is not None and not is_file_name(self.edition) and self.edition.lower() not in BUILT_IN:
            raise WrongCall(
                f"There is no edition `{shorten(self.edition)}`.", f"The editions are {series([*BUILT_IN])}."
            )
        if self.json and self.interactive:
            raise WrongCall("`--json` and `-i` do not go together.", "For JSON line by line, use `edscript serve`.")
        inputs = [os.path.realpath(path) for path in (*self.files, *self.sheets, self.edition, self.state) if path]
        if self.log and (os.path.realpath(self.log) in inputs or self.log.lower().endswith((".eds", *DATA_FILES))):
            raise WrongCall(
                f"The log would be written into {self.log}.", "Give it a file of its own: `--log night.md`."
            )
        if self.command in ("", "lsp"):
            return
        for option in given.keys() - _COMMANDS[self.command]:
            raise WrongCall(f"`{self.command}` takes no `{option}`.", f"It takes {series([*_COMMANDS[self.command]])}.")
        if bool(self.files) == (self.command == "serve"):
            usage = "edscript serve" if self.files else f"edscript {self.command} FILE..."
            raise WrongCall(
                f"`{self.command}` takes {'no' if self.files else 'one or more'} files.", f"Write `{usage}`."
            )


def _is_for_editor(arguments: list[str]) -> bool:
    """`lsp` is the command only as the first word, and alone. Anywhere else it is a script's own name."""
    options = r"lsp(\0--stdio|\0--edition[\0=][^\0]*)*"
    return arguments[:1] == ["lsp"] and bool(re.fullmatch(options, "\0".join(arguments)))


def _split(arguments: list[str]) -> tuple[dict[str, list[str]], list[str]]:
    given: dict[str, list[str]] = {}
    words: list[str] = []
    rest = iter(arguments)
    for argument in rest:
        name, equals, value = argument.partition("=") if argument.startswith("--") else (argument, "", "")
        if argument == "--":
            words += rest
        elif name in _WITH_VALUE:
            if not equals and (value := next(rest, "\0")) == "\0":
                raise WrongCall(f"`{name}` needs a value after it.", "`edscript --help` shows how.")
            if name in given and name not in _REPEATABLE:
                raise WrongCall(f"`{name}` is given twice.", "Keep one of them.")
            given.setdefault(name, []).append(value)
        elif argument in _FLAGS:
            given[argument] = []
        elif re.match("--[a-zA-Z]|-[a-zA-Z]$", argument) or (not words and re.fullmatch("-[a-zA-Z]+", argument)):
            hint = suggest("--" + name.lstrip("-"), (*_FLAGS, *_WITH_VALUE), "`edscript --help` lists the options.")
            raise WrongCall(f"There is no option `{shorten(argument)}`.", hint)
        else:
            words.append(argument)
    return given, words


def _numbers(option: str, text: str, pattern: str) -> list[int]:
    text = text.strip(" []")
    if not re.fullmatch(pattern, text):
        example = "7" if option == "--seed" else "8,6,2"
        raise WrongCall(f"`{option}` cannot be `{shorten(text)}`.", f"It takes whole numbers: `{option} {example}`.")
    return [int(number) for number in text.replace(",", " ").split()]


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not re.search(r"\w", name) or not value.strip():
        raise WrongCall(f"`--set` cannot be `{shorten(text)}`.", "It takes a name and a value: `--set str=6`.")
    if "." in name:
        mark = "'" if '"' in value else '"'  # cmd knows only double quotes
        hint = f"For another, use `-e {mark}{name} = {value}{mark}`."
        raise WrongCall("`--set` only reaches the first character.", hint)
    return name.strip(), value.strip()


def _take_files(words: list[str]) -> list[str]:
    """Move the leading words that name files out of the list."""
    files = []
    while words and words[0].lower() not in REGISTRY.words.reserved:
        word = words[0]
        is_named_so = word.lower().endswith((".eds", ".txt")) and word.split()[0].lower() not in REGISTRY.words.reserved
        if not (word == "-" or is_named_so or (os.path.exists(word) and not os.path.isdir(word))):
            break
        files.append(words.pop(0))
    return files


def _expanded(names: list[str]) -> list[str]:
    """Windows' shells leave `*.eds` to the program. A pattern that matches nothing stays, to be reported."""
    files = []
    for name in names:
        matches = []
        if ("*" in name or "?" in name) and not os.path.exists(name):
            import glob

            matches = sorted(glob.glob(name.replace("[", "[[]")))
        files += matches or [name]
    return files


def _as_source(words: list[str]) -> str:
    """The shell has taken the quotes off `for "Climb the wall"` and `load "party.csv"`, so they go back on."""
    source = words[:1]
    for before, word in pairwise(words):
        is_text = before.lower() in ("load", "include") or (before.lower() in ("for", "say") and " " in word)
        source.append(quoted(word).replace("{{", "{").replace("}}", "}") if is_text and '"' not in word else word)
    return " ".join(source)
