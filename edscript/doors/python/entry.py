"""`evaluate`, `compile`, `Interpreter` and `load`."""

from _thread import allocate_lock, get_ident
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar

from edscript.base.errors import Error, Source, locate
from edscript.base.journal import ABSENT
from edscript.base.limits import Limits, exceeded
from edscript.dice.sources import Listed, Seeded, fresh_seed
from edscript.doors.python.host import functions_from, sheet_from
from edscript.doors.python.keywords import (
    Bindings,
    Functions,
    Path,
    chance_from,
    checked_limits,
    checked_path,
    edition_brought,
    edition_from,
    files_from,
    wrong_type,
)
from edscript.doors.python.outcome import Character, Outcome, character, events_data
from edscript.earthdawn.editions.edition import Edition
from edscript.earthdawn.model.run import GameRun
from edscript.lang.interp.files import Files
from edscript.lang.interp.run import NO_FILES
from edscript.lang.script import Script, run_scripts
from edscript.lang.values.events import Entry, Notice
from edscript.lang.values.sheet import Sheet
from edscript.readers.loading import read_file, spell_names
from edscript.table import guests
from edscript.table.kept import BYTES_PER_CHARACTER, BYTES_PER_WORK, kept_bytes
from edscript.table.session import REGISTRY, Session, fresh_run

T = TypeVar("T")

_REMEMBERED_UP_TO = 300  # characters of source


@lru_cache(maxsize=256)
def _remembered(source: str, limits: Limits) -> Script:
    return Script(REGISTRY, Source(source), limits)


def _script(source: str, limits: Limits) -> Script:
    if not isinstance(source, str):
        raise wrong_type("source", "a text", source)
    return _remembered(source, limits) if len(source) <= _REMEMBERED_UP_TO else Script(REGISTRY, Source(source), limits)


def _failed(error: Error, script: Script, entries: list[Entry]) -> None:
    locate(error, (script.source, 0, 0))
    error._events = events_data(entries)


def _outcome(
    run: GameRun, script: Script, bindings: Bindings, chance: Seeded, entries: list[Entry], must_use_all: bool = True
) -> Outcome:
    seed = chance.state
    if bindings is not None:
        run.host = sheet_from(run, bindings)
        if run.play.guests and not isinstance(bindings, Character):
            run.host = guests.welcome(run, run.host)
    view = run_scripts(run, (script,)) if script.includes else script.run(run)
    if type(chance) is Listed and must_use_all:
        chance.finish()
    return Outcome(view, entries, seed, run.play.edition)


class Program:
    """Source that is parsed once. No run changes what it does, so threads may share it."""

    __slots__ = ("_limits", "_script")

    def __init__(self, source: str, *, limits: Limits | None = None) -> None:
        self._limits = checked_limits(limits)
        self._script = _script(source, self._limits)

    def run(
        self,
        bindings: Bindings = None,
        *,
        edition: Path | None = None,
        seed: int | None = None,
        dice: Iterable[int] | None = None,
        limits: Limits | None = None,
        functions: Functions = None,
        files: Path | None = None,
    ) -> Outcome:
        """Run it afresh. Without `limits`, those that it was compiled with hold."""
        script, chance = self._script, chance_from(seed, dice)
        entries: list[Entry] = []
        if limits is None:
            limits = self._limits
        elif (limits := checked_limits(limits)) != self._limits:
            script = _script(script.source.text, limits)
        run = fresh_run(edition_from(edition, limits, bindings), limits, chance, entries.append)
        if functions is not None:
            run.functions = functions_from(functions)
        if files is not None:
            run.files = files_from(files)
        try:
            return run.attempt(_outcome, script, bindings, chance, entries)
        except Error as error:
            _failed(error, script, entries)
            raise


def compile(source: str, *, limits: Limits | None = None) -> Program:
    """Parse once, to run many times."""
    return Program(source, limits=limits)


def evaluate(
    source: str,
    bindings: Bindings = None,
    *,
    edition: Path | None = None,
    seed: int | None = None,
    dice: Iterable[int] | None = None,
    limits: Limits | None = None,
    functions: Functions = None,
    files: Path | None = None,
) -> Outcome:
    """Run source once. The bindings are the sheet in use, and mappings among them are further characters."""
    program = Program(source, limits=limits)
    return program.run(bindings, edition=edition, seed=seed, dice=dice, functions=functions, files=files)


