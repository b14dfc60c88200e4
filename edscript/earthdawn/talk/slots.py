"""What can stand in a pattern's slot, by the slot's type. A reader gives ABSENT for words of another type."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Literal, cast

from edscript.base.errors import Error
from edscript.base.journal import ABSENT, Absent
from edscript.base.text import to_name
from edscript.dice.notation import Dice
from edscript.earthdawn.library.reading import conditions_in_force
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets.effects import UNITS, UNTIL_THE_FIGHT_ENDS
from edscript.earthdawn.sheets.modifiers import is_condition
from edscript.earthdawn.talk.goods import begins_with_a_verb, goods, loot, money, names_someone, parted
from edscript.earthdawn.talk.names import SIDES, Names, Wanted, only_copy_of, someone, someones_field, words_at
from edscript.lang.interp.nodes.names import defined, definition
from edscript.lang.syntax import tree
from edscript.lang.syntax.build import SIGN_CHARACTERS
from edscript.lang.values.answers import Record
from edscript.lang.values.arithmetic import add
from edscript.lang.values.conversions import characters, checked_number, flat
from edscript.lang.values.definitions import Effect, Macro
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.levels import LEVELS
from edscript.lang.values.results import Result
from edscript.lang.values.sheet import Sheet
from edscript.lang.values.steps import Owned, Step
from edscript.speech.english import ARTICLES, CAUSES, COUNTS, JOINTS, POSSESSIVE, PRONOUNS, plural_of, singulars_of
from edscript.speech.hearing import Hearing, SlotType
from edscript.speech.matching import Places
from edscript.speech.rulebook import rulebook

OTHER_CONDITION_WORDS = {
    **dict.fromkeys(("prone", "down", "knocked_over", "knocked_prone", "knockeddown"), "knocked_down"),
    "blinded": "blind",
    "aggressively": "aggressive",
    "defensively": "defensive",
}
STATES = ("dead", "alive", "unconscious", "conscious", "standing", "hurt")
_ROUNDS = {"round": 1, "this round": 1, "next round": 2}  # as in `until the end of the next round`
_UNITS = {"round": 0, "turn": 0, "second": 1, "min": 60, "week": 604_800, **UNITS}
_CONSTANTS: dict[str, Value] = {"true": True, "false": False, "none": None, **LEVELS}

Namer = Callable[[Hearing, list[str], Wanted], Value | Absent]


def _names(hearing: Hearing) -> Names:
    return cast(Names, hearing.names)


def _is_signed(hearing: Hearing, at: int) -> bool:
    source, start, _ = hearing.pieces[at].span
    return source.text[start] in SIGN_CHARACTERS


def _stated(hearing: Hearing, places: Places, name_it: Namer, wanted: Wanted) -> Value | Absent:
    """A value, `step 8`, or a name; and any `+2` after it."""
    names = _names(hearing)
    if len(places) == 2 and hearing.words[places[0]] in ("a", "an") and hearing.words[places[1]] is None:
        places = places[1:]  # as in `rolls a 14`
    if len(places) == 1 and hearing.words[places[0]] is None:
        return names.value(hearing, places[0], wanted)
    if places[1:] and _is_signed(hearing, places[-1]):
        before, more = (
            _stated(hearing, places[:-1], name_it, wanted or "number"),
            names.value(hearing, places[-1], "number"),
        )
        is_a_sum = isinstance(before, int | Step | Dice) and type(before) is not bool and more is not ABSENT
        return add(hearing.run, cast(tuple[Value, Value], (before, more)), (1, 1)) if is_a_sum else ABSENT
    if hearing.words[places[0]] == "step" and places[1:]:
        number = _number(hearing, places[1:])
        return ABSENT if number is ABSENT else add(hearing.run, (number,), (1,), True)
    words = words_at(hearing, places)
    return name_it(hearing, words, wanted) if words else ABSENT


def _variable(hearing: Hearing, words: list[str], wanted: Wanted) -> Value | Absent:
    return _names(hearing).variable("_".join(words), wanted)


def _variable_or_field(hearing: Hearing, words: list[str], wanted: Wanted) -> Value | Absent:
    value = _variable(hearing, words, wanted)
    if value is ABSENT and not wanted:
        value = someone(hearing, words)
    return someones_field(hearing, words, wanted) if value is ABSENT else value


def _any_name(hearing: Hearing, words: list[str], wanted: Wanted) -> Value | Absent:
    name, value = "_".join(words), _variable_or_field(hearing, words, wanted)
    if value is ABSENT:
        value = _names(hearing).own_field(name, wanted)
    return _CONSTANTS.get(name, defined(hearing.run, name) or ABSENT) if value is ABSENT else value


def _anything(hearing: Hearing, places: Places) -> Value | Absent:
    is_a_part = len(places) < len(hearing.pieces)
    value = _sheet(hearing, places) if is_a_part and hearing.words[places[0]] else ABSENT
    return _stated(hearing, places, _any_name, "") if value is ABSENT else value


def _listed(hearing: Hearing, places: Places, meant: Callable[[GameRun, Sheet], Sheet]) -> Value | Absent:
    """One character, or a list of them: `party`, `thag and ork 2`, `ork 1, 2 and 3`."""
    names, found, before = _names(hearing), list[Value](), list[str]()
    for part in parted(hearing, places) if places[1:] else [places]:
        words = words_at(hearing, part)
        if words and words[0].isdigit() and before and before[-1].isdigit():
            words = [*before[:-1], *words]
        if words and not words[0].isdigit():
            value, before = (
                (someone(hearing, words), words) if _counts_things(hearing, part) else _numbered(hearing, words)
            )
        else:
            value = ABSENT if part[1:] else names.value(hearing, part[0], "character")
        if type(value) is Sheet:
            found.append(meant(names.run, value))
        elif type(value) is Items and all(type(each) is Sheet for each in flat(names.run, value)):
            found.append(_each_meant(names.run, value, meant))
        else:
            return ABSENT
    if found[1:]:
        return Items(characters(names.run, Items(found), "A sentence"))
    return found[0] if found else ABSENT


def _counts_things(hearing: Hearing, part: Places) -> bool:
    """In `give orks 3 torches`, the number belongs to the word after it, and names no third ork."""
    following = hearing.words[part[-1] + 1] if hearing.words[part[-1] + 1 :] else None
    is_a_noun = following not in (None, *JOINTS, POSSESSIVE) and following not in hearing.run.registry.clauses
    return is_a_noun and part[0] > 0 and hearing.words[part[0] - 1] not in JOINTS


def _numbered(hearing: Hearing, words: list[str]) -> tuple[Value | Absent, list[str]]:
    """Who is named, and by which words. `orks 1 and 2` begins with `ork 1`."""
    value = someone(hearing, words)
    if value is ABSENT and words[1:] and words[-1].isdigit() and words[-2].endswith("s"):
        words = [*words[:-2], words[-2][:-1], words[-1]]
        value = someone(hearing, words)
    return value, words


def _each_meant(run: GameRun, listed: Items, meant: Callable[[GameRun, Sheet], Sheet]) -> Items:
    sheets = cast(list[Sheet], flat(run, listed)) if run.play.fight else []
    in_play = [meant(run, each) for each in sheets]
    return listed if in_play == sheets else Items(in_play)


def _character(hearing: Hearing, places: Places) -> Value | Absent:
    return _listed(hearing, places, lambda run, sheet: run.in_play(only_copy_of(run, sheet)))


def _sheet(hearing: Hearing, places: Places) -> Value | Absent:
    """A question about a template with several copies is about the template."""
    return _listed(hearing, places, only_copy_of)


def _single(hearing: Hearing, places: Places) -> Value | Absent:
    found = _character(hearing, places)
    return found if type(found) is Sheet else ABSENT


def _several(hearing: Hearing, places: Places) -> Value | Absent:
    found = _heroes(hearing, places)
    may_be_several = type(found) is Sheet and _names(hearing).has_guessed  # `check` cannot always tell.
    return found if may_be_several or (type(found) is Items and found) else ABSENT


def _heroes(hearing: Hearing, places: Places) -> Value | Absent:
    """Where there is something to be had, `everyone` leaves out the foes."""
    names, word = _names(hearing), hearing.words[places[0]]
    is_everyone = not places[1:] and SIDES.get(word or "") == "members" and names.variable(str(word), "") is ABSENT
    fight = names.run.play.fight
    return Items(fight.allies) if fight and is_everyone else _character(hearing, places)


def _number(hearing: Hearing, places: Places) -> Value | Absent:
    word = None if places[1:] else hearing.words[places[0]]
    value = _stated(hearing, places, _any_name if word else _variable_or_field, "number")
    if value is ABSENT and word:
        return COUNTS.get(word, ABSENT)
    if isinstance(value, Result):
        return value.total
    return int(value) if isinstance(value, Owned) else value if type(value) is int or type(value) is float else ABSENT


def _has_a_sign(hearing: Hearing, places: Places) -> bool:
    return _is_signed(hearing, places[-1]) and all(hearing.words[at] in ARTICLES for at in places[:-1])


def _bonus(hearing: Hearing, places: Places) -> Value | Absent:
    return _number(hearing, places) if _has_a_sign(hearing, places) else ABSENT


def _quantity(hearing: Hearing, places: Places) -> Value | Absent:
    return ABSENT if _has_a_sign(hearing, places) else _number(hearing, places)


def _count(hearing: Hearing, places: Places) -> Value | Absent:
    return _number(hearing, places) if type(hearing.pieces[places[-1]]) is tree.Constant else ABSENT


def _dice(hearing: Hearing, places: Places) -> Value | Absent:
    """A bare word is not taken for a field, since `with claws` must not be extra dice."""
    value = _stated(hearing, places, _variable_or_field, "dice")
    return value if isinstance(value, Step | Dice | Owned) else ABSENT


def _text(hearing: Hearing, places: Places) -> Value | Absent:
    value = ABSENT if places[1:] else _stated(hearing, places, _variable, "text")
    return value if type(value) is str else ABSENT


def _quoted(hearing: Hearing, places: Places) -> str | None:
    is_a_value = not places[1:] and hearing.words[places[0]] is None
    value = _names(hearing).value(hearing, places[0], "text") if is_a_value else None
    return value if type(value) is str else None


def _words(hearing: Hearing, places: Places) -> Value | Absent:
    """Free words, short of a clause; or a text."""
    if (text := _quoted(hearing, places)) is not None:
        return text if to_name(text[:200]) else ABSENT
    words, clauses = words_at(hearing, places), hearing.run.registry.clauses
    if (
        not words
        or words[0] == POSSESSIVE
        or any(word.isdigit() or word in (",", "=", "with", "as") or word in clauses for word in words)
    ):
        return ABSENT
    said = " ".join(words[words[0] in ARTICLES and len(words) > 1 :]).replace(" 's", "s")
    return said if said.strip("_ ") else ABSENT


def _a_things_name(kind: str, hearing: Hearing, places: Places) -> Value | Absent:
    """Free words that stop where a reason or another sentence begins."""
    said = [hearing.words[at] for at in places]
    ends = (*CAUSES, "from", "then", "by", "until", *(["to"] if kind in ("ability", "weapon") else []))
    is_pronoun = len(said) == 1 and said[0] in PRONOUNS
    return ABSENT if is_pronoun or any(word in ends for word in said) else _words(hearing, places)


def _name(hearing: Hearing, places: Places) -> Value | Absent:
    words = words_at(hearing, places)
    return _quoted(hearing, places) or (" ".join(words) if words and "," not in words else ABSENT)


def _as_typed(hearing: Hearing, places: Places) -> Value | Absent:
    source, start, end = hearing.span_of(places)
    if (text := _text(hearing, places)) is not ABSENT:
        return text
    return source.text[start:end] if hearing.words[places[0]] or places[1:] else ABSENT


def _stranger(hearing: Hearing, places: Places) -> Value | Absent:
    said = _a_things_name("stranger", hearing, places)
    is_known = isinstance(said, str) and any(names_someone(hearing, part) for part in said[:200].split(" and "))
    return ABSENT if is_known else said


def _phrase(hearing: Hearing, places: Places) -> Value | Absent:
    """It stops where an option or another sentence begins."""
    said = [hearing.words[at] for at in places]
    joined = (following or "" for word, following in pairwise(said) if word == "and")
    has_more = "," in said or "then" in said or any(begins_with_a_verb(hearing.run, word) for word in joined)
    return ABSENT if has_more else _as_typed(hearing, places)


def _choice(hearing: Hearing, places: Places) -> Value | Absent:
    """Free words cannot follow a clause's word inside an option, as in `with 1 extra thread for duration`."""
    is_one_name = all(hearing.words[at] not in (None, *JOINTS) for at in places)
    return _words(hearing, places) if is_one_name else ABSENT


