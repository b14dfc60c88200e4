"""Installs Earthdawn into a registry: its words, and the answers to all that the language asks of a game."""

from functools import cache
from typing import cast

from edscript.earthdawn.combat import attack, damage, initiative, recovery
from edscript.earthdawn.library import definers
from edscript.earthdawn.model.deed import verb_deed
from edscript.earthdawn.model.harm import damage_figures
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.rolls import clauses, tables, verbs
from edscript.earthdawn.sheets import access, built_ins, characters, effect_definers, fields
from edscript.earthdawn.terms.fields import KNOWN, canonical
from edscript.earthdawn.views import values as views
from edscript.lang.interp.registry import Game, Library, Registry, Verb
from edscript.lang.values.answers import Page
from edscript.readers import loading
from edscript.screen import lookups


def _library(run: GameRun) -> Library:
    memo = run.play.edition.memo
    if "library" not in memo:
        from edscript.earthdawn.workings.assembly import library  # Most runs say no sentence.

        memo["library"] = library(run)
    return cast(Library, memo["library"])


@cache
def _talk() -> object:
    from edscript.earthdawn.workings.assembly import TALK

    return TALK


def _help_on(run: GameRun, words: str) -> Page | None:
    from edscript.screen.rule.pages import rule_called
    from edscript.screen.sentences import help_on  # most runs say no sentence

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
        begin_deed=verb_deed,
        attack_figures=damage_figures,
        lookup=Verb(verbs.look_up, ("vs", "targets", "against", "with", "karma", "flat", "for"), (), True, ""),
        keeps=characters.keeps_copies,
        view=views.view,
        size_of=views.size_of,
        library=_library,
        talk=_talk,
        help_on=_help_on,
    )
