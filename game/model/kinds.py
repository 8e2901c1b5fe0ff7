"""Units and buildings. Each table in one is a component, and what it can do follows from those alone."""

from typing import Annotated, Literal

from pydantic import Field

from ..systems.domination import DominationRule
from ..systems.healing import AuraRule, RegenerationRule
from ..systems.health import HealthRule
from ..systems.income import IncomeRule
from ..systems.movement import MotionRule
from ..systems.orders import OrderName
from ..systems.production import PriceRule, ProductionRule
from ..systems.sight import SightRule
from ..systems.weapons import WeaponRule
from .quantities import TILE, PositiveAmount


class KindRule(HealthRule, SightRule):
    sprite: str = Field(description="Its sheet, under `sprites`.")
    vital: bool = Field(
        default=False, description="Makes it a castle: a team that had any is out when all have fallen."
    )
    weapon: WeaponRule | None = Field(default=None, description="Lets it attack what it sees.")
    regeneration: RegenerationRule | None = Field(default=None, description="Makes it heal by itself.")
    aura: AuraRule | None = Field(default=None, description="Makes it heal the friends around it.")
    domination: DominationRule | None = Field(default=None, description="Makes it a mine: it changes hands.")
    income: IncomeRule | None = Field(default=None, description="Makes it pay its team.")
    production: ProductionRule | None = Field(default=None, description="Lets it make the units that its general buys.")

    @property
    def is_ranged(self) -> bool:
        return bool(self.weapon and self.weapon.projectile)


class UnitRule(KindRule, MotionRule, PriceRule):
    health: Annotated[PositiveAmount, Field(description="Hit points.")]  # pyright: ignore
    behaviors: dict[OrderName, str] = Field(
        default={},
        description="Its own machine, under `behaviors`, for any order. Others use the one named after them.",
    )

    def behavior_for(self, order: str) -> str:
        return next((machine for name, machine in self.behaviors.items() if name == order), order)


class BuildingRule(KindRule):
    footprint: Literal[1, 3, 5, 7, 9] = Field(description="Tiles that it blocks along each side. Its ruin blocks too.")

    @property
    def half_side(self) -> float:
        return self.footprint * TILE / 2

    @property
    def is_site(self) -> bool:
        """Whether generals plan around it, as a castle or a mine."""
        return self.vital or self.domination is not None
