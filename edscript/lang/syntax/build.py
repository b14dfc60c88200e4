"""One builder for each rule of the grammar. A builder gets the rule's span and the parts that the grammar keeps."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, cast

from edscript.base.errors import Error, Span, excerpt
from edscript.lang.syntax import tree
from edscript.lang.syntax.tree import Block, Clause, Constant, Let, Name, Node, Sum

Builder = Callable[..., object]
_CONSTANTS = {"true": True, "false": False, "none": None}
_SIGNS = {"+": 1, "-": -1, "+=": 1, "-=": -1, "=": 0}
SIGN_CHARACTERS = "+-–−—‐‑"


def _once_each(names: list[Name]) -> list[str]:
    seen: dict[str, None] = {}
    for name in names:
        if name.name in seen:
            raise Error("syntax", f"`{name.name}` is given twice.", "Keep one of them.", name.span)
        seen[name.name] = None
    return [*seen]


def _with_all_actors(node: Node) -> Node:
    """As a statement, `thag and pip attack ork 1 and ork 2` is one sentence, and no condition."""
    if type(node) is not tree.Logic or node.operator != "and":
        return node
    first = next((at for at, each in enumerate(node.operands) if _is_bare_sentence(each)), 0)
    if not first or not all(isinstance(each, Name | tree.Index) for each in node.operands[:first]):
        return node
    pieces: list[Node] = []
    for operand in node.operands:
        said = as_sentence(operand) if isinstance(operand, tree.Order) and not operand.verb else None
        own = said.pieces if said else cast(tree.Sentence, operand).pieces if _is_bare_sentence(operand) else [operand]
        pieces += [Name(_gap_before(operand), "and"), *own] if pieces else own
    return tree.Sentence(node.span, pieces)


def _gap_before(node: Node) -> Span:
    source, start, _ = node.span
    return source, start - 1, start


def _is_bare_sentence(node: Node) -> bool:
    return isinstance(node, tree.Sentence) and node.span[1] == node.pieces[0].span[1]


def _as_block(node: Node) -> Block:
    return node if isinstance(node, Block) else Block(node.span, [_with_all_actors(node)])


def _indent(span: Span) -> int:
    """That of the line on which the span starts. A very long line counts as not indented."""
    source, start, _ = span
    line = source.text[max(0, start - 200) : start + 1].rpartition("\n")[2]
    return len(line) - len(line.lstrip())


def block(span: Span, *statements: Node) -> Node:
    for before, statement in pairwise(statements):
        source, start, _ = statement.span
        if source.text[start] in SIGN_CHARACTERS and _indent(statement.span) > _indent(before.span):
            hint = "To go on from the line above, end that line with the sign. If this stands alone, indent it less."
            raise Error("syntax", "This line could belong to the one above it.", hint, (source, start, start + 1))
    return Block(span, [*map(_with_all_actors, statements)])


def assign(span: Span, target: Node, operator: str, value: Node) -> Node:
    if not isinstance(target, Name | tree.Field | tree.Index | tree.Spoken):
        hint = "Only a name, a field or a list's item takes a value. To compare, write `==`."
        raise Error("syntax", f"`{excerpt(target.span)}` cannot be given a value.", hint, target.span)
    return tree.Assign(span, target, _SIGNS[operator], value)


def call(span: Span, callee: Node, *given: Node) -> tree.Call:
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
    return tree.Macro(span, name, parameters, body)


def character(span: Span, name: Name, *parts: Any) -> Node:
    title = parts[0] if parts and not isinstance(parts[0], Let) else None
    return tree.Character(span, name, title, [*parts[1 if title else 0 :]])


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
    options = clauses.pop() if clauses and type(clauses[-1]) is tree.Sentence else None
    return tree.Order(span, verb, plain, subject, clauses, options)


def spending(span: Span, _: str, *parts: Any) -> Node:
    return Clause(span, parts[-1], parts[0] if parts[1:] else Constant(span, 1), True)


def parameter(span: Span, name: Name, *parts: Any) -> Node:
    kind = parts[0] if parts and isinstance(parts[0], str) else ""
    return Let(span, name, parts[-1] if parts[bool(kind) :] else None, kind)


def particulars(span: Span, *parts: Node) -> tuple[list[Let], Node | None]:
    settings = [part for part in parts if isinstance(part, Let)]
    _once_each([setting.name for setting in settings])
    return settings, parts[-1] if len(parts) > len(settings) else None


def wording(span: Span, word: str, pattern: Name, rule: Name, rest: tuple[list[Let], Node | None]) -> Node:
    return tree.Definition(span, word, rule, [], Block(span, [tree.Fact(span, "says", pattern, *rest)]))


def definition(span: Span, word: str, name: Name, *parts: Any) -> Node:
    *parameters, body = parts
    _once_each([parameter.name for parameter in parameters])
    return tree.Definition(span, word, name, parameters, body)


def spoken(span: Span, before: Node, last: Node) -> Node:
    pieces: list[Node] = before.pieces if isinstance(before, tree.Spoken) else [before]
    pieces.append(last)
    return tree.Spoken(span, pieces)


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
    "let": Let,
    "assign": assign,
    "call": call,
    "named": Let,
    "entry": Let,
    "parameter": parameter,
    "kind": lambda span, name: name.name,
    "fact": lambda span, word, text, rest: tree.Fact(span, word, text, *rest),
    "particulars": particulars,
    "wording": wording,
    **{word: _command(word) for word in ("say", "use", "include", "edition", "rule")},
    "assertion": _command("assert"),
    "help_on": _command("help"),
    "jump": lambda span, word, *operands: tree.Command(span, word, [*operands]),
    "load": lambda span, path, name=None: tree.Load(span, path, name),
    "for_loop": lambda span, name, operand, body: tree.Loop(span, "for", name, operand, body),
    "while_loop": _loop("while"),
    "repeat_loop": _loop("repeat"),
    "macro": macro,
    "table": lambda span, name, dice, *rows: tree.Table(span, name, dice, [*rows]),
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
    "clause": lambda span, word, operand=None: Clause(span, word, operand or Constant(span, True)),
    "definition": definition,
    "handler": tree.Handler,
    "sentence": lambda span, *pieces: tree.Sentence(span, [*pieces]),
    "spoken": spoken,
    "spending": spending,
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


def as_call(sentence: tree.Sentence) -> tree.Call | None:
    """The sentence as a call without parentheses, such as `spot party, dn = 11`, if it has that shape."""
    callee, *rest = sentence.pieces
    if not rest or tree.word_of(callee) is None:
        return None
    groups: list[list[Node]] = [[]]
    for piece in rest:
        if tree.word_of(piece) == ",":
            groups.append([])
        else:
            groups[-1].append(piece)
    arguments: list[Node] = []
    for group in groups:
        is_named = len(group) == 3 and tree.word_of(group[1]) == "=" and isinstance(group[0], Name)
        if (len(group) != 1 and not is_named) or not _is_simple(group[-1]):
            return None
        arguments.append(
            Let(group[0].span, group[0], group[2]) if is_named and isinstance(group[0], Name) else group[0]
        )
    return call(sentence.span, callee, *arguments)


def _is_simple(node: Node) -> bool:
    while isinstance(node, tree.Field):
        node = node.base
    return isinstance(node, Constant | tree.Template) or tree.word_of(node) not in (None, "=", "'s")


def as_sentence(lookup: tree.Order) -> tree.Sentence | None:
    """What reads as a lookup may be a sentence whose second word is a clause's: `avoids given 12`."""
    subject = lookup.subject
    pieces = [subject]
    if isinstance(subject, tree.Index) and subject.span[0].text[subject.base.span[2]].isspace():
        pieces = [subject.base, tree.Items(subject.position.span, [subject.position])]  # fight [thag] vs orks
    if tree.word_of(pieces[0]) is None:
        return None
    for span, word, operand, is_unit in lookup.clauses:
        operands = operand.pieces if isinstance(operand, tree.Spoken) else [operand]
        pieces += [Name(span, "with"), *operands, Name(span, word)] if is_unit else [Name(span, word), *operands]
    return tree.Sentence(lookup.span, pieces)
