"""The workshop as a screen: examples and training on the left, and the network on the right."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Thread
from typing import TYPE_CHECKING

import arcade

from ....engine.ai.examples import TrainingSet
from ....engine.ai.regimen import Regimen
from ....engine.ai.training import Training
from ....engine.errors import InputError
from ....engine.io.shell import command_line
from ....engine.render.box import Box, Point
from ....engine.render.render_target import RenderTarget
from ....engine.words import counted
from ..fonts import CLOCK, HEADING, SMALL
from ..panels.widgets import MARGIN, button, paragraph, plate
from ..scenes.base import Screen
from .cell_editor import Typist
from .controls import PAD, cell
from .draft import Bench
from .table import paint_table
from .trainer import paint_trainer
from .trial import Trial, paint_trial

if TYPE_CHECKING:
    from ..app import App

_LARGEST = 1380, 800
_HEADER = 46
_GAP = 8
_BUTTON = 76, 30
_NOTCH = 3  # rows
_COMMAND = arcade.key.MOD_CTRL | arcade.key.MOD_ACCEL


class WorkshopScene(Screen):
    def __init__(self, theater: "App", bench: Bench, origin: arcade.View | None) -> None:
        super().__init__(theater)
        self.bench, self.typist, self.origin = bench, Typist(bench), origin
        self.trial = Trial("Try it", self.studio.theme.accent, keeps_to_it=False)
        self.buttons: dict[str, Callable[[], None]] = {"Save": self.save, "Back": self._leave}
        self.say(f"Edit the examples, train, and try it. Save writes a mod in {bench.shelf.parent}")
        self._is_asking = False
        self._once_trained: Callable[[], None] | None = None
        self._doubted: Training | None = None  # one that was not saved at the first asking
        self._table = Box(0, 0, 0, 0)
        self._warming = Thread(target=_warm_up, daemon=True)
        self._warming.start()
        self.actions |= {
            "up": lambda: self.typist.move(-1, 0),
            "down": lambda: self.typist.move(1, 0),
            "left": lambda: self.typist.move(0, -1),
            "right": lambda: self.typist.move(0, 1),
            "confirm": self._toggle_training,
            "back": self._leave,
        }

    def say(self, words: str, is_error: bool = False) -> None:
        self.message, self._is_error = words, is_error

    def when_trained(self, then: Callable[[], None]) -> None:
        """Train first, unless that has been done since the last change."""
        if self.bench.trained:
            then()
        else:
            self.bench.train()
            self._once_trained = then

    def save(self) -> None:
        self.when_trained(self._write)

    def ask_before_closing(self) -> None:
        self.typist.cancel()
        self._is_asking = True

    def on_update(self, delta_time: float) -> None:
        """Saved rules wait until the workshop is left, since taking them on would change the scene."""
        if self._warming.is_alive():
            return
        with self._telling_mistakes():
            self.update(min(delta_time, 0.1))

    def update(self, seconds: float) -> None:
        self.bench.advance(seconds)
        if (then := self._once_trained) and not self.bench.is_running:
            self._once_trained = None
            self.when_trained(then)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        key, typist, action = arcade.key, self.typist, self.keys.get(symbol)
        shortcuts = {key.Z: self.bench.undo, key.Y: self.bench.redo, key.S: self.save}
        with self._telling_mistakes():
            if self._is_asking:
                self._is_asking = action != "back"
            elif modifiers & _COMMAND and symbol in shortcuts:
                typist.commit()
                shortcuts[symbol]()
            elif typist.cell is None:
                self._delete_row() if symbol == key.DELETE else super().on_key_press(symbol, modifiers)
            elif symbol == key.BACKSPACE:
                typist.erase()
            elif symbol == key.ESCAPE:
                typist.cancel()
            elif symbol in (key.ENTER, key.NUM_ENTER, key.TAB, key.LEFT, key.RIGHT, key.UP, key.DOWN):
                is_in_table = typist.cell == (typist.row, typist.column)
                typist.commit()
                if is_in_table:
                    typist.move(
                        (symbol == key.DOWN) - (symbol == key.UP),
                        (symbol in (key.RIGHT, key.TAB)) - (symbol == key.LEFT),
                    )

    def on_text(self, text: str) -> None:
        if not self._is_asking:
            self.typist.type(text)

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        with self._telling_mistakes():
            self.typist.commit()
            super().on_mouse_press(x, y, button, modifiers)

    def scroll(self, notches: float, at: Point) -> None:
        if self.canvas.locate(at)[0] <= self._table.right:
            self.typist.scroll(-round(notches * _NOTCH))
        else:
            self.trial.page -= round(notches)

    def draw(self, target: RenderTarget) -> None:
        studio, bench = self.studio, self.bench
        studio.begin(target)
        room = self.canvas.area.grown(-MARGIN)
        whole = Box.around(room.center, min(room.width, _LARGEST[0]), min(room.height, _LARGEST[1]))
        if self._is_asking:
            self._paint_question(Box.around(room.center, 480, 190))
        else:
            self._paint_header(whole._replace(height=_HEADER))
            body = whole._replace(top=whole.top + _HEADER + _GAP, height=whole.height - _HEADER - _GAP)
            width, lower = body.width * 0.61, max(body.height * 0.32, 164)
            self._table = body._replace(width=width, height=body.height - lower - _GAP)
            edits = {"Add": self._add_row, "Delete": self._delete_row, "Undo": bench.undo, "Redo": bench.redo}
            paint_table(studio, self._table, bench, self.typist, edits)
            trainer = Box(body.left, body.bottom - lower, width, lower)
            paint_trainer(studio, trainer, bench, self.typist, self._toggle_training)
            trial = body._replace(left=body.left + width + _GAP, width=body.width - width - _GAP)
            paint_trial(studio, trial, bench, self.trial, self._teach, fires=not self._warming.is_alive())
        self.canvas.draw()

    def _paint_header(self, box: Box) -> None:
        canvas, theme, shelf, y = self.canvas, self.studio.theme, self.bench.shelf, box.center[1]
        plate(self.studio, box, 0.95)
        canvas.text("Workshop", (box.left + PAD, y), CLOCK, theme.accent)
        spot = Box.around((box.right - _GAP - _BUTTON[0] / 2, y), *_BUTTON)
        for label, press in reversed(self.buttons.items()):
            button(self.studio, spot, label, press, primary=label == "Play on")
            spot = spot._replace(left=spot.left - spot.width - 6)
        name = Box(spot.right - 96, y - 12, 96, 24)
        cell(self.studio, name, self.typist, "name", shelf.name + "*" * self.bench.is_unsaved, shelf.rename)
        canvas.text("Name", (name.left - 6, y), SMALL, theme.muted, "right")
        left = box.left + 2 * PAD + CLOCK.width("Workshop")
        room = name.left - 52 - left
        first, *rest = SMALL.wrap(self.message, room) or [""]
        lines = [first, SMALL.fit(" ".join(rest), room)] if rest else [first]
        for place, line in enumerate(lines):
            canvas.text(
                line, (left, y + 16 * place - 8 * len(rest[:1])), SMALL, theme.alarm if self._is_error else theme.text
            )

    def _paint_question(self, box: Box) -> None:
        theme, inner = self.studio.theme, box.grown(-20)
        plate(self.studio, box)
        self.canvas.text("Save before quitting?", (box.center[0], box.top + 32), HEADING, theme.accent, "center")
        words = f"The workshop has changes that are not saved. Saving writes them to {self.bench.shelf.folder}"
        paragraph(self.studio, inner._replace(top=box.top + 58, height=60), words, theme.text)
        answers = {"Save and quit": self._save_and_quit, "Discard": self._discard_and_quit, "Keep working": self._stay}
        for place, (label, press) in enumerate(answers.items()):
            spot = Box(
                inner.left + place * (inner.width + _GAP) / 3, inner.bottom - 34, (inner.width - 2 * _GAP) / 3, 34
            )
            button(self.studio, spot, label, press, primary=not place)

    @contextmanager
    def _telling_mistakes(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.say(str(error), is_error=True)
        else:
            self.typist.scroll(0)  # the row under the cursor may have been undone

    def _add_row(self) -> None:
        self.bench.add_row()
        self.typist.point_at(len(self.bench.examples), 0)

    def _delete_row(self) -> None:
        if not (row := self.typist.row):
            raise InputError("Click a row first.")
        self.bench.delete_row(row)
        self.typist.move(0, 0)
        self.say(f"Deleted row {row}.")

    def _teach(self) -> None:
        added, dropped = self.bench.teach(self.trial.keeps_to_it)
        self.typist.row = 0
        self.typist.scroll(len(self.bench.examples))
        rivals = f", in place of {counted(dropped, 'row')} that answered otherwise" * bool(dropped)
        self.say(f"Added {counted(added, 'example')}{rivals}." if added or dropped else "It has that example already.")

    def _toggle_training(self) -> None:
        self._once_trained = None
        self.bench.stop() if self.bench.is_running else self.bench.train()

    def _write(self) -> None:
        shelf, training = self.bench.shelf, self.bench.trained
        is_short = training is not None and not training.reached
        if is_short and shelf.has_work and self._doubted is not training:
            self._doubted = training
            raise InputError(f"Training fell short of the goal. Save again to replace what is in {shelf.path_to_type}")
        self.bench.save()
        words = ["crenel", "watch", "classic", "--mod", shelf.path_to_type, "--generals", f"{shelf.name},fsm"]
        play = f"Play it: {command_line(words)}"
        unfit = "Its columns are not a general's, so it is no mod."
        doubt = ", though training fell short of the goal" * is_short
        self.say(f"Saved in {shelf.path_to_type}{doubt}. {play if self.bench.is_general else unfit}", is_error=is_short)

    def _leave(self) -> None:
        self.bench.stop()
        self.theater.show(self.origin) if isinstance(self.origin, Screen) else self.theater.show_menu()

    def _stay(self) -> None:
        self._is_asking = False

    def _save_and_quit(self) -> None:
        def finish() -> None:
            self._write()
            self.window.dispatch_event("on_close")

        self._stay()
        self.when_trained(finish)

    def _discard_and_quit(self) -> None:
        self.bench.discard()
        self._stay()
        self.window.dispatch_event("on_close")


def _warm_up() -> None:
    """A first start compiles the kernels, which must not happen on the window's thread."""
    Training(TrainingSet.of(["in"], ["out"], [[0, 0]]), Regimen(epochs=1)).finish().network.fire([0])
