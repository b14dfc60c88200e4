"""The state file's format: all that lasts from run to run, as JSON. Users' files rely on it; see docs/files.md.

A value is saved under its tag with the parts that its class lists, and is checked against their types when it is read.
Characters, scopes and definitions are numbered, since several values may share one. A script's definition is kept
as source, and one of the library's by its name. Version 2 holds the library's as source too, and only the last hit.
"""

import os
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache
from graphlib import TopologicalSorter
from typing import Any, cast, get_type_hints

from edscript.base.errors import Source
from edscript.base.journal import ABSENT
from edscript.base.limits import TRUSTED
from edscript.dice.chance import Fallen
from edscript.dice.notation import Dice
from edscript.earthdawn.editions.schema import BUILT_IN
from edscript.earthdawn.model.deed import Hit
from edscript.earthdawn.model.fight import Fight
from edscript.earthdawn.model.harm import Harm, Mend
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.rolls.tables import compile_table
from edscript.earthdawn.sheets import fields
from edscript.earthdawn.sheets.modifiers import ANNOUNCED, EFFECTS, HITS, ORDERS, USED
from edscript.earthdawn.terms.formula import read_formula
from edscript.lang.interp.compiler import Compiler
from edscript.lang.interp.manual import comment_above
from edscript.lang.interp.nodes.calls import compile_macro
from edscript.lang.syntax import tree
from edscript.lang.syntax.parser import parse
from edscript.lang.values.answers import Example, Grid, Heading, Record
from edscript.lang.values.definitions import Effect, Function, Macro, Scope, Table
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import KINDS, Value, noun_of, parts_of
from edscript.lang.values.levels import Bands, Level
from edscript.lang.values.results import Difficulty, Note, Picked, Pool, Told
from edscript.lang.values.sheet import Formula, Sheet
from edscript.lang.values.steps import Step
from edscript.table.library_names import UnknownRule, rule_called, rule_name
from edscript.table.state_checks import checked, item_at, read_saved_dice, sound, within_limits

FORMAT = "edscript-state"
VERSION = 3

# For each field that --set overrides: its own figure, and what play had made of it.
Overridden = dict[tuple[Sheet, str], tuple[object, object]]

_PARTS = (Bands, Difficulty, Example, Fallen, Fight, Grid, Harm, Heading, Hit, Mend, Note, Picked, Pool, Told)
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
    HITS: tuple[Hit, ...] | None,
    USED: Record,
    ANNOUNCED: int,
}  # the first two hold lists


_BLOW = " blow"  # Version 2 kept one hit, with what takes it back among its fields.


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
        defaults = _defaults(cast(Hashable, type(value)))
        parts = zip(value.__match_args__, parts_of(value), strict=True)
        return {name: self.value(part) for name, part in parts if name not in defaults or part is not defaults[name]}


def _maker(kind: Any) -> Any:
    return kind.__new__ if issubclass(kind, tuple | int) else kind.__init__


@cache
def _defaults(kind: Any) -> dict[str, Any]:
    return dict(zip(reversed(kind.__match_args__), reversed(_maker(kind).__defaults__ or ()), strict=False))


@cache
def _types(kind: Any) -> dict[str, Any]:
    return get_type_hints(kind if issubclass(kind, tuple) else _maker(kind), localns={"Value": Value, "Throw": Fallen})


