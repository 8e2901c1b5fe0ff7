"""A team is out when its castles have fallen or, if it never had one, with its last unit. The last one left wins.

Allies win together. A trigger can also make a team win or lose, and keep it in while it has units to come. A general
can resign, which puts only its own team out.
"""

from typing import NamedTuple, NewType

import numpy as np
from pydantic import Field

from ...engine.ecs import Clock, Record, Rows, System, Trait, World, blank, helper, kernel
from ...engine.rules import Faults, Rule
from ..model.frame import RESIGNED, Event, EventKind, Outcome, WorkerJob
from ..model.kinds import KindRule
from ..model.lineup import Lineup
from ..model.quantities import SIDES
from ..model.rules import GameRules
from .components import NOBODY, Alliances, Construction, Identity, Team, Worker
from .domination import Domination
from .market import Market, Production
from .plugin import Plugin
from .projectiles import Flight
from .status_rules import ending_rows
from .treasury import net_income, stock_of
from .weapons import Weapon
from .worker_rules import WorkerKinds

plugin = Plugin()


LastTick = NewType("LastTick", int)


class VitalRule(Rule):
    vital: bool = Field(
        default=False, description="Makes it a castle: a team that had any is out when all have fallen."
    )


@plugin.trait("vital", VitalRule)
class Vital(Trait):
    pass


@plugin.check
def needs_health(rules: GameRules, kind: KindRule) -> Faults:
    if kind.vital and kind.health is None:
        yield ("vital",), "can never fall without health; add health = N"


class Prospects(Record):
    """What triggers and its general have decided for a team in this tick, and what triggers may still do for it."""

    wins: int  # the number in `ending_rows` of the row that has it win, or 0
    loses: int
    resigns: bool
    has_resigned: bool
    awaits_units: bool
    awaits_change: bool  # units, gold or an end to the match


class ActivityColumns(NamedTuple):
    prospects: Rows[Prospects]
    identity: Rows[Identity]
    unfinished: Rows[Construction]
    workers: Rows[Worker]
    worker_kinds: WorkerKinds
    makers: Rows[Production]
    vitals: Rows[Vital]
    weapons: Rows[Weapon]
    flights: Rows[Flight]
    market: Market


@kernel
def judge(teams: Rows[Team], vitals: Rows[Vital], activity: ActivityColumns, clock: Clock, last: LastTick) -> bool:
    """Count what each team has, and say whether a team may be out or the match over."""
    _count(teams, vitals, activity.identity)
    all_stand = True
    for number in range(1, len(teams)):
        teams[number].unit_ticks += teams[number].army
        prospects = activity.prospects[number]
        all_stand &= not (
            is_beaten(teams[number], prospects) or prospects.wins + prospects.loses + prospects.resigns > 0
        )
    return not all_stand or clock.tick >= last or not _can_anyone_act(activity)


@kernel
def count_teams(teams: Rows[Team], vitals: Rows[Vital], activity: ActivityColumns) -> bool:
    """Count what each team has, and say whether anything can still happen."""
    _count(teams, vitals, activity.identity)
    return _can_anyone_act(activity)


@helper
def _count(teams: Rows[Team], vitals: Rows[Vital], identity: Rows[Identity]) -> None:
    """Each team's units and castles."""
    for team in range(len(teams)):
        teams[team].army = teams[team].castles = 0
    for i in range(len(identity)):
        teams[identity[i].team].army += identity[i].is_unit
        if vitals[i].present:
            teams[identity[i].team].castles += 1
    for number in range(1, len(teams)):
        teams[number].had_castle |= teams[number].castles > 0


@helper
def is_beaten(team: Team, prospects: Prospects) -> bool:
    return team.alive and (team.castles == 0 if team.had_castle else team.army == 0 and not prospects.awaits_units)


@helper
def _can_anyone_act(activity: ActivityColumns) -> bool:
    """Whether a team has a unit that is no worker, a shot to land, or such a unit, a building or a trigger to come."""
    with_workers = with_work = 0  # a bit for each team
    for i in range(len(activity.identity)):
        who, worker = activity.identity[i], activity.workers[i]
        if who.is_unit and who.team != NOBODY:
            if not worker.is_on_duty or worker.job == WorkerJob.BUILD:
                return True
            with_workers |= 1 << who.team
            with_work |= (0 if worker.is_idle else 1) << who.team
    for number in range(len(activity.market.treasury.teams)):
        if activity.market.treasury.teams[number].alive and activity.prospects[number].awaits_change:
            return True
    for i in range(len(activity.flights)):
        if activity.flights[i].present:
            return True
    market = activity.market
    for i in range(len(activity.identity)):
        owner, site = activity.identity[i].team, activity.unfinished[i]
        if activity.weapons[i].attacking or activity.makers[i].busy or (site.present and not site.needs_builders):
            return True
        if (activity.makers[i].present or activity.vitals[i].present) and market.rule.army_limit > 0:
            if _can_ever_buy(activity, i, with_workers >> owner & 1 == 1, with_work >> owner & 1 == 1):
                return True
    return False


