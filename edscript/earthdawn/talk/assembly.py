"""Puts the library together from its files and from what Python gives it."""

from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.talk import actions, functions
from edscript.earthdawn.talk.deeds import act
from edscript.earthdawn.talk.hints import not_understood
from edscript.earthdawn.talk.slots import SLOTS
from edscript.lang.interp.registry import Library
from edscript.lang.interp.sentences.matching import Phrasebook, actions_among
from edscript.lang.values.definitions import Macro, Scope


def library_scope(run: GameRun) -> Scope:
    """The library finds its functions here, before any sheet's field or host's function could hide one."""
    return Scope(run.registry.built_ins | functions.additions.built_ins, None)


def assemble(scope: Scope, definitions: dict[str, Macro]) -> Library:
    phrasebook = Phrasebook([*actions.ACTIONS, *actions_among(definitions)])
    return Library(scope, definitions, phrasebook, SLOTS, act, not_understood)
