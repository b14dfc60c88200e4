"""A test that is aimed at characters. Each may answer it at once under a standing order, or else keeps it as a hit."""

from collections.abc import Sequence
from functools import partial
from itertools import dropwhile
from typing import cast

from edscript.base.journal import ABSENT
from edscript.dice.chance import ASIDE, NeedsDetail
from edscript.earthdawn.model.deed import Deed, Hit
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.rolls.difficulty import defenders
from edscript.earthdawn.rolls.reactions import Played, answer_late, by_standing_order, count_in, played
from edscript.earthdawn.rolls.rolling import warn_if_covered
from edscript.earthdawn.sheets.health import state
from edscript.earthdawn.sheets.modifiers import EFFECTS, HITS, ORDERS, amount, during
from edscript.lang.values.answers import Record
from edscript.lang.values.conversions import truth
from edscript.lang.values.events import Entry
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.results import Result, Told
from edscript.lang.values.sheet import Sheet

_MOST_HITS = 20  # that wait for an answer on one character


class Blows:
    """One test against some targets, from the hit to its last effect."""

    def __init__(
        self, deed: Deed, test: Result, attacker: Sheet | None, targets: list[Sheet], against: str, damage: Value = None
    ) -> None:
        self.deed = deed
        self.test = test
        self.attacker = attacker
        self.targets = targets
        self.against = against
        self.damage = damage  # the step, for an attack
        self.is_close = False
        self.answers: tuple[Result | Told, ...] = ()
        self._before: dict[Sheet, Played] = {}
        self._earlier: dict[Sheet, tuple[Hit, ...]] = {}

    def on(self, target: Sheet, *, is_ordered: bool = False) -> Record:
        """The blow as a reaction sees it."""
        options = self.deed.options
        seen: dict[str, Value] = {
            "attacker": self.attacker,
            "target": target,
            "against": self.against,
            "close": self.is_close,
        }
        seen["options"] = Items([option.title for option in options])
        seen["kept"] = sum([amount(option, "kept_successes") for option in options])
        test = self.test.amended(damage=None, answers=(), notes=())
        return Record("blow", seen | {"ordered": is_ordered, "damage_step": self.damage}, test)

    def unanswered(self, run: GameRun) -> tuple[Sheet, ...]:
        """Carry out the standing orders, and give those whom the blow still strikes."""
        struck = tuple([each for each in self.targets if ORDERS not in each.values or not self._is_stopped(run, each)])
        if run.remembers:
            self.take_note_of(run, struck)
        return struck

    def take_note_of(self, run: GameRun, struck: Sequence[Sheet]) -> None:
        """Remember how all stand before the blow does anything."""
        self._before = {sheet: played(run, sheet) for sheet in (*struck, self.attacker) if sheet}
        self._earlier = {sheet: _still_open(run, sheet) for sheet in struck}

    def _is_stopped(self, run: GameRun, target: Sheet) -> bool:
        listener = run.listener

        def keep(entry: Entry) -> None:
            # These are printed between the hit and the damage.
            if isinstance(entry, Result | Told):
                self.answers += (entry,)
            else:
                listener(entry)

        run.listener = keep
        try:
            blow = self.on(target, is_ordered=True)
            return not state(run, target) and truth(by_standing_order(run, self.deed, target, blow))
        finally:
            run.listener = listener

    def hits_on(self, run: GameRun, target: Sheet) -> tuple[Hit, ...]:
        """Those that the target can now answer, with this one last."""
        attacker, cost = self.attacker, dict[str, Value]()
        was = self._before[attacker] if attacker else {}
        if attacker and attacker is not target and len(self.targets) == 1:
            now = played(run, attacker)
            changed = (field for field in ("karma_points", "damage_taken") if now.get(field) != was.get(field))
            cost = {field: count_in(run, attacker, was, field) - now[field] for field in changed}
        before, effects = Record("sheet", self._before[target]), tuple(was.get(EFFECTS, ()))
        hit = Hit(self.on(target), before, run.play.clock, Record("cost", cost), effects, bool(self.answers))
        return (*self._earlier[target], hit)[-_MOST_HITS:]

    def leave_on(self, run: GameRun, struck: Sequence[Sheet]) -> None:
        """Each target keeps the hits that it may yet answer."""
        for target in self.targets if run.remembers else ():
            if target in struck:
                run.journal.set(target, HITS, self.hits_on(run, target))
            elif HITS in target.values:
                run.journal.set(target, HITS, _still_open(run, target) or ABSENT)


def _still_open(run: GameRun, sheet: Sheet) -> tuple[Hit, ...]:
    """Its hits from the first of this round that has no answer. Later ones are needed to take that one back."""
    hits: tuple[Hit, ...] = sheet.values.get(HITS) or ()
    return tuple(dropwhile(lambda hit: hit.is_answered or hit.clock != run.play.clock, hits)) if hits else ()


def aim_at_minds(run: GameRun, deed: Deed, test: Result, against: str) -> Result:
    """A sentence's test against a mystic or a social defense. All that the sentence then does to them is the blow."""
    targets = defenders(run, deed)
    for target in targets:
        warn_if_covered(run, deed, during(run, deed, target))
    if type(deed.vs) is not Sheet:
        if len(targets) > 1:
            aim_at_several(run, deed, test, targets, against)
        return test
    blows = Blows(deed, test, run.play.me, targets, against)
    struck = blows.unanswered(run) if test.success else ()
    if struck and run.remembers and deed.progress:
        run.journal.set(deed.progress, "hits", (blows.hits_on(run, targets[0]),))
    else:
        blows.leave_on(run, ())
    return test.amended(answers=blows.answers, stopped=not struck) if blows.answers else test


def aim_at_several(run: GameRun, deed: Deed, test: Result, targets: list[Sheet], against: str) -> None:
    """One test serves them all, so each answers it afterwards, and only for itself."""
    if not run.remembers and any(ORDERS in target.values for target in targets):
        raise NeedsDetail(ASIDE)
    if run.remembers and test.success and deed.progress:
        blows = Blows(deed, test, run.play.me, targets, against)
        blows.take_note_of(run, targets)
        run.journal.set(deed.progress, "hits", tuple([blows.hits_on(run, target) for target in targets]))


def let_them_answer(run: GameRun, deed: Deed, each_ones_hits: tuple[tuple[Hit, ...], ...]) -> None:
    """The sentence that struck their minds is over."""
    for hits in each_ones_hits:
        target = cast(Sheet, hits[-1].blow.fields["target"])
        run.journal.set(target, HITS, hits)
        if len(each_ones_hits) > 1 and ORDERS in target.values:  # a lone target has had its chance before the blow
            answer_late(run, deed, target, partial(by_standing_order, run, deed, target), is_ordered=True)
