"""Choosing one of the saved replays."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ....engine.render.box import Box, Point
from ....engine.render.colors import faded
from ....engine.render.render_target import RenderTarget
from ..fonts import BODY, HEADING, SMALL
from ..panels.widgets import button, paragraph, plate, veil
from ..replay_folder import Saved, open_replay, replay_folder, saved_replays
from .base import Screen
from .loading import MusterScene

if TYPE_CHECKING:
    from ..app import App

_SIZE = 760, 516
_ROW = 32
_PAGE = 10  # rows


class ReplaysScene(Screen):
    takes_news = False

    def __init__(self, theater: "App", draw_backdrop: Callable[[RenderTarget], None]) -> None:
        super().__init__(theater)
        self._draw_backdrop = draw_backdrop
        self._replays = saved_replays()
        self._chosen = 0
        self._complaint = ""
        self.actions |= {
            "up": partial(self._shift, -1),
            "down": partial(self._shift, 1),
            "left": partial(self._shift, -_PAGE),
            "right": partial(self._shift, _PAGE),
            "confirm": lambda: self._open(self._chosen),
            "back": theater.show_menu,
        }

    def scroll(self, notches: float, at: Point) -> None:
        self._shift(-round(notches))

    def draw(self, target: RenderTarget) -> None:
        self._draw_backdrop(target)
        self.canvas.keep(self._paint, key=(self._chosen, self._complaint))
        self.finish()

    def _paint(self) -> None:
        studio, canvas, theme = self.studio, self.canvas, self.studio.theme
        box = Box.around(canvas.area.center, *_SIZE)
        inner, first = box.grown(-20), self._chosen // _PAGE * _PAGE
        veil(studio, 0.3)
        plate(studio, box, 0.95)
        canvas.text("Replays", (inner.left, box.top + 30), HEADING, theme.accent)
        canvas.text(
            SMALL.fit(str(replay_folder()), inner.width - 100), (inner.right, box.top + 32), SMALL, theme.muted, "right"
        )
        for place, saved in enumerate(self._replays[first : first + _PAGE]):
            self._paint_row(inner._replace(top=box.top + 56 + place * _ROW, height=_ROW - 2), first + place, saved)
        if not self._replays:
            words = f"There are none yet. While you watch a match, {self.theater.key_for('save')} saves it here."
            canvas.text(words, (box.center[0], box.top + 210), BODY, theme.muted, "center")
        paragraph(studio, inner._replace(top=box.top + 382, height=76), self._complaint, theme.alarm)
        foot = Box(inner.left, box.bottom - 52, 120, 36)
        button(studio, foot, "Menu", self.actions["back"])
        if len(self._replays) > _PAGE:
            pages = f"{first + 1} to {min(first + _PAGE, len(self._replays))} of {len(self._replays):,}"
            canvas.text(pages, (inner.right - 260, foot.center[1]), BODY, theme.muted, "right")
            button(studio, foot._replace(left=inner.right - 248), "Newer", self.actions["left"])
            button(studio, foot._replace(left=inner.right - 120), "Older", self.actions["right"])

    def _paint_row(self, row: Box, index: int, saved: Saved) -> None:
        canvas, theme, y, is_chosen = self.canvas, self.studio.theme, row.center[1], index == self._chosen
        if canvas.hotspot(row, lambda _: self._open(index)) or is_chosen:
            canvas.box(row, faded(theme.raised, 1 if is_chosen else 0.5), 5, theme.accent, border=is_chosen)
        canvas.text(BODY.fit(saved.path.stem, row.width - 230), (row.left + 10, y), BODY, theme.text)
        canvas.text(f"{saved.when:%Y-%m-%d %H:%M}", (row.right - 100, y), SMALL, theme.muted, "right")
        canvas.text(f"{saved.size / 1e6:,.2f} MB", (row.right - 10, y), SMALL, theme.muted, "right")

    def _shift(self, rows: int) -> None:
        self._chosen = max(min(self._chosen + rows, len(self._replays) - 1), 0)

    def _open(self, index: int) -> None:
        if self._replays:
            self._chosen, path, theater = index, self._replays[index].path, self.theater
            theater.show(
                MusterScene(theater, "Replay", lambda _: open_replay(path), theater.show_battle, self._complain)
            )

    def _complain(self, complaint: str) -> None:
        self._complaint = complaint.replace(
            f"{self._replays[self._chosen].path}", self._replays[self._chosen].path.name
        )
        self.theater.show(self)
