"""Where the boxes, arrows and labels of a state diagram go. Drawing them is left to the caller.

States stand on a ring. A point is a complex number, x + yj, in the units of the sizes given; y grows downward.
"""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import NamedTuple

from .machine_rules import ANY_STATE, MachineRule

_STEPS = 48  # straight pieces in a curve
_MOST_REORDERED = 12  # states; the search for a better order grows with the sixth power of their number
_STRETCH = 1.35  # boxes are wide, so the ring is too
_OPPOSED_BEND = 0.14  # how far two opposed arrows part, as a share of their length
_INWARD_BEND = 0.35  # how far a chord bends to the middle, to clear the boxes that it passes


class StateBox(NamedTuple):
    center: complex
    size: complex

    def overlaps(self, other: "StateBox") -> bool:
        apart, room = self.center - other.center, (self.size + other.size) / 2
        return abs(apart.real) < room.real and abs(apart.imag) < room.imag


@dataclass(frozen=True)
class Arrow:
    """All the rows that lead from one state to another. A row from `"*"` is one short arrow from outside the ring."""

    source: str
    target: str
    rows: tuple[str, ...]  # in the order in which they are tried
    curve: tuple[complex, ...]  # from the edge of one box to the edge of the other
    label: StateBox  # room for a line for each row


@dataclass(frozen=True)
class Diagram:
    """Everything lies between 0 and `size`."""

    size: complex
    states: dict[str, StateBox]
    arrows: list[Arrow]


def lay_out(machine: MachineRule, box: complex = 130 + 46j, letter: complex = 7 + 16j) -> Diagram:
    """Arrange a machine that has no faults, given the size of a state's box and of one letter of a label."""
    links = _links(machine)
    ring = _ring_order(machine, [link for link in links if link[0] not in (ANY_STATE, link[1])])
    radius = box.real * max(0.9, 0.2 + 0.26 * len(ring))
    outward = {name: -cmath.rect(1, math.tau * place / len(ring)) for place, name in enumerate(ring)}
    states = {name: StateBox(radius * complex(way.real * _STRETCH, way.imag), box) for name, way in outward.items()}
    curves: dict[tuple[str, str], tuple[complex, ...]] = {}
    for source, target in links:
        end = states[target]
        if source == ANY_STATE:
            way = _vertical_exit(outward[target])
            reach = 1.8 * box.imag + 1.2 * letter.imag * len(links[source, target])
            curves[source, target] = _curve([end.center + way * reach, end.center], [end])
        elif source == target:
            way = -box.real if outward[target].real < 0 else box.real
            bulge = [end.center + 1.25 * way + side * box.imag for side in (-1j, 1j)]
            curves[source, target] = _curve([end.center, *bulge, end.center], [end])
        else:
            start = states[source]
            neighbors = abs(ring.index(source) - ring.index(target)) in (1, len(ring) - 1)
            bend = (start.center + end.center) / 2 * (1 if neighbors else 1 - _INWARD_BEND)
            bend -= (end.center - start.center) * 1j * _OPPOSED_BEND * ((target, source) in links)
            curves[source, target] = _curve([start.center, bend, end.center], [start, end])
    return _moved_to_origin(states, list(_label(links, curves, list(states.values()), letter)))


def _links(machine: MachineRule) -> dict[tuple[str, str], tuple[str, ...]]:
    links: dict[tuple[str, str], tuple[str, ...]] = {}
    for name, row in sorted(machine.transitions.items(), key=lambda item: -item[1].priority):
        for source in dict.fromkeys(row.named_sources()):
            links[source, row.to] = (*links.get((source, row.to), ()), name)
    return links


