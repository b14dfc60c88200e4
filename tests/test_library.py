"""The library of rules, tested in the language. Each paragraph of tests/library/*.eds is a case.

Its comments say what to expect: `value`, `error`, and any number of `prints`, `omits` and `warns`. It runs in each
edition that its file's name or its own `edition` lists, and must give every total, so that nothing is rolled.
"""

import json
import os
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest

import edscript
from edscript.base.limits import TRUSTED
from edscript.dice.sources import Seeded
from edscript.earthdawn.editions.reading import built_in
from edscript.earthdawn.library import reading
from edscript.earthdawn.workings.assembly import COMMON
from edscript.lang.interp.manual import comment_above
from edscript.lang.interp.nodes.rules import HOOKS, RULES
from edscript.lang.syntax import tree
from edscript.lang.syntax.parser import parse
from edscript.lang.values.definitions import Macro
from edscript.table.session import fresh_run

FOLDER = Path(__file__).with_name("library")
LIBRARY = Path(reading.FOLDER)
CAST = (FOLDER / "cast.eds").read_text(encoding="utf-8")
EDITIONS = ["1e", "2e", "classic", "3e", "4e"]
KEYS = {"edition", "value", "error", "prints", "omits", "warns", "dice"}


def said(source, key):
    return re.findall(rf"(?m)^# {key}: (.*)", source)


def dice_of(source):
    return [int(face) for face in " ".join(said(source, "dice")).split()]


# 2e and Classic share nearly all of their library with 1e and 3e, so only a full run gives them every case.
USUAL_EDITIONS = EDITIONS if os.environ.get("ALL_SEEDS") else ("1e", "3e", "4e")


def editions_of(path, source):
    own = " ".join(said(source, "edition")).split()
    return own or [each for each in path.stem.split("-") if each in EDITIONS] or USUAL_EDITIONS


CASES = [
    pytest.param(case[0], edition, id=f"{path.stem}:{text.count(chr(10), 0, case.start()) + 1}:{edition}")
    for path in sorted(FOLDER.glob("*.eds"))
    if path.stem != "cast" and (text := path.read_text(encoding="utf-8"))
    for case in re.finditer(r"(?:.+\n)+", text)
    for edition in editions_of(path, case[0])
]


@pytest.mark.parametrize(("source", "edition"), CASES)
def test_case(source, edition):
    keys = set(re.findall(r"(?m)^# ([a-z]+): ", source))
    assert keys & {"value", "prints", "error", "warns"} and keys <= KEYS
    options = {"edition": edition, "dice": dice_of(source), "seed": 1}
    if "error" in keys:
        with pytest.raises(edscript.Error) as caught:
            edscript.evaluate(CAST + source, **options)
        assert said(source, "error")[0] in str(caught.value)
        assert caught.value.line > CAST.count("\n")
        return
    outcome = edscript.evaluate(CAST + source, **options)
    data, text = outcome.to_dict(), str(outcome)
    for value in said(source, "value"):
        assert json.dumps(data["value"], ensure_ascii=False) == value, text
    assert all(words in text for words in said(source, "prints")), text
    assert not any(words in text for words in said(source, "omits")), text
    warnings = data.get("warnings", [])
    assert len(warnings) == len(said(source, "warns")), warnings
    assert all(words in warning for words, warning in zip(said(source, "warns"), warnings, strict=True)), warnings


def run_in(edition):
    return fresh_run(built_in(edition), TRUSTED, Seeded(0))


def library_of(edition):
    run = run_in(edition)
    return run.registry.game.library(run)


def test_every_rule_and_every_macro_with_a_comment_is_reached_by_a_case(monkeypatch):
    waiting = {}

    def watch(macro):
        source, start, _ = macro.node.span
        place, body = (source.name, start), macro.body
        waiting[place] = source.text[start:].partition("\n")[0]
        monkeypatch.setattr(macro, "body", lambda *arguments: (waiting.pop(place, None), body(*arguments))[1])

    for library in map(library_of, EDITIONS):
        for macro in [*library.definitions.values(), *library.scope.values.values()]:
            if not isinstance(macro, Macro) or macro.word == "wording" or "tactics" in macro.node.span[0].name:
                continue
            if macro.word in (*RULES, *HOOKS) or comment_above(macro):
                watch(macro)
    for edition in EDITIONS:  # A rule with hooks is put together once, and must be put together from the watched parts.
        monkeypatch.setattr(built_in(edition), "memo", {})
    for edition in ("4e", "1e", "3e", "classic"):
        files = {f"library/{name}.eds" for name in (*COMMON, *built_in(edition).settings["library"])}
        for source, _ in (case.values for case in CASES if case.values[1] == edition):
            if any(name in files for name, _ in waiting):
                with suppress(edscript.Error):
                    edscript.evaluate(CAST + source, edition=edition, dice=dice_of(source), seed=1)
    assert not waiting, "\n".join(f"{name}: {line}" for (name, _), line in waiting.items())


