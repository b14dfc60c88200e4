"""Finds the entry that a gamemaster's words mean. Only whole words match."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from edscript.base.errors import nearest
from edscript.earthdawn.editions.edition import Edition
from edscript.earthdawn.model.run import GameRun
from edscript.screen.rule.index import index_of, own_rules, words_of
from edscript.screen.rule.topics import written_topics
from edscript.speech.english import root

_FILLERS = """a about an and are at be by can could do does for from get happens how i if in is it long make many me
much my of on or rule rules someone table that the there to we what whats when while who with work works you your far"""
_MOST_WORDS = 8


class Found(NamedTuple):
    names: list[str]  # the best first
    how: str  # "name", "alias" or "guess"


class _Words(NamedTuple):
    """The stems in an entry's names, and in its text."""

    names: list[frozenset[str]]
    text: Counter[str]


def _telling(words: Iterable[str]) -> list[str]:
    fillers = set(_FILLERS.split())
    return [word for word in words if word not in fillers]


@lru_cache(maxsize=8)
def _unspaced(edition: Edition) -> dict[str, Found]:
    """So that "battleaxe" and "knock down" are no mistakes."""
    index = index_of(edition)
    found = {alias.replace(" ", ""): Found([name], "alias") for alias, name in reversed(index.aliases.items())}
    return found | {each.replace(" ", ""): Found([name], "name") for each, name in reversed(index.spellings.items())}


def _by_name(wanted: str, edition: Edition) -> Found | None:
    if wanted in index_of(edition).places:
        return Found([wanted], "name")
    names, word = _unspaced(edition), wanted.replace(" ", "")
    spellings = (word, f"{word}s", word.removesuffix("s"), f"rule{word}") if word else ()
    return next((names[spelling] for spelling in spellings if spelling in names), None)


def _slip_for(run: GameRun, word: str, choices: Iterable[str]) -> str | None:
    """A word inside another is no slip for it: "over" is not "cover"."""
    alike = [each for each in choices if each[:1] == word[:1] and abs(len(each) - len(word)) <= 2]
    run.spend(300 + len(alike) * (5 + len(word)))
    return nearest(word, [each for each in alike if word not in each[1:]], 0.82)


@lru_cache(maxsize=8)
def _entry_words(edition: Edition) -> dict[str, _Words]:
    index = index_of(edition)
    found = {name: _Words([], Counter()) for name in index.places}
    for spelling, name in (*index.spellings.items(), *index.aliases.items()):
        if stems := frozenset(map(root, _telling(spelling.split()))):
            found[name].names.append(stems)
    for name, topic in (*written_topics().items(), *own_rules(edition).items()):
        text = " ".join([topic.get("text", ""), *topic.get("in", {}).values()])
        found[name].text.update(map(root, words_of(text)))
    return found


def _score(stems: set[str], words: _Words) -> float:
    """An entry fits if one of its names is among the words, or if it has all the words."""
    named = {stem for name in words.names for stem in name} & stems
    known = named | {stem for stem in stems if stem in words.text}
    whole_name = max((len(name) for name in words.names if name <= stems), default=0)
    if known != stems and not whole_name:
        return 0
    is_own_name = bool(words.names) and words.names[0] <= stems
    mentions = min(5, sum(words.text[stem] for stem in known))
    return 20 * whole_name + 10 * len(named) + 6 * len(known) + 3 * is_own_name + mentions / 2


def _by_words(run: GameRun, words: list[str], edition: Edition) -> list[str]:
    entries, places = _entry_words(edition), index_of(edition).places
    run.spend(len(entries) * (6 + len(words)))
    stems = set(map(root, words))
    scores = {name: _score(stems, each) for name, each in entries.items()}
    fitting = [name for name, score in scores.items() if score]
    return sorted(fitting, key=lambda name: -scores[name] + 8 * bool(places[name].elsewhere))


def search(run: GameRun, query: str) -> Found | None:
    edition, words = run.play.edition, words_of(query[:200])
    telling = _telling(words)[:_MOST_WORDS]
    if found := _by_name(" ".join(words), edition) or _by_name(" ".join(telling), edition):
        return found
    if not telling:
        return None
    if names := _by_words(run, telling, edition):
        return Found(names, "guess")
    spellings = _unspaced(edition)
    run.spend(len(spellings))
    if meant := _slip_for(run, "".join(telling), spellings):
        return Found(spellings[meant].names, "guess")
    index = index_of(edition)
    vocabulary = sorted({word for name in (*index.spellings, *index.aliases) for word in name.split()})
    run.spend(len(vocabulary) * (1 + len(telling) // 4))
    names = _by_words(run, [_slip_for(run, word, vocabulary) or word for word in telling], edition)
    return Found(names, "guess") if names else None
