"""Whom a pronoun could stand for. Each possibility becomes a sentence of its own, and one must be left in the end."""

from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple, cast

from edscript.base.journal import ABSENT
from edscript.lang.syntax import tree
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.sheet import Sheet
from edscript.speech.english import (
    HAS,
    IS,
    JOINTS,
    OF_THE_ACTOR,
    OF_THE_TARGET,
    OWNERS,
    POSSESSIVE,
    PRONOUNS,
    SUBJECTS,
)
from edscript.speech.hearing import Hearing, Match, Piece

_MOST_PRONOUNS = 3
_MOST_CHOICES = 30
_LONGEST = 40  # pieces in which names are looked for
_WIDEST_NAME = 4  # words


class Mention(NamedTuple):
    """Whom a sentence has spoken of. Each is a character, or a list of them."""

    actor: Value = None
    others: tuple[Value, ...] = ()

    @property
    def everyone(self) -> list[Value]:
        return [each for each in (self.actor, *self.others) if each is not None]


def mention_in(match: Match) -> Mention:
    said = match.head.arguments if match.head else {}
    others = [value for name, value in said.items() if name != "me" and _is_someone(value)]
    return Mention(said.get("me"), tuple(others))


def mention_by_words(hearing: Hearing) -> Mention:
    """For a sentence that may not be understood. With a pronoun, it also speaks of those who were spoken of before."""
    named = [each for _, each in _named_in(hearing, 0, min(len(hearing.words), _LONGEST))]
    before = hearing.names.spoken_of() if named and not PRONOUNS.keys().isdisjoint(hearing.words) else None
    return Mention(None, tuple({id(each): each for each in (*named, *(before.everyone if before else ()))}.values()))


def _is_someone(value: Value) -> bool:
    return type(value) is Sheet or (type(value) is Items and len(value) > 0 and type(value[0]) is Sheet)


def standing_for(someone: Value, piece: Piece) -> Piece:
    """`check` knows a value by its node alone, and takes a list for characters."""
    return Piece(tree.Items(piece.node.span, []), someone)


def with_names(hearing: Hearing, before: Mention, most: int = _MOST_PRONOUNS) -> Iterator[Hearing]:
    """The sentence with each choice of names for its pronouns. Nothing, if one of them has nobody to stand for."""
    pieces = hearing.as_pieces()
    choices = {at: _in_place_of(hearing, at, before) for at in _pronouns_in(hearing)[:most]}
    for chosen in islice(product(*choices.values()), _MOST_CHOICES) if choices else ():
        named = dict(zip(choices, chosen, strict=True))
        yield hearing.retold([each for at, piece in enumerate(pieces) for each in named.get(at, [piece])])


def _pronouns_in(hearing: Hearing) -> list[int]:
    """Without the subject of an option, as in `, he rolled 15`, and a variable that is called `it`."""
    words = hearing.words
    found = (at for at, word in enumerate(words) if word in PRONOUNS and hearing.names.variable(word, "") is ABSENT)
    return [at for at in found if not (at and words[at] in SUBJECTS and words[at - 1] in JOINTS)]


def _in_place_of(hearing: Hearing, at: int, before: Mention) -> list[list[Piece]]:
    word, piece = str(hearing.words[at]), hearing.as_pieces()[at]
    named = [[standing_for(each, piece)] for each in hearing.names.could_be(word, before.everyone)]
    if word not in OWNERS:
        return named
    # In `thag draws his bow` and `until his next turn`, the owner is someone in the sentence itself.
    own = [each for _, each in _named_in(hearing, 0, at)]
    owners = [[standing_for(each, piece)] for each in hearing.names.could_be(word, own)] if own else named
    return [[*each, *piece.as_words(POSSESSIVE)] for each in owners] + (named if word == "her" else [])


def _named_in(hearing: Hearing, start: int, end: int) -> Iterator[tuple[int, Value]]:
    """Each character that is named between these places, with the place after its name."""
    at = start
    while at < end:
        widths = range(min(_WIDEST_NAME, end - at), 0, -1)
        places = (tuple(range(at, at + width)) for width in widths)
        without_commas = (each for each in places if "," not in hearing.words[at : each[-1]])
        name = next((each for each in without_commas if hearing.fits("sheet", each)), ())
        at += len(name) or 1
        if name:
            yield at, cast(Value, hearing.read("sheet", name))


def makes_sense(match: Match, before: Mention) -> bool:
    """Nobody is `him` to himself, and nobody answers his own blow."""
    now = mention_in(match)
    is_a_reaction = match.head is not None and match.head.reading.wording.rule.word == "reaction"
    if is_a_reaction and before.actor and before.others and now.actor is before.actor:
        return False
    return not any(each is now.actor for each in now.others) and len({*map(id, now.others)}) == len(now.others)


def as_options(hearing: Hearing) -> Iterator[Hearing]:
    """`pip shoots ork 2, it has partial cover` says an option of the target. `, she is harried` may be of the actor."""
    words, pieces = hearing.words, hearing.as_pieces()
    for joint in (at for at, word in enumerate(words[:-2]) if at and (word == "," or words[at + 1] == "who")):
        start = joint + 1
        named = [each for _, each in _named_in(hearing, 0, start)]
        verb, subject = next(_named_in(hearing, start, len(words)), (start + 1, None))
        if words[start] in (*SUBJECTS, "who"):
            verb = start + 1
            subjects = named[1:] if words[start] == "who" else hearing.names.could_be(words[start], named)
        else:
            subjects = [each for each in named if each is subject and hearing.fits("sheet", (*range(start, verb),))]
        if not (named[1:] and words[verb + 1 :] and words[verb] in (*IS, *HAS, POSSESSIVE)):
            continue
        head, said = pieces[: joint + (words[joint] != ",")], pieces[verb + bool(words[verb + 1])]
        for each in subjects:
            is_the_actor = each is named[0]
            lead = [OF_THE_ACTOR] if is_the_actor else [OF_THE_TARGET, "has" if words[verb] in HAS else "is"]
            yield hearing.retold([*head, *said.as_words(",", *lead), *pieces[verb + 1 :]])
