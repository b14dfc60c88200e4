"""All that edscript knows of English."""

import re
from collections.abc import Sequence
from functools import lru_cache

ARTICLES = frozenset(("a", "an", "the"))
JOINTS = (",", "and")
IS = frozenset(("is", "are", "am"))
POSSESSIVE = "'s"
PREPOSITIONS = ("with", "using")  # These may stand before any option: `with called shot` is `called shot`.
# A pattern may leave these out, but it reads better with them.
LINKS = frozenset(("uses", "performs", "with", "behind", "in", "at", "on", "to", "from", *ARTICLES))
SELVES = ("myself", "himself", "herself", "itself", "themselves", "self")
EVERYONE = ("everyone", "everybody")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_UNDER_TWENTY = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
NUMBERS = dict(zip((*_UNDER_TWENTY, *_TENS), (*range(20), *range(20, 100, 10)), strict=True))
_MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 1_000}
NUMBER_WORDS = frozenset((*NUMBERS, *_MULTIPLES))
COUNTS = NUMBERS | dict.fromkeys(("a", "an", "another"), 1)
# These say too little to tell which sentence was meant.
SMALL_WORDS = frozenset((
    "is", "to", "at", "on", "of", "for", "in", "by", "as", "it", "up", "with", "how", "what", "who", "does", "has",
    "have", "his", "her", "me", "'s", "from",
))  # fmt: skip

_FILLERS = frozenset((
    "please", "now", "ok", "okay", "so", "then", "also", "just", "both", "all", "still", "more", "yet",
    "his", "her", "their", "he", "she", "its", "my", "again", "back", "too", "currently",
))  # fmt: skip
_OBJECTS = frozenset(("him", "her", "it", "them"))
_PARTICLES = frozenset(("down", "over", "out"))
_AFTER_AN_OBJECT = frozenset((",", "and", "for", "by", "with", "using", "given", "rolled"))
_BEFORE_TO = frozenset(("tries", "try", "wants", "attempts", "going", "decides"))
# The words that can change how a sentence is matched though no pattern has them.
FUNCTION_WORDS = frozenset(("to", "that", *ARTICLES, *_FILLERS, *_OBJECTS, *_PARTICLES, *_AFTER_AN_OBJECT, *_BEFORE_TO))

# A hint may leave these out, and no others.
LIGHT_WORDS = SMALL_WORDS - {"by"} | ARTICLES | _FILLERS | _OBJECTS | _BEFORE_TO | {
    "are", "am", "be", "do", "did", "can", "will", "would", "that", "this", "those", "there", "much", "many", "any",
    "i", "we", "us", "you", "they", "and", "got", "get", "gets", "into", "some", "let", "well", "right", "which", ",",
}  # fmt: skip
GENDERS = {"he": "m", "him": "m", "his": "m", "she": "f", "her": "f"}  # by the first letter of a sheet's `gender`
# Each pronoun, and whether it stands for several.
SUBJECTS = {"he": False, "she": False, "it": False, "they": True}
OWNERS = {"his": False, "her": False, "its": False, "their": True}
PRONOUNS = SUBJECTS | OWNERS | {"him": False, "them": True}
WE = ("we", "us")
HAS = frozenset(("has", "have"))
BEFORE_AN_ACTOR = ("make", "have", "mark", "of", "that")
BEFORE_A_PARTICIPLE = (*IS, "was", "were", "gets", "get", "got")
BEFORE_A_DIFFICULTY = frozenset(("difficulty", "dc", "dn", "tn", "against", "versus", "vs", "beating"))
QUESTION_WORDS = frozenset(("what", "which", "who", "how", "is", "does", "did", "was", "can", "show", "list", "look"))
# These may begin a correction, and then what follows is meant in place of an earlier line.
REGRETS = ("oops", "sorry", "cancel", "forgot", "actually", "no", "wait", "never")
SEQUELS = frozenset(("and", "then", "but", ","))  # These can stand between two sentences.
# A reason that begins with one of the first can end any sentence. With a target, the others could say how it is done.
CAUSES = frozenset(("because", "since", "due", "thanks"))
REASONS = CAUSES | {"from", "by", "for", "to"}
# An option can say how things stand with the target or with the actor, by beginning with these.
OF_THE_TARGET, OF_THE_ACTOR = "target", "while"
# In a reason, these would be dropped though they matter.
NO_REASONS = frozenset((
    "strain", "round", "turn", "fight", "combat", "scene", "minute", "hour", "day", "week", "night",
    "next", "until", "while",
))  # fmt: skip

