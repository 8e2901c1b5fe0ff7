"""Asking what is to be different, over the field as it stands."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from arcade import key

from ....engine.render.render_target import RenderTarget
from ....engine.render.text_entry import TextEntry
from ....engine.words import clock
from ...replay import Footage, branch
from ..branch_stack import Showing
from ..panels.what_if import paint_what_if
from ..what_if_form import Supposition, described
from .base import Screen
from .loading import MusterScene

if TYPE_CHECKING:
    from ..app import App


class WhatIfScene(Screen):
    takes_news = False

    def __init__(self, theater: "App", original: Showing) -> None:
        super().__init__(theater)
        self._original, self._playback = original, original.show.playback
        self._tick = min(int(self._playback.tick), self._playback.footage.end)
        self._seconds = self._tick / original.show.stage.rules.rules.tick_rate
        if self._seconds < 1:  # it reads 0:00, and only the very start takes other starting gold and armies
            self._tick = 0
        self.supposition = Supposition(original.show.stage, original.show.stage.rules.mod_names)
        self.entry = TextEntry()
        self.complaint = ""
        self._is_drawn = False  # until then, what is typed is the key that opened it

    def draw(self, target: RenderTarget) -> None:
        self._is_drawn = True
        self._original.show.draw_field(target)
        buttons = {"Branch": self._branch, "Cancel": self.theater.resume}
        mods = self.theater.mods.descriptions
        paint_what_if(self.studio, clock(self._seconds), self.supposition, self.entry, mods, self.complaint, buttons)
        self.finish()

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        """The bound keys are for typing here, so these are fixed."""
        if symbol in (key.ENTER, key.NUM_ENTER):
            self._branch()
        elif symbol == key.ESCAPE:
            self.theater.resume()
        elif symbol == key.TAB:
            self.entry.set(self.supposition.completed(self.entry.text))
            self.complaint = ""

    def on_text(self, text: str) -> None:
        if self._is_drawn and text.isprintable():
            self.entry.insert(text)
            self.complaint = ""

    def on_text_motion(self, motion: int) -> None:
        self.entry.move(motion)

    def _branch(self) -> None:
        theater, change = self.theater, self.supposition.change(self.entry.text)

        def work(tell: Callable[[float], None]) -> Footage:
            return branch(self._playback.footage, self._tick, change, theater.rules.plugins, tell)

        def done(footage: Footage) -> None:
            theater.show_branch(footage, change, described(change, self.supposition.stage))

        theater.show(MusterScene(theater, "What if", work, done, self._complain))

    def _complain(self, complaint: str) -> None:
        self.complaint = complaint.replace("--set: ", "")
        self.theater.show(self)
