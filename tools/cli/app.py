"""Which commands there are, and how the program ends."""

import logging
import sys

import typer

from ...engine.errors import InputError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode="markdown")


@app.callback()
def crenel() -> None:
    """AI generals fight over gold mines and castles."""


def main() -> None:
    logging.basicConfig(format="%(message)s")
    try:
        app(prog_name="crenel")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
