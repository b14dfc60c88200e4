"""The page's side of the engine: a request in JSON, and a reply in JSON. It uses edscript's public names alone."""

import gc
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import edscript

# Most of what the engine makes at its start lasts, so looking for garbage as often as usual only slows it.
gc.set_threshold(100_000)

Json = dict[str, Any]
Send = Callable[[str], None]
Progress = Callable[[int, int, edscript.Outcome | None], None]

FOLDER = Path("/game")
# Stop ends a long run, so the gamemaster's own text needs no limit on work. Calls deeper than the default allows
# would overflow JavaScript's stack.
OWN_LIMITS = edscript.Limits(
    source=10_000_000, dice=100_000, list_length=1_000_000, text_length=10_000_000, work=2**62, kept=500_000_000
)
# A player who owns no character, and so sees what the whole table may see.
ONLOOKER = "the players' screen"
PROGRESS_EVERY_SECONDS = 0.25
# With more room, the engine puts what `how deadly` leaves out beside its table, and a chart would hide both.
WIDEST_DANGER = 60

table: edscript.Interpreter
# Suggestions that have been seen to finish a sentence. Checking them all again would hold up each click.
finishing: set[tuple[str, str]] = set()


def put_files(files: dict[str, str]) -> None:
    """Makes the folder hold the game's scripts and house rules, and nothing else."""
    FOLDER.mkdir(exist_ok=True)
    for path in FOLDER.iterdir():
        path.unlink()
    for name, text in files.items():
        (FOLDER / Path(name).name).write_text(text, encoding="utf-8", errors="replace")


def table_from(state: str | None) -> edscript.Interpreter:
    if state is None:
        return edscript.Interpreter(files=FOLDER, limits=OWN_LIMITS)
    return edscript.Interpreter.restore(state, files=FOLDER, limits=OWN_LIMITS)


def problem_of(error: edscript.Error) -> Json:
    names = ("message", "hint", "file", "line", "column", "end_line", "end_column")
    return {name: getattr(error, name) for name in names}


def answer_of(outcome: edscript.Outcome, width: int) -> Json:
    data = outcome.to_dict()
    if isinstance(data["value"], dict) and data["value"].get("type") == "danger":
        width = min(width, WIDEST_DANGER)
    return {
        "value": data["value"],
        "events": data["events"],
        "lines": outcome.lines(width, break_paragraphs=False),
        "markdown": outcome.markdown(),
        "changes": outcome.changes,
    }


def reporter(send: Send, width: int) -> Progress:
    """Tells the page how far a long run has come, and its figures so far if it has any."""
    due = 0.0

    def report(done: int, whole: int, so_far: edscript.Outcome | None) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + PROGRESS_EVERY_SECONDS
            send(json.dumps({"share": done / whole, "soFar": so_far and answer_of(so_far, width)}))

    return report


def view() -> Json:
    """A sheet whose formula fails has no tracker. Play goes on, so that the gamemaster can mend it."""
    edition = table.run("edition").to_dict()["value"]["edition"]
    try:
        # A variable can be called `status`, but none can hide this sentence.
        status, seen = (table.run("show status", player=who).to_dict()["value"] for who in (None, ONLOOKER))
    except edscript.Error as error:
        return {"edition": edition, "problem": problem_of(error)}
    return {"edition": edition, "status": status, "playersStatus": seen}


def played(outcome: edscript.Outcome, source: str, width: int) -> Json:
    return {
        "answer": answer_of(outcome, width),
        "said": edscript.highlight(source),
        "playersLines": outcome.for_players().lines(break_paragraphs=False),
        "state": table.save(),
        "view": view(),
    }


def choices_after(words: str) -> list[str]:
    """The suggestions that finish a sentence, for a menu. `given` is not one, since a number must follow it."""
    found = table.complete(words)
    for each in found:
        if (each.text, each.help) not in finishing and not table.check(words[: each.start] + each.text):
            finishing.add((each.text, each.help))
    return [each.text for each in found if (each.text, each.help) in finishing]


def try_out(request: Json, progress: Progress) -> Json:
    """Runs a script on a copy of the game. A stranger's script gets a bare table, the default limits and no files."""
    copy = table_from(request["state"]) if "state" in request else edscript.Interpreter()
    return answer_of(copy.run(request["source"], progress=progress), request["width"])


def carry_out(request: Json, send: Send, data: Any) -> object:
    global table
    progress = reporter(send, request.get("width", 0))
    if "files" in request:
        put_files(request["files"])
    match request:
        case {"op": "open", "state": state}:
            table = table_from(state)
            return {"state": table.save(), "view": view()}
        case {"op": "run", "source": source, "width": width}:
            return played(table.run(source, progress=progress), source, width)
        case {"op": "load", "name": name, "width": width}:
            return played(table.load(data.to_bytes(), name), "", width)
        case {"op": "ask", "source": source, "width": width}:
            return answer_of(table.run(source), width)
        case {"op": "everyone"}:
            return table.run("show all characters").to_dict()["value"]
        case {"op": "try"}:
            return try_out(request, progress)
        case {"op": "complete", "source": source}:
            return [{"text": each.text, "start": each.start, "help": each.help} for each in table.complete(source)]
        case {"op": "choices", "source": source}:
            return choices_after(source)
        case {"op": "texts", "sources": sources}:
            return [str(table.run(source)) for source in sources]
        case {"op": "preview", "source": source}:
            return table.preview(source)
        case {"op": "check", "source": source}:
            return [problem_of(error) for error in table.check(source)]
        case {"op": "highlight", "source": source}:
            return edscript.highlight(source)
    raise ValueError(f"There is no operation {request['op']!r}.")


def answer(request: str, send: Send, data: Any = None) -> str:
    """Any other exception ends the worker, and the page starts a new one from the last save."""
    try:
        return json.dumps({"result": carry_out(json.loads(request), send, data)})
    except edscript.Error as error:
        return json.dumps({"problem": problem_of(error)})
