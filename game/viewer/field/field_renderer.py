"""The order in which the field is drawn, from the ground up."""

import numpy as np

from ....engine.ecs import Array
from ....engine.render import Viewport, back_to_front, faded, joined
from ...model.frame import Frame
from ..assets.resources import Resources
from ..assets.sprite_table import SpriteTable
from ..state.playback import Playback
from .ability_effects import AbilityEffects
from .construction import ConstructionRenderer
from .dots import Dots
from .event_effects import EventEffects
from .figures import FigureRenderer, PlacedFigures
from .interpolation import Tween, inside
from .links import link_sprites
from .projectiles import projectile_sprites
from .statuses import StatusRenderer
from .terrain import TerrainRenderer

_FLASH = 0.6, 0.12  # how white a unit turns as it is hit, and a building
_HIDDEN_OPACITY = 0.5  # opacity of a unit that is seen through trees
_HALO = 1.0  # pixels of the screen around a dot
_LEAST_EFFECT = 16  # pixels of the screen for an effect's radius, where units are dots
_LANDMARK_ZOOM = 0.22  # from farther away, buildings stop shrinking


class FieldRenderer:
    def __init__(self, resources: Resources, playback: Playback, terrain: TerrainRenderer | None = None) -> None:
        stage, colors = playback.stage, resources.theme.teams
        self.terrain = terrain or TerrainRenderer(resources, stage.tiles, stage.rules.look_of(stage.map))
        self.sprite_table = SpriteTable(stage, resources.sprites.atlas)
        self._sprites, self._shapes = resources.sprites, resources.shapes
        self._colors, self._dots_below = colors, resources.rules.viewer.camera.dots_below
        self._playback, self._accent = playback, resources.theme.accent
        self._figures = FigureRenderer(self.sprite_table, resources.theme, stage.rules.viewer.effects)
        self._effects = EventEffects(stage, playback.story.event_positions, self.sprite_table, colors)
        self._abilities = AbilityEffects(stage, resources.sprites.atlas, playback.story.event_positions, colors)
        self._statuses = StatusRenderer(stage, resources.sprites.atlas, self.sprite_table)
        self._construction = ConstructionRenderer(resources.sprites.atlas, self.sprite_table)
        self._dots = Dots(self.sprite_table, colors, self._statuses.tints)
        self.set_frames(playback.before, playback.after)

    def draw(self, view: Viewport, zoom: float) -> None:
        seconds = self._playback.seconds
        everyone = PlacedFigures(self._tween.figures, *self._tween.positions(self._playback.blend))
        self.terrain.ground.draw(view, seconds)
        capture_circles = self._figures.capture_circles(self._mines, 1 / zoom)
        self._shapes.draw(joined([capture_circles, self._effects.ripples(seconds)]), view)
        if zoom < self._dots_below:
            self._draw_far(view, zoom, everyone)
        else:
            index = inside(view.box.grown(self.sprite_table.reach), everyone.x, everyone.y)
            seen = PlacedFigures(*(column.take(index) for column in everyone))
            self._draw_near(view, zoom, seen, self._tween.hurt.take(index))

    def _draw_near(self, view: Viewport, zoom: float, seen: PlacedFigures, hurt: Array) -> None:
        playback, area = self._playback, view.box.grown(self.sprite_table.reach)
        is_unit = self.sprite_table.is_unit.take(seen.figures["kind"])
        rest = 1 - playback.blend
        figures = self._figures.sprites(seen, playback.seconds, ahead=rest * self._tween.seconds)
        figures["flash"][hurt & is_unit], figures["flash"][hurt & ~is_unit] = (flash * rest for flash in _FLASH)
        icons, particles = self._statuses.decorate(figures, seen, playback.after.statuses, playback.seconds)
        at_feet, feet_depths = self._statuses.at_feet(seen, playback.after.statuses, playback.seconds)
        on_ground, overhead = self._abilities.sprites(playback.seconds, area)
        scaffolds, scaffold_depths = self._construction.decorate(figures, seen)
        kinds = seen.figures["kind"]
        flies = self.sprite_table.altitude.take(kinds) > 0
        shadows, fliers = self._figures.raised(figures.compress(flies), kinds.compress(flies))
        hidden = figures.compress(is_unit & ~flies & self.terrain.scenery.may_hide(seen.x, seen.y))
        hidden["tint"] = faded(hidden["tint"], _HIDDEN_OPACITY)
        figures, kinds = figures.compress(~flies), kinds.compress(~flies)
        scenery, ruins = self.terrain.scenery.within(area), self._effects.ruins(playback.seconds, area)
        standing = joined([figures, scenery, ruins, self._links, scaffolds, at_feet])
        # A building counts as standing at its front wall, so that a unit beside it is behind it.
        fronts = seen.y.compress(~flies) + self.sprite_table.front.take(kinds)
        depth = np.concatenate([fronts, scenery["y"], ruins["y"], self._link_depths, scaffold_depths, feet_depths])
        layers = [
            self._effects.fallen(playback.seconds, area),
            on_ground,
            shadows,
            back_to_front(standing, depth),
            back_to_front(hidden),
            fliers,
            projectile_sprites(playback, self.sprite_table, self._colors, area),
            overhead,
            icons,
        ]
        self._sprites.draw(joined(layers), view)
        self.terrain.haze.draw(view, playback.seconds)
        progress = self._construction.progress_bars(seen, 1 / zoom, self._accent)
        self._shapes.draw(joined([particles, progress, self._figures.health_bars(seen, 1 / zoom)]), view)

    def _draw_far(self, view: Viewport, zoom: float, everyone: PlacedFigures) -> None:
        seconds, enlarged, buildings = self._playback.seconds, max(_LANDMARK_ZOOM / zoom, 1), self._buildings
        ruins = self._effects.ruins(seconds, view.box.grown(self.sprite_table.reach))
        landmarks = back_to_front(joined([ruins, self._figures.sprites(buildings, seconds, ahead=0)]))
        landmarks["scale_x"] = landmarks["scale_y"] = enlarged
        self.terrain.draw_scenery(view)
        self.terrain.haze.draw(view, seconds)
        on_ground, overhead = self._abilities.sprites(seconds, view.box, _LEAST_EFFECT / zoom)
        self._sprites.draw(joined([on_ground, self._links, landmarks, overhead]), view)
        self._shapes.draw(self._dots.shapes(self._tween, everyone.x, everyone.y, 1 / zoom), view, _HALO / zoom)
        self._shapes.draw(self._figures.health_bars(buildings, 1 / zoom, enlarged), view)

    def set_frames(self, before: Frame, after: Frame) -> None:
        self._effects.set_frames(before, after, self._playback.sight)
        self._abilities.set_frames(before, after, self._playback.sight)
        self._tween = Tween(before, after)
        buildings = after.figures.compress(~self.sprite_table.is_unit.take(after.figures["kind"]))
        self._buildings = PlacedFigures(buildings, buildings["x"], buildings["y"])
        self._links, self._link_depths = link_sprites(buildings, self.sprite_table, self._colors)
        self._mines = self._buildings.only(self.sprite_table.capture_radius.take(buildings["kind"]) > 0)
