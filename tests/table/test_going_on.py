"""Starting again with the same files, and with files that were edited since."""

import json

import pytest

from edscript.doors.cli import main
from edscript.doors.prompt import repl

CAST = """character thag { dex = 6; karma_points = 6 }
character pip { dex = 8 }
character ork { dex = 5; armor = 3 }
"""
NIGHT = 'include "cast.eds"\nlet gold = 0\ngold += 5\nthag takes 2\nfight thag and pip vs 2 orks\nnext\n'
PLAY = "ork 1 takes 8", "gold += 50", "pip flees"
LOOK = "[gold, thag.damage_taken, orks[1].damage_taken, status.round, len(status.allies)]"


@pytest.fixture
def start(tmp_path, monkeypatch, capsys):
    """Runs the command with a state file, types the lines at its prompt if there are any, and gives the last line printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typed=(), **files):
        for name, text in files.items():
            (tmp_path / name.replace("_", ".")).write_text(text)
        monkeypatch.setattr(repl, "_read_piped", iter([*typed, "quit"]).__next__)
        assert main(["--state", "n.json", *arguments, *["-i"] * bool(typed)]) == 0
        run.printed = printed = capsys.readouterr()
        assert "error" not in printed.err, printed.err
        return printed.out.strip().rpartition("\n")[2]

    return run


@pytest.mark.parametrize("arguments", [["night.eds"], ["-e", NIGHT], ["-e", NIGHT, "-e", "gold += 5; gold -= 5"]])
def test_the_same_command_goes_on(start, arguments):
    start(*arguments, typed=PLAY, cast_eds=CAST + "pip.karma_points = 1", night_eds=NIGHT)
    start("-e", "1", typed=["pip.karma_points = 0"])
    for _ in range(2):
        assert start(*arguments, typed=[f"{LOOK} + [pip.karma_points]"]) == "[55, 2, 5, 1, 1, 0]"
        assert "statements that ran before" in start.printed.out


def test_new_edited_and_repeated_statements_run_once(start):
    start("night.eds", typed=PLAY, cast_eds=CAST, night_eds=NIGHT)
    edited = "# a comment\n" + NIGHT.replace("takes 2", "takes 1").replace("let gold", "  let  gold") + "gold += 5"
    for _ in range(2):
        assert start("night.eds", typed=[LOOK], night_eds=edited) == "[60, 3, 5, 1, 1]"


def test_a_batch_run_runs_everything_and_is_remembered(start):
    start("night.eds", night_eds="let gold = 0; gold += 5")
    assert start("night.eds", typed=["gold += 1; gold"]) == "6"
    assert start("night.eds", "gold") == "5"


def test_definitions_run_again_and_so_does_a_name_that_was_not_saved(start):
    files = {"night_eds": "macro f() { 1 }; let g = (odds roll d4).at_least; party = [1]"}
    start("night.eds", typed=["macro f() { 2 }; party = [2]"], **files)
    assert start("night.eds", typed=["[f(), g(1) > 0, party[1]]"]) == "[1, true, 2]"


def test_another_file_with_the_same_words_runs_and_a_moved_one_does_not(start, tmp_path):
    start("-e", "let n = 0")
    start("a.eds", typed=["n"], a_eds="n += 1", b_eds="n += 1")
    (tmp_path / "moved").mkdir()
    (tmp_path / "a.eds").rename(tmp_path / "moved/a.eds")
    assert start("moved/a.eds", "b.eds", typed=["n"]) == "2"


def test_a_character_does_not_drift_with_the_variables_or_the_dice(start):
    night = "let n = 4; character a { dex = n }; n = 9; character b { silver = roll d100000; gems = roll d100000 }"
    look = "[a.dex.step, b.silver, b.gems]"
    first = start("night.eds", typed=["b.silver = 3", look], night_eds=night)
    assert start("night.eds", typed=[look]) == first and first.startswith("[4, 3, ")
    assert start("night.eds", typed=[look], night_eds=night.replace("n = 4", "n = 5")).startswith("[5, 3, ")
    assert start("night.eds", "b.silver") == "3"


def test_copies_in_play_take_their_originals_edits(start):
    night = NIGHT + "let band = copies(ork, 2)"
    start("night.eds", typed=[*PLAY, "band[1].armor = 9; band[1].dex = 9"], cast_eds=CAST, night_eds=night)
    look = "[orks[1].armor, orks[1].damage_taken, band[1].armor, band[1].dex.step]"
    assert start("night.eds", typed=[look], cast_eds=CAST.replace("armor = 3", "armor = 4")) == "[4, 5, 4, 9]"


@pytest.mark.parametrize("is_upgraded_first", [False, True])
def test_an_older_state_file_keeps_its_names_and_its_fight(start, tmp_path, is_upgraded_first):
    night = 'include "cast.eds"\nlet gold = 0\nfight thag and pip vs 2 orks\n'
    start("night.eds", typed=["next", *PLAY], cast_eds=CAST, night_eds=night)
    state = json.loads((tmp_path / "n.json").read_text())
    del state["has_run"], state["predates_record"]
    (tmp_path / "n.json").write_text(json.dumps(state | {"version": 2}))
    if is_upgraded_first:
        start("gold")
    for _ in range(2):
        assert start("night.eds", typed=[f"{LOOK} + [new]"], night_eds=night + "let new = 7") == "[50, 0, 5, 1, 1, 7]"


@pytest.mark.parametrize(
    ("before", "played", "after", "look", "expected"),
    [
        ("bow = 9", "a.bow = 10", "bow = 11", "a.bow", "11"),
        ("bow = 9; pd = 1", "a.bow = 10", "bow = 9; pd = 2", "a.bow", "10"),
        ("dex = 5; bow = dex + 1", "a.bow += 1", "dex = 5; bow = dex + 4", "a.bow.step", "9"),
        ("dex = 5; bow = dex + 1", "a.bow += 1", "dex = 6; bow = dex+1", "a.bow.step", "8"),
        ("dex = attribute(13)", "a.dex = 9", "dex = attribute(16)", "a.dex.step", "7"),
        ("dex = attribute(13)", "a.dex = 9", "dex = attribute(13)", "a.dex.step", "9"),
        ("dex = 5", "a.dex = attribute(19)", "dex = 6", '[a.dex.step, has(a, "dex_value")]', "[6, false]"),
        ("dex = 5", "a.dex = 9", "dex = attribute(16)", "a.dex.step", "7"),
        ("dex = 5", "a.armor = 2", "dex = 5; armor = 4", "a.armor", "4"),
        ("armor = 4", "a.armor = 2", "dex = 5", "a.armor", "0"),
        ("damage_taken = 0", "a takes 3", "dex = 5", "a.damage_taken", "3"),
        (
            "bow = talent(5, strain = 1); l = [1]",
            "a.bow = 2; a.l = 3",
            "bow = talent(5, strain = 1); l = [1]",
            "a.bow + a.l",
            "5",
        ),
    ],
)
def test_the_later_change_wins(start, before, played, after, look, expected):
    start("a.eds", played, a_eds=f"character a {{ {before} }}")
    assert start("a.eds", look, a_eds=f"character a {{ {after} }}") == expected


@pytest.mark.parametrize("way", [["-c", "a.eds"], ["-e", 'load "a.eds"'], ["-e", 'include "a.eds"']])
def test_it_wins_however_the_file_is_read(start, way):
    start(*way, "-e", "a.pd = 8; a.md = 8", a_eds="character a { pd = 7; md = 7 }")
    assert start(*way, "-e", "[a.pd, a.md]", a_eds="character a { pd = 9; md = 7 }") == "[9, 8]"
    start("a.pd = 10")
    assert start(*way, "-e", "a.pd") == "10"


def test_set_is_no_edit(start):
    start("-c", "a.eds", "a.pd = 8; a.dex = 9", a_eds="character a { pd = 7; dex = 5 }")
    settings = "--set", "pd=20", "--set", "dex=attribute(16)"
    assert start("-c", "a.eds", *settings, "a.eds", "[a.pd, a.dex.step]") == "[20, 7]"
    assert start("-c", "a.eds", '[a.pd, a.dex.step, has(a, "dex_value")]') == "[8, 9, false]"


def test_two_files_that_define_one_character_are_no_edit(start):
    files = {"a_eds": "character a { karma_points = 5 }", "b_eds": "character a { karma_points = 9 }"}
    start("a.eds", "b.eds", "a.karma_points = 2", **files)
    assert start("a.eds", "b.eds", "a.karma_points") == "2"


def test_undo_takes_an_edit_back(start):
    typed = [
        "character a { pd = 7 }",
        "a.pd = 8",
        "character a { pd = 1 }; character a { pd = 2 }",
        "undo",
        "undo",
        "a.pd",
    ]
    assert start(typed=typed) == "7"
