"""The prompt. Each line is one run: it happens whole or not at all, and `undo` takes it back."""

import re
import sys
from collections import deque
from collections.abc import MutableSequence
from contextlib import suppress

from edscript.base.errors import Error, Source, shorten
from edscript.base.journal import ABSENT, Absent, Changes
from edscript.base.limits import TRUSTED
from edscript.base.text import plural, some_of
from edscript.doors.console.faults import as_error
from edscript.doors.console.game import Game, allow_interrupts
from edscript.doors.console.output import TextOutput, complain, look_of, warn, write_lines
from edscript.doors.prompt.editing import is_unfinished, line_editor
from edscript.doors.prompt.saving import Saving
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets.access import require_or_default
from edscript.earthdawn.sheets.health import health_text
from edscript.earthdawn.sheets.modifiers import EFFECTS, ORDERS, is_condition
from edscript.earthdawn.views.changes import changes_text, field_is
from edscript.lang.script import Script, run_scripts
from edscript.lang.values.events import Entry, Initiative
from edscript.lang.values.kinds import Value
from edscript.lang.values.results import Result
from edscript.lang.values.sheet import Sheet
from edscript.report.lines import one_line, paragraph
from edscript.report.sheets import scalar_text
from edscript.version import VERSION

_MOST_UNDONE = 1_000
_MOST_NAMED = 8

_Pile = MutableSequence[tuple[str, Changes]]  # Each line that was typed comes with what it changed.


class Repl:
    def __init__(self, game: Game) -> None:
        self.game = game
        self._done: _Pile = deque(maxlen=_MOST_UNDONE)
        self._undone: _Pile = []
        self._has_rolled = False
        self._reloads = game.state.reloads if game.state else 0
        self._saving = Saving(game, self._say_in_one_line, self._forget_lines)

    def _greet(self, passed: int) -> None:
        self._say(f"edscript {VERSION}. Try `test step 12 vs 10`, or `help`.")
        if not self.game.state:
            self._saving.offer()
        elif self._reloads:
            also = f", and passing over {plural(passed, 'statement')} that ran before" if passed else ""
            self._say_in_one_line(f"Going on from {self.game.state.path}{also}.")

    def loop(self, passed: int) -> None:
        """`passed` statements of the start-up were not run again."""
        read = line_editor(self.game.session).prompt if sys.stdin and sys.stdin.isatty() else _read_piped
        try:
            self._greet(passed)
        except Exception as error:
            complain(as_error(error))
        while True:
            try:
                allow_interrupts()
                typed = read().strip()
                if typed.lower() in ("quit", "exit"):
                    return
                self._handle(typed)
            except EOFError:
                return
            except KeyboardInterrupt:
                continue
            except Exception as error:
                if read is _read_piped:
                    raise  # there is no other way to read
                complain(as_error(error, "Nothing was changed. The prompt goes on without its line editor."))
                read = _read_piped

    def _say(self, text: str) -> None:
        look = look_of(sys.stdout)
        write_lines(sys.stdout, paragraph(text, look), look)
        sys.stdout.flush()

    def _say_in_one_line(self, text: str) -> None:
        write_lines(sys.stdout, [[("", one_line(text))]], look_of(sys.stdout))
        sys.stdout.flush()

    def _forget_lines(self) -> None:
        self._done.clear()
        self._undone.clear()

    def _handle(self, typed: str) -> None:
        if not typed:
            return
        game = self.game
        game.output = TextOutput(quiet=game.options.quiet)  # anew, since the window may have been resized
        try:
            if game.log:
                game.log.typed(typed)
            if undo := re.fullmatch(r"(?i)(?:oops,? )?undo(?: ([1-9])| that| last)?", typed):
                for _ in range(int(undo[1] or 1)):
                    self._go(self._done, self._undone, "undo")
            elif typed.lower() == "redo" and "redo" not in game.session.top.values:
                self._go(self._undone, self._done, "redo")
            elif self._saving.obeys(typed):
                pass
            elif (changes := game.play(lambda run: self._run(run, typed))) or self._has_rolled:
                self._done.append((typed, changes))
                self._undone.clear()
        except Exception as error:
            game.output.fail(as_error(error))
        except KeyboardInterrupt:
            self._say("")
            self._say("Stopped. That line changed nothing.")
        finally:
            self._saving.keep_up()
        sys.stdout.flush()

    def _run(self, run: GameRun, typed: str) -> object:
        self._notice_reload()
        listener, self._has_rolled = run.listener, False

        def listen(entry: Entry) -> None:
            self._has_rolled |= isinstance(entry, Result | Initiative)
            listener(entry)

        run.listener, run.may_estimate = listen, True
        view = run_scripts(run, [Script(run.registry, Source(typed), TRUSTED)])
        if not run.printed and (text := changes_text(run, run.journal.changes) or _newly_known(run, typed)):
            run.tell("change", text)
        return view

    def _notice_reload(self) -> None:
        state = self.game.state
        if state and state.reloads != self._reloads:
            self._reloads = state.reloads
            self._forget_lines()
            message = f"Another run has changed {state.path}. Play goes on from there, and `undo` starts afresh."
            warn(Error("file", message))

    def _go(self, taken_from: _Pile, put_on: _Pile, word: str) -> None:
        """`undo` and `redo` are the same step, each from its own pile of lines to the other's."""
        said: list[str] = []

        def restore(run: GameRun) -> None:
            self._notice_reload()
            if not taken_from:
                return
            typed, changes = taken_from[-1]
            for (store, key), before in changes.items():
                run.journal.set(store, key, before)
            named = [*filter(None, dict.fromkeys(_restored(run, store, key) for store, key in changes))]
            listed = some_of(named, _MOST_NAMED) or "it had changed nothing"
            said.append(f"{word[:2].capitalize()}did `{shorten(' '.join(typed.split()))}`: {listed}.")

        changes = self.game.play(restore)
        if said:
            put_on.append((taken_from.pop()[0], changes))
            if self.game.log:
                self.game.log.remark(said[0].replace("`", ""))
        self._say(said[0] if said else f"There is nothing to {word}.")


