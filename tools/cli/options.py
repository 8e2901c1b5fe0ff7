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
OPENING_SCENARIO = "kingdoms"
HEADLESS_SCENARIO = "classic"
USUAL_MATCHES = 100
USUAL_BUDGET = 2000

MATCH = "The match"
_RULES = "The rules"


def argument(metavar: str, help_text: str, **checks: Any) -> Any:
    return Argument(metavar=metavar, help=help_text, **checks)


def option(usage: str, help_text: str, panel: str | None = None, **checks: Any) -> Any:
    """`usage` is its names and then a word for its value, as in `--jobs -j J`. The `checks` are Typer's, as `min`."""
    *names, metavar = usage.split()
    return Option(*names, metavar=metavar, help=help_text, rich_help_panel=panel, **checks)


Scenario = Annotated[str, argument("SCENARIO", "One of the scenarios that `crenel list` shows.")]
Seed = Annotated[int, option("--seed N", "The same seed always gives the same result.", MATCH)]
Map = Annotated[str | None, option("--map NAME|PATH", "A map, or a .toml, Tiled or MovingAI file.", MATCH)]
Units = Annotated[int | None, option("--units N", "Resize the starting armies to this many in all.", MATCH)]
Factions = Annotated[
    str | None, option("--factions A,B", "Each team's faction, or one for all. `none` is no faction.", MATCH)
]
Alliances = Annotated[str | None, option("--alliances 1+3,2+4", "The teams that fight together, or `none`.", MATCH)]
Ticks = Annotated[int | None, option("--ticks N", "Stop after this many ticks at the latest.", min=0)]
Budget = Annotated[float, option("--budget GOLD", "What each side of a duel spends.", MATCH)]
Mods = Annotated[list[str] | None, option("--mod NAME|PATH", "Lay a mod over the base game. Repeatable.", _RULES)]
Settings = Annotated[
    list[str] | None, option("--set KEY=VALUE", "Change one rule, after the mods. Repeatable.", _RULES)
]
Plugins = Annotated[
    list[str] | None, option("--plugin F.py", "Run a Python plug-in that you trust. Repeatable.", _RULES)
]
Jobs = Annotated[
    int | None, option("--jobs -j J", "Processes to play on. By default, one for each core.", min=1, max=512)
]


def flag(names: str, help_text: str, panel: str | None = None) -> Any:
    """Typer's own help would show `<bool>` beside it, as if it took a value."""
    return Option(names, metavar="", help=help_text, rich_help_panel=panel)


View = Annotated[int | None, option("--view TEAM", "Under fog, show only what this team sees and remembers.")]
Json = Annotated[bool, flag("--json", "Print the result as one JSON object.")]


def output(metavar: str, help_text: str) -> Any:
    return written("--output -o", metavar, help_text)


def written(names: str, metavar: str, help_text: str, panel: str | None = None) -> Any:
    """A file that the command writes. With it come --force, and a check of the file before the command starts."""
    return option(f"{names} {metavar}", help_text, panel, writable=True, dir_okay=False)


def moment(help_text: str) -> Any:
    return option("--at SECONDS", f"{help_text} Also as M:SS.", parser=_seconds_from)


def _seconds_from(text: str) -> float:
    """
    >>> _seconds_from("90"), _seconds_from("1:30.5")
    (90.0, 90.5)
    """
    if not (parts := re.fullmatch(r"(?:(\d{1,9}):(?=[0-5]\d\b))?(\d*\.?\d+(?:e\d+)?|inf)", text.strip(), re.ASCII)):
        raise InputError(f"--at must be 0 or more seconds, as in --at 90, or a time, as in --at 1:30, not {text!r}")
    return 60 * int(parts[1] or 0) + float(parts[2])


def matches(help_text: str, least: int = 1, most: int = 1_000_000) -> Any:
    return option("--matches -n N", help_text, min=least, max=most)


Matches = Annotated[int, matches("How many to play.", most=10_000_000)]


def names_from(names: str | None) -> list[str] | None:
    return None if names is None else [name.strip() for name in names.split(",")]


def factions_from(names: str | None) -> list[str | None] | None:
    return None if names is None else [*(names_from(names) or ())]


def alliances_from(text: str | None) -> list[list[int]] | None:
    """
    >>> alliances_from("1+3, 2 + 4"), alliances_from("none"), alliances_from("1+3,2")
    ([[1, 3], [2, 4]], [], [[1, 3], [2]])
    """
    from ...game.rules.lineup import NO_ALLIANCES

    if text is None:
        return None
    if text.strip().lower() == NO_ALLIANCES:
        return []
    if "+" not in text or not re.fullmatch(r"\s*\d{1,9}\s*([+,]\s*\d{1,9}\s*)*", text, re.ASCII):
        raise InputError(
            f"--alliances: {text!r} is not groups of team numbers that are joined by +; write them as in"
            f" --alliances 1+3,2+4, or --alliances {NO_ALLIANCES}"
        )
    return [list(map(int, group.split("+"))) for group in text.split(",")]


def runner_from(jobs: Jobs) -> "Runner":
    from ..lab.run.runner import Runner

    return Runner(jobs, progress_bar)
