"""Carries out a sentence, or a verb that has options: one deed for each actor, and then an answer."""

from collections.abc import Sequence
from typing import Any, cast

from edscript.base.errors import Error, Span, excerpt
from edscript.base.journal import ABSENT
from edscript.earthdawn.combat.attack import RULE as ATTACK
from edscript.earthdawn.combat.attack import keep_hits_open
from edscript.earthdawn.model.deed import Deed, Feed
from edscript.earthdawn.model.players import owner_of
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.rolls.blows import let_them_answer
from edscript.earthdawn.rolls.feeding import check_used_up
from edscript.earthdawn.rolls.reactions import answer_late, new_progress
from edscript.earthdawn.sheets.health import state
from edscript.earthdawn.talk.options import NO_OPTIONS, Unread, check_heeded, leave_for_first_roll, take_options
from edscript.earthdawn.views.changes import changes_text
from edscript.lang.interp.nodes.calls import invoke
from edscript.lang.interp.registry import Verb
from edscript.lang.values.conversions import characters, flat
from edscript.lang.values.items import Items, checked_list
from edscript.lang.values.kinds import Value
from edscript.lang.values.results import Result
from edscript.lang.values.sheet import Sheet
from edscript.speech.calls import Call, Sentence
from edscript.speech.english import EVERYONE
from edscript.speech.rulebook import Wording, rule_named, rulebook, unsaid_arguments

Before = dict[Sheet, dict[str, Any]]
_MOST_NAMED = 50  # characters that the history keeps for one line


def act(run: GameRun, sentence: Sentence) -> Value:
    head, printed = sentence.head, run.printed
    who = head.said.get("me")
    actors = _actors(run, who) if "me" in head.wording.pattern.slots else [None]
    is_answered = not (run.hushed or (run.deed and run.deed.role))
    named = _named_by(run, head, actors) if is_answered or not run.is_private else []
    before = _as_they_are(run, named) if is_answered else None
    if is_answered and len(run.named) < _MOST_NAMED:
        run.named += tuple(named[:_MOST_NAMED])
    run.is_private = run.is_private or any(owner_of(each) is None for each in named)
    fight = run.play.fight if before is not None else None
    if fight and sentence.first_word in EVERYONE and not set(fight.foes).isdisjoint(actors):
        run.warn(Error("name", "In a fight, everyone includes the foes.", "For one side, say `allies`.", head.span))
    is_early = bool(fight and fight.whose_turn and fight.whose_turn not in actors)
    if type(who) is Items:
        value, is_said = _by_each(run, sentence, cast(list[Sheet], actors), is_early=is_early)
    else:
        value, is_said = _by_one(run, sentence, actors[0], is_early=is_early), False
    if before is not None:
        _answer(run, head.span, value, before, has_printed=run.printed > printed)
        if label := run.unshown_label:
            printed_last, run.unshown_label = run.just_printed, None
            run.tell("action", f"({label})")
            run.just_printed = printed_last
        run.just_printed = value if is_said else run.just_printed
    return value