@helper
def _can_ever_buy(activity: ActivityColumns, row: int, has_workers: bool, has_work: bool) -> bool:
    """Whether a castle or producer offers more than workers, and its team can pay or may come to by their work."""
    market, team, has_offer, may_earn = activity.market, activity.identity[row].team, False, has_work
    for good in range(len(activity.worker_kinds)):
        if market.for_sale[team, good] and (activity.makers[row].present or not market.catalog.goods[good].is_unit):
            if activity.worker_kinds[good]:
                may_earn |= not has_workers and _can_ever_afford(market, team, good)
            elif _can_ever_afford(market, team, good):
                return True
            else:
                has_offer = True
    return has_offer and may_earn


@helper
def _can_ever_afford(market: Market, team: int, good: int) -> bool:
    for resource in range(market.catalog.prices.shape[1]):
        is_short = stock_of(market.treasury, team, resource) < market.catalog.prices[good, resource]
        if is_short and net_income(market.treasury, team, resource) <= 0:
            return False
    return True


@plugin.processor()
class Judge(System):
    kernels = (judge,)
    called = (count_teams,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.provide(Outcome, None, saved=True)
        world.provide(Prospects, blank(Prospects, SIDES), saved=True)

    def adopt_rules(self, rules: GameRules) -> None:
        self.world.provide(LastTick, self.world.ticks_in(rules.rules.time_limit) - 1)

    def run_python(self, count: int) -> None:
        world, outcome = self.world, self._judge()
        if outcome is None and world.tick >= world[LastTick]:
            outcome = Outcome(None, "time_limit")
        if outcome:
            world.provide(Outcome, outcome)

    def _judge(self) -> Outcome | None:
        teams = {number: self.world.view(Team, number) for number in range(1, self.world.get(Lineup).teams + 1)}
        prospects, alive = self.world[Prospects], [number for number, team in teams.items() if team.alive]
        losers = [number for number in alive if prospects[number].loses]
        winners = [number for number in alive if prospects[number].wins and number not in losers]
        endings = [prospects[n].wins for n in winners] + [prospects[n].loses for n in losers]
        row = list(ending_rows(self.world.get(GameRules)))[endings[0] - 1] if endings else None
        prospects["wins"] = prospects["loses"] = 0
        beaten = [n for n in alive if n not in winners and (n in losers or is_beaten(teams[n], prospects[n]))]
        resigning = [n for n in alive if prospects[n].resigns and n not in winners and n not in beaten]
        prospects["resigns"], prospects["has_resigned"][resigning] = False, True
        beaten = sorted(beaten + resigning)
        if not beaten and not winners:
            return None if self.world.call(count_teams) else Outcome(None, "stalemate")
        # A draw is shared by the teams that are left, so only those that won together stay.
        alliances = self.world[Alliances].tolist()
        winning = {alliances[number] for number in winners}
        for number in [n for n in alive if alliances[n] not in winning or n in beaten] if len(winning) > 1 else beaten:
            teams[number].alive = teams[number].ordering = False
            self._clear_away(number)
        self.world.call(count_teams)
        leaders = winners or [number for number, team in teams.items() if team.alive]
        reason = "castle" if any(teams[number].had_castle for number in beaten) else "army"
        reason = "trigger" if winners or losers else RESIGNED if resigning else reason
        if len({alliances[number] for number in leaders}) != 1:
            return Outcome(None, reason, trigger=row) if winners or not leaders else None
        allies = (number for number in teams if number != leaders[0] and alliances[number] == alliances[leaders[0]])
        return Outcome(leaders[0], reason, tuple(allies), row)

    def _clear_away(self, team: int) -> None:
        """A beaten team's mines go free, and all else of it leaves the field."""
        world = self.world
        world.emit(
            Event(world.tick + 1, EventKind.DEFEATED, team, text=RESIGNED * bool(world[Prospects][team].has_resigned))
        )
        owners = world[Identity]["team"]
        owners[(owners == team) & world[Domination]["present"]] = NOBODY
        world.delete(Identity, np.flatnonzero(owners == team).tolist())
        world.delete(Flight, np.flatnonzero(world[Flight]["team"] == team).tolist())
        world.view(Team, team).income = 0
