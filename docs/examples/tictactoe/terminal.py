"""The game in a terminal."""

import typer

from .board import SIGNS
from .game import Game


def play_by_typing(game: Game) -> None:
    while game.moves:
        print(_drawn(game))
        squares = {str(square + 1): square for square in game.moves}
        while (answer := typer.prompt(f"{game.status} as {SIGNS[game.person]}").strip()) not in squares:
            print(f"{answer!r} is not a free square. Choose from: {', '.join(squares)}")
        game.take(squares[answer])
    print(f"{_drawn(game)}\n{game.status}.")


def _drawn(game: Game) -> str:
    """The board, with the number of each free square."""
    signs, side = [f"{SIGNS.get(mark, square + 1):>3}" for square, mark in enumerate(game.position)], game.board.side
    return "\n".join("".join(signs[start : start + side]) for start in range(0, len(signs), side))
