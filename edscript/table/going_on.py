"""Starting a game again with the same files: what ran the last time is passed over, so that play goes on."""

import os
import zlib
from collections import Counter
from collections.abc import Iterator

from edscript.base.journal import ABSENT
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets.characters import differs, take_figures
from edscript.lang.script import Script, identity_of
from edscript.lang.syntax import tree
from edscript.lang.values.definitions import Code, Macro, Table
from edscript.lang.values.items import Items
from edscript.lang.values.sheet import Figures, Sheet

Statements = Iterator[tuple[tree.Node, Code]]

_DEFINITIONS = (tree.Character, tree.Macro, tree.Table, tree.Definition, tree.Load)


def _checksum(node: tree.Node) -> str:
    """Indenting a statement or breaking its lines anew does not make it another."""
    source, start, end = node.span
    return f"{zlib.crc32(' '.join(source.text[start:end].split()).encode(errors='backslashreplace')):08x}"


def _defines(node: tree.Node) -> bool:
    return isinstance(node, _DEFINITIONS) or (isinstance(node, tree.Command) and node.word == "include")


def _name_made(node: tree.Node) -> str | None:
    """At the top level, `party = [thag, pip]` makes a name as `let` does."""
    if isinstance(node, tree.Assign) and not node.sign and isinstance(node.target, tree.Name):
        return node.target.name
    return node.name.name if isinstance(node, tree.Let) else None


def _would_drift(run: GameRun, node: tree.Node) -> bool:
    """A character that was made from variables would now get what play has made of them, and not what the file says."""
    if not isinstance(node, tree.Character) or node.name.name not in run.top.values:
        return False
    read = {part.name for part in tree.walk(node) if isinstance(part, tree.Name)} & run.top.values.keys()
    variables = [name for name in read if not isinstance(run.top.values[name], Macro | Table | Sheet)]
    return bool(variables) and not any((run.top, name) in run.journal.changes for name in variables)


def _copies_in_play(run: GameRun) -> set[Sheet]:
    held = [*run.top.values.values(), *(run.play.fight.members if run.play.fight else ())]
    held += [each for value in held if isinstance(value, Items) for each in value]
    return {each for each in held if isinstance(each, Sheet) and each.original}


def _record(run: GameRun, identity: str, checksums: tuple[str, ...]) -> None:
    if run.play.has_run.get(identity, ()) != checksums:
        has_run = run.play.has_run | {identity: checksums}
        run.journal.set(run.play, "has_run", {source: each for source, each in has_run.items() if each})


def all_statements(run: GameRun, script: Script) -> Statements:
    """For any other run: everything is run, and a file is remembered for a later start."""
    yield from script.codes
    if script.source.path:
        _record(run, identity_of(script.source), tuple(_checksum(node) for node, _ in script.codes))


class GoingOn:
    """One start of the prompt. It is made before anything is run, and sees the game as the state file had it."""

    def __init__(self, run: GameRun) -> None:
        self.passed = 0  # statements
        self._names = {*run.top.values}
        self._had_fight = run.play.fight is not None
        self._copies = _copies_in_play(run)
        self._has_no_record = run.play.predates_record
        # The source on the command line comes in several pieces, and counts as one. Its identity is empty.
        self._earlier = {identity: Counter(checksums) for identity, checksums in run.play.has_run.items()}
        self._typed: Counter[str] = Counter()

    def _known_as(self, identity: str) -> str:
        """A file that is gone from its folder is known again by its name."""
        name = os.path.basename(identity)
        moved = (each for each in self._earlier if os.path.basename(each) == name and not os.path.exists(each))
        return identity if identity in self._earlier else next(moved, identity)

    def _is_done(self, run: GameRun, node: tree.Node) -> bool:
        """Whether a statement that ran before needs no second run."""
        if _defines(node):
            return _would_drift(run, node)
        name = _name_made(node)
        return name is None or name in self._names

    def statements(self, run: GameRun, script: Script) -> Statements:
        identity = identity_of(script.source)
        known_as = self._known_as(identity)
        is_unknown = self._has_no_record and known_as not in self._earlier
        unmatched = self._earlier.get(known_as, Counter())
        checksums = tuple(_checksum(node) for node, _ in script.codes)
        for (node, code), checksum in zip(script.codes, checksums, strict=True):
            if is_unknown:
                # An older state file does not say what ran, so only its names and its fight are spared.
                run.ran_before = self._had_fight or _defines(node)
                is_passed = _name_made(node) in self._names
            else:
                run.ran_before = unmatched[checksum] > 0
                unmatched[checksum] -= 1
                is_passed = run.ran_before and self._is_done(run, node)
            self.passed += is_passed
            if not is_passed:
                yield node, code
        if identity:
            if known_as != identity:
                _record(run, known_as, ())
            _record(run, identity, checksums)
            run.journal.set(run.play, "predates_record", False)
        else:
            # A start with other words on the command line does not make the usual ones new again.
            self._typed.update(checksums)
            _record(run, "", tuple((Counter(run.play.has_run.get("", ())) | self._typed).elements()))

    def pass_edits_on(self, run: GameRun) -> None:
        """The statements that made copies were passed over, so those get what was edited in their original's file."""
        for (store, field), before in [*run.journal.changes.items()]:
            if not isinstance(store, Figures) or field == "name" or (store.sheet, field) in run.play.overridden:
                continue
            if differs(before, now := store.values.get(field, ABSENT)):
                for copy in self._copies:
                    if copy.original is store.sheet:
                        take_figures(run, copy, copy.figures | {field: now})
