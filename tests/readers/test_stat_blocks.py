"""Stat blocks of each edition, as they are pasted."""

import pytest
from reading import check, loader  # noqa: F401

import edscript

ORK = "Ork\nDEX: 5 STR: 7\n"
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
THIRD_EDITION = """Reed Cat
DEX: 7 STR: 6 TOU: 7
Actions: 2 Spell Defense: 7
Attack (3): 10 Social Defense: 8
Damage: Physical Armor: 3
Bite (5): 11; 2 × Claws (3): 9; Mystic Armor: 1
Tail Sting (2): 8
Death: 36 Recovery Tests: 3
Powers: Climbing (3): 10, Keen Senses (Smell) (2): 7, Venom (SD 7; see text) (3): 12, Silent
Walk (4): 11, Night Eyes,
Spellcasting (4): 9, Armor-Piercing Bite, Fury (2)
Legend Points (2): 1,100
"""
LOOSE = """[A drawing of a goat]
War Goat
DEX: 4 Armor: Varies # of Attacks: 2

Dew Spirit
Dexterity: 6: 1d10
Physical Defense: 5 + SR Death Rating: 20 + (SR × 5)
Actions: 1; Touch: SR + 8 (2 x SR)

Soot Wyrm
DEX: 9 Karma: 5 (20)
Powers:
Hardened Armor
Resist
Pain (3): It hardly feels a wound.
"""
SPELL = "Glow\nThreads: 1\nWeaving Difficulty: 5/10\nEffect: WIL+4\n"


def test_third_edition_block(load):
    fields = {"attack": 10, "attack_rank": 3, "social_defense": 8, "physical_armor": 3, "mystic_armor": 1}
    fields |= {"damage": 11, "bite": 10, "bite_damage": 11, "claws_damage": 9, "tail_sting_damage": 8}
    fields |= {"climbing": 10, "climbing_rank": 3, "keen_senses_smell": 7, "venom": 12, "silent_walk": 11}
    fields |= {"night_eyes": True, "spellcasting": 9, "fury": 2, "legend_points": 1100, "death_rating": 36}
    check(load(THIRD_EDITION), {"reed_cat": fields})


def test_loose_blocks(load):
    wyrm = {"karma_step": 5, "karma_points": 20, "hardened_armor": True, "resist_pain": 3}
    expected = {"war_goat": {"actions": 2}, "dew_spirit": {"dex": 6}, "soot_wyrm": wyrm}
    check(load(LOOSE), expected, ":3:1: `physical_armor` cannot be 'Varies'")
    check(load(LOOSE), expected, "needs `sr`")


def test_a_spirit_follows_its_rating(load):
    spirit = load(LOOSE.replace("Dexterity", "SR: 3\nDexterity"))["dew_spirit"]
    assert [spirit[field] for field in ("physical_defense", "death_rating", "attack", "damage")] == [8, 35, 11, 6]


def test_a_block_without_a_name_is_not_merged(load):
    block = "DEX: {0} STR: 5 TOU: 5 PER: 5 WIL: 5 CHA: 5\nInitiative: 5 Armor: {0}\n"
    check(load("Ork\n" + block.format(4) + block.format(6)), {"ork": {"dex": 4}, "unnamed_2": {"dex": 6}}, "no name")


