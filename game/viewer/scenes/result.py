"""The verdict, over the field as the match left it."""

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
        self.actions |= {"confirm": lambda: theater.show_muster(theater.billing.rematch()), "back": theater.show_menu}
        self.actions["restart"] = battle.actions["restart"]
        self._buttons = {
            "Rematch": self.actions["confirm"],
            "Look around": lambda: theater.show(battle),
            "Menu": self.actions["back"],
        }

    def update(self, seconds: float) -> None:
        self._show.update(seconds)

    def draw(self, target: Target) -> None:
        self._show.draw_field(target)
        if outcome := self._show.playback.after.outcome:
            paint_verdict(self._show, outcome, self._buttons)
        self.finish()
