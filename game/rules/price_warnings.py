"""Warnings of prices that no team can reach."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from ...engine.rules import Key, Problem
from ..model.prices import GOLD, by_resource, family_of, goods, price_of
from ..model.scenarios import ScenarioRule
from ..systems.catalog import producers
from ..systems.status_rules import trigger_entries
from .tables import RuleTables


def unreachable_prices(rules: RuleTables, variants: Mapping[str, RuleTables]) -> Iterator[Problem]:
    """Each good that costs more than a team could ever have, in every scenario where it is for sale."""
    if rules.plugins.names:
        return  # they may give gold
    reached: set[str] = set()
    nearest: dict[str, tuple[float, str, RuleTables]] = {}
    for scenario in rules.scenarios:
        book = variants.get(scenario, rules)
        if scenario not in book.scenarios or (most := most_gold(book, book.scenarios[scenario])) is None:
            continue
        for name in goods(book):
            cost = price_of(book, name).get(GOLD)
            if cost and cost <= most:
                reached.add(name)
            elif cost and (name not in nearest or most > nearest[name][0]):
                nearest[name] = most, scenario, book
    for name, (most, scenario, book) in nearest.items():
        if name not in reached:
            key: Key = (family_of(book, name), name, "cost")
            found = f"no team can pay {price_of(book, name)[GOLD]:,.10g} gold in any scenario"
            bound = f"the richest, {scenario}, yields at most {math.ceil(most):,} by its time limit"
            yield book.tree.problem(key, f"{found}: {bound}; lower the cost")


def most_gold(rules: RuleTables, scenario: ScenarioRule) -> float | None:
    """An upper bound on a team's gold, even at the richest difficulty. It is None where nothing can be bought."""
    kinds = _placed(rules, scenario)
    fielded = {name for army in scenario.armies.values() for name in army.kinds_among(rules.units)}
    fielded |= {row.spawn for row in scenario.triggers.values() if row.spawn in rules.units}
    fielded |= {name for camp in scenario.camps.values() for name in camp.units if name in rules.units}
    fielded |= kinds.keys() & rules.units.keys()
    needs_no_producer = any(good.cost for name, good in goods(rules).items() if name not in producers(rules))
    if not needs_no_producer and not any(rules.kind(name).production for name in (*kinds, *fielded)):
        return None
    if any("gold" in row.pay for row in scenario.triggers.values()):
        return math.inf
    income = sum(count * rule.gold for name, count in kinds.items() if (rule := rules.kinds[name].income))
    factor = max(level.income for level in rules.difficulties.values())
    seconds = rules.rules.time_limit + 1 / rules.rules.tick_rate
    most = rules.rules.starting_gold + income * factor * seconds
    within_reach = {name for name in goods(rules) if (price := price_of(rules, name)) and price.get(GOLD, 0) <= most}
    obtained = [goods(rules)[name] for name in within_reach | fielded]
    rows = [entry.rule for entry in trigger_entries(rules)]
    can_grow = any(GOLD in row.pay or row.spawn or row.become for row in rows)  # what they make may earn
    return math.inf if can_grow or any(_brings_gold(rules, one) for one in (*obtained, *rows)) else most


def _brings_gold(rules: RuleTables, good: Any) -> bool:
    """Whether a good or a trigger earns gold, or gives a status that changes what is earned."""
    if status := rules.statuses.get(getattr(good, "apply", "")):
        return bool({"income", "gather"} & {*status.scale, *status.boost})
    return any(GOLD in by_resource(getattr(good, key, None)) for key in ("income", "gather"))


def _placed(rules: RuleTables, scenario: ScenarioRule) -> Counter[str]:
    """At least as many of each kind as a match of the scenario has. A generated map is not made for this."""
    if not scenario.objects:
        return Counter()
    game_map = rules.maps[scenario.map]
    if made := game_map.generate:
        kinds = Counter([made.castle] * made.teams + [made.mine] * made.mines + [one.kind for one in game_map.listed])
    else:
        kinds = Counter(thing.kind for thing in (*game_map.objects, *game_map.units))
    sites = sum(count for name, count in kinds.items() if name in rules.buildings and rules.buildings[name].is_site)
    for works in scenario.works.values():
        kinds[works.kind] += works.count * sites
    return kinds
