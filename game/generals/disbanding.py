"""A general whose full army cannot strike the enemy castle disbands units, to make room for ones that can."""

import math

from ...engine.ecs import Rows, helper, kernel, seconds_since
from ..systems.components import NOBODY
from ..systems.health import Health
from ..systems.market import can_afford, has_room_for, producers_of
from .buying import Buyer, readiness_of
from .plans import GeneralColumns
from .soldier_choice import Readiness


@kernel
def disband(buyer: Buyer, columns: GeneralColumns, health: Rows[Health], team: int) -> None:
    """Give up the cheapest soldier that is of no use against the castle. Call it straight after `choose_unit`."""
    if not columns.tactics[team].disband or not _lacks_only_room(buyer, columns, team):
        return
    least, chosen = math.inf, -1
    for row in range(len(health)):
        who, member = columns.bodies.identity[row], columns.armies.members[row]
        if not (who.is_unit and who.team == team and health[row].present) or member.fighting:
            continue
        is_own = columns.armies.squads[member.squad].independent_until <= columns.armies.clock.tick
        # One with no price or no weight may be a hero, or a king whose death loses the match.
        price = buyer.producers.market.catalog.goods[who.kind].value * (buyer.weights[team, who.kind] > 0)
        if is_own and 0 < price < least and not buyer.strikers[team, who.kind]:
            least, chosen = price, row
    if chosen >= 0:
        health[chosen].current, health[chosen].attacker = 0.0, NOBODY


@helper
def _lacks_only_room(buyer: Buyer, columns: GeneralColumns, team: int) -> bool:
    """Whether it could start such a soldier now, but for the army limit, or for housing that has long been full."""
    market, tactics = buyer.producers.market, columns.tactics[team]
    has_stalled = seconds_since(columns.armies.clock, columns.plans[team].recruited) >= tactics.all_in_after
    for kind in range(buyer.strikers.shape[1] if market.rule.army_limit > 0 else 0):
        if not buyer.strikers[team, kind] or has_room_for(market, kind) or producers_of(market, kind)[1] == 0:
            continue
        readiness = readiness_of(buyer, team, kind)
        could_be_housed = market.catalog.goods[kind].population <= market.inventory.occupancy.housing
        if readiness == Readiness.CAN_START or (readiness == Readiness.NO_HOUSING and has_stalled and could_be_housed):
            if can_afford(market, team, kind, buyer.savings[team]):
                return True
    return False
