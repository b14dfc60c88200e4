"""Compiles sentences, and runs them."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, cast

from edscript.base.errors import Error, Span, excerpt, locate
from edscript.base.journal import ABSENT
from edscript.lang.interp.compiler import Compiler
from edscript.lang.interp.nodes.calls import compile_call
from edscript.lang.interp.nodes.names import find_callee, unknown
from edscript.lang.interp.registry import Verb
from edscript.lang.interp.resolver import NOTHING_NEAR, Role, callee
from edscript.lang.interp.run import QUIET, Run
from edscript.lang.syntax import tree
from edscript.lang.syntax.build import as_call
from edscript.lang.values.definitions import Code, Function, Macro, Scope, Signature, holder
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.sheet import Sheet
from edscript.speech.calls import Call, Sentence, Talk, call_of
from edscript.speech.hearing import Failure, Hearing, Match, has_question_mark, understand
from edscript.speech.interpreting import Interpreting, Meaning, with_its_actor
from edscript.speech.matching import Attempt, attempts, has_words, outline_of
from edscript.speech.patterns import Slot
from edscript.speech.pronouns import mention_by_words, mention_in


class _Site:
    """One sentence of a script."""

    def __init__(self, span: Span, pieces: list[tree.Node], codes: list[Code | None], nested: int) -> None:
        self.span = span
        self.pieces = pieces
        self.codes = codes
        self.nested = nested
        self.is_read = True
        calls = (piece.callee for piece in pieces if type(piece) is tree.Call and not span[0].is_library)
        self.callees = [each for each in calls if type(each) is tree.Name]

    @cached_property
    def outline(self) -> tuple[str, ...]:
        return outline_of(self.pieces)

    def hear(self, run: Run, scope: Scope) -> Hearing:
        for name in self.callees:
            _check_callee(run, scope, name)
        values = [code(run, scope) if code else None for code in self.codes]
        return Hearing(run, run.registry.game.talk().names(run, scope, self.span), self.span, self.pieces, values)

    def possible(self, run: Run) -> list[Attempt]:
        return attempts(run, self.outline)

    def act(self, hearing: Hearing, match: Match) -> Value:
        head, *options = (call_of(hearing, each) for each in (match.head, *match.options) if each)
        talk: Talk = hearing.run.registry.game.talk()
        return talk.act(hearing.run, Sentence(head, options, self.nested, self.is_read, hearing.words[0]))

    def say(self, run: Run, scope: Scope, *, may_ask: bool) -> Value:
        hearing = self.hear(run, scope)
        try:
            return self._say(hearing, may_ask=may_ask)
        except Error as error:
            if error.kind != "limit" and _is_remembered(hearing):
                # The next line's `he` is whoever this one has named, though it has failed.
                hearing.names.remember(mention_by_words(hearing))
            raise

    def _say(self, hearing: Hearing, *, may_ask: bool) -> Value:
        run = hearing.run
        interpreting = Interpreting(hearing.names.spoken_of(), may_ask=may_ask)
        meaning = interpreting.as_said(hearing, self.outline)
        # Words that are no action may still be a name, such as `ork 2`.
        if meaning is None and (value := hearing.as_a_name()) is not ABSENT:
            if _is_remembered(hearing):
                hearing.names.remember(mention_by_words(hearing))
            return value
        meaning = meaning or interpreting.retold(hearing)
        while meaning:
            value = self._carry_out(meaning)
            if not meaning.rest:
                return value
            if value is not None and value is not run.just_printed:
                message = f"`{excerpt(meaning.hearing.span)}` is a question, and its answer would be lost."
                raise Error("syntax", message, "Say it on a line of its own.", meaning.hearing.span)
            mention = mention_in(meaning.match)
            interpreting = Interpreting(mention)
            meaning = interpreting.meaning_of(with_its_actor(mention, meaning.rest))
        return _named(*interpreting.failed)

    def _carry_out(self, meaning: Meaning) -> Value:
        hearing, run = meaning.hearing, meaning.hearing.run
        if meaning.asks_for_odds:
            return self._odds_of(meaning)
        hushed = run.hushed
        run.hushed = max(hushed, QUIET) if meaning.is_a_question and not has_question_mark(self.span) else hushed
        try:
            value = self.act(hearing, meaning.match)
        finally:
            run.hushed = hushed
        if _is_remembered(hearing) and (head := meaning.match.head):
            hearing.names.remember(mention_in(meaning.match), has_an_actor="me" in head.reading.wording.pattern.slots)
        return value

    def _odds_of(self, meaning: Meaning) -> Value:
        hearing, said = meaning.hearing, excerpt(meaning.hearing.span)
        odds = hearing.run.registry.oracle().exact(hearing.run, lambda: self.act(hearing, meaning.match), said)
        if [outcome for outcome, _ in odds.outcomes] == [None]:
            hint = "Say what could lead to it, and then ask: `odds { ork attacks thag; thag.conscious }`."
            raise Error("value", f"`{said}` rolls nothing, so it has no chance.", hint, hearing.span)
        return odds

    def options(self, run: Run, scope: Scope) -> list[Call]:
        hearing, failures = self.hear(run, scope), list[Failure]()
        match = understand(hearing, attempts(run, self.outline, only_options=True), failures)
        if match is None:
            raise run.registry.game.talk().not_understood(hearing, failures)
        return [call_of(hearing, each) for each in match.options]


def _is_remembered(hearing: Hearing) -> bool:
    """Whether the next line's pronouns can stand for those whom this sentence names."""
    return bool(hearing.names.is_typed and not hearing.run.hushed)


