"""The clauses that follow a verb: what each takes."""

from edscript.base.errors import Error
from edscript.base.journal import ABSENT
from edscript.dice.notation import Dice
from edscript.earthdawn.model.deed import Boost, Deed
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.rolls.feeding import add_faces, add_totals
from edscript.lang.interp.registry import Registry
from edscript.lang.values.conversions import characters, counting, text_of, whole, wrong_kind
from edscript.lang.values.kinds import Value
from edscript.lang.values.sheet import Sheet
from edscript.lang.values.steps import Owned, Step

additions = Registry()


def _add_boost(run: GameRun, deed: Deed, boost: Boost) -> None:
    run.spend(5 + (len(deed.boost.extras) + len(deed.damage_boost.extras)) // 8)
    if deed.using is ABSENT or deed.is_spoken:
        deed.boost = deed.boost.plus(boost)
    else:
        deed.damage_boost = deed.damage_boost.plus(boost)


def targets_in(run: GameRun, value: Value, user: str) -> list[Sheet]:
    return [run.in_play(value)] if type(value) is Sheet else characters(run, value, user)


@additions.clause("vs DIFFICULTY", "test step 12 vs [7, 5, 6]")
def _vs(run: GameRun, deed: Deed, value: Value) -> None:
    """The difficulty: a number, a result's total or a character's defense. For a list, the highest, raised for each
    further target."""
    deed.vs = run.in_play(value) if type(value) is Sheet and run.play.fight else value


@additions.clause("targets N", "test step 15 vs 10 targets 6")
def _targets(run: GameRun, deed: Deed, value: Value) -> None:
    """How many targets there are. Each beyond the first raises the difficulty."""
    deed.say("targets", counting(value, "`targets`", 1))


@additions.clause(
    "against physical | mystic | social",
    "test leandra.dex vs ork against social",
    choices={"physical": "physical", "mystic": "mystic", "spell": "mystic", "social": "social"},
    needs="vs to",
)
def _against(run: GameRun, deed: Deed, value: Value) -> None:
    """Which defense and armor count. `spell` is the same as `mystic`. Without it, a test is against the defense that
    its ability calls for, and armor is physical."""
    deed.say("against", value)


@additions.clause("with DICE | STEP", "test step 8 vs 9 with d6 with step 4", repeats=True, rolls=True)
def _with(run: GameRun, deed: Deed, value: Value) -> None:
    """Extra dice. It may be repeated."""
    if isinstance(value, Owned):
        value = Step(int(value), value.owner)
    if type(value) is int:
        hint = (
            f"Write `with step {value}` for more dice, `flat {value:+}` to change the total, or `with {value} karma`."
        )
        raise Error("type", f"`with {value}` could mean several things.", hint)
    if not isinstance(value, Step | Dice):
        raise wrong_kind("`with`", "dice, a step or karma", value)
    _add_boost(run, deed, Boost((value,)))


@additions.clause("with karma | with N karma", "test leandra.melee_weapons vs 9 with karma", name="karma", repeats=True)
def _karma(run: GameRun, deed: Deed, value: Value) -> None:
    """Spends karma points, each for one karma die. Without `karma_points` on the sheet, nothing is counted."""
    _add_boost(run, deed, Boost((counting(value, "`with ... karma`"),)))


@additions.clause("flat N", "test step 8 vs 9 flat +2")
def _flat(run: GameRun, deed: Deed, value: Value) -> None:
    """Adds to the total, and not to the step."""
    _add_boost(run, deed, Boost((), whole(value, "`flat`")))


@additions.clause("rolled [FACES]", "test step 9 vs 10 rolled [8, 6, 2, 6, 3]")
def _rolled(run: GameRun, deed: Deed, value: Value) -> None:
    """Real dice in place of random ones: the step's dice, then the extra dice, then the bonus dice, wave by wave."""
    add_faces(run, deed, value)


@additions.clause("given TOTAL | [TOTALS]", "attack ork vs leandra given [10, 9]")
def _given(run: GameRun, deed: Deed, value: Value) -> None:
    """Totals that players rolled themselves, in the order the verb needs them. They are final; the rest is rolled."""
    add_totals(run, deed, value)


@additions.clause("to CHARACTER | LIST", "damage step 9 to orks")
def _to(run: GameRun, deed: Deed, value: Value) -> None:
    """Who takes the damage or the healing. Each one in a list takes the same roll."""
    deed.to = targets_in(run, value, "`to`")


@additions.clause(
    "using DAMAGE",
    "attack leandra.melee_weapons vs ork using leandra.str + 5 with karma",
    rolls=True,
    starts_over="flat",
)
def _using(run: GameRun, deed: Deed, value: Value) -> None:
    """The damage step of an attack. A `with` or `flat` after it goes to the damage."""
    deed.using = value


@additions.clause(
    "ignoring armor", "deal 6 to ork ignoring armor", choices={"armor": "armor", "armour": "armor"}, needs="to"
)
def _ignoring(run: GameRun, deed: Deed, value: Value) -> None:
    """Armor does not count."""
    deed.say("ignores_armor", True)


@additions.clause("grouped", "initiative [leandra, orks] grouped")
def _grouped(run: GameRun, deed: Deed, value: Value) -> None:
    """The copies of one character share one roll. One whose step differs, as from wounds, rolls apart."""
    deed.is_grouped = True


@additions.clause('for "LABEL"', 'test step 8 vs 7 for "Climb the wall"')
def _for(run: GameRun, deed: Deed, value: Value) -> None:
    """A label for the output and the log."""
    deed.label = text_of(run, value)
