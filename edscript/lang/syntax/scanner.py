"""Text to tokens. The parser says what can stand next, which decides whether a word is a keyword."""

import re
from collections.abc import Callable, Container
from functools import cache
from typing import Any

from edscript.base.errors import Error, Source, Span, locate
from edscript.base.limits import Limits, exceeded
from edscript.base.text import fold
from edscript.dice.notation import Dice, read_group
from edscript.lang.syntax.lalr import END_OF_TEXT, KEYWORDS, TABLES
from edscript.lang.syntax.sentences import (
    ALSO,
    GAP,
    MARK,
    MORE,
    OPTIONS,
    POSSESSIVE,
    SAYS,
    VALUES,
    Saying,
    follows_a_bracket,
    goes_on,
    is_field_of_a_copy,
)
from edscript.lang.syntax.tree import Constant, Name, Node, Template
from edscript.lang.syntax.vocabulary import (
    CHOICE_CLAUSE,
    CLAUSE,
    DECLARES,
    DEFINES_BLOCK,
    DEFINES_KEYS,
    DEFINES_WORDING,
    FACTS,
    UNIT,
    VERB,
    Vocabulary,
)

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
_NUMBER_THEN_WORD = r"[ \t]+(?:an?|[0-9]+|an? [0-9]+)[ \t]+([^\W\d]\w*)"
_AMOUNT_THEN_WORD = r"[0-9]+[ \t]+([^\W\d]\w*)"
_NO_SUBJECT = r"[ \t]*(?:[^\w \t(\[]|\Z)"
_TEXT_PIECE = rf'[^{QUOTES}{{}}\\\n]+|\{{\{{|\}}\}}|\\u[0-9a-fA-F]{{4}}|\\["\\n]|(?s:.)|\Z'
_IN_QUOTES = rf"[ \t]*[{QUOTES}][^\n{QUOTES}]*+[{QUOTES}]"
_BY_PATTERN = rf"{_IN_QUOTES}[ \t]*\{{"
_BY_NAME = r"[ \t]+[^\W\d]\w*+[ \t]*(?:\{|\([^\n{]{0,500}\)[ \t]*\{|\([^\n)]{0,500}\n)"
_FOR_A_RULE = rf"(?i){_IN_QUOTES}[ \t]*for[ \t]+[^\W\d]\w*[ \t]*(?:[\n;,}}#]|with\b|\Z)"
_A_SETTING = r"\s*[^\W\d]\w*[ \t]*=(?!=)"
_A_WORD_BUT_IN = r"(?i)[ \t]+(?!in\b)[^\W\d]"
_EQUALS = r"[ \t]*=(?!=)"
_BEFORE_A_PATTERN = (DEFINES_BLOCK, DEFINES_KEYS, DEFINES_WORDING, DECLARES)
_ENDS_A_VALUE = frozenset((*VALUES, ")", "]", MARK, "true", "false", "none"))
_BEFORE_WORDS = frozenset(("NAME", ")", "]"))
_NO_FIRST_WORDS = ("let", "say", "macro", "assert", "return")
_LONGEST_WORD = 1_000
_ESCAPES = {"{{": "{", "}}": "}", '\\"': '"', "\\\\": "\\", "\\n": "\n"}

# Parses the expression that starts at an offset, inside so many brackets; gives it and the offset after its `}`.
Filler = Callable[[int, int], tuple[Node, int]]
Accepts = Callable[[str], bool]  # whether a terminal could come next; slower than the table, and exact


@cache
def _spoken(pattern: str) -> re.Pattern[str]:
    return re.compile(r"(?i)[ \t]*+(?:" + pattern.replace("$", r"[ \t.?!]*(?:[\n;}#]|\Z)") + ")")


