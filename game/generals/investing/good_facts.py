"""What the rules say of each good, in the form in which every plan asks for it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from ...model.prices import goods, price_of, value_of
from ...model.rules import GameRules, once_per_rulebook
from ...systems.catalog import builders_of, producers, upgraded_kinds
from ...systems.stat_variants import stat_changes
from ...systems.worker_rules import drop_off_for
from ..appraisal import status_rates


@dataclass(frozen=True, slots=True)
class GoodFacts:
    price: Mapping[str, float]
    value: float  # its price in gold
    requirements: list[list[str]]  # for each thing that a team must own to buy it, the goods of which any one would do
    seconds: float  # that making it takes
    limit: float

    # Of units and buildings:
    is_soldier: bool = False
    population: float = 0
    housing: float = 0
    gathers: bool = False
    is_drop_off: bool = False
    needs_guards: bool = False  # it is a mine that pays only while it is held
    has_ability: bool = False  # one whose worth a plan cannot work out

    # Of upgrades:
    is_upgrade: bool = False
    fighters: tuple[str, ...] = ()  # the kinds that it is for, without the workers
    faster_gathering: float = 0  # a share of the usual speed
    rate_changes: tuple[tuple[str, dict[str, float]], ...] = ()  # each kind whose income or upkeep it changes, and how


@once_per_rulebook
def good_facts(rules: GameRules) -> dict[str, GoodFacts]:
    return {name: (_of_upgrade if name in rules.upgrades else _of_kind)(rules, name) for name in goods(rules)}


def _of_kind(rules: GameRules, name: str) -> GoodFacts:
    kind, is_unit = rules.kinds[name], name in rules.units
    return GoodFacts(
        *_terms_of_sale(rules, name),
        seconds=_usual_seconds(rules, name) if kind.build_seconds is None else kind.build_seconds,
        limit=math.inf if kind.limit is None else kind.limit,
        is_soldier=is_unit and not kind.is_worker,
        population=kind.population if is_unit else 0,
        housing=kind.housing or 0,
        gathers=bool(kind.gather),
        is_drop_off=bool(drop_off_for(rules, kind)),
        needs_guards=bool(kind.domination and not kind.domination.keep),
        has_ability=bool(kind.triggers or kind.aura or kind.vital or (is_unit and kind.repair)),
    )


def _of_upgrade(rules: GameRules, name: str) -> GoodFacts:
    upgrade, kinds = rules.upgrades[name], upgraded_kinds(rules)[name]
    speed = stat_changes([(rules.statuses[upgrade.apply], 1)]).get(("gather", "speed")) if kinds else None
    return GoodFacts(
        *_terms_of_sale(rules, name),
        seconds=upgrade.seconds,
        limit=1,
        is_upgrade=True,
        fighters=tuple(kind for kind in kinds if not rules.kinds[kind].is_worker),
        faster_gathering=speed.of(1, 0, math.inf) - 1 if speed else 0,
        rate_changes=tuple((kind, rates) for kind in kinds if (rates := status_rates(rules, upgrade.apply, kind))),
    )


def _terms_of_sale(rules: GameRules, name: str) -> tuple[Mapping[str, float], float, list[list[str]]]:
    choices = *([one] for one in goods(rules)[name].requires), producers(rules).get(name), builders_of(rules, name)
    return price_of(rules, name), value_of(rules, name), [one for one in choices if one is not None]


def _usual_seconds(rules: GameRules, kind: str) -> float:
    if kind in rules.buildings:
        return rules.rules.construction.seconds
    return min((rules.kinds[maker].production.seconds for maker in producers(rules)[kind]), default=0.0)
