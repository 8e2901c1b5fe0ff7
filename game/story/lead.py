"""Who is winning, and why."""

from statistics import fmean
from typing import NamedTuple

from ...engine.words import brief, counted
from ..match.stage import Stage
from ..model.frame import Frame, Standing
from ..model.prices import value_of
from ..model.rules import GameRules, once_per_rulebook
from .sides import doing, names_of, side_standings, sides_in
from .stakes import Stakes, stakes_of


class Lead(NamedTuple):
    shares: list[float]  # each side's part of what all are worth, or have scored
    top_two: list[list[int]]  # the teams of the first side, and of the second
    reasons: list[str]  # what the first has over the second, largest first; none while it is too close to say
    stakes: Stakes

    @property
    def team(self) -> int:
        """The first team of the side that leads, or 0."""
        return self.top_two[0][0] if self.reasons else 0


def current_lead(stage: Stage, frame: Frame) -> Lead:
    stakes, sides, standings = stakes_of(stage), sides_in(stage), side_standings(stage, frame)
    worth = _scores(standings, stakes.score) if stakes.score else [_worth(stage, one) for one in standings]
    first, second = sorted(range(len(worth)), key=lambda side: (not standings[side].alive, -worth[side]))[:2]
    own, other = standings[first], standings[second]
    if stakes.score:
        ours, theirs = (standing.resources.get(stakes.score, 0) for standing in (own, other))
        reasons = [f"{round(ours, 2):,.10g} to {round(theirs, 2):,.10g}"] * (round(ours, 2) > round(theirs, 2))
    else:
        is_clear = worth[second] < worth[first] * (1 - stage.rules.viewer.story.lead.even_within)
        reasons = _reasons(stage, own, other) if is_clear else []
    return Lead([part / (sum(worth) or 1) for part in worth], [sides[first], sides[second]], reasons, stakes)


def lead_words(stage: Stage, lead: Lead, is_new: bool = False) -> str:
    """Such as "Blue leads", or if it `is_new`, "Blue takes the lead". Its reasons may follow."""
    first, second = lead.top_two
    if not lead.team:
        rivals = f"{names_of(stage, sorted(first + second))} are even"
        if len(first + second) > 2:
            rivals = f"{doing(stage, min(first, second), 'is', 'are')} even with {names_of(stage, max(first, second))}"
        return rivals + (lead.stakes.qualifier or " in strength")
    if lead.stakes.by_trigger and not lead.stakes.score:
        return f"{doing(stage, first, 'is', 'are')} {'now ' * is_new}strongest"
    verbs = ("takes the lead", "take the lead") if is_new else ("leads", "lead")
    return doing(stage, first, *verbs) + lead.stakes.qualifier


def _scores(standings: list[Standing], resource: str) -> list[float]:
    """They count up from the lowest, if that is below 0."""
    scores = [standing.resources.get(resource, 0) for standing in standings]
    return [(score - min(*scores, 0)) * standing.alive for score, standing in zip(scores, standings, strict=True)]


def _worth(stage: Stage, standing: Standing) -> float:
    return max(sum(_assets(stage, standing)) * _castle_factor(stage, standing), 0)


def _castle_factor(stage: Stage, standing: Standing) -> float:
    return 1 - stage.rules.viewer.story.lead.castle_weight * (1 - castle_health(standing))


def _reasons(stage: Stage, own: Standing, other: Standing) -> list[str]:
    # These add up to the gap between the two, so a leader always has reasons.
    factor, theirs = _castle_factor(stage, own), _assets(stage, other)
    gaps = [(ours - part) * factor for ours, part in zip(_assets(stage, own), theirs, strict=True)]
    gaps.append(sum(theirs) * (factor - _castle_factor(stage, other)))
    return [
        words for gap, words in sorted(zip(gaps, _comparisons(stage, own, other), strict=True), reverse=True) if gap > 0
    ]


@once_per_rulebook
def usual_cost(rules: GameRules) -> float:
    """The mean price of a unit in gold, which stands in for that of one that is not for sale."""
    return fmean([value for name in rules.units if (value := value_of(rules, name))] or [1])


def _assets(stage: Stage, standing: Standing) -> tuple[float, float, float]:
    """Army, income and savings, all in gold. Gold is worth nothing with no castle to spend it."""
    seconds = stage.rules.viewer.story.lead.income_seconds
    usual = usual_cost(stage.rules)
    army = sum((value_of(stage.rules, kind) or usual) * count for kind, count in standing.army_by_kind.items())
    return (army, standing.income * seconds, standing.gold) if standing.castle_health else (army, 0, 0)


def castle_health(standing: Standing) -> float:
    """From 0 to 1. In a match with no castles it is 1."""
    return 1 if standing.castle_health is None else standing.castle_health


def soldiers(rules: GameRules, standing: Standing) -> int:
    """Its units, less its workers."""
    return standing.army - sum(count for kind, count in standing.army_by_kind.items() if rules.units[kind].is_worker)


def _comparisons(stage: Stage, own: Standing, other: Standing) -> tuple[str, str, str, str]:
    ours, theirs = soldiers(stage.rules, own), soldiers(stage.rules, other)
    troops = "more workers" if own.army > other.army else "finer troops"
    return (
        f"{counted(ours, 'soldier')} to {theirs:,}" if ours > theirs else troops,
        f"{counted(own.mines, 'mine')} to {other.mines}" if own.mines > other.mines else "more income",
        f"{brief(own.gold)} gold to {brief(other.gold)}",
        f"castle {castle_health(own):.0%} to {castle_health(other):.0%}",
    )
