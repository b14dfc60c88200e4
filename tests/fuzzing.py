"""Seeded fuzzers. Any input must give a result or our error. For a long run: `python tests/fuzzing.py SECONDS [SEED [FUZZER...]]`."""

import json
import random
import re
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from functools import cache
from pathlib import Path

import edscript
from edscript.analysis.completion import suggestions
from edscript.analysis.diagnostics import Inspection
from edscript.base.errors import Source
from edscript.base.limits import DEFAULT, TRUSTED
from edscript.dice.sources import Seeded
from edscript.doors.prompt.editing import highlight
from edscript.earthdawn.editions.reading import built_in
from edscript.earthdawn.talk.slots import SLOTS
from edscript.earthdawn.terms import keys as effect_keys
from edscript.lang.interp.files import Files
from edscript.lang.interp.run import NO_FILES
from edscript.lang.script import Script, run_scripts
from edscript.lang.syntax.lalr import TABLES
from edscript.speech.patterns import form_text
from edscript.speech.rulebook import rulebook
from edscript.table.session import REGISTRY, Session
from edscript.table.state_file import StateFile

ROOT = Path(__file__).resolve().parent.parent
LIMITS = edscript.Limits(work=100_000)
PRELUDE = """
character a "A" { dex = attribute(16); str = 6; tou = attribute(9); attack = dex + 2; damage = 9; x = 4; karma_points = 3
  dodge = talent(dex, rank = 2, strain = 1); per = 6; wil = 6; cha = attribute(12); md = 6; karma_max = 9; circle = 2
  avoid_blow = 9; riposte = 9; taunt = rank(2); frighten = 8; maneuver = 9; wood_skin = 9; air_dance = 9; steel_thought = 8
  spellcasting = 9; thread_weaving = 9; anticipate_blow = 8; crushing_blow = 9; second_attack = 8 }
character b { pd = 7; armor = 2; wt = 5; uncon = 12; death = 20; str = 4; dex = 4; attack = 6; damage = 7
  md = 5; sd = 5; wil = 4; tou = 4; avoid_blow = 6; bite = 5; bite_damage = 6 }
let n = 3; let l = [1, 2, 3]; let r = test 8 vs 5; let cs = copies(b, 2)
macro f(p = 1) { p }
table t on d6 { 1-5: "x"; 6: 2 }
effect hexed(by = 1) { tests = -by; on round_end { deal by to me }; on end { n += 1 } }
spell spark(circle = 1, threads = 1) { damage power + extra to target }
"""
ATOMS = (
    *(
        "0",
        "1",
        "2",
        "7",
        "12",
        "0.5",
        "1000",
        "999999999999999999",
        "true",
        "none",
        '"x"',
        '""',
        '"{n}"',
        "d6",
        "2d6",
        "d%",
    ),
    *(
        "d3!",
        "a",
        "b",
        "cs",
        "l",
        "[]",
        "n",
        "r",
        "f",
        "t",
        "me",
        "good",
        "poor",
        "a.dex",
        "a.x",
        "a.dodge",
        "b.pd",
        "step(8)",
    ),
)
FIELDS = (
    *("dex", "x", "pd", "name", "wounds", "damage_taken", "harried", "aggressive", "conscious", "race", "karma_step"),
    *(
        "uncon",
        "wt",
        "attack",
        "dex_value",
        "knockdown",
        "initiative",
        "recovery_tests",
        "total",
        "level",
        "step",
        "dice",
    ),
    *("damage", "taken", "successes", "chance", "mean", "median", "margin", "test", "karma_points", "armor"),
)
VERBS = (*REGISTRY.verbs, "roll plain", "")
CLAUSES = ("vs", "vs", "to", "using", "with", "flat", "targets", "given", "rolled", "for")
WORDS = (*TABLES.literals, *ATOMS, "\n", ";", '"', "{", "“", "\\", "\0", "\x1b", "é", "#", "\ud800", "18E20", "11+:")
FILLINGS = {
    "state": ("dead", "harried", "not hexed", "hurt"),
    "": ("7", "b", "[9, 5]", "step 8", "a's dex"),
    "character": ("a", "a", "b", "b", "b 2", "cs", "a and b", "everyone", "([])"),
    "group": ("a", "b", "2 bs", "cs", "1000000 bs"),
    "number": ("0", "1", "3", "12", "-2", "n", "(0.5)", "999999999999999999"),
    "count": ("0", "5", "14"),
    "choice": ("effect", "duration", "x"),
    "bonus": ("+2", "-3", "+999999999999999999"),
    "dice": ("d6", "step 8", "a's dodge"),
    "text": ('"x"', '""', '"@everyone"'),
    "words": ("dex", "tests", "armor", "bite", "battle axe", "taunt", "harried", "hexed", "torch", "open", "name", "x"),
    "time": ("1 round", "0 rounds", "2 hours", "999999999 days"),
    "effect": (
        "harried",
        "knocked down",
        "aggressive",
        "defensive",
        "surprised",
        "hexed",
        "hexed(3)",
        "drowning",
        "poisoned",
    ),
    "spell": ("spark",),
    "reaction": ("avoids", "ripostes", "resists"),
    "totals": ("a 9, b 3", "bs 5", "a -4"),
}
FILLINGS |= {kind: FILLINGS["words"] for kind, slot in SLOTS.items() if slot.is_free_text}
FILLINGS |= {"sheet": FILLINGS["character"], "heroes": FILLINGS["character"], "quantity": FILLINGS["number"]}
FILLINGS |= {"single": FILLINGS["character"], "several": FILLINGS["character"]}
FILLINGS |= {"money": ("5 silver", "2 gold and 3 cp", "0.5 silver", "d6 gold", "-2 silver", "7", "999999999 gold")}
FILLINGS |= dict.fromkeys(("goods", "loot"), (*FILLINGS["money"], "a rope", "3 ropes and a potion", '2 ""', "1.5 eggs"))
USUAL = (
    *("b is attacked by a", "make b harried", "a gets twenty five silver", "what is the chance that a attacks b"),
    *(
        "a tests dex, difficulty 6",
        "actually, a should have 2 wounds",
        "the other two bs attack a",
        "a b 17",
        "note: a",
    ),
    "next",
    "next",
    "next round",
    "a attacks b",
    "b attacks a",
    "a avoids",
    "b avoids",
    "a ripostes",
    "a taunts b",
    "b gets hexed for 2 rounds",
    "a weaves spark",
    "a casts spark at b",
)
KEYS = (*sorted(effect_keys.KEYS), "x", "dodge")
SHEETS = {
    "s.json": '[{"name": "A", "attributes": {"dex": 7}, "m": "dex + 5", "l": [1, "x"], "pd": null, "harried": true}]',
    "s.toml": '[A]\ndex = "attribute(16)"\nm = "dex + 5"\n[A.talents]\nclimb = 8\n[B]\nstr = 4.0\n',
    "s.csv": 'Party\nName,DEX,STR,Melee,Death\nA,7/D12,6,dex + 5,NA\n"B, C",5,8,12,"1,200"\n',
    "c.csv": "Name;A;B\nDexterity;7;5\nStrength;6;8\nNotes;x;y\n",
    "s.txt": "Imp\n\nDEX: 8STR: 7 Unconsciouness: 60\nActions: 3; Bite: 16 (15), Claws x2: 17 (14)\nAmbush (5)\n\nRat\nDEX: 2",
    "s.xml": '<EDCHARACTER xmlns="http://earthdawn.com/character" name="A"><ATTRIBUTE name="DEX" step="6"/><HEALTH damage="1">'
    '<DEATH value="30"/></HEALTH><SKILL name="Lore" strain="1"><LIMITATION>x</LIMITATION><RANK step="7"/></SKILL></EDCHARACTER>',
    "s.eds": 'let k = 2\ncharacter a "A" { dex = attribute(16); m = dex + k; t = "x" }\n',
}
EDITION_FILE = (ROOT / "edscript/earthdawn/editions/data/4e.toml").read_text()
HOUSE_RULES = (
    EDITION_FILE.replace('name = "4e"', "").split("tables =")[0]
    + "\n[steps]"
    + EDITION_FILE.split("\n[steps]")[1]
    + ('[karma.races]\nelf = "d8"\n[conditions]\nharried = { tests = -1 }\n[knockdown]\nmargin = 1\n')
)
PIECES = (
    "0",
    "-1",
    "1",
    "9999",
    "1e400",
    "1.5",
    "true",
    "null",
    '""',
    "[]",
    "{}",
    '"d6"',
    '"0d0"',
    "9" * 30,
    *',;:="[]{}<>\n\t (/',
)


