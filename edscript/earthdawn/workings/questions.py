"""Answers questions about a sheet or a fight, and sets a field."""

from edscript.base.errors import Error
from edscript.base.journal import ABSENT
from edscript.base.text import to_name
from edscript.earthdawn.combat import fight
from edscript.earthdawn.model.players import owner_of
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets import access, fields
from edscript.earthdawn.sheets.effects import effects_on
from edscript.earthdawn.sheets.health import health_text, is_hurt, state
from edscript.earthdawn.talk.names import known_characters
from edscript.earthdawn.talk.slots import OTHER_CONDITION_WORDS
from edscript.earthdawn.terms.fields import MISTAKEN_FOR, field_name
from edscript.earthdawn.views.changes import figure_text
from edscript.earthdawn.views.values import sheet_view
from edscript.earthdawn.workings.arguments import listed, words
from edscript.earthdawn.workings.fights import everyone
from edscript.earthdawn.workings.functions import actor
from edscript.lang.values.conversions import characters, flat, text_of
from edscript.lang.values.items import Items, checked_list
from edscript.lang.values.kinds import Value
from edscript.lang.values.sheet import Sheet

_ASKED_FOR = {"defense": "physical_defense", "ac": "physical_defense"}


def tracker(run: GameRun) -> Value:
    return fight.status_of(run, lambda: [*characters(run, party_members(run), "`status`")] or everyone(run))


def party_members(run: GameRun) -> Value:
    """Those in the list `party`, and all whom a player owns."""
    listed = [each for each in flat(run, run.top.values.get("party")) if type(each) is Sheet]
    return Items(dict.fromkeys([*listed, *(each for each in known_characters(run, run.top) if owner_of(each))]))


def all_characters(run: GameRun) -> Value:
    return checked_list(run, Items(everyone(run)))


def _wounds(run: GameRun, sheet: Sheet) -> int | None:
    return fields.figure(run, sheet, "wounds")


def tell_who_is_hurt(run: GameRun) -> Value:
    among = run.play.fight.members if run.play.fight else everyone(run)
    run.spend(10 * len(among))
    hurt = [each for each in among if is_hurt(run, each) or ("wounds" in each.field_names() and _wounds(run, each))]
    for sheet in hurt if not run.hushed else ():
        run.tell("field", f"{sheet.title}: {health_text(run, sheet)}.", who=sheet.name, field="damage_taken")
    if not hurt:
        run.tell("action", "Nobody is hurt.")
    run.just_printed = Items(hurt)
    return run.just_printed


def tell_whose_turn(run: GameRun) -> None:
    now = fight.the_fight(run)
    if now.turn is None:
        run.tell("turn", "It is nobody's turn. `next` begins a round.", who=None, round=now.round)
        return
    present, up = set(now.members), now.order[now.turn]
    run.spend(3 * len(now.order))
    coming = fight.names_of(each for each in now.order[now.turn + 1 :] if each in present and not state(run, each))
    ending = f"then {coming}" if coming else "and is the last"
    run.tell("turn", f"Round {now.round}: {up.title} is up, {ending}.", who=up.name, round=now.round)


def play_it_out(run: GameRun, allies: Value, foes: Value) -> Value:
    """Without sides, it is the fight that is running."""
    from edscript.earthdawn.danger.asking import how_deadly  # Most runs never ask.

    if foes is None:
        now = fight.the_fight(run)
        return how_deadly(run, Items(now.allies), Items(now.foes), is_under_way=now.round > 0)
    return how_deadly(run, listed(allies), listed(foes), is_under_way=False)


def _field_meant(sheet: Sheet, name: Value) -> str:
    field = field_name(words(name))
    return field if sheet.stored(field) is not ABSENT else MISTAKEN_FOR.get(field) or _ASKED_FOR.get(field, field)


def tell_field(run: GameRun, who: Value, name: Value) -> Value:
    answers = []
    for sheet in characters(run, who, "`what is`"):
        run.spend(20)
        field = _field_meant(sheet, name)
        answers.append(access.require_or_default(run, sheet, field))
        if not run.hushed:
            now = sheet_view(run, sheet).changed.get(field, "")
            value = text_of(run, answers[-1]) + (f", and {now} with its effects" if now else "")
            run.tell("field", f"{sheet.title}'s {field.replace('_', ' ')}: {value}.", who=sheet.name, field=field)
    run.just_printed = answers[0] if type(who) is Sheet else Items(answers)
    return run.just_printed


def write_field(run: GameRun, name: Value, value: Value) -> None:
    sheet = actor(run, "`set`")
    field = _field_meant(sheet, name)
    if field == "damage":
        taken = f"{sheet.name.lower()} has {figure_text(run, value)} damage"
        hint = f"Say `{taken}`. For its damage step, write `.damage = ...`."
        raise Error("value", "This could be the damage that it has taken, or the step that it deals.", hint)
    if sheet.stored(field) is ABSENT and not run.hushed:
        access.doubt_field(run, field, run.place)
    access.write(run, sheet, field, value)
    run.note_as_set(sheet, field)


def recount(run: GameRun, name: Value, count: Value) -> None:
    """For a count that has been added to. After `write_field`, `undo line` could not take back an earlier change."""
    sheet = actor(run, "A count")
    access.write(run, sheet, _field_meant(sheet, name), count)


def _is_so(run: GameRun, sheet: Sheet, name: str) -> bool:
    reached = state(run, sheet)
    answers = {"dead": reached == "dead", "alive": reached != "dead", "unconscious": bool(reached)}
    answers |= dict.fromkeys(("conscious", "standing"), not reached)
    answers["hurt"] = is_hurt(run, sheet)
    effects = effects_on(run, sheet)
    run.spend(20 + len(effects))
    return answers.get(name, any(effect.name == name for effect in effects))


def tell_state(run: GameRun, who: Value, asked: Value) -> Value:
    name, is_negated = to_name(words(asked)).removeprefix("not_"), words(asked).startswith("not ")
    name, answers = OTHER_CONDITION_WORDS.get(name, name), []
    for sheet in characters(run, who, "`is`"):
        answers.append(_is_so(run, sheet, name))
        text = f"{sheet.title} is {'' if answers[-1] else 'not '}{name.replace('_', ' ')}."
        run.tell("field", text, who=sheet.name, field=name)
    run.just_printed = all(answer != is_negated for answer in answers)
    return run.just_printed


FUNCTIONS = (
    tracker,
    party_members,
    all_characters,
    tell_who_is_hurt,
    tell_whose_turn,
    play_it_out,
    tell_field,
    write_field,
    recount,
    tell_state,
)
