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
    parts = _Terms()
    for term, sign in zip(terms, signs, strict=True):
        if type(term) is int:
            parts.total += sign * term
        elif isinstance(term, Owned):
            parts.add_owned(term, sign, terms[0])
        elif isinstance(term, Step | Dice):
            parts.add_rollable(budget, term, sign)
        else:
            parts.total += sign * number(term, "A sum")
    total = checked_number(budget, parts.total)
    owner, rival = _owners(parts.step_owners or parts.number_owners)
    dice = parts.dice(budget) if parts.groups else NO_DICE
    if is_step or parts.has_a_step:
        if parts.groups and all(isinstance(term, Dice) for term in terms):
            raise Error("type", "`step` needs a number, not only dice.", "Dice alone need no `step`: `roll 2d6`.")
        strain = int(checked_number(budget, parts.strain))
        return Step(whole(total, "A step"), owner, parts.fields_of(owner), strain, dice, rival, None, parts.rank)
    if parts.groups:
        if parts.has_sheet_number or (rolled_by and not isinstance(terms[0], Dice)):
            raise _step_or_total(whole(total, "A sum with dice"), dice, rolled_by, parts.has_sheet_number)
        return Dice(dice.groups, dice.modifier + whole(total, "A sum with dice"))
    if owner and type(total) is int:
        is_figure = isinstance(terms[0], Owned) and terms[0].is_figure
        return Owned(total, owner, parts.fields_of(owner), is_figure, rival)
    return total


class _Terms:
    """What the terms of a sum have brought so far."""

    total: Number = 0
    modifier = strain = 0
    rank: int | None = None
    has_a_step = has_sheet_number = False
    step_fields: tuple[str, ...] = ()
    groups: tuple[Group, ...] = ()
    owned: tuple[Owned, ...] = ()
    step_owners: tuple[Sheet, ...] = ()
    number_owners: tuple[Sheet, ...] = ()

    def add_owned(self, term: Owned, sign: int, first: Value) -> None:
        self.total += sign * term
        self.has_sheet_number = True
        # `melee + 2` is still its owner's step; `12 + ork.armor` and `(roll d6) + weapon` are nobody's.
        if sign > 0 and (term is first or not (term.is_figure or isinstance(first, Result))):
            self.owned = (*self.owned, term)[:_MOST_FIELDS]
            self.number_owners = _with_owners(self.number_owners, term.owner, term.rival)

    def add_rollable(self, budget: Budget, term: Step | Dice, sign: int) -> None:
        if sign < 0:
            raise _cannot_subtract(term)
        if isinstance(term, Step):
            self.has_a_step = True
            self.total += term.number
            self.strain += term.strain
            self.rank = term.rank if self.rank is None else self.rank
            self.step_fields = (self.step_fields + term.fields)[:_MOST_FIELDS]
            self.step_owners = _with_owners(self.step_owners, term.owner, term.rival)
            term = term.riders
        if term.groups:
            budget.spend(len(term.groups) + len(self.groups) // 50)
            self.groups += term.groups
            self.modifier += term.modifier
            if len(self.groups) > budget.limits.dice:
                raise exceeded(budget.limits, "dice")

    def dice(self, budget: Budget) -> Dice:
        return Dice(self.groups, int(checked_number(budget, self.modifier)))

    def fields_of(self, owner: Sheet | None) -> tuple[str, ...]:
        fields = self.step_fields
        for each in self.owned:
            fields += each.fields if each.owner is owner else ()
        return fields[:_MOST_FIELDS]


def _with_owners(known: tuple[Sheet, ...], owner: Sheet | None, rival: Sheet | None) -> tuple[Sheet, ...]:
    """A sum keeps two owners at most, and may pass over a host's bindings, so three are enough."""
    for sheet in (owner, rival) if owner else ():
        if sheet and sheet not in known and len(known) < 3:
            known += (sheet,)
    return known


def _owners(sheets: Sequence[Sheet]) -> tuple[Sheet | None, Sheet | None]:
    if len(sheets) < 2:
        return (sheets[0] if sheets else None), None
    # A host's loose bindings give way to a character: `ork.bite + bonus` is the ork's.
    named = [sheet for sheet in sheets if sheet.key] or [sheets[0]]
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
