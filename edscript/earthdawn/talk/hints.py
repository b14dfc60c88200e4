"""What to say when a sentence is not understood: which of its words went wrong, and what would work."""

from collections.abc import Sequence
from itertools import takewhile
from typing import cast

from edscript.base.errors import Error, coded, excerpt, locate, nearest, position, suggest
from edscript.base.text import series, some_of
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets import fields
from edscript.earthdawn.talk.elsewhere import lacking_figures
from edscript.earthdawn.talk.mending import mended, unknown_words
from edscript.earthdawn.talk.names import SIDES, someone, spoken_names, words_at
from edscript.earthdawn.talk.nearest import Parts, nearest_sentences, parts_of, rules_about, verb_of
from edscript.earthdawn.talk.slots import FOR_FIGURES, FOR_NAMES, SLOTS, is_free_text
from edscript.lang.syntax.mistakes import our_spelling
from edscript.lang.values.definitions import Macro
from edscript.lang.values.sheet import Sheet
from edscript.speech.english import PRONOUNS, REGRETS, SMALL_WORDS
from edscript.speech.hearing import Failure, Hearing
from edscript.speech.matching import attempts, outline_of
from edscript.speech.patterns import Slot
from edscript.speech.rewording import actor_width, is_unknown
from edscript.speech.rulebook import name_of, rulebook, usage_of

NO_CHARACTER = "no character"  # An error's code.
_NOUNS = {
    **dict.fromkeys(FOR_NAMES, "character "),
    **dict.fromkeys(("effect", "state"), "condition or effect "),
    "spell": "spell ",
    "reaction": "reaction ",
}
_OFTEN_ALONE = ("next", "status", "undo", "redo", "history", "help", "quit", "initiative", "inventory")
_OPTIONS = "`help options` lists what can follow a sentence. For a label, say `because ...`."
_ALL = "`help sentences` lists what can be said."


def hint_for(hearing: Hearing) -> str:
    parts, first = parts_of(hearing), hearing.words[0]
    own = [name for name, value in hearing.run.top.values.items() if isinstance(value, Macro)]
    is_a_slip = first not in own and 0 in unknown_words(hearing)
    if first and is_a_slip and (meant := nearest(first, [*own, *hearing.run.registry.verbs], 0.75)):
        return f"Did you mean `{meant}{excerpt(hearing.span)[len(hearing.text_of([0])) :]}`?"
    if foreign := our_spelling(excerpt(hearing.span)):
        return f"That is another tool's way to write a roll. {foreign}"
    if first in ("vs", "given", "rolled", "using", "flat") and position(hearing.span)[0] > 1:
        return f"`{first}` belongs on the line before. To break a long line, put it all in parentheses."
    if first in own:
        return f"To call `{first}` with values that are worked out, use parentheses: `{first}(...)`."
    if first in REGRETS or not {"meant", "undo", "instead", "mind", "mistake"}.isdisjoint(parts.words):
        return "`undo` takes back the last line, and you can then say it anew. For an earlier one, see `history`."
    if "was" in parts.words and parts.numbers:
        return "To change a roll, `undo` and say it again with its totals, as in `given [17, 13]`."
    if first == "party" and not hearing.fits("sheet", (0,)) and (hint := _nearest_character(hearing, first)):
        return hint
    if "recap" in parts.words:
        return "`history` lists the last lines, and `notes` lists your notes."
    if first == "create" or "npc" in parts.words:
        return 'A character is made with its figures, as in `character garrick "Garrick" { per = 6; sd = 7 }`.'
    if first in ("save", "open", "resume"):
        usage = first if first == "resume" else f'{first} "night.json"'
        return f"`{usage}` works at the prompt, on a line of its own. For a script, use `--state night.json`."
    if hint := _begun_word(hearing) or mended(hearing):
        return hint
    if found := nearest_sentences(hearing, parts, options=False):
        return f"Did you mean {series(found, 'or')}?"
    verb = verb_of(hearing)
    if verb and actor_width(hearing) and hearing.words.index(verb) in unknown_words(hearing):
        return f"No action is called `{verb}`. {_ALL}"
    return f"No sentence is near to it. {_help_for(rules_about(hearing, parts)) or _ALL}"


def _begun_word(hearing: Hearing) -> str | None:
    """`st` and `n`, for a line of one word."""
    word = "" if hearing.words[1:] else hearing.words[0] or ""
    whole = [f"`{each}`" for each in _OFTEN_ALONE if word and each.startswith(word) and each != word]
    return f"Did you mean {series(whole, 'or')}?" if whole else None


