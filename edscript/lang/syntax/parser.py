"""Drives the LALR tables. Nodes are built as rules complete, so a long sum or script needs no deep recursion."""

import re
from functools import partial
from typing import Any

from edscript.base.errors import Error, Source
from edscript.base.limits import Limits, exceeded
from edscript.lang.syntax import tree
from edscript.lang.syntax.build import BUILDERS
from edscript.lang.syntax.lalr import TABLES
from edscript.lang.syntax.scanner import Scanner
from edscript.lang.syntax.vocabulary import NO_VERBS, Vocabulary

_ACTIONS, _GOTOS = TABLES.actions, TABLES.gotos
_RULES = [(rule.makes, rule.length, rule.builder and BUILDERS.get(rule.builder), rule.kept) for rule in TABLES.rules]
_STATEMENTS = (
    tree.Let,
    tree.Assign,
    tree.Command,
    tree.Load,
    tree.Macro,
    tree.Table,
    tree.Character,
    tree.Loop,
    tree.Definition,
)
_STACK_PER_LEVEL = 10  # more than one level of brackets can put on the stack


# A name climbs a dozen rules that pass it on unchanged. Where that ends depends only on these few keys.
_SHORTCUTS: dict[tuple[int, str, str], int] = {}


def _passed_on(below: int, made: str, kind: str) -> int:
    state = _GOTOS[below][made]
    while (action := _ACTIONS[state].get(kind, 0)) < 0 and _RULES[~action][2] is None:
        state = _GOTOS[below][_RULES[~action][0]]
    _SHORTCUTS[below, made, kind] = state
    return state


class Unfinished(Error):
    """The text ended where more lines could complete it."""


class Parser:
    __slots__ = ("scanner", "starts", "states", "values")

    def __init__(self, source: Source, limits: Limits, words: Vocabulary, start: int = 0, depth: int = 0) -> None:
        self.scanner = Scanner(source, limits, words, partial(fill, source, limits, words), start, depth)
        self.states = [TABLES.start]
        self.values: list[Any] = [None]
        self.starts = [start]

    def run(self) -> tree.Block | None:
        """Parse on to the end, or give None at the first token that cannot stand where it does."""
        scanner, states, values, starts = self.scanner, self.states, self.values, self.starts
        source, deepest = scanner.source, scanner.limits.nesting * _STACK_PER_LEVEL
        state, accepts = states[-1], self.accepts
        while True:
            scanner.before = end = scanner.end
            kind = scanner.advance(_ACTIONS[state], accepts)
            while (action := _ACTIONS[state].get(kind)) is not None and action < 0:
                makes, length, builder, kept = _RULES[~action]
                if builder is None:
                    states[-1] = state = _SHORTCUTS.get(key := (states[-2], makes, kind)) or _passed_on(*key)
                    continue
                base = len(values) - length
                start = starts[base] if length else end
                parts: list[Any] = []
                for position, gathered in kept:
                    if not gathered:
                        parts.append(values[base + position])
                    elif parts:
                        parts += values[base + position]
                    else:
                        parts = values[base + position]  # growing the same list keeps long lists linear
                made = builder((source, start, end), *parts) if builder else parts
                state = _GOTOS[states[base - 1]][makes]
                states[base:], values[base:], starts[base:] = (state,), (made,), (start,)
                if state == TABLES.accept:
                    return made  # type: ignore[return-value]
            if action is None:
                return None
            if len(states) > deepest:
                raise exceeded(scanner.limits, "nesting", scanner.span)
            state = action
            states.append(state)
            values.append(scanner.value)
            starts.append(scanner.start)

    def accepts(self, kind: str) -> bool:
        """Whether the terminal could come next. The table alone says too much, since LALR merges states."""
        states = [*self.states]
        while (action := _ACTIONS[states[-1]].get(kind)) is not None and action < 0:
            makes, length, _, _ = _RULES[~action]
            del states[len(states) - length :]
            states.append(_GOTOS[states[-1]][makes])
            if states[-1] == TABLES.accept:
                return True
        return action is not None

    def accepts_word(self, word: str) -> bool:
        return self.accepts(word) or self.accepts(self.scanner.words.terminals.get(word, ""))

    def finish(self) -> tree.Block:
        block = self.run()
        if block is None:
            from edscript.lang.syntax.mistakes import explain  # only mistakes need it

            error, unfinished = explain(self.scanner, self.accepts_word)
            raise Unfinished(*error.args) if unfinished else error
        return block


def parse(source: Source, limits: Limits, words: Vocabulary) -> tree.Block:
    if len(source.text) > limits.source:
        raise exceeded(limits, "source", (source, 0, 0))
    return Parser(source, limits, words).finish()


def _expression(block: tree.Block) -> tree.Node | None:
    if len(block.statements) != 1 or isinstance(block.statements[0], _STATEMENTS):
        return None
    return block.statements[0]


def fill(source: Source, limits: Limits, words: Vocabulary, start: int, depth: int) -> tuple[tree.Node, int]:
    parser = Parser(source, limits, words, start, depth)
    brace = source, start - 1, start
    hint = "Write a value between `{` and `}`. For a brace in a text, write `{{`."
    if not re.compile(r"[^\n}]*+}").match(source.text, start):
        raise Error("syntax", "This `{` is never closed.", hint, brace)
    node = _expression(parser.finish())
    if node is None or parser.scanner.end == parser.scanner.start:
        raise Error("syntax", "These braces must hold one value.", hint, brace)
    return node, parser.scanner.end


def parse_formula(source: Source, limits: Limits) -> tree.Node | None:
    """The text as the right side of a sheet's entry, or None when it is not one."""
    parser = Parser(source, limits, NO_VERBS)
    try:
        block = parser.run()
    except Error:
        return None
    return block and _expression(block)
