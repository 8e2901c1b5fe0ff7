"""What belongs to an entrant, and so changes sides with it, and what stays with a side.

A general moves with its faction, its handicap and its allies, and with its army if that came from `--army` or the
scenario has `armies_move`. Other armies, and works, are laid out for a side, as its castle is.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ....engine.errors import InputError
from ....engine.words import listed
from ....game import MatchSpec, Rulebook
from ....game.rules.lineup import alliances_text

_NO_HANDICAP = "normal"


def with_entrants(rules: Rulebook, spec: MatchSpec) -> MatchSpec:
    """The same match, with all that the scenario gives its entrants written out, so that it can change sides."""
    lineup = spec.lineup(rules)
    if len(set(lineup.difficulty)) > 1:
        spec = replace(spec, difficulty=lineup.difficulty)
    if len(set(lineup.factions)) > 1 or spec.factions:
        spec = replace(spec, factions=lineup.factions)
    if lineup.alliances:
        spec = replace(spec, alliances=lineup.alliances)
    armies = [Counter[str]() for _ in lineup.generals]
    for army in lineup.armies:
        armies[army.team - 1].update(army.counts)
    armies_move = rules.for_scenario(spec.scenario).scenarios[spec.scenario].armies_move
    if spec.armies or (armies_move and any(army != armies[0] for army in armies)):
        # The order of an army's kinds can change a match, so equal armies are all written as the first of them is.
        nobody = dict.fromkeys(lineup.armies[0].counts, 0)
        spec = replace(spec, units=None, armies=[dict(+armies[armies.index(army)]) or nobody for army in armies])
    return replace(spec, generals=lineup.generals)


def with_equal_sides(rules: Rulebook, spec: MatchSpec) -> tuple[MatchSpec, list[str]]:
    """For entrants that the scenario does not know, such as two units. The notes say what was taken from its sides."""
    lineup, notes = spec.lineup(rules), []
    teams, scenario = len(lineup.generals), spec.scenario
    if len(set(lineup.difficulty)) > 1:
        level = _NO_HANDICAP if _NO_HANDICAP in rules.for_scenario(scenario).difficulties else lineup.difficulty[0]
        spec = replace(spec, difficulty=[level] * teams)
        notes.append(f"The unequal handicaps of {scenario} belong to no entrant here, so both sides play at {level}.")
    if len(set(lineup.factions)) > 1:
        spec = replace(spec, factions=lineup.factions[:1] * teams)
        both = f"are {lineup.factions[0]}" if lineup.factions[0] else "have none"
        notes.append(f"The factions of {scenario} belong to no entrant here, so both sides {both}.")
    if spec.armies and len(set(lineup.generals)) > 1:
        spec = replace(spec, generals=lineup.generals[:1] * teams)
        notes.append(f"The generals of {scenario} belong to neither unit, so {lineup.generals[0]} leads both sides.")
    return spec, notes + side_notes(rules, spec)


def two_sides(alliances: Sequence[Sequence[int]] | None) -> list[int]:
    """Which of two rivals leads each team, from team 1, where each leads a whole alliance or a single team.

    >>> two_sides([[1, 4], [2, 3]]), two_sides(None)
    ([0, 1, 1, 0], [0, 1])
    """
    if not alliances:
        return [0, 1]
    if not are_two_equal(alliances):
        raise InputError(
            f"each of two rivals leads a whole alliance here, so {alliances_text(alliances)} will not do; name two of"
            " one size that hold every team from 1 up, such as 1+3,2+4"
        )
    with_first = next(group for group in alliances if 1 in group)
    return [int(team not in with_first) for team in range(1, 2 * len(with_first) + 1)]


def are_two_equal(alliances: Sequence[Sequence[int]]) -> bool:
    teams = sorted(team for group in alliances for team in group)
    return len(alliances) == 2 and len(alliances[0]) == len(alliances[1]) > 0 and teams == [*range(1, len(teams) + 1)]


def side_notes(rules: Rulebook, spec: MatchSpec) -> list[str]:
    """A note, if the scenario gives its sides different armies or works that do not move with the entrants."""
    lineup, scenario = spec.lineup(rules), rules.for_scenario(spec.scenario).scenarios[spec.scenario]
    teams = range(1, len(lineup.generals) + 1)
    armies = [
        [(+Counter(army.counts), army.standoff, army.charge) for army in lineup.armies if army.team == team]
        for team in teams
        if not spec.armies
    ]
    works = [
        sorted((one.kind, one.count, one.distance) for one in scenario.works.values() if team in (one.teams or teams))
        for team in teams
    ]
    differing = [
        what for what, sides in (("armies", armies), ("works", works)) if any(one != sides[0] for one in sides)
    ]
    if not differing:
        return []
    return [f"The {listed(differing)} of {spec.scenario} differ by side, and stay there as the generals change sides."]
