"""What reading the tree tells the explorer about a script's variables. Each answer is worked out, and charged, once."""

from collections import Counter
from typing import NamedTuple, cast

from edscript.lang.interp.run import Run
from edscript.lang.syntax import tree
from edscript.lang.values.items import Items
from edscript.lang.values.sheet import Sheet


class Needed(NamedTuple):
    """The names that some statements mention."""

    names: frozenset[str] = frozenset()
    speaks: bool = False  # then `ash hound` may mean `ash_hound`, and `ork 2` anyone in a list

    def covers(self, name: str, value: object) -> bool:
        return name in self.names or (self.speaks and ("_" in name or isinstance(value, Sheet | Items)))


class Foresight:
    def __init__(self, run: Run) -> None:
        self.run = run
        self._needed: dict[int, list[Needed] | None] = {}
        self._rolls: dict[int, bool] = {}
        self._counters: dict[int, list[str]] = {}

    def _parts(self, node: tree.Node) -> list[tree.Node]:
        parts = [*tree.walk(node)]
        self.run.spend(4 * len(parts))
        return parts

    def needed_from(self, node: tree.Block) -> list[Needed] | None:
        """For each place, the names that the statements from there on mention. None where a macro could read any."""
        if id(node) not in self._needed:
            needed: list[Needed] = [Needed()]
            for statement in reversed(node.statements):
                parts = self._parts(statement)
                if any(isinstance(part, tree.Macro | tree.Table | tree.Definition) for part in parts):
                    needed = []
                    break
                self.run.spend(len(needed[-1].names))
                names = {part.name for part in parts if isinstance(part, tree.Name)}
                speaks = any(isinstance(part, tree.Sentence | tree.Spoken) for part in parts)
                speaks = speaks or needed[-1].speaks or any(name[-1].isdigit() for name in names)
                needed.append(Needed(needed[-1].names | names, speaks))
            self._needed[id(node)] = needed[::-1] or None
        return self._needed[id(node)]

    def rolls_in_a_branch(self, node: tree.Node) -> bool:
        """Whether it pays to let states merge between this `if`'s conditions and its branch."""
        if id(node) not in self._rolls:
            parts = (part for each in cast(tree.Choice, node).blocks for part in self._parts(each))
            self._rolls[id(node)] = any(isinstance(part, tree.Order | tree.Sentence) for part in parts)
        return self._rolls[id(node)]

    def counters(self, node: tree.Loop) -> list[str]:
        """The names that a loop mentions only to add to them, as in `rounds += 1`. Adding a roll is cheaper still."""
        if id(node) not in self._counters:
            mentions: Counter[str] = Counter()
            additions: Counter[str] = Counter()
            for part in self._parts(node):
                if isinstance(part, tree.Name):
                    mentions[part.name] += 1
                elif isinstance(part, tree.Assign) and part.sign and isinstance(part.target, tree.Name):
                    additions[part.target.name] += not isinstance(part.value, tree.Order)
            self._counters[id(node)] = [name for name, times in additions.items() if times == mentions[name]]
        return self._counters[id(node)]