def expression(rng, depth):
    def inner():
        return rng.choice(ATOMS) if depth <= 0 or rng.random() < 0.5 else f"({expression(rng, depth - 1)})"

    def order():
        clauses = [f"{word} {inner()}" for word in rng.sample(CLAUSES, rng.choice((0, 1, 1, 2)))]
        extra = rng.choice(("", "", "", "with karma", "against mystic", "grouped", "ignoring armor"))
        return f"{rng.choice(VERBS)} {inner()} {' '.join(clauses)} {extra}"

    return rng.choice(
        (
            order,
            order,
            lambda: rng.choice(
                ("attack a vs b", "attack b vs a", "attack a vs cs", "deal 7 to b", "recover a", "test a.dex vs b")
            ),
            lambda: (
                f"{inner()} {rng.choice(('+', '+', '-', '*', '/', '%', '..', '==', '<', '>=', 'in', 'and'))} {inner()}"
            ),
            lambda: f"{rng.choice(('step', 'not', '-', 'odds', 'odds'))} {inner()}",
            lambda: (
                f"{rng.choice((*REGISTRY.built_ins, 'f'))}({', '.join(inner() for _ in range(rng.choice((1, 1, 2, 3))))})"
            ),
            lambda: f"({inner()}).{rng.choice(FIELDS)}",
            lambda: f"[{inner()}, {inner()}]" + rng.choice(("", f"[{inner()}]")),
            lambda: f'"{{{inner()}}}"',
            lambda: (
                f"{rng.choice(('odds', 'simulate 3', 'quiet', 'as a', f'if {inner()}'))} {{ {program(rng, depth - 1)} }}"
            ),
        )
    )()


