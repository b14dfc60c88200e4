"""The language without a game."""

from edscript.lang import script
from edscript.lang.interp import built_ins, manual
from edscript.lang.interp.nodes import (
    access,
    assignment,
    calls,
    expressions,
    flow,
    names,
    orders,
    rules,
    statements,
    within,
)
from edscript.lang.interp.registry import Registry


def install(registry: Registry) -> None:
    nodes = access, assignment, calls, expressions, flow, names, orders, rules, statements, within
    registry.add(*(module.additions for module in (*nodes, built_ins, manual, script)))
