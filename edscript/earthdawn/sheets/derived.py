"""The figures that a sheet leaves out. They follow from its attribute values, race, circles, armor and shield."""

from collections.abc import Callable, Iterator

from edscript.base.errors import Error, shorten
from edscript.base.journal import ABSENT, Absent
from edscript.earthdawn.editions.edition import Row
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.terms.fields import ARMORS, ATTRIBUTES, DISCIPLINES, NO_ARMOR, WORN_ARMOR
from edscript.lang.values.arithmetic import add
from edscript.lang.values.kinds import Value
from edscript.lang.values.sheet import Sheet
from edscript.lang.values.steps import Step

_SAME_STEP = {"initiative": "dex", "knockdown": "str", "recovery_step": "tou"}
_HEALTH = ("unconsciousness_rating", "death_rating")
# A field, the attribute value that gives it, and the edition's figure for that value.
_FROM_VALUE = {
    **{attribute: (f"{attribute}_value", "step") for attribute in ATTRIBUTES},
    "physical_defense": ("dex_value", "defense"),
    "mystic_defense": ("per_value", "defense"),
    "social_defense": ("cha_value", "defense"),
    "mystic_armor": ("wil_value", "mystic_armor"),
    **{field: ("tou_value", field) for field in (*_HEALTH, "wound_threshold", "recovery_tests")},
}
_FROM_RACE = {"movement": "movement", "flying_movement": "flying"}  # a field, and its column among the races
_KARMA_RITUAL = ("karma_ritual", "karmaritual")  # in English and in German

# The field that each of these chiefly follows from.
SOURCES = {field: source for field, (source, _) in _FROM_VALUE.items()} | _SAME_STEP
DERIVABLE = frozenset((*SOURCES, *_FROM_RACE, "physical_armor", "initiative_penalty", "karma_max", "karma_points"))
# The figures that every sheet shows, if it has what they follow from.
DERIVED = (*SOURCES, "physical_armor", "damage_taken", "wounds")


class UnknownArmor(Error):
    """The edition has changed to one that lacks the armor. No figure that rests on it may then pass for 0."""


