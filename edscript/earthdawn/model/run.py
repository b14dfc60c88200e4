"""What the game adds to a run and to the state of play."""

from collections.abc import Callable, Iterable
from typing import Any

from edscript.base.errors import Error, Source, Span
from edscript.base.journal import Store
from edscript.earthdawn.editions.edition import Edition
from edscript.earthdawn.model.deed import Deed
from edscript.earthdawn.model.fight import Fight
from edscript.lang.interp.run import SILENT, Play, Run
from edscript.lang.values.definitions import Macro
from edscript.lang.values.items import Items
from edscript.lang.values.results import Result
from edscript.lang.values.sheet import Sheet

_NOWHERE = Source("", is_library=True), 0, 0


class GamePlay(Play):
    edition: Edition
    fight: Fight | None = None
    clock = 0  # seconds since the first day began
    notes: tuple[tuple[int, str], ...] = ()  # the gamemaster's, each with its day
    affected: tuple[Sheet, ...] = ()  # those who have effects, for the clock to find
    guests: dict[str, Sheet] = {}  # noqa: RUF012 - a host's bindings that have joined a fight
    # For each field that --set overrides: its own figure, and what play had made of it.
    overridden: dict[tuple[Sheet, str], tuple[object, object]] = {}  # noqa: RUF012
    has_run: dict[str, tuple[str, ...]] = {}  # noqa: RUF012 - for each file, the checksums of its statements
    host: Sheet | None = None  # the bindings that an interpreter was made with
    spell_owners: dict[str, tuple[str, Macro]] = {}  # noqa: RUF012 - by its key: who loaded a spell, and that spell
    scene = ""  # the name of an option that holds for everyone, such as darkness
    last_mention: tuple[object, Fight | None, int] | None = None  # for pronouns: whom, in which turn, after which line
    predates_record = False  # whether the game began before `has_run` was kept
    own_rules = ("definitions", "scene")


class GameRun(Run):
    play: GamePlay
    deed: Deed | None
    reading: tuple[tuple[Sheet, str], ...] = ()  # the formulas being worked out
    uncacheable_reads = 0  # counts what was read from beyond the sheet that asked
    # Plays batches of fights, each a seed and a count, in other processes. Only the command line has one.
    spread: "Callable[[GameRun, Items, list[tuple[int, int]]], Iterable[Any]] | None" = None
    # In the fights of `how deadly`: the moves of whoever's turn it is, and who hears of each roll and each breach.
    kit: Any = None
    on_roll: Callable[[Deed, Result], None] | None = None
    on_objection: Callable[[str], None] | None = None
    player: str | None = None  # whose line this is, unless it is the gamemaster's
    players_text: Source | None = None  # that line
    players_names: tuple[str, ...] = ()  # of her characters
    ignores_spare_totals = False  # so that an error cannot tell her whether she would have hit
    unshown_label: str | None = None  # that of a sentence which has made no roll
    # For the history: whom its sentences have named, and the fields that it has given a value rather than added to.
    named: tuple[Sheet, ...] = ()
    set_outright: set[tuple[Store, str]] | None = None
    taken_back: int | None = None  # the earlier line that it has undone
    is_working_out_the_scene = False
    is_secret = False  # whether the statement at hand was said `secretly`
    ran_before = False  # whether the statement at hand was already run at an earlier start of this game
    rolled_figures: frozenset[tuple[Sheet, str]] = frozenset()  # those that dice decided as their sheets were made

    @property
    def place(self) -> Span:
        """The user's line that is being carried out. Without one, the error gets its place from the code around it."""
        return self.deed.place if self.deed else _NOWHERE

    def object_to(self, message: str, hint: str | None = None, deed: Deed | None = None) -> None:
        """Warn of a breach of procedure, at the user's line. The gamemaster is the boss, so the run goes on."""
        if self.on_objection:
            self.on_objection(message)
        deed = deed or self.deed
        self.warn(Error("value", message, hint, deed.place if deed else None))

    def note_as_set(self, sheet: Sheet, field: str) -> None:
        """After the change. A question's trials are taken back, and a new sheet has no earlier lines."""
        if self.hushed != SILENT and (sheet, field) in self.journal.changes:
            self.set_outright = self.set_outright or set()
            self.set_outright.add((sheet, field))

    def in_play(self, sheet: Sheet) -> Sheet:
        """The character that is meant when this one is named as an actor or a target."""
        fight = self.play.fight
        if fight is None or sheet.original:
            return sheet
        self.fuel -= len(fight.foes) // 8
        return fight.meant_by(sheet)
