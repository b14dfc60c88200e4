"""Text to tokens. The parser says what can stand next, which decides whether a word is a keyword."""

import re
from collections.abc import Callable, Container
from typing import Any

from edscript.dice.notation import Dice, read_group
from edscript.errors import Error, Source, Span, locate
from edscript.limits import Limits, exceeded
from edscript.syntax.tables import END_OF_TEXT, KEYWORDS, TABLES, VERBS
from edscript.syntax.tree import Constant, Name, Node, Template
from edscript.text import fold

SEPARATOR = "_END"
QUOTES = '"“”„'
_AS_MEANT = {
    **dict.fromkeys("–−—‐‑", "-"),
    **{f"{dash}=": "-=" for dash in "–−—"},
    "×": "*",
    "÷": "/",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "…": "..",
}
_OPERATORS = sorted({*TABLES.literals, *_AS_MEANT} - KEYWORDS, key=len, reverse=True)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_GOES_ON = ({*TABLES.literals} - KEYWORDS - {*"()[]{}"}) | {"and", "or", "not", "in"}
# In `spot targets, 11` a clause's word is an argument.
_ALSO_ARGUMENTS = frozenset(("targets", "to", "given", "flat", "rolled", "against", "using"))

_PATTERNS = TABLES.patterns
_BLANK = f"(?:{_PATTERNS['SPACE']}|{_PATTERNS['COMMENT']})*+"
TOKEN = re.compile(
    f"{_BLANK}(?:(?P<DICE>{_PATTERNS['DICE']})|(?P<NAME>{_PATTERNS['NAME']})|(?P<NUMBER>{_PATTERNS['NUMBER']})"
    f"|(?P<operator>{'|'.join(map(re.escape, _OPERATORS))})|(?P<{SEPARATOR}>{_PATTERNS[SEPARATOR]})"
    f"|(?P<TEXT>[{QUOTES}])|(?P<end>\\Z)|(?P<other>(?s:.)))"
)
# These are compiled on first use, which most one-line runs never reach.
_ELSE_FOLLOWS = r"(?i)(?:\s|#[^\n]*)*+(?=else(?!\w))"
_NO_OPERAND = r"[ \t]*(?:[\n;,}#]|\Z)"
_NO_SUBJECT = r"[ \t]*(?:[^\w \t(\[]|\Z)"
_TEXT_PIECE = rf'[^{QUOTES}{{}}\\\n]+|\{{\{{|\}}\}}|\\u[0-9a-fA-F]{{4}}|\\["\\n]|(?s:.)|\Z'
_ESCAPES = {"{{": "{", "}}": "}", '\\"': '"', "\\\\": "\\", "\\n": "\n"}

# Parses the expression that starts at an offset, inside so many brackets; gives it and the offset after its `}`.
Filler = Callable[[int, int], tuple[Node, int]]