def _state(hearing: Hearing, places: Places) -> Value | Absent:
    """The words for a condition, a state of health or an effect that someone has, perhaps after `not`."""
    names, words = _names(hearing), _words(hearing, places)
    if not isinstance(words, str):
        return ABSENT
    name = to_name(words[:200]).removeprefix("not_")
    is_known = name in (*STATES, *OTHER_CONDITION_WORDS) or is_condition(names.run, name)
    is_known = is_known or bool(definition(names.run, "effect", name)) or names.is_an_effect_in_play(name)
    return words if is_known or (names.has_guessed and _quoted(hearing, places)) else ABSENT


def _defined(word: Literal["effect", "spell"], hearing: Hearing, places: Places) -> Value | Absent:
    has_an_article = places[1:] and hearing.words[places[0]] in ARTICLES
    if has_an_article and (without := _defined(word, hearing, places[1:])) is not ABSENT:
        return without
    value = _stated(hearing, places, _variable, word) if hearing.words[places[0]] is None else ABSENT
    name = to_name(value[:200]) if type(value) is str else "_".join(words_at(hearing, places) or ())
    found = (definition(hearing.run, word, name.replace("_'s", ending)) for ending in ("_s", "s"))
    if hearing.words[places[0]] or type(value) is str:
        value = next(filter(None, found), None) or _stated(hearing, places, _variable, word)
    is_one = (type(value) is Macro and value.word == word) or (word == "effect" and type(value) is Effect)
    return value if is_one else ABSENT


