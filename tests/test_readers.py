"""Character files: each figure is read, warned about with its line, or refused with its line."""

import json
import subprocess
import sys

import pytest

import edscript

ORK = "Ork\nDEX: 5 STR: 7\n"
PARTY = {"mira": {"dex": 7, "physical_defense": 9}, "jörg": {"dex": 5, "physical_defense": 8}}
FIRST_EDITION = """BOG WIGHT

Attributes
DEX: 9STR: 5TOU: 8
Attack: 11 Spell Defense: 13
Damage: NA Armor: 3
Unconsciouness Rating: Immune
Legend Points: 3,400

Commentary
It waits among the reeds at night: few who meet it return.
"""
FOURTH_EDITION = """Rock Hound

Challenge: Novice (Second Circle)
DEX: 6   Initiative: 8   Unconsciousness: 30
Actions: 3; Bite: 16 (15), Claws x2: 17 (14)
Ambush (5)

Mud Crab

DEX: 3   Physical Armor: 9
"""
XML = """<EDCHARACTER xmlns="http://earthdawn.com/character" name="Mira">
<APPEARANCE race="{race}"/><ATTRIBUTE name="DEX" step="7"/><DEFENSE physical="9" spell="8"/>
<HEALTH damage="3"><DEATH value="40"/><WOUNDS threshold="9"/></HEALTH>
<DISCIPLINE><DISZIPLINETALENT name="{talent}"><RANK step="9"/></DISZIPLINETALENT></DISCIPLINE>
<SKILL name="{talent}"><RANK step="11"/></SKILL>
<SKILL name="Lore"><LIMITATION>Birds</LIMITATION><RANK step="6"/></SKILL>
<WEAPON name="Axe" damagestep="4"/>
</EDCHARACTER>"""


@pytest.fixture
def load(tmp_path):
    def load(text, extension="txt", encoding="utf-8"):
        path = tmp_path / f"sheet.{extension}"
        path.write_bytes(text.encode(encoding))
        return edscript.load(path)

    return load


def check(characters, expected, warning=None):
    assert [*characters] == [*expected]
    for name, fields in expected.items():
        assert {field: characters[name].get(field, "absent") for field in fields} == fields
    warnings = "\n".join(next(iter(characters.values())).warnings)
    assert warning in warnings if warning else not warnings


@pytest.mark.parametrize(
    ("extension", "text"),
    [
        (
            "json",
            '[{"name": "Mira", "attributes": {"Dexterity": 7}, "pd": "dex + 2"}, {"name": "Jörg", "dex": 5, "pd": 8}]',
        ),
        ("json", '{"Mira": {"dex": 7, "defense": {"physical": 9}}, "Jörg": {"dex": "5/D8", "pd": 8}}'),
        ("toml", '[Mira]\ndex = 7\npd = 9\n["Jörg"]\ndex = 5\npd = 8'),
        ("csv", "Name,DEX,Physical Defence\nMira,7,9\nJörg,5,8"),
        ("csv", "Name,Mira,Jörg\nDEX,7,5\nPD,9,8"),
        ("csv", "Name,DEX,PD\nMira,7,9\nPD,Name,DEX\n8,Jörg,5"),
        ("csv", "Name,DEX,PD\nMira,7,9\nName,STR,PD,DEX\nJörg,4,8,5"),
    ],
)
@pytest.mark.parametrize("by_content", [False, True])
def test_formats_agree(load, extension, text, by_content):
    check(load(text, "txt" if by_content else extension), PARTY)


@pytest.mark.parametrize("text", ["Name,DEX,PD\nMira,7,9\n,,\nJörg,5,8", "Name,Mira,Jörg\n,,\nDEX,7,5\nPD,9,8"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("title", ["", "Our heroes,,\n\n"])
def test_csv_as_spreadsheets_save_it(load, text, delimiter, encoding, title):
    check(load((title + text).replace(",", delimiter).replace("\n", "\r\n"), "csv", encoding), PARTY)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("Name,DEX,PD\nMira,7,9\nFoes,,\nJörg,5,8", ":3:1: The row 'Foes'"),
        ("Name,DEX,PD\nMira,7,9\nJörg,5,8\nUpdated 2024,,,,", ":4:1: The row"),
        ("Name,DEX,PD\nMira,7,9\nJörg,5,8\nTotal,12,17", ":4:1: The row 'Total'"),
        ("Name,DEX Step,Phys. Def.\nMira,7,9\nJörg,5,8", "is read as `physical_defense`"),
        ("Name,Mira,Jörg\nDEX Step,7,5\nPhys. Def.,9,8", "is read as `dex`"),
        ("Name,Mira,Jörg,Notes\nDEX,7,5,with boots\nPD,9,8,", "'Notes' holds remarks"),
        ("Name,Mira,Jörg,\nDEX,7,5,with boots\nPD,9,8,", "holds remarks"),
    ],
)
def test_csv_warns(load, text, warning):
    check(load(text, "csv"), PARTY, warning)


