"""What a caller asks for, checked against the rules: the map, the generals, and the exact starting armies."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from ...engine.errors import InputError, check_known, unknown
from ..maps.rules import RulesWithMaps
from ..model.factions import NO_FACTION
from ..model.lineup import Army, Lineup, alliance_numbers
from ..model.quantities import MOST_TEAMS, MOST_UNITS
from ..model.scenarios import ScenarioRule

NO_ALLIANCES = "none"

_T = TypeVar("_T")


def line_up(
    rules: RulesWithMaps,
    scenario_name: str,
    map_name: str | None = None,
    generals: Sequence[str] | None = None,
    units: int | None = None,
    armies: Sequence[Mapping[str, int]] | None = None,
    difficulty: Sequence[str] | None = None,
    factions: Sequence[str | None] | None = None,
    alliances: Sequence[Sequence[int]] | None = None,
) -> Lineup:
    """What is None is left to the scenario."""
    scenario = rules.scenarios[scenario_name]
    chosen_map = map_name or scenario.map
    check_known("map", chosen_map, rules.maps)
    castles = rules.castle_teams(chosen_map) if scenario.objects else set()
    if generals is None:
        teams = len(armies) if armies else max(len(castles), 2) if map_name and castles else len(scenario.generals)
        generals = [scenario.generals[team % len(scenario.generals)] for team in range(teams)]
    if fault := generals_fault(rules, scenario, chosen_map, generals):
        raise InputError(fault)
    teams = len(generals)
    starting = _given(rules, scenario, armies, teams) if armies else _scenario_armies(rules, scenario, teams, units)
    total = sum(sum(army.counts.values()) for army in starting)
    if total > MOST_UNITS:
        raise InputError(f"{total:,} starting units are past the limit of {MOST_UNITS:,}")
    levels = _for_each_team("difficulty", difficulty, scenario.difficulty, teams)
    for level in levels:
        check_known("difficulty", level, rules.difficulties)
    stretch, allies = _stretch(rules, scenario, chosen_map, total), _alliances(scenario, alliances, teams)
    sides = _factions(rules, scenario, factions, teams)
    if not armies:
        starting = [_of_faction(rules, army, sides[army.team - 1]) for army in starting]
    return Lineup(scenario_name, chosen_map, list(generals), levels, starting, stretch, sides, allies)


def _of_faction(rules: RulesWithMaps, army: Army, faction: str | None) -> Army:
    counts: dict[str, int] = {}
    for name, count in army.counts.items():
        own = rules.given_to(faction, name)
        counts[own] = counts.get(own, 0) + count
    return replace(army, counts=counts)


def _stretch(rules: RulesWithMaps, scenario: ScenarioRule, map_name: str, units: int) -> float:
    """The factor by which each side of the map grows, so that it has room for this many units."""
    if not scenario.room_for:
        return 1.0
    own, chosen = (sum(map(len, rules.maps[name].rows)) for name in (scenario.map, map_name))
    return math.sqrt(max(units / (scenario.room_for * max(chosen / (own or 1), 1)), 1))


def _for_each_team(what: str, asked: Sequence[_T] | None, usual: Sequence[_T], teams: int) -> list[_T]:
    if asked is not None and len(asked) not in (1, teams):
        raise InputError(f"give one {what} for all, or one for each of the {teams} teams, not {len(asked)}")
    given = asked or usual
    return [given[team % len(given)] for team in range(teams)]


def _factions(
    rules: RulesWithMaps, scenario: ScenarioRule, asked: Sequence[str | None] | None, teams: int
) -> list[str | None]:
    names = _for_each_team("faction", asked, scenario.factions or [None], teams)
    for name in (name for name in names if name is not None):
        if not rules.factions and name != NO_FACTION:
            raise InputError(f"unknown faction {name!r}; these rules have no factions, so add a mod that has some")
        check_known("faction", name, [*rules.factions, NO_FACTION])
    return [name if name in rules.factions else None for name in names]


def _alliances(scenario: ScenarioRule, asked: Sequence[Sequence[int]] | None, teams: int) -> list[list[int]]:
    if asked is None:
        asked = alliances_among(scenario.alliances, teams)
    if fault := alliances_fault(asked, teams):
        raise InputError(fault)
    return sorted(sorted(map(int, group)) for group in asked if len(group) > 1)


def alliances_among(alliances: Sequence[Sequence[int]], teams: int) -> list[list[int]]:
    """What a match with fewer teams keeps of some alliances: what is left of them, if they still have an enemy."""
    return [kept for group in alliances if len(kept := [team for team in group if team <= teams]) < teams]


def sides_of(alliances: Sequence[Sequence[int]] | None, teams: int) -> list[list[int]]:
    """The teams that win or lose as one: each alliance, and each team that is in none.

    >>> sides_of([[4, 2]], 4)
    [[1], [2, 4], [3]]
    """
    numbers = alliance_numbers(alliances or (), teams)
    return [[team for team, own in enumerate(numbers) if own == side] for side in range(1, max(numbers) + 1)]


def alliances_text(alliances: Sequence[Sequence[int]]) -> str:
    """As `--alliances` takes them.

    >>> alliances_text([[1, 3], [2, 4]]), alliances_text([])
    ('1+3,2+4', 'none')
    """
    return ",".join("+".join(map(str, group)) for group in alliances if len(group) > 1) or NO_ALLIANCES


def alliances_fault(alliances: Sequence[Sequence[int]], teams: int) -> str | None:
    if not all(isinstance(group, list | tuple) for group in alliances):
        return f"alliances are lists of teams, such as [[1, 3], [2, 4]], not {alliances!r}"
    named = [team for group in alliances for team in group]
    for team in named:
        if team not in range(1, teams + 1):
            return f"an alliance names team {team!r}, but the match has teams 1 to {teams}"
        if named.count(team) > 1:
            return f"team {team} is named twice among the alliances; a team can be in only one"
    if any(len(group) == teams for group in alliances):
        return f"all {teams} teams are in one alliance, so nobody is left to fight; leave at least one out"
    return None


def generals_fault(rules: RulesWithMaps, scenario: ScenarioRule, map_name: str, generals: Sequence[str]) -> str | None:
    """Why these generals cannot play a scenario on a map, if they cannot."""
    if not 2 <= len(generals) <= MOST_TEAMS:
        return f"a match needs 2 to {MOST_TEAMS} generals, not {len(generals)}"
    for name in generals:
        if name not in rules.generals:
            return unknown("general", name, rules.generals)
    castles = rules.castle_teams(map_name)
    spawned_for = {team for row in scenario.triggers.values() if row.spawn for team in row.teams or ()}
    without_castle = [team for team in range(1, len(generals) + 1) if team not in castles | spawned_for]
    if scenario.objects and without_castle and (castles or rules.castle_teams(scenario.map)):
        advice = rules.maps[map_name].how_to_seat(without_castle[0], len(generals))
        return f"map {map_name!r} has no castle for team {without_castle[0]}; {advice}"
    return None


def _given(rules: RulesWithMaps, scenario: ScenarioRule, armies: Sequence[Mapping[str, int]], teams: int) -> list[Army]:
    if len(armies) != teams:
        raise InputError(f"there are {teams} generals, but {len(armies)} armies")
    for name, count in (entry for army in armies for entry in army.items()):
        check_known("unit", name, rules.units)
        if count < 0:
            raise InputError(f"an army cannot have {count} of {name!r}")
    model = next(iter(scenario.armies.values()), None)
    place = (model.standoff, model.charge) if model else (None, 0)
    return [Army(team, dict(counts), *place) for team, counts in enumerate(armies, 1)]


def _scenario_armies(rules: RulesWithMaps, scenario: ScenarioRule, teams: int, units: int | None) -> list[Army]:
    armies = [
        (team, army)
        for team in range(1, teams + 1)
        for army in scenario.armies.values()
        if team in (army.teams or [team])
    ]
    sizes = [army.units for _, army in armies]
    if units is not None:
        if not any(sizes):
            raise InputError("this scenario has no starting armies to resize")
        if not teams <= units <= MOST_UNITS:
            raise InputError(f"the number of units must be from {teams} to the limit of {MOST_UNITS:,}, not {units:,}")
        sizes = apportion(units, sizes)
    starting = []
    for (team, army), size in zip(armies, sizes, strict=True):
        weights = {name: weight for name, weight in army.roster.items() if name in rules.units and weight}
        # When mods have removed all of a roster, the army is made of what there is.
        weights = weights or dict.fromkeys(rules.units, 1.0)
        counts = dict(zip(weights, apportion(size, list(weights.values())), strict=True))
        starting.append(Army(team, counts, army.standoff, army.charge))
    return starting


def apportion(total: int, weights: Sequence[float]) -> list[int]:
    """Whole shares of `total`, by largest remainder.

    >>> apportion(10, [1, 1, 2])
    [3, 2, 5]
    """
    whole = math.fsum(weights)  # `sum` rounds differently from Python 3.12 on
    exact = [total * (weight / whole) for weight in weights]
    shares = [int(share) for share in exact]
    for i in sorted(range(len(exact)), key=lambda i: shares[i] - exact[i])[: total - sum(shares)]:
        shares[i] += 1
    return shares