def program(rng, depth):
    if depth < 0:
        return rng.choice(ATOMS)

    def value():
        return expression(rng, depth)

    forms = (
        *[value] * 5,
        lambda: f"{rng.choice(('let n =', 'n +=', 'l =', 'let r =', 'l[1] =', 'say', 'use', 'assert'))} {value()}",
        lambda: f"{rng.choice('ab')}.{rng.choice(FIELDS)} {rng.choice(('=', '+=', '-='))} {rng.choice(ATOMS)}",
        lambda: (
            f"{rng.choice(('repeat 2', 'for n in l', 'while b.conscious', 'macro f(p = 1)'))} {{ {program(rng, depth - 1)} }}"
        ),
        lambda: f"character b {{ {rng.choice(FIELDS)} = {value()}; y = {rng.choice(FIELDS)} + 1 }}",
        lambda: f"table t on {rng.choice(ATOMS)} {{ 1-3: {value()}\n 4+: 1 }}",
        lambda: rng.choice(("edition 4e", "edition 3e", "break", "return 1", "rule wond", "help f", "help")),
    )
    return "; ".join(rng.choice(forms)() for _ in range(rng.randint(1, 3)))


@cache
def forms():
    """The library's ways to say each action, and each option."""
    run = Session(built_in("4e"), DEFAULT, Seeded(1), NO_FILES).begin()
    wordings = [each for each in rulebook(run).wordings() if each.rule.signature.name != "how_deadly"]
    return [[each.pattern for each in wordings if each.is_option is is_option] for is_option in (False, True)]


