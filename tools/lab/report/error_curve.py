"""The figure of a training run: its error after each epoch."""

from functools import partial
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter, MaxNLocator

from ....engine.ai.training import Training
from .log_plots import save_figure

_SIZE = (8, 4)  # inches
_CURVE, _GOAL, _RESTART = "#2f6fd0", "#2e9160", "#c8553d"
_LEAST_SHOWN = 1e-30  # a logarithmic axis has no 0


def save_error_curve(training: Training, path: Path) -> None:
    save_figure(partial(draw_error_curve, training), path)


def draw_error_curve(training: Training) -> Figure:
    figure = Figure(_SIZE, layout="constrained")
    chart = figure.subplots()
    errors = [max(error, _LEAST_SHOWN) for error in training.errors]
    last = {"marker": "o", "markersize": 4, "markevery": [-1]}
    chart.semilogy(range(1, training.epochs + 1), errors, color=_CURVE, linewidth=1.4, label="error", **last)
    if goal := training.regimen.error:
        chart.axhline(goal, color=_GOAL, linestyle="--", linewidth=1, label=f"goal, {goal:g}")
    if training.restarts:
        full_height = chart.get_xaxis_transform()
        chart.vlines(training.restarts, 0, 1, _RESTART, ":", label="restart", transform=full_height, linewidth=1)
    title = f"Training a network of {training.network.shape}, seed {training.regimen.seed}"
    chart.set(title=title, xlabel="epochs", ylabel="mean squared error", axisbelow=True)
    chart.xaxis.set_major_locator(MaxNLocator(integer=True))
    chart.yaxis.set_major_formatter("{x:g}")
    chart.yaxis.set_minor_formatter(LogFormatter())  # the usual one writes math, which the lab's style leaves unparsed
    chart.grid(axis="y")
    figure.legend(loc="outside upper right", ncols=3)
    return figure
