"""Where and when units fell, buildings collapsed and mines changed hands, for any moment of a match so far."""

from array import array
from bisect import bisect_right

import numpy as np

from ...engine.ecs import Array, Float32, Int8, Int16, Record, blank, dtype_of
from ..match.stage import Stage
from ..model.frame import Event, EventKind, Frame, find


class Trace(Record):
    kind: Int16
    team: Int8
    x: Float32
    y: Float32
    facing: Float32
    since: Float32  # game seconds


class Trail:
    """Traces in the order of the frames that told of them."""

    def __init__(self) -> None:
        self._ticks = array("q")
        self._traces = bytearray()

    def add(self, tick: int, traces: Array) -> None:
        self._ticks.extend([tick] * len(traces))
        self._traces += traces.tobytes()

    def between(self, after: float, until: float, most: int) -> Array:
        """The latest of those from the frames between two ticks."""
        first, end = (bisect_right(self._ticks, tick) for tick in (after, until))
        size = dtype_of(Trace).itemsize
        return np.frombuffer(self._traces[max(first, end - most) * size : end * size], dtype_of(Trace))


class Remains:
    """Give it every frame in order."""

    def __init__(self) -> None:
        self.fallen, self.ruins, self.captures = Trail(), Trail(), Trail()
        self.kinds: dict[str, int] = {}
        """What `Trace.kind` counts. Unlike a stage's numbers, these outlast a reload."""
        self._before: Frame | None = None

    def observe(self, stage: Stage, frame: Frame) -> None:
        before, self._before = self._before or frame, frame
        if events := [event for event in frame.events if event.what in (EventKind.DIED, EventKind.CAPTURED)]:
            died = np.array([event.what is EventKind.DIED for event in events])
            traces = _traces(events, before, stage.rules.rules.tick_rate)
            self._add(stage, frame.tick, traces[died])
            self.captures.add(frame.tick, self._renumbered(stage, traces[~died]))
        if beaten := [event.team for event in frame.events if event.what is EventKind.DEFEATED]:
            self._add(stage, frame.tick, _routed(beaten, before, frame))

    def _add(self, stage: Stage, tick: int, gone: Array) -> None:
        is_unit = gone["kind"] < len(stage.rules.units)
        gone = self._renumbered(stage, gone)
        self.fallen.add(tick, gone[is_unit])
        self.ruins.add(tick, gone[~is_unit])

    def _renumbered(self, stage: Stage, traces: Array) -> Array:
        traces["kind"] = [self.kinds.setdefault(stage.kinds[kind], len(self.kinds)) for kind in traces["kind"].tolist()]
        return traces


def _traces(events: list[Event], before: Frame, rate: float) -> Array:
    # A figure is missing from the frame in which it fell, so its fall starts as the tick before that ends.
    rows = [(event.kind, event.team, event.x, event.y, 0, (event.tick - 1) / rate) for event in events]
    traces = np.array(rows, dtype_of(Trace))
    index, known = find(before.figures, np.array([event.id for event in events], np.int32))
    traces["facing"][known] = before.figures["facing"][index[known]]
    return traces


def _routed(beaten: list[int], before: Frame, after: Frame) -> Array:
    """What a beaten team had left, which leaves the field with no event of its own."""
    dead = [event.id for event in after.events if event.what is EventKind.DIED]
    figures = before.figures[np.isin(before.figures["team"], beaten) & ~np.isin(before.figures["id"], dead)]
    figures = figures[~find(after.figures, figures["id"])[1]]
    traces = blank(Trace, len(figures))
    for name in ("kind", "team", "x", "y", "facing"):
        traces[name] = figures[name]
    traces["since"] = before.seconds
    return traces
