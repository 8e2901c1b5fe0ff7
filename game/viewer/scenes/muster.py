"""The wait while a match is set up, which on a first start includes compiling."""

import math
from concurrent.futures import Future
from threading import Thread
from typing import TYPE_CHECKING

from ....engine.errors import InputError
from ....engine.render.box import Box
from ....engine.render.colors import faded
from ....engine.render.target import Target
from ....engine.words import spoken
from ...replay import Footage
from ..fonts import BANNER, BODY
from .screen import Screen

if TYPE_CHECKING:
    from ..theater import Theater

_PATIENCE = 2.0  # seconds after which the wait is explained


class MusterScene(Screen):
    def __init__(self, theater: "Theater") -> None:
        super().__init__(theater)
        self._seconds = 0.0
        self._footage: Future[Footage] = Future()
        Thread(target=self._prepare, daemon=True).start()  # an executor's thread would keep a closed program alive

    def update(self, seconds: float) -> None:
        self._seconds += seconds
        if self._footage.done():
            try:
                self.theater.show_battle(self._footage.result())
            except InputError as error:
                self.theater.show_menu(str(error))

    def draw(self, target: Target) -> None:
        self.studio.begin(target)
        canvas, theme = self.canvas, self.studio.theme
        x, y = canvas.area.center
        canvas.text(spoken(self.theater.billing.scenario), (x, y - 40), BANNER, theme.accent, "center")
        for place in (-1, 0, 1):
            glow = 0.6 + 0.4 * math.sin(self._seconds * 5 - place)
            canvas.box(Box.around((x + place * 22, y + 8), 9, 9), faded(theme.text, glow), radius=5)
        if self._seconds > _PATIENCE:
            note = "The first match on a machine compiles the simulation. Later ones start at once."
            canvas.text(note, (x, y + 48), BODY, theme.muted, "center")
        canvas.draw()

    def _prepare(self) -> None:
        try:
            self.theater.billing.rehearse(self.theater.rules)
            self._footage.set_result(Footage.live(self.theater.billing.start(self.theater.rules)))
        except Exception as error:  # raised again by `update`, on the window's thread
            self._footage.set_exception(error)
