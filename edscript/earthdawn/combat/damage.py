"""Applying damage: armor, a wound, the Knockdown test, unconsciousness and death. The verbs `damage` and `deal`."""

from collections.abc import Sequence
from typing import NamedTuple

from edscript.base.errors import Error, Span, excerpt
from edscript.base.journal import ABSENT
from edscript.dice.chance import Pending
from edscript.dice.notation import Dice
from edscript.earthdawn.combat.effects import fire
from edscript.earthdawn.model.run import Boost, GameRun
from edscript.earthdawn.rolls.operands import Operands, passing
from edscript.earthdawn.rolls.pools import difficulty
from edscript.earthdawn.rolls.rolling import make_roll, rollable
from edscript.earthdawn.rolls.verbs import conclude, left_out
from edscript.earthdawn.sheets import fields
from edscript.earthdawn.sheets.health import change, count, running_total, state
from edscript.earthdawn.sheets.modifiers import Status, amount, figure_now, latest, modifiers, remembered, status
from edscript.lang.interp.registry import Registry
from edscript.lang.values.conversions import checked_number, counting, wrong_kind
from edscript.lang.values.definitions import Effect
from edscript.lang.values.events import Entry
from edscript.lang.values.kinds import Value
from edscript.lang.values.results import IMMUNE, Harm, Result, fixed
from edscript.lang.values.sheet import Sheet
from edscript.lang.values.steps import Owned, Step

additions = Registry()
_ARMOR = {"physical": "physical_armor", "mystic": "mystic_armor"}


def inflict(
    run: GameRun, order: Operands, damage: Result, targets: Sequence[Sheet], defeats_armor: bool = False
) -> Result:
    """Each target takes the same roll."""
    harms = []
    for target in targets:
        harms.append(_harm(run, order, damage, target, defeats_armor))
    return damage.with_effects(tuple(harms))


class _Guard(NamedTuple):
    """What stands between a character and one kind of damage."""

    armor: int
    armor_note: str
    threshold: int | None
    out_at: int | None
    rating: int | None  # the one that its damage is shown against
    unchecked: tuple[str, ...]  # for lack of figures


def _guard(run: GameRun, now: Status, kind: str) -> _Guard:
    field = _ARMOR.get(kind, "")
    armor = figure_now(run, now, field) if field else 0
    note = (
        ", ".join(
            f"{amount:+} {why.removeprefix(f'{amount:+} ')}" for amount, why in modifiers(run, now, field, (field,))
        )
        if field
        else ""
    )
    checks = {"wounds": "wound_threshold", "unconsciousness": "unconsciousness_rating", "death": "death_rating"}
    figures = {what: figure_now(run, now, each) for what, each in checks.items()}
    threshold, out_at, dead_at = (None if each is ABSENT else each for each in figures.values())
    unchecked = tuple(what for what, figure in figures.items() if figure is ABSENT)
    return _Guard(
        armor if type(armor) is int else 0, note, threshold, out_at, dead_at if out_at is None else out_at, unchecked
    )


def _harm(run: GameRun, order: Operands, damage: Result, target: Sheet, defeats_armor: bool) -> Harm:
    now, kind, options = status(run, target), order.kind_of_defense(run), run.play.passing
    run.fuel -= 15
    guard: _Guard = now.gathered.get(key := ("guard", kind)) or remembered(run, now, key, _guard, kind)
    armor, armor_note, threshold, out_at, rating, unchecked = guard
    is_ignored = order.ignoring_armor or (options and passing(run, "ignores_armor"))
    if armor and (is_ignored or defeats_armor):
        armor, armor_note = 0, f"{armor} armor {'ignored' if is_ignored else 'defeated'}"
    if now.effects and type(absorbed := latest(now, "absorbs")) is int:
        armor, armor_note = armor + absorbed, ", ".join(filter(None, (armor_note, f"{absorbed} absorbed")))
    counter = str(passing(run, "damage_into") or "damage_taken") if options else "damage_taken"
    if options and type(needed := passing(run, "immune_without")) is str and figure_now(run, now, needed) is None:
        return Harm(now.name, damage.total, IMMUNE, False, None, "", 0, None, (), counter.removesuffix("_taken"))
    is_heavy, above = False, None
    if threshold is not None and damage.reaches(armor + (threshold or 1)):
        # The damage is read before it is added up, and only as far as a Knockdown test could need it.
        is_heavy, above = True, _above_threshold(run, damage, now, armor + threshold, armor, out_at)
    tally = running_total(run, target, counter)
    if is_hurt := is_heavy or damage.reaches(armor + 1):
        tally = damage.added_to(run.chance, tally, armor, "damage")
    shown = 0 if isinstance(tally, Pending) else int(checked_number(run, tally))
    change(run, target, counter, tally)
    wound = is_heavy and not (options and passing(run, "never_wounds"))
    if wound:
        count(run, target, "wounds", 1)
    reached, knockdown = state(run, target), None
    if above is not None and not reached and not (options and passing(run, "never_knocks_down")):
        step = latest(status(run, target), "knockdown_using") or fields.read(run, target, "knockdown")
        if isinstance(step, Step | Owned):
            knockdown = _knockdown_test(run, order, target, rollable(step, "test"), above)
        elif step is ABSENT:
            unchecked += ("Knockdown",)
    if is_heavy and options:
        _set_off(run, order, run.play.me, [effect for _, effect in options], "heavy_hit", target=target)
    if now.effects:
        _set_off(run, order, target, now.effects, "struck", attacker=order.doer, hurt=is_hurt)
    if counter == "damage_taken":
        return Harm(now.name, armor, armor_note, wound, knockdown, reached, shown, rating, unchecked)
    return Harm(
        now.name, armor, armor_note, wound, knockdown, reached, shown, None, unchecked, counter.removesuffix("_taken")
    )


