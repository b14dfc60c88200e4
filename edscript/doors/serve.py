"""`edscript serve`: one JSON request a line, one answer a line."""

import json
import sys
from collections.abc import Iterator
from typing import Any, NoReturn

from edscript.base.errors import Error, shorten, suggest
from edscript.base.limits import DEFAULT
from edscript.base.text import series
from edscript.doors.console.faults import as_error
from edscript.doors.python.entry import Interpreter, evaluate
from edscript.doors.python.outcome import Outcome
from edscript.earthdawn.editions.reading import built_in, choose_edition
from edscript.table.kept import kept_bytes

LONGEST_LINE = 1_000_000  # bytes
MOST_CONTEXTS = 1_000
MOST_KEPT = 200_000_000  # bytes, in all contexts together
_LONGEST_CONTEXT = 200
_FIELDS: dict[str, tuple[tuple[type, ...], str]] = {
    "source": ((str,), "a text"),
    "bindings": ((dict,), "an object"),
    "seed": ((int,), "a whole number"),
    "edition": ((str,), "a text"),
    "context": ((str, int), "a text or a number"),
}
_SHAPE = 'A request is one line such as {"id": 1, "source": "roll step 8"}.'


def _lines() -> Iterator[bytes | None]:
    """Each line, or None for one that is too long to hold."""
    read = sys.stdin.buffer.readline
    while line := read(LONGEST_LINE + 1):
        if len(line) <= LONGEST_LINE:
            yield line
            continue
        while line and not line.endswith(b"\n"):
            line = read(LONGEST_LINE)
        yield None


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


def _parse(line: bytes | None) -> dict[str, Any]:
    if line is None:
        raise Error("limit", f"The line is longer than {LONGEST_LINE:,} bytes.", "Send a shorter request.")
    try:
        request: dict[str, Any] = json.loads(line.decode("utf-8-sig"), parse_constant=_refuse)
        # The id is sent back, so it must be something that can be written again.
        json.dumps([[request.get("id")]], allow_nan=False)
    except (ValueError, RecursionError, AttributeError):
        raise Error("syntax", "The line is not a JSON object.", _SHAPE) from None
    return request


def _check(request: dict[str, Any]) -> None:
    for key, value in request.items():
        if key not in _FIELDS and key != "id":
            hint = suggest(key, _FIELDS, f"The fields are {series(['id', *_FIELDS])}.")
            raise Error("name", f"A request has no field `{shorten(key)}`.", hint)
        if key != "id" and value is not None and type(value) not in _FIELDS[key][0]:
            raise Error("type", f"`{key}` must be {_FIELDS[key][1]}.", _SHAPE)
    if request.get("source") is None:
        raise Error("type", "The request has no `source`.", _SHAPE)
    if len(str(request.get("context"))) > _LONGEST_CONTEXT:
        raise Error("limit", f"A context's name is at most {_LONGEST_CONTEXT} characters.", "Use a shorter one.")


class Server:
    """When there are too many contexts, or they hold too much, the one unused for longest is forgotten."""

    def __init__(self, edition: str) -> None:
        self.edition = edition
        self.contexts: dict[str | int, Interpreter] = {}

    def answer(self, line: bytes | None) -> dict[str, Any]:
        request: dict[str, Any] = {}
        try:
            request = _parse(line)
            _check(request)
            answer = self._run(request)
        except Exception as error:
            answer = as_error(error).to_dict()
        return {"id": request.get("id"), **answer}

    def _run(self, request: dict[str, Any]) -> dict[str, Any]:
        source, bindings, seed, context = map(request.get, ("source", "bindings", "seed", "context"))
        assert isinstance(source, str)
        # A request may only name a built-in edition, never a file.
        edition = built_in(request["edition"]) if request.get("edition") is not None else None
        if context is None:
            return evaluate(source, bindings, seed=seed, edition=edition.origin if edition else self.edition).to_dict()
        interpreter = self.contexts.pop(context, None) or Interpreter(edition=self.edition)
        self.contexts[context] = interpreter
        try:
            return interpreter._run(source, bindings, seed, None, edition, Outcome.to_dict)
        finally:
            self._make_room()

    def _make_room(self) -> None:
        contexts = self.contexts
        if sum(each._kept for each in contexts.values()) > MOST_KEPT:
            for each in contexts.values():
                each._kept = kept_bytes(each._session.top, each._session.play)
            while sum(each._kept for each in contexts.values()) > MOST_KEPT * 0.8:
                del contexts[next(iter(contexts))]
        if len(contexts) > MOST_CONTEXTS:
            del contexts[next(iter(contexts))]


def serve(edition: str) -> None:
    choose_edition(edition, DEFAULT)  # a mistake in it ends the server now, and not each request
    server = Server(edition)
    for line in _lines():
        if line is None or line.strip():
            sys.stdout.write(json.dumps(server.answer(line), default=str) + "\n")
            sys.stdout.flush()
