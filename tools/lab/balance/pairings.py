"""Who plays whom for a goal, under one set of rules. A goal such as `ban = "*"` has several pairings."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Self

from ....engine.errors import InputError
from ....game import MatchSpec, Rulebook
from ....game.model.factions import NO_FACTION
from ....game.model.prices import family_of
from ....game.systems.catalog import on_offer
from ..experiments.bans import ban_matchup
from ..experiments.entrants import with_equal_sides
from ..experiments.matchup import Matchup, MatchupSpec
from ..metagame.mixed_armies import Budget, MixedArmy
from ..metagame.strategies import Strategy, factions_in_play, strategy_matchup, strongest_general, with_generals
from .goals import EACH, Goal, Kind
from .rivals import Rival, rivals_of

BAN_PATTERNS = EACH, f"units.{EACH}", f"buildings.{EACH}", f"upgrades.{EACH}"
MOST_PAIRINGS = 200
"""Of one goal."""
ADAPTED = ", adapted"
"""It ends the title of a pairing whose generals have adapted."""


@dataclass(frozen=True)
class Pairing:
    goal: Goal
    title: str
    at: Callable[[int], Matchup]
    """The round with a seed. From one to the next, armies may be rounded differently."""
    seed: int
    """The first."""
    strategies: Sequence[Strategy] = ()
    """Those from which its generals were made, if any were."""
    is_adapted: bool = False

    @classmethod
    def of(cls, goal: Goal, title: str, matchup: Matchup, strategies: Sequence[Strategy] = ()) -> Self:
        def at(seed: int) -> Matchup:
            return replace(matchup, first=replace(matchup.first, seed=seed))

        return cls(goal, title, at, matchup.first.seed, strategies)

    @cached_property
    def matchup(self) -> Matchup:
        """The first round."""
        return self.at(self.seed)

    @cached_property
    def players(self) -> list[Strategy]:
        """Who leads each team of a whole match, with that team's faction."""
        lineup, named = self.matchup.first.lineup(self.matchup.rules), {one.name: one for one in self.strategies}
        teams = zip(lineup.generals, lineup.factions, strict=True)
        return [replace(named.get(general, Strategy(general)), faction=faction) for general, faction in teams]

    def adapted(self, changes: Mapping[Strategy, Strategy]) -> "Pairing":
        """With each player that `changes` has replaced by what it has become. It is itself if there is none."""
        if not changes or changes.keys().isdisjoint(self.players):
            return self
        players = [changes.get(one, one) for one in self.players]
        rules = with_generals(self.matchup.rules, set(players) - set(self.players))
        matchup = replace(
            self.matchup, rules=rules, first=replace(self.matchup.first, generals=[one.name for one in players])
        )
        return replace(Pairing.of(self.goal, self.title + ADAPTED, matchup, players), is_adapted=True)

    def mirrors(self) -> list["Pairing"]:
        """Each member on every team, so that only the sides differ."""
        places = range(len(self.matchup.mirrors()))
        return [replace(self, at=lambda seed, place=place: self.at(seed).mirrors()[place]) for place in places]


def pairings_of(goal: Goal, rules: Rulebook, seed: int) -> list[Pairing]:
    first = first_match(goal, rules, seed)
    if goal.kind is Kind.BAN:
        return list(_bans(goal, rules, first))
    if goal.kind in (Kind.DUEL, Kind.SCENARIO):
        return [Pairing.of(goal, goal.title, MatchupSpec(first, goal.duel or (), goal.budget).under(rules))]
    rivals = rivals_of(goal, rules, first)
    _check_number(math.comb(len(rivals), 2))
    pairings = [pairing_between(goal, rules, first, *pair) for pair in combinations(rivals, 2)]
    is_named = goal.name and len(pairings) == 1 and goal.kind is not Kind.FACTIONS
    return [replace(pairings[0], title=goal.title)] if is_named else pairings


def first_match(goal: Goal, rules: Rulebook, seed: int) -> MatchSpec:
    """With every faction that the rules have, if the goal asks for each."""
    if goal.factions != [EACH]:
        return goal.first_match(seed, goal.factions)
    if len(factions := [*rules.for_scenario(goal.played_scenario).factions]) < 2:
        raise InputError(f'"{EACH}" takes two factions or more, and these rules have {len(factions)}')
    return goal.first_match(seed, factions)


def pairing_between(goal: Goal, rules: Rulebook, first: MatchSpec, one: Rival, other: Rival) -> Pairing:
    title, own, rival = f"{goal.title}, {one.label} against {other.label}", one.choice, other.choice
    if isinstance(own, MixedArmy) and isinstance(rival, MixedArmy):
        return Pairing(goal, title, _fights(goal, rules, first, own, rival), first.seed)
    assert isinstance(own, Strategy) and isinstance(rival, Strategy)
    matchup = strategy_matchup(rules, first, own, rival)
    if not matchup.is_mirror and one.label != other.label:
        matchup = _renamed(matchup, {str(own): one.label, str(rival): other.label})
    return Pairing.of(goal, title, matchup, [own, rival])


def _fights(
    goal: Goal, rules: Rulebook, first: MatchSpec, one: MixedArmy, other: MixedArmy
) -> Callable[[int], Matchup]:
    budget = Budget(rules.for_scenario(first.scenario), goal.budget)
    first, notes = with_equal_sides(rules, replace(first, armies=[one.counts, other.counts]))
    names = [" + ".join(f"{count:,} {unit}" for unit, count in army.troops) for army in (one, other)]

    def at(seed: int) -> Matchup:
        return Matchup(rules, replace(first, seed=seed, armies=budget.fielded(one, other, seed)), names, notes=notes)

    return at


def _bans(goal: Goal, rules: Rulebook, first: MatchSpec) -> Iterator[Pairing]:
    """For each faction in play, each good that it can buy and the goal names."""
    known, factions, asked = rules.for_scenario(first.scenario), factions_in_play(rules, first), goal.ban or []
    general = strongest_general(rules, first.scenario, goal.general)
    bans = [
        (good, faction)
        for faction in factions
        for good in on_offer(known, faction)
        if {good, EACH, f"{family_of(known, good)}.{EACH}"} & set(asked) and good not in goal.left_out
    ]
    for name in set(asked) - {*BAN_PATTERNS, *goal.left_out, *(good for good, _ in bans)}:
        raise InputError(f"nobody in {first.scenario} can buy {name}, so a ban on it would change nothing")
    if not bans:
        raise InputError(f"nothing that is on offer in {first.scenario} is left to ban")
    _check_number(len(bans))
    for good, faction in bans:
        own = [faction or NO_FACTION] if any(factions) or first.factions else None
        matchup = ban_matchup(rules, replace(first, generals=[general] * 2, factions=own and [*own]), good)
        who = faction if faction and len(factions) > 1 else general
        title = f"{goal.title}, ban of {good}" + f" for {who}" * (len(factions) > 1)
        yield Pairing.of(goal, title, replace(matchup, members=[f"{who} without {good}", who]))


def _renamed(matchup: Matchup, names: Mapping[str, str]) -> Matchup:
    return replace(matchup, members=[names.get(member, member) for member in matchup.members])


def _check_number(pairings: int) -> None:
    if pairings > MOST_PAIRINGS:
        raise InputError(f"this makes {pairings:,} pairings, past the limit of {MOST_PAIRINGS}; name fewer")
