"""An attack, in its stages: aim, the Attack test, the target's answer, the Damage test, the harm, and what follows."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple, cast

from edscript.base.errors import Error, Span
from edscript.base.journal import ABSENT
from edscript.base.text import plural
from edscript.dice.notation import Dice
from edscript.earthdawn.combat.blows import Blows
from edscript.earthdawn.combat.damage import inflict
from edscript.earthdawn.combat.effects import fire, use_up
from edscript.earthdawn.model.run import Boost, GameRun
from edscript.earthdawn.rolls.operands import Operands, both
from edscript.earthdawn.rolls.rolling import difficulty_of, make_roll, rollable, warn_if_covered
from edscript.earthdawn.rolls.verbs import conclude
from edscript.earthdawn.sheets import fields
from edscript.earthdawn.sheets.modifiers import ORDERS, Status, latest, modifiers, remembered, status
from edscript.lang.interp.registry import Registry
from edscript.lang.values.conversions import characters
from edscript.lang.values.kinds import Value
from edscript.lang.values.levels import LEVELS, SUCCESSES
from edscript.lang.values.results import Change, Note, Result
from edscript.lang.values.sheet import Sheet
from edscript.lang.values.steps import Owned, Step

additions = Registry()


class Swing(NamedTuple):
    """All that follows from the attacker alone."""

    attack: Step | Dice
    damage: Step | Dice
    attacker: Status | None  # facing its target
    use: str  # "close attack", "ranged attack", or for a spell just "attack"
    strain: int = 0
    keys: Mapping[str, int] = {}  # the sums of its effects' other amounts, such as `damage_karma`
    has_sequel: bool = False  # whether an effect has a handler, or is used up


@additions.verb(
    "attack STEP vs CHARACTER using DAMAGE",
    "attack leandra.melee_weapons vs ork using leandra.str + leandra.weapon",
    clauses="plain vs targets against using ignoring with karma flat rolled given for",
    needs="vs",
    is_field=True,
    spoken=r"(?![^\n;]{0,200}\bvs\b)[^\W\d][\w ,'’+\[\]-]{0,200}$",
)
def _attack(run: GameRun, order: Operands, span: Span) -> Value:
    """Tests against the target's defense and, on a hit, applies the damage. `attack ork vs leandra` uses the ork's
    own `attack` and `damage`, and `attack ork.bite vs leandra` its `bite_damage`."""
    targets = _targets(run, order)
    swing = _aim(run, order, targets)
    run.swings += 1
    test = _attack_test(run, order, swing, targets)
    struck: tuple[Sheet, ...] = ()
    blows = None
    if run.remembers or swing.has_sequel or len(targets) != 1 or ORDERS in targets[0].values:
        attacker, is_close = swing.attacker.sheet if swing.attacker else None, swing.use == "close attack"
        blows = Blows(run, test, attacker, targets, order.kind_of_defense(run), is_close, swing.damage)
    if test.success:
        defeats_armor = _defeats_armor(run, swing, test)
        answer_and_damage = partial(_answer_and_damage, run, order, swing, test, targets, blows)
        struck, damage = run.chance.following(test.throw, answer_and_damage)
        is_dealt = not swing.keys.get("damage_not_dealt")
        test.damage = inflict(run, order, damage, struck, defeats_armor) if damage and is_dealt else damage
        test.answers, test.stopped = blows.answers if blows else (), not struck
    result = conclude(run, order, test, len(targets) + (test.damage is None))
    if blows:
        if swing.has_sequel and swing.attacker:
            _follow_through(run, swing, swing.attacker, struck, blows)
        blows.remember(struck)
    return result


def _targets(run: GameRun, order: Operands) -> list[Sheet]:
    if type(order.vs) is int:
        hint = f"Against a number, write `test ... vs {order.vs}`."
        raise Error("type", "`attack` needs a character after `vs`.", hint)
    targets = [order.vs] if type(order.vs) is Sheet else characters(run, cast(Value, order.vs), "`attack ... vs`")
    run.fuel -= 10 + 3 * len(targets)
    return targets


def _aim(run: GameRun, order: Operands, targets: list[Sheet]) -> Swing:
    subject, using = order.subject, order.using
    attacker = order.doer
    if attacker is None:
        return _swing(run, None, order)
    now = status(run, attacker, targets[0] if len(targets) == 1 else None)
    if type(subject) is Owned or not (using is ABSENT or type(using) is Step):
        return _swing(run, now, order)  # numbers are equal whoever owns them, so they make no key
    key: Any = subject, using, order.against
    return now.gathered.get(key) or remembered(run, now, key, _swing, order)


def _swing(run: GameRun, now: Status | None, order: Operands) -> Swing:
    subject, using = order.subject, order.using
    own = fields.read(run, subject, "attack") if type(subject) is Sheet else subject
    if own is ABSENT:
        assert now
        name = fields.handle(now.sheet)
        hint = f"Set `{name}.attack` and `{name}.damage`, or say it as a sentence: `{name} attacks ...`."
        raise Error("name", f"{fields.title(now.sheet)} has no `attack`.", hint)
    step = rollable(own, "attack")
    field = step.field if type(step) is Step else "attack" * (type(subject) is Sheet)
    if using is ABSENT and now and field:
        using = (
            fields.require(run, now.sheet, "damage")
            if field == "attack"
            else fields.read(run, now.sheet, f"{field}_damage")
        )
    if using is ABSENT:
        raise Error("value", "This attack has no damage step.", "Add one with `using`: `... using str + weapon`.")
    swing = Swing(step, rollable(using, "using"), now, _use(run, order, now, field))
    if not (now and now.effects):
        return swing
    keys: Counter[str] = Counter()
    for effect in now.effects:
        keys.update({key: int(value) for key, value in effect.keys.items() if isinstance(value, int)})
    has_sequel = any(effect.maker for effect in now.effects) or any(key.startswith("next_") for key in keys)
    strain = sum(amount for amount, _ in modifiers(run, now, f"{swing.use} strain"))
    return swing._replace(strain=strain, keys=keys, has_sequel=has_sequel)


def _use(run: GameRun, order: Operands, now: Status | None, field: str) -> str:
    if order.kind_of_defense(run) != "physical":
        return "attack"
    if now and now.effects and latest(now, "is_ranged"):
        return "ranged attack"
    if field in ("attack", "melee_weapons", ""):
        return "close attack"
    reach = run.play.edition.table("abilities").get(fields.usual_name(run, field), {}).get("attacks", "close")
    return "attack" if reach == "spell" else f"{reach} attack"


def _attack_test(run: GameRun, order: Operands, swing: Swing, targets: list[Sheet]) -> Result:
    now, boost = swing.attacker, order.boost
    attacker = now.sheet if now else None
    if swing.keys and (added := swing.keys.get("attack_total", 0) + swing.keys.get("next_attack_total", 0)):
        boost = both(run, boost, Boost((), added))
    openings, notes = _openings(run, targets, attacker)
    against = difficulty_of(run, order, attacker)
    return make_roll(
        run,
        order,
        "attack",
        swing.attack,
        boost,
        against,
        use=swing.use,
        now=now,
        changes=openings,
        notes=notes,
        strain=swing.strain,
    )


def _openings(
    run: GameRun, targets: list[Sheet], attacker: Sheet | None
) -> tuple[tuple[Change, ...], tuple[Note, ...]]:
    """Steps for attacking a target that lies open. One test serves all targets, so they must all be so."""
    each = []
    for target in targets:
        now = status(run, target, attacker)
        each.append(modifiers(run, now, "attacks_on") if now.effects else ())
        if not run.hushed and target is attacker and run.play.doing:
            run.warn(Error("value", f"{fields.title(target)} is the attacker and the target.", None, run.said_at))
        if not run.hushed:
            warn_if_covered(run, now)
    return _shared(each) if any(each) else ((), ())


def _shared(each: list[tuple[Change, ...]]) -> tuple[tuple[Change, ...], tuple[Note, ...]]:
    found = dict.fromkeys(opening for openings in each for opening in openings)
    shared = [opening for opening in found if all(opening in openings for openings in each)]
    notes = (
        f"{amount:+} left out: not every target is {name}" for amount, name in found if (amount, name) not in shared
    )
    return tuple((amount, f"target {name}") for amount, name in shared), tuple(Note(note, "left out") for note in notes)


def _defeats_armor(run: GameRun, swing: Swing, test: Result) -> bool:
    level = LEVELS.get(run.play.edition.settings["attack.armor_defeating"])
    if level and (sooner := swing.keys.get("defeats_armor_sooner")):
        level = SUCCESSES[min(max(0, SUCCESSES.index(level) - sooner), len(SUCCESSES) - 1)]
    return level is not None and test.reaches_level(level)


def _answer_and_damage(
    run: GameRun, order: Operands, swing: Swing, test: Result, targets: list[Sheet], blows: Blows | None
) -> tuple[tuple[Sheet, ...], Result | None]:
    """Those whom the blow strikes once they have answered it, and its Damage test."""
    struck = blows.unanswered(order) if blows else tuple(targets)
    if not struck or swing.keys.get("harmless"):
        return struck, None
    boost, earned = order.using_boost, _earned(run, swing, test, targets)
    if karma := swing.keys.get("damage_karma"):
        boost = both(run, boost, Boost((karma,)))
    if added := swing.keys.get("next_damage_total"):
        boost = both(run, boost, Boost((), added))
    return struck, make_roll(
        run, order, "damage", swing.damage, boost, use=swing.use + " damage", now=swing.attacker, changes=earned
    )


def _earned(run: GameRun, swing: Swing, test: Result, targets: list[Sheet]) -> tuple[Change, ...]:
    """Damage steps for extra successes, but for those that are kept for a maneuver."""
    each = run.play.edition.settings["attack.steps_per_success"]
    if not each:
        return ()
    extra = (test.successes or 1) - 1
    kept = max(swing.keys.get("kept_successes", 0), swing.keys.get("maneuver_cost", 0))
    if kept > extra:
        message = f"The hit has {plural(extra, 'extra success', 'extra successes')}, too few to spend {kept}."
        run.warn(Error("value", message, "They go to the damage.", run.said_at))
    extra -= (kept if 0 < kept <= extra else 0) + swing.keys.get("lost_successes", 0)
    if extra <= 0:
        return ()
    if len(targets) == 1 and type(own := latest(status(run, targets[0]), "steps_per_success")) is int:
        each = own
    return ((extra * each, f"for {plural(extra, 'extra success', 'extra successes')}"),)


def _follow_through(run: GameRun, swing: Swing, now: Status, struck: tuple[Sheet, ...], blows: Blows) -> None:
    for target in struck:
        blow = blows.on(target)._replace(base=blows.test.amended())  # with its damage
        fire(run, now.sheet, now.effects, "hit", target=target, blow=blow)
    use_up(run, now, swing.use, f"{swing.use} damage")