def _effect(hearing: Hearing, places: Places) -> Value | Absent:
    run = _names(hearing).run
    if places[1:] and hearing.words[places[0]] in ARTICLES and (found := _effect(hearing, places[1:])) is not ABSENT:
        return found
    name = "_".join(words_at(hearing, places) or ())
    if name in OTHER_CONDITION_WORDS and not definition(run, "effect", name):
        name = OTHER_CONDITION_WORDS[name]
        return conditions_in_force(run).get(name) or definition(run, "effect", name) or ABSENT
    condition = None if f"effect {name}" in run.play.definitions else conditions_in_force(run).get(name)
    return condition if isinstance(condition, Effect) else _defined("effect", hearing, places)


def _time(hearing: Hearing, places: Places) -> Value | Absent:
    names = _names(hearing)
    play, words = names.run.play, " ".join(hearing.words[at] or "?" for at in places if hearing.words[at] != "the")
    a_round = play.edition.settings["round.seconds"]
    if rounds := _ROUNDS.get(words.removeprefix("end of ").removeprefix("rest of ")):
        if play.fight and play.fight.turn is None and not names.is_library:
            rounds = 1  # Between rounds, the next is the first to count.
        return Record("time", {"seconds": rounds * a_round, "in_rounds": True})
    if hearing.words[places[-1]] == "turn" and POSSESSIVE in words:
        return _someones_turn(hearing, places)
    if words.removeprefix("end of ").removeprefix("rest of ") in ("fight", "this fight", "combat", "battle"):
        return Record("time", {"seconds": UNTIL_THE_FIGHT_ENDS, "in_rounds": True})
    if not places[1:]:
        value = _stated(hearing, places, _variable, "time")
        return value if type(value) is Record and value.subject == "time" else ABSENT
    unit = _UNITS.get((hearing.words[places[-1]] or "").removesuffix("s"))
    number = ABSENT if unit is None else _number(hearing, places[:-1])
    if unit is None or not isinstance(number, int | float):
        return ABSENT
    if number < 0 or not (unit or isinstance(number, int)):
        message = f"`{hearing.text_of(places)}` is not a length of time."
        raise Error("value", message, "Give a whole number of rounds, or minutes, hours or days.")
    return Record(
        "time", {"seconds": checked_number(names.run, round(number * (unit or a_round))), "in_rounds": not unit}
    )


