"""The order in which the field is drawn, from the ground up."""

from ....engine.ecs import Array
from ....engine.render.box import View
from ....engine.render.colors import faded
from ....engine.render.quads import back_to_front, joined
from ...model.frame import Frame
from ..playback import Playback
from ..resources import Resources
from ..sprite_table import Wardrobe
from .dots import Dots
from .event_effects import Aftermath
from .figures import Figures, Sighted
from .interpolation import Tween, inside
from .projectiles import missile_sprites
from .terrain import Countryside

_FLASH = 0.6, 0.12  # how white a unit turns as it is hit, and a building
_GHOST = 0.5  # opacity of a unit that is seen through trees
_HALO = 1.0  # pixels of the screen around a dot
_LANDMARK_ZOOM = 0.22  # from farther away, buildings stop shrinking


class Diorama:
    def __init__(self, studio: Resources, playback: Playback, countryside: Countryside | None = None) -> None:
        stage, colors = playback.stage, studio.theme.teams
        self.countryside = countryside or Countryside(studio, stage.tiles, stage.terrains)
        self.wardrobe = Wardrobe(stage, studio.sprites.atlas)
        self._studio = studio
        self._playback = playback
        self._figures = Figures(self.wardrobe, studio.theme, stage.rules.viewer.effects)
        self._aftermath = Aftermath(stage, playback.chronicle.remains, self.wardrobe, colors)
        self._dots = Dots(self.wardrobe, colors)
        self._surround = self.countryside.surround(float(self.wardrobe.domain.max(initial=0)) + 1)
        self.set_scene(playback.before, playback.after)

    def draw(self, view: View, zoom: float) -> None:
        seconds = self._playback.seconds
        everyone = Sighted(self._tween.figures, *self._tween.positions(self._playback.blend))
        self.countryside.ground.draw(view, seconds)
        domains = self._figures.domains(self._mines, 1 / zoom)
        self._studio.shapes.draw(joined([domains, self._aftermath.ripples(seconds), self._surround]), view)
        if zoom < self._studio.rules.viewer.camera.dots_below:
            self._draw_far(view, zoom, everyone)
        else:
            index = inside(view.box.grown(self.wardrobe.reach), everyone.x, everyone.y)
            seen = Sighted(*(column.take(index) for column in everyone))
            self._draw_near(view, zoom, seen, self._tween.hurt.take(index))

    def _draw_near(self, view: View, zoom: float, seen: Sighted, hurt: Array) -> None:
        playback, area = self._playback, view.box.grown(self.wardrobe.reach)
        is_unit = self.wardrobe.is_unit.take(seen.figures["kind"])
        rest = 1 - playback.blend
        figures = self._figures.sprites(seen, playback.seconds, ahead=rest * self._tween.seconds)
        figures["flash"][hurt & is_unit], figures["flash"][hurt & ~is_unit] = (flash * rest for flash in _FLASH)
        ghosts = figures.compress(is_unit & self.countryside.scenery.may_hide(seen.x, seen.y))
        ghosts["tint"] = faded(ghosts["tint"], _GHOST)
        standing = joined(
            [figures, self.countryside.scenery.within(area), self._aftermath.ruins(playback.seconds, area)]
        )
        depth = standing["y"].copy()
        depth[: len(figures)] += self.wardrobe.front.take(seen.figures["kind"])  # whoever is beside a wall is behind it
        layers = [
            self._aftermath.fallen(playback.seconds, area),
            back_to_front(standing, depth),
            back_to_front(ghosts),
            missile_sprites(playback, self.wardrobe, self._studio.theme.teams, area),
        ]
        self._studio.sprites.draw(joined(layers), view)
        self._studio.shapes.draw(self._figures.health_bars(seen, 1 / zoom), view)

    def _draw_far(self, view: View, zoom: float, everyone: Sighted) -> None:
        seconds, enlarged, buildings = self._playback.seconds, max(_LANDMARK_ZOOM / zoom, 1), self._buildings
        ruins = self._aftermath.ruins(seconds, view.box.grown(self.wardrobe.reach))
        landmarks = back_to_front(joined([ruins, self._figures.sprites(buildings, seconds, ahead=0)]))
        landmarks["scale_x"] = landmarks["scale_y"] = enlarged
        self.countryside.draw_scenery(view)
        self._studio.sprites.draw(landmarks, view)
        self._studio.shapes.draw(self._dots.shapes(self._tween, everyone.x, everyone.y, 1 / zoom), view, _HALO / zoom)
        self._studio.shapes.draw(self._figures.health_bars(buildings, 1 / zoom, enlarged), view)

    def set_scene(self, before: Frame, after: Frame) -> None:
        self._aftermath.set_scene(before, after)
        self._tween = Tween(before, after)
        buildings = after.figures.compress(~self.wardrobe.is_unit.take(after.figures["kind"]))
        self._buildings = Sighted(buildings, buildings["x"], buildings["y"])
        self._mines = self._buildings.only(self.wardrobe.domain.take(buildings["kind"]) > 0)
