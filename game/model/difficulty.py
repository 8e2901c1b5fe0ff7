"""Difficulty is a handicap on one team. Its general decides as it always does."""

from typing import Annotated, TypeAlias

from pydantic import Field

from ...engine.rules import Rule

_Scale: TypeAlias = Annotated[float, Field(ge=0.01, le=100)]


class DifficultyRule(Rule):
    description: str = Field(default="", description="A line for lists and menus.")
    income: _Scale = Field(description="Multiplies all that the team earns.")
    think_interval: _Scale = Field(description="Multiplies the seconds between its general's decisions.")
    health: _Scale = Field(description="Multiplies the health of its units and buildings.")
    banned: list[str] = Field(
        default=[],
        description="Units, buildings and upgrades that the team cannot buy. It keeps any that it starts with.",
    )
