"""Senses of units that take their names from the rules: statuses, an enemy's tags, and the team's resources.

There can be thousands, so only those that some condition names are given a position and worked out.
"""

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from ...engine.rules.conditions import names_in
from ...engine.rules.logic import SenseRange
from ..model.prices import GOLD
from ..model.rules import GameRules, once_per_rulebook
from .healing import entries_in_play
from .weapon_rules import all_tags

PATTERNS = {
    ("STATUS",): "Its stacks of that status.",
    ("enemy_STATUS",): "The stacks of that status on the enemy that it sees.",
    ("enemy_TAG",): "1 if the enemy that it sees has that tag, which may be the name of a unit or building.",
    ("gold", "RESOURCE"): "What its team has.",
    ("aura_heal", "aura_radius", "regeneration_rate"): "Those numbers of its own, under its statuses.",
    ("other_STATUS", "other_TAG", "other_health"): "In a trigger, the same of the event's other party.",
}
"""What each means, for the reference."""


class Party(IntEnum):
    """Whom a sense is about."""

    SELF = 0
    ENEMY = 1
    OTHER = 2
    TEAM = 3


class Reading(IntEnum):
    STATUS_OR_TAG = 0
    HEALTH = 1
    RESOURCE = 2
    AURA_HEAL = 3
    AURA_RADIUS = 4
    REGENERATION_RATE = 5


class NamedSense(NamedTuple):
    party: Party
    reading: Reading
    range: SenseRange
    entry: str | None = None  # a status or a resource
    tag: str | None = None  # if it has both, it reads the greater


@once_per_rulebook
def named_senses(rules: GameRules) -> dict[str, NamedSense]:
    """A sense that a mechanic declares, or a machine's parameter, hides one of these that has the same name."""
    stacks = {name: SenseRange(0, status.stacks, whole=True) for name, status in rules.statuses.items()}
    senses = {"other_health": NamedSense(Party.OTHER, Reading.HEALTH, SenseRange(0, 1))}
    for reading in (Reading.AURA_HEAL, Reading.AURA_RADIUS, Reading.REGENERATION_RATE):
        senses[reading.name.lower()] = NamedSense(Party.SELF, reading, SenseRange(0))
    senses[GOLD] = NamedSense(Party.TEAM, Reading.RESOURCE, SenseRange(0), GOLD)
    senses |= {name: NamedSense(Party.TEAM, Reading.RESOURCE, SenseRange(), name) for name in rules.resources}
    statuses, tags = _by_spelling(stacks), _by_spelling(all_tags(rules))
    for word, status in statuses.items():
        senses.setdefault(word, NamedSense(Party.SELF, Reading.STATUS_OR_TAG, stacks[status], status))
    for party in (Party.ENEMY, Party.OTHER):
        for word in statuses | tags:
            status = statuses.get(word)
            span = stacks[status] if status else SenseRange(0, 1, whole=True)
            found = NamedSense(party, Reading.STATUS_OR_TAG, span, status, tags.get(word))
            senses.setdefault(f"{party.name.lower()}_{word}", found)
    return senses


def _by_spelling(names: Iterable[str]) -> dict[str, str]:
    """A condition spells `war-dog` as `war_dog`. A name that is spelled so already comes first."""
    return {re.sub(r"\W", "_", name): name for name in sorted(names, key=lambda name: (name.isidentifier(), name))}


@once_per_rulebook
def named_ranges(rules: GameRules) -> dict[str, SenseRange]:
    """Those that a machine can read. It has no other party."""
    return {name: sense.range for name, sense in named_senses(rules).items() if sense.party != Party.OTHER}


def words_in_machines(rules: GameRules) -> Iterable[str]:
    """The senses of every kind that units' machines read."""
    rows = ((row.when, one.params) for one in rules.behaviors.values() for row in one.transitions.values())
    return (word for when, params in rows for word in names_in(when) if word not in params)


def words_in_triggers(rules: GameRules) -> Iterable[str]:
    texts = (text for _, row in entries_in_play(rules) for text in (row.when, *row.amounts().values()))
    return (word for text in texts if isinstance(text, str) for word in names_in(text))


@once_per_rulebook
def named_in_machines(rules: GameRules) -> list[str]:
    return _named_among(rules, words_in_machines(rules))


@once_per_rulebook
def named_in_triggers(rules: GameRules) -> list[str]:
    return _named_among(rules, words_in_triggers(rules))


def _named_among(rules: GameRules, words: Iterable[str]) -> list[str]:
    return [word for word in dict.fromkeys(words) if word in named_senses(rules)]
