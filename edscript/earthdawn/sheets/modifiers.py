"""The one place that gathers a character's modifiers: wounds, conditions, traits, effects and an action's options."""

from collections.abc import Callable, Hashable, Iterable
from itertools import chain
from typing import Any, TypeVar, cast

from edscript.base.journal import ABSENT, Absent
from edscript.base.text import plural
from edscript.dice.chance import Pending
from edscript.earthdawn.library.reading import conditions_in_force
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets import fields
from edscript.lang.interp.nodes.calls import invoke
from edscript.lang.values.definitions import Effect, Macro
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.results import Change
from edscript.lang.values.sheet import Sheet
from edscript.lang.values.steps import Step

# The game's own slots on a sheet. The last is an initiative that its player has rolled for the coming round.
EFFECTS, ORDERS, BLOW, USED, ANNOUNCED = " effects", " always", " blow", " used", " initiative"

_TEST = ("rolls", "tests")
_ATTACK = (*_TEST, "attack", "next_attack")
_DAMAGE = ("rolls", "damage", "attack_damage", "next_damage")
# The keys of an effect that count for each use. Any other use is a sheet's field, and a key of its own.
USES: dict[str, tuple[str, ...]] = {
    "test": _TEST,
    "knockdown": (*_TEST, "knockdown"),
    "attack": _ATTACK,
    "close attack": (*_ATTACK, "close_attack", "next_close_attack"),
    "ranged attack": (*_ATTACK, "ranged_attack", "next_ranged_attack"),
    "damage": ("rolls", "damage"),
    "attack damage": _DAMAGE,
    "close attack damage": (*_DAMAGE, "close_damage"),
    "ranged attack damage": _DAMAGE,
    "attack strain": ("strain",),
    "close attack strain": ("strain", "close_strain"),
    "ranged attack strain": ("strain",),
    "roll": ("rolls", "effect"),
    "initiative": ("rolls", "initiative", "next_initiative"),
    "recovery": ("recovery", "next_recovery"),
    "attacks_on": ("attacks_on",),
    "physical_defense": ("defenses",),
    "mystic_defense": ("defenses",),
}
AMOUNTS = frozenset(chain.from_iterable(USES.values()))
_SPARED_BY = {"knockdown": "spares_knockdown"} | {use: "spares_damage" for use in USES if use.endswith("damage")}
_MOST_KEPT = 100  # answers of one status, and statuses of one sheet
T = TypeVar("T")
# These change often, and no modifier follows from them unless a formula says so.
_COUNTERS = frozenset(("damage_taken", "karma_points", "recovery_used", BLOW, USED))
_KEYS = (int, bool, Items)


class Status:
    """The effects on a character, and what was gathered from them. Its sheet keeps it until a change outdates it."""

    ignores = _COUNTERS
    __slots__ = ("aimed", "effects", "gathered", "name", "rules", "sheet")

    def __init__(self, run: GameRun, sheet: Sheet, effects: list[Effect]) -> None:
        self.rules = run.play.rules
        self.sheet = sheet
        self.name = sheet.name
        self.gathered: dict[Hashable, Any] = {}
        self.effects = effects
        self.aimed: list[Effect] = []  # those that only count against one foe

    def keep(self, key: Hashable, answer: object) -> None:
        if len(self.gathered) < _MOST_KEPT:
            self.gathered[key] = answer


def remembered(run: GameRun, now: Status, key: Hashable, work_out: Callable[..., T], *details: object) -> T:
    """`work_out(run, now, *details)`, for `now.gathered.get(key) or ...`. Kept if it rests on this sheet alone."""
    reads = run.uncacheable_reads
    found = work_out(run, now, *details)
    if run.uncacheable_reads == reads:
        now.keep(key, found)
    return found


def status(run: GameRun, sheet: Sheet, facing: Sheet | None = None) -> Status:
    play = run.play
    now: Status | None = sheet.status
    if now is None or now.rules is not play.rules:
        now = _renewed(run, sheet)
    return _for_this_action(run, now, facing) if now.aimed or play.passing else now