def table_talk(rng):
    def filled(pattern):
        form = pattern.form(lambda group: rng.random() < 0.5, lambda word: rng.choice(word.choices))
        slots = (each for each in form if not isinstance(each, str))
        return form_text(
            form, {slot.name: rng.choice(FILLINGS.get(slot.type) if rng.random() < 0.9 else ATOMS) for slot in slots}
        )

    actions, options = forms()
    text = rng.choice(USUAL) if rng.random() < 0.4 else filled(rng.choice(actions))
    text += "".join(f", {filled(rng.choice(options))}" for _ in range(rng.choice((0, 0, 0, 1, 2))))
    return rng.choice(["{}"] * 9 + ["odds {{ {} }}", "simulate 2 {{ {} }}", "quiet {{ {} }}", "if {} {{ 1 }}"]).format(
        text
    )


def mutated(rng, text):
    parts = re.findall(r"\w+|.", text, re.DOTALL)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(parts))
        numbers = [each for each, part in enumerate(parts) if part.isdigit()]
        if numbers and rng.random() < 0.5:
            at = rng.choice(numbers)
        parts[at : at + rng.choice((0, 1, 1, 1, 3))] = [rng.choice(rng.choice((PIECES, PIECES, parts, [""])))]
    return "".join(parts)


def use(source, **options):
    try:
        outcome = edscript.evaluate(source, seed=1, **{"limits": LIMITS, **options})
    except edscript.Error as error:
        json.dumps(error.to_dict(), allow_nan=False)
        assert error.line and error.column, "an error has no place"
        assert "\x1b" not in str(error)
        return
    json.dumps(outcome.to_dict(), allow_nan=False)
    assert "\x1b" not in str(outcome) + repr(outcome)
    assert len(outcome.markdown(limit=200)) <= 200


def fuzz_grammar(rng, folder):
    text = (
        rng.choice(("", " ")).join(rng.choices(WORDS, k=rng.randint(1, 9)))
        if rng.random() < 0.6
        else mutated(rng, program(rng, 1))
    )
    yield text
    use(text)
    session = Session(built_in("1e"), TRUSTED._replace(work=60_000), Seeded(1), NO_FILES)
    suggestions(text, session.begin())
    session.preview(text)
    assert "".join(part[1] for part in highlight(text)) == text
    inspection = Inspection(session.begin(), is_settled=False)
    inspection.script(Source(text))
    inspection.finish()


def fuzz_interpreter(rng, folder):
    text = program(rng, 2)
    yield text
    use(PRELUDE + text)


def fuzz_readers(rng, folder):
    name = rng.choice([*SHEETS])
    text = mutated(rng, SHEETS[name])
    name = rng.choice((name, name, "unknown"))
    yield name, text
    (folder / name).write_bytes(text.encode(rng.choice(("utf-8", "utf-8", "utf-16"))))
    try:
        for character in edscript.load(folder / name).values():
            str(character)
            use("me; attack me vs me; recover me", bindings=character)
    except edscript.Error:
        pass


def fuzz_house_rules(rng, folder):
    text = mutated(rng, HOUSE_RULES)
    yield text
    (folder / "h.toml").write_text(text)
    script = (
        "step 1..30; difficulty 9; a; a.dex vs b with karma; attack a vs b; rule levels; rule karma; attribute 9; 2d6"
    )
    use(f'edition "h.toml"\n{PRELUDE}\n{script}', files=folder, limits=DEFAULT)


