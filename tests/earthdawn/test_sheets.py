"""Named armor through each way of making a sheet, house rules for the bonuses, and the defense that a step calls for."""

import json
import subprocess
import sys

import pytest

import edscript
from edscript.dice.sources import Seeded
from edscript.earthdawn.editions.reading import choose_edition
from edscript.earthdawn.sheets.abilities import defense_called_for
from edscript.earthdawn.sheets.access import require_or_default
from edscript.lang.values.arithmetic import add
from edscript.lang.values.steps import Step
from edscript.table.session import fresh_run

FIGURES = "[me.armor, me.ma, me.initiative.step]"
FILES = {
    "a.csv": "Name,DEX,Armor,Shield\nAnn,7,{},Footman's Shield\n",
    "a.json": '{{"name": "Ann", "dex": 7, "armor": "{}", "shield": "footman\'s"}}',
    "a.txt": "Ann\nDEX: 7  STR: 5\nPhysical Armor: {}\nShield: Footman’s\n",
}


@pytest.fixture
def command(tmp_path):
    def run(*arguments):
        line = [sys.executable, "-m", "edscript", *arguments, "--edition", "4e"]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True).stdout

    return run


def value_of(command, *arguments):
    return json.loads(command("--json", *arguments))["value"]


@pytest.mark.parametrize("name", FILES)
def test_a_file_names_its_armor(tmp_path, name):
    path = tmp_path / name
    path.write_text(FILES[name].format("Hide Armor"), encoding="utf-8")
    ann = edscript.load(path, edition="4e")["ann"]
    assert (ann["armor"], ann["ma"], ann["initiative"], ann.warnings) == (5, 1, 5, ())
    path.write_text(FILES[name].format("Hyde Armor"), encoding="utf-8")
    ann = edscript.load(path, edition="4e")["ann"]
    assert (ann["armor"], ann["initiative"]) == (0, 6)
    assert "left out" in ann.warnings[0] and '"hide armor"' in ann.warnings[0]


def test_bindings_name_their_armor():
    assert edscript.evaluate(FIGURES, {"dex": 7, "armor": "hide"}, edition="4e").value == [5, 1, 6]
    with pytest.raises(edscript.Error, match="hide armor"):
        edscript.evaluate(FIGURES, {"dex": 7, "armor": "hyde"}, edition="4e")


def test_the_name_survives_import_and_the_state_file(command, tmp_path):
    (tmp_path / "a.csv").write_text(FILES["a.csv"].format("hide"), encoding="utf-8")
    (tmp_path / "a.eds").write_text(block := command("import", "a.csv"), encoding="utf-8")
    assert '  armor = "hide"' in block
    assert value_of(command, "--state", "s.json", "-c", "a.eds", "-e", FIGURES) == [5, 1, 5]
    command("--state", "s.json", "-e", 'ann.armor = "crystal ringlet"; ann.armor += 1; ann.shield = none')
    assert value_of(command, "--state", "s.json", "-c", "a.eds", "-e", FIGURES) == [5, 4, 5]


def test_a_name_from_set_counts_and_is_not_saved(command, tmp_path):
    (tmp_path / "a.csv").write_text(FILES["a.csv"].format(2), encoding="utf-8")
    assert value_of(command, "--set", "dex=7", "--set", "armor=hide", "-e", FIGURES) == [5, 1, 6]
    assert value_of(command, "-c", "a.csv", "--set", "armor=hide", "-e", FIGURES) == [5, 1, 5]
    assert value_of(command, "--state", "s.json", "-c", "a.csv", "--set", "armor=hide", "-e", FIGURES) == [5, 1, 5]
    assert value_of(command, "--state", "s.json", "-e", FIGURES) == [2, 0, 6]


HOUSE = """extends = "4e"
karma.most = "ritual"
against.per = "social"
races.windling.physical_defense = 1
races.jubruq = { social_defense = 2, karma_modifier = 7 }
circle_bonuses.warrior_9 = { discipline = "warrior", circle = 9, physical_defense = 4 }
armor.plate_mail = { physical_armor = 11 }
abilities.taunt.against = "mystic"
"""


@pytest.fixture
def house(tmp_path):
    (tmp_path / "house.toml").write_text(HOUSE, encoding="utf-8")
    return str(tmp_path / "house.toml")


def test_house_rules_change_what_follows(house):
    source = """
    character w { race = "windling"; discipline = "Warrior"; circle = 10; dex = attribute(16); armor = "plate mail" }
    character j { race = "Jubruq"; circle = 1; karma_ritual = 2; cha = attribute(16); armor = "plate armor" }
    [w.pd, w.armor, j.sd, j.armor, j.karma_points]
    """
    outcome = edscript.evaluate(source, edition=house)
    assert outcome.value == [14, 11, 11, 9, 14] and not outcome.to_dict().get("warnings")


def test_spending_karma_keeps_the_memo():
    table = edscript.Interpreter(edition="4e", seed=1)
    sheet = table.run('character w { race = "ork"; circle = 2; dex = attribute(16) }; w').value._sheet
    memo = sheet.memo
    table.run("test w.dex with karma")
    assert memo is not None and sheet.memo is memo


SHEET = """character a {
  dex = 6; str = 6; tou = 6; per = 6; wil = 6; cha = 6
  attack = wil + 2; gaze = wil + 3; gaze_damage = 9; melee_weapons = cha + 1; spellcasting = 9; verspotten = 9
  taunt = 9; frighten = rank(2); tactics = 9; harvest_energy = 12; fadenweben_zauberei = 9; seduction = 9
  bluff = talent(cha, rank = 3); boast = charisma + 2; hunch = per + wil; luck = 7
}; a"""


def called_for(edition, *names):
    sheet = edscript.evaluate(SHEET, edition=edition).value._sheet
    run = fresh_run(choose_edition(edition, edscript.Limits()), edscript.Limits(), Seeded(0))
    terms = [require_or_default(run, sheet, name) for name in names]
    assert defense_called_for(run, Step(9)) == defense_called_for(run, Step(9, sheet)) == "physical"
    return defense_called_for(run, add(run, terms, [1] * len(terms), is_step=True))


@pytest.mark.parametrize("edition", ["1e", "3e", "4e"])
@pytest.mark.parametrize(
    ("defense", "names"),
    [
        ("physical", "dex str tou attack gaze melee_weapons unarmed_combat hunch luck"),
        ("mystic", "per wil spellcasting frighten fadenweben_zauberei"),
        ("social", "cha taunt verspotten bluff boast"),
    ],
)
def test_the_defense_that_a_step_calls_for(edition, defense, names):
    assert {name: called_for(edition, name) for name in names.split()} == dict.fromkeys(names.split(), defense)


def test_a_named_defense_comes_before_the_attribute(house):
    assert [called_for("4e", name) for name in ("tactics", "harvest_energy", "seduction")] == ["social"] * 3
    assert [called_for("4e", name) for name in ("etiquette", "awareness")] == ["social", "mystic"]  # by default
    assert called_for("3e", "tactics") == "mystic"
    assert called_for("4e", "luck", "cha") == "social" and called_for("4e", "melee_weapons", "cha") == "physical"
    assert [called_for(house, name) for name in ("taunt", "per", "spellcasting")] == ["mystic", "social", "mystic"]
