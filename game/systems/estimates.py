"""Under fog, an alliance assumes that a rival is like itself, as far as what it has seen allows."""

from typing import NamedTuple, NewType

from ...engine.ecs import Array, Clock, Rows, helper, kernel, seconds_since, ticks_in
from ..model.quantities import SIDES
from ..model.rules import CadenceRule
from .components import are_allied
from .income import IncomeRule
from .memories import speaks_for_alliance
from .picture import Picture, estimate_of, sightings
from .vision import VisionRule

StaleIncome = NewType("StaleIncome", Array)
"""Scratch space: for each team, the income of its mines that may have changed hands since they were seen."""
ChangesHands = NewType("ChangesHands", Array)
"""For each kind, whether it is a mine."""


class EstimateColumns(NamedTuple):
    picture: Picture
    incomes: Rows[IncomeRule]
    stale: StaleIncome
    changes_hands: ChangesHands
    rule: VisionRule
    cadence: CadenceRule
    clock: Clock


@kernel
def estimate_rivals(columns: EstimateColumns) -> None:
    """Work out each rival's income, and how many units it has beside those that are remembered."""
    picture = columns.picture
    for team in range(1, len(picture.teams) if picture.vision.fog.is_due else 1):
        if speaks_for_alliance(picture.bodies, team):
            _add_up_memories(columns, team)
            _guess_the_rest(columns, team)
    picture.vision.fog.has_begun = True


@helper
def _add_up_memories(columns: EstimateColumns, team: int) -> None:
    picture = columns.picture
    for other in range(len(picture.teams)):
        estimate = estimate_of(picture, team, other)
        estimate.remembered, estimate.income, columns.stale[other] = 0, 0.0, 0.0
    for number in sightings(picture, team):
        memory = picture.memories[number]
        estimate, gold = (
            estimate_of(picture, team, memory.team),
            columns.incomes[memory.kind * SIDES + memory.team].gold,
        )
        estimate.remembered += memory.is_soldier
        estimate.income += gold
        if columns.changes_hands[memory.kind]:
            age = seconds_since(columns.clock, memory.seen)
            columns.stale[memory.team] += gold * min(age / columns.rule.memory, 1.0)


@helper
def _guess_the_rest(columns: EstimateColumns, team: int) -> None:
    picture, rule = columns.picture, columns.rule
    own_income, from_buildings, recruits = _own_averages(picture, team)
    fading = max(1 - ticks_in(columns.clock, columns.cadence.sight) * columns.clock.dt / rule.doubt, 0.0)
    for other in range(1, len(picture.teams)):
        if not are_allied(picture.bodies, team, other):
            rival, unscouted = estimate_of(picture, team, other), columns.stale.sum() - columns.stale[other]
            rival.income = max(rival.income, min(rival.income + unscouted, from_buildings))
            rival.income += max(own_income - from_buildings, 0.0)  # such as what workers gather
            pace = 1.0 if rival.income == own_income else min(rival.income / max(own_income, 1e-9), rule.most_recruits)
            rival.unseen = max(rival.unseen * fading + pace * recruits - rival.arrivals, 0.0)
            rival.unseen *= picture.teams[other].alive and (picture.vision.fog.has_begun or columns.clock.tick == 0)
    for other in range(len(picture.teams)):
        estimate_of(picture, team, other).arrivals = 0


@helper
def _own_averages(picture: Picture, team: int) -> tuple[float, float, float]:
    """Over an alliance's living teams: the income, the part of it that is in the picture, and the new soldiers."""
    teams, income, pictured, recruits = 0, 0.0, 0.0, 0
    for other in range(1, len(picture.teams)):
        if are_allied(picture.bodies, team, other) and picture.teams[other].alive:
            own = estimate_of(picture, team, other)
            teams, income = teams + 1, income + picture.teams[other].income
            pictured, recruits = pictured + own.income, recruits + own.arrivals
    return income / max(teams, 1), pictured / max(teams, 1), recruits / max(teams, 1)
