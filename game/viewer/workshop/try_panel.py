"""The workshop's panel for trying the network on sliders, and for saying what it should have answered."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ....engine.ai.examples import Numbers
from ....engine.ai.network import NetworkLayers, NetworkRule
from ....engine.render import Box
from ....engine.words import spoken
from ..assets.ui import SMALL, TINY, Ui
from ..panels.brains import paint_neurons
from .controls import CAPTION, PAD, label_of
from .draft import NetworkDraft

_LEAST_INPUT = 30  # height of a row
_WANTED = 25
_MOST_OUTPUTS = 4
_PILL = 86, 20


@dataclass
class TryPanel:
    """The state of the panel, apart from the values of its sliders."""

    title: str
    color: int
    keeps_to_it: bool
    page: int = 0  # of a set with more inputs or outputs than fit


def paint_try_panel(
    ui: Ui, box: Box, draft: NetworkDraft, try_panel: TryPanel, teach: Callable[[], None], fires: bool
) -> None:
    ui.panel(box, 0.95)
    outputs = _page(len(draft.wanted), _MOST_OUTPUTS, try_panel.page)
    tall = CAPTION + _WANTED * len(outputs) + 48
    upper = Box(box.left + PAD, box.top + 4, box.width - 2 * PAD, box.height - tall - 12)
    inputs = _page(len(draft.inputs), int((upper.height - CAPTION) // _LEAST_INPUT), try_panel.page)
    is_paged = (len(inputs), len(outputs)) != (len(draft.inputs), len(draft.wanted))
    shape = "The wheel shows more" if is_paged else draft.network.shape if draft.network else "Not trained yet"
    upper = ui.caption(upper, try_panel.title, CAPTION, shape)
    sliders = upper._replace(width=upper.width * 0.35)
    _inputs(ui, sliders, draft, inputs)
    wires = Box(sliders.right + 12, upper.top, upper.right - _PILL[0] - sliders.right - 12, upper.height)
    answers = None
    if draft.network and fires:
        part = _part_of(draft.network, draft.inputs, inputs, outputs) if is_paged else draft.network
        answers = paint_neurons(ui, wires, part, draft.inputs[inputs])
    if answers is None:
        at = wires.center[0] - 6, wires.center[1] - 8
        ui.text_lines(["Train it, and", "see it fire."], at, 16, SMALL, ui.theme.muted, "center")
    for place, output in enumerate(outputs):
        x, y = upper.right - _PILL[0] / 2, upper.top + (place + 0.5) * upper.height / len(outputs)
        label = TINY.fit(spoken(draft.behaviors[output]), _PILL[0] - 10)
        level = 0 if answers is None else answers[place]
        ui.node(Box.around((x, y), *_PILL), label, float(level), try_panel.color)
        if answers is not None:
            ui.text(f"{level:.2f}", (x, y + 20), TINY, ui.theme.muted, "center")
    lower = ui.caption(Box(upper.left, box.bottom - tall, upper.width, tall - 10), "What it should do", CAPTION)
    _wanted(ui, lower, draft, outputs)
    add = Box(lower.right - 150, lower.bottom - 30, 150, 30)
    ui.button(add, "Add as an example", teach)
    if draft.feeds_back:
        _switch(ui, add._replace(left=lower.left, width=130), try_panel)


def _page(count: int, room: int, page: int) -> range:
    first = page % -(-count // room) * room
    return range(first, min(first + room, count))


def _part_of(network: NetworkRule, values: Numbers, inputs: range, outputs: range) -> NetworkRule:
    """The network with only some inputs and outputs. The other inputs go into its biases, so it fires the same."""
    hidden, output = network.weights()
    folded = np.r_[values, 1]
    folded[inputs] = 0
    weights = NetworkLayers(np.c_[hidden[:, inputs], hidden @ folded], output[outputs])
    return NetworkRule.of([network.inputs[n] for n in inputs], [network.outputs[n] for n in outputs], weights)


def _inputs(ui: Ui, box: Box, draft: NetworkDraft, shown: range) -> None:
    for place, column in enumerate(shown):
        y, value = box.top + (place + 0.5) * box.height / len(shown), draft.inputs[column]
        label = TINY.fit(label_of(draft.senses[column]), box.width - 30)
        ui.text(label, (box.left, y - 7), TINY, ui.theme.text if value > 0.3 else ui.theme.muted)
        ui.text(f"{value:.2f}", (box.right, y - 7), TINY, ui.theme.muted, "right", room=28)
        slide = partial(draft.inputs.__setitem__, column)
        ui.slider(Box(box.left - 4, y - 2, box.width + 8, 18), value, slide, ui.theme.text)


def _wanted(ui: Ui, box: Box, draft: NetworkDraft, shown: range) -> None:
    for place, output in enumerate(shown):
        name, value = Box(box.left, box.top + place * _WANTED + 2, 112, _WANTED - 4), draft.wanted[output]
        label = SMALL.fit(spoken(draft.behaviors[output]), name.width - 8)
        color = ui.theme.accent if value > 0.5 else ui.theme.text
        ui.button(name, label, partial(draft.want_only, output), font=SMALL, color=color)
        track = name._replace(left=name.right + 8, width=box.width - name.width - 42)
        ui.slider(track, value, partial(draft.wanted.__setitem__, output), ui.theme.accent)
        ui.text(f"{value:.2f}", (box.right, name.center[1]), TINY, ui.theme.muted, "right", room=30)


def _switch(ui: Ui, box: Box, try_panel: TryPanel) -> None:
    is_on = try_panel.keeps_to_it
    hovered = ui.hotspot(box, lambda _: setattr(try_panel, "keeps_to_it", not is_on))
    ui.indicator(Box.around((box.left + 7, box.center[1]), 12, 12), is_on, radius=3)
    color = ui.theme.text if is_on or hovered else ui.theme.muted
    ui.text("And keep to it", (box.left + 21, box.center[1]), SMALL, color)
