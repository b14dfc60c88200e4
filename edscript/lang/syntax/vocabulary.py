"""The words that the registry adds to the grammar's own."""

from typing import NamedTuple

from edscript.lang.syntax.lalr import KEYWORDS, STATEMENT_WORDS

VERB = "VERB"
CLAUSE, CHOICE_CLAUSE, BARE_CLAUSE, UNIT = "CLAUSE", "CHOICE_CLAUSE", "BARE_CLAUSE", "UNIT"
DEFINES_BLOCK, DEFINES_KEYS, DEFINES_WORDING, DECLARES = "DEFINES_BLOCK", "DEFINES_KEYS", "DEFINES_WORDING", "DECLARES"
FACTS = ("says", "usage", "needs", "mark")  # what a named rule can declare about itself


class Definer(NamedTuple):
    """A word that begins a definition. Wherever no definition follows, it is a name."""

    terminal: str
    takes_a_pattern: bool = False  # in place of a name
    declares: bool = False  # whether its block may hold facts
    is_a_value: bool = False  # whether its name can stand in an expression
    second_word: str = ""  # the `of` of `instead of`


class Vocabulary:
    def __init__(self) -> None:
        self.terminals: dict[str, str] = {word: word for word in KEYWORDS}  # what each word is in the grammar
        self.definers: dict[str, Definer] = {}
        self.reserved = set(STATEMENT_WORDS)  # what can begin a statement, and so cannot be a name
        self.examples: dict[str, str] = {}  # for syntax errors
        self.spoken: dict[str, str] = {}  # for a verb, a pattern for what follows it when it begins a sentence instead
        self.fields: set[str] = set()  # verbs that are also the name of a sheet's field

    def add(self, word: str, terminal: str) -> None:
        if word != "with":  # the grammar spells it out, for a count of something: `with 2 karma`
            self.terminals[word] = terminal
        if terminal == VERB:
            self.reserved.add(word)

    def update(self, other: "Vocabulary") -> None:
        self.terminals |= {word: terminal for word, terminal in other.terminals.items() if terminal != word}
        self.definers |= other.definers
        self.reserved |= other.reserved
        self.examples = other.examples | self.examples
        self.fields |= other.fields
        self.spoken |= other.spoken

    def is_verb(self, word: str) -> bool:
        return self.terminals.get(word) == VERB

    def begins_a_clause(self, word: str | None) -> bool:
        return word == "with" or self.terminals.get(word or "") in (CLAUSE, CHOICE_CLAUSE, BARE_CLAUSE)


NO_VERBS = Vocabulary()
