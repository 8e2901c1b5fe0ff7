"""The search for the strategy that does best against a mix."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic

import numpy as np

from ....engine.ai.evolution import Evolution
from ....engine.ecs import Array
from .scoreboard import Mix, S, Scoreboard, Worth

_GENERATIONS, _POPULATION, _FINALISTS = 3, 12, 8
_MOST_CHANGES = 3  # in one search, so that what it finds is easy to read, and most candidates are still sound
_MARGIN_WEIGHT = 0.2  # beside the score; it still guides where every match is won, or lost
# Matches, as multiples of the search's `matches`.
_FIRST_LOOK, _FINAL_LOOK, _CONFIRMATION = 0.2, 0.3, 5


@dataclass(frozen=True)
class Response(Generic[S]):
    strategy: S
    worth: Worth
    """Against the mix, on seeds that had no part in choosing it."""


def best_response(board: Scoreboard[S], mix: Mix[S], matches: int, starts: Iterable[S]) -> Response[S]:
    """Search round the best of the `starts`.

    It plays about 40 times `matches`. The winner of a search was lucky as well as good, so it is measured anew. It is
    one of the starts if nothing did better.
    """
    leaders = race(board, starts, mix, math.ceil(_FIRST_LOOK * matches), keep=2)
    finalists = [*leaders, *_evolved(board, leaders[0], mix, math.ceil(_FINAL_LOOK * matches))]
    (winner,) = race(board, list(dict.fromkeys(finalists))[:_FINALISTS], mix, math.ceil(_FINAL_LOOK * matches))
    return Response(winner, board.against([winner], mix, _CONFIRMATION * matches)[winner])


def race(board: Scoreboard[S], candidates: Iterable[S], mix: Mix[S], matches: int, keep: int = 1) -> list[S]:
    """The best few, the best first, by successive halving: the better half goes on, and gets twice the matches."""
    left, rivals = list(dict.fromkeys(candidates)), []
    while len(left) > keep:
        rivals += board.rivals(mix, matches)
        fitnesses = map(fitness, board.worths((one, rivals) for one in left))
        left = _ranked(dict(zip(left, fitnesses, strict=True)))[: max(math.ceil(len(left) / 2), keep)]
        matches *= 2
    return left


def fitness(worth: Worth) -> float:
    return worth.score + _MARGIN_WEIGHT * worth.margin


def _evolved(board: Scoreboard[S], start: S, mix: Mix[S], matches: int) -> list[S]:
    """Variants of `start`, the most promising first."""
    traits, seen = board.game.traits(start), dict[S, float]()
    search = Evolution(np.full(len(traits), 0.5), board.next_seed)

    def variant(point: Array) -> S:
        changes = 2 * point - 1
        largest = np.argsort(-abs(changes), kind="stable")[:_MOST_CHANGES]
        return board.game.varied(start, {traits[trait]: float(changes[trait]) for trait in largest})

    for _ in range(_GENERATIONS):
        points = search.ask(_POPULATION)
        candidates = list(map(variant, points))
        seen |= {one: fitness(worth) for one, worth in board.against(candidates, mix, matches).items()}
        search.tell(points, np.array([seen[one] for one in candidates]))
    return [variant(search.center), *_ranked(seen)]


def _ranked(fitnesses: dict[S, float]) -> list[S]:
    return sorted(fitnesses, key=lambda one: -fitnesses[one])
