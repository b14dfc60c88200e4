"""The sentences that work and are most like one that does not, with the user's own names in them."""

import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import cache, lru_cache
from typing import NamedTuple

from edscript.base.errors import excerpt
from edscript.earthdawn.talk.names import spoken_names
from edscript.earthdawn.talk.slots import FOR_FIGURES, FOR_NAMES, is_free_text
from edscript.lang.values.definitions import Macro
from edscript.speech.english import ARTICLES, LIGHT_WORDS, PRONOUNS, QUESTION_WORDS, SMALL_WORDS, plain_verbs, stem
from edscript.speech.hearing import Hearing
from edscript.speech.patterns import Form, Group, Slot, Word, form_text, leaves
from edscript.speech.rewording import actor_width, is_unknown
from edscript.speech.rulebook import Wording, name_of, rulebook

_EXAMPLES = {
    **dict.fromkeys(("number", "count", "quantity"), "5"),
    **dict.fromkeys(("effect", "state"), "harried"),
    "bonus": "-2",
    "dice": "step 8",
    "time": "2 rounds",
    "reaction": "avoids",
}
_SAID_FOR = {**dict.fromkeys(("dmg", "damage"), "takes"), **dict.fromkeys(("save", "check"), "tests")}
_LIKE = 0.8  # How alike two words must be for one to be a slip for the other.

Likeness = Callable[[str], float]


class Parts(NamedTuple):
    """A sentence taken apart without knowing its action."""

    names: list[str]
    numbers: list[str]
    words: list[str]
    verb: str = ""  # The word after its actor, if it begins with one.
    sure: frozenset[str] = frozenset()  # Those of the words that some pattern has, and so are no slip for another.

    def likeness(self, said: str, word: str) -> float:
        return float(stem(said) == stem(word)) if said in LIGHT_WORDS or said in self.sure else _likeness(said, word)


def parts_of(hearing: Hearing) -> Parts:
    parts, at, count = Parts([], [], []), 0, min(len(hearing.pieces), 20)
    while at < count:
        spans = (range(at, at + width) for width in range(min(4, count - at), 0, -1))
        name = next(
            (
                span
                for span in spans
                if "," not in hearing.words[at : span.stop] and hearing.fits("character", tuple(span))
            ),
            None,
        )
        if name and hearing.words[at] == "all" and at + 1 < count and hearing.fits("character", (at + 1,)):
            pass  # `all orks` is one name
        elif name:
            parts.names.append(hearing.text_of(name))
        elif word := hearing.words[at]:
            parts.words.extend([word, *([_SAID_FOR[word]] if word in _SAID_FOR else [])] if word[0].isalnum() else [])
        else:
            parts.numbers.append(hearing.text_of([at - 1, at] if at and hearing.words[at - 1] == "step" else [at]))
        at += len(name or [at])
    return parts._replace(
        verb=verb_of(hearing) if actor_width(hearing) else "",
        sure=frozenset(word for word in parts.words if not is_unknown(hearing, word)),
    )


@lru_cache(maxsize=4096)
def _likeness(one: str, other: str) -> float:
    if stem(one) == stem(other):
        return 1.0
    if min(len(one), len(other)) < 3 or abs(len(one) - len(other)) > 4 or len(one) > 30 or one[0] not in other[:2]:
        return 0.0
    is_a_beginning = one.startswith(stem(other)) or other.startswith(stem(one))
    begins = 0.8 if is_a_beginning and min(len(stem(one)), len(stem(other))) > 3 else 0.0
    ratio = 0.9 if sorted(one) == sorted(other) else SequenceMatcher(None, one, other).ratio()
    return max(begins, ratio if ratio >= _LIKE else 0.0)


def _forms_like(wording: Wording, likeness: Likeness) -> Iterator[Form]:
    """The wording with the choices that were typed, and with none, one or two of the slots that may be left out."""

    def choose(word: Word) -> str:
        return max(word.choices, key=likeness)

    for most in range(3):
        with_slots: list[Group] = []

        def includes(group: Group) -> bool:
            own_words = (each for part in group.parts if isinstance(part, Word) for each in part.choices)
            if any(likeness(word) for word in own_words):
                return True
            if len(with_slots) < most and any(isinstance(part, Slot) for part in leaves(group)):  # noqa: B023
                with_slots.append(group)  # noqa: B023 - It is called before the loop goes on.
                return True
            return False

        yield wording.pattern.form(includes, choose)


def _score(form: Form, parts: Parts, likeness: Likeness) -> float:
    literal = [each for each in form if isinstance(each, str) and each not in ARTICLES]
    slots = [each.type for each in form if isinstance(each, Slot)]
    has_too_many_words = any(map(is_free_text, slots)) and len(parts.words) > len(literal) + 2
    is_sign_made_up = "bonus" in slots and parts.numbers and all(number[0].isalnum() for number in parts.numbers)
    # Free text holds any word, so it proves nothing: all the wording's own words must have been said.
    is_made_up = any(map(is_free_text, slots)) and not all(likeness(word) or word in LIGHT_WORDS for word in literal)
    if has_too_many_words or is_sign_made_up or is_made_up or len(set(literal)) < len(literal):
        return 0.0
    found = sum(likeness(word) * (0.3 if word in SMALL_WORDS else 1) for word in literal)
    unsaid = sum(0.1 if word in SMALL_WORDS else 0.6 for word in literal if not likeness(word))
    return found - unsaid - 0.15 * _unfilled(slots, parts) - 0.01 * len(form)


def _unfilled(slots: list[str], parts: Parts) -> int:
    """How many slots would stay empty, and how many names and numbers would find no slot."""
    count = abs(sum(kind in FOR_NAMES for kind in slots) - len(parts.names))
    count += abs(sum(kind in FOR_FIGURES for kind in slots) - len(parts.numbers))
    return count + 3 * ("dice" not in slots and any(number.startswith("step") for number in parts.numbers))


