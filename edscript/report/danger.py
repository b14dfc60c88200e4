"""The answer to `how deadly`."""

import math
from typing import Any

from edscript.lang.values.answers import Odds
from edscript.lang.values.conversions import percent
from edscript.report.lines import Line, Look, Part, clip, columns, one_line, paragraph


def _share(odds: Odds) -> str:
    return f"{percent(odds.chance or 0, 0)} +/- {math.ceil(odds.margin * 100 - 0.05)}"


def danger_lines(careful: dict[str, Any], look: Look) -> list[Line]:
    if "careless" not in careful:
        return [[("result", f"A win {_share(careful['win'])}, a death {_share(careful['death'])}")]]
    both, heroes = (careful["careless"].fields, careful), careful["heroes"]
    rows: list[list[Part]] = [
        [("", ""), ("dim", "careless"), ("dim", "careful")],
        [("bold", "the party wins"), *(("result", _share(each["win"])) for each in both)],
        [("bold", "a hero dies"), *(("result", _share(each["death"])) for each in both)],
        *(
            [("", f"{clip(name, look.width // 4)} goes down"), *(("", _share(each["down"][at])) for each in both)]
            for at, name in enumerate(heroes)
        ),
        [("", "rounds"), *(("", f"{each['rounds'].mean:.1f} +/- {each['rounds'].margin:.1f}") for each in both)],
        [("dim", "fights played"), *(("dim", f"{each['win'].trials:,}") for each in both)],
    ]
    plans = "".join(f" {name}: {plan}." for name, plan in zip(heroes, careful["assumes"], strict=True))
    notes = [
        "Careless: each makes its usual attack on a random foe, with no karma and no reactions.",
        f"Careful: all attack the same foe, the frailest first, with karma while it lasts.{plans}",
        f"Foes attack at random, and nobody flees. {'. '.join(careful['foes'])}.",
        *([f"Not used. {'. '.join(careful['unused'])}."] if careful["unused"] else []),
    ]
    title: Line = [("bold", "How deadly"), ("dim", f" ({careful['win'].edition}, with 95% margins)")]
    return [
        title,
        *columns(rows, right=[1, 2], gap="   "),
        *(line for note in notes for line in paragraph(one_line(note), look)),
    ]
