"""The scenarios of shipped mods, which can be played without naming the mod."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from ...engine.rules import Layer
from .mods import LoadOrder, shipped_mods


class ShippedScenario(NamedTuple):
    mod: str
    map: str
    """Empty if it inherits one."""
    description: str


@cache
def shipped_scenarios() -> dict[str, ShippedScenario]:
    return {
        name: ShippedScenario(mod.name, table.get("map", ""), table.get("description", ""))
        for mod in LoadOrder(shipped_mods().values()).mods
        for name, table in _scenarios_made_by(mod.layer)
    }


def mods_for(scenarios: Iterable[str], layers: Sequence[Layer]) -> list[str]:
    """The shipped mods that have those scenarios which none of the layers makes."""
    made = {name for layer in layers for name, _ in _scenarios_made_by(layer)}
    lacking = [name for name in scenarios if name and name not in made]
    found = (shipped_scenarios()[name].mod for name in lacking if name in shipped_scenarios())
    return [str(shipped_mods()[mod]) for mod in dict.fromkeys(found)]


def _scenarios_made_by(layer: Layer) -> Iterator[tuple[str, dict[str, Any]]]:
    """A table with neither a map nor a parent only changes a scenario that comes from elsewhere."""
    scenarios = layer.values.get("scenarios")
    for name, table in scenarios.items() if isinstance(scenarios, dict) else ():
        if isinstance(table, dict) and table.keys() & {"map", "extends"} and not table.get("abstract"):
            yield name, table
