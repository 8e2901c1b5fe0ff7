"""Who is winning, and why."""

from statistics import fmean
from typing import NamedTuple

from ...engine.words import brief, counted
from ..match.stage import Stage
from ..model.frame import Frame, Standing
from ..rules.rulebook import Rulebook


class Lead(NamedTuple):
    shares: list[float]  # each team's part of what all are worth, team 1 first
    team: int  # 0 while it is too close to say
    reasons: list[str]  # what the first team has over the second, largest first
    top_two: tuple[int, int]


def current_lead(stage: Stage, frame: Frame) -> Lead:
    rule = stage.rules.viewer.story.lead
    assets = [_assets(stage, standing) for standing in frame.teams]
    castle_factors = [1 - rule.castle_weight * (1 - castle_health(standing)) for standing in frame.teams]
    worth = [max(sum(parts) * kept, 0) for parts, kept in zip(assets, castle_factors, strict=True)]
    first, second = sorted(range(len(worth)), key=lambda team: -worth[team])[:2]
    shares = [part / (sum(worth) or 1) for part in worth]
    if worth[second] >= worth[first] * (1 - rule.even_within):
        return Lead(shares, 0, [], (first + 1, second + 1))
    # These add up to the gap between the two, so a leader always has reasons.
    gaps = [(own - other) * castle_factors[first] for own, other in zip(assets[first], assets[second], strict=True)]
    gaps.append(sum(assets[second]) * (castle_factors[first] - castle_factors[second]))
    reasons = sorted(zip(gaps, _comparisons(frame.teams[first], frame.teams[second]), strict=True), reverse=True)
    return Lead(shares, first + 1, [words for gap, words in reasons if gap > 0], (first + 1, second + 1))


def usual_cost(rules: Rulebook) -> float:
    """The mean cost of a unit, which stands in for that of one that is not for sale."""
    return fmean([unit.cost for unit in rules.units.values() if unit.cost] or [1])


def _assets(stage: Stage, standing: Standing) -> tuple[float, float, float]:
    """Army, income and savings, all in gold. Gold is worth nothing with no castle to spend it."""
    units, seconds = stage.rules.units, stage.rules.viewer.story.lead.income_seconds
    usual = usual_cost(stage.rules)
    army = sum((units[kind].cost or usual) * count for kind, count in standing.army_by_kind.items())
    return (army, standing.income * seconds, standing.gold) if standing.castle_health else (army, 0, 0)


def castle_health(standing: Standing) -> float:
    """From 0 to 1. In a match with no castles it is 1."""
    return 1 if standing.castle_health is None else standing.castle_health


def _comparisons(own: Standing, other: Standing) -> tuple[str, str, str, str]:
    return (
        f"{counted(own.army, 'soldier')} to {other.army:,}" if own.army > other.army else "finer troops",
        f"{counted(own.mines, 'mine')} to {other.mines}" if own.mines > other.mines else "more income",
        f"{brief(own.gold)} gold to {brief(other.gold)}",
        f"castle {castle_health(own):.0%} to {castle_health(other):.0%}",
    )