class Decoder:
    def __init__(self, run: GameRun, data: dict[str, Any], folder: str) -> None:
        self.run = run
        self.data = data
        self.folder = folder
        self.sheets = [Sheet(checked(str, each["key"]), {}) for each in checked(list, data["characters"])]
        self.scopes = [Scope({}, None) for _ in checked(list, data["scopes"])]
        self.sources = [*map(self._definition, checked(list, data["sources"]))]

    def state(self) -> tuple[dict[str, Value], dict[str, Any]]:
        """The variables, and the state of play."""
        for sheet, saved in zip(self.sheets, self.data["characters"], strict=True):
            sheet.figures, sheet.values = self._fields(saved["figures"]), self._fields(saved["play"])
            sheet.original = checked(Sheet | None, self.value(saved.get("copy_of")))
        for scope, saved in zip(self.scopes, self.data["scopes"], strict=True):
            scope.values = self._names(saved["names"])
            scope.parent = None if saved["in"] is None else self._scope(saved["in"])
        # Scopes that go in a circle raise a ValueError here.
        TopologicalSorter({scope: [scope.parent] for scope in self.scopes}).prepare()
        play = {key: checked(_OF_PLAY[key], self.value(value)) for key, value in self.data["play"].items()}
        return self._names(self.data["variables"]), play | self._record()

    def _record(self) -> dict[str, Any]:
        if self.data["version"] == 2:
            return {"predates_record": True}
        has_run = {
            path and os.path.realpath(os.path.join(self.folder, path)): tuple(checksums.split())
            for path, checksums in self.data["has_run"].items()
        }
        return {"has_run": has_run, "predates_record": checked(bool, self.data["predates_record"])}

    def _names(self, saved: dict[str, Any]) -> dict[str, Value]:
        return {
            checked(str, (name.strip() == name and name) or None): checked(Value, self.value(value))
            for name, value in saved.items()
        }

    def _fields(self, saved: dict[str, Any]) -> dict[str, Any]:
        read = {field: self.value(value) for field, value in saved.items()}
        if self.data["version"] == 2 and _BLOW in read:
            read[HITS] = _as_hits(checked(Record | None, read.pop(_BLOW)), self.data["play"].get("clock", 0))
        for field, value in read.items():
            if field[0] == " ":
                for each in checked(Items, value) if field in (EFFECTS, ORDERS) else (value,):
                    checked(_SLOTS[field], each)
            elif not isinstance(value, Formula):
                read[field] = fields.storable(field, checked(Value, value))
        return read

    def _scope(self, saved: int | str) -> Scope:
        if saved == "library":
            return self.run.registry.game.library(self.run).scope
        return self.run.top if saved == "top" else item_at(self.scopes, saved)

    def _definition(self, saved: dict[str, Any]) -> Macro | Table:
        if "rule" in saved:
            if rule := rule_called(self.run, checked(str, saved["rule"]), checked(list[str], saved["parameters"])):
                return rule
            raise UnknownRule(saved["rule"])
        path, is_library = saved["path"] and os.path.join(self.folder, saved["path"]), checked(bool, saved["library"])
        name, line = checked(str, saved["file"]), max(1, checked(int, saved["line"]))
        source = Source(checked(str, saved["text"]), name, path or None, is_library=is_library, first_line=line)
        registry, scope = self.run.registry, self._scope(saved["in"])
        (node,), compiler = parse(source, TRUSTED, registry.words).statements, Compiler(registry, TRUSTED)
        if is_library and saved["in"] == "library" and isinstance(node, tree.Macro | tree.Definition):
            parameters = [each.name.name for each in node.parameters]
            if rule := rule_called(self.run, rule_name(node), parameters):
                return rule
        if isinstance(node, tree.Table):
            return compile_table(compiler, node)(checked(Dice | Step, self.value(saved["dice"])), scope)
        if isinstance(node, tree.Definition):
            return registry.definers[node.word](compiler, node)(scope)
        return compile_macro(compiler, checked(tree.Macro, node))(scope)

    def value(self, data: Any) -> Any:
        if isinstance(data, list):
            return within_limits(Items([checked(Value, self.value(each)) for each in data]))
        if not isinstance(data, dict):
            return within_limits(data)
        ((tag, content),) = data.items()
        if tag in ("tuple", "list"):
            return (tuple if tag == "tuple" else list)(map(self.value, checked(list, content)))
        if tag == "dict":
            return {key: self.value(each) for key, each in content.items()}
        if tag == "formula":
            formula: Formula = checked(Formula, read_formula(checked(str, content["text"])))
            return Formula(formula.text, formula.tree, self._names(content["with"])) if content["with"] else formula
        return checked(_BY_TAG[tag], self._made(_BY_TAG[tag], content))

    def _made(self, kind: Any, content: Any) -> object:
        if kind in (Sheet, Macro, Table):
            return item_at(self.sheets, content) if kind is Sheet else item_at(self.sources, content)
        if kind is Level or kind is Function:
            return self.run.registry.built_ins[content]
        if kind is Dice:
            return read_saved_dice(content)
        if kind is Record and content["subject"] == "sheet":  # as it was before a blow, formulas and all
            return Record("sheet", self._fields(content["fields"]["dict"]))
        return sound(kind(**{name: checked(_types(kind)[name], self.value(part)) for name, part in content.items()}))


def _as_hits(blow: Record | None, clock: int) -> tuple[Hit, ...] | None:
    if blow is None:
        return None
    kept = blow.fields
    seen = {name: value for name, value in kept.items() if name[0] != " " and name != "answered"}
    effects = tuple(checked(Items, kept.get(" held", Items())))
    parts = (kept[" before"], kept.get(" at", clock), kept[" spent"], effects, "answered" in kept)
    return (Hit(*map(checked, _types(Hit).values(), (blow._replace(fields=seen), *parts))),)