def test_csv_says_when_it_guesses_the_layout(load):
    check(load("Name,Mira,Thag\nMelee,7,5\nBow,6,8", "csv"), {"melee": {}, "bow": {}}, "layout")


def test_csv_says_when_labels_became_names(load):
    check(load("Mira,Name\n7,DEX\n6,STR", "csv"), {"dex": {}, "str": {}}, "layout")


def test_a_nameless_character_among_others_is_said(load):
    check(load('[{"name": "Mira", "dex": 7}, {"dex": 5}]', "json"), {"mira": {}, "sheet": {"dex": 5}}, "no name")


def test_csv_says_when_attributes_look_like_values(load):
    check(load("Name,DEX,STR\nMira,16,14", "csv"), {"mira": {"dex": 16}}, "read as steps")


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        *((cell, "two figures") for cell in ("20/20", "14/7", "4 / 2", "8-10", "8–10")),
        *((cell, "step's number") for cell in ("D8", "16/7/D12")),
    ],
)
def test_unclear_cells_are_refused(load, cell, said):
    with pytest.raises(edscript.Error, match=said) as caught:
        load(f"Name,Karma Step\nMira,{cell}", "csv")
    assert caught.value.line == 2


@pytest.mark.parametrize(("cell", "value"), [("8/2D6", 8), ("dex - 1", 6), ("N/A", None), ("-", None), ("7.0", 7)])
def test_cells(load, cell, value):
    check(load(f"Name,DEX,Attack\nMira,7,{cell}", "csv"), {"mira": {"attack": value}})


@pytest.mark.parametrize(("rows", "reported"), [(3, 3), (80, 50)])
def test_bad_cells_are_reported_together(load, rows, reported):
    with pytest.raises(edscript.Error) as caught:
        load("Name,DEX\n" + "".join(f"Ork {row},quick\n" for row in range(rows)), "csv")
    assert [error.line for error in (caught.value, *caught.value._others)] == [*range(2, 2 + reported)]


@pytest.mark.parametrize(
    ("data", "fields", "warning"),
    [
        ({"str": 6, "familiar": {"name": "Cat", "str": 2}}, {"str": 6, "familiar_str": 2}, "`familiar_str`"),
        ({"mount": {"attributes": {"str": 9}}}, {"mount_str": 9}, "`mount_str`"),
        ({"dex": {"value": 16, "step": 9}}, {"dex": 9, "dex_value": 16}, None),
        ({"dex": {"step": 7}, "pd": {"value": 9}}, {"dex": 7, "physical_defense": 9}, None),
        ({"karma": {"step": 4, "points": 10}}, {"karma_step": 4, "karma_points": 10}, None),
        ({"talents": {"Climbing": {"rank": 2, "step": 8}}}, {"climbing": 8, "climbing_rank": 2}, None),
        ({"weapons": {"Axe": {"damage": 4}, "Bow": 3}}, {"axe_damage": 4, "bow": 3}, None),
    ],
)
def test_nested_objects(load, data, fields, warning):
    check(load(json.dumps({"name": "Mira", **data}), "json"), {"mira": fields}, warning)


def test_a_party_may_have_a_name(load):
    text = 'name = "The Party"\n[Mira]\ndex = 7\n[Wil]\nstr = 8'
    check(load(text, "toml"), {"mira": {"dex": 7}, "wil": {"str": 8}}, "`name` belongs to no character")


def test_first_edition_block(load):
    fields = {"dex": 9, "str": 5, "tou": 8, "attack": 11, "mystic_defense": 13, "damage": None, "physical_armor": 3}
    fields |= {"unconsciousness_rating": None, "legend_points": 3400}
    check(load(FIRST_EDITION), {"bog_wight": fields}, ":7:1: The label 'Unconsciouness Rating'")


def test_fourth_edition_blocks(load):
    hound = {"actions": 3, "bite": 16, "bite_damage": 15, "claws": 17, "attack": 16, "damage": 15, "ambush": 5}
    check(load(FOURTH_EDITION), {"rock_hound": hound, "mud_crab": {"dex": 3, "physical_armor": 9}})


