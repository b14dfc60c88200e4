"""The one lookup behind `help` and `rule`: the rules, effects and spells that some words lead to."""

import re
from typing import NamedTuple

from edscript.base.text import to_name
from edscript.earthdawn.model.run import GameRun
from edscript.lang.interp.nodes.names import definition
from edscript.lang.interp.nodes.rules import RULES
from edscript.lang.values.definitions import Macro
from edscript.speech.patterns import ANY_SLOT, END, Slot, Word, shape
from edscript.speech.rulebook import Rulebook, Wording, name_of, rulebook, spoken, usage_of


class Entry(NamedTuple):
    """What has a page of help."""

    definition: Macro  # Its comment explains it.
    rule: Macro  # This is the same, except for a `wording`.
    usage: str


class Found(NamedTuple):
    entry: Entry
    distance: float  # How many words it needs beside those that were asked for.


class _Index(NamedTuple):
    entries: dict[Wording, Entry]  # Only those in force, and a script's own first.
    by_stem: dict[str, list[Wording]]
    by_name: dict[str, Macro]  # Without the rules whose every wording a script has replaced.


def title_of(found: Macro) -> str:
    is_said = found.word in RULES or found.about.wordings
    return usage_of(found) if is_said else f"{found.word} {usage_of(found)}"


def _entry_for(book: Rulebook, wording: Wording) -> Entry:
    """A wording that only says the same in other words shares its rule's entry."""
    rule = book.rules.get(name_of(wording.rule), wording.rule)
    if wording.definition is not wording.rule:
        return Entry(wording.definition, rule, spoken(wording.pattern))
    is_its_own = rule.word == "action" and not wording.is_usual and (wording.says.options or wording.says.settings)
    return Entry(rule, rule, spoken(wording.pattern) if is_its_own else usage_of(rule))


def _index(run: GameRun) -> _Index:
    book = rulebook(run)
    if "help" not in book.memo:
        index = _Index({}, {}, {name: rule for name, rule in book.rules.items() if not rule.about.wordings})
        # The library's index is free, as the library is. A script's is made anew after each of its definitions.
        run.spend(len(book.wordings()) * (60 + len(book.own)) if book.library else 0)
        for wording in book.wordings():
            if not book.is_replaced(wording, wording.pattern.shortest()):
                index.entries[wording] = entry = _entry_for(book, wording)
                index.by_name.update({name: entry.rule} if (name := name_of(entry.rule)) else {})
                words = (place for place in wording.pattern.places if isinstance(place, Word))
                for word_stem in {each for word in words for each in word.by_stem}:
                    index.by_stem.setdefault(word_stem, []).append(wording)
        book.memo["help"] = index
    found: _Index = book.memo["help"]
    return found


def entries_in_force(run: GameRun) -> list[Entry]:
    """One for each definition that can be said, a script's own first."""
    entries, first = _index(run).entries, dict[Macro, Entry]()
    run.spend(4 * len(entries))
    for entry in entries.values():
        first.setdefault(entry.definition, entry)
    return [*first.values()]


def _distance(wording: Wording, wanted: tuple[str, ...]) -> float | None:
    """How many words the wording needs beside these; or None if it does not have them in this order."""
    pattern = wording.pattern
    reached = {*range(len(pattern.places))}
    for word in wanted:
        fitting = [at for at in reached if isinstance(part := pattern.places[at], Word) and word in part.by_stem]
        if not fitting:
            return None
        ahead = {each for at in fitting for each in pattern.following[at]} - {END}
        past_a_slot = {each for at in ahead if isinstance(pattern.places[at], Slot) for each in pattern.following[at]}
        reached = (ahead | past_a_slot) - {END}
    shortest = [word for word in shape(pattern.shortest()) if word != ANY_SLOT]
    begins_so = wording.is_usual and tuple(shortest[: len(wanted)]) == wanted
    return sum(word not in wanted for word in shortest) - 0.5 * begins_so


def definitions_called(run: GameRun, words: str) -> list[Found]:
    """Those that have these words as their name or in a wording, the best first and each only once."""
    index, name = _index(run), to_name(words[:200])
    wanted = shape(tuple(re.findall(r"[^\W_]+", words[:200])))
    candidates = index.by_stem.get(wanted[0], []) if wanted else []
    run.spend(100 + sum(20 + len(each.pattern.places) * (2 + len(wanted)) for each in candidates))
    distances = ((index.entries[each], _distance(each, wanted)) for each in candidates)
    worded = sorted((Found(entry, far) for entry, far in distances if far is not None), key=lambda each: each.distance)
    named = [definition(run, word, name) for word in ("effect", "spell", "trait")] + [index.by_name.get(name)]
    best: dict[Macro, Found] = {}
    for found in (*(Found(Entry(each, each, usage_of(each)), -1) for each in named if each), *worded):
        best.setdefault(found.entry.definition, found)
    return [*best.values()]
