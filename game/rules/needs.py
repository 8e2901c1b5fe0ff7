"""The tech tree as a graph: what each good needs before it can be bought, and what comes free with each thing."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cache

from ...engine.rules import Key
from ..model.prices import GOLD, by_resource, goods, price_of, resource_names
from ..model.rules import once_per_rulebook
from ..systems.catalog import builders_of, has_housing, producers
from ..systems.status_rules import flattened, trigger_entries
from ..systems.team_effect_rules import TeamTriggerRule
from ..systems.worker_rules import drop_off_for
from .tables import RuleTables


class Role(Enum):
    """What the options of a need are to a good."""

    REQUIREMENT = "requires"
    PRODUCER = "made_by"
    BUILDER = "built_by"
    SOURCE = "paid_from"
    HOUSING = "housed_by"
    GATHERER = "gathered_by"
    DEPOSIT = "gathered_from"
    DROP_OFF = "brought_to"


@dataclass(frozen=True, eq=False)
class Need:
    """It is met once a team has any one of its options. Goods that need the same share one."""

    role: Role
    options: tuple[str, ...]
    resource: str = ""


def status_node(status: str) -> str:
    return f"the status {status}"


def payment_node(resource: str) -> str:
    return f"a trigger that pays {resource}"


def gathering_node(resource: str) -> str:
    return f"gathering {resource}"


def starting_stock(rules: RuleTables, resource: str) -> float:
    return rules.rules.starting_gold if resource == GOLD else rules.resources[resource].start


@once_per_rulebook
def needs_of(rules: RuleTables) -> dict[str, list[Need]]:
    """For each good, and for the gathering of each resource that a worker can gather."""
    shared = cache(Need)
    needs = {gathering_node(name): found for name in resource_names(rules) if (found := _gathering(rules, name))}
    sources = {name: _source(rules, name, gathering_node(name) in needs) for name in resource_names(rules)}
    housing = _housing(rules) if has_housing(rules) else None
    builders: dict[tuple[str, ...], Need] = {}  # by tags
    for name, good in goods(rules).items():
        own = needs[name] = [shared(Role.REQUIREMENT, (one,)) for one in dict.fromkeys(good.requires)]
        if name in producers(rules):
            own.append(shared(Role.PRODUCER, tuple(producers(rules)[name])))
        if tags := tuple(getattr(good, "builders", ())):
            builders[tags] = builders.get(tags) or Need(Role.BUILDER, tuple(builders_of(rules, name) or ()))
            own.append(builders[tags])
        own += [sources[one] for one, price in price_of(rules, name).items() if price > starting_stock(rules, one)]
        if housing and name in rules.units and good.population:
            own.append(housing)
    return needs


@once_per_rulebook
def needs_met_by(rules: RuleTables) -> dict[str, list[Need]]:
    met: dict[str, list[Need]] = {}
    for need in dict.fromkeys(need for needs in needs_of(rules).values() for need in needs):
        for option in need.options:
            met.setdefault(option, []).append(need)
    return met


@once_per_rulebook
def gifts_of(rules: RuleTables) -> dict[str, list[str]]:
    """What a team gets with each thing that it has, by its triggers or as an upgrade."""
    gifts = {name: [status_node(upgrade.apply)] for name, upgrade in rules.upgrades.items() if upgrade.apply}
    for (family, name, *_), row in trigger_entries(rules):
        own = gifts.setdefault(status_node(str(name)) if family == "statuses" else str(name), [])
        own += [*team_gifts(row), *filter(None, (row.become, row.apply and status_node(row.apply)))]
    return gifts


def team_gifts(row: TeamTriggerRule) -> Iterator[str]:
    yield from filter(None, [row.spawn])
    yield from (payment_node(name) for name, amount in row.pay.items() if isinstance(amount, str) or amount > 0)


def _source(rules: RuleTables, resource: str, is_gathered: bool) -> Need:
    earners = [name for name, kind in rules.kinds.items() if resource in by_resource(kind.income)]
    rows = [row for _, row in trigger_entries(rules)]
    rows += [row for scenario in rules.scenarios.values() for row in scenario.triggers.values()]
    is_paid = bool(rules.plugins.names) or any(payment_node(resource) in team_gifts(row) for row in rows)
    others = [gathering_node(resource)] * is_gathered + [payment_node(resource)] * is_paid
    return Need(Role.SOURCE, (*earners, *others, *_boosting(rules, ("income", resource))), resource)


def _gathering(rules: RuleTables, resource: str) -> list[Need]:
    def naming(key: str) -> tuple[str, ...]:
        tables = ((name, getattr(kind, key)) for name, kind in rules.kinds.items())
        return tuple(name for name, table in tables if table and resource in table.model_extra)

    if not (gatherers := naming("gather")):
        return []
    drop_offs = tuple(name for name, kind in rules.kinds.items() if resource in drop_off_for(rules, kind))
    return [Need(Role.GATHERER, gatherers), Need(Role.DEPOSIT, naming("deposit")), Need(Role.DROP_OFF, drop_offs)]


def _housing(rules: RuleTables) -> Need:
    houses = [name for name, kind in rules.kinds.items() if kind.housing]
    return Need(Role.HOUSING, (*houses, *_boosting(rules, ("housing",))))


def _boosting(rules: RuleTables, key: Key) -> list[str]:
    return [
        status_node(name) for name, status in rules.statuses.items() if dict(flattened(status.boost)).get(key, 0) > 0
    ]
