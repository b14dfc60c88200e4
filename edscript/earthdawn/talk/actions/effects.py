"""The actions that put effects and standing orders on, and take them off."""

from typing import cast

from edscript.base.errors import Error, Span, shorten, suggest
from edscript.base.journal import ABSENT
from edscript.base.text import some_of, to_name
from edscript.earthdawn.combat import clock
from edscript.earthdawn.combat.effects import effect_of, effects_on, listed_effects, put_on
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets import access, fields
from edscript.earthdawn.sheets.modifiers import AMOUNTS, ORDERS, is_condition
from edscript.earthdawn.talk.actions.declaring import Actions, actor
from edscript.earthdawn.talk.slots import OTHER_CONDITION_WORDS, reaction_called
from edscript.earthdawn.terms.fields import COUNTS, NUMBERS, canonical
from edscript.lang.interp.nodes.calls import invoke
from edscript.lang.interp.nodes.names import definition
from edscript.lang.interp.sentences.matching import Action
from edscript.lang.values.answers import Record
from edscript.lang.values.conversions import whole
from edscript.lang.values.definitions import Effect, Macro
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.steps import Owned, Step

actions = Actions()
_SAID_FOR = {
    **dict.fromkeys(("test", "action", "actions", "action_tests", "step", "steps"), "tests"),
    **dict.fromkeys(("roll", "everything", "all"), "rolls"),
    **dict.fromkeys(("attacks", "hit", "attack_tests"), "attack"),
    **dict.fromkeys(("defense", "defence", "defences"), "defenses"),
}


@actions.add(
    "{me} is/goes/falls/becomes {effect: effect} [[for/until] {time: time}] [as {name: text}]",
    "{me} takes/goes/adopts/enters [into] [a] {effect: effect} stance [[for/until] {time: time}]",
    "{me} {effect: effect} [[for/until] {time: time}]",
    "{me} fights {effect: effect} [[for/until] {time: time}]",
    "{me} is in [a] {effect: effect} stance [[for/until] {time: time}]",
)
def _becomes(run: GameRun, effect: Value, time: Record | None, name: str | None = None, verb: str = "is") -> None:
    """`NAME is harried for 2 rounds`: A condition, stance or effect. `for 1 round` lasts to this round's end."""
    made = effect_of(run, effect)
    put_on(run, actor(run), made._replace(title=shorten(name, 200)) if name else made, time, verb)


@actions.add("{me} is/becomes {effect: effect} [,] [at] step {number: count} [[for/until] {time: time}]")
def _becomes_by_a_step(run: GameRun, effect: Value, number: Value, time: Record | None) -> None:
    """`NAME is poisoned at step 7`: An effect that takes one figure, the same as `is poisoned(7)`."""
    if not isinstance(effect, Macro) or len(effect.signature.parameters) != 1:
        raise Error("value", "Only an effect that takes one figure can be given a step.", "Leave the step out.")
    _becomes(run, invoke(run, effect, {effect.signature.parameters[0]: number}, cast(Span, run.said_at)), time)


@actions.add("{me} gets/gains {effect: effect} [[for/until] {time: time}] [as {name: text}]")
def _gets(run: GameRun, effect: Value, time: Record | None, name: str | None) -> None:
    """An effect that is defined, or a condition. `for 1 round` lasts to the end of this round."""
    _becomes(run, effect, time, name, "gets")


def _key_for(run: GameRun, words: str) -> str:
    name = to_name(words.removeprefix("all ").removeprefix("his ").removeprefix("her ").removeprefix("its "))
    key, sheet = _SAID_FOR.get(name) or canonical(name), actor(run)
    if key in AMOUNTS or key == "recovery_tests" or (key in NUMBERS and key not in COUNTS):
        return key
    if key in COUNTS:
        remedy = f"Say `set {fields.handle(sheet)}'s {key.replace('_', ' ')} to ...`."
        raise Error("value", f"`{key}` is a count, which no effect changes.", remedy)
    if isinstance(value := access.default_field(run, sheet, key), Step | Owned):
        return value.fields[0]
    hint = suggest(
        name,
        [*AMOUNTS, *sheet.field_names()],
        "It can be tests, attack, damage, defenses, armor, initiative or a field of the sheet.",
    )
    raise Error("name", f"{fields.title(sheet)} has no `{shorten(words)}` for an effect to change.", hint)


