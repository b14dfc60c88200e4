"""The actions of a fight and of the clock."""

from collections.abc import Iterable, Sequence
from typing import cast

from edscript.base.errors import Error, Span
from edscript.base.text import series
from edscript.earthdawn.combat import clock, fight
from edscript.earthdawn.combat.effects import UNITS, time_text
from edscript.earthdawn.combat.recovery import rest
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.rolls.operands import Operands
from edscript.earthdawn.sheets import fields
from edscript.earthdawn.sheets.health import health_text, state
from edscript.earthdawn.talk.actions.declaring import Actions, actor
from edscript.earthdawn.talk.names import known_characters
from edscript.lang.values.answers import Record
from edscript.lang.values.conversions import characters, whole
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.sheet import Sheet

actions = Actions()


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
    present, span = run.play.fight, run.said_at
    if present and run.ran_before:
        return True
    return bool(
        present and run.keeps_play and span and span[0].path and not run.depth and set(allies) <= set(present.allies)
    )


@actions.add(
    "fight {allies: group} vs/versus/against {foes: group}",
    "start/begin [a] [new] fight/combat/encounter [with] {allies: group} vs/versus/against {foes: group}",
    "{allies: group} fight {foes: group}",
)
def _fight(run: GameRun, allies: Items, foes: Items) -> None:
    """`fight party vs 3 orks`: Sets up two sides, at round 0. `3 orks` makes copies of `ork`, and `orks` names them
    all."""
    ours, named = fight.muster(run, allies, ())
    if _is_going_on(run, ours):
        hint = "For a fresh one, type this line at the prompt, or `end fight` first."
        run.warn(Error("value", "The fight stays as play has left it.", hint, run.said_at))
        return
    theirs, more = fight.muster(run, foes, ours)
    if run.play.fight:
        fight.finish(run)
    fight.begin(run, ours, theirs)
    named = named | {name: named.get(name, []) + copies for name, copies in more.items()}
    sides = f"{fight.names_of(ours)} against {fight.names_of(theirs)}"
    text = f"A fight: {sides}.{_name_copies(run, named, ())} `next` begins it."
    run.tell("fight", text, allies=[each.name for each in ours], foes=[each.name for each in theirs])


@actions.add("fight {foes: group}", "start/begin [a] [new] fight/combat/encounter [with/against] {foes: group}")
def _fight_the_party(run: GameRun, foes: Items) -> None:
    """The same, with `party` as the one side."""
    party = run.top.values.get("party")
    if not isinstance(party, Items):
        raise Error("name", "This does not say who fights them.", "Name both sides: `fight thag and pip vs 3 orks`.")
    _fight(run, Items([party]), foes)


@actions.add(
    "add {group: group} [to [the] fight] [as [a] foe/enemy/enemies]",
    "{group: group} join/arrive/appear/enter [the fight]",
    "{group: group} show/turn up",
)
def _add(run: GameRun, group: Items, *, as_allies: bool = False) -> None:
    """`add 2 orks`: More foes. Who joins in a round gets an initiative then."""
    present = fight.the_fight(run)
    earlier = dict.fromkeys(present.members)
    for part in group:  # those who were removed keep their numbers
        held = run.top.values.get(str(part.fields["name"])) if isinstance(part, Record) else None
        earlier |= dict.fromkeys(each for each in held if type(each) is Sheet) if type(held) is Items else {}
    sheets, named = fight.muster(run, group, [*earlier])
    text = f"New {'allies' if as_allies else 'foes'}: {fight.names_of(sheets)}.{_name_copies(run, named, [*earlier])}"
    run.tell("fight", text, joined=[each.name for each in sheets])
    fight.join(run, sheets, as_allies=as_allies)


@actions.add("add {group: group} [to [the] fight] as [an] ally/allies/friend")
def _add_allies(run: GameRun, group: Items) -> None:
    """`add NAME as ally`: More allies."""
    _add(run, group, as_allies=True)


@actions.add(
    "remove/rm/delete {who: character} [from [the] fight]",
    "{who: character} flees/leaves/escapes/surrenders/retreats [the fight]",
    "{who: character} runs away/off",
)
def _remove(run: GameRun, who: Value) -> None:
    """`remove NAME`: Takes them out of the fight."""
    fight.leave(run, characters(run, who, "`remove`"))


@actions.add("end/stop [of] [the] fight/combat/battle/encounter", "[the] fight/combat/battle ['s] [is] over/ends/done")
def _end_fight(run: GameRun) -> None:
    """Says who stands, and ends the effects that last rounds."""
    fight.finish(run)


@actions.add("next [turn/up/person/player/character]", "end [of] turn", "pass/skip [turn]", "done")
def _next(run: GameRun) -> None:
    """The next turn. After the last it ends the round; once more, it is `next round`."""
    fight.next_turn(run)


@actions.add("skip {me} ['s] [turn]")
def _skip(run: GameRun) -> None:
    """The same as `next`, if it is that character's turn."""
    if (turn := fight.the_fight(run).whose_turn) is not actor(run):
        hint = f"Say `next` when it comes. Now it is {turn.name}'s." if turn else "`next` begins a round."
        raise Error("value", f"It is not {actor(run).name}'s turn.", hint)
    fight.next_turn(run)


@actions.add("end [of] [the] round")
def _end_round(run: GameRun) -> None:
    """Ends the round, so that options can be declared before the next."""
    if fight.the_fight(run).turn is None:
        raise Error("value", "No round is running.", "`next round` begins one.")
    fight.end_round(run)


