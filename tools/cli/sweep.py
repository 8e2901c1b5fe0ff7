"""`crenel sweep`: a metric against one number of the rules, or two, or a ranking of many."""

from dataclasses import replace
from math import prod
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ...engine.words import listed
from ..lab.report.charts import LabeledEstimate, estimates_plot
from ..lab.report.findings import BLUE, GRAY, Cell, Findings, ResultTable, linked
from . import options
from .lab import Lab, lab_command
from .matchup import MatchupOptions, matchup_title, mirror_notes, point_by_point
from .wording import amount, matches_on, number, points, shift, shifts

if TYPE_CHECKING:
    from ..lab.experiments.metrics import Metric
    from ..lab.experiments.sweep import Axis, Effect, Ranking, SweepPoint

_DUELS, _MATCHES = 60, 30  # at each point, by default
_BAR = 20  # characters
_WIDEST_GRID = 12  # columns
_MOST_PLOTTED = 25  # keys


@lab_command
def sweep(
    asked: MatchupOptions,
    lab: Lab,
    keys: Annotated[
        list[str] | None,
        Argument(metavar="KEY=LOW:HIGH:STEP...", help="One range or two. With --rank, keys or tables of them."),
    ] = None,
    metric_name: Annotated[
        str | None,
        Option(
            "--metric",
            metavar="NAME",
            help="win_rate, draw_rate, seconds, median_seconds, use.UNIT, a duel's margin, and more.",
        ),
    ] = None,
    rank: Annotated[bool, options.flag("--rank", "Rank the numbers that matter most: by default, the units'.")] = False,
    nudge: Annotated[float, Option(metavar="PERCENT", help="How far --rank moves each number, down and up.")] = 10,
    matches: Annotated[
        int | None,
        options.matches(f"At each point. By default {_MATCHES}, or {_DUELS} duels."),
    ] = None,
) -> Findings:
    """Show how a metric moves with one number of the rules, or two, or rank the numbers that matter most.

    Every point plays the same seeds. The metric is the first entrant's win rate, or in a mirror match the length.
    """
    from ..lab.experiments.sweep import choose_metric, numbers_under, rank_keys, read_axis, sweep_axes

    rules, spec = asked.spec(lab)
    base = spec.under(rules)
    metric = choose_metric(base, metric_name, for_rank=rank)
    matches = matches or (_DUELS if asked.duel else _MATCHES)
    seeds = asked.seed, base.series(matches).last_seed
    if rank:
        numbers = numbers_under(rules, spec, keys or ())
        runner = point_by_point(lab.runner, 2 * sum(map(bool, numbers.values())))
        found = _ranked(rank_keys(rules, spec, numbers, metric.name, nudge / 100, matches, runner), metric)
    else:
        axes = [read_axis(rules.for_scenario(base.first.scenario), text) for text in keys or ()]
        runner = point_by_point(lab.runner, prod(len(axis.values) for axis in axes))
        found = _swept(axes, sweep_axes(rules, spec, axes, matches, runner), metric)
    played = {"scenario": base.first.scenario, "entrants": base.entrants, "seeds": seeds, "matches": matches}
    return replace(
        found,
        title=f"{matchup_title(base)}: {matches_on(matches, seeds)}, at each point",
        fields={**played, "metric": metric.name, **found.fields},
        notes=[*found.notes, *base.notes, *mirror_notes(base, "--metric seconds or use.UNIT")],
    )


def _swept(axes: list["Axis"], found: list["SweepPoint"], metric: "Metric") -> Findings:
    from ..lab.report.sweep_plots import curve, heat_map

    is_grid = len(axes) == 2 and len(axes[1].values) <= _WIDEST_GRID
    return Findings(
        title="",
        answer=_trend(axes, found, metric),
        fields={"keys": [axis.name for axis in axes], "points": [_fields(point, metric) for point in found]},
        tables=[(_grid if is_grid else _bars)(axes, found, metric)],
        plots=[curve(axes[0], metric, found) if len(axes) == 1 else heat_map(axes, metric, found)],
    )


def _fields(point: "SweepPoint", metric: "Metric") -> dict[str, Any]:
    every = {name: estimate._asdict() for name, estimate in point.metrics.items()}
    return {"at": point.at, **every[metric.name], "metrics": every, "replay": point.replays[metric.name]}


def _trend(axes: list["Axis"], found: list["SweepPoint"], metric: "Metric") -> str:
    from ..lab.experiments.sweep import crossing_of, differ

    values = {point.at: point.metrics[metric.name].value for point in found}
    least, most = min(values, key=values.__getitem__), max(values, key=values.__getitem__)
    if values[least] == values[most]:
        return f"The {metric.label} is {amount(values[least], metric.is_percent)} at every point."
    first, last = (
        f"{amount(values[at], metric.is_percent)} at "
        + listed([f"{axis.name} = {number(value)}" for axis, value in zip(axes, at, strict=True)])
        for at in sorted((least, most))
    )
    if not differ(found, metric.name):
        return f"No two points are shown to differ; a larger -n may tell. The {metric.label} read {first} and {last}."
    answer = f"The {metric.label} runs from {first} to {last}."
    if len(axes) == 1 and metric.is_rate and (crossing := crossing_of(found, metric.name)):
        return f"{answer} It passes 50% between {number(crossing[0])} and {number(crossing[1])}."
    return answer


