"""What a script defines: macros, tables and effects, with the scopes that they see; and functions."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from edscript.base.journal import Store, clock
from edscript.base.text import to_name
from edscript.dice.notation import Dice
from edscript.lang.syntax import tree
from edscript.lang.values.steps import Step

if TYPE_CHECKING:
    from edscript.lang.values.kinds import Value


class Scope(Store):
    __slots__ = ("parent",)

    def __init__(self, values: dict[str, Any], parent: "Scope | None") -> None:
        self.values = values
        self.born = clock()
        self.parent = parent


class Signature(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    required: frozenset[str]
    usage: str
    variadic: bool = False


# Compiled code takes the run and the scope; a block may also take the names that it starts with.
Code: TypeAlias = Callable[[Any, Scope], "Value"]
Body: TypeAlias = Callable[..., "Value"]


class Macro:
    """Also an action, a spell or the maker of an effect. `handlers` are its `on EVENT { }` blocks."""

    __slots__ = ("body", "defaults", "handlers", "node", "scope", "signature")

    def __init__(
        self,
        node: tree.Macro | tree.Definition,
        signature: Signature,
        defaults: dict[str, Body],
        body: Body,
        scope: Scope,
        handlers: dict[str, Body],
    ) -> None:
        self.node = node
        self.signature = signature
        self.defaults = defaults
        self.body = body
        self.scope = scope
        self.handlers = handlers


class Table:
    """`rows` and `bodies` are in the order of their totals."""

    __slots__ = ("bodies", "dice", "node", "rows", "scope")

    def __init__(
        self, node: tree.Table, dice: Dice | Step, rows: list[tree.Row], bodies: list[Body], scope: Scope
    ) -> None:
        self.node = node
        self.dice = dice
        self.rows = rows
        self.bodies = bodies
        self.scope = scope


class Effect(NamedTuple):
    """Modifiers under a name. `maker` and `arguments` serve its handlers."""

    title: str
    keys: "dict[str, Value]"
    maker: Macro | None = None
    arguments: "dict[str, Value] | None" = None
    seconds: int | None = None  # how long it still lasts, where that is limited
    in_rounds: bool = False

    @property
    def name(self) -> str:
        return to_name(self.title.replace("-", "less ", 1) if self.title[:1] == "-" else self.title)


class Function:
    """A built-in, or a function of the host's. `call` takes the run, then the arguments."""

    __slots__ = ("call", "signature")

    def __init__(self, signature: Signature, call: "Callable[..., Value]") -> None:
        self.signature = signature
        self.call = call
