"""What the matches behind a finding show: when and how one side got ahead, and why matches were drawn."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean, median

import numpy as np

from ....engine.ecs import Array
from ....engine.words import clock, listed
from ....game.model.prices import value_of
from ....game.model.result import TeamResult
from ..experiments.leads import decided_at
from .checks import Check, Condition
from .trials import KeptMatch

_CLEAR = 3.5  # standard errors; many moments are looked at
_LARGE = 0.5  # of the greatest lead
_MOMENTS = 24
_GAINS = {
    "mines": "holds {:.1f} more mines",
    "income": "earns {:,.0f} more gold a second",
    "army_value": "has {:,.0f} gold more in its army",
}


def evidence_for(check: Check) -> list[str]:
    """Each is a clause. There may be none."""
    rounds = check.headline.trial.kept
    matches = [match for played in rounds for match in played]
    if check.kind == "draws":
        return list(_draw_causes([match for match in matches if match.by_entrant.winner is None]))
    found = [*_seat_differences(check, matches[0])] if check.kind == "seat" else []
    if check.kind == "snowball":
        found.append(_lengths(check, matches))
    if leads := _leads(check, rounds):
        found.append(f"{check.rivals[not is_ahead(check)]} {listed(leads)}")
    return [*found, *(_exchange(check.goods[0], matches) if len(check.goods) == 1 else ())]


def is_ahead(check: Check) -> bool:
    """Whether the first of its `rivals` is the one that does better."""
    return check.headline.is_high


def typical_match(condition: Condition) -> KeptMatch:
    """Of the matches that show the flaw most, the one of middle length."""
    matches = [match for played in condition.trial.kept for match in played]
    values = [(value, match) for match in matches if (value := condition.measure(match.by_entrant)) is not None]
    extreme = (max if condition.is_high else min)((value for value, _ in values), default=None)
    showing = [match for value, match in values if value == extreme] or matches
    return sorted(showing, key=lambda match: match.played.result.seconds)[len(showing) // 2]


def own_and_others(check: Check, match: KeptMatch) -> tuple[list[TeamResult], list[list[TeamResult]]] | None:
    """The teams of the side that the check is about, and those of each other side."""
    entrant = match.by_entrant.winner if check.kind == "snowball" else check.side
    if entrant is None:
        return None
    sides = [[match.by_entrant.teams[team - 1] for team in teams] for teams in match.played.sides]
    return sides.pop(entrant), sides


def _leads(check: Check, rounds: Sequence[list[KeptMatch]]) -> list[str]:
    """Each lead that is clear, at the first moment when it is also large. The earliest comes first.

    The moments end where a quarter of the matches have, as those that go on longer are no fair sample.
    """
    end = np.quantile([match.played.result.seconds for played in rounds for match in played], 0.25)
    moments, found = np.unique(np.linspace(0, end, _MOMENTS) // 10 * 10), []
    for key, words in _GAINS.items():
        each = [[gap for match in played if (gap := _gap(check, match, key, moments)) is not None] for played in rounds]
        gaps = np.array([np.mean(own, axis=0) for own in each if own]) * (1 if is_ahead(check) else -1)
        if len(gaps) < 2:
            continue
        means, errors = gaps.mean(axis=0), gaps.std(axis=0, ddof=1) / np.sqrt(len(gaps))
        is_clear = (means > _CLEAR * errors) & (means >= _LARGE * means.max()) & (means >= 0.05)
        if is_clear.any():
            first = int(is_clear.argmax())
            found.append((moments[first], f"{words.format(means[first])} by {clock(moments[first])}", key))
    has_mines = any(key == "mines" for *_, key in found)  # which then account for the income
    return [words for _, words, key in sorted(found) if not (key == "income" and has_mines)]


def _gap(check: Check, match: KeptMatch, key: str, moments: Array) -> Array | None:
    result = match.played.result
    if not (teams := own_and_others(check, match)) or not result.teams[0].history.get(key):
        return None
    own, *others = (np.sum([team.history[key] for team in side], axis=0) for side in (teams[0], *teams[1]))
    return np.interp(moments, result.period * np.arange(len(own)), own - np.mean(others, axis=0))


def _exchange(name: str, matches: Sequence[KeptMatch]) -> Iterator[str]:
    rules = matches[0].played.rules.for_scenario(matches[0].played.spec.scenario)
    teams = [team for match in matches for team in match.played.result.teams if team.spent.get(name)]
    if not teams:
        return
    spent = sum(team.spent[name] for team in teams)
    share = f"{name} takes {spent / sum(sum(team.spent.values()) for team in teams):.0%} of its buyers' spending"
    if name not in rules.units or rules.units[name].is_worker:
        yield share
        return
    killed = sum(value_of(rules, kind) * count for team in teams for kind, count in team.kills.get(name, {}).items())
    yield f"{share}, and kills {killed / spent:.2f} gold's worth for each gold that it costs"


def _lengths(check: Check, matches: Sequence[KeptMatch]) -> str:
    results = [match.played.result for match in matches if match.by_entrant.winner is not None]
    leads = [(decided_at(result, check.headline.trial.sides) or 0) * result.seconds for result in results]
    length = median(result.seconds for result in results)
    return f"in the median, the winner leads for good from {clock(median(leads))}, and wins at {clock(length)}"


def _draw_causes(draws: Sequence[KeptMatch]) -> Iterator[str]:
    if not draws:
        return
    results = [match.played.result for match in draws]
    rules = draws[0].played.rules.for_scenario(draws[0].played.spec.scenario)
    ((reason, count),) = Counter(result.reason for result in results).most_common(1)
    ending = {"time_limit": "run into the time limit", "stalemate": "end when no team can act"}.get(
        reason, "end with all sides out at once"
    )
    yield f"{count / len(results):.0%} of the draws {ending}, at {clock(median(one.seconds for one in results))}"
    armies = [sorted(team.units for team in result.teams)[-2:] for result in results]
    second, first = (fmean(sizes) for sizes in zip(*armies, strict=True))
    at_limit = ", at the army limit," * (first >= 0.95 * rules.rules.army_limit)
    yield f"the largest army then has {first:,.0f} units{at_limit} and the next {second:,.0f}"


def _seat_differences(check: Check, match: KeptMatch) -> Iterator[str]:
    """What the side has from the start, where that is not as for the others."""
    played, own = match.played, check.headline.trial.sides[check.side]
    levels = [played.lineup.difficulty[team - 1] for team in own]
    if len(set(played.lineup.difficulty)) > 1:
        yield f"{check.subject} plays at {listed(levels)}, of {listed(played.lineup.difficulty)}"
    rules = played.rules.line_up(played.spec.scenario, played.spec.map)[0]
    landscape = rules.landscape(played.lineup)
    castles = [(number, site.team) for number, site in enumerate(landscape.sites) if rules.buildings[site.kind].vital]
    mines = [number for number, site in enumerate(landscape.sites) if rules.buildings[site.kind].domination]
    if not castles or not mines:
        return
    travel = landscape.travel[np.ix_([number for number, _ in castles], mines)]
    is_own = np.array([team in own for _, team in castles])
    if is_own.any() and not is_own.all():
        nearer = int((travel[is_own].min(axis=0) < 0.95 * travel[~is_own].min(axis=0)).sum())
        farther = int((travel[~is_own].min(axis=0) < 0.95 * travel[is_own].min(axis=0)).sum())
        if nearer * (~is_own).sum() != farther * is_own.sum():
            yield f"of {len(mines)} mines, {nearer} are nearer to {check.subject} and {farther} to {check.rivals[1]}"
