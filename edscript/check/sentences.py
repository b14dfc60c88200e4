"""What `check` says about sentences, and which action each one is."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import NamedTuple

from edscript.base.errors import Error, excerpt, locate
from edscript.base.journal import ABSENT
from edscript.check.cast import runs_later
from edscript.check.names import Names, used_too_early
from edscript.check.slots import SlotReader
from edscript.earthdawn.editions.edition import Edition
from edscript.lang.interp.registry import Library
from edscript.lang.interp.resolver import Use, callee, declarations
from edscript.lang.interp.sentences.matching import Attempt, Reading, has_words
from edscript.lang.interp.sentences.patterns import Slot
from edscript.lang.interp.sentences.speaking import Failure, Heard, Understood, takes, understand
from edscript.lang.syntax import tree
from edscript.lang.syntax.build import as_call
from edscript.lang.values.definitions import Macro

Match = tuple[Understood, list[Understood]]  # the action and its options


class Setting(NamedTuple):
    """What is in force where a sentence stands."""

    edition: Edition
    definitions: int  # how many of the script's own come before it


class Sentences:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.run = names.run
        self.settings: dict[int, Setting] = {}  # by the sentence's identity
        self.definitions: dict[Macro, tuple[int, str]] = {}  # the script's own, each with its place and its key
        self.matches: dict[int, Match] = {}

    def note_sentence(self, node: tree.Node) -> None:
        self.settings[id(node)] = Setting(self.run.play.edition, len(self.definitions))

    def note_definition(self, key: str, macro: Macro) -> None:
        self.definitions[macro] = len(self.definitions), key

    def in_force(self, count: int) -> dict[str, Macro]:
        """The script's first definitions, as a run would have them."""
        found: dict[str, Macro] = {}
        for macro, (_, key) in [*self.definitions.items()][:count]:
            found.pop(key, None)  # the later one must come last, since patterns may overlap in part
            found[key] = macro
        return found

    def check(self, use: Use) -> None:
        node = use.node
        assert isinstance(node, tree.Sentence | tree.Spoken)
        last_edition = self.run.play.edition
        setting = self.settings.get(id(node), Setting(last_edition, len(self.definitions)))
        with self._under("edition", setting.edition):
            if isinstance(node, tree.Sentence) and self._checked_as_a_call(use, node):
                return
            reader, failures = SlotReader(self.names, use, node.pieces), list[Failure]()
            match = self._match(reader, failures)
            if not match and setting.edition is not last_edition and runs_later(use.frame):
                with self._under("edition", last_edition):  # a macro may be called after `edition`
                    match = self._match(reader, [])
            if match:
                self.matches[id(node)] = match
                self._check_order(use, reader, match, setting.definitions)
            elif reader.read("", reader.heard, _all(node)) is ABSENT:  # it may be a name: `ork 2`
                self._not_understood(reader, failures)

    @contextmanager
    def _under(self, key: str, value: object) -> Iterator[None]:
        play = self.run.play
        before = getattr(play, key)
        self.run.journal.set(play, key, value)
        try:
            yield
        finally:
            self.run.journal.set(play, key, before)

    def _checked_as_a_call(self, use: Use, node: tree.Sentence) -> bool:
        """`spot party, 11`"""
        call = as_call(node)
        if not (call and isinstance(call.callee, tree.Name) and self._is_a_call(use, node, call)):
            return False
        self.names.check_use(Use(call, call.callee, "callee", use.frame, use.order))
        for argument in call.arguments:
            if isinstance(argument, tree.Name) and tree.word_of(argument):  # the compiler has noted any other
                self.names.check_use(Use(argument, argument, "name", use.frame, use.order))
        return True

    def _is_a_call(self, use: Use, node: tree.Sentence, call: tree.Call) -> bool:
        names, name = self.names, use.name.name
        found = declarations(name, use.frame, use.order)
        called = callee(found[0] if found else None, name, self.run.functions, self.run.registry.built_ins)
        if called and called.signature:
            is_someone = name in names.cast.given or bool(found and (id(found[0].node), name) in names.cast.sheets)
            return (takes(called.signature, call) and not is_someone) or not (
                is_someone or has_words(self._attempts(node))
            )
        is_defined_below = not found and any(each.signature for each in names.resolver.top.declared.get(name, ()))
        return name in names.lost or (is_defined_below and not has_words(self._attempts(node)))

    def _attempts(self, node: tree.Sentence) -> list[Attempt]:
        return self.names.phrases.attempts(node.pieces)

    def _match(self, reader: SlotReader, failures: list[Failure]) -> Match | None:
        node = reader.use.node
        if not isinstance(node, tree.Sentence):
            return None
        library = self.run.registry.game.library(self.run)
        trusting = library._replace(slots={kind: partial(reader.read, kind) for kind in library.slots})
        attempts = self._attempts(node)
        try:
            return understand(reader.heard, trusting, attempts, failures)
        except Error as error:
            if not error.message.startswith("This could be"):
                raise
        # On trust, more readings fit than would in a run. The first stands for them all.
        return understand(
            reader.heard, trusting, [_narrowed(reader.heard, trusting, each) for each in attempts], failures
        )

    def _check_order(self, use: Use, reader: SlotReader, match: Match, defined_above: int) -> None:
        """Outside a macro, a sentence cannot use an action, an effect or a spell from further down."""
        parts = [match[0], *match[1]]
        used = [*(part.action.target for part in parts), *(each for part in parts for each in part.arguments.values())]
        own = [each for each in used if isinstance(each, Macro) and each in self.definitions]
        below = [each for each in own if self.definitions[each][0] >= defined_above]
        if not below or runs_later(use.frame) or not self.names.may_hint():
            return
        with self._under("definitions", self.in_force(defined_above)):
            earlier = self._match(reader, [])
        if earlier:
            self.matches[id(use.node)] = earlier
        else:
            findings = self.names.warnings if self.names.is_open else self.names.errors
            findings.append(locate(used_too_early(below[0].node.name.name), use.node.span))

    def _not_understood(self, reader: SlotReader, failures: list[Failure]) -> None:
        names, node = self.names, reader.use.node
        assert isinstance(node, tree.Sentence | tree.Spoken)
        if isinstance(node, tree.Spoken):
            failures.append(Failure(tuple(_all(node)), Slot("", ""), None))
        if names.may_hint():
            heard = reader.heard
            heard.scope = self.run.top  # so that the hint has the script's own names
            mistake = self.run.registry.game.library(self.run).not_understood(heard, failures)
            lacks_a_character = mistake.message.startswith("There is no character")
        else:
            hint = "`help sentences` lists what can be said."
            mistake = Error("syntax", f"`{excerpt(node.span)}` is not understood.", hint)
            lacks_a_character = any(each.slot and each.slot.type in ("character", "group") for each in failures)
        # A script without any character is meant to be run with some.
        is_doubtful = names.is_open or (lacks_a_character and not (names.is_settled or names.cast.sheets))
        (names.warnings if is_doubtful else names.errors).append(locate(mistake, node.span))


def _all(node: tree.Sentence | tree.Spoken) -> range:
    return range(len(node.pieces))


def _narrowed(heard: Heard, library: Library, attempt: Attempt) -> Attempt:
    """With only the first reading that fits, for the head and for each option."""

    def first(readings: list[Reading]) -> list[Reading]:
        fitting = (each for each in readings if understand(heard, library, [Attempt([each], [])], []))
        return [*islice(fitting, 1)] or readings

    return Attempt(first(attempt.heads), [(places, first(readings)) for places, readings in attempt.options])
