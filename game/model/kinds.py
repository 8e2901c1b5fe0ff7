"""Units and buildings. These are the keys that belong to no mechanic; each mechanic adds its own to them."""

from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from ...engine.rules import Rule
from .quantities import TILE, PositiveAmount

MOVE_MACHINE = "move_to_point"
"""The usual machine for the order `move`. Every other order runs the one of its own name."""
ANY_ORDER = "*"

_PLAIN_KEYS = {
    *("sprite", "tags", "footprint", "gate", "sight", "health", "defense", "resist", "regeneration", "triggers"),
    *("cost", "build_seconds", "builders", "requires", "limit", "upkeep"),
}


class ExtensibleRule(Rule):
    """A table that gains keys from mechanics and plug-ins when the schema is built."""

    if TYPE_CHECKING:

        def __getattr__(self, key: str) -> Any: ...


class KindRule(ExtensibleRule):
    sprite: str = Field(description="Its sheet, under `sprites`.")
    tags: list[str] = Field(
        default=[], description="Words by which weapons tell it from others, beside its own name and its ancestors'."
    )

    @property
    def is_ranged(self) -> bool:
        return bool(self.weapon and self.weapon.projectile)

    @property
    def is_worker(self) -> bool:
        """Whether it stays out of the army. An unarmed unit with an `income` only has to keep safe."""
        return isinstance(self, UnitRule) and bool(
            self.gather or self.build or self.repair or (self.income and not self.weapon)
        )

    @property
    def can_be_neutral(self) -> bool:
        """Whether it is everyone's enemy while it has no team. An unarmed building, or a mine, is left alone."""
        return isinstance(self, UnitRule) or bool(self.weapon and not self.domination)


class UnitRule(KindRule):
    health: PositiveAmount = Field(description="Hit points.")  # a building may have none

    def behavior_for(self, order: str) -> str:
        usual = MOVE_MACHINE if order == "move" else order
        return self.behaviors.get(order, self.behaviors.get(ANY_ORDER, usual))


class BuildingRule(KindRule):
    footprint: Literal[1, 3, 5, 7, 9] = Field(description="Tiles that it blocks along each side, while it stands.")
    gate: bool = Field(default=False, description="Lets its team and their allies walk through it.")

    @property
    def can_be_built(self) -> bool:
        return bool(self.cost) or self.build_seconds is not None

    @property
    def is_plain(self) -> bool:
        """Whether all that it does is stand in the way, as a wall or a gate does."""
        return not any(getattr(self, key) for key in self.model_fields_set - _PLAIN_KEYS)

    @property
    def half_side(self) -> float:
        return self.footprint * TILE / 2

    @property
    def is_site(self) -> bool:
        """Whether generals plan around it, as a castle or a mine."""
        return self.vital or self.domination is not None
