"""The mind panel's diagram for each kind of brain."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

import numpy as np

from ....engine.ai.network import NetworkRule
from ....engine.ecs import Array
from ....engine.render import Box, circles, faded, lines, mixed, polyline
from ....engine.words import spoken
from ...generals.fsm import FsmRule
from ...generals.fuzzy import FuzzyRule
from ...generals.minimax import MinimaxRule
from ...generals.neural import NeuralRule
from ...generals.utility import UtilityRule
from ...generals.wording import number, wording
from ..assets.ui import SMALL, TINY, Ui
from .brain_state import PILL, BrainState
from .state_diagram import paint_machine

_LEAST_ROW = 13
_MOST_WIRES = 160  # of a layer; the strongest show


Painter: TypeAlias = Callable[[Ui, Box, BrainState], None]


def picture_of(brain: BrainState) -> tuple[str, Painter]:
    """A title, and what paints under it."""
    match brain.rule:
        case FsmRule():
            return "Its state machine", paint_machine
        case NeuralRule(network=network):
            return f"Its network, {network.shape}, firing", _paint_network
        case FuzzyRule():
            return "How true each of its rules is", _paint_scores
        case UtilityRule():
            return "How each of its options scores", _paint_scores
        case MinimaxRule():
            title = "The line that it foresees" if brain.standing.workings else "The line that it last foresaw"
            return title, _paint_plan
    if brain.standing.plan:
        return "What it foresees", _paint_plan
    return ("Its workings", _paint_scores) if brain.standing.workings else ("Its changes of mind", paint_machine)


def paint_neurons(ui: Ui, box: Box, network: NetworkRule, inputs: Array) -> Array:
    """A network firing, from its inputs down the left of a box to the right. The outputs are returned, not drawn."""
    weights, firing = network.weights(), network.fire(inputs)
    columns = (box.left, inputs), (box.center[0], firing.hidden), (box.right, firing.output)
    spots = [x + 1j * _rows(box, len(levels)) for x, levels in columns]
    for layer, signals, start, end in zip(weights, (inputs, firing.hidden), spots, spots[1:], strict=False):
        flow = (layer[:, :-1] * signals).ravel()  # [neuron, input]
        wires = np.argsort(abs(flow))[-_MOST_WIRES:]
        strength = abs(flow[wires]) / max(abs(flow).max(), 1e-9)
        tones = np.where(flow[wires] > 0, ui.theme.accent, ui.theme.muted).astype(np.uint32)
        ends = start[wires % len(signals)], end[wires // len(signals)]
        ui.marks(lines(*ends, 0.5 + 0.7 * strength, fill=faded(tones, 0.03 + 0.6 * strength**1.5)))
    for at, (_, levels) in zip(spots, columns[:2], strict=False):
        radius = min(box.height / len(levels) * 0.46, 4.5)
        ui.marks(circles(at.real, at.imag, radius, fill=ui.theme.line))
        ui.marks(circles(at.real, at.imag, radius, fill=faded(np.uint32(ui.theme.text), levels)))
    return firing.output


def _paint_network(ui: Ui, box: Box, brain: BrainState) -> None:
    rule = brain.rule
    assert isinstance(rule, NeuralRule)
    network, left = rule.network, box.left + 84
    inputs = np.array([brain.standing.workings.get(name, 0.0) for name in network.inputs])
    outputs = paint_neurons(ui, box._replace(left=left, width=box.right - PILL[0] - left), network, inputs)
    if box.height / len(inputs) >= _LEAST_ROW - 2:
        for name, level, y in zip(network.inputs, inputs, _rows(box, len(inputs)).tolist(), strict=True):
            label = TINY.fit(wording(name).label, 78)
            ui.text(label, (left - 8, y), TINY, ui.theme.text if level > 0.3 else ui.theme.muted, "right")
    _behaviors(ui, box, dict(zip(network.outputs, outputs.tolist(), strict=True)), brain.color)


def _paint_scores(ui: Ui, box: Box, brain: BrainState) -> None:
    """A bar for each rule or option, wired to the behaviors that it speaks for."""
    rule, scores = brain.rule, brain.standing.workings
    wires: dict[str, Mapping[str, float]] = {name: {} for name in scores}
    if is_fuzzy := isinstance(rule, FuzzyRule):
        wires = {name: row.then for name, row in rule.rules.items()}
    elif isinstance(rule, UtilityRule):
        wires = {name: {option.do: 1} for name, option in rule.options.items()}
    kept = sorted(wires, key=lambda name: -scores.get(name, -np.inf))[: int(box.height // _LEAST_ROW)]
    names, is_wired = [name for name in wires if name in kept], any(wires.values())
    best, top = max(scores, key=lambda name: scores[name], default=""), max(map(abs, scores.values()), default=1)
    ends = _behaviors(ui, box, brain.standing.activations, brain.color) if is_wired else {}
    width = (box.width - PILL[0]) * 0.68 if is_wired else box.width
    for name, y in zip(names, _rows(box, len(names)).tolist(), strict=True):
        score = scores.get(name)
        bar = Box.around((box.left + width / 2, y), width, min(box.height / len(names) - 2, 19))
        share = min(max(score or 0, 0) / (1 if is_fuzzy else top or 1), 1)
        glow = share if is_fuzzy else float(name == best)
        ui.inset(bar, 3, 0.35)
        if share > 0.02:
            ui.box(bar._replace(width=width * share), mixed(ui.theme.panel, brain.color, 0.25 + 0.25 * glow), radius=3)
        value = "not now" if score is None else f"{score:.0%}" if is_fuzzy else number(score)
        color = ui.theme.text if glow > 0.02 else ui.theme.muted
        ui.text(spoken(name), (bar.left + 5, y), TINY, color, room=width - 14 - TINY.width(value))
        ui.text(value, (bar.right - 5, y), TINY, color, "right")
        for behavior in (behavior for behavior, level in wires[name].items() if level):
            along, span = np.linspace(0, 1, 13), ends[behavior] - complex(bar.right + 1, y)
            curve = complex(bar.right + 1, y) + span.real * along + 1j * span.imag * along**2 * (3 - 2 * along)
            ui.marks(polyline(curve, 1 + 1.4 * glow, fill=mixed(ui.theme.line, ui.theme.accent, glow)))


def _paint_plan(ui: Ui, box: Box, brain: BrainState) -> None:
    """Its own moves on the left and the enemy's on the right, down through time."""
    found = brain.standing.workings
    if not brain.standing.plan:
        ui.text("It has not searched yet.", box.center, SMALL, ui.theme.muted, "center")
        return
    summary = "It is not searching now."
    if {"value", "depth", "nodes"} <= found.keys():
        summary = "Worth {value:+.1f} units · {depth:.0f} moves deep · {nodes:,.0f} positions".format_map(found)
    if isinstance(brain.rule, MinimaxRule):
        ui.text(summary, (box.center[0], box.bottom - 8), TINY, ui.theme.muted, "center", room=box.width)
    box = box._replace(height=box.height - 18)
    moves, indent = brain.standing.plan[: int(box.height // _LEAST_ROW)], 14
    for place, (move, y) in enumerate(zip(moves, _rows(box, len(moves)).tolist(), strict=True)):
        label = TINY.fit(spoken(brain.reword(move)), box.width - indent - 14)
        is_ours, width = not label.startswith("They"), TINY.width(label) + 14
        height = min(box.height / len(moves) - 2, PILL[1])
        pill = Box(box.left + indent if is_ours else box.right - width, y - height / 2, width, height)
        ui.text(str(place + 1), (box.left, y), TINY, ui.theme.muted)
        ui.box(Box(box.left + indent, y, box.width - indent, 1), faded(ui.theme.line, 0.35))
        ui.node(pill, label, 1 if place == 0 and found else 0.3 * is_ours, brain.color)


def _behaviors(ui: Ui, box: Box, levels: Mapping[str, float], color: int) -> dict[str, complex]:
    """A node for each, down the right of a box. Returns where a wire meets each."""
    ends = dict(zip(levels, (box.right - PILL[0] + 1j * _rows(box, len(levels))).tolist(), strict=True))
    for name, end in ends.items():
        ui.node(Box(end.real, end.imag - PILL[1] / 2, *PILL), spoken(name), min(max(levels[name], 0), 1), color)
    return ends


def _rows(box: Box, count: int) -> Array:
    """The middles of so many equal rows."""
    return box.top + (np.arange(count) + 0.5) * box.height / max(count, 1)
