"""What Windows and macOS need, as far as Linux can show it."""

import ctypes
import json
import ntpath
import os
import sys
from types import SimpleNamespace

import pytest

import edscript
from edscript.base.cache import user_folder
from edscript.doors.cli import main
from edscript.doors.console.output import look_of
from edscript.report.lines import width_of
from edscript.table import state_file


@pytest.mark.parametrize("agrees", [True, False])
def test_a_windows_console_has_colour_once_it_agrees(monkeypatch, agrees):
    modes = []

    def get_mode(handle, mode):
        mode._obj.value = 2
        return 1

    console = SimpleNamespace(GetConsoleMode=get_mode, SetConsoleMode=lambda _, mode: modes.append(mode) or agrees)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=console), raising=False)
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(get_osfhandle=int))
    monkeypatch.setattr(sys, "platform", "win32")
    assert look_of(SimpleNamespace(isatty=lambda: True, fileno=lambda: 1, encoding="utf-8")).colour is agrees
    assert modes == [7]


def test_advice_quotes_as_cmd_does(cli):
    assert '-e "ambush(6)"' in cli("--help").stdout
    assert '-e "a.b = 1"' in cli("--set", "a.b=1", status=2).stderr


def test_patterns_are_expanded(cli, tmp_path):
    (tmp_path / "[old]").mkdir()
    for name in "ba":
        (tmp_path / f"[old]/{name}.eds").write_text(f'say "{name}"')
        (tmp_path / f"{name}.csv").write_text(f"Name,DEX\n{name},5")
    assert "Checked 2 files" in cli("check", "[old]/*.eds").stdout
    assert cli("-c", "?.csv", "[old]/*.eds", "b.dex.step").stdout == "a\nb\n5\n"
    assert "There is no file *.eds" in cli("check", "*.eds", status=1).stderr


def test_a_backslash_and_an_n_in_a_path_are_no_line_break(cli, tmp_path):
    source = r'load "games\new.csv"; thag.dex.step'
    failure = json.loads(cli("--json", source, status=1).stdout)["error"]
    assert failure["message"] == r"There is no file games\new.csv." and "Write `/`" in failure["hint"]
    (tmp_path / "games").mkdir()
    (tmp_path / r"games\new.csv").write_text("Name,DEX\nThag,5")
    assert cli(source).stdout == "5\n"
    assert edscript.Interpreter(files=tmp_path).run(source).value == 5


def test_the_state_file_writes_slashes_and_reads_backslashes_too(cli, tmp_path, monkeypatch):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/house.toml").write_text('extends = "1e"\n[steps]\n10 = "d20"\n')
    state = tmp_path / "s.json"
    windows = SimpleNamespace(**vars(os) | {"sep": "\\", "path": SimpleNamespace(**vars(os.path))})
    windows.path.relpath = ntpath.relpath
    monkeypatch.setattr(state_file, "os", windows)
    assert main(["--state", str(state), "--edition", str(tmp_path / "rules/house.toml"), "1"]) == 0
    saved = json.loads(state.read_text())
    assert saved["edition"] == "rules/house.toml"
    state.write_text(json.dumps(saved | {"edition": "rules\\house.toml"}))
    assert cli("--state", state, "step(10).dice").stdout == "d20\n"


@pytest.mark.parametrize(("refusals", "status", "kept"), [(3, 0, "2\n"), (99, 1, "1\n")])
def test_a_save_waits_for_a_program_that_holds_the_file(cli, tmp_path, monkeypatch, refusals, status, kept):
    cli("--state", "s.json", "let n = 1")
    replace, tries = os.replace, []

    def held(old, new):
        tries.append(new)
        if len(tries) <= refusals:
            raise PermissionError(13, "Access is denied")
        replace(old, new)

    monkeypatch.setattr(os, "replace", held)
    monkeypatch.setattr(state_file.time, "sleep", lambda seconds: None)
    assert main(["--state", str(tmp_path / "s.json"), "n = 2"]) == status
    assert cli("--state", "s.json", "n").stdout == kept


@pytest.mark.parametrize(
    ("text", "width"),
    [
        ("Größe █…", 8),
        ("e\u0301", 1),
        ("龍", 2),
        ("กินข้าว", 5),
        ("❤\ufe0f", 2),
        ("👩\u200d🚀", 2),
        ("👍🏽", 2),
        ("龍\x1b", 3),
    ],
)
def test_widths(text, width):
    assert width_of(text) == width


def test_a_relative_base_folder_is_ignored(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("LOCALAPPDATA", raising=False)
    monkeypatch.setenv("XDG_STATE_HOME", "here")
    assert user_folder("XDG_STATE_HOME", "~/.local/state") == str(tmp_path / ".local/state/edscript")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    assert user_folder("XDG_STATE_HOME", "~/.local/state") == str(tmp_path / "edscript")
