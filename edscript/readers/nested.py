"""JSON and TOML: one character, a list of them, or an object of them by name."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from edscript.base.errors import Error, Source, shorten
from edscript.base.text import key_span, read_toml
from edscript.earthdawn.sheets.known import KNOWN, NUMBERS
from edscript.readers.draft import Drafts, edition_named, listed
from edscript.readers.labels import field_for
from edscript.readers.stat_fields import read_texts

_GROUPS = frozenset(
    (
        *("attributes", "talents", "skills", "weapons", "spells", "powers", "abilities", "stats", "fields", "steps"),
        *("defense", "defenses", "defence", "defences", "physical_armor", "health", "karma", "combat", "conditions"),
        *("characteristics", "statistics", "ratings", "recovery", "status", "attribute", "attribute_steps", "info"),
    )
)
_PARTIES = ("characters", "party", "character")
_FIGURE_KEYS = ("step", "value")
_OF_A_CREATURE = (NUMBERS | _GROUPS) - {"attack", "damage"}  # a weapon has those two as well
_OWN_KEYS = (KNOWN | _GROUPS) - {"name"}
_SEARCHED = 100_000  # characters, for where the next character begins


class _Object(dict[str, Any]):
    """A JSON object that also keeps a key which came twice."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


class _Entry(NamedTuple):
    label: str
    value: Any
    path: tuple[str, ...]
    is_renamed: bool = False  # a known field, which belongs to something else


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
    if field_for(key) in _GROUPS:
        return False
    if isinstance(value, dict):
        return field_for(key) not in NUMBERS or not any(field_for(each) in _FIGURE_KEYS for each in value)
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _is_one_character(data: dict[str, Any], others: list[str], holders: list[tuple[str, Any]]) -> bool:
    if not holders or any(field_for(key) in _OWN_KEYS for key in others):
        return True
    # A name or a number beside several creatures is the party's own.
    creatures = sum(
        isinstance(value, dict) and not _OF_A_CREATURE.isdisjoint(map(field_for, value)) for _, value in holders
    )
    is_party = creatures > 1 or any(key.lower() in _PARTIES for key, _ in holders)
    return not is_party and any(field_for(key) == "name" or not isinstance(data[key], str) for key in others)


def _characters(source: Source, data: Any, drafts: Drafts) -> Iterator[tuple[str, Any]]:
    """Each with the key that it stands under, if any."""
    if not isinstance(data, dict):
        yield from (("", item) for item in (data if isinstance(data, list) else [data]))
        return
    holders = [(key, value) for key, value in _pairs(data) if _holds_characters(key, value)]
    others = [key for key in data if not _holds_characters(key, data[key])]
    if _is_one_character(data, others, holders):
        yield from [("", data)] if data else []
        return
    for key in others:
        if field_for(key) == "edition" and (edition := edition_named(data[key])):
            drafts.edition = edition
            continue
        drafts.warn(
            f"`{shorten(key)}` belongs to no character, and is left out.", None, partial(key_span, source, [key])
        )
    for key, value in holders:
        if isinstance(value, list):
            yield from (("", item) for item in value)
        elif key.lower() in _PARTIES:
            yield from _characters(source, value, drafts)
        else:
            yield key, value


def _refuse_exports(source: Source, data: object) -> None:
    """These hold a character's choices and not its figures, and their `damage` is damage taken."""
    if not isinstance(data, dict):
        return
    is_older_actor = isinstance(data.get("data"), dict) and "type" in data and "items" in data
    if "StepsVersion" in data:
        program, key = "Second Step", "StepsVersion"
    elif isinstance(data.get("system"), dict) or is_older_actor:
        program, key = "Foundry VTT", "data" if is_older_actor else "system"
    else:
        return
    hint = f"Copy the finished figures from the sheet in {program} into a CSV file or a `character` block."
    raise Error("file", f"This is an export of {program}, which is not read.", hint, key_span(source, [key]))


def _read(source: Source, data: Any, drafts: Drafts) -> None:
    _refuse_exports(source, data)
    text, after = source.text, 0
    for key, character in _characters(source, data, drafts):
        if not isinstance(character, dict):
            hint = 'Write each as an object, such as {"name": "Thag", "dex": 5}.'
            raise Error("file", f"{shorten(repr(character))} is not a character.", hint, source.line_at(after))
        _refuse_exports(source, character)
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
        for label, value, path, is_renamed in _flattened(character, ()):
            where = partial(key_span, source, path, start)
            if is_renamed and field_for(path[-1]) != "name":
                message = f"`{shorten('.'.join(path))}` is read as `{field_for(label)}`, not as the character's own."
                drafts.warn(message, "If it is the character's, move it to the top or under `stats`.", where)
            if _has_objects(value):
                hint = 'Write it as one object of names and numbers: {"Climbing": 8}.'
                drafts.warn(f"`{shorten(label)}` is a list of objects, and is left out{_names(value)}.", hint, where)
            elif value != "":
                draft.add(label, value if isinstance(value, list | str | int | float | None) else str(value), where)
        read_texts(draft, drafts)
        if not draft.title and character is not data and data != [character]:
            drafts.warn("This character has no name, so it takes the file's.", None, partial(source.line_at, start))


def _names(items: list[Any]) -> str:
    pairs = (pair for item in items if isinstance(item, dict) for pair in item.items())
    names = [value for key, value in pairs if key.lower() == "name" and isinstance(value, str)]
    return f": {listed(names)}" if names else ""


def _has_objects(value: object) -> bool:
    return isinstance(value, list) and any(
        _has_objects(item) or not isinstance(item, list | str | int | float | None) for item in value
    )


def _flattened(data: dict[str, Any], path: tuple[str, ...]) -> Iterator[_Entry]:
    for key, value in _pairs(data):
        if isinstance(value, dict):
            yield from _lifted(key, [*_flattened(value, (*path, key))], deep=bool(path))
        else:
            yield _Entry(key, value, (*path, key))


def _lifted(group: str, entries: list[_Entry], *, deep: bool) -> Iterator[_Entry]:
    """`"talents": {"Climbing": 8}` is `climbing`, but `"familiar": {"str": 2}` is `familiar_str`."""
    group, fields = group[:200], {field_for(entry.label) for entry in entries}
    is_group = field_for(group) in _GROUPS
    is_its_own = not is_group and (
        deep or field_for(group) in NUMBERS or "step" in fields or not KNOWN.isdisjoint(fields)
    )
    figure = "step" if "step" in fields else "value" if field_for(group) in NUMBERS else None
    for entry in entries:
        key, field = entry.label[:201], field_for(entry.label)
        joined = (f"{key} {group.removesuffix('s')}", f"{key} {group}", f"{group} {key}")
        if known := next((label for label in joined if field_for(label) in KNOWN and field), None):
            yield entry._replace(label=known)  # `"defense": {"physical": 9}`
        elif field == figure:
            yield entry._replace(label=group)
        elif is_its_own or field == "name":
            is_renamed = entry.is_renamed or (field in KNOWN and not deep)
            yield entry._replace(label=f"{group} {key}", is_renamed=is_renamed)
        else:
            yield entry
