"""What `check` says about sentences, and which action each one is."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from edscript.analysis.cast import runs_later
from edscript.analysis.declared import DeclaredNames
from edscript.analysis.names import Known, used_too_early
from edscript.base.errors import Error, excerpt, locate
from edscript.base.journal import ABSENT
from edscript.earthdawn.editions.edition import Edition
from edscript.earthdawn.talk.hints import NO_CHARACTER, not_understood
from edscript.earthdawn.talk.slots import FOR_NAMES
from edscript.lang.interp.resolver import Use, callee, declarations
from edscript.lang.syntax import tree
from edscript.lang.syntax.build import as_call
from edscript.lang.values.definitions import Macro
from edscript.speech.hearing import Failure, Hearing, Match, has_question_mark, understand
from edscript.speech.interpreting import Interpreting, last_of
from edscript.speech.matching import Attempt, attempts, has_words, outline_of
from edscript.speech.speaking import no_such_name, takes


class Setting(NamedTuple):
    """What is in force where a sentence stands."""

    edition: Edition
    definitions: int  # how many of the script's own come before it
    may_ask: bool = False  # whether it stands as a condition


class Sentences:
    def __init__(self, names: Known) -> None:
        self.names = names
        self.run = names.run
        self.settings: dict[int, Setting] = {}  # by the sentence's identity
        self.definitions: dict[Macro, tuple[int, str]] = {}  # the script's own, each with its place and its key
        self.retold: set[int] = set()  # the sentences that only matched in other words
        self.matches: dict[int, Match] = {}

    def note_sentence(self, node: tree.Node, *, may_ask: bool = False) -> None:
        self.settings[id(node)] = Setting(self.run.play.edition, len(self.definitions), may_ask)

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
            if use.role == "words" and isinstance(node, tree.Sentence) and self._checked_as_a_call(use, node):
                return
            hearing, failures = DeclaredNames(self.names, use).hear(node.pieces), list[Failure]()
            match = self._match(use, hearing, failures)
            if not match and setting.edition is not last_edition and runs_later(use.frame):
                with self._under("edition", last_edition):  # A macro may be called after `edition`.
                    match = self._match(use, DeclaredNames(self.names, use).hear(node.pieces), [])
            if match:
                self.matches[id(node)] = match
                self._check_order(use, hearing, match, setting.definitions)
            elif use.role == "options" or hearing.as_a_name() is ABSENT:
                self._not_understood(use, hearing, failures)

    @contextmanager
    def _under(self, key: str, value: object) -> Iterator[None]:
        play = self.run.play
        before = getattr(play, key)
        if value is before:  # A change would make the rules be gathered anew.
            yield
            return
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
        return attempts(self.run, outline_of(node.pieces))

    def _match(self, use: Use, hearing: Hearing, failures: list[Failure]) -> Match | None:
        """As a run does it."""
        node, run = use.node, self.run
        if isinstance(node, tree.Spoken):
            return None
        setting = self.settings.get(id(node))
        may_ask = (setting and setting.may_ask) or has_question_mark(node.span)
        if use.role == "options":
            return understand(hearing, attempts(run, outline_of(hearing.pieces), only_options=True), failures)
        interpreting = Interpreting(hearing.names.spoken_of(), may_ask=bool(may_ask))
        first = interpreting.as_said(hearing)
        failures += interpreting.failed[1]
        if first is None and hearing.as_a_name() is ABSENT:
            first = interpreting.retold(hearing)
        if first and first.hearing is not hearing:  # Its places are those of other pieces.
            self.retold.add(id(node))
        return first.match if first and last_of(first) else None

    def _check_order(self, use: Use, hearing: Hearing, match: Match, defined_above: int) -> None:
        """Outside a macro, a sentence cannot use an action, an effect or a spell from further down."""
        parts = [part for part in (match.head, *match.options) if part]
        used = [each for part in parts for each in (part.reading.wording.definition, *part.arguments.values())]
        own = [each for each in used if isinstance(each, Macro) and each in self.definitions]
        below = [each for each in own if self.definitions[each][0] >= defined_above]
        if not below or runs_later(use.frame) or not self.names.may_hint():
            return
        with self._under("definitions", self.in_force(defined_above)):
            earlier = self._match(use, DeclaredNames(self.names, use).hear(hearing.pieces), [])
        if earlier:
            self.matches[id(use.node)] = earlier
        else:
            findings = self.names.warnings if self.names.is_open else self.names.errors
            findings.append(locate(used_too_early(below[0].node.name.name), use.node.span))

    def _not_understood(self, use: Use, hearing: Hearing, failures: list[Failure]) -> None:
        names, node = self.names, use.node
        if isinstance(node, tree.Spoken):
            failures.append(no_such_name(hearing))
        if names.may_hint():
            mistake = not_understood(hearing, failures)
            lacks_a_character = mistake.code == NO_CHARACTER
        else:
            hint = "`help sentences` lists what can be said."
            mistake = Error("syntax", f"`{excerpt(node.span)}` is not understood.", hint)
            lacks_a_character = any(each.slot and each.slot.type in FOR_NAMES for each in failures)
        # A script without any character is meant to be run with some.
        is_doubtful = names.is_open or (lacks_a_character and not (names.is_settled or names.cast.everyone))
        (names.warnings if is_doubtful else names.errors).append(locate(mistake, node.span))
