"""Reading the built-in editions and house rules."""

import os
from collections.abc import Iterator
from functools import cache
from typing import Any

from edscript.base.cache import cached
from edscript.base.errors import Error, Source, shorten
from edscript.base.limits import Limits
from edscript.base.text import key_span, read_toml, series
from edscript.earthdawn.editions.edition import Edition, Settings, data_file
from edscript.earthdawn.editions.schema import BUILT_IN, flatten, misfits
from edscript.lang.interp.files import Files


def built_in(name: str) -> Edition:
    if name.lower() not in BUILT_IN:
        hint = f'The editions are {series(list(BUILT_IN))}. House rules are a file: `edition "house.toml"`.'
        raise Error("value", f"There is no edition `{shorten(name)}`.", hint)
    return _built_in(name.lower())


@cache
def _built_in(name: str) -> Edition:
    source = data_file(name)
    return Edition(_merge(flatten(cached(f"edition-{name}", source.text, lambda: read_toml(source)))), name)


def mistakes(data: dict[str, Any], source: Source) -> Iterator[Error]:
    extends = data.get("extends")
    return misfits(data, source, lambda table: dict(built_in(str(extends)).table(table)) if extends in BUILT_IN else {})


def house_rules(source: Source) -> Edition:
    data = read_toml(source)
    for mistake in mistakes(data, source):
        raise mistake
    own = flatten(data)
    title = own.get("name") or os.path.basename(source.name)
    own["name"] = f"{title}, on {own['extends']}"
    settings = _merge(own)
    start, back = settings["continuation.from"], settings["continuation.back"]
    if back >= start or any(f"steps.{step}" not in settings for step in range(1, start)):
        hint = "`back` must be less than `from`, and every step below `from` needs a row under [steps]."
        raise Error(
            "file", "`continuation` needs steps that the table lacks.", hint, key_span(source, ["continuation"])
        )
    return Edition(settings, os.path.abspath(source.path or source.name), frozenset(own))


def _merge(own: Settings) -> Settings:
    settings = dict(_built_in(own["extends"]).settings) if "extends" in own else {}
    if "levels.same_as" in own:
        other = _built_in(own["levels.same_as"]).settings
        settings = {key: value for key, value in settings.items() if not key.startswith("levels.")}
        settings |= {key: value for key, value in other.items() if key.startswith("levels.")}
    if any(key.startswith("continuation.") for key in own):
        start = own.get("continuation.from") or settings["continuation.from"]
        settings = {key: row for key, row in settings.items() if not key.startswith("steps.") or int(key[6:]) < start}
        rows = settings | own
        settings["continuation.table"] = {step: rows.get(f"steps.{step}") for step in range(1, start)}
    return settings | own


def doubtful_rows(edition: Edition, source: Source) -> Iterator[Error]:
    """Rows of a house step table that look like slips: a mean far from the step, or the dice of another row."""
    own = sorted(int(key[6:]) for key in edition.own_keys if key.startswith("steps."))
    steps_with: dict[object, list[int]] = {}
    for step in range(1, max([100, *own]) + 30):
        steps_with.setdefault(edition.dice(step), []).append(step)
    for step in own:
        dice, span = edition.dice(step), key_span(source, ["steps", str(step)])
        hint = f"{edition.settings['extends']} has {built_in(edition.settings['extends']).dice(step)}."
        if abs(dice.mean - step) > 1:
            yield Error("value", f"Step {step} is {dice}, whose mean is {dice.mean:.2f}.", hint, span)
        if others := [str(other) for other in steps_with[dice] if other != step]:
            yield Error("value", f"Step {step} is {dice}, the same as step {series(others[:5])}.", hint, span)


def is_file_name(words: str) -> bool:
    return any(mark in words for mark in "./\\")


def choose_edition(name: str, limits: Limits) -> Edition:
    """An edition that the host or the command line names, so a file may be anywhere."""
    return house_rules(Files().read(name, None, limits)) if is_file_name(name) else built_in(name)
