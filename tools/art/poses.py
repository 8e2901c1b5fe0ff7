"""How the parts of a drawing move, frame by frame."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, TypeAlias, TypeVar

from pydantic import Field, PositiveFloat, TypeAdapter, ValidationError

from ...engine.errors import InputError, check_known
from ...engine.rules.schema import Rule

KIT = Path(__file__).parent / "kit"
DRAWINGS = Path(__file__).parent / "drawings"

T = TypeVar("T")

Channel: TypeAlias = Literal["x", "y", "turn", "scale", "width", "height", "opacity", "shape"]
Track: TypeAlias = Annotated[list[float] | list[str], Field(min_length=1)]
"""One value per frame. A track that is shorter than its animation repeats."""

Motion: TypeAlias = dict[str, dict[Channel, Track]]
"""Tracks by part and channel."""

Pose: TypeAlias = dict[str, dict[Channel, float | str]]
"""One frame of a motion."""


class AnimationPoses(Rule):
    view: str = Field("main", description="The id of the top-level group of the drawing that is shown.")
    frame_time: PositiveFloat = Field(1.0, description="Seconds for which each frame is shown.")
    motions: list[str] = Field([], description="Motions from kit/*.toml. A later track replaces an earlier one.")
    parts: Motion = Field({}, description="The animation's own tracks, which replace those of its motions.")

    def poses(self) -> list[Pose]:
        """A pose for each value of the longest track."""
        shared = _shared_motions()
        tracks: Motion = {}
        for name in self.motions:
            check_known("motion", name, shared)
        for motion in [*(shared[name] for name in self.motions), self.parts]:
            for part, channels in motion.items():
                tracks.setdefault(part, {}).update(channels)
        frames = max((len(track) for channels in tracks.values() for track in channels.values()), default=1)
        return [_pose_at(frame, tracks) for frame in range(frames)]


@cache
def _shared_motions() -> dict[str, Motion]:
    motions: dict[str, Motion] = {}
    for path in sorted(KIT.glob("*.toml")):
        added = _read_tables(path, TypeAdapter(dict[str, Motion]))
        if taken := added.keys() & motions.keys():
            raise InputError(f"{path}: another file of the kit has a motion named '{min(taken)}'")
        motions |= added
    return motions


def _pose_at(frame: int, motion: Motion) -> Pose:
    return {
        part: {channel: track[frame % len(track)] for channel, track in channels.items()}
        for part, channels in motion.items()
    }


@cache
def drawings() -> dict[str, Path]:
    """Each drawing's SVG, by name. Those of a shipped mod are in a folder with that mod's name."""
    return {path.stem: path for path in sorted(DRAWINGS.rglob("*.svg"))}


def drawing_path(name: str) -> Path:
    check_known("drawing", name, drawings())
    return drawings()[name]


def read_animations(name: str) -> dict[str, AnimationPoses]:
    """The animations of a drawing, in the order of the sheet's rows."""
    return _read_tables(drawing_path(name).with_suffix(".toml"), TypeAdapter(dict[str, AnimationPoses]))


def _read_tables(path: Path, schema: TypeAdapter[T]) -> T:
    try:
        return schema.validate_python(tomllib.loads(path.read_text(encoding="utf-8")))
    except (OSError, tomllib.TOMLDecodeError, ValidationError) as error:
        raise InputError(f"{path}: {error}") from error
