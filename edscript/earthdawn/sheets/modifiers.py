"""The one place that gathers a character's modifiers: wounds, conditions, traits, effects and a deed's options."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from edscript.base.journal import ABSENT, Absent
from edscript.base.text import plural
from edscript.dice.chance import Pending
from edscript.earthdawn.library.reading import conditions_in_force
from edscript.earthdawn.model.deed import Deed
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets import fields
from edscript.earthdawn.terms.keys import AMOUNTS, Tags, key_that_spares, keys_counted_on, tags_of_figure
from edscript.lang.interp.nodes.calls import invoke
from edscript.lang.values.definitions import Effect, Macro
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.results import Change
from edscript.lang.values.sheet import Sheet
from edscript.lang.values.steps import Step

# The game's own slots on a sheet. No script can spell them.
EFFECTS, ORDERS, HITS, USED = " effects", " always", " hits", " used"
ANNOUNCED = " initiative"  # the total that its player has rolled for the coming round

_MOST_KEPT = 100  # answers of one status, and statuses of one sheet
T = TypeVar("T")
_UNKNOWN: Any = object()

# These change often, and no modifier follows from them unless a formula says so.
_COUNTERS = frozenset(("damage_taken", "karma_points", "recovery_used", HITS, USED))
_HASHABLE = (int, bool, Items)
_PLAIN = frozenset((int, bool, str, type(None), Sheet, Step, Items))


class Status:
    """The effects on a character, and what was gathered from them. Its sheet keeps it until a change outdates it.

    It may have been made in an earlier round, so the time that an effect has left must be read from the sheet.
    """

    ignores = _COUNTERS
    __slots__ = ("aimed", "effects", "gathered", "has_next", "name", "rules", "sheet")

    def __init__(self, run: GameRun, sheet: Sheet, effects: list[Effect], aimed: list[Effect]) -> None:
        self.rules = run.play.rules
        self.sheet = sheet
        self.name = sheet.name
        self.gathered: dict[Hashable, Any] = {}
        self.effects = effects
        self.aimed = aimed  # those that count against some foes only
        self.has_next = any(key.startswith("next_") for effect in effects for key in effect.keys) if effects else False


def remembered(run: GameRun, now: Status, key: Hashable, work_out: Callable[..., T], *details: object) -> T:
    """`work_out(run, now, *details)`. The status keeps the answer, unless it rests on more than this one sheet."""
    found: T = now.gathered.get(key, _UNKNOWN)
    if found is not _UNKNOWN:
        return found
    reads = run.uncacheable_reads
    found = work_out(run, now, *details)
    if run.uncacheable_reads == reads and len(now.gathered) < _MOST_KEPT:
        now.gathered[key] = found
    return found


def status(run: GameRun, sheet: Sheet) -> Status:
    """What holds for the character, whatever is being done."""
    now: Status | None = sheet.status
    return now if now is not None and now.rules is run.play.rules else _renewed(run, sheet)


def during(run: GameRun, deed: Deed | None, sheet: Sheet, facing: Sheet | None = None) -> Status:
    """With the deed's options, and with the effects that count against the one whom it faces."""
    now: Status | None = sheet.status
    if now is None or now.rules is not run.play.rules:
        now = _renewed(run, sheet)
    if not (now.aimed or (deed and deed.options)):
        return now
    added = [effect for effect in now.aimed if _counts_against(effect, facing)]
    if deed:
        added += [each for each in deed.options if (deed.actor is sheet) is not bool(each.keys.get("of_target"))]
    if run.play.scene:  # The same option, said once more, must not count twice.
        of_the_scene = [each.keys for each in _of_the_scene(run, sheet)] if added else []
        added = [each for each in added if each.keys not in of_the_scene]
    run.fuel -= 3 + len(now.aimed) + len(added) + len(now.effects)
    return with_effects(run, now, added) if added else now


def _counts_against(effect: Effect, other: Sheet | None) -> bool:
    return effect.keys["foe"] is other if "foe" in effect.keys else effect.keys["others_than"] is not other


def with_effects(run: GameRun, now: Status, added: list[Effect]) -> Status:
    return Status(run, now.sheet, _without_repeats([*now.effects, *added]), [])


def condition_named(run: GameRun, sheet: Sheet, name: str) -> Effect:
    found = _by_field(run)[name]
    return found if isinstance(found, Effect) else _made(run, sheet, found)


def _renewed(run: GameRun, sheet: Sheet) -> Status:
    memo: fields.Memo | None = sheet.memo
    played = _played(sheet) if memo else None
    now: Status | None = memo.statuses.get(played) if memo else None
    if now is None or now.rules is not run.play.rules:
        reads, now = run.uncacheable_reads, _gather(run, sheet)
        if run.uncacheable_reads != reads:
            return now
        if memo and played is not None:
            if len(memo.statuses) >= _MOST_KEPT:
                del memo.statuses[next(iter(memo.statuses))]
            memo.statuses[played] = now
    sheet.status = now
    return now


