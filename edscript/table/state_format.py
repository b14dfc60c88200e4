"""The state file's format: all that lasts from run to run, as JSON. Users' files rely on it; see docs/files.md.

A value is saved under its tag with the parts that its class lists, and is checked against their types when it is read.
Characters, scopes and definitions are numbered, since several values may share one. A script's definition is kept
as source, and one of the library's by its name. Version 2 differs only in holding the library's as source too.
"""

import json
import os
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import cache
from graphlib import TopologicalSorter
from types import UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from edscript.base.errors import Source
from edscript.base.journal import ABSENT
from edscript.base.limits import TRUSTED
from edscript.dice.chance import Fallen, Throw
from edscript.dice.notation import NO_DICE, Dice, read_dice
from edscript.earthdawn.editions.schema import BUILT_IN
from edscript.earthdawn.model.run import Fight, GameRun
from edscript.earthdawn.rolls.tables import compile_table
from edscript.earthdawn.sheets import fields
from edscript.earthdawn.sheets.formula import read_formula
from edscript.earthdawn.sheets.modifiers import ANNOUNCED, BLOW, EFFECTS, ORDERS, USED
from edscript.lang.interp.compiler import Compiler
from edscript.lang.interp.manual import comment_above
from edscript.lang.interp.nodes.calls import compile_macro
from edscript.lang.syntax import tree
from edscript.lang.syntax.parser import parse
from edscript.lang.values.answers import Chances, Example, Grid, Heading, Odds, Record
from edscript.lang.values.definitions import Effect, Function, Macro, Scope, Table
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import KINDS, Value, noun_of, parts_of
from edscript.lang.values.levels import SUCCESSES, Bands, Level
from edscript.lang.values.results import Difficulty, Harm, Mend, Note, Picked, Pool, Result, Told
from edscript.lang.values.sheet import Formula, Sheet
from edscript.lang.values.steps import Step
from edscript.table.library_names import UnknownRule, rule_called, rule_name

T = TypeVar("T")

FORMAT = "edscript-state"
VERSION = 3

# For each field that --set overrides: its own figure, and what play had made of it.
Overridden = dict[tuple[Sheet, str], tuple[object, object]]

_PARTS = (Bands, Difficulty, Example, Fallen, Fight, Grid, Harm, Heading, Mend, Note, Picked, Pool, Told)
_TAGS: dict[type, str] = {kind: row.saved_as for kind, row in KINDS.items()} | {
    kind: kind.__name__.lower() for kind in _PARTS
}
_BY_TAG = {tag: kind for kind, tag in _TAGS.items() if tag}
_OF_PLAY: dict[str, Any] = {
    "me": Sheet | None,
    "fight": Fight | None,
    "clock": int,
    "affected": tuple[Sheet, ...],
    "definitions": dict[str, Macro],
}
_SLOTS: dict[str, Any] = {
    EFFECTS: Effect,
    ORDERS: str,
    BLOW: Record | None,
    USED: Record,
    ANNOUNCED: int,
}  # the first two hold lists


class Unsaveable(Exception):
    """Its argument says what kind of value it is."""


def _relative(path: str, folder: str) -> str:
    with suppress(ValueError):  # on another drive, it stays absolute
        path = os.path.relpath(path, folder)
    return path.replace(os.sep, "/")


