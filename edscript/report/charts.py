"""Odds as bar charts, alone and side by side, and the grid of `chances`."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from edscript.lang.values.answers import Chances, Heading, Odds
from edscript.lang.values.conversions import percent
from edscript.lang.values.levels import SUCCESSES, Level
from edscript.report.lines import Line, Look, Part, bar, clip, columns, one_line, paragraph, plain, shade, width_of
from edscript.report.rolls import PAST_TABLE, capital, difficulty_text, pool_text
from edscript.report.sheets import scalar_text

_MOST_ROWS = 30
_TAIL = 0.01  # outcomes that are together less likely than this share the first or the last row


class _Range(NamedTuple):
    """The numbers that share a row."""

    label: str
    low: float
    high: float


class _Row(NamedTuple):
    """A row of the chart."""

    label: str
    share: float
    at_least: str = ""
    totals: str = ""
    style: str = ""


def question_text(odds: Odds) -> str:
    asked = odds.question
    if not isinstance(asked, Heading):
        return one_line(asked)
    text = pool_text(asked.pool) + (difficulty_text(asked.against) if asked.against else "")
    text = f"{asked.who}, {text}" if asked.who else capital(text)
    return one_line(f"{asked.label}: {text}" if asked.label else text)


def chance_text(odds: Odds) -> str:
    chance = odds.chance or 0.0
    asked = odds.question
    if chance == 0 and isinstance(asked, Heading) and any(bonus for _, bonus in asked.pool.dice) and odds.exact:
        chance = 1e-30  # bonus dice can reach any total, even one too rare to have been counted
    return percent(chance) + ("" if odds.exact else f" +/- {odds.margin * 100:.1f}")


def mean_text(odds: Odds) -> str:
    if odds.mean is None:
        return "unknown (rare outcomes are too large)"
    return f"{odds.mean:.2f}" + ("" if odds.exact else f" +/- {odds.margin:.2f}")


def _label(value: object) -> str:
    return value.capitalize() if isinstance(value, Level) else scalar_text(value)


def _level_label(odds: Odds, level: Level) -> str:
    """As the edition's rolls say it."""
    bands = odds.bands
    if not (bands and bands.success_every and level in SUCCESSES):
        return _label(level)
    first, last = (
        total and 1 + (total - bands.difficulty) // bands.success_every
        for total in bands.ranges()[bands.levels.index(level)][1:]
    )
    count = str(first) if first == last else f"{first}-{last}" if last else f"{first}+"
    return f"{count} success{'es' * (count != '1')}"


def _damage_text(done: dict[str, float]) -> str:
    return (
        f"Mean damage {done['taken']:.1f} after armor; a wound {percent(done['wound'])}; drops {percent(done['drops'])}"
    )


