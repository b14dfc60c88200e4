"""Spells from files. All are of our own making."""

import json
import re

import pytest

import edscript
from edscript.table.session import REGISTRY

TABLE = """character mira { circle = 3; wil = 6; per = 7; spellcasting = 10; thread_weaving = 10; md = 6; death = 90 }
character ork { md = 6; pd = 6; armor = 3; ma = 1; death = 90 }
"""
DART = """Reed Dart
Threads: 1
Weaving Difficulty: 5/10
Casting Difficulty: TMD
Range: 20 yards
Duration: 1 round
Effect: WIL+4/Physical
A reed flies from the hand.
Success Levels: Increase Effect (+2 Steps)
Extra Threads: Increase Range (+10 yards), Increase Effect (+3)
"""


def spell(name="Glow", **parts):
    parts = {"threads": "0", "weaving": "5/10", "casting": "TMD", "effect": "WIL+4/Physical"} | parts
    return name + "\n" + "".join(f"{label.replace('_', ' ').title()}: {text}\n" for label, text in parts.items())


def editor(body):
    return f'<EDCHARACTER xmlns="http://earthdawn.com/character" name="Ida" rulesetversion="ED4">{body}</EDCHARACTER>'


@pytest.fixture
def play(tmp_path):
    def play(text, script="", extension="txt"):
        (tmp_path / f"spells.{extension}").write_text(text, encoding="utf-8")
        source = f'{TABLE}load "spells.{extension}"\n{script}'
        return edscript.evaluate(source, edition="4e", files=tmp_path, seed=1)

    return play


def figures(name):
    return f"let s = spell_figures({name}); [s.circle, s.threads, s.weaving, s.difficulty]"


def said(outcome):
    return json.dumps(outcome.to_dict(), ensure_ascii=False)


def warnings(outcome):
    return "\n".join(outcome.to_dict().get("warnings", ()))


@pytest.mark.parametrize(
    ("extension", "text"),
    [
        ("txt", "Reed Dart\nCircle: 2\nThreads: 1\nWeaving: 6/11\nCasting: 7\nEffect: Glows"),
        ("txt", "Second Circle\n\nREED DART\nThreads: 1Weaving Difficulty: 6/11\nEffect: Glows\nCasting Difficulty: 7"),
        ("txt", "CIRCLE 2 SPELLS\n|\nReed Dart |\nThreads: 1 | Weaving: 6 / 11 |\nCasting: 7 | Effect: Glows |"),
        ("txt", "## Reed Dart (Circle 2)\n- **Threads:** 1\n- **Weaving**: 6/11\n- **Casting:** 7\n"),
        ("txt", "Reed Dart\n2nd Circle Wizard Spell\nThreads\t1\nWeaving\t6\nCasting\t7\n"),
        ("txt", "Reed Dart\n\nCircle:\n\n2\n\nThreads:\n\n1\n\nWeaving:\n\n6/11\n\nCasting:\n\n7\n"),
        ("txt", "Reed Dart - Circle: 2, Threads: 1, Weaving: 6/11, Casting: 7, Effect: Glows"),
        ("txt", "Reed Dart\nAus Tisch Wiki\nKreis: 2\nFäden: 1\nWebschwierigkeit: 6/11\nWirkschwierigkeit: 7"),
        ("csv", "Name,Circle,Threads,Weaving,Casting,Effect\nReed Dart,2.0,1.0,6/11,7,Glows"),
        ("json", '[{"name": "Reed Dart", "circle": 2, "threads": 1, "weavingDifficulty": 6, "casting": 7}]'),
        ("toml", '["Reed Dart"]\ncircle = 2\nthreads = 1\nweaving = 6\ncasting = 7'),
        ("eds", "spell reed_dart(circle = 2, threads = 1, weaving = 6, difficulty = 7) { }"),
        ("txt", "spell reed_dart(circle = 2, threads = 1, weaving = 6, difficulty = 7) { }"),
        (
            "xml",
            '<SPELLS xmlns="http://earthdawn.com/spell"><SPELL name="Reed Dart" circle="2" threads="1" weavingdifficulty="6" castingdifficulty="7"/></SPELLS>',
        ),
    ],
)
def test_layouts(play, extension, text):
    outcome = play(text, figures("reed_dart"), extension)
    assert (outcome.value, warnings(outcome)) == ([2, 1, 6, 7], "")


