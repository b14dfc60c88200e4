"""Parsing on after a mistake, so that `check` can report them all."""

import re
from typing import NamedTuple

from edscript.base.errors import Error, Source
from edscript.base.limits import Limits, exceeded
from edscript.base.text import fold
from edscript.lang.syntax import tree
from edscript.lang.syntax.parser import Parser, Unfinished
from edscript.lang.syntax.scanner import SEPARATOR
from edscript.lang.syntax.vocabulary import Vocabulary

_MOST_MISTAKES = 200
_STRUCTURE = re.compile(r'["“„](?:[^"”\\\n]|\\.)*+["”]?|#.*|[\n;()\[\]{}]')
_FIRST_WORD = re.compile(r"\s*(\w*)")
_DEFINES = re.compile(r"(?i)\b(?:let|macro|table|character|effect|spell)\s+(\w+)|^\s*(\w+)\s*=")


class Salvage(NamedTuple):
    tree: tree.Block  # the statements that have no syntax error
    mistakes: list[Error]
    lost_names: set[str]  # what the other statements seem to define


def salvage(source: Source, limits: Limits, words: Vocabulary) -> Salvage:
    nothing = tree.Block((source, 0, 0), [])
    if len(source.text) > limits.source:
        return Salvage(nothing, [exceeded(limits, "source", nothing.span)], set())
    parser = Parser(source, limits, words)
    mistakes: dict[tuple[int | None, int | None], Error] = {}
    lost: set[str] = set()
    earlier: list[tree.Node] = []
    for _ in range(_MOST_MISTAKES):
        try:
            earlier += parser.finish().statements
            break
        except Error as error:
            mistakes.setdefault((error.line, error.column), error)
            if len(parser.values) == 2 and isinstance(parser.values[1], list):
                # A stray `}` has ended the script early.
                earlier += parser.values[1]
                parser = Parser(source, limits, words, parser.scanner.end)
                continue
            # Where a block is never closed, only the statements before it can be kept.
            to_top = isinstance(error, Unfinished) and "`{`" in error.message
            skipped = _resume(parser, to_top)
            lost |= {fold(found[1] or found[2]) for found in _DEFINES.finditer(skipped)}
    return Salvage(tree.Block(nothing.span, earlier), [*mistakes.values()], lost)


def _resume(parser: Parser, to_top: bool) -> str:
    """Drop the statement being parsed and move past its text, which is returned."""
    scanner, text = parser.scanner, parser.scanner.source.text
    # For each open block, the outermost first: the stack's height and the text's offset at its current statement.
    beginnings = [(1, parser.starts[0])]
    for height, (value, start) in enumerate(zip(parser.values[1:], parser.starts[1:], strict=True), 2):
        if value is None and text[start] in "\n;\u2028\u2029":
            beginnings[-1] = height, start + 1
        elif value == "{":
            beginnings.append((height, start + 1))
        elif value == "}":
            beginnings.pop()
    height, start = beginnings[0 if to_top else -1]
    del parser.states[height:], parser.values[height:], parser.starts[height:]
    scanner.brackets = [bracket for bracket in scanner.brackets if bracket[1] < start]
    if len(scanner.brackets) <= scanner.sheet_depth:
        scanner.sheet_depth = -1
    scanner.end = (
        len(text) if to_top else _end_of_statement(text, start, scanner.words, in_block=bool(scanner.brackets))
    )
    scanner.kind, scanner.sayings = SEPARATOR, []
    return text[start : scanner.end]


def _end_of_statement(text: str, start: int, words: Vocabulary, *, in_block: bool) -> int:
    braces = parentheses = 0
    for found in _STRUCTURE.finditer(text, start):
        mark = found[0]
        if mark == "}" and not braces and in_block:
            return found.start()
        braces = max(0, braces + (mark == "{") - (mark == "}"))
        parentheses += (mark in ("(", "[")) - (mark in (")", "]"))
        if mark in ("\n", ";") and not braces:
            following = _FIRST_WORD.match(text, found.end())
            word = following[1].lower() if following else ""
            if word != "else" and (parentheses <= 0 or word in words.reserved):
                return found.start()
    return len(text)