def _ranges(every: list[Odds], most: int) -> list[_Range]:
    values = sorted({value for odds in every for value, _ in odds.outcomes})
    if len(values) <= most:
        return [_Range(_label(value), value, value) for value in values]
    low, high = min(_quantile(odds, _TAIL) for odds in every), max(_quantile(odds, 1 - _TAIL) for odds in every)
    inner = [value for value in values if low <= value <= high]
    size = -(-len(inner) // most)
    groups = [inner[at : at + size] for at in range(0, len(inner), size)]
    rows = []
    for group in groups:
        first, last = values[0] if group is groups[0] else group[0], values[-1] if group is groups[-1] else group[-1]
        label = _label(first) if first == last else f"{_label(first)}{' to ' if first < 0 else '-'}{_label(last)}"
        rows.append(_Range(f"{_label(first)}+" if last > group[-1] else label, first, last))
    return rows


def _quantile(odds: Odds, share: float) -> float:
    totals = accumulate(each for _, each in odds.outcomes)
    return next((value for (value, _), total in zip(odds.outcomes, totals, strict=True) if total >= share), 0)


def _totals_text(low: int | None, high: int | None) -> str:
    if high is None:
        return f"{low}+"
    if low is None:
        return f"<{high + 1}"
    return f"{low}-{high}" if high > low else str(low)


def _totals_of(odds: Odds) -> dict[Level, str]:
    asked = odds.question
    if not isinstance(asked, Heading) or not asked.against or asked.may_be_stopped:
        return {}
    return {level: _totals_text(low, high) for level, low, high in asked.against.bands.ranges()}


def _rows(odds: Odds) -> list[_Row]:
    rows = []
    if odds.is_number:
        for label, low, high in _ranges([odds], _MOST_ROWS):
            share = sum(each for value, each in odds.outcomes if low <= value <= high)
            rows.append(_Row(label, share, percent(odds.at_least(low))))
    elif odds.is_level:
        totals = _totals_of(odds)
        for level, share in odds.outcomes:
            label, style = _level_label(odds, level), "good" if level in SUCCESSES else "bad"
            rows.append(_Row(label, share, percent(odds.at_least(level)), totals.get(level, ""), style))
    else:
        rows = [_Row(_label(value), share) for value, share in odds.outcomes]
        if len(rows) > _MOST_ROWS:
            rows.sort(key=lambda row: -row.share)
            rest = rows[_MOST_ROWS - 1 :]
            rows[_MOST_ROWS - 1 :] = [_Row(f"({len(rest):,} others)", sum(row.share for row in rest))]
    return rows


def _with_bars(rows: list[list[Part]], shares: list[float], right: list[int], look: Look, longest: float) -> list[Line]:
    """The first row is the heading, and has no bar."""
    lines = columns(rows, right)
    used = max(width_of(plain(line)) for line in lines)
    room = max(1, min(look.width, 100) - used - 3)
    for line, share in zip(lines[1:], shares, strict=True):
        if drawn := bar(share / longest, room, look):
            line += [("", " " * (used - width_of(plain(line)) + 2)), ("bar", drawn)]
    return lines


def _basis(odds: Odds) -> str:
    return f"{odds.edition}, " + ("exact" if odds.exact else f"{odds.trials:,} trials, 95% margin")


def _summary(odds: Odds) -> str:
    if odds.is_number:
        return f"Mean {mean_text(odds)}, median {_label(odds.median)}"
    if odds.is_level:
        return f"{'Hits' if odds.damage else 'Success'} {chance_text(odds)}, median {_level_label(odds, odds.median)}"
    if odds.chance is not None:
        return f"Chance {chance_text(odds)}"
    return f"{len(odds.outcomes):,} outcomes" + ("" if odds.exact else f", each +/- {odds.margin * 100:.1f}")


def _notes(asked: Heading) -> list[str]:
    notes = [note.text for note in asked.notes]
    if asked.against and asked.against.bands.past_table:
        notes.append(PAST_TABLE)
    if asked.may_be_stopped:
        notes.append("a hit that a reaction stops counts as a failure")
    return notes


def odds_lines(odds: Odds, look: Look) -> list[Line]:
    rows, is_ordered = _rows(odds), odds.is_number or odds.is_level
    heading: list[Part] = [("", ""), ("dim", "total" if _totals_of(odds) else ""), ("dim", "chance")]
    table = [[*heading, ("dim", "at least" if is_ordered else "")]]
    for row in rows:
        label = row.style, clip(row.label, look.width // 2)
        table.append([label, ("dim", row.totals), ("", percent(row.share)), ("dim", row.at_least)])
    shares = [row.share for row in rows]
    result, basis = ("result", _summary(odds)), ("dim", f" ({_basis(odds)})")
    notes = _notes(odds.question) if isinstance(odds.question, Heading) else []
    return [
        *paragraph(question_text(odds), look, style="bold"),
        *_with_bars(table, shares, [1, 2, 3], look, max(shares)),
        *([[result, basis]] if len(result[1] + basis[1]) <= look.width else [[result], [basis]]),
        *(paragraph(_damage_text(odds.damage), look, style="result") if odds.damage else []),
        *(line for note in notes for line in paragraph(f"({one_line(note)})", look, style="dim")),
    ]


def _short_question(odds: Odds, width: int) -> str:
    text, label = question_text(odds), odds.question.label if isinstance(odds.question, Heading) else None
    return clip(label if label and len(text) > width else text, width)


def _comparison(every: list[Odds], look: Look, *, by_mean: bool) -> list[Line]:
    """A numbered row with a bar for each: of its mean damage, or else of its mean or its chance."""
    are_attacks = all(odds.damage for odds in every)
    titles = ["mean", "median"] if by_mean else ["chance", ""]
    titles = ["hits", "mean damage", "wound", "drops"] if are_attacks else titles
    rows: list[list[Part]] = [[("", ""), *(("dim", title) for title in titles)]]
    sizes = []
    for number, odds in enumerate(every, 1):
        row = [("bold", str(number)), ("result", mean_text(odds) if by_mean else chance_text(odds))]
        if are_attacks and (done := odds.damage):
            row += [("result", f"{done['taken']:.1f}"), ("", percent(done["wound"])), ("", percent(done["drops"]))]
            sizes.append(done["taken"])
        else:
            row.append(("", _label(odds.median) if by_mean else ""))
            sizes.append(max(0.0, (odds.mean if by_mean else odds.chance) or 0.0))
        rows.append(row)
    return _with_bars(rows, sizes, [*range(len(rows[0]))], look, (max(sizes) or 1) if by_mean or are_attacks else 1)


def side_by_side_lines(every: list[Odds], look: Look) -> list[Line]:
    by_mean = all(odds.is_number for odds in every)
    if not by_mean and any(odds.chance is None for odds in every):
        return [line for odds in every for line in (*odds_lines(odds, look), [])][:-1]
    lines: list[Line] = [
        [("bold", f"{number}. "), ("", _short_question(odds, look.width - 5))] for number, odds in enumerate(every, 1)
    ]
    lines += _comparison(every, look, by_mean=by_mean)
    if by_mean:
        lines += _at_least_table(every, [each.low for each in _ranges(every, 10)], look)
    elif all(odds.is_level for odds in every) and not all(odds.damage for odds in every):
        levels = sorted({level for odds in every for level, _ in odds.outcomes}, key=lambda level: level.rank)
        lines += _at_least_table(every, levels, look)
    return [*lines, [("dim", f"({'; '.join(dict.fromkeys(map(_basis, every)))})")]]


def _at_least_table(every: list[Odds], thresholds: Sequence[float | Level], look: Look) -> list[Line]:
    """The lowest threshold is left out, since it is always reached."""
    lines = []
    fit = max(1, (look.width - 18) // 8)
    for first in range(0, len(every), fit):
        some = every[first : first + fit]
        table: list[list[Part]] = [[("dim", "at least"), *(("bold", str(first + at + 1)) for at in range(len(some)))]]
        for least in thresholds[1:]:
            label = _level_label(some[0], least) if isinstance(least, Level) else _label(least)
            table.append([("", label), *(("", percent(odds.at_least(least))) for odds in some)])
        lines += columns(table, range(1, len(some) + 1)) if table[1:] else []
    return lines


def chances_lines(grid: Chances, look: Look) -> list[Line]:
    lines: list[Line] = [[("bold", "Chance of success, by step and difficulty"), ("dim", f" ({grid.edition})")]]
    names = [
        ("" if step is None else str(step), clip(dice, 24)) for step, dice in zip(grid.steps, grid.dice, strict=True)
    ]
    fit = max(1, (look.width - 9 - max(4, *(len(dice) for _, dice in names))) // 5)
    for first in range(0, len(grid.difficulties), fit):
        some = slice(first, first + fit)
        rows: list[list[Part]] = [[("dim", "step"), ("dim", "dice")]]
        rows[0] += [("bold", f"{number:>4}") for number in grid.difficulties[some]]
        for (step, dice), chances in zip(names, grid.chances, strict=True):
            # Bonus dice can reach any total, so 0 only means too rare to count.
            rows.append(
                [("bold", step), ("dim", dice), *((shade(each), percent(each or 1e-30, 0)) for each in chances[some])]
            )
        lines += [[]] * bool(first) + columns(rows, [0, *range(2, len(rows[0]))], gap=" ")
    return lines
