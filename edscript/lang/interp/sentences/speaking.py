"""Runs a sentence: reads what stands in its slots, settles on one action, and hands that to the game."""

from collections.abc import Sequence
from typing import NamedTuple

from edscript.base.errors import Error, Source, Span, excerpt, locate
from edscript.base.journal import ABSENT, Absent
from edscript.base.text import series
from edscript.lang.interp.compiler import Compiler
from edscript.lang.interp.nodes.calls import compile_call
from edscript.lang.interp.nodes.names import find_callee, holder, unknown
from edscript.lang.interp.registry import Library
from edscript.lang.interp.resolver import callee
from edscript.lang.interp.run import QUIET, Run
from edscript.lang.interp.sentences.matching import Action, Attempt, Reading, attempts, has_words
from edscript.lang.interp.sentences.patterns import Slot, form_text
from edscript.lang.syntax import tree
from edscript.lang.syntax.build import as_call
from edscript.lang.values.definitions import Code, Function, Macro, Scope, Signature
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.sheet import Sheet

_IS = frozenset(("is", "are"))


class Heard:
    """A sentence in a run. Its values were worked out once, so that reading a slot has no effects."""

    __slots__ = ("is_read", "pieces", "run", "scope", "slots", "span", "values", "words")

    def __init__(
        self, run: Run, scope: Scope, span: Span, pieces: list[tree.Node], words: list[str | None], values: list[Value]
    ) -> None:
        self.run = run
        self.scope = scope
        self.span = span
        self.pieces = pieces
        self.words = words  # None for a value
        self.values = values
        self.is_read = True  # whether anything reads the sentence's value
        self.slots: dict[tuple[str, tuple[int, ...]], Value | Absent] = {}  # as read, by their type and their places

    def span_of(self, places: Sequence[int]) -> Span:
        return (
            self.span[0],
            self.pieces[places[0]].span[1],
            max(self.pieces[places[-1]].span[2], self.pieces[places[0]].span[1]),
        )

    def text_of(self, places: Sequence[int]) -> str:
        return excerpt(self.span_of(places))


class Understood(NamedTuple):
    action: Action
    arguments: dict[str, Value]
    looseness: int
    places: tuple[int, ...] = ()  # of an option


class Failure(NamedTuple):
    """Words that were in the right place, but name nothing. Without a slot, they are no option."""

    places: tuple[int, ...]
    slot: Slot | None
    reading: Reading | None


def _choose(heard: Heard, library: Library, readings: list[Reading], failures: list[Failure]) -> Understood | None:
    """The one reading whose slots can all be read. Free text only counts where nothing more exact fits."""
    chosen: tuple[Reading, dict[str, Value]] | None = None
    for reading in readings:
        if chosen and reading.looseness > chosen[0].looseness:
            break
        arguments: dict[str, Value] = dict.fromkeys(reading.action.pattern.slots)
        heard.run.fuel -= 3 + 3 * len(arguments)
        for slot, places in reading.slots:
            if (key := (slot.type, places)) not in heard.slots:
                if slot.type not in library.slots:
                    hint = f"The types are {series([*filter(None, library.slots)])}."
                    raise Error("name", f"A slot cannot be of the type `{slot.type}`.", hint, _place_of(reading.action))
                heard.slots[key] = library.slots[slot.type](heard, places)
            if (value := heard.slots[key]) is ABSENT:
                failures.append(Failure(places, slot, reading))
                break
            arguments[slot.name] = value
        else:
            if chosen and _gives_way(chosen[0], reading):
                chosen = None
            if chosen and not _gives_way(reading, chosen[0]) and _differ(chosen, reading, arguments):
                raise _ambiguous(heard, chosen[0], reading)
            chosen = chosen or (reading, arguments)
    return Understood(chosen[0].action, chosen[1], chosen[0].looseness) if chosen else None


def _gives_way(one: Reading, other: Reading) -> bool:
    """An action whose actor is left out gives way to one that needs none: `roll a d6`."""
    lacks_its_actor = "me" in one.action.pattern.slots and all(slot.name != "me" for slot, _ in one.slots)
    return lacks_its_actor and "me" not in other.action.pattern.slots


def _differ(chosen: tuple[Reading, dict[str, Value]], reading: Reading, arguments: dict[str, Value]) -> bool:
    """Of two ways to say one action, the first counts unless a slot that both fill holds something else."""
    if chosen[0].action.target is not reading.action.target:
        return True
    shared = ((value, arguments.get(name)) for name, value in chosen[1].items())
    return any(one is not None and other is not None and one is not other and one != other for one, other in shared)


