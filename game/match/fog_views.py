"""The part of a frame that says what each alliance sees and remembers. It is empty without fog."""

import numpy as np

from ...engine.ecs import Array, World, blank
from ..model.frame import NO_REMEMBERED, NO_SIGHT, RememberedView, SightView
from ..model.quantities import MOST_TEAMS
from ..systems.fog import memories_by_alliance
from ..systems.picture import MemorySizes
from ..systems.vision import InSight


def sight_views(world: World) -> Array:
    if not (words := world[InSight].ravel()).size:
        return NO_SIGHT
    views = blank(SightView, len(used := np.flatnonzero(words)))
    views["id"], views["cells"] = used, words[used]
    return views


def remembered_views(world: World) -> Array:
    if not world[InSight].size:
        return NO_REMEMBERED
    memories = memories_by_alliance(world)
    is_kept = np.arange(memories.shape[1]) < world[MemorySizes][1:, None]
    alliances, numbers = np.nonzero(is_kept & ~memories["is_unit"] & ~memories["is_in_view"] & (memories["id"] != 0))
    kept, views = memories[alliances, numbers], blank(RememberedView, len(numbers))
    views["id"] = kept["id"] * MOST_TEAMS + alliances
    for name in ("kind", "team", "x", "y", "work_left"):
        views[name] = kept[name]
    views["health"] = np.where(kept["health"] > 0, kept["health"].clip(max=1), 1)  # 0 if it cannot be hurt
    return views.take(views["id"].argsort())
