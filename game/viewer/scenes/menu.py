"""The menu, in which a match is chosen, over a slow pan across its map."""

import math
from functools import partial

from ....engine.render import Box, Point, RenderTarget
from ....engine.words import spoken
from ..assets.ui import BODY, HEADING, SMALL, TITLE
from ..field.terrain import TerrainRenderer
from ..panels.setup_panel import paint_setup_panel
from ..state.menu_choice import MenuChoice
from .base import SceneHost, Screen
from .replays import ReplaysScene

_LIST = 230, 528  # width and height of the panel of scenarios
_SETUP_WIDTH = 632
_ROW = 36
_SHOWN, _PITCH = 7, 35  # scenarios; a longer list scrolls
_PAN_SECONDS = 14  # for one radian of the backdrop's circuit


class MenuScene(Screen):
    def __init__(self, app: SceneHost, error_text: str = "") -> None:
        super().__init__(app)
        self.choice = choice = MenuChoice(app.rules, app.setup, error_text)
        self._seconds = 0.0
        self._shown_map: tuple[str, TerrainRenderer] | None = None
        self.actions |= {
            "up": lambda: self._shift_scenario(-1),
            "down": lambda: self._shift_scenario(1),
            "left": lambda: choice.shift_map(-1),
            "right": lambda: choice.shift_map(1),
            "confirm": lambda: app.start_match(choice.setup),
            "workshop": app.open_workshop,
            "back": lambda: self.window.dispatch_event("on_close"),
        }

    def update(self, seconds: float) -> None:
        self._seconds += seconds

    def scroll(self, notches: float, at: Point) -> None:
        self._shift_scenario(-round(notches))

    def draw(self, target: RenderTarget) -> None:
        self._draw_backdrop(target)
        self.ui.keep(self._paint, self._terrain(), key=(self.choice.setup, self.choice.error_text, self.choice.page))
        self.draw_ui()

    def _choose_scenario(self, name: str) -> None:
        self.choice.choose_scenario(name)
        self._follow_rules()

    def _shift_scenario(self, steps: int) -> None:
        self.choice.shift_scenario(steps)
        self._follow_rules()

    def _follow_rules(self) -> None:
        """A scenario may have brought a shipped mod with its art, or left one behind."""
        if self.choice.rules is not self.app.rules:
            self.app.use_rules(self.choice.rules)
            self._shown_map = None
            self.refresh()

    def _draw_backdrop(self, target: RenderTarget) -> None:
        terrain = self._terrain()
        self.ui.start_frame(target)
        terrain.draw(target.viewport(self._backdrop(terrain.area, target.size)), self._seconds)

    def _terrain(self) -> TerrainRenderer:
        name, rules = self.choice.lineup.map, self.choice.rules
        if not self._shown_map or self._shown_map[0] != name:
            tiles = rules.maps[name].tiles(rules.terrain)
            self._shown_map = name, TerrainRenderer(self.app.resources, tiles, rules.look_of(name))
        return self._shown_map[1]

    def _backdrop(self, world: Box, size: Point) -> Box:
        scale = min(world.width / size[0], world.height / size[1]) * 0.75
        width, height, angle = size[0] * scale, size[1] * scale, self._seconds / _PAN_SECONDS
        left, top = (world.width - width) * (1 + math.sin(angle)), (world.height - height) * (1 + math.cos(angle))
        return Box(left / 2, top / 2, width, height)

    def _paint(self, terrain: TerrainRenderer) -> None:
        self.ui.dim(0.3)
        whole = Box.around(self.ui.area.center, _LIST[0] + 12 + _SETUP_WIDTH, _LIST[1])
        self._paint_list(whole._replace(width=_LIST[0]))
        setup_box = whole._replace(left=whole.right - _SETUP_WIDTH, width=_SETUP_WIDTH)
        paint_setup_panel(self.ui, setup_box, self.choice, terrain, self.app.mods, self._toggle_mod)
        start = Box(setup_box.left + 20, setup_box.bottom - 52, setup_box.width - 40, _ROW)
        self.ui.button(start, "Start the battle", self.actions["confirm"], primary=True)

    def _paint_list(self, box: Box) -> None:
        ui, choice = self.ui, self.choice
        ui.panel(box, 0.95)
        ui.text("Crenel", (box.center[0], box.top + 56), TITLE, ui.theme.accent, "center")
        ui.text("AI generals fight. You watch.", (box.center[0], box.top + 98), BODY, ui.theme.muted, "center")
        for merlon in range(-4, 5):
            height = 5 if merlon % 2 else 11
            ui.box(Box(box.center[0] + merlon * 14 - 7.25, box.top + 131 - height, 14.5, height), ui.theme.line)

        names, current = choice.scenarios, choice.setup.scenario
        first = max(min(names.index(current) - _SHOWN // 2, len(names) - _SHOWN), 0)
        for place, name in enumerate(names[first : first + _SHOWN]):
            row = Box(box.left + 14, box.top + 150 + place * _PITCH, box.width - 28, _PITCH - 3)
            ui.list_row(row, partial(self._choose_scenario, name), name == current)
            color = ui.theme.accent if name == current else ui.theme.text
            ui.text(spoken(name), row.center, HEADING, color, "center", room=row.width - 16)
        if len(names) > _SHOWN:
            position = f"{names.index(current) + 1} of {len(names)}"
            ui.text(position, (box.center[0], box.bottom - 112), SMALL, ui.theme.muted, "center")
        wide = Box(box.left + 14, box.bottom - 52, box.width - 102, _ROW)
        narrow, above = wide._replace(left=wide.right + 6, width=68), wide.top - _ROW - 8
        ui.button(wide._replace(top=above), "Endless matches", self._start_channel)
        ui.button(narrow._replace(top=above), "Replays", self._list_replays)
        ui.button(wide, "Workshop", self.actions["workshop"])
        ui.button(narrow, "Quit", self.actions["back"])

    def _list_replays(self) -> None:
        self.app.setup = self.choice.setup
        self.app.show(ReplaysScene(self.app, self._draw_backdrop))

    def _start_channel(self) -> None:
        self.app.show_channel(self.choice.channel_setup)

    def _toggle_mod(self, name: str) -> None:
        self.app.toggle_mod(name, self.choice.setup)
