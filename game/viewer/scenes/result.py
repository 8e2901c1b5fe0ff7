"""The scene that shows the result, over the field as the match left it."""

import math
from collections.abc import Callable
from functools import partial

from ....engine.render import RenderTarget
from ..panels.result import paint_result
from ..view.branch_stack import OpenMatch
from .base import SceneHost, Screen

_REWIND_ACTIONS = "step_back", "jump_back", "previous_marker"


class ResultScene(Screen):
    def __init__(self, app: SceneHost, battle: Screen, open_match: OpenMatch) -> None:
        super().__init__(app)
        self._battle, self._match, self._view = battle, open_match, open_match.view
        self._wait = self.app.resources.rules.viewer.channel.interval if self._view.channel else math.inf
        self.actions |= {name: partial(self._look_around, name) for name in _REWIND_ACTIONS}
        self.actions |= {name: battle.actions[name] for name in ("restart", "save", "original")}
        self.actions |= {"confirm": self._next_step()[1], "back": app.show_menu}

    def update(self, seconds: float) -> None:
        self._view.update(seconds)
        self._wait -= seconds
        if self._wait <= 0:
            self.app.show_next()

    def draw(self, target: RenderTarget) -> None:
        self._view.draw_field(target)
        self.ui.keep(self._paint, key=(self._next_step()[0], self._view.readout.tick))
        self.draw_ui()

    def _next_step(self) -> tuple[str, Callable[[], None]]:
        if self._match.original:
            return "Back to the original", self.app.leave_branch
        if self._match.is_from_replay:
            return "Watch again", self._battle.actions["restart"]
        return f"Next match in {math.ceil(self._wait)}" if self._view.channel else "Rematch", self.app.show_next

    def _look_around(self, action: str = "") -> None:
        self.app.show(self._battle)
        if action:
            self._battle.actions[action]()

    def _paint(self) -> None:
        label, go_on = self._next_step()
        others = {"Look around": self._look_around, "Save replay": self.actions["save"], "Menu": self.actions["back"]}
        if outcome := self._view.playback.after.outcome:
            paint_result(self._view, outcome, {label: go_on, **others})
