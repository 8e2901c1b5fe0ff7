"""`crenel path`: paths on a map, by the search that units use and with any of its strategies."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from ...engine.errors import InputError
from ...engine.space.strategies import Strategy, strategy_named
from ...engine.words import counted
from . import options
from .layers import RuleOptions
from .options import argument, option
from .output import note, print_json, print_table, say, wrote

if TYPE_CHECKING:
    from ...engine.ecs import Array
    from ..lab.paths import Query, Solution, Tile

_STRATEGIES = "astar, bfs, dfs or greedy; several, with commas between; or all. By default, that of the rules."


def path(
    layers: RuleOptions,
    map_name: Annotated[str, argument("MAP", "A map, or a .toml, Tiled or MovingAI file.")],
    scen: Annotated[Path | None, option("--scen F.scen", "A MovingAI file of scenarios.")] = None,
    start: Annotated[
        str | None, option("--from X,Y", "A tile, from 0,0 at the top left. By default, beside the first castle.")
    ] = None,
    goal: Annotated[str | None, option("--to X,Y", "The tile to reach. By default, beside the second castle.")] = None,
    names: Annotated[str | None, option("--strategy S", _STRATEGIES)] = None,
    output: Annotated[Path | None, options.output("FILE", "Draw what each explored, as a .png, .svg or .pdf.")] = None,
    as_json: options.Json = False,
) -> None:
    """Find a path between two tiles, or for every scenario in a file, and compare the strategies of the search."""
    from ..lab.paths import Query, default_ends, read_scenarios, solve

    if scen is not None and (start is not None or goal is not None):
        raise InputError("give either --scen FILE, or --from X,Y and --to X,Y, but not both")
    cost, castles, usual = _read_map(map_name, layers)
    strategies = [usual] if names is None else _strategies(names)
    if scen is None:
        first, last = default_ends(cost, castles) if start is None or goal is None else ((0, 0), (0, 0))
        queries = [Query(_tile("--from", start, first), _tile("--to", goal, last))]
    elif not (queries := read_scenarios(scen)) and output:
        raise InputError(f"{scen}: has no scenario to draw")
    height, width = cost.shape
    if other := next((query for query in queries if query.size not in (None, (width, height))), None):
        note(f"{other.origin}: was made for a map of another size than this one, of {width} by {height} tiles")
    solutions = [solve(cost, queries, strategy) for strategy in strategies]
    if output:
        from ..lab.report.path_plots import draw_searches

        draw_searches(cost, queries[-1], solutions, output)
    files = wrote(output)
    if as_json:
        each = [_fields(found, queries, scen is not None) for found in solutions]
        print_json((each[0] if len(each) == 1 else {"strategies": each}) | {"files": files})
        return
    if scen:
        _print_scenarios(solutions, queries, cost)
    else:
        _print_path(solutions, queries[0], cost)
    say(f"\nSet-up took {solutions[0].setup_seconds * 1000:,.0f} ms.", "dim")


def _strategies(names: str) -> list[Strategy]:
    if names.strip().lower() == "all":
        return [Strategy.BREADTH_FIRST, Strategy.DEPTH_FIRST, Strategy.GREEDY, Strategy.ASTAR]
    return list(dict.fromkeys(map(strategy_named, names.split(","))))


def _tile(option: str, text: str | None, default: "Tile") -> "Tile":
    if text is None:
        return default
    if not (parts := re.fullmatch(r"\s*([0-9]{1,9})\s*,\s*([0-9]{1,9})\s*", text)):
        raise InputError(f"{option}: {text!r} is not a column and a row, as in {option} 12,30")
    return int(parts[1]), int(parts[2])


def _read_map(map_name: str, layers: RuleOptions) -> "tuple[Array, list[Tile], Strategy]":
    """The costs of a map's tiles, its castles, and the strategy of its rules."""
    from ...game.maps.by_path import MOVINGAI_SUFFIX
    from ..lab.paths import castle_tiles, map_costs, read_costs

    if not map_name.lower().endswith(MOVINGAI_SUFFIX):
        rules, name = layers.rules_and_map(map_name)
        strategy = strategy_named(rules.rules.navigation.strategy)
        return map_costs(rules, str(name)), castle_tiles(rules, str(name)), strategy
    if layers.mods or layers.settings or layers.plugins:
        raise InputError("a MovingAI file is searched as it stands, so --mod, --set and --plugin cannot go with one")
    return read_costs(Path(map_name)), [], Strategy.ASTAR


def _fields(found: "Solution", queries: "list[Query]", is_file: bool) -> dict[str, object]:
    fields = {name: getattr(found, name) for name in ("lengths", "setup_seconds", "query_seconds", "expanded")}
    rest = {"optimal": found.count_optimal(queries)} if is_file else {"path": found.last_path}
    return {"strategy": found.strategy.key, **fields, **rest}


def _print_scenarios(solutions: "list[Solution]", queries: "list[Query]", cost: "Array") -> None:
    def row(found: "Solution") -> list[str]:
        optimal, pathless = found.count_optimal(queries), found.lengths.count(None)
        counts = f"{optimal:,}", f"{len(queries) - optimal - pathless:,}", f"{pathless:,}"
        return [found.strategy.label, *counts, f"{sum(filter(None, found.lengths)):,.2f}", *_work_cells(found)]

    say(f"Scenarios: {len(queries):,}.", "bold")
    print_table(
        ["Strategy", ">Optimal", ">Other", ">No path", ">Total length", ">Expanded", ">ms"], map(row, solutions)
    )
    if blocked := sum(any(cost[y, x] == 0 for x, y in (query.start, query.goal)) for query in queries):
        say(f"  {counted(blocked, 'scenario')} cannot have a path, since the start or the goal is blocked.", "dim")
    for found in solutions:
        if found.strategy is Strategy.ASTAR and found.count_optimal(queries) + found.lengths.count(None) < len(queries):
            say("  A* finds the shortest paths, so the file's lengths seem to be for another map.", "dim")


def _print_path(solutions: "list[Solution]", query: "Query", cost: "Array") -> None:
    from ..lab.paths import why_no_path

    def row(found: "Solution") -> list[str]:
        (length,) = found.lengths
        way = ("-", "-") if length is None else (f"{length:,.2f}", f"{len(found.last_path) - 1:,}")
        return [found.strategy.label, *way, *_work_cells(found)]

    if solutions[0].last_path:
        ends = "From {},{} to {},{}.".format(*query.start, *query.goal)
        say(f"{ends} A length counts each tile at its cost, so a road is shorter.", "bold")
    else:
        say(f"There is no path: {why_no_path(cost, query)}.", "bold")
    print_table(["Strategy", ">Length", ">Steps", ">Expanded", ">ms"], map(row, solutions))


def _work_cells(found: "Solution") -> tuple[str, str]:
    return f"{found.expanded:,}", f"{found.query_seconds * 1000:,.2f}"
