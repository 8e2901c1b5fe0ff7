"""Projectiles. In the match they fly level; here they arc above their shadows."""

import numpy as np

from ....engine.ecs import Array
from ....engine.render.box import Box
from ....engine.render.colors import faded
from ....engine.render.quads import joined, sprites
from ..playback import Playback
from ..sprite_table import Wardrobe
from .interpolation import find, inside

_SHOULDER = 14  # pixels above the ground at which a flight starts and ends


def missile_sprites(playback: Playback, wardrobe: Wardrobe, team_colors: Array, area: Box) -> Array:
    missiles, earlier = playback.after.projectiles, playback.before.projectiles
    missiles = missiles.take(inside(area, missiles["x"], missiles["y"]))
    index, known = find(earlier, missiles["id"])
    start = earlier["flown"].take(index) * known if len(earlier) else 0
    short = (missiles["flown"] - start) * (1 - playback.blend)
    dx, dy = np.cos(missiles["facing"]), np.sin(missiles["facing"])
    x, y = missiles["x"] - dx * short, missiles["y"] - dy * short

    steepness = 4 * playback.stage.rules.viewer.effects.arc
    flown = missiles["flown"] - short
    share = np.minimum(flown / np.maximum(missiles["span"], 1), 1)
    height, climb = _SHOULDER + steepness * flown * (1 - share), steepness * (1 - 2 * share)

    cell, tint = wardrobe.missile(missiles["kind"], playback.seconds), team_colors.take(missiles["team"])
    shadows = sprites(x, y, cell, angle=missiles["facing"], flash=-1, tint=faded(tint, 0.2))
    return joined([shadows, sprites(x, y - height, cell, angle=np.arctan2(dy - climb, dx), tint=tint)])
