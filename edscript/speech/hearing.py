"""Reads what stands in a sentence's slots, and so settles on one wording, or finds where each has failed."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, cast

from edscript.base.errors import Error, Span, coded, excerpt, locate
from edscript.base.journal import ABSENT, Absent
from edscript.lang.interp.run import Run
from edscript.lang.syntax import tree
from edscript.lang.values.definitions import Macro
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.speech.matching import Attempt, Places, Reading
from edscript.speech.patterns import Slot, form_text

AMBIGUOUS = "ambiguous"  # An error's code.


class Hearing:
    """A sentence whose values have been worked out, so that reading a slot has no effects."""

    __slots__ = ("_read", "named", "names", "pieces", "run", "span", "values", "words")

    def __init__(self, run: Run, names: Any, span: Span, pieces: list[tree.Node], values: list[Value]) -> None:
        self.run = run
        self.names = names  # The game's answers about names: live sheets in a run, and declared names in `check`.
        self.span = span
        self.pieces = pieces
        self.words = [tree.word_of(piece) for piece in pieces]  # None stands for a value.
        self.values = values
        self.named: dict[tuple[str, ...], Value | Absent] = {}  # Many types of slot ask who some words are.
        self._read: dict[tuple[str, Places], Value | Absent | Error] = {}

    def retold(self, pieces: "Sequence[Piece]", span: Span | None = None) -> "Hearing":
        """Other pieces in the same place."""
        nodes, values = [each.node for each in pieces], [each.value for each in pieces]
        return Hearing(self.run, self.names, span or self.span, nodes, values)

    def as_pieces(self) -> "list[Piece]":
        return [*map(Piece, self.pieces, self.values)]

    def span_of(self, places: Sequence[int]) -> Span:
        start, last = self.pieces[places[0]].span[1], self.pieces[places[-1]].span
        return self.span[0], start, max(last[2], start)

    def text_of(self, places: Sequence[int]) -> str:
        return excerpt(self.span_of(places))

    def read(self, kind: str, places: Places) -> Value | Absent | Error:
        """ABSENT if the pieces are not of that type. An error if they are, but cannot be used, as `-2 hours`."""
        if (kind, places) not in self._read:
            slot_type = self.run.registry.game.talk().slots.get(kind)
            self.run.spend(2 + len(places))
            try:
                self._read[kind, places] = slot_type.read(self, places) if slot_type else ABSENT
            except Error as error:
                if error.kind == "limit":
                    raise
                self._read[kind, places] = locate(error, self.span_of(places))
        return self._read[kind, places]

    def fits(self, kind: str, places: Places) -> bool:
        found = self.read(kind, places)
        return found is not ABSENT and not isinstance(found, Error)

    def as_a_name(self) -> Value | Absent:
        """What all of it names, as `ork 2` or `pip's awareness` does."""
        found = self.read("", tuple(range(len(self.pieces))))
        if isinstance(found, Error):
            raise found
        return found


def has_question_mark(span: Span) -> bool:
    return span[0].text.startswith("?", span[2])


class Piece(NamedTuple):
    node: tree.Node
    value: Value = None  # unless it is a word

    def as_words(self, *words: str) -> "list[Piece]":
        """Words that stand in this one's place, which is where an error in them is shown."""
        return [Piece(tree.Name(self.node.span, word)) for word in words]


class SlotType(NamedTuple):
    summary: str  # What stands in such a slot, as a message would say it.
    read: Callable[[Hearing, Places], Value | Absent]
    is_free_text: bool = False  # Then any more exact reading of the same words comes first.
    is_a_name: bool = False  # Then no value can stand among its words, as `+3` does in `thag gets +3`.


class Understood(NamedTuple):
    reading: Reading
    arguments: dict[str, Value]  # Those that were said.
    places: Places = ()  # of an option


class Match(NamedTuple):
    head: Understood | None  # Only the options after a verb have none.
    options: list[Understood]


class Failure(NamedTuple):
    """Words that were in the right place, but name nothing. Without a slot, they are no option."""

    places: Places
    slot: Slot | None
    reading: Reading | None


