"""One match as a spectator sees it, whether in the window or in a picture."""

from ...engine.render.box import Box, Point
from ...engine.render.camera import Camera
from ...engine.render.render_target import RenderTarget
from ..match.stage import Stage
from ..replay import Footage
from .director import Director
from .endless_matches import Channel
from .field.field_renderer import Diorama
from .insight.insight import Insight
from .playback import Playback
from .resources import Resources
from .sound_effects import Foley

_READOUT_SECONDS = 0.15  # between changes of the panels' numbers: faster is a blur
_PRELOADED = 16  # acts whose art is loaded at the start, so that a seek does not wait for it


class MatchView:
    def __init__(self, studio: Resources, footage: Footage, size: Point, channel: Channel | None = None) -> None:
        self.channel = channel
        self.hidden: set[str] = set()  # panels that are switched off, by the names of their keys
        self.playback = Playback(footage)
        self.stage = self.playback.stage
        self.studio = studio = studio.for_rules(self.stage.rules)
        self._studios = {id(self.stage): studio}  # a save may have replaced the art that an earlier stage had
        self.field = Diorama(studio, self.playback)
        self._countrysides = {studio: self.field.countryside}  # slow to make, and a reload cannot change the map
        likely = studio
        for scene in footage.tape.scenes[:_PRELOADED]:
            likely = self._studio_for(scene.stage, likely)
        self.camera = Camera(self.field.countryside.area, size, studio.rules.viewer.camera.closest)
        self.readout = self.playback.after  # the frame that panels describe
        self._readout_age = 0.0
        self.foley = Foley(self.stage, self.field.wardrobe)
        self.insight = Insight(studio, self.playback, self.camera, self.field.wardrobe)
        self.director = Director(self.stage, self.camera)
        self.director.cut(self.readout)
        self.playback.listeners.append(lambda before, after: self.field.set_scene(before, after))
        self.camera.is_automatic = self.stage.rules.viewer.director.on

    def restage(self, studio: Resources) -> None:
        """Go on from the same view, after the live match has been given other rules."""
        self.playback.refresh()
        self._studios[id(self.playback.stage)] = studio
        self._follow_stage()

    def cut_to(self, shot: Box | None) -> None:
        if shot:
            self.camera.look_at(*self.camera.framing(shot))

    def glide_to(self, shot: Box | None) -> None:
        if shot:
            self.camera.glide_to(*self.camera.framing(shot))

    def seek(self, seconds: float, cuts: bool = True) -> None:
        """Go to any moment. If it `cuts`, the director is on its best subject at once."""
        self.playback.seek(seconds)
        self._leap()
        self.foley.skip(self.readout)
        if cuts and self.director.is_on:
            self.director.cut(self.readout)

    def step(self, ticks: int = 1) -> None:
        self.playback.step(ticks)
        self._leap()

    def update(self, seconds: float) -> None:
        self.playback.update(seconds)
        self._follow_stage()
        self.director.update(self.playback.before, seconds)  # `after` lies a little in the future
        self.insight.update(seconds)
        self.camera.update(seconds)
        self._readout_age += seconds
        if self._readout_age >= _READOUT_SECONDS or self.playback.paused:
            self.readout, self._readout_age = self.playback.after, 0.0

    def draw_field(self, target: RenderTarget) -> None:
        """Start a frame with the field. Panels go on the canvas after this."""
        self.camera.resize(target.size)
        self.studio.begin(target)
        self.field.draw(target.showing(self.camera.visible), self.camera.zoom)
        self.insight.draw(self.readout, target.showing(self.camera.visible))

    def _leap(self) -> None:
        """Panels and overlays keep their work for a second or so of play, which may now be from the future."""
        self._follow_stage()
        self.readout = self.playback.after
        self.insight.painter.forget()
        self.studio.canvas.forget(hotspots=False)

    def _studio_for(self, stage: Stage, likely: Resources) -> Resources:
        if id(stage) not in self._studios:
            self._studios[id(stage)] = likely.for_rules(stage.rules)
        return self._studios[id(stage)]

    def _follow_stage(self) -> None:
        stage = self.playback.stage
        if stage is self.stage:
            return
        self.studio, self.stage, self.readout = self._studio_for(stage, self.studio), stage, self.playback.after
        self.field = Diorama(self.studio, self.playback, self._countrysides.get(self.studio))
        self._countrysides[self.studio] = self.field.countryside
        self.foley = Foley(stage, self.field.wardrobe)
        self.director.restage(stage)
        self.insight.restage(self.studio, self.field.wardrobe)
        self.studio.canvas.forget()