@actions.add(
    "{me} gets/gains {amount: number} [steps] [to/on] [{what: words}] [[for/until] {time: time}] [as {name: text}]",
    "{me} gets/gains {amount: number} [steps] [to/on] [{what: words}] as {name: text} for/until {time: time}",
    "{me} is/has [at] {amount: bonus} [steps] [to/on] [{what: words}] [[for/until] {time: time}]",
)
def _gets_an_amount(
    run: GameRun, amount: Value, what: str | None, time: Record | None, name: str | None = None
) -> None:
    """`NAME gets -2 tests for 3 rounds`: An effect made on the spot: on tests, rolls, attack, damage, defenses,
    initiative, or any field of the sheet."""
    number, what = whole(amount, "An effect"), shorten(what or "tests", 100)
    keys: dict[str, Value] = {_key_for(run, words): number for words in what.split(" and ")}
    put_on(run, actor(run), Effect(shorten(name or f"{number:+} {what}", 200), keys), time)


@actions.add(
    "{me} loses/drops {what: words}",
    "{me} [is] not/no [longer] {what: words} [anymore]",
    "remove/clear/end {what: words} from/on {me}",
    "{me} loses {amount: bonus} {what: words}",
    "{what: words} ends/expires on/for {me}",
    "{me} 's {what: words} ends/expires",
)
def _loses(run: GameRun, what: str, amount: int | None = None) -> None:
    """`NAME loses EFFECT`: Ends a condition or an effect now. `loses all effects` ends every one."""
    sheet, name = actor(run), to_name(what[:200])
    what = OTHER_CONDITION_WORDS.get(name, what).replace("_", " ")
    name = to_name(what[:200])
    effects = effects_on(run, sheet)
    wanted = Effect(f"{amount:+} {what}" if amount else what[:200], {}).name
    ending = [
        each
        for each in effects
        if each.name == wanted or name in ("all_effects", "effects", "all_conditions", "conditions", "everything")
    ]
    ending = ending or [each for each in effects if each.name.endswith(f"_{name}") and not amount]
    if not ending and (
        name.endswith(("effects", "conditions")) or is_condition(run, name) or definition(run, "effect", name)
    ):
        run.tell(
            "effect",
            f"{fields.title(sheet)} {'has no' if name.endswith('s') else 'was not'} {what.removeprefix('all ')}.",
            who=sheet.name,
        )
    elif not ending:
        listed = some_of([f"`{each.title}`" for each in listed_effects(run, sheet)], 8)
        raise Error("name", f"{fields.title(sheet)} has no effect `{shorten(what)}`.", f"It has {listed or 'none'}.")
    for effect in ending:
        clock.end_one(run, sheet, effect)


def _set_orders(run: GameRun, reaction: str, *, always: bool) -> None:
    sheet, action = actor(run), reaction_called(run, reaction)
    others = [words for words in sheet.values.get(ORDERS, ()) if reaction_called(run, words) != action]
    orders = [*others, reaction] if always else others
    run.journal.set(sheet, ORDERS, Items(orders) if orders else ABSENT)
    text = (
        f"From now on, {fields.title(sheet)} always {reaction}."
        if always
        else f"{fields.title(sheet)} only {reaction} when you say so."
    )
    run.tell("order", text, who=sheet.name, reaction=reaction, always=always)


@actions.add("{me} always {reaction: reaction}")
def _always(run: GameRun, reaction: str) -> None:
    """`NAME always avoids`: A standing order: the reaction is rolled between each hit and its damage."""
    action = cast(Action, reaction_called(run, reaction))
    if isinstance(action.target, Macro) and action.target.node.span[0].is_library:
        # A talent that the sheet lacks is an error now, and not in the middle of someone's attack.
        check = Record("blow", {"ordered": True, "against": "", "close": False, "attacker": None})
        invoke(run, action.target, {"blow": check}, cast(Span, run.said_at))
    _set_orders(run, reaction, always=True)


@actions.add("{me} never {reaction: reaction}", "{me} no longer {reaction: reaction}")
def _never(run: GameRun, reaction: str) -> None:
    """`NAME never avoids`: Takes a standing order back."""
    _set_orders(run, reaction, always=False)
