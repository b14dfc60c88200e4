"""Small changes that would make a sentence work. Each is tried before it is offered."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from edscript.base.errors import Error, nearest
from edscript.base.text import series, to_name
from edscript.earthdawn.talk.names import spoken_names
from edscript.earthdawn.terms.fields import ATTRIBUTES, canonical
from edscript.lang.syntax import tree
from edscript.lang.values.sheet import Sheet
from edscript.speech.english import CAUSES, LIGHT_WORDS, PRONOUNS, plain_verbs
from edscript.speech.hearing import Hearing, Piece
from edscript.speech.interpreting import Interpreting, last_of, looseness_of, spelt
from edscript.speech.rewording import actor_width, is_unknown
from edscript.speech.rulebook import rulebook

_LONGEST = 16  # pieces
_MOST_SLIPS = 2


def _works(hearing: Hearing, pieces: Sequence[Piece], most_free: int = 2) -> bool:
    """Without taking more words as free text, where any word would do."""
    with suppress(Error):
        meaning = last_of(Interpreting(hearing.names.spoken_of()).meaning_of(hearing.retold(pieces)))
        return meaning is not None and looseness_of(meaning) <= most_free
    return False


def unknown_words(hearing: Hearing) -> list[int]:
    """The places of those that are in no pattern and in no name."""
    in_names = {word for name in spoken_names(hearing.names) for word in name.replace("_", " ").split()}
    words = ((at, word) for at, word in enumerate(hearing.words) if word and word not in (*in_names, *LIGHT_WORDS))
    unknown = (at for at, word in words if all(is_unknown(hearing, each) for each in (word, *plain_verbs(word))))
    return [at for at in unknown if not hearing.fits("", (at,))]


def mended(hearing: Hearing) -> str | None:
    if len(hearing.pieces) > _LONGEST:
        return None
    mends = _without_slips, _with_a_clause, _with_a_verb, _with_its_cause_last, _with_a_name
    return next(filter(None, (mend(hearing) for mend in mends)), None)


def _without_slips(hearing: Hearing) -> str | None:
    places, pieces = unknown_words(hearing), hearing.as_pieces()
    if not 0 < len(places) <= _MOST_SLIPS:
        return None
    known = [*(word for name in spoken_names(hearing.names) for word in name.split()), *rulebook(hearing.run).words()]
    hearing.run.spend(5 * len(known))
    for at in places:
        word = str(hearing.words[at])
        pieces[at : at + 1] = pieces[at].as_words(
            nearest(word, [each for each in known if word[0] in each[:2] and each not in LIGHT_WORDS], 0.8) or word
        )
    changed = hearing.retold(pieces)
    return f"Did you mean `{spelt(changed)}`?" if changed.words != hearing.words and _works(hearing, pieces) else None


def _with_a_last_clause(pieces: list[Piece], clauses: Sequence[str]) -> list[list[Piece]]:
    """With each of these words before the number that it ends in, if it ends in one."""
    *before, last = pieces
    word = next((each for each in before if tree.word_of(each.node)), None)
    is_a_number = type(last.node) is tree.Constant and type(last.value) is int
    return [[*before, *word.as_words(clause), last] for clause in clauses] if word and is_a_number else []


def _offered(hearing: Hearing, tried: Iterable[list[Piece]]) -> str | None:
    found = [f"`{spelt(hearing.retold(each))}`" for each in tried if _works(hearing, each)][:3]
    remark = " `given` takes a total that was rolled." if any(" given " in each for each in found) else ""
    return f"Did you mean {series(found, 'or')}?{remark}" if found else None


def _with_a_clause(hearing: Hearing) -> str | None:
    """`thag buys rope 15` gives a price. In `thag avoids 13`, the number may be a total or a difficulty."""
    pieces = hearing.as_pieces()
    ways = (_offered(hearing, _with_a_last_clause(pieces, clauses)) for clauses in (("for",), ("given", "vs")))
    return next(filter(None, ways), None)


def _with_a_verb(hearing: Hearing) -> str | None:
    """`thag ork 2 17`, `party awareness 8`, `ork 2 -13`"""
    pieces, width = hearing.as_pieces(), actor_width(hearing)
    if not (hearing.words[0] and 0 < width < len(pieces)):
        return None
    first, abilities = hearing.words[width], hearing.names.run.play.edition.table("abilities")
    if not pieces[width + 1 :] and hearing.fits("bonus", (width,)):
        name, number = hearing.text_of(range(width)), hearing.text_of([width])
        harm = f"{name} {'heals' if number[0] == '+' else 'takes'} {number[1:]}"
        return f"Did you mean `{harm}` or `{name} gets {number} tests`?"
    said = to_name(" ".join(word for word in hearing.words[width:] if word))
    is_an_ability = said in abilities or canonical(said) in ATTRIBUTES
    if first and not (is_an_ability or actor_width(hearing.retold(pieces[width:]))):
        return None
    verbs = ["tests"] if is_an_ability else ["attacks"] if first else ["takes", "gets", "gives"]
    told = [[*pieces[:width], *pieces[0].as_words(verb), *pieces[width:]] for verb in verbs]
    return _offered(hearing, told) or _offered(hearing, _with_a_last_clause(told[0], ("given", "vs")))


def _with_its_cause_last(hearing: Hearing) -> str | None:
    """`is harried because of the smoke for 2 rounds`"""
    words, pieces = hearing.words, hearing.as_pieces()
    cause = next((at for at, word in enumerate(words) if word in CAUSES), len(words))
    times = (at for at in range(cause + 2, len(words)) if words[at] in ("for", "until"))
    return _offered(hearing, ([*pieces[:cause], *pieces[at:], *pieces[cause:at]] for at in times))


def _with_a_name(hearing: Hearing) -> str | None:
    """For a pronoun that stands for nobody, or for `target` where a rule calls it `foe`."""
    pieces, names, scope = hearing.as_pieces(), spoken_names(hearing.names), hearing.names.scope
    own = [name for name, value in scope.values.items() if type(value) is Sheet and scope is not hearing.run.top]
    for at, word in enumerate(hearing.words):
        if not (word in PRONOUNS or (own and not at and word)):
            continue
        things = ["rope"] if word in ("it", "them") else []
        tried = (pieces[at].as_words(name.replace(" ", "_")) for name in (*own[:1], *names[:1], *names[-1:], *things))
        if any(_works(hearing, [*pieces[:at], *name, *pieces[at + 1 :]], most_free=4) for name in tried):
            known = f" This block knows {series([f'`{each}`' for each in ('me', *own)])}." if own else ""
            return f"It is not clear {'what' if word == 'it' else 'who'} `{word}` is. Say the name instead.{known}"
    return None
