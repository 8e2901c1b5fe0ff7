"""The TOML tables of the mind panel, picking and the overlays. None of them changes a match."""

from typing import Literal, TypeAlias

from pydantic import Field

from ....engine.rules import Rule

Overlay: TypeAlias = Literal["orders", "ranges", "territory", "costs"]


class InsightRule(Rule):
    mind_from: float = Field(ge=0, description="The mind panel starts open in a window of at least this width.")
    history: int = Field(ge=10, le=3600, description="Game seconds of activations that the mind panel shows.")
    pick_radius: float = Field(ge=0, le=200, description="A click picks a figure within this many screen pixels.")
    follow_ease: float = Field(gt=0, description="Seconds by which the camera trails a unit that it follows.")
    overlays: list[Overlay] = Field(description="Those that are on as a match starts.")
    most_paths: int = Field(ge=1, le=500, description="Paths that the orders overlay draws at a time, at the most.")
    army_claim: float = Field(ge=0, le=2000, description="Pixels around a unit that count as its team's territory.")
    territory_tint: float = Field(ge=0, le=1, description="Opacity of a team's color on its territory.")
