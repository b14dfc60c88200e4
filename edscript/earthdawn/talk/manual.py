"""`help` on sentences: the tour, the list of them all, and a page for each from the comment above its definition."""

import re
from collections.abc import Iterable

from edscript.base.errors import position
from edscript.base.text import some_of, to_name
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.talk import functions
from edscript.lang.interp.manual import comment_above
from edscript.lang.interp.nodes.names import definition
from edscript.lang.interp.sentences.matching import Action, phrasebook
from edscript.lang.interp.sentences.patterns import Form, form_text, read_pattern, shape
from edscript.lang.values.answers import Example, Grid, Page
from edscript.lang.values.definitions import Function, Macro

_TOUR = [
    ['load "party.csv"', "read characters, or `help character`"],
    ["party = [thag, pip]", "name a group"],
    ["fight party vs 3 orks", "set up a fight; `status` tracks it"],
    ["next", "the next turn, or round"],
    ["thag attacks ork 2 with karma", "hit, damage and wounds"],
    ["thag attacks ork 2 given 14", "with a player's own dice"],
    ["thag avoids", "answer the last hit"],
    ["ork 2 takes 9", "damage, less armor"],
    ["ork 1 is harried for 2 rounds", "conditions, and `gets -2 tests`"],
    ["pip tests awareness vs 9", "any ability; `uses taunt on ork 1`"],
    ["pip casts spark at ork 1", "spells, and `weaves`"],
    ["test step 12 vs 10", "a bare test; without `test`, its odds"],
    ["odds thag attacks ork 2", "exact odds of anything"],
    ["how deadly party vs 6 orks", "plays the fight many times"],
    ["rule knockdown", "a rule; `rule` lists them"],
    ["edition 4e", "switch the rules"],
    ["undo", "at the prompt: take back a line"],
]
USAGE = r"^`([^`]+)`: "  # a comment may begin with how its sentence is best written
_MARKS = {
    "A": "Mark A: the rulebook says so, or two sources agree.",
    "B": "Mark B: this rests on one source.",
    "C": "Mark C: this is not checked against a source, or is our own decision.",
}


def _in_full(action: Action) -> Form:
    """`[uses] avoids` is shown as `avoids`, and `[uses] taunt` as `uses taunt`."""
    form = action.pattern.forms[0]
    is_a_verb = form[1:2] == ("uses",) and any(isinstance(word, str) and word.endswith("s") for word in form[2:3])
    return (form[0], *form[2:]) if is_a_verb else form


def _distinct(forms: Iterable[tuple[Action, Form]]) -> list[Action]:
    """One for each definition, in the order in which they were made."""
    found: dict[object, Action] = {}
    for action, _ in forms:
        if action.target not in found or is_other_wording(found[action.target]):
            found[action.target] = action
    return [*found.values()]


def _comment(target: Macro | Function) -> list[str]:
    return [" ".join((target.call.__doc__ or "").split())] if isinstance(target, Function) else comment_above(target)


def is_other_wording(action: Action) -> bool:
    """Whether it only says what another action, or another pattern of its own, says."""
    if isinstance(action.target, Function) and action.pattern != read_pattern(action.target.signature.usage):
        return True
    return "".join(_comment(action.target)).startswith("The same")


def explanation(target: Macro | Function) -> list[str]:
    """Its comment with the mark spelt out, and where to read the definition."""
    if isinstance(target, Function):
        return [re.sub(USAGE, "", paragraph) for paragraph in _comment(target)]
    paragraphs, source = [re.sub(USAGE, "", paragraph) for paragraph in _comment(target)], target.node.span[0]
    if not source.is_library:
        return paragraphs or ["Your own. A comment above it would be shown here."]
    mark = re.search(r" \(([ABC])\)$", paragraphs[-1]) if paragraphs else None
    where = f"It is written in edscript/earthdawn/{source.name}, line {position(target.node.span)[0]}."
    return (
        [*paragraphs[:-1], paragraphs[-1][: mark.start()], f"{_MARKS[mark[1]]} {where}"]
        if mark
        else [*paragraphs, where]
    )


