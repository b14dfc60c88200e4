"""The actions that ask about a sheet or a fight, and the one that sets a field."""

from edscript.base.errors import Error
from edscript.base.journal import ABSENT
from edscript.base.text import to_name
from edscript.earthdawn.combat import fight
from edscript.earthdawn.combat.effects import effects_on
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets import access, fields, health
from edscript.earthdawn.talk.actions.declaring import Actions, actor
from edscript.earthdawn.talk.danger import how_deadly
from edscript.earthdawn.talk.slots import OTHER_CONDITION_WORDS
from edscript.earthdawn.terms.fields import MISTAKEN_FOR, field_name
from edscript.lang.values.conversions import characters, text_of
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.sheet import Sheet
from edscript.screen.lookups import difficulties_for
from edscript.screen.views import sheet_view

actions = Actions()
_ASKED_FOR = {"defense": "physical_defense", "ac": "physical_defense"}


@actions.add("how deadly/dangerous/hard [is/are] {allies: group} vs/versus/against {foes: group}")
def _how_deadly(run: GameRun, allies: Items, foes: Items) -> Value:
    """`how deadly party vs 6 orks`: Plays the whole fight many times, with the party careless and careful, and
    changes nothing. It has `.win`, `.death` and `.rounds`, of careful play, and `.careless` with the same three.
    The tactics are macros in the library's tactics.eds, which a macro of your own with the same name replaces."""
    return how_deadly(run, allies, foes)


@actions.add(
    "how deadly/dangerous/hard [is/are] [this/the/it] [fight]", "how deadly/dangerous/hard [is/are] {foes: group}"
)
def _how_deadly_now(run: GameRun, foes: Items | None = None) -> Value:
    """The same for the fight that is running, from where it stands; or for `party` against some foes."""
    party = run.top.values.get("party")
    if foes and not isinstance(party, Items):
        raise Error(
            "name", "This does not say who fights them.", "Name both sides: `how deadly thag and pip vs 3 orks`."
        )
    if foes:
        return how_deadly(run, Items([party]), foes)
    return how_deadly(run, Items(fight.the_fight(run).allies), Items(fight.the_fight(run).foes))


@actions.add("difficulty/difficulties for {step}")
def _difficulty_for(run: GameRun, step: Value) -> Value:
    """`difficulty for step 12`: The difficulties that make a test about 90, 75, 50, 25 and 10% likely."""
    return difficulties_for(run, step)


def _field_meant(run: GameRun, sheet: Sheet, words: str) -> str:
    field = field_name(words[:200])
    return field if sheet.stored(field) is not ABSENT else MISTAKEN_FOR.get(field) or _ASKED_FOR.get(field, field)


@actions.add(
    "what is {who: character} ['s] {name: words}",
    "what 's {who: character} ['s] {name: words}",
    "show [me] {who: character} 's {name: words}",
    "how many/much {name: words} does/has {who: character} [have]",
)
def _what_is(run: GameRun, who: Value, name: str) -> Value:
    """`what is NAME's FIELD`: One field of a sheet, and what effects make of it."""
    answers = []
    for sheet in characters(run, who, "`what is`"):
        field = _field_meant(run, sheet, name)
        answers.append(access.require_or_default(run, sheet, field))
        now = "" if run.hushed else sheet_view(run, sheet).changed.get(field, "")
        value = text_of(run, answers[-1]) + (f", and {now} with its effects" if now else "")
        text = f"{sheet.name}'s {field.replace('_', ' ')}: {value}."
        run.tell("field", text, who=sheet.name, field=field)
    run.just_printed = answers[0] if type(who) is Sheet else Items(answers)
    return run.just_printed


@actions.add("set {me} ['s] {name: words} to {value}", "{me} ['s] {name: words} = {value}")
def _set(run: GameRun, name: str, value: Value) -> None:
    """`set NAME's FIELD to 5`: Changes a field of a sheet, as `ork.armor = 5` does."""
    sheet, field = actor(run), _field_meant(run, actor(run), name)
    if field == "damage":
        hint = f"Say `set {sheet.name.lower()}'s damage taken to ...`. For its damage step, write `.damage = ...`."
        raise Error("value", "This could be the damage that it has taken, or the step that it deals.", hint)
    if sheet.stored(field) is ABSENT and not run.hushed:
        access.doubt_field(run, field, run.said_at)
    access.write(run, sheet, field, value)


@actions.add("is {who: character} {state: state}")
def _is(run: GameRun, who: Value, state: str) -> Value:
    """`is NAME harried`: Whether they all have a condition or an effect, or are dead, unconscious or standing. `if
    ork is harried { ... }` asks the same."""
    name = to_name(state[:200]).removeprefix("not_")
    name, is_negated = OTHER_CONDITION_WORDS.get(name, name), state.startswith("not ")
    answers = []
    for sheet in characters(run, who, "`is`"):
        reached, held = health.state(run, sheet), [effect.name for effect in effects_on(run, sheet)]
        states = {"dead": reached == "dead", "alive": reached != "dead", "unconscious": bool(reached)}
        states |= {
            "conscious": not reached,
            "standing": not reached,
            "hurt": bool(fields.figure(run, sheet, "damage_taken")),
        }
        answers.append(states.get(name, name in held))
        run.tell(
            "field",
            f"{sheet.name} is {'' if answers[-1] else 'not '}{name.replace('_', ' ')}.",
            who=sheet.name,
            field=name,
        )
    run.just_printed = all(answer != is_negated for answer in answers)
    return run.just_printed
