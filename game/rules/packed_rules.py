"""The rules of one scenario on one map, packed so that any process can play by them without reading a file."""

import hashlib
import os
import pickle
import platform
import sys
import time
import zlib
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ... import engine
from ...engine.errors import InputError, check_known
from ...engine.rules import merge
from ..maps.by_path import AskedMap
from ..maps.rules import ObjectRule, ResolvedMap
from .rulebook import Rulebook
from .schema import with_mechanics
from .tables import DRAWING_TABLES

PACKED_RULES_KEPT = 16

_LIBRARIES = ("esper", "llvmlite", "numba", "numpy", "pydantic")
_DRAWING_CODE = ("render", "viewer")  # the import contracts keep the simulation from these
_COSMETIC_KEYS = {
    "terrain": {"look"},
    "units": {"sprite"},
    "buildings": {"sprite"},
    "projectiles": {"sprite", "look"},
    "statuses": {"look"},
    "upgrades": {"icon", "look"},
    "generals": {"description", "display_name", "portrait"},
    "maps": {"description", "look"},
    "scenarios": {"description", "overrides"},  # those have been applied
}


@dataclass(frozen=True)
class PackedRules:
    """Two with one fingerprint give the same matches, wherever their rules came from and however they look."""

    fingerprint: str
    """Of the rules, the map's contents, the plug-ins' source, the simulation's code and the platform."""
    reusable: bool
    """Whether the fingerprint covers all that decides a match. A plug-in can import and read anything."""
    code: str
    map: str | None
    """The name by which a match asks for its map, which may have been given as a path."""
    contents: bytes = field(repr=False)

    @classmethod
    def of(cls, rules: Rulebook, scenario: str, asked: AskedMap | None) -> "PackedRules":
        rules, map_name = rules.with_map(asked)
        rules = rules.for_scenario(scenario)
        usual = rules.scenarios[scenario].map  # it settles whether teams need castles, even on another map
        check_known("map", map_name or usual, rules.maps)
        maps = {name: rules.maps[name] for name in (usual, map_name or usual)}
        resolved = {
            name: (one.rows, [[thing.model_dump() for thing in things] for things in (one.objects, one.units)])
            for name, one in maps.items()
        }
        tables = rules.tree.values
        tables = tables | {
            "scenarios": {scenario: tables["scenarios"][scenario]},
            "maps": {name: tables["maps"][name] for name in maps},
        }
        lineages = {family: rules.tree.lineages[family] for family in ("units", "buildings")}
        sources = [script.source for script in rules.plugins.scripts]
        in_play = tables if sources else _in_play(tables)
        return cls(
            fingerprint=_digest([in_play, resolved, lineages, sources, simulation_code(), _platform()]),
            reusable=not sources and not is_edited_since_import(),
            code=simulation_code(),
            map=map_name,
            contents=zlib.compress(pickle.dumps((tables, resolved, lineages, rules.plugins))),
        )

    def open(self) -> Rulebook:
        """Rules that are good for playing that scenario on that map. They cannot be amended, explained or drawn."""
        if self.code != simulation_code():
            libraries = ", ".join(_LIBRARIES)
            raise InputError(f"the worker has another version of Crenel, of Python, or of one of {libraries}")
        return _unpack(self.contents)


@cache
def simulation_code() -> str:
    """A fingerprint that is the same for every installation of the same code and libraries."""
    sources = {name: path.read_text(encoding="utf-8") for name, path in _source_files().items()}
    python = sys.version_info[:2]  # `sum` rounds differently from 3.12 on
    return _digest([sorted(sources.items()), python, [version(library) for library in _LIBRARIES]])


def _source_files() -> dict[str, Path]:
    return {
        f"{root.name}/{path.relative_to(root).as_posix()}": path
        for root in (Path(*engine.__path__), Path(__file__).parents[1])
        for path in root.rglob("[!.]*.py")
        if path.relative_to(root).parts[0] not in _DRAWING_CODE
    }


@cache  # as `simulation_code` is, which then stays true of the running code
def is_edited_since_import() -> bool:
    return any(engine.IMPORTED_AT < path.stat().st_mtime <= time.time() for path in _source_files().values())


def _platform() -> list[object]:
    """What can change the machine code of a kernel, or the C library behind it."""
    settings = sorted(setting for setting in os.environ.items() if setting[0].startswith("NUMBA_"))
    return [sys.platform, platform.machine(), settings]


def _digest(values: list[object]) -> str:
    """The order of a table's keys counts, as it does in play: it numbers the kinds and breaks ties."""
    return hashlib.sha256(repr(values).encode()).hexdigest()


def _in_play(tables: dict[str, Any]) -> dict[str, Any]:
    """All but what is known to have no effect on a match, so that a new key is covered from the start."""
    kept = {name: table for name, table in tables.items() if name not in DRAWING_TABLES}
    for family, cosmetic in _COSMETIC_KEYS.items():
        kept[family] = _without(kept.get(family, {}), cosmetic)
        for entry in kept[family].values():
            if "triggers" in entry:
                entry["triggers"] = _without(entry["triggers"], {"look"})
    return kept


def _without(entries: dict[str, Any], keys: set[str]) -> dict[str, Any]:
    return {name: {key: value for key, value in entry.items() if key not in keys} for name, entry in entries.items()}


@lru_cache(maxsize=PACKED_RULES_KEPT)
def _unpack(contents: bytes) -> Rulebook:
    tables, resolved, lineages, plugins = pickle.loads(zlib.decompress(contents))
    rules = with_mechanics(Rulebook, plugins).model_validate(tables)
    rules._tree = replace(merge([], []), lineages=lineages)
    rules._variants = dict.fromkeys((None, *rules.scenarios), rules)  # the overrides have been applied
    for name, (rows, things) in resolved.items():
        rules.maps[name]._resolved = ResolvedMap(rows, *([ObjectRule(**one) for one in group] for group in things))
    return rules
