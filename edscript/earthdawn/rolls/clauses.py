"""The clauses that follow a verb: what each takes."""

from edscript.base.errors import Error
from edscript.dice.notation import Dice
from edscript.earthdawn.model.run import Boost, GameRun
from edscript.earthdawn.rolls.operands import Operands, with_faces, with_totals
from edscript.lang.interp.registry import Registry
from edscript.lang.values.conversions import characters, counting, text_of, whole, wrong_kind
from edscript.lang.values.kinds import Value
from edscript.lang.values.steps import Owned, Step

additions = Registry()


@additions.clause("vs DIFFICULTY", "test step 12 vs [7, 5, 6]")
def _vs(run: GameRun, order: Operands, value: Value) -> None:
    """The difficulty: a number, a result's total or a character's defense. For a list, the highest, raised for each
    further target."""
    order.vs = value


@additions.clause("targets N", "test step 15 vs 10 targets 6")
def _targets(run: GameRun, order: Operands, value: Value) -> None:
    """How many targets there are. Each beyond the first raises the difficulty."""
    order.targets = counting(value, "`targets`", 1)


@additions.clause(
    "against physical | mystic | social",
    "test leandra.cha vs ork against social",
    choices={"physical": "physical", "mystic": "mystic", "spell": "mystic", "social": "social"},
    needs="vs to",
)
def _against(run: GameRun, order: Operands, value: Value) -> None:
    """Which defense and armor count. `spell` is the same as `mystic`; the default is physical."""
    order.against = str(value)


@additions.clause("with DICE | STEP", "test step 8 vs 9 with d6 with step 4", repeats=True, rolls=True)
def _with(run: GameRun, order: Operands, value: Value) -> None:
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
    order.add_boost(run, Boost((value,)))


@additions.clause("with karma | with N karma", "test leandra.melee_weapons vs 9 with karma", name="karma", repeats=True)
def _karma(run: GameRun, order: Operands, value: Value) -> None:
    """Spends karma points, each for one karma die. Without `karma_points` on the sheet, nothing is counted."""
    order.add_boost(run, Boost((counting(value, "`with ... karma`"),)))


@additions.clause("flat N", "test step 8 vs 9 flat +2")
def _flat(run: GameRun, order: Operands, value: Value) -> None:
    """Adds to the total, and not to the step."""
    order.add_boost(run, Boost((), whole(value, "`flat`")))


@additions.clause("rolled [FACES]", "test step 9 vs 10 rolled [8, 6, 2, 6, 3]")
def _rolled(run: GameRun, order: Operands, value: Value) -> None:
    """Real dice in place of random ones: the step's dice, then the extra dice, then the bonus dice, wave by wave."""
    order.feed = with_faces(run, order.feed, value)


@additions.clause("given TOTAL | [TOTALS]", "attack ork vs leandra given [10, 9]")
def _given(run: GameRun, order: Operands, value: Value) -> None:
    """Totals that players rolled themselves, in the order the verb needs them. They are final; the rest is rolled."""
    order.feed = with_totals(run, order.feed, value)


@additions.clause("to CHARACTER | LIST", "damage step 9 to orks")
def _to(run: GameRun, order: Operands, value: Value) -> None:
    """Who takes the damage or the healing. Each one in a list takes the same roll."""
    order.to = characters(run, value, "`to`")


@additions.clause(
    "using DAMAGE",
    "attack leandra.melee_weapons vs ork using leandra.str + 5 with karma",
    rolls=True,
    starts_over="flat",
)
def _using(run: GameRun, order: Operands, value: Value) -> None:
    """The damage step of an attack. A `with` or `flat` after it goes to the damage."""
    order.using = value


@additions.clause(
    "ignoring armor", "deal 6 to ork ignoring armor", choices={"armor": "armor", "armour": "armor"}, needs="to"
)
def _ignoring(run: GameRun, order: Operands, value: Value) -> None:
    """Armor does not count."""
    order.ignoring_armor = True


@additions.clause("grouped", "initiative [leandra, orks] grouped")
def _grouped(run: GameRun, order: Operands, value: Value) -> None:
    """The copies of one character share one roll. One whose step differs, as from wounds, rolls apart."""
    order.grouped = True


@additions.clause('for "LABEL"', 'test step 8 vs 7 for "Climb the wall"')
def _for(run: GameRun, order: Operands, value: Value) -> None:
    """A label for the output and the log."""
    order.label = text_of(run, value)
