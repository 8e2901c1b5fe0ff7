"""The verdict, over the field as the match left it."""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ....engine.render.render_target import RenderTarget
from ..panels.result import paint_verdict
from .base import Screen
from .battle import BattleScene

if TYPE_CHECKING:
    from ..app import App

_WAYS_BACK = "step_back", "jump_back", "previous_marker"


class ResultScene(Screen):
    def __init__(self, theater: "App", battle: BattleScene) -> None:
        super().__init__(theater)
        self._battle, self._show = battle, battle.show
        self._wait = self.studio.rules.viewer.channel.interval if self._show.channel else math.inf
        self.actions |= {name: partial(self._look_around, name) for name in _WAYS_BACK}
        self.actions |= {name: battle.actions[name] for name in ("restart", "save", "original")}
        self.actions |= {"confirm": self._onward()[1], "back": theater.show_menu}

    def update(self, seconds: float) -> None:
        self._show.update(seconds)
        self._wait -= seconds
        if self._wait <= 0:
            self.theater.show_next()

    def draw(self, target: RenderTarget) -> None:
        self._show.draw_field(target)
        self.canvas.keep(self._paint, key=(self._onward()[0], self._show.readout.tick))
        self.finish()

    def _onward(self) -> tuple[str, Callable[[], None]]:
        if self._battle.showing.original:
            return "Back to the original", self.theater.leave_branch
        if self._battle.showing.is_from_replay:
            return "Watch again", self._battle.actions["restart"]
        return f"Next match in {math.ceil(self._wait)}" if self._show.channel else "Rematch", self.theater.show_next

    def _look_around(self, action: str = "") -> None:
        self.theater.show(self._battle)
        if action:
            self._battle.actions[action]()

    def _paint(self) -> None:
        label, onward = self._onward()
        others = {"Look around": self._look_around, "Save replay": self.actions["save"], "Menu": self.actions["back"]}
        if outcome := self._show.playback.after.outcome:
            paint_verdict(self._show, outcome, {label: onward, **others})
