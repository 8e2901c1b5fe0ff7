"""The workshop's network: its examples, its training, and the inputs that it is being tried on."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ....engine.ai import example_editing as editing
from ....engine.ai.examples import NEXT, Numbers, TrainingSet
from ....engine.ai.network import NetworkRule, check_values
from ....engine.ai.regimen import Regimen
from ....engine.ai.training import Training
from ....engine.errors import InputError
from ....engine.io.spreadsheets import plain_name
from ...schooling import general_columns, makes_general
from .mod_folder import ModFolder

_MOST_UNDOS = 200
_REACH = 0.2  # examples that are closer than this in every input are too alike to be taught different answers
_FIRST_PACE = 70  # epochs a second. Unchecked, a small set is learned between two frames, with nothing to watch
_ACCELERATION = 2  # and this many more a second for each epoch so far
_BUDGET = 0.012  # seconds that a frame may spend on epochs


class NetworkDraft:
    """Rows of the examples count from 1, and columns from 0."""

    def __init__(self, examples: TrainingSet, mod_folder: ModFolder, network: NetworkRule | None = None) -> None:
        self.examples, self.mod_folder, self.regimen = examples, mod_folder, Regimen()
        self.network = network
        """The best of the last training, or before any the one that it was given."""
        self.training: Training | None = None
        self.is_running = False
        self.is_general = makes_general(examples)
        inputs, outputs = examples.input_names, examples.output_names
        self.senses, self.behaviors = general_columns(inputs, outputs) if self.is_general else (inputs, outputs)
        self.inputs: Numbers = np.zeros(len(inputs))
        self.wanted: Numbers = np.zeros(len(outputs))
        self._feedback_names = [plain_name(name).removeprefix(NEXT) for name in self.behaviors]
        self._earlier: deque[TrainingSet] = deque(maxlen=_MOST_UNDOS)
        self._later: list[TrainingSet] = []
        self._saved = examples, self.regimen
        self._epochs_due = 0.0
        if len(examples):
            self.try_row(1)

    @property
    def is_unsaved(self) -> bool:
        """Whether the examples or settings have changed. Training is no change: it always gives the same network."""
        return (self.examples, self.regimen) != self._saved

    @property
    def trained(self) -> Training | None:
        """The last training, if it has ended and nothing has been changed since it began."""
        training = self.training
        is_current = training and (training.examples, training.regimen) == (self.examples, self.regimen)
        return training if training and is_current and training.epochs and not self.is_running else None

    @property
    def feeds_back(self) -> bool:
        return any(name in self._feedback_names for name in self.senses)

    @property
    def is_example_new(self) -> bool:
        """Whether `inputs` and `wanted` are something other than a row of the table."""
        row = np.r_[self.inputs, self.wanted]
        return len(editing.new_rows(self.examples, np.array([row, row.round(2)]))) == 2

    def set_cell(self, row: int, column: int, text: str) -> None:
        value = editing.typed_number(text)
        check_values(np.array([value]))
        if value != self.examples.rows[row - 1, column]:
            self._edit(editing.with_value(self.examples, row, column, value))

    def add_row(self) -> None:
        self._edit(editing.added(self.examples, np.zeros(len(self.examples.names))))

    def delete_row(self, row: int) -> None:
        self._edit(editing.removed(self.examples, [row]))

    def undo(self) -> None:
        if self._earlier:
            self._later.append(self.examples)
            self.examples = self._earlier.pop()

    def redo(self) -> None:
        if self._later:
            self._earlier.append(self.examples)
            self.examples = self._later.pop()

    def try_row(self, row: int) -> None:
        self.inputs, self.wanted = self.examples.inputs[row - 1].copy(), self.examples.outputs[row - 1].copy()

    def want_only(self, output: int) -> None:
        self.wanted = np.eye(len(self.wanted))[output]

    def teach(self, keep_to_it: bool = False) -> tuple[int, int]:
        """Make an example of `inputs` and `wanted`. Returns how many rows were added, and how many gave way to them.

        A recurrent network is next told of its own answer. `keep_to_it` adds that situation too, with the same answer.
        """
        feedback = dict(zip(self._feedback_names, self.wanted, strict=True))
        after = [feedback.get(name, value) for name, value in zip(self.senses, self.inputs, strict=True)]
        examples, added, dropped = self.examples, 0, 0
        for inputs in (self.inputs, after)[: 1 + keep_to_it]:
            row = np.r_[inputs, self.wanted].round(2)
            conflicts, fresh = (
                editing.conflicting_rows(examples, row, _REACH),
                editing.new_rows(examples, row[np.newaxis]),
            )
            examples = editing.added(editing.removed(examples, conflicts), fresh)
            added, dropped = added + len(fresh), dropped + len(conflicts)
        if added or dropped:
            self._edit(examples)
        return added, dropped

    def set_parameter(self, name: str, text: str) -> None:
        value = editing.typed_number(text)
        if isinstance(getattr(Regimen(), name), int):
            if not value.is_integer():
                raise InputError(f"{name} must be a whole number, not {text}")
            value = int(text) if text.isdecimal() else int(value)  # a long seed does not fit a float
        self.regimen = replace(self.regimen, **{name: value})

    def train(self) -> None:
        """Start from new weights, as `crenel train` does. `advance` does the work."""
        self.training, self.is_running, self._epochs_due = Training(self.examples, self.regimen), True, 1.0

    def stop(self) -> None:
        self.is_running = False

    def advance(self, seconds: float, timer: Callable[[], float] = time.perf_counter) -> None:
        """Train for one frame. The pace cannot change the result."""
        if not (self.is_running and (training := self.training)):
            return
        self._epochs_due += seconds * (_FIRST_PACE + _ACCELERATION * training.epochs)
        epochs, deadline = iter(training), timer() + _BUDGET
        while self.is_running and self._epochs_due >= 1:
            self.is_running = next(epochs, None) is not None
            self._epochs_due = self._epochs_due - 1 if timer() < deadline else 0
        self.network = training.network

    def save(self) -> None:
        if not self.trained:
            raise InputError("the network has yet to be trained on these examples")
        self.mod_folder.save(self.trained)
        self._saved = self.examples, self.regimen

    def discard(self) -> None:
        """Go back to what was last saved."""
        self.examples, self.regimen = self._saved

    def _edit(self, examples: TrainingSet) -> None:
        self._earlier.append(self.examples)
        self.examples, self._later = examples, []
