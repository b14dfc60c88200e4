"""Names as people say them: `ork 2`, `ork2`, `melee weapons`, `pip's awareness`, `3 orks`."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import cast

from edscript.base.errors import Error, locate
from edscript.base.journal import ABSENT, Absent
from edscript.base.text import some_of, to_name
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets import access, fields
from edscript.earthdawn.sheets.health import state
from edscript.earthdawn.terms.fields import MISTAKEN_FOR, canonical
from edscript.lang.interp.nodes.names import holder, value_in
from edscript.lang.interp.sentences.patterns import ARTICLES
from edscript.lang.interp.sentences.speaking import Heard
from edscript.lang.syntax import tree
from edscript.lang.values.conversions import flat
from edscript.lang.values.definitions import Scope
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.sheet import Sheet

SIDES = {"allies": "allies", "party": "allies", "heroes": "allies", "foes": "foes", "enemies": "foes"}
SIDES |= dict.fromkeys(("everyone", "everybody", "all"), "members")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_SELVES = ("himself", "herself", "itself", "themselves", "self")
_LONGEST = 12  # words
_PLURALS = (("s", ""), ("es", ""), ("ves", "f"), ("ves", "fe"), ("ies", "y"), ("men", "man"), ("ice", "ouse"), ("", ""))


def words_at(heard: Heard, places: Sequence[int]) -> list[str] | None:
    """The pieces as words, if each is a word or a whole number as it was typed."""
    words = []
    for at in places:
        word, piece = heard.words[at], heard.pieces[at]
        if word is None and not (type(piece) is tree.Constant and type(piece.value) is int):
            return None
        words.append(word or str(heard.values[at]))
    return words


def known_characters(run: GameRun, scope: Scope | None) -> list[Sheet]:
    """Those in the fight, and all that a name or a list holds."""
    found = [*run.play.fight.members] if run.play.fight else []
    held: list[object] = [*run.host.figures.values(), run.play.me] if run.host else [run.play.me]
    while scope is not None and scope.born:
        held += scope.values.values()
        scope = scope.parent
    run.spend(2 + len(held) // 4 + len(found) // 4)
    for value in held:
        if type(value) is Sheet:
            found.append(value)
        elif type(value) is Items:
            found += [each for each in flat(run, value) if type(each) is Sheet]
    return [*dict.fromkeys(found)]


@lru_cache(maxsize=2048)
def _spellings(title: str, key: str, is_copy: bool) -> tuple[frozenset[str], frozenset[str]]:
    """Without their spaces: its full names, and the shorter ones, such as "hound 2" for "Ash Hound 2"."""
    words = to_name(title).strip("_").split("_")
    number = words.pop() if is_copy and words[-1].isdigit() else ""
    full = {"".join(words), *([key.replace("_", "")] if number or not is_copy else [])}
    return frozenset(name + number for name in full), frozenset(word + number for word in words[:1] + words[-1:])


def _by_title(heard: Heard, run: GameRun, words: list[str]) -> Sheet | None:
    wanted, fight = "".join(words).replace("_", ""), run.play.fight
    for among, is_short in ((fight.members if fight else (), False), (None, False), (None, True)):
        sheets = known_characters(run, heard.scope) if among is None else among
        run.spend(len(sheets))
        found = [each for each in sheets if wanted in _spellings(each.name, each.key, bool(each.original))[is_short]]
        found = [each for each in found if fight and each in fight.members] or found
        if found[1:]:
            message = (
                f"`{' '.join(words)}` could be {len(found)} characters: {some_of([each.name for each in found], 4)}."
            )
            raise Error("name", message, "Pick one from its list, as in `(orks[2])`, or give it another `.name`.")
        if found:
            return found[0]
    return None


def variable(heard: Heard, words: list[str]) -> Value | Absent:
    run, name = heard.run, "_".join(words)
    if at := holder(heard.scope, name):
        return value_in(at, name)
    if name == "me" or (name == "i" == heard.words[0] and heard.words[1:]):
        return run.me or ABSENT
    bound = run.host.stored(name) if run.host else None
    return bound if isinstance(bound, Sheet | Items) else ABSENT


def _copies_called(run: GameRun, name: str) -> list[Sheet]:
    """`ash hounds`, or `hounds` if there is only one kind in the fight."""
    copies = [each for each in run.play.fight.members if each.original] if run.play.fight else []
    if in_full := [each for each in copies if name == plural_of(each.key)]:
        return in_full
    short = [each for each in copies if name == plural_of(each.key.rpartition("_")[2])]
    return short if len({each.original for each in short}) == 1 else []


def _is_still_there(run: GameRun, sheet: Sheet) -> bool:
    fight = run.play.fight
    run.spend(1 + len(fight.members) // 20 if fight else 1)
    return not state(run, sheet) and (not fight or sheet in fight.members)


def someone(heard: Heard, words: list[str]) -> Value | Absent:
    """A variable, a character by its title, or a side of the fight."""
    run, name = cast(GameRun, heard.run), "_".join(words)
    if (value := variable(heard, words)) is not ABSENT or len(words) > _LONGEST or "'s" in words:
        return value
    if name in _SELVES:
        actors = (
            someone(heard, said)
            for end in (3, 2, 1)
            if (said := words_at(heard, range(min(end, len(heard.words))))) and name not in said
        )
        return next((actor for actor in actors if actor is not ABSENT), run.me or ABSENT)
    if words[0] in _ORDINALS and words[1:]:
        words = [*words[1:], str(_ORDINALS.index(words[0]) + 1)]
    if sheet := _by_title(heard, run, words):
        return sheet
    if words[0] == "remaining" and words[1:] and type(group := someone(heard, words[1:])) is Items:
        return Items(each for each in flat(run, group) if type(each) is Sheet and _is_still_there(run, each))
    if (
        name in ("everyone", "everybody")
        and not run.play.fight
        and isinstance(party := run.top.values.get("party"), Items)
    ):
        return party
    if name in SIDES and run.play.fight:
        return Items(getattr(run.play.fight, SIDES[name]))
    if copies := _copies_called(run, name):
        return Items(copies)
    return someone(heard, words[1:]) if words[0] in ARTICLES and words[1:] else ABSENT


def field_said(run: GameRun, sheet: Sheet, words: Sequence[str]) -> Value | Absent:
    field = canonical("_".join(words))
    value = access.read_field(run, sheet, field)
    if value is ABSENT and (value := access.default_field(run, sheet, field)) is ABSENT and field in MISTAKEN_FOR:
        return access.read_field(run, sheet, MISTAKEN_FOR[field])
    return value


def someones_field(heard: Heard, words: list[str]) -> Value | Absent:
    """`pip's awareness`, or `pip melee weapons`."""
    run = cast(GameRun, heard.run)
    for cut in range(min(len(words) - 1, _LONGEST), 0, -1):
        field = words[cut + (words[cut] == "'s") :]
        if (
            field
            and "'s" not in field
            and not field[0].isdigit()
            and type(owner := someone(heard, words[:cut])) is Sheet
        ):
            value = field_said(run, owner, field)
            if value is ABSENT and words[cut] == "'s" and len(field) == 1:
                raise locate(fields.missing(run, owner, field[0]), heard.span)
            if value is not ABSENT:
                return value
    return ABSENT


def meant_in_the_fight(heard: Heard, sheet: Sheet, places: Sequence[int]) -> Sheet:
    """`ork`, where only its copies are fighting, is the one that stands. With several, it is likely a slip."""
    run = cast(GameRun, heard.run)
    fight = run.play.fight
    if not fight or sheet.original or heard.words[places[-1]] != sheet.key or sheet in fight.members:
        return sheet
    copies = [each for each in fight.members if each.original is sheet]
    standing = [each for each in copies if not state(run, each)]
    return standing[0] if len(standing) == 1 else copies[0] if len(copies) == 1 else sheet


@lru_cache(maxsize=256)
def plural_of(name: str) -> str:
    for ending, plural_ending in (
        ("wolf", "wolves"),
        ("elf", "elves"),
        ("ief", "ieves"),
        ("dwarf", "dwarves"),
        ("human", "humans"),
        ("shaman", "shamans"),
        ("man", "men"),
    ):
        if name.endswith(ending):
            return name.removesuffix(ending) + plural_ending
    if re.search("[^aeiou]y$", name):
        return name[:-1] + "ies"
    return name + ("es" if name.endswith(("s", "x", "ch", "sh")) else "s")


def singulars_of(name: str) -> list[str]:
    return [name.removesuffix(ending) + single for ending, single in _PLURALS if name.endswith(ending)]