def _someones_turn(hearing: Hearing, places: Places) -> Value | Absent:
    """`thag's next turn`, `the end of thag's turn`. Should that turn not come, the time ends with its round."""
    places = places[hearing.words[places[0]] == "the" :]
    words = [hearing.words[at] for at in places]
    start, owner = (2 if words[1] == "of" else 0), words.index(POSSESSIVE)
    if (start and words[0] not in ("end", "start", "beginning")) or words[owner + 1 : -1] not in ([], ["next"]):
        return ABSENT
    who, play = _character(hearing, places[start:owner]) if owner > start else ABSENT, _names(hearing).run.play
    if who is ABSENT or _names(hearing).has_guessed:
        return ABSENT if who is ABSENT else Record("time", {})
    if not (type(who) is Sheet and play.fight and play.fight.has(who)):
        raise Error("value", f"`{hearing.text_of(places)}` needs one character who is in a fight.", "Give rounds.")
    fight, is_the_end = play.fight, words[0] == "end" and start > 0
    still_to_come = fight.order[fight.turn + (not is_the_end or "next" in words) :] if fight.turn is not None else [who]
    seconds = play.edition.settings["round.seconds"] * (1 if who in still_to_come else 2)
    return Record("time", {"seconds": seconds, "in_rounds": True, "turn_of": who, "is_its_end": is_the_end})


