"""A state file refers to the library's rules by name, so that a saved game is played by today's rules."""

from collections.abc import Iterator, Sequence

from edscript.dice.sources import Seeded
from edscript.earthdawn.editions.reading import built_in
from edscript.earthdawn.editions.schema import BUILT_IN
from edscript.earthdawn.model.run import GameRun
from edscript.lang.interp.registry import Library
from edscript.lang.syntax import tree
from edscript.lang.values.definitions import Macro
from edscript.table.session import fresh_run


class UnknownRule(Exception):
    """Its argument is the name."""


def rule_name(node: tree.Macro | tree.Definition) -> str:
    """`effect poisoned`, or for a macro its name alone."""
    return f"{node.word} {node.name.name}" if isinstance(node, tree.Definition) else node.name.name


def _libraries(run: GameRun) -> Iterator[Library]:
    """An effect may have been put on before the edition was changed. Each library is only read once it is needed."""
    yield run.registry.game.library(run)
    for name in BUILT_IN:
        yield run.registry.game.library(fresh_run(built_in(name), run.limits, Seeded(0)))


def rule_called(run: GameRun, name: str, parameters: Sequence[str]) -> Macro | None:
    """The first of that name that can be called with these parameters."""
    for library in _libraries(run):
        rule = library.definitions.get(name) or library.definitions.get(f"{name}()") or library.scope.values.get(name)
        if isinstance(rule, Macro) and rule.signature.required <= {*parameters} <= {*rule.signature.parameters}:
            return rule
    return None