def _subject(action: Action) -> str:
    if isinstance(action.target, Function):
        return "fights"
    source = action.target.node.span[0]
    return source.name.rpartition("/")[2].removesuffix(".eds") if source.is_library else "your own"


def _place(subject: str) -> int:
    first = ("your own", "fights", "attacks", "health", "tests")
    return first.index(subject) if subject in first else len(first)


def _listing(run: GameRun, title: str, *, options: bool) -> Page:
    run.spend(20_000)
    by_subject: dict[str, list[str]] = {}
    for action in _distinct(phrasebook(run).every_form()):
        if (action.word == "option") == options and not is_other_wording(action):
            by_subject.setdefault(_subject(action), []).append(shortest(action))
    blocks: list[str | Example | Grid] = [
        Grid(
            [
                [subject, "; ".join(dict.fromkeys(each))]
                for subject, each in sorted(by_subject.items(), key=lambda row: _place(row[0]))
            ]
        )
    ]
    return Page(
        title,
        [*blocks, "`help WORD` says more about one." + " `help options` lists what can follow it." * (not options)],
        run.play.edition.name,
    )


def shortest(action: Action) -> str:
    """The usual words, without those that may be left out."""
    if written := re.match(USAGE, "".join(_comment(action.target))):
        return written[1]
    usual = _in_full(action)
    forms = [form for form in action.pattern.forms if set(form) <= set(usual)]
    form = min(forms, key=len)
    return form_text(usual if "uses" in action.pattern.forms[0] else form, {"me": "NAME"})


def definitions_called(run: GameRun, words: str) -> list[Action | Macro]:
    """The actions, options, effects and spells that have these words in their name, the best first."""
    wanted = shape(tuple(re.findall(r"[^\W_]+", words)))
    forms = [*phrasebook(run).every_form()]
    run.spend(3 * len(forms))
    spare: dict[object, tuple[int, Action]] = {}
    for action, form in forms:
        literal = [word for word in shape(form) if word != "{}"]
        if wanted and any(tuple(literal[at : at + len(wanted)]) == wanted for at in range(len(literal))):
            distance = -1 if action.pattern.forms[0][0] == words else len(literal) - len(wanted)
            spare[action.target] = min(
                spare.get(action.target, (99, action)), (distance, action), key=lambda each: each[0]
            )
    named = [found for word in ("effect", "spell", "trait") if (found := definition(run, word, to_name(words)))]
    return [*named, *(action for _, action in sorted(spare.values(), key=lambda each: each[0]))]


def help_on(run: GameRun, words: str) -> Page | None:
    if not words:
        closing = "`help sentences` lists all that can be said, `help all` the language, and `help WORD` explains one."
        return Page("edscript understands table talk. Try:", [Grid(_TOUR), closing])
    if words in ("sentences", "options"):
        return _listing(
            run,
            "What can be said" if words == "sentences" else "What can follow a sentence, after a comma",
            options=words == "options",
        )
    if words == "marks":
        return Page("How sure a rule is", [*_MARKS.values()])
    if topic := functions.additions.topics.get((words, "function")):
        return Page(topic.usage, [topic.summary, Example(topic.example)])
    found = definitions_called(run, words)
    found = [each for each in found if not (isinstance(each, Action) and is_other_wording(each))] or found
    if not found:
        macro = run.registry.game.library(run).scope.values.get(to_name(words))
        return Page(macro.signature.usage, [*explanation(macro)]) if isinstance(macro, Macro) else None
    titles = [
        shortest(each)
        if isinstance(each, Action)
        else f"{getattr(each.node, 'word', '')} {each.signature.usage.removesuffix('()')}"
        for each in found
    ]
    blocks: list[str | Example | Grid] = []
    for title, each in [*zip(titles, found, strict=True)][:3]:
        blocks += [f"Also `{title}`:"] * bool(blocks) + explanation(each.target if isinstance(each, Action) else each)
    if titles[3:]:
        blocks.append(f"See also {some_of([f'`{title}`' for title in titles[3:]], 8)}.")
    return Page(titles[0], blocks, run.play.edition.name)
