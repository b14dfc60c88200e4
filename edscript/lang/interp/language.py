"""The language without a game."""

from edscript.lang.interp import built_ins, manual, script
from edscript.lang.interp.nodes import access, assignment, calls, expressions, flow, names, orders, statements, within
from edscript.lang.interp.registry import Registry


def install(registry: Registry) -> None:
    nodes = access, assignment, calls, expressions, flow, names, orders, statements, within
    registry.add(*(module.additions for module in (*nodes, built_ins, manual, script)))
