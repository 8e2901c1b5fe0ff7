"""The trials of one audit. Checks that ask about the same matches share a trial."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ....game import MatchSpec, Rulebook
from ..experiments.matchup import Matchup
from ..metagame.strategies import Strategy, factions_in_play, strategy_matchup
from .trials import Trial


@dataclass(frozen=True)
class OrderedPurchase(Strategy):
    """A general that is told to keep so many of one good, whatever it thinks of it."""

    good: str = ""
    count: int = 1
    from_army: int = 0

    @property
    def table(self) -> dict[str, Any]:
        row = {"buy": self.good, "count": self.count, "when": f"army >= {self.from_army}"}
        return super().table | {"build_order": {"audited": row}}


class Contests:
    def __init__(self, rules: Rulebook, first: MatchSpec, general: str) -> None:
        self.rules, self.first, self.general = rules, first, general
        self.known = rules.for_scenario(first.scenario)
        scenario = self.known.scenarios[first.scenario]
        self.maps = [first.map] if first.map else list(dict.fromkeys([scenario.map, *scenario.other_maps]))
        self.factions = factions_in_play(rules, first)
        """Those whose goods are checked. None stands for teams that have no faction."""
        if any(self.factions) and not first.factions:
            self.factions += [name for name in self.known.factions if name not in self.factions]
        self._trials: dict[object, Trial] = {}

    def between(self, one: Strategy, other: Strategy, maps: Sequence[str] = ()) -> Trial:
        """On any of those maps, or else on any of the scenario's."""
        maps = maps or self.maps

        def make() -> list[Matchup]:
            return [strategy_matchup(self.rules, replace(self.first, map=name), one, other) for name in maps]

        return self._trials.setdefault((one, other, *maps), Trial(make))

    def mirror(self, map_name: str) -> Trial:
        """The scenario with one general and one faction on every team. Its handicaps and armies stay with a seat."""
        first = replace(self.first, map=map_name, factions=None)
        lineup = first.lineup(self.rules)
        generals, first = [self.general] * lineup.teams, replace(first, alliances=lineup.alliances or first.alliances)
        specs = [replace(first, generals=generals, factions=[name]) for name in self.factions]
        if self.factions == [None] and not self.first.factions:
            specs = [replace(first, generals=generals)]
        return self._trials.setdefault(map_name, Trial(lambda: [Matchup(self.rules, spec, generals) for spec in specs]))

    def with_faction(self, faction: str | None) -> MatchSpec:
        return replace(self.first, factions=[faction])
