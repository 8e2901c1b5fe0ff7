"""Letting the generals of whole-match goals adapt to the rules, as players would."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ....engine.errors import InputError
from ....game import MatchSpec, Rulebook
from ..experiments.bans import is_anything_bought
from ..experiments.entrants import are_two_equal
from ..metagame.adaptation import Adaptation, adapt
from ..metagame.strategies import Strategy, strategy_matchup
from ..run.runner import Runner
from .goals import MOST_MATCHES, Goal
from .pairings import Pairing, pairings_of

_SEED_OFFSET = 10 * MOST_MATCHES  # past the seeds of any verification that starts near the same seed


class GoalAdaptation(NamedTuple):
    goal: Goal
    found: Adaptation


def adapt_generals(
    rules: Rulebook, goals: Sequence[Goal], seed: int, runner: Runner, tell: Callable[[str], object] = lambda _: None
) -> list[GoalAdaptation]:
    """Each general, for each faction that it leads, answers those that it meets. Goals share what searches they can."""
    searches, adaptations = dict[object, Adaptation](), list[GoalAdaptation]()
    for goal in (goal for goal in goals if goal.adapts):
        pairings = pairings_of(goal, rules, seed)
        if not is_anything_bought(pairings[0].matchup.rules, pairings[0].matchup.first):
            continue
        first = _two_sides(pairings[0], seed + _SEED_OFFSET)
        for player, rivals in _rivals(pairings).items():
            if (key := (repr(first), player, *rivals)) not in searches:
                _check_playable(goal, rules, first, player, rivals[0])
                tell(f"Adapting {player}")
                searches[key] = adapt(rules, first, player, rivals, runner)
            adaptations.append(GoalAdaptation(goal, searches[key]))
    return adaptations


def changes_for(goal: Goal, adaptations: Sequence[GoalAdaptation]) -> dict[Strategy, Strategy]:
    return {found.before: found.after for owner, found in adaptations if owner is goal and found.is_changed}


def _rivals(pairings: Sequence[Pairing]) -> dict[Strategy, list[Strategy]]:
    rivals: dict[Strategy, dict[Strategy, None]] = {}
    for player, rival in (pair for pairing in pairings for pair in _meetings(pairing)):
        rivals.setdefault(player, {})[rival] = None
    return {player: list(met) for player, met in rivals.items()}


def _meetings(pairing: Pairing) -> Iterator[tuple[Strategy, Strategy]]:
    sides = [(pairing.matchup.seating.side_of(team), one) for team, one in enumerate(pairing.players, 1)]
    return ((one, other) for side, one in sides for far_side, other in sides if side != far_side)


def _two_sides(pairing: Pairing, seed: int) -> MatchSpec:
    """The goal's match, between its two alliances if they are of one size, and otherwise one against one."""
    goal, alliances = pairing.goal, pairing.matchup.first.lineup(pairing.matchup.rules).alliances
    level = list(dict.fromkeys(goal.difficulty or ()))
    first = MatchSpec(goal.scenario, seed, goal.map, units=goal.units, difficulty=level if len(level) == 1 else None)
    return replace(first, factions=[None], alliances=alliances if are_two_equal(alliances) else [])


def _check_playable(goal: Goal, rules: Rulebook, first: MatchSpec, player: Strategy, rival: Strategy) -> None:
    try:
        strategy_matchup(rules, first, player, rival)
    except InputError as error:
        raise InputError(
            f"the generals of {goal.title} adapt between two sides, but {error}; give that goal `adapt = false`"
        ) from None
