"""`python -m crenel.tools.bench.ground` times each tick of a large match while buildings rise and fall."""

from time import thread_time
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer

from ...data import FOLDER
from ...engine.ecs import Array, Kinds
from ...engine.errors import exiting_on_bad_input
from ...engine.rules.layers import values_layer
from ...engine.space.grid import Grid
from ...game import Match, load_rules
from ...game.maps.path_maps import is_free
from ...game.model.quantities import TILE
from ...game.rules.rulebook import Rulebook
from ...game.systems.components import Identity
from ...game.systems.spawning import rows_of, spawn

_ZOOM = 4  # of a generated map
_STANDING = 200  # halls, after which one falls for each that rises
_TICKS_PER_MINE = 40
_WALL_PIECES = 4  # that rise in a tick


class GroundCase(NamedTuple):
    order: str | None  # for all units, in place of their generals'
    roster: dict[str, int]


_USUAL = {"infantry": 5, "archer": 3, "cavalry": 2}
CASES = {
    "led by generals": GroundCase(None, _USUAL),
    "advancing": GroundCase("advance", _USUAL),
    "moving to a point": GroundCase("move", _USUAL),
    "with rams and fliers": GroundCase(None, _USUAL | {"ram": 1, "griffin": 1}),
}


def rules_for(case: GroundCase, side: int, units: int) -> Rulebook:
    generate = {"size": [side // _ZOOM] * 2, "mines": 10}
    base = load_rules(settings=[f"maps.random.generate.{key}={value}" for key, value in generate.items()])
    small = base.maps["random"]
    rows = ["".join(symbol * _ZOOM for symbol in row) for row in small.rows for _ in range(_ZOOM)]
    objects = [one.model_dump(exclude_none=True) | {"at": [_ZOOM * at + 1 for at in one.at]} for one in small.objects]
    kinds = {"ram": {"extends": "infantry", "radius": 24}, "griffin": {"extends": "cavalry", "movement": "flying"}}
    tables: dict[str, Any] = {
        "buildings": {
            "wall": {"health": 200, "cost": 1e9},
            "hall": {"extends": "wall", "footprint": 3},
            "mine": {"cost": 1e9},  # as in any match in which mines are built
        },
        "movements": {"flying": {"others": 1, "flies": True}},
        "units": {name: kind for name, kind in kinds.items() if name in case.roster},
        "maps": {"large": {"terrain": "\n".join(rows), "objects": objects}},
        "scenarios": {
            "large": {
                "map": "large",
                "armies": {"host": {"units": units // 2, "roster": case.roster, "standoff": 600}},
                "deployment": {"breadth": 9, "regiment": 10},
            }
        },
    }
    return base.topped([values_layer("the benchmark", tables, FOLDER)])


def measure(case: GroundCase, side: int, units: int, ticks: int, seed: int) -> Array:
    """The milliseconds of each tick, with the changes that are made before it."""
    random, costs, halls = np.random.default_rng(seed), [], list[int]()
    with Match(rules_for(case, side, units), "large", seed) as match:
        world = match.world
        _give_orders(match, case.order)
        for tick in range(ticks):
            start = thread_time()
            for line in range(tick * _WALL_PIECES, min((tick + 1) * _WALL_PIECES, side)):
                _build(match, "wall", 0, side // 2, line)
            halls += _build(match, "hall", 1 + tick % 2, *random.integers(side, size=2).tolist())
            if tick % _TICKS_PER_MINE == _TICKS_PER_MINE - 1:
                _build(match, "mine", 0, *random.integers(side, size=2).tolist())
            if len(halls) > _STANDING:
                world.delete(Identity, rows_of(world, [halls.pop(0)]))
            match.step()
            costs.append(thread_time() - start)
    return 1000 * np.array(costs)


def _give_orders(match: Match, order: str | None) -> None:
    world = match.world
    who, entities = world[Identity], world.tables[Identity].entities
    for team in (1, 2) if order else ():
        own = np.flatnonzero(who["is_unit"] & (who["team"] == team)).tolist()
        castle = next(site for site in match.stage.landscape.sites if site.team == 3 - team)
        match.order([entities[row] for row in own], order or "", (castle.x, castle.y) if order == "move" else None)


def _build(match: Match, kind: str, team: int, column: int, row: int) -> list[int]:
    """The id of a new building, if there is room for one."""
    world = match.world
    if not is_free(world[Grid], column, row, match.rules.buildings[kind].footprint):
        return []
    rows = spawn(world, world.get(Kinds).numbers[kind], team, [(column + 0.5) * TILE], [(row + 0.5) * TILE])
    return world[Identity]["id"][rows].tolist()


def main(
    side: Annotated[int, typer.Option(min=160, max=1020, help="Tiles along each side of the map.")] = 512,
    units: Annotated[int, typer.Option(min=2, help="Units in all.")] = 20_000,
    ticks: Annotated[int, typer.Option(min=1, help="Ticks to time in each match.")] = 600,
    seed: Annotated[int, typer.Option(min=0)] = 1,
) -> None:
    """Print milliseconds of CPU time."""
    typer.echo(f"{'':22}{'mean':>6}{'slowest':>9}")
    for name, case in CASES.items():
        costs = measure(case, side, units, ticks, seed)
        typer.echo(f"{name:22}{costs.mean():6.1f}{costs.max():9.1f}")


if __name__ == "__main__":
    with exiting_on_bad_input():
        typer.run(main)