def _place_of(action: Action) -> Span | None:
    return action.target.node.name.span if isinstance(action.target, Macro) else None


def _ambiguous(heard: Heard, *both: Reading) -> Error:
    ways = [form_text(each.form, {slot.name: f"({heard.text_of(at)})" for slot, at in each.slots}) for each in both]
    message = f"This could be `{ways[0]}` or `{ways[1]}`."
    return Error("syntax", message, "Put each name in parentheses as shown, or reword one of the actions.", heard.span)


def understand(
    heard: Heard, library: Library, possible: list[Attempt], failures: list[Failure]
) -> tuple[Understood, list[Understood]] | None:
    """The longest head that works, unless a shorter one takes fewer words as free text."""
    best: tuple[Understood, list[Understood]] | None = None
    heard.slots.clear()
    for attempt in possible:
        if best and attempt.is_lenient:
            break
        noted = [] if attempt.is_lenient else failures
        head = _choose(heard, library, attempt.heads, noted)
        if head is None or (best and head.looseness >= best[0].looseness):
            continue
        options = []
        for places, readings in attempt.options:
            option = _choose(heard, library, readings, [])
            if option is None:
                noted.append(Failure(places, None, None))
                break
            options.append(option._replace(places=places))
        else:
            best = head, options
            if not head.looseness:
                break
    return best


class _Site:
    """One sentence of a script. Which actions it could be is only worked out again when the actions change."""

    def __init__(self, span: Span, pieces: list[tree.Node], codes: list[Code | None], nested: int) -> None:
        self.span = span
        self.pieces = pieces
        self.codes = codes
        self.nested = nested
        self.is_read = True
        self.words = [tree.word_of(piece) for piece in pieces]
        calls = (piece.callee for piece in pieces if type(piece) is tree.Call and not span[0].is_library)
        self.callees = [each for each in calls if type(each) is tree.Name]
        self._known: tuple[object, object, list[Attempt]] = None, None, []  # one tuple, so threads never see half

    def hear(self, run: Run, scope: Scope) -> Heard:
        values = [code(run, scope) if code else None for code in self.codes]
        heard = Heard(run, scope, self.span, self.pieces, self.words, values)
        heard.is_read = self.is_read
        return heard

    def check_callees(self, run: Run, scope: Scope) -> None:
        """In `thag gets blesed(2)`, what is lacking is an effect, and no macro."""
        for name in self.callees:
            if find_callee(run, scope, name.name) is ABSENT:
                hint = unknown(run, scope, name.name, "name").hint or ""
                hint = hint if "`let" not in hint else "`help effect` shows how to define one."
                raise Error("name", f"There is no effect or function `{excerpt(name.span)}`.", hint, name.span)

    def possible(self, run: Run, library: Library) -> list[Attempt]:
        known = self._known
        if known[0] is not library or known[1] is not run.play.definitions:
            self._known = known = library, run.play.definitions, attempts(run, self.pieces)
        return known[2]

    def say(self, run: Run, scope: Scope, question: "tuple[_Site, list[int]] | None" = None) -> Value:
        library, heard = run.registry.game.library(run), self.hear(run, scope)
        failures: list[Failure] = []
        if question:
            site, places = question
            asked = Heard(run, scope, self.span, site.pieces, site.words, [None, *(heard.values[at] for at in places)])
            found = understand(asked, library, site.possible(run, library), [])
            if found and not _would_change_its_actor(found[0].action):
                hushed = run.hushed
                run.hushed = hushed if self.span[0].text.startswith("?", self.span[2]) else max(hushed, QUIET)
                try:
                    return library.act(asked, *found, self.nested)
                finally:
                    run.hushed = hushed
        if found := understand(heard, library, self.possible(run, library), failures):
            if question and not _IS.isdisjoint(self.words) and _would_change_its_actor(found[0].action):
                message = f"`{excerpt(self.span)}` would make it so, and here it must ask."
                raise Error("type", message, "Ask for a condition, or for `dead`, `unconscious` or `hurt`.")
            return library.act(heard, *found, self.nested)
        value: Value | Absent = library.slots[""](heard, range(len(self.pieces)))
        if value is ABSENT:
            raise library.not_understood(heard, failures)
        return value


