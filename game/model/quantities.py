"""The kinds of number that rules are written in. The bounds lie past any playable game, and keep arithmetic safe."""

from typing import Annotated, TypeAlias

from pydantic import Field

MOST_TEAMS = 8
SIDES = MOST_TEAMS + 1
"""The teams, and nobody as team 0."""
MOST_UNITS = 200_000
MOST_FACTOR = 1_000
TILE = 32
"""Pixels along the side of a map tile."""
CELLS_A_WORD = 32
"""Under fog, what an alliance sees is kept as a bit for each cell of the grid, with this many in a number."""

Amount: TypeAlias = Annotated[float, Field(ge=0, le=1e9)]
PositiveAmount: TypeAlias = Annotated[float, Field(ge=1e-3, le=1e9)]
Count: TypeAlias = Annotated[int, Field(ge=0, le=MOST_UNITS)]
Distance: TypeAlias = Annotated[float, Field(ge=0, le=10_000)]
PositiveDistance: TypeAlias = Annotated[float, Field(ge=1, le=10_000)]
Speed: TypeAlias = Annotated[float, Field(ge=1, le=10_000)]
Seconds: TypeAlias = Annotated[float, Field(ge=0, le=86_400)]
Interval: TypeAlias = Annotated[float, Field(ge=0.01, le=86_400)]
Share: TypeAlias = Annotated[float, Field(ge=0, le=1)]
Factor: TypeAlias = Annotated[float, Field(ge=0, le=MOST_FACTOR)]
TeamNumber: TypeAlias = Annotated[int, Field(ge=1, le=MOST_TEAMS)]
MapTile: TypeAlias = Annotated[list[Annotated[int, Field(ge=0, le=100_000)]], Field(min_length=2, max_length=2)]
