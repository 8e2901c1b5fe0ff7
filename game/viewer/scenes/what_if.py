"""The what-if dialog, which asks for other generals, mods or a value, and branches the match with them."""

import json
import math
from functools import partial

from arcade import key

from ....engine.render import BLACK, Box, RenderTarget, faded
from ....engine.render.text_entry import TextEntry
from ....engine.words import clock
from ...replay import branch
from ..assets.ui import BODY, HEADING, LABEL, LINE, SMALL, Ui
from ..panels.portraits import general_name
from ..panels.setup_panel import paint_mods
from ..state.what_if_form import WhatIfForm, described
from ..view.branch_stack import OpenMatch
from .base import SceneHost, Screen
from .loading import LoadingScene

_WIDTH = 640
_PAD = 20
_ROW, _PITCH = 28, 33
_BELOW_TEAMS = 282  # height of all that is under the teams
_EXAMPLE = "KEY=VALUE, such as units.archer.weapon.range=250"


class WhatIfScene(Screen):
    allows_reload = False

    def __init__(self, app: SceneHost, original: OpenMatch) -> None:
        super().__init__(app)
        self._original, self._playback = original, original.view.playback
        self._tick = min(int(self._playback.tick), self._playback.footage.end)
        self._seconds = self._tick / original.view.stage.rules.rules.tick_rate
        if self._seconds < 1:  # it reads 0:00, and only the very start takes other starting gold and armies
            self._tick = 0
        self.form = WhatIfForm(original.view.stage, original.view.stage.rules.mod_names)
        self.entry = TextEntry()
        self.error_text = ""
        self._is_drawn = False  # until then, what is typed is the key that opened it

    def draw(self, target: RenderTarget) -> None:
        self._is_drawn = True
        self._original.view.draw_field(target)
        self._paint(self.ui, self.form)
        self.draw_ui()

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        """The dialog's keys are fixed, since the letters of `viewer.keys` are needed for typing."""
        if symbol in (key.ENTER, key.NUM_ENTER):
            self._branch()
        elif symbol == key.ESCAPE:
            self.app.resume()
        elif symbol == key.TAB:
            self.entry.set(self.form.completed(self.entry.text))
            self.error_text = ""

    def on_text(self, text: str) -> None:
        if self._is_drawn and text.isprintable():
            self.entry.insert(text)
            self.error_text = ""

    def on_text_motion(self, motion: int) -> None:
        self.entry.move(motion)

    def _paint(self, ui: Ui, form: WhatIfForm) -> None:
        box = ui.dialog(_WIDTH, 84 + math.ceil(len(form.generals) / 2) * _PITCH + _BELOW_TEAMS, dimming=0.5)
        row = box.grown(-_PAD)._replace(height=_ROW)
        ui.text(f"What if, from {clock(self._seconds)}", (row.left, box.top + 30), HEADING, ui.theme.accent)
        about = "The match branches here with what you change. The original waits as it is."
        ui.text(about, (row.left, box.top + 57), BODY, ui.theme.muted)
        for index, general in enumerate(form.generals):
            cell = row.columns(2, _PAD)[index % 2]._replace(top=box.top + 80 + index // 2 * _PITCH)
            name, shift = general_name(form.stage.rules, general), partial(form.shift_general, index)
            ui.stepper(cell, ui.theme.names[index + 1], name, shift, ui.theme.team_text[index + 1])
        row = row._replace(top=box.bottom - _BELOW_TEAMS + 4)
        paint_mods(ui, row, self.app.mods, form.in_play, "In play already", form.mods, form.toggle_mod)

        field = row._replace(top=row.top + 62).indented(LABEL)
        ui.text("Value", (row.left, field.center[1]), BODY, ui.theme.muted)
        _field(ui, field, self.entry)
        below = field._replace(top=field.bottom + 6, height=6 * LINE)
        if self.error_text:
            ui.paragraph(below, self.error_text, ui.theme.alarm)
        elif (value := form.present_value(self.entry.text)) is not None:
            ui.paragraph(below, f"It is now {json.dumps(value, default=str, ensure_ascii=False)}.", ui.theme.muted)
        elif suggestions := form.suggestions(self.entry.text):
            _suggestions(ui, below, suggestions, self.entry)
        buttons = {"Branch": self._branch, "Cancel": self.app.resume}
        ui.button_row(row._replace(top=box.bottom - 54, height=36), buttons, _PAD)

    def _branch(self) -> None:
        app, change = self.app, self.form.change(self.entry.text)
        work = partial(branch, self._playback.footage, self._tick, change, app.rules.plugins)
        done = partial(app.show_branch, change=change, words=described(change, self.form.stage))
        app.show(LoadingScene(app, "What if", work, done, self._show_error))

    def _show_error(self, error_text: str) -> None:
        self.error_text = error_text.replace("--set: ", "")
        self.app.show(self)


def _field(ui: Ui, box: Box, entry: TextEntry) -> None:
    """The text field. A text that is too long for it scrolls, to keep the caret in view."""
    inner = box.grown(-8)
    ui.box(box, faded(BLACK, 0.4), 5, ui.theme.accent, 1)
    starts = range(entry.caret + 1)
    first = next(start for start in starts if BODY.width(entry.text[start : entry.caret]) <= inner.width - 16)
    before, y = entry.text[first : entry.caret], box.center[1]
    caret = inner.left + BODY.width(before)
    # Each side is set from the caret, so that rounding cannot put it inside a letter.
    ui.text(before, (caret, y), BODY, ui.theme.text, "right")
    after = BODY.fit(entry.text[entry.caret :] if entry.text else _EXAMPLE, inner.right - caret)
    ui.text(after, (caret + 2, y), BODY, ui.theme.text if entry.text else ui.theme.muted)
    ui.box(Box.around((caret + 1, y), 1.5, 17), ui.theme.accent)


def _suggestions(ui: Ui, room: Box, suggestions: list[str], entry: TextEntry) -> None:
    ui.text("Tab completes a key, and so does a click:", (room.left, room.top + 8), SMALL, ui.theme.muted)
    left, top = room.left, room.top + 22
    for suggestion in suggestions:
        label = SMALL.fit(suggestion[:-1].rpartition(".")[2], room.width / 2)
        if left + (width := SMALL.width(label) + 16) > room.right - 20:
            if top + 2 * 24 > room.bottom + 8:
                ui.text("\N{HORIZONTAL ELLIPSIS}", (left, top + 10), SMALL, ui.theme.muted)
                return
            left, top = room.left, top + 24
        ui.button(Box(left, top, width, 20), label, partial(entry.set, suggestion), font=SMALL)
        left += width + 4
