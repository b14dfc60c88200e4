"""What the sentences of a power's text plainly say that it does. The readers make fields of it, and the rest of the
text is what is left to the gamemaster."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from edscript.earthdawn.terms.listings import Listed

Figures = dict[str, object]  # `{}` in a name stands for the power's field

_VICTIM = r"(?:the )?(?:target|victim)"
_OWN_STEP = "the power's step"
_STATE = r"(?:knocked down|harried|paralyzed|incapacitated)"


class _Phrase(NamedTuple):
    words: str  # A pattern. Compiling them all would slow every start.
    figures: Callable[[re.Match[str]], Figures] = lambda found: {}


_DAMAGE = (
    _Phrase(
        rf"(?:{_VICTIM} (?:suffers|takes)|dealing|causing) (?:{_OWN_STEP} damage|damage {_OWN_STEP})"
        rf"|the {_OWN_STEP} (?:is used to )?determines? (?:the )?damage",
        lambda found: {"deals": True},
    ),
    _Phrase(
        r"reduced by (?:the \w+['’]s )?(physical|mystic) armor"
        r"|(physical|mystic) armor protects(?: against this damage)?",
        lambda found: {"{}_armor": (found[1] or found[2]).lower()},
    ),
    _Phrase(r"^(?:normal )?armor does not protect against this damage.*", lambda found: {"{}_armor": "none"}),
    _Phrase(r"^when an attacker hits,", lambda found: {"{}_strikes_back": True}),
)
_ON_A_VICTIM = (
    _Phrase(r"^if the damage causes a wound,", lambda found: {"{}_needs_wound": True}),
    _Phrase(
        rf"{_VICTIM} is (?:automatically )?({_STATE}(?: and {_STATE})?)(?:, unable to take any actions[^.]*)?",
        lambda found: {"{}_inflicts": found[1].lower().split(" and ")},
    ),
    _Phrase(
        r"suffers an? -(\d) action test penalty per success(?: on the [\w ]+? test)?",
        lambda found: {"{}_penalty": int(found[1])},
    ),
    _Phrase(
        r"for (?:one|1) (round|minute|hour) per success|^for each success,(?=.* for (?:one|1) (round|minute|hour)\.$)",
        lambda found: {"{}_lasts": f"1 {(found[1] or found[2]).lower()}", "{}_per_success": True},
    ),
    _Phrase(r"(?<= )for (?:one|1) (?:round|minute|hour)\.$"),
    _Phrase(r"until the end of the next round", lambda found: {"{}_lasts": "2 rounds"}),
    _Phrase(
        r"^(?=.*\b(?:break|shake off)\b).*?\b(strength|toughness|willpower) \((\d\d?)\) test",
        lambda found: {"{}_escape": found[1].lower(), "{}_escape_difficulty": int(found[2])},
    ),
)
# These powers have a rule, and their texts may add one thing to it.
_ADDITIONS = {
    "immune_to": _Phrase(
        r".* no damage from mundane (\w+) attacks, and gains \+(\d\d?) physical and mystic armor against magical.*",
        lambda found: {f"armor_against_magical_{found[1].lower()}": int(found[2])},
    ),
    "vulnerability_to": _Phrase(
        r"^if the (\w+)-based attack causes [\w ]+ a wound, (?:they are|it is) harried until the wound has healed",
        lambda found: {f"harried_by_{found[1].lower()}_wounds": True},
    ),
    "poison": _Phrase(r"^the poison stops[\w ]* if the \w+ is killed", lambda found: {"poison_needs_life": True}),
}
_ALWAYS_SO = _Phrase(r"^if successful,|^this power may only be used once per (?:turn|round)")
_A_RULE = re.compile(
    r"(?i)\d|\b(?:if|when|unless|until|while|after|per|each|only|rounds?|tests?|wounds?|damage|armor|penalty|bonus)\b"
)


class Reading(NamedTuple):
    figures: Figures
    unread: tuple[str, ...]  # the sentences that hold a rule which is not among the figures


def _read(sentence: str, phrases: tuple[_Phrase, ...]) -> tuple[Figures, bool]:
    """Its figures, and whether they are all that it says."""
    figures: Figures = {}
    for phrase in (_ALWAYS_SO, *phrases):
        if found := re.search(phrase.words, sentence, re.IGNORECASE):
            figures |= phrase.figures(found)
            sentence = sentence[: found.start()] + sentence[found.end() :]
    return figures, not _A_RULE.search(sentence)


def _named(entry: Listed, figures: Figures) -> Figures:
    return {name.replace("{}", entry.field): value for name, value in figures.items()}


@lru_cache(maxsize=256)
def additions_to(entry: Listed) -> Reading:
    """For a power that the rules know. Every sentence that gives no figure is unread."""
    phrase = next((phrase for start, phrase in _ADDITIONS.items() if entry.field.startswith(start)), None)
    found = {each: phrase and re.match(phrase.words, each, re.IGNORECASE) for each in entry.sentences}
    figures = {
        name: value for each in found.values() if phrase and each for name, value in phrase.figures(each).items()
    }
    return Reading(figures, tuple(sentence for sentence, each in found.items() if not each))


@lru_cache(maxsize=256)
def outcome_of(entry: Listed) -> Reading:
    """For a power of the creature's own: what follows its test, or else what it does without one.

    A sentence that says more than is understood gives nothing, since the rest of it may set terms.
    """
    step = re.escape(entry.details[0]) if entry.details else "no step"
    own_step = re.compile(rf"(?i)\bstep {step}\b|\b{re.escape(entry.name)} step\b")
    sentences = entry.sentences
    test = next((at for at, each in enumerate(sentences) if re.search(r"(?i)\btest\b.*\bdefense\b", each)), None)
    figures: Figures = {}
    unread = []
    for sentence in sentences if test is None else sentences[test + 1 :]:
        said = own_step.sub(_OWN_STEP, re.sub(r"\b\d+(?=[- ]yard)", "some", sentence))
        own, is_all = _read(said, _DAMAGE if test is None else (*_DAMAGE[:-1], *_ON_A_VICTIM))
        if is_all and figures.keys().isdisjoint(own):
            figures |= own
        else:
            unread.append(sentence)
    # Damage needs both its step and its armor.
    is_dealt, has_armor = bool(figures.pop("deals", None)), "{}_armor" in figures
    if is_dealt != has_armor or (not is_dealt and (test is None or "{}_needs_wound" in figures)):
        return Reading({}, tuple(sentences))
    return Reading(_named(entry, figures), tuple(unread))
