"""Finds what a sentence means, for a run and for `check`.

A sentence that matches as it stands means that. Any other is retold: in plainer words, with names for its pronouns,
with an option moved to its end, with its reason as a label, or as two sentences. A retelling drops no word that
matters, and where two of them would do different things, the sentence is refused with both.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from edscript.base.errors import Error, Source, coded, excerpt
from edscript.base.text import series
from edscript.lang.syntax import tree
from edscript.lang.values.conversions import text_of
from edscript.speech.english import (
    ARTICLES,
    BEFORE_AN_ACTOR,
    CAUSES,
    IS,
    JOINTS,
    NO_REASONS,
    NUMBER_WORDS,
    PRONOUNS,
    REASONS,
    SEQUELS,
    SMALL_WORDS,
    SUBJECTS,
    asking_for_odds,
    in_full,
    stem,
)
from edscript.speech.hearing import AMBIGUOUS, Failure, Hearing, Match, Piece, understand
from edscript.speech.matching import attempts, outline_of
from edscript.speech.pronouns import Mention, as_options, makes_sense, mention_in, standing_for, with_names
from edscript.speech.rewording import actor_width, plainer, with_digits
from edscript.speech.rulebook import rulebook

_LONGEST_RETOLD = 40  # pieces
_WIDEST_MOVED = 4  # words of an option
_IS = Piece(tree.Name((Source("is"), 0, 2), "is"))


class Meaning(NamedTuple):
    hearing: Hearing  # The pieces that matched.
    match: Match
    is_a_question: bool = False  # Whether it was turned into one.
    rest: Hearing | None = None  # A second sentence, which is heard anew when the first has been carried out.
    asks_for_odds: bool = False  # Then it is only tried out, as after `odds`.


class Interpreting:
    """`before` is whom the last sentence spoke of. With `may_ask`, the sentence stands where it must be a question."""

    failed: tuple[Hearing, list[Failure]]  # The telling that best explains a refusal.

    def __init__(self, before: Mention | None, *, may_ask: bool = False) -> None:
        self.before = before or Mention()
        self.may_ask = may_ask

    def as_said(self, hearing: Hearing, outline: tuple[str, ...] | None = None) -> Meaning | None:
        # Word by word, `twenty five silver` would be twenty of something.
        if not NUMBER_WORDS.isdisjoint(hearing.words) and not hearing.names.is_library:
            hearing, outline = with_digits(hearing, least_words=2), None
        failures: list[Failure] = []
        self.failed = hearing, failures
        meaning = self._with_pronouns(hearing, failures, outline)
        if not meaning or not looseness_of(meaning):
            return meaning
        # Free text must not swallow a second sentence, or the `not` of `who hasn't gone`.
        is_passed_over = "then" in hearing.words[2:] and not _holds(meaning, hearing.words.index("then", 2))
        if is_passed_over and not self.may_ask and (first := self._in_two(hearing)):
            return first
        if hearing.words[0] in BEFORE_AN_ACTOR or any(word and in_full(word) != [word] for word in hearing.words):
            plain = next(map(self._with_pronouns, plainer(hearing)[:1]), None)
            return plain if plain and not looseness_of(plain) else meaning
        return meaning

    def retold(self, hearing: Hearing) -> Meaning | None:
        """For a sentence that `as_said` has not understood. The library has no need of it."""
        if hearing.names.is_library or len(hearing.pieces) > _LONGEST_RETOLD:
            return None
        if meaning := self._as_odds(hearing):
            return meaning
        plain = plainer(hearing)
        for each in plain:
            failures: list[Failure] = []
            if meaning := self._with_pronouns(each, failures):
                return meaning
            if each is plain[0] and each.words.count("is") == hearing.words.count("is"):
                self.failed = each, failures
        for each in (*plain[::-1], hearing):
            if meaning := self._rearranged(each):
                return meaning
        return None if self.may_ask else next(filter(None, map(self._in_two, (hearing, *plain[:1]))), None)

    def meaning_of(self, hearing: Hearing) -> Meaning | None:
        return self.as_said(hearing) or self.retold(hearing)

    def _as_odds(self, hearing: Hearing) -> Meaning | None:
        """`what is the chance that thag taunts ork`"""
        lead = asking_for_odds(hearing.words)
        if not lead:
            return None
        rest = hearing.retold(hearing.as_pieces()[lead:], hearing.span_of(range(lead, len(hearing.words))))
        meaning = Interpreting(self.before)._as_one(rest) if actor_width(rest) else None
        return meaning and meaning._replace(asks_for_odds=True)

    def _rearranged(self, hearing: Hearing) -> Meaning | None:
        if meaning := _only_one(hearing, map(self._with_pronouns, as_options(hearing))):
            return meaning
        moved = next(filter(None, map(self._with_pronouns, _with_an_option_moved(hearing))), None)
        return moved or self._with_a_label(hearing)

    def _with_pronouns(
        self, hearing: Hearing, failures: list[Failure] | None = None, outline: tuple[str, ...] | None = None
    ) -> Meaning | None:
        """A pronoun is only passed over when it can stand for nobody."""
        failures = [] if failures is None else failures
        if PRONOUNS.keys().isdisjoint(hearing.words):
            return self._matched(hearing, failures, outline)
        exact = self._matched(hearing, failures, outline, is_exact=True)
        if exact and not looseness_of(exact):
            return exact
        named = [*filter(None, (self._matched(each, []) for each in with_names(hearing, self.before)))]
        if not named and hearing.words[0] in SUBJECTS:  # A pattern may have the others, as `casts it` does.
            named = [*filter(None, (self._matched(each, []) for each in with_names(hearing, self.before, most=1)))]
        # With a name, `until his turn` is a time. Without, it would be taken as free text.
        if exact and not any(looseness_of(each) < looseness_of(exact) - 1 for each in named):
            return exact
        sensible = (each for each in named if hearing.names.has_guessed or makes_sense(each.match, self.before))
        return _only_one(hearing, sensible) if named else self._matched(hearing, [], outline)

    def _matched(
        self,
        hearing: Hearing,
        failures: list[Failure],
        outline: tuple[str, ...] | None = None,
        *,
        is_exact: bool = False,
    ) -> Meaning | None:
        if self.may_ask and (question := _as_question(hearing)):
            return question
        possible = attempts(hearing.run, outline or outline_of(hearing.pieces))
        match = understand(
            hearing, [each for each in possible if not each.is_lenient] if is_exact else possible, failures
        )
        if match and self.may_ask and not IS.isdisjoint(hearing.words) and _would_change_its_actor(match):
            message = f"`{excerpt(hearing.span)}` would make it so, and here it must ask."
            raise Error("type", message, "Ask for a condition, or for `dead`, `unconscious` or `hurt`.")
        return match and Meaning(hearing, match)

    def _with_a_label(self, hearing: Hearing) -> Meaning | None:
        """`thag takes 10 damage from the cave-in`"""
        words, pieces = hearing.words, hearing.as_pieces()
        for at in (at for at in range(1, len(words) - 1) if words[at] in REASONS):
            if not _only_gives_a_reason(hearing, at):
                continue
            said = hearing.text_of(range(at, len(words)))
            label = Piece(tree.Constant(pieces[at].node.span, said), said[0].upper() + said[1:])
            head = pieces[: at - (words[at - 1] == ",")]
            meaning = self._with_pronouns(hearing.retold([*head, *pieces[at].as_words(",", "for"), label]))
            if meaning and (words[at] in CAUSES or len(mention_in(meaning.match).everyone) < 2):
                return None if any(words[each] is None for each in _outside_names(hearing, at)) else meaning
        return None

    def _in_two(self, hearing: Hearing) -> Meaning | None:
        words, pieces = hearing.words, hearing.as_pieces()
        # The first sentence takes all that it can, so that its options stay with it.
        for end in (at for at in range(len(words) - 2, 0, -1) if words[at] in SEQUELS and words[at - 1] not in SEQUELS):
            start = next((at for at in range(end, len(words)) if words[at] not in SEQUELS), None)
            head = hearing.retold(pieces[:end], hearing.span_of(range(end)))
            first = start and Interpreting(self.before)._as_one(head)
            if not (start and first):
                continue
            rest = hearing.retold(pieces[start:], hearing.span_of(range(start, len(words))))
            is_certain = "then" in words[end:start]
            # Before a `then`, it is surely a sentence, though the names after it may not exist yet.
            # Before a mere comma, `wait` and `next` are more likely figures of speech.
            if is_certain or (end > 1 and following(mention_in(first.match), rest)):
                return first._replace(rest=rest)
        return None

    def _as_one(self, hearing: Hearing) -> Meaning | None:
        tellings = (hearing, *plainer(hearing))
        found = (read(each) for read in (self._with_pronouns, self._rearranged) for each in tellings)
        return next(filter(None, found), None)


def with_its_actor(before: Mention, rest: Hearing) -> Hearing:
    """The second sentence of a line goes on with the first one's actor, unless it has its own or needs none."""
    if before.actor is None or actor_width(rest) or any(actor_width(each) for each in plainer(rest)[:1]):
        return rest
    alone = attempts(rest.run, outline_of(rest.pieces))
    if any("me" not in each.wording.pattern.slots and not each.slots for attempt in alone for each in attempt.heads):
        return rest
    pieces = rest.as_pieces()
    return rest.retold([standing_for(before.actor, pieces[0]), *pieces])


