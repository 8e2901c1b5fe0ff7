"""The wait while a match is set up, read or played again, which on a first start includes compiling."""

import math
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from threading import Thread
from typing import TYPE_CHECKING

from ....engine.errors import InputError
from ....engine.render.box import Box
from ....engine.render.colors import faded
from ....engine.render.render_target import RenderTarget
from ...replay import Footage
from ..fonts import BANNER, BODY
from .base import Screen

if TYPE_CHECKING:
    from ..app import App

_PATIENCE = 2.0  # seconds after which the wait is explained
_GRACE = 2.0  # seconds for which a closing window waits for work to stop


class MusterScene(Screen):
    """`work` runs on a thread of its own, and nothing else may touch a match or a tape meanwhile.

    If it tells what share of it is done, it gets a bar and can be called off, which `failed` hears with no complaint.
    """

    takes_news = False

    def __init__(
        self,
        theater: "App",
        title: str,
        work: Callable[[Callable[[float], None]], Footage],
        done: Callable[[Footage], object],
        failed: Callable[[str], None],
    ) -> None:
        super().__init__(theater)
        self._title, self._work, self._done, self._failed = title, work, done, failed
        self._seconds = 0.0
        self._progress: float | None = None
        self._is_called_off = False
        self._footage: Future[Footage] = Future()
        self._thread = Thread(target=self._prepare, daemon=True)  # an executor's would keep a closed program alive
        self._thread.start()
        self.actions["back"] = self._call_off

    def abandon(self) -> None:
        """The window is closing."""
        self._call_off()
        self._thread.join(0 if self._progress is None else _GRACE)

    def update(self, seconds: float) -> None:
        self._seconds += seconds
        if self._footage.done():
            try:
                self._done(self._footage.result())
            except (InputError, CancelledError) as error:
                self._failed(str(error))

    def draw(self, target: RenderTarget) -> None:
        self.studio.begin(target)
        canvas, theme = self.canvas, self.studio.theme
        x, y = canvas.area.center
        canvas.text(BANNER.fit(self._title, canvas.area.width - 40), (x, y - 40), BANNER, theme.accent, "center")
        if self._progress is None:
            for place in (-1, 0, 1):
                glow = 0.6 + 0.4 * math.sin(self._seconds * 5 - place)
                canvas.box(Box.around((x + place * 22, y + 8), 9, 9), faded(theme.text, glow), radius=5)
            note = "The first match on a machine compiles the simulation. Later ones start at once."
            note *= self._seconds > _PATIENCE
        else:
            bar = Box.around((x, y + 8), 360, 8)
            canvas.box(bar, theme.raised, radius=4)
            canvas.box(bar._replace(width=max(bar.width * self._progress, bar.height)), theme.accent, radius=4)
            note = f"Playing the match again from its seed. {self.theater.key_for('back')} cancels."
        canvas.text(note, (x, y + 48), BODY, theme.muted, "center")
        canvas.draw()

    def _call_off(self) -> None:
        self._is_called_off = True

    def _tell(self, share: float) -> None:
        self._progress = share
        if self._is_called_off:
            raise CancelledError

    def _prepare(self) -> None:
        try:
            self._footage.set_result(self._work(self._tell))
        except Exception as error:  # raised again by `update`, on the window's thread
            self._footage.set_exception(error)
