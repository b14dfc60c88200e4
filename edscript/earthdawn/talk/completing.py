"""The words that can come next in a sentence that is being typed.

The library understands many ways to say a thing. Only the usual way is offered, and only talents that the actor has.
The others appear once the word that is begun fits nothing else.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from itertools import islice, takewhile
from typing import NamedTuple

from edscript.base.errors import Error, Source
from edscript.base.journal import ABSENT, Absent
from edscript.base.text import fold
from edscript.earthdawn.combat.effects import listed_effects
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.talk.hints import spoken_names
from edscript.earthdawn.talk.manual import is_other_wording, shortest
from edscript.earthdawn.talk.names import known_characters, plural_of
from edscript.earthdawn.talk.slots import SLOTS
from edscript.earthdawn.terms.fields import ATTRIBUTES, KNOWN
from edscript.lang.interp.manual import comment_above
from edscript.lang.interp.sentences.matching import Action, phrasebook, stems_of
from edscript.lang.interp.sentences.patterns import ARTICLES, Form, Slot, stem
from edscript.lang.interp.sentences.speaking import Heard
from edscript.lang.syntax import tree
from edscript.lang.values.definitions import Macro
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.sheet import Sheet

_WORD = re.compile(r"[^\W\d]\w*|[-+]?\d{1,9}|,|['’]s\b")
_MOST_WORDS = 24
_WIDEST_SLOT = 12
_SHORT_LIST = 20
_ACTOR = Slot("me", "character")
_UNITS = ("rounds", "minutes", "hours", "days")
_AMOUNTS = ("tests", "attack", "damage", "defenses", "armor", "initiative")
_USUAL_CLAUSES = ("with", "given", "rolled")
_NO_ABILITY = ("_damage", "_rank", "_note", "_max")


class _Offer(NamedTuple):
    text: str
    is_usual: bool = True


class _Way(NamedTuple):
    """One form of an action that fits what is typed, and what it has next."""

    form: Form
    rest: Form  # from the next word or slot on
    filled: int  # how many words are typed into that slot


def _heard(run: GameRun, typed: str) -> Heard:
    source = Source(typed)
    pieces: list[tree.Node] = []
    for found in islice(_WORD.finditer(typed), _MOST_WORDS):
        span, word = (source, *found.span()), fold(found[0]).replace("’", "'")
        pieces.append(tree.Constant(span, int(word)) if word.lstrip("+-").isdecimal() else tree.Name(span, word))
    values: list[Value] = [piece.value if isinstance(piece, tree.Constant) else None for piece in pieces]
    return Heard(run, run.top, (source, 0, len(typed)), pieces, [*map(tree.word_of, pieces)], values)


def _file_of(action: Action) -> str:
    """The library's file that has it, such as "talents.eds". Empty for any other."""
    source = action.target.node.span[0] if isinstance(action.target, Macro) else None
    return source.name.rpartition("/")[2] if source and source.is_library else ""


def _spoken(names: list[str], *, is_usual: bool = True) -> list[_Offer]:
    return [_Offer(name.replace("_", " "), is_usual) for name in names]


