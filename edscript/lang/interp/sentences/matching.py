"""Which actions a sentence could be, going by its words alone. What stands in their slots is read later."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any, NamedTuple, cast

from edscript.base.errors import Error
from edscript.base.limits import Budget
from edscript.lang.interp.run import Run
from edscript.lang.interp.sentences.patterns import ARTICLES, Form, Pattern, Slot, read_pattern, shape, stem
from edscript.lang.syntax import tree
from edscript.lang.syntax.scanner import QUOTES
from edscript.lang.values.definitions import Function, Macro

_WIDEST_SLOT = 40
_LONGEST = 200  # pieces
_WIDEST_OPTION = 5  # words, where no comma marks it off
_FILLERS = frozenset((
    "please", "now", "ok", "okay", "so", "then", "also", "just", "both", "all", "still", "more", "yet",
    "his", "her", "their", "he", "she", "they", "its",
))  # fmt: skip
_OBJECTS = frozenset(("him", "her", "it", "them"))
_PARTICLES = frozenset(("down", "over", "out"))
_AFTER_AN_OBJECT = frozenset((None, ",", "and", "for", "by", "with", "using", "given", "rolled"))
_BEFORE_TO = frozenset(("tries", "try", "wants", "attempts", "going", "decides"))  # `tries to avoid` is `avoids`
_JOINTS = (",", "and")
_PREPOSITIONS = ("with", "using")  # `with called shot` is `called shot`


class Action(NamedTuple):
    word: str  # action, reaction or option
    pattern: Pattern
    target: Macro | Function


class Reading(NamedTuple):
    """One form of one action, and the pieces that would fill each of its slots."""

    action: Action
    form: Form
    slots: tuple[tuple[Slot, tuple[int, ...]], ...]
    looseness: int  # how many words it takes as free text


class Attempt(NamedTuple):
    """The sentence cut into its head and the options that follow it."""

    heads: list[Reading]
    options: list[tuple[tuple[int, ...], list[Reading]]]
    is_lenient: bool = False  # it passes over a filler or supplies a comma, so its failures explain nothing


class Phrasebook:
    """Actions by the first word of each form. `earlier` has those that these may replace."""

    def __init__(self, actions: Iterable[Action], earlier: "Phrasebook | None" = None) -> None:
        self.earlier = earlier
        self.forms: dict[tuple[bool, tuple[str, ...]], list[tuple[Action, Form]]] = {}
        for action in actions:
            for form in action.pattern.forms:
                key = action.word == "option", shape(form)
                # The library tells forms of one shape apart by their slots' types. A script's replaces them all.
                self.forms[key] = [*(self.forms.get(key, ()) if earlier is None else ()), (action, form)]
        self._by_word: dict[tuple[bool, str], list[tuple[bool, tuple[str, ...]]]] = {}
        for key in self.forms:
            self._by_word.setdefault((key[0], next((word for word in key[1] if word != "{}"), "")), []).append(key)

    def with_any_of(self, stems: Iterable[str], *, options: bool) -> list[tuple[Action, Form]]:
        keys = [key for word in dict.fromkeys(("", *stems)) for key in self._by_word.get((options, word), ())]
        found = [each for key in keys for each in self.forms[key]]
        inherited = self.earlier.with_any_of(stems, options=options) if self.earlier else []
        return found + [each for each in inherited if (options, shape(each[1])) not in self.forms]

    def of_shape(self, wanted: tuple[str, ...]) -> list[tuple[Action, Form]]:
        return self.forms.get((False, wanted)) or (self.earlier.of_shape(wanted) if self.earlier else [])

    def every_form(self) -> Iterator[tuple[Action, Form]]:
        """A script's own come first."""
        yield from chain.from_iterable(self.forms.values())
        for key, forms in self.earlier.forms.items() if self.earlier else ():
            yield from forms if key not in self.forms else ()


