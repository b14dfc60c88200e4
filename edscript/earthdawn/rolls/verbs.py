"""The verbs `test` and `roll`, and the same words without a verb."""

from edscript.base.errors import Error, Span, excerpt
from edscript.base.journal import ABSENT
from edscript.dice.notation import Dice
from edscript.earthdawn.combat.blows import aim_at_several, aimed_test
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.rolls.operands import NO_BOOST, Operands
from edscript.earthdawn.rolls.rolling import defenders, difficulty_of, make_roll, rollable, warn_if_covered
from edscript.earthdawn.rolls.tables import roll_on
from edscript.earthdawn.sheets import fields
from edscript.earthdawn.sheets.modifiers import modifiers, status
from edscript.lang.interp.registry import Registry
from edscript.lang.values.conversions import counting, wrong_kind
from edscript.lang.values.definitions import Table
from edscript.lang.values.kinds import Value
from edscript.lang.values.results import Note, Result, fixed
from edscript.lang.values.sheet import Sheet
from edscript.lang.values.steps import Owned, Step

additions = Registry()

_TEST_CLAUSES = "vs targets against with karma flat rolled given for"


def conclude(run: GameRun, order: Operands, result: Result, spare: int = 0) -> Result:
    if order.feed or run.play.feed:
        order.finish(run, spare)
    if order.label is not None:
        result = result.amended(label=order.label)
    run.report(result)
    for entry in order.aftermath:
        run.listener(entry)
    return result


def left_out(run: GameRun, order: Operands, subject: Step | Dice, use: str) -> tuple[Note, ...]:
    """The modifiers that only `attack` applies, so that nobody takes a roll that may be part of one to include them."""
    if run.play.doing:
        return ()
    now = status(run, subject.owner) if type(subject) is Step and subject.owner else None
    if type(order.vs) is int and not (now and now.effects):
        return ()
    kind, notes = order.kind_of_defense(run), []
    if now and now.effects and kind == "physical":
        applied = {why: amount for amount, why in modifiers(run, now, use)}
        attack = modifiers(run, now, "close attack" if use == "test" else "close attack damage")
        missed = ((amount - applied.get(why, 0), why) for amount, why in attack)
        notes += [f"{amount:+} {why.removeprefix(f'{amount:+} ')}" for amount, why in missed if amount]
    targets = defenders(run, order) if type(order.vs) is not int and kind != "social" else []
    notes += [f"{amount:+} {why}" for one in targets for amount, why in modifiers(run, status(run, one), "attacks_on")]
    if not notes or not (use == "damage" or _may_be_an_attack(run, subject, bool(targets))):
        return ()
    return tuple(Note(f"{note} left out: only `attack` applies it", "left out") for note in dict.fromkeys(notes))


def _may_be_an_attack(run: GameRun, subject: Step | Dice, has_target: bool) -> bool:
    if not (isinstance(subject, Step) and subject.owner and subject.fields):
        return has_target
    field, row = subject.field, run.play.edition.table("abilities").get(fields.usual_name(run, subject.field))
    if field in ("attack", "spellcasting") or subject.owner.stored(f"{field}_damage") is not ABSENT:
        return True
    return bool(row.get("attacks")) if row else has_target and field not in ("per", "wil", "cha", "tou")


def _action_test(run: GameRun, order: Operands, subject: Step | Dice) -> Result:
    target = order.vs
    against = difficulty_of(run, order, subject.owner if type(subject) is Step else None)
    result = make_roll(run, order, "test", subject, order.boost, against, notes=left_out(run, order, subject, "test"))
    if against is None:
        result.fewest_ones = run.play.edition.settings["tests.rule_of_one_dice"]
    elif run.play.doing == "action" and (kind := order.kind_of_defense(run)) != "physical":
        for each in (targets := defenders(run, order)):
            warn_if_covered(run, status(run, each))
        if type(target) is Sheet:
            result = aimed_test(run, order, result, target, kind)
        elif len(targets) > 1:
            aim_at_several(run, result, targets, kind)
    return conclude(run, order, result)


@additions.verb("test STEP vs DIFFICULTY", "test step 12+3 vs 10 targets 6", clauses=f"plain {_TEST_CLAUSES}")
def _test(run: GameRun, order: Operands, span: Span) -> Value:
    """An Action test, to which the Rule of One applies. With `vs`, it succeeds or fails, and has a level."""
    return _action_test(run, order, rollable(order.subject, "test"))


@additions.verb(
    "roll STEP | DICE | TABLE",
    "roll 2d6+3",
    clauses=f"plain {_TEST_CLAUSES}",
    spoken=r"(for )?initiative( for (everyone|all))?$|(for )?initiative given [^\W\d]\w*( \w+){0,3}? \d|an? \d*d\d",
)
def _roll(run: GameRun, order: Operands, span: Span) -> Value:
    """Effect dice: a total, with no Rule of One. With `vs`, the same as `test`. On a table, it picks a row."""
    if isinstance(order.subject, Table):
        if order.vs is not ABSENT or order.targets:
            raise Error("type", "A table has rows, not a difficulty.", "Leave out `vs` and `targets`.")
        return roll_on(run, order, order.subject, span)
    subject = rollable(order.subject, "roll")
    if order.vs is not ABSENT or order.targets:
        return _action_test(run, order, subject)
    return conclude(run, order, make_roll(run, order, "roll", subject, order.boost))


def look_up(run: GameRun, order: Operands, span: Span) -> Value:
    """The odds of a step or of dice; or the level of a total."""
    subject = order.subject
    if isinstance(subject, Step | Dice | Owned):
        return run.registry.oracle().exact(run, lambda: _roll(run, order, span), excerpt(span))
    if not isinstance(subject, Result) and type(subject) not in (int, float):
        hint = "`step 12 vs 10` gives the chances of a test, and `21 vs 10` judges a total."
        raise wrong_kind("A lookup", "a step, dice or a total", subject, hint)
    if order.boost is not NO_BOOST or order.vs is ABSENT:
        hint = f"For a step's chances write `step {excerpt(span)}`. A total is judged as it is: `21 vs 10`."
        raise Error("type", "A bare number is a total that someone rolled, and it only takes `vs`.", hint)
    against = difficulty_of(run, order)
    if isinstance(subject, Result) and subject.kind == "test":
        return subject.amended(against=against, label=order.label, notes=(Note(run.play.edition.name),))
    total = fixed("test", counting(subject, "A total", -run.limits.number))
    return total.amended(against=against, label=order.label, notes=(Note(run.play.edition.name),))
