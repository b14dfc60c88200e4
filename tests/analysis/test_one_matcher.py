"""`check`, completion and a run ask the same matcher, so they must agree on sentences that nobody foresaw."""

import random
import re
from functools import cache

import pytest
from conftest import seeds
from documents import CAST, opened

from edscript.base.errors import Error, Source
from edscript.base.limits import TRUSTED
from edscript.dice.sources import Seeded
from edscript.earthdawn.editions.reading import built_in
from edscript.earthdawn.talk.completing import hearing_of, next_words
from edscript.earthdawn.talk.slots import SLOTS
from edscript.earthdawn.workings import assembly
from edscript.lang.interp.run import NO_FILES
from edscript.lang.script import Script
from edscript.lang.syntax import tree
from edscript.lang.syntax.parser import parse
from edscript.speech.interpreting import Interpreting
from edscript.speech.openings import in_plain_words, ways_on
from edscript.speech.patterns import END, Slot, form_text
from edscript.speech.rulebook import rulebook
from edscript.table.session import REGISTRY, Session

GAME = f"""{CAST}
spell cinder_dart(circle = 1) {{ }}
action bellow(foe: character, times: count = 1) {{ says "{{me}} bellows [at] {{foe}} [{{times}} times]" }}
wording "{{me}} yells at {{foe}}" for bellow
option "from {{height: number}} yards up" {{ attack = height }}
let two = 2; let label = "x"
fight party vs 3 orks
"""
NAMES = ("thag", "leandra", "ork 2", "the second ork", "orks", "the remaining orks", "thag and ork 1", "the bold")
FILLINGS = {
    **dict.fromkeys(("character", "sheet", "heroes"), NAMES),
    **dict.fromkeys(("number", "quantity"), ("3", "two", "a")),
    **{kind: ("taunt", "armor", "battle axe") for kind, slot in SLOTS.items() if slot.is_free_text},
    "": ("7", "ork 1", "step 8"),
    "single": ("thag", "ork 2", "the second ork"),
    "several": ("orks", "thag and ork 1"),
    "money": ("5 silver", "2 gold and 3 cp", "d6 silver"),
    **dict.fromkeys(("goods", "loot"), ("5 silver", "a rope", "3 torches and a map")),
    "group": ("party", "2 orks"),
    "count": ("14",),
    "bonus": ("+2", "-1"),
    "dice": ("step 8", "d6"),
    "time": ("2 rounds", "1 hour"),
    "totals": ("thag 8",),
    "text": ("label",),
    "effect": ("harried", "knocked down"),
    "state": ("dead",),
    "spell": ("cinder dart",),
    "reaction": ("avoids",),
    "choice": ("duration",),
}
NOISE = ("please", "now", "zzz", "the", ",", "and", "with", "grok", "ork 9", "5")


@cache
def game():
    session = Session(built_in("4e"), TRUSTED, Seeded(1), NO_FILES)
    session.attempt(session.begin(), Script(REGISTRY, Source(GAME), TRUSTED).run)
    return session


def generated(rng):
    def said(*, is_option):
        pattern = rng.choice(
            [each for each in rulebook(game().begin()).wordings() if each.is_option is is_option]
        ).pattern
        form = pattern.form(lambda group: rng.random() < 0.5, lambda word: rng.choice(word.choices))
        return form_text(form, {name: rng.choice(FILLINGS[kind]) for name, kind in pattern.slots.items()})

    words = ", ".join([said(is_option=False), *(said(is_option=True) for _ in range(rng.choice((0, 0, 1))))]).split()
    if rng.random() < 0.4:
        words.insert(rng.randint(1, len(words)), rng.choice(NOISE))
    return " ".join(words).removesuffix(" ,").removesuffix(" and")  # These would go on into the next line.


def is_a_sentence(text):
    try:
        return isinstance(parse(Source(text), TRUSTED, REGISTRY.words).statements[0], tree.Sentence)
    except Error:
        return False


def rule_in_a_run(sentence, monkeypatch):
    """The rule that a run hands the sentence to; None if it is refused; "" if it is no sentence after all."""
    reached = []
    monkeypatch.setattr(REGISTRY, "game", REGISTRY.game._replace(talk=lambda: talk))
    talk = assembly.TALK._replace(act=lambda run, said: reached.append(said.head.rule.node.name.name))
    run = game().begin()
    run.journal.begin(everything=True)
    try:
        Script(REGISTRY, Source(sentence), TRUSTED).run(run)
    except Error as error:
        return None if error.kind == "syntax" or re.search("^There is no |is not an option", error.message) else ""
    finally:
        run.journal.roll_back()
        monkeypatch.undo()
    return reached[0] if reached else ""


@pytest.mark.parametrize("seed", seeds(8))
def test_check_and_a_run_agree(seed, monkeypatch):
    rng = random.Random(seed)
    sentences = [each for each in (generated(rng) for _ in range(150)) if is_a_sentence(each)]
    rules = {sentence: rule_in_a_run(sentence, monkeypatch) for sentence in sentences}
    understood = [sentence for sentence, rule in rules.items() if rule]
    refused = [sentence for sentence, rule in rules.items() if rule is None]
    assert len(understood) > 60 and len(refused) > 10
    # A further `3 orks` would leave it open how many there are.
    for sentence in (each for each in refused if not {"fight", "add", "join", "start"} & {*each.split()}):
        assert opened(GAME + sentence).findings(), sentence
    document = opened(GAME + "\n".join(understood))
    assert [str(each.error) for each in document.findings() if each.is_error] == []
    for sentence, node in zip(understood, document.statements[-len(understood) :], strict=True):
        # Only a run knows whether there is a copy called `thag 5`.
        may_name_a_copy = re.search(r"(thag|leandra|bold|orks) \d", sentence)
        if not may_name_a_copy and (match := document.inspection.sentences.matches.get(id(node))):
            assert match.head.reading.wording.rule.node.name.name == rules[sentence], sentence


def matches(typed):
    run = game().begin()
    hearing = hearing_of(run, typed)
    try:
        return bool(Interpreting(None).meaning_of(hearing))
    except Error as error:
        return error.kind != "syntax"  # Its words are right, as those of `thag attacks ork` are among three orks.


def endings(typed):
    """The shortest way from each place where the matcher can go on to the end of that wording."""
    for way in ways_on(in_plain_words(hearing_of(game().begin(), typed)), ""):
        pattern, place, words = way.opening.reading.wording.pattern, way.opening.place, []
        while place != END:
            part = pattern.places[place]
            words.append(FILLINGS[part.type][0] if isinstance(part, Slot) else part.choices[0])
            place = pattern.following[place][-1]
        if not way.opening.begun:
            yield " ".join(words)


@pytest.mark.parametrize("seed", seeds(16))
def test_every_completion_can_be_continued_to_a_match(seed):
    rng, count = random.Random(seed), 0
    for start in ("", "thag ", "ork 2 ", "thag attacks ork 2 ", "thag attacks ork 2, ") * 2:
        typed = start
        for _ in range(4):
            offers = [*next_words(game().begin(), typed, rng.choice(("", "", *"abcdfgrstw")))]
            for offer in rng.sample(offers, min(6, len(offers))):
                said, count = typed + offer, count + 1
                assert matches(said) or any(matches(f"{said} {ending}") for ending in endings(said)), said
            typed += f"{rng.choice(offers)} " if offers else ""
    assert count > 50