def _actors(run: GameRun, who: Value) -> Sequence[Sheet | None]:
    fight = run.play.fight
    if type(who) is Sheet:
        return [who]
    if who is None:
        actor = (fight.whose_turn if fight and not run.stands_in else None) or run.me
        if actor is None:
            hint = "Begin with a name. You can leave it out during someone's turn, or after `use leandra`."
            raise Error("name", "This sentence does not say who does it.", hint)
        return [actor]
    listed = characters(run, who, "A sentence")
    present = set(fight.members) if fight else set()
    run.spend(len(present) // 4)
    # A copy that was removed from the fight stays in its list, so that `orks[3]` is still Ork 3.
    return [each for each in listed if each in present or not each.original] if present.intersection(listed) else listed


def _by_each(run: GameRun, sentence: Sentence, actors: list[Sheet], *, is_early: bool) -> tuple[Value, bool]:
    """Those who stand do it in turn, and share the players' dice. Also gives whether each has printed its value."""
    has_options = sentence.options or sentence.head.wording.says.options
    feed = run.chance.once(Feed) if has_options and not (run.deed and run.deed.feed) else None
    done, unsaid = list[Value](), list[Value]()

    def take_turn(number: int) -> None:
        if not state(run, actors[number]):
            is_first = not (feed.is_filled if feed else done)
            done.append(_by_one(run, sentence, actors[number], is_early=is_early, shared=feed, feeds=is_first))
            if done[-1] is not None and done[-1] is not run.just_printed:
                unsaid.append(done[-1])

    if sentence.is_read or not (run.hushed and actors[1:]):
        for number in range(len(actors)):
            take_turn(number)
    else:
        run.chance.in_turn(len(actors), take_turn)
        done.clear()
    if feed:
        check_used_up(run, feed)
    return checked_list(run, Items(done)) if any(each is not None for each in done) else None, not unsaid


def _by_one(
    run: GameRun,
    sentence: Sentence,
    actor: Sheet | None,
    *,
    is_early: bool,
    shared: Feed | None = None,
    feeds: bool = True,
) -> Value:
    head, outer = sentence.head, run.deed
    run.spend(15)
    # A sentence inside the same actor's own goes on with that one's options and its first roll.
    goes_on = bool(outer and outer.progress) and actor in (None, run.play.me)
    deed = Deed(head.span, outer) if goes_on or not outer else outer.by_another(actor)
    if deed.actor is not (actor or run.me):
        deed.actor, deed.options, deed.keys = actor or run.me, (), {}
    deed.span, deed.place = head.span, deed.place if head.span[0].is_library else head.span
    deed.role = "reaction" if head.rule.word == "reaction" else deed.role or "action"
    deed.rule, deed.is_spoken, deed.feed = head.rule.signature.name, True, shared or deed.feed
    if not goes_on:
        deed.progress = new_progress(run, is_out_of_turn=is_early)

    def carry_out(run: GameRun) -> Value:
        arguments, implied = head.complete(run)
        has_a_total = arguments.get("total") is not None
        said = take_options(run, deed, [*implied, *sentence.options], feeds=feeds, has_a_total=has_a_total)
        leave_for_first_roll(run, deed)

        def perform(**more: Value) -> Value:
            return invoke(run, head.rule, arguments | more, head.span, sentence.nested)

        is_late = actor and head.rule.word == "reaction"
        value = answer_late(run, deed, cast(Sheet, actor), lambda blow: perform(blow=blow)) if is_late else perform()
        return _finish(run, deed, said, value, goes_on=goes_on)

    return run.acting_as(actor, deed, carry_out)


def act_on_verb(run: GameRun, verb: Verb, deed: Deed, options: list[Call]) -> Value:
    """Its actor is whoever's step it rolls. Where nobody's is, the options get a holder without a sheet."""
    doer = deed.doer and run.in_play(deed.doer) if type(deed.subject) is Sheet else deed.doer
    goes_on = bool(deed.progress) and doer in (None, deed.actor)
    if not goes_on:
        deed.actor, deed.options, deed.progress = doer or run.me or Sheet("", {}), (), new_progress(run)
    deed.is_spoken = True

    def carry_out(run: GameRun) -> Value:
        said = take_options(run, deed, options)
        # Only the library's rule knows what a named weapon does.
        is_armed = (
            said.names and verb is run.registry.verbs[ATTACK] and type(deed.subject) is Sheet and deed.using is ABSENT
        )
        if is_armed or "flat" not in verb.clauses:
            leave_for_first_roll(run, deed)
        if is_armed and (rule := rule_named(run, ATTACK)):
            deed.rule, deed.role = ATTACK, deed.role or "action"
            value = invoke(run, rule, unsaid_arguments(rule) | {"foe": cast(Value, deed.vs)}, deed.span)
        else:
            value = verb.perform(run, deed)
        return _finish(run, deed, said, value, goes_on=goes_on)

    return run.acting_as(doer, deed, carry_out)


def react(run: GameRun, wording: Wording, blow: Value) -> Value:
    """Under a standing order, in the deed that has been made for it."""
    deed, rule = cast(Deed, run.deed), rulebook(run).rule_for(wording)
    deed.rule, deed.is_spoken = rule.signature.name, True
    arguments, implied = Call(wording, rule, {}, deed.place).complete(run)
    if implied:
        take_options(run, deed, implied)
        leave_for_first_roll(run, deed)
    return invoke(run, rule, arguments | {"blow": blow}, deed.place)


def _finish(run: GameRun, deed: Deed, said: Unread, value: Value, *, goes_on: bool) -> Value:
    if said is not NO_OPTIONS:
        check_heeded(run, deed, said, value, goes_on=goes_on)
    if deed.progress and deed.progress.struck and deed.rule == ATTACK:
        keep_hits_open(run, deed.progress)
    if deed.progress and deed.progress.hits and not goes_on:
        let_them_answer(run, deed, deed.progress.hits)
    if deed.feed and deed.owns_its_feed:
        check_used_up(run, deed.feed)
    return value


def _named_by(run: GameRun, head: Call, actors: Sequence[Sheet | None]) -> list[Sheet]:
    said = (each for value in (*actors, *head.said.values()) for each in flat(run, value))
    return [*dict.fromkeys(each for each in said if type(each) is Sheet)]


def _as_they_are(run: GameRun, named: list[Sheet]) -> Before:
    """Also of whoever may be the sentence's actor."""
    run.spend(sum(2 + len(sheet.values) // 8 for sheet in named))
    fight = run.play.fight
    return {sheet: {**sheet.values} for sheet in (*named, fight and fight.whose_turn, run.me) if sheet}


def _answer(run: GameRun, span: Span, value: Value, before: Before, *, has_printed: bool) -> None:
    """Every sentence answers. One that has printed nothing says what it changed."""
    parts = value if type(value) is Items else [value]
    if has_printed and value is not None and all(each is None or type(each) is Result for each in parts):
        run.just_printed = value
    elif not has_printed and value is None:
        slots = ((sheet, field) for sheet, was in before.items() for field in (*was, *sheet.values))
        changes = {(sheet, field): before[sheet].get(field, ABSENT) for sheet, field in slots}
        run.tell("action", changes_text(run, changes) or f"Done: {excerpt(span)}.")