def _played(sheet: Sheet) -> Hashable | None:
    """What play has changed, as a key; or None if it makes none."""
    played = []
    for field, value in sheet.values.items():
        if field not in _COUNTERS:
            if type(value) not in _HASHABLE:
                return None
            played.append((field, tuple(map(_apart_from_time, value)) if field == EFFECTS else value))
    return tuple(played)


def _apart_from_time(effect: Effect) -> Hashable:
    """Equal for two that do the same. No modifier follows from the time left, which changes in every round."""
    named = (*effect.keys.items(), *(effect.arguments or {}).items())
    kinds: tuple[object, ...] = tuple([type(value) for _, value in named])  # since True == 1
    if _PLAIN.issuperset(kinds):
        return effect.title, effect.maker, len(effect.keys), named, kinds
    return object()  # It is equal to no other.


def _gather(run: GameRun, sheet: Sheet) -> Status:
    figures, values = sheet.figures, sheet.values
    if not (values or run.play.scene) and "wounds" not in figures and _by_field(run).keys().isdisjoint(figures):
        return Status(run, sheet, [], [])
    effects = conditions_on(run, sheet) + _traits_on(run, sheet) + _of_the_scene(run, sheet)
    # A condition's own entry among the effects only counts its time.
    effects += [effect for effect in values.get(EFFECTS, ()) if "is_timer" not in effect.keys]
    run.fuel -= 8 + len(values) // 4 + sum([2 + len(effect.keys) // 4 for effect in effects])
    general, aimed = list[Effect](), list[Effect]()
    for effect in effects:
        (aimed if "foe" in effect.keys or "others_than" in effect.keys else general).append(effect)
    return Status(run, sheet, _wounds(run, sheet, effects) + _without_repeats(general), aimed)


def _of_the_scene(run: GameRun, sheet: Sheet) -> list[Effect]:
    if not run.play.scene:
        return []
    from edscript.speech.rulebook import rule_named  # most runs say no sentence

    option = rule_named(run, run.play.scene)
    if not (option and option.word == "option") or option.signature.required:
        return []
    if run.is_working_out_the_scene:  # The option asks about the sheet, such as for its eyes.
        run.uncacheable_reads += 1
        return []
    run.is_working_out_the_scene, reads = True, run.uncacheable_reads
    try:
        return [_made(run, sheet, option)._replace(title=run.play.scene.replace("_", " "))]
    finally:
        run.is_working_out_the_scene, run.uncacheable_reads = False, reads + (not option.is_library)


def may_modify(run: GameRun, field: str) -> bool:
    """Whether having this field can, by itself, change a character's rolls or keep it from rolling."""
    return field in ("wounds", "damage_taken") or field in _by_field(run)


def _turned_on_by(run: GameRun, sheet: Sheet) -> list[tuple[str, Effect | Macro]]:
    every = _by_field(run)
    run.fuel -= len(every) // 16
    return [(name, found) for name, found in every.items() if name in sheet.values or name in sheet.figures]


def conditions_on(run: GameRun, sheet: Sheet) -> list[Effect]:
    return [
        condition_named(run, sheet, name)
        for name, found in _turned_on_by(run, sheet)
        if not _is_trait(found) and fields.raw(run, sheet, name) is True
    ]


def _traits_on(run: GameRun, sheet: Sheet) -> list[Effect]:
    traits = []
    for name, found in _turned_on_by(run, sheet):
        if _is_trait(found) and isinstance(value := fields.require(run, sheet, name), int | Step) and value:
            traits.append(_made(run, sheet, cast(Macro, found), value))
    return traits


def _is_trait(found: Effect | Macro) -> bool:
    return isinstance(found, Macro) and bool(found.signature.parameters)


def _by_field(run: GameRun) -> dict[str, Effect | Macro]:
    """What a field of the same name turns on: the conditions and traits, a script's own too."""
    memo = run.play.rules
    if "by field" not in memo:
        run.fuel -= len(run.play.definitions) // 4
        own = {
            macro.signature.name: macro
            for macro in run.play.definitions.values()
            if macro.word == "trait" or (macro.word == "effect" and not macro.signature.parameters)
        }
        memo["by field"] = conditions_in_force(run) | own
    found: dict[str, Effect | Macro] = memo["by field"]
    return found


def condition_names(run: GameRun) -> frozenset[str]:
    memo = run.play.rules
    if "condition names" not in memo:
        memo["condition names"] = frozenset(name for name, found in _by_field(run).items() if not _is_trait(found))
    return cast(frozenset[str], memo["condition names"])


def is_condition(run: GameRun, name: str) -> bool:
    found = run.play.definitions.get(f"effect {name}") or conditions_in_force(run).get(name)
    return found is not None and not _is_trait(found)