def _check_callee(run: Run, scope: Scope, name: tree.Name) -> None:
    """In `thag gets blesed(2)`, what is lacking is an effect, and no macro."""
    if find_callee(run, scope, name.name) is ABSENT:
        hint = nearest_name(run, scope, name.name) or "`help effect` shows how to define one."
        raise Error("name", f"There is no effect or function `{excerpt(name.span)}`.", hint, name.span)


def nearest_name(run: Run, scope: Scope, name: str) -> str | None:
    error = unknown(run, scope, name, "name")
    return None if error.code == NOTHING_NEAR else error.hint


def _named(hearing: Hearing, failures: list[Failure]) -> Value:
    value = hearing.as_a_name()
    if value is ABSENT:
        raise hearing.run.registry.game.talk().not_understood(hearing, failures)
    return value


def no_such_name(hearing: Hearing) -> Failure:
    return Failure(tuple(range(len(hearing.pieces))), Slot("", ""), None)


def match_one_word(hearing: Hearing, *, is_statement: bool) -> Match | None:
    """`status` is a sentence anywhere, but `avoids` only as a statement."""
    for attempt in attempts(hearing.run, outline_of(hearing.pieces)):
        heads = [each for each in attempt.heads if is_statement or "me" not in each.wording.pattern.slots]
        if heads and (match := understand(hearing, [Attempt(heads, [])], [])):
            return match
    return None


def one_word(node: tree.Name, nested: int, *, is_statement: bool) -> Code:
    """A name that no variable, sheet or function has: `status`, `ork2` or `avoids`."""
    source, start, end = node.span
    start += source.text[start:end].count("(")  # In parentheses it is still a word.
    site = _Site(node.span, [tree.Name((source, start, end), node.name)], [None], nested)

    def say(run: Run, scope: Scope) -> Value:
        hearing = site.hear(run, scope)
        if match := match_one_word(hearing, is_statement=is_statement):
            return site.act(hearing, match)
        if (value := hearing.as_a_name()) is not ABSENT:
            return value
        error = unknown(run, scope, node.name, "name", source.text[start : start + 80])
        if is_statement and (error.code == NOTHING_NEAR or not error.hint):
            error.hint = run.registry.game.talk().hint_for(hearing)
        raise error

    return say


def _compile_site(compiler: Compiler, node: tree.Sentence | tree.Spoken, role: Role) -> _Site:
    codes = [None if tree.word_of(piece) else compiler.compile(piece) for piece in node.pieces]
    compiler.size += 10 + 2 * len(codes)
    compiler.names.use(tree.Name(node.span, tree.word_of(node.pieces[0]) or ""), role, node)
    return _Site(node.span, node.pieces, codes, compiler.depth)


def compile_words(compiler: Compiler, node: tree.Sentence | tree.Spoken) -> Code:
    may_ask, is_read = node is compiler.condition or has_question_mark(node.span), node is not compiler.unread
    site = _compile_site(compiler, node, "words")
    site.is_read = is_read
    call = as_call(node) if isinstance(node, tree.Sentence) else None
    called = call and compile_call(compiler, call, _arguments(compiler, call, site))

    def say(run: Run, scope: Scope) -> Value:
        try:
            if isinstance(node, tree.Spoken):
                hearing = site.hear(run, scope)
                return _named(hearing, [no_such_name(hearing)])
            if call and called and _is_a_call(run, scope, call, site):
                return called(run, scope)
            return site.say(run, scope, may_ask=may_ask)
        except Error as error:
            locate(error, node.span)
            raise

    return say


def _arguments(compiler: Compiler, call: tree.Call, site: _Site) -> list[Code]:
    compiled = dict(zip(map(id, site.pieces), site.codes, strict=True))
    aside = Compiler(compiler.registry, compiler.limits)  # Its words are only names if it turns out to be a call.
    return [compiled[id(argument)] or aside.compile(argument) for argument in call.arguments]


def _is_a_call(run: Run, scope: Scope, call: tree.Call, site: _Site) -> bool:
    """`spot party` is a call when `spot` can be called so. A character called Max still acts in `max avoids`."""
    name = cast(tree.Name, call.callee).name
    at = holder(scope, name)
    variable = at and at.values[name]
    found = callee(variable, name, run.functions, run.registry.built_ins)
    if not isinstance(found, Macro | Function):
        return at is None and any(sheet and type(sheet.stored(name)) is Macro for sheet in (run.me, run.host))
    return type(variable) not in (Sheet, Items) and (takes(found.signature, call) or not has_words(site.possible(run)))


def takes(signature: Signature, call: tree.Call) -> bool:
    count = len(call.arguments)
    return len(signature.required) <= count and (count <= len(signature.parameters) or signature.variadic)


def compile_options(compiler: Compiler, node: tree.Node) -> Callable[[Run, Scope, Verb, Any], Value]:
    options = compile_option_words(compiler, node)

    def carry_out(run: Run, scope: Scope, verb: Verb, deed: Any) -> Value:
        talk: Talk = run.registry.game.talk()
        return talk.act_on_verb(run, verb, deed, options(run, scope))

    return carry_out


def compile_option_words(compiler: Compiler, node: tree.Node) -> Callable[[Run, Scope], list[Call]]:
    sentence = node if isinstance(node, tree.Sentence) else tree.Sentence(node.span, [node])
    return _compile_site(compiler, sentence, "options").options
