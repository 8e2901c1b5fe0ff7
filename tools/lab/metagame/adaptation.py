"""How a general would change its purchases and timing to do better under some rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ....game import MatchSpec, Rulebook
from ..run.runner import Runner
from .best_response import best_response
from .scoreboard import Scoreboard, Worth
from .strategies import Strategy, soldiers_on_offer
from .strategy_game import BUY, ODDS, SIZE, StrategyGame

_MATCHES = 20  # the size of the search, which plays about 40 times as many
_FIRST_STEP = 0.4  # in each trait alone; it makes a weight of 1 into 10 or 0.1
_LEAST_WEIGHT = 0.1  # of a soldier, so that a general still has an army when its favorite is banned


@dataclass(frozen=True)
class Adaptation:
    before: Strategy
    after: Strategy
    """The same as `before`, unless a change was shown to do better."""
    rivals: Sequence[Strategy]
    old: Worth
    new: Worth
    """Both are against the rivals as they were, on seeds that had no part in the search."""

    @property
    def is_changed(self) -> bool:
        return self.after != self.before


def adapt(
    rules: Rulebook, first: MatchSpec, player: Strategy, rivals: Sequence[Strategy], runner: Runner
) -> Adaptation:
    """A short search for its best response to the rivals, each met equally often."""
    game = _Variants(rules, first, player)
    board, mix = Scoreboard(game, runner), dict.fromkeys(rivals, 1 / len(rivals))
    steps = (game.varied(player, {trait: way * _FIRST_STEP}) for trait in game.traits(player) for way in (1, -1))
    found = best_response(board, mix, _MATCHES, [player, *steps])
    if found.strategy == player:
        return Adaptation(player, player, rivals, found.worth, found.worth)
    old = board.against([player], mix, found.worth.matches)[player]
    is_better = found.worth.interval[0] > old.score
    return Adaptation(
        player, *((found.strategy, rivals, old, found.worth) if is_better else (player, rivals, old, old))
    )


class _Variants(StrategyGame):
    """What a strategy states stays, and so does what its general never buys: "only archer" may change its timing."""

    def __init__(self, rules: Rulebook, first: MatchSpec, player: Strategy) -> None:
        super().__init__(rules, first, player.general)
        known = rules.for_scenario(first.scenario)
        never = [name for name, weight in known.generals[player.general].buy.items() if not weight]
        timing = {SIZE: player.attack_size, ODDS: player.attack_odds}
        self._fixed = {BUY + name for name in (*player.buy, *never)} | {
            key for key in timing if timing[key] is not None
        }
        self._soldiers = {name for name in soldiers_on_offer(known, player.faction) if BUY + name not in self._fixed}

    def traits(self, strategy: Strategy) -> list[str]:
        return [trait for trait in super().traits(strategy) if trait not in self._fixed]

    def varied(self, strategy: Strategy, changes: Mapping[str, float]) -> Strategy:
        varied = super().varied(strategy, changes)
        least = {name: _LEAST_WEIGHT for name, weight in varied.buy.items() if name in self._soldiers and not weight}
        return replace(varied, buy={**varied.buy, **least})
