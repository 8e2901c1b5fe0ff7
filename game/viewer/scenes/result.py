"""The verdict, over the field as the match left it."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from ....engine.render.target import Target
from ..panels.verdict import paint_verdict
from .battle import BattleScene
from .screen import Screen

if TYPE_CHECKING:
    from ..theater import Theater


class ResultScene(Screen):
    def __init__(self, theater: "Theater", battle: BattleScene) -> None:
        super().__init__(theater)
        self._show = battle.show
        self._wait = self.studio.rules.viewer.channel.interval if theater.channel else math.inf
        self.actions |= {"confirm": theater.show_next, "back": theater.show_menu, "restart": battle.actions["restart"]}
        self._look_around = lambda: theater.show(battle)

    def update(self, seconds: float) -> None:
        self._show.update(seconds)
        self._wait -= seconds
        if self._wait <= 0:
            self.theater.show_next()

    def draw(self, target: Target) -> None:
        self._show.draw_field(target)
        self.canvas.keep(self._paint, key=(self._onward, self._show.readout.tick))
        self.finish()

    @property
    def _onward(self) -> str:
        return f"Next match in {math.ceil(self._wait)}" if self.theater.channel else "Rematch"

    def _paint(self) -> None:
        buttons: dict[str, Callable[[], None]] = {
            self._onward: self.actions["confirm"],
            "Look around": self._look_around,
            "Menu": self.actions["back"],
        }
        if outcome := self._show.playback.after.outcome:
            paint_verdict(self._show, outcome, buttons)
