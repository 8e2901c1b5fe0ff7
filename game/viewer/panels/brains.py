"""A picture of each kind of brain at work."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from ....engine.ai.diagram import Diagram, lay_out
from ....engine.ai.machine_rules import ANY_STATE, MOST_STATES, MachineRule, StateRule, TransitionRule
from ....engine.ecs import Array
from ....engine.render.box import Box
from ....engine.render.colors import BLACK, faded, mixed
from ....engine.render.quads import circles, lines
from ....engine.render.strokes import arrowheads, polyline
from ....engine.words import spoken
from ...frame import Decision, Standing
from ...generals.brain import GeneralRule
from ...generals.fsm import FsmRule
from ...generals.fuzzy import FuzzyRule
from ...generals.minimax import MinimaxRule
from ...generals.neural import NeuralRule
from ...generals.utility import UtilityRule
from ...generals.wording import number, wording
from ..fonts import SMALL
from ..studio import Studio

_TINY = SMALL._replace(size=11)
_PILL = 84, 20
_LEAST_ROW = 13
_MOST_WIRES = 160  # of a layer; the strongest show
_MOST_LINKS = 24  # of a machine that is pieced together from decisions
_RECENT = 200  # decisions from which it is


class Thought(NamedTuple):
    """One general at one moment."""

    rule: GeneralRule
    standing: Standing
    decisions: list[Decision]
    ink: int

    @property
    def last(self) -> Decision | None:
        return self.decisions[-1] if self.decisions else None


Painter: TypeAlias = Callable[[Studio, Box, Thought], None]
Link: TypeAlias = tuple[str, str, str]  # a row of a machine, the state that it leaves, and the one that it enters


def picture_of(thought: Thought) -> tuple[str, Painter]:
    """A title, and what paints under it."""
    match thought.rule:
        case FsmRule():
            return "Its state machine", _paint_machine
        case NeuralRule(network=network):
            return f"Its network, {network.shape}, firing", _paint_network
        case FuzzyRule():
            return "How true each of its rules is", _paint_scores
        case UtilityRule():
            return "How each of its options scores", _paint_scores
        case MinimaxRule():
            return (
                "The line that it foresees" if thought.standing.workings else "The line that it last foresaw",
                _paint_plan,
            )
    if thought.standing.plan:
        return "What it foresees", _paint_plan
    return ("Its workings", _paint_scores) if thought.standing.workings else ("Its changes of mind", _paint_machine)


def _paint_machine(studio: Studio, box: Box, thought: Thought) -> None:
    canvas, theme, last = studio.canvas, studio.theme, thought.last
    diagram = _diagram(*_machine_of(thought))
    scale = min(1, 2.4 / len(diagram.states) ** 0.5, box.width / 270)
    size, font = complex(*_PILL) * scale, _TINY._replace(size=max(_TINY.size * scale, 9))
    centers = np.array([state.center for state in diagram.states.values()])
    room = Box.around(box.center, box.width - size.real, box.height - size.imag - 8)
    spread = complex(np.ptp(centers.real), np.ptp(centers.imag))
    middle = complex(centers.real.min(), centers.imag.min()) + spread / 2

    def placed(points: Array) -> Array:
        stretch = room.width / max(spread.real, 1), room.height / (spread.imag if spread.imag > 1 else 240)
        return complex(*room.center) + (points - middle).real * stretch[0] + 1j * (points - middle).imag * stretch[1]

    spots = dict(zip(diagram.states, placed(centers).tolist(), strict=True))
    for name, spot in spots.items():
        pill, is_on = Box.around((spot.real, spot.imag), size.real, size.imag), name == thought.standing.state
        _node(studio, pill, font.fit(spoken(name), pill.width - 4), float(is_on), thought.ink, font.size)

    def is_live(source: str, target: str, rows: tuple[str, ...]) -> bool:
        return bool(last and target == last.after and last.rule in rows and source in (last.before, ANY_STATE))

    for arrow in sorted(diagram.arrows, key=lambda arrow: is_live(arrow.source, arrow.target, arrow.rows)):
        live, end = is_live(arrow.source, arrow.target, arrow.rows), spots[arrow.target]
        if arrow.source == ANY_STATE:  # from the side that has room, since the picture is wider than it is tall
            way = (1 if end.real < box.center[0] + 1 else -1) if abs(end.real - box.center[0]) < size.real else 0
            way = way or (1j if end.imag > box.center[1] + 1 else -1j)
            curve = end + way * (abs((size / way).real) / 2 + np.array([26.0, 14, 3]))
            label = curve[0] + way * (14 if way.real else 8)
            canvas.text("any", (label.real, label.imag), font, theme.accent if live else theme.muted, "center")
        else:
            curve = placed(np.array(arrow.curve))
            for spot in (spots[arrow.source], end):
                curve = curve[
                    (abs((curve - spot).real) > size.real / 2 + 2) | (abs((curve - spot).imag) > size.imag / 2 + 3)
                ]
        if len(curve) > 1:
            color, width = (theme.accent, 2.4) if live else (mixed(theme.line, theme.muted, 0.4), 1.2)
            if live:
                canvas.marks(polyline(curve[:: max(len(curve) // 8, 1)], 7, fill=faded(color, 0.14)))
            canvas.marks(polyline(curve, width, fill=color))
            canvas.marks(arrowheads(curve[-2], curve[-1], 4 + 1.5 * width, width, color))
    if last and last.rule:
        fired = _TINY.fit(f"{spoken(last.rule)} fired", box.width / 2 - size.real / 2 - 4)
        canvas.text(fired, (box.left, box.bottom - 8), _TINY, theme.accent)


def _machine_of(thought: Thought) -> tuple[tuple[str, ...], tuple[Link, ...]]:
    """Its states and rows. For a brain with no table, they are those that it has shown so far."""
    if isinstance(thought.rule, FsmRule):
        machine = thought.rule.machine
        rows = [(name, source, row.to) for name, row in machine.transitions.items() for source in row.named_sources()]
        return tuple(dict.fromkeys([machine.start, *machine.states])), tuple(rows)
    taken = dict.fromkeys((made.rule, made.before, made.after) for made in reversed(thought.decisions[-_RECENT:]))
    links = sorted(list(taken)[:_MOST_LINKS])
    states = sorted({thought.standing.state, *(state for _, *ends in links for state in ends)})
    return tuple(states[:MOST_STATES]), tuple(links)


@lru_cache(maxsize=16)
def _diagram(states: tuple[str, ...], links: tuple[Link, ...]) -> Diagram:
    """With boxes of no height, since its curves are cut to fit once it is stretched."""
    rows = {
        str(place): TransitionRule.model_construct(priority=0, sources=source, to=target, when="")
        for place, (_, source, target) in enumerate(links)
    }
    machine = MachineRule.model_construct(
        start=states[0], states=dict.fromkeys(states, StateRule(do="")), transitions=rows
    )
    diagram = lay_out(machine, 130 + 1j)
    arrows = [replace(arrow, rows=tuple(links[int(row)][0] for row in arrow.rows)) for arrow in diagram.arrows]
    return replace(diagram, arrows=arrows)


def _paint_network(studio: Studio, box: Box, thought: Thought) -> None:
    canvas, theme, rule = studio.canvas, studio.theme, thought.rule
    assert isinstance(rule, NeuralRule)
    network = rule.network
    inputs = np.array([thought.standing.workings.get(name, 0.0) for name in network.inputs])
    weights, firing = network.weights(), network.fire(inputs)
    left, right = box.left + 84, box.right - _PILL[0]
    columns = (left, inputs), ((left + right) / 2, firing.hidden), (right, firing.output)
    spots = [x + 1j * _rows(box, len(levels)) for x, levels in columns]
    for layer, heard, start, end in zip(weights, (inputs, firing.hidden), spots, spots[1:], strict=False):
        flow = (layer[:, :-1] * heard).ravel()  # [neuron, what it hears]
        wires = np.argsort(abs(flow))[-_MOST_WIRES:]
        strength = abs(flow[wires]) / max(abs(flow).max(), 1e-9)
        tones = np.where(flow[wires] > 0, theme.accent, theme.muted).astype(np.uint32)
        ends = start[wires % len(heard)], end[wires // len(heard)]
        canvas.marks(lines(*ends, 0.5 + 0.7 * strength, fill=faded(tones, 0.03 + 0.6 * strength**1.5)))
    for at, (_, levels) in zip(spots, columns[:2], strict=False):
        radius = min(box.height / len(levels) * 0.46, 4.5)
        canvas.marks(circles(at.real, at.imag, radius, fill=theme.line))
        canvas.marks(circles(at.real, at.imag, radius, fill=faded(np.uint32(theme.text), levels)))
    if box.height / len(inputs) >= _LEAST_ROW - 2:
        for name, level, spot in zip(network.inputs, inputs, spots[0].tolist(), strict=True):
            label = _TINY.fit(wording(name).label, 78)
            canvas.text(label, (left - 8, spot.imag), _TINY, theme.text if level > 0.3 else theme.muted, "right")
    _behaviors(studio, box, dict(zip(network.outputs, firing.output.tolist(), strict=True)), thought.ink)


def _paint_scores(studio: Studio, box: Box, thought: Thought) -> None:
    """A bar for each rule or option, wired to the behaviors that it speaks for."""
    canvas, theme, rule, scores = studio.canvas, studio.theme, thought.rule, thought.standing.workings
    wires: dict[str, Mapping[str, float]] = {name: {} for name in scores}
    if is_fuzzy := isinstance(rule, FuzzyRule):
        wires = {name: row.then for name, row in rule.rules.items()}
    elif isinstance(rule, UtilityRule):
        wires = {name: {option.do: 1} for name, option in rule.options.items()}
    kept = sorted(wires, key=lambda name: -scores.get(name, -np.inf))[: int(box.height // _LEAST_ROW)]
    names, is_wired = [name for name in wires if name in kept], any(wires.values())
    best, top = max(scores, key=lambda name: scores[name], default=""), max(map(abs, scores.values()), default=1)
    ends = _behaviors(studio, box, thought.standing.activations, thought.ink) if is_wired else {}
    width = (box.width - _PILL[0]) * 0.68 if is_wired else box.width
    for name, y in zip(names, _rows(box, len(names)).tolist(), strict=True):
        score, bar = (
            scores.get(name),
            Box.around((box.left + width / 2, y), width, min(box.height / len(names) - 2, 19)),
        )
        share = min(max(score or 0, 0) / (1 if is_fuzzy else top or 1), 1)
        glow = share if is_fuzzy else float(name == best)
        canvas.box(bar, faded(BLACK, 0.35), radius=3)
        if share > 0.02:
            canvas.box(bar._replace(width=width * share), mixed(theme.panel, thought.ink, 0.25 + 0.25 * glow), radius=3)
        value = "not now" if score is None else f"{score:.0%}" if is_fuzzy else number(score)
        ink = theme.text if glow > 0.02 else theme.muted
        canvas.text(_TINY.fit(spoken(name), width - 14 - _TINY.width(value)), (bar.left + 5, y), _TINY, ink)
        canvas.text(value, (bar.right - 5, y), _TINY, ink, "right")
        for behavior in (behavior for behavior, level in wires[name].items() if level):
            along, span = np.linspace(0, 1, 13), ends[behavior] - complex(bar.right + 1, y)
            curve = complex(bar.right + 1, y) + span.real * along + 1j * span.imag * along**2 * (3 - 2 * along)
            canvas.marks(polyline(curve, 1 + 1.4 * glow, fill=mixed(theme.line, theme.accent, glow)))


def _paint_plan(studio: Studio, box: Box, thought: Thought) -> None:
    """Its own moves to the left of a line that runs down through time, and the enemy's to the right."""
    canvas, theme, found = studio.canvas, studio.theme, thought.standing.workings
    if not thought.standing.plan:
        canvas.text("It has not searched yet.", box.center, SMALL, theme.muted, "center")
        return
    summary = "Until this is over, it does not search."
    if {"value", "depth", "nodes"} <= found.keys():
        summary = (
            f"Worth {found['value']:+.1f} units · {found['depth']:.0f} moves deep · {found['nodes']:,.0f} positions"
        )
    if isinstance(thought.rule, MinimaxRule):
        canvas.text(_TINY.fit(summary, box.width), (box.center[0], box.bottom - 8), _TINY, theme.muted, "center")
    box = box._replace(height=box.height - 18)
    moves, x = thought.standing.plan[: int(box.height // _LEAST_ROW)], box.center[0]
    rows = _rows(box, len(moves))
    canvas.marks(lines(x + 1j * rows[0], x + 1j * rows[-1], 1.5, fill=theme.line))
    for place, (move, y) in enumerate(zip(moves, rows.tolist(), strict=True)):
        side, label = 1 if move.startswith("they") else -1, _TINY.fit(move.capitalize(), box.width / 2 - 20)
        width, is_now = _TINY.width(label) + 12, place == 0 and bool(found)
        pill = Box.around((x + side * (9 + width / 2), y), width, min(2 * box.height / len(moves) - 4, _PILL[1]))
        _node(studio, pill, label, 1 if is_now else 0.3 * (side < 0), thought.ink)
        canvas.marks(circles(x, y, 3.5, fill=thought.ink if side < 0 else theme.muted))


def _behaviors(studio: Studio, box: Box, levels: Mapping[str, float], ink: int) -> dict[str, complex]:
    """A node for each, down the right of a box. Returns where a wire meets each."""
    ends = dict(zip(levels, (box.right - _PILL[0] + 1j * _rows(box, len(levels))).tolist(), strict=True))
    for name, end in ends.items():
        _node(studio, Box(end.real, end.imag - _PILL[1] / 2, *_PILL), spoken(name), min(max(levels[name], 0), 1), ink)
    return ends


def _node(studio: Studio, box: Box, label: str, glow: float, ink: int, size: float = _TINY.size) -> None:
    canvas, theme = studio.canvas, studio.theme
    if glow > 0.4:
        canvas.box(box, faded(ink, 0.6 * glow), radius=box.height, blur=12)
    fill = mixed(theme.raised, mixed(theme.panel, ink, 0.55), glow)
    canvas.box(box, fill, box.height, mixed(theme.line, ink, min(1.5 * glow, 1)), 1.2)
    canvas.text(label, box.center, _TINY._replace(size=size), theme.text if glow > 0.2 else theme.muted, "center")


def _rows(box: Box, count: int) -> Array:
    """The middles of so many equal rows."""
    return box.top + (np.arange(count) + 0.5) * box.height / max(count, 1)
