"""A few seconds of frames as bytes, and back: a line of JSON, and then each of the frames' arrays, packed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import ConfigDict, Field, TypeAdapter

from ...engine.ecs import Array, dtype_of
from ...engine.errors import InputError
from ...engine.record.series import SeriesLayout, pack, unpack
from ..match.stage import Stage
from ..model.frame import (
    Decision,
    Effect,
    Event,
    Figure,
    Frame,
    Outcome,
    ProjectileView,
    RememberedView,
    RoleView,
    SightView,
    SquadView,
    Standing,
    StatusView,
    WorkView,
)

MOST_FRAMES = 50

_OPTIONAL = {
    "statuses": StatusView,
    "work": WorkView,
    "sight": SightView,
    "remembered": RememberedView,
    "roles": RoleView,
}
"""Each is left out of a block that has none."""
_RECORDS = {"figures": Figure, "projectiles": ProjectileView, "squads": SquadView, **_OPTIONAL}


@dataclass(frozen=True)
class _FrameValues:
    """All of a frame that is not an array."""

    tick: Annotated[int, Field(ge=0, lt=2**63)]
    teams: list[Standing]
    events: list[Event]
    decisions: list[Decision]
    outcome: Outcome | None
    effects: list[Effect] = field(default_factory=list)


@dataclass(frozen=True)
class _Head:
    __pydantic_config__ = ConfigDict(ser_json_inf_nan="constants")  # a plug-in's brain may show any number

    frames: Annotated[list[_FrameValues], Field(min_length=1, max_length=MOST_FRAMES)]
    figures: SeriesLayout
    projectiles: Annotated[SeriesLayout, Field(alias="missiles")]  # the keys in the file
    squads: Annotated[SeriesLayout, Field(alias="companies")]
    statuses: SeriesLayout | None = None
    work: SeriesLayout | None = None
    sight: SeriesLayout | None = None
    remembered: SeriesLayout | None = None
    roles: SeriesLayout | None = None


_HEAD = TypeAdapter(_Head)


def pack_frames(frames: Sequence[Frame]) -> list[bytes | memoryview]:
    """The parts of a block, in order."""
    left_out = {name for name in _OPTIONAL if not any(len(getattr(frame, name)) for frame in frames)}
    series = {name: [getattr(frame, name) for frame in frames] for name in _RECORDS if name not in left_out}
    values = [_FrameValues(one.tick, one.teams, one.events, one.decisions, one.outcome, one.effects) for one in frames]
    head = _Head(values, **{name: SeriesLayout.of(arrays) for name, arrays in series.items()})
    line = _HEAD.dump_json(head, by_alias=True, exclude=left_out or None, warnings=False, fallback=float)
    return [line, b"\n", *map(pack, series.values())]


def unpack_frames(content: bytes, stage: Stage) -> list[Frame]:
    """Raises pydantic's `ValidationError` or an `InputError` if it is not a block."""
    line, _, packed = content.partition(b"\n")
    head, rest, series = _HEAD.validate_json(line), memoryview(packed), dict[str, list[Array]]()
    for name, declared in _RECORDS.items():
        layout: SeriesLayout | None = getattr(head, name)
        if layout is None:
            continue
        if len(layout.counts) != len(head.frames) or layout.size > len(rest):
            raise InputError(f"some {name} are missing")
        series[name] = unpack(rest[: layout.size], layout, dtype_of(declared))
        rest = rest[layout.size :]
    rate = stage.rules.rules.tick_rate
    return [
        Frame(seconds=values.tick / rate, **dict(zip(series, arrays, strict=True)), **vars(values), costs={})
        for values, *arrays in zip(head.frames, *series.values(), strict=True)
    ]
