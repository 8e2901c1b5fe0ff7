"""The rules of one match as plain data, from which they can be made again on a machine that lacks their files.

The layers are kept as they were written, so a mod that is laid on top later acts just as it would have at the start.
How the base game looks is left out: that comes from the release which opens the replay, along with its art.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from ...data import FOLDER
from ...engine.rules import Key, Layer
from ...engine.rules.layers import Document, lookup, nested, values_layer
from ...engine.rules.syntax import check_contents
from ..maps.rules import MapRule
from ..model.kinds import MOVE_MACHINE
from ..rules.mods import SHIPPED
from ..rules.plugin_loading import Plugins
from ..rules.plugin_stubs import Additions, PluginStubs
from ..rules.rulebook import Rulebook, rules_from_layers
from ..rules.sources import base_layer
from ..rules.tables import DRAWING_TABLES

_NEWER = (
    ("generals", "default", "investing"),
    ("generals", "default", "resign_after"),
    ("rules",),
    ("behaviors", MOVE_MACHINE),
    ("behaviors", "sap_castle"),
    ("generals", "default", "squads", "move"),
    ("generals", "default", "squads", "wave"),
    ("generals", "default", "tactics"),
)
_GONE = {"remove": True}
_Tables = dict[str, Any]
_current_base = cache(base_layer)


@dataclass(frozen=True)
class StoredRules:
    layers: Annotated[list[_Tables], Field(min_length=1, max_length=10_000)]
    """The base game first, with the scenario's overrides in their places."""
    mods: list[str]
    plugins: Additions

    @classmethod
    def of(cls, rules: Rulebook, map_name: str, store: Callable[[Path], str]) -> "StoredRules":
        """`store` stores a sheet or a sound, and returns the name that it will have."""
        base, *others = (_without_overrides(layer.values) for layer in rules.layers)
        top: _Tables = {}
        for key in filter(rules.tree.is_modded, _art(rules)):
            path = rules.file(*map(str, key))
            if not path.is_relative_to(FOLDER.resolve()) or path.is_relative_to(SHIPPED.resolve()):
                _put(top, key, store(path))
        for name, game_map in rules.maps.items():
            if game_map.file or (game_map.generate and name == map_name):  # a later release may generate another map
                _put(top, ("maps", name), _as_text(game_map, rules.tree.values["maps"][name]))
        return cls([_without_drawing(base), *others, top], rules.mod_names, Additions.of(rules.plugins))

    def open(self, source: str, art: Path, plugins: Plugins | None = None) -> Rulebook:
        """Its files can only be those in the folder `art`. Without its `plugins`, the rules can be read but not played.

        Messages give `source` as the place of each value.
        """
        for layer in self.layers:
            check_contents(layer)
        base, *others = (values_layer(source, values, art) for values in self.layers)
        current = _current_base()
        values = base.values | {name: current.values.get(name, {}) for name in DRAWING_TABLES}
        # Settings that are newer than the replay have the values that they were released with.
        for key in _NEWER:
            values = _filled(values, nested(key, lookup(current.values, key)))
        documents = Document(source, "", _without_drawing(base.values), art, art), *current.documents
        base = Layer(values, documents, mods=tuple(self.mods))
        return rules_from_layers([base, *others], plugins or PluginStubs.for_(self.plugins))


def _art(rules: Rulebook) -> Iterator[Key]:
    for name, sprite in rules.sprites.items():
        yield from (("sprites", name, part) for part in ("file", "team_mask") if getattr(sprite, part))
    yield from rules.viewer.sounds.file_keys.values()


def _as_text(game_map: MapRule, written: _Tables) -> _Tables:
    objects = [thing.model_dump(exclude_none=True) for thing in (*game_map.objects, *game_map.units)]
    other_forms = {key: _GONE for key in ("file", "generate", "legend", "place") if key in written}
    return {**other_forms, "terrain": "\n".join(game_map.rows), "objects": objects}


def _without_drawing(values: _Tables) -> _Tables:
    return {name: table for name, table in values.items() if name not in DRAWING_TABLES}


def _without_overrides(values: _Tables) -> _Tables:
    if "scenarios" not in values:
        return values
    scenarios = {
        name: {key: value for key, value in table.items() if key != "overrides"} if isinstance(table, dict) else table
        for name, table in values["scenarios"].items()
    }
    return values | {"scenarios": scenarios}


def _filled(tables: _Tables, defaults: _Tables) -> _Tables:
    """A copy that has each default that it lacked, at any depth."""
    filled = dict(tables)
    for name, default in defaults.items():
        if isinstance(own := filled.setdefault(name, default), dict) and isinstance(default, dict):
            filled[name] = _filled(own, default)
    return filled


def _put(tables: _Tables, key: Sequence[str | int], value: object) -> None:
    for name in key[:-1]:
        tables = tables.setdefault(str(name), {})
    tables[str(key[-1])] = value
