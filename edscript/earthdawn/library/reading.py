"""Reads the library's files. The conditions come by themselves, since a roll needs those and no sentences."""

import os
from typing import cast

from edscript.base.errors import Source
from edscript.base.limits import TRUSTED
from edscript.dice.sources import Seeded
from edscript.earthdawn.model.run import GamePlay, GameRun
from edscript.lang.interp.registry import Library
from edscript.lang.interp.script import Script
from edscript.lang.values.definitions import Effect, Macro, Scope
from edscript.lang.values.kinds import Value

FOLDER = os.path.dirname(__file__)
COMMON = ("tests", "upkeep", "attacks", "health", "hazards", "talents", "spells", "tactics")
# A house rule's key for a condition, and the effect's keys that it sets. Where there are several lists, the first
# that the effect has any of is meant.
_HOUSE_KEYS: dict[str, list[tuple[str, ...]]] = {
    "rolls": [("rolls", "recovery")],
    "attack": [("close_attack", "close_damage"), ("attack", "attack_damage")],
    "strain": [("close_strain",), ("strain",)],
}

_Read = tuple[Scope, dict[str, Macro]]
_read: dict[tuple[str, ...], _Read] = {}
_libraries: dict[tuple[str, ...], Library] = {}


def _fresh(run: GameRun, scope: Scope) -> GameRun:
    """A run of its own, so that nobody is charged for the library, and nobody's names reach it."""
    return GameRun(run.registry, scope, GamePlay(run.play.edition), TRUSTED, Seeded(0), lambda entry: None)


def _files(run: GameRun, names: tuple[str, ...], scope: Scope) -> _Read:
    if names not in _read:
        own = _fresh(run, scope)
        for name in names:
            with open(os.path.join(FOLDER, f"{name}.eds"), encoding="utf-8") as file:
                source = Source(file.read(), f"library/{name}.eds", is_library=True)
            own.attempt(Script(run.registry, source, TRUSTED).run)
        own.top.born = 0  # older than any question, whenever it was read
        _read.setdefault(names, (own.top, own.play.definitions))
    return _read[names]


def conditions_in_force(run: GameRun) -> dict[str, Effect | Macro]:
    """The conditions with any house rules' changes, and the traits, each by its field."""
    edition = run.play.edition
    if edition.conditions is None:
        scope, definitions = _files(run, (edition.settings["library"][0],), Scope({}, None))
        found: dict[str, Effect | Macro] = {}
        for macro in definitions.values():
            made = macro if macro.signature.parameters else macro.body(_fresh(run, scope), scope, {})
            found[macro.signature.name] = cast(Effect | Macro, made)
        for key, value in edition.section("conditions").items():
            name, _, key = key.partition(".")
            effect = found.get(name)
            found[name] = _changed(
                effect if isinstance(effect, Effect) else Effect(name.replace("_", " "), {}), key, value
            )
        edition.conditions = found
    conditions: dict[str, Effect | Macro] = edition.conditions
    return conditions


def _changed(effect: Effect, key: str, value: Value) -> Effect:
    choices = _HOUSE_KEYS.get(key, [(key,)])
    keys = next((keys for keys in choices if keys[0] in effect.keys), choices[-1])
    kept = {name: each for name, each in effect.keys.items() if (key, name) != ("defenses", "physical_defense")}
    return effect._replace(keys=kept | dict.fromkeys(keys, value))


def library(run: GameRun) -> Library:
    conditions, *own = names = tuple(run.play.edition.settings["library"])
    if names not in _libraries:
        from edscript.earthdawn.talk.assembly import assemble, library_scope  # most runs say no sentence

        scope, definitions = _files(run, (*COMMON, *own), library_scope(run))
        _libraries.setdefault(names, assemble(scope, _files(run, (conditions,), Scope({}, None))[1] | definitions))
    return _libraries[names]
