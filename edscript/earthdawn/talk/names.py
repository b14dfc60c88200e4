"""Names as people say them: `ork 2`, `ork2`, `the second ork`, `melee weapons`, `pip's awareness`."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, cast

from edscript.base.errors import Error, Span, locate
from edscript.base.journal import ABSENT, Absent
from edscript.base.text import series, some_of, to_name
from edscript.earthdawn.model.players import owner_of
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets import access, fields
from edscript.earthdawn.sheets.effects import held
from edscript.earthdawn.sheets.health import state
from edscript.earthdawn.sheets.modifiers import is_condition
from edscript.earthdawn.terms.fields import MISTAKEN_FOR, canonical
from edscript.lang.interp.nodes.names import on_a_sheet, value_in
from edscript.lang.syntax import tree
from edscript.lang.values.conversions import flat
from edscript.lang.values.definitions import Scope, holder
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.sheet import Sheet
from edscript.speech.english import (
    ARTICLES,
    EVERYONE,
    GENDERS,
    NUMBERS,
    ORDINALS,
    POSSESSIVE,
    PRONOUNS,
    SELVES,
    WE,
    plural_of,
)
from edscript.speech.hearing import Hearing
from edscript.speech.pronouns import Mention

SIDES = {"allies": "allies", "party": "allies", "heroes": "allies", "foes": "foes", "enemies": "foes"}
SIDES |= dict.fromkeys(WE, "allies")
SIDES |= dict.fromkeys((*EVERYONE, "all"), "members")
_LONGEST = 12  # words

Wanted = Literal["", "character", "number", "dice", "text", "time", "effect", "spell"]


class Names:
    """All that reading a sentence asks about names, answered from a run. `check` answers from the script's text.

    `wanted` is what the slot could use. A run has the value and ignores it, and `check` makes a stand-in of that kind.
    """

    has_guessed = False

    def __init__(self, run: GameRun, scope: Scope, span: Span) -> None:
        self.run = run
        self.scope = scope
        self.is_library = span[0].is_library  # Its words must not be taken for a character of the user's.
        # A file or a macro is run again another day, when a name's beginning or `he` could mean someone else.
        self.is_typed = scope is run.top and not (span[0].path or self.is_library)

    def begun_by(self, word: str, hearing: Hearing, at: int) -> str:
        """The name that a word is the beginning of: `lea`, `o2`, or the `o` of `o 2`. Else the word itself."""
        letters = word.rstrip("0123456789")
        number = word[len(letters) :] or "".join(words_at(hearing, range(at + 1, len(hearing.words))[:1]) or ())
        number = number if number.isdigit() else ""
        if not self.is_typed or len(letters) < (1 if number else 2):
            return word
        begun = [name.replace(" ", "_") for name in spoken_names(self, letters)]
        copies = [name for name in begun if number and name.endswith(f"_{number}")]
        kinds = dict.fromkeys(name.rstrip("0123456789").rstrip("_") for name in begun if len(letters) > 1)
        found = copies if letters != word else [name.rpartition("_")[0] for name in copies] or [*kinds]
        if found[1:]:
            message = f"`{word}` could be {series([f'`{name}`'.replace('_', ' ') for name in found[:4]], 'or')}."
            raise Error("name", message, "Type more of the name.", hearing.span_of([at]))
        return found[0] if found else word

    def spoken_of(self) -> Mention | None:
        """By the last sentence, unless the turn has passed or other lines have come since."""
        last = self.run.play.last_mention if self.is_typed else None
        is_fresh = last and last[1] is self.run.play.fight and _last_line(self.run) - last[2] in (0, 1)
        return cast(Mention, last[0]) if last and is_fresh else None

    def remember(self, mention: Mention, *, has_an_actor: bool = False) -> None:
        """This is no part of the game, so it does not go through the journal."""
        run = self.run
        if has_an_actor and mention.actor is None:
            mention = mention._replace(actor=(run.play.fight and run.play.fight.whose_turn) or run.me)
        if mention.everyone:
            run.play.last_mention = mention, run.play.fight, _last_line(run)

    def could_be(self, pronoun: str, mentioned: list[Value]) -> list[Value]:
        """Those whom a pronoun fits. `it` is no hero where it could be a foe. Between fights, `they` are the party."""
        fight, known = self.run.play.fight, self.characters()
        if PRONOUNS[pronoun]:
            party = [each] if not fight and type(each := self.variable("party", "character")) is Items else []
            return [each for each in mentioned if type(each) is Items] or [*party]
        if not mentioned and self.is_typed and fight and fight.whose_turn and pronoun in ("he", "she", "his"):
            return [fight.whose_turn]
        single = [each for each in mentioned if type(each) is Sheet and each in known and _fits(pronoun, each)]
        foes = [each for each in single if fight and each in fight.foes]
        return [*(foes if pronoun in ("it", "its") and foes else single)]

    def value(self, hearing: Hearing, at: int, wanted: Wanted) -> Value | Absent:
        """Of a piece that is no word."""
        return hearing.values[at]

    def variable(self, name: str, wanted: Wanted) -> Value | Absent:
        if at := holder(self.scope, name):
            return value_in(at, name)
        if name == "me":
            return self.run.me or ABSENT
        bound = self.run.host.stored(name) if self.run.host else None
        return bound if isinstance(bound, Sheet | Items) else ABSENT

    def characters(self) -> list[Sheet]:
        return known_characters(self.run, self.scope)

    def called(self, words: list[str]) -> Sheet | Items | Absent:
        """Who goes by these words though no variable does: a title, a copy such as `ork 2`, or a side of the fight."""
        return _by_title(self, words) or _several(self, "_".join(words))

    def field(self, sheet: Sheet, field: str, wanted: Wanted, *, is_possessive: bool) -> Value | Absent:
        run = self.run
        value = access.read_field(run, sheet, field)
        if value is ABSENT:
            value = access.default_field(run, sheet, field)
        if value is ABSENT and field in MISTAKEN_FOR:
            value = access.read_field(run, sheet, MISTAKEN_FOR[field])
        return value

    def own_field(self, name: str, wanted: Wanted) -> Value | Absent:
        """Of the character in use, or among the host's bindings."""
        run, field = self.run, canonical(name)
        value = on_a_sheet(run, name, field)
        if value is ABSENT and run.me and not is_condition(run, name):
            return access.default_field(run, run.me, field)
        return value

    def is_an_effect_in_play(self, name: str) -> bool:
        effects = [effect for sheet in self.run.play.affected for effect in held(sheet)]
        self.run.spend(len(effects))
        return any(effect.name == name for effect in effects)


