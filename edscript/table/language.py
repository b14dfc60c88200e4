"""Installs Earthdawn into a registry: its words, and the answers to all that the language asks of a game."""

from edscript.earthdawn.combat import attack, damage, effect_definers, initiative, recovery
from edscript.earthdawn.library import definers
from edscript.earthdawn.library.reading import library
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.rolls import clauses, tables, verbs
from edscript.earthdawn.rolls.operands import Operands
from edscript.earthdawn.sheets import access, built_ins, characters, fields
from edscript.earthdawn.terms.fields import KNOWN, canonical
from edscript.lang.interp.registry import Game, Registry, Verb
from edscript.lang.values.answers import Page
from edscript.readers import loading
from edscript.screen import lookups, views


def _help_on(run: GameRun, words: str) -> Page | None:
    from edscript.earthdawn.talk.manual import help_on  # most runs say no sentence
    from edscript.screen.rule.pages import rule_called

    return help_on(run, words) or rule_called(run, words)


def install(registry: Registry) -> None:
    modules = verbs, attack, damage, recovery, initiative, clauses, tables, effect_definers, definers, built_ins
    registry.add(*(module.additions for module in (*modules, characters, loading, lookups)))
    registry.game = Game(
        field_named=canonical,
        known_fields=KNOWN,
        read_field=access.read_field,
        default_field=access.default_field,
        change_field=access.change_field,
        missing_field=fields.missing,
        dice_field=access.dice_field,
        operands=Operands,
        lookup=Verb(verbs.look_up, ("vs", "targets", "against", "with", "karma", "flat", "for"), (), True, ""),
        keeps=characters.keeps_copies,
        view=views.view,
        size_of=views.size_of,
        library=library,
        help_on=_help_on,
    )
