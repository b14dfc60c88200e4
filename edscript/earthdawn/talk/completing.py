"""The words that can follow a sentence that is being typed. The matcher says where it can go on, and this with what.

Only the usual way to say a thing is offered, and only talents that the actor has. The others appear once the word
that is begun fits nothing else.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from edscript.base.errors import Error, Source
from edscript.base.journal import ABSENT
from edscript.base.text import fold
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets import access
from edscript.earthdawn.sheets.effects import listed_effects
from edscript.earthdawn.talk.names import Names, spoken_names
from edscript.earthdawn.talk.slots import FOR_NAMES, is_free_text
from edscript.earthdawn.terms.fields import ATTRIBUTES, KNOWN, TALLIES, field_name
from edscript.earthdawn.terms.things import entries_in, read_thing
from edscript.lang.interp.manual import comment_above
from edscript.lang.syntax import tree
from edscript.lang.values.conversions import flat
from edscript.lang.values.definitions import Macro
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.sheet import Sheet
from edscript.speech.english import ARTICLES, plural_of
from edscript.speech.hearing import Hearing
from edscript.speech.matching import Places
from edscript.speech.openings import WayOn, in_plain_words, ways_on
from edscript.speech.patterns import END, Slot, Word
from edscript.speech.rulebook import Wording, rulebook, usage_of

_WORD = re.compile(r"[^\W\d]\w*|[-+]?\d{1,9}|,|['’]s\b")
_MOST_WORDS = 24
_SHORT_LIST = 20
_UNITS = ("rounds", "minutes", "hours", "days")
_AMOUNTS = ("tests", "attack", "damage", "defenses", "armor", "initiative")
_USUAL_CLAUSES = ("with", "given", "rolled")
_NO_ABILITY = ("_damage", "_rank", "_note", "_max", "_count")
_NEVER_ROLLED = ("weapon", "circle", "movement", "flying_movement", "actions", "threads_woven", *TALLIES)


class _Offer(NamedTuple):
    text: str
    is_usual: bool = True


def hearing_of(run: GameRun, typed: str) -> Hearing:
    """Of plain words and numbers, which need no parser."""
    source, pieces = Source(typed), list[tree.Node]()
    for found in islice(_WORD.finditer(typed), _MOST_WORDS):
        span, word = (source, *found.span()), fold(found[0]).replace("’", "'")
        pieces.append(tree.Constant(span, int(word)) if word.lstrip("+-").isdecimal() else tree.Name(span, word))
    values: list[Value] = [piece.value if isinstance(piece, tree.Constant) else None for piece in pieces]
    span = source, 0, len(typed)
    return Hearing(run, Names(run, run.top, span), span, pieces, values)


def _spoken(names: Iterable[str], *, is_usual: bool = True) -> list[_Offer]:
    return [_Offer(name.replace("_", " "), is_usual) for name in names]


class _Completion:
    def __init__(self, run: GameRun, typed: str, begun: str) -> None:
        self.run = run
        self.begun = begun
        self.hearing = hearing_of(run, typed)
        # Hundreds of wordings have the same slot next.
        self.choices = cache(self._choices)
        self.for_slot = cache(self._for_slot)
        self.has_ability = cache(self._has_ability)

    @cached_property
    def actor(self) -> Sheet | None:
        widths = range(min(len(self.hearing.pieces), 4), 0, -1)
        named = (self.hearing.read("sheet", tuple(range(width))) for width in widths)
        fight = self.run.play.fight
        return (
            next((each for each in named if type(each) is Sheet), None) or (fight and fight.whose_turn) or self.run.me
        )

    def _has_ability(self, name: str) -> bool:
        if not name or self.actor is None:
            return True
        with suppress(Error):
            return access.under_any_name(self.run, self.actor, field_name(name)) is not ABSENT
        return False

    def offers(self, way: WayOn) -> list[_Offer]:
        wording, place = way.opening.reading.wording, way.opening.place
        part = wording.pattern.places[place]
        found = self.for_slot(part.type, way.opening.begun) if isinstance(part, Slot) else self._words(way, part)
        is_usual = bool(found) and self._is_usual(way)
        return found if is_usual else [_Offer(each.text, False) for each in found]

    def _is_usual(self, way: WayOn) -> bool:
        """After a whole sentence, only what leads to another slot is. After any other, the shortest way on."""
        opening, wording = way.opening, way.opening.reading.wording
        pattern = wording.pattern
        is_the_only_way = opening.reading.has_a_word and wording.rule not in self.usually_said and not wording.is_option
        if not (wording.is_usual or is_the_only_way):
            return False
        if way.follows:
            first = pattern.places[opening.place]
            word = first.choices[0] if isinstance(first, Word) else ""
            is_of_combat = opening.is_shortest and bool(wording.rule.about.mark or not wording.rule.is_library)
            is_usual = word in _USUAL_CLAUSES if way.follows == "sentence" else is_of_combat
        elif way.may_end and not opening.begun:
            ahead = (opening.place, *pattern.following[opening.place][-1:])
            is_usual = any(place != END and isinstance(pattern.places[place], Slot) for place in ahead)
        else:
            is_usual = opening.is_shortest or bool(opening.begun)
        return is_usual and self.has_ability(wording.rule.about.needs)

    @cached_property
    def ways(self) -> list[WayOn]:
        self.hearing = in_plain_words(self.hearing)
        ways = ways_on(self.hearing, self.begun)
        if not any(way.opening.reading.has_a_word for way in ways):
            return ways
        # A verb that is already typed is not taken for free text, as it would be in `thag sells | ends on`.
        return [way for way in ways if way.opening.reading.has_a_word or not _has_free_text(way)]

    @cached_property
    def usually_said(self) -> set[Macro]:
        """The rules whose usual wording fits what is typed."""
        fitting = (way.opening.reading.wording for way in self.ways if not way.opening.begun)
        return {wording.rule for wording in fitting if wording.is_usual}

    def _words(self, way: WayOn, part: Word) -> list[_Offer]:
        """Each choice of the word, with the words that must follow it."""
        choices = [each for each in part.choices if each.startswith(self.begun) and each[0].isalnum()]
        if way.follows == "sentence":  # Any other word needs a comma before it.
            choices = [*filter(self.run.registry.words.begins_a_clause, choices)]
        wording, rest = way.opening.reading.wording, ""
        place = wording.pattern.following[way.opening.place][-1]
        while choices and place != END and isinstance(following := wording.pattern.places[place], Word):
            rest, place = f"{rest} {following.choices[0]}", wording.pattern.following[place][-1]
        # After `uses`, the actor's own abilities say it better than the patterns do.
        is_after_uses = self.hearing.words[-1:] == ["uses"] and wording.rule.is_library
        rest = rest.replace(" 's", "'s").replace(" ,", ",")
        return [
            _Offer(each + rest, each == part.choices[0] and not is_after_uses)
            for each in choices
            if each not in ARTICLES
        ]

    def _for_slot(self, kind: str, filled: Places) -> list[_Offer]:
        """`filled` are the pieces that already stand in it."""
        typed = "".join(f"{self.hearing.text_of([at]).lower()} " for at in filled)
        found = [
            _Offer(each.text[len(typed) :], each.is_usual) for each in self.choices(kind) if each.text.startswith(typed)
        ]
        if len(filled) == 1 and kind in ("time", "group") and self.hearing.fits("number", filled):
            found += _spoken(_UNITS if kind == "time" else self._templates())
        return [each for each in found if each.text and each.text.startswith(self.begun)]

    def _templates(self) -> list[str]:
        heroes = {id(each) for each in flat(self.run, self.run.top.values.get("party"))}
        originals = (each for each in self.hearing.names.characters() if each.key and not each.original)
        return [plural_of(each.key) for each in originals if id(each) not in heroes]

    def _choices(self, kind: str) -> list[_Offer]:
        run = self.run
        if kind in (*FOR_NAMES, "", "totals"):
            values = run.top.values.items()
            lists = [name for name, each in values if type(each) is Items and each and type(each[0]) is Sheet]
            return [_Offer(name) for name in (*spoken_names(self.hearing.names), *lists)]
        if kind == "time" and "until" in self.hearing.words:
            fighters = spoken_names(self.hearing.names)[: len(run.play.fight.members)] if run.play.fight else []
            return _spoken(["the end of the round", *(f"{name}'s next turn" for name in fighters)])
        if kind == "reaction":
            reactions = (each for each in rulebook(run).wordings() if each.rule.word == kind and each.is_usual)
            return [_Offer(_bare_words(each), self.has_ability(each.rule.about.needs)) for each in reactions]
        if kind in ("effect", "state", "spell"):
            defined = {**run.registry.game.library(run).definitions, **run.play.definitions}.values()
            offered = (
                each for each in defined if each.word == kind.replace("state", "effect") and not _is_hidden(each)
            )
            return [_Offer(each.signature.name.replace("_", " "), not each.signature.required) for each in offered]
        return self._free_words(kind)

    def _free_words(self, kind: str) -> list[_Offer]:
        sheet, table = self.actor, self.run.play.edition.table
        fields = sheet.field_names() if sheet else []
        natural = [field for field in fields if f"{field}_damage" in fields]
        if kind == "ability":
            own = [field for field in fields if field not in KNOWN or field in table("abilities")]
            figures = [each for each in own if sheet and not isinstance(sheet.stored(each), str | bool | Items)]
            abilities = [each for each in figures if each not in (*natural, *_NEVER_ROLLED)]
            abilities = [each for each in abilities if not each.endswith(_NO_ABILITY)]
            attributes = _spoken(ATTRIBUTES, is_usual=self.hearing.words[-1:] != ["uses"])
            return _spoken(abilities) + attributes + _spoken(table("abilities"), is_usual=False)
        if kind == "choice":
            return _spoken(("effect", "duration", "range", "area"))
        if kind == "weapon":
            return _spoken(natural) + _spoken(table("weapons"), is_usual=False)
        if kind in ("figure", "field"):
            coins = table("coins") if "gets" in self.hearing.words else ()
            return _spoken(_AMOUNTS if kind == "figure" else coins) + _spoken(fields, is_usual=False)
        if kind == "goods":
            return _carried_by(sheet)
        if kind == "held":
            held = [_Offer(each.title.lower()) for each in listed_effects(self.run, sheet)] if sheet else []
            held += _carried_by(sheet) if "drops" in self.hearing.words else []
            return held + [_Offer(each.text, each.is_usual and not held) for each in self.choices("effect")]
        return []


def _carried_by(sheet: Sheet | None) -> list[_Offer]:
    listed = sheet.stored("equipment") if sheet else None
    entries: Iterable[Value] = entries_in(listed) if type(listed) is str else listed if type(listed) is Items else ()
    things = (read_thing(each).fields for each in islice(entries, _SHORT_LIST) if isinstance(each, str))
    names = (str(each["one" if each["count"] == 1 else "many"]).lower() for each in things)
    return [_Offer(name) for name in names if re.fullmatch(r"[^\W\d_]+( [^\W\d_]+)*", name)]


def _has_free_text(way: WayOn) -> bool:
    return any(is_free_text(slot.type) for slot, _ in way.opening.reading.slots)


@cache
def _is_a_working(effect: Macro) -> bool:
    """The library's effects without a comment are the workings of its talents."""
    return not comment_above(effect)


