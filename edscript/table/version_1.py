"""Reads version 1 of the state file, which held variables and characters alone."""

from typing import Any

from edscript.base.limits import TRUSTED
from edscript.dice.chance import Fallen
from edscript.earthdawn.model.harm import Harm, Mend
from edscript.earthdawn.sheets import fields
from edscript.earthdawn.terms.formula import read_formula
from edscript.lang.values.answers import Odds
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.levels import LEVELS, SUCCESSES, Bands
from edscript.lang.values.results import BY_HAND, Difficulty, Pool, Result
from edscript.lang.values.sheet import Formula, Sheet
from edscript.lang.values.steps import Owned, Step
from edscript.table.state_checks import checked, item_at, read_saved_dice, sound, within_limits

_RESULT_KINDS = ("test", "roll", "damage", "attack", "recovery", "heal")


def _of(hint: object, value: object) -> Any:
    return checked(hint, within_limits(value))


class Decoder:
    def __init__(self, data: dict[str, Any]) -> None:
        self.data = data
        self.sheets = [Sheet(_of(str, each["key"]), {}) for each in _of(list, data["characters"])]

    def state(self) -> tuple[dict[str, Value], dict[str, Any]]:
        """The variables, and the state of play."""
        for sheet, saved in zip(self.sheets, self.data["characters"], strict=True):
            sheet.figures, sheet.values = self._fields(saved["figures"]), self._fields(saved["play"])
            sheet.original = _of(Sheet | None, self.value(saved.get("copy_of")))
        names = {name: self.value(value) for name, value in _of(dict, self.data["variables"]).items()}
        if not all(name and name[0] != " " for name in names):
            raise ValueError(names)
        me = _of(Sheet | None, self.value(self.data["me"]))
        return names, {"me": me, "predates_record": True}

    def _fields(self, saved: Any) -> dict[str, Value | Formula]:
        return {
            field: self._formula(value)
            if type(value) is dict and "formula" in value
            else fields.storable(field, self.value(value))
            for field, value in _of(dict, saved).items()
        }

    def _formula(self, data: dict[str, Any]) -> Formula:
        formula: Formula = _of(Formula, read_formula(_of(str, data["formula"])))
        captured = {name: self.value(each) for name, each in _of(dict, data["with"]).items()}
        return Formula(formula.text, formula.tree, captured) if captured else formula

    def value(self, data: Any) -> Any:
        if isinstance(data, list):
            return within_limits(Items(map(self.value, data)))
        if not isinstance(data, dict):
            return within_limits(data)
        if "character" in data:
            return item_at(self.sheets, data["character"])
        if "result" in data:
            return self._result(data)
        if "level" in data:
            return LEVELS[data["level"]]
        if "dice" in data:
            return read_saved_dice(data["dice"] or None)
        if "odds" in data:
            return self._odds(data)
        owner, rival, *_ = *(_of(Sheet, self.value(each)) for each in data["owners"]), None, None
        if "number" in data:
            return Owned(_of(int, data["number"]), _of(Sheet, owner), (), False, rival)
        names = (_of(str, data["field"]),) if data["field"] != "" else ()
        strain, plus = _of(int, data["strain"]), read_saved_dice(data["plus"])
        return Step(_of(int, data["step"]), owner, names, strain, plus, rival, _of(int | None, data["value"]))

    def _odds(self, data: dict[str, Any]) -> Odds:
        outcomes = [(self.value(outcome), float(share)) for outcome, share in data["odds"]]
        trials, has_mean = _of(int, data["trials"]), _of(bool, data["has_mean"])
        return sound(Odds(outcomes, trials, _of(str, data["edition"]), _of(str, data["of"]), has_mean))

    def _result(self, data: dict[str, Any]) -> Result:
        action, flat = read_saved_dice(data["action"]), _of(int, data["flat"])
        extras = tuple((read_saved_dice(dice), _of(str, why)) for dice, why in data["extra"])
        together = action
        for dice, _ in extras:
            together = together.plus(dice)
        step, given = _of(int | None, data["step"]), _of(int | None, data["given"])
        faces = [[_of(int, face) for face in die] for die in data["faces"]]
        if together.size > TRUSTED.dice or len(faces) != (together.size if given is None else 0):
            raise ValueError(faces)
        floor = _of(int | None, data["floor"])
        pool = Pool(step, step or 0, (), action, extras, flat, False, together.each(), together.modifier + flat, floor)
        throw = Fallen(sum(map(sum, faces)) if given is None else given, faces)
        ones = _of(int, data["rule_of_one_dice"])
        against = _difficulty(data["against"], ones) if "against" in data else None
        effects: list[Harm | Mend] = [
            Harm(_of(str, target), _of(int, armor), "", _of(bool, wound), None, "", _of(int, tally), None, ())
            for target, armor, wound, tally in data["harmed"]
        ]
        effects += [
            Mend(_of(str, target), _of(int, healed), _of(int, tally), wound=_of(bool, wound))
            for target, healed, tally, wound in data["healed"]
        ]
        kind = _RESULT_KINDS[_RESULT_KINDS.index(data["result"])]
        return Result(kind, pool, throw, against, _of(str, data["who"])).amended(
            label=_of(str | None, data["label"]),
            given=given is not None,
            notes=(BY_HAND,) if _of(bool, data["real_dice"]) else (),
            effects=tuple(effects),
            damage=self._result(data["damage"]) if "damage" in data else None,
            fewest_ones=ones,
        )


def _difficulty(data: dict[str, Any], rule_of_one_dice: int) -> Difficulty:
    levels, lowest = tuple(LEVELS[name] for name in data["levels"]), tuple(_of(int, low) for low in data["lowest"])
    number = lowest[-len(SUCCESSES)]
    return Difficulty(sound(Bands(number, levels, lowest, _of(int, data["every"]), rule_of_one_dice, False)), number)