def _bars(axes: list["Axis"], found: list["SweepPoint"], metric: "Metric") -> ResultTable:
    estimates = [point.metrics[metric.name] for point in found]
    least = min(0, *(low for _, (low, _) in estimates))
    reach = max(metric.is_rate, *(high for _, (_, high) in estimates)) - least or 1
    rows = []
    for point, (value, (low, high)) in zip(found, estimates, strict=True):
        start, middle, end = (round((place - least) / reach * _BAR) for place in (low, value, high))
        bar = Cell(f"{'.' * start}{'-' * (middle - start)}o{'-' * (end - middle)}", is_text_art=True)
        interval = " to ".join(amount(end, metric.is_percent) for end in (low, high))
        rows.append(
            [
                *map(number, point.at),
                *linked(point.replays[metric.name], amount(value, metric.is_percent), interval),
                bar,
            ]
        )
    # Short headers leave room for the bars on a narrow terminal.
    headers = [*(f">{axis.key[-1]}" for axis in axes), f">{metric.name}", ">95% interval", ""]
    return ResultTable("Points", headers, rows, f"The {metric.label}, by {listed([axis.name for axis in axes])}.")


def _grid(axes: list["Axis"], found: list["SweepPoint"], metric: "Metric") -> ResultTable:
    down, across = axes
    cells: dict[tuple[float, ...], Cell] = {}
    for point in found:
        value, (low, high) = point.metrics[metric.name]
        least, most = point.joint[metric.name] if metric.name.startswith("win_rate") else (0, 1)
        tone = "good" if least > 0.5 else "bad" if most < 0.5 else "plain"
        scale = 100 if metric.is_percent else 1
        interval = f"[{low * scale:z,.0f}, {high * scale:z,.0f}]"
        cells[point.at] = Cell(amount(value, metric.is_percent), tone, interval, point.replays[metric.name])
    return ResultTable(
        "Points",
        [f">{down.name}", *(f">{number(value)}" for value in across.values)],
        [[number(row), *(cells[row, column] for column in across.values)] for row in down.values],
        f"The {metric.label}, with 95% intervals in brackets. The columns are {across.name}.",
    )


def _top_effect(effects: list["Effect"], metric: "Metric") -> str:
    from ..lab.experiments.sweep import most_important

    if not (clear := [effect for effect in effects if effect.is_clear]):
        return f"No number clearly moves the {metric.label}; try a larger --nudge or -n."
    top, *others = clear[:3]
    size = f"{shift(top.change.value, metric.is_percent)}{points(metric.is_percent)}"
    move = f"from {number(top.low)} to {number(top.high)}, it moves the {metric.label} by {size}."
    if top is most_important(effects):
        return f"{top.key} matters most: {move}" + (f" Also: {listed([one.key for one in others])}." if others else "")
    close = [effect.key for effect in effects if effect is not top and not top.outweighs(effect)]
    return f"{top.key} matters: {move} It is not shown to matter more than {listed(close, 2)}."


def _ranked(ranking: "Ranking", metric: "Metric") -> Findings:
    percent, effects = metric.is_percent, ranking.effects
    rows = [
        [
            Cell(effect.key, "good" if effect.is_clear else "plain"),
            Cell(number(effect.low), replay=effect.replays[0]),
            *linked(
                effect.replays[1],
                number(effect.high),
                shift(effect.change.value, percent),
                shifts(effect.change.interval, percent),
            ),
        ]
        for effect in effects
    ]
    dots = [
        LabeledEstimate(one.key, *one.change, BLUE if one.is_clear else GRAY, one.replays[1])
        for one in effects[:_MOST_PLOTTED]
    ]
    title = f"Change in the {metric.label}"
    caption = f"{title}{points(percent) and ', in points'}. The intervals all hold at once; those in color exclude 0."
    return Findings(
        title="",
        answer=_top_effect(effects, metric),
        fields={
            "effects": [
                {**one._asdict(), "change": one.change.value, "interval": one.change.interval} for one in effects
            ],
            "left_out": ranking.left_out,
        },
        tables=[ResultTable("Ranking", ["Key", ">From", ">To", ">Change", ">95% interval"], rows, caption)],
        notes=[f"Left out, as they are 0 or cannot move: {listed(ranking.left_out)}."] if ranking.left_out else [],
        plots=[estimates_plot(title, dots, mark=0, form="{:+z.0%}" if percent else "{:+z,.1f}")] if dots else [],
    )
