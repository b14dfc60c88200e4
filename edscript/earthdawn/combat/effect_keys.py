"""The keys of effects and options that the rules read, and what each takes. docs/rules.md says what they do."""

from edscript.base.errors import Error, nearest, shorten
from edscript.earthdawn.sheets.modifiers import AMOUNTS, USES
from edscript.earthdawn.terms.fields import COUNTS, NUMBERS, meant_by
from edscript.lang.values.conversions import one_character, whole
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.results import Result
from edscript.lang.values.steps import Owned, Step

FOR_THE_ROLL = frozenset(("karma", "extra", "flat", "steps", "label", "given", "rolled", "after_a_total"))
OF_OPTIONS = FOR_THE_ROLL | {
    *("difficulty", "condition", "of_target", "against", "named", "ignores_armor", "never_wounds", "damage_into"),
    *("knockdown_difficulty", "never_knocks_down", "immune_without"),
}
_OF_EFFECTS = frozenset(("rounds", "ends", "foe", "hidden", "cannot_act"))
_TOTALS = ("attack_total", "next_attack_total", "next_damage_total")
OF_ATTACKS = {
    *(key for use, keys in USES.items() if "attack" in use for key in keys if key not in ("rolls", "tests", "damage")),
    *_TOTALS,
    *("attack_using", "damage_using", "str_using", "is_ranged", "harmless", "damage_not_dealt", "damage_karma"),
    *("kept_successes", "lost_successes", "maneuver_cost", "defeats_armor_sooner"),
}
_WHOLE = AMOUNTS | NUMBERS | {*_TOTALS, "rounds", "steps", "flat", "karma", "difficulty", "absorbs", "damage_karma"}
KEYS = frozenset((
    *_WHOLE, *OF_OPTIONS, *_OF_EFFECTS, *OF_ATTACKS,
    "replaces", "spares_knockdown", "spares_damage", "cannot_be_attacked", "wounds_ignored", "wounds_added",
    "steps_per_success", "heals_no_damage",
    "initiative_using", "next_initiative_using", "knockdown_using", "recovery_using", "healed_next",
))  # fmt: skip


def checked(key: str, value: Value) -> Value:
    """A step or a roll counts as its number, but for the keys that stand in for a step."""
    if key.endswith("_using") or key in ("extra", "given", "rolled"):
        return value
    if key == "foe":
        return one_character(value[0] if type(value) is Items and len(value) == 1 else value, "`foe`")
    if isinstance(value, Step):
        return value.number
    return whole(value, f"`{key}`") if key in _WHOLE or isinstance(value, Owned | Result | float) else value


def doubt_about(word: str, key: str) -> Error | None:
    """Why a key of an `effect`, a `trait` or an `option` would do nothing. Any other key is the script's own."""
    # An effect can also be said as an option, but not for the first roll.
    if key in {"option": _OF_EFFECTS, "effect": FOR_THE_ROLL, "trait": OF_OPTIONS}[word]:
        other = "an effect" if word == "option" else "an option"
        return Error("name", f"The rules only read `{key}` in {other}.", f"Leave it out, or make this {other}.")
    if key in COUNTS and key != "recovery_tests":
        return Error("name", f"`{key}` is a count, which no key changes.", "Change it in a block such as `on turn`.")
    if key in KEYS:
        return None
    meant = nearest(key, sorted(KEYS), 0.7 if key.startswith("next_") else 0.85) or meant_by(key)
    return Error("name", f"The rules do not read `{shorten(key)}`.", f"Did you mean `{meant}`?") if meant else None
