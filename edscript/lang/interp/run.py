"""One run of a script: its state, its source of chance, its budget and where its output goes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, TypeVar

from edscript.base.errors import Error, Source
from edscript.base.history import NO_HISTORY, History
from edscript.base.journal import ABSENT, Attributes, Journal, clock
from edscript.base.limits import Budget, Limits, exceeded, headroom
from edscript.dice.chance import Chance
from edscript.lang.interp.files import Files, NoFiles
from edscript.lang.interp.plans import Plan
from edscript.lang.interp.registry import Registry
from edscript.lang.syntax import tree
from edscript.lang.values.definitions import Code, Function, Macro, Scope
from edscript.lang.values.events import Entry, Notice, printed_size
from edscript.lang.values.kinds import Value
from edscript.lang.values.results import Result, Told
from edscript.lang.values.sheet import Sheet

T = TypeVar("T")

AUDIBLE, QUIET, SILENT = range(3)
NO_FILES = NoFiles()
_NODES_PER_CALL = 15  # how deep, on average, each of the most calls allowed may stand inside its macro


class Explorer(Protocol):
    """Exact odds run a piece of code once for each way the dice can fall. These mark where equal states can merge."""

    def block(self, plan: Plan, scope: Scope, names: dict[str, Value] | None) -> Value: ...

    def loop(self, node: tree.Loop, scope: Scope, turn: Callable[[int], bool], turns: int) -> None:
        """`turns` is negative where it is not known."""

    def terms(self, node: tree.Sum, codes: Sequence[Code], scope: Scope) -> tuple[list[Value], list[int]]:
        """A sum's terms and signs, with its totals added up as they come."""

    def call(self, macro: Macro, arguments: dict[str, Value], piece: Callable[[], Value]) -> Value: ...


class Jump(Exception):
    """`break`, `continue` or `return`, with its value."""


class Play(Attributes):
    """What lasts from run to run beside the variables. Read it as attributes, and change it through the journal."""

    edition: Any  # the game's rules in force, of which the language only knows the `name` and the `memo`
    me: Sheet | None = None
    definitions: dict[str, Macro] = {}  # noqa: RUF012 - replaced, never changed
    history: History = NO_HISTORY

    own_rules: tuple[str, ...] = ("definitions",)  # the attributes by which it can differ from its edition

    def __init__(self, edition: Any) -> None:
        self.born = clock()
        self.values = self.__dict__
        self.edition = edition
        # What was worked out from the edition and the definitions. It is another object whenever they change.
        self.rules: dict[str, Any] = edition.memo

    def changed(self, key: str) -> None:
        if key == "edition" or key in self.own_rules:
            has_its_own = any(getattr(self, each) for each in self.own_rules)
            self.rules = {} if has_its_own else self.edition.memo


class Run(Budget):
    host: Sheet | None = None  # the bindings
    functions: Mapping[str, Function] = {}
    files: Files = NO_FILES
    keeps_play = False  # whether a character that is defined again keeps what play has changed
    # Hears how much of a long question is done and how much there is, with a view of the answer so far or None.
    progress: Callable[[int, int, object], None] | None = None
    may_estimate = False  # whether a question that is too large to be exact is simulated instead
    remembers = True  # false while a question leaves out what is only kept in case it is asked for
    depth = 0  # of calls
    nested = 0  # of the nodes that those calls stand in
    just_printed: Value = None
    just_read: Value = None  # from a record
    includes: Any = None  # the files of this run, once there are any
    paid_for: dict[object, Any] | None = None  # the shared memos whose making this run has been charged for
    stands_in = False  # whether `me` was chosen for the code that is running, as by `as`, and not by `use`
    statements_of: Any = None  # takes the run and a script, and gives the top-level statements that are to run
    has_headroom = False
    is_stopped = False  # by its host
    has_rolled = False  # aloud
    # Whether the statement at hand may have come upon what players must not know. Only a table looks out for that.
    is_private = True

    def __init__(
        self,
        registry: Registry,
        top: Scope,
        play: Play,
        limits: Limits,
        chance: Chance,
        listener: Callable[[Entry], None],
    ) -> None:
        self.registry = registry
        self.top = top
        self.play = play
        self.limits = limits
        self.chance = chance
        self.listener = listener
        self.journal = Journal()
        self.fuel = limits.work
        # Nearly every step reads these, and Python finds them sooner here than among the defaults above.
        self.hushed = AUDIBLE
        self.explorer: Explorer | None = None
        self.deed: Any = None  # of the rule that is running, which the verbs and sentences inside it go on with
        self.printed = 0

    @property
    def me(self) -> Sheet | None:
        return self.play.me or self.host

    def attempt(self, action: Callable[..., T], *details: object) -> T:
        """Do `action(run, *details)`, or else nothing at all."""
        try:
            return action(self, *details)
        except RecursionError:
            self.journal.abandon()
            raise exceeded(self.limits, "nesting", (Source(""), 0, 0)) from None
        except BaseException:
            self.journal.abandon()
            raise
        finally:
            if self.has_headroom:
                self.has_headroom = False
                headroom.release()

    def acting_as(self, actor: Sheet | None, deed: object, work: Callable[..., T], *details: object) -> T:
        """Do `work(run, *details)` as part of a deed, with the actor as `me` if there is one."""
        play, outer_deed, stood_in = self.play, self.deed, self.stands_in
        in_use = play.values.get("me", ABSENT)
        self.deed = deed
        if actor:
            self.stands_in = True
            if in_use is not actor:
                self.journal.set(play, "me", actor)
        try:
            return work(self, *details)
        finally:
            self.deed, self.stands_in = outer_deed, stood_in
            if actor and play.me is not in_use:
                self.journal.set(play, "me", in_use)

    def paid_memos(self) -> dict[object, Any]:
        """Threads share some memos. Each run pays for one when it first uses it, whoever made it, so that the work
        that a run is charged, and so the answer of `how deadly`, never depends on other runs."""
        if self.paid_for is None:
            self.paid_for = {}
        return self.paid_for

    def make_headroom(self) -> None:
        if not self.has_headroom:
            headroom.acquire()
            self.has_headroom = True

    def descend(self, nested: int) -> None:
        """Count one more call, made from that deep inside its macro. The caller must `ascend`, also after an error."""
        self.depth += 1
        self.nested += nested
        if not self.has_headroom:
            self.make_headroom()
        if self.depth > self.limits.call_depth:
            raise exceeded(self.limits, "call_depth")
        if self.nested > _NODES_PER_CALL * self.limits.call_depth + 5 * self.limits.nesting:
            raise exceeded(self.limits, "nesting")

    def ascend(self, nested: int) -> None:
        self.depth -= 1
        self.nested -= nested

    def emit(self, entry: Entry, size: int) -> None:
        """Report something that takes about `size` characters to print."""
        self.printed += size
        if self.printed > self.limits.output:
            raise exceeded(self.limits, "output")
        self.listener(entry)

    def report(self, result: Result) -> Result:
        if not self.hushed:
            self.just_printed, self.has_rolled = result, True
            self.emit(result, printed_size(result))
        return result

    def tell(self, kind: str, text: str, **facts: object) -> None:
        if not self.hushed:
            self.emit(Told(kind, text, facts), 40 + 2 * len(text))

    def warn(self, warning: Error) -> None:
        if self.hushed != SILENT:
            self.emit(Notice(warning), 200 + len(warning.message))
