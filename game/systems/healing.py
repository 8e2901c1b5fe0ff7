"""The wounded recover: by themselves with regeneration, and near a friend with an aura."""

from pydantic import Field

from ...engine.ecs import Clock, Rows, System, Trait, kernel
from ...engine.rules import Faults, Rule
from ...engine.space.grid import squared_length
from ...engine.space.neighbors import bands, span
from ..model.kinds import KindRule
from ..model.quantities import Amount, PositiveDistance
from ..model.rules import GameRules
from .components import Bodies
from .health import Health
from .plugin import Plugin
from .spawning import is_in_play
from .unit_index import UnitIndex

plugin = Plugin()


class RegenerationRule(Rule):
    """Makes it heal by itself."""

    rate: Amount = Field(description="Health that it regains each second.")


class AuraRule(Rule):
    """Makes it heal the friends around it."""

    heal: Amount = Field(description="Health that each other friendly unit nearby regains each second.")
    radius: PositiveDistance = Field(description="Pixels that it reaches. Auras do not add up: the strongest counts.")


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


@kernel
def regenerate(healers: Rows[Regeneration], rules: Rows[RegenerationRule], health: Rows[Health], clock: Clock) -> None:
    """Heal whatever has regeneration."""
    for i in range(len(healers)):
        if healers[i].present and health[i].present:
            health[i].incoming -= rules[healers[i].rule].rate * clock.dt


@kernel
def radiate(
    auras: Rows[Aura], rules: Rows[AuraRule], health: Rows[Health], bodies: Bodies, index: UnitIndex, clock: Clock
) -> None:
    """Heal the friendly units round each aura."""
    for i in range(len(auras)):
        if not auras[i].present:
            continue
        rule, here = rules[auras[i].rule], bodies.position[i]
        for band in bands(index, here.y - rule.radius, here.y + rule.radius):
            first, end = span(index, 0, band, here.x - rule.radius, here.x + rule.radius)
            for slot in range(first, end):
                unit = index.points[slot]
                if unit.group == bodies.identity[i].team and unit.row != i:
                    if squared_length(unit.x - here.x, unit.y - here.y) <= rule.radius * rule.radius:
                        health[unit.row].incoming = min(health[unit.row].incoming, -rule.heal * clock.dt)


@plugin.processor()
class Heal(System):
    # Auras go first, and before any blow: each keeps the lowest `incoming`, which makes the strongest count.
    kernels = (radiate, regenerate)

    def is_needed(self) -> bool:
        return is_in_play(self.world, Regeneration, Aura)