@pytest.mark.parametrize(
    ("effect", "step", "taken"),
    [
        ("WIL+4/Physical", 10, 6),
        ("Willforce + 4 / Mystic", 10, 8),
        ("WILLF – 1/Mystisch und -2 auf Proben", 5, 8),
        ("WIL/NA", 6, 9),
        ("Step 8/Physical", 8, 6),
        ("WIL +\n4/Physical", 10, 6),
        ("Willforce + 5", 11, 0),
        ("WIL+4/Physical or Mystic", None, 0),
        ("WIL + 4 yards", None, 0),
        ("Wizard Circle + 4/Mystic", 7, 8),
        ("Wizard Circle4", None, 0),
        ("WIL4/Mystic", None, 0),
    ],
)
def test_effects(play, effect, step, taken):
    outcome = play(spell(effect=effect), f"mira casts glow at ork given {[6, 9] if step else 6}; ork.damage_taken")
    assert outcome.value == taken
    assert f"step {step} " in said(outcome) if step else effect in said(outcome)
    assert bool(warnings(outcome)) == (not taken)


def test_extra_successes_and_threads(play):
    outcome = play(
        DART, "mira weaves reed dart with 1 extra thread given 10; mira casts reed dart at ork given [16, 9]"
    )
    assert "step 17 " in said(outcome) and "Increase Range" in said(outcome)


@pytest.mark.parametrize("listed", ["Increase Duration (+2 rounds)", "Increase Effect (+2 Armor)"])
def test_other_gains_are_only_shown(play, listed):
    outcome = play(spell(success_levels=listed), "mira casts glow at ork given [16, 9]")
    assert "Damage step 10 " in said(outcome) and listed in said(outcome)


@pytest.mark.parametrize(
    ("parts", "cast"),
    [
        ({"casting": "6"}, ""),
        ({"range": "Self"}, "at mira"),
        ({"range": "Touch", "duration": "Rank rounds"}, "at mira"),
    ],
)
def test_a_spell_does_not_hurt_whom_it_arms(play, parts, cast):
    assert play(spell(**parts), f"mira casts glow {cast} given 6; mira.damage_taken").value == 0


@pytest.mark.parametrize(
    ("part", "text", "figure", "at"),
    [
        ("casting", "TMD or 6", "difficulty", 3),
        ("casting", "TMD\nor 6", "difficulty", 3),
        ("casting", "6+ (see text)", "difficulty", 3),
        ("casting", "", "difficulty", 3),
        ("threads", "see text", "threads", 1),
        ("threads", "-1", "threads", 1),
        ("weaving", "5-Oct", "weaving", 2),
    ],
)
def test_a_figure_is_not_guessed(play, part, text, figure, at):
    written = spell(**{part: text})
    assert f"glow_{figure}" in warnings(play(written))
    with pytest.raises(edscript.Error, match=f"glow_{figure}"):
        play(written, "mira casts glow at ork")
    assert play(written, f"mira.glow_{figure} = 3; use mira; {figures('glow')}").value[at] == 3


def test_a_remark_on_a_figure_is_passed_on(play):
    outcome = play(spell(casting="7 (see text)"), figures("glow"))
    assert outcome.value[3] == 7 and "may change" in warnings(outcome)


def test_captions_hold_until_the_next(play):
    text = f"First Circle\n{spell('Ash')}\n{spell('Bog')}Circle 3\n{spell('Cog')}Shaman Spells\n{spell('Dew')}"
    script = "[" + ", ".join(f"spell_figures({name}).circle" for name in ("ash", "bog", "cog", "dew")) + "]"
    assert play(text, script).value == [1, 1, 3, None]


def test_spells_among_stat_blocks(play):
    text = f"Elf\nDEX: 7 STR: 4\n\n{DART}\nTroll\nChallenge: Novice\nDEX: 4 STR: 9\n\n{spell()}It gives\nPhysical Armor 3.\n"
    outcome = play(text, 'mira casts glow at ork; [elf.dex.step, troll.str.step, has(elf, "effect"), troll.armor]')
    assert (outcome.value, warnings(outcome)) == ([7, 9, False, 0], "")


def test_half_a_spell_is_warned_of(play):
    assert "belongs to no spell" in warnings(play(f"{DART}\nMist\nRange: 5 yards\nEffect: Fog"))


