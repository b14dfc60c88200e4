"""An effect's keys in words, so that an entry says what the engine does, house rules included."""

from edscript.base.text import plural, series
from edscript.earthdawn.sheets.modifiers import amount, amount_on
from edscript.earthdawn.terms.keys import (
    ATTACK,
    ATTACK_DAMAGE,
    ATTACK_STRAIN,
    DAMAGE,
    EFFECT_ROLL,
    INITIATIVE,
    KNOCKDOWN,
    RECOVERY,
    TEST,
    tags_of_figure,
)
from edscript.lang.values.definitions import Effect

_ROLLS = {
    TEST: "Action tests",
    KNOCKDOWN: "Knockdown tests",
    DAMAGE: "Damage tests",
    EFFECT_ROLL: "effect rolls",
    INITIATIVE: "initiative",
    RECOVERY: "Recovery tests",
}
_FIGURES = ("physical_defense", "mystic_defense", "social_defense", "physical_armor", "mystic_armor")


def _steps(count: int) -> str:
    return f"{count:+} {'step' if abs(count) == 1 else 'steps'}"


def _grouped(amounts: dict[str, int]) -> dict[int, list[str]]:
    groups: dict[int, list[str]] = {}
    for name, count in amounts.items():
        if count:
            groups.setdefault(count, []).append(name)
    return groups


def _on_rolls(effect: Effect) -> list[str]:
    amounts = {name: amount_on(effect, kind.tags) for kind, name in _ROLLS.items()}
    parts = []
    for count, names in _grouped(amounts).items():
        others = [name for name in amounts if name not in names]
        if len(others) <= 2:
            rolls = "all its rolls" + (f" but {series(others)}" if others else "")
        elif "Action tests" in names:  # of which a Knockdown test is one
            first = "Action tests (not Knockdown)" if "Knockdown tests" in others else "Action tests"
            rolls = "its " + series([first, *(name for name in names[1:] if name != "Knockdown tests")])
        else:
            rolls = f"its {series(names)}"
        parts.append(f"{_steps(count)} to {rolls}")
    return parts


def _on_attacks(effect: Effect) -> list[str]:
    """What attacks get beyond any other test."""
    by_reach = {}
    for reach in ("close", "ranged"):
        attack = amount_on(effect, ATTACK[reach].tags) - amount_on(effect, TEST.tags)
        damage = amount_on(effect, ATTACK_DAMAGE[reach].tags) - amount_on(effect, DAMAGE.tags)
        groups = _grouped({"its attacks": attack, "their damage" if attack else "its attacks' damage": damage})
        by_reach[reach] = (
            series([f"{_steps(count)} to {series(names)}" for count, names in groups.items()]),
            amount_on(effect, ATTACK_STRAIN[reach]),
        )
    close, ranged = by_reach.values()
    cases = {"": close} if close == ranged else {" in close combat": close, " at range": ranged}
    parts = []
    for where, (steps, strain) in cases.items():
        if steps:
            parts.append(steps + where + (f", for {strain} strain each" if strain else ""))
        elif strain:
            parts.append(f"{strain} strain for each attack{where}")
    return parts


def _on_figures(effect: Effect) -> list[str]:
    parts = [f"{_steps(count)} to attacks on it"] if (count := amount(effect, "attacks_on")) else []
    amounts = {
        name.replace("_", " "): amount(effect, name) + amount_on(effect, tags_of_figure(name)) for name in _FIGURES
    }
    for count, names in _grouped(amounts).items():
        listed = series(names).replace("physical defense and mystic defense", "physical and mystic defense")
        parts.append(f"{count:+} to its {listed}")
    return parts


def modifiers_of(effect: Effect) -> str:
    """To follow a colon."""
    parts = [*_on_rolls(effect), *_on_attacks(effect), *_on_figures(effect)]
    if effect.keys.get("cannot_act"):
        parts.append("it cannot act")
    return "; ".join(parts) or "no effect"


def terms_of(effect: Effect) -> str:
    """How long a condition lasts, and how it goes with others."""
    rounds = amount(effect, "rounds")
    lasts = {0: "until it is ended", 1: "to the end of the round"}.get(rounds, plural(rounds, "round"))
    sentences = [f"With no time given, it lasts {lasts}."]
    if other := effect.keys.get("replaces"):
        sentences.append(f"It counts in place of `{other}`, and does not add to it.")
    if other := effect.keys.get("ends"):
        sentences.append(f"It ends `{other}`.")
    return " ".join(sentences)
