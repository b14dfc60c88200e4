import json
import signal
import subprocess

import pytest
from conftest import COMMAND, ROOT

import edscript

PARTY = ROOT / "examples/party.csv"


def test_the_doors_agree(cli, tmp_path):
    source = 'test step 30 -2 vs 20 for "Up the wall"'
    (tmp_path / "a.eds").write_text(f"#!/usr/bin/env edscript\n{source}")
    outcome = edscript.evaluate(source, seed=7)
    for arguments in (
        ["test", "step", "30", "-2", "vs", "20", "for", "Up the wall"],
        ["a.eds"],
        ["-e", source],
        ["-"],
        [],
    ):
        assert cli("--seed", 7, *arguments, stdin=source).stdout == f"{outcome}\n"
    assert json.loads(cli("--json", "--seed=7", "a.eds").stdout) == outcome.to_dict()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_people_save_them(cli, tmp_path, encoding):
    (tmp_path / "a.eds").write_bytes("# größe\r\nsay “grüß {4 – 1}”\r\n".encode(encoding))
    assert cli("a.eds").stdout == "grüß 3\n"


@pytest.mark.parametrize(
    "arguments",
    [
        ["--sed", "1"],
        ["--seed", "x"],
        ["--dice", "1,a"],
        ["--set", "x"],
        ["--set", "dex=seven"],
        ["--edition", "5e"],
        ["-e"],
        ["check"],
        [PARTY],
        ["--log", "p.csv", "1"],
    ],
)
def test_a_wrong_call_exits_with_2(cli, arguments):
    assert "error" in cli(*arguments, status=2).stderr
    assert json.loads(cli("--json", *arguments, status=2).stdout)["ok"] is False


def test_everything_is_parsed_before_anything_runs(cli, tmp_path):
    (tmp_path / "a.eds").write_text('say "ran"\ninclude "b.eds"')
    (tmp_path / "b.eds").write_text("\ntest 8 vs")
    done = cli("a.eds", status=1)
    assert done.stdout == "" and done.stderr.startswith("b.eds:2:8: error") and "a.eds:2:1" in done.stderr


def test_an_include_runs_once_and_a_circle_is_an_error(cli, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/a.eds").write_text('say "a"')
    (tmp_path / "lib/b.eds").write_text('include "a.eds"; include "../lib/a.eds"')
    assert cli("lib/b.eds", "lib/a.eds").stdout == "a\n"
    (tmp_path / "lib/a.eds").write_text('include "b.eds"')
    assert "circle" in cli("lib/b.eds", status=1).stderr


def test_a_failed_json_run_keeps_its_events(cli):
    answer = json.loads(cli("--json", "--dice", "3,4", "roll d6", status=1).stdout)
    assert (answer["error"]["kind"], answer["events"][0]["total"]) == ("value", 3)


def test_quiet_prints_only_say_and_values(cli):
    assert cli("--quiet", "--dice", "3,4", 'roll d6; say "a"; 1 + 1; roll d6').stdout == "a\n2\n4\n"


def test_set_overrides_the_first_character(cli):
    assert (
        cli("-c", PARTY, "--set", "dex=9", "--set", "dns=[5, 6]", "[melee_weapons.step, thag.dex.step, dns]").stdout
        == "[14, 6, [5, 6]]\n"
    )


def test_users_text_cannot_steer_the_terminal(cli):
    done = cli('say "\\u001b[2J"; test 8 for "a\\nb\\u009b"; assert false, "\\u001b"', status=1)
    assert not {"\x1b", "\x9b"} & set(done.stdout + done.stderr)
    assert len(done.stdout.splitlines()) == 2


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_output_streams_until_a_closed_pipe_or_an_interrupt(flags):
    for stop, status in (
        (lambda child: child.stdout.close(), 0),
        (lambda child: child.send_signal(signal.SIGINT), 130),
    ):
        command = [*COMMAND, *flags, "while true { roll 8 }"]
        restore = {
            "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        }  # a background job inherits it ignored
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **restore) as child:
            assert child.stdout.read(100)
            stop(child)
            if status:
                child.stdout.read()
            assert child.wait(30) == status
            assert b"Traceback" not in child.stderr.read()


def test_it_runs_where_nothing_can_be_written_or_the_cache_is_torn(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    cli("1")
    for cached in (tmp_path / "edscript").iterdir():
        cached.write_bytes(cached.read_bytes()[:-9])
    assert cli("1 + 1").stdout == "2\n"
    monkeypatch.setenv("XDG_CACHE_HOME", "/dev/null/cache")
    assert cli("1 + 1").stdout == "2\n"


MISTAKES = """let a = (1
macro f(x, y = 2) { x + bonsu + later() }
say 2 3
f(1, 2, 3); f(z = 1); nosuch(1); floor()
table t on 2d6 { 2-5: 1; 5-9: 2; 11-12: 3; 13: 4 }
if per vs 9 { test 12 + d6 }
character c { dex = 5; p = q + 1; q = p + 1; harried = 3 }
use c; dex = 7; c.dexx; damage 12 to c
early(); count += 1; break; test 8 vs 5 vs 6
macro early() { a }
macro later() { (test 8 vs 5).sucess }
}
edition 5e
"""


def test_check_settles_a_name_with_a_sheet(cli, tmp_path):
    (tmp_path / "m.eds").write_text("damage str + weapon")
    assert "2 warnings" in cli("check", "m.eds").stdout
    assert "no mistakes" in cli("check", "m.eds", "-c", PARTY).stdout
    assert "1 error" in cli("check", "m.eds", "--set", "str=6", status=1).stdout


def test_import_keeps_a_formula_live(cli, tmp_path):
    (tmp_path / "a.eds").write_text("let x = 5\ncharacter a { dex = x; m = dex + x; r = roll plain d1 }")
    (tmp_path / "b.eds").write_text(cli("import", "a.eds").stdout)
    assert cli("-c", "b.eds", "me.dex = 9; [m.step, r]").stdout == "[14, 1]\n"
