"""`how deadly`."""

import json
import os
import signal
import subprocess
import sys

import model
import pytest
from conftest import COMMAND, ROOT

import edscript

QUESTION = f"how deadly {model.HEROES} heroes vs {model.FOES} foes"
ROOMY = edscript.Limits(work=10**8)


def test_it_agrees_with_a_plain_model():
    source = f"{model.SOURCE}let d = {QUESTION}; [d.careless.win, d.careless.death, d.careless.rounds, d.win]"
    *careless, careful = edscript.evaluate(source, seed=1, limits=ROOMY).value
    for odds, expected in zip(careless, model.means(8_000), strict=True):
        assert abs(odds.mean - expected) < 1.7 * odds.margin
    assert 0.2 < careless[0].chance < careful.chance and max(careless[0].margin, careful.margin) <= 0.03


def test_embedded_it_keeps_to_the_limits_and_changes_nothing():
    game = edscript.Interpreter(seed=1)
    game.run(f"{model.SOURCE}fight hero vs 2 foes; next")
    win = game.run(f"({QUESTION}).win").value
    assert 25 < win.trials < 500 and win.margin > 0.03
    assert game.run("[status.round, len(foes), hero.damage_taken, status.turn != none]").value == [1, 2, 0, True]


def test_a_macro_replaces_a_tactic():
    source = (
        f"{model.SOURCE}macro foe_turn(enemies, swing, harm) {{ }}; let d = {QUESTION}; [d.win.chance, d.death.chance]"
    )
    assert edscript.evaluate(source, seed=1, limits=ROOMY).value == [1, 0]


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="cores cannot be chosen here")
def test_one_seed_gives_one_answer_on_any_number_of_cores(cli):
    spell = "spell spark { damage power to target }; hero.spellcasting = 11; hero.wil = 11; hero.per = 6; foe.md = 5; "
    arguments = "--json", "--seed", 3, "-e", model.SOURCE + spell + "how deadly 2 heroes vs 3 foes"
    one_core = {"preexec_fn": lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})}
    answer = cli(*arguments).stdout
    assert answer == cli(*arguments, **one_core).stdout
    assert json.loads(answer)["value"]["assumes"] == ["spark", "spark"]


def test_ctrl_c_stops_every_process_quietly():
    source = f'{model.SOURCE}say "begun"; repeat 99 {{ {QUESTION} }}'
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    child = subprocess.Popen([*COMMAND, "-e", source], env=os.environ | {"PYTHONUNBUFFERED": "1"}, **options)
    assert [child.stdout.readline()[:5] for _ in range(2)] == ["begun", "How d"]
    os.killpg(child.pid, signal.SIGINT)
    _, errors = child.communicate(timeout=30)  # the pipes only close once the workers are gone
    assert (child.returncode, errors) == (130, "error: Interrupted.\n")


def test_the_work_charged_does_not_depend_on_other_runs():
    """Embedded, it decides how many fights are played. The first run of a process finds no memo made."""
    code = """if True:
        import edscript, sys
        from edscript.earthdawn.workings import danger
        left, play = [], danger.play_batch
        danger.play_batch = lambda run, *details: (left.append(run.fuel), play(run, *details))[1]
        for _ in range(2):
            table = edscript.Interpreter(edition="4e", seed=1, files=sys.argv[1])
            table.run('include "adepts.eds"')
            table.run("kerrit attacks raider given 2, called shot; how deadly party vs 3 raiders")
            print(left)
            left.clear()
    """
    first, second = subprocess.check_output([sys.executable, "-c", code, ROOT / "examples"], text=True).splitlines()
    assert first == second and first.count(",") > 1
