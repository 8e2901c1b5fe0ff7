"""One match as a spectator sees it, whether in the window or in a picture."""

from ....engine.render import Box, Camera, Point, RenderTarget
from ...match.stage import Stage
from ...replay import Footage
from ..assets.resources import Resources
from ..assets.ui import Ui
from ..field.field_renderer import FieldRenderer
from ..insight.insight import Insight
from ..state.endless_matches import Channel
from ..state.playback import Playback
from .director import Director
from .fog_renderer import FogRenderer
from .sound_effects import SoundEffects

_READOUT_SECONDS = 0.15  # between changes of the panels' numbers: faster is a blur
_PRELOADED = 16  # stages whose art is loaded at the start, so that a seek does not wait for it


class MatchView:
    def __init__(self, resources: Resources, footage: Footage, size: Point, channel: Channel | None = None) -> None:
        self.channel = channel
        self.hidden: set[str] = set()  # panels that are switched off, by the names of their keys
        self.playback = Playback(footage)
        self.stage = self.playback.stage
        self.resources = resources = resources.for_rules(self.stage.rules)
        self._resources = {id(self.stage): resources}  # a save may have replaced the art that an earlier stage had
        self.field = FieldRenderer(resources, self.playback)
        self._terrains = {resources: self.field.terrain}  # slow to make, and a reload cannot change the map
        likely = resources
        for segment in footage.tape.segments[:_PRELOADED]:
            likely = self._resources_for(segment.stage, likely)
        self.camera = Camera(self.field.terrain.area, size, resources.rules.viewer.camera.closest)
        self.fog = FogRenderer(resources, self.playback)
        self.readout = self.playback.after  # the frame that panels describe
        self._readout_age = 0.0
        self.sound_effects = SoundEffects(self.stage, self.field.sprite_table)
        self.insight = Insight(resources, self.playback, self.camera, self.field.sprite_table)
        self.director = Director(self.stage, self.camera)
        self.director.cut(self.readout)
        self.playback.listeners.append(lambda before, after: self.field.set_frames(before, after))
        self.camera.is_automatic = self.stage.rules.viewer.director.on

    @property
    def ui(self) -> Ui:
        return self.resources.ui

    def set_stage(self, resources: Resources) -> None:
        """Go on from the same view, after the live match has been given other rules."""
        self.playback.refresh()
        self._resources[id(self.playback.stage)] = resources
        self._follow_stage()

    def show_team_view(self, team: int) -> None:
        """Under fog, show only what a team sees and remembers, or with 0 everything."""
        self.playback.show_team(team)
        self.insight.general = team or self.insight.general
        self._after_seek()
        self.sound_effects.skip(self.readout)

    def next_team_view(self) -> None:
        if self.stage.rules.rules.fog:
            self.show_team_view((self.playback.team + 1) % (len(self.readout.teams) + 1))

    def cut_to(self, shot: Box) -> None:
        self.camera.look_at(*self.camera.framing(shot))

    def glide_to(self, shot: Box) -> None:
        self.camera.glide_to(*self.camera.framing(shot))

    def seek(self, seconds: float, cuts: bool = True) -> None:
        """Go to any moment. If it `cuts`, the director is on its best subject at once."""
        self.playback.seek(seconds)
        self._after_seek()
        self.sound_effects.skip(self.readout)
        if cuts and self.director.is_on:
            self.director.cut(self.readout)

    def step(self, ticks: int = 1) -> None:
        self.playback.step(ticks)
        self._after_seek()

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
        self.ui.start_frame(target)
        viewport = target.viewport(self.camera.visible)
        self.field.draw(viewport, self.camera.zoom)
        self.fog.draw(self.resources, self.camera.world, viewport, self.field.sprite_table.reach)
        self.insight.draw(self.readout, viewport)

    def _after_seek(self) -> None:
        """Drop what panels and overlays have cached, which may now be from the future."""
        self._follow_stage()
        self.readout = self.playback.after
        self.insight.renderer.forget()
        self.fog.forget()
        self.ui.forget(hotspots=False)

    def _resources_for(self, stage: Stage, likely: Resources) -> Resources:
        if id(stage) not in self._resources:
            self._resources[id(stage)] = likely.for_rules(stage.rules)
        return self._resources[id(stage)]

    def _follow_stage(self) -> None:
        stage = self.playback.stage
        if stage is self.stage:
            return
        self.resources = self._resources_for(stage, self.resources)
        self.stage, self.readout = stage, self.playback.after
        self.field = FieldRenderer(self.resources, self.playback, self._terrains.get(self.resources))
        self._terrains[self.resources] = self.field.terrain
        self.sound_effects = SoundEffects(stage, self.field.sprite_table)
        self.director.set_stage(stage)
        self.insight.set_stage(self.resources, self.field.sprite_table)
        self.ui.forget()
