"""What TOML says about how buildings rise, and where."""

from typing import Annotated

from pydantic import Field

from ...engine.rules import Rule
from ..model.quantities import Seconds


class ConstructionRule(Rule):
    """How buildings rise during a match."""

    seconds: Seconds = Field(description="Seconds that a building with no `build_seconds` takes.")
    first_health: Annotated[float, Field(ge=0.01, le=1)] = Field(
        description="The share of its health with which a building begins. It gains the rest as it rises."
    )
