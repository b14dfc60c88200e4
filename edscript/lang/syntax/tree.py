"""The typed tree. Every node starts with its span, and names are already folded to lower case."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, get_args

from edscript.base.errors import Span
from edscript.dice.notation import Dice

if not TYPE_CHECKING:
    Node = tuple  # until the union at the end can be made: each annotation in quotes would be compiled at every start


class Constant(NamedTuple):
    span: Span
    value: int | float | bool | str | Dice | None


class Template(NamedTuple):
    """A text with expressions to fill in."""

    span: Span
    parts: list[Node]


class Name(NamedTuple):
    span: Span
    name: str


class Items(NamedTuple):
    span: Span
    items: list[Node]


class Range(NamedTuple):
    span: Span
    first: Node
    last: Node


class Sum(NamedTuple):
    """`is_step` is set by the word `step`. A sign before a lone value is a sum of one term."""

    span: Span
    terms: list[Node]
    signs: list[int]
    is_step: bool = False


class Operation(NamedTuple):
    """A product or a comparison."""

    span: Span
    operands: list[Node]
    operators: list[str]


class Logic(NamedTuple):
    span: Span
    operator: str  # and, or, not
    operands: list[Node]


class Call(NamedTuple):
    span: Span
    callee: Node
    arguments: list[Node]
    labels: list[str]  # the names of the last arguments


class Index(NamedTuple):
    span: Span
    base: Node
    position: Node


class Field(NamedTuple):
    span: Span
    base: Node
    name: Name


class Clause(NamedTuple):
    span: Span
    word: str
    operand: Node
    is_unit: bool = False  # its word stands last, after `with` and a count


class Order(NamedTuple):
    """A verb with its clauses. Without a verb it is a lookup."""

    span: Span
    verb: str | None
    plain: bool
    subject: Node
    clauses: list[Clause]
    options: Node | None = None  # the words after a comma, as a sentence


class Block(NamedTuple):
    span: Span
    statements: Sequence[Node]


class Choice(NamedTuple):
    """`if`: a block for each condition, and one more where there is an `else`."""

    span: Span
    conditions: list[Node]
    blocks: list[Block]


class Within(NamedTuple):
    """A block that runs in a special way: quiet, as, odds or simulate."""

    span: Span
    word: str
    operand: Node | None
    body: Block


class Loop(NamedTuple):
    span: Span
    word: str  # for, while, repeat
    variable: Name | None
    operand: Node
    body: Block


class Let(NamedTuple):
    """Also a sheet's entry, a parameter and a named argument. Only a parameter may lack its value."""

    span: Span
    name: Name
    value: Node | None
    kind: str = ""  # of a rule's parameter: the `character` of `foe: character`


class Assign(NamedTuple):
    span: Span
    target: Node
    sign: int  # 0 for `=`
    value: Node


class Command(NamedTuple):
    """A statement of one keyword and its operands: say, assert, use, return, include, help and the like."""

    span: Span
    word: str
    operands: list[Node]


class Load(NamedTuple):
    span: Span
    path: Node
    name: Name | None


class Macro(NamedTuple):
    span: Span
    name: Name
    parameters: list[Let]
    body: Block


class Definition(NamedTuple):
    """An action, an effect, a spell or the like. One that a pattern calls has that pattern for its name."""

    span: Span
    word: str
    name: Name
    parameters: list[Let]
    body: Block


class Fact(NamedTuple):
    """What a rule declares about itself. Only a wording has settings and options."""

    span: Span
    word: str
    name: Name  # its text
    settings: list[Let]
    options: Node | None


class Handler(NamedTuple):
    """`on EVENT { }`"""

    span: Span
    name: Name
    body: Block


class Sentence(NamedTuple):
    """Its words are names; `,`, `=` and `'s` are names too. Any other piece is a value."""

    span: Span
    pieces: list[Node]


class Spoken(NamedTuple):
    """A name of several words, where a value must stand."""

    span: Span
    pieces: list[Node]


class Row(NamedTuple):
    span: Span
    low: int
    high: int | None  # None for `11+`
    body: Block


class Table(NamedTuple):
    span: Span
    name: Name
    dice: Node
    rows: list[Row]


class Character(NamedTuple):
    span: Span
    name: Name
    title: Node | None
    entries: list[Let]


Node: TypeAlias = (
    Constant | Template | Name | Items | Range | Sum | Operation | Logic | Call | Index | Field | Clause | Order
    | Block | Choice | Within | Loop | Let | Assign | Command | Load | Macro | Row | Table | Character
    | Definition | Fact | Handler | Sentence | Spoken
)  # fmt: skip
_NODES = frozenset(get_args(Node))
_NAMING = (Field, Let, Loop, Load, Macro, Table, Character, Definition, Fact, Handler)


class Unread(Sequence[Node]):
    """The statements of one of the library's rules. A game needs few of them, so each is made when it is first read."""

    def __init__(self, facts: list[Fact], make: Callable[[], list[Node]]) -> None:
        self.facts = facts
        self._make = make

    @cached_property
    def _made(self) -> list[Node]:
        return self._make()

    def __getitem__(self, position: Any) -> Any:
        return self._made[position]

    def __len__(self) -> int:
        return len(self._made)


def facts_of(node: Macro | Definition) -> list[Fact]:
    statements = node.body.statements
    return statements.facts if isinstance(statements, Unread) else [each for each in statements if type(each) is Fact]


def children(node: Node) -> Iterator[Node]:
    """The nodes directly below, without the names that are being made or that follow a dot."""
    naming = (node.variable if isinstance(node, Loop) else node.name) if isinstance(node, _NAMING) else None
    for part in node[1:]:
        for child in part if isinstance(part, list) or type(part) is Unread else (part,):
            if type(child) in _NODES and child is not naming:
                yield child  # type: ignore[misc]


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, in the order written."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed([*children(node)])


def word_of(node: Node) -> str | None:
    """The word that a piece of a sentence is. A name in parentheses is a value."""
    return node.name if type(node) is Name and node.span[0].text[node.span[1]] != "(" else None


def is_pattern(name: Name) -> bool:
    """Whether a definition is named by its words, in quotes."""
    first = name.span[0].text[name.span[1]]
    return not (first.isalnum() or first == "_")
