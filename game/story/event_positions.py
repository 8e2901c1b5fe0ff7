"""Where and when units fell, buildings collapsed, mines changed hands and effects played, in a match so far."""

from array import array
from bisect import bisect_right

import numpy as np

from ...engine.ecs import Array, Float32, Int8, Int16, Int32, Record, blank, dtype_of
from ..match.stage import Stage
from ..model.frame import Event, EventKind, Frame, find
from ..model.viewer_rules.appearance import EffectLook


class EventPosition(Record):
    kind: Int16
    team: Int8
    x: Float32
    y: Float32
    facing: Float32
    since: Float32  # game seconds


class EffectPosition(Record):
    look: Int32
    team: Int8
    id: Int32
    x: Float32
    y: Float32
    radius: Float32
    since: Float32


class PositionLog:
    """Event positions, in the order of the frames that reported them."""

    def __init__(self, record: type = EventPosition) -> None:
        self._dtype = dtype_of(record)
        self._ticks = array("q")
        self._positions = bytearray()

    def add(self, tick: int, positions: Array) -> None:
        self._ticks.extend([tick] * len(positions))
        self._positions += positions.tobytes()

    def between(self, after: float, until: float, most: int) -> Array:
        """The latest of those from the frames between two ticks."""
        first, end = (bisect_right(self._ticks, tick) for tick in (after, until))
        size = self._dtype.itemsize
        return np.frombuffer(self._positions[max(first, end - most) * size : end * size], self._dtype)


class EventPositions:
    """The positions of all deaths, collapses, captures and effects. Give it every frame in order."""

    def __init__(self) -> None:
        self.fallen, self.ruins, self.captures = PositionLog(), PositionLog(), PositionLog()
        self.kinds: dict[str, int] = {}
        """What `EventPosition.kind` counts. Unlike a stage's numbers, these outlast a reload."""
        self.effects = PositionLog(EffectPosition)
        self.looks: dict[EffectLook, int] = {}
        """What `EffectPosition.look` counts."""
        self._before: Frame | None = None

    def observe(self, stage: Stage, frame: Frame) -> None:
        before, self._before = self._before or frame, frame
        if events := [event for event in frame.events if event.what in (EventKind.DIED, EventKind.CAPTURED)]:
            died = np.array([event.what is EventKind.DIED for event in events])
            positions = _positions(events, before, stage.rules.rules.tick_rate)
            self._add(stage, frame.tick, positions[died])
            self.captures.add(frame.tick, self._renumbered(stage, positions[~died]))
        if beaten := [event.team for event in frame.events if event.what is EventKind.DEFEATED]:
            self._add(stage, frame.tick, _defeated_figures(beaten, before, frame))
        if frame.effects:
            self._add_effects(frame, stage.rules.rules.tick_rate)

    def _add_effects(self, frame: Frame, rate: float) -> None:
        looks = (self.looks.setdefault(one.look, len(self.looks)) for one in frame.effects)
        rows = [
            (look, one.team, one.id, one.x, one.y, one.radius, (one.tick - 1) / rate)
            for look, one in zip(looks, frame.effects, strict=True)
        ]
        self.effects.add(frame.tick, np.array(rows, dtype_of(EffectPosition)))

    def _add(self, stage: Stage, tick: int, gone: Array) -> None:
        is_unit = gone["kind"] < len(stage.rules.units)
        gone = self._renumbered(stage, gone)
        self.fallen.add(tick, gone[is_unit])
        self.ruins.add(tick, gone[~is_unit])

    def _renumbered(self, stage: Stage, positions: Array) -> Array:
        names = (stage.kinds[kind] for kind in positions["kind"].tolist())
        positions["kind"] = [self.kinds.setdefault(name, len(self.kinds)) for name in names]
        return positions


def _positions(events: list[Event], before: Frame, rate: float) -> Array:
    # A figure is missing from the frame in which it fell, so its fall starts as the tick before that ends.
    rows = [(event.kind, event.team, event.x, event.y, 0, (event.tick - 1) / rate) for event in events]
    positions = np.array(rows, dtype_of(EventPosition))
    index, known = find(before.figures, np.array([event.id for event in events], np.int32))
    positions["facing"][known] = before.figures["facing"][index[known]]
    return positions


def _defeated_figures(beaten: list[int], before: Frame, after: Frame) -> Array:
    """What a beaten team had left, which leaves the field with no event of its own."""
    dead = [event.id for event in after.events if event.what is EventKind.DIED]
    figures = before.figures[np.isin(before.figures["team"], beaten) & ~np.isin(before.figures["id"], dead)]
    figures = figures[~find(after.figures, figures["id"])[1]]
    positions = blank(EventPosition, len(figures))
    for name in ("kind", "team", "x", "y", "facing"):
        positions[name] = figures[name]
    positions["since"] = before.seconds
    return positions
