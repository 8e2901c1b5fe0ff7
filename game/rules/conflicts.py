"""Warnings for two mods that define one name or set one key, unless the later one builds on the earlier."""

import filecmp
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from ...engine.rules import Key, Problem, RulesError, merge
from ...engine.rules.layers import leaves, lookup, nested
from ...engine.rules.patches import EVERY, edit_kind
from ...engine.words import shown
from .mods import FILE_KEYS, Mod
from .sources import LayerStack, Sources


class _ModEdit(NamedTuple):
    """What one mod has written at some key."""

    mod: Mod
    value: Any


class ConflictFinder:
    """`check` raises the errors in some rules. It tells whether a mod's table is whole, or only changes another's."""

    def __init__(self, sources: Sources, check: Callable[[Sources], object]) -> None:
        self._sources, self._check = sources, check
        self._errors_alone = cache(self._find_errors_alone)

    def warnings(self) -> Iterator[Problem]:
        return self._compare((), [_ModEdit(mod, mod.layer.values) for mod in self._sources.stack.order.mods], None)

    def _compare(self, key: Key, edits: list[_ModEdit], added: tuple[Mod, Key] | None) -> Iterator[Problem]:
        """`added` is the outermost key around this one that the base game lacks, with the first mod to write it."""
        if len(edits) < 2:
            return
        if not added and self._is_new(key):
            added = edits[0].mod, key
        for earlier, later in self._rivals(key, edits):
            replaces = edit_kind(later.value) in ("set", "remove")  # arithmetic and tables keep what is there
            if replaces and not (added and added[0] is earlier.mod and not self._is_whole(later.mod, added[1])):
                yield _key_warning(key, earlier, later)
        tables = list(takewhile(lambda edit: edit_kind(edit.value) == "merge", reversed(edits)))[::-1]
        if tables[1:] and len(key) == 2 and key[0] in self._sources.tree.lineages and self._is_new(key):
            definitions = [edit for edit in tables if self._is_whole(edit.mod, key)]
            if fused := list(self._rivals(key, definitions)):
                yield from (_name_warning(key, *pair) for pair in fused)
                return
        inner: defaultdict[str, list[_ModEdit]] = defaultdict(list)
        for mod, table in tables:
            for name, value in table.items():
                inner[name].append(_ModEdit(mod, value))
        for name, group in inner.items():
            yield from self._compare((*key, name), group, added)

    def _rivals(self, key: Key, edits: list[_ModEdit]) -> Iterator[tuple[_ModEdit, _ModEdit]]:
        """Each edit after the one before it, if they differ and its mod is not meant to overrule that one's."""
        for earlier, later in pairwise(edits):
            if not later.mod.may_overrule(earlier.mod) and not _are_alike(key, earlier, later):
                yield earlier, later

    def _is_new(self, key: Key) -> bool:
        base = self._sources.base_values, self._sources.stack.layers[0].values  # only the second has abstract entries
        return EVERY not in key and all(lookup(values, key) is None for values in base)

    def _is_whole(self, mod: Mod, key: Key) -> bool:
        """Whether what the mod has at `key` would do without any mod that it does not require."""
        if lookup(mod.layer.values, (*key, "extends")) is not None:
            return True
        return key not in self._errors_alone(mod)

    def _find_errors_alone(self, mod: Mod) -> set[Key]:
        """The keys that have an error, or hold one that has."""
        base, order = self._sources.stack.layers[0], self._sources.stack.order
        layers = [other.layer for other in order.mods if other is mod or other in mod.required]
        try:
            self._check(replace(self._sources, stack=LayerStack([base, *layers], order)))
        except RulesError as error:
            keys = {key for problem in error.problems for key in (problem.key, problem.cause.key)}
            return {key[: end + 1] for key in keys for end in range(len(key))}
        return set()


def _are_alike(key: Key, one: _ModEdit, other: _ModEdit) -> bool:
    """One file name in two mods may stand for two different files."""
    if one.value != other.value:
        return False
    files = [inner for inner, value in leaves(one.value, key) if inner[-1] in FILE_KEYS and isinstance(value, str)]
    try:
        return all(filecmp.cmp(*(_file(edit.mod, inner) for edit in (one, other)), shallow=False) for inner in files)
    except (RulesError, OSError):
        return False


def _file(mod: Mod, key: Key) -> Path:
    return merge([replace(mod.layer, values=nested(key, lookup(mod.layer.values, key)))]).file(key)


def _key_warning(key: Key, earlier: _ModEdit, later: _ModEdit) -> Problem:
    did = {"set": f"sets it to {shown(earlier.value)}", "remove": "removes it"}.get(edit_kind(earlier.value))
    return _warning(key, earlier, later, f"{did or 'changes it'}, and this undoes that; keep only one")


def _name_warning(key: Key, earlier: _ModEdit, later: _ModEdit) -> Problem:
    return _warning(key, earlier, later, f"also defines {key[-1]!r}, and the two merge into one; rename one of them")


def _warning(key: Key, earlier: _ModEdit, later: _ModEdit, finding: str) -> Problem:
    advice = f"or if this is meant, add {earlier.mod.name!r} to this mod's mod.overrules"
    return replace(later.mod.layer.problem(key, f"{earlier.mod.layer.source(key)} {finding}, {advice}"), warning=True)
