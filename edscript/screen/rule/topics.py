"""The written `rule` entries, as data. `editions/data/topics/README.md` describes their keys."""

from functools import cache
from typing import Any

from edscript.base.cache import cached
from edscript.base.text import read_toml
from edscript.earthdawn.editions.edition import data_file

Topic = dict[str, Any]
SUBJECTS = ("dice", "characters", "combat", "options", "situations", "health", "hazards", "magic", "gear", "campaign")


@cache
def topic_file(name: str) -> dict[str, Topic]:
    source = data_file(f"topics/{name}")
    return cached(f"topics-{name}", source.text, lambda: read_toml(source))


@cache
def written_topics() -> dict[str, Topic]:
    return {name: topic for subject in SUBJECTS for name, topic in topic_file(subject).items()}