SHORT_FOR = {
    **dict.fromkeys(("atk", "atks", "att"), "attacks"),
    **dict.fromkeys(("rd", "rds", "rnd", "rnds"), "rounds"),
    **dict.fromkeys(("hr", "hrs"), "hours"),
    **dict.fromkeys(("pt", "pts"), "points"),
    **{word + "s": word + " 's" for word in ("what", "how", "who", "he", "she", "that")},
    "w": "with",
    "v": "vs",
    "k": "karma",
    "dmg": "damage",
    "recov": "recovers",
    "inv": "inventory",
    "ea": "each",
    "lp": "legend points",
    "sp": "silver",
    "gp": "gold",
    "cp": "copper",
    "yds": "yards",
    "gonna": "going to",
    "my": "me 's",
    "isnt": "is not",
    "arent": "are not",
    "doesnt": "does not",
    "theyre": "they are",
    "won_t": "will not",
}
UNITS_SHORT_FOR = {"r": "rounds", "h": "hours", "d": "days"}  # after a number
# The scanner reads the apostrophe of `isn't` as `_`.
_CONTRACTIONS = {"n_t": "not", "_ll": "will", "_re": "are", "_m": "am", "_ve": "have"}
_PAST = {
    "took": "take", "gave": "give", "shot": "shoot", "threw": "throw", "spent": "spend", "fell": "fall", "paid": "pay",
    "stood": "stand", "drank": "drink", "got": "get", "made": "make", "lost": "lose", "wove": "weave", "fled": "flee",
    "bit": "bite", "dealt": "deal", "swung": "swing", "struck": "strike", "went": "go", "ran": "run", "slept": "sleep",
    "bought": "buy", "sold": "sell", "found": "find", "left": "leave", "snuck": "sneak", "hid": "hide",
    "bitten": "bite", "drew": "draw", "broke": "break", "sat": "sit", "caught": "catch", "held": "hold", "ate": "eat",
    "stole": "steal", "lent": "lend", "learnt": "learn", "rode": "ride", "kept": "keep", "became": "become",
}  # fmt: skip
_BEFORE_A_VERB = (
    r"(?:(?:(?:is|are|am|'s) )?(?:going|trying|about) to |will |would like to |(?:tr\w+|wants?|wanted) to "
    r"|should (?:only |really |actually |now )?(?=have |be )|(?:only|really|actually) (?=ha[sv]))*"
)
_INTERJECTIONS = r"(?:(?:ok|okay|alright|all right|right|so|now|well|and|then|oh|meanwhile|finally|let 's|let us|,) )*"
_ASKS_FOR_ODDS = (
    r"(?:what (?:is |are |'s )|whats )?(?:the )?(?:odds|chances?|probability) (?:of |that |for |if )?"
    r"|how likely is it that "
)
_BEFORE_A_GERUND = r"(?:is|are|am|'s|starts?|begins?|keeps?|tr\w+) (?=\w\w+ing\b)"

# `note` and `notes` are different sentences, and neither is `not`.
_IRREGULAR = {"are": "is", "am": "is", "be": "is", "has": "hav", "note": "note", "notes": "notes"}
_PLURALS = {
    "wolf": "wolves",
    "elf": "elves",
    "ief": "ieves",
    "dwarf": "dwarves",
    "human": "humans",
    "shaman": "shamans",
    "man": "men",
}
_ENDINGS = (("s", ""), ("es", ""), ("ves", "f"), ("ves", "fe"), ("ies", "y"), ("men", "man"), ("ice", "ouse"), ("", ""))


def stem(word: str) -> str:
    """The same for a singular and its plural, so that `orks attack` is `ork attacks` and `1 round` is `2 rounds`."""
    return _IRREGULAR.get(word) or word[:2] + word[2:].rstrip("se")


def root(word: str) -> str:
    """The stem without its tense. A search may go by this, but a sentence may not: `is hit` is not `is hitting`."""
    return stem(re.sub(r"(?<=...)(?:ing|ed)$", "", word))


