"""Asking what is to be different, over the field as it stands."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from arcade import key

from ....engine.render.render_target import RenderTarget
from ....engine.render.text_entry import TextEntry
from ....engine.words import clock
from ...replay import Footage, branch
from ..panels.what_if import paint_what_if
from ..state.what_if_form import WhatIfForm, described
from ..view.branch_stack import OpenMatch
from .base import Screen
from .loading import LoadingScene

if TYPE_CHECKING:
    from ..app import App


class WhatIfScene(Screen):
    allows_reload = False

    def __init__(self, app: "App", original: OpenMatch) -> None:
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
        buttons = {"Branch": self._branch, "Cancel": self.app.resume}
        mods = self.app.mods.descriptions
        paint_what_if(self.ui, clock(self._seconds), self.form, self.entry, mods, self.error_text, buttons)
        self.finish()

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        """The bound keys are for typing here, so these are fixed."""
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

    def _branch(self) -> None:
        app, change = self.app, self.form.change(self.entry.text)

        def work(tell: Callable[[float], None]) -> Footage:
            return branch(self._playback.footage, self._tick, change, app.rules.plugins, tell)

        def done(footage: Footage) -> None:
            app.show_branch(footage, change, described(change, self.form.stage))

        app.show(LoadingScene(app, "What if", work, done, self._show_error))

    def _show_error(self, error_text: str) -> None:
        self.error_text = error_text.replace("--set: ", "")
        self.app.show(self)
