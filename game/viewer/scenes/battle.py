"""The scene in which a match or a replay is watched."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import get_args

from ....engine.errors import InputError
from ....engine.render import Point, RenderTarget
from ...model.viewer_rules.inspector import Overlay
from ..panels.hud import paint_hud
from ..panels.keys import paint_keys
from ..panels.legends import paint_flags
from ..panels.notice import READING_SECONDS, Notice
from ..panels.playback_buttons import paint_playback_buttons
from ..panels.side_buttons import paint_mind_button, paint_teach_button, paint_toggles
from ..panels.timeline import paint_timeline
from ..panels.tips import paint_tip
from ..panels.view_button import paint_view_button
from ..state.replay_folder import save_to_folder
from ..view.branch_stack import OpenMatch
from ..view.scrubber import Scrubber
from .base import SceneHost, Screen
from .result import ResultScene
from .what_if import WhatIfScene

_NOTCHES_A_SECOND = 7  # while a zoom key is held
_FAILURE_SECONDS = 20  # for which a failure shows
_CONFIRM_SECONDS = 4  # seconds within which a second press leaves a live match


class BattleScene(Screen):
    def __init__(self, app: SceneHost, open_match: OpenMatch) -> None:
        super().__init__(app)
        self.open_match = open_match
        self.view = view = open_match.view
        self.scrubber = scrubber = Scrubber(view)
        self.shows_hud = True
        self.shows_keys = False
        self._since_end = 0.0
        self._warning: Notice | None = None
        playback = view.playback
        self.actions |= {
            "pause": playback.toggle_pause,
            "step": view.step,
            "step_back": partial(view.step, -1),
            "jump_back": partial(scrubber.jump, -1),
            "jump_forward": partial(scrubber.jump, 1),
            "previous_marker": scrubber.to_previous_marker,
            "next_marker": scrubber.to_next_marker,
            "live": scrubber.to_edge,
            "save": self._save_replay,
            "what_if": lambda: app.show(WhatIfScene(app, open_match)),
            "original": app.leave_branch,
            "faster": lambda: playback.shift_speed(1),
            "slower": lambda: playback.shift_speed(-1),
            "overview": lambda: view.glide_to(view.camera.world),
            "director": view.director.toggle,
            "mute": self._toggle_sound,
            "graphs": lambda: view.hidden.symmetric_difference_update({"graphs"}),
            "commentary": lambda: view.hidden.symmetric_difference_update({"commentary"}),
            "mind": view.insight.toggle_mind,
            "next_general": view.insight.next_general,
            "team_view": view.next_team_view,
            "follow": view.insight.toggle_follow,
            **{name: partial(view.insight.toggle_overlay, name) for name in get_args(Overlay)},
            "teach": app.teach,
            "workshop": app.open_workshop,
            "hud": self._toggle_hud,
            "help": self._toggle_keys,
            "restart": self._restart,
            "confirm": self._show_result,
            "back": self._back,
            "menu": self._leave,
        }
        self.actions = {name: self._halting_on_failure()(action) for name, action in self.actions.items()}

    def update(self, seconds: float) -> None:
        self._steer(seconds)
        with self._halting_on_failure():
            self.scrubber.update(self.is_pressed)
            if not self.scrubber.is_dragging:
                self.view.update(seconds)
        if not self.app.is_muted:
            for cue in self.view.sound_effects.listen(self.view.playback.after, self.view.camera.visible, seconds):
                self.app.resources.speaker.play(*cue)
        if self._since_end < math.inf:
            is_over = self.view.playback.after.outcome and not self.scrubber.is_dragging
            self._since_end = self._since_end + seconds if is_over else 0
            if self._since_end > self.app.resources.rules.viewer.effects.result_delay:
                self._show_result()

    def draw(self, target: RenderTarget) -> None:
        if self.view.resources is not self.app.resources:  # it has come to a moment with other art
            self.view.ui.pointer, self.app.resources = self.ui.pointer, self.view.resources
            self.refresh()
        self.view.draw_field(target)
        if self.shows_keys:
            paint_keys(self.ui, self.app.key_names, self._toggle_keys)
        elif self.shows_hud:
            paint_hud(self.view)
            paint_mind_button(self.view)
            paint_timeline(self.view, self.scrubber)
            paint_playback_buttons(self.view, self.actions, self.open_match.label)
            director = "Director", self.view.director.is_on, self.actions["director"]
            sound = "Sound", not self.app.is_muted, self.actions["mute"]
            self.ui.keep(paint_toggles, self.ui, director, sound, key=None)
            paint_view_button(self.view)
            paint_flags(self.view)
            paint_teach_button(self.view, self.actions["teach"])
            paint_tip(self.ui)
        self.draw_ui()

    def click(self, at: Point) -> None:
        self.view.insight.click(at)

    def drag(self, dx: float, dy: float) -> None:
        self.view.camera.pan(-dx, -dy)

    def scroll(self, notches: float, at: Point) -> None:
        camera, factor = self.view.camera, self.app.resources.rules.viewer.camera.zoom_step**notches
        if self.view.insight.is_following:
            camera.look_at(camera.center, camera.zoom * factor)
        else:
            camera.magnify(factor, at)

    def _steer(self, seconds: float) -> None:
        camera, held, rule = self.view.camera, self.held, self.app.resources.rules.viewer.camera
        dx, dy = ("right" in held) - ("left" in held), ("down" in held) - ("up" in held)
        if rule.edge and (pointer := self.hovering):
            inner = camera.screen.grown(-rule.edge)
            dx += (pointer[0] >= inner.right) - (pointer[0] < inner.left)
            dy += (pointer[1] >= inner.bottom) - (pointer[1] < inner.top)
        if dx or dy:
            camera.pan(dx * rule.pan_speed * seconds, dy * rule.pan_speed * seconds)
        if closer := ("zoom_in" in held) - ("zoom_out" in held):
            camera.look_at(camera.center, camera.zoom * rule.zoom_step ** (closer * _NOTCHES_A_SECOND * seconds))

    def _back(self) -> None:
        if self.shows_keys:
            self._toggle_keys()
        elif not self.view.insight.release():
            self._leave()

    def _leave(self) -> None:
        """Go to the menu. A live match would be lost, so leaving one takes a second press."""
        app = self.app
        is_warned = self._warning and app.notice is self._warning and self._warning.seconds > 0
        if is_warned or not self.view.playback.footage.match:
            app.notice = None if is_warned else app.notice
            app.show_menu()
        else:
            advice = f"{app.key_for('save')} saves it as a replay first."
            app.notice = self._warning = Notice("Press again to leave this match", advice, _CONFIRM_SECONDS)

    def _save_replay(self) -> None:
        footage = self.view.playback.footage
        if not footage.match:
            self.app.notice = Notice("This replay is saved already", str(footage.tape.path), READING_SECONDS)
            return
        try:
            path = save_to_folder(footage, "branch" if self.open_match.original else "")
        except InputError as error:
            self.app.notice = Notice("The replay was not saved", str(error), READING_SECONDS, is_error=True)
        else:
            self.app.notice = Notice("Replay saved", str(path), READING_SECONDS)

    def _restart(self) -> None:
        if self.open_match.is_from_replay:
            self.scrubber.go_to(self.open_match.since)
            self.view.playback.paused, self._since_end = False, 0
            self.app.resume()
        else:
            self.app.start_match(self.app.setup)

    @contextmanager
    def _halting_on_failure(self) -> Iterator[None]:
        """Stop the match and show why, on an error such as a full disk or a plug-in's mistake."""
        try:
            yield
        except InputError as error:
            logging.getLogger("crenel").error("%s", error)
            self.view.playback.paused = self.view.playback.is_halted = True
            self.app.notice = Notice("This match cannot go on", str(error), _FAILURE_SECONDS, is_error=True)

    def _toggle_hud(self) -> None:
        self.shows_hud = not self.shows_hud

    def _toggle_sound(self) -> None:
        self.app.is_muted = not self.app.is_muted

    def _toggle_keys(self) -> None:
        self.shows_keys = not self.shows_keys

    def _show_result(self) -> None:
        if outcome := self.view.playback.after.outcome:
            self._since_end = math.inf  # so that the result does not come up again for a spectator who looks around
            if self.view.channel:
                self.view.channel.score(self.view.stage, outcome)
            self.app.show(ResultScene(self.app, self, self.open_match))
