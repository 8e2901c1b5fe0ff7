"""The merged rules, with the files and lines that each value comes from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from .layers import lookup
from .nodes import Node, Origin, RemovedNode, TableNode, ValueNode
from .patches import Phase
from .problems import Problem, RulesError, Source
from .schema import Key


@dataclass(frozen=True, eq=False)
class RuleTree:
    """What `merge` returns."""

    root: TableNode
    templates: TableNode  # abstract entries with no concrete heir: not among the values, but checked all the same
    parents: TableNode  # all the abstract entries
    lineages: dict[str, dict[str, tuple[str, ...]]]
    problems: tuple[Problem, ...]
    unsettled: frozenset[Key]  # tables that lack keys because of those problems

    @cached_property
    def values(self) -> dict[str, Any]:
        """The rules as plain tables, with everything inherited, removed and computed."""
        return self.root.result()

    def origins(self, key: Key) -> list[Origin]:
        """List each edit that set or changed `key`, oldest first; none if there is no such key."""
        node, rest = self._find(key)
        if isinstance(node, ValueNode) and rest and lookup(node.start, rest) is not None:
            return [node.origins[-1].at(*rest)]
        return [] if rest or isinstance(node, RemovedNode) else list(node.origins)

    def problem(self, key: Key, message: str) -> Problem:
        """Place a message at the newest source of `key`, or of the nearest table around it."""
        node, rest = self._find(key)
        if not node.origins:
            return Problem("", None, key, message)
        origin = node.origins[0 if node is self.root else -1]  # a mod is not to blame for what the base lacks
        if isinstance(node, RemovedNode):
            return origin.problem(message, key)
        return origin.at(*rest).problem(message, key)

    def rank(self, key: Key) -> int:
        """Return when `key`, or the nearest table around it, was last edited. A later edit has a higher rank."""
        node, _ = self._find(key)
        return node.origins[-1].rank if node.origins else 0

    def latest(self, keys: Iterable[Key]) -> Key:
        """Pick the key that was last set or removed; of equals, the first."""
        return max(keys, key=lambda key: (bool(self.origins(key) or self.removed(key)), self.rank(key)))

    def is_modded(self, key: Key) -> bool:
        """Tell whether `key` was last edited by any layer but the first."""
        return self.rank(key) >= len(Phase)

    def older_siblings(self, *entry: str | int) -> list[str]:
        """List the tables beside an entry, at any depth, that earlier layers had made by the time it was declared."""
        table, rest = _descend(self.root, entry[:-1])
        entries = table.children if isinstance(table, TableNode) and not rest else {}
        declared = {other: node.origins[0].rank for other, node in entries.items() if isinstance(node, TableNode)}
        return [other for other, rank in declared.items() if rank < declared.get(str(entry[-1]), 0)]

    def overridden(self) -> Iterator[tuple[Origin, list[str]]]:
        """Find each edit that a mod makes to an abstract entry and that all its heirs replace, with those heirs."""
        for family, lineages in self.lineages.items():
            for name in _children(self.parents, family):
                concrete = _children(self.root, family)
                heirs = [heir for heir, lineage in lineages.items() if name in lineage and heir in concrete]
                for key, origin in _edits(_children(self.parents, family)[name], ()):
                    if heirs and origin.rank >= len(Phase) and origin.key[:2] == (family, name):
                        nodes = (_descend(concrete[heir], key)[0] for heir in heirs)
                        if not any(origin == live for node in nodes for _, live in _edits(node, ())):
                            yield origin, heirs

    def removed(self, key: Key) -> Source | None:
        """Say where `key`, or a table around it, was removed."""
        node, _ = self._find(key)
        return node.origins[-1].source() if isinstance(node, RemovedNode) else None

    def removed_from_parent(self, key: Key) -> Source | None:
        """Say where the table at `key` was removed from an ancestor of its entry."""
        ancestors = self.lineage(*map(str, key[:2]))[1:] if key[2:] else ()
        nodes = (_descend(top, (key[0], name, *key[2:]))[0] for name in ancestors for top in (self.root, self.parents))
        return next((node.origins[-1].source() for node in nodes if isinstance(node, RemovedNode)), None)

    def removals(self, family: str) -> dict[str, Source]:
        """Say where each removed entry of a family was removed."""
        entries = _children(self.root, family)
        return {name: node.origins[-1].source() for name, node in entries.items() if isinstance(node, RemovedNode)}

    def removed_earlier(self, key: Key) -> Source | None:
        """Say where the table at `key` was removed, if a later layer has begun it anew."""
        node, rest = self._find(key)
        removals = [origin for origin in node.origins if origin.key[-1:] == ("remove",)]
        return removals[-1].source() if removals and not rest else None

    def lineage(self, family: str, name: str) -> tuple[str, ...]:
        """Return an entry's name and then those of its ancestors, nearest first."""
        return self.lineages.get(family, {}).get(name, (name,))

    def file(self, key: Key) -> Path:
        """Find the file that the string at `key` names, relative to the TOML file that set it and inside its mod."""
        node, rest = self._find(key)
        name = lookup(node.start, rest) if isinstance(node, ValueNode) else None
        if not isinstance(name, str):
            raise RulesError([self.problem(key, "must be the name of a file")])
        origin = node.origins[-1]
        document = origin.layer.document(origin.key)
        try:
            path = (document.folder / name).resolve()
            if not path.is_relative_to(document.root):
                message = f"{name!r} is outside this mod's folder, {document.root}; move the file into it"
            elif not path.is_file():
                message = f"there is no file {name!r} in {document.folder}"
            else:
                return path
        except (OSError, ValueError, RuntimeError) as error:  # too long a name, a null character, a loop of links
            message = f"{name!r} cannot be opened: {error}"
        raise RulesError([self.problem(key, message)])

    def mod_folder(self, key: Key) -> Path:
        """Return the folder of the mod that set `key` last, which its files may not leave."""
        origin = self.origins(key)[-1]
        return origin.layer.document(origin.key).root

    def _find(self, key: Key) -> tuple[Node, Key]:
        """Return the deepest node on the way to `key`, and the part of the key that is left."""
        return min(_descend(self.root, key), _descend(self.templates, key), key=lambda found: len(found[1]))


def _children(root: TableNode, family: str) -> dict[str, Node]:
    table = root.children.get(family)
    return table.children if isinstance(table, TableNode) else {}


def _edits(node: Node, key: Key) -> Iterator[tuple[Key, Origin]]:
    if isinstance(node, ValueNode):
        yield from ((key, origin) for origin in node.live)
    elif isinstance(node, TableNode):
        for name, child in node.children.items():
            yield from _edits(child, (*key, name))


def _descend(node: Node, key: Key) -> tuple[Node, Key]:
    while key and isinstance(node, TableNode) and key[0] in node.children:
        node, key = node.children[str(key[0])], key[1:]
    return node, key
