"""The command line: `python -m tetris`."""

from statistics import median
from typing import Annotated

import typer

from crenel.engine.errors import exiting_on_bad_input
from crenel.engine.render.display import hidden_window
from crenel.engine.words import counted

from .game import Game
from .machine import play_alone
from .rules import load_rules

app = typer.Typer(help="Tetris, played by a weighted score.", add_completion=False, no_args_is_help=True)
Settings = Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a key of rules.toml.")]
Seed = Annotated[int, typer.Option(min=0, help="Decides the pieces. Each further game takes the next seed.")]
Speed = Annotated[str, typer.Option(help="How fast pieces fall: easy, normal, hard, blur, or one that you add.")]


@app.command()
def watch(speed: Speed = "hard", seed: Seed = 1, settings: Settings = None) -> None:
    """Watch the machine play."""
    _show(Game(load_rules(settings or ()), seed, speed, race=False))


@app.command()
def race(speed: Speed = "normal", seed: Seed = 1, settings: Settings = None) -> None:
    """Race the machine, with the same pieces."""
    _show(Game(load_rules(settings or ()), seed, speed, race=True))


@app.command()
def measure(
    games: Annotated[int, typer.Option(min=1, help="Games to play.")] = 30,
    cap: Annotated[int, typer.Option(min=1, help="Lines at which a game is cut off.")] = 100_000,
    seed: Seed = 1,
    settings: Settings = None,
) -> None:
    """Let the machine play with no window, and report the lines of each game and the median."""
    rules, results = load_rules(settings or ()), []
    for game in range(seed, seed + games):
        results.append(lines := play_alone(rules, game, cap))
        print(f"Seed {game}: {counted(lines, 'line')}{' (cut off)' if lines == cap else ''}", flush=True)
    cut = results.count(cap)
    middle = f"{'at least ' if 2 * cut >= games else ''}{median(results):,.10g}"
    print(f"Median: {middle} lines in {counted(games, 'game')}, with {cut} cut off at {cap:,}")


def _show(game: Game) -> None:
    with hidden_window("Tetris", (320 * len(game.wells), 680)):
        from .window import WellsScene  # only now is OpenGL known to be there

        WellsScene(game).run()


if __name__ == "__main__":
    with exiting_on_bad_input():
        app()
