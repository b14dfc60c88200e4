"""Starts a fight, brings fighters in, passes turns and rounds, and moves the clock."""

from collections.abc import Sequence
from typing import cast

from edscript.base.errors import Error
from edscript.base.text import series
from edscript.earthdawn.combat import clock, fight
from edscript.earthdawn.combat.recovery import rest
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets import fields
from edscript.earthdawn.sheets.effects import UNITS, time_text
from edscript.earthdawn.sheets.health import state
from edscript.earthdawn.talk.names import known_characters
from edscript.earthdawn.workings.arguments import length_of_time, listed, words
from edscript.earthdawn.workings.functions import actor
from edscript.lang.values.answers import Record
from edscript.lang.values.conversions import characters, flat, whole, wrong_kind
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.sheet import Sheet


def _name_copies(run: GameRun, named: dict[str, list[Sheet]], earlier: Sequence[Sheet]) -> str:
    """`orks` names them all, unless it already means something else."""
    made = []
    for name, copies in named.items():
        held = run.top.values.get(name)
        if held is None or (type(held) is Items and all(type(each) is Sheet and each.original for each in held)):
            kept = [each for each in earlier if each.original is copies[0].original]
            run.journal.set(run.top, name, Items(sorted(kept, key=lambda each: (len(each.name), each.name)) + copies))
            made.append(f"`{name}`")
    return f" {series(made)} {'name the copies' if made[1:] else 'names them all'}." if made else ""


def _is_going_on(run: GameRun, allies: list[Sheet]) -> bool:
    """Under a state file, a script that is run again must not start its fight afresh."""
    present = run.play.fight
    if not present or run.ran_before:
        return bool(present)
    is_a_files_own_line = bool(run.place[0].path) and run.depth <= 1
    return run.keeps_play and is_a_files_own_line and set(allies) <= set(present.allies)


def the_party(run: GameRun, example: Value) -> Value:
    party = run.top.values.get("party")
    if not isinstance(party, Items):
        raise Error("name", "This does not say who fights them.", f"Name both sides: `{words(example)}`.")
    return Items([party])


def begin_fight(run: GameRun, allies: Value, foes: Value) -> None:
    ours, named = fight.muster(run, listed(allies), ())
    if _is_going_on(run, ours):
        hint = "For a fresh one, type this line at the prompt, or `end fight` first."
        run.object_to("The fight stays as play has left it.", hint)
        return
    theirs, more = fight.muster(run, listed(foes), ours)
    if run.play.fight:
        fight.finish(run)
    fight.begin(run, ours, theirs)
    named = named | {name: named.get(name, []) + copies for name, copies in more.items()}
    sides = f"{fight.names_of(ours)} against {fight.names_of(theirs)}"
    text = f"A fight: {sides}.{_name_copies(run, named, ())} `next` begins it."
    run.tell("fight", text, allies=[each.name for each in ours], foes=[each.name for each in theirs])


def join_fight(run: GameRun, group: Value, as_allies: Value) -> None:
    earlier = dict.fromkeys(fight.the_fight(run).members)
    for part in listed(group):  # Those who were removed keep their numbers.
        held = run.top.values.get(str(part.fields.get("name"))) if isinstance(part, Record) else None
        earlier |= dict.fromkeys(each for each in flat(run, held) if type(each) is Sheet)
    sheets, named = fight.muster(run, listed(group), [*earlier])
    text = f"New {'allies' if as_allies else 'foes'}: {fight.names_of(sheets)}.{_name_copies(run, named, [*earlier])}"
    run.tell("fight", text, joined=[each.name for each in sheets])
    fight.join(run, sheets, as_allies=bool(as_allies))


def leave_fight(run: GameRun, who: Value) -> None:
    fight.leave(run, characters(run, who, "`remove`"))


def finish_fight(run: GameRun) -> None:
    fight.finish(run)


def is_fighting(run: GameRun) -> bool:
    return run.play.fight is not None


def pass_turn(run: GameRun) -> None:
    fight.next_turn(run)


def skip_own_turn(run: GameRun) -> None:
    sheet, turn = actor(run, "`skip`"), fight.the_fight(run).whose_turn
    if turn is not sheet:
        hint = f"Say `next` when it comes. Now it is {turn.title}'s." if turn else "`next` begins a round."
        raise Error("value", f"It is not {sheet.title}'s turn.", hint)
    fight.next_turn(run)


def finish_round(run: GameRun) -> None:
    if fight.the_fight(run).turn is None:
        raise Error("value", "No round is running.", "`next round` begins one.")
    fight.end_round(run)


def start_round(run: GameRun, totals: Value) -> None:
    given: dict[Sheet, int] = {}
    for pair in listed(totals) if totals else ():
        if not (type(pair) is Items and len(pair) == 2):
            raise wrong_kind("A round", "pairs of a character and a total", pair)
        for sheet in characters(run, pair[0], "`given`"):
            if sheet in given:
                raise Error("value", f"{sheet.title} is given two totals.", "Keep one of them.")
            given[sheet] = whole(pair[1], "`given`")
    fight.next_round(run, given)


def own_initiative(run: GameRun) -> Value:
    """The step that `roll initiative` rolls outside a fight, or none."""
    step: Value = run.top.values.get("initiative")
    return step or (fields.require(run, run.me, "initiative") if run.me else None)


def place_in_order(run: GameRun, total: Value) -> None:
    fight.set_initiative(run, actor(run, "An initiative"), None if total is None else whole(total, "An initiative"))


def everyone(run: GameRun) -> list[Sheet]:
    return [*dict.fromkeys([*known_characters(run, run.top), *filter(None, [run.host]), *run.play.guests.values()])]


def let_time_pass(run: GameRun, time: Value) -> None:
    length = length_of_time(time) or Record("time", {"seconds": 0, "in_rounds": False})
    seconds, in_rounds = cast(int, length.fields["seconds"]), bool(length.fields["in_rounds"])
    run.tell("clock", f"Time passes: {time_text(run, seconds, in_rounds=in_rounds)}.", seconds=seconds)
    sheets, day = everyone(run), run.play.clock // UNITS["day"]
    clock.pass_time(run, sheets, seconds)
    if run.play.clock // UNITS["day"] > day:
        rest(run, Items(sheets))
        run.tell("clock", f"It is day {run.play.clock // UNITS['day'] + 1}. Everyone has their Recovery tests again.")


def let_a_day_pass(run: GameRun) -> None:
    if run.play.fight:
        fight.finish(run)
    run.tell("clock", "A new day. Everyone has their Recovery tests again.", seconds=UNITS["day"])
    sheets = everyone(run)
    clock.pass_time(run, sheets, UNITS["day"])
    rest(run, Items(sheets))
    living = (each for each in sheets if not each.original and state(run, each) != "dead")
    if hurt := [each for each in living if fields.figure(run, each, "damage_taken")]:
        run.tell("clock", f"Waking hurt calls for a Recovery test: {fight.names_of(hurt)}.")


FUNCTIONS = (
    *(the_party, begin_fight, join_fight, leave_fight, finish_fight, is_fighting, pass_turn, skip_own_turn),
    *(finish_round, start_round, own_initiative, place_in_order, let_time_pass, let_a_day_pass),
)
