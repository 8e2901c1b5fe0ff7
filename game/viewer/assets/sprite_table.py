"""Which cells of the atlas each kind of figure shows."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any

import numpy as np

from ....engine.ecs import Array
from ....engine.render.atlas import Atlas, Clip
from ...match.stage import Stage
from ...model.quantities import TILE
from ...systems.weapon_rules import weapon_entries


class Pose(IntEnum):
    """The animations of a sheet, by name. Each `_UP` and `_DOWN` follows its side view."""

    IDLE = 0
    WALK = 1
    WALK_UP = 2
    WALK_DOWN = 3
    ATTACK = 4
    ATTACK_UP = 5
    ATTACK_DOWN = 6
    DEATH = 7
    DAMAGED = 8
    BURNING = 9
    LINK = 10
    WORK = 11
    WORK_UP = 12
    WORK_DOWN = 13


_FALLBACKS = {  # for what a sheet lacks; the last resort is always IDLE
    Pose.WALK_UP: Pose.WALK,
    Pose.WALK_DOWN: Pose.WALK,
    Pose.ATTACK_UP: Pose.ATTACK,
    Pose.ATTACK_DOWN: Pose.ATTACK,
    Pose.BURNING: Pose.DAMAGED,
    Pose.WORK_UP: Pose.WORK,
    Pose.WORK_DOWN: Pose.WORK,
}
_FAST = 1.25  # times the median speed of the kinds of unit
_SIDE_VIEWS = {Pose.IDLE, Pose.WALK, Pose.ATTACK, Pose.WORK, Pose.DEATH}


def _available(clips: dict[str, Clip], pose: Pose) -> Pose:
    if pose >= Pose.WORK and "work" not in clips:  # it swings its tool as it would a weapon
        pose = Pose(pose - Pose.WORK + Pose.ATTACK)
    return pose if pose.name.lower() in clips else _available(clips, _FALLBACKS.get(pose, Pose.IDLE))


class SpriteTable:
    """Arrays with an entry for each of `Stage.kinds`, so that a whole army is looked up at once."""

    def __init__(self, stage: Stage, atlas: Atlas) -> None:
        rules = stage.rules
        kinds: list[Any] = [rules.kind(name) for name in stage.kinds]
        sheets = [atlas.clips[kind.sprite] for kind in kinds]
        self.is_unit = np.array([name in rules.units for name in stage.kinds])
        self.is_vital = np.array([kind.vital for kind in kinds])
        self.radius = np.array([getattr(kind, "radius", 0) for kind in kinds], np.float32)
        self.front = np.array([getattr(kind, "footprint", 0) * TILE / 2 for kind in kinds], np.float32)  # half a side
        self.shoots = np.array([bool(kind.weapon and kind.weapon.projectile) for kind in kinds])
        speeds = np.array([getattr(kind, "speed", 0) for kind in kinds], np.float32)
        self.is_fast = speeds > _FAST * np.median(speeds[self.is_unit] if self.is_unit.any() else 0)
        self.capture_radius = np.array([kind.domination.radius if kind.domination else 0 for kind in kinds], np.float32)
        self.icon = np.array([clips["idle"].first for clips in sheets])
        movements = [rules.movements.get(getattr(kind, "movement", "")) for kind in kinds]
        self.altitude = np.array([movement.altitude if movement else 0 for movement in movements], np.float32)
        self.top, self.width = atlas.bounds[self.icon, 1] - self.altitude, atlas.bounds[self.icon, 2]
        # No sprite shows farther from where it stands.
        self.reach = float(np.abs(atlas.bounds).max(initial=0) + self.altitude.max(initial=0))
        self.has_death = np.array([_available(clips, Pose.DEATH) == Pose.DEATH for clips in sheets])
        self.has_attack = np.array([_available(clips, Pose.ATTACK) == Pose.ATTACK for clips in sheets])
        self.has_link = np.array([_available(clips, Pose.LINK) == Pose.LINK for clips in sheets])

        shown = [(clips, _available(clips, pose)) for clips in sheets for pose in Pose]
        self._clips = np.array([clips[pose.name.lower()] for clips, pose in shown], np.float32).T.copy()
        self._turns = np.array([pose in _SIDE_VIEWS for _, pose in shown]) & self.is_unit.repeat(len(Pose))

        weapons, altitudes = weapon_entries(rules), dict(zip(stage.kinds, self.altitude, strict=True))
        self.weapon_altitude = np.array([altitudes[owner] for owner, _, _ in weapons], np.float32)
        shots = [weapon and weapon.projectile for _, _, weapon in weapons]
        sprites = [atlas.clips[rules.projectiles[shot].sprite]["idle"] if shot else Clip(0, 1, 1) for shot in shots]
        self._projectiles = np.array(sprites, np.float32).T

    def cells_for(self, kind: Array, pose: Any, seconds: Any, loops: Any, facing: Array) -> tuple[Array, Array]:
        """The cell that shows `seconds` into each pose, and -1 or 1 for whether to mirror it."""
        entry = kind.astype(np.intp) * len(Pose) + pose
        mirrored = self._turns.take(entry) & (np.cos(facing) < 0)
        return _cells(self._clips.take(entry, axis=1), seconds, loops), 1 - 2 * mirrored.view(np.int8)

    def link_cells(self, kind: Array, frame: int) -> Array:
        first, frames, _ = self._clips.take(kind.astype(np.intp) * len(Pose) + Pose.LINK, axis=1)
        return first + np.minimum(frame, frames - 1)

    def projectile_cells(self, weapon: Array, seconds: float) -> Array:
        """The cell of the projectile that each weapon looses."""
        return _cells(self._projectiles.take(weapon, axis=1), seconds, True)


class IdleClips:
    """The `idle` animations of some sprites, as arrays. A name may be None, or missing from the atlas."""

    def __init__(self, atlas: Atlas, names: Sequence[str | None]) -> None:
        self.exists = np.array([name in atlas.clips for name in names], bool)
        clips = [atlas.clips[name]["idle"] if name and name in atlas.clips else Clip(0, 1, 1) for name in names]
        self._clips = np.array(clips, np.float32).reshape(-1, 3).T
        self.frames, self.seconds = self._clips[1], self._clips[1] * self._clips[2]
        sides = np.maximum(-atlas.bounds[:, 0], atlas.bounds[:, 0] + atlas.bounds[:, 2])
        self.radius = np.array([sides[clip.first : clip.first + clip.frames].max() for clip in clips], np.float32)
        """From the anchor to the farther side of the widest frame."""

    def cells_at(self, index: Array, share: Array) -> Array:
        """The cell that shows when a `share` of each one has played."""
        return _cells(self._clips.take(index, axis=1), share * self.seconds.take(index), False)

    def looping_cells(self, index: Array, seconds: Array) -> Array:
        return _cells(self._clips.take(index, axis=1), seconds, True)


def _cells(clips: Array, seconds: Any, loops: Any) -> Array:
    first, frames, frame_time = clips
    frame = np.floor(np.maximum(seconds, 0) / frame_time)
    return first + np.minimum(frame - np.floor(frame / frames) * frames * loops, frames - 1)