def test_spells_are_named(load):
    check(load(f"{ORK}\n{SPELL}"), {"ork": {"effect": "absent"}}, "left out: `glow`")
    with pytest.raises(edscript.Error, match="`glow`"):
        load(SPELL)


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
        ("Damage: Armor: 2", {"damage": "absent", "physical_armor": 2}, ":3:1: `damage` has no figure"),
        ("Damage:\n  Bite: 12", {"damage": 12, "bite_damage": 12}, None),
        ("Attack: 7 Damage: Bite 12, Claws 10", {"damage": 12, "claws": 7, "claws_damage": 10}, None),
        ("Damage: Bite (4): 9 Physical Armor: 3", {"damage": 9, "physical_armor": 3}, None),
        ("Damage:\n2 × Claws (-1): 6", {"damage": 6, "claws_count": 2}, None),
        ("Damage:\nBite (4): Mystic Armor: 1\n12", {"damage": "absent", "mystic_armor": 1}, "with no step"),
        ("Damage (2): 9\nSpellcasting (2): 7 Knockdown: 4", {"damage": 9, "spellcasting": 7, "knockdown": 4}, None),
        ("Attack (3): Special", {"attack": "absent"}, "has no step"),
        (
            "Talents: Avoid BlowD (4+1): 12, Parry (2): 9—shield",
            {"avoid_blow": 12, "avoid_blow_rank": 5, "parry": 9},
            None,
        ),
        ("Skills: Knowledge: Birds (1): 7; Perception (2): 8", {"knowledge_birds": 7, "per": "absent"}, None),
        ("Talents: Parry (4)", {"parry": 4}, "If that is its rank"),
        ("Talents: Parry 4/11", {"parry": "absent"}, "not a rank and its step"),
        ("Regrow (10): 3 times a day", {"regrow": 10}, None),
        ("Regrow (2): 3 times a day", {"regrow": "absent"}, "passed over"),
        ("Spellcasting (18): As the talent.", {"spellcasting": 18}, None),
        ("Howl (9): It howls. Death Rating: 30", {"howl": 9}, "'Death Rating: 30' is passed over"),
        ("Sharp Sense [Smell] (2)\nAcid Blood\nFury (2)", {"sharp_sense_smell": 2, "acid_blood": True}, None),
        ("Karma Points: 9/12", {"karma_points": 9, "karma_max": 12}, None),
        ("Armor: 3 Mystic: 4", {"physical_armor": 3, "mystic_armor": 4}, "'Mystic' is read as"),
        ("Armor: 3 + Rank", {"physical_armor": 0}, "It is left out"),
        ("Actions: 1\nAttacks\nFist: 13: 1d12+1d10 (10: 2d8)", {"attack": 13, "fist_damage": 10}, None),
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
        ("[A picture]\nCave Troll\nDEX: 4", ["cave_troll"], None),
        (ORK + "Fury (2)\nAcid Blood\nRat\nDEX: 2", ["ork", "rat"], None),
        ("Ork\nDEX:\t5\tSTR:\t7", ["ork"], None),
    ],
)
def test_names_of_blocks(load, text, names, warning):
    check(load(text), {name: {} for name in names}, warning)


@pytest.mark.parametrize(
    ("text", "fields", "warning"),
    [
        ("PhyDef: 11 MysArm: 3 SOCDEF 8", {"physical_defense": 11, "mystic_armor": 3, "social_defense": 8}, "'PhyDef'"),
        (
            "PDef: 9 Myst. Def.: 8 WndThr: 7",
            {"physical_defense": 9, "mystic_defense": 8, "wound_threshold": 7},
            "'PDef'",
        ),
        ("KO: 33 Dead: 40 KD: 7", {"unconsciousness_rating": 33, "death_rating": 40, "knockdown": 7}, "'KO'"),
        ("SDef: 7", {"social_defense": "absent"}, "`mystic_defense` or `social_defense`"),
        ("Dart: 7 Drain: 8 Rest: 2", {"dart": 7, "drain": 8, "rest": 2}, None),
        ("Wound: 9", {"wound_threshold": 9, "wounds": 0}, "'Wound' is read as"),
        ("Wound: 1", {"wound_threshold": "absent", "wounds": 0}, "do not read `wound`"),
        ("Wounds: 9", {"wound_threshold": "absent", "wounds": 0}, "could be the wounds taken or"),
        ("Wounds: 2", {"wounds": 2}, None),
        ("WT: 9 Wounds: 4", {"wound_threshold": 9, "wounds": 4}, None),
        ("Current Wounds: 4", {"wounds": 4}, None),
        ("TOU: 7 Recovery: 2", {"recovery_tests": 2}, "'Recovery'"),
        ("TOU: 7 Recovery: 8/2D6", {"recovery_tests": "absent", "recovery_step": 8}, "'Recovery'"),
        ("Powers:\nAggressive\nFury (2)", {"aggressive": False, "aggressive_power": True}, "a power of its own"),
    ],
)
def test_short_labels(load, text, fields, warning):
    check(load(ORK + text), {"ork": fields}, warning)


@pytest.mark.parametrize(
    "written",
    [": 17 (7)", " 17 (7)", ": 7 (17)", ": 17/7", ": 17/7/D12", ": 17 (7/D12)", ": 17 [7]", ": 17 (D12)", " (7): 17"],
)
def test_a_value_and_its_step(load, written):
    check(load(f"{ORK}PER{written} WIL: 4"), {"ork": {"per": 7, "per_value": 17, "wil": 4}})


