"""`--state`: reading and writing the file so that no kill, full disk or second run can lose or tear it."""

import json
import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from filelock import FileLock, Timeout

from edscript.base.errors import Error
from edscript.base.limits import TRUSTED, headroom
from edscript.base.text import decode, reason, some_of
from edscript.earthdawn.editions.edition import Edition
from edscript.earthdawn.editions.reading import choose_edition
from edscript.earthdawn.editions.schema import BUILT_IN
from edscript.earthdawn.model.run import GamePlay, GameRun
from edscript.lang.values.kinds import Value
from edscript.table import version_1
from edscript.table.version_2 import FORMAT, VERSION, Decoder, Encoder, Overridden

_PATIENCE = 2  # seconds before saying that we wait
_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6)  # seconds between tries at a file that another program holds
_LEFT_ALONE = "It was left as it is."
_RESTORE = f"{_LEFT_ALONE} Restore a copy, or name another file to start afresh."


class StateFile:
    def __init__(self, path: str, warn: Callable[[Error], None]) -> None:
        self.path = path
        self._warn = warn
        self.reloads = 0
        self._target = os.path.realpath(path)  # writing through a link keeps the link
        self._folder, name = os.path.split(self._target)
        self._beside = os.path.join(self._folder, f".{name}")
        self._known: bytes | None = None  # what the file held when we last read or wrote it
        self._warned: set[str] = set()
        if not os.path.isdir(self._folder) or (os.path.exists(self._target) and not os.path.isfile(self._target)):
            raise Error("file", f"{path} cannot be a state file.", "Name a file in a folder that exists.")

    def _failure(self, doing: str, error: OSError) -> Error:
        return Error(
            "file", f"Cannot {doing} {self.path}: {reason(error)}.", f"{_LEFT_ALONE} This run changed nothing."
        )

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

    def refresh(self, run: GameRun, edition: Edition | None) -> None:
        """Read the file if it is not as we left it. `edition` is given when it overrules the saved one."""
        try:
            with open(self._target, "rb") as file:
                data = file.read()
        except FileNotFoundError:
            self._known = None
            return
        except OSError as error:
            raise self._failure("read", error) from None
        if data == self._known:
            return
        try:
            state = json.loads(decode(data, self.path))
        except json.JSONDecodeError as error:
            raise Error(
                "file", f"{self.path} is damaged at line {error.lineno}: it is not valid JSON.", _RESTORE
            ) from None
        except (Error, ValueError, RecursionError):
            raise self._damaged() from None
        self._check_heading(state)
        names, play = self._decode(run, state, edition or self._edition(state["edition"]))
        run.top.values = names
        run.play.values.clear()
        run.play.values.update(play)
        run.play.changed("edition")
        self.reloads += 1
        self._known = data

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
        if version not in (1, VERSION) or not isinstance(state.get("edition"), str):
            raise self._damaged()

    def _decode(self, run: GameRun, state: dict[str, Any], edition: Edition) -> tuple[dict[str, Value], dict[str, Any]]:
        """The variables, and the state of play."""
        aside = GameRun(run.registry, run.top, GamePlay(edition), TRUSTED, run.chance, run.listener)
        try:
            with headroom:
                decoder = version_1.Decoder(state) if state["version"] == 1 else Decoder(aside, state, self._folder)
                names, play = decoder.state()
        except (Error, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            raise self._damaged() from None
        return names, play | {"edition": edition}

    def save(self, run: GameRun, overridden: Overridden) -> None:
        encoder = Encoder(run, overridden, self._folder)
        data = (json.dumps(encoder.state(), indent=1) + "\n").encode()
        if news := [each for each in encoder.left_out if each not in self._warned]:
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
                    os.chmod(temporary, stat.S_IMODE(os.stat(self._target).st_mode))
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            _rename(temporary, self._target)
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