def _is_hidden(effect: Macro) -> bool:
    if effect.is_library and _is_a_working(effect):
        return True
    return any(isinstance(key, tree.Let) and key.name.name == "hidden" for key in effect.node.body.statements)


def _bare_words(reaction: Wording) -> str:
    """`avoids`, of `{me} [uses] avoids [the] [blow]`."""
    return " ".join(each for each in reaction.pattern.shortest() if isinstance(each, str))


def next_words(run: GameRun, typed: str, begun: str = "") -> dict[str, str]:
    """After the whole words that are typed: what can follow and starts with `begun`, each with its rule's usage."""
    usual: dict[str, Macro] = {}
    others: dict[str, Macro] = {}
    actors: list[str] = []
    with suppress(Error):  # A limit ends the search.
        completion = _Completion(run, typed, begun)
        if completion.hearing.words[1:] and completion.hearing.words[-1] == "then":
            actors = spoken_names(completion.hearing.names, begun)
        for way in completion.ways:
            for offer in completion.offers(way):
                (usual if offer.is_usual else others).setdefault(offer.text, way.opening.reading.wording.rule)
    found = usual or others
    if not usual or len(usual) > _SHORT_LIST:
        # `is` makes `is dead` needless, since that is offered after it.
        found = {text: rule for text, rule in found.items() if " " not in text or text.split()[0] not in found}
    usages = {rule: usage_of(rule) for rule in set(found.values())}
    return dict.fromkeys(actors, "") | {text: usages[rule] for text, rule in found.items()}