@pytest.mark.parametrize(
    ("text", "fields", "warning"),
    [
        ("PER: 17 (9)", {"per": "absent"}, "not a value and its step"),
        ("PER: 7 (9)", {"per": 7}, "kept as `per_note`"),
        ("PER: 17 (Step 9)", {"per": 9}, None),
        ("Melee Weapons: 4 (9)", {"melee_weapons": 9, "melee_weapons_rank": 4}, None),
        ("Melee Weapons: 4 (11)", {"melee_weapons": "absent"}, "not a rank and its step"),
        ("Talents: Avoid Blow 9 (4), Rope Work 2/9", {"avoid_blow": 9, "rope_work": 9, "rope_work_rank": 2}, None),
        (
            "Actions: 1; Axe: 9 (14)\nTalents\nAvoid Blow 4 (9)\nRope Work: 2 (9)",
            {"avoid_blow": 9, "rope_work": 9},
            None,
        ),
        ("Talents:\nAvoid Blow: 4 (9)\nAttacks\nAxe: 9 (14)", {"avoid_blow": 9, "axe": 9, "axe_damage": 14}, None),
    ],
)
def test_two_figures_count_where_the_rules_bear_them_out(load, text, fields, warning):
    check(load(ORK + text), {"ork": fields}, warning)


@pytest.mark.parametrize(
    ("left", "damage"),
    [
        ("Net (see text)", "absent"),
        ("Net (3): (see text)", "absent"),
        ("Net: see text", "absent"),
        ("Weighted Net and Long Barbed Hook (see text)", "absent"),
        ("Bite (3): 9; Net", 9),
        ("Bite: (3): 9", 9),
        ("Bite (3): 9 (see", 9),
    ],
)
def test_a_known_label_begins_the_right_column(load, left, damage):
    ork = load(f"{ORK}Attack: (3): 8 Social Defense: 6\nDamage: Physical Armor: 4\n{left} Mystic Armor: 3\n")["ork"]
    assert [ork.get(field, "absent") for field in ("attack", "sd", "armor", "ma", "damage")] == [8, 6, 4, 3, damage]


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("Bite Damage: 7 Tail Attack: 9", {"bite_damage": 7, "tail_attack": 9, "attack": "absent"}),
        ("Powers: Thread Weaving [Illusion] T (2): 7", {"thread_weaving": 7, "t": "absent"}),
        ("Powers: Avoid BlowT (2): 7, Tracking (S) (1): 6", {"avoid_blow": 7, "tracking": 6}),
        ("Powers: Knowledge: Bogs S (2): 7, Acid Spit (4): 9", {"knowledge_bogs": 7, "acid_spit": 9}),
        ("Skills: Knowledge: Bogs (1): 7, Fish (2): 8, Climbing (2): 9", {"knowledge_fish": 8, "climbing": 9}),
        ("Powers: Charge (5), Last Word (Free): It speaks.", {"charge": 5, "last_word": True}),
        ("Actions: 1; Sting: 9 (8)\nSting (12): It burns.", {"sting": 9, "sting_power": 12}),
        ("Actions: 2; Gaze: see text, Tail: 5 (4)", {"tail": 5, "damage": 4}),
    ],
)
def test_names_of_powers_and_attacks(load, text, fields):
    check(load(ORK + text), {"ork": fields})


@pytest.mark.parametrize(
    "attack", ["Claws: x2 9 (8)", "Claws: 2x 9 (8)", "Claws: (×2) 9 (8)", "Claws: 9 (8) x2", "Claws (2): 9 (8)"]
)
def test_a_counted_attack(load, attack):
    fields = {"claws": 9, "claws_damage": 8, "claws_count": 2, "bite": 7}
    check(load(f"{ORK}Actions: 2; {attack}, Bite: 7 (6)"), {"ork": fields})


@pytest.mark.parametrize(
    "text",
    [
        "Fen Hag\n<br>\nIt is shy.\n<br>\nDEX: 6\n<br>\nSTR: 9",
        "<h2>Fen Hag</h2><p>It is shy.</p><p><b>DEX:</b>&nbsp;6<br/><strong>STR</strong>: 9</p>",
        "---\n# [Fen Hag](hags/fen)\n![A hag](hag.png)\n___\n- **DEX** 6\n- _STR:_ `9`",
        "## Fen Hag\n\n| DEX | STR |\n|:-:|---|\n| 6 | 9 |",
        "| Name | DEX | STR |\n|---|---|---|\n| **Fen Hag** | 6 | 9 |",
        "[b]Fen Hag[/b]\n[b]DEX:[/b] 6 STR: 9",
        "== Fen Hag ==\n'''DEX:''' 6 STR: 9",
    ],
)
def test_markup_is_passed_over(load, text):
    hags = load(text, "md")
    check(hags, {"fen_hag": {"dex": 6, "str": 9}})
    assert hags["fen_hag"].name == "Fen Hag"


def test_a_heading_is_the_name(load):
    check(load("# Fen Hag\n\n*Small Spirit*\n\nDEX: 6", "md"), {"fen_hag": {}}, "not 'Small Spirit'")
