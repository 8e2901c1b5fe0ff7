"""Whether a map's castles can reach one another and its mines."""

import numpy as np

from ...engine.rules import Key, Warnings
from ..maps.landscape import places_on, walking_cost
from ..model.placed_building import PlacedBuilding, square
from .tables import RuleTables


def reach_warnings(rules: RuleTables, map_name: str) -> Warnings:
    chart = rules.maps[map_name]
    if chart.generate:
        return  # its roads join every site
    places = places_on(chart)
    castles = [number for number, place in enumerate(places) if place.team and rules.buildings[place.kind].vital]
    if not castles:
        return
    from scipy.ndimage import label  # slow to import, and only a map that a mod has touched needs it

    is_open = walking_cost(rules, chart.tiles(rules.terrain), places) > 0
    regions = np.zeros(is_open.shape, np.int32)
    label(is_open, output=regions)  # by sides alone, since nobody can squeeze between two corners
    doorsteps = [
        set(np.unique(square(regions, place, rules.buildings[place.kind].footprint + 2))) - {0} for place in places
    ]
    walkable = set().union(*(doorsteps[number] for number in castles))
    for number, place in enumerate(places):
        keys: list[Key] = [
            ("maps", map_name, "objects", number),
            ("maps", map_name, "file" if chart.file else "terrain"),
        ]
        keys += [("terrain", name, "cost") for name, terrain in rules.terrain.items() if terrain.cost is None]
        if number in castles[1:] and doorsteps[number].isdisjoint(doorsteps[castles[0]]):
            yield keys, f"on {map_name}, {_named(place)} is walled off from {_named(places[castles[0]])}; open a way"
        elif rules.buildings[place.kind].domination and doorsteps[number].isdisjoint(walkable):
            yield keys, f"on {map_name}, {_named(place)} is walled off from every castle; open a way"


def _named(place: PlacedBuilding) -> str:
    return f"the {place.kind} at [{place.column}, {place.row}]"
