"""What TOML says about how buildings rise, and where."""

from typing import Annotated

from pydantic import Field

from ...engine.rules import Rule
from ..model.quantities import Distance, Seconds


class ConstructionRule(Rule):
    """How buildings rise during a match."""

    seconds: Seconds = Field(description="Seconds that a building with no `build_seconds` takes.")
    first_health: Annotated[float, Field(ge=0.01, le=1)] = Field(
        description="The share of its health with which a building begins. It gains the rest as it rises."
    )
    reach: Distance = Field(
        description="Pixels from a finished building of its team within which one with no `builders` must stand."
    )
    gap: Annotated[int, Field(ge=1, le=8)] = Field(description="Open tiles that a general leaves round a building.")
    ahead: Distance = Field(description="Pixels from a site, toward the threat, at which a general puts what is armed.")
    behind: Distance = Field(description="Pixels from a site, away from the threat, at which it puts all else.")
    wall_distance: Distance = Field(description="Pixels from a site at which it puts a line of walls.")
    wall_pieces: Annotated[int, Field(ge=1, le=32)] = Field(description="The most walls on each side of its gate.")
