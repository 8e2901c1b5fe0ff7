"""The stretches that join neighboring buildings, such as the towers of a wall."""

import numpy as np

from ....engine.ecs import Array
from ....engine.render import SPRITE, joined, sprites
from ..assets.sprite_table import SpriteTable

_WAYS = 1, 1j, 1 + 1j, -1 + 1j  # in the order of the frames of `link`: east, south, southeast and southwest
_NOTHING = np.zeros(0, SPRITE), np.zeros(0, np.float32)


def link_sprites(buildings: Array, table: SpriteTable, team_colors: Array) -> tuple[Array, Array]:
    """A sprite and its depth for each two that touch, are finished, have a `link`, and share a size and a team."""
    linking = buildings.compress(table.has_link.take(buildings["kind"]) & (buildings["work_left"] == 0))
    if not len(linking):
        return _NOTHING
    sizes, parts, depths = table.front.take(linking["kind"]), [], []
    for team, half_side in sorted(set(zip(linking["team"].tolist(), sizes.tolist(), strict=True))):
        group = linking.compress((linking["team"] == team) & (sizes == half_side))
        places, side = group["x"] + 1j * group["y"], 2 * half_side
        for frame, way in enumerate(_WAYS):
            touches = np.isin(places + way * side, places)
            if way.real and way.imag:  # a corner that is already joined by way of a third needs no short cut
                touches &= ~np.isin(places + way.real * side, places) & ~np.isin(places + 1j * side, places)
            middle, cells = places[touches] + way * half_side, table.link_cells(group["kind"][touches], frame)
            parts.append(sprites(middle.real, middle.imag, cells, tint=team_colors[team]))
            depths.append(middle.imag + half_side - 1)  # just behind the buildings of its own row
    return joined(parts), np.concatenate(depths)
