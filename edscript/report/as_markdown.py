"""Output as Markdown in which users' text stays text: it formats nothing, links nowhere and mentions nobody."""

from collections.abc import Callable, Sequence

from edscript.base.markup import escape, fenced, guard_start
from edscript.lang.values.events import Entry, Said, Shown
from edscript.lang.values.results import Told
from edscript.report.display import is_aligned
from edscript.report.events import entry_lines
from edscript.report.lines import Line, Look, plain

_LOOK = Look(width=72)
_RESULTS = ("result", "good", "bad")
_STRONG = (*_RESULTS, "bold")


def _part(style: str, text: str) -> str:
    if style == "work":
        return f"`{text}`"
    return f"**{escape(text)}**" if style in _STRONG else escape(text)


def _line(line: Line) -> str:
    return guard_start("".join(_part(style, text) for style, text in line if text))


def _is_fenced(entry: Entry) -> bool:
    return isinstance(entry, Said | Shown | Told) and is_aligned(entry.view)


def _fenced(lines: Sequence[Line]) -> str:
    return fenced([*map(plain, lines)])


def block(entry: Entry, bullet: str = "") -> str:
    """`bullet` makes each line an item of a list, with the indented ones nested."""
    lines = entry_lines(entry, _LOOK)
    if _is_fenced(entry):
        return f"\n{_fenced(lines)}\n" if bullet else _fenced(lines)
    if not bullet:
        return "\n".join(map(_line, lines))
    is_nested = [at > 0 and plain(line).startswith(" ") for at, line in enumerate(lines)]
    return "\n".join(
        f"{'  ' * nested}{bullet}{_line(line)}" for line, nested in zip(lines, is_nested, strict=True) if plain(line)
    )


def _trimmed(line: Line, room: int) -> Line:
    """The line with every part but its results cut to `room` characters."""
    return [(style, text if style in _RESULTS or len(text) <= room else text[:room] + "…") for style, text in line]


def _fitted(entry: Entry, limit: int) -> str:
    """One entry in at most `limit` characters, losing the working first and the result last."""
    lines = entry_lines(entry, _LOOK)
    if _is_fenced(entry):
        # The title comes first, and the summary last.
        kept = min(len(lines) - 1, limit // 2)
        while kept >= 0:
            text = _fenced([*lines[:kept], [("", "…")], lines[-1]])
            if len(text) <= limit:
                return text
            kept = kept * 7 // 8 if kept else -1
        lines = lines[-1:]
    lines = lines if len(lines) <= limit else [*lines[:limit], [("", "…")]]
    room = limit
    while room:
        room = room * 3 // 4
        text = "\n".join(_line(_trimmed(line, room)) for line in lines)
        if len(text) <= limit and room >= min(20, limit // 4):
            return text
        if room < 20:
            break
    results = [" ".join(text for style, text in line if style in _RESULTS) or plain(line) for line in lines]
    text = guard_start(escape(", ".join(results)))
    return text if len(text) <= limit else text[: limit - 1].rstrip("\\") + "…"


def _without_faces(entry: Entry) -> str:
    if _is_fenced(entry):
        return block(entry)
    lines = entry_lines(entry, _LOOK)
    return "\n".join(_line([("", "…") if style == "work" else (style, text) for style, text in line]) for line in lines)


def _latest_that_fit(entries: Sequence[Entry], render: Callable[[Entry], str], room: int) -> list[str]:
    kept: list[str] = []
    for entry in reversed(entries):
        text = render(entry)
        room -= len(text) + bool(kept)
        if room < 0:
            break
        kept.append(text)
    return kept[::-1]


def markdown(entries: Sequence[Entry], limit: int | None) -> str:
    if limit is None:
        return "\n".join(map(block, entries))
    for render in (block, _without_faces):
        if len(kept := _latest_that_fit(entries, render, limit)) == len(entries):
            return "\n".join(kept)
    # The last entry is the result. Before it come as many of the latest ones as fit.
    note = "*({} earlier left out)*\n" if entries[1:] and limit > 80 else ""
    room = limit - len(note.format(len(entries)))
    kept = _latest_that_fit(entries, _without_faces, room) or [_fitted(entries[-1], room)]
    return note.format(len(entries) - len(kept)) + "\n".join(kept)