def _help_for(rules: list[Macro]) -> str:
    """Says how a rule on the same subject is said, and does not offer it as what was meant."""
    named = [f"`{usage_of(rule)}` (`help {name_of(rule)}`)" for rule in rules if name_of(rule)]
    return f"On that subject there is {series(named)}." if named else ""


def _in_brackets(hearing: Hearing, place: int) -> str | None:
    """The run of bare numbers that this place is in, as `given` or `rolled` before it would take them."""

    def is_in_the_run(at: int) -> bool:
        return hearing.words[at] in (",", "and") or hearing.text_of([at]).isdecimal()

    clause = next((at for at in range(place, -1, -1) if not is_in_the_run(at)), 0)
    after = takewhile(is_in_the_run, range(clause + 1, len(hearing.words)))
    numbers = [hearing.text_of([at]) for at in after if not hearing.words[at]]
    is_fed = hearing.words[clause] in ("given", "rolled")
    return f"`{hearing.words[clause]} [{', '.join(numbers)}]`" if is_fed and numbers[1:] else None


def _unknown_option(hearing: Hearing, places: Sequence[int]) -> Error:
    if listed := _in_brackets(hearing, places[-1]):
        return Error("syntax", "Several numbers go in brackets.", f"Write {listed}.", hearing.span_of(places))
    words = [word for at in places if (word := hearing.words[at])]
    numbers = [hearing.text_of([at]) for at in places if not hearing.words[at]]
    found = nearest_sentences(hearing, Parts([], numbers, words), options=True)
    hint = mended(hearing) or (f"Did you mean {series(found, 'or')}?" if found else _OPTIONS)
    if places[0] and hearing.words[places[0] - 1] == "and" and _may_be_a_sentence(hearing, places):
        hint = f"If that is another sentence, say it on a line of its own. {hint}"
    if "given" in hearing.words[: places[0] + 1] and words[-1:] != ["given"] and numbers and len(places) < 5:
        name = " ".join(word for word in words if word != "given")
        if meant := nearest(name, spoken_names(hearing.names)):
            return Error(
                "name", f"There is no character `{name}`.", f"Did you mean `{meant}`?", hearing.span_of(places)
            )
    message = f"`{hearing.text_of(places)}` is not an option in {hearing.run.play.edition.name}."
    return Error("name", message, hint, hearing.span_of(places))


def _may_be_a_sentence(hearing: Hearing, places: Sequence[int]) -> bool:
    return bool(attempts(hearing.run, outline_of([hearing.pieces[at] for at in places])))


def _there_are(names: list[str], most: int) -> str:
    return f"There {'is' if len(names) == 1 else 'are'} {some_of([f'`{each}`' for each in names], most)}."


def _nearest_definition(hearing: Hearing, word: str, said: str) -> str | None:
    run = hearing.run
    definitions = (*run.play.definitions.values(), *run.registry.game.library(run).definitions.values())
    run.spend(10 * len(definitions))
    known = [each.signature.name.replace("_", " ") for each in definitions if each.word == word]
    otherwise = "No spell is known. `help spell` shows how to write one, and `load` reads them."
    return suggest(said, known, _there_are(known, 6) if known else otherwise)


def _nearest_character(hearing: Hearing, said: str) -> str | None:
    known = spoken_names(hearing.names)
    if not known and cast(GameRun, hearing.run).player is not None:
        return None
    if not known:
        return 'No character is known. Read some with `load "party.csv"`, or see `help character`.'
    if said == "party":
        return f"Say who is in it first, as in `party = [{', '.join(name.replace(' ', '_') for name in known[:2])}]`."
    kind, _, number = said.rpartition(" ")
    if number.isdigit() and (alike := [name for name in known if name.startswith(f"{kind} ")]):
        return _there_are(alike, 8)
    return suggest(said.lstrip("0123456789 "), known, f"{_there_are(known, 8)} `help character` shows how to make one.")


def _left_after_a_name(hearing: Hearing, slot: Slot, places: Sequence[int]) -> Error | None:
    """For words that begin with a character who exists."""
    words = words_at(hearing, places) or []
    for cut in range(len(words) - 1, 0, -1):
        if type(owner := someone(hearing, words[:cut])) is Sheet and not words[cut].isdigit():
            if slot.type or not owner.figures:
                message = f"`{hearing.text_of(places[cut:])}` is not understood here."
                return Error("syntax", message, hint_for(hearing), hearing.span_of(places[cut:]))
            missing = fields.missing(cast(GameRun, hearing.run), owner, "_".join(words[cut:]).removeprefix("'s_"))
            return locate(missing, hearing.span_of(places))
    return None


