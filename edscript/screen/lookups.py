"""Lookups that answer from the rules: `difficulty`, `chances`, `rule` and `edition`."""

from itertools import accumulate
from typing import cast

from edscript.base.errors import Error
from edscript.base.text import plural
from edscript.dice.distribution import lowest_chances
from edscript.dice.notation import Dice
from edscript.earthdawn.editions.edition import Edition
from edscript.earthdawn.editions.reading import built_in, house_rules, is_file_name
from edscript.earthdawn.model.pools import pool_for, rollable
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets.modifiers import modifiers, status
from edscript.earthdawn.terms.keys import TEST
from edscript.lang.interp.nodes.statements import words_after
from edscript.lang.interp.registry import Registry
from edscript.lang.syntax import tree
from edscript.lang.values.answers import Chances, Example, Grid, Page
from edscript.lang.values.conversions import flat, percent, whole
from edscript.lang.values.definitions import Code, Scope
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.levels import SUCCESSES
from edscript.lang.values.results import Pool
from edscript.lang.values.steps import Step

additions = Registry()
additions.describe(
    "statement",
    "edition NAME",
    'Switches the rules: 1e, 2e, classic, 3e, 4e, or house rules with `edition "house.toml"`.',
    "edition 4e",
)
additions.describe(
    "statement",
    "rule TOPIC",
    "A short entry with the numbers of the edition in force. Alone, it lists the topics.",
    "rule knockdown",
)

_MOST_CELLS = 100_000
_HIGHEST_DIFFICULTY = 5_000


@additions.built_in("difficulty(number)", "difficulty 10")
def _difficulty(run: GameRun, value: Value) -> Value:
    """The totals that each level takes against a difficulty."""
    edition, asked = run.play.edition, whole(value, "`difficulty`")
    bands = edition.bands(max(asked, edition.lowest_difficulty))
    run.spend(100)
    rows = []
    for level, low, high in bands.ranges():
        if low is None and high is not None and high < edition.lowest_total:
            continue
        totals = f"{low} or more" if high is None else f"{high} or less" if low is None else f"{low}-{high}"
        rows.append([level.capitalize(), str(low) if low == high else totals])
        if bands.success_every and low is not None and level in SUCCESSES:
            count = 1 + (low - bands.difficulty) // bands.success_every
            rows[-1].append(plural(count, "success", "successes") + ("" if high else ", and so on"))
    blocks: list[str | Example | Grid] = [Grid(rows)]
    if asked < bands.difficulty:
        blocks.append(f"A difficulty below {bands.difficulty} counts as {bands.difficulty}.")
    if bands.past_table:
        blocks.append(f"The table has ended: these keep the distances of its row {max(edition.rows)}.")
    facts = {"difficulty": bands.difficulty, "levels": dict(zip(map(str, bands.levels[1:]), bands.lowest, strict=True))}
    return Page(f"Difficulty {bands.difficulty}", blocks, edition.name, facts)


def _test_pool(run: GameRun, subject: Step | Dice) -> Pool:
    owner = subject.owner if isinstance(subject, Step) else None
    return pool_for(
        run, subject, modifiers(run, status(run, owner), TEST.tags, getattr(subject, "fields", ())) if owner else ()
    )


@additions.built_in("chances(steps, difficulties)", "chances(5..15, 5..12)")
def _chances(run: GameRun, steps: Value, difficulties: Value) -> Value:
    """A grid of the exact chances of success, with bonus dice and the Rule of One."""
    edition = run.play.edition
    subjects = flat(run, steps)
    numbers = [max(whole(each, "A difficulty"), edition.lowest_difficulty) for each in flat(run, difficulties)]
    if not subjects or not numbers:
        raise Error("value", "`chances` is given an empty list.", "A range runs upward: `chances(5..15, 5..12)`.")
    if len(subjects) * len(numbers) > _MOST_CELLS or max(numbers) > _HIGHEST_DIFFICULTY:
        message = f"A grid has at most {_MOST_CELLS:,} cells, and difficulties up to {_HIGHEST_DIFFICULTY:,}."
        raise Error("limit", message, "Ask for fewer steps or difficulties.")
    fewest_ones = edition.settings["tests.rule_of_one_dice"]
    pools = [_test_pool(run, rollable(subject, "chances")) for subject in subjects]
    rows = []
    for pool in pools:
        lowest = len(pool.dice) + pool.offset
        needed = max(1, max(numbers) - lowest)
        run.spend(20 + 2 * len(numbers) + sum(5 + (needed + sides) // 3 for sides, _ in pool.dice))
        below = [*accumulate(lowest_chances(pool.dice, needed), initial=0.0)]
        always_fail = int(0 < fewest_ones <= len(pool.dice))  # the lowest sum is the one with all ones
        failing = (0 if pool.floor is not None and number <= pool.floor else number - lowest for number in numbers)
        rows.append([max(0.0, 1 - below[min(max(sums, always_fail), len(below) - 1)]) for sums in failing])
    return Chances([pool.step for pool in pools], [pool.text for pool in pools], numbers, rows, edition.name)


def edition_page(run: GameRun) -> Page:
    edition = run.play.edition
    note = [edition.note] if edition.note else []
    return Page(f"The rules in force are {edition.name}.", [*note], facts={"edition": edition.name})


@additions.command("edition")
def _edition(run: GameRun, scope: Scope, node: tree.Command, operands: list[Code]) -> Value:
    words = words_after(run, scope, operands)
    if not operands:
        return edition_page(run)

    def read() -> Edition:
        source = run.files.read(words, node.span[0], run.limits)
        run.spend(3_000 + 3 * len(source.text))
        return house_rules(source)

    edition = (run.chance.once(read)) if is_file_name(words) else built_in(words)
    run.journal.set(run.play, "edition", edition)
    return edition_page(run) if edition.note else None


@additions.command("rule")
def _rule(run: GameRun, scope: Scope, node: tree.Command, operands: list[Code]) -> Value:
    from edscript.screen.rule.pages import rule_page  # most runs look up no rule

    return rule_page(run, words_after(run, scope, operands))


@additions.built_in("difficulties_for(step)", "difficulties_for(step 12)")
def _difficulties_for(run: GameRun, subject: Value) -> Page:
    """The difficulties that make a test about 90, 75, 50, 25 and 10% likely."""
    edition, pool = run.play.edition, _test_pool(run, rollable(subject, "difficulty for"))
    mean = pool.offset + sum((sides + 1) / 2 * (sides / (sides - 1) if bonus else 1) for sides, bonus in pool.dice)
    numbers = range(edition.lowest_difficulty, min(_HIGHEST_DIFFICULTY, int(max(mean, 0) * 2) + 20))
    (chances,) = cast(Chances, _chances(run, subject, Items(numbers))).chances
    by_number = dict(zip(numbers, chances, strict=True))
    found = {aim: min(numbers, key=lambda number: abs(by_number[number] - aim / 100)) for aim in (90, 75, 50, 25, 10)}
    rows = [
        [f"about {aim}%", f"difficulty {number}", f"exactly {percent(by_number[number])}"]
        for aim, number in found.items()
    ]
    title = f"Difficulties for {pool.text if pool.step is None else f'step {pool.step} ({pool.text})'}"
    return Page(
        title, [Grid(rows)], edition.name, {"difficulties": {str(aim): number for aim, number in found.items()}}
    )
