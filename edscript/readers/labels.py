"""The field that a label means, also where people shorten it (`PhyDef`) or lengthen it (`DEX Step`)."""

import re
from functools import lru_cache

from edscript.earthdawn.editions.reading import built_in
from edscript.earthdawn.terms.fields import ALIASES, ATTRIBUTE_VALUES, KNOWN, NUMBERS, STEPS, canonical, field_name

_OTHER_LABELS = (
    *("name", "race", "challenge", "actions", "attacks", "number_of_attacks", "number_of_spells", "spellcasting"),
    *("effect", "movement", "combat_movement", "full_movement", "legend_points", "equipment", "loot", "powers"),
    *("karma", "legend_award", "commentary", "special_maneuvers"),
)
# Labels are looked up by their letters alone, since pasting loses spaces.
LABELS = {
    **{name.replace("_", ""): canonical(name) for name in (*sorted(NUMBERS), *ALIASES, *_OTHER_LABELS)},
    **{f"{field}step": field for field in ("initiative", "knockdown", "attack", "damage")},
    "strengthrating": "sr",
    "currentwounds": "wounds",
}
# These are clear in a stat block, but on a player's sheet they may count what has happened in play.
STAT_BLOCK_LABELS = {
    **dict.fromkeys(("wound", "wnd"), "wound_threshold"),
    **dict.fromkeys(("recovery", "recoveries", "recov", "rec"), "recovery_tests"),
    **dict.fromkeys(("unc", "ko", "ur"), "unconsciousness_rating"),
    **dict.fromkeys(("dead", "dth", "dr"), "death_rating"),
    "ini": "initiative",
    "kd": "knockdown",
    "atk": "attack",
    "att": "attack",
    "dmg": "damage",
    "dam": "damage",
}
_FULL_NAMES = {
    **{name: canonical(name) for name in (*NUMBERS, *ALIASES) if canonical(name) not in ATTRIBUTE_VALUES},
    "constitution": "tou",
    "wound_rating": "wound_threshold",
    "recovery_rolls": "recovery_tests",
    "magic_defense": "mystic_defense",
    "magic_armor": "mystic_armor",
    "knock_down": "knockdown",
}


def _shortens(word: str, full: str) -> bool:
    """A word is shortened to its beginning, as in `Thr`, or to some of its consonants, as in `Rtg`."""
    rest = iter(full[1:])
    return full.startswith(word) or (word[0] == full[0] and all(c not in "aeiou" and c in rest for c in word[1:]))


@lru_cache(maxsize=1024)
def meanings(name: str) -> tuple[str, ...]:
    """The known fields that another field's name may be short for. `s_def` has two."""
    stem = canonical(name.removesuffix("_step"))
    if name in KNOWN or name in ("char", "wound") or not 4 <= len(name) <= 40:
        return ()
    if stem in STEPS:
        return (stem,)
    readings = [name.strip("_").split("_")]
    if "_" not in name:  # It may be two words with no space between them, as in `phydef` and `pdef`.
        readings += [[name[:at], name[at:]] for at in (1, *range(3, len(name) - 2))]
    fields = set()
    for full, field in _FULL_NAMES.items():
        words = full.split("_")
        if len(words) == 1:
            fields |= {field} if full.startswith(name) else set()
        elif any(len(short) == len(words) and all(map(_shortens, short, words)) for short in readings):
            fields.add(field)
    return tuple(sorted(fields))


def abbreviated(label: str) -> str | None:
    """The one known field that a label stands for without being one of its names."""
    fields = meanings(field_for(label)) if len(label) <= 40 else ()
    return fields[0] if len(fields) == 1 else None


def letters(label: str) -> str:
    return "".join(filter(str.isalnum, label.lower()))


def known_field(label: str) -> str | None:
    """The field that a label of a stat block means."""
    return LABELS.get(letters(label)) or STAT_BLOCK_LABELS.get(letters(label)) or abbreviated(label)


def with_spaces(label: str) -> str:
    """`DeathRating` and `death_rating` as two words."""
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", label)


@lru_cache(maxsize=1024)
def _field_for(label: str) -> str:
    plain, words = field_name(label), field_name(with_spaces(label))
    if plain in KNOWN or not label.isalnum() or words == plain:
        return plain
    if LABELS.get(plain) in KNOWN:  # `KnockDown` is one word.
        return LABELS[plain]
    stem = canonical(words.removesuffix("_step"))
    return stem if stem in STEPS else words


def field_for(label: str) -> str:
    """The field that a key or a heading names, also in CamelCase."""
    return _field_for(label[:201])


def talent_attributes(field: str) -> list[str]:
    """The attributes that the editions add to this talent's rank. There are none if it is no talent of theirs."""
    rows = (built_in(edition).table("abilities").get(field, {}) for edition in ("1e", "3e", "4e"))
    return [row["attribute"] for row in rows if "attribute" in row]
