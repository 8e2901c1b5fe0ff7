"""Repairing a tree that fails its schema, so that later checks can find its other mistakes in the same run."""

from bisect import insort
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from .layers import lookup
from .schema import Key
from .schema_errors import UNKNOWN, Model, SchemaError, try_validate
from .tree import RuleTree

_PLACEHOLDERS = {"bool_type": False, "string_type": "", "dict_type": {}, "model_type": {}}
_ANY_NUMBER = 1  # also the first try for a missing key, whose next failure tells its type


@dataclass
class Repairs:
    """What `recover` has changed, by the keys of the tree."""

    changes: dict[Key, Any] = field(default_factory=dict)  # None leaves a key out
    unsound: set[Key] = field(default_factory=set)  # entries of which later checks can say nothing
    _gaps: dict[Key, list[int]] = field(default_factory=dict)  # the positions left out of each list, in order
    _with_placeholders: set[Key] = field(default_factory=set)  # the lists that hold a placeholder

    def written(self, key: Key) -> Key:
        """Turn a key of the repaired rules, whose lists may be shorter, into the tree's."""
        found: Key = ()
        for part in key:
            for gap in self._gaps.get(found, ()):
                part += gap <= part  # pyright: ignore - only a list has gaps
            found = (*found, part)
        return found

    def covers(self, key: Key) -> bool:
        """Tell whether what is found at a key of the tree may be caused by a repair."""
        is_within = any(key[:end] in self.changes for end in range(len(key) + 1))
        return is_within or key[:2] in self.unsound or key in self._with_placeholders

    def unchecked(self, tree: RuleTree) -> list[Key]:
        """List the tables and lists whose contents no later check gets to see."""
        lost = [key for key in self.changes if key[:2] not in self.unsound] + sorted(self.unsound)
        lost = [key for key in lost if isinstance(value := lookup(tree.values, key), dict | list) and value]
        return [key for key in lost if not any(key[:end] in self.changes for end in range(len(key)))]

    def change(self, key: Key, value: Any) -> None:
        """Put `value` in place of all that is at `key`."""
        if value is None and isinstance(key[-1], int) and self.changes.get(key, key) is not None:
            insort(self._gaps.setdefault(key[:-1], []), key[-1])
        elif value is not None and isinstance(key[-1], int):
            self._with_placeholders.add(key[:-1])
        self.changes[key] = value


def recover(
    tree: RuleTree, model: type[Model], spare: dict[str, Any], interlocked: Collection[str] = ()
) -> tuple[Model | None, Repairs]:
    """Build what can be built from a tree that `validate` refuses.

    An unknown key is left out, and a placeholder of the right type replaces a bad or missing value. Where that
    fails, the key is left out, and then the table around it, and so on. A whole entry is taken from `spare` if it is
    there. In the `interlocked` families an entry's tables name one another, so one that loses a table is `unsound`.
    """
    repairs = Repairs(unsound=_entries_without_parent(tree))
    tried: set[tuple[Key, type]] = set()
    while True:
        result, failures = try_validate(model, _repaired(tree.values, repairs.changes))
        found = {repairs.written(failure.key): failure for failure in reversed(failures)}
        around = {key[:end] for key in found for end in range(len(key))}  # the other branches of a union fail too
        before = dict(repairs.changes)
        for key, failure in found.items():
            if key not in around:
                key, change = _repair(key, failure, before, tried)
                if failure.kind == UNKNOWN:
                    repairs.change(key, None)
                elif key[1:]:
                    repairs.change(key, change if key[2:] else lookup(spare, key))
                    if len(key) == 2 or (len(key) == 3 and key[0] in interlocked and change in (None, {})):
                        repairs.unsound.add(key[:2])
        if result is not None or _are_same(before, repairs.changes):
            return result, repairs


def _repair(key: Key, failure: SchemaError, changes: dict[Key, Any], tried: set[tuple[Key, type]]) -> tuple[Key, Any]:
    """The least change that has not been tried, and where to make it."""
    if failure.kind == UNKNOWN:
        return key, None
    if changes.get(key, key) is None:  # it turns out to be required
        return key[:-1], None
    placeholder = _PLACEHOLDERS.get(failure.kind, _ANY_NUMBER)
    if key and isinstance(key[-1], int) and placeholder != "":
        # An empty table would be taken for a real item, and the numbers in a list belong together.
        while isinstance(key[-1], int) and failure.kind != "model_type":
            key = key[:-1]
        return key, None
    is_fresh = (key, type(placeholder)) not in tried
    tried.add((key, type(placeholder)))
    return key, placeholder if is_fresh else None


def _are_same(before: dict[Key, Any], after: dict[Key, Any]) -> bool:
    return all(key in before and before[key] is change for key, change in after.items())


def _entries_without_parent(tree: RuleTree) -> set[Key]:
    """The entries that have lost a parent."""
    cut = {(problem.written or ())[-3:-1] for problem in tree.problems if problem.key[-1:] == ("extends",)}
    lineages = ((family, name, line) for family, lines in tree.lineages.items() for name, line in lines.items())
    return {(family, name) for family, name, line in lineages if (family, line[-1]) in cut}


def _repaired(value: Any, changes: dict[Key, Any]) -> Any:
    """A copy of `value` with the changes, which shares all that they leave alone."""
    if () in changes and changes[()] != {}:  # only a blank table can need repairs of its own
        return changes[()]
    value = changes.get((), value)
    if not isinstance(value, dict | list):
        return value
    inner: dict[str | int, dict[Key, Any]] = {}
    for key, change in changes.items():
        if key:
            inner.setdefault(key[0], {})[key[1:]] = change
    items: dict[Any, Any] = dict(value if isinstance(value, dict) else enumerate(value))
    items |= {part: _repaired(items.get(part), within) for part, within in inner.items()}
    items = {part: item for part, item in items.items() if item is not None}
    return items if isinstance(value, dict) else list(items.values())
