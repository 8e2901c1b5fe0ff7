"""Trying the network on sliders, and saying what it should have answered."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ....engine.ai.examples import Numbers
from ....engine.ai.network import NetworkLayers, NetworkRule
from ....engine.render.box import Box
from ....engine.render.colors import CLEAR
from ....engine.words import spoken
from ..fonts import SMALL
from ..panels.brain_state import TINY, node
from ..panels.brains import paint_neurons
from ..panels.widgets import button, caption, plate
from ..resources import Resources
from .controls import CAPTION, PAD, label_of, slider
from .draft import Bench

_LEAST_INPUT = 30  # height of a row
_WANTED = 25
_MOST_OUTPUTS = 4
_PILL = 86, 20


@dataclass
class Trial:
    """What the panel itself remembers."""

    title: str
    ink: int
    keeps_to_it: bool
    page: int = 0  # of a set with more inputs or outputs than fit


def paint_trial(
    studio: Resources, box: Box, bench: Bench, trial: Trial, teach: Callable[[], None], fires: bool
) -> None:
    plate(studio, box, 0.95)
    outputs = _page(len(bench.wanted), _MOST_OUTPUTS, trial.page)
    tall = CAPTION + _WANTED * len(outputs) + 48
    upper = Box(box.left + PAD, box.top + 4, box.width - 2 * PAD, box.height - tall - 12)
    inputs = _page(len(bench.inputs), int((upper.height - CAPTION) // _LEAST_INPUT), trial.page)
    is_paged = (len(inputs), len(outputs)) != (len(bench.inputs), len(bench.wanted))
    shape = "The wheel shows more" if is_paged else bench.network.shape if bench.network else "Not trained yet"
    upper = caption(studio, upper, trial.title, CAPTION, shape)
    sliders = upper._replace(width=upper.width * 0.35)
    _inputs(studio, sliders, bench, inputs)
    wires = Box(sliders.right + 12, upper.top, upper.right - _PILL[0] - sliders.right - 12, upper.height)
    answers = None
    if bench.network and fires:
        part = _part_of(bench.network, bench.inputs, inputs, outputs) if is_paged else bench.network
        answers = paint_neurons(studio, wires, part, bench.inputs[inputs])
    if answers is None:
        for place, line in enumerate(("Train it, and", "see it fire.")):
            at = wires.center[0] - 6, wires.center[1] - 8 + 16 * place
            studio.canvas.text(line, at, SMALL, studio.theme.muted, "center")
    for place, output in enumerate(outputs):
        x, y = upper.right - _PILL[0] / 2, upper.top + (place + 0.5) * upper.height / len(outputs)
        label, level = (
            TINY.fit(spoken(bench.behaviors[output]), _PILL[0] - 10),
            0 if answers is None else answers[place],
        )
        node(studio, Box.around((x, y), *_PILL), label, float(level), trial.ink)
        if answers is not None:
            studio.canvas.text(f"{level:.2f}", (x, y + 20), TINY, studio.theme.muted, "center")
    lower = caption(studio, Box(upper.left, box.bottom - tall, upper.width, tall - 10), "What it should do", CAPTION)
    _wanted(studio, lower, bench, outputs)
    add = Box(lower.right - 150, lower.bottom - 30, 150, 30)
    button(studio, add, "Add as an example", teach)
    if bench.feeds_back:
        _switch(studio, add._replace(left=lower.left, width=130), trial)


def _page(count: int, room: int, page: int) -> range:
    first = page % -(-count // room) * room
    return range(first, min(first + room, count))


def _part_of(network: NetworkRule, told: Numbers, inputs: range, outputs: range) -> NetworkRule:
    """With only some inputs and outputs. What the other inputs are told goes into the biases, so it fires the same."""
    hidden, output = network.weights()
    unseen = np.r_[told, 1]
    unseen[inputs] = 0
    weights = NetworkLayers(np.c_[hidden[:, inputs], hidden @ unseen], output[outputs])
    return NetworkRule.of([network.inputs[n] for n in inputs], [network.outputs[n] for n in outputs], weights)


def _inputs(studio: Resources, box: Box, bench: Bench, shown: range) -> None:
    canvas, theme = studio.canvas, studio.theme
    for place, column in enumerate(shown):
        y, value = box.top + (place + 0.5) * box.height / len(shown), bench.inputs[column]
        label = TINY.fit(label_of(bench.senses[column]), box.width - 30)
        canvas.text(label, (box.left, y - 7), TINY, theme.text if value > 0.3 else theme.muted)
        canvas.text(TINY.fit(f"{value:.2f}", 28), (box.right, y - 7), TINY, theme.muted, "right")
        slide = partial(bench.inputs.__setitem__, column)
        slider(studio, Box(box.left - 4, y - 2, box.width + 8, 18), value, slide, theme.text)


def _wanted(studio: Resources, box: Box, bench: Bench, shown: range) -> None:
    canvas, theme = studio.canvas, studio.theme
    for place, output in enumerate(shown):
        name, value = Box(box.left, box.top + place * _WANTED + 2, 112, _WANTED - 4), bench.wanted[output]
        button(studio, name, "", partial(bench.want_only, output))
        label = SMALL.fit(spoken(bench.behaviors[output]), name.width - 8)
        canvas.text(label, name.center, SMALL, theme.accent if value > 0.5 else theme.text, "center")
        track = name._replace(left=name.right + 8, width=box.width - name.width - 42)
        slider(studio, track, value, partial(bench.wanted.__setitem__, output), theme.accent)
        canvas.text(TINY.fit(f"{value:.2f}", 30), (box.right, name.center[1]), TINY, theme.muted, "right")


def _switch(studio: Resources, box: Box, trial: Trial) -> None:
    canvas, theme, is_on = studio.canvas, studio.theme, trial.keeps_to_it
    hovered = canvas.hotspot(box, lambda _: setattr(trial, "keeps_to_it", not is_on))
    lamp = Box.around((box.left + 7, box.center[1]), 12, 12)
    canvas.box(lamp, theme.accent if is_on else CLEAR, 3, theme.accent if is_on else theme.muted, 1.2)
    canvas.text(
        "And keep to it", (box.left + 21, box.center[1]), SMALL, theme.text if is_on or hovered else theme.muted
    )
