"""The same sentence in plainer words: short forms in full, whole names, digits, and the verb in the present."""

from edscript.base.journal import ABSENT
from edscript.lang.syntax import tree
from edscript.lang.values.definitions import Macro
from edscript.speech.english import (
    ARTICLES,
    BEFORE_A_DIFFICULTY,
    BEFORE_A_PARTICIPLE,
    BEFORE_AN_ACTOR,
    FUNCTION_WORDS,
    HAS,
    IS,
    ORDINALS,
    POSSESSIVE,
    PRONOUNS,
    REGRETS,
    UNITS_SHORT_FOR,
    helping_words,
    in_full,
    interjections,
    number_in,
    plain_verbs,
    stem,
)
from edscript.speech.hearing import Hearing, Piece, has_question_mark
from edscript.speech.rulebook import rulebook

_WIDEST_NAME = 5  # words


def plainer(hearing: Hearing) -> list[Hearing]:
    """Only those that differ from it. `'s` may or may not be `is`, so there can be two."""
    plain = hearing
    for reword in (_without_interjections, _from_its_actor, with_digits, _spelt_out, _with_vs):
        plain = reword(plain)
    plain = _in_the_present(_in_the_active(plain))
    found = [plain] if plain.words != hearing.words else []
    if POSSESSIVE in plain.words:
        pieces, at = plain.as_pieces(), plain.words.index(POSSESSIVE)
        found.append(plain.retold([*pieces[:at], *pieces[at].as_words("is"), *pieces[at + 1 :]]))
    return found


def is_unknown(hearing: Hearing, word: str) -> bool:
    """Whether neither a pattern nor English has the word."""
    is_english = word in FUNCTION_WORDS or word in PRONOUNS or word in hearing.run.registry.clauses
    return not (is_english or rulebook(hearing.run).has_word(stem(word)))


def actor_width(hearing: Hearing) -> int:
    """How many of the first pieces say who does it."""
    for width in range(min(len(hearing.words), _WIDEST_NAME), 0, -1):
        if hearing.read("sheet", tuple(range(width))) is not ABSENT:
            return width
    return int(hearing.words[0] in PRONOUNS)


def _after(hearing: Hearing, count: int) -> Hearing:
    return hearing.retold(hearing.as_pieces()[count:]) if 0 < count < len(hearing.words) else hearing


def _without_interjections(hearing: Hearing) -> Hearing:
    """`okay, so thag attacks`. `sorry, thag takes 5` keeps its first word, since the 5 might be meant for another."""
    hearing = _after(hearing, interjections(hearing.words))
    if hearing.words[0] not in REGRETS:
        return hearing
    rest = _after(hearing, 1 + interjections(hearing.words[1:]))
    width = actor_width(rest)
    said = rest.words[width:] if width else []
    has_something = not {*HAS, "should"}.isdisjoint(said[:2]) and "another" not in said
    is_so = said[1:] and said[0] in IS and rest.fits("state", tuple(range(width + 1, len(rest.words))))
    return rest if has_something or is_so else hearing


def _from_its_actor(hearing: Hearing) -> Hearing:
    """`make ork 2 harried`, `have thag attack`, and what is left of `odds of thag attacking`."""
    rest = _after(hearing, hearing.words[0] in BEFORE_AN_ACTOR)
    width = 0 if rest is hearing else actor_width(rest)
    if not (width and rest.words[width:]):
        return hearing
    if hearing.words[0] in HAS and (has_question_mark(hearing.span) or plain_verbs(rest.words[width] or "")):
        return hearing  # `have the orks fled` is a question.
    pieces = rest.as_pieces()
    is_a_state = rest.words[width] == "as" and hearing.words[0] == "mark"
    return rest.retold([*pieces[:width], *pieces[width].as_words("is"), *pieces[width + 1 :]]) if is_a_state else rest


def _with_vs(hearing: Hearing) -> Hearing:
    """`pip searches, difficulty 6`, `at a dn of 6`. A number with a sign changes a difficulty, and is none."""
    words, pieces = hearing.words, hearing.as_pieces()
    for at in (at for at, word in enumerate(words) if at and word in BEFORE_A_DIFFICULTY):
        start, end = at, at + 1
        while start > 1 and words[start - 1] in (",", "at", "with", *ARTICLES, *BEFORE_A_DIFFICULTY):
            start -= 1
        while words[end:] and words[end] in ("of", *ARTICLES):
            end += 1
        is_a_number = words[end:] and words[end] is None and hearing.fits("quantity", (end,))
        if is_a_number and not (words[at - 1] is None and hearing.fits("bonus", (at - 1,))):
            return hearing.retold([*pieces[:start], *pieces[at].as_words("vs"), *pieces[end:]])
    return hearing


