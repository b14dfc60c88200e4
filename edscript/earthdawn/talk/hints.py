"""What to say when a sentence is not understood: the nearest ones that work, with the user's own names in them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple, cast

from edscript.base.errors import Error, excerpt, locate, nearest, position, suggest
from edscript.base.journal import ABSENT
from edscript.base.text import series, some_of
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets import fields
from edscript.earthdawn.talk.elsewhere import lacking_figures
from edscript.earthdawn.talk.manual import shortest
from edscript.earthdawn.talk.names import known_characters, someone, words_at
from edscript.earthdawn.talk.slots import SLOTS
from edscript.lang.interp.nodes.names import holder
from edscript.lang.interp.sentences.matching import Action, attempts, phrasebook
from edscript.lang.interp.sentences.patterns import ARTICLES, Form, Slot, form_text, stem
from edscript.lang.interp.sentences.speaking import Failure, Heard
from edscript.lang.syntax.mistakes import our_spelling
from edscript.lang.values.definitions import Macro, Scope
from edscript.lang.values.sheet import Sheet

_NOUNS = {
    "character": "character",
    "group": "character",
    "spell": "spell",
    "effect": "condition or effect",
    "state": "condition or effect",
    "reaction": "reaction",
}
_WANTS = {
    "number": "a number",
    "bonus": "a number with its sign",
    "count": "a number",
    "dice": "a step or dice",
    "text": "a text in quotes",
    "time": "a length of time, such as `2 rounds` or `1 hour`",
    "totals": "names with their totals, such as `thag 8, pip 11`",
}
_EXAMPLES = {
    "number": "5",
    "count": "5",
    "bonus": "-2",
    "dice": "step 8",
    "time": "2 rounds",
    "effect": "harried",
    "state": "harried",
    "reaction": "avoids",
}
_SMALL_WORDS = frozenset(
    re.findall(r"\S+", "is to at on of for in by as it up with how what who does has have his her me 's from")
)
_SHORT_FOR = {
    "atk": "attacks",
    "att": "attacks",
    "dmg": "takes",
    "damage": "takes",
    "hp": "heals",
    "save": "tests",
    "check": "tests",
}
_LIKE = 0.8  # how alike two words must be for one to be a slip for the other
_ALL = "`help sentences` lists what can be said."


class _Parts(NamedTuple):
    """A sentence taken apart without knowing its action."""

    names: list[str]
    numbers: list[str]
    words: list[str]


def _parts(heard: Heard) -> _Parts:
    parts, at, count = _Parts([], [], []), 0, min(len(heard.pieces), 20)
    while at < count:
        spans = (range(at, at + width) for width in range(min(4, count - at), 0, -1))
        name = next(
            (span for span in spans if "," not in heard.words[at : span.stop] and _reads(heard, "character", span)),
            None,
        )
        if name and heard.words[at] == "all" and at + 1 < count and _reads(heard, "character", [at + 1]):
            pass  # `all orks` is one name
        elif name:
            parts.names.append(heard.text_of(name))
        elif word := heard.words[at]:
            parts.words.extend([word, *([_SHORT_FOR[word]] if word in _SHORT_FOR else [])] if word[0].isalnum() else [])
        else:
            parts.numbers.append(heard.text_of([at - 1, at] if at and heard.words[at - 1] == "step" else [at]))
        at += len(name or [at])
    return parts


def _reads(heard: Heard, kind: str, places: Sequence[int]) -> bool:
    with suppress(Error):
        return SLOTS[kind](heard, places) is not ABSENT
    return False


@lru_cache(maxsize=4096)
def _likeness(one: str, other: str) -> float:
    if stem(one) == stem(other):
        return 1.0
    if min(len(one), len(other)) < 3 or abs(len(one) - len(other)) > 4 or len(one) > 30:
        return 0.0
    begins = (
        0.8 if min(len(one), len(other)) > 3 and (one.startswith(stem(other)) or other.startswith(stem(one))) else 0.0
    )
    ratio = 0.9 if sorted(one) == sorted(other) else SequenceMatcher(None, one, other).ratio()
    return max(begins, ratio if ratio >= _LIKE else 0.0)


def _score(action: Action, form: Form, parts: _Parts, likeness: Mapping[str, float]) -> float:
    literal = [each for each in form if isinstance(each, str) and each not in ARTICLES]
    if len(set(literal)) < len(literal):
        return 0.0
    if not any(likeness[word] for word in literal if word not in _SMALL_WORDS) or form[-1] in ARTICLES:
        return 0.0
    unsaid = [word for word in literal if not likeness[word]]
    if any(word not in action.pattern.forms[0] for word in unsaid):
        return 0.0
    slots = [each.type for each in form if isinstance(each, Slot)]
    if "words" in slots and len(parts.words) > len(literal) + 2:
        return 0.0
    if "bonus" in slots and parts.numbers and all(number[0].isalnum() for number in parts.numbers):
        return 0.0  # `difficulty 7` does not mean 7 more
    kinds = Counter("name" if kind in ("character", "group") else "number" if kind in _WANTS else "" for kind in slots)
    unfilled = abs(kinds["name"] - len(parts.names)) + abs(kinds["number"] - len(parts.numbers))
    unfilled += 3 * ("dice" not in slots and any(number.startswith("step") for number in parts.numbers))
    found = sum(likeness[word] * (0.3 if word in _SMALL_WORDS else 1) for word in literal)
    return found - sum(0.1 if word in _SMALL_WORDS else 0.6 for word in unsaid) - 0.15 * unfilled - 0.01 * len(form)


def _filled(form: Form, parts: _Parts, everyone: list[str]) -> str:
    names = [*parts.names, *(name for name in everyone if name not in map(str.lower, parts.names))]
    numbers = [*parts.numbers]
    spare = [
        word
        for word in parts.words
        if word not in (*_SMALL_WORDS, *ARTICLES)
        and not any(isinstance(each, str) and _likeness(word, each) for each in form)
    ]
    filled = {}
    for slot in (each for each in form if isinstance(each, Slot)):
        if slot.type in ("character", "group") and names:
            filled[slot.name] = names.pop(0)
        elif slot.type in ("number", "count", "bonus", "time", "dice", "") and numbers:
            number = numbers.pop(0).removeprefix("step ")
            is_step = slot.type == "dice" and number.isdigit()
            filled[slot.name] = f"step {number}" if is_step else f"{number} rounds" if slot.type == "time" else number
        elif slot.type == "words" and spare:
            filled[slot.name] = " ".join(spare[:3])
        elif slot.type in _EXAMPLES:
            filled[slot.name] = _EXAMPLES[slot.type]
    return form_text(form, filled)


def spoken_names(run: GameRun, scope: Scope) -> list[str]:
    """Each character as a sentence would name it. Those in the fight come first."""
    sheets = known_characters(run, scope)[:200]
    named = (sheet.key if not sheet.original and holder(scope, sheet.key) else sheet.name.lower() for sheet in sheets)
    return [name for name in dict.fromkeys(named) if re.fullmatch(r"[^\W\d][\w ]*", name)]


def _nearest(heard: Heard, parts: _Parts, *, options: bool) -> list[str]:
    run = cast(GameRun, heard.run)
    forms = [(action, form) for action, form in phrasebook(run).every_form() if (action.word == "option") == options]
    literal = {word for _, form in forms for word in form if isinstance(word, str)}
    run.spend(2 * len(forms) + 2 * len(literal) * len(parts.words))
    likeness = {word: max((_likeness(said, word) for said in parts.words), default=0.0) for word in literal}
    best: dict[object, tuple[float, Form]] = {}
    for action, form in forms:
        if (score := _score(action, form, parts, likeness)) > best.get(action.target, (0.45,))[0]:
            best[action.target] = score, form
    ranked = sorted(best.values(), key=lambda each: -each[0])
    everyone = spoken_names(run, heard.scope)
    sentences = dict.fromkeys(
        _filled(form, parts, everyone) for score, form in ranked[:3] if score > ranked[0][0] - 0.15
    )
    return [f"`{each}`" for each in sentences if each.lower() != excerpt(heard.span).lower()]


def _hint(heard: Heard) -> str:
    parts, first = _parts(heard), heard.words[0]
    own = [name for name, value in heard.run.top.values.items() if isinstance(value, Macro)]
    if first and first not in own and (meant := nearest(first, [*own, *heard.run.registry.verbs], 0.75)):
        return f"Did you mean `{meant}{excerpt(heard.span)[len(first) :]}`?"
    if foreign := our_spelling(excerpt(heard.span)):
        return f"That is another tool's way to write a roll. {foreign}"
    if first in ("vs", "given", "rolled", "using", "flat") and position(heard.span)[0] > 1:
        return f"`{first}` belongs on the line before. To break a long line, put it all in parentheses."
    if first in own:
        return f"To call `{first}` with values that are worked out, use parentheses: `{first}(...)`."
    if not {"oops", "sorry", "meant", "cancel", "undo", "forgot"}.isdisjoint(parts.words):
        return "At the prompt, `undo` takes back the last line."
    if first in ("save", "open", "resume"):
        usage = first if first == "resume" else f'{first} "night.json"'
        return f"`{usage}` works at the prompt, on a line of its own. For a script, use `--state night.json`."
    if found := _nearest(heard, parts, options=False):
        return f"Did you mean {series(found, 'or')}?"
    who, other, *_ = (
        *parts.names,
        *(name for name in spoken_names(cast(GameRun, heard.run), heard.scope) if name not in parts.names),
        "NAME",
        "FOE",
    )
    return f"You can say `{who} attacks {other}`, `{who} takes 5` or `{who} tests dex vs 7`. {_ALL}"


def _in_brackets(heard: Heard, place: int) -> str | None:
    """The run of bare numbers that this place is in, as `given` or `rolled` before it would take them."""

    def is_in_the_run(at: int) -> bool:
        return heard.words[at] in (",", "and") or heard.text_of([at]).isdecimal()

    clause = next((at for at in range(place, -1, -1) if not is_in_the_run(at)), 0)
    after = takewhile(is_in_the_run, range(clause + 1, len(heard.words)))
    numbers = [heard.text_of([at]) for at in after if not heard.words[at]]
    is_fed = heard.words[clause] in ("given", "rolled")
    return f"`{heard.words[clause]} [{', '.join(numbers)}]`" if is_fed and numbers[1:] else None


def _unknown_option(heard: Heard, places: Sequence[int]) -> Error:
    if listed := _in_brackets(heard, places[-1]):
        return Error("syntax", "Several numbers go in brackets.", f"Write {listed}.", heard.span_of(places))
    words = [word for at in places if (word := heard.words[at])]
    numbers = [heard.text_of([at]) for at in places if not heard.words[at]]
    found = _nearest(heard, _Parts([], numbers, words), options=True)
    hint = f"Did you mean {series(found, 'or')}?" if found else "`help options` lists what can follow a sentence."
    if places[0] and heard.words[places[0] - 1] == "and" and attempts(heard.run, [heard.pieces[at] for at in places]):
        hint = f"Say one thing at a time, or part them with `;`. {hint}"
    if "given" in heard.words[: places[0] + 1] and words[-1:] != ["given"] and numbers and len(places) < 5:
        name = " ".join(word for word in words if word != "given")
        if meant := nearest(name, spoken_names(cast(GameRun, heard.run), heard.scope)):
            return Error("name", f"There is no character `{name}`.", f"Did you mean `{meant}`?", heard.span_of(places))
    message = f"`{heard.text_of(places)}` is not an option in {heard.run.play.edition.name}."
    return Error("name", message, hint, heard.span_of(places))


def _unknown_name(heard: Heard, slot: Slot, places: Sequence[int]) -> Error:
    run, said, span = cast(GameRun, heard.run), heard.text_of(places), heard.span_of(places)
    if slot.type in _WANTS:
        return Error("type", f"`{said}` is not {_WANTS[slot.type]}.", _hint(heard), span)
    if slot.type in ("spell", "effect", "state"):
        keys = (*run.play.definitions, *run.registry.game.library(run).definitions)
        word = "spell" if slot.type == "spell" else "effect"
        known = [key.partition(" ")[2].replace("_", " ") for key in keys if key.startswith(f"{word} ")]
        listed = f"There {'is' if len(known) == 1 else 'are'} {some_of([f'`{each}`' for each in known], 6)}."
        otherwise = (
            listed if known else "No spell is known. `help spell` shows how to write one, and `load` reads them."
        )
        hint = suggest(said.lower(), known, otherwise)
    elif slot.type == "reaction":
        reactions = (action for action, _ in phrasebook(run).every_form() if action.word == "reaction")
        hint = f"There are {some_of([*dict.fromkeys(f'`{shortest(each)}`' for each in reactions)], 8)}."
    else:
        known = spoken_names(run, heard.scope)
        words = words_at(heard, places) or []
        for cut in range(len(words) - 1, 0, -1):
            if type(owner := someone(heard, words[:cut])) is Sheet and not words[cut].isdigit():
                if slot.type:
                    return Error(
                        "syntax",
                        f"`{heard.text_of(places[cut:])}` is not understood here.",
                        _hint(heard),
                        heard.span_of(places[cut:]),
                    )
                return locate(fields.missing(run, owner, "_".join(words[cut:]).removeprefix("'s_")), span)
        alike = [
            name for name in known if words and words[-1].isdigit() and name.startswith(" ".join(words[:-1]) + " ")
        ]
        names = [f"`{each}`" for each in alike or known]
        listed = f"There {'is' if len(names) == 1 else 'are'} {some_of(names, 8)}."
        otherwise = (
            listed if known else 'No character is known. Read some with `load "party.csv"`, or see `help character`.'
        )
        hint = listed if alike else suggest(said.lower().lstrip("0123456789 "), known, otherwise)
        if said.lower() == "party" and known:
            hint = (
                f"Say who is in it first, as in `party = [{', '.join(name.replace(' ', '_') for name in known[:2])}]`."
            )
    return Error("name", f"There is no {_NOUNS.get(slot.type, '')} `{said}`.".replace("  ", " "), hint, span)


def _is_the_only_fault(heard: Heard, failure: Failure) -> bool:
    """Whether all else fits this reading, and these words look like an attempt at what the slot wants."""
    slot, reading, words = failure.slot, failure.reading, [heard.words[at] for at in failure.places]
    if not (slot and reading):
        return True
    if slot.type == "words" or len(words) > 3 or not _SMALL_WORDS.isdisjoint(words) or "," in words:
        return False
    others = [(each, places) for each, places in reading.slots if each is not slot]
    is_guess = any(each.type == "words" for each, _ in others) and not failure.places[0]
    has_verb = any(
        isinstance(word, str) and (word not in _SMALL_WORDS or slot.type in ("effect", "state"))
        for word in reading.form
    )
    is_number_wanted = slot.type in _WANTS and (len(words) > 1 or not failure.places[0])

    def may_be_unknown_too(other: Slot, places: Sequence[int]) -> bool:
        return other.type == slot.type and (
            slot.type == "group" or (slot.type == "character" and len(places) == len(words) == 1)
        )

    return (
        has_verb
        and not (is_guess or is_number_wanted)
        and all(_reads(heard, each.type, places) or may_be_unknown_too(each, places) for each, places in others)
    )


def not_understood(heard: Heard, failures: list[Failure], error: Error | None = None) -> Error:
    """`error` is what a name of one word would have got."""
    if error:
        is_helpful = error.hint and "`let" not in error.hint
        return error if is_helpful else Error("name", error.message, _hint(heard), heard.span)
    if lacking := lacking_figures(heard, failures):
        said = _Parts([], [], excerpt(lacking._span or heard.span).lower().split())
        if len(said.words) == 1 and (found := _nearest(heard, said, options=True)):
            lacking.hint = f"Did you mean {series(found, 'or')}? {lacking.hint}"
        return lacking
    # A clause alone is no option that went wrong, but the rest of a longer head whose name was not found.
    if options := [each.places for each in failures if each.slot is None and heard.words[each.places[0]] != "vs"]:
        return _unknown_option(heard, min(options, key=len))

    def closeness(failure: Failure) -> tuple[int, int, int]:
        """A reading that explains more of the sentence, and left less to this slot, is more likely the one meant."""
        reach = max(places[-1] for _, places in failure.reading.slots) if failure.reading else 0
        return reach, -len(failure.places), failure.places[0]

    likely = [each for each in failures[:200] if _is_the_only_fault(heard, each)]
    if likely and (worst := max(likely, key=closeness)).slot:
        return _unknown_name(heard, worst.slot, worst.places)
    return Error("syntax", f"`{excerpt(heard.span)}` is not a sentence that edscript knows.", _hint(heard), heard.span)