def _copies(hearing: Hearing, part: Places) -> Value | Absent:
    """`3 orks`: how many copies of whom, and the name for them all."""
    count, words = _number(hearing, part[:1]), words_at(hearing, part[1:])
    if type(count) is not int or not words:
        return ABSENT
    said = "_".join(words)
    for name in singulars_of(said):
        value = someone(hearing, name.split("_"))
        first = value[0] if type(value) is Items and value else value
        if type(first) is Sheet and (first is value or first.original):
            original = first.original or first
            plural = plural_of(original.key) if name == said else said
            return Record("copies", {"count": count, "of": original, "name": plural})
    return ABSENT


def _group(hearing: Hearing, places: Places) -> Value | Absent:
    """Characters, and copies that are still to be made: `party and 2 wolves`."""
    found: list[Value] = []
    for part in parted(hearing, places):
        value = _copies(hearing, part)
        if value is ABSENT and (words := words_at(hearing, part)):
            value = someone(hearing, words)
        elif value is ABSENT and not part[1:]:
            value = _names(hearing).value(hearing, part[0], "character")
        if not (isinstance(value, Sheet | Items) or (type(value) is Record and value.subject == "copies")):
            return ABSENT
        found.append(value)
    return Items(found) if found else ABSENT


def _totals(hearing: Hearing, places: Places) -> Value | Absent:
    """`thag 8, ork 2 11`: pairs of who and what they rolled. The commas may be left out."""
    words, pairs = hearing.words, list[Value]()
    for part in parted(hearing, tuple(at for at in places if words[at] != "=")):
        ends = [at + 1 for at, (one, other) in enumerate(pairwise(part)) if at and not words[one] and words[other]]
        for start, end in pairwise([0, *ends, len(part)]):
            who = _character(hearing, part[start : end - 1]) if end - start > 1 else ABSENT
            if who is ABSENT or (total := _number(hearing, part[end - 1 : end])) is ABSENT:
                return ABSENT
            pairs.append(Items([who, total]))
    return Items(pairs) if pairs else ABSENT


