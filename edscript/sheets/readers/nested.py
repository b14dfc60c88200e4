"""JSON and TOML: one character, a list of them, or an object of them by name."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from edscript.errors import Error, Source, shorten
from edscript.sheets.names import KNOWN, field_name
from edscript.sheets.readers.draft import Drafts
from edscript.text import key_span, read_toml

_GROUPS = frozenset(
    (
        *("attributes", "talents", "skills", "weapons", "spells", "powers", "abilities", "stats", "fields", "steps"),
        *("defense", "defenses", "defence", "defences", "physical_armor", "health", "karma", "combat", "conditions"),
    )
)
_SEARCHED = 100_000  # characters, for where the next character begins


class _Object(dict[str, Any]):
    """A JSON object that also keeps a key which came twice."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def _pairs(data: dict[str, Any]) -> list[tuple[str, Any]]:
    return data.pairs if isinstance(data, _Object) else [*data.items()]


def read_json(source: Source, drafts: Drafts) -> None:
    try:
        data = json.loads(source.text, object_pairs_hook=_Object)
    except ValueError as error:
        offset, problem = (
            (error.pos, error.msg) if isinstance(error, json.JSONDecodeError) else (0, "a number is too long")
        )
        hint = "JSON needs straight double quotes, no comments, and no comma before `}` or `]`."
        raise Error("file", f"This is not valid JSON: {problem.lower()}.", hint, (source, offset, offset + 1)) from None
    _read(source, data, drafts)


def read_toml_sheets(source: Source, drafts: Drafts) -> None:
    data = read_toml(source)
    if "extends" in data:
        hint = f'Choose them with `edition "{source.name}"` or `--edition`.'
        raise Error("file", "These are house rules, not characters.", hint, key_span(source, ["extends"]))
    _read(source, data, drafts)


def _holds_characters(key: str, value: object) -> bool:
    if field_name(key[:200]) in _GROUPS:
        return False
    return isinstance(value, dict) or (isinstance(value, list) and bool(value) and isinstance(value[0], dict))


def _characters(source: Source, data: Any, drafts: Drafts) -> Iterator[tuple[str, Any]]:
    """Each with the key that it stands under, if any."""
    if not isinstance(data, dict):
        yield from (("", item) for item in (data if isinstance(data, list) else [data]))
        return
    holders = [(key, value) for key, value in _pairs(data) if _holds_characters(key, value)]
    others = [key for key in data if not _holds_characters(key, data[key])]
    is_flat = any(field_name(key[:200]) in KNOWN | _GROUPS or not isinstance(data[key], str) for key in others)
    if is_flat or not holders:
        yield from [("", data)] if data else []
        return
    for key in others:
        drafts.warn(
            f"`{shorten(key)}` belongs to no character, and is left out.", None, partial(key_span, source, [key])
        )
    for key, value in holders:
        if isinstance(value, list):
            yield from (("", item) for item in value)
        elif key.lower() in ("characters", "party"):
            yield from _characters(source, value, drafts)
        else:
            yield key, value


def _read(source: Source, data: Any, drafts: Drafts) -> None:
    text, after = source.text, 0
    for key, character in _characters(source, data, drafts):
        if not isinstance(character, dict):
            hint = 'Write each as an object, such as {"name": "Thag", "dex": 5}.'
            raise Error("file", f"{shorten(repr(character))} is not a character.", hint, source.line_at(after))
        name = key or next((value for label, value in character.items() if label.lower() == "name"), "")
        found = text.find(name, after, after + _SEARCHED) if name and isinstance(name, str) else -1
        start = (
            after
            if found < 0
            else found
            if key
            else max(after, text.rfind("{", after, found), text.rfind("[[", after, found))
        )
        after = after if found < 0 else found + len(name)
        draft = drafts.begin((source, max(found, start), max(found, start) + 1), key)
        for label, value, path in _flattened(character, ()):
            where = partial(key_span, source, path, start)
            if _has_objects(value):
                hint = 'Write it as one object of names and numbers: {"Climbing": 8}.'
                drafts.warn(f"`{shorten(label)}` is a list of objects, and is left out.", hint, where)
            elif value != "":
                draft.add(label, value if isinstance(value, list | str | int | float | None) else str(value), where)


def _has_objects(value: object) -> bool:
    return isinstance(value, list) and any(
        _has_objects(item) or not isinstance(item, list | str | int | float | None) for item in value
    )


def _flattened(data: dict[str, Any], path: tuple[str, ...]) -> Iterator[tuple[str, Any, tuple[str, ...]]]:
    for key, value in _pairs(data):
        if isinstance(value, dict):
            yield from _flattened(value, (*path, key))
        else:
            yield _label(path[-1], key, deep=len(path) > 1) if path else key, value, (*path, key)


def _label(group: str, key: str, *, deep: bool) -> str:
    """`"defense": {"physical": 9}` is `physical_defense`; `"talents": {"Climbing": 8}` is `climbing`."""
    group, key = group[:200], key[:201]
    for joined in (f"{key} {re.sub('s$', '', group)}", f"{group} {key}"):
        if field_name(joined) in KNOWN:
            return joined
    is_its_own = (deep and field_name(group) not in _GROUPS) or field_name(key) == "name"
    return f"{group} {key}" if is_its_own else key
