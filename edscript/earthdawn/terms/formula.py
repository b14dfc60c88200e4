"""A field that follows other fields, such as `dex + 5`."""

import re
from functools import lru_cache

from edscript.base.errors import Source
from edscript.base.limits import DEFAULT
from edscript.lang.syntax import tree
from edscript.lang.syntax.parser import parse_formula
from edscript.lang.values.sheet import Formula

FUNCTIONS = frozenset(("attribute", "talent", "rank", "step", "min", "max", "abs", "floor", "ceil", "round"))
LONGEST = 2_000
_ARITHMETIC = (tree.Constant, tree.Name, tree.Sum, tree.Operation, tree.Call, tree.Field)
_ALSO_LIVE = (tree.Template, tree.Items, tree.Index, tree.Logic, tree.Choice, tree.Block)


def mentions(node: tree.Node, *, arithmetic_only: bool = False) -> list[str] | None:
    """The names that an expression reads, or None when it does more than work out a value."""
    allowed = _ARITHMETIC if arithmetic_only else _ARITHMETIC + _ALSO_LIVE
    names: dict[str, None] = {}
    callees: set[int] = set()
    for part in tree.walk(node):
        if not isinstance(part, allowed):
            return None
        if isinstance(part, tree.Call):
            if not isinstance(part.callee, tree.Name) or part.callee.name not in FUNCTIONS:
                return None
            callees.add(id(part.callee))
        elif isinstance(part, tree.Name) and id(part) not in callees:
            names[part.name] = None
    return [*names]


@lru_cache(maxsize=256)
def _read(text: str) -> Formula | None:
    node = parse_formula(Source(text, "<formula>"), DEFAULT)
    return Formula(text, node) if node and mentions(node) is not None else None


def read_formula(text: str) -> Formula | None:
    return _read(text) if len(text) <= LONGEST else None


def shifted(formula: Formula, amount: int) -> Formula | None:
    """The formula with a number added, still live: what `+=` makes of it."""
    inner, node = formula.text, formula.tree
    if isinstance(node, tree.Sum) and (last := re.fullmatch(r"(?s)(.+) ([+-]) ([0-9]{1,18})", inner)):
        inner, amount = last[1], amount + int(last[2] + last[3])
    elif not isinstance(node, tree.Sum | tree.Name | tree.Call):
        inner = f"({inner})"
    made = read_formula(f"{inner} {'-' if amount < 0 else '+'} {abs(amount)}")
    return made and Formula(made.text, made.tree, formula.captured)
