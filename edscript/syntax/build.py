"""One builder for each rule of the grammar. A builder gets the rule's span and the parts that the grammar keeps."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from edscript.errors import Error, Span, excerpt, suggest
from edscript.syntax import tree
from edscript.syntax.tables import STATEMENT_WORDS
from edscript.syntax.tree import Block, Clause, Constant, Let, Name, Node, Sum

Builder = Callable[..., object]
_CONSTANTS = {"true": True, "false": False, "none": None}
_SIGNS = {"+": 1, "-": -1, "+=": 1, "-=": -1, "=": 0}
_SIGN_CHARACTERS = "+-–−—‐‑"
_SIGN_HINTS = {
    "deal": "Damage cannot be negative; `heal` takes it off.",
    "heal": "Healing cannot be negative; `deal` adds damage.",
}
_CLAUSE_WORDS = {
    "against": {"physical": "physical", "mystic": "mystic", "spell": "mystic", "social": "social"},
    "ignoring": {"armor": "armor", "armour": "armor"},
}


def _new_name(name: Name) -> Name:
    if name.name in STATEMENT_WORDS:
        message = f"`{name.name}` can begin a statement, so it cannot be a name."
        raise Error("syntax", message, f"Choose another, such as `my_{name.name}`.", name.span)
    if name.name == "me":
        raise Error(
            "syntax", "`me` is the character in use.", "Choose one with `use`, or pick another name.", name.span
        )
    return name


def _once_each(names: list[Name]) -> list[str]:
    seen: dict[str, None] = {}
    for name in names:
        if name.name in seen:
            raise Error("syntax", f"`{name.name}` is given twice.", "Keep one of them.", name.span)
        seen[name.name] = None
    return [*seen]


def _as_block(node: Node) -> Block:
    return node if isinstance(node, Block) else Block(node.span, [node])


def _indent(span: Span) -> int:
    """That of the line on which the span starts. A very long line counts as not indented."""
    source, start, _ = span
    line = source.text[max(0, start - 200) : start + 1].rpartition("\n")[2]
    return len(line) - len(line.lstrip())


def block(span: Span, *statements: Node) -> Node:
    for before, statement in pairwise(statements):
        source, start, _ = statement.span
        if source.text[start] in _SIGN_CHARACTERS and _indent(statement.span) > _indent(before.span):
            hint = "To go on from the line above, end that line with the sign. If this stands alone, indent it less."
            raise Error("syntax", "This line could belong to the one above it.", hint, (source, start, start + 1))
    return Block(span, [*statements])


def assign(span: Span, target: Node, operator: str, value: Node) -> Node:
    if isinstance(target, Name):
        _new_name(target)
    elif not isinstance(target, tree.Field | tree.Index):
        hint = "Only a name, a field or a list's item takes a value. To compare, write `==`."
        raise Error("syntax", f"`{excerpt(target.span)}` cannot be given a value.", hint, target.span)
    return tree.Assign(span, target, _SIGNS[operator], value)


def call(span: Span, callee: Node, *given: Node) -> Node:
    arguments: list[Node] = []
    labels: list[Name] = []
    for argument in given:
        if isinstance(argument, Let) and argument.value:
            labels.append(argument.name)
            arguments.append(argument.value)
        elif labels:
            message = "An argument without a name follows one that has a name."
            raise Error("syntax", message, "Put the named arguments last.", argument.span)
        else:
            arguments.append(argument)
    return tree.Call(span, callee, arguments, _once_each(labels))


def macro(span: Span, name: Name, *parts: Any) -> Node:
    *parameters, body = parts
    _once_each([parameter.name for parameter in parameters])
    return tree.Macro(span, _new_name(name), parameters, body)


def character(span: Span, name: Name, *parts: Any) -> Node:
    title = parts[0] if parts and not isinstance(parts[0], Let) else None
    return tree.Character(span, _new_name(name), title, [*parts[1 if title else 0 :]])


def _bound(node: Node) -> int:
    sign, number = (node.signs[0], node.terms[0]) if isinstance(node, Sum) else (1, node)
    if not isinstance(number, Constant) or not isinstance(number.value, int):
        raise Error("syntax", "A table's row needs whole numbers.", "Write it as `2-5:`, `7:` or `11+:`.", node.span)
    return 100 if excerpt(node.span) == "00" else sign * number.value


def totals(span: Span, first: Node, operator: str = "", last: Node | None = None) -> tuple[Span, int, int | None]:
    return span, _bound(first), None if operator == "+" else _bound(last or first)


def choice(span: Span, *parts: Any) -> Node:
    conditions = [part for part in parts if not isinstance(part, Block)]
    return tree.Choice(span, conditions, [part for part in parts if isinstance(part, Block)])


def order(span: Span, verb: str, *parts: Any) -> Node:
    plain = isinstance(parts[0], str)
    subject, *clauses = parts[plain:]
    source, start, _ = subject.span
    if source.text[start] in _SIGN_CHARACTERS:
        hint = _SIGN_HINTS.get(verb, "Start with the step, and change it after: `step 8 - 2`.")
        if verb in ("damage", "attack", "initiative"):
            hint = f"To read the sheet's field, write `me.{verb}`. {hint}"
        raise Error("syntax", f"What follows `{verb}` cannot begin with a sign.", hint, (source, start, start + 1))
    return tree.Order(span, verb, plain, subject, clauses)


def clause(span: Span, word: str, operand: Node | None = None) -> Node:
    choices = _CLAUSE_WORDS.get(word)
    if choices and isinstance(operand, Name):
        if operand.name not in choices:
            listed = " or ".join(f"`{word} {choice}`" for choice in dict.fromkeys(choices.values()))
            message = f"`{excerpt(span)}` means nothing."
            raise Error("syntax", message, suggest(operand.name, choices, f"Write {listed}."), operand.span)
        operand = Constant(operand.span, choices[operand.name])
    return Clause(span, word, operand or Constant(span, True))


def add_up(span: Span, *parts: Any) -> Node:
    terms, signs = [*parts[::2]], [1, *map(_SIGNS.__getitem__, parts[1::2])]
    return Sum(span, terms, signs)


def stepped(span: Span, inner: Node) -> Node:
    if isinstance(inner, Sum):
        return Sum(span, inner.terms, inner.signs, True)
    return Sum(span, [inner], [1], True)


def _command(word: str) -> Builder:
    return lambda span, *operands: tree.Command(span, word, [*operands])


def _loop(word: str) -> Builder:
    return lambda span, operand, body: tree.Loop(span, word, None, operand, body)


def _within(word: str) -> Builder:
    return lambda span, *parts: tree.Within(span, word, parts[0] if parts[1:] else None, _as_block(parts[-1]))


def _logic(operator: str) -> Builder:
    return lambda span, *operands: tree.Logic(span, operator, [*operands])


BUILDERS: dict[str, Builder] = {
    "start": block,
    "block": block,
    "let": lambda span, name, value: Let(span, _new_name(name), value),
    "assign": assign,
    "call": call,
    "named": Let,
    "entry": Let,
    "parameter": lambda span, name, default=None: Let(span, _new_name(name), default),
    **{word: _command(word) for word in ("say", "use", "include", "edition", "rule")},
    "assertion": _command("assert"),
    "help_on": _command("help"),
    "jump": lambda span, word, *operands: tree.Command(span, word, [*operands]),
    "load": lambda span, path, name=None: tree.Load(span, path, name and _new_name(name)),
    "for_loop": lambda span, name, operand, body: tree.Loop(span, "for", _new_name(name), operand, body),
    "while_loop": _loop("while"),
    "repeat_loop": _loop("repeat"),
    "macro": macro,
    "table": lambda span, name, dice, *rows: tree.Table(span, _new_name(name), dice, [*rows]),
    "row": lambda _, bounds, body: tree.Row(bounds[0], bounds[1], bounds[2], _as_block(body)),
    "totals": totals,
    "character": character,
    **{word: _within(word) for word in ("odds", "simulate", "quiet")},
    "acting_as": _within("as"),
    "choice": choice,
    "either": _logic("or"),
    "both": _logic("and"),
    "negated": _logic("not"),
    "comparison": lambda span, *parts: tree.Operation(span, [parts[0], parts[-1]], [" ".join(parts[1:-1])]),
    "order": order,
    "lookup": lambda span, subject, *clauses: tree.Order(span, None, False, subject, [*clauses]),
    "clause": clause,
    "karma": lambda span, *parts: Clause(span, "karma", parts[1] if parts[2:] else Constant(span, 1)),
    "range": tree.Range,
    "sum": add_up,
    "stepped": stepped,
    "product": lambda span, *parts: tree.Operation(span, [*parts[::2]], [*parts[1::2]]),
    "signed": lambda span, sign, operand: Sum(span, [operand], [_SIGNS[sign]]),
    "index": tree.Index,
    "field": tree.Field,
    "items": lambda span, *items: tree.Items(span, [*items]),
    # A span covers its parentheses, so that a quoted excerpt reads as it was written.
    "group": lambda span, inner: inner._replace(span=span),
    "constant": lambda span, word: Constant(span, _CONSTANTS[word]),
}