class Derivation:
    """Works out one sheet's figures, and notes in `needs` each field that it reads for them."""

    def __init__(
        self,
        run: GameRun,
        sheet: Sheet,
        read: Callable[[GameRun, Sheet, str], Value | Absent],
        rank_of: Callable[[GameRun, Step], int],
    ) -> None:
        self.run, self.sheet, self.edition = run, sheet, run.play.edition
        self._read, self._rank_of = read, rank_of
        self.needs: list[str] = []

    def work_out(self, field: str) -> Value | Absent:
        if field in _FROM_VALUE:
            return self._from_value(field)
        if field in _SAME_STEP:
            return self._initiative() if field == "initiative" else self._value(_SAME_STEP[field])
        if field in _FROM_RACE:
            movement: int | Absent = self._race().get(_FROM_RACE[field], ABSENT)
            return movement
        if field == "physical_armor":
            return max(0, self._bonus(field))
        if field == "initiative_penalty":
            gear = (self.armor(), self._shield())
            return sum(row.get(field, 0) for row in gear) if any(gear) else ABSENT
        return self._most_karma() if field == "karma_max" else self._starting_karma()

    def _value(self, field: str) -> Value | Absent:
        self.needs.append(field)
        return self._read(self.run, self.sheet, field)

    def _number(self, field: str) -> int | None:
        value = self._value(field)
        return value if type(value) is int else value.number if isinstance(value, Step) else None

    def _row(self, table: str, field: str) -> Row:
        """The row that the field names, or an empty one."""
        name = self._value(field)
        return (isinstance(name, str) and self.edition.row(table, name)) or {}

    def _race(self) -> Row:
        return self._row("races", "race")

    def _shield(self) -> Row:
        return self._row("shields", "shield")

    def armor_name(self) -> str | None:
        """A name that stands in place of the figure comes first. `armor.py` says when one does."""
        self.needs.append("physical_armor")
        stored = self.sheet.stored("physical_armor")
        name = stored if isinstance(stored, str) else self._value(WORN_ARMOR)
        return name if isinstance(name, str) and name != NO_ARMOR else None

    def armor(self) -> Row:
        name = self.armor_name()
        row = self.edition.row("armor", name) if name else None
        stored = self.sheet.stored("physical_armor")
        if name and not row and (stored is ABSENT or isinstance(stored, str)):
            message = f"The {self.edition.name} tables have no figures for {self.sheet.title}'s {shorten(name)!r}."
            raise UnknownArmor("name", message, f"Give its number: `{self.sheet.handle}.armor = ...`.")
        return row or {}

    def disciplines(self) -> Iterator[tuple[str, int]]:
        """Each of its Disciplines that has a circle."""
        for name_field, circle_field in DISCIPLINES:
            if isinstance(name := self._value(name_field), str) and (circle := self._number(circle_field)):
                yield name, circle

    def _from_value(self, field: str) -> int | Absent:
        source, kind = _FROM_VALUE[field]
        value = self._number(source)
        if value is None:
            return max(0, self._bonus(field)) if field in ARMORS else ABSENT
        found = self.edition.from_attribute(kind, value)
        if found is None:
            message = (
                f"The {self.edition.name} tables give no `{field}` for {self.sheet.title}'s `{source}` of {value}."
            )
            raise Error("name", message, f"Put it on the sheet: `{self.sheet.handle}.{field} = ...`.")
        if field in ATTRIBUTES:
            return found
        return max(0, found + (self._durability(field) if field in _HEALTH else self._bonus(field)))

    def _initiative(self) -> Value | Absent:
        step = self._value("dex")
        if not isinstance(step, int | Step):
            return step
        change = self._bonus("initiative") - abs(self._number("initiative_penalty") or 0)
        return add(self.run, (step, change), (1, 1)) if change else step

    def _bonus(self, field: str) -> int:
        """What race, circles, shield and armor add to a figure."""
        race = self._race()
        bonus: int = race.get(field, 0) + self._circle_bonus(field) + self._shield().get(field, 0)
        if field in ARMORS:
            armor = self.armor()
            if field == "mystic_armor" or armor.get("living") or not race.get("living_armor_only"):
                bonus += armor.get(field, 0)
        return bonus

    def _circle_bonus(self, field: str) -> int:
        """A later circle's bonus takes the place of an earlier one, and across Disciplines the highest holds."""
        if not self.edition.table("circle_bonuses"):
            return 0
        reached = (
            row[field]
            for discipline, circle in self.disciplines()
            for row in self.edition.circle_bonuses(discipline).values()
            if field in row and row["circle"] <= circle
        )
        return int(max(reached, default=0))

    def _durability(self, field: str) -> int:
        row, circle = self._row("durability", "discipline"), self._number("circle")
        if not (row and circle):
            return 0
        ranks = [self._number(name) for name in ("durability_rank", "durability") if row.get("is_talent")]
        return int(row[field] * next((rank for rank in ranks if rank is not None), circle))

    def _highest_circle(self) -> int:
        return max(0, *(self._number(circle) or 0 for _, circle in DISCIPLINES))

    def _ritual_rank(self) -> int:
        for field in _KARMA_RITUAL:
            value, given = self._value(field), self._number(f"{field}_rank")
            if isinstance(value, Step):
                return self._rank_of(self.run, value._replace(owner=self.sheet, fields=(field,)))
            rank = value if given is None else given
            if type(rank) is int:
                return max(0, rank)
        return 0

    def _race_of_adept(self) -> Row:
        """Only an adept has its race's karma. A circle shows one, and so does a Karma Ritual."""
        race = self._race()
        return race if race and (self._highest_circle() or self._ritual_rank()) else {}

    def _most_karma(self) -> int | Absent:
        race, goes_by = self._race_of_adept(), self.edition.settings["karma.most"]
        if "karma_max" in race:
            return int(race["karma_max"])
        if "karma_modifier" not in race or goes_by == "race":
            return ABSENT
        times = self._highest_circle() if goes_by == "circle" else self._ritual_rank()
        return int(race["karma_modifier"] * times) if times else ABSENT

    def _starting_karma(self) -> int | Absent:
        most = self._number("karma_max")
        return ABSENT if most is None else max(0, min(most, int(self._race_of_adept().get("karma_start", most))))
