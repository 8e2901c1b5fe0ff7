"""The scenario, map, generals and seed that the menu or the command line has chosen."""

import random
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import cycle, islice

from ....engine.errors import InputError
from ...match.spec import MatchSpec
from ...model.quantities import MOST_TEAMS
from ...rules.lineup import alliances_among, generals_fault
from ...rules.rulebook import Rulebook

SHOWCASE = "skirmish"


@dataclass(frozen=True)
class MatchSetup(MatchSpec):
    """An empty `scenario` is one that is still to be chosen."""

    def rematch(self) -> "MatchSetup":
        return replace(self, seed=self.seed + 1)

    def with_scenario(self, rules: Rulebook) -> "MatchSetup":
        """This set-up, with the default scenario if it names none."""
        usual = SHOWCASE if SHOWCASE in rules.scenarios else next(iter(rules.scenarios), "")
        return replace(self, scenario=self.scenario or usual)

    def varied(self, rules: Rulebook, draw: random.Random) -> "MatchSetup":
        """With a map drawn at random, and factions if the scenario has any. What it names stays."""
        setup = self if self.map else replace(self, map=draw.choice(self.similar_maps(rules)))
        lineup = setup.lineup(rules)
        if self.factions or not any(lineup.factions):
            return setup
        return replace(setup, factions=[*drawn(rules.factions, lineup.teams, draw)])

    def with_characters(self, rules: Rulebook, draw: random.Random) -> "MatchSetup":
        """With generals drawn from those that have a portrait, if any has."""
        names = [name for name, general in rules.generals.items() if general.portrait]
        return replace(self, generals=drawn(names, self.lineup(rules).teams, draw)) if names else self

    def is_playable(self, rules: Rulebook) -> bool:
        try:
            return bool(self.lineup(rules.only_for(self.scenario)))
        except InputError:
            return False

    def adapted_to(self, rules: Rulebook) -> "MatchSetup":
        """As much of this set-up as `rules` can play, since a mod that is switched off takes its generals with it."""
        without_factions = replace(self, factions=None)
        without_generals = replace(self, generals=None, difficulty=None)
        plainest = replace(without_generals, factions=None), MatchSetup(self.scenario, self.seed)
        plainer = self, without_factions, without_generals, *plainest
        return next((one for one in plainer if one.is_playable(rules)), MatchSetup("", self.seed).with_scenario(rules))

    def team_counts(self, rules: Rulebook, map_name: str) -> list[int]:
        """The numbers of teams that can play the scenario on a map."""
        scenario, general = rules.scenarios[self.scenario], next(iter(rules.generals))
        counts = range(2, MOST_TEAMS + 1)
        return [teams for teams in counts if not generals_fault(rules, scenario, map_name, [general] * teams)]

    def maps(self, rules: Rulebook) -> list[str]:
        """The maps on which the scenario can be played."""
        return [name for name in rules.maps if self.team_counts(rules, name)]

    def similar_maps(self, rules: Rulebook) -> list[str]:
        """The scenario's map and, if it is fought over castles, the others that are made for as many teams.

        If the scenario has `other_maps`, no more than those count.
        """
        scenario = rules.scenarios[self.scenario]
        if not scenario.objects:
            return [self.lineup(rules).map]
        teams = len(self.generals or self.lineup(rules).generals)
        names = [scenario.map, *scenario.other_maps] if scenario.other_maps else rules.maps
        team_counts = {name: self.team_counts(rules, name) for name in names}
        enough = {name: counts[-1] for name, counts in team_counts.items() if teams in counts}
        return [name for name, most in enough.items() if most == min(enough.values())] or [self.lineup(rules).map]

    def on_map(self, rules: Rulebook, name: str) -> "MatchSetup":
        """The same match on another map, with a team for each of its castles."""
        has_castles = rules.scenarios[self.scenario].objects and rules.castle_teams(name)
        teams = self.team_counts(rules, name)[-1] if has_castles else len(self.lineup(rules).generals)
        return replace(self.for_teams(rules, teams), map=name)

    def for_teams(self, rules: Rulebook, teams: int) -> "MatchSetup":
        """This set-up for another number of teams. Added ones repeat the first, but have no allies."""
        lineup = self.lineup(rules)
        generals, levels = (list(islice(cycle(names), teams)) for names in (lineup.generals, lineup.difficulty))
        factions = self.factions and list(islice(cycle(lineup.factions), teams))
        alliances = self.alliances and alliances_among(self.alliances, teams)
        return replace(self, generals=generals, difficulty=levels, factions=factions, alliances=alliances)


def drawn(names: Collection[str], count: int, draw: random.Random) -> list[str]:
    """Names at random, which repeat only if there are too few."""
    return draw.sample([*names] * -(-count // len(names)), count)
