"""The utility general: it scores each mine and each of its options by weighted senses, and takes the best."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

import numpy as np
from pydantic import Field

from ...engine.ai.scoring import NO_CHOICE, best, line_up, score, terms, weight_faults
from ...engine.ecs import Array, kernel
from ...engine.errors import unknown
from ...engine.rules import Faults, Rule, faults_under
from .brain import BEHAVIORS, GeneralRule, MinePickingBrain, Reason, ignored_tactics
from .plans import NO_SITE
from .site_senses import SITE_SENSES, SiteReadings
from .wording import fact, number, plain, sentence

MOST_OPTIONS = 64

_Points: TypeAlias = Annotated[float, Field(ge=-1e9, le=1e9)]
_MOST_TERMS = 2


class OptionRule(Rule):
    do: str = Field(description="The behavior that is on while this option has the highest score.")
    needs: list[str] = Field(default=[], description="Senses that must all be above 0, or it is out of the running.")
    base: _Points = Field(default=0, description="Its score before any sense counts.")
    loyalty: _Points = Field(default=0, description="Added while it is the option in force.")
    weights: dict[str, _Points] = Field(default={}, description="Points for each unit of a sense.")


class OptionTable(NamedTuple):
    """A row for each option."""

    needs: Array
    base: Array
    loyalty: Array
    weights: Array


class UtilityRule(GeneralRule):
    brain: Literal["utility"] = Field(description="Weighted scores.")
    options: dict[str, OptionRule] = Field(
        min_length=1, max_length=MOST_OPTIONS, description="What it can do, by name. Of equals, the first written wins."
    )
    mine_weights: dict[str, _Points] = Field(description="Points for each unit of what it senses of a mine.")

    @cached_property
    def table(self) -> OptionTable:
        options = self.options.values()
        return OptionTable(
            np.array([[name in option.needs for name in self.senses] for option in options]),
            np.array([option.base for option in options], np.float64),
            np.array([option.loyalty for option in options], np.float64),
            np.array([line_up(option.weights, self.senses) for option in options]),
        )

    def build(self) -> MinePickingBrain:
        return UtilityBrain(self)

    def ignored_keys(self) -> Faults:
        return ignored_tactics(UtilityBrain)

    def senses_read(self) -> list[str]:
        return self._senses_among(name for option in self.options.values() for name in (*option.needs, *option.weights))

    def faults(self) -> Faults:
        yield from faults_under(("mine_weights",), weight_faults(self.mine_weights, SITE_SENSES))
        for name, option in self.options.items():
            place = "options", name
            if option.do not in BEHAVIORS:
                yield (*place, "do"), unknown("behavior", option.do, BEHAVIORS)
            for position, sense in enumerate(option.needs):
                if sense not in self.senses:
                    yield (*place, "needs", position), unknown("sense", sense, self.senses)
            yield from faults_under((*place, "weights"), weight_faults(option.weights, self.senses))


@kernel
def best_mine(weights: Array, sites: Array, allowed: Array, picked: Array) -> int:
    """Return the allowed mine with the highest score, or NO_SITE, and copy its senses to `picked`."""
    site = best(weights, sites, allowed)
    if site == NO_CHOICE:
        return NO_SITE
    for sense in range(len(picked)):
        picked[sense] = sites[site, sense]
    return site


@kernel
def best_option(options: OptionTable, senses: Array, scores: Array, current: int) -> int:
    """Return the option with the highest score, or NO_CHOICE, and leave every option's score in `scores`."""
    highest, chosen = -math.inf, NO_CHOICE
    for row in range(len(scores)):
        scores[row] = options.base[row] + options.loyalty[row] * (row == current) + score(options.weights[row], senses)
        for sense in range(len(senses)):
            if options.needs[row, sense] and senses[sense] <= 0:
                scores[row] = -math.inf
        if scores[row] > highest:
            highest, chosen = scores[row], row
    return chosen


class UtilityBrain(MinePickingBrain):
    def __init__(self, rule: UtilityRule) -> None:
        self._rule = rule
        self._names = list(rule.options)
        self._mine_weights = line_up(rule.mine_weights, SITE_SENSES)
        self._mine = np.zeros(len(SITE_SENSES))
        self._scores = np.zeros(len(rule.options))
        self._option = NO_CHOICE
        self.state = "build_army"
        best_mine.entry((self._mine_weights, np.zeros((0, 0)), np.zeros(0, np.bool_), self._mine))
        best_option.entry((rule.table, np.zeros(0), self._scores, self._option))

    def pick_mine(self, senses: Array, readings: SiteReadings) -> int:
        plans: Any = readings.plans  # a column is much quicker to read than a record
        if plans["raiding"].item(0):
            return plans["mine"].item(0)
        return best_mine.unchecked(self._mine_weights, readings.values, readings.open, self._mine)

    def think(self, senses: Array, activations: Array) -> None:
        self._option = best_option.unchecked(self._rule.table, senses, self._scores, self._option)
        idle = self._option == NO_CHOICE
        self.switch_to("build_army" if idle else self._rule.options[self._names[self._option]].do, activations)

    def workings(self) -> dict[str, float]:
        """The score of each option whose needs are met."""
        scores = zip(self._names, self._scores.tolist(), strict=True)
        return {name: points for name, points in scores if points > -math.inf}

    def reason(self, senses: Mapping[str, float]) -> Reason:
        if self._option == NO_CHOICE:
            return Reason("", "None of its options has what it needs", {})
        name, scores = self._names[self._option], self.workings()
        option, others = self._rule.options[name], sorted(scores.keys() - {name}, key=lambda n: (-scores[n], n))
        words = sentence([f"{plain(name)} scores {number(scores[name])}"])
        words += f", ahead of {plain(others[0])} at {number(scores[others[0]])}" if others else ", and has no rival"
        causes = [sense for sense, _ in terms(option.weights, senses)][:_MOST_TERMS] or option.needs[:_MOST_TERMS]
        if causes:
            words += f". {sentence(fact(sense, senses[sense]) for sense in causes)}"
        mine = terms(self._rule.mine_weights, dict(zip(SITE_SENSES, self._mine.tolist(), strict=True)))
        if self.state == "take_mine" and mine:
            words += f". It chose the mine mostly on {plain(mine[0][0])} ({mine[0][1]:+,.0f})"
        return Reason(name, words, {option: scores[option] for option in (name, *others)})
