"""A runner that also passes each result to observers, such as the writers of a CSV file and a report."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import tee
from typing import TypeAlias

from ....game import MatchSpec, Result, Rulebook
from ....game.model.lineup import Lineup
from ....game.rules.lineup import sides_of
from .replay_commands import RuleChanges, changes_of
from .runner import RuledMatch, Runner


@dataclass(frozen=True)
class PlayedMatch:
    rules: Rulebook
    changes: RuleChanges
    spec: MatchSpec
    result: Result

    @cached_property
    def lineup(self) -> Lineup:
        return self.spec.lineup(self.rules)

    @cached_property
    def general_names(self) -> list[str]:
        return list(self.lineup.generals)

    @cached_property
    def team_names(self) -> list[str]:
        """Each team's given army or else its general, with the general, faction and handicap if they differ."""
        armies = [" + ".join(f"{count:,} {unit}" for unit, count in army.items()) for army in self.spec.armies or ()]
        generals, levels = self.general_names, self.lineup.difficulty
        names = armies or generals
        if armies and len(set(generals)) > 1:
            names = [f"{general} with {army}" for general, army in zip(generals, armies, strict=True)]
        factions = [name or "no faction" for name in self.lineup.factions]
        traits = zip(*(own for own in (factions, levels) if len(set(own)) > 1), strict=True)
        return [f"{name} ({', '.join(own)})" for name, own in zip(names, traits, strict=False)] or names

    @cached_property
    def sides(self) -> list[list[int]]:
        return sides_of(self.lineup.alliances, self.lineup.teams)

    @cached_property
    def entrants(self) -> list[str]:
        """Each side's name, which is the same whichever ally has which team."""
        return [" + ".join(sorted(self.team_names[team - 1] for team in side)) for side in self.sides]

    @property
    def victor(self) -> str | None:
        return self.entrants[self.sides.index(self.result.winners)] if self.result.winners else None

    @cached_property
    def replay(self) -> str:
        return self.changes.replay(self.spec)


Observer: TypeAlias = Callable[[PlayedMatch], None]


@dataclass(frozen=True)
class ObservedRunner(Runner):
    observers: Sequence[Observer] = ()
    """Each is shown the matches whose results are taken, in that order. What was only played ahead stays unseen."""

    @contextmanager
    def play_each(self, matches: Iterable[RuledMatch], total: int) -> Iterator[Iterator[Result]]:
        ahead, behind = tee(matches)

        def shown(result: Result) -> Result:
            rules, spec = next(behind)
            played = PlayedMatch(rules, changes_of(rules), spec, result)
            for observer in self.observers:
                observer(played)
            return result

        with super().play_each(ahead, total) as results:
            yield map(shown, results)
