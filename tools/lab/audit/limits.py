"""Where a sound game ends and a flaw begins."""

from pathlib import Path
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from ....engine.rules import Rule, merge, read_layer, validate

USUAL_LIMITS = Path(__file__).parents[1] / "audit.toml"

Kind: TypeAlias = Literal["compulsory", "dominant", "trap", "unused", "faction", "seat", "draws", "snowball", "exploit"]
_Share: TypeAlias = Annotated[float, Field(ge=0, le=1)]
_Count: TypeAlias = Annotated[int, Field(ge=1, le=1000)]


class DominantLimits(Rule):
    alone: _Share = Field(description="An army of nothing else scores more than this.")
    counters: _Share = Field(description="It also scores more than this against each other one-unit army.")


class UnusedLimits(Rule):
    spending: _Share = Field(description="It is seldom more than this share of what a team spends.")
    banned: _Share = Field(description="A ban on it scores more than this.")
    ordered: _Share = Field(description="A general that is told to buy it scores less than this.")
    reached: _Share = Field(description="Or else such a general gets it in less than this share of its matches.")


class SnowballLimits(Rule):
    early: _Share = Field(description="A match is decided early if its winner leads for good before this share of it.")
    matches: _Share = Field(description="More than this share of the matches are decided early.")


class OrderRule(Rule):
    army: int = Field(ge=0, le=1000, description="The general's units, from which on the order holds.")
    units: _Count = Field(description="How many it keeps of a unit.")
    buildings: _Count = Field(description="How many it keeps of a building.")


class Orders(Rule):
    early: OrderRule = Field(description="In the opening.")
    late: OrderRule = Field(description="Later on.")


class Limits(Rule):
    compulsory: _Share = Field(description="A ban on it scores less than this.")
    trap: _Share = Field(description="A ban on it scores more than this.")
    exploit: _Share = Field(description="A simple strategy scores more than this.")
    faction: _Share = Field(description="A faction's score is farther than this from even.")
    seat: _Share = Field(description="A side's share of the wins is farther than this from even.")
    draws: _Share = Field(description="More than this share of the matches are drawn.")
    margin: float = Field(
        ge=0.01, le=0.5, description="A check passes once it is shown to be no more than this past its limit."
    )
    dominant: DominantLimits = Field(description="A unit that needs no other, and has no counter.")
    unused: UnusedLimits = Field(description="What is never worth buying.")
    snowball: SnowballLimits = Field(description="Matches that are decided long before they end.")
    orders: Orders = Field(description="How a general is told to buy something.")
    remedies: dict[Kind, dict[str, Annotated[float, Field(gt=0, le=1000)]]] = Field(
        description="For a kind of flaw, factors on keys of the rules that may mend it. A missing key is passed over."
    )


def read_limits(own: Path | None = None) -> Limits:
    return validate(merge([read_layer(path) for path in (USUAL_LIMITS, own) if path]), Limits)