class Encoder:
    def __init__(self, run: GameRun, overridden: Overridden, folder: str) -> None:
        self.run = run
        self.overridden = overridden
        self.folder = folder
        self.left_out: list[str] = []
        self._numbers: dict[object, int] = {}
        self._shared: dict[str, list[Any]] = {"characters": [], "scopes": [], "sources": []}
        self._waiting: list[tuple[dict[str, Any], Callable[[], dict[str, Any]]]] = []

    def state(self) -> dict[str, Any]:
        play, origin = self.run.play, self.run.play.edition.origin
        state: dict[str, Any] = {"format": FORMAT, "version": VERSION}
        state["edition"] = origin if origin in BUILT_IN else _relative(origin, self.folder)
        state["variables"] = self._named(self.run.top.values)
        state["play"] = self._named({key: getattr(play, key) for key in _OF_PLAY})
        state["has_run"] = {
            path and _relative(path, self.folder): " ".join(each) for path, each in play.has_run.items()
        }
        state["predates_record"] = play.predates_record
        for data, fill in self._waiting:  # grows while it is read
            data |= fill()
        return state | self._shared

    def _number(self, section: str, value: object, fill: Callable[[], dict[str, Any]]) -> int:
        if value not in self._numbers:
            self._numbers[value] = len(self._shared[section])
            self._shared[section].append({})
            self._waiting.append((self._shared[section][-1], fill))
        return self._numbers[value]

    def _named(self, values: dict[str, Any], owner: str = "") -> dict[str, Any]:
        encoded = {}
        for name, value in values.items():
            try:
                if value is not ABSENT:
                    encoded[name] = self.value(value)
            except Unsaveable as what:
                self.left_out.append(f"`{owner}{name.strip()}` ({what})")
        return encoded

    def _character(self, sheet: Sheet) -> dict[str, Any]:
        figures, play = sheet.figures, sheet.values
        for (whose, field), (figure, played) in self.overridden.items():
            if whose is sheet:
                figures, play = figures | {field: figure}, {field: played} | play
        owner = f"{sheet.key}."
        data = {"key": sheet.key, "figures": self._named(figures, owner), "play": self._named(play, owner)}
        return data | {"copy_of": self.value(sheet.original)} if sheet.original else data

    def _scope(self, scope: Scope) -> int | str:
        if scope is self.run.top or scope.born == 0:
            return "top" if scope is self.run.top else "library"
        parent = scope.parent
        return self._number(
            "scopes", scope, lambda: {"names": self._named(scope.values), "in": parent and self._scope(parent)}
        )

    def _source(self, owner: Macro | Table) -> dict[str, Any]:
        source, start, end = owner.node.span
        if source.is_library and isinstance(owner, Macro) and owner.scope.born == 0:
            name, parameters = rule_name(owner.node), [*owner.signature.parameters]
            if rule_called(self.run, name, parameters):  # else only an older file's source still has it
                return {"rule": name, "parameters": parameters}
        comment = [f"# {paragraph}\n" for paragraph in comment_above(owner)]
        text, (line, column) = "#\n".join(comment), source.position(start)
        data: dict[str, Any] = {"text": text + " " * min(column - 1, 200) + source.text[start:end]}
        data |= {"file": source.name, "line": max(1, line - text.count("\n"))}
        data["path"] = source.path and _relative(os.path.abspath(source.path), self.folder)
        data |= {"library": source.is_library, "in": self._scope(owner.scope)}
        return data | {"dice": self.value(owner.dice)} if isinstance(owner, Table) else data

    def value(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (int, float, bool, str):
            return value
        if kind is Items:
            return [self.value(item) for item in value]
        if kind is tuple or kind is list:
            return {kind.__name__: [self.value(item) for item in value]}
        if kind is dict:
            return {"dict": {key: self.value(item) for key, item in value.items()}}
        if kind is Formula:
            return {"formula": {"text": value.text, "with": self._named(value.captured)}}
        return {_TAGS[kind]: self._content(value)}

    def _content(self, value: Any) -> Any:
        if isinstance(value, Sheet):
            return self._number("characters", value, lambda: self._character(value))
        if isinstance(value, Macro | Table):
            return self._number("sources", value, lambda: self._source(value))
        if isinstance(value, Level | Dice):
            return str(value)
        if isinstance(value, Function):
            if self.run.registry.built_ins.get(value.signature.name) is not value:
                raise Unsaveable(noun_of(value))
            return value.signature.name
        defaults, parts = (
            _defaults(cast(Hashable, type(value))),
            zip(value.__match_args__, parts_of(value), strict=True),
        )
        return {name: self.value(part) for name, part in parts if name not in defaults or part is not defaults[name]}


def _maker(kind: Any) -> Any:
    return kind.__new__ if issubclass(kind, tuple | int) else kind.__init__


@cache
def _defaults(kind: Any) -> dict[str, Any]:
    return dict(zip(reversed(kind.__match_args__), reversed(_maker(kind).__defaults__ or ()), strict=False))


@cache
def _types(kind: Any) -> dict[str, Any]:
    return get_type_hints(kind if issubclass(kind, tuple) else _maker(kind), localns={"Value": Value, "Throw": Fallen})


def _fits(value: Any, hint: Any) -> bool:
    origin, inner = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any(_fits(value, each) for each in inner)
    if origin is Literal:
        return value in inner
    if origin is None:
        return (
            hint is Any or type(value) is (Fallen if hint is Throw else hint) or (hint is float and type(value) is int)
        )
    if type(value) is not origin:
        return False
    if origin is tuple and inner[-1] is not ...:
        return len(value) == len(inner) and all(map(_fits, value, inner))
    return all(_fits(each, inner[origin is dict]) for each in (value.values() if origin is dict else value))


def _of(hint: Any, value: Any) -> Any:
    """The value, if it is of that type. A damaged file raises ValueError."""
    if not _fits(value, hint):
        raise ValueError(value)
    return value


def _is_sound(value: object) -> bool:
    """What the types of its parts cannot say."""
    if isinstance(value, Result):
        kinds = ("test", "roll", "damage", "attack", "recovery", "heal", "knockdown", "initiative")
        return value.kind in kinds and (value.given or len(value.faces) == len(value.pool.dice))
    if isinstance(value, Bands):
        has_all = value.levels[-len(SUCCESSES) :] == SUCCESSES and len(value.levels) == len(value.lowest) + 1 > len(
            SUCCESSES
        )
        return has_all and value.success_every >= 0
    if isinstance(value, Fight):
        return len(value.totals) == len(value.order) and value.turn in (None, *range(len(value.order)))
    if isinstance(value, Odds):
        has_damage = value.damage is None or value.damage.keys() == {"taken", "wound", "drops"}
        is_whole = abs(sum(share for _, share in value.outcomes) - 1) < 1e-6 and all(
            share > 0 for _, share in value.outcomes
        )
        return is_whole and has_damage and value.trials >= 0 and all(_is_outcome(each) for each, _ in value.outcomes)
    if isinstance(value, Chances):
        rows: list[Sequence[object]] = [value.steps, value.dice, value.chances]
        return len({len(each) for each in rows}) == 1 and {len(row) for row in value.chances} == {
            len(value.difficulties)
        }
    return not isinstance(value, Grid) or all(value.rows)


def _is_outcome(value: object) -> bool:
    return (
        all(map(_is_outcome, value))
        if isinstance(value, tuple | Items)
        else _fits(value, int | float | bool | str | Level | None)
    )


class Decoder:
    def __init__(self, run: GameRun, data: dict[str, Any], folder: str) -> None:
        self.run = run
        self.data = data
        self.folder = folder
        self._field_values: dict[str, Any] = {}
        self.sheets = [Sheet(_of(str, each["key"]), {}) for each in _of(list, data["characters"])]
        self.scopes = [Scope({}, None) for _ in _of(list, data["scopes"])]
        self.sources = [*map(self._definition, _of(list, data["sources"]))]

    def state(self) -> tuple[dict[str, Value], dict[str, Any]]:
        """The variables, and the state of play."""
        for sheet, saved in zip(self.sheets, self.data["characters"], strict=True):
            sheet.figures, sheet.values = self._fields(saved["figures"]), self._fields(saved["play"])
            sheet.original = _of(Sheet | None, self.value(saved.get("copy_of")))
        for scope, saved in zip(self.scopes, self.data["scopes"], strict=True):
            scope.values, scope.parent = (
                self._names(saved["names"]),
                None if saved["in"] is None else self._scope(saved["in"]),
            )
        # Scopes that go in a circle raise a ValueError here.
        TopologicalSorter({scope: [scope.parent] for scope in self.scopes}).prepare()
        play = {key: _of(_OF_PLAY[key], self.value(value)) for key, value in self.data["play"].items()}
        return self._names(self.data["variables"]), play | self._record()

    def _record(self) -> dict[str, Any]:
        if self.data["version"] == 2:
            return {"predates_record": True}
        has_run = {
            path and os.path.realpath(os.path.join(self.folder, path)): tuple(checksums.split())
            for path, checksums in self.data["has_run"].items()
        }
        return {"has_run": has_run, "predates_record": _of(bool, self.data["predates_record"])}

    def _names(self, saved: dict[str, Any]) -> dict[str, Value]:
        return {
            _of(str, (name.strip() == name and name) or None): _of(Value, self.value(value))
            for name, value in saved.items()
        }

    def _field(self, saved: Any) -> Any:
        """Fields that were saved alike are one value again.

        A hit keeps its target's fields as they were before it, and a late reaction tells by identity which of them
        the hit has changed.
        """
        if isinstance(saved, dict) and "formula" in saved:
            return self.value(saved)
        text = json.dumps(saved)
        if text not in self._field_values:
            self._field_values[text] = self.value(saved)
        return self._field_values[text]

    def _fields(self, saved: dict[str, Any]) -> dict[str, Any]:
        read = {field: self._field(value) for field, value in saved.items()}
        for field, value in read.items():
            if field[0] == " ":
                for each in _of(Items, value) if field in (EFFECTS, ORDERS) else (value,):
                    _of(_SLOTS[field], each)
            elif not isinstance(value, Formula):
                read[field] = fields.storable(field, _of(Value, value))
        return read

    def _scope(self, saved: int | str) -> Scope:
        if saved == "library":
            return self.run.registry.game.library(self.run).scope
        return self.run.top if saved == "top" else _at(self.scopes, saved)

    def _definition(self, saved: dict[str, Any]) -> Macro | Table:
        if "rule" in saved:
            if rule := rule_called(self.run, _of(str, saved["rule"]), _of(list[str], saved["parameters"])):
                return rule
            raise UnknownRule(saved["rule"])
        path, is_library = saved["path"] and os.path.join(self.folder, saved["path"]), _of(bool, saved["library"])
        name, line = _of(str, saved["file"]), max(1, _of(int, saved["line"]))
        source = Source(_of(str, saved["text"]), name, path or None, is_library=is_library, first_line=line)
        registry, scope = self.run.registry, self._scope(saved["in"])
        (node,), compiler = parse(source, TRUSTED, registry.words).statements, Compiler(registry, TRUSTED)
        if is_library and saved["in"] == "library" and isinstance(node, tree.Macro | tree.Definition):
            parameters = [each.name.name for each in node.parameters]
            if rule := rule_called(self.run, rule_name(node), parameters):
                return rule
        if isinstance(node, tree.Table):
            return compile_table(compiler, node)(_of(Dice | Step, self.value(saved["dice"])), scope)
        if isinstance(node, tree.Definition):
            return registry.definers[node.word](compiler, node)(scope)
        return compile_macro(compiler, _of(tree.Macro, node))(scope)

    def value(self, data: Any) -> Any:
        if isinstance(data, list):
            items = Items([_of(Value, self.value(each)) for each in data])
            return _of(Items, items if items.depth <= TRUSTED.nesting else None)
        if not isinstance(data, dict):
            return data if not isinstance(data, int | float) or abs(data) <= TRUSTED.number else _of(str, data)
        ((tag, content),) = data.items()
        if tag in ("tuple", "list"):
            return (tuple if tag == "tuple" else list)(map(self.value, _of(list, content)))
        if tag == "dict":
            return {key: self.value(each) for key, each in content.items()}
        if tag == "formula":
            formula: Formula = _of(Formula, read_formula(_of(str, content["text"])))
            return Formula(formula.text, formula.tree, self._names(content["with"])) if content["with"] else formula
        return _of(_BY_TAG[tag], self._made(_BY_TAG[tag], content))

    def _made(self, kind: Any, content: Any) -> object:
        if kind in (Sheet, Macro, Table):
            return _at(self.sheets, content) if kind is Sheet else _at(self.sources, content)
        if kind is Level or kind is Function:
            return self.run.registry.built_ins[content]
        if kind is Dice:
            return read_dice(content) if _of(str, content) else NO_DICE
        if kind is Record and content["subject"] == "sheet":  # as it was before a blow, formulas and all
            return Record("sheet", self._fields(content["fields"]["dict"]))
        made = kind(**{name: _of(_types(kind)[name], self.value(part)) for name, part in content.items()})
        return made if _is_sound(made) else None


def _at(numbered: Sequence[T], number: Any) -> T:
    return numbered[range(len(numbered)).index(_of(int, number))]