def _fits(pronoun: str, sheet: Sheet) -> bool:
    """Only a sheet's `gender` rules anyone out."""
    gender = sheet.stored("gender")
    first = gender[:1].lower() if type(gender) is str else ""
    return first not in GENDERS.values() or GENDERS.get(pronoun, first) == first


def _last_line(run: GameRun) -> int:
    return run.play.history.done[-1].number if run.play.history.done else 0


def known_characters(run: GameRun, scope: Scope | None) -> list[Sheet]:
    """Those in the fight, and all that a name or a list holds."""
    found = [*run.play.fight.members] if run.play.fight else []
    values: list[object] = [*run.host.figures.values(), run.play.me] if run.host else [run.play.me]
    while scope is not None and scope.born:
        values += scope.values.values()
        scope = scope.parent
    run.spend(2 + len(values) // 4 + len(found) // 4)
    for value in values:
        if type(value) is Sheet:
            found.append(value)
        elif type(value) is Items:
            found += [each for each in flat(run, value) if type(each) is Sheet]
    return [*dict.fromkeys(found)]


def spoken_names(names: Names, beginning: str = "") -> list[str]:
    """Each character as a sentence would name it. Those in the fight come first."""
    sheets = names.characters()[:200]
    said = (each.key if not each.original and holder(names.scope, each.key) else each.name.lower() for each in sheets)
    return [
        name for name in dict.fromkeys(said) if name.startswith(beginning) and re.fullmatch(r"[^\W\d][\w ]{0,80}", name)
    ]


def words_at(hearing: Hearing, places: Sequence[int]) -> list[str] | None:
    """The pieces as words, if each is a word or a whole number as it was typed."""
    words = []
    for at in places:
        word, piece = hearing.words[at], hearing.pieces[at]
        if word is None and not (type(piece) is tree.Constant and type(piece.value) is int):
            return None
        words.append(word or str(cast(tree.Constant, piece).value))
    return words


def someone(hearing: Hearing, words: list[str]) -> Value | Absent:
    """A variable, a character by its title, or a side of the fight."""
    if (said := tuple(words)) not in hearing.named:
        hearing.named[said] = _someone(hearing, words)
    return hearing.named[said]


def _someone(hearing: Hearing, words: list[str]) -> Value | Absent:
    names: Names = hearing.names
    name = "_".join(words)
    value = names.variable(name, "character")
    if value is not ABSENT or names.is_library or len(words) > _LONGEST or POSSESSIVE in words:
        return value
    if name == "i" and hearing.words[0] in ("i", "what", "how", "can", "do") and hearing.words[1:]:
        return names.variable("me", "character")
    if name in SELVES:
        return _the_actor(hearing, name)
    if words[0] in ORDINALS and words[1:] == ["one"] and (fight := names.run.play.fight):
        kinds = {each.original.key for each in fight.members if each.original}
        words = [words[0], *kinds] if len(kinds) == 1 else words
    if words[0] in ORDINALS and words[1:]:
        words = [*words[1:], str(ORDINALS.index(words[0]) + 1)]
    value = names.called(words)
    if value is not ABSENT or not words[1:]:
        return value
    if words[0] in ("each", "all") and words[1] == "of" and words[2:]:
        return someone(hearing, words[2:])
    if words[0] == "other":
        return _the_others(hearing, words[1:])
    if words[0] in ("each", "every"):
        return someone(hearing, [*words[1:-1], "heroes" if words[-1] == "hero" else plural_of(words[-1])])
    if words[0] == "remaining" or (words[:2] == ["rest", "of"] and words[2:]):
        return _remaining(names.run, someone(hearing, words[1 + (words[0] == "rest") :]))
    return someone(hearing, words[1:]) if words[0] in ARTICLES else ABSENT


def _the_others(hearing: Hearing, words: list[str]) -> Value | Absent:
    """`the other two orks`: those who stand, less the one whom the last sentence named. The number must be right."""
    names: Names = hearing.names
    count = NUMBERS.get(words[0], int(words[0]) if words[0].isdigit() else None) if words[1:] else None
    before = (names.spoken_of() or Mention()).everyone
    group = _remaining(names.run, someone(hearing, words[count is not None :]))
    others = [each for each in group if each not in before] if isinstance(group, Items) else []
    is_clear = others and len(others) < len(cast(Items, group)) and count in (None, len(others))
    is_one_meant = not words[-1].endswith("s") and words[-1] not in SIDES
    if not is_clear or (is_one_meant and others[1:]):
        return ABSENT
    return others[0] if is_one_meant else Items(others)


def _the_actor(hearing: Hearing, pronoun: str) -> Value | Absent:
    for width in (3, 2, 1):
        words = words_at(hearing, range(min(width, len(hearing.words))))
        if words and pronoun not in words and (actor := someone(hearing, words)) is not ABSENT:
            return actor
    names: Names = hearing.names
    return names.variable("me", "character")


@lru_cache(maxsize=2048)
def _spellings(title: str, key: str, is_copy: bool) -> tuple[frozenset[str], frozenset[str]]:
    """Without their spaces: its full names, and the shorter ones, such as "hound 2" for "Ash Hound 2"."""
    words = to_name(title).strip("_").split("_")
    number = words.pop() if is_copy and words[-1].isdigit() else ""
    full = {"".join(words), *([key.replace("_", "")] if number or not is_copy else [])}
    return frozenset(name + number for name in full), frozenset(word + number for word in words[:1] + words[-1:])


def _by_title(names: Names, words: list[str]) -> Sheet | None:
    """A full name comes before a short one, and who is in the fight before who is not."""
    run, wanted = names.run, "".join(words).replace("_", "")
    fighters = run.play.fight.members if run.play.fight else ()

    def called_so(sheets: Sequence[Sheet], *, is_short: bool) -> list[Sheet]:
        run.spend(len(sheets))
        return [
            each for each in sheets if wanted in _spellings(each.name[:200], each.key, bool(each.original))[is_short]
        ]

    found = called_so(fighters, is_short=False)
    if not found:
        everyone = names.characters()
        found = called_so(everyone, is_short=False) or called_so(fighters, is_short=True)
        found = found or called_so(everyone, is_short=True)
    if found[1:]:
        message = f"`{' '.join(words)}` could be {len(found)} characters: {some_of([each.name for each in found], 4)}."
        raise Error("name", message, "Pick one from its list, as in `(orks[2])`, or give it another `.name`.")
    return found[0] if found else None


def _several(names: Names, name: str) -> Items | Absent:
    """A side of the fight, `ash hounds`, or `hounds` if there is only one kind in the fight."""
    fight = names.run.play.fight
    if not fight:
        if name not in (*EVERYONE, *WE, "heroes", "party"):
            return ABSENT
        party = names.variable("party", "character")
        return party if type(party) is Items else Items([*filter(owner_of, names.characters())]) or ABSENT
    if name in SIDES:
        return Items(getattr(fight, SIDES[name]))
    copies = [each for each in fight.members if each.original]
    if in_full := [each for each in copies if name == plural_of(each.key)]:
        return Items(in_full)
    short = [each for each in copies if name == plural_of(each.key.rpartition("_")[2])]
    return Items(short) if len({each.original for each in short}) == 1 else ABSENT


def _remaining(run: GameRun, group: Value | Absent) -> Items | Absent:
    if not isinstance(group, Items | Sheet):
        return ABSENT
    fight, named = run.play.fight, [each for each in flat(run, group) if type(each) is Sheet]
    present = set(fight.members if fight else named)
    run.spend(len(present))
    if fight and type(group) is Sheet:
        named = fight.copies_of(group) or named
    return Items([each for each in named if each in present and not state(run, each)])


def someones_field(hearing: Hearing, words: list[str], wanted: Wanted) -> Value | Absent:
    """`pip's awareness`, or `pip melee weapons`."""
    names: Names = hearing.names
    for cut in range(min(len(words) - 1, _LONGEST), 0, -1):
        is_possessive = words[cut] == POSSESSIVE
        field = words[cut + is_possessive :]
        if not field or POSSESSIVE in field or field[0].isdigit():
            continue
        if type(owner := someone(hearing, words[:cut])) is Sheet:
            owner = only_copy_of(names.run, owner)
            value = names.field(owner, canonical("_".join(field)), wanted, is_possessive=is_possessive)
            if value is ABSENT and is_possessive and len(field) == 1:
                raise locate(fields.missing(names.run, owner, field[0]), hearing.span)
            if value is not ABSENT:
                return value
    return ABSENT


def only_copy_of(run: GameRun, sheet: Sheet) -> Sheet:
    """A template's only copy in the fight, or the only one that still stands. Any other sheet is itself."""
    fight = run.play.fight
    if fight is None or sheet.original:
        return sheet
    run.spend(1 + len(fight.members) // 8)
    copies = [] if fight.has(sheet) else fight.copies_of(sheet)
    run.spend(len(copies))
    meant = [each for each in copies if not state(run, each)] if copies[1:] else copies
    return meant[0] if len(meant) == 1 else sheet
