"""One roll, from a step and its owner to a result: penalties, karma, strain and the difficulty."""

from collections.abc import Hashable

from edscript.base.errors import Error
from edscript.base.journal import ABSENT
from edscript.base.limits import exceeded
from edscript.base.text import plural
from edscript.dice.notation import Dice
from edscript.earthdawn.model.run import Boost, GameRun
from edscript.earthdawn.rolls.operands import NO_BOOST, Operands, both
from edscript.earthdawn.rolls.pools import Extras, dice_of, difficulty, pool_for
from edscript.earthdawn.sheets import fields
from edscript.earthdawn.sheets.health import count, defense, state, take_strain, unable
from edscript.earthdawn.sheets.modifiers import Status, amount, latest, modifiers, status
from edscript.lang.values.conversions import checked_number, flat, whole, wrong_kind
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.results import Change, Difficulty, Note, Result
from edscript.lang.values.sheet import Sheet
from edscript.lang.values.steps import Owned, Step

# A roll of one of these fields is that kind of roll, whichever verb makes it.
_USE_OF: dict[Hashable, str] = {("test", ("knockdown",)): "knockdown", ("roll", ("recovery_step",)): "recovery"}
_ACTIONS = ("test", "attack")


def rollable(value: Value, verb: str) -> Step | Dice:
    """After a verb, a bare number is a step."""
    if type(value) is Step or type(value) is Dice:
        return value
    if isinstance(value, Owned):
        return value.as_step()
    if type(value) is int or type(value) is float:
        return Step(whole(value, "A step"))
    hint = None
    if isinstance(value, Result):
        hint = (
            "It is already rolled. Judge it with `result vs 10`, apply it with `deal`, or make it a step with `step`."
        )
    elif isinstance(value, Sheet):
        hint = f"Say which step: `{verb} {fields.handle(value)}.dex`."
    elif isinstance(value, Items):
        hint = f"Pick one, as in `orks[1]`, or let each act: `for ork in standing(orks) {{ {verb} ork... }}`."
    elif value is None:
        hint = "The sheet gives no step for this."
    raise wrong_kind(f"`{verb}`", "a step or dice", value, hint)


def make_roll(
    run: GameRun,
    order: Operands,
    kind: str,
    subject: Step | Dice,
    boost: Boost = NO_BOOST,
    against: Difficulty | None = None,
    *,
    use: str = "",
    now: Status | None = None,
    changes: tuple[Change, ...] = (),
    notes: tuple[Note, ...] = (),
    strain: int = 0,
) -> Result:
    """`use` says which modifiers count, where the kind does not.

    `now` is the attacker's status for an attack's rolls. Its damage follows even if the attack's strain felled it.
    """
    owner = subject.owner if type(subject) is Step else None
    attacker, who = now.sheet if now else None, ""
    key: Hashable = None
    reads = run.uncacheable_reads
    if type(subject) is Step and owner:
        if subject.rival:
            raise _two_owners(owner, subject.rival)
        use = use or _USE_OF.get((kind, subject.fields[:1]), kind)
        mine = now if now and owner is attacker else status(run, owner)
        who = mine.name
        if use != "recovery" and not (kind == "damage" and owner is attacker) and (reached := state(run, owner)):
            raise unable(run, owner, reached)
        if run.hushed and boost is NO_BOOST and not (strain or subject.strain or order.plain or run.play.first_roll):
            key = use, subject, changes  # nothing is spent or said, so the dice are those of the last such roll
            if pool := mine.gathered.get(key):
                return order.roll(run, kind, pool, against, who, notes)
        if mine.effects:
            changes = modifiers(run, mine, use, subject.fields) + changes
            if kind in _ACTIONS and not run.hushed:
                _warn_if_unready(run, mine, order)
        if fields.DEFAULTED in subject.fields:
            notes, against, key = (*notes, Note("default", "left out")), _for_a_default(run, against), None
    elif now and now.effects:
        changes = _of_the_attack_alone(run, now, use) + changes
    if (first := run.play.first_roll) and owner in (None, run.play.me) and not run.play.rolls_apart:
        run.journal.set(run.play, "first_roll", None)
        boost, notes, order.label = both(run, boost, first.boost), first.notes + notes, order.label or first.label
        changes += ((first.steps, "this time"),) if first.steps else ()
        if first.is_early and against and against.whose and run.play.doing == "action":
            warn_if_out_of_turn(run)
    if type(subject) is Dice and changes:
        notes += tuple(Note(f"{amount:+} {why} left out, as dice are no step", "left out") for amount, why in changes)
        changes = ()
    extras: Extras = ()
    if boost.extras:
        extras, spent = _extra_dice(run, boost, owner, owner or attacker or run.me)
        notes += spent
    if type(subject) is Step and (strain or subject.strain) and (payer := owner or attacker or run.me):
        notes += (take_strain(run, payer, strain + subject.strain),)
    # `plain` is said of the verb's own dice, and not of a target's Knockdown test.
    pool = pool_for(run, subject, changes, extras, boost.flat, order.plain and kind != "knockdown")
    if key and run.uncacheable_reads == reads:
        mine.keep(key, pool)
    return order.roll(run, kind, pool, against, who, notes)