def actions_among(definitions: Mapping[str, Macro]) -> list[Action]:
    nodes = ((macro.node, macro) for macro in definitions.values())
    return [
        Action(node.word, read_pattern(node.name.name), macro)
        for node, macro in nodes
        if isinstance(node, tree.Definition) and is_pattern(node.name)
    ]


def is_pattern(name: tree.Name) -> bool:
    return name.span[0].text[name.span[1]] in QUOTES


def phrasebook(run: Run) -> Phrasebook:
    """The actions in force."""
    library, definitions = run.registry.game.library(run), run.play.definitions
    base: Phrasebook = library.phrasebook
    if not definitions:
        return base
    known = run.phrasebook
    if known is None or known[0] is not definitions or known[1].earlier is not base:
        own = actions_among(definitions)
        run.spend(len(definitions) + sum(10 * len(action.pattern.forms) for action in own))
        run.phrasebook = known = definitions, Phrasebook(own, base)
    return cast(Phrasebook, known[1])


def _fits(budget: Budget, form: Form, places: Sequence[int], stems: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """Each way to fill the form's slots with all of these pieces."""
    budget.spend(2 + len(places) // 8)
    if not form or not places:
        yield from [()] * (not places and not shape(form))
        return
    first, rest = form[0], form[1:]
    if isinstance(first, Slot):
        for width in range(1 if rest else len(places), min(len(places), _WIDEST_SLOT) + 1):
            for others in _fits(budget, rest, places[width:], stems):
                yield ((first, tuple(places[:width])), *others)
    elif first in ARTICLES:
        yield from _fits(budget, rest, places, stems)
    else:
        skipped = stems[places[0]] in _ARTICLE_STEMS and len(places) > 1 and (places[0] > 0 or stems[0] == "th")
        if stems[places[skipped]] == stem(first):
            yield from _fits(budget, rest, places[skipped + 1 :], stems)


_ARTICLE_STEMS = frozenset(map(stem, ARTICLES))


def readings(
    budget: Budget, book: Phrasebook, places: Sequence[int], stems: Sequence[str], *, options: bool
) -> list[Reading]:
    found = []
    for action, form in book.with_any_of([stems[at] for at in places], options=options):
        has_actor = (
            isinstance(form[0], Slot) and form[0].name == "me" and isinstance(form[-1 if len(form) == 1 else 1], str)
        )
        for said in (form, form[1:]) if has_actor else (form,):
            for slots in _fits(budget, said, places, stems):
                looseness = sum(len(filled) for slot, filled in slots if slot.type == "words")
                found.append(Reading(action, form, slots, looseness))
    return sorted(found, key=lambda reading: reading.looseness)


def stems_of(pieces: Sequence[tree.Node]) -> list[str]:
    """A whole number is a word too, so that a pattern can hold one. Any other value matches no word."""
    numbers = (
        str(each.value).lower() if isinstance(each, tree.Constant) and isinstance(each.value, int) else "?"
        for each in pieces
    )
    return [stem(tree.word_of(piece) or number) for piece, number in zip(pieces, numbers, strict=True)]


def _is_filler(words: Sequence[str | None], at: int) -> bool:
    """The pronoun of `knock him down` or `draws her bow` can go. Without that of `heal her 5`, another would heal."""
    following = words[at + 1] if at + 1 < len(words) else None
    if words[at] in _OBJECTS and following in _PARTICLES | _AFTER_AN_OBJECT:
        return following in _PARTICLES
    return words[at] in _FILLERS


def attempts(run: Run, pieces: Sequence[tree.Node]) -> list[Attempt]:
    """The sentence as it stands comes first, and of those the longest head."""
    if len(pieces) > _LONGEST:
        raise Error("limit", f"A sentence can have at most {_LONGEST} words.", "Say it in several.")
    cutter, every = _Cutter(run, pieces), [*range(len(pieces))]
    words = cutter.words
    tries = [at for at in every[:-1] if words[at] in _BEFORE_TO and words[at + 1] == "to"]
    kept = [at for at in every if not _is_filler(words, at) and at not in tries and at - 1 not in tries]
    lenient = cutter.attempts(kept) if every != kept != [] else []
    for places in (every, kept) if every != kept else (every,):
        for at in places[2:][-_WIDEST_OPTION * 2 :] if len(pieces) < _WIDEST_SLOT else ():
            lenient += cutter.attempts(places, at)
    return _worded_first(cutter.attempts(every)) + [each._replace(is_lenient=True) for each in _worded_first(lenient)]


def _worded_first(possible: list[Attempt]) -> list[Attempt]:
    """A form made of slots alone fits nearly anything, so it is only tried when those with words have failed."""
    parted = (
        attempt._replace(heads=[each for each in attempt.heads if _has_a_word(each) is wanted])
        for wanted in (True, False)
        for attempt in possible
    )
    return [attempt for attempt in parted if attempt.heads]


def _has_a_word(reading: Reading) -> bool:
    return any(isinstance(each, str) for each in reading.form)


class _Cutter:
    def __init__(self, run: Run, pieces: Sequence[tree.Node]) -> None:
        self.run = run
        self.book = phrasebook(run)
        self.stems = stems_of(pieces)
        self.words = [tree.word_of(piece) for piece in pieces]
        self._read = cache(self._readings)

    def _readings(self, places: tuple[int, ...], options: bool) -> list[Reading]:
        return readings(self.run, self.book, places, self.stems, options=options)

    def _as_option(self, part: tuple[int, ...]) -> tuple[tuple[int, ...], list[Reading]]:
        part = part[self.words[part[0]] in _JOINTS :]
        found = self._read(part, True) if part else []
        if part[1:] and self.words[part[0]] in _PREPOSITIONS:
            found = sorted(found + self._read(part[1:], True), key=lambda reading: reading.looseness)
        return part, found

    def attempts(self, places: list[int], comma_before: int | None = None) -> list[Attempt]:
        words, clauses = self.words, self.run.registry.clauses
        cuts = [at for at in places[1:] if words[at] in _JOINTS or (words[at] in clauses and words[at] != "karma")]
        if comma_before in cuts:
            return []
        parts = [[places[0]]]
        for at in places[1:]:
            parts += [[]] if at in cuts or at == comma_before else []
            parts[-1].append(at)
        for at in range(len(parts) - 2, 0, -1):
            # An option may have a clause's word among its own: `attack to stun`, `grab and bite`.
            whole, first = parts[at] + parts[at + 1], parts[at + 1][0]
            joined = self._as_option(tuple(whole))[1] if first in cuts else []
            if any(words[first] in each.form[1:] and not each.looseness for each in joined):
                parts[at : at + 2] = [whole]
        options = [self._as_option(tuple(part)) for part in parts[1:]]
        if any(part[:1] == (comma_before,) and all(each.looseness for each in found) for part, found in options):
            return []
        splits = [([*chain(*parts[: count + 1])], options[count:]) for count in range(len(options), -1, -1)]
        # `tests awareness with karma vs 9`: an option may also stand inside the head.
        is_option = [any(not each.looseness and each.form[0] in clauses for each in found) for _, found in options]
        if any(is_option) and not all(is_option[is_option.index(True) :]):
            head = [*chain(parts[0], *(part for part, taken in zip(parts[1:], is_option, strict=True) if not taken))]
            splits.append((head, [option for option, taken in zip(options, is_option, strict=True) if taken]))
        found = [(self._read(tuple(head), False), rest) for head, rest in splits if comma_before not in head]
        return [Attempt(heads, [option for option in rest if option[0]]) for heads, rest in found if heads]


def has_words(possible: list[Attempt]) -> bool:
    """Whether some action's own words are in the sentence."""
    return any(_has_a_word(reading) for attempt in possible for reading in attempt.heads)
