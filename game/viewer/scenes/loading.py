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
from ..assets.ui import BANNER, BODY
from .base import Screen

if TYPE_CHECKING:
    from ..app import App

_PATIENCE = 2.0  # seconds after which the wait is explained
_STOP_SECONDS = 2.0  # seconds for which a closing window waits for work to stop


class LoadingScene(Screen):
    """`work` runs on a thread of its own, and nothing else may touch a match or a tape meanwhile.

    If it tells what share of it is done, it gets a bar and can be called off, which `failed` hears with no complaint.
    """

    allows_reload = False

    def __init__(
        self,
        app: "App",
        title: str,
        work: Callable[[Callable[[float], None]], Footage],
        done: Callable[[Footage], object],
        failed: Callable[[str], None],
    ) -> None:
        super().__init__(app)
        self._title, self._work, self._done, self._failed = title, work, done, failed
        self._seconds = 0.0
        self._progress: float | None = None
        self._is_cancelled = False
        self._footage: Future[Footage] = Future()
        self._thread = Thread(target=self._prepare, daemon=True)  # an executor's would keep a closed program alive
        self._thread.start()
        self.actions["back"] = self._cancel

    def abandon(self) -> None:
        """The window is closing."""
        self._cancel()
        self._thread.join(0 if self._progress is None else _STOP_SECONDS)

    def update(self, seconds: float) -> None:
        self._seconds += seconds
        if self._footage.done():
            try:
                self._done(self._footage.result())
            except (InputError, CancelledError) as error:
                self._failed(str(error))

    def draw(self, target: RenderTarget) -> None:
        self.ui.start_frame(target)
        ui = self.ui
        x, y = ui.area.center
        ui.text(BANNER.fit(self._title, ui.area.width - 40), (x, y - 40), BANNER, ui.theme.accent, "center")
        if self._progress is None:
            for place in (-1, 0, 1):
                glow = 0.6 + 0.4 * math.sin(self._seconds * 5 - place)
                ui.box(Box.around((x + place * 22, y + 8), 9, 9), faded(ui.theme.text, glow), radius=5)
            note = "The first match on a machine compiles the simulation. Later ones start at once."
            note *= self._seconds > _PATIENCE
        else:
            bar = Box.around((x, y + 8), 360, 8)
            ui.box(bar, ui.theme.raised, radius=4)
            ui.box(bar._replace(width=max(bar.width * self._progress, bar.height)), ui.theme.accent, radius=4)
            note = f"Playing the match again from its seed. {self.app.key_for('back')} cancels."
        ui.text(note, (x, y + 48), BODY, ui.theme.muted, "center")
        ui.draw()

    def _cancel(self) -> None:
        self._is_cancelled = True

    def _report_progress(self, share: float) -> None:
        self._progress = share
        if self._is_cancelled:
            raise CancelledError

    def _prepare(self) -> None:
        try:
            self._footage.set_result(self._work(self._report_progress))
        except Exception as error:  # raised again by `update`, on the window's thread
            self._footage.set_exception(error)
