"""Projectiles. In the match they fly level; here they arc above their shadows."""

import numpy as np

from ....engine.ecs import Array
from ....engine.render import Box, faded, joined, sprites
from ..assets.sprite_table import SpriteTable
from ..state.playback import Playback
from .interpolation import find, inside

_LAUNCH_HEIGHT = 14  # pixels above the feet of the shooter and of its target


def projectile_sprites(playback: Playback, sprite_table: SpriteTable, team_colors: Array, area: Box) -> Array:
    projectiles, earlier = playback.after.projectiles, playback.before.projectiles
    projectiles = projectiles.take(inside(area, projectiles["x"], projectiles["y"]))
    index, known = find(earlier, projectiles["id"])
    start = earlier["flown"].take(index) * known if len(earlier) else 0
    short = (projectiles["flown"] - start) * (1 - playback.blend)
    dx, dy = np.cos(projectiles["facing"]), np.sin(projectiles["facing"])
    x, y = projectiles["x"] - dx * short, projectiles["y"] - dy * short

    steepness = 4 * playback.stage.rules.viewer.effects.arc
    flown = projectiles["flown"] - short
    share = np.minimum(flown / np.maximum(projectiles["span"], 1), 1)
    height, climb = _LAUNCH_HEIGHT + steepness * flown * (1 - share), steepness * (1 - 2 * share)
    if sprite_table.altitude.any():
        first, last = sprite_table.weapon_altitude.take(projectiles["kind"]), _aim(playback, sprite_table, projectiles)
        height, climb = height + first + (last - first) * share, climb + (last - first) / projectiles["span"].clip(1)

    cell = sprite_table.projectile_cells(projectiles["kind"], playback.seconds)
    tint = team_colors.take(projectiles["team"])
    shadows = sprites(x, y, cell, angle=projectiles["facing"], flash=-1, tint=faded(tint, 0.2))
    return joined([shadows, sprites(x, y - height, cell, angle=np.arctan2(dy - climb, dx), tint=tint)])


def _aim(playback: Playback, sprite_table: SpriteTable, projectiles: Array) -> Array:
    """The altitude of each one's target, or 0 once that has fallen."""
    figures, altitudes = playback.after.figures, np.zeros(len(projectiles), np.float32)
    index, is_there = find(figures, projectiles["target"])
    altitudes[is_there] = sprite_table.altitude.take(figures["kind"][index[is_there]])
    return altitudes
