"""A general's state machine, with its state and the row that last fired lit."""

from dataclasses import replace
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from ....engine.ai.diagram import Arrow, Diagram, lay_out
from ....engine.ai.machine_rules import ANY_STATE, MOST_STATES, MachineRule, StateRule, TransitionRule
from ....engine.ecs import Array
from ....engine.render import Box, arrowheads, mixed, polyline, shapes
from ....engine.words import spoken
from ...generals.fsm import FsmRule
from ..assets.ui import MICRO, TINY, Ui
from .brain_state import PILL, BrainState

_MOST_LINKS = 24  # of a machine that is pieced together from decisions
_RECENT = 200  # decisions from which it is
_LABELED = 160, 10  # the least height, and the most arrows, with which every arrow has its name

Link: TypeAlias = tuple[str, str, str]  # a row of a machine, the state that it leaves, and the one that it enters


def paint_machine(ui: Ui, box: Box, brain: BrainState) -> None:
    last = brain.last
    spots, curves, size = _arrange(_diagram(*_machine_of(brain)), box)
    font = TINY._replace(size=max(TINY.size * size.real / PILL[0], 9))
    for name, spot in spots.items():
        pill, is_on = Box.around((spot.real, spot.imag), size.real, size.imag), name == brain.standing.state
        ui.node(pill, font.fit(spoken(name), pill.width - 4), float(is_on), brain.color, font)

    def is_live(arrow: Arrow) -> bool:
        return bool(
            last and last.rule in arrow.rows and arrow.target == last.after and arrow.source in (last.before, ANY_STATE)
        )

    curves = sorted(curves, key=lambda entry: is_live(entry[0]))
    for arrow, curve in curves:
        color, width = (ui.theme.accent, 2.4) if is_live(arrow) else (mixed(ui.theme.line, ui.theme.muted, 0.4), 1.2)
        ui.marks(polyline(curve, width, fill=color))
        ui.marks(arrowheads(curve[-2], curve[-1], 4 + 1.5 * width, width, color))
    is_roomy, taken = box.height >= _LABELED[0] and len(curves) <= _LABELED[1], []
    for arrow, curve in reversed(curves):
        name = spoken(last.rule if last and is_live(arrow) else arrow.rows[0]).lower()
        if arrow.source == ANY_STATE:
            label = MICRO.fit(f"{name}, from any" if is_roomy else name, 84)
            way = np.exp(1j * np.angle(curve[0] - curve[-1]))
            places = [curve[0] + way.real * (MICRO.width(label) / 2 + 4) + 8j * way.imag]
        elif name and is_live(arrow) and not is_roomy:  # in a corner, or it would hide its short arrow
            label = MICRO.fit(name, 60)
            places = [complex(box.left + MICRO.width(label) / 2, box.bottom - 8)]
        elif name and is_roomy:
            label, places = MICRO.fit(name, 70), [curve[int(len(curve) * share)] for share in (0.5, 0.3, 0.7)]
        else:
            continue
        tags = [Box.around(box.nearest((at.real, at.imag)), MICRO.width(label) + 6, 13) for at in places]
        if tag := next((tag for tag in tags if not any(map(tag.overlaps, taken))), None):
            taken.append(tag)
            ui.marks(shapes(*tag.center, tag.width, tag.height, radius=5, fill=ui.theme.panel))
            ui.text(label, tag.center, MICRO, ui.theme.accent if is_live(arrow) else ui.theme.muted, "center")


def _arrange(diagram: Diagram, box: Box) -> tuple[dict[str, complex], list[tuple[Arrow, Array]], complex]:
    """Stretch a diagram to fill a box. Returns where each state is, each arrow's points, and the size of a state."""
    size = complex(*PILL) * min(1, 2.4 / len(diagram.states) ** 0.5, box.width / 270)
    centers = np.array([state.center for state in diagram.states.values()])
    spread = complex(np.ptp(np.real(centers)), np.ptp(np.imag(centers)))
    middle = complex(np.real(centers).min(), np.imag(centers).min()) + spread / 2
    across = (box.width - size.real) / max(spread.real, 1)
    down = (box.height - size.imag - 8) / spread.imag if spread.imag > 1 else across

    def placed(points: Array) -> Array:
        return complex(*box.center) + (points - middle).real * across + 1j * (points - middle).imag * down

    spots, curves = dict(zip(diagram.states, placed(centers).tolist(), strict=True)), []
    for arrow in diagram.arrows:
        end, curve = spots[arrow.target], placed(np.array(arrow.curve))
        if arrow.source == ANY_STATE:  # from whichever side has room
            aside = end - complex(*box.center)
            way = (1 if aside.real < 1 else -1) if abs(aside.real) < size.real else 1j if aside.imag > 1 else -1j
            curve = end + way * (abs((size / way).real) / 2 + np.array([22.0, 3]))
        else:
            for apart in (spots[arrow.source], end):
                offset = curve - apart
                curve = curve[(abs(offset.real) > size.real / 2 + 2) | (abs(offset.imag) > size.imag / 2 + 3)]
        if len(curve) > 1:
            curves.append((arrow, curve))
    return spots, curves, size


def _machine_of(brain: BrainState) -> tuple[tuple[str, ...], tuple[Link, ...]]:
    """Its states and rows. For a brain with no table, they are those that it has shown so far."""
    if isinstance(brain.rule, FsmRule):
        machine = brain.rule.machine
        rows = [(name, source, row.to) for name, row in machine.transitions.items() for source in row.named_sources()]
        return tuple(dict.fromkeys([machine.start, *machine.states])), tuple(rows)
    taken = dict.fromkeys((made.rule, made.before, made.after) for made in reversed(brain.decisions[-_RECENT:]))
    links = sorted(list(taken)[:_MOST_LINKS])
    states = sorted({brain.standing.state, *(state for _, *ends in links for state in ends)})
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
