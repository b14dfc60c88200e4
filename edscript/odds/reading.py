"""What reading the tree tells the explorer about a script's variables. Each answer is worked out, and charged, once."""

from collections import Counter

from edscript.runtime.run import Run
from edscript.syntax import tree


class Reading:
    def __init__(self, run: Run) -> None:
        self.run = run
        self._needed: dict[int, list[set[str]] | None] = {}
        self._counters: dict[int, list[str]] = {}

    def _parts(self, node: tree.Node) -> list[tree.Node]:
        parts = [*tree.walk(node)]
        self.run.spend(4 * len(parts))
        return parts

    def needed_after(self, node: tree.Block) -> list[set[str]] | None:
        """For each statement, the names that later ones mention. None where a macro or a table could read any."""
        if id(node) not in self._needed:
            needed: list[set[str]] = [set()]
            for statement in reversed(node.statements):
                parts = self._parts(statement)
                if any(isinstance(part, tree.Macro | tree.Table) for part in parts):
                    needed = []
                    break
                self.run.spend(len(needed[-1]))
                needed.append(needed[-1] | {part.name for part in parts if isinstance(part, tree.Name)})
            self._needed[id(node)] = needed[-2::-1] or None
        return self._needed[id(node)]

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