def following(before: Mention, rest: Hearing) -> Meaning | None:
    return Interpreting(before).meaning_of(with_its_actor(before, rest))


def last_of(meaning: Meaning | None) -> Meaning | None:
    """The last sentence of its line, if all of them are understood."""
    while meaning and meaning.rest:
        meaning = following(mention_in(meaning.match), meaning.rest)
    return meaning


def looseness_of(meaning: Meaning) -> int:
    return sum(each.reading.looseness for each in (meaning.match.head, *meaning.match.options) if each)


def _holds(meaning: Meaning, place: int) -> bool:
    """Whether that piece stands in a slot, as any word of a note does."""
    head = meaning.match.head
    return head is not None and any(place in places for _, places in head.reading.slots)


def _only_one(hearing: Hearing, meanings: Iterable[Meaning | None]) -> Meaning | None:
    found = {spelt(each.hearing): each for each in meanings if each}
    if len(found) > 1 and not hearing.names.has_guessed:
        ways = series([f"`{each}`" for each in found][:3], "or")
        raise coded(AMBIGUOUS, Error("syntax", f"This could be {ways}.", "Say the one that you mean.", hearing.span))
    return next(iter(found.values()), None)


def spelt(hearing: Hearing) -> str:
    """As it could be typed."""
    words = []
    for at, (word, node, value) in enumerate(zip(hearing.words, hearing.pieces, hearing.values, strict=True)):
        is_a_pronoun = type(node) is tree.Items and not node.items and value is not None
        said = f'"{value}"' if type(value) is str else text_of(hearing.run, value).lower() if is_a_pronoun else None
        words.append(word or said or hearing.text_of([at]))
    return " ".join(words).replace(" ,", ",").replace(" 's", "'s")


