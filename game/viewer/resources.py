"""What every screen draws with, loaded once for a set of rules."""

from pathlib import Path
from typing import TYPE_CHECKING

from arcade.gl import Context

from ...engine.render.batch import ShapeBatch, SpriteBatch
from ...engine.render.canvas import Canvas
from ...engine.render.colors import channels
from ...engine.render.render_target import RenderTarget
from ...engine.render.speaker import Speaker
from .sprite_table import load_atlas
from .theme import Theme

if TYPE_CHECKING:
    from ..rules.rulebook import Rulebook

_ROOMY = 1280, 720  # in a larger window, the interface grows
_TIGHT = 900, 540  # in a smaller one, it has to shrink


class Resources:
    def __init__(self, ctx: Context, rules: "Rulebook") -> None:
        self.ctx = ctx
        self.rules = rules
        self._looks = _looks(rules)
        self.theme = Theme(rules.viewer)
        self.sprites = SpriteBatch(ctx, load_atlas(rules))
        self.shapes = ShapeBatch(ctx)
        self.canvas = Canvas(ctx, self.sprites)
        self.speaker = Speaker(_sound_files(rules))

    def for_rules(self, rules: "Rulebook") -> "Resources":
        """This one, unless things look different under those."""
        return self if _looks(rules) == self._looks else Resources(self.ctx, rules)

    def begin(self, target: RenderTarget) -> None:
        """Start a frame, with the backdrop showing and nothing on the canvas."""
        self.ctx.active_framebuffer.clear(color=channels(self.theme.backdrop))
        roomy, tight = (min(target.size[0] / width, target.size[1] / height) for width, height in (_ROOMY, _TIGHT))
        self.canvas.begin(target, min(max(roomy, 1) ** 0.75 * self.rules.viewer.layout.scale, tight))


def _looks(rules: "Rulebook") -> object:
    return rules.sprites, rules.terrain, rules.viewer, rules.sheet_stamps(), _sound_files(rules)


def _sound_files(rules: "Rulebook") -> dict[str, Path]:
    return {name: rules.file("viewer", "sounds", name, "file") for name in rules.viewer.sounds.names}
