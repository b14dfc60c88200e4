"""A line of the gamemaster's, as every door carries it out."""

from typing import TYPE_CHECKING

from edscript.earthdawn.model.run import GameRun
from edscript.lang.script import Script, run_scripts

if TYPE_CHECKING:
    from edscript.table.undoing import Command

_OF_THE_HISTORY = ("undo", "redo", "history", "oops", "please", "show hi", "show me", "show th", "take th", "scratch")


def history_command(run: GameRun, text: str, *, for_player: bool = False) -> "Command | None":
    if not text.lstrip()[:7].lower().startswith(_OF_THE_HISTORY):
        return None
    from edscript.table.undoing import command_in, is_the_users_word  # Most lines are none of these.

    command = command_in(text)
    return None if not command or (not for_player and is_the_users_word(run, command.word)) else command


def carry_out(run: GameRun, *scripts: Script) -> object:
    """Gives a view of the last value."""
    if len(scripts) == 1 and (command := history_command(run, scripts[0].source.text)):
        from edscript.table.undoing import obey

        obey(run, command)
        return None
    return run_scripts(run, scripts)


def news_of_line(run: GameRun, text: str) -> str:
    """What a line that has printed nothing has changed."""
    from edscript.earthdawn.views.changes import news_of

    return news_of(run, run.journal.changes, names_too=text.lstrip()[:7].lower().startswith(("load", "include")))
