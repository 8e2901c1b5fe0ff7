"""Dims the ground that the chosen team does not see."""

from functools import cached_property

import numpy as np

from ....engine.ecs import Array
from ....engine.render import Box, Viewport, faded
from ....engine.render.veil import Veil
from ..assets.resources import Resources
from ..state.playback import Playback


class FogRenderer:
    def __init__(self, resources: Resources, playback: Playback) -> None:
        self._ctx, self._playback = resources.ctx, playback
        self._tiles: Array | None = None
        self._since = 0.0  # the game seconds at which they came into sight

    @cached_property
    def _veil(self) -> Veil:
        return Veil(self._ctx, *self._playback.stage.tiles.shape)

    def forget(self) -> None:
        """After a jump, the fog is in place at once."""
        self._tiles = None

    def draw(self, resources: Resources, area: Box, view: Viewport, margin: float = 0) -> None:
        """`area` is where the whole map lies. With a `margin`, all that lies farther out than that is dimmed too."""
        playback, rules = self._playback, self._playback.stage.rules
        if not playback.sight:
            return
        if self._tiles is None or not np.array_equal(self._tiles, playback.sight.tiles):
            self._veil.cover(~playback.sight.tiles, fades=self._tiles is not None)
            self._tiles, self._since = playback.sight.tiles, playback.seconds
        blend = min(abs(playback.seconds - self._since) / rules.rules.cadence.sight, 1.0)
        self._veil.draw(area, faded(resources.theme.backdrop, rules.viewer.effects.fog), blend, view, margin)