class Interpreter:
    """Keeps its variables, macros, characters and edition from run to run. Threads may share it: runs take turns."""

    def __init__(
        self,
        bindings: Bindings = None,
        *,
        edition: Path | None = None,
        seed: int | None = None,
        dice: Iterable[int] | None = None,
        limits: Limits | None = None,
        functions: Functions = None,
        files: Path | None = None,
    ) -> None:
        limits = checked_limits(limits)
        self._session = session = Session(
            edition_from(edition, limits, bindings), limits, chance_from(seed, dice), files_from(files)
        )
        # Until the host, its own bindings or a script have settled the edition, a run's characters may bring one.
        self._is_edition_open = edition is None and not edition_brought(bindings)
        # Without a seed each run gets its own, so that one answer's seed does not tell the next dice.
        self._has_own_dice = seed is not None or dice is not None
        self._lock = allocate_lock()
        self._running: int | None = None
        self._kept = 0  # no less than what is kept, but only measured when it passes the limit
        if functions is not None:
            session.functions = functions_from(functions)
        if bindings is not None:
            session.host = session.attempt(session.begin(), lambda run: sheet_from(run, bindings))

    def run(
        self, source: str, bindings: Bindings = None, *, seed: int | None = None, dice: Iterable[int] | None = None
    ) -> Outcome:
        """Run source. `bindings`, `seed` and `dice` hold for this run alone."""
        return self._run(source, bindings, seed, dice, None, lambda outcome: outcome)

    def _run(
        self,
        source: str,
        bindings: Bindings,
        seed: int | None,
        dice: Iterable[int] | None,
        edition: Edition | None,
        answer: Callable[[Outcome], T],
    ) -> T:
        """`answer` is part of the run, so that a run whose answer cannot be made has changed nothing."""
        chance = None if self._has_own_dice and seed is None and dice is None else chance_from(seed, dice)
        script = _script(source, self._session.limits)
        if self._running == get_ident():
            raise Error("value", "An interpreter cannot run from inside its own run.", "Use `evaluate` there.")
        entries: list[Entry] = []

        def action(run: GameRun) -> T:
            run.chance = source = chance or self._session.chance
            in_use = run.play.values.get("me", ABSENT)
            brought = edition_brought(bindings) if self._is_edition_open else None
            if edition or brought:
                run.journal.set(run.play, "edition", edition or brought)
            if bindings is not None:
                run.journal.set(run.play, "me", ABSENT)
            outcome = _outcome(run, script, bindings, source, entries, must_use_all=chance is not None)
            if "me" not in run.play.values:
                run.journal.set(run.play, "me", in_use)
            guests.remember(run, None if isinstance(bindings, Character) else run.host)
            self._weigh(run, script)
            answered = answer(outcome)
            if (run.play, "edition") in run.journal.changes and run.play.edition is not brought:
                self._is_edition_open = False
            return answered

        with self._lock:
            self._running = get_ident()
            try:
                return self._session.attempt(self._session.begin(entries.append), action)
            except Error as error:
                _failed(error, script, entries)
                raise
            finally:
                self._running = None

    def _weigh(self, run: GameRun, script: Script) -> None:
        if not run.journal.changes:
            return
        kept = self._kept + BYTES_PER_WORK * (run.limits.work - run.fuel)
        kept += BYTES_PER_CHARACTER * len(script.source.text)
        if kept > run.limits.kept:
            kept = kept_bytes(run.top, run.play, self._session.host, run.host)
        if kept > run.limits.kept:
            raise exceeded(run.limits, "kept")
        self._kept = kept


def load(path: Path, *, edition: Path | None = None, limits: Limits | None = None) -> dict[str, Character]:
    """The characters in a file, by the names that scripts use. The result, or one of them, serves as bindings.

    Without `edition`, they are of the edition that the file states, or else of 1e.
    """
    limits = checked_limits(limits)
    rules, entries = edition_from(edition, limits), list[Entry]()
    source = Files().read(checked_path("path", path), None, limits)
    # The file's size is the bound here, and reading it is charged by that.
    session = Session(rules, limits._replace(work=limits.work + 20 * len(source.text)), Seeded(fresh_seed()), NO_FILES)

    def read(run: GameRun) -> dict[str, Sheet]:
        sheets, spells = read_file(run, source, takes_edition=edition is None)
        if spells:
            message = f"Spells are no characters, and are left out: {spell_names(spells)}."
            left_out = Error("file", message, 'To cast them, run `load "FILE"` with `files=` set.', spells[0][1])
            if not sheets:
                raise left_out
            run.warn(left_out)
        return sheets

    sheets = session.attempt(session.begin(entries.append), read)
    warnings = tuple(entry.text for entry in entries if isinstance(entry, Notice))
    return {name: character(sheet, session.play.edition, warnings) for name, sheet in sheets.items()}
