"""The words that the registry adds to the grammar's own."""

from edscript.lang.syntax.lalr import KEYWORDS, STATEMENT_WORDS

VERB = "VERB"
CLAUSE, CHOICE_CLAUSE, BARE_CLAUSE = "CLAUSE", "CHOICE_CLAUSE", "BARE_CLAUSE"
DEFINES_PATTERN, DEFINES_BLOCK, DEFINES_KEYS = "DEFINES_PATTERN", "DEFINES_BLOCK", "DEFINES_KEYS"


class Vocabulary:
    def __init__(self) -> None:
        self.terminals: dict[str, str] = {word: word for word in KEYWORDS}  # what each word is in the grammar
        self.definers: dict[str, str] = {}  # these are names, unless a definition follows
        self.reserved = set(STATEMENT_WORDS)  # what can begin a statement, and so cannot be a name
        self.examples: dict[str, str] = {}  # for syntax errors
        self.spoken: dict[str, str] = {}  # for a verb, a pattern for what follows it when it begins a sentence instead
        self.fields: set[str] = set()  # verbs that are also the name of a sheet's field

    def add(self, word: str, terminal: str) -> None:
        if terminal in (DEFINES_PATTERN, DEFINES_BLOCK, DEFINES_KEYS):
            self.definers[word] = terminal
        elif word != "with":  # the grammar spells it out, for `with 2 karma`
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


NO_VERBS = Vocabulary()
