"""`help`: pages made from the registry and from the comments above macros."""

from edscript.base.errors import Error, shorten, suggest
from edscript.base.text import fold, series
from edscript.lang.interp.registry import Registry, Topic
from edscript.lang.interp.run import Run
from edscript.lang.values.answers import Example, Grid, Page
from edscript.lang.values.definitions import Macro, Scope, Table, holder

additions = Registry()

for _usage, _summary, _example in (
    ("let NAME = VALUE", "Makes a name in this block. `=`, `+=` and `-=` change the nearest one.", "let dn = 9"),
    ("say VALUE", "Prints a line. In a text, `{...}` is filled in.", 'say "{leandra} has {leandra.wounds} wounds."'),
    (
        "if CONDITION { ... } else { ... }",
        "Gives the value of the branch that it takes. `else if` may follow. A test is true when it succeeds.",
        'if test step 8 vs 7 { say "Up!" } else { say "Down." }',
    ),
    ("for NAME in LIST { ... }", "Runs the block for each item.", "for dn in [5, 9] { test step 8 vs dn }"),
    (
        "while CONDITION { ... }",
        "Runs the block as long as the condition holds.",
        "while ork.conscious { deal 9 to ork }",
    ),
    ("repeat N { ... }", "Runs the block N times.", "repeat 3 { roll step 8 }"),
    ("break", "Leaves the loop.", "repeat 9 { if test step 8 vs 7 { break } }"),
    ("continue", "Goes on with the loop's next turn.", "for n in 1..4 { if n == 2 { continue }; say n }"),
    (
        "macro NAME(PARAMETERS) { ... }",
        "Gives some lines a name that runs them. It gives the last line's value. The comment above it is its help.",
        "macro spot(pc, dn = 9) { test pc.per vs dn }; spot leandra, 11",
    ),
    ("return VALUE", "Leaves a macro early.", "macro half(n) { if n < 2 { return 0 }; floor(n / 2) }; half 7"),
    ("quiet { ... }", "Hides the rolls inside. `say` still prints.", 'quiet { say "{roll plain 3d6} silver" }'),
    (
        "assert CONDITION, MESSAGE",
        "Stops with an error unless the condition holds.",
        'assert ork.conscious, "He is out."',
    ),
    ('include "FILE"', "Runs another script, once. The path is relative to this file.", 'include "common.eds"'),
    (
        "use CHARACTER",
        "Chooses who `me` is. Then `str` alone means that character's Strength. `use none` ends that.",
        "use leandra; damage str + weapon",
    ),
    ("as CHARACTER { ... }", "Like `use`, for one block.", "as leandra { test per vs 7 }"),
    (
        "odds VALUE | { ... }",
        "The exact chance of each outcome of anything, with `.chance`, `.mean`, `.median` and `.at_least(x)`. "
        "Nothing is printed, spent or changed.",
        "odds { repeat 2 { attack ork vs leandra }; leandra.wounds }",
    ),
    (
        "simulate N { ... }",
        "Like `odds`, from N trials, for questions that are too large to be exact. `.margin` is its 95% margin.",
        "simulate 200 { while leandra.conscious { attack ork vs leandra }; leandra.wounds }",
    ),
    (
        "help WORD",
        "Help on a sentence, verb, clause, statement, function or macro. `help all` lists them.",
        "help attack",
    ),
):
    additions.describe("statement", _usage, _summary, _example)
additions.describe("clause", "plain", "Straight after the verb: no bonus dice.", "roll plain 3d6", "plain")
additions.describe(
    "statement",
    "undo",
    "On a line of its own: takes back the last line that rolled or changed anything. `undo 3` takes back three. "
    "`undo line 12` takes back only that line of the `history`.",
    "",
)
additions.describe("statement", "redo", "On a line of its own: brings back what `undo` took, with the same dice.", "")
additions.describe("statement", "history", "On a line of its own: lists the last lines, with their numbers.", "")
for _usage, _summary in (
    ("resume", "At the prompt: goes on with the last game, which was saved by itself. `resume 2` takes another."),
    ('open "FILE"', "At the prompt: goes on with the game in a file. Alone, it lists the games that `resume` has."),
    ('save "FILE"', "At the prompt: saves the game as it is now, for `open` or `--state`."),
):
    additions.describe("statement", _usage, _summary, "")
