"""The trees of the library's files are kept in the start-up cache, since parsing them takes a tenth of a second."""

import marshal
import os
from typing import Any, cast, get_args

from edscript.base.cache import cached
from edscript.base.errors import Source
from edscript.base.limits import TRUSTED
from edscript.dice.notation import Dice, read_dice
from edscript.lang.syntax import tree
from edscript.lang.syntax.lalr import TABLES
from edscript.lang.syntax.parser import parse
from edscript.lang.syntax.vocabulary import Vocabulary

_KINDS: tuple[Any, ...] = get_args(tree.Node)


def _as_data(part: Any) -> Any:
    """A node becomes a tuple of its kind's number, its start, its end and its parts. Dice become bytes."""
    if isinstance(part, tree.Macro | tree.Definition):
        statements = {"facts": _as_data(tree.facts_of(part)), "all": marshal.dumps(_as_data(part.body.statements))}
        part = part._replace(body=tree.Block(part.body.span, cast(Any, statements)))
    if type(part) in _KINDS:
        return _KINDS.index(type(part)), *part.span[1:], *map(_as_data, part[1:])
    return [*map(_as_data, part)] if type(part) is list else str(part).encode() if type(part) is Dice else part


def kept_tree(source: Source, words: Vocabulary) -> tree.Block:
    def made_from(data: Any) -> Any:
        if type(data) is tuple:
            return _KINDS[data[0]]((source, data[1], data[2]), *map(made_from, data[3:]))
        if type(data) is list:
            return [*map(made_from, data)]
        if type(data) is dict:
            return tree.Unread(made_from(data["facts"]), lambda: made_from(marshal.loads(data["all"])))
        return read_dice(data.decode()) if type(data) is bytes else data

    with os.scandir(os.path.dirname(__file__)) as files:
        parser = sorted((file.name, file.stat().st_mtime_ns) for file in files if file.is_file())
    grammar = len(TABLES.actions), sorted(words.terminals.items()), words.definers, words.spoken
    depends_on = f"{parser} {grammar} {source.text}"
    name = source.name.replace("/", "-")
    block: tree.Block = made_from(cached(name, depends_on, lambda: _as_data(parse(source, TRUSTED, words))))
    return block
