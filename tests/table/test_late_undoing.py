"""`undo line N`."""

import random

import pytest
from conftest import ROOT, seeds

from edscript import Error, Interpreter

CAST = (ROOT / "tests/library/cast.eds").read_text(encoding="utf-8")
STATE = "[ada.damage_taken, ada.wounds, ada.karma_points, brute.damage_taken, ada.effects, brute.effects]"


def played(*lines):
    """The first of the lines is number 2."""
    table = Interpreter(edition="4e", seed=1)
    for line in (CAST + "ada.uncon = 500; ada.death = 500; ada.karma_max = 12; let gold = 1; duel()", *lines):
        table.run(line)
    return table


def test_it_keeps_what_came_after_and_names_what_rested_on_it():
    table = played("ada takes 14", "mira takes 5", "ada attacks brute given 2", "ada takes 8")
    answer = str(table.run("undo line 2"))
    assert table.run("[ada.damage_taken, ada.wounds, mira.damage_taken]").value == [5, 0, 3]
    assert "4 (`ada attacks brute given 2`)" in answer and "5 (`ada takes 8`)" in answer and "mira" not in answer


def test_it_can_be_undone_but_not_done_twice():
    table = played("ada takes 8", "ada takes 9", "undo line 2")
    with pytest.raises(Error, match="already undone"):
        table.run("undo line 2")
    table.run("undo")
    assert table.run("ada.damage_taken").value == 11


@pytest.mark.parametrize(
    "lines",
    [
        ("ada takes 8", "ada has 20 damage"),
        ("ada takes 8", "ada heals 9"),
        ("next", "next"),
        ("gold = 2", "gold += 1"),
        ("ada.armor = 9", "ada.armor = 7"),
        ("add 2 brutes", "ada takes 5"),
        ("ada gets +2 armor", "ada gets +2 armor for 2 rounds"),
    ],
)
def test_it_refuses_where_it_would_guess(lines):
    table = played(*lines)
    saved = table.save()
    with pytest.raises(Error, match=r"line 3 \(.*\) builds on that"):
        table.run("undo line 2")
    assert table.save() == saved


def test_it_says_what_is_restored_in_the_dark():
    assert "Now Ada has 0 of 500 damage." in str(played("ada takes 8", "it is dark").run("undo line 2"))


def test_a_line_that_is_not_there():
    with pytest.raises(Error, match="no line 9"):
        played().run("undo line 9")


@pytest.mark.parametrize("seed", seeds(200))
def test_it_gives_the_game_without_that_line_or_refuses(seed):
    rng = random.Random(seed)
    forms = (
        *("{who} takes {n}", "{who} takes {n}", "ada takes {n} strain", "{who} heals {n}", "{who} has {n} damage"),
        *("ada spends 1 karma", "ada gets 2 karma", "ada has no wounds", "{who} gets +{n} initiative for 2 rounds"),
        *(
            "{who} is harried for 2 rounds",
            "{who} is harried",
            "{who} is not harried",
            "wait 1 round",
            "ada loses all effects",
        ),
    )
    lines = [
        "end fight",
        *(rng.choice(forms).format(who=rng.choice(("ada", "ada", "brute")), n=rng.randint(4, 8)) for _ in range(5)),
    ]
    table = played(*lines)
    history = table.run("history").events[2:]
    chosen = rng.choice(history)
    try:
        table.run(f"undo line {chosen.number}")
    except Error as error:
        assert "builds on that" in error.message or "changed nothing" in error.message
        return
    without = played("end fight", *(each.line for each in history if each is not chosen))
    ours, theirs = (each.run(STATE).value for each in (table, without))
    assert ours[:4] == theirs[:4] and [*map(set, ours[4:])] == [*map(set, theirs[4:])], (lines, chosen.line)


@pytest.mark.parametrize(
    ("line", "left"), [("take that back", 3), ("Scratch that.", 3), ("please undo", 3), ("undo the last 2 lines", 1)]
)
def test_other_ways_to_say_undo(line, left):
    game = Interpreter()
    for each in ("let n = 1", "n += 2", "n += 4", line):
        game.run(each)
    assert game.run("n").value == left


def test_a_purchase_is_taken_back_and_a_later_one_stays():
    table = played("ada gets 50 silver", "ada buys rope for 15 silver", "ada buys a lamp for 5 silver")
    assert "Now Ada's silver is 45 and Ada carries lamp." in str(table.run("undo line 3"))
    assert table.run("[ada.silver, ada.equipment]").value == [45, ["lamp"]]


@pytest.mark.parametrize("later", ["ada buys 2 ropes for 5 silver", "ada has 7 silver", "ada drops the rope"])
def test_a_purchase_that_a_later_line_builds_on_stays(later):
    table = played("ada gets 50 silver", "ada buys rope for 15 silver", later)
    with pytest.raises(Error, match="builds on that"):
        table.run("undo line 3")


def test_a_restored_game_does_not_use_its_numbers_again():
    table = Interpreter.restore(played("ada takes 8", "ada takes 9", "ada takes 10").save())
    with pytest.raises(Error, match="only goes back to line 4"):
        table.run("undo line 2")
    table.run("undo")
    table.run("ada takes 11")
    assert str(table.run("history")).strip() == "4. ada takes 11"


def test_a_loss_stays_when_a_later_line_has_counted_that_thing_anew():
    table = played("ada gets a rope", "ada drops the rope", "ada has 2 ropes")
    with pytest.raises(Error, match="builds on that"):
        table.run("undo line 3")
    assert table.run("ada.equipment").value == ["2 ropes"]
