"""The picture of a state machine: its diagram, and under it the condition of each row."""

import textwrap
from functools import partial
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, Polygon

from ....engine.ai.diagram import Arrow, StateBox, lay_out
from ....engine.ai.machine_rules import ANY_STATE, MachineRule
from ....engine.errors import InputError
from ...modding.machines import Machine
from .log_plots import save_figure

# Lengths are in points, so that they compare with the sizes of type.
_FONT_SIZE = 10
_LETTER = complex(0.602 * _FONT_SIZE, 1.5 * _FONT_SIZE)  # of the monospaced font
_MARGIN = 36
_LONGEST_LINE = 110  # letters
_LONGEST_NAME = 28
_MOST_ARROWS = 500
_LARGEST = 3_000  # a bigger drawing is shrunk to this
_CAPTION = "It starts in the blue state. Of the rows that hold, the highest fires."
_GRADED_CAPTION = "All rules fire at once, by their truth and weight. In brackets is the activation that each asks for."
_INK, _MUTED, _FILL, _START = "#22262e", "#6b7280", "#eef2f8", "#2f6fd0"


def save_diagram(machine: Machine, path: Path) -> None:
    save_figure(partial(draw_diagram, machine), path)


def draw_diagram(drawn: Machine) -> Figure:
    title, machine, graded = drawn
    longest = max(len(_short(word)) for name, state in machine.states.items() for word in (name, state.do))
    diagram = lay_out(machine, complex(_LETTER.real * max(longest + 4, 16), 3 * _LETTER.imag), _LETTER)
    if len(diagram.arrows) > _MOST_ARROWS:
        raise InputError(f"{title}: is past the limit of {_MOST_ARROWS} arrows in a picture; leave out -o for the text")
    legend = [_GRADED_CAPTION if graded else _CAPTION, *_legend(machine)]
    width = max(diagram.size.real, _LETTER.real * max(map(len, [title * 2, *legend])))
    left, below = (diagram.size.real - width) / 2, diagram.size.imag + _MARGIN
    size = complex(width + 2 * _MARGIN, below + len(legend) * _LETTER.imag + 3 * _MARGIN)
    scale = min(1, _LARGEST / max(size.real, size.imag))

    figure = Figure((size.real * scale / 72, size.imag * scale / 72))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set(xlim=(left - _MARGIN, left - _MARGIN + size.real), ylim=(size.imag - 2 * _MARGIN, -2 * _MARGIN))
    axes.set_axis_off()
    _write(axes, complex(left, -1.3 * _MARGIN), title, ha="left", weight="bold", size=1.4 * _FONT_SIZE)
    for arrow in diagram.arrows:
        _draw_arrow(axes, arrow)
    for name, box in diagram.states.items():
        _draw_state(axes, box, name, machine.states[name].do, name == machine.start and not graded)
    for number, line in enumerate(legend):
        _write(axes, complex(left, below + number * _LETTER.imag), line, ha="left", color=_INK if number else _MUTED)
    for text in axes.texts:
        text.set_fontsize(float(text.get_fontsize()) * scale)
    return figure


def _draw_state(axes: Axes, box: StateBox, name: str, action: str, is_start: bool) -> None:
    corner = box.center - box.size / 2
    outline = {"edgecolor": _START if is_start else _MUTED, "linewidth": 2.2 if is_start else 1, "facecolor": _FILL}
    shape = "round,pad=0,rounding_size=9"
    axes.add_patch(FancyBboxPatch((corner.real, corner.imag), box.size.real, box.size.imag, shape, **outline))
    half_line = 0 if action == name else 0.5j * _LETTER.imag
    _write(axes, box.center - half_line, _short(name), weight="bold")
    if half_line:
        _write(axes, box.center + half_line, action, color=_MUTED)


def _draw_arrow(axes: Axes, arrow: Arrow) -> None:
    curve, from_any = arrow.curve, arrow.source == ANY_STATE
    axes.plot([p.real for p in curve], [p.imag for p in curve], "--" if from_any else "-", color=_MUTED, linewidth=1.1)
    back = (curve[-3] - curve[-1]) / abs(curve[-3] - curve[-1])
    head = [curve[-1] + back * offset for offset in (0, 10 + 4j, 10 - 4j)]
    axes.add_patch(Polygon([(p.real, p.imag) for p in head], color=_MUTED))
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
    _write(axes, arrow.label.center, "\n".join(map(_short, arrow.rows)), bbox=backing)
    if from_any:
        _write(axes, curve[0] + back * _FONT_SIZE, "any state", color=_MUTED, style="italic")


def _legend(machine: MachineRule) -> list[str]:
    rows = sorted(machine.transitions.items(), key=lambda item: -item[1].priority)
    column = max((len(_short(name)) for name, _ in rows), default=0)
    entries = [f"{row.priority:>4g}  {_short(name):{column}}  {row.when}" for name, row in rows]
    if machine.params:
        entries.append("with  " + ", ".join(f"{name}={value:g}" for name, value in machine.params.items()))
    indent = " " * (column + 10)
    return [line for entry in entries for line in textwrap.wrap(entry, _LONGEST_LINE, subsequent_indent=indent)]


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 3]}..."


def _write(axes: Axes, at: complex, text: str, **style: object) -> None:
    usual = {"family": "DejaVu Sans Mono", "size": _FONT_SIZE, "color": _INK, "ha": "center", "va": "center"}
    axes.text(at.real, at.imag, text, None, **{**usual, **style})
