"""The scene that lists the saved replays."""

from collections.abc import Callable
from functools import partial

from ....engine.render import Box, Point, RenderTarget
from ..assets.ui import BODY, HEADING, SMALL
from ..state.replay_folder import SavedReplay, replay_folder, saved_replays
from ..view.footage_loading import open_replay
from .base import SceneHost, Screen
from .loading import LoadingScene

_SIZE = 760, 516
_ROW = 32
_PAGE = 10  # rows


class ReplaysScene(Screen):
    allows_reload = False

    def __init__(self, app: SceneHost, draw_backdrop: Callable[[RenderTarget], None]) -> None:
        super().__init__(app)
        self._draw_backdrop = draw_backdrop
        self._replays = saved_replays()
        self._chosen = 0
        self._error_text = ""
        self.actions |= {
            "up": partial(self._shift, -1),
            "down": partial(self._shift, 1),
            "left": partial(self._shift, -_PAGE),
            "right": partial(self._shift, _PAGE),
            "confirm": lambda: self._open(self._chosen),
            "back": app.show_menu,
        }

    def scroll(self, notches: float, at: Point) -> None:
        self._shift(-round(notches))

    def draw(self, target: RenderTarget) -> None:
        self._draw_backdrop(target)
        self.ui.keep(self._paint, key=(self._chosen, self._error_text))
        self.draw_ui()

    def _paint(self) -> None:
        ui = self.ui
        box = ui.dialog(*_SIZE, dimming=0.3, opacity=0.95)
        inner, first = box.grown(-20), self._chosen // _PAGE * _PAGE
        ui.text("Replays", (inner.left, box.top + 30), HEADING, ui.theme.accent)
        folder = str(replay_folder())
        ui.text(folder, (inner.right, box.top + 32), SMALL, ui.theme.muted, "right", room=inner.width - 100)
        for place, saved in enumerate(self._replays[first : first + _PAGE]):
            self._paint_row(inner._replace(top=box.top + 56 + place * _ROW, height=_ROW - 2), first + place, saved)
        if not self._replays:
            words = f"There are none yet. While you watch a match, {self.app.key_for('save')} saves it here."
            ui.text(words, (box.center[0], box.top + 210), BODY, ui.theme.muted, "center")
        ui.paragraph(inner._replace(top=box.top + 382, height=76), self._error_text, ui.theme.alarm)
        foot = Box(inner.left, box.bottom - 52, 120, 36)
        ui.button(foot, "Menu", self.actions["back"])
        if len(self._replays) > _PAGE:
            pages = f"{first + 1} to {min(first + _PAGE, len(self._replays))} of {len(self._replays):,}"
            ui.text(pages, (inner.right - 260, foot.center[1]), BODY, ui.theme.muted, "right")
            ui.button(foot._replace(left=inner.right - 248), "Newer", self.actions["left"])
            ui.button(foot._replace(left=inner.right - 120), "Older", self.actions["right"])

    def _paint_row(self, row: Box, index: int, saved: SavedReplay) -> None:
        ui, y = self.ui, row.center[1]
        ui.list_row(row, partial(self._open, index), index == self._chosen)
        ui.text(saved.path.stem, (row.left + 10, y), BODY, ui.theme.text, room=row.width - 230)
        ui.text(f"{saved.when:%Y-%m-%d %H:%M}", (row.right - 100, y), SMALL, ui.theme.muted, "right")
        ui.text(f"{saved.size / 1e6:,.2f} MB", (row.right - 10, y), SMALL, ui.theme.muted, "right")

    def _shift(self, rows: int) -> None:
        self._chosen = max(min(self._chosen + rows, len(self._replays) - 1), 0)

    def _open(self, index: int) -> None:
        if self._replays:
            self._chosen, path, app = index, self._replays[index].path, self.app
            app.show(LoadingScene(app, "Replay", lambda _: open_replay(path), app.show_battle, self._show_error))

    def _show_error(self, error_text: str) -> None:
        path = self._replays[self._chosen].path
        self._error_text = error_text.replace(str(path), path.name)
        self.app.show(self)
