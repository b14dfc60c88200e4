"""What damage and healing do to a character, as a result reports it."""

from typing import NamedTuple

from edscript.lang.values.results import Result, add_result_field

IMMUNE = "immune"  # as the `armor_note` of a target that takes nothing


class Harm(NamedTuple):
    """Damage as one character took it."""

    target: str
    armor: int
    armor_note: str  # why armor did not count, or what changed it
    wound: bool
    knockdown: Result | None
    condition: str  # "", "unconscious" or "dead"
    tally: int  # the count afterwards
    rating: int | None
    unchecked: tuple[str, ...]
    counted_as: str = "damage"  # or "stun", say


class Mend(NamedTuple):
    target: str
    healed: int
    tally: int
    working: str = ""
    wound: bool = False
    woke: bool = False


def harms_of(result: Result) -> list[Harm]:
    return [effect for effect in result.effects if isinstance(effect, Harm)]


def _taken(result: Result) -> int | None:
    harms = harms_of(result)
    return sum(max(0, result.total - harm.armor) for harm in harms) if harms else None


def _wound(result: Result) -> bool | None:
    harms = harms_of(result)
    return any(harm.wound for harm in harms) if harms else None


add_result_field("taken", _taken)
add_result_field("wound", _wound)


def damage_figures(attack: Result | None) -> dict[str, int | bool]:
    """What the odds of an attack give the means of."""
    damage = attack.damage if attack else None
    if damage is None:
        return {"taken": 0, "wound": False, "drops": False}
    drops = any(harm.condition for harm in harms_of(damage))
    return {"taken": _taken(damage) or 0, "wound": bool(_wound(damage)), "drops": drops}
