"""What TOML says about goods: the units, buildings and upgrades that a team can buy, and what makes them."""

from typing import Annotated, TypeAlias

from pydantic import Field

from ...engine.rules import Rule
from ..model.prices import Amounts
from ..model.quantities import Amount, Count, Seconds
from ..model.viewer_rules.appearance import EffectLook

MOST_UPGRADES = 256

_Names: TypeAlias = Annotated[list[str], Field(max_length=4_000)]


class GoodRule(Rule):
    cost: Amounts | None = Field(
        default=None, description="Its price: gold, or so much of each resource. Without one it is not for sale."
    )
    requires: Annotated[list[str], Field(max_length=64)] = Field(
        default=[], description="Buildings and units that the team must have, and upgrades that it must have done."
    )


class KindGoodRule(GoodRule):
    build_seconds: Seconds | None = Field(
        default=None, description="Seconds that it takes to make. For a unit, in place of its producer's `seconds`."
    )
    limit: Count | None = Field(default=None, description="The most that a team can have at once.")


class PopulationRule(Rule):
    population: Amount = Field(default=1, description="The `housing` that it takes up, in rules that have any.")


class HousingRule(Rule):
    housing: Amount | None = Field(
        default=None, description="The `population` that it has room for. If anything has this key, units need room."
    )


class ProductionRule(Rule):
    """Lets it make the units that its team buys, one at a time."""

    seconds: Seconds = Field(description="Seconds that it takes to make a unit that has no `build_seconds`.")
    speed: Annotated[float, Field(ge=0.001, le=1_000)] = Field(default=1, description="A factor on how fast it works.")
    units: _Names | None = Field(default=None, description="The units that it can make. Without the key, any.")
    upgrades: _Names = Field(default=[], description="Upgrades that are researched here, which keeps it busy.")


class UpgradeRule(GoodRule):
    """What a team researches once. It can give a status, and other goods can require it."""

    description: str = Field(default="", description="A line for lists and menus.")
    seconds: Seconds = Field(default=0, description="Seconds that the research takes.")
    apply: str | None = Field(default=None, description="A status for the team's units, present and future.")
    only: Annotated[list[str], Field(min_length=1)] | None = Field(
        default=None, description="The status is for the units and buildings with one of these tags, and not all units."
    )
    icon: str | None = Field(
        default=None, description="A sprite for it on a team's card. Unset, its status's icon, or else its initials."
    )
    look: EffectLook | None = Field(
        default=None, description="A sprite and a sound that play at the team's castles when it is done."
    )


class ArmyLimitRule(Rule):
    army_limit: Count = Field(description="A team with this many units makes no more.")
