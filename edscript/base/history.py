"""The lines of a game that can be taken back. A history never changes, so a run that fails leaves it as it was."""

from typing import NamedTuple

from edscript.base.journal import Changes, Store

MOST_LINES = 1_000
# Players' lines in a row beyond these are joined, so that they cannot push the gamemaster's out.
_MOST_BY_PLAYERS = 100


class Line(NamedTuple):
    number: int
    text: str
    changes: Changes  # For each slot, what it held before. Setting those takes the line back.
    player: str | None = None
    named: tuple[Store, ...] = ()  # The characters that it spoke of.
    set_outright: frozenset[tuple[Store, str]] = frozenset()  # The slots that it gave a value, and did not add to.
    takes_back: int | None = None  # The number of the line that it undid, if it is an `undo line`.


class History(NamedTuple):
    done: tuple[Line, ...] = ()
    undone: tuple[Line, ...] = ()  # The last of these is the first that `redo` brings back.

    def with_line(self, line: Line) -> "History":
        """The line gets the next number."""
        done, player = self.done[1 - MOST_LINES :], line.player
        # In a restored game the earlier lines are gone, but their numbers must not come back.
        line = line._replace(number=done[-1].number + 1 if done else self.undone[-1].number if self.undone else 1)
        in_a_row = done[-_MOST_BY_PLAYERS:]
        if player is not None and len(in_a_row) == _MOST_BY_PLAYERS and all(each.player for each in in_a_row):
            first, second, *rest = in_a_row
            changes, set_outright = second.changes | first.changes, first.set_outright | second.set_outright
            joined = Line(first.number, "several lines of players", changes, first.player, (), set_outright)
            done = (*done[:-_MOST_BY_PLAYERS], joined, *rest)
        return History((*done, line))

    def after_others(self, changes: Changes) -> "History":
        """Something that is no line has made these changes. Taking back a line must not take them back too."""

        def untouched(lines: tuple[Line, ...]) -> tuple[Line, ...]:
            touched = [at for at, line in enumerate(lines) if not line.changes.keys().isdisjoint(changes)]
            return lines[touched[-1] + 1 :] if touched else lines

        return History(untouched(self.done), untouched(self.undone))


NO_HISTORY = History()
