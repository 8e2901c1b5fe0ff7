"""The command line that shows a match again, under the very rules that it had."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from ....engine.io.shell import command_line
from ....engine.rules import Key, dotted
from ....game import MatchSpec, Rulebook
from ....game.model.factions import NO_FACTION
from ....game.model.rules import once_per_rulebook
from ....game.rules.lineup import alliances_text
from ....game.rules.mods import SHIPPED

_WHOLE = {"add", "multiply"}  # a table with one of these is a single change


@dataclass(frozen=True)
class RuleChanges:
    """What turns the base game into some rules, as a user would type it."""

    plugins: tuple[str, ...] = ()
    mods: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    map_files: tuple[tuple[str, str], ...] = ()
    """The name that a map has in the rules, and its path."""

    @classmethod
    def of(cls, rules: Rulebook) -> Self:
        settings: list[str] = []
        map_files: list[tuple[str, str]] = []
        mods = [mod.name if mod.path.parent == SHIPPED else str(mod.path) for mod in rules.mods]
        for layer in rules.amendments:
            (document,) = layer.documents
            name = next(iter(layer.values.get("maps", ())), None) if layer.values.keys() == {"maps"} else None
            if name and (document.folder / name).is_file() and layer.values["maps"] == {name: {"file": name}}:
                map_files.append((name, document.name))
            elif document.text and any("file" in one for one in layer.values.get("maps", {}).values()):
                mods.append(document.name)  # a map's TOML file: in a setting, its `file` would start from elsewhere
            elif layer.values:
                settings += _settings(layer.values, ())
        return cls(rules.plugins.names, tuple(mods), tuple(settings), tuple(map_files))

    def __str__(self) -> str:
        return ", ".join(self._parts) or "base game"

    def apart_from(self, other: Self) -> str:
        """Only what the other lacks. Several settings within one entry that the other leaves alone go by that entry.

        >>> RuleChanges(mods=("a", "b")).apart_from(RuleChanges(mods=("a",)))
        'b'
        >>> RuleChanges(settings=("units.ox.speed=1", "units.ox.cost=2")).apart_from(RuleChanges())
        'units.ox'
        """
        own = [part for part in self._parts if part not in other._parts]
        entry = ".".join(own[0].split(".")[:2]) if len(own) > 1 else None
        if entry and all(part.startswith(f"{entry}.") for part in own) and f"{entry}." not in str(other):
            return entry
        return ", ".join(own) or "base"

    @property
    def _parts(self) -> list[str]:
        return [*self.plugins, *self.mods, *self.settings]

    def replay(self, spec: MatchSpec) -> str:
        """For a POSIX shell, in the folder where the matches were played."""
        options = {
            "--seed": [spec.seed],
            "--map": [dict(self.map_files).get(spec.map or "", spec.map)],
            "--generals": [spec.generals and ",".join(spec.generals)],
            "--difficulty": [spec.difficulty and ",".join(spec.difficulty)],
            "--factions": [spec.factions and ",".join(name or NO_FACTION for name in spec.factions)],
            "--alliances": [None if spec.alliances is None else alliances_text(spec.alliances)],
            "--units": [spec.units],
            "--army": [",".join(f"{unit}={count}" for unit, count in army.items()) for army in spec.armies or ()],
            "--plugin": self.plugins,
            "--mod": self.mods,
            "--set": self.settings,
        }
        pairs = ((option, str(value)) for option, values in options.items() for value in values if value is not None)
        return command_line(["crenel", "watch", spec.scenario, *(word for pair in pairs for word in pair)])


@once_per_rulebook
def changes_of(rules: Rulebook) -> RuleChanges:
    return RuleChanges.of(rules)


def replay_command(rules: Rulebook, spec: MatchSpec) -> str:
    return changes_of(rules).replay(spec)


def _settings(value: Any, key: Key) -> Iterator[str]:
    if isinstance(value, dict) and value and not value.keys() & _WHOLE:
        for name, inner in value.items():
            yield from _settings(inner, (*key, name))
    else:
        yield f"{dotted(key)}={_inline(value)}"


def _inline(value: Any) -> str:
    """TOML on one line, which tomli-w does not offer.

    >>> _inline({"at": [1, 2.5], "a kind": "mine"})
    '{at=[1,2.5],"a kind"="mine"}'
    """
    if isinstance(value, dict):
        return "{" + ",".join(f"{dotted((name,))}={_inline(inner)}" for name, inner in value.items()) + "}"
    if isinstance(value, list):
        return f"[{','.join(map(_inline, value))}]"
    return json.dumps(value, ensure_ascii=False)
