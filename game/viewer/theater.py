"""The window's program: which scene follows which, and the match that they share."""

from contextlib import AbstractContextManager

import arcade

from ...engine.render.scene import bind_keys
from ..match import Match
from ..rulebook import Rulebook
from .billing import Billing
from .broadcast import Broadcast
from .scenes.battle import BattleScene
from .scenes.menu import MenuScene
from .scenes.muster import MusterScene
from .scenes.result import ResultScene
from .studio import Studio

_SMALLEST_WINDOW = 480, 320


class Theater(AbstractContextManager["Theater"]):
    def __init__(self, window: arcade.Window, rules: Rulebook, billing: Billing) -> None:
        self.window = window
        self.billing = billing
        self.rules = rules
        self.keys = bind_keys(rules.viewer.keys.model_dump())
        self.studio = Studio(window.ctx, rules)
        self._match: Match | None = None
        window.set_minimum_size(*_SMALLEST_WINDOW)

    def __exit__(self, *_: object) -> None:
        self._end_match()

    def show_menu(self, complaint: str = "") -> None:
        self._end_match()
        self._dress_for(self.rules)
        self.window.show_view(MenuScene(self, complaint))

    def show_muster(self, billing: Billing) -> None:
        self._end_match()
        self.billing = billing
        self.window.show_view(MusterScene(self))

    def show_battle(self, match: Match) -> None:
        self._match = match
        self._dress_for(match.rules)
        self.window.show_view(BattleScene(self, Broadcast(self.studio, match, self.window.size)))

    def show_result(self, battle: BattleScene) -> None:
        self.window.show_view(ResultScene(self, battle))

    def _dress_for(self, rules: Rulebook) -> None:
        """A scenario may override how things look."""
        if any(getattr(rules, part) != getattr(self.studio.rules, part) for part in ("sprites", "terrain", "viewer")):
            self.keys, self.studio = bind_keys(rules.viewer.keys.model_dump()), Studio(self.window.ctx, rules)

    def _end_match(self) -> None:
        if self._match:
            self._match.close()
            self._match = None
