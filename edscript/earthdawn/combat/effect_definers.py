"""`effect`, `trait` and `option`: blocks of keys and handlers."""

from collections.abc import Callable, Iterable
from typing import NoReturn, cast

from edscript.base.errors import Error, Span, locate, shorten, suggest
from edscript.base.journal import ABSENT
from edscript.base.text import series, to_name
from edscript.dice.chance import Chance
from edscript.earthdawn.combat.effect_keys import checked, doubt_about
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.terms.fields import canonical
from edscript.lang.interp.compiler import Compiler
from edscript.lang.interp.nodes.calls import compile_macro, slots_of
from edscript.lang.interp.nodes.flow import block
from edscript.lang.interp.registry import Registry
from edscript.lang.syntax import tree
from edscript.lang.syntax.scanner import QUOTES
from edscript.lang.syntax.vocabulary import DEFINES_KEYS
from edscript.lang.values.definitions import Body, Code, Effect, Macro, Scope
from edscript.lang.values.kinds import Value

additions = Registry()
# Each event, and the names that its handler is given.
_EVENTS = {
    "turn": (),
    "round_end": (),
    "end": (),
    "hit": ("target", "blow"),
    "heavy_hit": ("target",),
    "struck": ("attacker", "hurt"),
}
_OF_AN_OPTION = ("hit", "heavy_hit", "struck")  # it does not last until the others


class _NoChance:
    """For keys that are worked out again whenever they are needed, and so must give the same each time."""

    def __getattr__(self, name: str) -> NoReturn:
        hint = "Give it a parameter, and roll when it is put on: `effect blessed(n) { ... }`, `gets blessed(roll d6)`."
        raise Error("value", "The keys of a condition or a trait cannot roll.", hint)


def _compile_keys(
    compiler: Compiler, node: tree.Definition, title: str, slots: Iterable[str] = ()
) -> Callable[[Scope], Macro]:
    def compile_body() -> tuple[Body, dict[str, Body]]:
        entries: dict[str, tuple[Code, Span]] = {}
        handlers: dict[str, Body] = {}
        for part in node.body.statements:
            assert isinstance(part, tree.Let | tree.Handler)
            key = canonical(part.name.name)
            if key in (handlers if isinstance(part, tree.Handler) else entries):
                compiler.complain(
                    Error("syntax", f"`{shorten(key)}` is given twice.", "Keep one of them.", part.name.span)
                )
            if isinstance(part, tree.Handler):
                handlers[key] = _compile_handler(compiler, part, node.word)
            elif part.value:
                entries[key] = compiler.compile(part.value), part.span
                _look_over(compiler, node.word, key, part)
        work = 5 + (node.span[2] - node.span[1]) // 20

        def body(run: GameRun, outer: Scope, arguments: dict[str, Value]) -> Value:
            run.spend(work)
            scope, keys = Scope(arguments, outer), {}
            for key, (code, span) in entries.items():
                try:
                    keys[key] = checked(key, code(run, scope))
                except Error as error:
                    locate(error, span)
                    raise
            maker = makers(outer) if handlers else None
            return Effect(title, keys, maker, arguments if handlers else None)

        if node.span[0].is_library:
            return body, handlers
        may_roll = node.word == "option" or (node.word == "effect" and bool(node.parameters))
        return _of_a_script(body, may_roll=may_roll), handlers

    makers = compile_macro(compiler, node, slots, compile_body)
    return makers


def _look_over(compiler: Compiler, word: str, key: str, entry: tree.Let) -> None:
    """Find a slip where the key is written, and not in the middle of a fight."""
    if entry.span[0].is_library:
        return
    compiler.size += 60
    if doubt := doubt_about(word, key):
        compiler.doubts += (locate(doubt, entry.name.span),)
    try:
        if isinstance(entry.value, tree.Constant):
            checked(key, entry.value.value)
    except Error as error:
        compiler.complain(locate(error, entry.span))


def _compile_handler(compiler: Compiler, node: tree.Handler, word: str) -> Body:
    event = node.name.name
    events = _OF_AN_OPTION if word == "option" else [each for each in _EVENTS if each != "heavy_hit"]
    if event not in events:
        hint = suggest(event, events, f"Its events are {series([*events])}.")
        message = f"{'A' if word == 'trait' else 'An'} {word} has no event `{shorten(event)}`."
        compiler.complain(Error("name", message, hint, node.name.span))
    compiler.names.enter(node.span)
    for name in _EVENTS.get(event, ()):
        compiler.names.declare(tree.Name(node.name.span, name), node)
    body = block(compiler, node.body, in_loop=False, in_macro=True)
    compiler.names.leave()
    return body


def _of_a_script(body: Body, *, may_roll: bool) -> Body:
    """Its own rolls get none of the dice or the karma of the sentence that it is made in."""

    def apart(run: GameRun, outer: Scope, arguments: dict[str, Value]) -> Value:
        chance, was_apart = run.chance, run.play.values.get("rolls_apart", ABSENT)
        run.journal.set(run.play, "rolls_apart", True)
        run.chance = chance if may_roll else cast(Chance, _NoChance())
        try:
            return body(run, outer, arguments)
        finally:
            run.chance = chance
            run.journal.set(run.play, "rolls_apart", was_apart)

    return apart


def _title(node: tree.Definition) -> str:
    return node.name.name.replace("_", " ")


@additions.definer(
    "effect NAME(PARAMETERS) { KEYS }",
    "effect blessed(n) { tests = n }; leandra gets blessed(2) for 3 rounds",
    DEFINES_KEYS,
)
def _effect(compiler: Compiler, node: tree.Definition) -> Callable[[Scope], Macro]:
    """Modifiers under a name, with blocks `on turn`, `round_end`, `end`, `hit` and `struck`. One without
    parameters is a condition, and may also follow a sentence as an option."""
    _needs_a_name(compiler, node)
    return _compile_keys(compiler, node, _title(node))


@additions.definer(
    "trait FIELD(VALUE) { KEYS }", "trait thick_hide(n) { armor = n }; ork.thick_hide = 2; ork", DEFINES_KEYS
)
def _trait(compiler: Compiler, node: tree.Definition) -> Callable[[Scope], Macro]:
    """An effect that is on everyone whose sheet has that field, and is given the field's value."""
    _needs_a_name(compiler, node)
    if len(node.parameters) != 1:
        hint = f"Write `trait {shorten(node.name.name)}(value) {{ ... }}`."
        compiler.complain(Error("syntax", "A trait takes one parameter, the field's value.", hint, node.name.span))
    return _compile_keys(compiler, node, _title(node))


@additions.definer(
    'option "PATTERN" { KEYS }',
    'option "from {height: number} yards up" { damage = height }; leandra attacks ork, from 2 yards up',
    DEFINES_KEYS,
)
def _option(compiler: Compiler, node: tree.Definition) -> Callable[[Scope], Macro]:
    """An effect for one action alone, which is said after a sentence."""
    if node.name.span[0].text[node.name.span[1]] not in QUOTES:
        hint = f'Write `option "{shorten(_title(node))}" {{ ... }}`.'
        compiler.complain(Error("syntax", "An option is named by its words, in quotes.", hint, node.name.span))
    return _compile_keys(compiler, node, "", slots_of(compiler, node))


def _needs_a_name(compiler: Compiler, node: tree.Definition) -> None:
    if node.name.span[0].text[node.name.span[1]] in QUOTES:
        hint = f"Write `{node.word} {shorten(to_name(node.name.name))} {{ ... }}`."
        compiler.complain(Error("syntax", f"The name of this {node.word} takes no quotes.", hint, node.name.span))
