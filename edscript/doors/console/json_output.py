"""A run's output as one JSON object, written as the run goes."""

import json
import sys

from edscript.base.errors import Error
from edscript.lang.values.events import Entry, Notice, Said, Shown
from edscript.report.as_json import event_data, value_data


class JsonOutput:
    """The events come first in the object, so that none has to be held."""

    def __init__(self, *, quiet: bool) -> None:
        self.quiet = quiet
        self._encode = json.JSONEncoder().encode
        self._warnings: list[str] = []
        self._opening = '{"events": ['

    def show(self, entry: Entry) -> None:
        if isinstance(entry, Notice):
            self._warnings += [entry.text][: 1_000 - len(self._warnings)]
        elif isinstance(entry, Said) or not (self.quiet or isinstance(entry, Shown)):
            assert not isinstance(entry, Shown)
            sys.stdout.write(self._opening + self._encode(event_data(entry)))
            self._opening = ", "

    def _close(self, fields: dict[str, object]) -> None:
        if self._warnings:
            fields["warnings"] = self._warnings
        sys.stdout.write(f"{self._opening.removeprefix(', ')}], {self._encode(fields)[1:]}\n")

    def finish(self, view: object, seed: int) -> None:
        self._close({"ok": True, "value": value_data(view), "seed": seed})

    def fail(self, error: Error) -> None:
        self._close({"ok": False, "error": error.to_dict()["error"]})
