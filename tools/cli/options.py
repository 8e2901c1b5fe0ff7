"""Single options that several commands share, as annotations: `def duel(seed: Seed = FIRST_SEED)`.

Those that go together are grouped in `layers.py`, `lineup.py`, `matchup.py` and `lab.py`.
"""

import re
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ...engine.errors import InputError
from .output import progress_bar

if TYPE_CHECKING:
    from ..lab.run.runner import Runner

FIRST_SEED = 1
HEADLESS_SCENARIO = "classic"
USUAL_MATCHES = 100
USUAL_BUDGET = 2000

MATCH = "The match"
_RULES = "The rules"

Scenario = Annotated[str, Argument(metavar="SCENARIO", help="One of the scenarios that `crenel list` shows.")]
Seed = Annotated[
    int, Option("--seed", metavar="N", help="The same seed always gives the same result.", rich_help_panel=MATCH)
]
Map = Annotated[
    str | None,
    Option("--map", metavar="NAME|PATH", help="A map, or a .toml, Tiled or MovingAI file.", rich_help_panel=MATCH),
]
Units = Annotated[
    int | None,
    Option("--units", metavar="N", help="Resize the starting armies to this many in all.", rich_help_panel=MATCH),
]
Budget = Annotated[
    float, Option("--budget", metavar="GOLD", help="What each side of a duel spends.", rich_help_panel=MATCH)
]
Mods = Annotated[
    list[str] | None,
    Option("--mod", metavar="NAME|PATH", help="Lay a mod over the base game. Repeatable.", rich_help_panel=_RULES),
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change one rule, after the mods. Repeatable.", rich_help_panel=_RULES),
]
Plugins = Annotated[
    list[str] | None,
    Option("--plugin", metavar="F.py", help="Run a Python plug-in that you trust. Repeatable.", rich_help_panel=_RULES),
]
Jobs = Annotated[
    int | None,
    Option("--jobs", "-j", min=1, max=512, metavar="J", help="Processes to play on. By default, one for each core."),
]


def flag(names: str, help_text: str, panel: str | None = None) -> Any:
    """Typer's own help would show `<bool>` beside it, as if it took a value."""
    return Option(names, metavar="", help=help_text, rich_help_panel=panel)


Json = Annotated[bool, flag("--json", "Print the result as one JSON object.")]


def output(metavar: str, help_text: str) -> Any:
    return written("--output -o", metavar, help_text)


def written(names: str, metavar: str, help_text: str, panel: str | None = None) -> Any:
    """A file that the command writes. With it come --force, and a check of the file before the command starts."""
    return Option(*names.split(), metavar=metavar, help=help_text, rich_help_panel=panel, writable=True, dir_okay=False)


def moment(help_text: str) -> Any:
    return Option("--at", metavar="SECONDS", parser=_seconds_from, help=f"{help_text} Also as M:SS.")


def _seconds_from(text: str) -> float:
    """
    >>> _seconds_from("90"), _seconds_from("1:30.5")
    (90.0, 90.5)
    """
    if not (parts := re.fullmatch(r"(?:(\d{1,9}):(?=[0-5]\d\b))?(\d*\.?\d+(?:e\d+)?|inf)", text.strip(), re.ASCII)):
        raise InputError(f"--at must be 0 or more seconds, as in --at 90, or a time, as in --at 1:30, not {text!r}")
    return 60 * int(parts[1] or 0) + float(parts[2])


def matches(help_text: str, least: int = 1, most: int = 1_000_000) -> Any:
    return Option("--matches", "-n", min=least, max=most, metavar="N", help=help_text)


Matches = Annotated[int, matches("How many to play.", most=10_000_000)]


def names_from(names: str | None) -> list[str] | None:
    return None if names is None else [name.strip() for name in names.split(",")]


def runner_from(jobs: Jobs) -> "Runner":
    from ..lab.run.runner import Runner

    return Runner(jobs, progress_bar)