def _for_this_action(run: GameRun, now: Status, facing: Sheet | None) -> Status:
    sheet, options = now.sheet, run.play.passing
    added = [effect for effect in now.aimed if effect.keys["foe"] is facing]
    added += [effect for actor, effect in options if (actor is sheet) is not bool(effect.keys.get("of_target"))]
    run.fuel -= 3 + len(now.aimed) + len(options) + len(now.effects)
    return Status(run, sheet, _without_repeats([*now.effects, *added])) if added else now


def counted_as(run: GameRun, now: Status, names: list[str]) -> Status:
    """As if it also had these conditions."""
    run.spend(10 + len(now.effects))
    known = dict(_by_field(run, conditions_in_force(run)))
    added = [found if isinstance(found := known[name], Effect) else _made(run, now.sheet, found) for name in names]
    return Status(run, now.sheet, _without_repeats([*now.effects, *added]))


def lasting(run: GameRun, sheet: Sheet) -> Status:
    """Without the options of the action that is being carried out."""
    now: Status | None = sheet.status
    return now if now and now.rules is run.play.rules else _renewed(run, sheet)


def _renewed(run: GameRun, sheet: Sheet) -> Status:
    memo: fields.Memo | None = sheet.memo
    played = _played(sheet) if memo else None
    now: Status | None = memo.statuses.get(played) if memo else None
    if now is None or now.rules is not run.play.rules:
        reads, now = run.uncacheable_reads, _gather(run, sheet)
        if run.uncacheable_reads != reads:
            return now
        if memo and played is not None and len(memo.statuses) < _MOST_KEPT:
            memo.statuses[played] = now
    sheet.status = now
    return now


def _played(sheet: Sheet) -> Hashable | None:
    """What play has changed, as a key; or None if it makes none."""
    played = []
    for field, value in sheet.values.items():
        if field not in _COUNTERS:
            if type(value) not in _KEYS:
                return None
            played.append((field, value))
    return tuple(played)


def _gather(run: GameRun, sheet: Sheet) -> Status:
    conditions, figures, values = conditions_in_force(run), sheet.figures, sheet.values
    now = Status(run, sheet, [])
    if run.play.definitions or values or not conditions.keys().isdisjoint(figures) or "wounds" in figures:
        traits = _traits_on(run, sheet, conditions)
        effects = conditions_on(run, sheet) + traits
        # A condition's own entry among the effects only counts its time.
        effects += [effect for effect in values.get(EFFECTS, ()) if "is_timer" not in effect.keys]
        run.fuel -= 8 + 2 * len(effects)
        now.aimed = [effect for effect in effects if "foe" in effect.keys]
        general = [effect for effect in effects if "foe" not in effect.keys]
        now.effects = _wounds(run, sheet, effects) + _without_repeats(general)
    return now


def conditions_on(run: GameRun, sheet: Sheet) -> list[Effect]:
    return [
        found if isinstance(found, Effect) else _made(run, sheet, found)
        for name, found in _by_field(run, conditions_in_force(run))
        if (name in sheet.values or name in sheet.figures)
        and not _is_trait(found)
        and fields.raw(run, sheet, name) is True
    ]


def _traits_on(run: GameRun, sheet: Sheet, conditions: dict[str, Effect | Macro]) -> list[Effect]:
    present = [
        (name, found) for name, found in _by_field(run, conditions) if name in sheet.values or name in sheet.figures
    ]
    values = [(found, fields.require(run, sheet, name)) for name, found in present if _is_trait(found)]
    return [
        _made(run, sheet, cast(Macro, found), value)
        for found, value in values
        if isinstance(value, int | Step) and value
    ]


def _is_trait(found: Effect | Macro) -> bool:
    return isinstance(found, Macro) and bool(found.signature.parameters)


def _by_field(run: GameRun, conditions: dict[str, Effect | Macro]) -> Iterable[tuple[str, Effect | Macro]]:
    """What a field of the same name turns on: the conditions and traits, a script's own too."""
    if not run.play.definitions:
        return conditions.items()
    run.fuel -= len(run.play.definitions) // 4
    own = {
        key.partition(" ")[2]: macro
        for key, macro in run.play.definitions.items()
        if key.startswith("trait ") or (key.startswith("effect ") and not macro.signature.parameters)
    }
    return (conditions | own).items()


