"""Reads version 1 of the state file, which held variables and characters alone."""

from typing import Any

from edscript.base.limits import TRUSTED
from edscript.dice.chance import Fallen
from edscript.dice.notation import NO_DICE, Dice, read_dice
from edscript.earthdawn.sheets import fields
from edscript.earthdawn.sheets.formula import read_formula
from edscript.lang.values.answers import Odds
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.levels import LEVELS, SUCCESSES, Bands, Level
from edscript.lang.values.results import BY_HAND, Difficulty, Harm, Mend, Pool, Result
from edscript.lang.values.sheet import Formula, Sheet
from edscript.lang.values.steps import Owned, Step

_RESULT_KINDS = ("test", "roll", "damage", "attack", "recovery", "heal")


def _of(kind: type, value: Any, *, or_none: bool = False) -> Any:
    """The value, if it is of exactly that type and within the limits. A damaged file raises ValueError."""
    if value is None and or_none:
        return None
    if type(value) is not kind or (isinstance(value, int | float) and not abs(value) <= TRUSTED.number):
        raise ValueError(value)
    return value


def _dice(text: Any) -> Dice:
    return _of(Dice, read_dice(text)) if _of(str, text) else NO_DICE


class Decoder:
    def __init__(self, data: dict[str, Any]) -> None:
        self.data = data
        self.sheets = [Sheet(_of(str, each["key"]), {}) for each in _of(list, data["characters"])]

    def state(self) -> tuple[dict[str, Value], dict[str, Any]]:
        """The variables, and the state of play."""
        for sheet, saved in zip(self.sheets, self.data["characters"], strict=True):
            sheet.figures, sheet.values = self._fields(saved["figures"]), self._fields(saved["play"])
            sheet.original = _of(Sheet, self.value(saved.get("copy_of")), or_none=True)
        names = {name: self.value(value) for name, value in _of(dict, self.data["variables"]).items()}
        if not all(name and name[0] != " " for name in names):
            raise ValueError(names)
        me = _of(Sheet, self.value(self.data["me"]), or_none=True)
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
            items = Items(map(self.value, data))
            return _of(Items, items if items.depth <= TRUSTED.nesting else None)
        if not isinstance(data, dict):
            return _of(type(data), data)
        if "character" in data:
            return self.sheets[_of(int, data["character"] if data["character"] >= 0 else None)]
        if "result" in data:
            return self._result(data)
        if "level" in data:
            return LEVELS[data["level"]]
        if "dice" in data:
            return _dice(data["dice"] or None)
        if "odds" in data:
            return self._odds(data)
        owner, rival, *_ = *(_of(Sheet, self.value(each)) for each in data["owners"]), None, None
        if "number" in data:
            return Owned(_of(int, data["number"]), _of(Sheet, owner), (), False, rival)
        details = (
            (_of(str, data["field"]),) if data["field"] != "" else (),
            _of(int, data["strain"]),
            _dice(data["plus"]),
        )
        return Step(_of(int, data["step"]), owner, *details, rival, _of(int, data["value"], or_none=True))

    def _odds(self, data: dict[str, Any]) -> Odds:
        outcomes = [(self.value(outcome), float(share)) for outcome, share in data["odds"]]
        is_whole = abs(sum(share for _, share in outcomes) - 1) < 1e-6 and all(share > 0 for _, share in outcomes)
        if not is_whole or not all(_is_outcome(outcome) for outcome, _ in outcomes) or data["trials"] < 0:
            raise ValueError(outcomes)
        odds = Odds(outcomes, _of(int, data["trials"]), _of(str, data["edition"]), _of(str, data["of"]))
        odds.has_mean = _of(bool, data["has_mean"])
        return odds

    def _result(self, data: dict[str, Any]) -> Result:
        action, flat = _dice(data["action"]), _of(int, data["flat"])
        extras = tuple((_dice(dice), _of(str, why)) for dice, why in data["extra"])
        together = action
        for dice, _ in extras:
            together = together.plus(dice)
        step, given = _of(int, data["step"], or_none=True), _of(int, data["given"], or_none=True)
        faces = [[_of(int, face) for face in die] for die in data["faces"]]
        if together.size > TRUSTED.dice or len(faces) != (together.size if given is None else 0):
            raise ValueError(faces)
        floor = _of(int, data["floor"], or_none=True)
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
            label=_of(str, data["label"], or_none=True),
            given=given is not None,
            notes=(BY_HAND,) if _of(bool, data["real_dice"]) else (),
            effects=tuple(effects),
            damage=self._result(data["damage"]) if "damage" in data else None,
            fewest_ones=ones,
        )


def _is_outcome(value: Value) -> bool:
    if isinstance(value, Items):
        return all(map(_is_outcome, value))
    return value is None or type(value) in (int, float, bool, str, Level)


def _difficulty(data: dict[str, Any], rule_of_one_dice: int) -> Difficulty:
    levels, lowest = tuple(LEVELS[name] for name in data["levels"]), tuple(_of(int, low) for low in data["lowest"])
    if levels[-len(SUCCESSES) :] != SUCCESSES or len(levels) != len(lowest) + 1 or data["every"] < 0:
        raise ValueError(levels)
    number = lowest[-len(SUCCESSES)]
    return Difficulty(Bands(number, levels, lowest, _of(int, data["every"]), rule_of_one_dice, False), number)
