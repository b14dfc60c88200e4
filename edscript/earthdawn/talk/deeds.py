"""Carries out a sentence that has been understood: for each actor, under its options, and with an answer."""

from collections.abc import Sequence
from functools import partial
from typing import Any, cast

from edscript.base.errors import Error, Span, excerpt, locate, shorten
from edscript.base.journal import ABSENT
from edscript.base.text import some_of
from edscript.earthdawn.combat.blows import answer_late
from edscript.earthdawn.combat.effect_keys import FOR_THE_ROLL, KEYS, OF_ATTACKS
from edscript.earthdawn.combat.effects import effect_of, put_on
from edscript.earthdawn.model.run import Boost, Feed, FirstRoll, GameRun
from edscript.earthdawn.rolls.operands import both, check_used_up, with_faces, with_totals
from edscript.earthdawn.rolls.rolling import rollable
from edscript.earthdawn.sheets import fields
from edscript.earthdawn.sheets.access import default_field
from edscript.earthdawn.sheets.health import state
from edscript.earthdawn.sheets.modifiers import BLOW, ORDERS, amount
from edscript.earthdawn.talk.slots import reaction_called
from edscript.lang.interp.nodes.calls import invoke
from edscript.lang.interp.sentences.matching import Action
from edscript.lang.interp.sentences.speaking import Heard, Understood
from edscript.lang.values.answers import Record
from edscript.lang.values.conversions import characters, counting, flat, text_of
from edscript.lang.values.definitions import Effect, Function, Macro
from edscript.lang.values.items import Items, checked_list
from edscript.lang.values.kinds import Value
from edscript.lang.values.results import Result
from edscript.lang.values.sheet import Sheet
from edscript.screen.changes import changes_text

_HELD = ("me", "stands_in", "doing", "passing", "first_roll")  # of the state of play, for one actor's deed
_OF_A_TARGET = {"defenses", "attacks_on", "replaces", "cannot_act", "rounds"}


def act(heard: Heard, head: Understood, options: list[Understood], nested: int) -> Value:
    run, span = cast(GameRun, heard.run), heard.span
    play, said_at, printed = run.play, run.said_at, run.printed
    is_outermost = said_at is None
    run.said_at = said_at if span[0].is_library else span
    try:
        before = _sheets_as_they_are(run, head) if is_outermost and not run.hushed else None
        who = head.arguments.get("me")
        if before is not None and play.fight and heard.words[0] in ("everyone", "everybody"):
            run.warn(Error("name", "In a fight, everyone includes the foes.", "For one side, say `allies`.", span))
        actors = _actors(run, head, who) if "me" in head.arguments else [None]
        is_early = is_outermost and before is not None and _is_out_of_turn(run, actors)
        has_own_feed, done = play.feed is None, list[Value]()
        unsaid = list[Value]()  # the values that no actor's own line has printed

        def take_turn(number: int) -> None:
            actor = actors[number]
            if type(who) is not Items or not (actor and state(run, actor)):
                feeds = type(who) is not Items or (play.feed is None if has_own_feed else not done)
                done.append(_deed(heard, head, options, actor, nested, feeds=feeds, is_early=is_early))
                if done[-1] is not None and done[-1] is not run.just_printed:
                    unsaid.append(done[-1])

        if heard.is_read or not (run.hushed and actors[1:]):
            for number in range(len(actors)):
                take_turn(number)
        else:
            run.chance.in_turn(len(actors), take_turn)
            done.clear()
        if has_own_feed and play.feed:
            check_used_up(play.feed)
            run.journal.set(play, "feed", ABSENT)
        value = (
            done[0]
            if type(who) is not Items
            else checked_list(run, Items(done))
            if any(each is not None for each in done)
            else None
        )
        if before is not None:
            _answer(heard, value, before, has_printed=run.printed > printed)
            if type(who) is Items and not unsaid:
                run.just_printed = value
        return value
    finally:
        run.said_at = said_at