def _reaction(hearing: Hearing, places: Places) -> Value | Absent:
    """A reaction's own words. They are kept, so that a standing order follows a later definition."""
    words = " ".join(words_at(hearing, places) or ())
    return words if words and rulebook(hearing.run).reaction_said(hearing.run, words) else ABSENT


def _free_words(kind: str, summary: str) -> SlotType:
    return SlotType(summary, partial(_a_things_name, kind), is_free_text=True)


SLOTS = {
    "": SlotType("any value", _anything),
    "character": SlotType("a character, or several", _character, is_a_name=True),
    "sheet": SlotType("the same, or a template that has several copies in the fight", _sheet, is_a_name=True),
    "heroes": SlotType("the same as `character`, but `everyone` leaves out the foes", _heroes, is_a_name=True),
    "single": SlotType("one character, and no list of them", _single, is_a_name=True),
    "several": SlotType("a list of characters, as for `heroes`", _several, is_a_name=True),
    "group": SlotType("characters and copies, such as `party and 2 wolves`", _group),
    "number": SlotType("a number", _number),
    "bonus": SlotType("a number with its sign", _bonus),
    "quantity": SlotType("a number without a sign", _quantity),
    "count": SlotType("a number in digits", _count),
    "dice": SlotType("a step or dice", _dice),
    "time": SlotType("a length of time, such as `2 rounds`, `1 hour` or `thag's next turn`", _time),
    "totals": SlotType("names with their totals, such as `thag 8, pip 11`", _totals),
    "text": SlotType("a text in quotes", _text),
    "effect": SlotType("a condition or an effect", _effect, is_a_name=True),
    "state": SlotType("a condition, an effect, or a word such as `dead`", _state),
    "spell": SlotType("a spell", partial(_defined, "spell"), is_a_name=True),
    "reaction": SlotType("a reaction's words", _reaction),
    "choice": SlotType("a few words that name a choice, such as `duration`", _choice),
    "words": SlotType("any words", _words, is_free_text=True),
    "name": SlotType("any words, with numbers too, as in `ork 2`", _name, is_free_text=True),
    "remark": SlotType("anything, just as it was typed", _as_typed, is_free_text=True),
    "phrase": SlotType("the same, up to a comma or another deed", _phrase, is_free_text=True),
    "stranger": SlotType("words for someone who has no sheet, such as `the innkeeper`", _stranger, is_free_text=True),
    "money": SlotType("coins, such as `2 gold and 5 silver`", money, is_free_text=True),
    "goods": SlotType("coins and things, such as `rope and 3 torches`", goods, is_free_text=True),
    "loot": SlotType("things that begin with a number or an article, such as `a rope`", loot, is_free_text=True),
    "ability": _free_words("ability", "any words; completion offers the actor's talents and skills"),
    "weapon": _free_words("weapon", "any words; completion offers weapons"),
    "field": _free_words("field", "any words; completion offers the sheet's fields"),
    "figure": _free_words("figure", "any words; completion offers what an effect can change"),
    "held": _free_words("held", "any words; completion offers the actor's effects"),
}
FOR_NAMES = ("character", "sheet", "heroes", "single", "several", "group")
FOR_FIGURES = ("number", "count", "quantity", "bonus", "dice", "time", "text", "totals")


def is_free_text(kind: str) -> bool:
    return kind in SLOTS and SLOTS[kind].is_free_text