def _filled(form: Form, parts: Parts, everyone: list[str]) -> str:
    names = [*parts.names, *(name for name in everyone if name not in map(str.lower, parts.names))]
    numbers = [*parts.numbers]
    spare = [
        word
        for word in parts.words
        if word not in LIGHT_WORDS and not any(isinstance(each, str) and _likeness(word, each) for each in form)
    ]
    filled = {"me": "NAME"}
    for slot in (each for each in form if isinstance(each, Slot)):
        if slot.type in FOR_NAMES and names:
            filled[slot.name] = names.pop(0)
        elif slot.type in ("number", "count", "quantity", "bonus", "time", "dice", "") and numbers:
            filled[slot.name] = _number_for(slot.type, numbers.pop(0).removeprefix("step "))
        elif is_free_text(slot.type) and spare:
            filled[slot.name], spare = " ".join(spare[:3]), []
        elif slot.type in _EXAMPLES:
            filled[slot.name] = _EXAMPLES[slot.type]
    return form_text(form, filled)


def _number_for(kind: str, number: str) -> str:
    return f"step {number}" if kind == "dice" and number.isdigit() else f"{number} rounds" if kind == "time" else number


def _keeps_what_matters(suggestion: str, parts: Parts) -> bool:
    words = re.findall(r"\w+", suggestion.lower())

    def is_kept(word: str) -> bool:
        return any(parts.likeness(each, kept) for each in (word, _SAID_FOR.get(word, word)) for kept in words)

    mattering = (word for word in parts.words if word not in LIGHT_WORDS and word not in _SAID_FOR.values())
    has_the_rest = all(each.removeprefix("step ").lower() in suggestion.lower() for each in parts.names + parts.numbers)
    # Whoever was to do it must not become the one to whom it is done.
    actor = parts.names[0].lower() if parts.verb and parts.names else ""
    has_its_actor = suggestion.lower().removeprefix("is ").startswith(actor)
    # Its verb stays its verb, if edscript knows that one.
    verb = next((each for each in words if each not in (*LIGHT_WORDS, *actor.split())), "")
    if parts.verb in parts.sure and parts.verb not in _SAID_FOR and not parts.likeness(parts.verb, verb):
        return False
    return has_its_actor and has_the_rest and all(map(is_kept, mattering))


def nearest_sentences(hearing: Hearing, parts: Parts, *, options: bool) -> list[str]:
    """None of them drops or changes a name, a number or a word that matters."""
    run, book = hearing.run, rulebook(hearing.run)

    @cache
    def likeness(word: str) -> float:
        run.spend(2 * len(parts.words))
        alike = (parts.likeness(said, word) for said in parts.words)
        return 0.0 if word in ARTICLES else max(alike, default=0.0)

    best: dict[Macro, tuple[float, str]] = {}
    # A pronoun is never replaced by just any name.
    everyone = spoken_names(hearing.names) if PRONOUNS.keys().isdisjoint(parts.words) else []
    # A question is never answered with something that a character would do.
    is_a_question = not options and hearing.words[0] in QUESTION_WORDS
    for wording in (each for each in book.wordings() if each.is_option is options):
        if is_a_question and wording.pattern.first_words().isdisjoint(map(stem, QUESTION_WORDS)):
            continue
        words = [word for place in wording.pattern.places if isinstance(place, Word) for word in place.choices]
        run.spend(5 + 2 * len(words))
        if any(likeness(word) for word in words if word not in LIGHT_WORDS):
            for form in _forms_like(wording, likeness):
                score = _score(form, parts, likeness) - 0.02 * (not wording.is_usual)
                if score > best.get(wording.rule, (0.45,))[0] and not book.is_replaced(wording, form):
                    filled = _filled(form, parts, everyone)
                    best |= {wording.rule: (score, filled)} if _keeps_what_matters(filled, parts) else {}
    ranked = sorted(best.values(), key=lambda each: -each[0])
    near = (filled for score, filled in ranked[:3] if score > ranked[0][0] - 0.15)
    said = [word for word in excerpt(hearing.span).lower().split() if word not in ARTICLES]
    return [f"`{each}`" for each in dict.fromkeys(near) if each.lower().split() != said]


def rules_about(hearing: Hearing, parts: Parts) -> list[Macro]:
    """Those that need the sentence's verb, or else several of its words that matter. Only the best are given."""
    said = {stem(each) for word in parts.words if word not in LIGHT_WORDS for each in (word, *plain_verbs(word))}
    verb = verb_of(hearing)
    verbs = {*map(stem, (verb, *plain_verbs(verb)))}
    light, scores = {*map(stem, LIGHT_WORDS)}, dict[Macro, float]()
    for wording in (each for each in rulebook(hearing.run).wordings() if not each.is_option):
        needed = [words - light for words in wording.pattern.needed_words if words - light]
        hearing.run.spend(3)
        has_the_verb = any(not verbs.isdisjoint(each) for each in needed)
        if name_of(wording.rule).startswith("refuse_"):  # Such a rule only explains why it cannot be said.
            continue
        if (has_the_verb or needed[1:]) and not any(map(said.isdisjoint, needed)):
            scores[wording.rule] = max(scores.get(wording.rule, 0), len(needed) + 0.5 * wording.is_usual)
    ranked = sorted(scores, key=lambda rule: -scores[rule])
    return [rule for rule in ranked[:2] if scores[rule] == scores[ranked[0]]]


def verb_of(hearing: Hearing) -> str:
    """The first word after the actor that matters."""
    return next((word for word in hearing.words[actor_width(hearing) :] if word and word not in LIGHT_WORDS), "")
