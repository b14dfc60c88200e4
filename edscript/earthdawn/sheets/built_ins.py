"""The functions that make steps and characters."""

from typing import Any

from edscript.base.errors import Error
from edscript.base.limits import exceeded
from edscript.dice.notation import Dice
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets import fields
from edscript.earthdawn.sheets.health import able
from edscript.earthdawn.sheets.modifiers import EFFECTS, ORDERS, is_condition
from edscript.lang.interp.registry import Registry
from edscript.lang.values.arithmetic import add
from edscript.lang.values.conversions import characters, checked_number, counting, one_character, whole, wrong_kind
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.sheet import Sheet
from edscript.lang.values.steps import Step

additions = Registry()
_BEFALL = ("wounds", "blood_wounds", "recovery_used", "wounds_healed_today", "threads_woven", "has_fought_stun")


@additions.built_in("step(number)", "step(12).dice")
def _step(run: GameRun, value: Value) -> Value:
    """A number as a step. Unlike `step 12 + 3`, it takes only what is in its parentheses."""
    return add(run, (value,), (1,), True)


@additions.built_in("attribute(value)", "attribute 16")
def _attribute(run: GameRun, value: Value) -> Value:
    """The step of an attribute value. On a sheet, defenses and health then follow from the value."""
    amount = counting(value, "`attribute`", 1)
    step = run.play.edition.from_attribute("step", amount)
    if step is None:
        raise Error(
            "value", f"The {run.play.edition.name} table has no attribute value {amount}.", "Give the step instead."
        )
    return Step(int(checked_number(run, step)), attribute=amount)


@additions.built_in("talent(attribute, rank = 0, strain = 0)", "talent(leandra.dex, rank = 4, strain = 1)")
def _talent(run: GameRun, attribute: Value, rank: Value = 0, strain: Value = 0) -> Value:
    """An attribute's step plus a rank. Its owner takes the strain each time that it is rolled."""
    if isinstance(attribute, Dice):
        raise wrong_kind("`talent`", "a step", attribute)
    ranks = whole(rank, "`rank`")
    return add(run, (attribute, Step(ranks, strain=counting(strain, "`strain`"), rank=ranks or None)), (1, 1))


@additions.built_in("rank(number)", "leandra.taunt = rank(4); leandra.taunt")
def _rank(run: GameRun, rank: Value) -> Value:
    """On a sheet: a talent or skill of that rank, with its attribute and strain from the edition's table."""
    ranks = counting(rank, "`rank`")
    return Step(ranks, fields=(fields.RANK,), rank=ranks)


def _before_any_play(run: GameRun, sheet: Sheet, played: dict[str, Any]) -> dict[str, Any]:
    """Only the figures that were set in play and its standing orders, without what has befallen the character."""
    kept = {
        field: value
        for field, value in played.items()
        if field != EFFECTS and field not in _BEFALL and not field.endswith("_taken") and not is_condition(run, field)
    }
    karma = fields.figure(run, Sheet(sheet.key, sheet.figures), "karma_points") if "karma_points" in kept else None
    if karma is not None and karma > (fields.figure(run, sheet, "karma_points") or 0):
        del kept["karma_points"]
    return kept


def make_copies(run: GameRun, sheet: Sheet, numbers: range, *, fresh: bool = False) -> Items:
    if len(numbers) > run.limits.list_length:
        raise exceeded(run.limits, "list_length")
    run.spend(len(numbers) * (15 + len(sheet.figures) + len(sheet.values)))
    played = _before_any_play(run, sheet, fields.settle(sheet)) if fresh else fields.settle(sheet)
    figures = sheet.figures | {field: value for field, value in played.items() if field[0] != " "}

    def copy(number: int) -> Sheet:
        name = f"{sheet.name[:200]} {number}".lstrip()
        made = Sheet(sheet.key or "copy", figures | {"name": name}, sheet.original or sheet)
        made.values |= {key: played[key] for key in (EFFECTS, ORDERS) if key in played}
        return made

    copies = run.chance.once(lambda: Items(map(copy, numbers), len(numbers)))
    if EFFECTS in played:
        run.journal.set(run.play, "affected", (*run.play.affected, *characters(run, copies, "`copies`")))
    return copies


@additions.built_in("copies(character, count)", "copies(ork, 6)")
def _copies(run: GameRun, character: Value, count: Value) -> Value:
    """Independent copies of a character as it is now, named "Ork 1", "Ork 2" and so on."""
    return make_copies(run, one_character(character, "`copies`"), range(1, counting(count, "`copies`") + 1))


@additions.built_in("standing(characters)", "standing([leandra, orks])")
def _standing(run: GameRun, who: Value) -> Value:
    """Those in a list who are still in the fight: neither unconscious nor dead."""
    sheets = able(run, characters(run, who, "`standing`"))
    is_the_same = type(who) is Items and who.depth == 1 and who.length == len(sheets)
    return who if is_the_same else Items(sheets, len(sheets))
