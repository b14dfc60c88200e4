"""How a function in Python becomes an action."""

from collections.abc import Callable
from typing import TypeVar, cast

from edscript.earthdawn.model.run import GameRun
from edscript.lang.interp.sentences.matching import Action
from edscript.lang.interp.sentences.patterns import read_pattern
from edscript.lang.values.definitions import Function, Signature
from edscript.lang.values.kinds import Value
from edscript.lang.values.sheet import Sheet

F = TypeVar("F", bound=Callable[..., Value])


class Actions(list[Action]):
    def add(self, *patterns: str) -> Callable[[F], F]:
        """The function takes the patterns' slots, and its docstring is its help."""

        def register(call: F) -> F:
            function = Function(Signature(patterns[0], (), frozenset(), patterns[0]), call)
            self.extend(Action("action", read_pattern(pattern), function) for pattern in patterns)
            return call

        return register


def actor(run: GameRun) -> Sheet:
    """The `{me}` of a pattern that has one."""
    return cast(Sheet, run.play.me)
