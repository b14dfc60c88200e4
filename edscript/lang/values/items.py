"""A list. It never changes: adding or replacing an item makes another, which shares nearly all of the first."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

from edscript.base.limits import Budget, exceeded
from edscript.lang.values.sheet import Sheet

if TYPE_CHECKING:
    from edscript.lang.values.kinds import Value

_BITS = 5
_WIDTH = 1 << _BITS
_Node = tuple[Any, ...]


class Items:
    """A tree of tuples, which for a short list is just one tuple.

    `weight` counts everything inside it, since lists may share lists and so be far larger than they look.
    """

    __slots__ = ("_root", "_shift", "depth", "length", "sheets", "weight")
    __match_args__ = ("items",)
    weight: int
    depth: int

    def __init__(self, items: "Iterable[Value]" = (), weight: int | None = None, depth: int = 1) -> None:
        root: _Node = tuple(items)
        self.length = length = len(root)
        if weight is None:
            weight = length
            for item in root:
                if type(item) is Items:
                    weight += item.weight
                    depth = max(depth, item.depth + 1)
                elif type(item) is str:
                    weight += len(item) >> 7
        shift = 0
        while length > _WIDTH << shift:
            root, shift = _chunks(root), shift + _BITS
        self._root = root
        self._shift = shift
        self.weight = weight
        self.depth = depth
        self.sheets: list[Sheet] | None = None  # its characters, once something has asked for them

    @property
    def items(self) -> "tuple[Value, ...]":
        return tuple(self) if self._shift else self._root

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> "Iterator[Value]":
        items = iter(self._root)
        for _ in range(0, self._shift, _BITS):
            items = chain.from_iterable(items)
        return items

    def __getitem__(self, offset: int) -> "Value":
        node: Any = self._root
        if not self._shift:
            return node[offset]  # type: ignore[no-any-return]
        for shift in range(self._shift, -1, -_BITS):
            node = node[offset >> shift & _WIDTH - 1]
        return node  # type: ignore[no-any-return]

    def with_item(self, offset: int, item: "Value") -> "Items":
        """With the item in place of the one at that offset, or added if the offset is the length."""
        old, new = Items([self[offset]] if offset < self.length else []), Items([item])
        root, shift = self._root, self._shift
        if offset == _WIDTH << shift:
            root, shift = (root,), shift + _BITS
        made = Items((), self.weight - old.weight + new.weight, max(self.depth, new.depth))
        made._root, made._shift, made.length = _put(root, shift, offset, item), shift, max(self.length, offset + 1)
        if new.depth < old.depth == self.depth and not any(
            type(each) is Items and each.depth + 1 == self.depth for each in made
        ):
            return Items(made)  # its deepest item is gone
        return made


def _chunks(node: _Node) -> _Node:
    return tuple([node[at : at + _WIDTH] for at in range(0, len(node), _WIDTH)])


def _put(node: _Node, shift: int, offset: int, item: object) -> _Node:
    at = offset >> shift & _WIDTH - 1
    if shift:
        item = _put(node[at] if at < len(node) else (), shift - _BITS, offset, item)
    return (*node[:at], item, *node[at + 1 :])


def checked_list(budget: Budget, made: Items, work: int | None = None) -> Items:
    """A new list, once it is known to be within the limits."""
    limits = budget.limits
    if made.length > limits.list_length or made.weight > 10 * limits.list_length:
        raise exceeded(limits, "list_length")
    if made.depth > limits.nesting:
        raise exceeded(limits, "nesting")
    budget.spend(5 + made.length // 4 if work is None else work)
    return made