def _unknown_name(hearing: Hearing, slot: Slot, places: Sequence[int]) -> Error:
    said, span = hearing.text_of(places), hearing.span_of(places)
    if slot.type in FOR_FIGURES:
        wanted = "a number" if slot.type in ("count", "quantity") else SLOTS[slot.type].summary
        return Error("type", f"`{said}` is not {wanted}.", hint_for(hearing), span)
    if slot.type in ("spell", "effect", "state"):
        hint = _nearest_definition(hearing, "spell" if slot.type == "spell" else "effect", said.lower())
        if "gets" in hearing.words and not str(hint).startswith("Did"):
            hint = f"For a thing to carry, say `gets a {said}`. For an effect, see `help effect`."
    elif slot.type == "reaction":
        reactions = (each.rule for each in rulebook(hearing.run).wordings() if each.rule.word == "reaction")
        hint = _there_are([*dict.fromkeys(map(usage_of, reactions))], 8)
    elif error := _left_after_a_name(hearing, slot, places):
        return error
    else:
        hint = mended(hearing) or _nearest_character(hearing, said.lower())
    error = Error("name", f"There is no {_NOUNS.get(slot.type, '')}`{said}`.", hint, span)
    return coded(NO_CHARACTER, error) if slot.type in FOR_NAMES else error


def _is_plain_english(hearing: Hearing, failure: Failure) -> bool:
    """As `left today` is, which is no attempt at a name."""
    words = [hearing.words[at] for at in failure.places]
    return (
        all(word and word not in SIDES and not is_unknown(hearing, word) for word in words) or "," in hearing.words[:3]
    )


def _is_the_only_fault(hearing: Hearing, failure: Failure) -> bool:
    """Whether all else fits this reading, and these words look like an attempt at what the slot wants."""
    slot, reading, words = failure.slot, failure.reading, [hearing.words[at] for at in failure.places]
    if not (slot and reading):
        return True
    if is_free_text(slot.type) or len(words) > 3 or not SMALL_WORDS.isdisjoint(words) or "," in words:
        return False
    spoken = [word for word in words if word]
    if slot.type in (*FOR_NAMES, "reaction") and (
        not PRONOUNS.keys().isdisjoint(spoken) or _is_plain_english(hearing, failure)
    ):
        return False
    others = [(each, places) for each, places in reading.slots if each is not slot]
    is_guess = any(is_free_text(each.type) for each, _ in others) and not failure.places[0]
    # Before a condition, a small word such as `is` serves as the verb.
    has_condition = any(each.type in ("effect", "state") for each, _ in reading.slots)
    has_verb = any(isinstance(word, str) and (word not in SMALL_WORDS or has_condition) for word in reading.form)
    is_number_wanted = slot.type in FOR_FIGURES and (len(words) > 1 or not failure.places[0])

    def may_be_unknown_too(other: Slot, places: Sequence[int]) -> bool:
        return (
            other.type in FOR_NAMES
            and slot.type in FOR_NAMES
            and (slot.type == "group" or len(places) == len(words) == 1)
        )

    return (
        has_verb
        and not (is_guess or is_number_wanted)
        and all(hearing.fits(each.type, places) or may_be_unknown_too(each, places) for each, places in others)
    )


def not_understood(hearing: Hearing, failures: list[Failure]) -> Error:
    if lacking := lacking_figures(hearing, failures):
        said = Parts([], [], excerpt(lacking._span or hearing.span).lower().split())
        if len(said.words) == 1 and (found := nearest_sentences(hearing, said, options=True)):
            lacking.hint = f"Did you mean {series(found, 'or')}? {lacking.hint}"
        return lacking
    if hearing.words[0] in REGRETS and (hearing.words[1:2] == [","] or hearing.words[0] not in ("no", "wait", "never")):
        failures = []
    # A clause alone is no option that went wrong, but the rest of a longer head whose name was not found.
    if options := [each.places for each in failures if each.slot is None and hearing.words[each.places[0]] != "vs"]:
        return _unknown_option(hearing, min(options, key=len))

    def closeness(failure: Failure) -> tuple[int, int, int]:
        """A reading that explains more of the sentence, and left less to this slot, is more likely the one meant."""
        reach = max(places[-1] for _, places in failure.reading.slots) if failure.reading else 0
        return reach, -len(failure.places), failure.places[0]

    likely = [each for each in failures[:400] if _is_the_only_fault(hearing, each)]
    if likely and (worst := max(likely, key=closeness)).slot:
        return _unknown_name(hearing, worst.slot, worst.places)
    return Error(
        "syntax", f"`{excerpt(hearing.span)}` is not a sentence that edscript knows.", hint_for(hearing), hearing.span
    )
