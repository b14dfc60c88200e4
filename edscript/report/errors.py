"""An error as a person reads it: the place, the line, a caret, the remedy and the calls that led there."""

from itertools import groupby

from edscript.base.errors import Error, Span, place
from edscript.report.lines import Line, Look, one_line, paragraph, width_of

_MOST_CALLS = 8


def _excerpt(span: Span, look: Look) -> list[Line]:
    source, start, end = span
    _, first, last = source.line_at(start)
    room = max(20, look.width - 12)
    begin = max(first, min(start - room // 2, last - room))
    finish = min(last, begin + room)
    before = ("..." if begin > first else "") + one_line(source.text[begin:start])
    marked = one_line(source.text[start : min(end, finish)])
    after = one_line(source.text[min(end, finish) : finish]) + ("..." if finish < last else "")
    if not (before + marked + after).strip():
        return []
    return [
        [("", f"    {before}{marked}{after}")],
        [("", " " * (4 + width_of(before))), ("bad", "^" * max(1, width_of(marked)))],
    ]


def error_lines(error: Error, look: Look, severity: str = "error") -> list[Line]:
    span = error._span
    where = f"{one_line(place(span))}: " if span else ""
    # One line, as editors and grep expect.
    lines: list[Line] = [
        [("bold", where), ("bad" if severity == "error" else "warn", f"{severity}: "), ("", one_line(error.message))]
    ]
    lines += _excerpt(span, look) if span else []
    lines += paragraph(one_line(error.hint), look, "  ") if error.hint else []
    calls = [(call, len([*repeats])) for call, repeats in groupby(error._calls)]
    for number, ((what, at), times) in enumerate(calls):
        if number < _MOST_CALLS - 1 or number == len(calls) - 1:
            how = what if what.startswith("include") else f"`{what}`"
            lines.append(
                [("dim", one_line(f"  in {how}, from {place(at)}") + (f" ({times} times)" if times > 1 else ""))]
            )
        elif number == _MOST_CALLS - 1:
            lines.append([("dim", f"  ... {len(calls) - _MOST_CALLS} more calls")])
    return lines
