"""What a team has and has ordered, and so what it may buy now."""

import math
from enum import IntEnum
from typing import Annotated, NamedTuple, NewType

from ...engine.ecs import Array, Record, Rows, Trait, helper, kernel
from .catalog import NO_LIMIT, Catalog
from .components import Construction, Identity
from .good_rules import ArmyLimitRule, HousingRule
from .tallies import Spent
from .treasury import Treasury, pay_price, stock_of

ForSale = NewType("ForSale", Array)
"""[team, good]: whether it has a price, and the team's faction and handicap allow it."""
NeedsHousing = NewType("NeedsHousing", int)
UpgradeStates = NewType("UpgradeStates", Array)
"""[team, upgrade]: an `UpgradeState`."""


class UpgradeState(IntEnum):
    NONE = 0
    UNDER_WAY = 1  # with no producer
    DONE = 2


class Obstacle(IntEnum):
    """Why a team cannot buy something now, apart from the price."""

    NONE = 0
    NOT_FOR_SALE = 1
    LIMIT = 2
    REQUIREMENT = 3


class Production(Trait):
    busy: Annotated[bool, "Whether it is making something."]
    kind: Annotated[int, "The kind that it is making. Upgrades are numbered on from the last kind."]
    remaining: Annotated[float, "Seconds of work until that is ready."]
    exit_x: Annotated[float, "Where the last unit appeared."]
    exit_y: Annotated[float, "Where the last unit appeared."]


class Housing(Trait):
    pass


class QueueEntry(Record):
    """Goods that are paid for, and wait for their producer. If that is gone, any other that can makes them."""

    team: int
    producer_row: int
    producer_id: int
    good: int
    waiting: int


class Holding(Record):
    """One team's of one good."""

    owned: int
    coming: int  # waiting, being made or being built


class ProducerCount(Record):
    """One team's with one list of products."""

    standing: int
    idle: int


class Occupancy(Record):
    units: int  # with those that are being made
    population: float  # likewise
    housing: float


class Inventory(NamedTuple):
    """Scratch space, which `take_inventory` fills in for one team."""

    holdings: Rows[Holding]
    producers: Rows[ProducerCount]
    occupancy: Occupancy


class Market(NamedTuple):
    catalog: Catalog
    for_sale: ForSale
    treasury: Treasury
    spent: Spent
    inventory: Inventory
    identity: Rows[Identity]
    makers: Rows[Production]
    unfinished: Rows[Construction]
    houses: Rows[Housing]
    housing: Rows[HousingRule]
    queue: Rows[QueueEntry]
    upgrades: UpgradeStates
    rule: ArmyLimitRule
    needs_housing: NeedsHousing


@kernel
def inventory_of(market: Market, team: int) -> None:
    """Fill in the `Inventory` for Python."""
    take_inventory(market, team)


@kernel
def charge_team(market: Market, team: int, good: int, count: int) -> None:
    """`charge`, for Python."""
    charge(market, team, good, count)


@helper
def take_inventory(market: Market, team: int) -> None:
    (holdings, producers, occupancy), goods = market.inventory, market.catalog.goods
    for good in range(len(holdings)):
        holdings[good].owned = holdings[good].coming = 0
    for number in range(len(producers)):
        producers[number].standing = producers[number].idle = 0
    occupancy.units, occupancy.population, occupancy.housing = 0, 0.0, 0.0 if market.needs_housing else math.inf
    for i in range(len(market.identity)):
        who, maker = market.identity[i], market.makers[i]
        if who.team != team or not who.present:
            continue
        if market.unfinished[i].present:
            holdings[who.kind].coming += 1
            continue
        holdings[who.kind].owned += 1
        _occupy(market, who.kind)
        if market.houses[i].present:
            occupancy.housing += market.housing[market.houses[i].rule].housing or 0.0
        if maker.present:
            producers[goods[who.kind].products].standing += 1
            producers[goods[who.kind].products].idle += not maker.busy
        if maker.busy:
            holdings[maker.kind].coming += 1
            _occupy(market, maker.kind)
    for number in range(len(market.queue)):
        holdings[market.queue[number].good].coming += market.queue[number].waiting * (market.queue[number].team == team)
    for upgrade in range(market.upgrades.shape[1]):
        holding = holdings[len(holdings) - market.upgrades.shape[1] + upgrade]
        holding.owned += market.upgrades[team, upgrade] == UpgradeState.DONE
        holding.coming += market.upgrades[team, upgrade] == UpgradeState.UNDER_WAY


@helper
def _occupy(market: Market, good: int) -> None:
    market.inventory.occupancy.units += market.catalog.goods[good].is_unit
    market.inventory.occupancy.population += market.catalog.goods[good].population


@helper
def obstacle_to(market: Market, team: int, number: int, count: int) -> int:
    """This and the helpers below need the team's inventory."""
    good, holdings = market.catalog.goods[number], market.inventory.holdings
    if not market.for_sale[team, number]:
        return Obstacle.NOT_FOR_SALE.value
    if good.limit != NO_LIMIT and holdings[number].owned + holdings[number].coming + count > good.limit:
        return Obstacle.LIMIT.value
    for position in range(good.first_requirement, good.first_requirement + good.requirements):
        if holdings[market.catalog.requirements[position]].owned == 0:
            return Obstacle.REQUIREMENT.value
    return Obstacle.NONE.value


@helper
def has_housing_for(market: Market, number: int) -> bool:
    population, occupancy = market.catalog.goods[number].population, market.inventory.occupancy
    return population == 0 or occupancy.population + population <= occupancy.housing


@helper
def has_room_for(market: Market, number: int) -> bool:
    """Whether the army limit and the housing let a producer start on a good."""
    is_full = market.catalog.goods[number].is_unit and market.inventory.occupancy.units >= market.rule.army_limit
    return not is_full and has_housing_for(market, number)


@helper
def producers_of(market: Market, good: int) -> tuple[int, int]:
    """How many of the team's can make it, and how many of those are idle."""
    standing, idle = 0, 0
    for number in range(len(market.inventory.producers)):
        if market.catalog.lists[number, good]:
            standing += market.inventory.producers[number].standing
            idle += market.inventory.producers[number].idle
    return standing, idle


@helper
def can_afford(market: Market, team: int, good: int, kept: Array) -> bool:
    """Whether it can pay the price, and still have `kept` of each resource that is part of that."""
    for resource in range(len(kept)):
        price = market.catalog.prices[good, resource]
        if price > 0 and stock_of(market.treasury, team, resource) - kept[resource] < price:
            return False
    return True


@helper
def charge(market: Market, team: int, good: int, count: int) -> None:
    """A count under 0 is a refund."""
    pay_price(market.treasury, team, market.catalog.prices[good], count)
    market.spent[team, good] += market.catalog.goods[good].value * count