def test_one_name_twice(play):
    assert not warnings(play(spell() + spell(), 'load "spells.txt"'))
    assert "other figures" in warnings(play(spell() + spell(threads="2")))


def test_text_stays_text(play):
    odd = '") } {1 + 1} \\ ” # \x1b[2J \u2028 say 1'
    outcome = play(spell(f"Glow {odd[:12]}", effect=odd, duration=odd, success_levels=odd) + odd)
    assert not warnings(outcome)
    outcome = play(spell(effect=odd, success_levels=odd), "mira casts glow at ork given 16")
    assert said(outcome).count("{1 + 1}") >= 2


def test_any_word_may_name_a_spell(play):
    for word in sorted({*REGISTRY.words.terminals, *REGISTRY.words.definers, "me", "tell", "min", "d6", "power"}):
        renamed = re.search("`(.*)`", warnings(play(spell(f"Name: {word}", effect="Shines"))))
        script = f'mira casts "{renamed[1] if renamed else word}" at ork given 6'
        assert "Shines" in said(play(spell(f"Name: {word}", effect="Shines"), script)), word


def test_as_needs_a_character(play):
    with pytest.raises(edscript.Error, match="only spells"):
        play(DART, 'load "spells.txt" as x')


def test_import_state_and_check(cli, tmp_path):
    (tmp_path / "spells.txt").write_text(DART + "\n" + spell(threads="varies"))
    (tmp_path / "table.eds").write_text(TABLE)
    printed = cli("import", "spells.txt").stdout
    assert "spell reed_dart(threads = 1, weaving = 5) {\n  damage power + 4 + 2 * extra" in printed
    assert cli("import", "-", stdin=printed).stdout == printed
    cli("--edition", "4e", "--state", "game.json", "-c", "spells.txt", "table.eds")
    done = cli("--state", "game.json", "-e", "mira casts reed dart at ork given 11", "-e", "help reed_dart")
    assert "Damage step 12" in done.stdout and "A reed flies" in done.stdout
    (tmp_path / "night.eds").write_text(f'{TABLE}load "spells.txt"\nmira casts reed dart at ork')
    cli("check", "night.eds")


def test_the_editors_magician(play):
    talent = '<DISZIPLINETALENT name="{}" limitation="{}"><RANK rank="2" step="{}"/></DISZIPLINETALENT>'
    body = f"""<ATTRIBUTE name="WIL" step="6"/>
    <DISCIPLINE name="Krieger">{talent.format("Fadenweben", "Kriegsweben", 7)}</DISCIPLINE>
    <DISCIPLINE name="Magier">{talent.format("Fadenweben", "Zauberei", 9)}{talent.format("Spruchzauberei", "", 8)}
    {talent.format("Willensstärke", "", 8)}
    <SPELL name="Rußpfeil" threads="1" weavingdifficulty="5" castingdifficulty="MVZ" effect="WIL + 3/Mystisch"/></DISCIPLINE>"""
    script = "[(ida weaves rußpfeil given 5).step, (ida casts rußpfeil at ork given [6, 9]).step, ork.damage_taken]"
    outcome = play(editor(body), script, "xml")
    assert outcome.value == [9, 8, 8] and "Damage step 11 " in said(outcome)


def test_the_editors_weapons(play):
    body = """<ATTRIBUTE name="STR" step="6"/><SKILL name="Nahkampfwaffen"><RANK step="9"/></SKILL>
    <WEAPON name="Messer" damagestep="1" kind="melee weapon"/><WEAPON name="Beil" damagestep="4" kind="melee weapon"/>
    <WEAPON name="Bogen" damagestep="5" kind="missile weapon"/>"""
    outcome = play(editor(body), "let hit = ida attacks ork given [6, 5]; [hit.step, hit.damage.step]", "xml")
    assert outcome.value == [9, 10] and "with bogen" in warnings(outcome)


def test_the_editors_blood_damage_counts_once(play):
    body = '<HEALTH blooddamage="2"><UNCONSCIOUSNESS value="28"/><DEATH value="36"/></HEALTH>'
    script = "ida takes 27 strain; let up = ida.conscious; ida takes 1 blood magic; [up, ida.conscious]"
    assert play(editor(body), script, "xml").value == [True, False]


REED = {"Name": "Reed Dart", "Threads": "1", "WeaveAdditional": "6 ", "WeaveReAttune": "11", "Casting": "7"}


