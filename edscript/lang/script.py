"""A whole script: compiled before anything runs, with the files that it includes."""

import os
from collections.abc import Sequence

from edscript.base.errors import Error, Source, called_from, locate
from edscript.base.limits import Limits, exceeded, headroom
from edscript.lang.interp.compiler import Compiler
from edscript.lang.interp.nodes.flow import statement
from edscript.lang.interp.nodes.rules import drop_old_hooks
from edscript.lang.interp.registry import Registry
from edscript.lang.interp.run import SILENT, Run
from edscript.lang.syntax import tree
from edscript.lang.syntax.parser import parse
from edscript.lang.values.conversions import as_text
from edscript.lang.values.definitions import Code, Scope
from edscript.lang.values.events import Shown
from edscript.lang.values.kinds import Value
from edscript.lang.values.results import Result

additions = Registry()

# When these give none, there was nothing to show. When a name or a field is none, that is the answer.
_ANSWERS = (tree.Name, tree.Field, tree.Index, tree.Constant)
_SHALLOW = 20  # nodes, which cannot trouble Python's own limit


class Script:
    __slots__ = ("codes", "includes", "is_deep", "size", "source")

    def __init__(self, registry: Registry, source: Source, limits: Limits, parsed: tree.Block | None = None) -> None:
        self.source = source
        compiler = Compiler(registry, limits)
        compiler.may_put_off = source.is_library
        with headroom:
            try:
                statements = (parsed or parse(source, limits, registry.words)).statements
                self.codes = [(node, statement(compiler, node)) for node in statements]
            except RecursionError:
                raise exceeded(limits, "nesting", (source, 0, 0)) from None
        self.size = compiler.size + 4 * len(source.text)  # parsing is work too
        self.is_deep = compiler.deepest > _SHALLOW
        # Those at the top level whose file is known without running anything.
        self.includes = [
            (node, str(node.operands[0].value))
            for node in statements
            if type(node) is tree.Command and node.word == "include" and isinstance(node.operands[0], tree.Constant)
        ]

    def run(self, run: Run) -> object:
        """Run it at the top level, showing each bare value. Gives a view of the last statement's value."""
        run.fuel -= self.size
        if self.is_deep:
            run.make_headroom()
        if self.source.path and run.play.definitions:
            drop_old_hooks(run, self.source)
        shown: object = None
        for node, code in run.statements_of(run, self) if run.statements_of else self.codes:
            run.just_printed, printed = None, run.printed
            value = code(run, run.top)
            if type(value) is Result and value is run.just_printed:
                shown = value
                continue
            game = run.registry.game
            try:
                run.spend(0)
                shown = game.view(run, value)
                if not run.hushed and _is_news(run, node, value, has_printed=run.printed > printed):
                    run.emit(Shown(shown), game.size_of(shown))
            except Error as error:
                locate(error, node.span)
                raise
        return shown


def _is_news(run: Run, node: tree.Node, value: Value, *, has_printed: bool) -> bool:
    if isinstance(node, tree.Name) and node.name not in run.top.values and has_printed:
        return value is not None and value is not run.just_printed  # a sentence of one word
    if value is None:
        ran_macro = isinstance(node, tree.Name) and run.top.values.get(node.name) is not None
        return isinstance(node, _ANSWERS) and not ran_macro
    if isinstance(node, tree.Within) and node.word == "quiet":
        return not isinstance(value, Result)
    return value is not run.just_printed or isinstance(node, (*_ANSWERS, tree.Sum, tree.Operation))


def identity_of(source: Source) -> str:
    return os.path.realpath(source.path) if source.path else ""


def circle_of_includes(names: list[str]) -> Error:
    message = f"The includes go in a circle: {' includes '.join([*names, names[0]])}."
    return Error("file", message, "Move what they share into a file of its own.")


class _Includes:
    """The files of one run, each by its identity."""

    def __init__(self) -> None:
        self.scripts: dict[str, Script] = {}
        self.entered: list[str] = []  # those whose includes are being read or run, which shows a circle
        self.prepared: set[str] = set()
        self.done: set[str] = set()


def _enter(run: Run, script: Script, *, to_run: bool) -> object:
    """Read what the script includes, so that a mistake there stops the run before it starts; or run it."""
    files: _Includes = run.includes
    identity = identity_of(script.source)
    reached = files.done if to_run else files.prepared
    if identity in reached:
        return None
    files.entered.append(identity)
    try:
        if to_run:
            return script.run(run)
        for node, written in script.includes:
            _include(run, node, written, to_run=False)
        return None
    finally:
        files.entered.pop()
        reached |= {identity} - {""}


def _include(run: Run, node: tree.Command, written: str, *, to_run: bool) -> None:
    run.includes = files = run.includes or _Includes()
    try:
        run.descend(1)
        source = run.files.read(written, node.span[0], run.limits)
        run.spend(300 + len(source.text) // 20)
        identity = identity_of(source)
        if identity in files.entered:
            circle = files.entered[files.entered.index(identity) :]
            raise circle_of_includes([files.scripts[each].source.name for each in circle if each])
        if identity not in files.scripts:
            run.spend(len(source.text))
            files.scripts[identity] = Script(run.registry, source, run.limits)
        _enter(run, files.scripts[identity], to_run=to_run)
    except Error as error:
        called_from(error, f'include "{written}"', node.span)
        raise
    finally:
        run.ascend(1)


@additions.command("include")
def _include_statement(run: Run, scope: Scope, node: tree.Command, operands: list[Code]) -> Value:
    if run.hushed == SILENT:
        raise Error("file", "`include` does not work inside `odds` or `simulate`.", "Move it to the top of the file.")
    _include(run, node, as_text(operands[0](run, scope), "`include`"), to_run=True)
    return None


def run_scripts(run: Run, scripts: Sequence[Script]) -> object:
    """Run them in order, and give a view of the last value. One that another has included does not run twice."""
    for script in scripts:
        if script.includes or script.source.path:
            run.includes = run.includes or _Includes()
            run.includes.scripts[identity_of(script.source)] = script
    for script in scripts if run.includes else ():
        _enter(run, script, to_run=False)
    shown = None
    for script in scripts:
        shown = _enter(run, script, to_run=True) if script.source.path else script.run(run)
    return shown
