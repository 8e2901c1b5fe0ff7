"""Buying something now, for a program or for a general's plan: the checks, the payment, and the start of the work."""

import numpy as np

from ...engine.ecs import Array, World, dtype_of
from ...engine.words import listed
from ..model.prices import goods, price_of, price_text, resource_names
from ..model.rules import GameRules
from .catalog import Good, ProductLists, builders_of, good_numbers, producers
from .components import Identity
from .construction import start_construction
from .market import Holding, Market, Obstacle, Production, QueueEntry, charge_team, inventory_of, obstacle_to
from .treasury import Treasury, stock_of
from .upgrades import start_research


def purchase_fault(world: World, team: int, name: str, count: int) -> str | None:
    """Why a team cannot buy so many of a good now, or None if it can."""
    rules, market = world.get(GameRules), world.find(Market)
    world.call(inventory_of, team)
    obstacle, good = obstacle_to(market, team, good_numbers(rules)[name], count), goods(rules)[name]
    if obstacle == Obstacle.NOT_FOR_SALE:
        return f"{name} is not for sale to team {team}"
    if obstacle == Obstacle.LIMIT:
        limit = "is researched only once" if name in rules.upgrades else f"has a limit of {good.limit:,}"
        return f"{name} {limit}, and that would give team {team} more"
    if obstacle == Obstacle.REQUIREMENT:
        missing = [one for one in good.requires if not world[Holding]["owned"][good_numbers(rules)[one]]]
        return f"{name} requires {listed(missing)}, which team {team} does not have"
    builders = builders_of(rules, name)
    if builders is not None and not any(world[Holding]["owned"][good_numbers(rules)[one]] for one in builders):
        return f"team {team} has no unit that can build {name}"
    if name in producers(rules) and not len(_producer_rows(world, team, good_numbers(rules)[name])):
        return f"team {team} has no building that makes {name}"
    price, stocks = (
        {one: amount * count for one, amount in price_of(rules, name).items()},
        stocks_with_gold(world, team),
    )
    if any(amount > stocks[one] for one, amount in price.items()):
        held = price_text({one: int(stocks[one]) for one in price})
        return f"that costs {price_text(price)}, and team {team} has {held}"
    return None


def stocks_with_gold(world: World, team: int) -> dict[str, float]:
    treasury, names = world.find(Treasury), resource_names(world.get(GameRules))
    return {name: float(stock_of(treasury, team, number)) for number, name in enumerate(names)}


def purchase(world: World, team: int, name: str, count: int = 1, tile: tuple[int, int] = (0, 0)) -> None:
    """Pay for goods with no `purchase_fault`. A building goes up at `tile`; all else joins the shortest queue."""
    rules = world.get(GameRules)
    number = good_numbers(rules)[name]
    world.call(charge_team, team, number, count)
    if name in rules.buildings:
        start_construction(world, number, team, *tile)
    elif name in producers(rules):
        _enqueue(world, team, number, count)
    else:
        start_research(world, team, name)


def _producer_rows(world: World, team: int, good: int) -> Array:
    who = world[Identity]
    rows = np.flatnonzero(world[Production]["present"] & (who["team"] == team))
    return rows[world[ProductLists][world[Good]["products"][who["kind"][rows]], good]]


def _enqueue(world: World, team: int, good: int, count: int) -> None:
    """Spread them evenly over the producers, and give the odd ones to those with least to do."""
    queue, rows = world[QueueEntry][world[QueueEntry]["waiting"] > 0], _producer_rows(world, team, good)
    ids = world[Identity]["id"][rows]
    loads = world[Production]["busy"][rows] + (queue["producer_id"] == ids[:, None]) @ queue["waiting"]
    shares = count // len(rows) + (loads.argsort(kind="stable").argsort() < count % len(rows))
    added = [(team, *producer, good, share) for *producer, share in zip(rows, ids, shares, strict=True) if share]
    world.provide(QueueEntry, np.concatenate([queue, np.array(added, dtype_of(QueueEntry))], dtype=queue.dtype))
