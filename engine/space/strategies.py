"""The orders in which a search with a goal can take its cells."""

from enum import IntEnum
from typing import Literal, TypeAlias

from ..errors import InputError, unknown

StrategyName: TypeAlias = Literal["astar", "breadth_first", "depth_first", "greedy"]

_SHORT_NAMES = {"a*": "astar", "a_star": "astar", "bfs": "breadth_first", "dfs": "depth_first"}


class Strategy(IntEnum):
    """Which waiting cell is expanded next. Each finds a path if there is one, and A* alone finds the cheapest."""

    ASTAR = 0  # that with the least sum of distance so far and estimate of the rest
    BREADTH_FIRST = 1  # that with the fewest steps so far
    DEPTH_FIRST = 2  # the newest
    GREEDY = 3  # that with the least estimate

    @property
    def key(self) -> str:
        """As files and JSON spell it."""
        return self.name.lower()

    @property
    def label(self) -> str:
        return "A*" if self is Strategy.ASTAR else self.name.capitalize().replace("_", "-")


def strategy_named(name: str) -> Strategy:
    """
    >>> [strategy_named(name).key for name in ("A*", "bfs", "depth-first")]
    ['astar', 'breadth_first', 'depth_first']
    """
    known, key = {strategy.key: strategy for strategy in Strategy}, name.strip().lower().replace("-", "_")
    if (key := _SHORT_NAMES.get(key, key)) not in known:
        raise InputError(unknown("strategy", name, known))
    return known[key]
