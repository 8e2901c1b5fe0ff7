"""A scenario's triggers as a modder writes them, and the mistakes that they can have."""

from collections.abc import Collection
from typing import Annotated, Literal

from pydantic import Field

from ...engine.rules import Faults
from ...engine.rules.conditions import names_in
from ..model.quantities import MOST_TEAMS, MapTile
from ..model.rules import GameRules
from ..systems.components import NOBODY
from ..systems.orders import OrderName
from ..systems.team_effect_rules import TeamTriggerRule, team_faults
from ..systems.trigger_rows import trigger_faults
from .brain import SENSES

MOST_SCENARIO_TRIGGERS = 64


class ScenarioTriggerRule(TeamTriggerRule):
    teams: list[Annotated[int, Field(ge=0, le=MOST_TEAMS)]] | None = Field(
        default=None, description="For whom it runs; 0 is the neutrals. Every team, if left out."
    )
    at: MapTile | None = Field(
        default=None,
        description="The [column, row] at which it spawns. If left out, the team's castle, or else the map's middle.",
    )
    order: OrderName | Literal["hold"] | None = Field(
        default=None,
        description="What the spawned units do, to the nearest target that fits. Without one, or once the target has"
        " fallen, their general leads them.",
    )
    goal: MapTile | None = Field(default=None, description='The [column, row] for `order = "move"`.')

    def is_for(self, team: int) -> bool:
        return team != NOBODY if self.teams is None else team in self.teams

    def senses_read(self) -> set[str]:
        return {name for text in (self.when, *self.amounts().values()) for name in names_in(str(text))}


def scenario_senses(rules: GameRules) -> list[str]:
    """What a scenario's triggers can read: a general's senses, those of plug-ins, and then the resources."""
    return [*SENSES, *rules.registry.senses, *rules.resources]


def scenario_trigger_faults(rules: GameRules, trigger: ScenarioTriggerRule, senses: Collection[str]) -> Faults:
    faults = list(trigger_faults(trigger, senses))
    yield from faults or _neutral_faults(trigger)
    yield from team_faults(rules, trigger)
    if trigger.every is None:
        yield (), "is never tried; add every = SECONDS"
    if not trigger.spawn:
        for key in ("at", "order"):
            if getattr(trigger, key):
                yield (key,), 'is for spawned units; add spawn = "UNIT"'
    if trigger.order == "move" and not trigger.goal:
        yield ("order",), "needs a tile to move to; add goal = [COLUMN, ROW]"
    if trigger.goal and trigger.order != "move":
        yield ("goal",), 'is only for order = "move"'


def _neutral_faults(trigger: ScenarioTriggerRule) -> Faults:
    """Neutrals have no general, no accounts and no castle."""
    if not trigger.is_for(NOBODY):
        return
    for key, text in {("when",): trigger.when, **trigger.amounts()}.items():
        if set(names_in(str(text))) - {"time"}:
            yield key, "can read only `time`, since the row runs for the neutrals; give other teams a row of their own"
    for key in ("pay", "win", "lose"):
        if getattr(trigger, key):
            yield (key,), "cannot be for the neutrals; take 0 out of `teams`"
    if trigger.order in ("defend_castle", "advance"):
        yield ("order",), 'is not open to the neutrals; use "attack_enemy", "attack_castle" or "move"'
