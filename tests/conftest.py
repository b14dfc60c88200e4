import gc
import os
import subprocess
import sys
from pathlib import Path

import pytest

from edscript.odds.trail import Trail

ROOT = Path(__file__).resolve().parent.parent
# The command is the checkout's code, whatever else is installed.
COMMAND = (sys.executable, "-m", "edscript")

# At Python's usual threshold, a fifth of the time goes to looking for garbage among the libraries and the collected tests.
gc.set_threshold(50_000)


def seeds(count):
    """A fuzzer tries the first quarter of its seeds, and all of them with ALL_SEEDS=1."""
    return range(count if os.environ.get("ALL_SEEDS") else count // 4)


@pytest.fixture(autouse=True, scope="session")
def environment(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    launcher = tmp_path_factory.mktemp("bin") / "edscript"
    launcher.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m edscript "$@"\n')
    launcher.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        for name in ("NO_COLOR", "COLUMNS", "LC_ALL", "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE"):
            patch.delenv(name, raising=False)
        for name, value in {"XDG_CACHE_HOME": home, "XDG_STATE_HOME": home, "PYTHONPATH": ROOT}.items():
            patch.setenv(name, str(value))
        patch.setenv("PYTHONPYCACHEPREFIX", str(home / "bytecode"))
        patch.setenv("PYTHONIOENCODING", "utf-8")
        patch.setenv("TERM", "xterm")
        patch.setenv("PATH", f"{launcher.parent}{os.pathsep}{os.environ['PATH']}")
        yield


@pytest.fixture
def cli(tmp_path):
    """Runs the command in an empty folder. No run may end in a traceback."""

    def run(*arguments, stdin="", status=0, cwd=tmp_path, **options):
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)],
            input=stdin,
            cwd=cwd,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            **options,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture
def snapshot():
    """Compares a text with a file. UPDATE=1 writes the file instead."""

    def compare(path, text):
        path = ROOT / path
        if os.environ.get("UPDATE"):
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8")
        assert text == path.read_text(encoding="utf-8")

    return compare


@pytest.fixture(autouse=True)
def replays_ask_alike(monkeypatch):
    """Exact odds run code again for each path. A memo that spares it a question would hand it another's answer."""
    take, asked = Trail.take, {}

    def checked(self, options):
        trail, at = self._trail, self._at
        if at < len(trail):
            assert asked[id(trail[at])] is options.__code__
        chosen = take(self, options)
        asked[id(trail[at])] = options.__code__
        return chosen

    monkeypatch.setattr(Trail, "take", checked)
