"""The fair cost of a unit, building or upgrade: a general that must buy it scores 50% against one that may not.

A general with a free choice would not do. It stops buying what is too dear, so its score only sinks toward 50%.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import median
from typing import Any

from ....engine.errors import InputError, check_known
from ....engine.rules.layers import as_mod
from ....game import MatchSpec, Rulebook
from ....game.model.prices import GOLD, family_of, goods, price_of, value_of
from ....game.model.quantities import MOST_UNITS
from ....game.systems.catalog import on_offer
from ..experiments.bans import ban_matchup
from ..experiments.matchup import Matchup
from ..run.runner import Runner
from .price_search import PriceSearch, Probe, rounded_cost
from .scoreboard import SEATS, Outcome, Worth, outcomes_of
from .strategies import Strategy, soldiers_on_offer, strategy_matchup

SHARE = 0.4
"""Of all its spending, the most that the buyer is made to put into the good."""

_USUAL_ANCHOR = 100  # gold, in rules that price no other soldier


@dataclass(frozen=True)
class FairPrice:
    good: str
    is_soldier: bool
    faction: str | None
    current: float | None
    """Its price now, in gold's worth like all the costs here."""
    cost: float | None
    """None if an end of the interval is open."""
    price: dict[str, float] | None
    """That cost in each resource, in the proportions of its price now."""
    low: Probe | None
    high: Probe | None
    probes: list[Probe]
    replays: dict[float, str | None]
    """A typical match at each cost."""
    seeds: tuple[int, int]
    notes: list[str]


def fair_price(
    rules: Rulebook,
    first: MatchSpec,
    good: str,
    general: str,
    matches: int,
    runner: Runner,
    tell: Callable[[float], None] = lambda _: None,
) -> FairPrice:
    """Each cost gets `matches`, and up to 8 times as many. `tell` hears of each before it is played."""
    known = rules.for_scenario(first.scenario)
    check_known("unit, building or upgrade", good, goods(known))
    _check_for_sale(known, good)
    others = [value_of(known, name) for name in soldiers_on_offer(known, None) if not _follows(known, name, good)]
    anchor = median(others or [_USUAL_ANCHOR])  # never its own price, on which the answer must not depend
    faction = _buying_faction(priced(rules, first.scenario, good, anchor), first, good)
    rounds, notes, next_seed = dict[float, list[list[Outcome]]](), dict[str, None](), first.seed

    def play(probe: Probe, more: int) -> None:
        nonlocal next_seed
        tell(probe.cost)
        matchup = buyer_matchup(rules, replace(first, seed=next_seed), good, probe.cost, Strategy(general, faction))
        series = matchup.series(more + more % SEATS)
        with runner.play(matchup.rules, series, series.matches) as results:
            played = list(series.by_entrant(results))
        outcomes, own = outcomes_of(matchup, series, played), matchup.seating.sides[0]
        for start in range(0, len(outcomes), SEATS):
            rounds.setdefault(probe.cost, []).append(pair := outcomes[start : start + SEATS])
            probe.score.add_round(sum(outcome.halves for outcome in pair), 2 * SEATS)
        probe.matches += len(played)
        probe.bought += sum(any(match.teams[team - 1].spent.get(good) for team in own) for match in played)
        notes.update(dict.fromkeys(matchup.notes))
        next_seed = series.last_seed + 1

    search = PriceSearch(anchor, matches, play)
    search.run()
    if not any(probe.bought for probe in search.probes):
        raise InputError(
            f"{general} never got to buy {good} in {first.scenario}, even at {search.probes[0].cost:g} gold;"
            f" `crenel diagram` shows what it needs, and `crenel check` says if nothing can make it"
        )
    cost, (low, high) = search.crossing, search.ends
    return FairPrice(
        good=good,
        is_soldier=_is_soldier(known, good),
        faction=faction,
        current=value_of(known, good) or None,
        cost=cost,
        price=_scaled(known, good, cost) if cost else None,
        low=low,
        high=high,
        probes=search.probes,
        replays={cost: Worth.of(played).replay for cost, played in rounds.items()},
        seeds=(first.seed, next_seed - 1),
        notes=list(notes),
    )


def buyer_matchup(rules: Rulebook, first: MatchSpec, good: str, cost: float, player: Strategy) -> Matchup:
    """At that cost, the player made to buy the good is entrant 0, and the player that may not is entrant 1.

    The first keeps a soldier at `SHARE` of its spending, and gets one of anything else as soon as that share pays for
    it. It may buy more by its own judgment.
    """
    known, name = rules.for_scenario(first.scenario), f"{player.general}-buyer"
    row = {"buy": good, "count": MOST_UNITS if _is_soldier(known, good) else 1, "share": SHARE}
    buyer: dict[str, Any] = {"extends": player.general, "build_order": {"pricing": row}}
    if not known.generals[player.general].buy.get(good, 1):
        buyer["buy"] = {good: 1}
    rules = priced(rules, first.scenario, good, cost).amended("price", {"generals": {name: buyer}})
    return strategy_matchup(rules, first, replace(player, general=name), replace(player, buy={good: 0.0}))


def priced(rules: Rulebook, scenario: str, good: str, cost: float) -> Rulebook:
    """The rules with that good at that cost in gold's worth. What inherits its price keeps the price that it has."""
    known = rules.for_scenario(scenario)
    prices = {name: dict(price_of(known, name)) for name in goods(known) if _follows(known, name, good)}
    prices[good] = _scaled(known, good, cost)
    place = () if prices.keys() <= goods(rules).keys() else ("scenarios", scenario, "overrides")
    tables = as_mod({(*place, family_of(known, name), name, "cost"): _as_written(one) for name, one in prices.items()})
    return rules.amended("price", tables)


def _check_for_sale(rules: Rulebook, good: str) -> None:
    """Anything else that has no price yet is taken to be new, and in want of one."""
    building = rules.buildings.get(good)
    if building and not price_of(rules, good) and (building.vital or building.domination or building.deposit):
        raise InputError(
            f"{good} comes with the map and is not for sale;"
            f" to let teams build it, give it any cost, as with --set buildings.{good}.cost=1000"
        )


def _as_written(price: dict[str, float]) -> object:
    return price[GOLD] if price.keys() == {GOLD} else price or {"remove": True}


def _scaled(rules: Rulebook, good: str, cost: float) -> dict[str, float]:
    price, value = price_of(rules, good), value_of(rules, good)
    return {name: rounded_cost(amount * cost / value) for name, amount in price.items()} or {GOLD: cost}


def _follows(rules: Rulebook, name: str, good: str) -> bool:
    """Whether it is the good, or an heir of it."""
    family = family_of(rules, name)
    return name == good or (family == family_of(rules, good) and good in rules.tree.lineage(family, name))


def _is_soldier(rules: Rulebook, good: str) -> bool:
    return good in rules.units and not rules.units[good].is_worker


def _buying_faction(rules: Rulebook, first: MatchSpec, good: str) -> str | None:
    """The one that `first` names, or else the first that can buy the good, the scenario's before any other.

    It is checked as for a ban, which also refuses a scenario in which nothing is bought.
    """
    known = rules.for_scenario(first.scenario)
    if not first.factions and (usual := known.scenarios[first.scenario].factions):
        buyers = [
            name for name in (*usual, *known.factions) if name not in known.factions or good in on_offer(known, name)
        ]
        first = replace(first, factions=buyers[:1] or None)
    matchup = ban_matchup(rules, replace(first, alliances=None), good)
    return matchup.first.lineup(matchup.rules).factions[0]