class Scanner:
    """After `advance`, `start` and `end` bound the token, and `value` is its node or, for a literal, its text."""

    def __init__(self, source: Source, limits: Limits, words: Vocabulary, fill: Filler, start: int, depth: int) -> None:
        self.source = source
        self.words = words
        self.limits = limits
        self.fill = fill
        self.start = self.end = start
        self.before = start  # where the token before this one ended
        self.depth = depth  # brackets open outside the text that this scanner fills in
        self.brackets: list[tuple[str, int]] = []
        self.sheet_depth = -1  # brackets open outside the character block, while inside one
        self.rule_depths: list[int] = []  # the same for each block that may hold facts
        self.kind = SEPARATOR
        self.value: Any = None
        self.sayings: list[Saying] = []  # the sentences being read, the innermost last
        self._follows_nothing = False  # whether the last token began a statement
        self._spoken_up_to = -1  # where the last word of a spoken name ended

    @property
    def span(self) -> Span:
        return self.source, self.start, self.end

    def advance(self, accepted: Container[str], accepts: Accepts) -> str:
        """`accepted` are the terminals in the table's row, which may be more than can really follow."""
        text = self.source.text
        while True:
            found: Any = TOKEN.match(text, self.end)
            kind: str = found.lastgroup
            self.start, self.end = start, end = found.span(kind)
            if kind != SEPARATOR or not self._line_goes_on():
                break
        if self._follows_nothing and self.kind == "NAME" and self.value.name == "note" and text[start:end] == ":":
            return self.advance(accepted, accepts)  # note: the ford is watched
        if "WORDS" in accepted and kind not in (SEPARATOR, "TEXT", "end") and text[start] != "}":
            kind = self._words()
        elif kind == "operator" and OPTIONS in accepted and (comma := self._comma(accepts)):
            kind = comma
        elif (
            self.kind in _ENDS_A_VALUE
            and (self.sayings or kind != "end")
            and (gap := self._gap(kind, accepted, accepts))
        ):
            self.end, self.value, kind = self.start, None, gap
        elif self.start != start:
            return self.advance(accepted, accepts)  # a sentence's full stop was passed over
        elif kind == "NAME":
            kind = self._word(fold(text[start:end]), accepted, accepts)
        elif kind == "NUMBER":
            self.value = Constant((self.source, start, end), self._number(text[start:end]))
        elif self.kind in (SAYS, GAP, MORE, OPTIONS) and text[start] in ",='’":
            kind = self._mark()
        elif kind == "operator":
            kind = self._operator(text[start:end])
        elif kind == "end":
            kind = END_OF_TEXT
        else:
            kind = self._literal(kind)
        if self.kind == MORE:
            self._spoken_up_to = self.end
        self._follows_nothing, self.kind = self.kind == SEPARATOR, kind
        return kind

    def _word(self, word: str, accepted: Container[str], accepts: Accepts) -> str:
        self.value = word
        if len(word) > _LONGEST_WORD:
            raise Error("limit", f"A word can have at most {_LONGEST_WORD:,} letters.", "Shorten it.", self.span)
        if not word.isidentifier():
            word = word.replace("'", "_").replace("’", "_")  # as in the name that a file's T'skrang gets
        if terminal := self._keyword(word, accepted, accepts):
            return terminal
        self.value = Name((self.source, self.start, self.end), word)
        self.end += word == "vs" and bool(self.sayings) and self.source.text.startswith(". ", self.end)
        return "NAME"

    def _literal(self, kind: str) -> str:
        self.value = None
        if kind == "DICE":
            try:
                self.value = Constant(self.span, Dice((read_group(self.source.text[self.start : self.end]),)))
            except Error as error:
                raise locate(error, self.span) from None
        elif kind == "TEXT":
            kind, self.value = ("PATTERN", self._pattern()) if self.kind in _BEFORE_A_PATTERN else (kind, self._text())
        return kind

    def _comma(self, accepts: Accepts) -> str:
        """The terminal that a comma is after a verb or a wording, unless it parts the items of a list."""
        if self.source.text[self.start] != "," or accepts(",") or not accepts(OPTIONS):
            return ""
        if self._follows(_A_SETTING):
            return ALSO if accepts(ALSO) else ""
        self.sayings.append(Saying(len(self.brackets), True, False))
        self.end = self.start  # the comma itself is the first piece of the options
        return OPTIONS

    def _follows(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern).match(self.source.text, self.end)

    def _gap(self, kind: str, accepted: Container[str], accepts: Accepts) -> str:
        """What stands between a value and this token, if they are words of one sentence or name."""
        is_saying = self.sayings and self.sayings[-1].brackets == len(self.brackets)
        begins_with_a_count = self.kind == "NUMBER" and kind == "NAME" and self._follows_nothing  # 2 orks join
        if not (is_saying or begins_with_a_count or self.kind in _BEFORE_WORDS or self.before == self._spoken_up_to):
            return ""
        text, start = self.source.text, self.start
        written = text[start : self.end]
        token = _AS_MEANT.get(written, written) if kind == "operator" else kind
        if kind == "other" and re.compile(POSSESSIVE).match(text, start):
            token = MARK
        elif (
            written in (".", "?", "!")
            and (is_saying or written != ".")
            and re.compile(_NO_OPERAND).match(text, self.end)
        ):
            self.start = self.end
            return ""
        if is_saying:
            return self._next_piece(token, written)
        is_a_word = SAYS in accepted and self._is_a_word(token, written, accepted, accepts)
        return self._first_gap(token, accepts) if is_a_word and "\n" not in text[self.before : start] else ""

    def _is_a_word(self, token: str, written: str, accepted: Container[str], accepts: Accepts) -> bool:
        """Whether the token has no other meaning after a value."""
        if token == "NAME":
            end, is_keyword = self.end, self._keyword(fold(written), accepted, accepts)
            self.end = end
            return not is_keyword
        if token in ("(", "["):
            return self.start != self.before and follows_a_bracket(self.source.text, self.start, self.words.terminals)
        if token in ("+", "-"):  # thag +2 armor
            after = self._follows(_AMOUNT_THEN_WORD) if self.start > self.before else None
            return bool(after and accepts(SAYS) and not self._is_a_keyword(fold(after[1])))
        if token == ",":  # okay, next
            return self.kind == "NAME" and self._follows_nothing and not accepts(",")
        return token in VALUES or token == MARK

    def _is_a_keyword(self, word: str) -> bool:
        return word in KEYWORDS or (self.words.terminals.get(word) not in (None, VERB, UNIT))

    def _first_gap(self, token: str, accepts: Accepts) -> str:
        """Two words side by side begin a sentence where one can stand, and else a name of several words."""
        first_word = self.value.name if self.kind == "NAME" and self.before != self._spoken_up_to else ""
        if first_word in _NO_FIRST_WORDS and token != MARK:
            return ""  # the line above lacks its end
        if accepts(SAYS) and not is_field_of_a_copy(self.source.text, self.start):
            takes_commas = not accepts(",")
            self.sayings.append(Saying(len(self.brackets), takes_commas, takes_commas and accepts("=")))
            return SAYS
        if self.words.terminals.get(first_word) == VERB:
            return ""  # in `1 + roll step 5`, the verb lacks its parentheses
        return MORE if token in ("NAME", "NUMBER", MARK) and accepts(MORE) else ""

    def _next_piece(self, token: str, written: str) -> str:
        text, is_spaced = self.source.text, self.start > self.before
        if token == "-" and not is_spaced and self.kind == "NAME" and text[self.end : self.end + 1].isalpha():
            self.start = self.end  # two-handed
            return GAP
        if token == "/" and not is_spaced and self.kind == "NAME" and self.value.name == "w" and self._follows(r" ?\w"):
            self.start = self.end  # w/ karma
            return GAP
        # A bracket that is never closed must not swallow the statements below it.
        is_below = (
            self.kind != MARK and written.lower() in self.words.reserved and "\n" in text[self.before : self.start]
        )
        if not is_below and goes_on(self.sayings[-1], token, written, is_spaced):
            return GAP
        if token not in (".", "(", "["):
            self.sayings.pop()
        return ""

    def _mark(self) -> str:
        possessive = re.compile(POSSESSIVE).match(self.source.text, self.start)
        self.end = possessive.end() if possessive else self.end
        self.value = Name(self.span, "'s" if possessive else self.source.text[self.start])
        return MARK

    def _pattern(self) -> Name:
        text = self.source.text
        self.end = next(at for at in range(self.end, len(text)) if text[at] in QUOTES) + 1
        return Name(self.span, text[self.start + 1 : self.end - 1])

    def _line_goes_on(self) -> bool:
        text = self.source.text
        if text[self.start] == ";" or (self.depth and not self.brackets):
            return False
        is_after_comma = self.kind == MARK and self.value.name != "'s"
        if self.kind in _GOES_ON or is_after_comma or (self.brackets and self.brackets[-1][0] != "{"):
            return True
        if self.kind == "}" and (blank := re.compile(_ELSE_FOLLOWS).match(text, self.end)):
            self.end = blank.end()
            return True
        return False

    def _keyword(self, word: str, accepted: Container[str], accepts: Accepts) -> str:
        """The terminal that a word is here, or nothing for a name."""
        text, end = self.source.text, self.end
        terminal = word if word in KEYWORDS and word in accepted else self.words.terminals.get(word)
        if terminal is None or terminal not in accepted:
            return self._definer(word, accepted) if DEFINES_BLOCK in accepted or DECLARES in accepted else ""
        if word == "let" and self._follows(POSSESSIVE):
            return ""  # let's start the next round
        if word == "not" and self.kind in _ENDS_A_VALUE and self._follows(_A_WORD_BUT_IN):
            return ""  # thag not harried
        if self.kind in ("(", ",") and self._follows(_EQUALS):
            return ""  # it names an argument, as in `record(damage = 5)`
        if word == "character":
            self.sheet_depth = len(self.brackets)
        elif word == "vs" and text.startswith(".", end):
            self.end += 1
        elif word == "step":
            return "" if text.startswith("(", end) else word
        elif terminal == UNIT:
            return UNIT if accepts(UNIT) else ""
        elif terminal == VERB:
            return VERB if self._is_a_verb_here(word, accepts) else ""
        elif terminal in (CLAUSE, CHOICE_CLAUSE) and self.kind == "NAME" and self._goes_on_a_sentence(word):
            return "" if accepts(SAYS) else terminal
        return terminal

    def _is_a_verb_here(self, word: str, accepts: Accepts) -> bool:
        if self.sheet_depth >= 0:
            return not self._follows(_NO_SUBJECT)  # in a sheet's formula, `damage + 2` reads the field
        if self.kind in (SEPARATOR, "{") and word in self.words.spoken:
            return not (_spoken(self.words.spoken[word]).match(self.source.text, self.end) and accepts("let"))
        return True

    def _goes_on_a_sentence(self, clause: str) -> bool:
        """As the `for` of `wait for 2 hours` does, and the `targets` of the call `spot targets, 11`."""
        after = self._follows(_NUMBER_THEN_WORD) if clause in ("for", "rolled") else None
        if after is None:
            return bool(self._follows(_NO_OPERAND))
        word = fold(after[1])
        return not (word in _GOES_ON or self.words.begins_a_clause(word) or self.words.terminals.get(word) == UNIT)

    def _definer(self, word: str, accepted: Container[str]) -> str:
        """The terminal for a word that begins a definition or a fact, if one follows."""
        depth = len(self.brackets)
        if word in FACTS and self.rule_depths[-1:] == [depth - 1]:
            return DECLARES if self._follows(_IN_QUOTES) else ""
        definer = self.words.definers.get(word)
        if definer is None or definer.terminal not in accepted:
            return ""
        if definer.terminal == DEFINES_WORDING:
            return DEFINES_WORDING if self._follows(_FOR_A_RULE) else ""
        second = rf"[ \t]+{definer.second_word}" if definer.second_word else ""
        named = self._follows(f"(?i)({second}){_BY_NAME}")
        if not (named or (definer.takes_a_pattern and self._follows(_BY_PATTERN))):
            return ""
        self.end = named.end(1) if named else self.end
        if definer.terminal == DEFINES_KEYS:
            self.sheet_depth = depth
        if definer.declares and (named or definer.terminal == DEFINES_KEYS):
            self.rule_depths.append(depth)
        return definer.terminal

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
            if operator == "}" and self.rule_depths[-1:] == [len(self.brackets)]:
                self.rule_depths.pop()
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
