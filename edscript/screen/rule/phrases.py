"""What the entries' texts can name in braces: the numbers of an edition, in words."""

from functools import lru_cache

from edscript.base.text import plural, series, to_name
from edscript.earthdawn.editions.edition import Edition
from edscript.lang.values.levels import SUCCESSES


def _level_phrases(edition: Edition) -> dict[str, str]:
    bands, every = edition.bands(10), edition.settings["levels.success_every"]
    lowest = [f"{level.capitalize()} from {low}" for level, low, _ in bands.ranges() if low is not None]
    ladder = f"Against difficulty 10 that is {bands.levels[0].capitalize()} below {bands.lowest[0]}, {series(lowest)}."
    if every:
        counts = series([str(count) for count in edition.settings["levels.successes"]])
        how = f"Reaching the difficulty is one success, and each full {every} above it is another. "
        how += f"Where a level is wanted, {counts} successes stand for {series([*map(str.capitalize, SUCCESSES)])}."
    else:
        how = "A table gives the lowest total of each level for each difficulty. Past its last row, "
        how += f"{max(edition.rows)}, that row's distances are kept, which is our decision (C); add rows to change it."
    return {"levels": f"{how} {ladder}"}


def _combat_phrases(edition: Edition) -> dict[str, str]:
    settings = edition.settings
    defeating, extra = settings["attack.armor_defeating"], settings["attack.steps_per_success"]
    margin, added, free = settings["knockdown.margin"], settings["knockdown.difficulty"], settings["wounds.free"]
    return {
        "defeating": "No hit is good enough to ignore armor."
        if defeating == "never"
        else f"A hit that is {defeating.capitalize()} or better defeats armor: none is taken off.",
        "extra_damage": f"Each success beyond the first adds {plural(extra, 'step')} to the damage." if extra else "",
        "knockdown_when": f"one blow's damage is at least {margin} above the wound threshold"
        if margin
        else "a blow causes a wound",
        "knockdown_difficulty": "the damage taken less the wound threshold"
        + (f", {'plus' if added > 0 else 'minus'} {abs(added)}" if added else ""),
        "wound_penalty": f"{plural(settings['wounds.penalty'], 'step')} for each wound{_beyond(free)}",
        "strain_armor": "Armor does not stop it"
        if settings["strain.ignores_armor"]
        else "Physical armor is taken off it",
        "strain_wounds": "it wounds like any damage" if settings["strain.can_wound"] else "it never causes a wound",
        "ties": _ties(edition),
        "recovery_wounds": _beyond(settings["recovery.free_wounds"]),
    }


def _beyond(free: int) -> str:
    return {0: "", 1: " after the first"}.get(free, f" after the first {free}")


def _ties(edition: Edition) -> str:
    if edition.settings["initiative.ties"] != "step":
        return "the order of the list"
    if edition.settings["initiative.dexterity_first"]:
        return "the higher Dexterity value where both are known, then to the higher step, then to player characters"
    return "the higher step, and then to the order of the list"


def _default_phrases(edition: Edition) -> dict[str, str]:
    own = {to_name(name): formula for name, formula in edition.section("defaults").items()}
    names = [row["name"] for key, row in edition.table("abilities").items() if row.get("default") and key not in own]
    added = [f"{key.replace('_', ' ')} at `{formula}`" for key, formula in own.items() if formula != "none"]
    is_harder = edition.settings["tests.default_needs_good"]
    return {
        "defaults": (series(names) or "nothing") + (f". By house rule also {series(added)}" if added else ""),
        "default_level": "one level or success more than usual" if is_harder else "no better result than usual",
    }


@lru_cache(maxsize=8)
def phrases(edition: Edition) -> dict[str, object]:
    """Every plain setting is there too, with `_` for its dots."""
    settings = edition.settings
    ones, die = settings["tests.rule_of_one_dice"], settings["karma.die"]
    races = [f"{race} {dice}" for race, dice in edition.section("karma.races").items()]
    return {
        **{key.replace(".", "_"): value for key, value in settings.items()},
        **{f"step_{step}": edition.dice(step) for step in (1, 8, 9, 14, 15)},
        **{f"at_16_{key}": edition.from_attribute(key, 16) or 0 for key in edition.section("attributes")},
        **_level_phrases(edition),
        **_combat_phrases(edition),
        **_default_phrases(edition),
        "mean_8": f"{edition.dice(8).mean:.1f}",
        "six_orks": 7 + 5 * settings["tests.per_extra_target"],
        "ones": {0: "These rules do not use it.", 1: "One die is enough."}.get(ones, f"It takes at least {ones} dice."),
        "karma_die": f"the sheet's `karma_step`, or else goes by `race` ({', '.join(races)}), or else is {die}"
        if settings["karma.varies"]
        else die,
    }
