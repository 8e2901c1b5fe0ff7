"""Which commands there are, what `crenel` does without one, and how the program ends."""

import atexit
import gc
import io
import logging
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from ...engine.errors import exiting_on_bad_input
from . import options
from .batch import batch
from .bench import bench
from .catalog import catalog
from .check import check
from .coach import coach
from .compare import compare
from .diagram import diagram
from .duel import duel
from .examples import examples
from .explain import explain
from .new import new
from .odds import odds
from .output import note, say
from .path import path
from .plot import plot
from .render import render
from .run import run
from .schema import schema
from .soak import soak
from .sweep import sweep
from .tournament import tournament
from .train import train
from .tune import tune
from .verify import verify
from .watch import watch
from .workshop import workshop

_OBJECTS_BETWEEN_COLLECTIONS = 50_000

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode="markdown")
app.command()(watch)
app.command()(run)
app.command()(batch)
app.command()(duel)
app.command()(compare)
app.command()(sweep)
app.command()(tournament)
app.command()(verify)
app.command()(tune)
app.command("list")(catalog)
app.command()(check)
app.command()(new)
app.command()(explain)
app.command()(diagram)
app.command()(schema)
app.command()(render)
app.command()(train)
app.command()(workshop)
app.command()(coach)
app.command()(odds)
app.command()(plot)
app.command()(path)
app.command()(bench)
app.command()(soak)
app.add_typer(examples, name="examples")


@app.callback(invoke_without_command=True)
def crenel(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version and exit.")] = False,
) -> None:
    """AI generals fight over gold mines and castles. With no command, watch a skirmish."""
    if show_version:
        say(f"crenel {version('crenel')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        _show_off()


def _show_off() -> None:
    from ...game import load_rules
    from ...game.viewer.launch import SHOWCASE, Billing, NoWindowError, open_window
    from .commentary import tell

    rules, billing = load_rules(), Billing(SHOWCASE, options.FIRST_SEED)
    try:
        open_window(rules, billing)
    except NoWindowError as error:
        note(f"Telling the match here, because {'. '.join(str(error).splitlines())}")
        with billing.start(rules) as match:
            tell(match)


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