def understand(hearing: Hearing, possible: list[Attempt], failures: list[Failure]) -> Match | None:
    """The longest head that works, unless a shorter one takes fewer words as free text.

    A lenient attempt only comes before the library's free text, and only if it needs none: `takes 6 no armor`.
    """
    best: Match | None = None
    looseness = 0
    for attempt in possible:
        if best and not (looseness and (not attempt.is_lenient or _is_the_librarys(best))):
            break
        if best and attempt.heads and attempt.heads[0].looseness >= looseness:
            continue
        noted = [] if attempt.is_lenient else failures
        head = choose(hearing, attempt.heads, noted)
        if attempt.heads and (head is None or (best and head.reading.looseness >= looseness)):
            continue
        options = []
        for places, readings in attempt.options:
            option = choose(hearing, readings, [])
            if option is None:
                noted.append(Failure(places, None, None))
                break
            options.append(option._replace(places=places))
        else:
            if not (best and attempt.is_lenient and any(each and each.reading.looseness for each in (head, *options))):
                best, looseness = Match(head, options), head.reading.looseness if head else 0
    for part in (best.head, *best.options) if best else ():
        if part and (error := _error_in(part)):
            raise error
    return best


def _is_the_librarys(match: Match) -> bool:
    return match.head is not None and match.head.reading.wording.definition.is_library


def _error_in(understood: Understood) -> Error | None:
    for value in cast(Iterable[object], understood.arguments.values()):
        if isinstance(value, Error):
            return value
    return None


def choose(hearing: Hearing, readings: list[Reading], failures: list[Failure]) -> Understood | None:
    """The one reading whose slots can all be read. Free text only counts where nothing more exact fits."""
    chosen: Understood | None = None
    for reading in readings:
        if chosen and reading.looseness > chosen.reading.looseness:
            break
        arguments: dict[str, Any] = {}
        hearing.run.fuel -= 3 + 3 * len(reading.slots)
        for slot, places in reading.slots:
            if (value := hearing.read(slot.type, places)) is ABSENT:
                failures.append(Failure(places, slot, reading))
                break
            arguments[slot.name] = value
        else:
            found = Understood(reading, arguments)
            chosen = _better(hearing, chosen, found) if chosen else found
    return chosen


def _better(hearing: Hearing, first: Understood, second: Understood) -> Understood:
    if _error_in(first) or _error_in(second):
        return first if _error_in(second) else second
    if _gives_way(first, second):
        return second
    # Where a name's meaning is only guessed, more readings fit than would in a run.
    if _gives_way(second, first) or not _differ(first, second) or hearing.names.has_guessed:
        return first
    ways = [
        form_text(each.form, {slot.name: f"({hearing.text_of(at)})" for slot, at in each.slots})
        for each in (first.reading, second.reading)
    ]
    hint = "Put each name in parentheses as shown, or reword one of the actions."
    raise coded(AMBIGUOUS, Error("syntax", f"This could be `{ways[0]}` or `{ways[1]}`.", hint, hearing.span))


def _gives_way(one: Understood, other: Understood) -> bool:
    """An action whose actor is left out gives way to one that needs none: `roll a d6`.

    So do the library's fixed words to a script's own effect of that name: `ork is friendly`.
    """
    if one.reading.wording.definition.is_library and _names_its_own(other) and not _names_its_own(one):
        return True
    lacks_its_actor = "me" in one.reading.wording.pattern.slots and "me" not in one.arguments
    return lacks_its_actor and "me" not in other.reading.wording.pattern.slots


def _names_its_own(understood: Understood) -> bool:
    return any(type(value) is Macro and not value.is_library for value in understood.arguments.values())


def _differ(first: Understood, second: Understood) -> bool:
    """Of two ways to say one rule, the first counts, unless a slot that both fill holds something else."""
    one, other = first.reading.wording, second.reading.wording
    if one.rule is not other.rule:
        return True
    shared = ((value, second.arguments.get(name)) for name, value in first.arguments.items())
    return any(ours is not None and theirs is not None and not _is_the_same(ours, theirs) for ours, theirs in shared)


def _is_the_same(one: Value, other: Value) -> bool:
    """Each reading makes its own list of the characters that it names."""
    return [*one] == [*other] if type(one) is Items and type(other) is Items else one is other or one == other
