"""What rules.toml may say."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from pydantic import Field, field_validator

from crenel.engine.rules import Rule, read_rules

LONGEST_PIECE = 5  # blocks, either way

Color = Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]
Row = Annotated[str, Field(pattern="^[#.]+$", max_length=LONGEST_PIECE)]
Weight = Annotated[float, Field(ge=-1e6, le=1e6)]
Speed = Annotated[float, Field(gt=0, le=1000)]


class WellRule(Rule):
    width: int = Field(ge=LONGEST_PIECE, le=40, description="Columns.")
    height: int = Field(ge=LONGEST_PIECE, le=60, description="Rows. A piece that lands above them ends the game.")


class WeightsRule(Rule):
    height: Weight = Field(description="For each row between the floor and the middle of the piece, as it lands.")
    lines: Weight = Field(description="For each line that the piece clears.")
    holes: Weight = Field(description="For each empty cell that is then somewhere under a block.")
    blocks_over_holes: Weight = Field(description="For each block that is then somewhere over a hole.")
    snug_fit: Weight = Field(description="For each edge of the piece that touches a block, a wall or the floor.")


class RaceRule(Rule):
    lines: int = Field(ge=1, description="Lines that win a race.")
    repeat_delay: float = Field(ge=0, description="Seconds before a held key repeats.")
    repeat_interval: float = Field(ge=0.01, description="Seconds between its repeats.")


class PieceRule(Rule):
    shape: list[Row] = Field(max_length=LONGEST_PIECE, description='Its rows, with "#" for a block and "." for none.')
    color: Color = Field(description="Of its blocks.")

    @field_validator("shape")
    @classmethod
    def _has_a_block(cls, shape: list[str]) -> list[str]:
        if "#" not in "".join(shape):
            raise ValueError('needs at least one "#"')
        return shape


class ColorsRule(Rule):
    background: Color = Field(description="Around the wells.")
    well: Color = Field(description="Inside them.")
    text: Color = Field(description="The words above and below them.")


class Rules(Rule):
    well: WellRule = Field(description="What the pieces fall into.")
    weights: WeightsRule = Field(description="What the machine makes of a place for a piece.")
    speeds: dict[str, Speed] = Field(description="Rows that a piece falls each second, by name.")
    race: RaceRule = Field(description="A person against the machine.")
    pieces: dict[str, PieceRule] = Field(min_length=1, max_length=100, description="The pieces, by name.")
    colors: ColorsRule = Field(description="The window's colors.")


def load_rules(settings: Iterable[str] = ()) -> Rules:
    return read_rules(Rules, Path(__file__).with_name("rules.toml"), settings=settings)
