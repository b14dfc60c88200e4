"""Counted things as people say and list them: `a rope`, `2 booster potions`, `torch (3)`, `15 sp`."""

import re
from collections.abc import Container

from edscript.base.errors import nearest
from edscript.base.text import to_name
from edscript.earthdawn.terms.fields import ALIASES, KNOWN, MISTAKEN_FOR, TALLIES
from edscript.earthdawn.terms.keys import AMOUNTS
from edscript.lang.values.answers import Record
from edscript.lang.values.kinds import Value
from edscript.speech.english import ARTICLES, COUNTS, plural_of, stem

LONGEST = 200  # characters of a name
# These say that there is something, and not how much of it.
DETERMINERS = frozenset((*ARTICLES, "some", "his", "her", "their", "its", "my"))

_COUNT_FIRST = re.compile(r"(\d{1,9}) ?[x×]? (.+)")
_COUNT_LAST = re.compile(r"(.+) (?:\([x×]?(\d{1,9})\)|[x×] ?(\d{1,9}))")
_BETWEEN_ENTRIES = re.compile(r"(?:[,;\n]| and )(?![^()]{0,200}\))")
_FIGURES = sorted({*KNOWN, *ALIASES, *MISTAKEN_FOR, *AMOUNTS, *TALLIES})
# One can get or find these, but not carry them.
_NOT_CARRIED = frozenset(map(stem, (
    "action", "advantage", "attack", "bonus", "chance", "circle", "damage", "defense", "door", "failure", "hit", "hp",
    "idea", "initiative", "karma", "legend", "level", "lp", "modifier", "nothing", "penalty", "point", "rank", "reroll",
    "rest", "roll", "round", "step", "strain", "success", "test", "thread", "track", "trail", "trap", "turn", "way",
    "wound", "xp", "health", "life", "magic", "recovery", "cover", "time", "plan", "shot", "swing", "look", "drop",
    "check", "day", "night", "feeling", "problem", "question", "dream", "fever", "headache", "luck", "moment",
)))  # fmt: skip
_SINGULAR_ENDINGS = (
    ("knives", "knife"), ("loaves", "loaf"), ("staves", "staff"), ("axes", "axe"), ("feet", "foot"), ("ies", "y"),
    ("ches", "ch"), ("shes", "sh"), ("sses", "ss"), ("xes", "x"), ("ss", "ss"), ("s", ""),
)  # fmt: skip


def _singular(word: str) -> str:
    return next((word.removesuffix(many) + one for many, one in _SINGULAR_ENDINGS if word.endswith(many)), word)


def _plural(word: str) -> str:
    if _singular(word) != word:
        return word
    irregular = (word.removesuffix(one) + many for many, one in _SINGULAR_ENDINGS[:5] if word.endswith(one))
    return next(irregular, None) or plural_of(word)


def _around_its_noun(name: str) -> tuple[str, str, str]:
    """The noun that is counted, with what stands before and after it: `salve` in `salve of closure`."""
    opening = re.split(r" (?:of|to|from|for|in|with) | \(", name, maxsplit=1)[0]
    before, space, noun = opening.rpartition(" ")
    return before + space, noun, name[len(opening) :]


def words_of(name: str) -> frozenset[str]:
    """The same for `healing potions` and `Potion of Healing`."""
    words = to_name(re.sub("['’]", "", name)).split("_")
    return frozenset(stem(_singular(word)) for word in words if word not in ("of", *ARTICLES)) or frozenset([name])


def thing(count: Value, name: str, *, is_counted: bool = True) -> Record:
    """`.one` and `.many` are its name for one and for several. Without `.is_counted`, nobody said how many."""
    before, noun, after = _around_its_noun(name)
    one, many = (name, before + _plural(noun) + after) if count == 1 else (before + _singular(noun) + after, name)
    return Record("thing", {"count": count, "one": one, "many": many, "is_counted": is_counted})


def read_thing(text: str) -> Record:
    """One entry of a list."""
    text = " ".join(text[:LONGEST].split())
    first, _, rest = text.partition(" ")
    if found := _COUNT_FIRST.fullmatch(text):
        return thing(int(found[1]), found[2])
    if found := _COUNT_LAST.fullmatch(text):
        written = thing(1, found[1]).fields["many"]
        count = int(found[2] or found[3])
        return thing(count, found[1] if count == 1 else str(written))
    if rest and first.lower() in COUNTS:
        return thing(COUNTS[first.lower()], rest)
    return thing(1, rest if rest and first.lower() in DETERMINERS else text, is_counted=False)


def entries_in(text: str) -> list[str]:
    """A list that is written as one text, as a stat block's equipment is."""
    return [entry for part in _BETWEEN_ENTRIES.split(text) if (entry := part.strip().removeprefix("and ").strip())]


def cannot_be_carried(name: str) -> bool:
    return stem(_singular(_around_its_noun(name)[1])) in _NOT_CARRIED or name.startswith(("to ", "on ", "for "))


def is_a_term(name: str, abilities: Container[str]) -> bool:
    """Whether it is an ability, a figure of the game or a slip for one, as in `gets 2 armr`, and so no thing."""
    field = to_name(name)
    if cannot_be_carried(name) or field in _FIGURES or field in abilities or f"{field}s" in abilities:
        return True
    return nearest(field, _FIGURES, 0.85) is not None