def _of_the_attack_alone(run: GameRun, now: Status, use: str) -> tuple[Change, ...]:
    """A step that nobody owns takes no penalties, but it does take what its attacker's effects do to attacks."""
    general = {why: amount for amount, why in modifiers(run, now, "damage" if use.endswith("damage") else "test")}
    own = ((amount - general.get(why, 0), why) for amount, why in modifiers(run, now, use))
    return tuple(change for change in own if change[0])


def _for_a_default(run: GameRun, against: Difficulty | None) -> Difficulty | None:
    if not (against and run.play.edition.settings["tests.default_needs_good"]):
        return against
    raised = against.bands.lowest[-3] - against.bands.difficulty
    return difficulty(run.play.edition, against.base, (*against.changes, (raised, "for a default")), against.whose)


def _warn_if_unready(run: GameRun, now: Status, order: Operands) -> None:
    for effect in now.effects if run.play.doing != "reaction" else ():
        if effect.keys.get("cannot_act"):
            message = f"{fields.title(now.sheet)} is {effect.title}, and cannot act by the rules."
            run.warn(Error("value", message, None, run.said_at or order.span))


def warn_if_covered(run: GameRun, target: Status) -> None:
    if why := latest(target, "cannot_be_attacked"):
        message = f"{fields.title(target.sheet)} {why}, and cannot be attacked by the rules."
        run.warn(Error("value", message, None, run.said_at))


def warn_if_out_of_turn(run: GameRun) -> None:
    fight, actor = run.play.fight, run.play.me
    if (
        fight
        and actor
        and (turn := fight.whose_turn)
        and turn is not actor
        and not run.hushed
        and actor in fight.members
    ):
        run.warn(Error("value", f"It is {turn.name}'s turn, not {actor.name}'s.", None, run.said_at))


def _two_owners(one: Sheet, other: Sheet) -> Error:
    message = (
        f"This roll has two owners, {fields.title(one)} and {fields.title(other)}, so whose wounds and karma count?"
    )
    return Error("value", message, "Take the other one's number alone, with `.step`: `a.dex + b.dex.step`.")


