"""Blows pile up during a tick and land together at its end, so nobody gains from going first."""

from pydantic import Field

from ...engine.ecs import Picked, Rows, kernel
from ...engine.rules import Rule
from ..model.frame import EventKind
from ..model.quantities import Amount, PositiveAmount
from .components import Bodies, Identity, Team
from .system import System, Trait
from .tallies import DeathMap, mark_death


class HealthRule(Rule):
    health: PositiveAmount | None = Field(default=None, description="Hit points. Without them it cannot be attacked.")
    defense: Amount = Field(default=0, description="Taken off the damage of each blow.")


class Health(Trait, key="health", rule=HealthRule):
    current: float
    incoming: float  # this tick's damage, less its healing
    attacker: int  # the team that last struck it

    @classmethod
    def at_birth(cls, stats: HealthRule) -> dict[str, object]:
        return {"current": stats.health}


@kernel
def land_blows(
    health: Rows[Health], rules: Rows[HealthRule], bodies: Bodies, teams: Rows[Team], deaths: DeathMap, fallen: Picked
) -> int:
    count = 0
    for i in range(len(health)):
        life = health[i]
        if not life.present:
            continue
        if life.incoming != 0:
            life.current = min(life.current - life.incoming, rules[life.rule].health or 0.0)
            life.incoming = 0.0
        if life.current <= 0:
            if bodies.identity[i].is_unit:
                teams[bodies.identity[i].team].losses += 1
                mark_death(deaths, bodies.position[i].x, bodies.position[i].y)
            fallen[count] = i
            count += 1
    return count


class LandBlows(System):
    traits = (Health,)
    kernels = (land_blows,)

    def attend(self, count: int) -> None:
        world, fallen = self.world, self.world.picked(count)
        world.report(EventKind.DIED, fallen, others=world[Health]["attacker"])
        world.tables[Identity].delete(fallen)
