"""Choosing a match, over a slow pan across its map."""

import math
from typing import TYPE_CHECKING

from ....engine.render.box import Box, Point
from ....engine.render.colors import faded
from ....engine.render.render_target import RenderTarget
from ....engine.words import spoken
from ..field.terrain import Countryside
from ..fonts import BODY, HEADING, SMALL, TITLE
from ..match_setup import MatchSetup
from ..menu_choice import Selection
from ..panels.setup_panel import paint_playbill
from ..panels.widgets import button, plate, veil
from .base import Screen
from .replays import ReplaysScene

if TYPE_CHECKING:
    from ..app import App

_LIST = 230, 516  # width and height of the plate of scenarios
_SHEET_WIDTH = 632
_ROW = 36
_SHOWN = 6  # scenarios; a longer list scrolls
_PAN_SECONDS = 14  # for one radian of the backdrop's circuit


class MenuScene(Screen):
    def __init__(self, theater: "App", complaint: str = "") -> None:
        super().__init__(theater)
        self.selection = selection = Selection(theater.rules, theater.billing, complaint)
        self._seconds = 0.0
        self._view: tuple[str, Countryside] | None = None
        self.actions |= {
            "up": lambda: selection.shift_scenario(-1),
            "down": lambda: selection.shift_scenario(1),
            "left": lambda: selection.shift_map(-1),
            "right": lambda: selection.shift_map(1),
            "confirm": lambda: theater.show_muster(selection.billing),
            "workshop": theater.workshop.open,
            "back": lambda: self.window.dispatch_event("on_close"),
        }

    def update(self, seconds: float) -> None:
        self._seconds += seconds

    def scroll(self, notches: float, at: Point) -> None:
        self.selection.shift_scenario(-round(notches))

    def draw(self, target: RenderTarget) -> None:
        self._draw_backdrop(target)
        self.canvas.keep(self._paint, self._countryside(), key=(self.selection.billing, self.selection.complaint))
        self.finish()

    def _draw_backdrop(self, target: RenderTarget) -> None:
        countryside = self._countryside()
        self.studio.begin(target)
        countryside.draw(target.showing(self._backdrop(countryside.area, target.size)), self._seconds)

    def _countryside(self) -> Countryside:
        name, rules = self.selection.lineup.map, self.selection.rules
        if not self._view or self._view[0] != name:
            self._view = name, Countryside(self.studio, rules.maps[name].tiles(rules.terrain), list(rules.terrain))
        return self._view[1]

    def _backdrop(self, world: Box, size: Point) -> Box:
        scale = min(world.width / size[0], world.height / size[1]) * 0.75
        width, height, angle = size[0] * scale, size[1] * scale, self._seconds / _PAN_SECONDS
        left, top = (world.width - width) * (1 + math.sin(angle)), (world.height - height) * (1 + math.cos(angle))
        return Box(left / 2, top / 2, width, height)

    def _paint(self, countryside: Countryside) -> None:
        veil(self.studio, 0.3)
        whole = Box.around(self.canvas.area.center, _LIST[0] + 12 + _SHEET_WIDTH, _LIST[1])
        self._paint_list(whole._replace(width=_LIST[0]))
        sheet = whole._replace(left=whole.right - _SHEET_WIDTH, width=_SHEET_WIDTH)
        paint_playbill(self.studio, sheet, self.selection, countryside, self.theater.mods, self._toggle_mod)
        start = Box(sheet.left + 20, sheet.bottom - 52, sheet.width - 40, _ROW)
        button(self.studio, start, "Start the battle", self.actions["confirm"], primary=True)

    def _paint_list(self, box: Box) -> None:
        canvas, theme, selection = self.canvas, self.studio.theme, self.selection
        plate(self.studio, box, 0.95)
        canvas.text("Crenel", (box.center[0], box.top + 56), TITLE, theme.accent, "center")
        canvas.text("AI generals fight. You watch.", (box.center[0], box.top + 98), BODY, theme.muted, "center")
        for merlon in range(-4, 5):
            height = 5 if merlon % 2 else 11
            canvas.box(Box(box.center[0] + merlon * 14 - 7.25, box.top + 131 - height, 14.5, height), theme.line)

        names, current = list(selection.rules.scenarios), selection.billing.scenario
        first = max(min(names.index(current) - _SHOWN // 2, len(names) - _SHOWN), 0)
        for place, name in enumerate(names[first : first + _SHOWN]):
            row = Box(box.left + 14, box.top + 150 + place * (_ROW + 4), box.width - 28, _ROW)
            chosen = name == current
            if canvas.hotspot(row, lambda _, name=name: selection.choose_scenario(name)) or chosen:
                canvas.box(row, faded(theme.raised, 1 if chosen else 0.5), 5, theme.accent, border=chosen)
            label = HEADING.fit(spoken(name), row.width - 16)
            canvas.text(label, row.center, HEADING, theme.accent if chosen else theme.text, "center")
        if len(names) > _SHOWN:
            position = f"{names.index(current) + 1} of {len(names)}"
            canvas.text(position, (box.center[0], box.bottom - 112), SMALL, theme.muted, "center")
        last = Box(box.left + 14, box.bottom - 52, box.width - 28, _ROW)
        rows = (
            {"Endless matches": self._start_channel, "Replays": self._list_replays},
            {"Workshop": self.actions["workshop"], "Quit": self.actions["back"]},
        )
        for top, buttons in zip((last.top - _ROW - 8, last.top), rows, strict=True):
            cells = Box(last.left, top, last.width - 74, _ROW), Box(last.right - 68, top, 68, _ROW)
            for cell, (label, press) in zip(cells, buttons.items(), strict=True):
                button(self.studio, cell, label, press)

    def _list_replays(self) -> None:
        self.theater.billing = self.selection.billing
        self.theater.show(ReplaysScene(self.theater, self._draw_backdrop))

    def _start_channel(self) -> None:
        self.theater.show_channel(MatchSetup("", self.selection.billing.seed))

    def _toggle_mod(self, name: str) -> None:
        self.theater.toggle_mod(name, self.selection.billing)
