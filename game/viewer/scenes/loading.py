"""The wait while a match is set up, read or played again, which on a first start includes compiling."""

import math
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from threading import Thread
from typing import TypeAlias

from ....engine.errors import InputError
from ....engine.render import Box, RenderTarget, faded
from ...replay import Footage
from ..assets.ui import BANNER, BODY
from .base import SceneHost, Screen

_EXPLAIN_AFTER = 2.0  # seconds of waiting
_STOP_SECONDS = 2.0  # seconds for which a closing window waits for work to stop


Work: TypeAlias = Callable[[Callable[[float], None]], Footage]
"""Makes footage, and may report to its argument what share of that is done."""


class BackgroundJob:
    """`work`, running on a thread of its own. Nothing else may touch a match or a tape meanwhile."""

    def __init__(self, work: Work) -> None:
        self.footage: Future[Footage] = Future()
        self.progress: float | None = None
        self._is_cancelled = False
        self._thread = Thread(target=self._run, args=(work,), daemon=True)  # an executor's would delay quitting
        self._thread.start()

    def cancel(self, wait: bool = False) -> None:
        """Work stops when it next reports its progress, and `footage` then holds a `CancelledError`."""
        self._is_cancelled = True
        if wait and self.progress is not None:
            self._thread.join(_STOP_SECONDS)

    def _report(self, share: float) -> None:
        self.progress = share
        if self._is_cancelled:
            raise CancelledError

    def _run(self, work: Work) -> None:
        try:
            self.footage.set_result(work(self._report))
        except Exception as error:  # raised again by `result`, on the window's thread
            self.footage.set_exception(error)


class LoadingScene(Screen):
    """Waits for `work`, and then calls `done`, or `failed` with the error's text, which is empty after a cancel."""

    allows_reload = False

    def __init__(
        self, app: SceneHost, title: str, work: Work, done: Callable[[Footage], object], failed: Callable[[str], None]
    ) -> None:
        super().__init__(app)
        self._title, self._done, self._failed = title, done, failed
        self._seconds = 0.0
        self.job = BackgroundJob(work)
        self.actions["back"] = self.job.cancel

    def update(self, seconds: float) -> None:
        self._seconds += seconds
        if self.job.footage.done():
            try:
                self._done(self.job.footage.result())
            except (InputError, CancelledError) as error:
                self._failed(str(error))

    def draw(self, target: RenderTarget) -> None:
        ui = self.ui
        ui.start_frame(target)
        x, y = ui.area.center
        ui.text(self._title, (x, y - 40), BANNER, ui.theme.accent, "center", room=ui.area.width - 40)
        if self.job.progress is None:
            for place in (-1, 0, 1):
                glow = 0.6 + 0.4 * math.sin(self._seconds * 5 - place)
                ui.box(Box.around((x + place * 22, y + 8), 9, 9), faded(ui.theme.text, glow), radius=5)
            note = "The first match on a machine compiles the simulation. Later ones start at once."
            note *= self._seconds > _EXPLAIN_AFTER
        else:
            bar = Box.around((x, y + 8), 360, 8)
            ui.box(bar, ui.theme.raised, radius=4)
            ui.box(bar._replace(width=max(bar.width * self.job.progress, bar.height)), ui.theme.accent, radius=4)
            note = f"Playing the match again from its seed. {self.app.key_for('back')} cancels."
        ui.text(note, (x, y + 48), BODY, ui.theme.muted, "center")
        ui.draw()
