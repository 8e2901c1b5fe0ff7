"""What the spectator has chosen to look into: a general, a figure, and some overlays."""

from collections import Counter, deque

from ....engine.render import Camera, Point, Viewport
from ...model.frame import Frame
from ..assets.resources import Resources
from ..assets.sprite_table import SpriteTable
from ..state.playback import Playback
from .overlays import OverlayRenderer
from .picking import FollowCamera, index_of, pick, place_of

_TIMED_FRAMES = 40  # frames over which the systems' costs are averaged


class Insight:
    """The state of the mind panel, the picked figure and the overlays."""

    def __init__(self, resources: Resources, playback: Playback, camera: Camera, sprite_table: SpriteTable) -> None:
        self.general = 1  # the team whose mind shows
        self.shows_mind: bool | None = None  # None leaves it to the size of the window
        self.picked = 0  # the id of a figure
        self.overlays: set[str] = set()
        self._playback, self._camera = playback, camera
        self._follower: FollowCamera | None = None
        self._timings: deque[tuple[int, dict[str, float]]] = deque(maxlen=_TIMED_FRAMES)
        self.set_stage(resources, sprite_table)
        playback.listeners.append(self._observe)
        for overlay in set(self._rule.overlays):
            self.toggle_overlay(overlay)

    def set_stage(self, resources: Resources, sprite_table: SpriteTable) -> None:
        stage = self._playback.stage
        self.renderer = OverlayRenderer(resources, stage, sprite_table)
        self._rule, self._sprite_table = stage.rules.viewer.insight, sprite_table

    @property
    def is_mind_open(self) -> bool:
        """By default, the mind panel opens if the window is wide enough and the general has a castle or a plan."""
        stage, standing = self._playback.stage, self._playback.after.teams[self.general - 1]
        has_plan = stage.rules.scenarios[stage.scenario].battle_plans and stage.rules.generals[standing.general].plan
        is_roomy = self._camera.screen.width >= self._rule.mind_from
        has_thoughts = bool(has_plan) or standing.castle_health is not None
        return has_thoughts and is_roomy if self.shows_mind is None else self.shows_mind

    @property
    def is_following(self) -> bool:
        return self._follower is not None

    def toggle_mind(self) -> None:
        self.shows_mind = not self.is_mind_open

    def show_general(self, team: int) -> None:
        self.general, self.shows_mind = team, True

    def next_general(self) -> None:
        self.show_general(self.general % len(self._playback.after.teams) + 1 if self.is_mind_open else self.general)

    def toggle_overlay(self, name: str) -> None:
        self.overlays ^= {name}
        if name == "costs" and (match := self._playback.footage.match):
            self._timings.clear()
            match.time_systems(name in self.overlays)

    def click(self, at: Point) -> None:
        """Pick what is at a point of the screen, or nothing, and turn the mind panel to its general."""
        camera, frame = self._camera, self._playback.after
        as_dots = camera.zoom < self._playback.stage.rules.viewer.camera.dots_below
        self.release()
        self.picked = pick(
            self._playback, self._sprite_table, camera.to_world(at), self._rule.pick_radius / camera.zoom, as_dots
        )
        if (index := index_of(frame, self.picked)) is not None:
            self.general = int(frame.figures[index]["team"]) or self.general

    def release(self) -> bool:
        """Let go of the figure that is picked, and say whether one showed."""
        showed = index_of(self._playback.after, self.picked) is not None
        self.picked, self._follower = 0, None
        return showed

    def toggle_follow(self) -> None:
        """Start or stop following. With nothing picked, it picks the figure nearest to the middle of the screen."""
        if not place_of(self._playback, self.picked):
            self.picked = pick(self._playback, self._sprite_table, self._camera.center, float("inf"), as_dots=True)
        self._follower = None if self._follower else FollowCamera(self._camera)

    def update(self, seconds: float) -> None:
        if self._follower:
            place = place_of(self._playback, self.picked)
            if not (place and self._follower.follow(place, seconds, self._rule.follow_ease)):
                self._follower = None

    def costs(self) -> dict[str, float]:
        """Seconds that each system has lately taken for a tick, in the order in which they run."""
        ticks, spent = sum(ticks for ticks, _ in self._timings), Counter[str]()
        for _, timing in self._timings:
            spent.update(timing)
        return {name: seconds / ticks for name, seconds in spent.items()}

    def draw(self, readout: Frame, view: Viewport) -> None:
        point = 1 / self._camera.zoom
        if self.overlays:
            self.renderer.draw(readout, view, point, self.overlays)
        if len(readout.roles) and self.is_mind_open:
            self.renderer.draw_plan(readout, self.general, view, point)
        if self.picked and (at := place_of(self._playback, self.picked)):
            if (index := index_of(readout, self.picked)) is not None:
                self.renderer.draw_picked(readout, index, at, view, point)

    def _observe(self, before: Frame, after: Frame) -> None:
        if after.costs and after.tick > before.tick:
            self._timings.append((after.tick - before.tick, after.costs))
