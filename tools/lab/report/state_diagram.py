"""The picture of a state machine: its diagram, and under it the condition of each row."""

import textwrap
from functools import partial
from pathlib import Path

from matplotlib.figure import Figure

from ....engine.ai.diagram import Arrow, StateBox, lay_out
from ....engine.ai.machine_rules import ANY_STATE, MachineRule
from ...modding.machines import Machine
from .diagram_page import ACCENT, FONT_SIZE, LETTER, MUTED, DiagramPage, check_size, short_name
from .log_plots import save_figure

_LONGEST_LINE = 110  # letters
_CAPTION = "It starts in the blue state. Of the rows that hold, the highest fires."
_GRADED_CAPTION = "All rules fire at once, by their truth and weight. In brackets is the activation that each asks for."


def save_diagram(machine: Machine, path: Path) -> None:
    save_figure(partial(draw_diagram, machine), path)


def draw_diagram(drawn: Machine) -> Figure:
    title, machine, graded = drawn
    longest = max(len(short_name(word)) for name, state in machine.states.items() for word in (name, state.do))
    diagram = lay_out(machine, complex(LETTER.real * max(longest + 4, 16), 3 * LETTER.imag), LETTER)
    check_size(title, len(diagram.arrows), "arrows")
    page = DiagramPage(title, diagram.size, [_GRADED_CAPTION if graded else _CAPTION, *_legend(machine)])
    for arrow in diagram.arrows:
        _draw_arrow(page, arrow)
    for name, box in diagram.states.items():
        _draw_state(page, box, name, machine.states[name].do, name == machine.start and not graded)
    return page.figure


def _draw_state(page: DiagramPage, box: StateBox, name: str, action: str, is_start: bool) -> None:
    page.box(box.center, box.size, ACCENT if is_start else MUTED)
    half_line = 0 if action == name else 0.5j * LETTER.imag
    page.write(box.center - half_line, short_name(name), weight="bold")
    if half_line:
        page.write(box.center + half_line, action, color=MUTED)


def _draw_arrow(page: DiagramPage, arrow: Arrow) -> None:
    from_any = arrow.source == ANY_STATE
    back = page.arrow(arrow.curve, "--" if from_any else "-")
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
    page.write(arrow.label.center, "\n".join(map(short_name, arrow.rows)), bbox=backing)
    if from_any:
        page.write(arrow.curve[0] + back * FONT_SIZE, "any state", color=MUTED, style="italic")


def _legend(machine: MachineRule) -> list[str]:
    rows = sorted(machine.transitions.items(), key=lambda item: -item[1].priority)
    column = max((len(short_name(name)) for name, _ in rows), default=0)
    entries = [f"{row.priority:>4g}  {short_name(name):{column}}  {row.when}" for name, row in rows]
    if machine.params:
        entries.append("with  " + ", ".join(f"{name}={value:g}" for name, value in machine.params.items()))
    indent = " " * (column + 10)
    return [line for entry in entries for line in textwrap.wrap(entry, _LONGEST_LINE, subsequent_indent=indent)]
