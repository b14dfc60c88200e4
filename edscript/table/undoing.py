"""The lines `undo`, `redo` and `history`."""

import re
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from edscript.base.errors import Error, shorten
from edscript.base.history import History
from edscript.base.journal import ABSENT, Absent, Changes
from edscript.base.text import series, some_of
from edscript.earthdawn.model.players import CONCEALED
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets.access import require_or_default
from edscript.earthdawn.sheets.effects import listed_effects
from edscript.earthdawn.sheets.health import health_text
from edscript.earthdawn.sheets.modifiers import EFFECTS, ORDERS, is_condition
from edscript.earthdawn.views.changes import field_is
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.sheet import Sheet
from edscript.report.sheets import scalar_text
from edscript.speech.english import stem
from edscript.table.late_undoing import take_back

_COMMAND = re.compile(
    r"(?i)\s*(?:oops,? |please |show (?:me )?(?:the )?(?=history))?"
    r"(?:(?P<word>undo|redo|history)"
    r"(?: (?:(?:the )?last )?(?P<count>[1-9][0-9]{0,2})(?: lines)?| that| (?:the )?last(?: line| one| action)?"
    r"| line #?(?P<number>[0-9]{1,9}))?|take that back|scratch that)(?:,? please)?[.!]?\s*"
)
_MOST_NAMED = 8
_USUALLY_LISTED = 20


class Command(NamedTuple):
    word: str
    lines: int | None
    number: int | None = None  # of an earlier line


def command_in(text: str) -> Command | None:
    found = _COMMAND.fullmatch(text) if len(text) < 100 else None
    if not found:
        return None
    word, number = (found["word"] or "undo").lower(), int(found["number"]) if found["number"] else None
    return Command(word, int(found["count"] or 0) or None, number) if number is None or word == "undo" else None


def is_the_users_word(run: GameRun, word: str) -> bool:
    """A variable, a field or an action of that name comes first."""
    if word in run.top.values or any(sheet and sheet.stored(word) is not ABSENT for sheet in (run.me, run.host)):
        return True
    rules = (each for each in run.play.definitions.values() if each.about.wordings)
    return any(says.pattern.has_shape([stem(word)]) for rule in rules for says in rule.about.wordings)


def obey(run: GameRun, command: Command) -> None:
    if command.word == "history":
        _list_lines(run, command.lines or _USUALLY_LISTED)
        return
    done = run.play.history.done
    if command.number is not None and not (done and done[-1].number == command.number):
        line, resting = take_back(run, command.number)
        # Later lines still count, so things are not as they were before that line.
        said = f"Undid line {line.number}, `{shorten(line.text)}`. {_as_it_is_now(run, {**run.journal.changes})}"
        run.tell("history", said, number=line.number, line=line.text, player=line.player)
        if resting:
            later = some_of([f"{each.number} (`{shorten(each.text)}`)" for each in resting], _MOST_NAMED)
            run.tell("history", f"These later lines stand, but may have rested on it: {later}.")
        return
    for _ in range(command.lines or 1):
        if not _go(run, command.word):
            run.tell("history", f"There is nothing to {command.word}.")
            return


def _list_lines(run: GameRun, count: int) -> None:
    for line in run.play.history.done[-count:]:
        by = f" ({line.player})" if line.player is not None else ""
        run.tell(
            "history", f"{line.number:>3}. {line.text}{by}", number=line.number, line=line.text, player=line.player
        )
    if not run.play.history.done:
        run.tell("history", "No line has rolled or changed anything yet.")


def _go(run: GameRun, word: str) -> bool:
    """`undo` and `redo` are the same step, each from its own pile of lines to the other's."""
    done, undone = run.play.history
    taken_from, put_on = (done, undone) if word == "undo" else (undone, done)
    if not taken_from:
        return False
    line = taken_from[-1]
    present = {(store, key): store.values.get(key, ABSENT) for store, key in line.changes}
    for (store, key), before in line.changes.items():
        run.journal.set(store, key, before)
    piles = taken_from[:-1], (*put_on, line._replace(changes=present))
    run.journal.set(run.play, "history", History(*piles) if word == "undo" else History(*reversed(piles)))
    said = f"{word[:2].capitalize()}did `{shorten(line.text)}`: {_what_is_restored(run, line.changes)}."
    run.tell("history", said, number=line.number, line=line.text, player=line.player)
    return True


def _as_it_is_now(run: GameRun, changes: Changes) -> str:
    named = dict.fromkeys(_now(run, store, key) for store, key in islice(changes, 50 * _MOST_NAMED))
    return f"Now {some_of([*filter(None, named)], _MOST_NAMED) or 'nothing is left of it'}."


def _now(run: GameRun, store: object, key: str) -> str:
    if not isinstance(store, Sheet):
        return _restored(run, store, key)
    if key == EFFECTS or is_condition(run, key):
        effects = [each.title for each in listed_effects(run, store)]
        return f"{store.title} {f'has {series(effects)}' if effects else 'has no conditions or effects'}"
    if key == "equipment" and type(things := store.stored(key)) is Items:
        return f"{store.title} carries {some_of([*map(str, things)], _MOST_NAMED) or 'nothing'}"
    return _restored_field(run, store, key, again="")


def _what_is_restored(run: GameRun, changes: Changes) -> str:
    named = dict.fromkeys(_restored(run, store, key) for store, key in islice(changes, 50 * _MOST_NAMED))
    return some_of([*filter(None, named)], _MOST_NAMED) or ("all is as before" if changes else "it had changed nothing")


def _restored_field(run: GameRun, sheet: Sheet, field: str, again: str = " again") -> str:
    if field == EFFECTS or is_condition(run, field):
        return f"{field_is(sheet, 'effects')} as before"
    if field == CONCEALED:
        return f"{sheet.title} is {'concealed' if field in sheet.values else 'revealed'}{again}"
    if field[0] == " ":
        return f"{field_is(sheet, 'standing_orders')} as before" if field == ORDERS else ""
    value: Value | Absent = ABSENT
    with suppress(Error):
        if field in ("damage_taken", "wounds"):
            return f"{sheet.title} has {health_text(run, sheet, with_conditions=False)}{again}"
        value = require_or_default(run, sheet, field)
    now = f"{scalar_text(value)}{again}" if value is None or isinstance(value, int | float) else "as before"
    return f"{field_is(sheet, field)} {'gone' if value is ABSENT else now}"


def _restored(run: GameRun, store: object, key: str) -> str:
    if isinstance(store, Sheet):
        return _restored_field(run, store, key)
    if store is run.top:
        return f"`{key}` is as before" if key in run.top.values else f"`{key}` is gone"
    if store is not run.play:
        return "the earlier figures are back"
    fight = run.play.fight
    when = fight and (
        f"{fight.whose_turn.title} is up in round {fight.round}"
        if fight.whose_turn
        else f"it is before round {fight.round + 1}"
    )
    return {
        "edition": f"the rules are {run.play.edition.name} again",
        "me": f"{run.me.name if run.me and run.me.name else 'nobody'} is in use",
        "fight": when or "there is no fight",
        "clock": "" if fight else "the clock is as before",
        "scene": "the light is as before",
        "notes": "the notes are as before",
        "definitions": "the definitions are as before",
    }.get(key, "")
