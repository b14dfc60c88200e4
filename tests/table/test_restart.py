"""A restart between any two lines changes nothing."""

import random

import pytest
from conftest import seeds
from fuzzing import PRELUDE, program, table_talk

import edscript
from edscript.base.errors import Source
from edscript.dice.sources import Seeded
from edscript.earthdawn.editions.reading import built_in
from edscript.lang.interp.files import Files
from edscript.lang.script import Script
from edscript.table.session import REGISTRY, Session
from edscript.table.state_file import StateFile

LIMITS = edscript.Limits(work=300_000)
LOOK = "[a, b, cs]; status; [n, l, r]; kept; (roll step 8 + armor).step; b avoids; f; t; r.total"


def answers(lines, path):
    """With a path, each line is run by a session that knows nothing but that file."""
    session, said = None, []
    for number, line in enumerate(lines):
        if path or not session:
            session = Session(built_in("4e"), LIMITS, Seeded(0), Files())
        state = path and StateFile(str(path), print)
        if state:
            state.refresh(session.begin(), None)
        entries = []
        session.chance = Seeded(number)
        run = session.begin(entries.append)
        try:
            view = session.attempt(run, Script(REGISTRY, Source(line), LIMITS).run)
            said.append(edscript.Outcome(view, entries, 0, run.play.edition).to_dict())
        except edscript.Error as error:
            said.append(error.message if error.kind != "limit" else "a limit")
        if state:
            state.save(session.begin())
    return said


@pytest.mark.parametrize("seed", seeds(25))
def test_a_restart_changes_nothing(seed, tmp_path):
    rng = random.Random(seed)
    lines = [PRELUDE + "let armor = b.armor; let kept = deal 30 to cs[1]", "fight a vs b and 2 bs"]
    lines += ["b.taunt = rank(1); a.dodge += 1; attack a vs b given [9, 3]; attack b vs a given [12, 3]"] * (seed % 2)
    lines += [table_talk(rng) if rng.random() < 0.7 else program(rng, 1) for _ in range(14)]
    lines += LOOK.split("; ")
    unbroken = answers(lines, None)
    assert sum(isinstance(answer, dict) for answer in unbroken) > 8
    for line, restarted, expected in zip(lines, answers(lines, tmp_path / "night.json"), unbroken, strict=True):
        assert restarted == expected, line


def test_a_restart_keeps_the_count_of_failed_reactions(tmp_path):
    lines = [
        "character a { dex = 5; attack = 9; damage = 9 }",
        "character b { dex = 5; pd = 5; uncon = 90; death = 99; wt = 50; avoid_blow = rank(2) }",
        "fight a vs b; next round given a 9, b 1",
        *["a attacks b given [9, 9]", "b avoids given 1"] * 2,
        "b always avoids",
        "a attacks b given [9, 20]",
        "b.damage_taken",
    ]
    restarted = answers(lines, tmp_path / "night.json")
    assert restarted == answers(lines, None)
    assert restarted[-1]["value"] == 40
