"""What a run reports as it goes."""

from typing import NamedTuple, TypeAlias

from edscript.base.errors import Error
from edscript.lang.values.results import Result, Told


class Turn(NamedTuple):
    names: tuple[str, ...]
    roll: Result


class Initiative(NamedTuple):
    turns: tuple[Turn, ...]
    left_out: tuple[str, ...]
    label: str | None


class Said(NamedTuple):
    view: object


class Shown(NamedTuple):
    """The value of a bare expression. It is printed, but it is no event."""

    view: object


class Notice(NamedTuple):
    """A warning that does not stop the run."""

    warning: Error

    @property
    def text(self) -> str:
        return str(self.warning)


Entry: TypeAlias = Result | Initiative | Told | Said | Shown | Notice


def printed_size(result: Result) -> int:
    size = 70 + 12 * len(result.pool.dice) + len(result.who)
    if result.label or result.notes or result.effects or result.damage:
        size += len(result.label or "") + sum(len(note.text) for note in result.notes)
        size += sum(150 + 2 * len(effect[0]) for effect in result.effects)
        size += printed_size(result.damage) if result.damage else 0
    against, changes = result.against, result.pool.changes
    for _, why in changes + against.changes if against else changes:
        size += 10 + len(why)
    return size + 300 * len(result.answers) + (len(against.whose) if against else 0)
