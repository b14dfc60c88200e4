"""Rights and secrets, for lines that nobody foresaw."""

import json
import random
import re

import pytest
from conftest import seeds
from fuzzing import LIMITS, PRELUDE, mutated, program, table_talk

from edscript import Error, Interpreter
from edscript.speech.rulebook import rulebook

# `a` is Ann's and `c` is Bob's. All that is in braces differs between two tables, and is hidden from both players.
HIDDEN = """
a.player = "ann"; character c "C" {{ player = "bob"; dex = 5; pd = 8; armor = 2; uncon = 30; death = 40 }}
b.pd = {0}; b.md = {1}; b.sd = {0}; b.armor = {2}; b.wt = {1}; b.attack = {0}; b.damage = {1}; b.tou = {2}; b.dex = {2}
b.uncon = {0}000; b.death = {1}0000; b.silver = {1}; n = {0}; l = [{1}, {2}]; let secret_{0} = {2}
character villain_{1} {{ pd = {0} }}; character lurker "Lurker {2}" {{ dex = {0} }}
fight a and c vs 2 bs and lurker; conceal lurker; next round given a 30, c 20, bs {0}, lurker {2}
"""
ORDINARY = (
    *("I attack b 1", "I attack b 2 with karma", "I take 3", "I taunt b 1", "I test dex vs b 1", "roll step 8", "next"),
    *(
        "I cast spark at b 1",
        "b 1",
        "status",
        "b.pd",
        "odds a attacks b 1",
        "what is the chance that a attacks b 1",
        "does 9 hit b 1",
        "how is b 1",
        "c takes 5",
    ),
)


def table(figures=(7, 9, 4)):
    game = Interpreter(edition="4e", limits=LIMITS._replace(work=300_000))
    game.run(PRELUDE + HIDDEN.format(*figures), seed=1)
    return game


def line_of(rng):
    makers = (table_talk, table_talk, lambda rng: program(rng, 1), lambda rng: rng.choice(ORDINARY))
    line = re.sub(r"\bb\b(?! \d)", lambda _: rng.choice(("b", "b 1", "b 1", "c", "lurker")), rng.choice(makers)(rng))
    return mutated(rng, line) if rng.random() < 0.15 else line


def slots_of(game):
    """Every name, definition and sheet, and the state of play."""
    session = game._session
    sheets = [*(each for each in session.top.values.values() if hasattr(each, "figures")), *session.play.fight.members]
    found = {("name", key): value for key, value in session.top.values.items()}
    found |= {("play", key): session.play.values.get(key) for key in ("definitions", "edition", "me", "fight", "clock")}
    found |= {(sheet.name, key): value for sheet in sheets for key, value in (sheet.figures | sheet.values).items()}
    return found


def answer(game, line):
    """All that she gets back."""
    try:
        outcome = game.run(line, player="ann", seed=5)
    except Error as error:
        return False, json.dumps(error.to_dict()) + error.markdown()
    return True, json.dumps(outcome.to_dict()) + str(outcome) + outcome.markdown() + str(outcome.value)


@pytest.mark.parametrize("seed", seeds(48))
def test_only_her_own_action_changes_anything(seed):
    rng, game = random.Random(seed), table()
    for line in (line_of(rng) for _ in range(25)):
        before, history = slots_of(game), game._session.play.history
        succeeded, _ = answer(game, line)
        after = slots_of(game)
        changed = {slot for slot in before | after if before.get(slot) is not after.get(slot)}
        if changed:
            assert succeeded and game._session.play.history.done[-1].player == "ann", line
            assert not re.search(r"[;{}=]", re.sub(r'"[^"]*"', "", line).strip(" ;")), line
            assert not any(owner == "name" or key in ("definitions", "edition", "me") for owner, key in changed), line
            assert not any(key in ("pd", "armor", "dex", "attack", "player", "name") for _, key in changed), line
            assert not line.startswith(("b ", "c ", "lurker ")) or "damage" in line or " a" in line, line
            game.run("undo")
            assert slots_of(game) == before
        else:
            assert succeeded or game._session.play.history is history


