"""Tables of named entries that may extend one another, and be patched all at once through `"*"`."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..errors import CHOICES, unknown
from ..words import name_list, shown
from .nodes import Node, Origin, RemovedNode, TableNode
from .patches import EVERY, Patcher, Phase

DEFAULT = "default"
"""The parent of every entry that names none."""
LONGEST_LINEAGE = 32
MOST_ENTRIES = 5_000


@dataclass
class _Entry:
    """An entry's own patches, oldest first. They wait until its parent is complete, and then go on top of it."""

    patches: list[tuple[dict[str, Any], Origin]] = field(default_factory=list)
    extends: tuple[str, Origin] | None = None
    abstract: bool = False
    removal: tuple[Origin, ...] = ()  # of an earlier entry of this name


class Family:
    """Takes one top-level table from each layer in turn, and then resolves its entries."""

    def __init__(self, name: str, patcher: Patcher, families: Mapping[str, "Family"]) -> None:
        self.name = name
        self.origins: list[Origin] = []
        self.lineages: dict[str, tuple[str, ...]] = {}
        self._patcher = patcher
        self._families = families
        self._entries: dict[str, _Entry] = {}
        self._stubs: dict[str, Node] = {}  # a placeholder for each entry, or the gap that it left
        self._resolved: dict[str, Node | None] = {}

    def add(self, table: Any, origin: Origin) -> None:
        """Take in what one layer says about this family."""
        if not self._is_table(table, origin):
            return
        if len((self._stubs.keys() | table.keys()) - {EVERY}) > MOST_ENTRIES:
            self._patcher.report(origin, f"is past the limit of {MOST_ENTRIES:,} entries")
            return
        self.origins.append(origin)
        every = table.get(EVERY, {})
        if not self._is_table(every, origin.at(EVERY)):
            every = {}
        if "remove" in every:
            for name in list(self._entries) or [EVERY]:
                self._remove(name, every, origin.at(EVERY))
            every = {}
        for name, patch in table.items():
            if name != EVERY and self._is_table(patch, origin.at(name)):
                self._add_entry(name, patch, origin.at(name))
        if every:
            self._add_to_all(every, origin.at(EVERY))

    def resolve(self) -> tuple[TableNode, TableNode, TableNode]:
        """Return the concrete entries, the abstract ones that none of those extends, and all the abstract ones."""
        if DEFAULT in self._entries:
            for name, entry in self._entries.items():
                if name != DEFAULT and not entry.extends:
                    entry.extends = DEFAULT, self.origins[0]
        for name in self._entries:
            self.lineages[name] = self._trace(name)
            self._patcher.parents.update((self.name, parent) for parent in self.lineages[name][1:])
        for name in self._entries:
            self._resolve(name)
        nodes = {name: node for name, stub in self._stubs.items() if (node := self._resolved.get(name, stub))}
        abstract = {name for name, entry in self._entries.items() if entry.abstract}
        used = {ancestor for name, lineage in self.lineages.items() if name not in abstract for ancestor in lineage}

        def table(names: Container[str]) -> TableNode:
            return TableNode(tuple(self.origins), {name: node for name, node in nodes.items() if name in names})

        return table(nodes.keys() - abstract), table(abstract - used), table(abstract)

    def _is_table(self, value: Any, origin: Origin) -> bool:
        if not isinstance(value, dict):
            self._patcher.report(origin, f"must be a table, not {shown(value)}")
        return isinstance(value, dict)

    def _add_entry(self, name: str, patch: dict[str, Any], origin: Origin) -> None:
        if "remove" in patch:
            if self._patcher.can_edit(self._stubs, name, patch, origin):
                self._remove(name, patch, origin)
            return
        gap = self._stubs.get(name)
        entry = self._entries.setdefault(name, _Entry(removal=gap.origins if gap else ()))
        self._stubs[name] = TableNode((origin,), {})
        patch = dict(patch)
        parent, abstract = patch.pop("extends", None), patch.pop("abstract", entry.abstract)
        if isinstance(parent, str):
            entry.extends = parent, origin.at("extends")
        elif parent is not None:
            self._drop_parent(name, origin.at("extends"), f"must be the name of one entry, not {shown(parent)}")
        if not isinstance(abstract, bool):
            self._patcher.report(origin.at("abstract"), f"must be true or false, not {shown(abstract)}")
        entry.abstract = bool(abstract)
        entry.patches.append((patch, origin))

    def _add_to_all(self, patch: dict[str, Any], origin: Origin) -> None:
        for name in sorted(patch.keys() & {"extends", "abstract"}):
            self._patcher.report(origin.at(name), "belongs to one entry, and cannot be set for all")
        if not self._entries:
            self._patcher.report(origin, "there is no entry to change")
        patch = {name: value for name, value in patch.items() if name not in ("extends", "abstract")}
        for phase in (Phase.EVERY_VALUE, Phase.EVERY_ARITHMETIC):
            ranked = origin._replace(rank=origin.rank - Phase.NAMED + phase)
            for entry in self._entries.values():
                entry.patches.append((patch, ranked))

    def _remove(self, name: str, patch: dict[str, Any], origin: Origin) -> None:
        gap = self._patcher.remove(self._stubs.get(name), patch, origin)
        if isinstance(gap, RemovedNode):
            self._stubs[name] = gap
            self._entries.pop(name, None)

    def _trace(self, name: str) -> tuple[str, ...]:
        """Follow `extends` upward, and cut the first link that leads nowhere."""
        lineage = [name]
        while link := self._entries[lineage[-1]].extends:
            parent, origin = link
            if message := self._parent_error(lineage, parent):
                self._drop_parent(lineage[-1], origin, message)
            else:
                lineage.append(parent)
        return tuple(lineage)

    def _parent_error(self, lineage: list[str], parent: str) -> str | None:
        if parent in lineage:
            return f"inheritance runs in a circle: {' -> '.join([*lineage[lineage.index(parent) :], parent])}"
        if isinstance(gap := self._stubs.get(parent), RemovedNode):
            return f"{parent!r} was removed at {gap.origins[-1].source()}; set abstract = true to keep it as a parent"
        if parent not in self._entries:
            return self._unknown_parent(parent, sorted(self._entries.keys() - {lineage[-1]}))
        if len(lineage) >= LONGEST_LINEAGE:
            return f"inheritance is past the limit of {LONGEST_LINEAGE} generations"
        return None

    def _unknown_parent(self, parent: str, others: list[str]) -> str:
        owner = next((name for name, family in self._families.items() if parent in family._entries), None)
        if owner is None:
            return unknown("entry", parent, others)
        ending = f".{CHOICES}{name_list(others)}" if others else ""
        return f"{parent!r} is one of the {owner}, and {self.name} extend only {self.name}{ending}"

    def _drop_parent(self, name: str, origin: Origin, message: str) -> None:
        self._patcher.report(origin, message)
        self._patcher.unsettled.add((self.name, name))
        self._entries[name].extends = None

    def _resolve(self, name: str) -> Node | None:
        if name not in self._resolved:
            entry = self._entries[name]
            node = self._resolve(entry.extends[0]) if entry.extends else None
            # An heir's keys may come from its parent, but the heir itself is found where it is declared.
            node = TableNode(entry.removal, node.children if isinstance(node, TableNode) else {})
            for patch, origin in sorted(entry.patches, key=lambda patch: patch[1].rank):
                node = self._patcher.merge(node, patch, origin)
            self._resolved[name] = node
        return self._resolved[name]