def _actors(run: GameRun, head: Understood, who: Value) -> Sequence[Sheet]:
    fight = run.play.fight
    if who is None:
        actor = (fight.whose_turn if fight and not run.play.stands_in else None) or run.me
        if actor is None:
            hint = "Begin with a name. In a fight it is whoever's turn it is, and after `use leandra` it is Leandra."
            raise Error("name", "This sentence does not say who does it.", hint)
        return [actor]
    if type(who) is Sheet:
        return [who]
    listed = characters(run, who, "A sentence")
    present = set(fight.members) if fight else set()
    run.spend(len(present) // 4)
    # A copy that was removed from the fight stays in its list, so that `orks[3]` is still Ork 3.
    return [each for each in listed if each in present or not each.original] if present.intersection(listed) else listed


def _is_out_of_turn(run: GameRun, actors: Sequence[Sheet | None]) -> bool:
    fight = run.play.fight
    return bool(fight and fight.whose_turn and fight.whose_turn not in actors)


def _sheets_as_they_are(run: GameRun, head: Understood) -> dict[Sheet, dict[str, Any]]:
    """Of those whom the sentence names."""
    named = [each for value in head.arguments.values() for each in flat(run, value) if type(each) is Sheet]
    fight = run.play.fight
    for sheet in named if fight else ():
        if (
            fight
            and sheet not in fight.members
            and (copies := [each.name for each in fight.members if each.original is sheet])
        ):
            message = f"{sheet.name} is not in the fight: it is what {some_of(copies, 4)} are copies of."
            run.warn(Error("name", message, f"Did you mean `{copies[0].lower()}`?", run.said_at))
    run.spend(sum(2 + len(sheet.values) // 8 for sheet in named))
    return {sheet: {**sheet.values} for sheet in (*named, fight and fight.whose_turn, run.me) if sheet}


def _answer(heard: Heard, value: Value, before: dict[Sheet, dict[str, Any]], *, has_printed: bool) -> None:
    """Every sentence answers. One that has printed nothing says what it changed."""
    run = cast(GameRun, heard.run)
    if has_printed and (
        type(value) is Result or (type(value) is Items and all(type(each) is Result or each is None for each in value))
    ):
        run.just_printed = value
    elif not has_printed and value is None:
        changes = {
            (sheet, field): was.get(field, ABSENT) for sheet, was in before.items() for field in (*was, *sheet.values)
        }
        run.tell("action", changes_text(run, changes) or f"Done: {excerpt(heard.span)}.")


def set_play(run: GameRun, **values: object) -> dict[str, object]:
    """Gives what they were, to set them back with."""
    held = run.play.values
    before = {key: held.get(key, ABSENT) for key, value in values.items() if held.get(key, ABSENT) is not value}
    for key in before:
        run.journal.set(run.play, key, values[key])
    return before


def _deed(
    heard: Heard,
    head: Understood,
    options: list[Understood],
    actor: Sheet | None,
    nested: int,
    *,
    feeds: bool,
    is_early: bool,
) -> Value:
    run, action = cast(GameRun, heard.run), head.action
    play = run.play
    outer = {key: play.values.get(key, ABSENT) for key in _HELD}
    goes_on = bool(play.doing) and actor in (None, play.me)  # a sentence inside the same actor's own
    swings, passing = run.swings, play.passing
    run.spend(15)
    try:
        set_play(run, doing="reaction" if action.word == "reaction" else play.doing or "action")
        if actor:
            set_play(run, me=actor, stands_in=True)
        if outer["doing"] is ABSENT:
            run.keys_asked = frozenset()
        if not goes_on:
            set_play(run, passing=ABSENT, first_roll=ABSENT if run.hushed else FirstRoll(is_early=is_early))
        for option in options:
            _take_option(heard, option, nested, feeds=feeds)
        arguments = {name: value for name, value in head.arguments.items() if name != "me"}
        if action.word == "reaction" and actor:
            value = answer_late(
                run, actor, lambda blow: perform(run, action, arguments | {"blow": blow}, heard.span, nested)
            )
        else:
            value = perform(run, action, arguments, heard.span, nested)
        if options:
            taken = [effect for _, effect in play.passing[len(passing) * goes_on :]]
            _check_heeded(run, taken, goes_on=goes_on)
            if not (run.hushed or heard.span[0].is_library or play.doing == "reaction"):
                _warn_of_unread(run, taken, value, has_attacked=run.swings > swings)
        if play.landing and outer["doing"] is ABSENT:
            _land(run)
        return value
    finally:
        if goes_on:
            del outer["first_roll"]  # it may have been used up
            if passing:  # and so may a weapon that was named
                outer["passing"] = play.passing[: len(passing)]
        set_play(run, **outer)


def _land(run: GameRun) -> None:
    blows = run.play.landing
    set_play(run, landing=ABSENT)
    for blow in blows:
        target = cast(Sheet, blow.fields["target"])
        run.journal.set(target, BLOW, blow)
        if blows[1:] and ORDERS in target.values:  # a lone target has had its chance before the blow
            answer_late(run, target, partial(by_standing_order, run, target), is_ordered=True)


def perform(run: GameRun, action: Action, arguments: dict[str, Value], span: Span, nested: int) -> Value:
    if isinstance(action.target, Function):
        return action.target.call(run, **arguments)
    return invoke(run, action.target, arguments, span, nested)


def _take_option(heard: Heard, option: Understood, nested: int, *, feeds: bool) -> None:
    """Some of its keys are for the first roll or the players' dice. The rest make it an effect for this action."""
    run, span = cast(GameRun, heard.run), heard.span_of(option.places)
    made = cast(Effect, perform(run, option.action, {**option.arguments}, span, nested))
    effect = made._replace(title=made.title or shorten(excerpt(span).lower().removeprefix("with "), 40))
    keys, first = (
        {key: value for key, value in effect.keys.items() if value is not None},
        run.play.first_roll or FirstRoll(),
    )
    try:
        if "condition" in keys:
            effect = _as_option(run, effect)
        if keys.get("after_a_total") and not (run.play.feed and run.play.feed.totals):
            hint = "Give the attack's total first, as in `given 14, damage 9`. For damage alone, say `hit ork for 9`."
            raise Error("value", "The damage's total can only follow the attack's.", hint)
        if feeds and not keys.keys().isdisjoint(("given", "rolled")):
            feed = with_faces(run, run.play.feed, keys["rolled"]) if "rolled" in keys else run.play.feed or Feed()
            given = with_totals(run, None, keys["given"]).totals if "given" in keys else ()
            # The library's own totals come before what is left of the player's.
            totals = given + feed.totals if span[0].is_library else feed.totals + given
            set_play(run, feed=feed._replace(totals=totals))
        extras = [counting(keys["karma"], "`with ... karma`")] if "karma" in keys else []
        boost = Boost(
            (*extras, *([rollable(keys["extra"], "with")] if "extra" in keys else [])), amount(effect, "flat")
        )
        label = text_of(run, keys["label"]) if "label" in keys else first.label
    except Error as error:
        locate(error, span)
        raise
    first = first._replace(
        boost=both(run, first.boost, boost), steps=first.steps + amount(effect, "steps"), label=label
    )
    set_play(run, first_roll=first)
    if keys.keys() - FOR_THE_ROLL or effect.maker:
        set_play(run, passing=(*run.play.passing, (run.play.me, effect)))


def _as_option(run: GameRun, option: Effect) -> Effect:
    """A condition, said of the actor or of its target. In a fight, a stance holds for the round."""
    effect = effect_of(run, option.keys["condition"])
    actor, of_target, ends = run.play.me, option.keys.get("of_target"), effect.keys.get("ends")
    if ends and actor and run.play.fight and not of_target:
        put_on(run, actor, effect, None)
    elif type(ends) is str and actor and not of_target and fields.raw(run, actor, ends) is True:
        message = f"{fields.title(actor)} cannot be both {effect.title} and {ends}, so only {effect.title} counts here."
        run.warn(Error("value", message, None, run.said_at))
    return effect._replace(keys={"replaces": ends} | effect.keys | {"of_target": of_target})


def _warn_of_unread(run: GameRun, options: list[Effect], value: Value, *, has_attacked: bool) -> None:
    has_failed = isinstance(value, Result) and value.success is False  # then what would have read it did not run
    for effect in options:
        keys = {key for key, each in effect.keys.items() if each is not None}
        if keys == {"damage_karma"} and (has_failed or keys <= run.keys_asked):
            continue  # a spell's damage takes it too
        if not has_attacked and not keys.isdisjoint(OF_ATTACKS):
            message = f"`{effect.title}` only counts in an attack, and there was none."
            run.warn(Error("value", message, None, run.said_at))
        elif keys and keys <= _OF_A_TARGET and not effect.keys.get("of_target") and has_attacked:
            message = f"`{effect.title}` is said of the attacker, and does nothing to the attack."
            run.warn(Error("value", message, f"For the target, say `target {effect.title}`.", run.said_at))
        elif keys and not (has_failed or effect.maker or any(_is_read(run, key) for key in keys)):
            run.warn(Error("value", f"`{effect.title}` does nothing in this sentence.", None, run.said_at))


def _is_read(run: GameRun, key: str) -> bool:
    if key in KEYS or key in run.keys_asked:
        return True
    return run.play.me is not None and default_field(run, run.play.me, key) is not ABSENT


def _check_heeded(run: GameRun, options: list[Effect], *, goes_on: bool) -> None:
    """Nothing that was said may be dropped in silence."""
    for effect in options:
        if "named" in effect.keys:
            hint = "A weapon or a natural attack goes with `attacks`. `help options` lists what else can follow."
            raise Error("name", f"`with {shorten(str(effect.keys['named']))}` means nothing in this sentence.", hint)
    first = run.play.first_roll
    if first and not goes_on and (first.boost.extras or first.boost.flat or first.steps):
        raise Error("value", "This sentence makes no roll that dice, karma or steps could go to.", "Leave them out.")


def by_standing_order(run: GameRun, actor: Sheet, blow: Record) -> Value:
    """The answer of the first of its reactions that rolls, or None."""
    outer = {key: run.play.values.get(key, ABSENT) for key in _HELD}
    try:
        first = ABSENT if run.hushed else FirstRoll()
        set_play(run, me=actor, stands_in=True, doing="reaction", passing=ABSENT, first_roll=first)
        for words in actor.values[ORDERS]:
            action = reaction_called(run, words)
            if action and isinstance(action.target, Macro):
                arguments: dict[str, Value] = {name: None for name in action.pattern.slots if name != "me"}
                answer = invoke(run, action.target, arguments | {"blow": blow}, run.said_at or action.target.node.span)
                if answer is not None and answer is not False:
                    return answer
        return None
    finally:
        set_play(run, **outer)
