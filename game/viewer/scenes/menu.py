"""Choosing a match, over a slow pan across its map."""

import math
from typing import TYPE_CHECKING

from ....engine.render.box import Box, Point
from ....engine.render.colors import faded
from ....engine.render.render_target import RenderTarget
from ....engine.words import spoken
from ..assets.ui import BODY, HEADING, SMALL, TITLE
from ..field.terrain import TerrainRenderer
from ..panels.setup_panel import paint_setup_panel
from ..state.match_setup import MatchSetup
from ..state.menu_choice import MenuChoice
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
    def __init__(self, app: "App", error_text: str = "") -> None:
        super().__init__(app)
        self.choice = choice = MenuChoice(app.rules, app.setup, error_text)
        self._seconds = 0.0
        self._view: tuple[str, TerrainRenderer] | None = None
        self.actions |= {
            "up": lambda: choice.shift_scenario(-1),
            "down": lambda: choice.shift_scenario(1),
            "left": lambda: choice.shift_map(-1),
            "right": lambda: choice.shift_map(1),
            "confirm": lambda: app.start_match(choice.setup),
            "workshop": app.workshop.open,
            "back": lambda: self.window.dispatch_event("on_close"),
        }

    def update(self, seconds: float) -> None:
        self._seconds += seconds

    def scroll(self, notches: float, at: Point) -> None:
        self.choice.shift_scenario(-round(notches))

    def draw(self, target: RenderTarget) -> None:
        self._draw_backdrop(target)
        self.ui.keep(self._paint, self._terrain(), key=(self.choice.setup, self.choice.error_text))
        self.finish()

    def _draw_backdrop(self, target: RenderTarget) -> None:
        terrain = self._terrain()
        self.ui.start_frame(target)
        terrain.draw(target.viewport(self._backdrop(terrain.area, target.size)), self._seconds)

    def _terrain(self) -> TerrainRenderer:
        name, rules = self.choice.lineup.map, self.choice.rules
        if not self._view or self._view[0] != name:
            self._view = (
                name,
                TerrainRenderer(self.app.resources, rules.maps[name].tiles(rules.terrain), list(rules.terrain)),
            )
        return self._view[1]

    def _backdrop(self, world: Box, size: Point) -> Box:
        scale = min(world.width / size[0], world.height / size[1]) * 0.75
        width, height, angle = size[0] * scale, size[1] * scale, self._seconds / _PAN_SECONDS
        left, top = (world.width - width) * (1 + math.sin(angle)), (world.height - height) * (1 + math.cos(angle))
        return Box(left / 2, top / 2, width, height)

    def _paint(self, terrain: TerrainRenderer) -> None:
        self.ui.dim(0.3)
        whole = Box.around(self.ui.area.center, _LIST[0] + 12 + _SHEET_WIDTH, _LIST[1])
        self._paint_list(whole._replace(width=_LIST[0]))
        sheet = whole._replace(left=whole.right - _SHEET_WIDTH, width=_SHEET_WIDTH)
        paint_setup_panel(self.ui, sheet, self.choice, terrain, self.app.mods, self._toggle_mod)
        start = Box(sheet.left + 20, sheet.bottom - 52, sheet.width - 40, _ROW)
        self.ui.button(start, "Start the battle", self.actions["confirm"], primary=True)

    def _paint_list(self, box: Box) -> None:
        ui, choice = self.ui, self.choice
        self.ui.panel(box, 0.95)
        ui.text("Crenel", (box.center[0], box.top + 56), TITLE, ui.theme.accent, "center")
        ui.text("AI generals fight. You watch.", (box.center[0], box.top + 98), BODY, ui.theme.muted, "center")
        for merlon in range(-4, 5):
            height = 5 if merlon % 2 else 11
            ui.box(Box(box.center[0] + merlon * 14 - 7.25, box.top + 131 - height, 14.5, height), ui.theme.line)

        names, current = list(choice.rules.scenarios), choice.setup.scenario
        first = max(min(names.index(current) - _SHOWN // 2, len(names) - _SHOWN), 0)
        for place, name in enumerate(names[first : first + _SHOWN]):
            row = Box(box.left + 14, box.top + 150 + place * (_ROW + 4), box.width - 28, _ROW)
            chosen = name == current
            if ui.hotspot(row, lambda _, name=name: choice.choose_scenario(name)) or chosen:
                ui.box(row, faded(ui.theme.raised, 1 if chosen else 0.5), 5, ui.theme.accent, border=chosen)
            label = HEADING.fit(spoken(name), row.width - 16)
            ui.text(label, row.center, HEADING, ui.theme.accent if chosen else ui.theme.text, "center")
        if len(names) > _SHOWN:
            position = f"{names.index(current) + 1} of {len(names)}"
            ui.text(position, (box.center[0], box.bottom - 112), SMALL, ui.theme.muted, "center")
        last = Box(box.left + 14, box.bottom - 52, box.width - 28, _ROW)
        rows = (
            {"Endless matches": self._start_channel, "Replays": self._list_replays},
            {"Workshop": self.actions["workshop"], "Quit": self.actions["back"]},
        )
        for top, buttons in zip((last.top - _ROW - 8, last.top), rows, strict=True):
            cells = Box(last.left, top, last.width - 74, _ROW), Box(last.right - 68, top, 68, _ROW)
            for cell, (label, press) in zip(cells, buttons.items(), strict=True):
                self.ui.button(cell, label, press)

    def _list_replays(self) -> None:
        self.app.setup = self.choice.setup
        self.app.show(ReplaysScene(self.app, self._draw_backdrop))

    def _start_channel(self) -> None:
        self.app.show_channel(MatchSetup("", self.choice.setup.seed))

    def _toggle_mod(self, name: str) -> None:
        self.app.toggle_mod(name, self.choice.setup)
