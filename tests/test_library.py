"""The library of rules, tested in the language. Each paragraph of tests/library/*.eds is a case.

Its comments say what to expect: `value`, `error`, and any number of `prints`, `omits` and `warns`. It runs in each
edition that its file's name or its own `edition` lists, and must give every total, so that nothing is rolled.
"""

import json
import re
from pathlib import Path

import pytest

import edscript
from edscript.earthdawn.library import reading
from edscript.lang.interp.manual import comment_above
from edscript.lang.values.definitions import Macro

FOLDER = Path(__file__).with_name("library")
LIBRARY = Path(reading.FOLDER)
CAST = (FOLDER / "cast.eds").read_text(encoding="utf-8")
EDITIONS = ["1e", "2e", "classic", "3e", "4e"]
KEYS = {"edition", "value", "error", "prints", "omits", "warns", "dice"}


def said(source, key):
    return re.findall(rf"(?m)^# {key}: (.*)", source)


def editions_of(path, source):
    own = " ".join(said(source, "edition")).split()
    return own or [each for each in path.stem.split("-") if each in EDITIONS] or EDITIONS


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
    options = {"edition": edition, "dice": [int(face) for face in " ".join(said(source, "dice")).split()], "seed": 1}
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


def test_every_rule_with_a_comment_is_reached_by_a_case(monkeypatch):
    for edition in EDITIONS:
        edscript.evaluate(CAST + "ada takes 1", edition=edition)
    waiting = {}

    def watch(macro):
        source, start, _ = macro.node.span
        place, body = (source.name, start), macro.body
        waiting[place] = source.text[start:].partition("\n")[0]
        monkeypatch.setattr(macro, "body", lambda *arguments: (waiting.pop(place, None), body(*arguments))[1])

    for library in reading._libraries.values():
        for macro in [*library.definitions.values(), *library.scope.values.values()]:
            if isinstance(macro, Macro) and comment_above(macro) and "tactics" not in macro.node.span[0].name:
                watch(macro)
    for case in CASES:
        test_case(*case.values)
        # A condition is worked out once for all, so it counts where a case of its own edition names it.
        source, edition = case.values
        for place, line in [*waiting.items()]:
            name = line.split()[1].replace("_", " ")
            if place[0] == f"library/{edition}/conditions.eds" and re.search(rf"\b(is|goes) {name}\b", source):
                del waiting[place]
    assert not waiting, "\n".join(f"{name}: {line}" for (name, _), line in waiting.items())


@pytest.mark.parametrize("path", sorted(LIBRARY.rglob("*.eds")), ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_files_sentences_have_help_and_its_lines_are_short(path):
    text = path.read_text(encoding="utf-8")
    assert not re.findall(r"(?m)^(?:[^#\n].*)?\n((?:action|reaction|option) .*)", text)
    assert max(map(len, text.splitlines())) <= 120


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
