"""Reads the slots for money and things. Each gives a list of records, as `terms/things.py` makes them."""

from itertools import groupby
from typing import cast

from edscript.base.journal import ABSENT, Absent
from edscript.dice.notation import Dice
from edscript.earthdawn.editions.edition import Edition
from edscript.earthdawn.talk.names import SIDES, Names, words_at
from edscript.earthdawn.terms.things import (
    DETERMINERS,
    LONGEST,
    cannot_be_carried,
    is_a_term,
    read_thing,
    thing,
    words_of,
)
from edscript.lang.interp.run import Run
from edscript.lang.values.answers import Record
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.results import Result
from edscript.lang.values.steps import Owned, Step
from edscript.speech.english import CAUSES, COUNTS, JOINTS, POSSESSIVE, stem
from edscript.speech.hearing import Hearing
from edscript.speech.matching import Places
from edscript.speech.rulebook import rulebook

_MOST_COMPARED = 200  # characters, of which those in the fight come first
_ENDS_A_NAME = ("=", "as", "each", "ea", "together", "secretly", "then", *CAUSES)


def parted(hearing: Hearing, places: Places) -> list[Places]:
    """At each comma and `and`. Nothing, if it ends in one."""
    if not places or hearing.words[places[-1]] in JOINTS:
        return []
    return [tuple(part) for is_joint, part in groupby(places, lambda at: hearing.words[at] in JOINTS) if not is_joint]


def coin_called(edition: Edition, name: str) -> str | None:
    """The field for `silver`, `silver pieces` or `sp`."""
    words = [stem(word) for word in name.lower().split() if word != "of"]
    words = [word for word in words if word not in (stem("pieces"), stem("coins"))]
    coins = edition.table("coins").items()
    return next((key for key, row in coins if words in ([*map(stem, key.split("_"))], [row.get("short")])), None)


def begins_with_a_verb(run: Run, name: str) -> bool:
    """In `gets a rope and leaves`, the last word is another deed and no thing."""
    first = name.partition(" ")[0]
    wordings = rulebook(run).with_any_of([stem(first)], options=False) if first.endswith("s") else []
    run.spend(10 + 10 * len(wordings))
    return any(each.pattern.begins_with_its_actor and stem(first) in each.pattern.first_words() for each in wordings)


def names_someone(hearing: Hearing, name: str) -> bool:
    """`the raider` is nothing to pocket, and no stranger, if there is a sheet for one."""
    names, said = cast(Names, hearing.names), words_of(name)
    sheets = {each.original or each for each in names.characters()[:_MOST_COMPARED]}
    hearing.run.spend(40 + 30 * len(sheets))
    return name in SIDES or any(said in (words_of(each.key), words_of(each.name)) for each in sheets)


def _amount(hearing: Hearing, at: int, *, may_be_a_name: bool) -> Value | Absent:
    names, word = cast(Names, hearing.names), hearing.words[at]
    if word in COUNTS:
        return COUNTS[word]
    if word and not may_be_a_name:
        return ABSENT
    value = names.variable(word, "number") if word else names.value(hearing, at, "number")
    if value is ABSENT and not word:
        value = names.value(hearing, at, "dice")
    if isinstance(value, Result):
        return value.total
    return int(value) if isinstance(value, Owned) else value if type(value) in (int, float, Dice, Step) else ABSENT


def _name(hearing: Hearing, places: Places) -> str | None:
    """Words, short of a clause; or a text in quotes."""
    names = cast(Names, hearing.names)
    if len(places) == 1 and hearing.words[places[0]] is None:
        text = names.value(hearing, places[0], "text")
        return " ".join(text[:LONGEST].split()) if type(text) is str else None
    words = words_at(hearing, places)
    if not words or words[0] in (POSSESSIVE, "to", "from") or words[-1] in ("to", "back") or words[-1].isdigit():
        return None
    if words in (["it"], ["them"]):
        return None
    if any(word in _ENDS_A_NAME or (word in hearing.run.registry.clauses and word != "to") for word in words):
        return None
    return " ".join(words).replace(f" {POSSESSIVE}", POSSESSIVE)[:LONGEST]


def _coins(hearing: Hearing, part: Places) -> Record | None:
    """`15 silver`, `2d6 gp`, or `price silver` with a variable."""
    words = words_at(hearing, part[1:])
    coin = words and coin_called(cast(Names, hearing.names).run.play.edition, " ".join(words))
    count = _amount(hearing, part[0], may_be_a_name=True) if coin else ABSENT
    return None if count is ABSENT else thing(count, str(coin))


def _thing(hearing: Hearing, part: Places) -> Record | None:
    count = _amount(hearing, part[0], may_be_a_name=False) if part[1:] else ABSENT
    rest = part[1:] if count is not ABSENT or (part[1:] and hearing.words[part[0]] in DETERMINERS) else part
    name = _name(hearing, rest)
    if not name or name in DETERMINERS or coin_called(cast(Names, hearing.names).run.play.edition, name):
        return None
    if count is not ABSENT:
        return thing(count, name)
    if hearing.words[rest[0]] is None:
        return read_thing(name)
    return None if cannot_be_carried(name) or names_someone(hearing, name) else thing(1, name, is_counted=False)


def _all_or_nothing(found: list[Record | None]) -> Value | Absent:
    return Items(found) if found and None not in found else ABSENT


def money(hearing: Hearing, places: Places) -> Value | Absent:
    """`2 gold and 5 silver`, with or without the `and`. A number alone is silver."""
    if len(places) == 1 and hearing.words[places[0]] is None:
        count = _amount(hearing, places[0], may_be_a_name=False)
        return ABSENT if count is ABSENT else Items([thing(count, "silver")])
    return _all_or_nothing([_coins(hearing, part) for part in _sums(hearing, places)])


def _sums(hearing: Hearing, places: Places) -> list[Places]:
    """The parts of a list, where a number also begins a new one after a coin: `2 gold 5 silver`."""
    parts = parted(hearing, places)
    for number, part in enumerate(parts):  # It grows while it is read.
        if part[3:] and hearing.words[part[2]] is None and _coins(hearing, part[:2]):
            parts[number : number + 1] = [part[:2], part[2:]]
    return parts


def goods(hearing: Hearing, places: Places) -> Value | Absent:
    parts = _sums(hearing, places)
    if any(begins_with_a_verb(hearing.run, hearing.words[part[0]] or "") for part in parts[1:]):
        return ABSENT
    return _all_or_nothing([_coins(hearing, part) or _thing(hearing, part) for part in parts])


def loot(hearing: Hearing, places: Places) -> Value | Absent:
    """After `gets` or `has` nearly anything can follow, so here only what is clearly a thing is taken for one."""
    first, found = hearing.words[places[0]], goods(hearing, places)
    if found is ABSENT or not (first is None or first in COUNTS or first in DETERMINERS):
        return ABSENT
    if first == "the" and places[1:] and hearing.fits("sheet", places[1:2]):  # have the orks fled
        return ABSENT
    abilities = cast(Names, hearing.names).run.play.edition.table("abilities")
    for part, each in zip(_sums(hearing, places), cast(list[Record], found), strict=True):
        is_quoted = hearing.words[part[-1]] is None
        if not (is_quoted or _coins(hearing, part)):
            hearing.run.spend(60)
            if is_a_term(name := str(each.fields["one"]), abilities) or names_someone(hearing, name):
                return ABSENT
    return found
