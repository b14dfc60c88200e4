"""Reading and writing a state file so that no kill, full disk or second run can lose or tear it."""

import json
import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from filelock import FileLock, Timeout

from edscript.base.errors import Error, shorten
from edscript.base.journal import ABSENT
from edscript.base.limits import TRUSTED, headroom
from edscript.base.text import decode, reason, some_of
from edscript.earthdawn.editions.edition import Edition
from edscript.earthdawn.editions.reading import choose_edition
from edscript.earthdawn.editions.schema import BUILT_IN
from edscript.earthdawn.model.run import GamePlay, GameRun
from edscript.lang.values.kinds import Value
from edscript.table import version_1
from edscript.table.library_names import UnknownRule
from edscript.table.state_format import FORMAT, VERSION, Decoder, Encoder

_PATIENCE = 2  # seconds before saying that we wait
_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6)  # seconds between tries at a file that another program holds
_LEFT_ALONE = "It was left as it is."
_RESTORE = f"{_LEFT_ALONE} Restore a copy, or name another file to start afresh."

Contents = tuple[dict[str, Value], dict[str, Any]]  # the variables, and the state of play


def take_over(run: GameRun, contents: Contents) -> None:
    """Put a game that was read in the place of the run's own."""
    names, play = contents
    for name in [*run.top.values]:
        run.journal.set(run.top, name, ABSENT)
    for name, value in names.items():
        run.journal.set(run.top, name, value)
    for key in (run.play.values.keys() | play.keys()) - {"rules"}:
        run.journal.set(run.play, key, play.get(key, ABSENT))


def is_state_file(path: str) -> bool:
    """By a quick look, which does not find every kind of damage."""
    try:
        with open(path, "rb") as file:
            return bool(json.load(file)["format"] == FORMAT)
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return False


