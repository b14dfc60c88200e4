"""A hit that its target may answer: at once under a standing order, or when the player speaks up after the roll."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from edscript.base.errors import Error
from edscript.base.journal import ABSENT, Absent
from edscript.dice.chance import ASIDE, NeedsDetail, Pending
from edscript.earthdawn.combat.effects import held, hold
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.rolls.operands import Operands
from edscript.earthdawn.sheets import fields
from edscript.earthdawn.sheets.health import health_text, state
from edscript.earthdawn.sheets.modifiers import BLOW, EFFECTS, ORDERS, amount
from edscript.lang.values.answers import Record
from edscript.lang.values.conversions import truth
from edscript.lang.values.events import Entry
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.results import Result, Told
from edscript.lang.values.sheet import Sheet

# A blow's own fields: its target's sheet before it, what it cost its attacker, the attacker's effects, and its time.
BEFORE, SPENT, HELD, STRUCK_AT = " before", " spent", " held", " at"


class Blows:
    """One test against some targets, from the hit to its last effect."""

    __slots__ = ("_before", "against", "answers", "attacker", "close", "damage", "run", "targets", "test")

    def __init__(
        self,
        run: GameRun,
        test: Result,
        attacker: Sheet | None,
        targets: list[Sheet],
        against: str,
        close: bool,
        damage: Value,
    ) -> None:
        self.run = run
        self.test = test
        self.attacker = attacker
        self.targets = targets
        self.against = against
        self.close = close
        self.damage = damage
        self.answers: tuple[Result | Told, ...] = ()
        self._before: dict[Sheet, dict[str, Any]] = {}

    def on(self, target: Sheet, *, is_ordered: bool = False) -> Record:
        """The blow as a reaction sees it."""
        seen = {"attacker": self.attacker, "target": target, "against": self.against, "close": self.close}
        options = [effect for _, effect in self.run.play.passing]
        kept = sum([amount(effect, "kept_successes") for effect in options])
        said: dict[str, Value] = {"options": Items([effect.title for effect in options]), "kept": kept}
        test = self.test.amended(damage=None, answers=(), notes=())
        return Record("blow", {**seen, **said, "ordered": is_ordered, "damage_step": self.damage}, test)

    def unanswered(self, order: Operands) -> tuple[Sheet, ...]:
        """Carry out the standing orders, and give those whom the blow still strikes."""
        run, outer = self.run, self.run.play.values.get("feed", ABSENT)
        if order.feed:  # a reaction's roll takes its turn among the verb's
            run.journal.set(run.play, "feed", order.feed)
        struck = tuple(
            [target for target in self.targets if ORDERS not in target.values or not self._is_stopped(target)]
        )
        if order.feed:
            order.feed = run.play.feed
            run.journal.set(run.play, "feed", outer)
        if run.remembers:
            self.take_note_of(struck)
        return struck

    def take_note_of(self, struck: Sequence[Sheet]) -> None:
        self._before = {sheet: _snapshot(self.run, sheet) for sheet in (*struck, self.attacker) if sheet}

    def _is_stopped(self, target: Sheet) -> bool:
        from edscript.earthdawn.talk.deeds import by_standing_order  # it needs the library, as the order did

        run, listener = self.run, self.run.listener

        def keep(entry: Entry) -> None:
            # These are printed between the hit and the damage.
            if isinstance(entry, Result | Told):
                self.answers += (entry,)
            else:
                listener(entry)

        run.listener = keep
        try:
            return not state(run, target) and truth(by_standing_order(run, target, self.on(target, is_ordered=True)))
        finally:
            run.listener = listener

    def record(self, target: Sheet) -> Record:
        """With what is needed to take it back."""
        blow, attacker = self.on(target), self.attacker
        spent: dict[str, Value] = {}
        if attacker and attacker is not target and len(self.targets) == 1:
            was, now = self._before[attacker], _snapshot(self.run, attacker)
            counted = (field for field in ("karma_points", "damage_taken") if now.get(field) != was.get(field))
            spent = {field: was.get(field, _unplayed(self.run, attacker, field)) - now[field] for field in counted}
        own: dict[str, Value] = {BEFORE: Record("sheet", self._before[target]), SPENT: Record("cost", spent)}
        own[STRUCK_AT] = self.run.play.clock
        if attacker and self.damage is None:
            own[HELD] = Items(held(attacker))
        return blow._replace(fields=blow.fields | own | ({"answered": True} if self.answers else {}))

    def remember(self, struck: tuple[Sheet, ...]) -> None:
        """Leave the blow on each target. After a miss it has no past, so there is nothing to answer."""
        for target in self.targets if self.run.remembers else ():
            if target in struck:
                self.run.journal.set(target, BLOW, self.record(target))
            elif BLOW in target.values:
                self.run.journal.set(target, BLOW, ABSENT)


def _snapshot(run: GameRun, sheet: Sheet) -> dict[str, Any]:
    run.fuel -= 2 + len(sheet.values) // 4
    played = fields.settle(sheet)
    played.pop(BLOW, None)
    return played


def _unplayed(run: GameRun, sheet: Sheet, field: str) -> int:
    return fields.figure(run, Sheet(sheet.key, sheet.figures), field) or 0


def aimed_test(run: GameRun, order: Operands, test: Result, target: Sheet, against: str) -> Result:
    """A sentence's test against someone's mind. All that the sentence then does to them is the blow."""
    blows = Blows(run, test, run.play.me, [target], against, False, None)
    struck = blows.unanswered(order) if test.success else ()
    if struck and run.remembers:
        run.journal.set(run.play, "landing", (blows.record(target),))
    else:
        blows.remember(())
    return test.amended(answers=blows.answers, stopped=not struck) if blows.answers else test


def aim_at_several(run: GameRun, test: Result, targets: list[Sheet], against: str) -> None:
    """One test serves them all, so each answers it afterwards, and only for itself."""
    if not run.remembers and any(ORDERS in target.values for target in targets):
        raise NeedsDetail(ASIDE)
    if run.remembers and test.success:
        blows = Blows(run, test, run.play.me, targets, against, False, None)
        blows.take_note_of(targets)
        run.journal.set(run.play, "landing", tuple([blows.record(target) for target in targets]))


def answer_late(run: GameRun, actor: Sheet, react: Callable[[Record], Value], *, is_ordered: bool = False) -> Value:
    """A reaction that is typed after the hit. It is made as the actor stood before, and may take the hit back."""
    if not run.remembers:
        needs = NeedsDetail(ASIDE)
        needs.advice = "A standing order, such as `thag always avoids`, is far less work than a reaction after the hit."
        raise needs
    blow: Record | Absent | None = actor.values.get(BLOW, ABSENT)
    if blow is ABSENT:
        run.journal.set(run.play, "feed", None)
        run.journal.set(run.play, "first_roll", None)
        run.tell("reaction", f"{fields.title(actor)} has no hit to answer.", who=actor.name)
        return None
    if blow is None:
        message = f"It is too late: something has changed {fields.title(actor)} since the last hit."
        raise Error(
            "value", message, "A reaction comes straight after the hit. At the prompt, `undo` goes back to there."
        )
    if blow.fields.get(STRUCK_AT, run.play.clock) != run.play.clock:
        run.warn(Error("value", "That hit was in an earlier round.", None, run.said_at))
    if "answered" in blow.fields:
        run.warn(Error("value", f"{fields.title(actor)} has already answered this blow.", None, run.said_at))
    before, after = cast(Record, blow.fields[BEFORE]).fields, {**actor.values}
    _restore(run, actor, before)
    answer = react(blow._replace(fields=blow.fields | {"ordered": is_ordered}))
    if truth(answer):
        _refund(run, blow)
        run.journal.set(actor, BLOW, ABSENT)
        run.tell(
            "reaction", f"{fields.title(actor)} stops the blow: {_standing(run, actor)}.", who=actor.name, stopped=True
        )
        return answer
    if answer is None and is_ordered:
        _restore(run, actor, after)
        return None
    reacted = _snapshot(run, actor)
    _restore(run, actor, _with_both(run, actor, before, reacted, after))
    run.journal.set(
        actor, BLOW, blow._replace(fields=blow.fields | {BEFORE: Record("sheet", reacted), "answered": True})
    )
    run.tell(
        "reaction",
        f"The blow stands. {fields.title(actor)} has {_standing(run, actor)}.",
        who=actor.name,
        stopped=False,
    )
    return answer


def _standing(run: GameRun, sheet: Sheet) -> str:
    return "" if run.hushed else health_text(run, sheet)


def _restore(run: GameRun, sheet: Sheet, played: Mapping[str, object]) -> None:
    run.fuel -= 3 + len(played)
    for field in dict.fromkeys((*sheet.values, *played)):
        if (value := played.get(field, ABSENT)) is not sheet.values.get(field, ABSENT):
            run.journal.set(sheet, field, value)


def _with_both(
    run: GameRun, sheet: Sheet, before: dict[str, Any], reacted: dict[str, Any], struck: dict[str, Any]
) -> dict[str, Any]:
    """The blow's changes and the reaction's together. Where both changed a count, as strain does, they add up."""
    both = {**struck}
    for field in dict.fromkeys((*before, *reacted)):
        was, now, after = (each.get(field, ABSENT) for each in (before, reacted, struck))
        if now is was:
            continue
        if after is was:
            both[field] = now
        elif type(now) is int and (type(after) is int or isinstance(after, Pending)):
            added = now - (was if type(was) is int else _unplayed(run, sheet, field))
            both[field] = after.plus(added) if isinstance(after, Pending) else after + added
        elif field == EFFECTS:
            kept, old = ([] if each is ABSENT else [*each] for each in (now, was))
            both[field] = Items([*(each for each in after if each not in old), *kept]) if after is not ABSENT else now
    return both


def _refund(run: GameRun, blow: Record) -> None:
    attacker = blow.fields["attacker"]
    if isinstance(attacker, Sheet) and HELD in blow.fields:
        # What the attacker gained against this foe came with the hit. A rule's hidden count of its tries stays.
        had = cast(Items, blow.fields[HELD])
        gained = [each for each in held(attacker) if each not in had and each.keys.get("foe") is blow.fields["target"]]
        hold(run, attacker, [each for each in held(attacker) if each not in gained or "hidden" in each.keys])
    for field, spent in cast(Record, blow.fields[SPENT]).fields.items():
        assert isinstance(attacker, Sheet) and isinstance(spent, int)
        run.journal.set(attacker, field, max(0, (fields.figure(run, attacker, field) or 0) + spent))