class _Completion:
    def __init__(self, run: GameRun, typed: str, begun: str) -> None:
        self.run = run
        self.begun = begun
        self.heard = _heard(run, typed)
        self.end = len(self.heard.pieces)
        self.stems = stems_of(self.heard.pieces)
        self.read = cache(self._read)
        self.choices = cache(self._choices)
        self.for_slot = cache(self._for_slot)  # hundreds of forms have the same slot next

    def _read(self, kind: str, start: int, stop: int) -> Value | Absent:
        with suppress(Error):
            return SLOTS[kind](self.heard, range(start, stop)) if kind in SLOTS else ABSENT
        return ABSENT

    @cached_property
    def actor(self) -> Sheet | None:
        named = (self.read("character", 0, stop) for stop in range(min(self.end, 4), 0, -1))
        fight = self.run.play.fight
        return (
            next((each for each in named if type(each) is Sheet), None) or (fight and fight.whose_turn) or self.run.me
        )

    def walk(self, form: Form, at: int) -> Iterator[tuple[Form, int]]:
        """Each way that the words from `at` on fit the start of the form: what is left of it, and where that begins."""
        if not form or at == self.end:
            yield form, at
        elif isinstance(form[0], str):
            if self.stems[at] == stem(form[0]):
                yield from self.walk(form[1:], at + 1)
        else:
            if self.end - at < 4:
                yield form, at  # the slot's name may have several words
            for stop in range(at + 1, min(self.end, at + _WIDEST_SLOT) + 1):
                if self.read(form[0].type, at, stop) is not ABSENT:
                    yield from self.walk(form[1:], stop)

    def offers(self, action: Action, ways: list[_Way], *, is_whole: bool) -> Iterator[_Offer]:
        """Of a sentence that is whole, only what leads to another slot is usual. Of any other, the shortest way on."""
        usual = action.pattern.forms[0]
        plain = [way for way in ways if set(way.rest) <= set(usual)]
        fewest = min((len(way.rest) for way in plain), default=0)
        is_known = self._is_on_the_sheet(action) and not is_other_wording(action)
        offered: set[tuple[Form, int, bool]] = set()
        for way in ways:
            if is_whole:
                is_usual = way in plain and (way.filled > 0 or any(isinstance(each, Slot) for each in way.rest[:2]))
            else:
                is_usual = way in plain and (way.filled > 0 or len(way.rest) == fewest)
            next_up = (way.rest[:1] if isinstance(way.rest[0], Slot) else way.rest, way.filled, is_usual)
            for offer in self._next(action, way) if next_up not in offered else ():
                yield _Offer(offer.text, offer.is_usual and is_usual and is_known)
            offered.add(next_up)

    def _next(self, action: Action, way: _Way) -> Iterator[_Offer]:
        slot = way.rest[0]
        if isinstance(slot, str):
            words = [str(each) for each in takewhile(lambda each: isinstance(each, str), way.rest)]
            # After `uses`, the actor's own abilities say it better than the patterns do.
            is_after_uses = self.stems[-1:] == [stem("uses")] and _file_of(action) != ""
            if words[0] not in (",", "'s", "=", "longer"):
                yield _Offer(" ".join(words).replace(" 's", "'s"), words[0] not in ARTICLES and not is_after_uses)
            return
        verb = next((each for each in action.pattern.forms[0] if isinstance(each, str)), "")
        yield from self.for_slot(slot.type, verb if slot.type == "words" else "", way.filled)

    def _for_slot(self, kind: str, verb: str, filled: int) -> list[_Offer]:
        return [offer for offer in self._fillers(kind, verb, filled) if offer.text.startswith(self.begun)]

    def _fillers(self, kind: str, verb: str, filled: int) -> Iterator[_Offer]:
        start = self.end - filled
        is_after_count = filled == 1 and self.read("number", start, self.end) is not ABSENT
        if is_after_count and kind == "time":
            yield from map(_Offer, _UNITS)
        elif is_after_count and kind == "group":
            party = self.run.top.values.get("party")
            heroes = {id(each) for each in party} if type(party) is Items else set()
            originals = [each for each in known_characters(self.run, self.run.top) if each.key and not each.original]
            yield from _spoken([plural_of(each.key) for each in originals if id(each) not in heroes])
        begun = "".join(f"{self.heard.text_of([at]).lower()} " for at in range(start, self.end))
        for choice in self.choices(kind, verb):
            if choice.text.startswith(begun):
                yield _Offer(choice.text[len(begun) :], choice.is_usual)

    def _is_on_the_sheet(self, action: Action) -> bool:
        """False for a talent of the library that the actor lacks: `avoids` needs a field such as `avoid_blow`."""
        if _file_of(action) != "talents.eds" or self.actor is None:
            return True
        wanted = {stem(word) for word in _bare_words(action).split() if word not in ("uses", "on")}
        return any(wanted <= {*map(stem, field.split("_"))} for field in self.actor.field_names())

    def _choices(self, kind: str, verb: str) -> list[_Offer]:
        run = self.run
        if kind in ("character", "group", "", "totals"):
            values = run.top.values.items()
            lists = [name for name, each in values if type(each) is Items and each and type(each[0]) is Sheet]
            return [_Offer(name) for name in (*spoken_names(run, run.top), *lists) if name[0] != " "]
        if kind == "reaction":
            reactions = {action.target: action for action, _ in phrasebook(run).every_form() if action.word == kind}
            return [_Offer(_bare_words(action), self._is_on_the_sheet(action)) for action in reactions.values()]
        if kind == "words":
            return self._free_words(verb)
        defined = {**run.registry.game.library(run).definitions, **run.play.definitions}
        return [
            _Offer(macro.signature.name.replace("_", " "), kind == "spell" or not macro.signature.required)
            for key, macro in defined.items()
            if key.startswith(f"{kind} ") and not _is_hidden(macro)
        ]

    def _free_words(self, verb: str) -> list[_Offer]:
        """A slot of free words has no type to go by, so this goes by the first word of its pattern."""
        sheet, table = self.actor, self.run.play.edition.table
        fields = sheet.field_names() if sheet else []
        natural = [field for field in fields if f"{field}_damage" in fields]
        own = [field for field in fields if field not in KNOWN or field in table("abilities")]
        abilities = [each for each in own if each not in (*natural, "weapon") and not each.endswith(_NO_ABILITY)]
        if verb == "uses":
            return _spoken(abilities) + _spoken([*table("abilities")], is_usual=False)
        if verb == "tests":
            return _spoken([*abilities, *ATTRIBUTES]) + _spoken([*table("abilities")], is_usual=False)
        if verb in ("with", "throws"):
            return _spoken(natural) + _spoken([*table("weapons")], is_usual=False)
        if verb == "gets":
            return _spoken([*_AMOUNTS]) + _spoken(fields, is_usual=False)
        if verb in ("loses", "is"):
            held = [_Offer(each.title.lower()) for each in listed_effects(self.run, sheet)] if sheet else []
            return held + [_Offer(each.text, each.is_usual and not held) for each in self.choices("effect", "")]
        return []


