"""Plays `how deadly`'s batches on every core. Each process gets the game as a state file would hold it."""

import atexit
import json
import multiprocessing.pool
import os
import signal
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache

from edscript.base.errors import Error
from edscript.base.limits import TRUSTED
from edscript.dice.sources import Seeded
from edscript.earthdawn.editions.reading import choose_edition
from edscript.earthdawn.editions.schema import BUILT_IN
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.talk.danger import Ending, play_batch
from edscript.lang.values.items import Items
from edscript.table.session import fresh_run
from edscript.table.version_2 import Decoder, Encoder

_SIDES = "sides"
_FEWEST_BATCHES = 4  # fewer are done before a process has started


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@lru_cache(maxsize=1)
def _game(saved: str) -> tuple[GameRun, Items]:
    state = json.loads(saved)
    edition = state["edition"] if state["edition"] in BUILT_IN else os.path.abspath(state["edition"])
    run = fresh_run(choose_edition(edition, TRUSTED), TRUSTED, Seeded(0))
    decoder = Decoder(run, state, os.getcwd())
    run.top.values, play = decoder.state()
    for key, value in play.items():
        run.journal.set(run.play, key, value)
    run.journal.set(run.play, "stands_in", True)
    run.host = decoder.value(state["host"])
    return run, decoder.value(state[_SIDES])


def _play(job: tuple[str, int]) -> list[Ending] | None:
    """None for a mistake, which the first process then meets by itself, with its place."""
    try:
        run, sides = _game(job[0])
        return run.attempt(lambda run: play_batch(run, sides, job[1]))
    except Error:
        _game.cache_clear()
        return None


@cache
def _pool() -> multiprocessing.pool.Pool:
    # Ctrl-C is for the first process alone. New ones inherit that it is ignored, from their very start.
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        pool = multiprocessing.get_context("spawn").Pool(_cores(), signal.signal, (signal.SIGINT, signal.SIG_IGN))
    finally:
        signal.signal(signal.SIGINT, usual)
    atexit.register(pool.terminate)
    return pool


def spread(run: GameRun, sides: Items, seeds: list[int]) -> Iterator[list[Ending]]:
    """In the order of the seeds, so that the answer does not depend on the number of cores."""
    answers: Iterable[list[Ending] | None] = [None] * len(seeds)
    if _cores() > 1 and len(seeds) >= _FEWEST_BATCHES:
        encoder = Encoder(run, {}, os.getcwd())
        extra = {_SIDES: encoder.value(sides), "host": encoder.value(run.host)}
        saved = json.dumps(encoder.state() | extra)
        with suppress(OSError, ValueError):  # where processes cannot be had, one core will do
            answers = _pool().imap(_play, [(saved, seed) for seed in seeds])
    try:
        for seed, endings in zip(seeds, answers, strict=True):
            yield endings or play_batch(run, sides, seed)
    except BaseException:
        if _pool.cache_info().currsize:
            _pool().terminate()
            _pool.cache_clear()
        raise
