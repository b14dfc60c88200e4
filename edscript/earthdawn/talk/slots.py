"""What can stand in a pattern's slot, by the slot's type. A reader gives ABSENT for words of another type."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import groupby, pairwise
from typing import cast

from edscript.base.errors import Error
from edscript.base.journal import ABSENT, Absent
from edscript.base.text import to_name
from edscript.dice.notation import Dice
from edscript.earthdawn.combat.effects import UNITS, held
from edscript.earthdawn.library.reading import conditions_in_force
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets import access
from edscript.earthdawn.sheets.modifiers import is_condition
from edscript.earthdawn.talk.names import (
    meant_in_the_fight,
    plural_of,
    singulars_of,
    someone,
    someones_field,
    variable,
    words_at,
)
from edscript.earthdawn.terms.fields import canonical
from edscript.lang.interp.nodes.names import defined, definition, on_a_sheet
from edscript.lang.interp.sentences.matching import Action, phrasebook
from edscript.lang.interp.sentences.patterns import ARTICLES, shape
from edscript.lang.interp.sentences.speaking import Heard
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

Places = Sequence[int]

_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
OTHER_CONDITION_WORDS = {
    **dict.fromkeys(("prone", "down", "knocked_over", "knocked_prone", "knockeddown"), "knocked_down"),
    "blinded": "blind",
    "aggressively": "aggressive",
    "defensively": "defensive",
}
STATES = ("dead", "alive", "unconscious", "conscious", "standing", "hurt")
_ROUNDS = {"round": 1, "this round": 1, "next round": 2}  # `until the end of the next round`
_UNITS = {"round": 0, "turn": 0, "second": 1, "min": 60, "week": 604_800, **UNITS}


def _run(heard: Heard) -> GameRun:
    return cast(GameRun, heard.run)


def _is_signed(heard: Heard, at: int) -> bool:
    source, start, _ = heard.pieces[at].span
    return source.text[start] in SIGN_CHARACTERS


def _parted(heard: Heard, places: Places) -> list[list[int]]:
    """At each comma and `and`."""
    if not places:
        return []
    runs = groupby(places, lambda at: heard.words[at] in (",", "and"))
    return [[*part] for is_joint, part in runs if not is_joint] if heard.words[places[-1]] not in (",", "and") else []


def _stated(heard: Heard, places: Places, name_it: Callable[[Heard, list[str]], Value | Absent]) -> Value | Absent:
    """A value, `step 8`, or a name; and any `+2` after it."""
    if len(places) == 2 and heard.words[places[0]] in ("a", "an") and heard.words[places[1]] is None:
        places = places[1:]  # rolls a 14
    first = places[0]
    if len(places) == 1 and heard.words[first] is None:
        return heard.values[first]
    if places[1:] and _is_signed(heard, places[-1]):
        before = _stated(heard, places[:-1], name_it)
        is_sum = isinstance(before, int | Step | Dice) and type(before) is not bool
        return add(heard.run, (cast(Value, before), heard.values[places[-1]]), (1, 1)) if is_sum else ABSENT
    if heard.words[first] == "step" and places[1:]:
        number = _number(heard, places[1:])
        return ABSENT if number is ABSENT else add(heard.run, (number,), (1,), True)
    words = words_at(heard, places)
    return name_it(heard, words) if words else ABSENT


def _whose_or_who(heard: Heard, words: list[str]) -> Value | Absent:
    value = someone(heard, words)
    return someones_field(heard, words) if value is ABSENT else value


def _any_name(heard: Heard, words: list[str]) -> Value | Absent:
    run, name = _run(heard), "_".join(words)
    value = _whose_or_who(heard, words)
    if value is ABSENT:
        value = on_a_sheet(run, name, canonical(name))
    if value is ABSENT and run.me and not is_condition(run, name):
        value = access.default_field(run, run.me, canonical(name))
    if value is ABSENT:
        constants: dict[str, Value] = {"true": True, "false": False, "none": None, **LEVELS}
        return constants.get(name, defined(run, name) or ABSENT)
    return value


def _anything(heard: Heard, places: Places) -> Value | Absent:
    value = _character(heard, places) if heard.words[places[0]] and len(places) < len(heard.pieces) else ABSENT
    return _stated(heard, places, _any_name) if value is ABSENT else value


def _character(heard: Heard, places: Places) -> Value | Absent:
    """One, or a list of them: `party`, `thag and ork 2`, `ork 1, 2 and 3`."""
    found: list[Value] = []
    before: list[str] = []
    for part in _parted(heard, places) if places[1:] else [[*places]]:
        words, value = words_at(heard, part), heard.values[part[0]] if len(part) == 1 else None
        if words and words[0].isdigit() and before and before[-1].isdigit():
            words = [*before[:-1], *words]
        if words and not words[0].isdigit():
            named, before = someone(heard, words), words
            if named is ABSENT and words[1:] and words[-1].isdigit() and words[-2].endswith("s"):
                named = someone(heard, before := [*words[:-2], words[-2][:-1], words[-1]])  # orks 1 and 2
            value = (
                meant_in_the_fight(heard, named, part) if type(named) is Sheet else None if named is ABSENT else named
            )
        if not (
            type(value) is Sheet
            or (type(value) is Items and all(type(each) is Sheet for each in flat(heard.run, value)))
        ):
            return ABSENT
        found.append(value)
    return (
        ABSENT
        if not found
        else found[0]
        if len(found) == 1
        else Items(characters(heard.run, Items(found), "A sentence"))
    )


def _number(heard: Heard, places: Places) -> Value | Absent:
    word = heard.words[places[0]] if len(places) == 1 else None
    value = _stated(heard, places, _any_name if word else _whose_or_who)
    if value is ABSENT and word:
        return _NUMBERS.index(word) if word in _NUMBERS else 1 if word in ("a", "an", "another") else ABSENT
    if isinstance(value, Result):
        return value.total
    return int(value) if isinstance(value, Owned) else value if type(value) is int or type(value) is float else ABSENT


def _bonus(heard: Heard, places: Places) -> Value | Absent:
    """A number with its sign."""
    return (
        _number(heard, places)
        if _is_signed(heard, places[-1]) and all(heard.words[at] in ARTICLES for at in places[:-1])
        else ABSENT
    )


def _count(heard: Heard, places: Places) -> Value | Absent:
    """A number typed without a sign."""
    return _number(heard, places) if type(heard.pieces[places[-1]]) is tree.Constant else ABSENT


def _dice(heard: Heard, places: Places) -> Value | Absent:
    """A step or dice. A bare word is not taken for a field, since `with claws` must not be extra dice."""
    value = _stated(heard, places, _whose_or_who)
    return value if isinstance(value, Step | Dice | Owned) else ABSENT


def _text(heard: Heard, places: Places) -> Value | Absent:
    value = _stated(heard, places, variable) if len(places) == 1 else ABSENT
    return value if type(value) is str else ABSENT


def _words(heard: Heard, places: Places) -> Value | Absent:
    """Free words, short of a clause; or a text."""
    if len(places) == 1 and type(text := heard.values[places[0]]) is str:
        return text if to_name(text[:200]) else ABSENT
    words = words_at(heard, places)
    if (
        not words
        or any(map(str.isdigit, words))
        or any(word in (",", "=", "with", "as") or word in heard.run.registry.clauses for word in words)
    ):
        return ABSENT
    said = " ".join(words[words[0] in ARTICLES and len(words) > 1 :]).replace(" 's", "s")
    return said if said.strip("_ ") else ABSENT


def _state(heard: Heard, places: Places) -> Value | Absent:
    """The words for a condition, a state of health or an effect that someone has, perhaps after `not`."""
    run, words = _run(heard), _words(heard, places)
    name = to_name(words[:200]).removeprefix("not_") if isinstance(words, str) else ""
    if name in (*STATES, *OTHER_CONDITION_WORDS) or is_condition(run, name) or definition(run, "effect", name):
        return words
    run.spend(len(run.play.affected))
    return words if any(effect.name == name for sheet in run.play.affected for effect in held(sheet)) else ABSENT


def _definition(word: str, heard: Heard, places: Places) -> Value | Absent:
    words = words_at(heard, places)
    text = heard.values[places[0]] if len(places) == 1 else None
    name = to_name(text[:200]) if type(text) is str else "_".join(words or ())
    found = definition(heard.run, word, name.replace("_'s", "_s")) or definition(
        heard.run, word, name.replace("_'s", "s")
    )
    value = found or _stated(heard, places, variable)
    is_one = isinstance(value, Macro) and isinstance(value.node, tree.Definition) and value.node.word == word
    return value if is_one or (word == "effect" and isinstance(value, Effect)) else ABSENT


def _effect(heard: Heard, places: Places) -> Value | Absent:
    if places[1:] and heard.words[places[0]] in ARTICLES and (found := _effect(heard, places[1:])) is not ABSENT:
        return found
    name = "_".join(words_at(heard, places) or ())
    if name in OTHER_CONDITION_WORDS and not definition(heard.run, "effect", name):
        name = OTHER_CONDITION_WORDS[name]
        return conditions_in_force(_run(heard)).get(name) or definition(heard.run, "effect", name) or ABSENT
    condition = None if f"effect {name}" in heard.run.play.definitions else conditions_in_force(_run(heard)).get(name)
    return condition if isinstance(condition, Effect) else _definition("effect", heard, places)


def _time(heard: Heard, places: Places) -> Value | Absent:
    words = " ".join(heard.words[at] or "?" for at in places if heard.words[at] != "the")
    if rounds := _ROUNDS.get(words.removeprefix("end of ").removeprefix("rest of ")):
        fight = _run(heard).play.fight
        if fight and fight.turn is None and not heard.span[0].is_library:
            rounds = 1  # between rounds, the next is the first to count
        return Record(
            "time", {"seconds": rounds * _run(heard).play.edition.settings["round.seconds"], "in_rounds": True}
        )
    unit = _UNITS.get((heard.words[places[-1]] or "").removesuffix("s"))
    number = ABSENT if unit is None or not places[1:] else _number(heard, places[:-1])
    if unit is None or not isinstance(number, int | float):
        return ABSENT
    if number < 0 or not (unit or isinstance(number, int)):
        message = f"`{heard.text_of(places)}` is not a length of time."
        raise Error(
            "value", message, "Give a whole number of rounds, or minutes, hours or days.", heard.span_of(places)
        )
    seconds = checked_number(heard.run, round(number * (unit or _run(heard).play.edition.settings["round.seconds"])))
    return Record("time", {"seconds": seconds, "in_rounds": not unit})


def _several(heard: Heard, part: list[int]) -> Value | Absent:
    """`3 orks`: how many copies of whom, and the name for them all."""
    count, words = _number(heard, part[:1]), words_at(heard, part[1:])
    if type(count) is not int or not words:
        return ABSENT
    said = "_".join(words)
    for name in singulars_of(said):
        value = someone(heard, name.split("_"))
        first = value[0] if type(value) is Items and value else value
        if type(first) is Sheet and (first is value or first.original):
            original = first.original or first
            return Record(
                "copies", {"count": count, "of": original, "name": plural_of(original.key) if name == said else said}
            )
    return ABSENT


def _group(heard: Heard, places: Places) -> Value | Absent:
    """Characters, and copies that are still to be made: `party and 2 wolves`."""
    found: list[Value] = []
    for part in _parted(heard, places):
        value = _several(heard, part)
        if value is ABSENT:
            words = words_at(heard, part)
            value = someone(heard, words) if words else heard.values[part[0]] if len(part) == 1 else ABSENT
        if not isinstance(value, Record | Sheet | Items):
            return ABSENT
        found.append(value)
    return Items(found) if found else ABSENT


def _totals(heard: Heard, places: Places) -> Value | Absent:
    """`thag 8, ork 2 11`: pairs of who and what they rolled."""
    pairs: list[Value] = []
    for part in _parted(heard, [at for at in places if heard.words[at] != "="]):
        ends = [
            at + 1
            for at, (one, other) in enumerate(pairwise(part))
            if at and not heard.words[one] and heard.words[other]
        ]
        for start, end in pairwise([0, *ends, len(part)]):
            who = _character(heard, part[start : end - 1]) if end - start > 1 else ABSENT
            if who is ABSENT or (total := _number(heard, part[end - 1 : end])) is ABSENT:
                return ABSENT
            pairs.append(Items([who, total]))
    return Items(pairs) if pairs else ABSENT


def _reaction(heard: Heard, places: Places) -> Value | Absent:
    """A reaction's own words. They are kept, so that a standing order follows a later definition."""
    words = words_at(heard, places)
    return " ".join(words) if words and reaction_called(_run(heard), " ".join(words)) else ABSENT


def reaction_called(run: GameRun, words: str) -> Action | None:
    run.spend(5 + len(words) // 10)
    return next(
        (action for action, _ in phrasebook(run).of_shape(_shape_of(words[:200])) if action.word == "reaction"), None
    )


@lru_cache(maxsize=256)
def _shape_of(words: str) -> tuple[str, ...]:
    return ("{}", *shape(tuple(words.split())))


SLOTS: dict[str, Callable[[Heard, Places], Value | Absent]] = {
    "": _anything,
    "character": _character,
    "number": _number,
    "bonus": _bonus,
    "count": _count,
    "dice": _dice,
    "text": _text,
    "words": _words,
    "state": _state,
    "time": _time,
    "effect": _effect,
    "spell": partial(_definition, "spell"),
    "reaction": _reaction,
    "group": _group,
    "totals": _totals,
}