@actions.add("next/new/start/begin round [given {totals: totals}]", "next/new round [with] {totals: totals}")
def _next_round(run: GameRun, totals: Items | None) -> None:
    """`next round given thag 8`: Ends the round, rolls initiative, and begins the first turn. `given thag 8, pip 11`
    takes players' totals."""
    given: dict[Sheet, int] = {}
    for who, total in cast(Iterable[Items], totals or ()):
        for sheet in characters(run, who, "`given`"):
            if sheet in given:
                raise Error("value", f"{sheet.name} is given two totals.", "Keep one of them.")
            given[sheet] = whole(total, "`given`")
    fight.next_round(run, given)


@actions.add("roll [for] initiative [for everyone] [given {totals: totals}]", "initiative [given] {totals: totals}")
def _roll_initiative(run: GameRun, totals: Items | None) -> Value:
    """In a fight, the same as `next round`. Outside one, it rolls the initiative of the character in use."""
    if run.play.fight or totals or not (run.me or "initiative" in run.top.values):
        return _next_round(run, totals)
    step = run.top.values.get("initiative") or fields.require(run, cast(Sheet, run.me), "initiative")
    order = Operands(step, False, cast(Span, run.said_at))
    return run.registry.verbs["roll"].perform(run, order, order.span)


@actions.add(
    "{me} ['s] [got/gets/has/rolls/rolled] initiative/init [of/is] {total: count}",
    "{me} got/gets/has/rolls/rolled {total: count} [on/for] initiative/init",
)
def _has_initiative(run: GameRun, total: Value) -> None:
    """`NAME initiative 8`: A player's own total: for this round if one is running, and else for the next."""
    fight.set_initiative(run, actor(run), whole(total, "An initiative"))


@actions.add("{me} delays/holds/waits [action]")
def _delays(run: GameRun) -> None:
    """Acts last in this round."""
    fight.set_initiative(run, actor(run), None)


@actions.add(
    "[show] [me] [the] status/tracker",
    "[show] [me] [the] [turn/initiative] order",
    "[show] initiative/init",
    "list [the] fighters/combatants/characters/conditions/effects",
    "who is left/standing/alive/down",
    "who 's left/standing/alive/down",
    "what/which round [is it]",
)
def _status(run: GameRun) -> Value:
    """The tracker, with `.round`, `.turn`, `.order`, `.allies` and `.foes`."""
    return fight.status_of(run, lambda: known_characters(run, run.top))


@actions.add("who is hurt/wounded/injured", "who 's hurt/wounded/injured")
def _who_is_hurt(run: GameRun) -> Value:
    """Those with damage or a wound: in the fight, if there is one."""
    among = run.play.fight.members if run.play.fight else _everyone(run)
    run.spend(5 * len(among))
    hurt = [each for each in among if fields.figure(run, each, "damage_taken") or fields.figure(run, each, "wounds")]
    for sheet in hurt:
        run.tell("field", f"{fields.title(sheet)}: {health_text(run, sheet)}.", who=sheet.name, field="damage_taken")
    if not hurt:
        run.tell("action", "Nobody is hurt.")
    run.just_printed = Items(hurt)
    return run.just_printed


@actions.add(
    "whose/whos turn [is it] [now]",
    "who is up/next [now/next]",
    "who 's up/next [now/next]",
    "who 's turn [is it]",
    "who goes/acts [now/next/first]",
)
def _whose_turn(run: GameRun) -> None:
    """Who is up, and who follows."""
    now = fight.the_fight(run)
    if now.turn is None:
        run.tell("turn", "It is nobody's turn. `next` begins a round.", who=None, round=now.round)
        return
    coming = fight.names_of(each for each in now.order[now.turn + 1 :] if each in now.members and not state(run, each))
    text = f"Round {now.round}: {now.order[now.turn].name} is up" + (
        f", then {coming}." if coming else ", and is the last."
    )
    run.tell("turn", text, who=now.order[now.turn].name, round=now.round)


def _everyone(run: GameRun) -> list[Sheet]:
    return [*dict.fromkeys([*known_characters(run, run.top), *filter(None, [run.host]), *run.play.guests.values()])]


@actions.add("wait [for] {time: time}", "{time: time} pass/later")
def _wait(run: GameRun, time: Record) -> None:
    """`wait 2 hours`: Moves the clock, and ends what has run out."""
    seconds, in_rounds = cast(int, time.fields["seconds"]), bool(time.fields["in_rounds"])
    run.tell("clock", f"Time passes: {time_text(run, seconds, in_rounds=in_rounds)}.", seconds=seconds)
    clock.pass_time(run, _everyone(run), seconds, in_rounds=in_rounds)


@actions.add(
    "new/next day/morning",
    "[{who: character}] sleeps [for] [the] [night]",
    "[{who: character}] rest [for] [the] night/overnight",
    "long/night rest",
)
def _new_day(run: GameRun, who: Value = None) -> None:
    """A day passes: everyone has their Recovery tests again, and what has run out ends."""
    if run.play.fight:
        fight.finish(run)
    run.tell("clock", "A new day. Everyone has their Recovery tests again.", seconds=UNITS["day"])
    everyone = _everyone(run)
    clock.pass_time(run, everyone, UNITS["day"], in_rounds=False)
    rest(run, Items(everyone))
    if hurt := [
        each
        for each in everyone
        if fields.figure(run, each, "damage_taken") and not each.original and state(run, each) != "dead"
    ]:
        run.tell("clock", f"Waking hurt calls for a Recovery test: {fight.names_of(hurt)}.")
