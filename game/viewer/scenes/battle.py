"""Watching a match."""

import math
from functools import partial
from typing import TYPE_CHECKING, get_args

from ....engine.render.box import Point
from ....engine.render.target import Target
from ...scrutiny import Overlay
from ..broadcast import Broadcast
from ..panels.booth import paint_booth
from ..panels.hud import paint_hud
from ..panels.keys import paint_keys
from ..panels.legends import paint_flags
from ..panels.transport import paint_transport
from ..workshop.invitation import paint_invitation
from .screen import Screen

if TYPE_CHECKING:
    from ..theater import Theater

_NOTCHES_A_SECOND = 7  # while a zoom key is held


class BattleScene(Screen):
    def __init__(self, theater: "Theater", show: Broadcast) -> None:
        super().__init__(theater)
        self.show = show
        self.shows_hud = True
        self.shows_keys = False
        self._since_end = 0.0
        playback = show.playback
        self.actions |= {
            "pause": playback.toggle_pause,
            "step": show.step,
            "faster": lambda: playback.shift_speed(1),
            "slower": lambda: playback.shift_speed(-1),
            "overview": lambda: show.glide_to(show.camera.world),
            "director": show.director.toggle,
            "mute": self._toggle_sound,
            "graphs": lambda: show.hidden.symmetric_difference_update({"graphs"}),
            "commentary": lambda: show.hidden.symmetric_difference_update({"commentary"}),
            "mind": show.insight.toggle_mind,
            "next_general": show.insight.next_general,
            "follow": show.insight.toggle_follow,
            **{name: partial(show.insight.toggle_overlay, name) for name in get_args(Overlay)},
            "teach": lambda: theater.workshop.teach(self),
            "workshop": theater.workshop.open,
            "hud": self._toggle_hud,
            "help": self._toggle_keys,
            "restart": lambda: theater.show_muster(theater.billing),
            "confirm": self._conclude,
            "back": self._back,
        }

    def update(self, seconds: float) -> None:
        self._steer(seconds)
        self.show.update(seconds)
        if self.show.studio is not self.studio:  # it has come to a moment with other art
            self.theater.studio = self.show.studio
            self.refresh()
        if not self.theater.is_muted:
            for cue in self.show.foley.listen(self.show.playback.after, self.show.camera.visible, seconds):
                self.studio.speaker.play(*cue)
        if self.show.playback.after.outcome and self._since_end <= self.studio.rules.viewer.effects.result_delay:
            self._since_end += seconds
            if self._since_end > self.studio.rules.viewer.effects.result_delay:
                self._conclude()

    def draw(self, target: Target) -> None:
        self.show.draw_field(target)
        if self.shows_keys:
            paint_keys(self.studio, self._toggle_keys)
        elif self.shows_hud:
            paint_hud(self.show)
            paint_transport(self.show, self.actions)
            director = "Director", self.show.director.is_on, self.actions["director"]
            sound = "Sound", not self.theater.is_muted, self.actions["mute"]
            self.canvas.keep(paint_booth, self.show, director, sound, key=None)
            paint_flags(self.show)
            paint_invitation(self.show, self.actions["teach"])
        self.finish()

    def click(self, at: Point) -> None:
        self.show.insight.click(at)

    def drag(self, dx: float, dy: float) -> None:
        self.show.camera.pan(-dx, -dy)

    def scroll(self, notches: float, at: Point) -> None:
        camera, factor = self.show.camera, self.studio.rules.viewer.camera.zoom_step**notches
        if self.show.insight.is_following:
            camera.look_at(camera.center, camera.zoom * factor)
        else:
            camera.magnify(factor, at)

    def _steer(self, seconds: float) -> None:
        camera, held, rule = self.show.camera, self.held, self.studio.rules.viewer.camera
        dx, dy = ("right" in held) - ("left" in held), ("down" in held) - ("up" in held)
        if rule.edge and (pointer := self.hovering):
            calm = camera.screen.grown(-rule.edge)
            dx += (pointer[0] >= calm.right) - (pointer[0] < calm.left)
            dy += (pointer[1] >= calm.bottom) - (pointer[1] < calm.top)
        if dx or dy:
            camera.pan(dx * rule.pan_speed * seconds, dy * rule.pan_speed * seconds)
        if closer := ("zoom_in" in held) - ("zoom_out" in held):
            camera.look_at(camera.center, camera.zoom * rule.zoom_step ** (closer * _NOTCHES_A_SECOND * seconds))

    def _back(self) -> None:
        if self.shows_keys:
            self._toggle_keys()
        elif not self.show.insight.release():
            self.theater.show_menu()

    def _toggle_hud(self) -> None:
        self.shows_hud = not self.shows_hud

    def _toggle_sound(self) -> None:
        self.theater.is_muted = not self.theater.is_muted

    def _toggle_keys(self) -> None:
        self.shows_keys = not self.shows_keys

    def _conclude(self) -> None:
        if self.show.playback.after.outcome:
            self._since_end = math.inf  # whoever comes back to look around is left in peace
            self.theater.show_result(self)
