"""Walks a block one statement at a time, and on into the branches of its `if`s, forgetting names as it goes.

A roll that only decided which branch is taken then no longer keeps two states apart inside that branch.
"""

from collections.abc import Sequence

from edscript.base.journal import ABSENT
from edscript.lang.interp.plans import Plan
from edscript.lang.interp.run import Run
from edscript.lang.values.definitions import Code, Scope
from edscript.lang.values.kinds import Value
from edscript.odds.foresight import Foresight
from edscript.odds.states import Done, Place


class Walk:
    def __init__(self, run: Run, foresight: Foresight, plan: Plan, outside: Scope) -> None:
        self.run = run
        self.foresight = foresight
        self.plan = plan
        self.outside = outside  # whose names are not ours to forget

    def step(self, number: int, place: Place) -> Place | Done:
        (path, scopes), plans = place, self._plans(place.path)
        plan, at, scope = plans[-1], path[-1], scopes[-1]
        self.run.fuel -= 2 + (plan.node.span[2] - plan.node.span[1]) // (8 * len(plan.codes))
        value: Value = None
        if at in plan.forks and self.foresight.rolls_in_a_branch(plan.node.statements[at]):
            conditions, branches = plan.forks[at]
            taken = self._branch_taken(conditions, scope)
            if taken < len(branches) and branches[taken].codes:
                inner = Scope({}, scope) if branches[taken].declares else scope
                return self._tidied(Place((*path, taken, 0), (*scopes, inner)))
        else:
            value = plan.codes[at](self.run, scope)
        while path[-1] + 1 == len(plans.pop().codes):
            if not plans:
                return Done(value)
            path, scopes = path[:-2], scopes[:-1]
        return self._tidied(Place((*path[:-1], path[-1] + 1), scopes))

    def _branch_taken(self, conditions: Sequence[Code], scope: Scope) -> int:
        for number, holds in enumerate(conditions):
            if holds(self.run, scope):
                return number
        return len(conditions)

    def _plans(self, path: tuple[int, ...]) -> list[Plan]:
        plans = [self.plan]
        for at in range(1, len(path), 2):
            plans.append(plans[-1].forks[path[at - 1]][1][path[at]])
        return plans

    def _tidied(self, place: Place) -> Place:
        """A name that nothing reads again must not keep two states apart."""
        own = [scope for scope in dict.fromkeys(place.scopes) if scope.values and scope is not self.outside]
        if not own:
            return place
        plans, needed = self._plans(place.path), []
        self.run.fuel -= 2 * len(plans)
        for plan, at in zip(plans, place.path[::2], strict=True):
            from_each = self.foresight.needed_from(plan.node)
            if from_each is None:
                return place
            needed.append(from_each[at + (plan is not plans[-1])])
        for scope in own:
            for name, value in [*scope.values.items()]:
                if not any(each.covers(name, value) for each in needed):
                    self.run.journal.set(scope, name, ABSENT)
        return place
