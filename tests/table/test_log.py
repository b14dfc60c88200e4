"""The log's replay is exact, and users' text stays text."""

import re
import subprocess
import sys

import pytest

from edscript.table import log

SOURCES = [
    "roll d100 # a comment\nroll d1000",
    'roll d1000 for "`; touch ran; `"',
    'roll d1000 for "$(touch ran) it\'s  wide!"\n\n  roll d1000  ',
    'say "@all https://a.example/b www.a.example <#1>"; roll d1000',
    '# a\n"\\n"; roll d1000 # ```\n# ````\nsay "```"',
    "say \"\x1b[2J\t\u202e\u200bé \\\\ 'a' !\"\r\nroll d1000 # \x07",
]


def blocks(path):
    """The code blocks, each ended where a Markdown reader would end it."""
    text = path.read_bytes().decode()
    assert not set(text) & set("\x1b\x07\r\u202e")
    return [found[2] for found in re.finditer(r"(?ms)^(`{3,})\w*\n(.*?)\n {0,3}\1`* *$", text)]


def replay(tmp_path):
    command = blocks(tmp_path / "night.md")[0]
    done = subprocess.run(["bash"], input=command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "") and not (tmp_path / "ran").exists()
    return done.stdout


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("piped", [False, True])
def test_a_replay_gives_the_same_answer(cli, tmp_path, source, piped):
    first = cli("--json", "--log", "night.md", *([] if piped else ["-e", source]), stdin=source).stdout
    assert '"faces"' in first and replay(tmp_path) == first


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        (["-c", "-", "test dex vs 5"], "Name,DEX\nThag,9\n"),
        (["-"], "# long\n" * 30_000 + "roll d1000"),
        (["--seed=-3", "--set", "seed=4", "--", "roll d1000; 1", "--seed"], ""),
        (["-e", "roll d1000 # \udcff"], ""),
    ],
    ids=["sheet", "long", "like an option", "not UTF-8"],
)
def test_a_replay_holds_all_the_input(cli, tmp_path, arguments, stdin):
    first = cli("--log", "night.md", *arguments, stdin=stdin).stdout
    assert first and replay(tmp_path) == first


def test_the_log_grows_and_escapes_labels(cli, tmp_path):
    cli("--log", "night.md", 'test 30 vs 20 for "*@all*"')
    before = (tmp_path / "night.md").read_text(encoding="utf-8")
    assert "- \\*@\u200ball\\*: Step 30" in before
    cli("--log", "night.md", "1 / 0", status=1)
    assert (tmp_path / "night.md").read_text(encoding="utf-8").startswith(before)


def test_what_was_typed_is_recorded_exactly(cli, tmp_path):
    typed = ['say "a  b"', "roll\f8", 'say "```"', 'repeat 2 { # twice\n  say "@all"\n}']
    cli("--log", "night.md", "-i", stdin="\n".join([*typed, 'say "\x1b \\\x1b \\\\\x1b"', 'say "@a https://b.c/"']))
    assert blocks(tmp_path / "night.md")[1:] == typed
    spans = re.findall(r"(?m)^`([^`]+)`$", (tmp_path / "night.md").read_text(encoding="utf-8"))
    assert spans == [r'say "\u001b \\\u001b \\\u001b"', 'say "@a https://b.c/"']


@pytest.mark.parametrize(
    ("word", "piped", "expected"),
    [
        ("games\\a.eds", None, ("cmd", "edscript games\\a.eds")),
        ('roll 8 for "a & b"', None, ("cmd", 'edscript "roll 8 for ""a & b"""')),
        ('a\\"b c\\', None, ("cmd", 'edscript "a\\\\""b c\\\\"')),
        ("%PATH% $(a)", None, ("bash", "edscript '%PATH% $(a)'")),
        ("1\n2", None, ("bash", "edscript '1\n2'")),
        ("-", "roll 8", ("bash", "printf %s 'roll 8' | edscript -")),
    ],
)
def test_on_windows_a_replay_is_for_cmd_if_cmd_can_pass_it(monkeypatch, word, piped, expected):
    monkeypatch.setattr(sys, "platform", "win32")
    assert log._replay(["edscript", word], piped) == expected


@pytest.mark.parametrize(
    ("arguments", "typed", "named"),
    [
        (["-e", 'say "Hello"; edition 4e; roll 8'], "", ["4e"]),
        (["--state", "s.json", "roll 8"], "", ["3e"]),
        (["-e", "roll 8; edition 4e; roll 8"], "", ["1e", "4e"]),
        (["-e", "edition 4e; 1 / 0"], "", ["4e"]),
        (["-i"], 'edition 4e\nroll 8\nundo 2\nopen "s.json"\n', ["1e", "4e", "1e", "3e"]),
    ],
)
def test_the_log_names_the_edition_in_force(cli, tmp_path, arguments, typed, named):
    cli("--state", "s.json", "edition 3e")
    fails = "1 / 0" in arguments[-1]
    first = cli("--log", "night.md", *arguments, stdin=typed, status=int(fails)).stdout
    assert re.findall(r"(?m)^Edition (\w+)", (tmp_path / "night.md").read_text(encoding="utf-8")) == named
    assert typed or fails or replay(tmp_path) == first
