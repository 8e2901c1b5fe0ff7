"""Blows pile up during a tick and land together at its end, so nobody gains from going first."""

from typing import Annotated, NamedTuple, NewType

import numpy as np
from pydantic import Field

from ...engine.ai.senses import ZeroToOne
from ...engine.ecs import Array, Record, Rows, System, Trait, World, blank, helper, kernel
from ...engine.rules import Rule
from ..model.frame import EventKind
from ..model.quantities import Amount, Factor, PositiveAmount
from .components import Bodies, Identity, Team
from .events import report
from .plugin import Plugin

plugin = Plugin()

NO_KIND = -1


class HealthRule(Rule):
    health: PositiveAmount | None = Field(default=None, description="Hit points. Without them it cannot be attacked.")
    defense: Amount = Field(default=0, description="Taken off the damage of each blow.")
    resist: dict[str, Factor] = Field(
        default={}, description="The factor on damage of each `type` that it takes, after defense. 0 is immunity."
    )


@plugin.trait("health", HealthRule)
class Health(Trait):
    current: Annotated[float, "Hit points left. At 0 or less it dies, in `LandBlows`."]
    incoming: Annotated[float, "This tick's damage so far, less its healing. Add to it to deal damage."]
    attacker: Annotated[int, "The team that last struck it."]

    @classmethod
    def at_birth(cls, stats: HealthRule) -> dict[str, object]:
        return {"current": stats.health}


@plugin.trait("health")
class Harm(Trait):
    """The enemy that last hurt it, with a blow, a projectile, splash or a trigger."""

    by_row: Annotated[int, "That enemy's row. It is no entity, and the enemy may have died since."]
    by_id: Annotated[int, "Its id, or 0 if no enemy has hurt it yet."]
    by_team: Annotated[int, "Its team."]
    by_kind: Annotated[int, "Its kind, or -1 if a reload has removed that from the rules."]
    tick: Annotated[int, "When that was."]
    x: Annotated[float, "Where the enemy then stood or, if it was dead already, where the victim did."]
    y: Annotated[float, "The same, downward."]


FallenRows = NewType("FallenRows", Array)


class FallenCount(Record):
    count: int


class Fallen(NamedTuple):
    """Those that have died in this tick are the first `size.count` of `rows`."""

    rows: FallenRows
    size: FallenCount


@helper
def health_share(health: Rows[Health], rules: Rows[HealthRule], row: int) -> float:
    return health[row].current / (rules[health[row].rule].health or 1.0)


@plugin.unit_sense
def health(lives: Rows[Health], rules: Rows[HealthRule], unit: int) -> ZeroToOne:
    """Its share of its full health."""
    return max(health_share(lives, rules, unit), 0.0)


@kernel
def land_blows(
    health: Rows[Health], rules: Rows[HealthRule], bodies: Bodies, teams: Rows[Team], fallen: Fallen
) -> None:
    """Take each entity's incoming damage off its health, and list those that die."""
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
            fallen.rows[count] = i
            count += 1
    fallen.size.count = count


@kernel
def count_fallen(size: FallenCount) -> int:
    """Ask for Python if anyone has died."""
    return size.count


@plugin.processor()
class LandBlows(System):
    kernels = (land_blows,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.provide(FallenRows, np.zeros(1, np.int64))
        world.provide(FallenCount, blank(FallenCount, 1))

    def make_room(self, capacity: int) -> None:
        self.world.provide(FallenRows, np.resize(self.world[FallenRows], max(capacity, 1)))


@plugin.processor()
class RemoveDead(System):
    kernels = (count_fallen,)

    def run_python(self, count: int) -> None:
        world, fallen = self.world, self.world[FallenRows][:count].tolist()
        report(world, EventKind.DIED, fallen, others=world[Health]["attacker"])
        world.tables[Identity].delete(fallen)