additions.describe("statement", "quit", "At the prompt: leaves, as Ctrl-D does.", "")

_ALSO = {"else": "if", "in": "for", "on": "table", "armor": "ignoring", "me": "use", "exit": "quit"}


def _blocks(registry: Registry, topic: Topic) -> list[str | Example | Grid]:
    blocks: list[str | Example | Grid] = [topic.summary]
    if topic.kind == "verb":
        usages = [registry.topics[word, "clause"].usage for word in registry.verbs[topic.name].clauses]
        blocks.append(f"It takes {series([f'`{usage}`' for usage in usages])}.")
    return [*blocks, Example(topic.example)] if topic.example else blocks


def comment_above(owner: Macro | Table) -> list[str]:
    source, start, _ = owner.node.span
    *above, same_line = source.text[max(0, start - 5_000) : start].split("\n")
    lines: list[str] = []
    while above and not same_line.strip() and above[-1].lstrip().startswith("#") and not above[-1].startswith("#!"):
        lines.append(above.pop().strip().lstrip("#").strip())
    return [" ".join(part.split()) for part in "\n".join(reversed(lines)).split("\n\n") if part.strip()]


def macro_page(run: Run, macro: Macro) -> Page:
    run.spend(200)
    return Page(macro.signature.usage, [*comment_above(macro)] or ["A macro. A comment above it would be shown here."])


def topic_page(run: Run, name: str) -> Page:
    run.spend(100)
    topics = [topic for topic in run.registry.topics.values() if topic.name == _ALSO.get(name, name)]
    if name in run.functions or not topics:
        return Page(f"{name}(...)", ["A function of the program that edscript runs in."])
    blocks = _blocks(run.registry, topics[0])
    for other in topics[1:]:
        blocks += [f"Also a {other.kind}: `{other.usage}`", *_blocks(run.registry, other)]
    return Page(topics[0].usage, blocks)


def help_page(run: Run, scope: Scope, words: str) -> Page:
    name = fold(words.strip('()" ').removeprefix("with "))
    run.spend(200 + len(run.top.values))
    macros = [known for known, value in run.top.values.items() if isinstance(value, Macro | Table)]
    at = holder(scope, name)
    found = at.values[name] if at else None
    if isinstance(found, Macro):
        return macro_page(run, found)
    if isinstance(found, Table):
        return Page(f"table {name}", [*comment_above(found), f"`roll {name}` picks a row; `{name}` shows them all."])
    if name == "all":
        kinds = {
            kind: [known for known, its in run.registry.topics if its == kind]
            for kind in ("verb", "clause", "statement", "function")
        }
        rows = [
            [f"{kind}s", ", ".join(sorted(known))] for kind, known in {**kinds, "your macro": macros}.items() if known
        ]
        return Page("What `help` knows", [Grid(rows), "`help sentences` lists what can be said at the table."])
    known = [topic.name for topic in run.registry.topics.values()]
    if name in known or name in _ALSO or name in run.functions:
        page, more = topic_page(run, name), run.registry.game.help_on(run, name)
        if more and (name, "statement") in run.registry.topics and name not in more.title:
            return page  # That `next character` is a sentence says nothing about `character`.
        return page._replace(blocks=[*page.blocks, f"As a sentence: `{more.title}`", *more.blocks]) if more else page
    if more := run.registry.game.help_on(run, name):
        return more
    hint = suggest(name, [*known, *macros], "`help all` lists what there is.")
    raise Error("name", f"There is no help on `{shorten(name)}`.", hint)