def _set_off(
    run: GameRun, order: Operands, sheet: Sheet | None, effects: list[Effect], event: str, **names: Value
) -> None:
    """Run handlers now, and hold what they say until the blow itself has been reported."""
    said: list[Entry] = []
    listener, run.listener = run.listener, said.append
    try:
        fire(run, sheet, effects, event, **names)
    finally:
        run.listener = listener
    order.aftermath += tuple(said)


def _above_threshold(
    run: GameRun, damage: Result, now: Status, threshold: int, armor: int, out_at: object
) -> int | None:
    """By how much a blow passes the threshold, if that calls for a Knockdown test of a target who stays conscious."""
    if not damage.reaches(threshold + run.play.edition.settings["knockdown.margin"]) or fields.raw(
        run, now.sheet, "knocked_down"
    ):
        return None
    return None if type(out_at) is int and damage.reaches(armor + max(out_at, 1)) else damage.total - threshold


def _knockdown_test(run: GameRun, order: Operands, target: Sheet, step: Step | Dice, above: int) -> Result:
    edition = run.play.edition
    harder = [(more, each.title) for _, each in run.play.passing if (more := amount(each, "knockdown_difficulty"))]
    against = difficulty(edition, above + edition.settings["knockdown.difficulty"], tuple(harder))
    test = make_roll(run, order, "knockdown", step, against=against)
    if not test.success:
        change(run, target, "knocked_down", True)
    return test


def _inflict(run: GameRun, order: Operands, damage: Result) -> Result:
    if order.to is not None:
        if not order.to:
            raise Error("value", "`to` is given an empty list.", "Check first that there is a target.")
        damage = inflict(run, order, damage, order.to)
    return conclude(run, order, damage, spare=len(order.to or ()))


@additions.verb(
    "damage STEP to CHARACTER",
    "damage leandra.str + leandra.weapon to ork",
    clauses="plain to against ignoring with karma flat rolled given for",
    is_field=True,
)
def _damage(run: GameRun, order: Operands, span: Span) -> Value:
    """A Damage test: a total. With `to`, it is applied: armor, a wound, the Knockdown test, unconsciousness, death."""
    said = order.subject
    if order.to is not None and (type(said) is int or isinstance(said, Result)):
        points = said.total if isinstance(said, Result) else said
        target = excerpt(span).lower().partition(" to ")[2].partition(" ")[0] or "..."
        hint = f"To roll that step write `damage step {points} to {target}`; for points, `deal {points} to {target}`."
        raise Error("type", f"{points} could be a step to roll, or points that were already rolled.", hint)
    subject = rollable(said, "damage")
    notes = left_out(run, order, subject, "damage")
    if type(subject) is Step and subject.owner is run.play.me and type(karma := passing(run, "damage_karma")) is int:
        order.add_boost(run, Boost((karma,)))
        run.keys_asked |= {"damage_karma"}
    return _inflict(run, order, make_roll(run, order, "damage", subject, order.boost, notes=notes))


def points(value: Value, user: str, to_roll: str) -> int:
    if isinstance(value, Step | Dice):
        raise wrong_kind(user, "points that were already rolled", value, f"To roll them, write `{to_roll}`.")
    return counting(value, user)


@additions.verb(
    "deal POINTS to CHARACTER",
    "deal 12 to ork",
    clauses="to against ignoring rolled given for",
    needs="to",
    rolls=False,
    spoken=r"\d+ (damage|dmg|points|mystic|stun|strain)\b",
    unsigned="Damage cannot be negative; `heal` takes it off.",
)
def _deal(run: GameRun, order: Operands, span: Span) -> Value:
    """Applies damage that was already rolled, in the same way as `damage ... to`."""
    return _inflict(run, order, fixed("damage", points(order.subject, "`deal`", "damage ... to ...")))
