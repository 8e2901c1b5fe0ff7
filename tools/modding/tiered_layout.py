"""Where the boxes and arrows of a graph go: in tiers, so that arrows lead one way."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from scipy.optimize import isotonic_regression
from scipy.sparse import lil_array
from scipy.sparse.csgraph import connected_components

_SWEEPS = 7


class TieredLayout(NamedTuple):
    middles: dict[str, float]
    """How far down each box's middle is."""
    lanes: dict[tuple[str, int], float]
    """How far down the arrows from a node pass through a tier. They share one lane, clear of every box."""
    height: float


def tiers_of(sources: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """Each node is a tier above its highest source. Within a circle, only a source that is listed earlier counts.

    >>> tiers_of({"c": ["b"], "a": ["b"], "b": ["a"]})
    {'a': 0, 'b': 1, 'c': 2}
    """
    numbers, arrows = {name: number for number, name in enumerate(sources)}, lil_array((len(sources),) * 2, dtype=bool)
    for name, own in sources.items():
        arrows[numbers[name], [numbers[one] for one in own]] = True
    circles = dict(zip(sources, connected_components(arrows, connection="strong")[1], strict=True))
    counted = {
        name: [one for one in own if circles[one] != circles[name] or numbers[one] < numbers[name]]
        for name, own in sources.items()
    }
    tiers: dict[str, int] = {}
    for name in TopologicalSorter(counted).static_order():
        tiers[name] = 1 + max(map(tiers.__getitem__, counted[name]), default=-1)
    return tiers


def lay_out_tiers(
    tiers: Mapping[str, int], heights: Mapping[str, float], arrows: Iterable[tuple[str, str]], gap: float
) -> TieredLayout:
    """Each sweep moves the nodes of a tier toward their neighbors, which untangles most arrows.

    >>> lay_out_tiers({"a": 0, "b": 1, "c": 1}, dict.fromkeys("abc", 10), [("a", "b"), ("a", "c")], 2).middles
    {'a': 11.0, 'b': 5.0, 'c': 17.0}
    """
    columns: dict[int, dict[Hashable, float]] = {tier: {} for tier in sorted(set(tiers.values()))}
    for name, tier in tiers.items():
        columns[tier][name] = heights[name]
    before: dict[Hashable, set[Hashable]] = {}
    after: dict[Hashable, set[Hashable]] = {}
    for source, target in arrows:
        lanes = [(source, tier) for tier in range(tiers[source] + 1, tiers[target])]
        for lane in lanes:
            columns[lane[1]][lane] = 0
        for first, second in pairwise([source, *lanes, target]):
            after.setdefault(first, set()).add(second)
            before.setdefault(second, set()).add(first)
    places: dict[Hashable, float] = {}
    for sweep in range(_SWEEPS):
        neighbors, order = (after, reversed(columns.values())) if sweep % 2 else (before, columns.values())
        for column in order:
            wishes = {node: fmean(map(places.__getitem__, neighbors[node])) for node in column if node in neighbors}
            places |= _stacked({node: wishes.get(node, places.get(node, 0.0)) for node in column}, column, gap)
    ends = [
        places[node] + side * size for one in columns.values() for node, size in one.items() for side in (-0.5, 0.5)
    ]
    top, bottom = min(ends, default=0), max(ends, default=0)
    middles = {name: places[name] - top for name in tiers}
    return TieredLayout(
        middles, {node: at - top for node, at in places.items() if isinstance(node, tuple)}, bottom - top
    )


def _stacked(wishes: dict[Hashable, float], heights: dict[Hashable, float], gap: float) -> dict[Hashable, float]:
    """The places nearest to the wishes, in their order, at which no two overlap."""
    offsets, bottom = {}, 0.0
    for node in sorted(wishes, key=wishes.__getitem__):
        offsets[node], bottom = bottom + heights[node] / 2, bottom + heights[node] + gap
    shifts = isotonic_regression([wishes[node] - offset for node, offset in offsets.items()]).x
    return {node: offset + float(shift) for (node, offset), shift in zip(offsets.items(), shifts, strict=True)}
