"""The sprites, interface and sounds that scenes use, loaded once for a set of rules."""

from pathlib import Path

from arcade.gl import Context

from ....engine.render.batch import ShapeBatch, SpriteBatch
from ....engine.render.speaker import Speaker
from ...rules.rulebook import Rulebook
from .sheets import load_atlas, picture_fits
from .ui import Ui


class Resources:
    def __init__(self, ctx: Context, rules: Rulebook) -> None:
        self.ctx = ctx
        self.rules = rules
        self._looks = _looks(rules)
        self.sprites = SpriteBatch(ctx, load_atlas(rules))
        self.shapes = ShapeBatch(ctx)
        self.ui = Ui(ctx, self.sprites, rules.viewer)
        self.theme = self.ui.theme
        self.speaker = Speaker(_sound_files(rules))

    def for_rules(self, rules: Rulebook) -> "Resources":
        """These resources, or new ones if `rules` change the art, the sounds or the viewer's settings."""
        return self if _looks(rules) == self._looks else Resources(self.ctx, rules)


def _looks(rules: Rulebook) -> object:
    ground = rules.terrain, rules.looks, {name: one.look for name, one in rules.maps.items() if one.look}
    return rules.sprites, picture_fits(rules), ground, rules.viewer, rules.sheet_stamps(), _sound_files(rules)


def _sound_files(rules: Rulebook) -> dict[str, Path]:
    return {name: rules.file(*key) for name, key in rules.viewer.sounds.file_keys.items()}