@pytest.mark.parametrize(
    ("text", "fields", "warning"),
    [
        ("Actions: 1; Bite: 16 (15 + poison), Tail: 9 (8)", {"attack": 16, "damage": 15, "tail": 9}, "+ poison"),
        ("Actions: 1; Sword: 12 (14/2D12); Bow: 10 (9)", {"attack": 12, "damage": 14, "bow_damage": 9}, None),
        ("Actions: 2; Bite: 16 (15), 2 x Claws: 17 (14)", {"attack": 16, "claws": 17, "claws_count": 2}, None),
        ("Actions: 2; Claws x2: 17\n(14), Tail: 18 (13)", {"damage": 14, "tail": 18, "tail_damage": 13}, None),
        ("Actions: 2; Bite: 9 (8), Tail\nSwipe: 7 (6)", {"tail_swipe": 7}, None),
        ("Actions: 1; Bite: 9 (8, Poison:\n5), Tail: 7 (6)", {"damage": 8, "tail": 7}, None),
        ("Actions: 1; Gaze: 12 (special), Bite: 9 (8)", {"attack": 12, "bite": 9}, "no `damage`"),
        ("Actions: 1; Bite: 9 (8) plus poison, Tail: 7 (6)", {"damage": 8, "tail": 7}, None),
        ("Actions: 1; quick bite: 9 (8), tail swipe: 7 (6)", {"quick_bite": 9, "tail_swipe": 7}, None),
        ("Actions: 1; Bite 9 (8), Tail 7 (6)", {"actions": 1, "attack": 9, "tail_damage": 6}, None),
        ("Sword: 12 (14)", {"sword": 12}, "kept as `sword_note`"),
        ("Physical Defense 7\nDeath Rating = 34", {"physical_defense": 7, "death_rating": 34}, None),
        ("TOU: 4 PER 6, WIL 8/2D6", {"tou": 4, "per": 6, "wil": 8}, None),
        ("Fury (2) Resist Pain (3)", {"fury": 2, "resist_pain": 3}, None),
        ("Armor: 4 Mystic\nArmor: 2", {"physical_armor": 4, "mystic_armor": 2}, None),
        ("Mystic\nArmor: 2\nDeath\nRating: 34", {"mystic_armor": 2, "death_rating": 34}, None),
        ("Death Rating:\n34", {"death_rating": 34}, None),
        ("Physical Def: 7 Wound Thr: 9", {"physical_defense": 7, "wound_threshold": 9}, "'Wound Thr'"),
        ("Damage:\n  Bite: 12", {"bite": 12}, ":3:1: `damage` has no figure"),
        ("and eats travellers (12)", {"and_eats_travellers": "absent"}, "passed over"),
        ("Melee Weapons 12", {"melee_weapons": "absent"}, ":3:1: 'Melee Weapons 12' is passed over"),
        ("In water its Physical Defense 9 applies.", {}, "passed over"),
        ("TOU (13): 6/D10 PER (16): 7/D12", {"tou": 6, "tou_value": 13, "per": 7}, None),
        ("DEX: 5", {"dex": 5}, ":3:1: `dex` comes again"),
    ],
)
def test_figures_in_a_block(load, text, fields, warning):
    check(load(ORK + text), {"ork": fields}, warning)


@pytest.mark.parametrize(
    ("text", "names", "warning"),
    [
        ("Cave Troll\nLarge Humanoid\nDEX: 4", ["cave_troll"], "taken as the name"),
        ("Bestiary\n\nCave Troll\nDEX: 4", ["cave_troll"], None),
        ("Troll\n\nIt lives under bridges and\neats goats.\nDEX: 4", ["troll"], None),
        ("Will o' the Wisp of the Deep Marsh\nDEX: 4", ["will_o_the_wisp_of_the_deep_marsh"], None),
        (ORK + "Ork Chief (3)\nDEX: 5 STR: 7", ["ork", "ork_chief_3"], "read as a name"),
        (ORK + "Name: Rat\nTOU: 2", ["ork", "rat"], None),
        (ORK + "Guard 2\nDEX: 5", ["ork", "guard_2"], None),
        ("Ork\nDEX:\t5\tSTR:\t7", ["ork"], None),
    ],
)
def test_names_of_blocks(load, text, names, warning):
    check(load(text), {name: {} for name in names}, warning)


@pytest.mark.parametrize(("race", "talent"), [("Dwarf", "Climbing"), ("Zwerg", "Überreden")])
def test_editor_xml(load, race, talent):
    fields = {"race": race, "dex": 7, "mystic_defense": 8, "social_defense": 0, "damage_taken": 3, "death_rating": 40}
    fields |= {talent: 11, "lore_birds": 6, "axe": 4}
    check(load(XML.format(race=race, talent=talent), "xml"), {"mira": fields})


def test_a_doctype_is_refused(load):
    with pytest.raises(edscript.Error, match="DOCTYPE"):
        load("<!DOCTYPE EDCHARACTER>\n" + XML, "xml")


@pytest.mark.parametrize(
    "text",
    [
        FIRST_EDITION,
        FOURTH_EDITION,
        XML.format(race="Elf", talent="Climbing"),
        json.dumps({"name": 'Mira "the {Quick}" \\', "dex": 7, "melee": "dex + 5", "motto": "{x}"}),
    ],
)
def test_what_import_prints_is_the_same_character(load, tmp_path, text):
    before = load(text)
    command = [sys.executable, "-X", "utf8", "-m", "edscript", "import", tmp_path / "sheet.txt"]
    after = load(subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout, "eds")
    assert [(each.name, each.fields) for each in after.values()] == [
        (each.name, each.fields) for each in before.values()
    ]