def _extra_dice(
    run: GameRun, boost: Boost, owner: Sheet | None, payer: Sheet | None
) -> tuple[Extras, tuple[Note, ...]]:
    extras: list[tuple[Dice, str]] = []
    notes: list[Note] = []
    points = 0
    for extra in boost.extras:
        if isinstance(extra, int):
            points += extra
            if points > run.limits.dice:
                raise exceeded(run.limits, "dice")
            extras += [(_karma_die(run, payer), "karma")] * extra
        elif isinstance(extra, Dice):
            extras.append((extra, ""))
        else:
            if owner and extra.owner and extra.owner is not owner and extra.owner.key and owner.key:
                raise _two_owners(owner, extra.owner)
            if extra.strain and (strained := extra.owner or payer):
                notes.append(take_strain(run, strained, extra.strain))
            extras.append((dice_of(run, extra), ""))
    if points and payer and (left := fields.figure(run, payer, "karma_points")) is not None:
        if left < points:
            message = f"{fields.title(payer)} has {plural(left, 'karma point')}, and this roll needs {points}."
            raise Error("value", message, f"Roll without karma, or set `{fields.handle(payer)}.karma_points`.")
        whose = f"{payer.name} has " if payer is not owner and payer.name else ""
        notes.append(Note(f"{whose}{count(run, payer, 'karma_points', -points)} karma left"))
    return tuple(extras), tuple(notes)


def _karma_die(run: GameRun, sheet: Sheet | None) -> Dice:
    run.spend(30)
    step = fields.figure(run, sheet, "karma_step") if sheet and run.play.edition.settings["karma.varies"] else None
    race = fields.raw(run, sheet, "race") if sheet and not step else None
    die = dice_of(run, Step(step)) if step else run.play.edition.karma_die(race[:200] if isinstance(race, str) else "")
    changes = modifiers(run, status(run, sheet), "karma_step", ("karma_step",)) if sheet else ()
    if changes and (step := step or run.play.edition.step_of(die)):
        return dice_of(run, Step(step + sum(change for change, _ in changes)))
    return die


def defenders(run: GameRun, order: Operands) -> list[Sheet]:
    return [each for each in flat(run, order.vs) if isinstance(each, Sheet)] if order.vs is not ABSENT else []


def difficulty_of(run: GameRun, order: Operands, facing: Sheet | None = None) -> Difficulty | None:
    vs, targets = order.vs, order.targets
    if not (targets or run.play.passing):
        if type(vs) is Sheet:
            return defense(run, vs, order.against or "physical", facing)
        if type(vs) is int:
            return difficulty(run.play.edition, vs)
    if vs is ABSENT:
        if targets is not None:
            raise Error("value", "`targets` raises a difficulty, and there is none.", "Add one: `vs 10 targets 3`.")
        return None
    if type(vs) is Items:
        each = flat(run, vs)
        found, targets = _hardest(run, each, order, facing), len(each)
    else:
        found = _single(run, vs, order, facing)
    if run.play.passing and (
        harder := [
            (amount(effect, "difficulty"), effect.title)
            for _, effect in run.play.passing
            if "difficulty" in effect.keys
        ]
    ):
        found = difficulty(run.play.edition, found.base, (*found.changes, *harder), found.whose)
    if targets and (raised := (targets - 1) * run.play.edition.settings["tests.per_extra_target"]):
        checked_number(run, found.asked + raised)
        return difficulty(
            run.play.edition, found.base, (*found.changes, (raised, f"for {targets} targets")), found.whose
        )
    return found


def _hardest(run: GameRun, targets: list[Value], order: Operands, facing: Sheet | None) -> Difficulty:
    if not targets:
        raise Error("value", "`vs` is given an empty list.", "Check first that there is a target.")
    if order.targets not in (None, len(targets)):
        message = f"The list has {plural(len(targets), 'target')}, but `targets` says {order.targets}."
        raise Error("value", message, "Leave out `targets`: a list counts itself.")
    run.spend(10 * len(targets))
    return max([_single(run, target, order, facing) for target in targets], key=lambda one: one.asked)


def _single(run: GameRun, target: Value, order: Operands, facing: Sheet | None) -> Difficulty:
    if type(target) is Sheet:
        return defense(run, target, order.kind_of_defense(run), facing)
    return difficulty(run.play.edition, target if type(target) is int else whole(target, "A difficulty"))
