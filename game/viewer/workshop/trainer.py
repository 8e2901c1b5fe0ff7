"""The settings of a training, and its error as it falls."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from ....engine.ai.examples import format_numbers
from ....engine.ai.training import Training
from ....engine.render import Box, circles, dashes, faded, polyline
from ....engine.words import counted
from ..assets.ui import MICRO, SMALL, TINY, Ui
from .cell_editor import CellEditor
from .controls import CAPTION, PAD, cell
from .draft import NetworkDraft

_PARAMETERS = {
    "rate": "Rate",
    "momentum": "Momentum",
    "hidden": "Hidden",
    "error": "Goal error",
    "epochs": "Most epochs",
    "patience": "Patience",
    "seed": "Seed",
}
_CELL = 66, 21
_STEP = 72, 42  # from one setting to the next
_MOST_POINTS = 300
_LEAST_EPOCHS = 50  # across the chart
_LEAST_ERROR = 1e-9


def paint_trainer(ui: Ui, box: Box, draft: NetworkDraft, editor: CellEditor, train: Callable[[], None]) -> None:
    ui.panel(box, 0.95)
    inner = Box(box.left + PAD, box.top + 4, box.width - 2 * PAD, box.height - 4 - PAD)
    inner = ui.caption(inner, "Training", CAPTION, _progress(draft))
    down = max((inner.height - _CELL[1] - 16) / 2, _STEP[1])
    for place, (name, label) in enumerate(_PARAMETERS.items()):
        inset = Box(inner.left + place % 3 * _STEP[0], inner.top + 16 + place // 3 * down, *_CELL)
        value = getattr(draft.regimen, name)
        ui.text(label, (inset.center[0], inset.top - 8), TINY, ui.theme.muted, "center")
        text = str(value) if isinstance(value, int) else format_numbers([value])
        cell(ui, inset, editor, name, text, partial(draft.set_parameter, name))
    start = Box(inner.left + _STEP[0], inner.top + 2 * down + 7, _STEP[0] + _CELL[0], _CELL[1] + 9)
    ui.button(start, "Stop" if draft.is_running else "Train", train, primary=not draft.trained)
    chart = Box(start.right + PAD, inner.top + 2, inner.right - start.right - PAD, inner.height - 2)
    ui.inset(chart, 5)
    if draft.training and draft.training.epochs:
        _curve(ui, Box(chart.left + 42, chart.top + 10, chart.width - 54, chart.height - 28), draft.training)
    else:
        ui.text("Train, and watch the error fall.", chart.center, SMALL, ui.theme.muted, "center")


def _progress(draft: NetworkDraft) -> str:
    if not ((training := draft.training) and training.epochs):
        return ""
    effort = f"error {training.error:.3g} after {counted(training.epochs, 'epoch')}"
    if draft.is_running:
        return effort.capitalize()
    return f"{'Out of date' if not draft.trained else 'Learned' if training.reached else 'Short of the goal'}: {effort}"


def _curve(ui: Ui, box: Box, training: Training) -> None:
    """The error of each epoch on a log scale, with the goal dashed and a line at each restart."""
    goal = training.regimen.error
    epochs = np.unique(np.linspace(0, training.epochs - 1, _MOST_POINTS).astype(int))
    powers = np.log10(np.maximum([training.errors[epoch] for epoch in epochs], _LEAST_ERROR))
    high = max(math.ceil(powers.max()), 0)
    low = min(math.floor(min(powers.min(), math.log10(max(goal or 1, _LEAST_ERROR)))), high - 1)
    span = max(training.epochs, _LEAST_EPOCHS)
    scale = Box(0, high, span, low - high)
    for power in range(high, low - 1, -math.ceil((high - low) / 5)):
        _, y = scale.project((0, power), box)
        ui.box(Box(box.left, y, box.width, 1), faded(ui.theme.line, 0.4))
        ui.text(f"{10.0**power:g}", (box.left - 4, y), MICRO, ui.theme.muted, "right")
    for restart in training.restarts:
        ui.box(Box(scale.project((restart, 0), box)[0], box.top, 1, box.height), faded(ui.theme.alarm, 0.5))
    ui.text(counted(span, "epoch"), (box.right, box.bottom + 10), MICRO, ui.theme.muted, "right")
    if goal >= _LEAST_ERROR:
        _, y = scale.project((0, math.log10(goal)), box)
        ui.marks(dashes(np.array([box.left, box.right]) + 1j * y, 1, 4, fill=ui.theme.muted))
    points = np.array([complex(*scale.project(at, box)) for at in zip(epochs + 1, powers, strict=True)])
    ui.marks(polyline(points, 1.8, fill=ui.theme.accent))
    ui.marks(circles(np.real(points[-1:]), np.imag(points[-1:]), 3, fill=ui.theme.accent))
