"""What a report keeps of the matches that pass by. Its size does not grow with their number."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ....engine.words import clock, counted, listed
from ....game.rules.mods import Mod
from ..run.observers import Played
from ..run.replay_commands import Changes
from .local_paths import paths_in_rules

MOST_FIXTURES = 300
MOST_GROUNDS = 8

_RARE = 0.1  # of a fixture's matches
_MOST_UPSETS = 4
_EXTREMES: dict[str, Callable[[Played], float]] = {
    "The longest": lambda played: played.result.seconds,
    "The shortest": lambda played: -played.result.seconds,
    "The bloodiest": lambda played: sum(team.losses for team in played.result.teams),
}


class Outlier(NamedTuple):
    why: str
    story: str
    replay: str


@dataclass
class Fixture:
    """The matches that differ only in their seeds and sides."""

    changes: Changes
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


@dataclass
class Toll:
    matches: int = 0
    deaths: Counter[tuple[int, int]] = field(default_factory=Counter)
    """By column and row."""


@dataclass
class Ground:
    """One map at one size."""

    first: Played
    toll: Toll = field(default_factory=Toll)
    by_rules: dict[Changes, Toll] = field(default_factory=dict)
    """For the first three sets of rules, which is enough to tell whether there were just two."""


class Ledger:
    def __init__(self) -> None:
        self.matches = 0
        self.first: Played | None = None
        self.fixtures: dict[object, Fixture] = {}
        self.grounds: dict[object, Ground] = {}
        self.mods: dict[Path, Mod] = {}
        self.paths: set[str] = set()
        """Of all the files behind the rules, which the report has to shorten."""
        self._last_sources: tuple[Changes, str | None] | None = None
        self.lengths: Counter[int] = Counter()
        """By whole seconds."""
        self._extremes: dict[str, tuple[float, Outlier]] = {}

    def add(self, played: Played) -> None:
        self.matches += 1
        self.first = self.first or played
        self.lengths[int(played.result.seconds)] += 1
        self._add_sources(played)
        self._add_to_fixture(played)
        self._add_to_ground(played)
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
        for fixture in self.fixtures.values():
            for victor, count in fixture.victors.items():
                if (share := count / fixture.matches) <= _RARE:
                    example = fixture.examples[victor]
                    yield share, example._replace(why=f"{example.why} ({count:,} in {fixture.matches:,})")

    def _add_sources(self, played: Played) -> None:
        if (sources := (played.changes, played.spec.map)) != self._last_sources:
            self._last_sources = sources
            self.mods |= {mod.path: mod for mod in played.rules.mods}
            self.paths.update(paths_in_rules(played.rules.with_map(played.spec.map)[0]))

    def _add_to_fixture(self, played: Played) -> None:
        seed, entrants = played.spec.seed, tuple(sorted(played.entrants))
        key = played.changes, played.lineup.scenario, played.lineup.map, entrants
        if key not in self.fixtures and len(self.fixtures) < MOST_FIXTURES:
            self.fixtures[key] = Fixture(*key, (seed, seed))
        if fixture := self.fixtures.get(key):
            fixture.seeds = min(seed, fixture.seeds[0]), max(seed, fixture.seeds[1])
            fixture.victors[played.victor] += 1
            if played.victor not in fixture.examples:
                fixture.examples[played.victor] = _outlier("An upset" if played.victor else "A rare draw", played)

    def _add_to_ground(self, played: Played) -> None:
        lineup = played.lineup
        key = lineup.scenario, lineup.map, len(lineup.generals), lineup.stretch
        if key not in self.grounds and len(self.grounds) < MOST_GROUNDS:
            self.grounds[key] = Ground(played)
        if ground := self.grounds.get(key):
            if len(ground.by_rules) < 3:
                ground.by_rules.setdefault(played.changes, Toll())
            for toll in filter(None, (ground.toll, ground.by_rules.get(played.changes))):
                toll.matches += 1
                toll.deaths.update({(column, row): count for column, row, count in played.result.deaths})


def _outlier(why: str, played: Played) -> Outlier:
    result, names = played.result, played.entrants
    if len(set(names)) < len(names):
        names = [f"{name} as team {team}" for team, name in enumerate(names, 1)]
    rivals = listed([name for team, name in enumerate(names, 1) if team != result.winner])
    outcome = f"{names[result.winner - 1]} won against {rivals}" if result.winner else f"{rivals} drew"
    lost = counted(sum(team.losses for team in result.teams), "unit")
    return Outlier(why, f"{outcome} at {clock(result.seconds)}, with {lost} lost in all.", played.replay)