def is_condition(run: GameRun, name: str) -> bool:
    found = run.play.definitions.get(f"effect {name}") or conditions_in_force(run).get(name)
    return found is not None and not _is_trait(found)


def _made(run: GameRun, sheet: Sheet, maker: Macro, *arguments: Value) -> Effect:
    run.uncacheable_reads += not maker.node.span[0].is_library  # a script's may read its variables
    before = run.play.values.get("me", ABSENT)
    run.journal.set(run.play, "me", sheet)
    try:
        return cast(
            Effect, invoke(run, maker, dict(zip(maker.signature.parameters, arguments, strict=False)), maker.node.span)
        )
    finally:
        run.journal.set(run.play, "me", before)


def _wounds(run: GameRun, sheet: Sheet, effects: list[Effect]) -> list[Effect]:
    wounds = (fields.figure(run, sheet, "wounds") or 0) + sum([amount(effect, "wounds_added") for effect in effects])
    if not wounds:
        return []
    ignored = min(wounds, sum([amount(effect, "wounds_ignored") for effect in effects]))
    penalty = run.play.edition.wound_penalty(wounds - ignored)
    why = f"for {plural(wounds, 'wound')}" + (f", {ignored} ignored" if ignored else "")
    return [Effect(why, {"rolls": -penalty, "is_wounds": True})] if penalty else []


def _without_repeats(effects: list[Effect]) -> list[Effect]:
    """Of two with one name the later counts, and one that another `replaces` does not."""
    if len(effects) < 2:
        return effects
    replaced = [effect.keys["replaces"] for effect in effects if "replaces" in effect.keys]
    return [effect for effect in {effect.title: effect for effect in effects}.values() if effect.name not in replaced]


def amount(effect: Effect, key: str) -> int:
    value = effect.keys.get(key)
    return value if type(value) is int else 0


def latest(now: Status, key: str) -> Value:
    """For a key that is no amount: what the last effect that has it says."""
    for effect in reversed(now.effects):
        if key in effect.keys:
            value: Value = effect.keys[key]
            return value
    return None


def modifiers(run: GameRun, now: Status, use: str, read: tuple[str, ...] = ()) -> tuple[Change, ...]:
    """What each effect adds to one use. `read` are the fields that the step or figure was added up from."""
    if not now.effects:
        return ()
    changes: tuple[Change, ...] | None = now.gathered.get((use, read))
    if changes is None:
        reads, keys, spared = run.uncacheable_reads, USES.get(use, ()), _SPARED_BY.get(use)
        run.fuel -= 3 + 3 * len(now.effects)
        found = []
        for effect in now.effects:
            own = effect.keys
            if not (spared and own.get(spared)):
                total = sum([amount(effect, key) for key in keys if key in own]) + _through_fields(
                    run, now.sheet, effect, read
                )
                found += [(total, effect.title)] if total else []
        changes = tuple(found)
        if run.uncacheable_reads == reads:
            now.gathered[use, read] = changes
    return changes


def _through_fields(run: GameRun, sheet: Sheet, effect: Effect, read: tuple[str, ...]) -> int:
    """An effect on `dex` also moves what follows from it, so the fields are read again from a sheet that has it."""
    total = 0
    for key, value in effect.keys.items() if read else ():
        if type(value) is not int or key in AMOUNTS:
            continue
        total += value * read.count(key)
        followers = [field for field in read if field != key and type(sheet.stored(field)) is not int]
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
    if field in now.gathered:
        return now.gathered[field]  # type: ignore[no-any-return]
    reads = run.uncacheable_reads
    value = fields.rating(run, now.sheet, field)
    found: int | Absent | None = ABSENT if value is ABSENT else None
    if type(value) is int:
        found = max(0, value + sum([change for change, _ in modifiers(run, now, field, (field,))]))
    if run.uncacheable_reads == reads:
        now.gathered[field] = found
    return found
