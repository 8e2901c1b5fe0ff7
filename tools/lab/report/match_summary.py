"""The totals and outliers that a report keeps of the matches. Its size does not grow with their number."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ....engine.words import clock, counted, listed
from ....game.rules.mods import Mod
from ..experiments.seating import side_name
from ..metagame.strategies import general_in_words
from ..run.observers import PlayedMatch
from ..run.replay_commands import RuleChanges
from .local_paths import paths_in_rules
from .match_tallies import MapDeaths, ScenarioTallies

MOST_GROUPS = 300
MOST_MAPS = MOST_SCENARIOS = 8

_RARE = 0.1  # of a group's matches
_MOST_UPSETS = 4
_EXTREMES: dict[str, Callable[[PlayedMatch], float]] = {
    "The longest": lambda played: played.result.seconds,
    "The shortest": lambda played: -played.result.seconds,
    "The bloodiest": lambda played: sum(team.losses for team in played.result.teams),
}


class Outlier(NamedTuple):
    why: str
    story: str
    replay: str


@dataclass
class MatchGroup:
    """The matches that differ only in their seeds and sides."""

    changes: RuleChanges
    scenario: str
    map: str
    entrants: tuple[str, ...]
    seeds: tuple[int, int]
    """The lowest and the highest."""
    victors: Counter[str | None] = field(default_factory=Counter)
    examples: dict[str | None, Outlier] = field(default_factory=dict)
    """The first match that each victor won, and the first draw."""

    @property
    def matches(self) -> int:
        return self.victors.total()


class _WordedMatch(PlayedMatch):
    """A strategy goes by what it does, since the name of its general is only a checksum."""

    @cached_property
    def general_names(self) -> list[str]:
        layers = (layer.values.get("generals", {}) for layer in self.rules.amendments)
        tables = {name: table for generals in layers for name, table in generals.items()}
        return [general_in_words(name, tables.get(name, {})) for name in self.lineup.generals]


class MatchSummary:
    def __init__(self) -> None:
        self.matches = 0
        self.first: PlayedMatch | None = None
        self.groups: dict[object, MatchGroup] = {}
        self.maps: dict[object, MapDeaths] = {}
        self.scenarios: dict[str, ScenarioTallies] = {}
        self.mods: dict[Path, Mod] = {}
        self.paths: set[str] = set()
        """Of all the files behind the rules, which the report has to shorten."""
        self._last_sources: tuple[RuleChanges, str | None] | None = None
        self._extremes: dict[str, tuple[float, Outlier]] = {}

    def add(self, played: PlayedMatch) -> None:
        played = _WordedMatch(played.rules, played.changes, played.spec, played.result)
        self.matches += 1
        self.first = self.first or played
        self._add_sources(played)
        self._add_to_group(played)
        self._add_to_tallies(played)
        for why, measure in _EXTREMES.items():
            if why not in self._extremes or measure(played) > self._extremes[why][0]:
                self._extremes[why] = measure(played), _outlier(why, played)

    def outliers(self) -> list[Outlier]:
        """The rarest outcomes and then the extremes, with no match twice."""
        upsets = [upset for _, upset in sorted(self._upsets())[:_MOST_UPSETS]]
        found: dict[str, Outlier] = {}
        for outlier in [*upsets, *(outlier for _, outlier in self._extremes.values())]:
            if same := found.get(outlier.replay):
                outlier = same._replace(why=f"{same.why}, and {outlier.why.lower()}")
            found[outlier.replay] = outlier
        return list(found.values())

    def _upsets(self) -> Iterator[tuple[float, Outlier]]:
        for group in self.groups.values():
            for victor, count in group.victors.items():
                if (share := count / group.matches) <= _RARE:
                    example = group.examples[victor]
                    yield share, example._replace(why=f"{example.why} ({count:,} in {group.matches:,})")

    def _add_sources(self, played: PlayedMatch) -> None:
        if (sources := (played.changes, played.spec.map)) != self._last_sources:
            self._last_sources = sources
            self.mods |= {mod.path: mod for mod in played.rules.mods}
            self.paths.update(paths_in_rules(played.rules.with_map(played.spec.map)[0]))

    def _add_to_group(self, played: PlayedMatch) -> None:
        seed, entrants = played.spec.seed, tuple(sorted(played.entrants))
        key = played.changes, played.lineup.scenario, played.lineup.map, entrants
        if key not in self.groups and len(self.groups) < MOST_GROUPS:
            self.groups[key] = MatchGroup(*key, (seed, seed))
        if group := self.groups.get(key):
            group.seeds = min(seed, group.seeds[0]), max(seed, group.seeds[1])
            group.victors[played.victor] += 1
            if played.victor not in group.examples:
                group.examples[played.victor] = _outlier("An upset" if played.victor else "A rare draw", played)

    def _add_to_tallies(self, played: PlayedMatch) -> None:
        lineup = played.lineup
        key = lineup.scenario, lineup.map, len(lineup.generals), lineup.stretch
        if key not in self.maps and len(self.maps) < MOST_MAPS:
            self.maps[key] = MapDeaths(played)
        if lineup.scenario not in self.scenarios and len(self.scenarios) < MOST_SCENARIOS:
            self.scenarios[lineup.scenario] = ScenarioTallies(lineup.scenario)
        for tallies in filter(None, (self.maps.get(key), self.scenarios.get(lineup.scenario))):
            tallies.add(played)


def _outlier(why: str, played: PlayedMatch) -> Outlier:
    result, names = played.result, played.entrants
    if len(set(names)) < len(names):
        names = [f"{name} as {side_name(side)}" for name, side in zip(names, played.sides, strict=True)]
    won = [name for name, side in zip(names, played.sides, strict=True) if side == result.winners]
    rivals = listed([name for name in names if name not in won])
    outcome = f"{won[0]} won against {rivals}" if won else f"{rivals} drew"
    lost = counted(sum(team.losses for team in result.teams), "unit")
    return Outlier(why, f"{outcome} at {clock(result.seconds)}, with {lost} lost in all.", played.replay)
