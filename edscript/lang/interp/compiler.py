"""Turns the tree into closures. Each kind of node is compiled by the function that the registry has for it."""

from typing import Any

from edscript.base.errors import Error
from edscript.base.limits import Limits, exceeded
from edscript.lang.interp.registry import Registry
from edscript.lang.interp.resolver import Resolver
from edscript.lang.syntax import tree
from edscript.lang.values.definitions import Code, Signature

# Each of these is a level of nesting, with or without brackets: `a.b.c`, `f(1)(2)`, `not not x`.
_NESTING = (tree.Field, tree.Index, tree.Call, tree.Items, tree.Template, tree.Within, tree.Choice, tree.Loop)


class Compiler:
    """Knows where in the script it is, and counts the nodes, since a block is charged by its size."""

    on_sheet = False  # in a formula, names are the sheet's fields
    may_put_off = False  # whether a macro's block can wait to be compiled until its first call
    in_loop = False
    in_macro = False
    condition: tree.Node | None = None  # the last node that was to be taken as true or false
    unread: tree.Node | None = None  # the last statement whose value nothing reads
    blocks = 0  # around the node being compiled
    depth = 0  # the nodes around it
    deepest = 0
    size = 0
    hooks: tuple[str, ...] = ()  # the keys of those compiled so far
    _nesting = 0

    def __init__(self, registry: Registry, limits: Limits) -> None:
        self.registry = registry
        self.limits = limits
        self.names = Resolver()
        self.parts: dict[int, Any] = {}  # of each block and `if`, by the node's identity, until a plan takes them in

    def compile(self, node: tree.Node) -> Code:
        kind = type(node)
        nests = kind in _NESTING or ((kind is tree.Sum or kind is tree.Logic) and _is_unary(node))
        self.size += 1
        self.depth += 1
        self._nesting += nests
        try:
            if self.depth > self.deepest:
                self.deepest = self.depth
            if self._nesting > self.limits.nesting + 1:
                raise exceeded(self.limits, "nesting", node.span)
            return self.registry.compilers[kind](self, node)
        finally:
            self.depth -= 1
            self._nesting -= nests

    def declare(self, name: tree.Name, node: tree.Node, signature: Signature | None = None) -> None:
        self.check_name(name)
        self.names.declare(name, node, signature)

    def check_name(self, name: tree.Name) -> None:
        if name.name in self.registry.words.reserved:
            message = f"`{name.name}` can begin a statement, so it cannot be a name."
            self.complain(Error("syntax", message, f"Choose another, such as `my_{name.name}`.", name.span))
        elif name.name == "me":
            hint = "Choose one with `use`, or pick another name."
            self.complain(Error("syntax", "`me` is the character in use.", hint, name.span))

    def parameters_of(self, rule: str) -> tuple[str, ...]:
        """The names that a hook on that rule can read. Only `check` needs to know them beforehand."""
        return ()

    def complain(self, error: Error) -> None:
        """A mistake that does not stop compiling. Only `check` goes on after it."""
        raise error


def _is_unary(node: Any) -> bool:
    return len(node.terms if type(node) is tree.Sum else node.operands) == 1
