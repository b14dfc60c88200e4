"""Character files: each figure is read, warned about with its line, or refused with its line."""

import json
import subprocess
import sys
import zipfile
from datetime import datetime

import openpyxl
import pytest
from openpyxl.worksheet.formula import ArrayFormula
from reading import check, loader  # noqa: F401
from test_editor_files import XML
from test_stat_blocks import FIRST_EDITION, FOURTH_EDITION, LOOSE, THIRD_EDITION

import edscript

PARTY = {"mira": {"dex": 7, "physical_defense": 9}, "jörg": {"dex": 5, "physical_defense": 8}}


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


@pytest.mark.parametrize(
    "text",
    [
        FIRST_EDITION,
        THIRD_EDITION,
        FOURTH_EDITION,
        LOOSE,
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


@pytest.mark.parametrize(
    ("extension", "text", "warning"),
    [
        ("csv", "Name,DEX,PD\nMira,7,high", ":2:1: `physical_defense` cannot be 'high'"),
        ("csv", "Name,DEX,PD,Physical Defense\nMira,7,8,9", "given twice"),
        ("csv", "Name;DEX;PD\nMira;7;1,125", "decimal comma"),
        *(("csv", f"Name,DEX,PD\nMira,7,{date}", "is a date") for date in ("3-Apr", "04. Mrz", "4/3/2024")),
        ("json", '{"name": "Mira", "dex": 7, "pd": 8.5}', "It is left out."),
        ("toml", 'name = "Mira"\ndex = 7\npd = "8-10"', ":3:1: `physical_defense`"),
    ],
)
def test_one_bad_field_is_a_warning(load, extension, text, warning):
    check(load(text, extension), {"mira": {"dex": 7, "physical_defense": "absent"}}, warning)


def test_a_date_in_a_field_of_ones_own_is_said(load):
    check(load("Name,DEX,Range\nMira,7,3-Apr", "csv"), {"mira": {"range": "3-Apr"}}, "into a date")
    check(load("Name,DEX,Created\nMira,7,2024-04-03", "csv"), {"mira": {}})


@pytest.mark.parametrize(
    "powers",
    ["Fury (2)  ; Howl (9): It howls; all hear it.; Hardened Armor", ["Fury (2)", "Howl (9)", "Hardened Armor"]],
)
def test_a_bestiary(load, powers):
    hound = {"Name": "Hound", "DEX": 6, "PhysicalDefense": 9, "KnockDown": 7, "legendPoints": 80, "StrStep": 5}
    hound |= {"Actions": "2; Bite 9 (12, Howl), Claw x2: 8 (10)", "Powers": powers, "Karma": "4 (10)"}
    fields = {"physical_defense": 9, "knockdown": 7, "legend_points": 80, "str": 5, "actions": 2, "karma_points": 10}
    fields |= {"attack": 9, "damage": 12, "bite_note": "Howl", "claw_damage": 10}
    fields |= {"fury": 2, "howl": 9, "hardened_armor": True}
    check(load(json.dumps([hound]), "json"), {"hound": fields})


def test_a_bestiary_in_a_spreadsheet(load):
    text = 'Name,DeathRating,Attacks,Powers\nHound,30,"Bite 9 (12), Claw 8 (10)",Fury (2)'
    check(load(text, "csv"), {"hound": {"death_rating": 30, "attack": 9, "claw_damage": 10, "fury": 2}})


def test_a_list_of_objects_is_left_out_by_name(load):
    check(load('{"name": "Mira", "dex": 7, "spells": [{"name": "Glow"}]}', "json"), {"mira": {}}, "left out: 'Glow'")


@pytest.mark.parametrize(
    ("extension", "text", "said"),
    [
        ("json", '{"StepsVersion": "1", "Damage": 4}', "Second Step"),
        ("json", '{"name": "Mira", "system": {"damage": 4}}', "Foundry"),
        ("json", '[{"name": "Mira", "type": "pc", "data": {}, "items": []}]', "Foundry"),
        *((extension, r"{\rtf1\ansi Ork\par DEX: 5}", "RTF") for extension in ("rtf", "txt", "json")),
        ("xlsx", "Name,DEX\nMira,7", "Excel workbook"),
        ("csv", "\0\1\2", "not a text file"),
    ],
)
def test_other_formats_are_refused_by_name(load, extension, text, said):
    with pytest.raises(edscript.Error, match=said):
        load(text, extension)


@pytest.mark.parametrize(
    ("extension", "text"),
    [
        ("json", '{"name": "Mira", "system": "Earthdawn", "edition": "4th", "dex": 7}'),
        ("toml", 'edition = "ED4"\n[Mira]\ndex = 7'),
        ("csv", "Name,Edition,DEX\nMira,4,7"),
        ("txt", "Edition: Fourth\n\nMira\nDEX: 7"),
    ],
)
def test_a_file_of_another_edition_says_so(load, extension, text):
    check(load(text, extension), {"mira": {"dex": 7}}, "is for 4e, but the edition in use is 1e")
    check(load(text, extension, edition="4e"), {"mira": {"dex": 7}})


@pytest.mark.parametrize("name", ["ÄÖÜß", "Иван", "T’skrang", "★Thag", "dn−2"])
def test_short_texts_in_utf_8(load, name):
    assert [each.name for each in load(f"Name;DEX\n{name};5\n", "csv").values()] == [name]


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "party.xlsx")
        return tmp_path / "party.xlsx"

    return workbook


ROWS = [["Our heroes"], [], ["Name", "DEX", "PD", "Weight"], ["Mira", 7.0, "dex + 2", 1.125], ["Jörg", 5, 8]]


def test_a_workbook_loads_as_its_csv_would(workbook):
    check(edscript.load(workbook(Party=ROWS, Empty=[])), PARTY | {"mira": {"physical_defense": 9, "weight": 1.125}})


@pytest.mark.parametrize(
    ("sheets", "warning"),
    [
        ({"Cover": [["Our game"]], "Party": ROWS}, "Only the sheet 'Party' is read, and not 'Cover'"),
        ({"Party": [*ROWS[:4], ["Jörg", 5, 8, "=B5+1"]]}, ":5:1: Formulas with no result are left out: '=B5+1'"),
        ({"Party": [*ROWS[:4], ["Jörg", 5, 8, ArrayFormula("D5", "=SUM(B4:B5)")]]}, "left out: '=SUM(B4:B5)'"),
        ({"Party": [*ROWS[:4], ["Jörg", 5, 8, datetime(2024, 4, 3)]]}, ":5:1: `weight` is the date"),
    ],
)
def test_a_workbook_warns(workbook, sheets, warning):
    check(edscript.load(workbook(**sheets)), PARTY, warning)


def test_a_workbook_is_bounded(workbook):
    with pytest.raises(edscript.Error, match="200,000 cells"):
        edscript.load(workbook(Party=[{16_000: 1}] * 20))
    path = workbook(Party=ROWS)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", " " * 11_000_000)
    with pytest.raises(edscript.Error, match="unpacks to more"):
        edscript.load(path)


def test_a_workbook_of_styles_is_refused(workbook):
    path = workbook(Party=ROWS)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/more-styles.xml", "<xf/>" * 110_000)
    with pytest.raises(edscript.Error, match="too many styles"):
        edscript.load(path)


def test_hidden_and_empty_sheets_do_not_count(workbook):
    book = openpyxl.load_workbook(path := workbook(Races=[["Name", "DEX"], ["Elf", 7]], Party=ROWS))
    book["Races"].sheet_state = "hidden"
    book.create_sheet().cell(300_000, 26).font = openpyxl.styles.Font(name="Arial")
    book.save(path)
    check(edscript.load(path), PARTY)


@pytest.mark.parametrize(
    ("rows", "merged"),
    [
        ([["Our heroes"], ["Name", "DEX", "STR"], ["Ann", 5, 6], ["Bo", 4]], ["A1:C1", "C3:C4"]),
        ([["Name", "Ann", "Bo"], ["DEX", 5, 4], ["STR", 6]], ["B3:C3"]),
        ([["Name", "Steps"], [None, "DEX", "STR"], ["Ann", 5, 6], ["Bo", 4, 6]], ["A1:A2", "B1:C1"]),
        ([["Name", "DEX", "STR"], ["Ann", 5, 6], [], ["Bo", 4, 6]], ["A2:A3", "B2:B3", "C2:C3"]),
    ],
)
def test_a_merged_cell_counts_wherever_it_is_seen(workbook, rows, merged):
    book = openpyxl.load_workbook(path := workbook(Party=rows))
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(path)
    check(edscript.load(path), {"ann": {"dex": 5, "str": 6}, "bo": {"dex": 4, "str": 6}})


@pytest.mark.parametrize(
    "attacks",
    [
        {"bite": "11 (14)", "tail_swipe": "x2 9 (8)"},
        {"Bite": {"attack": 11, "damage": 14}, "tailSwipe": {"step": 9, "damage": 8, "count": 2}},
        [{"name": "Bite", "step": 11, "damage": 14}, {"name": "Tail Swipe x2", "step": 9, "damage": 8}],
    ],
)
def test_attacks_in_an_object(load, attacks):
    fields = {"attack": 11, "damage": 14, "bite": 11, "tail_swipe": 9, "tail_swipe_damage": 8, "tail_swipe_count": 2}
    check(load(json.dumps({"name": "Eel", "dex": 6, "attacks": attacks}), "json"), {"eel": fields})


def test_an_attack_that_is_not_understood_is_said(load):
    check(load('{"name": "Eel", "dex": 6, "attacks": {"bite": "9/8"}}', "json"), {"eel": {}}, "not read as an attack")


def test_a_cell_of_powers_with_wrapped_descriptions(load):
    powers = "Coil (9): A victim takes  ; Step 9 Damage.  ; Spells (Old): Glow; Terror (12)"
    eel = {"Name": "Eel", "DEX": 6, "Actions": "1; Spells", "Powers": powers, "AdditionalPowers": "Fear (8), Fury (2)"}
    fields = {"actions": 1, "coil": 9, "step": "absent", "terror": 12, "fear": 8, "fury": 2}
    check(load(json.dumps([eel]), "json"), {"eel": fields}, "`actions_note`")


def test_short_labels_and_two_figures_in_an_object(load):
    mira = {"name": "Mira", "talents": {"Rope Work": "2 (9)", "Knock": 4}, "DEX": "17 (7)", "PhyDef": 9}
    fields = {"dex": 7, "rope_work": 9, "knock": 4, "physical_defense": 9}
    check(load(json.dumps(mira), "json"), {"mira": fields}, "'PhyDef' is read as")


def test_a_name_that_comes_again_gets_a_number(load):
    expected = {"wolf": {"dex": 6}, "wolf_3": {"dex": 8}, "wolf_2": {"dex": 3}}
    check(load("Name,DEX\nWolf,6\nWolf,8\nWolf 2,3", "csv"), expected, ":3:1: A name that comes again")


@pytest.mark.parametrize("text", ['{"a": {"b": {"c": "x"}}}', '{"name": "tool", "version": "1.0.2"}', '{"a": [{}]}'])
def test_a_file_without_figures_is_an_error(load, text):
    with pytest.raises(edscript.Error, match="no character"):
        load(text, "json")


def test_a_character_without_figures_is_said(load):
    check(load('{"Ann": {"dex": 3}, "Bo": {}}', "json"), {"ann": {}, "bo": {}}, "no figures: 'Bo'")


def test_decoding_logs_nothing(cli, tmp_path):
    (tmp_path / "empty.eds").write_bytes(b"")
    (tmp_path / "noise.eds").write_bytes(b"\x81\x8d\0\xff")
    assert cli("empty.eds").stderr == ""
    assert "decoded" not in cli("noise.eds", status=1).stderr


def test_markup_in_a_name_is_passed_over(load):
    check(load("Name,DEX\n<b>Ann</b>&nbsp;,5\n**Bo**,4", "csv"), {"ann": {}, "bo": {}})
