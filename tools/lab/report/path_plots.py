"""Pictures of what searches explored, side by side."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ....engine.ecs import Array
from ..paths import Query, Solution
from .log_plots import save_figure

_ORDER = LinearSegmentedColormap.from_list("order", ["#ffdf70", "#62c4a5", "#3f7fd0"])
_WALL, _PATH = "#33373f", "#c81e3c"
_CHEAPEST, _COSTLIEST = 0.97, 0.74  # brightness of open ground
_WIDTH, _CAPTION, _KEY = 8.4, 0.3, 0.35  # inches
_PATH_STYLE: dict[str, Any] = {"color": _PATH, "linewidth": 1.2}
_END_STYLE: dict[str, Any] = {"linestyle": "", "markeredgecolor": "black", "markerfacecolor": "white", "clip_on": False}
_START_STYLE = _END_STYLE | {"marker": "o", "markersize": 8}
_GOAL_STYLE = _END_STYLE | {"marker": "*", "markersize": 13}


def draw_searches(cost: Array, query: Query, solutions: Sequence[Solution], path: Path) -> None:
    """Write a picture with a panel for each solution, whose last query must be `query`."""
    save_figure(lambda: _figure(cost, query, solutions), path)


def _figure(cost: Array, query: Query, solutions: Sequence[Solution]) -> Figure:
    columns = min(len(solutions), 2)
    rows, shape = math.ceil(len(solutions) / columns), np.clip(cost.shape[0] / cost.shape[1], 0.2, 1.3)
    figure = Figure((_WIDTH, rows * (_WIDTH / columns * shape + _CAPTION) + _KEY), layout="constrained")
    for number, solution in enumerate(solutions, 1):
        _draw_panel(figure.add_subplot(rows, columns, number), cost, query, solution)
    key = _key(is_even=len(np.unique(cost[cost > 0])) < 2)
    figure.legend(handles=key, loc="outside lower center", ncols=len(key), frameon=False, fontsize=9, handlelength=1.2)
    return figure


def _draw_panel(panel: Axes, cost: Array, query: Query, solution: Solution) -> None:
    panel.imshow(_colors(cost, solution.last_explored), interpolation="antialiased" if cost.size > 1e5 else "nearest")
    if solution.last_path:
        panel.plot(*zip(*solution.last_path, strict=True), **_PATH_STYLE)
    panel.plot(*query.start, **_START_STYLE)
    panel.plot(*query.goal, **_GOAL_STYLE)
    length = solution.lengths[-1]
    outcome = "no path" if length is None else f"length {length:,.1f}"
    panel.set_title(solution.strategy.label, loc="left", fontsize=11, fontweight="bold")
    panel.set_title(f"{outcome}, {solution.last_expanded:,} expanded", loc="right", fontsize=9, fontweight="normal")
    panel.set_axis_off()


def _colors(cost: Array, explored: Array) -> Array:
    """[row, column, channel]. Costly ground is darker, and shows through where it was explored."""
    is_open = cost > 0
    costliness = np.zeros(cost.shape)
    if is_open.any() and np.ptp(logs := np.log(cost[is_open])) > 0:
        costliness[is_open] = (logs - logs.min()) / np.ptp(logs)
    colors = np.ones((*cost.shape, 3))
    colors[explored[:, 1], explored[:, 0]] = _ORDER(np.linspace(0, 1, len(explored)))[:, :3]
    colors *= (_CHEAPEST + (_COSTLIEST - _CHEAPEST) * costliness)[..., None]
    colors[~is_open] = to_rgb(_WALL)
    return colors


def _key(is_even: bool) -> list[Artist]:
    return [
        Line2D([], [], label="start", **_START_STYLE),
        Line2D([], [], label="goal", **_GOAL_STYLE),
        Line2D([], [], label="path", **_PATH_STYLE),
        Patch(label="expanded early", color=_ORDER(0.0)),
        Patch(label="late", color=_ORDER(1.0)),
        Patch(label="blocked", color=_WALL),
        *([] if is_even else [Patch(label="darker ground is slower", color=str(_COSTLIEST))]),
    ]
