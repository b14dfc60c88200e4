"""Compiles literals and operators."""

from edscript.base.errors import Error, locate
from edscript.base.limits import exceeded
from edscript.lang.interp.compiler import Compiler
from edscript.lang.interp.registry import Registry
from edscript.lang.interp.run import Run
from edscript.lang.syntax import tree
from edscript.lang.values.arithmetic import add, multiply
from edscript.lang.values.comparison import ORDERINGS, compare, contains
from edscript.lang.values.conversions import checked_number, joined, truth, whole
from edscript.lang.values.definitions import Code, Scope
from edscript.lang.values.items import Items, checked_list
from edscript.lang.values.kinds import Value
from edscript.lang.values.steps import Step

additions = Registry()

_PRODUCTS = ("*", "/", "%")
_SURELY_NO_ROLL = (tree.Constant, tree.Name, tree.Field)


@additions.compiles(tree.Constant)
def _constant(compiler: Compiler, node: tree.Constant) -> Code:
    value = node.value
    if isinstance(value, str) and len(value) > 100:

        def long_text(run: Run, scope: Scope) -> Value:
            if len(value) > run.limits.text_length:
                raise exceeded(run.limits, "text_length", node.span)
            return value

        return long_text
    return lambda run, scope: value


@additions.compiles(tree.Template)
def _template(compiler: Compiler, node: tree.Template) -> Code:
    parts = [compiler.compile(part) for part in node.parts]

    def template(run: Run, scope: Scope) -> Value:
        try:
            return joined(run, [part(run, scope) for part in parts], "")
        except Error as error:
            locate(error, node.span)
            raise

    return template


@additions.compiles(tree.Items)
def _items(compiler: Compiler, node: tree.Items) -> Code:
    items = [compiler.compile(item) for item in node.items]

    def listed(run: Run, scope: Scope) -> Value:
        try:
            return checked_list(run, Items([item(run, scope) for item in items]))
        except Error as error:
            locate(error, node.span)
            raise

    return listed


@additions.compiles(tree.Range)
def _range(compiler: Compiler, node: tree.Range) -> Code:
    first_code, last_code = compiler.compile(node.first), compiler.compile(node.last)

    def ranged(run: Run, scope: Scope) -> Value:
        ends = first_code(run, scope), last_code(run, scope)
        try:
            first, last = (end.number if isinstance(end, Step) else whole(end, "A range") for end in ends)
            length = max(0, last - first + 1)
            if length > run.limits.list_length:
                raise exceeded(run.limits, "list_length")
            numbers = range(first, last + 1)
            if isinstance(start := ends[0], Step):
                run.spend(5 + 4 * length)
                return Items([start._replace(number=number, attribute=None) for number in numbers], length)
            run.spend(5 + length)
            return Items(numbers, length)
        except Error as error:
            locate(error, node.span)
            raise

    return ranged


@additions.compiles(tree.Sum)
def compile_sum(compiler: Compiler, node: tree.Sum, rolled_by: str = "") -> Code:
    span, _, signs, is_step = node
    terms = [compiler.compile(term) for term in node.terms]
    compiler.size += 2
    fields = {term.name.name if type(term) is tree.Field else "" for term in node.terms}
    is_of_one_field = len(terms) > 1 and len(fields) == 1 and fields.isdisjoint(("", "step"))  # a.wounds + b.wounds
    may_merge = not rolled_by and (is_of_one_field or sum(type(term) not in _SURELY_NO_ROLL for term in node.terms) > 1)

    def summed(run: Run, scope: Scope) -> Value:
        try:
            if may_merge and run.explorer:
                return add(run, *run.explorer.terms(node, terms, scope), is_step)
            values = [term(run, scope) for term in terms]
            total = 0
            for at, value in enumerate(values):
                if type(value) is not int:
                    return add(run, values, signs, is_step, rolled_by)
                total += value * signs[at]
            checked_number(run, total)
            return Step(total) if is_step else total
        except Error as error:
            locate(error, span)
            raise

    return summed


@additions.compiles(tree.Operation)
def _operation(compiler: Compiler, node: tree.Operation) -> Code:
    span, symbol = node.span, node.operators[0]
    first, *others = [compiler.compile(operand) for operand in node.operands]
    second = others[0]
    rest = [*zip(node.operators, others, strict=True)]
    ordering = ORDERINGS.get(symbol)
    compiler.size += 2 * len(others)

    def product(run: Run, scope: Scope) -> Value:
        value = first(run, scope)
        try:
            for operator, operand in rest:
                value = multiply(run, value, operator, operand(run, scope))
        except Error as error:
            locate(error, span)
            raise
        return value

    def comparison(run: Run, scope: Scope) -> Value:
        left, right = first(run, scope), second(run, scope)
        try:
            if ordering is None:
                return contains(run, left, right) == (symbol == "in")
            if type(left) is int and type(right) is int:
                return ordering(left, right)
            return compare(run, left, symbol, right)
        except Error as error:
            locate(error, span)
            raise

    return product if symbol in _PRODUCTS else comparison


def condition(compiler: Compiler, node: tree.Node, *, negated: bool = False) -> Code:
    compiler.condition = node
    code = compiler.compile(node)
    if not negated and (
        isinstance(node, tree.Logic) or (isinstance(node, tree.Operation) and node.operators[0] not in _PRODUCTS)
    ):
        return code  # it gives true or false already

    def holds(run: Run, scope: Scope) -> Value:
        value = code(run, scope)
        if type(value) is bool:
            return value is not negated
        if type(value) is Items:
            return (value.length > 0) is not negated
        try:
            return truth(value) is not negated
        except Error as error:
            locate(error, node.span)
            raise

    return holds


@additions.compiles(tree.Logic)
def _logic(compiler: Compiler, node: tree.Logic) -> Code:
    if node.operator == "not":
        return condition(compiler, node.operands[0], negated=True)
    operands = [condition(compiler, operand) for operand in node.operands]
    decisive = node.operator == "or"

    def logic(run: Run, scope: Scope) -> Value:
        for operand in operands:
            if operand(run, scope) is decisive:
                return decisive
        return not decisive

    return logic