@lru_cache(maxsize=256)
def plural_of(name: str) -> str:
    for ending, plural_ending in _PLURALS.items():
        if name.endswith(ending):
            return name.removesuffix(ending) + plural_ending
    if re.search("[^aeiou]y$", name):
        return name[:-1] + "ies"
    return name + ("es" if name.endswith(("s", "x", "ch", "sh")) else "s")


def singulars_of(name: str) -> list[str]:
    """All that it could be the plural of, and last the name itself."""
    return [name.removesuffix(ending) + single for ending, single in _ENDINGS if name.endswith(ending)]


def in_full(word: str) -> list[str]:
    """`isn't` is `is not`, and `rds` is `rounds`."""
    ending = next((each for each in _CONTRACTIONS if word.endswith(each) and word != each), None)
    if word in SHORT_FOR or ending is None:
        return SHORT_FOR.get(word, word).split()
    return [word.removesuffix(ending), _CONTRACTIONS[ending]]


def _width_of(pattern: str, words: Sequence[str | None]) -> int:
    """How many of the first words the pattern takes."""
    found = re.match(pattern, " ".join(word or "0" for word in words[:8]))
    return len(found[0].split()) if found else 0


def interjections(words: Sequence[str | None]) -> int:
    """How many of these words come before the sentence begins, as in `okay, so thag attacks`."""
    return _width_of(_INTERJECTIONS, words)


def asking_for_odds(words: Sequence[str | None]) -> int:
    """How many of these words say what `odds` says, as in `what is the chance that thag taunts ork`."""
    return _width_of(_ASKS_FOR_ODDS, words)


def number_in(words: Sequence[str | None]) -> tuple[int, int]:
    """The number that these words begin with, such as `two hundred and five`, and how many of them it takes."""
    total = part = width = 0
    for at, word in enumerate(words[:8]):
        following = words[at + 1] if words[at + 1 :] else None
        is_after_a_multiple = at > 0 and words[at - 1] in (*_MULTIPLES, "and")
        is_a_digit_after_tens = at > 0 and words[at - 1] in _TENS and word in _UNDER_TWENTY[1:10]
        if word in NUMBERS and (not at or is_after_a_multiple or is_a_digit_after_tens):
            part += NUMBERS[word]
        elif word in _MULTIPLES and 0 < part < _MULTIPLES[word]:
            total, part = (total + part * 1_000, 0) if word == "thousand" else (total, part * _MULTIPLES[word])
        elif word == "a" and not at and following in _MULTIPLES:
            part = 1
        elif not (word == "and" and is_after_a_multiple and following in NUMBERS):
            break
        width = at + 1
    return total + part, width


def helping_words(words: Sequence[str]) -> int:
    """How many of these words only lead up to the verb, as in `is going to attack` and `starts weaving`."""
    return _width_of(f"{_BEFORE_A_VERB}(?:{_BEFORE_A_GERUND})?", words)


def plain_verbs(word: str) -> list[str]:
    """The verbs of which this could be another tense: `took`, `attacked`, `weaving`, `stabbed`."""
    bare = re.sub(r"(?<=..)(?:ing|ed)$", "", word)
    if word in _PAST or bare == word:
        return [_PAST[word]] if word in _PAST else []
    return [bare, bare[:-1]] if bare[-1] == bare[-2] else [bare, bare[:-1] + "y"] if bare[-1] == "i" else [bare]


def without_fillers(words: Sequence[str]) -> tuple[int, ...]:
    """The places of the words that matter. `tries to avoid` is `avoids`."""
    tries = [at for at, word in enumerate(words[:-1]) if word in _BEFORE_TO and words[at + 1] == "to"]
    return tuple(at for at in range(len(words)) if not (_is_filler(words, at) or at in tries or at - 1 in tries))


def _is_filler(words: Sequence[str], at: int) -> bool:
    """The pronoun of `knock him down` or `draws her bow` can go. Without that of `heal her 5`, another would heal."""
    following = words[at + 1] if at + 1 < len(words) else ","
    if words[at] == "that":  # as in `avoids that`
        return at > 0 and following in _AFTER_AN_OBJECT
    if words[at] in _OBJECTS and (following in _PARTICLES | _AFTER_AN_OBJECT or following.isdigit()):
        return following in _PARTICLES
    return words[at] in _FILLERS
