"""The ranges that a goal sets for one pairing, and the guards that keep draws or unfair sides from meeting them."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

from ..experiments.matchup import Matchup
from ..experiments.metrics import Metric, MetricKind, goal_metrics
from ..experiments.seating import side_name
from ..experiments.series import EntrantResults
from ..metagame.strategies import soldiers_on_offer
from .goals import EACH, Goal, Targets

_MOST_BY_SIDE = 0.6  # of the matches that the side may decide, for a result to say something of the entrants

MOSTLY_DECIDED = [0.0, 0.5]
"""The draw rate at which a margin or a score means something."""
FAIR_SIDES = [round((1 + way * _MOST_BY_SIDE) / 2, 9) for way in (-1, 1)]
"""Likewise the share of either of two sides."""


class Range(NamedTuple):
    metric: Metric
    wanted: list[float]
    guards: Literal["draws", "sides"] | None = None  # the goal does not ask for it, but these could meet it falsely


def ranges_of(goal: Goal, matchup: Matchup) -> Iterator[Range]:
    """All but `side_share`, which takes mirror matches."""
    known = goal_metrics(matchup)
    for name in Targets.model_fields:
        if name in known and (wanted := getattr(goal, name)):
            yield Range(known[name], wanted)
    yield from _draw_guards(goal, known, even=1 / len(matchup.entrants))
    if not matchup.is_mirror:
        yield from _side_guards(goal, matchup)
    for reason, wanted in goal.endings.items():
        yield Range(Metric(f"endings.{reason}", f"ended by {reason}", MetricKind.RATE, partial(_ended, reason)), wanted)
    for unit, wanted in with_each(goal.unit_share, _soldiers(matchup)).items():
        yield Range(known[f"use.{unit}"], wanted)


def side_ranges(wanted: list[float], matchup: Matchup, when: str = "", sides: Sequence[int] = ()) -> Iterator[Range]:
    """Each side's share of the wins of `sides`, which are all of them by default."""
    sides = sides or range(len(matchup.entrants))
    # Of two sides, one's share tells the other's, so a range that is even about a half needs one check.
    for side in sides[:1] if len(sides) == 2 and math.isclose(sum(wanted), 1) else sides:
        teams = matchup.seating.sides[side]
        label = f"team {teams[0]}'s share of wins" if len(teams) == 1 else f"share of wins of {side_name(teams)}"
        yield Range(Metric(f"side_share.{teams[0]}", label + when, MetricKind.RATE, partial(_won, side, sides)), wanted)


def with_each(wanted: Mapping[str, list[float]], names: Iterable[str]) -> dict[str, list[float]]:
    """The range of "*" goes to each name that has none of its own.

    >>> with_each({"*": [0, 1], "imp": [0, 0.5]}, ["ogre", "imp"])
    {'ogre': [0, 1], 'imp': [0, 0.5]}
    """
    own = {name: ends for name, ends in wanted.items() if name != EACH}
    return dict.fromkeys(names, wanted[EACH]) | own if EACH in wanted else own


def _draw_guards(goal: Goal, known: Mapping[str, Metric], even: float) -> Iterator[Range]:
    # Draws hold a win rate down. That may serve a goal of "seldom wins", but no goal of an even match.
    if goal.win_rate and goal.win_rate[1] < 1 and (goal.win_rate[0] > 0 or goal.win_rate[1] >= 0.5):
        yield Range(_without_draws(known["win_rate"]), goal.win_rate, "draws")
    # They pull a score toward even, from either side.
    if goal.score and (0 < goal.score[0] < even or even < goal.score[1] < 1):
        yield Range(_without_draws(known["score"]), goal.score, "draws")
    if (goal.margin or (goal.score and goal.score[0] <= even <= goal.score[1])) and not goal.draw_rate:
        yield Range(known["draw_rate"], MOSTLY_DECIDED, "draws")


def _side_guards(goal: Goal, matchup: Matchup) -> Iterator[Range]:
    """A side that always wins gives each rival an even share of the wins and a margin of 0, which must meet no goal."""
    even, shares = 1 / len(matchup.entrants), filter(None, [goal.win_rate, goal.score])
    peers = matchup.seating.peers(0)  # the sides that the first entrant plays on
    is_even = any(low <= even <= high or 0 < low <= high < 1 for low, high in shares)
    if (is_even or (goal.margin and goal.margin[0] <= 0 <= goal.margin[1])) and len(peers) > 1:
        most = 1 / len(peers) + _MOST_BY_SIDE * (1 - 1 / len(peers))
        for each in side_ranges(FAIR_SIDES if len(peers) == 2 else [0.0, most], matchup, sides=peers):
            yield Range(replace(each.metric, name=f"{each.metric.name}.rivals"), each.wanted, "sides")


def _without_draws(metric: Metric) -> Metric:
    def read(match: EntrantResults) -> float | None:
        return None if match.winner is None else metric.read(match)

    return Metric(f"{metric.name}.decided", f"{metric.label}, draws left out", metric.kind, read)


def _soldiers(matchup: Matchup) -> Iterator[str]:
    known = matchup.rules.for_scenario(matchup.first.scenario)
    for faction in matchup.first.lineup(matchup.rules).factions:
        yield from soldiers_on_offer(known, faction)


def _ended(reason: str, match: EntrantResults) -> float:
    return match.result.reason == reason


def _won(side: int, among: Sequence[int], match: EntrantResults) -> float | None:
    return match.side == side if match.side in among else None
