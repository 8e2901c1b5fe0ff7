"""The wounded recover: by themselves with regeneration, and near a friend with an aura. Each is a trigger's row."""

from pydantic import Field

from ...engine.ecs import System, Trait
from ...engine.rules import Faults, Rule
from ..model.kinds import KindRule
from ..model.quantities import Amount, PositiveDistance
from ..model.rules import GameRules, once_per_rulebook
from .plugin import Plugin
from .status_rules import TriggerEntry, UnitTriggerRule

plugin = Plugin()

_ROWS = {
    "regeneration": UnitTriggerRule(on="tick", heal="regeneration_rate"),
    "aura": UnitTriggerRule(
        on="tick", to="friends", radius="aura_radius", units_only=True, heal="aura_heal", adds_up=False
    ),
}
"""What each key stands for."""


class RegenerationRule(Rule):
    """Makes it heal by itself."""

    rate: Amount = Field(description="Health that it regains each second.")


class AuraRule(Rule):
    """Makes it heal the friends around it."""

    heal: Amount = Field(description="Health that each other friendly unit nearby regains each second.")
    radius: PositiveDistance = Field(description="Pixels, edge to edge. Of several auras the strongest counts.")


@plugin.trait("regeneration", RegenerationRule)
class Regeneration(Trait):
    pass


@plugin.trait("aura", AuraRule)
class Aura(Trait):
    pass


@plugin.check
def needs_health(rules: GameRules, kind: KindRule) -> Faults:
    if kind.regeneration and kind.health is None:
        yield ("regeneration",), "has nothing to heal without health; add health = N"


@once_per_rulebook
def entries_by_owner(rules: GameRules) -> list[list[TriggerEntry]]:
    """For each kind and then each status: the rows that it has written, and those that its keys stand for."""
    return [
        [TriggerEntry((family, name, "triggers", row), trigger) for row, trigger in owner.triggers.items()]
        + [TriggerEntry((family, name, key), trigger) for key, trigger in _ROWS.items() if getattr(owner, key, None)]
        for family in ("units", "buildings", "statuses")
        for name, owner in getattr(rules, family).items()
    ]


@once_per_rulebook
def entries_in_play(rules: GameRules) -> list[TriggerEntry]:
    """A trigger's number is its position here."""
    return [entry for entries in entries_by_owner(rules) for entry in entries]


@plugin.processor()
class Heal(System):
    """Its place in the schedule puts the two keys in the game. `FireTriggers` does the work."""

    def is_needed(self) -> bool:
        return False
