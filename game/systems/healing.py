"""The wounded recover: by themselves with regeneration, and near a friend with an aura."""

from pydantic import Field

from ...engine.ecs import Clock, Rows, kernel
from ...engine.rules import Rule
from ...engine.space.grid import squared_length
from ...engine.space.neighbors import bands, span
from ..model.quantities import Amount, PositiveDistance
from .components import Bodies
from .health import Health
from .system import System, Trait
from .unit_index import UnitIndex


class RegenerationRule(Rule):
    rate: Amount = Field(description="Health that it regains each second.")


class AuraRule(Rule):
    heal: Amount = Field(description="Health that each other friendly unit nearby regains each second.")
    radius: PositiveDistance = Field(description="Pixels that it reaches. Auras do not add up: the strongest counts.")


class Regeneration(Trait, key="regeneration", rule=RegenerationRule):
    pass


class Aura(Trait, key="aura", rule=AuraRule):
    pass


@kernel
def regenerate(healers: Rows[Regeneration], rules: Rows[RegenerationRule], health: Rows[Health], clock: Clock) -> None:
    for i in range(len(healers)):
        if healers[i].present and health[i].present:
            health[i].incoming -= rules[healers[i].rule].rate * clock.dt


@kernel
def radiate(
    auras: Rows[Aura], rules: Rows[AuraRule], health: Rows[Health], bodies: Bodies, crowd: UnitIndex, clock: Clock
) -> None:
    for i in range(len(auras)):
        if not auras[i].present:
            continue
        rule, here = rules[auras[i].rule], bodies.position[i]
        for band in bands(crowd, here.y - rule.radius, here.y + rule.radius):
            first, end = span(crowd, 0, band, here.x - rule.radius, here.x + rule.radius)
            for slot in range(first, end):
                unit = crowd.points[slot]
                if unit.group == bodies.identity[i].team and unit.row != i:
                    if squared_length(unit.x - here.x, unit.y - here.y) <= rule.radius * rule.radius:
                        health[unit.row].incoming = min(health[unit.row].incoming, -rule.heal * clock.dt)


class Heal(System):
    traits = (Regeneration, Aura)
    # Auras go first, and before any blow: each keeps the lowest `incoming`, which makes the strongest count.
    kernels = (radiate, regenerate)
    optional = True