def _in_the_active(hearing: Hearing) -> Hearing:
    """`leandra is attacked by ork 2`"""
    words, pieces = hearing.words, hearing.as_pieces()
    width = actor_width(hearing) if "by" in words else 0
    if not (width and words[width + 3 :] and words[width] in BEFORE_A_PARTICIPLE and words[width + 2] == "by"):
        return hearing
    # After `is harried by the orks`, they are only the reason. `taunted` cannot be put on without a roll.
    effect = hearing.read("effect", (width + 1,))
    needs_figures = type(effect) is Macro and bool(effect.signature.required)
    if hearing.fits("state", (width + 1,)) and not needs_figures:
        return hearing
    agent = actor_width(_after(hearing, width + 3))
    after = width + 3 + agent
    active = [*pieces[width + 3 : after], pieces[width + 1], *pieces[:width], *pieces[after:]]
    return hearing.retold(active) if agent else hearing


def with_digits(hearing: Hearing, *, least_words: int = 1) -> Hearing:
    """`twenty five silver`. The `one` of `the first one` is no number."""
    words, said, pieces, at = hearing.words, hearing.as_pieces(), list[Piece](), 0
    while at < len(words):
        number, width = number_in(words[at:])
        is_a_pronoun = words[at] == "one" and at > 0 and words[at - 1] in (*ORDINALS, "no", "that", "other")
        if width >= least_words and not is_a_pronoun and hearing.names.variable(words[at], "") is ABSENT:
            pieces.append(Piece(tree.Constant(hearing.span_of([at, at + width - 1]), number), number))
        else:
            pieces.append(said[at])
            width = 1
        at += width
    return hearing if pieces == said else hearing.retold(pieces)


def _spelt_out(hearing: Hearing) -> Hearing:
    pieces: list[Piece] = []
    for at, (word, piece) in enumerate(zip(hearing.words, hearing.as_pieces(), strict=True)):
        if word is None or hearing.names.variable(word, "") is not ABSENT:
            pieces.append(piece)
        elif word in UNITS_SHORT_FOR and at and hearing.words[at - 1] is None:
            pieces += piece.as_words(UNITS_SHORT_FOR[word])
        else:
            first, *rest = in_full(word)
            is_a_beginning = is_unknown(hearing, first) and not hearing.fits("sheet", (at,))
            pieces += piece.as_words(hearing.names.begun_by(first, hearing, at) if is_a_beginning else first, *rest)
    return hearing.retold(pieces)


def _in_the_present(hearing: Hearing) -> Hearing:
    """`thag took 5`, `thag is going to attack`. Only the word after the actor can be the verb."""
    pieces, start = hearing.as_pieces(), actor_width(hearing)
    words = [word or "0" for word in hearing.words[start:]]
    helping, book = helping_words(words), rulebook(hearing.run)
    if not words[helping:]:
        return hearing
    if start and hearing.words[0] and words[1:] and hearing.fits("bonus", (start,)):  # thag +2 armor
        return hearing.retold([*pieces[:start], *pieces[0].as_words("gets"), *pieces[start:]])
    if start and hearing.words[0] and (casting := _as_a_casting(hearing, start)):
        return casting
    verb = next((each for each in plain_verbs(words[helping]) if book.has_word(stem(each))), None)
    is_a_state = words[helping].endswith("ing") and (not verb or hearing.fits("state", (start + helping,)))
    if (words[0] in (*IS, POSSESSIVE) and is_a_state) or not (verb or helping):
        return hearing  # as `is drowning` and `is standing` are
    said = pieces[start + helping]
    return hearing.retold([*pieces[:start], *(said.as_words(verb) if verb else [said]), *pieces[start + helping + 1 :]])


def _as_a_casting(hearing: Hearing, start: int) -> Hearing | None:
    """`pip mind dagger ork 2`, `pip sparks ork 2`"""
    pieces, first = hearing.as_pieces(), hearing.words[start]
    for word in dict.fromkeys((first, first.removesuffix("s"))) if first else ():
        told = hearing.retold([*pieces[:start], *pieces[start].as_words("casts", word), *pieces[start + 1 :]])
        spells = (tuple(range(start + 1, end)) for end in range(start + 2, len(told.words))[:_WIDEST_NAME])
        if any(told.fits("spell", each) for each in spells):
            return told
    return None
