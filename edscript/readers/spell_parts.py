"""A spell as a file words it, and the labels of its parts in English and German."""

from dataclasses import dataclass, field

from edscript.base.errors import Span

_LABELS = {
    "circle": ("circle", "spell circle", "kreis"),
    "discipline": ("discipline", "disziplin"),
    "threads": ("threads", "thread", "number of threads", "fäden", "faeden"),
    "weaving": ("weaving", "weaving difficulty", "weave", "weave difficulty", "webschwierigkeit", "weben"),
    "reattuning": ("reattuning", "reattuning difficulty", "reattunement", "reattune"),
    "casting": ("casting", "casting difficulty", "cast difficulty", "wirkschwierigkeit", "zauberschwierigkeit"),
    "range": ("range", "reichweite"),
    "duration": ("duration", "wirkungsdauer", "dauer"),
    "area": ("area", "area of effect", "effect area", "wirkungsbereich"),
    "effect": ("effect", "wirkung"),
    "keywords": ("keywords",),
    "successes": ("success levels", "success level", "extra successes", "zusätzliche erfolge", "erfolgsgrade"),
    "extra_threads": ("extra threads", "extra thread", "additional threads", "zusätzliche fäden"),
    "description": ("description", "beschreibung"),
    "name": ("name", "spell", "spell name", "zauber"),
}
LABELS = [label for labels in _LABELS.values() for label in labels]
_PARTS = {label.replace(" ", ""): part for part, labels in _LABELS.items() for label in labels}


@dataclass
class WrittenSpell:
    title: str
    span: Span
    parts: dict[str, str] = field(default_factory=dict)
    lacks_extras: bool = False  # its edition has extra successes and threads, but its format does not keep them


def part_for(label: str) -> str | None:
    return _PARTS.get("".join(filter(str.isalpha, label[:40].lower())))


def is_spell(parts: dict[str, str]) -> bool:
    """A magician's sheet has `Weaving` and `Casting` too, so those two are not enough."""
    if "threads" in parts:
        return not parts.keys().isdisjoint(("weaving", "casting", "effect"))
    return "weaving" in parts and "casting" in parts and ("range" in parts or "duration" in parts)
