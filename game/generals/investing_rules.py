"""What TOML says about how a general spends on all that is not a soldier."""

from typing import Annotated

from pydantic import Field

from ...engine.rules import Rule
from ..model.quantities import Count, Factor, Interval, Share

MOST_BUILD_ROWS = 64


class InvestingRule(Rule):
    interval: Interval = Field(description="Seconds between its plans, while it has nothing to buy sooner.")
    horizon: Interval = Field(description="Seconds within which an investment must be worth more than soldiers.")
    least_horizon: Annotated[float, Field(ge=0.01, le=1)] = Field(
        description="Its horizon shrinks as it falls behind in units, down to this share when its castle is attacked."
    )
    curiosity: Share = Field(description="The share of its funds that it spends on trying what it cannot judge.")
    fortify: Factor = Field(description="The towers and walls that it wants at a site, for each enemy that came there.")


class BuildRowRule(Rule):
    buy: str = Field(description="A unit, building or upgrade. It first gets whatever that needs.")
    count: Count = Field(default=1, description="The row holds until it has this many, with those under way.")
    share: Share = Field(
        default=1, description="It holds only if, with one more, at most this share of all spending has gone on these."
    )
    when: str = Field(
        default="true",
        description="A condition over a general's senses, `population`, `housing`, and how many it has of each unit, "
        "building and upgrade.",
    )
    priority: Annotated[int, Field(ge=-1_000_000, le=1_000_000)] = Field(
        default=0, description="The highest row that holds comes first, and of equals the first written."
    )