def fuzz_state(rng, folder):
    def play(source):
        session, state = (
            Session(built_in("1e"), LIMITS, Seeded(1), Files()),
            StateFile(str(folder / "state.json"), print),
        )
        state.refresh(session.begin(), None)
        entries = []
        run = session.begin(entries.append)
        view = session.attempt(run, lambda run: run_scripts(run, [Script(REGISTRY, Source(source), LIMITS)]))
        str(edscript.Outcome(view, entries, 0, run.play.edition))
        state.save(run)

    (folder / "state.json").unlink(missing_ok=True)
    play(
        PRELUDE + "let s = a.dex + d6; let o = odds roll d4; let h = attack a vs b given [9, 5]; let w = a.x; use a\n"
        "fight a vs b; next; a always avoids; b gets hexed for 2 rounds; a is harried for 1 round; a attacks b given [9, 5]"
    )
    text = mutated(rng, (folder / "state.json").read_text())
    yield text
    (folder / "state.json").write_text(text)
    try:
        play(
            "b avoids; status; next round; f(); roll t; [a, b, cs]; a; s; o; o.median; h; h.level; r; l; test s vs b with karma; test w; attack a vs b"
        )
    except edscript.Error:
        assert (folder / "state.json").read_text() == text


@cache
def saved_game():
    game = edscript.Interpreter(edition="4e", seed=1)
    game.run(PRELUDE + 'a.player = "ann"; fight a vs 2 bs; next; conceal b 2; b 1 gets hexed for 2 rounds')
    game.run("b 1 attacks a given [9, 5]"), game.run("I take 2 strain", player="ann"), game.run("undo")
    return game.save()


def fuzz_restore(rng, folder):
    text = mutated(rng, saved_game())
    yield text
    try:
        game = edscript.Interpreter.restore(text, limits=LIMITS)
    except edscript.Error:
        return
    for line, player in [
        ("status", "ann"),
        ("I avoid", "ann"),
        *((each, None) for each in ("redo", "undo 2", "history", "next round", "a")),
    ]:
        with suppress(edscript.Error):
            str(game.run(line, player=player).for_players())
    with suppress(edscript.Error):
        edscript.Interpreter.restore(game.save())


def fuzz_load(rng, folder):
    name = rng.choice([*SHEETS])
    data = bytearray(mutated(rng, SHEETS[name]).encode(rng.choice(("utf-8", "utf-16"))))
    for _ in range(rng.choice((0, 0, 1, 20))):
        data[rng.randrange(len(data))] = rng.randrange(256)
    data = rng.choice((b"", b"", b"", b"PK\3\4", b"%PDF")) + data
    name = rng.choice((name, name, name, "", "s.xlsx", "../\0\x1b"))
    yield name, data
    game = edscript.Interpreter.restore(saved_game(), limits=LIMITS)
    before = game.save()
    try:
        str(game.load(data.replace(b"A", b"Z"), name, rng.choice((None, "bob"))))
    except edscript.Error as error:
        assert game.save() == before and "\x1b" not in str(error)
        return
    edscript.Interpreter.restore(game.save())


def fuzz_sentences(rng, folder):
    """Each line by itself, so that one mistake does not end the game."""
    lines = ["fight a vs b and 2 bs; next"] * rng.randrange(2) + [table_talk(rng) for _ in range(8)]
    lines = [mutated(rng, line) if rng.random() < 0.15 else line for line in lines]
    edition = rng.choice(("1e", "3e", "4e", "4e"))
    yield edition, lines
    game = edscript.Interpreter(edition=edition, seed=1, limits=LIMITS)
    game.run(PRELUDE)
    for line in lines:
        try:
            outcome = game.run(line)
            json.dumps(outcome.to_dict(), allow_nan=False)
            assert len(outcome.markdown(limit=200)) <= 200
        except edscript.Error as error:
            assert error.file == "<input>", f"an error points into the library: {error}"


LOOSE_WORDS = (
    *(
        "he",
        "she",
        "it",
        "him",
        "her",
        "his",
        "they",
        "my",
        "who",
        "and",
        "then",
        "and then",
        ",",
        "'s",
        "isn't",
        "took",
    ),
    *(
        "because",
        "from",
        "to",
        "by",
        "for",
        "is going to",
        "w/",
        "atk",
        "rds",
        "+2",
        "okay,",
        "until",
        "next turn",
        "end of",
    ),
)