def _ring_order(machine: MachineRule, links: list[tuple[str, str]]) -> list[str]:
    """Begin with the start, and move one state at a time for as long as that untangles the arrows."""
    ring = list(dict.fromkeys([machine.start, *machine.states]))
    pairs = {frozenset(link) for link in links}

    def crossings_and_length(order: list[str]) -> tuple[int, int]:
        chords = [sorted(map(order.index, pair)) for pair in pairs]
        crossings = sum(a < c < b < d or c < a < d < b for (a, b), (c, d) in combinations(chords, 2))
        return crossings, sum(min(b - a, len(order) - b + a) for a, b in chords)

    while 3 < len(ring) <= _MOST_REORDERED:
        rests = {name: [other for other in ring if other != name] for name in ring[1:]}
        moves = [[*rest[:at], name, *rest[at:]] for name, rest in rests.items() for at in range(1, len(ring))]
        best = min(moves, key=crossings_and_length)
        if crossings_and_length(best) >= crossings_and_length(ring):
            break
        ring = best
    return ring


def _vertical_exit(outward: complex) -> complex:
    """A way out of the ring that leaves by the top or bottom of a box, since loops take its side."""
    way = complex(outward.real * 0.7, 1 if outward.imag > 0.01 else -1)
    return way / abs(way)


def _curve(controls: list[complex], ends: list[StateBox]) -> tuple[complex, ...]:
    """A Bezier curve, less what lies in or close to the boxes at its ends."""

    def at(share: float) -> complex:
        points = controls
        while len(points) > 1:
            points = [a + (b - a) * share for a, b in pairwise(points)]
        return points[0]

    def is_clear(share: float) -> bool:
        return not any(end.overlaps(StateBox(at(share), end.size.imag * (0.12 + 0.12j))) for end in ends)

    def edge(inside: float) -> float:
        outside = 0.5
        for _ in range(20):
            middle = (inside + outside) / 2
            inside, outside = (inside, middle) if is_clear(middle) else (middle, outside)
        return outside

    first, last = edge(0), edge(1)
    return tuple(at(first + (last - first) * step / _STEPS) for step in range(_STEPS + 1))


def _label(
    links: dict[tuple[str, str], tuple[str, ...]],
    curves: dict[tuple[str, str], tuple[complex, ...]],
    taken: list[StateBox],
    letter: complex,
) -> Iterator[Arrow]:
    """Slide each label along its arrow, from the middle, to where it hides the least."""
    crowded = len(links) > 4 * _MOST_REORDERED  # then no label can find a free spot, and looking for one is slow
    for link, rows in links.items():
        curve, size = curves[link], complex(letter.real * (max(map(len, rows)) + 1), letter.imag * len(rows))
        steps = sorted(range(_STEPS // 4, _STEPS - _STEPS // 4 + 1, 2), key=lambda step: abs(step - _STEPS // 2))
        spots = [StateBox(curve[step], size) for step in steps]
        if link[0] == link[1]:  # a loop is too small to carry its label, which goes beside it
            spots = [StateBox(spots[0].center + math.copysign(size.real / 2, (spots[0].center - curve[0]).real), size)]
        if not crowded:
            others = [StateBox(dot, 0) for other in links if other != link for dot in curves[other][::2]]
            spots.sort(key=lambda spot: (sum(map(spot.overlaps, taken)), sum(map(spot.overlaps, others))))
        taken.append(spots[0])
        yield Arrow(*link, rows, curve, spots[0])


def _moved_to_origin(states: dict[str, StateBox], arrows: list[Arrow]) -> Diagram:
    boxes = [*states.values(), *(arrow.label for arrow in arrows)]
    points = [box.center + side * box.size / 2 for box in boxes for side in (-1, 1)]
    points += [point for arrow in arrows for point in arrow.curve]
    low, high = (complex(end(p.real for p in points), end(p.imag for p in points)) for end in (min, max))

    def moved(box: StateBox) -> StateBox:
        return StateBox(box.center - low, box.size)

    return Diagram(
        high - low,
        {name: moved(box) for name, box in states.items()},
        [replace(arrow, curve=tuple(p - low for p in arrow.curve), label=moved(arrow.label)) for arrow in arrows],
    )
