"""Named rules and the hooks on them: `action`, `wording`, `before`, `after` and `instead of`."""

from collections.abc import Callable, Iterable, Sequence

from edscript.base.errors import Error, Source, excerpt, suggest
from edscript.lang.interp.compiler import Compiler
from edscript.lang.interp.nodes.calls import compile_macro, invoke
from edscript.lang.interp.registry import Registry
from edscript.lang.interp.run import Run
from edscript.lang.syntax import tree
from edscript.lang.syntax.vocabulary import DEFINES_BLOCK, DEFINES_WORDING, Definer
from edscript.lang.values.definitions import About, Body, Macro, Scope
from edscript.lang.values.kinds import Value

additions = Registry()

RULES = ("action", "reaction", "option")
HOOKS = ("before", "after", "instead")
Maker = Callable[[Scope], Macro]
A_RULE = Definer(DEFINES_BLOCK, takes_a_pattern=True, declares=True)


def compile_rule(compiler: Compiler, node: tree.Definition, given: Iterable[str] = ()) -> Maker:
    about, slots = compiler.registry.speech().compile_wordings(compiler, node)
    return compile_macro(compiler, node, (*given, *slots), about=about)


@additions.definer(
    'action NAME(PARAMETERS) { says "PATTERN"; ... }',
    'action bellow(foe: character) { says "{me} bellows at {foe}"; test me.cha vs foe }; leandra bellows at ork',
    A_RULE,
)
def _action(compiler: Compiler, node: tree.Definition) -> Maker:
    """A rule that a sentence calls. Each `says` line is one way to say it, with `{me}` for whoever does it, `a/b` for a
    choice and `[words]` that may be left out. The short form `action "PATTERN" { ... }` has one wording and no name."""
    return compile_rule(compiler, node)


@additions.definer(
    'wording "PATTERN" for RULE',
    'wording "{me} whacks {foe}" for attack; leandra whacks ork',
    Definer(DEFINES_WORDING),
)
def _wording(compiler: Compiler, node: tree.Definition) -> Maker:
    """One more way to say a rule, which may be one of the library's."""
    about, _ = compiler.registry.speech().compile_wordings(compiler, node)
    return compile_macro(compiler, node, about=about)


@additions.definer(
    "before RULE { ... }",
    'before attack { if me.harried { warn("Hard pressed.") } }; leandra attacks ork',
    Definer(DEFINES_BLOCK),
)
def _before(compiler: Compiler, node: tree.Definition) -> Maker:
    """Runs before a rule, however it is said, and sees the rule's parameters. `refuse` stops the rule."""
    return _compile_hook(compiler, node)


@additions.definer(
    "after RULE { ... }",
    "after attack { if result { foe is harried for 1 round } }; leandra attacks ork",
    Definer(DEFINES_BLOCK),
)
def _after(compiler: Compiler, node: tree.Definition) -> Maker:
    """Runs after a rule, however it is said. It sees the rule's parameters, and what the rule gave as `result`."""
    return _compile_hook(compiler, node, "result")


@additions.definer(
    "instead of RULE { ... }",
    'instead of attack { tell("Steel rings."); usual() }; leandra attacks ork',
    Definer(DEFINES_BLOCK, second_word="of"),
)
def _instead(compiler: Compiler, node: tree.Definition) -> Maker:
    """Replaces a rule under all its wordings, and sees its parameters. `usual()` runs the rule as it was before, and
    `usual(foe = ork)` does so with another value for a parameter."""
    return _compile_hook(compiler, node, "usual")


def _compile_hook(compiler: Compiler, node: tree.Definition, *given: str) -> Maker:
    name, source = node.name.name, node.span[0]
    if node.parameters or tree.is_pattern(node.name):
        hint = f"Write `{compiler.registry.topics[node.word, 'statement'].usage}`. `help WORD` gives a rule's name."
        compiler.complain(Error("syntax", "Only the rule's name can stand here.", hint, node.name.span))
    # The same text from the same file is the same hook, so running a file again does not stack its hooks.
    key = f"{node.word} {name} in {source.name if source.path else ''}: {_text_of(node)}"
    compiler.hooks += (key,)
    key = f"{key} {compiler.hooks.count(key)}"
    compiler.size += len(compiler.hooks) // 8

    def verify(run: Run) -> None:
        if mistake := _lost_in(node, require_rule(run, node.name)):
            raise mistake

    return compile_macro(compiler, node, (*compiler.parameters_of(name), *given), about=About(key, verify=verify))


