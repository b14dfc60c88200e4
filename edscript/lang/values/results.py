"""What verbs give and what they report. All of it is immutable, so it can be printed at any later time."""

import operator
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias

from edscript.dice.chance import Chance, Fallen, NeedsDetail, Pending, Throw
from edscript.dice.notation import NO_DICE, Dice, Die
from edscript.lang.values.levels import SUCCESSES, Bands, Level

Change: TypeAlias = tuple[int, str]  # an amount, and why


class Note(NamedTuple):
    """A remark after a roll. What was left out also stands beside the roll's odds."""

    text: str
    kind: Literal["", "left out", "typed"] = ""


BY_HAND = Note("real dice", "typed")  # so that nobody takes typed faces for ours


class Pool(NamedTuple):
    """The dice of one roll, and how they came about."""

    step: int | None = None
    base: int = 0  # the step before `changes`
    changes: tuple[Change, ...] = ()
    action: Dice = NO_DICE
    extras: tuple[tuple[Dice, str], ...] = ()
    flat: int = 0
    plain: bool = False
    dice: tuple[Die, ...] = ()
    offset: int = 0  # all that is added to the faces
    floor: int | None = None

    @property
    def text(self) -> str:
        return "+".join(str(dice) for dice in (self.action, *(dice for dice, _ in self.extras)) if dice.groups)


NO_POOL = Pool()
BLENDED = "blended"  # the kind of a result that stands for several rolls, inside exact odds


class Difficulty(NamedTuple):
    bands: Bands
    base: int
    changes: tuple[Change, ...] = ()
    whose: str = ""

    @property
    def asked(self) -> int:
        """The difficulty before it was raised to the lowest that there is."""
        return self.base + sum([amount for amount, _ in self.changes])


class Picked(NamedTuple):
    """A table's row."""

    table: str
    text: str | None


class Told(NamedTuple):
    """What a sentence did, where no roll says it. `facts` go into its JSON."""

    type: str
    text: str
    facts: dict[str, Any] | None = None
    view: Any = None  # a report that stands in place of the text


