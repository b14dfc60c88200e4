"""Ctrl-C at chosen moments: no traceback, and no message that is untrue."""

import json
import subprocess
import sys
import tomllib

import pytest
from conftest import ROOT

import edscript

MODULE, FUNCTION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]["edscript"].split(":")
# Runs the command as its console script does, after a test's own lines.
SCRIPT = f"""
import os, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)

def press():
    signal.raise_signal(signal.SIGINT)

def press_after(owner, name):
    real = getattr(owner, name)
    setattr(owner, name, lambda *arguments: (real(*arguments), press())[0])

exec(sys.argv.pop(1))
from {MODULE} import {FUNCTION}
sys.exit({FUNCTION}())
"""
AFTER_THE_SAVE = [
    "press_after(os, 'replace')",
    "from edscript.doors.console.output import TextOutput; press_after(TextOutput, 'finish')",
]


@pytest.fixture
def interrupted(tmp_path):
    def run(when, *arguments, stdin=""):
        command = [sys.executable, "-c", SCRIPT, when, *arguments]
        return subprocess.run(command, input=stdin, cwd=tmp_path, capture_output=True, text=True, timeout=120)

    return run


@pytest.mark.parametrize("module", ["edscript.base.errors", "edscript.lang.interp.run", "edscript.doors.console.game"])
def test_during_start_up(interrupted, module):
    done = interrupted(
        f"sys.addaudithook(lambda event, of: event == 'import' and of[0] == {module!r} and press())", "1"
    )
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")


@pytest.mark.parametrize("when", [*AFTER_THE_SAVE, "import atexit; atexit.register(press)"])
def test_a_run_that_was_saved_has_succeeded(interrupted, cli, when):
    done = interrupted(when, "--state", "s.json", "let n = 2")
    assert (done.returncode, done.stderr) == (0, "")
    assert cli("--state", "s.json", "n").stdout == "2\n"


@pytest.mark.parametrize("when", AFTER_THE_SAVE)
def test_a_line_that_was_saved_stands_and_can_be_undone(interrupted, when):
    done = interrupted(when, "--state", "s.json", "-i", stdin="let n = 2\nn = 3\nn\nundo\nn\n")
    assert done.stdout.splitlines()[-3:] == ["3", "Undid `n = 3`: `n` is as before.", "2"]
    assert "Stopped" not in done.stdout and done.stderr == ""


def test_the_line_after_a_save_can_be_stopped(interrupted, tmp_path):
    when = "from edscript.doors.console.output import TextOutput; press_after(TextOutput, 'show')"
    done = interrupted(when, "--state", "s.json", "-i", stdin="let n = 2\nn = 3; say 1\n")
    assert "That line changed nothing" in done.stdout
    assert json.loads((tmp_path / "s.json").read_text())["variables"] == {"n": 2}


def test_the_public_names_are_there_before_their_first_use():
    code = "import edscript; print(*dir(edscript)); from edscript import *; print(evaluate('1 + 1').value, __version__)"
    names, answer = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.splitlines()
    assert set(edscript.__all__) <= set(names.split()) and answer == f"2 {edscript.__version__}"
    assert not hasattr(edscript, "evaluat")
