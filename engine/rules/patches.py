"""Laying one table over another: deep merge, `remove`, `add` and `multiply`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from operator import attrgetter
from typing import Any

from ..errors import CHOICES, guess
from ..words import name_list, shown
from .nodes import ArithmeticStep, Node, Origin, RemovedNode, TableNode, ValueNode, is_number
from .problems import Problem, dotted
from .schema import Key

EVERY = "*"
_OPERATIONS = {"add", "multiply"}
_BY_RANK = attrgetter("rank")


class Phase(IntEnum):
    """The order within a layer: a named entry overrules the values given to `"*"`, and takes its arithmetic."""

    EVERY_VALUE = 0
    NAMED = 1
    EVERY_ARITHMETIC = 2

    def rank(self, layer_number: int) -> int:
        """Return this phase's place among those of all layers."""
        return layer_number * len(Phase) + self


@dataclass
class Patcher:
    """Applies patches, and keeps note of those that cannot apply."""

    opaque: Iterable[Key]
    amounts: Mapping[Key, str]
    problems: list[Problem] = field(default_factory=list)
    unsettled: set[Key] = field(default_factory=set)  # what is missing under these keys has been explained already
    parents: set[Key] = field(default_factory=set)  # the entries that others extend
    _reached: dict[Origin, bool] = field(default_factory=dict)  # whether each edit under "*" has found a target

    def apply(self, node: Node | None, patch: Any, origin: Origin) -> Node | None:
        """Return `node` as `patch` leaves it."""
        phase = origin.rank % len(Phase)
        kind = self._edit_kind(patch, origin.key)
        plain = self.amounts.get((*origin.key[:1], EVERY, *origin.key[2:]))
        if plain and kind == "merge" and isinstance(node, ValueNode) and is_number(node.start):
            return self._merge_into_number(node, plain, patch, origin)
        if plain and kind == "compute" and isinstance(node, TableNode) and phase != Phase.EVERY_VALUE:
            return self._compute_amounts(node, plain, patch, origin)
        if kind == "merge":
            return self.merge(node, patch, origin)
        if phase != Phase.NAMED:
            if (kind == "compute") != (phase == Phase.EVERY_ARITHMETIC):
                return node
            if kind != "set" and not self._reaches(node, kind, origin):
                return node
            if node and node.origins[-1].rank >= origin.rank:  # inherited from a parent that had this patch too
                return node
        if kind == "remove":
            return self.remove(node, patch, origin)
        if kind == "compute":
            return self._compute(node, patch, origin)
        return ValueNode(_replaced_origins(node, origin), patch, (origin,))

    def merge(self, node: Node | None, patch: dict[str, Any], origin: Origin) -> Node | None:
        """Apply each key of `patch` to the table `node`."""
        before = node.children if isinstance(node, TableNode) else {}
        children = dict(before)
        for name, value in patch.items():
            place = origin.at(name)
            if self.can_edit(before, name, value, place) and (child := self.apply(before.get(name), value, place)):
                children[name] = child
        phase = origin.rank % len(Phase)
        if isinstance(node, TableNode):
            return TableNode(_extended_origins(node, origin) if phase == Phase.NAMED else node.origins, children)
        if children or (not patch and phase != Phase.EVERY_ARITHMETIC):
            return TableNode(_replaced_origins(node, origin), children)
        return node  # every edit was skipped or refused, so none may leave an empty table behind

    def remove(self, node: Node | None, patch: dict[str, Any], origin: Origin) -> Node | None:
        """Apply `remove = true`. Two mods may well remove the same thing."""
        if patch["remove"] is not True:
            self.report(origin.at("remove"), f"must be true, not {shown(patch['remove'])}; or leave it out")
            return node
        if others := [name for name in patch if name != "remove"]:
            self.report(origin.at("remove"), f"the keys beside it would have no effect: {', '.join(others)}")
        if node is None:
            self.report(origin, "there is nothing here to remove")
            return None
        return RemovedNode((origin.at("remove"),))

    def report(self, origin: Origin, message: str) -> None:
        """Note a problem with the edit at `origin`."""
        self.problems.append(origin.problem(message))

    def report_unreached(self) -> None:
        """Note each edit under `"*"` that all entries skipped."""
        for origin, reached in self._reached.items():
            if not reached:
                self.report(origin, "no entry has such a value to change")

    def can_edit(self, known: dict[str, Node], name: str, patch: Any, origin: Origin) -> bool:
        """Refuse to remove or compute a name that is not `known`, and offer those that are."""
        kind = self._edit_kind(patch, origin.key)
        if name in known or kind in ("set", "merge") or origin.rank % len(Phase) != Phase.NAMED:
            return True
        names = sorted(other for other, node in known.items() if not isinstance(node, RemovedNode))
        if origin.key[:2] in self.parents:
            advice = f"; to reach its heirs' own, write this under {dotted((origin.key[0], EVERY))}."
        else:
            advice = "." if kind == "remove" else f"; give it a plain one, as in {dotted((name,))} = 2."
        purpose = "remove" if kind == "remove" else "do arithmetic on"
        found = f"there is nothing to {purpose}: {name!r} has no value here{guess(name, names) or advice}"
        self.report(origin, f"{found}{CHOICES}{name_list(names)}" if names else found.removesuffix("."))
        self.unsettled.add(origin.key[:-1])
        return False

    def _edit_kind(self, patch: Any, key: Key) -> str:
        kind = edit_kind(patch)
        if kind in ("remove", "compute") and any(_starts_with(key, pattern) for pattern in self.opaque):
            return "merge"
        return kind

    def _compute(self, node: Node | None, patch: dict[str, Any], origin: Origin) -> Node | None:
        (operation, operand), *others = patch.items()
        if others:
            self.report(origin, "give either add or multiply, not both")
        elif not is_number(operand):
            self.report(origin.at(operation), f"must be a finite number, not {shown(operand)}")
        elif isinstance(node, ValueNode) and is_number(node.start):
            steps = sorted([*node.steps, ArithmeticStep(origin.rank, operation, operand)], key=_BY_RANK)
            return ValueNode(_extended_origins(node, origin), node.start, (*node.live, origin), tuple(steps))
        elif isinstance(node, RemovedNode):
            self.report(origin, f"{operation} needs a number, and this was removed at {node.origins[-1].source()}")
        else:
            self.report(origin, f"{operation} needs a number, and this is {shown(node and node.result())}")
        return node

    def _merge_into_number(self, node: ValueNode, plain: str, patch: dict[str, Any], origin: Origin) -> Node | None:
        """The number becomes one amount of a table, unless the patch changes nothing."""
        merged = self.merge(TableNode((), {plain: node}), patch, origin)
        if not isinstance(merged, TableNode) or merged.children == {plain: node}:
            return node
        return TableNode(_replaced_origins(node, origin), merged.children)

    def _compute_amounts(self, node: TableNode, plain: str, patch: dict[str, Any], origin: Origin) -> Node:
        """`multiply` scales every amount, and `add` goes to the one that a plain number stands for."""
        children = dict(node.children)
        names = [name for name, child in children.items() if isinstance(child, ValueNode)]
        if "multiply" not in patch:
            if plain not in names:
                children[plain] = ValueNode(node.origins[:1], 0, ())
            names = [plain]
        for name in names:
            children[name] = self.apply(children[name], patch, origin) or children[name]
        return TableNode(_extended_origins(node, origin) if origin.key[1] != EVERY else node.origins, children)

    def _reaches(self, node: Node | None, kind: str, origin: Origin) -> bool:
        reached = node is not None if kind == "remove" else isinstance(node, ValueNode) and is_number(node.start)
        self._reached[origin] = reached or self._reached.get(origin, False)
        return reached


def edit_kind(patch: Any) -> str:
    """Tell what a written value does: "set", "remove", "compute" or "merge"."""
    if not isinstance(patch, dict):
        return "set"
    if not isinstance(patch.get("remove", patch), dict):
        return "remove"
    computes = patch and patch.keys() <= _OPERATIONS and not any(isinstance(v, dict) for v in patch.values())
    return "compute" if computes else "merge"


def _replaced_origins(node: Node | None, origin: Origin) -> tuple[Origin, ...]:
    """The history of a value that replaces `node`. What later layers did to a parent's value is no part of it."""
    return (*(earlier for earlier in node.origins if earlier.rank <= origin.rank), origin) if node else (origin,)


def _extended_origins(node: Node, origin: Origin) -> tuple[Origin, ...]:
    return tuple(sorted([*node.origins, origin], key=_BY_RANK))


def _starts_with(key: Key, pattern: Key) -> bool:
    return len(key) >= len(pattern) and all(wanted in (EVERY, part) for part, wanted in zip(key, pattern, strict=False))