class Result:
    """A test, a roll, or damage or healing that was applied. Totals are read as late and as coarsely as possible."""

    __slots__ = __match_args__ = (
        "kind", "pool", "throw", "against", "who", "notes", "given", "label", "fewest_ones", "effects", "damage",
        "answers", "stopped",
    )  # fmt: skip

    def __init__(
        self,
        kind: str,
        pool: Pool,
        throw: Throw,
        against: Difficulty | None = None,
        who: str = "",
        notes: tuple[Note, ...] = (),
        given: bool = False,
        label: str | None = None,
        fewest_ones: int = 0,
        effects: tuple[tuple[Any, ...], ...] = (),
        damage: "Result | None" = None,
        answers: "tuple[Result | Told, ...]" = (),
        stopped: bool = False,
    ) -> None:
        self.kind = kind
        self.pool = pool
        self.throw = throw
        self.against = against
        self.who = who
        self.notes = notes
        self.given = given
        self.label = label
        self.fewest_ones = fewest_ones  # for the Rule of One in a test without a difficulty
        self.effects = effects  # what came of it, such as a table's row; each begins with the name of its object
        self.damage = damage  # of an attack
        self.answers = answers  # what its target did between the hit and the damage
        self.stopped = stopped  # by one of those, so that it counts as a failure

    def with_effects(self, effects: tuple[tuple[Any, ...], ...]) -> "Result":
        return Result(
            self.kind, self.pool, self.throw, self.against, self.who, self.notes, self.given, self.label, 0, effects
        )

    def amended(self, **changes: object) -> "Result":
        made = Result(*_PARTS(self))
        for name, value in changes.items():
            setattr(made, name, value)
        return made

    @property
    def type(self) -> str:
        return {"knockdown": "test", "initiative": "roll"}.get(self.kind, self.kind)

    @property
    def test(self) -> "Result | None":
        """An attack's test, without its damage."""
        return self.amended(kind="test", damage=None, answers=(), stopped=False) if self.kind == "attack" else None

    def __int__(self) -> int:
        return self.total

    def reaches(self, total: int) -> bool:
        if self.given:
            return self.throw.sum >= total
        pool = self.pool
        return (pool.floor is not None and total <= pool.floor) or self.throw.reaches(total - pool.offset)

    @property
    def total(self) -> int:
        if self.given:
            return self.throw.sum
        total, floor = self.throw.sum + self.pool.offset, self.pool.floor
        return floor if floor is not None and total < floor else total

    def added_to(self, chance: Chance, before: int | Pending, less: int, use: str) -> int | Pending:
        """A running total with this total added and `less` taken off."""
        throw, offset = self.as_throw()
        return chance.total(before, throw, offset - less, use)

    def as_throw(self) -> tuple[Throw, int]:
        """Its total as a throw and an offset."""
        floor = self.pool.floor
        is_known = self.given or (
            floor is not None and len(self.pool.dice) + self.pool.offset < floor and not self.reaches(floor + 1)
        )
        return (Fallen(self.total, []), 0) if is_known else (self.throw, self.pool.offset)

    @property
    def step(self) -> int | None:
        if self.kind == BLENDED:
            raise NeedsDetail(BLENDED)
        return self.pool.step

    @property
    def dice(self) -> str:
        if self.kind == BLENDED:
            raise NeedsDetail(BLENDED)
        return self.pool.text

    @property
    def faces(self) -> list[list[int]]:
        return self.throw.faces

    @property
    def difficulty(self) -> int | None:
        return self.against.bands.difficulty if self.against else None

    @property
    def rule_of_one(self) -> bool:
        count = len(self.pool.dice)
        fewest = self.against.bands.rule_of_one_dice if self.against else self.fewest_ones
        # Every die shows at least 1, so they all show 1 exactly when their sum is their number.
        return 0 < fewest <= count and not self.given and not self.throw.reaches(count + 1)

    @property
    def success(self) -> bool | None:
        against = self.against
        if against is None:
            return None
        bands = against.bands
        if self.stopped or not self.reaches(bands.difficulty):
            return False
        # All ones can only reach a difficulty that is as low as their total.
        return (
            len(self.pool.dice) + self.pool.offset < bands.difficulty > (self.pool.floor or 0)
        ) or not self.rule_of_one

    @property
    def level(self) -> Level | None:
        if not self.against:
            return None
        bands = self.against.bands
        if self.stopped:
            return bands.mildest_failure
        try:
            rank = next((rank for rank, low in enumerate(bands.lowest) if not self.reaches(low)), len(bands.lowest))
        except NeedsDetail as needs:
            needs.totals = tuple(low - self.pool.offset for low in bands.lowest)  # all that a level can ask, at once
            raise
        level = bands.levels[rank]
        return bands.mildest_failure if level in SUCCESSES and self.rule_of_one else level

    @property
    def successes(self) -> int | None:
        if not self.against:
            return None
        if not self.success:
            return 0
        bands = self.against.bands
        if not bands.success_every:
            return sum(map(self.reaches, bands.lowest[-len(SUCCESSES) :]))
        if self.throw.is_decided:
            return 1 + (self.total - bands.difficulty) // bands.success_every
        # Counting starts from the lowest total that the dice can give, however large a flat bonus is.
        count = 1 + max(0, len(self.pool.dice) + self.pool.offset - bands.difficulty) // bands.success_every
        while self.reaches(bands.difficulty + count * bands.success_every):
            count += 1
        return count

    def reaches_level(self, level: Level) -> bool:
        """Whether a successful test is at least that good."""
        bands = self.against.bands if self.against else None
        return bands is not None and self.reaches(bands.lowest[bands.levels.index(level) - 1])

    @property
    def hit(self) -> bool | None:
        return self.success if self.kind == "attack" else None

    def __repr__(self) -> str:
        level = f", {self.level}" if self.against else ""
        return f"<edscript {self.kind}: {self.total}{level}>"


GAME_FIELDS: list[str] = []


def add_result_field(name: str, work_out: Callable[[Result], object]) -> None:
    """Lets the game give every result a field, which is worked out from what came of the roll."""
    setattr(Result, name, property(work_out))
    GAME_FIELDS.append(name)


_PARTS = operator.attrgetter(*Result.__match_args__)


def fixed(kind: str, total: int) -> Result:
    """A result that nobody rolled here."""
    return Result(kind, NO_POOL, Fallen(total, []), given=True)