def _would_change_its_actor(action: Action) -> bool:
    """Of the library's sentences with `is`, those that begin with their actor do. A script's own are its affair."""
    first = action.pattern.forms[0][0]
    is_own = isinstance(action.target, Macro) and not action.target.node.span[0].is_library
    return isinstance(first, Slot) and first.name == "me" and not is_own


def _as_question(site: _Site) -> tuple[_Site, list[int]]:
    """In a condition or before a `?`, `ork is harried` must ask and not make it so. It is tried as `is ork harried`."""
    places = [at for at, word in enumerate(site.words) if word not in _IS]
    pieces = [tree.Name((Source("is"), 0, 2), "is"), *(site.pieces[at] for at in places)]
    return _Site(site.span, pieces, [], site.nested), places


def one_word(node: tree.Name, nested: int, *, is_statement: bool) -> Code:
    """A name that no variable, sheet or function has: `status`, `ork2`, or as a statement also `avoids`."""
    site = _Site(node.span, [node], [None], nested)
    site.words = [node.name]

    def say(run: Run, scope: Scope) -> Value:
        library, heard = run.registry.game.library(run), site.hear(run, scope)
        for attempt in site.possible(run, library):
            heads = [each for each in attempt.heads if is_statement or "me" not in each.action.pattern.slots]
            if head := _choose(heard, library, heads, []):
                return library.act(heard, head, [], nested)
        value: Value | Absent = library.slots[""](heard, (0,))
        if value is not ABSENT:
            return value
        source, start, _ = node.span
        error = unknown(run, scope, node.name, "name", source.text[start : start + 80])
        raise library.not_understood(heard, [], error) if is_statement else error

    return say


def compile_words(compiler: Compiler, node: tree.Sentence | tree.Spoken) -> Code:
    is_condition, is_read = node is compiler.condition, node is not compiler.unread
    codes = [None if tree.word_of(piece) else compiler.compile(piece) for piece in node.pieces]
    site = _Site(node.span, node.pieces, codes, compiler.depth)
    site.is_read = is_read
    source, _, end = node.span
    question = _as_question(site) if is_condition or source.text.startswith("?", end) else None
    compiler.size += 10 + 2 * len(codes)
    compiler.names.use(tree.Name(node.span, site.words[0] or ""), "words", node)
    call = as_call(node) if isinstance(node, tree.Sentence) else None
    called = call and compile_call(
        compiler, call, _arguments(compiler, call, dict(zip(map(id, node.pieces), codes, strict=True)))
    )
    name = site.words[0] or ""

    def name_them(run: Run, scope: Scope) -> Value:
        library, heard = run.registry.game.library(run), site.hear(run, scope)
        value: Value | Absent = library.slots[""](heard, range(len(codes)))
        if value is ABSENT:
            raise locate(
                library.not_understood(heard, [Failure(tuple(range(len(codes))), Slot("", ""), None)]), node.span
            )
        return value

    def say(run: Run, scope: Scope) -> Value:
        try:
            if call and called and _is_a_call(run, scope, name, call, site):
                return called(run, scope)
            site.check_callees(run, scope)
            return site.say(run, scope, question)
        except Error as error:
            locate(error, node.span)
            raise

    return say if isinstance(node, tree.Sentence) else name_them


def _arguments(compiler: Compiler, call: tree.Call, compiled: dict[int, Code | None]) -> list[Code]:
    aside = Compiler(compiler.registry, compiler.limits)  # its words are only names if it turns out to be a call
    return [compiled[id(argument)] or aside.compile(argument) for argument in call.arguments]


def _is_a_call(run: Run, scope: Scope, name: str, call: tree.Call, site: _Site) -> bool:
    """`spot party` is a call when `spot` can be called so. A character called Max still acts in `max avoids`."""
    at = holder(scope, name)
    variable = at and at.values[name]
    found = callee(variable, name, run.functions, run.registry.built_ins)
    if not isinstance(found, Macro | Function):
        return at is None and any(sheet and type(sheet.stored(name)) is Macro for sheet in (run.me, run.host))
    if type(variable) not in (Sheet, Items) and takes(found.signature, call):
        return True
    return type(variable) not in (Sheet, Items) and not has_words(site.possible(run, run.registry.game.library(run)))


def takes(signature: Signature, call: tree.Call) -> bool:
    count = len(call.arguments)
    return len(signature.required) <= count and (count <= len(signature.parameters) or signature.variadic)
