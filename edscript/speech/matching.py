"""The one matcher: which wordings a sentence's words could be, whole or begun. `hearing` reads their slots."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, compress, pairwise
from typing import Any, NamedTuple, cast

from edscript.base.errors import Error
from edscript.lang.interp.run import Run
from edscript.lang.syntax import tree
from edscript.lang.values.definitions import Macro
from edscript.speech.english import ARTICLES, FUNCTION_WORDS, JOINTS, PREPOSITIONS, stem, without_fillers
from edscript.speech.patterns import END, Form, Slot, Word
from edscript.speech.rulebook import Rulebook, Wording, rulebook

Places = tuple[int, ...]  # The numbers of some pieces of a sentence.

# These stand for a value, and for a whole number and a word that no pattern has.
VALUE, OTHER_NUMBER, OTHER_WORD = "0000", "0001", "?"
_MOST_JOINED = 4  # parts of one option, as in `with 2 extra threads | for effect | and | targets`
_LONGEST = 200  # pieces
_WIDEST_SLOT = 40
_WIDEST_OPTION = 5  # words, where no comma marks it off
_WIDEST_BEGUN = 3  # words of a slot that is still being typed
_MOST_STEPS = 60_000
_MOST_REMEMBERED = 2_000  # sentences, each of at most as many steps. A script's own rules keep fewer.
_ARTICLE_STEMS = frozenset(map(stem, ARTICLES))


class Reading(NamedTuple):
    """One way through one wording, and the pieces that would fill each of its slots."""

    wording: Wording
    form: Form
    slots: tuple[tuple[Slot, Places], ...]
    looseness: int = 0  # How many words it takes as free text.

    @property
    def has_a_word(self) -> bool:
        return any(isinstance(each, str) for each in self.form)


class Opening(NamedTuple):
    """A reading of a sentence that is not finished, and a place of its pattern that can come next."""

    reading: Reading
    place: int
    begun: Places  # The pieces that already stand in that place, if it is a slot.
    is_shortest: bool  # Whether it is on the shortest way to the pattern's end.


class Option(NamedTuple):
    places: Places
    readings: list[Reading]


class Attempt(NamedTuple):
    """The sentence cut into its head and the options that follow it."""

    heads: list[Reading]
    options: list[Option]
    is_lenient: bool = False  # It passes over a filler or supplies a comma, so its failures explain nothing.


def outline_of(pieces: Sequence[tree.Node]) -> tuple[str, ...]:
    """A whole number is a word too, so that a pattern can hold one."""
    if len(pieces) > _LONGEST:
        raise Error("limit", f"A sentence can have at most {_LONGEST} words.", "Say it in several.")
    numbers = (each.value if isinstance(each, tree.Constant) else None for each in pieces)
    spelt = (str(number).lower() if isinstance(number, int) else VALUE for number in numbers)
    return tuple([tree.word_of(piece) or other for piece, other in zip(pieces, spelt, strict=True)])


class Matcher:
    """For one sentence. With `fits`, it leaves a way as soon as a slot cannot hold its pieces."""

    def __init__(
        self, run: Run, book: Rulebook, words: Sequence[str], fits: Callable[[str, Places], bool] | None = None
    ) -> None:
        self.book = book
        self.words = words
        self.stems = [stem(word) for word in words]
        self.fits = fits
        self.steps = 0
        self.is_clause = run.registry.words.begins_a_clause
        self._types: Mapping[str, Any] = run.registry.game.talk().slots
        self._fitting: dict[tuple[str, Places], list[int]] = {}
        self._known: dict[tuple[Places, bool], list[Reading]] = {}

    def readings(self, places: Places, *, options: bool) -> list[Reading]:
        """All the ways to read exactly these pieces, the most exact first."""
        if (places, options) not in self._known:
            stems = {self.stems[at] for at in places}
            candidates = self.book.with_any_of([*stems], options=options)
            wordings = [each for each in candidates if not any(map(stems.isdisjoint, each.pattern.needed_words))]
            found = [each for wording in wordings for each in self._walk(wording, places, None)]
            kept = [self._rated(each) for each in found if not self.book.is_replaced(each.wording, each.form)]
            self.steps += len(places) + len(candidates) // 2 + len(found) * (2 + len(wordings) // 4)
            self._known[places, options] = sorted(kept, key=lambda reading: reading.looseness)
        return self._known[places, options]

    def openings(self, places: Places, begun: str, *, options: bool) -> list[Opening]:
        """The ways to go on after these pieces. It may leave out those that cannot go on with `begun`."""
        found: list[Opening] = []
        for wording in self._that_could_begin(places, begun, options=options):
            self._walk(wording, places, found)
        return found

    def _that_could_begin(self, places: Places, begun: str, *, options: bool) -> list[Wording]:
        """A wording whose first word is not among the pieces must have them all in the slots before that word."""
        with_a_word = set(self.book.with_any_of([self.stems[at] for at in places], options=options))

        @cache
        def holds_them_all(kinds: tuple[str, ...]) -> bool:
            return not places or bool(kinds[1:]) or (bool(kinds) and len(places) in self._widths(kinds[0], places))

        found, have_a_wording = [], set[tuple[str, ...]]([()])
        for wording in (each for each in self.book.wordings() if each.is_option is options):
            kinds = wording.pattern.leading_slots
            may_go_on = not begun or bool(kinds[1:]) or begun[0] in wording.pattern.initials
            if wording in with_a_word or (may_go_on and holds_them_all(kinds)):
                found.append(wording)
            elif kinds not in have_a_wording and len(places) <= _WIDEST_BEGUN:
                # What is typed can only be the beginning of a name, and one usual wording is enough to finish that.
                found.append(wording)
                have_a_wording |= {kinds} if wording.is_usual and not wording.rule.about.needs else set()
        return found

    def _rated(self, reading: Reading) -> Reading:
        kinds = ((self._types.get(slot.type), places) for slot, places in reading.slots)
        return reading._replace(looseness=sum(len(places) for kind, places in kinds if kind and kind.is_free_text))

    def _walk(self, wording: Wording, places: Places, openings: list[Opening] | None) -> list[Reading]:
        pattern, found = wording.pattern, []
        # Each way has the places that can come next, the pieces that are left, and what it has read so far.
        ways: list[tuple[Places, Places, Reading]] = [(pattern.first, places, Reading(wording, (), ()))]
        ways[:0] = _without_the_actor(wording, places)
        while ways:
            choices, left, so_far = ways.pop()
            further: list[tuple[Places, Places, Reading]] = []
            for place in choices:
                if place == END:
                    found += [] if left else [so_far]
                    continue
                part, following = pattern.places[place], pattern.following[place]
                if openings is not None and len(left) <= (_WIDEST_BEGUN if type(part) is Slot else 0):
                    openings.append(Opening(so_far, place, left, place == choices[-1]))
                if type(part) is Slot:
                    further += [(following, *each) for each in self._fill(part, following, left, so_far)]
                elif left and (taken := self._take(cast(Word, part), left)):
                    further.append((following, taken[1], Reading(wording, (*so_far.form, taken[0]), so_far.slots)))
            ways += reversed(further)
            self.steps += len(choices) + 2 * len(further)
            if self.steps > _MOST_STEPS:
                hint = "Say it in fewer words, or put words between the slots of the pattern."
                raise Error("limit", "This sentence can be read in too many ways.", hint)
        return found

    def _take(self, word: Word, left: Places) -> tuple[str, Places] | None:
        """An article may stand before any word, but `a` at the start is more likely a name."""
        first = self.stems[left[0]]
        skips = first in _ARTICLE_STEMS and len(left) > 1 and (left[0] > 0 or self.words[0] == "the")
        said = word.by_stem.get(self.stems[left[skips]])
        return None if said is None else (said, left[skips + 1 :])

    def _fill(self, slot: Slot, following: Places, left: Places, so_far: Reading) -> Iterator[tuple[Places, Reading]]:
        places = so_far.wording.pattern.places
        following_parts = [places[each] for each in following if each != END]
        words = [part for part in following_parts if type(part) is Word]
        for width in self._widths(slot.type, left):
            filling, rest = left[:width], left[width:]
            self.steps += 1
            if not (rest and len(words) == len(following_parts)) or any(self._take(word, rest) for word in words):
                yield rest, Reading(so_far.wording, (*so_far.form, slot), (*so_far.slots, (slot, filling)))

    def _widths(self, kind: str, left: Places) -> Sequence[int]:
        """How many of these pieces a slot could hold. Hundreds of wordings begin with the same kind of slot."""
        if (kind, left) not in self._fitting:
            every = range(1, min(len(left), _WIDEST_SLOT) + 1)
            if kind in self._types and self._types[kind].is_a_name:
                every = every[: next((n for n in every[:-1] if self._follows_a_word(left[n], left[n - 1])), None)]
            self._fitting[kind, left] = [width for width in every if not self.fits or self.fits(kind, left[:width])]
        return self._fitting[kind, left]

    def _follows_a_word(self, at: int, before: int) -> bool:
        """Whether the piece is a value that cannot be one more name in a list."""
        return self.words[at] == VALUE and self.words[before] not in (*JOINTS, *ARTICLES)

    def as_option(self, part: Places) -> Option:
        part = part[self.words[part[0]] in JOINTS :]
        found = self.readings(part, options=True) if part else []
        if part[1:] and self.words[part[0]] in PREPOSITIONS:
            found = sorted(found + self.readings(part[1:], options=True), key=lambda reading: reading.looseness)
        return Option(part, found)

    def begins_an_option(self, at: int) -> bool:
        return self.words[at] in JOINTS or self.is_clause(self.words[at])

    def _parts(self, places: Places, comma_before: int | None, first_option: int) -> list[Places]:
        """The pieces, cut wherever an option could begin."""
        starts = [n for n, at in enumerate(places) if not n or at == comma_before or self.begins_an_option(at)]
        parts = [places[start:end] for start, end in pairwise([*starts, len(places)])]
        for n in range(len(parts) - 2, first_option - 1, -1):
            # An option may have a clause's word among its own: `attack to stun`, `grab and bite`.
            for end in range(min(n + _MOST_JOINED, len(parts)), n + 1, -1):
                whole, cuts = tuple(chain(*parts[n:end])), [part[0] for part in parts[n + 1 : end]]
                joined = self.as_option(whole).readings if comma_before not in cuts else []
                if any(all(self.words[at] in each.form[1:] for at in cuts) and not each.looseness for each in joined):
                    parts[n:end] = [whole]
                    break
        return parts

    def _cuts(self, places: Places, comma_before: int | None = None) -> list[Attempt]:
        """Each way to cut the pieces into a head and options, the longest head first."""
        parts = self._parts(places, comma_before, 1)
        options = [self.as_option(part) for part in parts[1:]]
        if any(each.places[:1] == (comma_before,) and all(one.looseness for one in each.readings) for each in options):
            return []
        cuts = [(parts[: count + 1], options[count:]) for count in range(len(options), -1, -1)]
        # An option may also stand inside the head: `tests awareness with karma vs 9`.
        inner = [any(not one.looseness and self._is_a_clause(one) for one in each.readings) for each in options]
        if any(inner) and not all(inner[inner.index(True) :]):
            head = [parts[0], *compress(parts[1:], (not is_inner for is_inner in inner))]
            cuts.append((head, [*compress(options, inner)]))
        heads = ((tuple(chain(*head)), rest) for head, rest in cuts)
        found = [(self.readings(head, options=False), rest) for head, rest in heads if comma_before not in head]
        return [Attempt(readings, [each for each in rest if each.places]) for readings, rest in found if readings]

    def _is_a_clause(self, reading: Reading) -> bool:
        return isinstance(first := reading.form[0], str) and self.is_clause(first)

    def _selections(self) -> list[Places]:
        """All the pieces, and then those that are no fillers."""
        return [*filter(None, dict.fromkeys((tuple(range(len(self.words))), without_fillers(self.words))))]

    def attempts(self) -> list[Attempt]:
        """The sentence as it stands comes first."""
        every, *others = selections = self._selections()
        lenient = [each for places in others for each in self._cuts(places)]
        for places in selections if len(every) < _WIDEST_SLOT else ():
            for at in places[2:][-_WIDEST_OPTION * 2 :]:
                lenient += [] if self.begins_an_option(at) else self._cuts(places, at)
        return _worded_first(self._cuts(every)) + [each._replace(is_lenient=True) for each in _worded_first(lenient)]

    def attempts_at_options(self) -> list[Attempt]:
        """For what follows a verb, which has no head."""
        cut = ([self.as_option(part) for part in self._parts(places, None, 0)] for places in self._selections())
        return [Attempt([], [each for each in options if each.places], n > 0) for n, options in enumerate(cut)]


def _without_the_actor(wording: Wording, places: Places) -> list[tuple[Places, Places, Reading]]:
    """A sentence may leave out the `{me}` that it begins with, if a word follows that."""
    pattern = wording.pattern
    if not (places and pattern.begins_with_its_actor):
        return []
    actor = pattern.first[0]
    words = tuple(each for each in pattern.following[actor] if each != END and type(pattern.places[each]) is Word)
    return [(words, places, Reading(wording, (cast(Slot, pattern.places[actor]),), ()))]


def _worded_first(possible: list[Attempt]) -> list[Attempt]:
    """A form made of slots alone fits nearly anything, so it is only tried when those with words have failed."""
    parted = (
        attempt._replace(heads=[each for each in attempt.heads if each.has_a_word is wanted])
        for wanted in (True, False)
        for attempt in possible
    )
    return [attempt for attempt in parted if attempt.heads]


def attempts(run: Run, outline: tuple[str, ...], *, only_options: bool = False) -> list[Attempt]:
    """A game says the same few sentences of many names, so the answers are remembered with the rules."""
    book, paid = rulebook(run), run.paid_memos()
    found: list[Attempt] | None = paid.get((book, outline, only_options))
    if found is None:
        words = tuple([_telling(run, book, word) for word in outline])
        remembered = book.memo.setdefault("attempts", {})
        found, steps = remembered.get((words, only_options)) or (None, 0)
        if found is None:
            matcher = Matcher(run, book, words)
            found, steps = matcher.attempts_at_options() if only_options else matcher.attempts(), matcher.steps
            if len(remembered) >= (_MOST_REMEMBERED // 20 if book.library else _MOST_REMEMBERED):
                remembered.clear()
            if steps < _MOST_REMEMBERED:
                remembered[words, only_options] = found, steps
        run.spend(20 + steps)
        paid[book, outline, only_options] = found
    return found


def _telling(run: Run, book: Rulebook, word: str) -> str:
    """A word that no pattern has can only stand in a slot, where one word is as good as another."""
    if word == VALUE or book.has_word(stem(word)) or word in FUNCTION_WORDS or word in run.registry.clauses:
        return word
    return OTHER_NUMBER if word.isdigit() else OTHER_WORD


def rule_said_by(run: Run, word: tree.Name) -> Macro | None:
    """The rule of which this word alone is a sentence, as `next` and `status` are."""
    readings = (reading for attempt in attempts(run, outline_of([word])) for reading in attempt.heads)
    return next((reading.wording.rule for reading in readings if not reading.slots), None)


def has_words(possible: list[Attempt]) -> bool:
    """Whether some action's own words are in the sentence."""
    return any(reading.has_a_word for attempt in possible for reading in attempt.heads)
