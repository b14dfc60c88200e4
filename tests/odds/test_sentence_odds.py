"""Exact odds of random sentences, with their talents and effects, against many trials of the same."""

import math
import random

import pytest
from conftest import seeds
from fuzzing import PRELUDE

import edscript

LIMITS = edscript.Limits(work=40_000_000, exact_work=20_000_000)
TRIALS = 400
CAST = (
    PRELUDE
    + """
a.uncon = 25; a.death = 30; a.wt = 8; a.pd = 7; a.wound_balance = 8; b.per = 4
effect thorny { on struck { if hurt and attacker != none and attacker != me { deal 1 to attacker } } }
"""
)
BEFORE = (
    *("a always avoids", "b always avoids", "a goes aggressive", "b goes defensive", "b is thorny"),
    *("b gets +1 armor", "a gets +2 dex", "b is knocked down", "b gets hexed(2) for 2 rounds"),
)
DEEDS = (
    *("a attacks b", "b attacks a", "a attacks b, to knock down", "a attacks b with karma on damage", "b bites a"),
    *("a taunts b", "a uses maneuver on b", "a casts spark at b", "wait 1 round", "b takes step 5", "b takes 4 stun"),
)
QUESTIONS = ("b.damage_taken", "a.damage_taken", "a.wounds + b.wounds", "len(b.effects)", "a.karma_points")


@pytest.mark.parametrize("seed", seeds(16))
def test_trials_agree(seed):
    rng = random.Random(seed)
    game = edscript.Interpreter(edition=rng.choice(("1e", "3e", "4e")), seed=seed, limits=LIMITS)
    game.run(CAST + "; ".join(rng.sample(BEFORE, 2)))
    body = "".join(f"if a.conscious and b.conscious {{ {deed} }}; " for deed in rng.sample(DEEDS, 2))
    body += QUESTIONS[seed % len(QUESTIONS)]
    exact, tried = game.run(f"[odds {{ {body} }}, simulate {TRIALS} {{ {body} }}]").value
    spread = math.sqrt(sum(share * (value - exact.mean) ** 2 for value, share in exact.outcomes) / TRIALS)
    assert tried.mean == pytest.approx(exact.mean, abs=4 * spread + 1e-9)
