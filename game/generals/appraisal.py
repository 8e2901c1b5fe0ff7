"""What generals know of each unit, building and upgrade. A match finds it out by trials, so it holds for any mod."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from statistics import fmean
from typing import Annotated, NewType

from pydantic import Field

from ...engine.rules import Rule
from ..model.prices import GOLD, by_resource
from ..model.quantities import Factor, Share
from ..model.rules import GameRules
from ..systems.stat_variants import stat_changes

MOST_STRENGTH = 10
"""Nothing counts as more than so many times as strong as what it is tried against."""

Appraiser = NewType("Appraiser", object)
"""The function that gives the `Appraisal` for some rules. It is slow the first time, so call it only at need."""


class AppraisalRule(Rule):
    """The trials by which generals judge units, buildings and upgrades."""

    crowding: Share = Field(description="How tightly the units of a trial stand at its start: 1 is edge to edge.")
    patients: Factor = Field(
        description="The fighters for each healer or other specialist, in a trial and at least in a general's army."
    )
    band: Annotated[int, Field(ge=1, le=100)] = Field(description="The units on the cheaper side of a trial.")
    seconds: Annotated[float, Field(ge=1, le=600)] = Field(description="The longest that a trial lasts.")
    rest: Annotated[float, Field(ge=0, le=600)] = Field(
        description="Seconds that units with triggers get before a trial, and that healers get after it."
    )
    service: Annotated[float, Field(ge=1, le=600)] = Field(
        description="Seconds for which a unit or building is expected to serve, in judging what it costs to keep."
    )
    least_worth: Share = Field(
        description="A good that is worth less than this share of its price to keep is bought only by a general that "
        "names it, or that has no other soldier."
    )
    sappers: str = Field(
        description="The machine under `behaviors` with which a unit attacks a castle, if it is good only against "
        "buildings and names none of its own."
    )
    sapper_lead: Factor = Field(
        description="The `army_advantage` above which a general buys a unit that is good only against buildings."
    )
    fights: Annotated[int, Field(ge=1, le=10_000)] = Field(
        description="About how many fights there are. With more kinds for sale, each meets fewer opponents."
    )


@dataclass(frozen=True)
class Appraisal:
    """An edge runs from -1 to 1: the share that should survive a fight for equal gold, or minus the enemy's share."""

    edges: dict[str, list[float]] = field(default_factory=dict)
    """For each soldier that was tried, its edge over each of the opponents."""
    stand_ins: dict[str, int] = field(default_factory=dict)
    """For each armed unit, which of the opponents is most like it."""
    support: dict[str, float] = field(default_factory=dict)
    """For one that loses by itself, the edge that it has as a small part of an army."""
    siege: dict[str, float] = field(default_factory=dict)
    """For one that is far better against buildings than the usual soldier, an edge to match."""
    values: dict[str, float] = field(default_factory=dict)
    """For a building that fights, the price of the soldiers who are its match."""
    gains: dict[str, dict[str, float]] = field(default_factory=dict)
    """For each upgrade, the share by which it makes some of the kinds that it is for stronger."""
    payments: dict[str, dict[str, float]] = field(default_factory=dict)
    """For a kind whose triggers pay, how much of each resource in a second. What they take is negative."""
    spawns: dict[str, float] = field(default_factory=dict)
    """For a building whose triggers spawn, the worth in gold of what it makes in a second."""
    worths: dict[str, float] = field(default_factory=dict)
    """For a kind that fades, drains its team, harms its friends or loses the match, the share of its worth left."""
    shunned: list[str] = field(default_factory=list)
    """Those of them that are not worth buying."""

    def fitness(self, unit: str) -> float:
        """1 for a soldier that holds its own or was not tried, down to 0 for one that harms nothing."""
        own = self.stand_ins.get(unit) if len(self.edges.get(unit, ())) > 1 else None
        return min(2 + 2 * fmean([edge for n, edge in enumerate(self.edges.get(unit, ())) if n != own] or [0]), 1)


def strength_for(edge: float) -> float:
    """What a unit is worth for its gold, beside enemies over whom it has this edge, by Lanchester's square law."""
    left = max(math.sqrt(max(1 - edge * edge, 0)), 1 / MOST_STRENGTH)  # a mean of edges can round to past 1
    return 1 / left if edge > 0 else left


def edge_for(strength: float) -> float:
    """The inverse of that.

    >>> edge_for(1.25), edge_for(0.8), strength_for(0.6)
    (0.6, -0.6, 1.25)
    """
    weaker = 1 / strength if strength > 1 else max(strength, 0)
    return round(math.copysign(math.sqrt(1 - weaker * weaker), strength - 1), 6)


def status_rates(rules: GameRules, status: str, name: str) -> dict[str, float]:
    """What a status adds to a kind's income each second, less what it adds to its upkeep."""
    rates = defaultdict[str, float](float)
    for (table, *named), change in stat_changes([(rules.statuses[status], 1)]).items():
        sign = {"income": 1, "upkeep": -1}.get(str(table))
        if sign and (own := getattr(rules.kinds[name], str(table))):
            before = by_resource(own).get(resource := str(named[0]) if named else GOLD, 0.0)
            rates[resource] += sign * (change.of(before, 0, math.inf) - before)
    return rates
