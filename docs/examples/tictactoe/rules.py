"""What rules.toml may say."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from crenel.engine.rules import Rule, read_rules

Color = Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]


class BoardRule(Rule):
    side: int = Field(ge=3, le=7, description="Squares along each side.")
    in_a_row: int = Field(ge=3, description="Marks in a line that win.")

    @model_validator(mode="after")
    def _can_be_won(self) -> Self:
        if self.in_a_row > self.side:
            raise ValueError(f"{self.in_a_row} in a row do not fit on a side of {self.side}")
        return self


class MachineRule(Rule):
    depth: int = Field(ge=1, le=49, description="Moves that the machine looks ahead, counting those of both sides.")
    budget: int = Field(ge=100, le=10_000_000, description="Positions that it may look at for one move.")


class ColorsRule(Rule):
    background: Color = Field(description="Around the board.")
    square: Color = Field(description="Each square.")
    winning: Color = Field(description="The squares of a winning line, and a free one under the pointer.")
    text: Color = Field(description="The words above and below the board.")
    x: Color = Field(description="The marks of the side that goes first.")
    o: Color = Field(description="The marks of the other side.")


class Rules(Rule):
    board: BoardRule = Field(description="The game itself.")
    machine: MachineRule = Field(description="How hard the machine thinks.")
    colors: ColorsRule = Field(description="The window's colors.")


def load_rules(settings: Iterable[str] = ()) -> Rules:
    return read_rules(Rules, Path(__file__).with_name("rules.toml"), settings=settings)
