"""No function, sentence or definer does much more than the work that it is charged for."""

import pytest
from charging import PLAIN, calls_made, cases, cost_of, new_game
from conftest import seeds

from edscript.lang.values.definitions import Function, Signature

PARTS = 4
MOST_CALLS = 12  # as a multiple of those of plain sums


@pytest.fixture(scope="module")
def game():
    return new_game(work=8_000)


def is_undercharged(game, source):
    # The first run may have to read a file of the library's.
    bound = MOST_CALLS * cost_of(game, PLAIN, calls_made)
    return cost_of(game, source, calls_made) > bound and cost_of(game, source, calls_made) > bound


@pytest.mark.parametrize("part", seeds(PARTS))
def test_the_work_charged_keeps_up_with_the_calls_made(game, part):
    bound = MOST_CALLS * cost_of(game, PLAIN, calls_made)
    suspects = [source for source in cases(game)[part::PARTS] if cost_of(game, source, calls_made) > bound]
    assert [source[:100] for source in suspects if is_undercharged(game, source)] == []


def test_a_function_that_charges_nothing_is_found(game, monkeypatch):
    def count_for_free(run, items):
        return sum(abs(each) > 0 for each in items.items[:500])

    signature = Signature("count_for_free", ("items",), frozenset(), "")
    monkeypatch.setitem(game.functions, "count_for_free", Function(signature, count_for_free))
    assert is_undercharged(game, "count_for_free(numbers)")
