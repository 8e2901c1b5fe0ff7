"""Policy-space response oracles: solve a table of payoffs, add the best response to its equilibrium, and repeat."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Generic

import numpy as np

from ..run.runner import Runner
from .best_response import Response, best_response, fitness, race
from .equilibrium import equilibrium
from .scoreboard import SEATS, Game, S, Scoreboard, Worth

_FIRST_ROWS, _MORE_ROWS = 6, 2  # of the table
_CLEAR_WIN = 0.7  # a score with which a simple strategy joins the table without a search
_FINALISTS = 3  # for the best exploit
# Matches, as multiples of those of a pair in the table.
_SCREENING, _CLOSE_PAIR, _WORTH, _EXPLOIT = 0.5, 4, 2, 10


@dataclass(frozen=True)
class Metagame(Generic[S]):
    labels: dict[S, str]
    """Of the simple strategies, and of those that the searches found."""
    payoffs: dict[S, dict[S, Worth]]
    """What each strategy of the table scores against each."""
    mix: dict[S, float]
    """The table's equilibrium, or the rival that was given. The most played comes first."""
    worths: dict[S, Worth]
    """Of all that have a label, against the mix and on fresh seeds. The best comes first."""
    responses: list[Response[S]]
    """What each search found, against the mix as it then was."""
    exploit: Response[S] | None
    """The winner among the best few of `worths`, measured once more. It is None if there is only one strategy."""
    sides: Counter[int | None]
    """How many of all the matches each side won. None counts the draws."""
    seeds: tuple[int, int]
    notes: list[str]

    @property
    def matches(self) -> int:
        return self.sides.total()

    @property
    def is_exploitable(self) -> bool:
        """Whether the exploit is shown to beat the mix."""
        return self.exploit is not None and self.exploit.worth.interval[0] > 0.5


class _Table(Generic[S]):
    """The payoffs. All pairs play the same seeds, and those on which the equilibrium turns play more of them."""

    def __init__(self, board: Scoreboard[S], matches: int) -> None:
        self.rows: list[S] = []
        self.payoffs: dict[S, dict[S, Worth]] = {}
        self._board, self._matches = board, matches
        self._seeds = board.fresh_seeds(_CLOSE_PAIR * matches)
        self._close: set[frozenset[S]] = set()

    def start(self, simple: list[S]) -> dict[S, float]:
        """Take those that do best against the first, and then, a few at a time, any that clearly beat the mix."""
        (obvious, *others), screening = simple, math.ceil(_SCREENING * self._matches)
        joining = [obvious, *race(self._board, others, {obvious: 1}, screening, _FIRST_ROWS - 1)]
        while True:
            self.rows += joining
            mix = self.solve()
            worths = self._board.against([one for one in simple if one not in self.rows], mix, screening)
            winners = [one for one, worth in worths.items() if worth.score > _CLEAR_WIN]
            if not (joining := sorted(winners, key=lambda one: -fitness(worths[one]))[:_MORE_ROWS]):
                return mix

    def solve(self) -> dict[S, float]:
        while True:
            self._fill()
            scores = np.array([[worth.score for worth in row.values()] for row in self.payoffs.values()])
            weights = equilibrium(scores).weights
            mix = {self.rows[row]: float(weights[row]) for row in np.argsort(-weights, kind="stable") if weights[row]}
            least = 0.5 - 1 / math.sqrt(self._matches)  # at most two standard errors short of the mix's own score
            contenders = [one for one, score in zip(self.rows, scores @ weights, strict=True) if score > least]
            if (close := set(map(frozenset, product(contenders, mix)))) <= self._close:
                return mix
            self._close |= close

    def _fill(self) -> None:
        def rounds(one: S, other: S) -> list[tuple[S, int]]:
            count = None if frozenset((one, other)) in self._close else math.ceil(self._matches / SEATS)
            return [(other, seed) for seed in self._seeds[:count]]

        worths = iter(self._board.worths((one, rounds(one, other)) for one, other in product(self.rows, repeat=2)))
        self.payoffs = {one: {other: next(worths) for other in self.rows} for one in self.rows}


def solve_metagame(
    game: Game[S],
    matches: int,
    searches: int,
    runner: Runner,
    tell: Callable[[str], None] = lambda _: None,
    rival: S | None = None,
) -> Metagame[S]:
    """`matches` are for each pair of the table, and set the size of every other step. `tell` hears of each step.

    The last search's response is not added to the table, so the final mix has been searched against. With a `rival`,
    there is no table: that strategy is the mix, and each search goes on from what the others found.
    """
    board, responses = Scoreboard(game, runner), list[Response[S]]()
    labels, table = dict[S, str](), _Table(board, matches)
    for label, strategy in game.simple().items():
        labels.setdefault(strategy, label)
    if rival is None:
        tell("Filling the table")
    mix = table.start([*labels]) if rival is None else {rival: 1.0}
    for number in range(1, searches + 1):
        tell(f"Search {number} of {searches}")
        responses.append(found := best_response(board, mix, matches, [*mix, *labels] if rival is None else labels))
        labels.setdefault(found.strategy, f"response {number}")
        if rival is None and number < searches and found.worth.score > 0.5:
            table.rows = list(dict.fromkeys([*table.rows, found.strategy]))
            mix = table.solve()
    tell("Measuring on fresh seeds")
    worths = dict(sorted(board.against(labels, mix, _WORTH * matches).items(), key=lambda entry: -fitness(entry[1])))
    best = race(board, [one for one in worths if [one] != list(mix)][:_FINALISTS], mix, _WORTH * matches)
    exploit = next((Response(*entry) for entry in board.against(best, mix, _EXPLOIT * matches).items()), None)
    seeds = game.first.seed, board.next_seed - 1
    return Metagame(labels, table.payoffs, mix, worths, responses, exploit, board.sides, seeds, list(board.notes))