def fuzz_retelling(rng, folder):
    """Loose talk: a run, `check`, completion, the preview and a late undo."""

    def loosely(line):
        words = line.split()
        for _ in range(rng.randint(1, 3)):
            at = rng.randint(0, len(words))
            words[at : at + rng.randrange(2)] = [rng.choice(LOOSE_WORDS)]
        return " ".join(words).replace(" 's", "'s")

    lines = [loosely(rng.choice((table_talk(rng), " ".join(rng.sample(USUAL, 2))))) for _ in range(5)]
    lines += [rng.choice(USUAL), "b is harried until a's next turn", "it is dark", *rng.sample(USUAL, 2)]
    lines.append(f"undo line {rng.randint(1, 8)}")
    yield lines
    game = edscript.Interpreter(edition="4e", seed=1, limits=LIMITS._replace(work=300_000))
    game.run(PRELUDE + "fight a vs b and 2 bs; next")
    for line in lines:
        game.check(line), game.complete(line + " "), game.preview(line)
        try:
            json.dumps(game.run(line).to_dict(), allow_nan=False)
        except edscript.Error as error:
            assert error.file == "<input>" and str(error), f"an error points into the library: {error}"
    edscript.Interpreter.restore(game.save())


def fuzz_effects(rng, folder):
    values = (*ATOMS, *("3", "-40", "true", '"dex"', '"name"', "step 5") * 8)
    keys = "; ".join(f"{key} = {rng.choice(values)}" for key in rng.sample(KEYS, 3))
    handler = f"on {rng.choice(('turn', 'round_end', 'end', 'hit'))} {{ {table_talk(rng).replace('hexed', 'odd')} }}"
    text = rng.choice(
        (f"effect odd {{ {keys}; {handler} }}; a is odd; b gets odd for 1 round", f"trait x(p) {{ {keys} }}")
    )
    text += f'; option "oddly" {{ {keys} }}; fight a vs b; next; a attacks b given [12, 9], oddly; b attacks a; a recovers; next round; status; a'
    yield text
    use(PRELUDE + text, edition=rng.choice(("1e", "4e")))


# Each with the number of inputs that the tests give it under ALL_SEEDS=1.
FUZZERS = {
    fuzz_grammar: 400,
    fuzz_interpreter: 800,
    fuzz_readers: 400,
    fuzz_house_rules: 60,
    fuzz_state: 60,
    fuzz_restore: 100,
    fuzz_load: 100,
    fuzz_sentences: 150,
    fuzz_retelling: 24,
    fuzz_effects: 200,
}


def attempt(fuzzer, seed, folder):
    """A fuzzer yields its input, and then tries it."""
    steps = fuzzer(random.Random(seed), folder)
    given = next(steps)
    try:
        next(steps, None)
    except Exception as error:
        error.add_note(f"{fuzzer.__name__}, seed {seed}: {given!r:.600}")
        raise


def main(seconds, first_seed=0, *names):
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    found = set()
    with tempfile.TemporaryDirectory() as folder:
        for fuzzer in [each for each in FUZZERS if not names or each.__name__[5:] in names]:
            seed, slowest, end = first_seed, (0, 0), time.monotonic() + seconds / len(names or FUZZERS)
            while (start := time.monotonic()) < end:
                try:
                    attempt(fuzzer, seed, Path(folder))
                except Exception as error:
                    frame = traceback.extract_tb(error.__traceback__)[-1]
                    if (frame.filename, frame.lineno) not in found:
                        found.add((frame.filename, frame.lineno))
                        print(
                            f"{Path(frame.filename).name}:{frame.lineno} {error!r:.150}",
                            *getattr(error, "__notes__", ()),
                            flush=True,
                        )
                slowest = max(slowest, (time.monotonic() - start, seed))
                seed += 1
            print(
                f"{fuzzer.__name__}: {seed - first_seed:,} inputs, the slowest {slowest[0]:.2f} s (seed {slowest[1]})",
                flush=True,
            )
    return bool(found)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:3]), *sys.argv[3:]))