def _with_an_option_moved(hearing: Hearing) -> Iterator[Hearing]:
    """`leandra attacks to stun ork 2`. A bare condition stays, since in `attacks harried ork` it is the target's."""
    words, pieces, book = hearing.words, hearing.as_pieces(), rulebook(hearing.run)
    for start, word in enumerate(words[:-1]):
        is_an_adverb = bool(word and word.endswith("ly"))
        if not word or word in JOINTS or not (is_an_adverb or book.begins_an_option(stem(word))):
            continue
        for end in range(min(start + _WIDEST_MOVED, len(words) - 1), start, -1):
            option = hearing.retold(pieces[start:end])
            match = understand(option, attempts(hearing.run, outline_of(option.pieces), only_options=True)[:1], [])
            readings = [each.reading for each in match.options] if match else []
            if len(readings) == 1 and (readings[0].has_a_word or is_an_adverb) and not readings[0].looseness:
                before = pieces[: start - (words[start - 1 : start] == [","])]
                after = pieces[end + (words[end] == ",") :]
                yield hearing.retold([*before, *after, *pieces[start].as_words(","), *pieces[start:end]])


def _outside_names(hearing: Hearing, start: int) -> Iterator[int]:
    """The places from here on, without the number of a name such as `ork 2`."""
    places = range(start, len(hearing.words))
    return (at for at in places if hearing.words[at] or not hearing.fits("sheet", (at - 1, at)))


def _only_gives_a_reason(hearing: Hearing, start: int) -> bool:
    """`from strain`, `for the rest of the fight` and `to stun` would change what happens, so they are no labels."""
    book, words = rulebook(hearing.run), [word for word in hearing.words[start + 1 :] if word not in SMALL_WORDS]
    marker, following = hearing.words[start], hearing.words[start + 1] or ""
    # After `for` and `by`, a slip in a time or an unknown poison must not pass for a reason.
    if marker == "for" and not following.endswith("ing"):
        return False
    if (
        marker == "by"
        and following not in (*ARTICLES, *PRONOUNS)
        and not actor_width(hearing.retold(hearing.as_pieces()[start + 1 :]))
    ):
        return False
    # A cause may hold nearly any words, but no length of time: `because of the smoke until his next turn`.
    gives_a_time = "until" in words or "for" in hearing.words[start + 1 :]
    if (marker not in CAUSES or gives_a_time) and any(
        word and (word in SEQUELS or word in hearing.run.registry.clauses or word.rstrip("s") in NO_REASONS)
        for word in words
    ):
        return False
    # In `at -2 because it is dark` and `is harried from behind`, the gamemaster has already said what it does.
    is_ruled = not IS.isdisjoint(hearing.words[:start]) or any(hearing.fits("bonus", (at,)) for at in range(start))
    return is_ruled or not any(word and book.changes_a_roll(stem(word)) for word in words)


def _as_question(hearing: Hearing) -> Meaning | None:
    """In a condition or before a `?`, `ork is harried` must ask and not make it so. It is tried as `is ork harried`."""
    pieces = (piece for piece, word in zip(hearing.as_pieces(), hearing.words, strict=True) if word not in IS)
    asked = hearing.retold([_IS, *pieces])
    match = understand(asked, attempts(hearing.run, outline_of(asked.pieces)), [])
    return Meaning(asked, match, is_a_question=True) if match and not _would_change_its_actor(match) else None


def _would_change_its_actor(match: Match) -> bool:
    """Of the library's sentences with `is`, those that begin with their actor do. A script's own are its affair."""
    wording = match.head and match.head.reading.wording
    return bool(wording and wording.pattern.begins_with_its_actor and wording.rule.is_library)
