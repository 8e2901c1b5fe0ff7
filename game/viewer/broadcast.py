"""One match as a spectator sees it, whether in the window or in a picture."""

from ...engine.render.box import Box, Point
from ...engine.render.camera import Camera
from ...engine.render.target import Target
from .channel import Channel
from .director import Director
from .field.diorama import Diorama
from .foley import Foley
from .insight.insight import Insight
from .playback import Feed, Playback
from .studio import Studio

_READOUT_SECONDS = 0.15  # between changes of the panels' numbers: faster is a blur


class Broadcast:
    def __init__(self, studio: Studio, feed: Feed, size: Point, channel: Channel | None = None) -> None:
        self.studio = studio
        self.channel = channel
        self.hidden: set[str] = set()  # panels that are switched off, by the names of their keys
        self.stage = feed.stage
        self.playback = Playback(feed)
        self.field = Diorama(studio, self.playback)
        self.camera = Camera(self.field.countryside.area, size, studio.rules.viewer.camera.closest)
        self.readout = self.playback.after  # the frame that panels describe
        self._readout_age = 0.0
        self.foley = Foley(self.stage, self.field.wardrobe)
        self.insight = Insight(studio, feed, self.playback, self.camera, self.field.wardrobe)
        self.director = Director(self.stage, self.camera)
        self.director.cut(self.readout)
        self.camera.is_automatic = self.stage.rules.viewer.director.on

    def restage(self, studio: Studio) -> None:
        """Go on from the same moment and view, after the rules have changed."""
        self.playback.restage()
        self.studio, self.stage, self.readout = studio, self.playback.stage, self.playback.after
        earlier, self.field = self.field, Diorama(studio, self.playback)
        self.field.succeed(earlier)
        self.foley = Foley(self.stage, self.field.wardrobe)
        self.director.restage(self.stage)
        self.insight.restage(studio, self.field.wardrobe)
        studio.canvas.forget()

    def cut_to(self, shot: Box | None) -> None:
        if shot:
            self.camera.look_at(*self.camera.framing(shot))

    def glide_to(self, shot: Box | None) -> None:
        if shot:
            self.camera.glide_to(*self.camera.framing(shot))

    def skip_to(self, seconds: float) -> None:
        self.playback.skip_to(seconds)
        self.readout = self.playback.after
        if self.director.is_on:
            self.director.cut(self.readout)

    def update(self, seconds: float) -> None:
        self.playback.update(seconds)
        self.director.update(self.playback.before, seconds)  # `after` lies a little in the future
        self.insight.update(seconds)
        self.camera.update(seconds)
        self._readout_age += seconds
        if self._readout_age >= _READOUT_SECONDS or self.playback.paused:
            self.readout, self._readout_age = self.playback.after, 0.0

    def draw_field(self, target: Target) -> None:
        """Start a frame with the field. Panels go on the canvas after this."""
        self.camera.resize(target.size)
        self.studio.begin(target)
        self.field.draw(target.showing(self.camera.visible), self.camera.zoom)
        self.insight.draw(self.readout, target.showing(self.camera.visible))