def _lost_in(hook: tree.Definition, rule: Macro) -> Error | None:
    """What the hook's block does that would be dropped in silence."""
    own = {each.name.name for each in tree.walk(hook.body) if isinstance(each, tree.Let)}
    passed_on = {label for each in tree.walk(hook.body) if isinstance(each, tree.Call) for label in each.labels}
    given = {*rule.signature.parameters, *["result"] * (hook.word == "after")} - own - passed_on
    for each in tree.walk(hook.body):
        if isinstance(each, tree.Assign) and (name := tree.word_of(each.target)) in given:
            change = "let result = usual(); ..." if name == "result" else f"usual({name} = ...)"
            hint = f"Write `instead of {hook.name.name} {{ {change} }}`."
            return Error("name", f"Changing `{name}` here would not reach the rule.", hint, each.span)
    for each in hook.body.statements[:-1] if hook.word == "instead" and rule.word != "action" else ():
        if isinstance(each, tree.Call) and tree.word_of(each.callee) == "usual":
            hint = "End the block with it: `let result = usual(); ...; result`. Or use `after`."
            return Error(
                "value", f"What `usual()` gives is the {rule.word}'s answer, and it is lost here.", hint, each.span
            )
    return None


def _text_of(node: tree.Node) -> str:
    source, start, end = node.span
    return source.text[start:end]


def require_rule(run: Run, name: tree.Name) -> Macro:
    if rule := run.registry.speech().rule_named(run, name.name):
        return rule
    definitions = (*run.play.definitions.values(), *run.registry.game.library(run).definitions.values())
    names = [each.signature.name for each in definitions if each.word in RULES and not tree.is_pattern(each.node.name)]
    run.spend(20 * len(names))
    hint = suggest(name.name, names, "`help WORD` gives the name of the rule that a word belongs to.")
    raise Error("name", f"There is no rule `{excerpt(name.span)}`.", hint, name.span)


def is_hooked(run: Run, name: str) -> bool:
    """Whether a script has a hook on the rule. This does not need the library."""
    memo = run.play.rules
    if "hooked" not in memo:
        run.spend(len(run.play.definitions) // 4)
        memo["hooked"] = {each.signature.name for each in run.play.definitions.values() if each.word in HOOKS}
    return name in memo["hooked"]


def drop_old_hooks(run: Run, source: Source) -> None:
    """A file that is run again loses the hooks and wordings that have been edited out of it."""
    definitions = run.play.definitions
    run.spend(len(definitions) // 4)
    added = (*HOOKS, "wording")
    own = [key for key, each in definitions.items() if each.word in added and each.node.span[0].name == source.name]
    run.spend(len(own) * len(source.text) // 200)
    if old := {key for key in own if _text_of(definitions[key].node) not in source.text}:
        run.journal.set(run.play, "definitions", {key: each for key, each in definitions.items() if key not in old})


def with_hooks(rule: Macro, hooks: Sequence[Macro]) -> Macro:
    """All `before` hooks run first and all `after` hooks last, around the latest `instead of`."""
    inner = rule
    for hook in hooks:
        inner = _replaced(inner, hook) if hook.word == "instead" else inner
    before, after = ([hook for hook in hooks if hook.word == word] for word in ("before", "after"))

    def body(run: Run, scope: Scope, arguments: dict[str, Value]) -> Value:
        for hook in before:  # The dice and karma of the sentence are for the rule.
            run.acting_as(None, run.deed and run.deed.without_its_dice(), _run, hook, arguments)
        result = _run(run, inner, arguments)
        was_printed = result is run.just_printed
        for hook in after:
            _run(run, hook, arguments | {"result": result})
        if was_printed:
            run.just_printed = result
        return result

    return _with_body(rule, body) if before or after else inner


def _replaced(rule: Macro, hook: Macro) -> Macro:
    signature = rule.signature._replace(required=frozenset())

    def body(run: Run, scope: Scope, arguments: dict[str, Value]) -> Value:
        def as_usual(run: Run, scope: Scope, changed: dict[str, Value]) -> Value:
            return _run(run, rule, arguments | changed)

        return _run(run, hook, arguments | {"usual": Macro(rule.node, signature, {}, as_usual, rule.scope, {})})

    return _with_body(rule, body)


def _with_body(rule: Macro, body: Body) -> Macro:
    return Macro(rule.node, rule.signature, rule.defaults, body, rule.scope, rule.handlers, rule.about)


def _run(run: Run, macro: Macro, arguments: dict[str, Value]) -> Value:
    run.spend(5 + len(arguments) // 4)
    return invoke(run, macro, {**arguments}, run.deed.place if run.deed else macro.node.span)