def _made(run: GameRun, sheet: Sheet, maker: Macro, *arguments: Value) -> Effect:
    run.uncacheable_reads += not maker.is_library  # a script's may read its variables
    named = dict(zip(maker.signature.parameters, arguments, strict=False))
    return cast(Effect, run.acting_as(sheet, None, invoke, maker, named, maker.node.span))


def _wounds(run: GameRun, sheet: Sheet, effects: list[Effect]) -> list[Effect]:
    wounds = (fields.figure(run, sheet, "wounds") or 0) + sum([amount(effect, "wounds_added") for effect in effects])
    if not wounds:
        return []
    ignored = min(wounds, sum([amount(effect, "wounds_ignored") for effect in effects]))
    penalty = run.play.edition.wound_penalty(wounds - ignored)
    why = f"for {plural(wounds, 'wound')}" + (f", {ignored} ignored" if ignored else "")
    return [Effect(why, {"rolls": -penalty})] if penalty else []


def _without_repeats(effects: list[Effect]) -> list[Effect]:
    """Of two with one name the later counts, or from different sources the greater. One that is replaced does not."""
    if len(effects) < 2:
        return effects
    counted: dict[str, Effect] = {}
    for effect in effects:
        other = counted.get(effect.title)
        if not (other and other.keys.get("source") is not effect.keys.get("source") and _size(other) > _size(effect)):
            counted[effect.title] = effect
    replaced = [effect.keys["replaces"] for effect in effects if "replaces" in effect.keys]
    return [effect for effect in counted.values() if not replaced or effect.name not in replaced]


def _size(effect: Effect) -> int:
    return sum(abs(amount(effect, key)) for key in effect.keys if key != "rounds")


def amount(effect: Effect, key: str) -> int:
    value = effect.keys.get(key)
    return value if type(value) is int else 0


def amount_on(effect: Effect, roll: Tags) -> int:
    """What the effect's keys add to a roll with these tags."""
    if effect.keys.get(key_that_spares(roll)):
        return 0
    return sum([amount(effect, key) for key in keys_counted_on(roll) if key in effect.keys])


def latest(now: Status, key: str) -> Value:
    """For a key that is no amount: what the last effect that has it says."""
    for effect in reversed(now.effects):
        if key in effect.keys:
            value: Value = effect.keys[key]
            return value
    return None


def modifiers(run: GameRun, now: Status, roll: Tags, read: tuple[str, ...] = ()) -> tuple[Change, ...]:
    """What each effect adds to a roll. `read` are the fields that the step or figure was added up from."""
    return remembered(run, now, (roll, read), _modifiers, roll, read) if now.effects else ()


def figure_modifiers(run: GameRun, now: Status, field: str) -> tuple[Change, ...]:
    return modifiers(run, now, tags_of_figure(field), (field,))


def _modifiers(run: GameRun, now: Status, roll: Tags, read: tuple[str, ...]) -> tuple[Change, ...]:
    found = []
    for effect in now.effects:
        run.fuel -= 4 + len(effect.keys) * len(read) // 4
        total = amount_on(effect, roll)
        if read and not effect.keys.get(key_that_spares(roll)):
            total += _through_fields(run, now.sheet, effect, read)
        if total:
            found.append((total, effect.title))
    return tuple(found)


def _through_fields(run: GameRun, sheet: Sheet, effect: Effect, read: tuple[str, ...]) -> int:
    """An effect on `dex` also moves what follows from it, so the fields are read again from a sheet that has it."""
    total = 0
    for key, value in effect.keys.items():
        if type(value) is not int or key in AMOUNTS:
            continue
        total += value * sum(key in (field, fields.usual_name(run, field)) for field in read)
        followers = [field for field in read if field != key and fields.may_follow_from(run, sheet, field, key)]
        if followers and (number := _figure(run, sheet, key)) is not None:
            run.spend(10 + len(sheet.figures) // 4)
            total -= sum(_figure(run, sheet, field) or 0 for field in followers)
            # A total that is still pending now is none that they read, and this answer is remembered without it.
            played = {field: each for field, each in sheet.values.items() if not isinstance(each, Pending)}
            shadow = Sheet(sheet.key, sheet.figures | played | {key: number + value})
            total += sum(_figure(run, shadow, field) or 0 for field in followers)
    return total


def _figure(run: GameRun, sheet: Sheet, field: str) -> int | None:
    value = fields.rating(run, sheet, field)
    return value if type(value) is int else value.number if isinstance(value, Step) else None


def figure_now(run: GameRun, now: Status, field: str) -> int | Absent | None:
    """An armor or a rating with its modifiers. None is never reached, and ABSENT is not known."""
    return remembered(run, now, field, _figure_now, field)


def _figure_now(run: GameRun, now: Status, field: str) -> int | Absent | None:
    value = fields.rating(run, now.sheet, field)
    if type(value) is int:
        return max(0, value + sum([change for change, _ in figure_modifiers(run, now, field)]))
    return ABSENT if value is ABSENT else None