@pytest.mark.parametrize("seed", seeds(48))
def test_hidden_figures_make_no_difference_to_her(seed):
    rng, tables = random.Random(seed), (table(), table((12, 5, 1)))
    for line in (line_of(rng) for _ in range(20)):
        typed = line[: rng.randint(0, len(line))]
        for ask, text in ((Interpreter.complete, typed), (Interpreter.preview, line)):
            assert ask(tables[0], text, "ann") == ask(tables[1], text, "ann"), text
        histories = [each._session.play.history for each in tables]
        one, other = (answer(each, line) for each in tables)
        carried_out = [
            each for each, was in zip(tables, histories, strict=True) if each._session.play.history is not was
        ]
        assert one[0] == other[0], line
        if carried_out and re.search(r"\b(b|bs|cs|everyone|foes)\b", line):
            # Hits, successes and health may differ, and the table has seen the line. No rating may be in it.
            assert not re.search(r"\b7000\b|90000", one[1]) and "Lurker" not in one[1], line
        else:
            assert one == other, line
        for each in carried_out:
            each.run("undo")


@pytest.mark.parametrize("seed", seeds(24))
def test_what_players_see_of_the_gamemasters_line_has_no_rating_or_hidden_name(seed):
    rng, game = random.Random(seed), table()
    for line in (line_of(rng) for _ in range(25)):
        try:
            seen = game.run(line, seed=3).for_players()
        except Error:
            continue
        text = json.dumps(seen.to_dict()) + str(seen) + str(seen.value)
        assert not re.search(r"\b7000\b|90000|villain|secret_7", text) and seen.seed is None, line
        assert "Lurker" not in text or "reveal" in line or "a" in line.split()[:1], line
        if game._session.play.history.done[-1].number > 1:
            game.run("undo")


@pytest.mark.parametrize(
    "line",
    [
        *("I get +50 attack", "I gain 5 karma", "I hit b 2 for 500", "I heal 5", "I heal 1 wound", "a.dex = 20"),
        *("set a's dex to 20", "I get 30 silver", "I get 300 legend points", "I am hexed", "I die", "c takes 5"),
        *("end fight", "next round", "wait 2 hours", "add 2 bs", "remove b 1", "new day", "undo", "history"),
        *("edition 1e", "effect x { tests = 9 }", "forget c", "rename a to Z", "reveal a", "kill b 1"),
        "if I attack b 1 { 1 / 0 }",
    ],
)
def test_what_is_the_gamemasters(line):
    game = table()
    saved = game.save()
    with pytest.raises(Error) as refused:
        game.run(line, player="ann")
    assert refused.value.kind == "permission" and game.save() == saved


def test_each_rule_that_a_player_may_say_has_been_judged(snapshot):
    """A new rule that grants something must call `gamemaster_only()`. Read what this adds to the list."""
    rules = {each.rule for each in rulebook(table()._session.begin()).wordings() if "me" in each.pattern.slots}
    sources = {rule.signature.name: rule.node.span[0].text[rule.node.span[1] : rule.node.span[2]] for rule in rules}
    hers = sorted(name for name, source in sources.items() if not re.search(r"(?m)^  gamemaster_only\(\)", source))
    snapshot("tests/snapshots/players-rules.txt", "\n".join(hers) + "\n")


def test_her_upload_is_hers_and_keeps_what_play_has_done():
    game = Interpreter(edition="4e")
    game.load(b"Name,DEX,Karma Points\nAda,7,10\n", "ada.csv", "ann")
    game.run("I take 4 strain", player="ann"), game.run("I spend 3 karma", player="ann")
    assert "dex" in str(game.load(b"Name,DEX,Karma Points\nAda,8,10\n", "ada.csv", "ann")).lower()
    assert game.run("[ada.player, ada.dex.step, ada.damage_taken, ada.karma_points]").value == ["ann", 8, 4, 7]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("x.csv", b"Name,DEX\nC,9\n"),
        ("x.csv", b"Name,DEX\nStatus,9\n"),
        ("x.csv", b"Name,DEX,Player\nZed,9,bob\n"),
        ("x.eds", b"character zed { dex = 5 }; n = 9"),
        ("x.csv", b"Name,DEX\n" + b"".join(b"Zed%c,9\n" % each for each in b"abcdef")),
    ],
)
def test_an_upload_takes_nothing_over(name, data):
    game = table()
    saved = game.save()
    with pytest.raises(Error) as refused:
        game.load(data, name, "ann")
    assert refused.value.kind in ("permission", "limit") and game.save() == saved


def test_players_cannot_push_the_gamemasters_lines_out_of_the_history():
    game = table()
    for _ in range(150):
        game.run("I take 1 strain", player="ann")
    assert len(game._session.play.history.done) <= 101
    game.run("undo 100")
    assert game.run("a.damage_taken").value == 0


def test_her_question_about_a_chance_is_not_carried_out():
    game = table()
    before = game.save()
    assert game.run("what is the chance that I test dex vs 7", player="ann").to_dict()["value"]["type"] == "odds"
    assert json.loads(game.save()) == json.loads(before)
