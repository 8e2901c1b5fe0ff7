"""Which commands there are, what `crenel` does without one, and how the program ends."""

import atexit
import gc
import io
import logging
import random
import sys
from importlib import import_module
from importlib.metadata import version
from typing import Annotated

import typer

from ...engine.errors import exiting_on_bad_input
from ...engine.io.shell import command_line
from . import options
from .examples import examples
from .groups import as_typer_command
from .output import note, say
from .sheet import sheet

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_OPENING_SEEDS = 1_000_000  # few enough to type

# Each command is the function of its name, in the module of its name.
# A summary has at most 64 characters, to fit one line of an 80-column terminal.
_PANELS = {
    "For spectators": {
        "watch": "Watch a match or a replay in a window.",
        "run": "Play one match without a window, and print how it ended.",
        "render": "Draw a match or a replay as a PNG, a GIF or an MP4.",
        "plot": "Chart the armies and mines of a logged match.",
        "list": "Show the scenarios, maps, generals, units and mods.",
    },
    "For modders": {
        "new": "Start a mod.",
        "check": "Report every mistake in some mods, with files and lines.",
        "pack": "Put a mod and its files in one zip, to share.",
        "explain": "Show a rule's value, and where it comes from.",
        "diagram": "Show a state machine, or a faction's tech tree.",
        "trace": "Count each row's firings, and say why one never fired.",
        "schema": "Print the JSON Schema of a mod, for an editor.",
        "workshop": "Teach a neural general in a window.",
        "train": "Train a network, and save it as a general.",
        "coach": "Evolve a stronger general.",
    },
    "For designers": {
        "audit": "Find the flaws in a game's balance, with no goals given.",
        "batch": "Play many matches, and print win rates.",
        "duel": "Fight units against each other at equal cost.",
        "tournament": "Rate the generals in a round robin.",
        "army": "Find the best mixed armies at a budget.",
        "meta": "Find the equilibrium of strategies, and its best exploit.",
        "price": "Find the fair cost of a unit, building or upgrade.",
        "compare": "Say what a mod changes.",
        "sweep": "Show how a result moves with a number of the rules.",
        "verify": "Check that the game meets stated goals.",
        "tune": "Find the smallest mod that meets them.",
        "odds": "Fit the chances of winning that the timeline shows.",
    },
    "For developers": {
        "path": "Find shortest paths on a map, and time the search.",
        "bench": "Time the engine beside its peers.",
        "soak": "Play random matches, and report any that breaks.",
    },
}

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode="markdown")
for panel, commands in _PANELS.items():
    for name, summary in commands.items():
        python_name = "catalog" if name == "list" else name
        function = getattr(import_module(f".{python_name}", __package__), python_name)
        app.command(name, short_help=summary, rich_help_panel=panel)(as_typer_command(name, function))
app.add_typer(examples, name="examples", rich_help_panel="For modders")
app.add_typer(sheet, name="sheet", rich_help_panel="For designers")


@app.callback(invoke_without_command=True)
def crenel(
    context: typer.Context,
    show_version: Annotated[bool, options.flag("--version", "Print the version and exit.")] = False,
) -> None:
    """AI generals fight over gold mines and castles. With no command, watch a new match of Kingdoms."""
    if show_version:
        say(f"crenel {version('crenel')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        _watch_default()


def _watch_default() -> None:
    from ...game import load_rules
    from ...game.viewer.launch import MatchSetup, NoWindowError, open_window
    from .commentary import narrate

    rules, seed = load_rules(scenarios=[options.OPENING_SCENARIO]), random.randrange(_OPENING_SEEDS)
    draw = random.Random(seed)
    setup = MatchSetup(options.OPENING_SCENARIO, seed).varied(rules, draw).with_characters(rules, draw)
    lineup = setup.lineup(rules)
    factions = ",".join(faction or "none" for faction in lineup.factions)
    again = ["crenel", "watch", setup.scenario, "--seed", str(seed), "--map", lineup.map, "--factions", factions]
    note(f"To see this match again: {command_line([*again, '--generals', ','.join(lineup.generals)])}")
    try:
        open_window(rules, setup)
    except NoWindowError as error:
        note(f"Telling the match here, because {'. '.join(str(error).splitlines())}")
        with setup.start(rules) as match:
            narrate(match)


def main() -> None:
    """Typer itself ends quietly on Ctrl-C (exit 130) and on a closed pipe (exit 1)."""
    # Starting up makes many lasting objects. Searching them for garbage would take a fifth of the time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    logging.basicConfig(format="%(message)s")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a mod's names may not fit the terminal's encoding
    with exiting_on_bad_input():
        app(prog_name="crenel")
