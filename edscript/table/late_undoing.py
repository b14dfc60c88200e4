"""`undo line 12` takes back what an earlier line changed, and keeps what came after. It never guesses."""

from collections.abc import Sequence
from typing import Any, cast

from edscript.base.errors import Error, shorten
from edscript.base.history import Line
from edscript.base.journal import ABSENT, Store
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.rolls.reactions import count_in
from edscript.earthdawn.sheets.effects import held, hold, is_the_same
from edscript.earthdawn.sheets.modifiers import EFFECTS, HITS, USED
from edscript.earthdawn.terms.fields import COUNTS, TALLIES
from edscript.earthdawn.terms.things import read_thing, words_of
from edscript.lang.values.definitions import Effect
from edscript.lang.values.items import Items
from edscript.lang.values.sheet import Sheet

Slot = tuple[Store, str]

_SAY_HOW_IT_IS = "Say how things should be, as in `thag has 5 damage` or `thag has 40 silver`."


def take_back(run: GameRun, number: int) -> tuple[Line, list[Line]]:
    """Gives the line, and the later ones that have to do with a character whom it changed."""
    line, later = _line_numbered(run, number)
    run.spend(len(line.changes) * len(later) // 4)
    # The list of things is written anew for each change, and its entries tell what the later lines did.
    for slot in (each for each in line.changes if each[1] != "equipment"):
        if setter := next((each for each in later if slot in each.set_outright), None):
            raise _no_one_meaning(line, setter, f"{cast(Sheet, slot[0]).title}'s {slot[1].replace('_', ' ')}")
    for slot in line.changes:
        _take_back_slot(run, line, slot, [each for each in later if slot in each.changes], later)
    run.taken_back = number
    changed = {store for store, key in line.changes if isinstance(store, Sheet) and key not in (HITS, USED)}
    concerned = ((each, {*each.named, *(store for store, _ in each.changes)}) for each in later)
    return line, [each for each, sheets in concerned if not changed.isdisjoint(sheets)]


def _line_numbered(run: GameRun, number: int) -> tuple[Line, Sequence[Line]]:
    done = run.play.history.done
    at = next((at for at, each in enumerate(done) if each.number == number), None)
    if at is None and done and 0 < number < done[0].number:
        message = f"The history only goes back to line {done[0].number}."
        raise Error("value", message, f"A game that is opened again keeps only its last line. {_SAY_HOW_IT_IS}")
    if at is None:
        raise Error("value", f"The history has no line {number}.", "`history 100` lists the last hundred lines.")
    if done[at].takes_back is not None:
        raise Error("value", f"Line {number} is itself an `undo`.", "Say again what it took back.")
    for each in done[at:]:
        if each.takes_back == number:
            raise Error("value", f"Line {each.number} has already undone line {number}.", "`history` lists the lines.")
    if not done[at].changes:
        raise Error("value", f"Line {number} changed nothing.", "`history` lists the lines.")
    return done[at], done[at + 1 :]


def _take_back_slot(run: GameRun, line: Line, slot: Slot, since: list[Line], later: Sequence[Line]) -> None:
    """`since` are the later lines that changed the same slot."""
    store, key = slot
    # What it held before the line, after the line, after each of those later lines.
    states = [*(each.changes[slot] for each in (line, *since)), store.values.get(key, ABSENT)]
    if store is run.play and key == "affected":
        return  # It follows from the effects.
    if not isinstance(store, Sheet):
        is_a_plain_variable = store is run.top and all(
            isinstance(each, int | float | str) or each is ABSENT for each in states
        )
        if since or not is_a_plain_variable:
            raise _no_one_meaning(line, (*since, *later)[0], "the fight, the clock or what is defined")
        run.journal.set(store, key, states[0])
    elif key == EFFECTS:
        _take_back_effects(run, line, store, states, later)
    elif key in (HITS, USED) and since:
        run.journal.set(store, HITS, None)  # It is too late to answer a hit that may no longer stand.
    elif not since:
        run.journal.set(store, key, states[0])
    elif key == "equipment":
        _take_back_things(run, line, store, states, since)
    else:
        _take_back_count(run, line, store, key, states, since)


def _take_back_count(run: GameRun, line: Line, sheet: Sheet, key: str, states: list[Any], since: list[Line]) -> None:
    """What the line added is taken off again, if the later lines only added too and none of them ran into a limit."""
    what = f"{sheet.title}'s {key.strip().replace('_', ' ')}"
    is_a_count = key in (*COUNTS, *TALLIES, "stun_taken") and all(
        type(each) is int or each is ABSENT for each in states
    )
    if not is_a_count:
        raise _no_one_meaning(line, since[0], what)
    before, after, *counts = (count_in(run, sheet, {key: each}, key) for each in states)
    for each, count in zip(since, counts, strict=True):
        # Healing stops at 0, so with more damage to heal it might have healed more.
        if count - (after - before) < 0 or (count == 0 and after < before):
            raise _no_one_meaning(line, each, what)
    run.journal.set(sheet, key, counts[-1] - (after - before))
    if sheet.values.get(HITS):  # Those hits remember the old count.
        run.journal.set(sheet, HITS, None)


def _take_back_things(run: GameRun, line: Line, sheet: Sheet, states: list[Any], since: list[Line]) -> None:
    """The entries that the line wrote must have stayed as they were, and what it took off must not have come back."""
    what = f"what {sheet.title} carries"
    if not all(each is ABSENT or (type(each) is Items and all(type(one) is str for one in each)) for each in states):
        raise _no_one_meaning(line, since[0], what)
    before, after, *following = ([] if each is ABSENT else [*each] for each in states)
    added, removed = [each for each in after if each not in before], [each for each in before if each not in after]
    taken_off = {*map(_kind_of_thing, removed)}
    for each, entries in zip(since, following, strict=True):
        has_come_back = any(one not in after and _kind_of_thing(one) in taken_off for one in entries)
        if has_come_back or any(one not in entries for one in added):
            raise _no_one_meaning(line, each, what)
    run.journal.set(sheet, "equipment", Items([each for each in following[-1] if each not in added] + removed))


def _kind_of_thing(entry: str) -> frozenset[str]:
    return words_of(str(read_thing(entry).fields["one"]))


def _take_back_effects(run: GameRun, line: Line, sheet: Sheet, states: list[Any], later: Sequence[Line]) -> None:
    before, after, *following = ([] if each is ABSENT else [*each] for each in states)
    added, removed = [each for each in after if each not in before], [each for each in before if each not in after]

    def is_among(effect: Effect, effects: list[Effect]) -> bool:
        return any(is_the_same(effect, each) for each in effects)

    passed = [each for each in later if (run.play, "clock") in each.changes]
    if passed and any(each.seconds is not None for each in removed):
        raise _no_one_meaning(line, passed[0], f"how long the effects of {sheet.title} last")
    since = [each for each in later if (sheet, EFFECTS) in each.changes]
    for each, was, now in zip(since, [after, *following], following, strict=False):
        put_on = [one for one in now if one not in was and (run.play, "clock") not in each.changes]
        if any(is_among(one, added + removed) for one in put_on):
            raise _no_one_meaning(line, each, f"the effects of {sheet.title}")
    hold(run, sheet, [each for each in held(sheet) if not is_among(each, added)] + removed)


def _no_one_meaning(line: Line, later: Line, what: str) -> Error:
    message = (
        f"Line {line.number} changed {what}, and line {later.number} (`{shorten(later.text)}`) builds on that."
        " So it cannot be undone by itself."
    )
    return Error("value", message, f"{_SAY_HOW_IT_IS} Or `undo` back to there.")
