"""A private cache for what is slow to work out at every start. Everything works without it."""

import marshal
import os
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, cast

from edscript.version import VERSION

T = TypeVar("T")


def user_folder(variable: str, default: str) -> str:
    """Our folder under an XDG base folder, which Windows users have as LOCALAPPDATA."""
    for name in (variable, "LOCALAPPDATA"):
        # A relative one would leave our files in whatever folder the command runs in.
        if os.path.isabs(base := os.environ.get(name, "")):
            return os.path.join(base, "edscript")
    return os.path.join(os.path.expanduser(default), "edscript")


def cached(name: str, made_from: str, make: Callable[[], T]) -> T:
    """`make()`, kept under `name` for as long as `made_from` and the versions stay the same. Plain data only."""
    folder = user_folder("XDG_CACHE_HOME", "~/.cache")
    if not os.path.isabs(folder):
        return make()
    path = os.path.join(folder, f"{name}.{sys.implementation.cache_tag}")
    key = zlib.crc32(f"{VERSION}\n{made_from}".encode())
    with suppress(OSError), open(path, "rb") as file:
        check, data = file.read(4), file.read()
        if int.from_bytes(check) == zlib.crc32(data, key) and data:
            return cast(T, marshal.loads(data))
    made = make()
    data = marshal.dumps(made)  # type: ignore[arg-type]
    # A torn write fails the checksum, and is then written again.
    with suppress(OSError):
        os.makedirs(folder, mode=0o700, exist_ok=True)
        with open(path, "wb") as file:
            file.write(zlib.crc32(data, key).to_bytes(4) + data)
    return made
