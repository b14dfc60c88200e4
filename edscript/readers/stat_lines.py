"""The lines of a pasted stat block, mended, and the notation that they are written in."""

import re
from typing import NamedTuple

from edscript.readers.draft import Drafts, Where
from edscript.readers.labels import LABELS, letters
from edscript.readers.splitter import Line, label_at_end

DICE = r"\d*[dDwW]\d+(?: ?[-+] ?(?:\d*[dDwW])?\d+)*+"
_TERM = r"(?:\d++|SR(?![a-z])|\((?:\d++|SR) ?[-+–−×/] ?(?:\d++|SR)\))"
BY_RATING = rf"(?=[-+–−×/() \d]{{0,20}}SR){_TERM}(?: ?[-+–−×/] ?{_TERM}){{0,6}}+(?<=[R\d)])"  # `7 + SR`
STEP = rf"(?:{BY_RATING}|\d++)"
RANK = r"[-+–−]?\d{1,2}(?: ?\+ ?\d{1,2})?"
_TIMES = r"\(?(?:[x×] ?(\d\d?+)|([1-9]) ?[x×](?!\d))\)?"  # `x2`, `2×` or `(x2)`
_STRIKE = rf"{STEP} ?\((?=\d|SR)"  # The `13 (` of an attack's step and its damage.
TIMES_FIRST = re.compile(  # `2 × Claws: 17 (`. Right after a label, `2 Claws` is that label's value.
    r"(^|[;)] ?|, |: ?(?=\d+ ?[×x]))(\d{1,2})(?: ?× ?| ?x | ?x(?=[A-Z])| )([^\W\d][^:;,()]{0,40}):(?= ?\d+ ?\()"
)
LIST_LABEL = re.compile(
    r"(?:^|(?<=[\d).])|(?<=[\d).] )|(?<=None )|(?<=NA ))"
    r"((?:Special |Other )?(?:Powers|POWERS|Talents|TALENTS|Skills|SKILLS)|^powers|^talents|^skills)"
    r"(?: \([^()]{1,30}\))? ?:"
)
# Powers that have no number, and are known without a heading above them.
PLAIN_POWER = re.compile(
    r"(?i:hardened armou?r|(?:immune|immunity|vulnerable|vulnerability) to \w|enhanced senses? ?[\[(]"
    r"|low.light vision|heat sight|astral sight)"
)
# A line that ends in one of these words breaks off a power's name.
_BROKEN_NAME = re.compile(
    r"(?:^|[:,;] )(?:Resist|Enhanced|Hardened|Immune|Vulnerability|Great|Stealthy|Battle|Surprise|Harvest|Low-Light"
    r"|[A-Z]\w+ to)$"
)
_LONGEST_LINE = 2_000


class Pair(NamedTuple):
    """A rank follows the value, as in `7 (rank 3)`."""

    label: str
    value: str
    where: Where
    is_listed: bool = False  # It stands among powers, talents or skills.
    in_brackets: bool = False  # The 2 of `Fury (2)` may be a step, a rank or a rating.


def plain(text: str) -> str:
    """Without the marks of footnotes, and with one spelling for `2 * SR`, `Attack: (3): 9` and `Claws: x2 13 (10)`."""
    text = re.sub(r"(?<=SR) ?[*x] ?(?=\d)|(?<=\d) ?[*x] ?(?=SR)", " × ", text)
    text = " ".join(re.sub("[*†‡ᴰᵀˢ]", " ", text).split())
    text = re.sub(rf": ?(\({RANK}\))(?: ?:|(?= \d))", r" \1:", text)
    text = re.sub(rf":? {_TIMES} ?:? (?={_STRIKE})|: ?{_TIMES} ?(?={_STRIKE})", r" x\1\2\3\4: ", text)
    return re.sub(rf"(?<=[^\W\d]):? ({_STRIKE}[^()]*\)) ?{_TIMES}(?= ?(?:[,;.]|$))", r" x\2\3: \1", text)


def mended(pasted: list[Line], drafts: Drafts) -> list[Line]:
    """What was wrapped over two lines is put together again."""
    lines: list[Line] = []
    for whole in pasted:
        line = whole._replace(text=plain(whole.text[:_LONGEST_LINE]))
        if re.search(r"\d", whole.text[_LONGEST_LINE:]):
            drafts.warn(f"Only {_LONGEST_LINE:,} characters of this line are read.", "Break it up.", line.where)
        if line.text and lines and _continues(lines[-1].text, line):
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {line.text}")
        elif line.text:
            lines.append(line)
    return lines


def _ends_in_a_pair(text: str) -> bool:
    """The right column's pair ends a line even where the left column has left a bracket open."""
    label, _, value = text.rpartition(": ")
    return value.isdigit() and label_at_end(label, lambda end: letters(end) in LABELS and len(end) > 8) is not None


def _continues(above: str, line: Line) -> bool:
    text = line.text
    if len(above) > _LONGEST_LINE:
        return False
    if above[-1] == ":":
        return text[0].isdigit() and not re.match(r"\d+ ?(?:×|x[ A-Z])", text) and not TIMES_FIRST.match(text)
    if line.after_gap:
        return False
    label, colon, _ = text.partition(":")
    begins_anew = bool(colon) and (letters(label.partition("(")[0]) in LABELS or bool(LIST_LABEL.match(text)))
    if _breaks_off_a_power(above, text, begins_anew=begins_anew):
        return True
    if ":" not in above:
        return bool(colon) and letters(above + label) in LABELS and not re.search(r"\d", above + label)
    if above.rfind("(") > above.rfind(")"):
        return ")" in text.partition("(")[0] and not _ends_in_a_pair(above)
    if above[-1].isdigit() and re.match(r"\(\d", text):
        return True
    if _goes_on_listing(above, text, begins_anew=begins_anew):
        return True
    return bool(colon) and above[-1].isalpha() and _breaks_off_a_label(above, label, begins_anew=begins_anew)


def _breaks_off_a_power(above: str, text: str, *, begins_anew: bool) -> bool:
    """The break may be inside its name, or before its rank."""
    if not begins_anew and _BROKEN_NAME.search(above[-40:]) and not re.search(r": (?:Immune|Hardened)$", above[-40:]):
        return True
    return bool(re.match(rf"\({RANK}\) ?:", text)) and not above[-1].isdigit()


def _breaks_off_a_label(above: str, label: str, *, begins_anew: bool) -> bool:
    """Whether the last words above begin this label, which is then a known one or the name of an attack."""
    words = re.findall(r"[^\W\d_]+", above[-30:])
    if any(letters("".join(words[-count:]) + label) in LABELS for count in (1, 2)):
        return True
    is_among_attacks = re.search(r"(?:Actions: ?\d+|\d ?\(\d[^()]*\)|\): \d+)[,;] ?[\w ×]+$", above[-80:])
    return bool(is_among_attacks) and not begins_anew


def _goes_on_listing(above: str, text: str, *, begins_anew: bool) -> bool:
    """A list breaks after a comma, or inside a name."""
    is_next_item = text.startswith("Spellcasting") and above[-1] in ",;"  # It is a talent as well as a label.
    if (begins_anew and not is_next_item) or not LIST_LABEL.search(above):
        return False
    last = re.split("[,;:] ", above[-60:])[-1]
    is_inside_name = above[-1].isalpha() and ", " in above and last[0].isupper() and not PLAIN_POWER.match(last)
    return above[-1] in ",;" or (is_inside_name and bool(re.match(r"[^:]{1,40}(?:\(\d|,)", text)))
