"""Labels that people shorten, such as `Phys. Def.`, or lengthen, such as `DEX Step`."""

import re
from functools import lru_cache

from edscript.earthdawn.terms.fields import ALIASES, ATTRIBUTE_VALUES, KNOWN, NUMBERS, STEPS, canonical, field_name

_OTHER_LABELS = (
    *("name", "race", "challenge", "actions", "attacks", "number_of_attacks", "number_of_spells", "spellcasting"),
    *("effect", "movement", "combat_movement", "full_movement", "legend_points", "equipment", "loot", "powers"),
    *("karma", "legend_award", "commentary", "special_maneuvers"),
)
# By their letters alone, since pasting loses spaces.
LABELS = {
    **{name.replace("_", ""): canonical(name) for name in (*sorted(NUMBERS), *ALIASES, *_OTHER_LABELS)},
    **{f"{field}step": field for field in ("initiative", "knockdown", "attack", "damage")},
    "strengthrating": "sr",
}
_OTHER_WORDS = {
    "constitution": "tou",
    "wound_rating": "wound_threshold",
    "recovery_rolls": "recovery_tests",
    "magic_defense": "mystic_defense",
}
_SPELT_OUT = [
    (name.split("_"), canonical(name))
    for name in (*NUMBERS, *ALIASES)
    if canonical(name) not in (*ATTRIBUTE_VALUES, "wounds_healed_today")
]
_UNCLEAR = ("char", "wound")


@lru_cache(maxsize=1024)
def _abbreviated(name: str) -> str | None:
    if name in _OTHER_WORDS:
        return _OTHER_WORDS[name]
    stem = name.removesuffix("_step")
    if stem != name and canonical(stem) in STEPS:
        return canonical(stem)
    words = name.split("_")
    if name in KNOWN or name in _UNCLEAR or len(name) < 4:
        return None
    fields = {field for full, field in _SPELT_OUT if len(full) == len(words) and all(map(str.startswith, full, words))}
    return fields.pop() if len(fields) == 1 else None


def abbreviated(label: str) -> str | None:
    """The one known field that a label stands for without being one of its names."""
    return _abbreviated(field_name(label)) if len(label) <= 40 else None


def letters(label: str) -> str:
    return "".join(filter(str.isalnum, label.lower()))


def known_field(label: str) -> str | None:
    return LABELS.get(letters(label)) or abbreviated(label)


@lru_cache(maxsize=1024)
def _field_for(label: str) -> str:
    plain = field_name(label)
    if plain in KNOWN or not label.isalnum():
        return plain
    words = field_name(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", label))
    if words == plain:
        return plain
    if LABELS.get(plain) in KNOWN:  # `KnockDown`
        return LABELS[plain]
    stem = canonical(words.removesuffix("_step"))
    return stem if stem in STEPS else words


def field_for(label: str) -> str:
    """The field that a key or a heading names, also in CamelCase."""
    return _field_for(label[:201])
