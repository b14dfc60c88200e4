"""How a sentence that is being typed can go on, by the same matcher that will read it."""

from contextlib import suppress
from typing import Literal, NamedTuple

from edscript.base.errors import Error
from edscript.speech.english import JOINTS, POSSESSIVE, without_fillers
from edscript.speech.hearing import Hearing, understand
from edscript.speech.interpreting import Interpreting, with_its_actor
from edscript.speech.matching import Matcher, Opening, Places, attempts, outline_of
from edscript.speech.patterns import Word
from edscript.speech.pronouns import Mention, mention_in, standing_for, with_names
from edscript.speech.rewording import plainer
from edscript.speech.rulebook import rulebook


class WayOn(NamedTuple):
    opening: Opening
    may_end: bool  # Whether what is typed is already a whole sentence or option of that wording.
    follows: Literal["", "comma", "sentence"] = ""  # What stands right before an option that has no word yet.


def in_plain_words(hearing: Hearing) -> Hearing:
    """The sentence that is being typed, as a run would retell it: after the last `then`, and with whole names."""
    before = hearing.names.spoken_of() or Mention()
    with suppress(Error):
        if "then" in hearing.words[1:]:
            cut = len(hearing.words) - hearing.words[::-1].index("then")
            first = hearing.retold(hearing.as_pieces()[: cut - 1 - (hearing.words[cut - 2] in JOINTS)])
            meaning = Interpreting(before).meaning_of(first) if first.pieces else None
            if meaning:
                before, pieces = mention_in(meaning.match), hearing.as_pieces()
                actor = [standing_for(before.actor, pieces[-1])] if before.actor else []
                hearing = (
                    with_its_actor(before, hearing.retold(pieces[cut:])) if pieces[cut:] else hearing.retold(actor)
                )
        if hearing.pieces:
            hearing = next((each for each in plainer(hearing)[:1] if POSSESSIVE not in hearing.words), hearing)
            named = [*with_names(hearing, before)]
            return named[0] if len(named) == 1 else hearing
    return hearing


def ways_on(hearing: Hearing, begun: str) -> list[WayOn]:
    run, outline = hearing.run, outline_of(hearing.pieces)
    matcher = Matcher(run, rulebook(run), outline, hearing.fits)
    every = tuple(range(len(outline)))
    found = _within(matcher, every, begun, options=False)
    found = found or _within(matcher, without_fillers(outline) or every, begun, options=False)
    for at in (*filter(matcher.begins_an_option, every[1:]), len(outline)) if outline else ():
        if not _takes_options(hearing, outline[:at]):
            continue
        has_comma = outline[at : at + 1] in ((",",), ("and",))
        typed = every[at + has_comma :]
        ways = _within(matcher, typed, begun, options=True)
        if not typed:
            ways = [each._replace(follows="comma" if has_comma else "sentence") for each in ways]
        found += [each for each in ways if each.follows != "sentence" or _begins_a_clause(matcher, each.opening)]
    run.spend(matcher.steps)
    return found


def _within(matcher: Matcher, places: Places, begun: str, *, options: bool) -> list[WayOn]:
    whole = {reading.wording for reading in matcher.readings(places, options=options)} if places else set()
    return [WayOn(each, each.reading.wording in whole) for each in matcher.openings(places, begun, options=options)]


def _takes_options(hearing: Hearing, outline: tuple[str, ...]) -> bool:
    """Whether these first words are a whole sentence. What nobody does takes no options."""
    try:
        match = understand(hearing, attempts(hearing.run, outline), [])
    except Error as error:
        if error.kind == "limit":
            raise
        return False
    return bool(match and match.head and "me" in match.head.reading.wording.pattern.slots)


def _begins_a_clause(matcher: Matcher, opening: Opening) -> bool:
    part = opening.reading.wording.pattern.places[opening.place]
    return isinstance(part, Word) and matcher.is_clause(part.choices[0])
