"""What the game adds to a run and to the state of play."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from edscript.base.errors import Span
from edscript.dice.notation import Dice
from edscript.earthdawn.editions.edition import Edition
from edscript.lang.interp.run import Play, Run
from edscript.lang.values.answers import Record
from edscript.lang.values.definitions import Effect
from edscript.lang.values.items import Items
from edscript.lang.values.results import Note
from edscript.lang.values.sheet import Sheet
from edscript.lang.values.steps import Step


class Feed(NamedTuple):
    """Totals or faces that the players rolled themselves, and how far they are used."""

    totals: tuple[int, ...] = ()
    faces: tuple[int, ...] | None = None
    used: int = 0  # of the faces
    spare: int = 0  # totals that may stay unused: a player cannot know beforehand whether an attack will hit


class Boost(NamedTuple):
    """What `with` and `flat` add to one roll."""

    extras: tuple[Step | Dice | int, ...] = ()  # in the order written; a number is that many karma points
    flat: int = 0


class FirstRoll(NamedTuple):
    """What a sentence has for the first roll that its actor makes."""

    boost: Boost = Boost()
    steps: int = 0
    label: str | None = None
    notes: tuple[Note, ...] = ()
    is_early: bool = False  # it is someone else's turn


class Fight(NamedTuple):
    allies: tuple[Sheet, ...]
    foes: tuple[Sheet, ...]
    round: int = 0
    order: tuple[Sheet, ...] = ()  # of this round
    totals: tuple[int | None, ...] = ()  # the initiative of each in the order; None for who was out
    turn: int | None = None  # a place in the order; None between rounds

    @property
    def members(self) -> tuple[Sheet, ...]:
        return self.allies + self.foes

    @property
    def whose_turn(self) -> Sheet | None:
        return None if self.turn is None else self.order[self.turn]


class GamePlay(Play):
    edition: Edition
    fight: Fight | None = None
    clock = 0  # seconds since the first day began
    affected: tuple[Sheet, ...] = ()  # those who have effects, for the clock to find
    guests: dict[str, Sheet] = {}  # noqa: RUF012 - a host's bindings that have joined a fight
    # For each field that --set overrides: its own figure, and what play had made of it.
    overridden: dict[tuple[Sheet, str], tuple[object, object]] = {}  # noqa: RUF012
    has_run: dict[str, tuple[str, ...]] = {}  # noqa: RUF012 - for each file, the checksums of its statements
    predates_record = False  # whether the game began before `has_run` was kept
    # These only hold something while a sentence is being carried out.
    doing = ""  # "action" or "reaction"
    passing: tuple[tuple[Sheet | None, Effect], ...] = ()  # its options, each with whoever said it
    first_roll: FirstRoll | None = None
    feed: Feed | None = None
    rolls_apart = False  # while the keys of an effect are worked out, whose rolls are not the sentence's
    landing: tuple[Record, ...] = ()  # its test, as a blow on each target, who may yet answer it


class GameRun(Run):
    play: GamePlay
    reading: tuple[tuple[Sheet, str], ...] = ()  # the formulas being worked out
    uncacheable_reads = 0  # counts what was read from beyond the sheet that asked
    # Plays a batch of fights for each seed, in other processes. Only the command line has one.
    spread: "Callable[[GameRun, Items, list[int]], Iterable[Any]] | None" = None
    ran_before = False  # whether the statement at hand was already run at an earlier start of this game
    rolled_figures: frozenset[tuple[Sheet, str]] = frozenset()  # those that dice decided as their sheets were made
    swings = 0  # counts the attacks
    keys_asked: frozenset[str] = frozenset()  # with `modifier`, while a sentence that has options is carried out
    said_at: Span | None = None  # the user's sentence that is being carried out