class StateFile:
    def __init__(self, path: str, warn: Callable[[Error], None]) -> None:
        self.path = path
        self._warn = warn
        self.reloads = 0
        self.target = os.path.realpath(path)  # writing through a link keeps the link
        self._folder, name = os.path.split(self.target)
        self._beside = os.path.join(self._folder, f".{name}")
        self._known: bytes | None = None  # what the file held when we last read or wrote it
        self._warned: set[str] = set()
        if not os.path.isdir(self._folder) or (os.path.exists(self.target) and not os.path.isfile(self.target)):
            raise Error("file", f"{path} cannot be a state file.", "Name a file in a folder that exists.")

    def _failure(self, doing: str, error: OSError) -> Error:
        hint = f"{_LEFT_ALONE} This run changed nothing."
        return Error("file", f"Cannot {doing} {self.path}: {reason(error)}.", hint)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Runs on one file take turns, each from reading it to writing it."""
        lock = FileLock(f"{self._beside}.lock")
        try:
            try:
                lock.acquire(timeout=_PATIENCE)
            except Timeout:
                self._warn(Error("file", f"Waiting for another run that is using {self.path}."))
                lock.acquire()
        except OSError as error:
            raise self._failure("lock", error) from None
        try:
            yield
        finally:
            lock.release()

    def _bytes(self) -> bytes | None:
        try:
            with open(self.target, "rb") as file:
                return file.read()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise self._failure("read", error) from None

    def is_as_left(self) -> bool:
        return self._known is not None and self._bytes() == self._known

    def holds(self, run: GameRun) -> bool:
        return self._bytes() == self._encoded(run)[0]

    def refresh(self, run: GameRun, edition: Edition | None) -> None:
        """Read the file if it is not as we left it. `edition` is given when it overrules the saved one."""
        data = self._bytes()
        if data is not None and data != self._known:
            take_over(run, self._contents(run, data, edition))
            self.reloads += 1
        self._known = data

    def read(self, run: GameRun) -> Contents:
        """The game in the file, which the run can then take over."""
        if (data := self._bytes()) is None:
            raise Error("file", f"There is no file {self.path}.", "Check its name and its folder.")
        contents = self._contents(run, data, None)
        self._known = data
        return contents

    def _contents(self, run: GameRun, data: bytes, edition: Edition | None) -> Contents:
        try:
            # We write ASCII, and guessing at an encoding is slow.
            state = json.loads(data.decode() if data.isascii() and b"\0" not in data else decode(data, self.path))
        except json.JSONDecodeError as error:
            message = f"{self.path} is damaged at line {error.lineno}: it is not valid JSON."
            raise Error("file", message, _RESTORE) from None
        except (Error, ValueError, RecursionError):
            raise self._damaged() from None
        self._check_heading(state)
        return self._decode(run, state, edition or self._edition(state["edition"]))

    def _edition(self, origin: str) -> Edition:
        path = os.path.join(self._folder, origin)
        if not os.path.exists(path):
            path = os.path.join(self._folder, origin.replace("\\", "/"))  # as it may have been saved on Windows
        try:
            return choose_edition(origin if origin in BUILT_IN else path, TRUSTED)
        except Error as error:
            message = f"{self.path} was played by rules that cannot be read now. {error.message}"
            raise Error("file", message, "Mend them, or choose others with `--edition`.", error._span) from None

    def _damaged(self) -> Error:
        return Error("file", f"{self.path} is damaged: a value in it does not fit.", _RESTORE)

    def _check_heading(self, state: Any) -> None:
        if not isinstance(state, dict) or state.get("format") != FORMAT:
            raise Error("file", f"{self.path} is not a state file.", f"{_LEFT_ALONE} Characters are read with `-c`.")
        version = state.get("version")
        if type(version) is int and version > VERSION:
            raise Error("file", f"{self.path} is from a newer version of edscript.", f"{_LEFT_ALONE} Upgrade edscript.")
        if version not in range(1, VERSION + 1) or not isinstance(state.get("edition"), str):
            raise self._damaged()

    def _decode(self, run: GameRun, state: dict[str, Any], edition: Edition) -> Contents:
        aside = GameRun(run.registry, run.top, GamePlay(edition), TRUSTED, run.chance, run.listener)
        try:
            with headroom:
                decoder = version_1.Decoder(state) if state["version"] == 1 else Decoder(aside, state, self._folder)
                names, play = decoder.state()
        except UnknownRule as unknown:
            message = f"{self.path} uses `{shorten(unknown.args[0])}`, which this version's rules do not have."
            raise Error("file", message, f"{_LEFT_ALONE} Open it with the version that saved it.") from None
        except (Error, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            raise self._damaged() from None
        return names, play | {"edition": edition}

    def _encoded(self, run: GameRun) -> tuple[bytes, list[str]]:
        """With what had to be left out."""
        encoder = Encoder(run, run.play.overridden, self._folder)
        with headroom:
            return (json.dumps(encoder.state(), indent=1) + "\n").encode(), encoder.left_out

    def save(self, run: GameRun) -> None:
        data, left_out = self._encoded(run)
        if news := [each for each in left_out if each not in self._warned]:
            self._warned.update(news)
            listed = some_of(news, 8)
            run.warn(Error("file", f"Not saved in {self.path}: {listed}.", "It lasts until this run ends."))
        if data != self._known:
            self._replace(data)
            self._known = data

    def _replace(self, data: bytes) -> None:
        temporary = f"{self._beside}.new"  # the lock makes it ours, and the next save replaces one that a kill left
        try:
            with suppress(FileNotFoundError):
                os.remove(temporary)
            with open(temporary, "xb") as file:
                with suppress(FileNotFoundError):
                    os.chmod(temporary, stat.S_IMODE(os.stat(self.target).st_mode))
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            _rename(temporary, self.target)
        except OSError as error:
            with suppress(OSError):
                os.remove(temporary)
            raise self._failure("save", error) from None


def _rename(old: str, new: str) -> None:
    """Windows refuses for as long as a virus scanner or a sync program has either file open."""
    for pause in _PAUSES:
        try:
            os.replace(old, new)
            return
        except PermissionError:
            time.sleep(pause)
    os.replace(old, new)
