"""Sums and products."""

from collections.abc import Sequence
from itertools import chain

from edscript.base.errors import Error, shorten
from edscript.base.limits import Budget, exceeded
from edscript.dice.notation import NO_DICE, Dice, Group
from edscript.lang.values.conversions import Number, checked_number, joined, number, whole
from edscript.lang.values.items import Items, checked_list
from edscript.lang.values.kinds import Value, noun_of
from edscript.lang.values.levels import Level
from edscript.lang.values.results import Result
from edscript.lang.values.sheet import Sheet
from edscript.lang.values.steps import Owned, Step

_MOST_FIELDS = 16  # that a sum remembers


def add(
    budget: Budget, terms: Sequence[Value], signs: Sequence[int], is_step: bool = False, rolled_by: str = ""
) -> Value:
    """A sum, read as a whole. `rolled_by` is the verb that it follows, after which a bare number is a step."""
    if isinstance(terms[0], str | Items) and len(terms) > 1 and not is_step and not isinstance(terms[0], Level):
        return _concatenate(budget, terms, signs)
    total: Number = 0
    groups: list[Group] = []
    modifier = strain = 0
    step_fields: tuple[str, ...] = ()
    rank = None
    owned_terms: list[Owned] = []
    step_owners: list[Sheet] = []
    number_owners: list[Sheet] = []
    has_sheet_number = False
    for term, sign in zip(terms, signs, strict=True):
        if type(term) is int:
            total += sign * term
        elif isinstance(term, Owned):
            total += sign * term
            has_sheet_number = True
            # `melee + 2` is still its owner's step; `12 + ork.armor` and `(roll d6) + weapon` are nobody's.
            if sign > 0 and (term is terms[0] or not (term.is_figure or isinstance(terms[0], Result))):
                owned_terms.append(term)
                number_owners += (term.owner, term.rival) if term.rival else (term.owner,)
        elif isinstance(term, Step | Dice):
            if sign < 0:
                raise _cannot_subtract(term)
            if isinstance(term, Step):
                is_step = True
                total += term.number
                strain += term.strain
                rank = term.rank if rank is None else rank
                step_fields += term.fields[: _MOST_FIELDS - len(step_fields)]
                if term.owner:
                    step_owners += (term.owner, term.rival) if term.rival else (term.owner,)
                term = term.riders
            if term.groups:
                budget.spend(len(term.groups))
                groups += term.groups
                modifier += term.modifier
        else:
            total += sign * number(term, "A sum")
    total = checked_number(budget, total)
    owner, rival = _owners(step_owners or number_owners)
    fields = step_fields
    for each in owned_terms[:_MOST_FIELDS]:
        fields += each.fields[: _MOST_FIELDS - len(fields)] if each.owner is owner else ()
    if groups:
        checked_number(budget, modifier)
        if len(groups) > budget.limits.dice:
            raise exceeded(budget.limits, "dice")
    if is_step:
        if groups and all(isinstance(term, Dice) for term in terms):
            raise Error("type", "`step` needs a number, not only dice.", "Dice alone need no `step`: `roll 2d6`.")
        riders = Dice(tuple(groups), modifier) if groups else NO_DICE
        return Step(
            whole(total, "A step"), owner, fields, int(checked_number(budget, strain)), riders, rival, None, rank
        )
    if groups:
        dice = Dice(tuple(groups), modifier)
        if has_sheet_number or (rolled_by and not isinstance(terms[0], Dice)):
            raise _step_or_total(whole(total, "A sum with dice"), dice, rolled_by, has_sheet_number)
        return Dice(dice.groups, modifier + whole(total, "A sum with dice"))
    if owner and type(total) is int:
        return Owned(total, owner, fields, isinstance(terms[0], Owned) and terms[0].is_figure, rival)
    return total


def _owners(sheets: list[Sheet]) -> tuple[Sheet | None, Sheet | None]:
    if len(sheets) < 2:
        return (sheets[0] if sheets else None), None
    # A host's loose bindings give way to a character: `ork.bite + bonus` is the ork's.
    named = [sheet for sheet in dict.fromkeys(sheets) if sheet.key] or sheets[:1]
    return named[0], named[1] if named[1:] else None


def _cannot_subtract(term: Step | Dice) -> Error:
    if isinstance(term, Step):
        return Error("type", "A step cannot be subtracted.", f"Subtract its number: `(step {term.number}).step`.")
    return Error("type", "Dice that nobody rolled cannot be subtracted.", f"Write `(roll {shorten(str(term))})`.")


def _step_or_total(amount: int, dice: Dice, verb: str, is_sheets: bool) -> Error:
    verb, text = verb and verb + " ", shorten(str(dice))
    hint = f"For a step with extra dice write `{verb}step {amount} + {text}`; to add to the total, "
    hint += f"`{verb}{text} {'-' if amount < 0 else '+'} {abs(amount)}`."
    if verb and is_sheets:
        hint += " To keep the sheet's name, put `step` before it, or give it with `flat`."
    return Error("type", f"The {amount} could be a step, or a number to add to the dice.", hint)


def _concatenate(budget: Budget, terms: Sequence[Value], signs: Sequence[int]) -> Value:
    first = terms[0]
    if min(signs) < 0:
        raise Error("type", f"Nothing can be subtracted from {noun_of(first)}.", "Build a new one from what stays.")
    if isinstance(first, str):
        for term in terms:
            if not isinstance(term, str):
                hint = 'To put a value into a text, write "... {value} ...".'
                raise Error("type", f"A text and {noun_of(term)} cannot be added.", hint)
        return joined(budget, [*terms], "")
    lists = [term for term in terms if isinstance(term, Items)]
    if len(lists) < len(terms):
        raise Error("type", "Only a list can be added to a list.", "To add one item, write `list + [item]`.")
    if sum(map(len, lists)) > budget.limits.list_length:
        raise exceeded(budget.limits, "list_length")
    longer, added = lists[0], sum(map(len, lists[1:]))
    if added * 30 < len(longer):
        for item in chain.from_iterable(lists[1:]):
            longer = longer.with_item(len(longer), item)
        return checked_list(budget, longer, 5 + 12 * added)
    return checked_list(
        budget, Items(chain.from_iterable(lists), sum(each.weight for each in lists), max(each.depth for each in lists))
    )


def multiply(budget: Budget, left: Value, symbol: str, right: Value) -> Number:
    user = f"`{symbol}`"
    for value, other in ((left, right), (right, left)):
        if isinstance(value, Dice) and type(other) is int:
            rolled = f"(roll {shorten(str(value))})"
            written = f"{rolled} {symbol} {other}" if value is left else f"{other} {symbol} {rolled}"
            raise Error("type", "Dice that nobody rolled are not a number.", f"Write `{written}`.")
    first, second = number(left, user), number(right, user)
    if symbol == "*":
        return checked_number(budget, first * second)
    if second == 0:
        raise Error("value", "A number cannot be divided by zero.", "Check the divisor first with `if`.")
    if symbol == "%":
        return checked_number(budget, first % second)
    is_even = isinstance(first, int) and isinstance(second, int) and first % second == 0
    return checked_number(budget, first // second if is_even else first / second)
