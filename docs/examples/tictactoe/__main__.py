"""The command line: `python -m tictactoe`."""

from typing import Annotated

import typer

from crenel.engine.errors import exiting_on_bad_input
from crenel.engine.render.display import hidden_window

from .board import SIGNS, Board
from .game import Game
from .proof import agrees, outcomes, positions, solve
from .rules import load_rules
from .terminal import play_by_typing

app = typer.Typer(help="Tic-tac-toe against minimax.", add_completion=False, no_args_is_help=True)
Settings = Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a key of rules.toml.")]


@app.command()
def play(
    first: Annotated[bool, typer.Option("--first/--second", help="Whether you go first.")] = True,
    terminal: Annotated[bool, typer.Option("--terminal", help="Type your moves, with no window.")] = False,
    settings: Settings = None,
) -> None:
    """Play against the machine."""
    game = Game(load_rules(settings or ()), first=first)
    if terminal:
        play_by_typing(game)
        return
    with hidden_window("Tic-tac-toe", (420, 500)):
        from .window import BoardScene  # only now is OpenGL known to be there

        BoardScene(game).run()


@app.command()
def prove(settings: Settings = None) -> None:
    """Search the whole game with and without pruning, and play the machine against every line."""
    rules = load_rules(settings or ())
    board = Board(rules.board)
    for name, pruning in ("Unpruned", False), ("Alpha-beta", True):
        value, nodes, games = solve(board, board.empty, pruning=pruning)
        print(f"{name}: {nodes:,} nodes, {games:,} games, value {value:g}")
    same = [agrees(board, position) for position in positions(board)]
    print(f"The two give the same value in {sum(same):,} of {len(same):,} positions")
    for side, sign in SIGNS.items():
        ends = outcomes(board, board.empty, side, rules.machine)
        print(f"As {sign}, against every line: {ends['won']} won, {ends['drawn']} drawn, {ends['lost']} lost")


if __name__ == "__main__":
    with exiting_on_bad_input():
        app()
