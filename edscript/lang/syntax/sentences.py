"""Where words side by side are a sentence, or a name as people say it.

The grammar cannot tell, since no word is reserved for them. The scanner asks here about each token that follows a
value, and gives the parser a token without text for the space between two words.
"""

import re
from collections.abc import Container
from typing import NamedTuple

SAYS, GAP, MORE, MARK = "_SAYS", "_GAP", "_MORE", "MARK"
OPTIONS, ALSO = "_OPTIONS", "_ALSO"
VALUES = frozenset(("NAME", "NUMBER", "DICE", "TEXT"))
POSSESSIVE = r"['’][sS]?(?!\w)"
_BRACKETED_THEN_WORD = r"(?:\[[^\[\]\n]{0,300}\]|\([^()\n]{0,300}\))[ \t]+(?:vs\.?[ \t]+[0-9]+[ \t]+)?([^\W\d]\w*)"
_LIST = r"\[[^\[\]()\n\"]{0,300},"
_NUMBERED_THEN_FIELD = r"(?:[^\W\d]\w*[ \t]+){0,4}[0-9]+\.[^\W\d]"


class Saying(NamedTuple):
    """A sentence that is being read."""

    brackets: int  # open around it
    takes_commas: bool  # not where they already part things
    is_statement: bool  # then `and` and `=` are its words too


def goes_on(saying: Saying, token: str, written: str, is_spaced: bool) -> bool:
    """Whether the token begins the sentence's next piece. `token` is a terminal's name, or an operator."""
    if token == "NAME":
        return saying.is_statement or written.lower() not in ("and", "or")
    if token in ("(", "["):
        return is_spaced
    if token in (",", "="):
        return saying.takes_commas if token == "," else saying.is_statement
    return token in VALUES or token in ("+", "-", MARK)


def follows_a_bracket(text: str, at: int, terminals: Container[str]) -> bool:
    """`fight [thag, pip] vs orks` and `wait (n) hours` are sentences, though `l [1]` and `f (n)` have a meaning."""
    if re.compile(_LIST).match(text, at):
        return True
    found = re.compile(_BRACKETED_THEN_WORD).match(text, at)
    return bool(found and found[1].lower() not in terminals)


def is_field_of_a_copy(text: str, at: int) -> bool:
    """`ork 2.armor`"""
    return bool(re.compile(_NUMBERED_THEN_FIELD).match(text, at))
