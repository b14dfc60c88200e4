"""A pattern: words, `{slots}` or `{slots: of_a_type}`, `either/or`, and `[what may be left out]`."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from edscript.base.errors import Error
from edscript.base.text import fold
from edscript.speech.english import ARTICLES, stem

_PIECE = re.compile(r"\{\s*([^\W\d]\w*)\s*(?::\s*(\w+)\s*)?\}|[\[\],=]|['’]s\b|\w+(?:/\w+)*|[^\s-]")
_MOST_PIECES = 40
END = -1  # The place after a pattern's last.
ANY_SLOT = "{}"


class Slot(NamedTuple):
    name: str
    type: str  # This is empty for any value.


class Word(NamedTuple):
    choices: tuple[str, ...]  # The first is the usual one.
    by_stem: dict[str, str]  # Articles are not here, since a sentence may have or lack them anywhere.


class Group(NamedTuple):
    """Parts that may be left out together."""

    parts: tuple["Slot | Word | Group", ...]


Part = Slot | Word | Group
Form = tuple[str | Slot, ...]  # One way to say a pattern.


class Pattern:
    """Its words and slots are numbered places, and each place lists those that can come next.

    The matcher walks along these, so a pattern is never multiplied out into all the ways to say it.
    """

    def __init__(self, parts: tuple[Part, ...]) -> None:
        self.parts = parts
        self.places: list[Slot | Word] = []
        self.following: list[tuple[int, ...]] = []  # The last of each is the shortest way on.
        self.first = self._link(parts, (END,))
        self.slots = {place.name: place.type for place in reversed(self.places) if isinstance(place, Slot)}

    def _link(self, parts: tuple[Part, ...], following: tuple[int, ...]) -> tuple[int, ...]:
        for part in reversed(parts):
            if isinstance(part, Group):
                following = tuple(dict.fromkeys(self._link(part.parts, following) + following))
            elif isinstance(part, Slot) or part.by_stem:
                self.places.append(part)
                self.following.append(following)
                may_be_an_article = isinstance(part, Word) and not ARTICLES.isdisjoint(part.choices)
                following = (len(self.places) - 1, *(following if may_be_an_article else ()))
        return following

    def _up_to_a_word(self) -> list[int]:
        """The places that can be reached without passing a word."""
        reached = [*self.first]
        for place in reached:  # It grows while it is read.
            if place != END and isinstance(self.places[place], Slot):
                reached += [each for each in self.following[place] if each not in reached]
        return reached

    def first_words(self) -> set[str]:
        """The stems that can be a sentence's first word outside a slot, and "" if it can do without any."""
        parts = (None if place == END else self.places[place] for place in self._up_to_a_word())
        return {word for part in parts if not isinstance(part, Slot) for word in (part.by_stem if part else [""])}

    @cached_property
    def needed_words(self) -> list[frozenset[str]]:
        """For each word that cannot be left out, the stems that it can be."""
        words = (part for part in self.parts if isinstance(part, Word) and ARTICLES.isdisjoint(part.choices))
        return [frozenset(word.by_stem) for word in words]

    @cached_property
    def leading_slots(self) -> tuple[str, ...]:
        """The types of those that can stand before its first word."""
        parts = (self.places[place] for place in self._up_to_a_word() if place != END)
        return tuple(part.type for part in parts if isinstance(part, Slot))

    @cached_property
    def initials(self) -> frozenset[str]:
        """The letters that its first word can begin with."""
        parts = (self.places[place] for place in self._up_to_a_word() if place != END)
        return frozenset(word[0] for part in parts if isinstance(part, Word) for word in part.choices)

    def has_shape(self, wanted: Sequence[str]) -> bool:
        reached = set(self.first)
        for word in wanted:
            fitting = (place for place in reached - {END} if _can_be(self.places[place], word))
            reached = {each for place in fitting for each in self.following[place]}
        return END in reached

    def form(
        self, includes: Callable[[Group], bool], choose: Callable[[Word], str] = lambda word: word.choices[0]
    ) -> Form:
        def said(parts: tuple[Part, ...]) -> Iterator[str | Slot]:
            for part in parts:
                if not isinstance(part, Group):
                    yield choose(part) if isinstance(part, Word) else part
                elif includes(part):
                    yield from said(part.parts)

        return tuple(said(self.parts))

    def shortest(self) -> Form:
        return self.form(lambda group: False)

    def in_full(self) -> Form:
        return self.form(lambda group: any(isinstance(part, Slot) or part.by_stem for part in leaves(group)))

    @cached_property
    def begins_with_its_actor(self) -> bool:
        return isinstance(self.parts[0], Slot) and self.parts[0].name == "me"


def leaves(group: Group) -> Iterator[Slot | Word]:
    for part in group.parts:
        yield from leaves(part) if isinstance(part, Group) else (part,)


def _can_be(place: Slot | Word, word: str) -> bool:
    return word == ANY_SLOT if isinstance(place, Slot) else word in place.by_stem


def shape(form: Form) -> tuple[str, ...]:
    """Equal for two forms that no sentence could tell apart by its words."""
    return tuple([stem(each) if isinstance(each, str) else ANY_SLOT for each in form if each not in ARTICLES])


def _mistake(message: str) -> Error:
    return Error("syntax", message, 'Write it as in `action "{me} bellows/roars at {foe} [for {time: time}]"`.')


def read_pattern(text: str, types: Mapping[str, str] | None = None) -> Pattern:
    """`types` are for the slots that name none themselves."""
    pieces = [*islice(_PIECE.finditer(fold(text)), _MOST_PIECES + 1)]
    if len(pieces) > _MOST_PIECES:
        raise _mistake(f"A pattern can have at most {_MOST_PIECES} words.")
    types = {"me": "character", **(types or {})}
    levels: list[list[Part]] = [[]]  # The parts so far, and those of each open `[`.
    for found in pieces:
        if found[0] == "[":
            levels.append([])
        elif found[0] == "]" and levels[1:]:
            group = Group(tuple(levels.pop()))
            levels[-1].append(group)
        elif found[1]:
            levels[-1].append(Slot(found[1], found[2] or types.get(found[1], "")))
        elif found[0][-1].isalnum() or found[0] in ",=":
            choices = tuple(found[0].replace("’", "'").split("/"))
            levels[-1].append(Word(choices, {stem(each): each for each in choices[::-1] if each not in ARTICLES}))
        else:
            raise _mistake(f"`{found[0]}` cannot stand in a pattern.")
    if levels[1:]:
        raise _mistake("A `[` in this pattern is never closed.")
    pattern = Pattern(tuple(levels[0]))
    if len(pattern.slots) < sum(isinstance(place, Slot) for place in pattern.places):
        raise _mistake("Two slots of this pattern have the same name.")
    if END in pattern.first:
        raise _mistake("A pattern needs at least one word or slot.")
    return pattern


def form_text(form: Form, filled: Mapping[str, str] | None = None) -> str:
    """With what `filled` has for its slots, and else their names in capitals."""
    words = [each if isinstance(each, str) else (filled or {}).get(each.name, each.name.upper()) for each in form]
    return " ".join(filter(None, words)).replace(" ,", ",").replace(" 's", "'s")
