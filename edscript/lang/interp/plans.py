"""A compiled block in its parts, for whoever takes it one step at a time."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from edscript.lang.syntax import tree
from edscript.lang.values.definitions import Code


class Plan(NamedTuple):
    node: tree.Block
    codes: Sequence[Code]  # for each statement
    declares: bool  # whether it needs a scope of its own
    forks: Mapping[int, tuple[Sequence[Code], Sequence["Plan"]]]  # the conditions and branches of each `if`, by place