@pytest.mark.parametrize(
    "data",
    [
        {"Wizard": {"Circle_1": [], "Circle_2": [REED]}},
        {"spells": {"Second Circle": {"Reed Dart": {"threads": 1, "weave": 6, "target": 7}}}},
        {"wizard": {"2": [REED]}},
        [{"discipline": "Wizard", "circle": 2, "spells": [REED]}],
        {"circle5": [REED | {"Circle": "2nd"}]},
        [{"name": "Reed Dart", "circle": 2, "threads": 1, "weaving": {"difficulty": 6, "reattune": 11}, "casting": 7}],
    ],
)
def test_spells_at_any_depth(play, data):
    outcome = play(json.dumps(data), figures("reed_dart"), "json")
    assert (outcome.value, warnings(outcome)) == ([2, 1, 6, 7], "")


def test_a_characters_circle_is_not_that_of_its_spells(play):
    outcome = play(json.dumps({"name": "Ida", "dex": 5, "circle": 4, "spells": [REED]}), figures("reed_dart"), "json")
    assert outcome.value == [None, 1, 6, 7]


@pytest.mark.parametrize("target", [1, "2 creatures"])
def test_a_target_that_counts_is_no_difficulty(play, target):
    outcome = play(json.dumps({"Glow": {"threads": 0, "weave": 5, "target": target}}), figures("glow"), "json")
    assert outcome.value[3] is None and "no casting difficulty" in warnings(outcome)


@pytest.mark.parametrize(
    ("after", "warning"),
    [("", ""), (" Mist Threads: 2 Weaving: 9/14 Fog. Success Levels: Increase Effect (+9)", "another spell")],
)
def test_parts_inside_other_parts(play, after, warning):
    text = "It flies. " * 600 + "Success Level: In- crease Effect (2 Ef- fect Step) "
    text += "Extra Threads: Increase Effect (3 to Effect Step), Increase Effect (+1 Damage Step)" + after
    written = json.dumps([REED | {"Duration": "1 round Effect: WIL+4/Physical", "Description": text}])
    script = "mira weaves reed dart with 1 extra thread given 11; mira casts reed dart at ork given [12, 9]"
    outcome = play(written, script, "json")
    assert "Damage step 15 " in said(outcome)
    assert warning in warnings(outcome) if warning else not warnings(outcome)


def test_a_spell_with_the_figures_of_the_next_does_not_use_them(play):
    text = "It clears the sky. Fire Gout Threads: 2 Weaving: 6/11 Casting: TMD Effect: WIL+10/Physical It burns."
    spell = {"Name": "Clear Sky", "Threads": 2, "Weaving": 6, "Casting": "TMD", "Effect": "WIL+10/Physical"}
    written = json.dumps([spell | {"Description": text}])
    with pytest.raises(edscript.Error, match="another spell"):
        play(written, "mira casts clear sky at ork given 12", "json")
    script = "mira.clear_sky_threads = 0; mira.clear_sky_difficulty = 10; mira casts clear sky at ork given 12"
    outcome = play(written, f"{script}; ork.damage_taken", "json")
    assert outcome.value == 0 and " vs 10" in said(outcome)
    assert "the figures and the effect of another spell" in warnings(outcome)


def test_a_caster_of_two_disciplines_says_which_circle_counts(play):
    written, cast = spell(effect="Shaman Circle+4/NA"), "mira casts glow at ork given [6, 9]"
    with pytest.raises(edscript.Error, match="shaman_circle"):
        play(written, f"mira.circle_2 = 1; {cast}")
    assert "Damage step 5 " in said(play(written, f"mira.circle_2 = 1; mira.shaman_circle = 1; {cast}"))


@pytest.mark.parametrize(("dagger", "usual"), [("yes", 8), ("no", 6)])
def test_an_unused_weapon_must_be_named(play, dagger, usual):
    body = f"""<ATTRIBUTE name="STR" step="6"/><ATTRIBUTE name="DEX" step="6"/>
    <WEAPON name="Broadsword" damagestep="7" used="no"/><WEAPON name="Dagger" damagestep="2" used="{dagger}"/>"""
    script = "[(ida attacks ork given [6, 1]).damage.step, (ida attacks ork with broadsword given [6, 1]).damage.step]"
    assert play(editor(body), script, "xml").value == [usual, 13]