class Scanner:
    """After `advance`, `start` and `end` bound the token, and `value` is its node or, for a literal, its text."""

    def __init__(self, source: Source, limits: Limits, fill: Filler, start: int, depth: int) -> None:
        self.source = source
        self.limits = limits
        self.fill = fill
        self.start = self.end = start
        self.before = start  # where the token before this one ended
        self.depth = depth  # brackets open outside the text that this scanner fills in
        self.brackets: list[tuple[str, int]] = []
        self.sheet_depth = -1  # brackets open outside the character block, while inside one
        self.kind = SEPARATOR
        self.value: Any = None

    @property
    def span(self) -> Span:
        return self.source, self.start, self.end

    def advance(self, accepted: Container[str]) -> str:
        text = self.source.text
        while True:
            found: Any = TOKEN.match(text, self.end)
            kind: str = found.lastgroup
            self.start, self.end = start, end = found.span(kind)
            if kind != SEPARATOR or not self._line_goes_on():
                break
        if "WORDS" in accepted and kind not in (SEPARATOR, "TEXT", "end") and text[start] != "}":
            kind = self._words()
        elif kind == "NAME":
            self.value = word = fold(text[start:end])
            if word in KEYWORDS and word in accepted and self._is_keyword(word, accepted):
                kind = word
            else:
                self.value = Name((self.source, start, end), word)
        elif kind == "NUMBER":
            self.value = Constant((self.source, start, end), self._number(text[start:end]))
        elif kind == "operator":
            kind = self._operator(text[start:end])
        elif kind == SEPARATOR:
            self.value = None
        elif kind == "end":
            kind = END_OF_TEXT
        elif kind == "DICE":
            try:
                self.value = Constant(self.span, Dice((read_group(text[start:end]),)))
            except Error as error:
                raise locate(error, self.span) from None
        elif kind == "TEXT":
            self.value = self._text()
        self.kind = kind
        return kind

    def _line_goes_on(self) -> bool:
        text = self.source.text
        if text[self.start] == ";" or (self.depth and not self.brackets):
            return False
        if self.kind in _GOES_ON or (self.brackets and self.brackets[-1][0] != "{"):
            return True
        if self.kind == "}" and (blank := re.compile(_ELSE_FOLLOWS).match(text, self.end)):
            self.end = blank.end()
            return True
        return False

    def _is_keyword(self, word: str, accepted: Container[str]) -> bool:
        text, end = self.source.text, self.end
        if word == "step":
            return not text.startswith("(", end)
        if word == "vs":
            self.end += text.startswith(".", end)
        elif word == "character":
            self.sheet_depth = len(self.brackets)
        elif word in _ALSO_ARGUMENTS and "NAME" in accepted:
            return not re.compile(_NO_OPERAND).match(text, end)
        elif self.sheet_depth >= 0 and word in VERBS:
            # In a sheet's formula, `damage + 2` reads the field.
            return not re.compile(_NO_SUBJECT).match(text, end)
        return True

    def _words(self) -> str:
        found: Any = re.compile(_PATTERNS["WORDS"]).match(self.source.text, self.start)
        self.end = found.end()
        self.value = Constant(self.span, found[0].strip())
        return "WORDS"

    def _number(self, digits: str) -> int | float:
        number = (float(digits) if "." in digits else int(digits)) if len(digits) < 300 else None
        if number is None or number > self.limits.number:
            raise exceeded(self.limits, "number", self.span)
        return int(number) if number == int(number) else number

    def _operator(self, written: str) -> str:
        self.value = operator = _AS_MEANT.get(written, written)
        if operator in _CLOSERS:
            self.brackets.append((operator, self.start))
            if len(self.brackets) + self.depth > self.limits.nesting:
                raise exceeded(self.limits, "nesting", self.span)
        elif self.brackets and operator == _CLOSERS[self.brackets[-1][0]]:
            self.brackets.pop()
            if operator == "}" and len(self.brackets) == self.sheet_depth:
                self.sheet_depth = -1
        elif operator == "}" and self.depth and not self.brackets:
            return END_OF_TEXT
        return operator

    def _text(self) -> Node:
        source, opened = self.source, self.start
        text = source.text
        closers = '"' if text[opened] == '"' else QUOTES[:3]
        parts: list[Node] = []
        letters: list[str] = []
        at = self.end
        next_piece: Any = re.compile(_TEXT_PIECE).match
        while True:
            piece = next_piece(text, at)[0]
            at += len(piece)
            if piece in ("", "\n"):
                hint = 'End it with " on the same line. For a new line inside a text, write \\n.'
                raise Error("syntax", "This text is never closed.", hint, (source, opened, opened + 1))
            # A word processor may curl only the closing quote.
            if piece in closers or (piece == "”" and not re.compile(r'[^\n"]*+"').match(text, at)):
                break
            if piece == "}":
                raise Error(
                    "syntax", "This `}` closes nothing.", "For a brace in a text, write `}}`.", (source, at - 1, at)
                )
            if piece == "{":
                depth = self.depth + len(self.brackets) + 1
                if depth > self.limits.nesting:
                    raise exceeded(self.limits, "nesting", (source, at - 1, at))
                before = Constant(self.span, "".join(letters))
                filled, at = self.fill(at, depth)
                parts += before, filled
                letters = []
            elif piece.startswith("\\u") and not 0xD800 <= int(piece[2:], 16) <= 0xDFFF:
                letters.append(chr(int(piece[2:], 16)))
            else:
                letters.append(_ESCAPES.get(piece, piece))
        self.end = at
        last = Constant(self.span, "".join(letters))
        return Template(self.span, [*parts, last]) if parts else last