def _is_hidden(macro: Macro) -> bool:
    """The library's effects without a comment are the workings of its talents."""
    if macro.node.span[0].is_library and not comment_above(macro):
        return True
    return any(isinstance(key, tree.Let) and key.name.name == "hidden" for key in macro.node.body.statements)


def _bare_words(action: Action) -> str:
    """`avoids`, of `{me} [uses] avoids [the] [blow]`."""
    usual = action.pattern.forms[0]
    form = min((each for each in action.pattern.forms if set(each) <= set(usual)), key=len)
    return " ".join(each for each in form if isinstance(each, str))


def _forms_of(action: Action, form: Form, *, is_begun: bool) -> list[Form]:
    """The actor may be left out, but that is only offered once a word is typed."""
    may_lack_actor = is_begun and form[0] == _ACTOR and len(form) > 1 and isinstance(form[1], str)
    return [form, form[1:]] if may_lack_actor else [form]


def _offers(completion: _Completion) -> Iterator[tuple[_Offer, Action]]:
    run, words = completion.run, completion.heard.words
    actions: dict[tuple[object, int], tuple[Action, list[Form]]] = {}
    for action, form in phrasebook(run).every_form():
        actions.setdefault((action.target, id(action.pattern)), (action, []))[1].append(form)
    options = [each for each in actions.values() if each[0].word == "option"]
    # The action with its forms, where it would begin, and whether a comma stands before that.
    waiting = [(each, 0, False) for each in actions.values() if each[0].word != "option"]
    reached: set[int] = set()
    for (action, forms), start, has_comma in waiting:  # it grows while it is read
        ways, ends = [], set()
        run.spend(20 * len(forms))
        for form in forms:
            if start and not has_comma and form[0] not in run.registry.clauses:
                continue
            for said in _forms_of(action, form, is_begun=completion.end > 0):
                for rest, at in completion.walk(said, start):
                    if rest:
                        ways.append(_Way(form, rest, completion.end - at))
                    else:
                        ends.add(at)
        is_fresh_option = action.word == "option" and start == completion.end
        for offer in completion.offers(action, ways, is_whole=completion.end in ends) if ways else ():
            if is_fresh_option and not _is_a_usual_option(action, offer, has_comma=has_comma):
                offer = offer._replace(is_usual=False)
            yield offer, action
        if start or "me" in action.pattern.slots:  # what nobody does takes no options
            for end in ends - reached:
                reached.add(end)
                is_comma = words[end : end + 1] == [","]
                waiting += [(option, end + is_comma, is_comma) for option in options]


def _is_a_usual_option(action: Action, offer: _Offer, *, has_comma: bool) -> bool:
    """Straight after a sentence come its clauses; after a comma, the options of combat."""
    if has_comma:
        return _file_of(action) in ("options.eds", "talents.eds", "")
    return _file_of(action) in ("tests.eds", "") and offer.text.split()[0] in _USUAL_CLAUSES


def next_words(run: GameRun, typed: str, begun: str = "") -> dict[str, str]:
    """After the whole words that are typed: what can follow and starts with `begun`, each with its sentence."""
    usual: dict[str, Action] = {}
    others: dict[str, Action] = {}
    with suppress(Error):  # a limit
        for offer, action in _offers(_Completion(run, typed, begun)):
            if offer.text and offer.text.startswith(begun):
                (usual if offer.is_usual else others).setdefault(offer.text, action)
    found = usual or others
    if not usual or len(usual) > _SHORT_LIST:
        found = _without_longer(found)
    sentences = {action.target: action for action in found.values()}
    notes = {target: shortest(action) for target, action in sentences.items()}
    return {text: notes[action.target] for text, action in found.items()}


def _without_longer(offers: dict[str, Action]) -> dict[str, Action]:
    """`is` makes `is dead` needless: that is offered after it."""
    return {text: action for text, action in offers.items() if " " not in text or text.split()[0] not in offers}
