"""A general's `build_order`: rows that name what to buy and when, ahead of its own judgment."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ....engine.ai.machine import NO_TRANSITION, Program, compile_conditions, next_transition
from ....engine.ai.tally import TalliedProgram, next_tallied_transition
from ....engine.rules.conditions import parse_condition
from ...model.prices import goods
from ...model.rules import GameRules
from ...systems.resources import is_sense_name
from ..investing_rules import BuildRowRule
from .situation import Situation

_MOST_HOUSING = 1e9  # what the sense gives in rules that have none


def row_senses(rules: GameRules, general: str) -> list[str]:
    """Of two that have one name, the first counts."""
    return list(
        dict.fromkeys([*rules.generals[general].senses, "population", "housing", *filter(is_sense_name, goods(rules))])
    )


class BuildOrder(NamedTuple):
    rows: dict[str, BuildRowRule]  # in the order in which they are tried
    senses: list[str]
    program: Program | TalliedProgram  # the second in a match that is traced

    @classmethod
    def of(cls, rules: GameRules, general: str) -> "BuildOrder":
        rows = dict(sorted(rules.generals[general].build_order.items(), key=lambda entry: -entry[1].priority))
        senses = row_senses(rules, general)
        return cls(
            rows, senses, compile_conditions((parse_condition(row.when, senses, {}) for row in rows.values()), senses)
        )

    def holding(self, situation: Situation) -> Iterator[tuple[str, BuildRowRule]]:
        """Each row that is not yet fulfilled and whose condition holds."""
        if not self.rows:
            return
        occupancy = situation.occupancy
        known = {
            "population": occupancy.population,
            "housing": min(occupancy.housing, _MOST_HOUSING),
            **situation.senses,
        }
        values = np.array([known.get(name, situation.owned.get(name)) for name in self.senses], float)
        step: Any = next_transition if isinstance(self.program, Program) else next_tallied_transition
        for number, (name, row) in enumerate(self.rows.items()):
            if _wants_more(situation, row) and step(self.program, number, values) != NO_TRANSITION:
                yield name, row


def _wants_more(situation: Situation, row: BuildRowRule) -> bool:
    if situation.counts[row.buy] >= row.count:
        return False
    price = situation.facts[row.buy].value
    return situation.spent[row.buy] + price <= row.share * (math.fsum(situation.spent.values()) + price)
