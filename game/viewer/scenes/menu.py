"""Choosing a scenario, its map, its generals and the seed, over a slow pan across that map."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from ....engine.render.box import Box, Point
from ....engine.render.colors import faded
from ....engine.render.target import Target
from ..billing import Billing
from ..field.countryside import Countryside
from ..fonts import BANNER, BODY, HEADING, SMALL, TITLE
from ..panels.widgets import button, paragraph, plate, stepper, veil
from ..theme import spoken
from .screen import Screen

if TYPE_CHECKING:
    from ..theater import Theater

_LIST = 250, 500  # width and height of the plate of scenarios
_SHEET_WIDTH = 600
_GENERALS_HEIGHT = 148  # shared among the teams; what their steppers leave goes to descriptions
_PAD = 22
_ROW = 36
_SHOWN = 7  # scenarios; a longer list scrolls
_PAN_SECONDS = 14  # for one radian of the backdrop's circuit


class MenuScene(Screen):
    def __init__(self, theater: "Theater", complaint: str = "") -> None:
        super().__init__(theater)
        self._rules = theater.rules
        self._seconds = 0.0
        self._map = ""
        self._choose(theater.billing)
        self._complaint = complaint
        self.actions |= {
            "up": lambda: self._shift_scenario(-1),
            "down": lambda: self._shift_scenario(1),
            "left": lambda: self._shift_map(-1),
            "right": lambda: self._shift_map(1),
            "confirm": lambda: theater.show_muster(self.billing),
            "back": lambda: self.window.dispatch_event("on_close"),
        }

    def update(self, seconds: float) -> None:
        self._seconds += seconds

    def scroll(self, notches: float, at: Point) -> None:
        self._shift_scenario(-round(notches))

    def draw(self, target: Target) -> None:
        countryside = self._countryside
        self.studio.begin(target)
        countryside.draw(target.showing(self._backdrop(countryside.area, target.size)), self._seconds)
        veil(self.studio, 0.3)
        whole = Box.around(self.canvas.area.center, _LIST[0] + 14 + _SHEET_WIDTH, _LIST[1])
        self._paint_list(whole._replace(width=_LIST[0]))
        self._paint_sheet(whole._replace(left=whole.right - _SHEET_WIDTH, width=_SHEET_WIDTH), countryside)
        self.finish()

    def _backdrop(self, world: Box, size: Point) -> Box:
        scale = min(world.width / size[0], world.height / size[1]) * 0.75
        width, height, angle = size[0] * scale, size[1] * scale, self._seconds / _PAN_SECONDS
        left, top = (world.width - width) * (1 + math.sin(angle)), (world.height - height) * (1 + math.cos(angle))
        return Box(left / 2, top / 2, width, height)

    def _paint_list(self, box: Box) -> None:
        canvas, theme = self.canvas, self.studio.theme
        plate(self.studio, box, 0.95)
        canvas.text("Crenel", (box.center[0], box.top + 56), TITLE, theme.accent, "center")
        canvas.text("AI generals fight. You watch.", (box.center[0], box.top + 98), BODY, theme.muted, "center")
        for merlon in range(-4, 5):
            height = 5 if merlon % 2 else 11
            canvas.box(Box(box.center[0] + merlon * 14 - 7.25, box.top + 131 - height, 14.5, height), theme.line)

        names = list(self._rules.scenarios)
        first = max(min(names.index(self.billing.scenario) - _SHOWN // 2, len(names) - _SHOWN), 0)
        for place, name in enumerate(names[first : first + _SHOWN]):
            row = Box(box.left + 14, box.top + 152 + place * (_ROW + 4), box.width - 28, _ROW)
            chosen = name == self.billing.scenario
            if canvas.hotspot(row, lambda _, name=name: self._choose(Billing(name, self.billing.seed))) or chosen:
                canvas.box(row, faded(theme.raised, 1 if chosen else 0.5), 5, theme.accent, border=chosen)
            label = HEADING.fit(spoken(name), row.width - 16)
            canvas.text(label, row.center, HEADING, theme.accent if chosen else theme.text, "center")
        if len(names) > _SHOWN:
            position = f"{names.index(self.billing.scenario) + 1} of {len(names)}"
            canvas.text(position, (box.center[0], box.bottom - 64), SMALL, theme.muted, "center")
        button(self.studio, Box(box.left + 14, box.bottom - 54, box.width - 28, 36), "Quit", self.actions["back"])

    def _paint_sheet(self, box: Box, countryside: Countryside) -> None:
        studio, canvas, theme, billing = self.studio, self.canvas, self.studio.theme, self.billing
        plate(studio, box, 0.95)
        inner = box.grown(-_PAD)
        left = inner._replace(width=(inner.width - _PAD) / 2)
        right = left._replace(left=inner.right - left.width)
        canvas.text(BANNER.fit(spoken(billing.scenario), left.width), (left.left, inner.top + 22), BANNER, theme.text)
        story = self._complaint or self._rules.scenarios[billing.scenario].description
        paragraph(
            studio,
            left._replace(top=inner.top + 54, height=116),
            story,
            theme.accent if self._complaint else theme.text,
        )
        canvas.picture(countryside.thumbnail, right._replace(height=172))
        caption = right._replace(top=inner.top + 178, height=40)
        paragraph(studio, caption, self._rules.maps[self._map].description, theme.muted)

        generals = self._generals
        left, right = (column._replace(top=inner.top + 228, height=_ROW - 6) for column in (left, right))
        stepper(studio, left, "Seed", str(billing.seed), self._shift_seed)
        stepper(studio, right, "Map", spoken(self._map), self._shift_map)
        pitch = _GENERALS_HEIGHT / math.ceil(len(generals) / 2)
        for team, name in enumerate(generals):
            row = (right if team % 2 else left)._replace(top=left.top + _ROW + team // 2 * pitch)
            stepper(studio, row, theme.names[team + 1], name, partial(self._shift_general, team))
            about = row._replace(top=row.bottom + 4, height=pitch - row.height - 4)
            paragraph(studio, about, self._rules.generals[name].description, theme.muted)
        start = inner._replace(top=box.bottom - 54, height=36)
        button(studio, start, "Start the battle", self.actions["confirm"], primary=True)

    def _choose(self, billing: Billing) -> None:
        chosen, self._generals = billing.seating(self._rules)
        self.billing, self._complaint = billing, ""
        if chosen != self._map:
            terrain = self._rules.terrain
            self._countryside = Countryside(self.studio, self._rules.maps[chosen].tiles(terrain), list(terrain))
            self._map = chosen

    def _shift_scenario(self, steps: int) -> None:
        self._choose(Billing(_shifted(self._rules.scenarios, self.billing.scenario, steps), self.billing.seed))

    def _shift_map(self, steps: int) -> None:
        chosen = _shifted(self.billing.maps(self._rules), self._map, steps)
        self._choose(replace(self.billing, map=chosen, generals=self._generals))

    def _shift_seed(self, steps: int) -> None:
        self._choose(replace(self.billing, seed=max(self.billing.seed + steps, 0)))

    def _shift_general(self, team: int, steps: int) -> None:
        generals = list(self._generals)
        generals[team] = _shifted(self._rules.generals, generals[team], steps)
        self._choose(replace(self.billing, generals=generals))


def _shifted(choices: Iterable[str], current: str, steps: int) -> str:
    names = list(choices)
    return names[(names.index(current) + steps) % len(names)]