def _newly_known(run: GameRun, typed: str) -> str:
    """What a file has brought, by the names that it now goes by; or the edition that was chosen."""
    changes = run.journal.changes
    if not typed.lower().startswith(("load", "include")):
        return f"The rules are {run.play.edition.name}." if (run.play, "edition") in changes else ""
    names = [key for store, key in changes if store is run.top and isinstance(run.top.values.get(key), Sheet)]
    before = changes.get((run.play, "definitions"), run.play.definitions)
    defined = (key for key in run.play.definitions if before is ABSENT or key not in before)
    known = [f"`{name}`" for name in (*names, *(key[6:] for key in defined if key.startswith("spell ")))]
    return f"Loaded {some_of(known, 2 * _MOST_NAMED)}." if known else ""


def _restored_field(run: GameRun, sheet: Sheet, field: str) -> str:
    if field == EFFECTS or is_condition(run, field):
        return f"{field_is(sheet, 'effects')} as before"
    if field[0] == " ":
        return f"{field_is(sheet, 'standing_orders')} as before" if field == ORDERS else ""
    value: Value | Absent = ABSENT
    with suppress(Error):
        if field in ("damage_taken", "wounds"):
            return f"{sheet.title} has {health_text(run, sheet, with_conditions=False)} again"
        value = require_or_default(run, sheet, field)
    now = f"{scalar_text(value)} again" if value is None or isinstance(value, int | float) else "as before"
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
        "definitions": "the definitions are as before",
    }.get(key, "")


def _read_piped() -> str:
    """`-i` without a terminal: the same prompt, with no editing."""
    lines: list[str] = []
    while line := sys.stdin.buffer.readline().decode(errors="replace") if sys.stdin else "":
        lines.append(line)
        if not is_unfinished("".join(lines)):
            break
    if not lines:
        raise EOFError
    return "".join(lines)
