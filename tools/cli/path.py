"""`crenel path`: shortest paths on a map, by the search that units use."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ...engine.errors import InputError
from . import options
from .output import note, print_json, say

if TYPE_CHECKING:
    from ...engine.ecs import Array
    from ..lab.paths import Query, Solution


def path(
    map_name: Annotated[str, Argument(metavar="MAP", help="A map, or a .toml, Tiled or MovingAI file.")],
    scen: Annotated[Path | None, Option("--scen", metavar="F.scen", help="A MovingAI file of scenarios.")] = None,
    start: Annotated[str | None, Option("--from", metavar="X,Y", help="A tile, from 0,0 at the top left.")] = None,
    goal: Annotated[str | None, Option("--to", metavar="X,Y", help="The tile to reach.")] = None,
    mods: options.Mods = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Find the shortest path between two tiles, or for every scenario in a file, and time the search."""
    from ..lab.paths import Query, read_scenarios, solve

    if scen is not None and start is None and goal is None:
        queries = read_scenarios(scen)
    elif scen is None and start is not None and goal is not None:
        queries = [Query(_tile("--from", start), _tile("--to", goal))]
    else:
        raise InputError("give either --scen FILE, or both --from X,Y and --to X,Y")
    cost = _costs(map_name, mods, settings)
    height, width = cost.shape
    if other := next((query for query in queries if query.size not in (None, (width, height))), None):
        note(f"{other.origin}: was made for a map of another size than this one, of {width} by {height} tiles")
    found = solve(cost, queries)
    if as_json:
        fields = {name: getattr(found, name) for name in ("lengths", "setup_seconds", "query_seconds", "expanded")}
        print_json(fields | ({"optimal": found.count_optimal(queries)} if scen else {"path": found.last_path}))
    else:
        say(_tally(found, queries) if scen else _describe(found), "bold")
        search = f"Searching took {found.query_seconds * 1000:,.2f} ms and expanded {found.expanded:,} tiles"
        say(f"{search}, after {found.setup_seconds * 1000:,.0f} ms of set-up.", "dim")


def _tile(option: str, text: str) -> tuple[int, int]:
    if not (parts := re.fullmatch(r"\s*([0-9]{1,9})\s*,\s*([0-9]{1,9})\s*", text)):
        raise InputError(f"{option}: {text!r} is not a column and a row, as in {option} 12,30")
    return int(parts[1]), int(parts[2])


def _costs(map_name: str, mods: options.Mods, settings: options.Settings) -> "Array":
    from ...game.maps.naming import MOVINGAI_SUFFIX
    from ..lab.paths import map_costs, read_costs

    if not map_name.lower().endswith(MOVINGAI_SUFFIX):
        rules, name = options.rules_and_map(mods, settings, None, map_name)
        return map_costs(rules, str(name))
    if mods or settings:
        raise InputError("a MovingAI file is searched as it stands, so --mod and --set cannot go with one")
    return read_costs(Path(map_name))


def _tally(found: "Solution", queries: "list[Query]") -> str:
    optimal, pathless = found.count_optimal(queries), found.lengths.count(None)
    counts = {"Scenarios": len(queries), "as long as the file says": optimal, "with no path": pathless}
    counts["of another length"] = len(queries) - optimal - pathless
    return "; ".join(f"{label}: {count:,}" for label, count in counts.items()) + "."


def _describe(found: "Solution") -> str:
    (length,) = found.lengths
    if length is None:
        return "There is no path: an end is blocked, or walls part the two."
    return f"Length: {length:,.2f} tiles at a cost of 1; steps: {len(found.last_path) - 1:,}."
