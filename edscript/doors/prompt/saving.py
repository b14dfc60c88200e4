"""`resume`, `open` and `save` at the prompt, and the saving that it does by itself."""

import os
import re
from collections.abc import Callable
from contextlib import suppress

from edscript.base.cache import user_folder
from edscript.base.errors import Error, Source
from edscript.base.limits import TRUSTED
from edscript.dice.sources import Seeded
from edscript.doors.console.faults import as_error
from edscript.doors.console.game import Game
from edscript.doors.console.output import warn
from edscript.earthdawn.model.run import GameRun
from edscript.lang.interp.files import can_be_a_path
from edscript.lang.script import Script
from edscript.table.saved_games import SavedGame, SavedGames, summary_of
from edscript.table.state_file import StateFile

_COMMAND = re.compile(
    r'(?i)(?P<word>resume|open|save)(?:\s*["“](?P<file>[^"”\n]+)["”]|\s+(?P<bare>[^\s"]+\.json)|\s+(?P<number>[0-9]{1,4}))?'
    r"\s*(?:#.*)?"
)
_LISTS = "`open` lists the saved games."


class Saving:
    def __init__(self, game: Game, say: Callable[[str], None]) -> None:
        self.game = game
        self.games = SavedGames(os.path.join(user_folder("XDG_STATE_HOME", "~/.local/state"), "games"), warn)
        self._say = say
        self._next: str | None = None  # the game for `resume`: the one that was offered, or the one last left
        self._has_switched = False
        self._listed: list[SavedGame] = []
        self._is_failing = False
        game.is_unsaved = False  # what the start-up has made, it can make again

    def _run(self) -> GameRun:
        return self.game.session.begin(self.game.output.show)

    def offer(self) -> None:
        if latest := next(self.games.others(self._run()), None):
            self._next = latest.path
            self._say(f"`resume` goes on with the game of {latest.summary}.")

    def keep_up(self) -> None:
        """After each line. A save that fails is tried again after the next, and never stops play."""
        if self.game.state or not self.game.is_unsaved:
            return
        try:
            self.games.keep(self._run())
            self.game.is_unsaved = self._is_failing = False
        except Exception as error:
            if not self._is_failing:
                self._is_failing = True
                why = as_error(error, "").message
                warn(Error("file", f"This game is not being saved. {why}", 'Save it yourself with `save "FILE"`.'))

    def obeys(self, typed: str) -> bool:
        """Whether the line was one of the three commands, which it has then carried out."""
        found = _COMMAND.fullmatch(typed)
        if not found or self._is_the_users(word := found["word"].lower(), typed):
            return False
        if written := found["file"] or found["bare"]:
            if not can_be_a_path(written):
                raise Error("file", "That cannot be the name of a file.", "Use letters, digits and spaces.")
            (self._save if word == "save" else self._open)(os.path.expanduser(written))
        elif word == "save":
            hint = 'Write `save "night.json"`. The prompt also saves each game by itself, and `resume` goes on with it.'
            raise Error("file", "`save` needs the name of a file.", hint)
        elif found["number"]:
            self._resume_listed(int(found["number"]))
        else:
            (self._resume if word == "resume" else self._list)()
        return True

    def _is_the_users(self, word: str, typed: str) -> bool:
        """A name of the user's wins. So does an action or a field, which shows in a trial of the line."""
        run = self.game.session.begin()
        if word in run.top.values:
            return True
        run.chance = Seeded(0)
        try:
            run.attempt(Script(run.registry, Source(typed), TRUSTED).run)
        except Error as error:
            return bool(error._calls)  # it failed inside the user's own code
        run.journal.abandon()
        return True

    def _list(self) -> None:
        self._listed = [*self.games.others(self._run())]
        for number, saved in enumerate(self._listed, 1):
            self._say(f"{number:>2}. {saved.summary}")
        how = "`resume 1` goes on with the first of these." if self._listed else "No other game is saved."
        self._say(f'{how} `open "FILE"` opens a file of your own.')

    def _resume_listed(self, number: int) -> None:
        listed = self._listed or [*self.games.others(self._run())]
        if not 1 <= number <= len(listed):
            raise Error("value", f"There is no saved game {number}.", _LISTS)
        self._open(listed[number - 1].path, f"the game of {listed[number - 1].summary}")

    def _resume(self) -> None:
        saved = next(self.games.others(self._run(), self._next), None)
        if not saved:
            raise Error("file", "There is no saved game to go on with.", 'A file of your own opens with `open "FILE"`.')
        if self._has_switched and saved.path != self._next:
            raise Error("file", "There is no game to go back to from this one.", _LISTS)
        self._open(saved.path, f"the game of {saved.summary}")

    def _open(self, path: str, title: str = "") -> None:
        game, file, left = self.game, StateFile(path, warn), list[str | None]()
        game.play(lambda run: left.append(self.games.switch(run, file)))
        self.games.goes_on_from(file)
        game.session.keeps_play = game.is_unsaved = self._has_switched = True
        (self._next,) = left
        said = f"Going on with {title or f'{path} ({summary_of(self._run())})'}."
        if game.state:
            said += f" From here on it is saved in {game.state.path}."
        self._tell(f"{said} `resume` goes back to the game that you left." if self._next else said)

    def _save(self, path: str) -> None:
        if self.game.state:
            self.game.play(lambda run: None)  # another run may have changed the game
        replaced = self.games.save_as(self._run(), path)
        self._tell(f"Saved in {path}." + " The game that it held is kept, and `open` lists it." * replaced)

    def _tell(self, text: str) -> None:
        self._say(text)
        if self.game.log:
            with suppress(Error):
                self.game.log.remark(text.replace("`", ""))
