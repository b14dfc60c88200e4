"""A verb's operands once they are worked out, and the dice that players rolled themselves."""

from edscript.base.errors import Error, Span, shorten
from edscript.base.journal import ABSENT, Absent
from edscript.base.text import plural
from edscript.dice.chance import Fallen
from edscript.dice.sources import Listed
from edscript.earthdawn.model.run import Boost, Feed, GameRun
from edscript.lang.values.conversions import flat, whole
from edscript.lang.values.events import Entry
from edscript.lang.values.kinds import Value
from edscript.lang.values.results import BY_HAND, Difficulty, Note, Pool, Result
from edscript.lang.values.sheet import Sheet
from edscript.lang.values.steps import Owned, Step

NO_BOOST = Boost()


class Operands:
    using: Value | Absent = ABSENT
    targets: int | None = None
    against: str | None = None
    using_boost = NO_BOOST
    to: list[Sheet] | None = None
    ignoring_armor = grouped = False
    label: str | None = None
    aftermath: tuple[Entry, ...] = ()  # what its damage set off, which is reported after it

    def __init__(self, subject: Value, plain: bool, span: Span) -> None:
        self.subject = subject
        self.plain = plain
        self.span = span
        self.vs: Value | Absent = ABSENT
        self.boost = NO_BOOST
        self.feed: Feed | None = None

    @property
    def doer(self) -> Sheet | None:
        subject = self.subject
        return subject if type(subject) is Sheet else subject.owner if isinstance(subject, Step | Owned) else None

    def add_boost(self, run: GameRun, boost: Boost) -> None:
        if self.using is ABSENT:
            self.boost = both(run, self.boost, boost)
        else:
            self.using_boost = both(run, self.using_boost, boost)

    def kind_of_defense(self, run: GameRun) -> str:
        return self.against or (str(passing(run, "against") or "physical") if run.play.passing else "physical")

    def roll(
        self,
        run: GameRun,
        kind: str,
        pool: Pool,
        against: Difficulty | None = None,
        who: str = "",
        notes: tuple[Note, ...] = (),
    ) -> Result:
        """The verb's next roll: from its own `given` or `rolled`, from its sentence's, or else by chance."""
        run.fuel -= 10 + 3 * len(pool.dice)
        if run.fuel < 0:
            run.spend(0)
        feed = self.feed or run.play.feed
        if feed is None or (run.play.rolls_apart and not self.feed):
            return Result(kind, pool, run.chance.roll(pool.dice), against, who, notes)
        result, feed = _fed(run, feed, Result(kind, pool, Fallen(0, []), against, who, notes))
        if self.feed:
            self.feed = feed
        else:
            # What would have followed a failure is no longer needed.
            has_failed = result.throw.is_decided and result.success is False
            run.journal.set(run.play, "feed", feed._replace(spare=feed.spare + 3 * has_failed))
        return result

    def finish(self, run: GameRun, spare: int = 0) -> None:
        if self.feed:
            check_used_up(self.feed._replace(spare=spare + self.feed.spare))
        elif run.play.feed:
            run.journal.set(run.play, "feed", run.play.feed._replace(spare=run.play.feed.spare + spare))


def passing(run: GameRun, key: str) -> Value:
    """What the options of the sentence say for a key."""
    return next((effect.keys[key] for _, effect in reversed(run.play.passing) if key in effect.keys), None)


def both(run: GameRun, one: Boost, other: Boost) -> Boost:
    run.spend(5 + len(one.extras) // 8)
    return Boost(one.extras + other.extras, one.flat + other.flat)


def with_totals(run: GameRun, feed: Feed | None, value: Value) -> Feed:
    feed = feed or Feed()
    return feed._replace(totals=(*feed.totals, *(whole(total, "`given`") for total in flat(run, value))))


def with_faces(run: GameRun, feed: Feed | None, value: Value) -> Feed:
    return (feed or Feed())._replace(faces=tuple([whole(face, "`rolled`") for face in flat(run, value)]))


def _listed(feed: Feed) -> Listed:
    faces = Listed(feed.faces or (), "`rolled`")
    faces.used = feed.used
    return faces


def _fed(run: GameRun, feed: Feed, result: Result) -> tuple[Result, Feed]:
    """Gives the result its throw."""
    pool = result.pool
    run.spend(len(feed.totals) // 50)
    if feed.totals:
        if pool.floor is not None and feed.totals[0] < pool.floor:
            raise Error("value", f"A step cannot total {feed.totals[0]}.", f"Its total is never below {pool.floor}.")
        result.throw, result.given = Fallen(feed.totals[0], []), True
        return result, feed._replace(totals=feed.totals[1:])
    # A player cannot foresee a target's Knockdown test, so `rolled` may end before it.
    if feed.faces is None or (result.kind == "knockdown" and feed.used == len(feed.faces)):
        result.throw = run.chance.roll(pool.dice)
        return result, feed
    faces = _listed(feed)
    try:
        result.throw, result.notes = faces.roll(pool.dice), (*result.notes, BY_HAND)
    except Error as error:
        error.message += f" The {result.kind} needs {shorten(pool.text)}."
        raise
    return result, feed._replace(used=faces.used)


def check_used_up(feed: Feed) -> None:
    _listed(feed).finish()
    if len(feed.totals) > feed.spare:
        message = f"`given` has {plural(len(feed.totals) - feed.spare, 'total')} too many."
        raise Error("value", message, "Give one total for each roll. For the faces of dice, use `rolled`.")