@pytest.mark.parametrize("edition", EDITIONS)
def test_every_rule_has_a_name_and_help(edition):
    rules = [each for each in library_of(edition).definitions.values() if each.word in (*RULES, "wording")]
    assert [each.signature.name for each in rules if tree.is_pattern(each.node.name) or not comment_above(each)] == []
    for rule in (each for each in rules if each.word in RULES):
        shown = " ".join(str(edscript.evaluate(f'help "{rule.signature.name}"', edition=edition)).split())
        assert f"The rule's name is `{rule.signature.name}`." in shown


@pytest.mark.parametrize("edition", EDITIONS)
def test_no_name_is_used_twice(edition):
    """A later file must not replace an earlier one's definition in silence."""
    run, files = run_in(edition), (*COMMON, *built_in(edition).settings["library"])
    nodes = [
        node
        for name in files
        for node in parse(reading.library_source(name), TRUSTED, run.registry.words).statements
        if isinstance(node, tree.Macro) or (isinstance(node, tree.Definition) and node.word not in (*HOOKS, "wording"))
    ]
    scope = library_of(edition).scope
    functions = [name for name, each in scope.values.items() if not isinstance(each, Macro)]
    counts = Counter([*(node.name.name for node in nodes), *{*functions, *run.registry.built_ins}])
    assert len(nodes) > 200
    assert [name for name, count in counts.items() if count > 1] == []


@pytest.mark.parametrize("edition", EDITIONS)
def test_a_talents_rule_needs_an_ability_of_that_name(edition):
    """Else completion would offer it to everyone, or to nobody."""
    abilities = built_in(edition).table("abilities")
    rules = [each for each in library_of(edition).definitions.values() if each.word in RULES]
    talents = [each for each in rules if each.signature.name in abilities]
    assert len(talents) > 20
    assert [each.signature.name for each in talents if each.about.needs != each.signature.name.replace("_", " ")] == []


@pytest.mark.parametrize("path", sorted(LIBRARY.rglob("*.eds")), ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_files_lines_are_short_and_its_marks_are_declared(path):
    text = path.read_text(encoding="utf-8")
    assert max(map(len, text.splitlines())) <= 120
    assert not re.findall(r"\([ABC]\)", text)


ATTACKS = [
    ("4e", "attack brute vs ada"),
    ("4e", "attack ada.melee_weapons vs brute using 9, at range"),
    ("4e", "attack ada vs brute, with dagger"),
    ("4e", "ada attacks brute"),
    ("4e", "ada attacks brute with longbow"),
    ("4e", "ada shoots brute"),
    ("4e", "ada throws a dagger at brute"),
    ("4e", "ada punches brute"),
    ("4e", "ada makes a called shot on brute"),
    ("4e", "brute bites ada"),
    ("4e", "ada uses melee weapons on brute"),
    ("4e", "ada uses second attack on brute"),
    ("4e", "ada uses swift kick on brute"),
    ("4e", "ada charges brute"),
    ("4e", "ada tail attacks brute"),
    ("1e", "ada grapples brute"),
    ("1e", "ada disarms brute"),
]


@pytest.mark.parametrize(("edition", "attack"), ATTACKS)
def test_hooks_on_attack_run_once_for_any_attack(edition, attack):
    source = f"""{CAST}
    ada.second_attack = 9; ada.swift_kick = 9; ada.charge = 9; ada.disarm = 9; let ran = []
    before attack {{ ran += ["before"] }}
    instead of attack {{ ran += ["instead"]; usual() }}
    after attack {{ ran += [result.test.total] }}
    {attack} given 2
    ran"""
    assert edscript.evaluate(source, edition=edition, dice=[]).to_dict()["value"] == ["before", "instead", 2]


def test_hooks_on_attack_run_once_more_for_a_riposte():
    source = f"""{CAST}let foes = []
    before attack {{ foes += [foe.name] }}
    brute attacks ada given [8, 5]; ada ripostes given [13, 4]; foes"""
    assert edscript.evaluate(source, edition="4e", dice=[]).to_dict()["value"] == ["Ada", "Brute"]


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_rule_attack_is_left_to_scripts(edition):
    """The verb only looks for a script's hooks, and only passes them `foe`."""
    named = [each for each in library_of(edition).definitions.values() if each.signature.name == "attack"]
    assert [each.signature.parameters for each in named if each.word != "wording"] == [("foe",)]


def test_the_example_adepts_can_fight():
    source = (Path(__file__).parent.parent / "examples/adepts.eds").read_text(encoding="utf-8")
    play = """
    fight party vs 2 raiders and 1 ash hound
    next round given kerrit 20, maelis 9, dorn 8, ysolde 7, raiders 5, ash hounds 4
    kerrit attacks raider 1 given [8, 9]; next; next; next
    ysolde weaves cinder dart given 5; ysolde casts cinder dart at raider 2 given [7, 8]
    ysolde casts stone coat on dorn given 6; ysolde casts leaden limbs at raider 1 given 7
    [raiders[1].damage_taken, raiders[2].damage_taken, dorn.effects]
    """
    assert edscript.evaluate(source + play, edition="4e", dice=[]).to_dict()["value"] == [5, 4, ["Stone Coat"]]
