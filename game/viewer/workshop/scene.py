"""The workshop as a screen: examples and training on the left, and the network on the right."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Thread

from arcade import View, key

from ....engine.ai.examples import TrainingSet
from ....engine.ai.regimen import Regimen
from ....engine.ai.training import Training
from ....engine.errors import InputError
from ....engine.io.shell import command_line
from ....engine.render import Box, Point, RenderTarget
from ....engine.words import counted
from ..assets.layout import GAP, MARGIN
from ..assets.ui import CLOCK, HEADING, SMALL
from ..scenes.base import SceneHost, Screen
from .cell_editor import CellEditor
from .controls import PAD, cell
from .draft import NetworkDraft
from .table import paint_table
from .trainer import paint_trainer
from .try_panel import TryPanel, paint_try_panel

_LARGEST = 1380, 800
_HEADER = 46
_BUTTON = 76, 30
_NOTCH = 3  # rows
_COMMAND = key.MOD_CTRL | key.MOD_ACCEL
_MOVES = {key.UP: (-1, 0), key.DOWN: (1, 0), key.LEFT: (0, -1), key.RIGHT: (0, 1), key.TAB: (0, 1)}  # rows, columns
_MOVES |= dict.fromkeys([key.ENTER, key.NUM_ENTER], (0, 0))


class WorkshopScene(Screen):
    def __init__(self, app: SceneHost, draft: NetworkDraft, origin: View | None) -> None:
        super().__init__(app)
        self.draft, self.editor, self.origin = draft, CellEditor(draft), origin
        self.try_panel = TryPanel("Try it", self.ui.theme.accent, keeps_to_it=False)
        self.buttons: dict[str, Callable[[], None]] = {"Save": self.save, "Back": self._leave}
        self.say(f"Edit the examples, train, and try it. Save writes a mod in {draft.mod_folder.parent}")
        self._is_asking = False
        self._once_trained: Callable[[], None] | None = None
        self._refused: Training | None = None  # one that was not saved at the first asking
        self._table = Box(0, 0, 0, 0)
        self._warming = Thread(target=_warm_up, daemon=True)
        self._warming.start()
        self.actions |= {
            "up": lambda: self.editor.move(-1, 0),
            "down": lambda: self.editor.move(1, 0),
            "left": lambda: self.editor.move(0, -1),
            "right": lambda: self.editor.move(0, 1),
            "confirm": self._toggle_training,
            "back": self._leave,
        }

    def say(self, words: str, is_error: bool = False) -> None:
        self.message, self._is_error = words, is_error

    def when_trained(self, then: Callable[[], None]) -> None:
        """Train first, unless that has been done since the last change."""
        if self.draft.trained:
            then()
        else:
            self.draft.train()
            self._once_trained = then

    def save(self) -> None:
        self.when_trained(self._write)

    def ask_before_closing(self) -> None:
        self.editor.cancel()
        self._is_asking = True

    def on_update(self, delta_time: float) -> None:
        """Saved rules wait until the workshop is left, since taking them on would change the scene."""
        if self._warming.is_alive():
            return
        with self._showing_errors():
            self.update(min(delta_time, 0.1))

    def update(self, seconds: float) -> None:
        self.draft.advance(seconds)
        if (then := self._once_trained) and not self.draft.is_running:
            self._once_trained = None
            self.when_trained(then)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        editor, action = self.editor, self.keys.get(symbol)
        shortcuts = {key.Z: self.draft.undo, key.Y: self.draft.redo, key.S: self.save}
        with self._showing_errors():
            if self._is_asking:
                self._is_asking = action != "back"
            elif modifiers & _COMMAND and symbol in shortcuts:
                editor.commit()
                shortcuts[symbol]()
            elif editor.cell is None:
                self._delete_row() if symbol == key.DELETE else super().on_key_press(symbol, modifiers)
            elif symbol == key.BACKSPACE:
                editor.erase()
            elif symbol == key.ESCAPE:
                editor.cancel()
            elif symbol in _MOVES:
                is_in_table = editor.cell == (editor.row, editor.column)
                editor.commit()
                if is_in_table:
                    editor.move(*_MOVES[symbol])

    def on_text(self, text: str) -> None:
        if not self._is_asking:
            self.editor.type(text)

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        with self._showing_errors():
            self.editor.commit()
            super().on_mouse_press(x, y, button, modifiers)

    def scroll(self, notches: float, at: Point) -> None:
        if self.ui.locate(at)[0] <= self._table.right:
            self.editor.scroll(-round(notches * _NOTCH))
        else:
            self.try_panel.page -= round(notches)

    def draw(self, target: RenderTarget) -> None:
        ui, draft = self.ui, self.draft
        ui.start_frame(target)
        room = ui.area.grown(-MARGIN)
        whole = Box.around(room.center, min(room.width, _LARGEST[0]), min(room.height, _LARGEST[1]))
        if self._is_asking:
            self._paint_question(Box.around(room.center, 480, 190))
        else:
            self._paint_header(whole._replace(height=_HEADER))
            body = whole.indented(0, _HEADER + GAP)
            width, lower = body.width * 0.61, max(body.height * 0.32, 164)
            self._table = body._replace(width=width, height=body.height - lower - GAP)
            edits = {"Add": self._add_row, "Delete": self._delete_row, "Undo": draft.undo, "Redo": draft.redo}
            paint_table(ui, self._table, draft, self.editor, edits)
            trainer = Box(body.left, body.bottom - lower, width, lower)
            paint_trainer(ui, trainer, draft, self.editor, self._toggle_training)
            try_panel = body.indented(width + GAP)
            paint_try_panel(ui, try_panel, draft, self.try_panel, self._teach, fires=not self._warming.is_alive())
        ui.draw()

    def _paint_header(self, box: Box) -> None:
        ui, mod_folder, y = self.ui, self.draft.mod_folder, box.center[1]
        ui.panel(box, 0.95)
        ui.text("Workshop", (box.left + PAD, y), CLOCK, ui.theme.accent)
        spot = Box.around((box.right - GAP - _BUTTON[0] / 2, y), *_BUTTON)
        for label, press in reversed(self.buttons.items()):
            ui.button(spot, label, press, primary=label == "Play on")
            spot = spot._replace(left=spot.left - spot.width - 6)
        name = Box(spot.right - 96, y - 12, 96, 24)
        cell(self.ui, name, self.editor, "name", mod_folder.name + "*" * self.draft.is_unsaved, mod_folder.rename)
        ui.text("Name", (name.left - 6, y), SMALL, ui.theme.muted, "right")
        left = box.left + 2 * PAD + CLOCK.width("Workshop")
        room = name.left - 52 - left
        lines, color = SMALL.wrap(self.message, room, 2), ui.theme.alarm if self._is_error else ui.theme.text
        ui.text_lines(lines, (left, y - 8 * (len(lines) - 1)), 16, SMALL, color)

    def _paint_question(self, box: Box) -> None:
        ui, inner = self.ui, box.grown(-20)
        ui.panel(box)
        ui.text("Save before quitting?", (box.center[0], box.top + 32), HEADING, ui.theme.accent, "center")
        words = f"The workshop has changes that are not saved. Saving writes them to {self.draft.mod_folder.folder}"
        ui.paragraph(inner._replace(top=box.top + 58, height=60), words, ui.theme.text)
        answers = {"Save and quit": self._save_and_quit, "Discard": self._discard_and_quit, "Keep working": self._stay}
        ui.button_row(inner._replace(top=inner.bottom - 34, height=34), answers, GAP)

    @contextmanager
    def _showing_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.say(str(error), is_error=True)
        else:
            self.editor.scroll(0)  # the row under the cursor may have been undone

    def _add_row(self) -> None:
        self.draft.add_row()
        self.editor.point_at(len(self.draft.examples), 0)

    def _delete_row(self) -> None:
        if not (row := self.editor.row):
            raise InputError("Click a row first.")
        self.draft.delete_row(row)
        self.editor.move(0, 0)
        self.say(f"Deleted row {row}.")

    def _teach(self) -> None:
        added, dropped = self.draft.teach(self.try_panel.keeps_to_it)
        self.editor.row = 0
        self.editor.scroll(len(self.draft.examples))
        replaced = f", in place of {counted(dropped, 'row')} that answered otherwise" * bool(dropped)
        self.say(
            f"Added {counted(added, 'example')}{replaced}." if added or dropped else "It has that example already."
        )

    def _toggle_training(self) -> None:
        self._once_trained = None
        self.draft.stop() if self.draft.is_running else self.draft.train()

    def _write(self) -> None:
        folder, training = self.draft.mod_folder, self.draft.trained
        is_short = training is not None and not training.reached
        if is_short and folder.has_work and self._refused is not training:
            self._refused = training
            raise InputError(f"Training fell short of the goal. Save again to replace what is in {folder.path_to_type}")
        self.draft.save()
        words = ["crenel", "watch", "classic", "--mod", folder.path_to_type, "--generals", f"{folder.name},fsm"]
        play = f"Play it: {command_line(words)}"
        unfit = "Its columns are not a general's, so it is no mod."
        caveat = ", though training fell short of the goal" * is_short
        self.say(
            f"Saved in {folder.path_to_type}{caveat}. {play if self.draft.is_general else unfit}", is_error=is_short
        )

    def _leave(self) -> None:
        self.draft.stop()
        self.app.show(self.origin) if isinstance(self.origin, Screen) else self.app.show_menu()

    def _stay(self) -> None:
        self._is_asking = False

    def _save_and_quit(self) -> None:
        def finish() -> None:
            self._write()
            self.window.dispatch_event("on_close")

        self._stay()
        self.when_trained(finish)

    def _discard_and_quit(self) -> None:
        self.draft.discard()
        self._stay()
        self.window.dispatch_event("on_close")


def _warm_up() -> None:
    """Compile the training kernels, which must not happen on the window's thread."""
    Training(TrainingSet.of(["in"], ["out"], [[0, 0]]), Regimen(epochs=1)).finish().network.fire([0])
