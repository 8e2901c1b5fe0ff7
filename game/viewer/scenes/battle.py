"""Watching a match."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, get_args

from ....engine.errors import InputError
from ....engine.render.box import Point
from ....engine.render.render_target import RenderTarget
from ...model.viewer_rules.inspector import Overlay
from ..branch_stack import Showing
from ..panels.hud import paint_hud
from ..panels.keys import paint_keys
from ..panels.legends import paint_flags
from ..panels.mind import paint_mind_opener
from ..panels.notice import Notice
from ..panels.playback_buttons import paint_transport
from ..panels.timeline import paint_timeline
from ..panels.toggles import paint_booth
from ..scrubber import Scrubber
from ..workshop.teach_button import paint_invitation
from .base import Screen

if TYPE_CHECKING:
    from ..app import App

_NOTCHES_A_SECOND = 7  # while a zoom key is held
_FAILURE_SECONDS = 20  # for which a failure shows
_SECOND_THOUGHTS = 4  # seconds within which a second press leaves a live match


class BattleScene(Screen):
    def __init__(self, theater: "App", showing: Showing) -> None:
        super().__init__(theater)
        self.showing = showing
        self.show = show = showing.show
        self.scrubber = scrubber = Scrubber(show)
        self.shows_hud = True
        self.shows_keys = False
        self._since_end = 0.0
        self._warning: Notice | None = None
        playback = show.playback
        self.actions |= {
            "pause": playback.toggle_pause,
            "step": show.step,
            "step_back": partial(show.step, -1),
            "jump_back": partial(scrubber.jump, -1),
            "jump_forward": partial(scrubber.jump, 1),
            "previous_marker": scrubber.to_previous_marker,
            "next_marker": scrubber.to_next_marker,
            "live": scrubber.to_edge,
            "save": theater.save_replay,
            "what_if": theater.show_what_if,
            "original": theater.leave_branch,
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
            "restart": self._restart,
            "confirm": self._conclude,
            "back": self._back,
            "menu": self._leave,
        }
        self.actions = {name: self._halting_on_failure()(action) for name, action in self.actions.items()}

    def update(self, seconds: float) -> None:
        self._steer(seconds)
        with self._halting_on_failure():
            self.scrubber.update(self.is_pressed)
            if not self.scrubber.is_dragging:
                self.show.update(seconds)
        if not self.theater.is_muted:
            for cue in self.show.foley.listen(self.show.playback.after, self.show.camera.visible, seconds):
                self.studio.speaker.play(*cue)
        if self._since_end < math.inf:
            is_over = self.show.playback.after.outcome and not self.scrubber.is_dragging
            self._since_end = self._since_end + seconds if is_over else 0
            if self._since_end > self.studio.rules.viewer.effects.result_delay:
                self._conclude()

    def draw(self, target: RenderTarget) -> None:
        if self.show.studio is not self.studio:  # it has come to a moment with other art
            self.show.studio.canvas.pointer, self.theater.studio = self.canvas.pointer, self.show.studio
            self.refresh()
        self.show.draw_field(target)
        if self.shows_keys:
            paint_keys(self.studio, self.theater.key_names, self._toggle_keys)
        elif self.shows_hud:
            paint_hud(self.show)
            paint_mind_opener(self.show)
            paint_timeline(self.show, self.scrubber)
            paint_transport(self.show, self.actions, self.showing.label)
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
            self._leave()

    def _leave(self) -> None:
        """A replay is in its file, but a live match would be lost."""
        theater = self.theater
        is_warned = self._warning and theater.notice is self._warning and self._warning.seconds > 0
        if is_warned or not self.show.playback.footage.match:
            theater.notice = None if is_warned else theater.notice
            theater.show_menu()
        else:
            advice = f"{theater.key_for('save')} saves it as a replay first."
            theater.notice = self._warning = Notice("Press again to leave this match", advice, _SECOND_THOUGHTS)

    def _restart(self) -> None:
        if self.showing.is_from_replay:
            self.scrubber.go_to(self.showing.since)
            self.show.playback.paused, self._since_end = False, 0
            self.theater.resume()
        else:
            self.theater.show_muster(self.theater.billing)

    @contextmanager
    def _halting_on_failure(self) -> Iterator[None]:
        """Such as a full disk, or a plug-in's mistake."""
        try:
            yield
        except InputError as error:
            logging.getLogger("crenel").error("%s", error)
            self.show.playback.paused = self.show.playback.is_halted = True
            self.theater.notice = Notice("This match cannot go on", str(error), _FAILURE_SECONDS, is_error=True)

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
