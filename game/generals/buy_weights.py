"""Each team's factor on each good: its general's `buy`, and otherwise 1, or 0 for what the trials say to shun."""

from typing import NewType

from ..model.lineup import Lineup
from ..model.prices import goods
from ..model.rules import GameRules
from ..systems.catalog import on_offer
from .appraisal import Appraisal

BuyWeights = NewType("BuyWeights", dict[int, dict[str, float]])
"""By team and good."""


def buy_weights(rules: GameRules, lineup: Lineup, appraisal: Appraisal) -> dict[int, dict[str, float]]:
    teams = enumerate(zip(lineup.generals, lineup.factions, strict=True), 1)
    return {team: _weights(rules, general, faction, appraisal) for team, (general, faction) in teams}


def _weights(rules: GameRules, general: str, faction: str | None, appraisal: Appraisal) -> dict[str, float]:
    """It shuns nothing that it names, and no soldier unless it has a better one to start with."""
    rule = rules.generals[general]
    shunned = set(appraisal.shunned) - {row.buy for row in rule.build_order.values()}
    soldiers = [name for name in on_offer(rules, faction) if name in appraisal.edges] if shunned else []
    usable = [name for name in soldiers if not rules.units[name].requires and rule.buy.get(name, name not in shunned)]
    if not any(appraisal.fitness(name) > 0 for name in usable):
        shunned -= set(soldiers)
    return {name: rule.buy.get(name, float(name not in shunned)) for name in goods(rules)}
