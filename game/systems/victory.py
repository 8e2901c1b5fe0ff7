"""A team is out when its castles have fallen or, if it never had one, with its last unit. The last one left wins."""

from typing import TYPE_CHECKING, NamedTuple, NewType

import numpy as np

from ...engine.ecs import Clock, Rows, helper, kernel
from ..model.frame import Event, EventKind, Outcome
from ..model.quantities import SIDES
from .components import NOBODY, Identity, Team
from .domination import Domination
from .production import Market, Production, price
from .projectiles import Flight
from .system import System, Trait
from .weapons import Weapon

if TYPE_CHECKING:
    from ..match.world_setup import Battlefield


LastTick = NewType("LastTick", int)


class Vital(Trait, key="vital"):
    pass


class ActivityColumns(NamedTuple):
    identity: Rows[Identity]
    makers: Rows[Production]
    weapons: Rows[Weapon]
    flights: Rows[Flight]
    market: Market


@kernel
def judge(teams: Rows[Team], vitals: Rows[Vital], prospects: ActivityColumns, clock: Clock, last: LastTick) -> bool:
    """Whether a team may be out, or the match over."""
    units, all_stand = _count(teams, vitals, prospects.identity), True
    for number in range(1, len(teams)):
        teams[number].unit_ticks += teams[number].army
        all_stand &= not is_beaten(teams[number])
    return not all_stand or clock.tick >= last or (units == 0 and not _can_anyone_act(prospects))


@kernel
def count_teams(teams: Rows[Team], vitals: Rows[Vital], prospects: ActivityColumns) -> bool:
    """Count what each team has, and say whether anything can still happen."""
    return _count(teams, vitals, prospects.identity) > 0 or _can_anyone_act(prospects)


@helper
def _count(teams: Rows[Team], vitals: Rows[Vital], identity: Rows[Identity]) -> int:
    """Each team's units and castles. It returns the units of all."""
    for team in range(len(teams)):
        teams[team].army = teams[team].castles = 0
    for i in range(len(identity)):
        teams[identity[i].team].army += identity[i].is_unit
        if vitals[i].present:
            teams[identity[i].team].castles += 1
    units = 0
    for number in range(1, len(teams)):
        teams[number].had_castle |= teams[number].castles > 0
        units += teams[number].army
    return units


@helper
def is_beaten(team: Team) -> bool:
    return team.alive and (team.castles if team.had_castle else team.army) == 0


@helper
def _can_anyone_act(prospects: ActivityColumns) -> bool:
    """With no unit on the field: whether a shot is still to land, or a unit still to come."""
    for i in range(len(prospects.flights)):
        if prospects.flights[i].present:
            return True
    market = prospects.market
    for i in range(len(prospects.identity)):
        owner = prospects.identity[i].team
        if prospects.weapons[i].attacking or prospects.makers[i].busy:
            return True
        if prospects.makers[i].present and owner != NOBODY and market.limit.army_limit > 0:
            team = market.teams[owner]
            for kind in range(len(market.prices) // SIDES):
                if price(market, kind, owner) > 0 and (team.income > 0 or team.gold >= price(market, kind, owner)):
                    return True
    return False


class Judge(System):
    traits = (Vital,)
    kernels = (judge,)
    called = (count_teams,)

    def __init__(self, world: "Battlefield") -> None:
        super().__init__(world)
        world.provide(Outcome, None, saved=True)

    def adopt_rules(self) -> None:
        self.world.provide(LastTick, self.world.ticks_in(self.world.rules.rules.time_limit) - 1)

    def attend(self, count: int) -> None:
        world, outcome = self.world, self._judge()
        if outcome is None and world.tick >= world[LastTick]:
            outcome = Outcome(None, "time_limit")
        if outcome:
            world.provide(Outcome, outcome)

    def _judge(self) -> Outcome | None:
        teams = {number: self.world.view(Team, number) for number in range(1, self.world.team_count + 1)}
        beaten = [number for number, team in teams.items() if is_beaten(team)]
        if not beaten:
            return None if self.world.call(count_teams) else Outcome(None, "stalemate")
        for number in beaten:
            teams[number].alive = teams[number].ordering = False
            self._clear_away(number)
        self.world.call(count_teams)
        standing = [number for number, team in teams.items() if team.alive]
        reason = "castle" if any(teams[number].had_castle for number in beaten) else "army"
        return Outcome(standing[0] if standing else None, reason) if len(standing) < 2 else None

    def _clear_away(self, team: int) -> None:
        """A beaten team's mines go free, and all else of it leaves the field."""
        world = self.world
        world.emit(Event(world.tick + 1, EventKind.DEFEATED, team))
        owners = world[Identity]["team"]
        owners[(owners == team) & world[Domination]["present"]] = NOBODY
        world.delete(Identity, np.flatnonzero(owners == team).tolist())
        world.delete(Flight, np.flatnonzero(world[Flight]["team"] == team).tolist())
        world.view(Team, team).income = 0
