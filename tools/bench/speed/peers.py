"""Timing the other libraries. None is needed: each is imported by name, and only if it is installed."""

import math
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from typing import Any, TypeAlias

import numpy as np

from ....engine.ecs import Array
from ...lab.cpu_clock import now
from .timing import TimedRun

Finder: TypeAlias = Callable[[tuple[int, int], tuple[int, int]], Any]
"""From a start and a goal to the cells of a path, all as (x, y)."""

MAGENT, W9, PYASTAR = "magent2", "w9-pathfinding", "pyastar2d"
HOW_TO_INSTALL = "`pip install --group bench` in Crenel's source folder, with pip 25.1 or later"


def installed(names: Sequence[str]) -> dict[str, str]:
    """The version of each of these packages that is installed."""
    versions = {}
    for name in names:
        with suppress(PackageNotFoundError):
            versions[name] = version(name)
    return versions


def play_magent(side: int, steps: int, seed: int, *, observed: bool) -> TimedRun:
    """Its C++ engine is called directly, because its PettingZoo wrapper would add Python for each agent."""
    os.environ["OMP_NUM_THREADS"] = "1"  # read when its library loads; by default it takes half of the cores
    game = import_module("magent2.environments.battle_v4").parallel_env(map_size=side)
    game.reset(seed=seed)
    world, armies = game.env, game.handles
    shape = steps, len(armies), max(map(world.get_num, armies))
    choices = world.get_action_space(armies[0])[0]
    unit_ticks, script = 0, np.random.default_rng(seed).integers(choices, size=shape, dtype=np.int32)
    began = now()
    for step in script:
        for army, actions in zip(armies, step, strict=True):
            if observed:
                world.get_observation(army)
            world.set_action(army, actions)  # it reads one for each living agent
            unit_ticks += world.get_num(army)
        world.step()
        world.clear_dead()
    return TimedRun(unit_ticks, now() - began)


def _w9_finder(is_open: Array) -> Finder:
    spaces = import_module("w9_pathfinding.envs")
    grid = spaces.Grid(
        np.where(is_open, 1.0, -1.0).tolist(),
        diagonal_movement=spaces.DiagonalMovement.only_when_no_obstacle,
        diagonal_movement_cost_multiplier=math.sqrt(2),
    )
    return import_module("w9_pathfinding.pf").AStar(grid).find_path


def _pyastar_finder(is_open: Array) -> Finder:
    weights = np.ascontiguousarray(np.where(is_open.T, 1, np.inf), np.float32)  # it indexes by [x, y] then
    find = import_module("pyastar2d").astar_path
    return lambda start, goal: find(weights, start, goal, allow_diagonal=True)


FINDERS: dict[str, Callable[[Array], Finder]] = {W9: _w9_finder, PYASTAR: _pyastar_finder}
"""Each prepares a map, which is [row, column] of whether a cell is open."""
