"""Who sits where in each match of a round.

A *side* is the teams that win or lose as one: an alliance, or a team that is in none. Its *members* are generals, each
with its faction, handicap and army, and together they are an *entrant*. Entrants go round the sides of their own size,
so partners stay partners, and the alliances stay where the match was asked to have them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import lcm
from random import Random
from typing import Any, Self

from ....engine.words import listed
from ....game import MatchSpec
from ....game.rules.lineup import sides_of

_OF_A_MEMBER = ("generals", "factions", "difficulty", "armies")  # fields of a `MatchSpec`


def member_traits(spec: MatchSpec) -> list[str]:
    """Each team's faction, handicap and army, as far as those are not the same for all."""
    armies = [
        ", ".join(f"{n:,} {unit}" for unit, n in sorted(army.items()) if n) or "no army" for army in spec.armies or ()
    ]
    factions = [name or "no faction" for name in spec.factions or ()]
    differing = [traits for traits in (factions, spec.difficulty or [], armies) if len(set(traits)) > 1]
    return [", ".join(traits[team] for traits in differing) for team in range(len(spec.generals or armies))]


def member_names(spec: MatchSpec) -> list[str]:
    """Members are *alike* if they get the same name here.

    >>> member_names(MatchSpec("classic", 1, generals=["fsm", "fsm"], factions=["north", None]))
    ['fsm (north)', 'fsm (no faction)']
    """
    traits = member_traits(spec)
    if not spec.generals:
        return traits
    return [f"{name} ({own})" if own else name for name, own in zip(spec.generals, traits, strict=True)]


def side_name(teams: Sequence[int]) -> str:
    """
    >>> side_name([2]), side_name([1, 3])
    ('team 2', 'teams 1 and 3')
    """
    return f"team{'s' * (len(teams) > 1)} {listed(list(map(str, teams)))}"


def seated(spec: MatchSpec, members: Sequence[int]) -> MatchSpec:
    """The match with these of its members, counted from 0, on the teams."""
    given = ((field, getattr(spec, field) or ()) for field in _OF_A_MEMBER)
    moved: dict[str, Any] = {field: [items[member] for member in members] for field, items in given if len(items) > 1}
    return MatchSpec(**vars(spec) | moved)


@dataclass(frozen=True)
class Seating:
    """Entrants and sides are counted alike, from 0: entrant 0 is the members that were given for side 0."""

    members: Sequence[str]
    sides: list[list[int]]
    """The teams of each, from 1."""

    @classmethod
    def of(cls, spec: MatchSpec, names: Sequence[str] = ()) -> Self:
        members = names or member_names(spec)
        return cls(members, sides_of(spec.alliances, len(members)))

    @cached_property
    def entrants(self) -> list[str]:
        """Those that are alike have the same name, in whichever order their members were given."""
        names = ([self.members[team - 1] for team in side] for side in self.sides)
        return [" + ".join(sorted(own, key=self.members.index)) for own in names]

    @property
    def is_mirror(self) -> bool:
        return len(set(self.entrants)) == 1

    @cached_property
    def round_size(self) -> int:
        """Entrants that are all alike would only repeat a match if they changed sides."""
        return lcm(*(len(peers) for peers in self._groups if len({self.entrants[one] for one in peers}) > 1))

    def side_of(self, team: int) -> int:
        return next(number for number, side in enumerate(self.sides) if team in side)

    def peers(self, side: int) -> list[int]:
        """The sides of its size, with itself: those round which its entrants go."""
        return [other for other, teams in enumerate(self.sides) if len(teams) == len(self.sides[side])]

    def round(self, seed: int) -> list[list[int]]:
        """For each match of one seed's round, the member on each team, counted from 0.

        Each entrant has each side of its size equally often. With three sides or more, the seed picks their order, or
        an entrant would always have the same neighbors. It also picks which partner has which team of a side.

        >>> Seating("ab", [[1], [2]]).round(seed=1), Seating("abc", [[1], [2], [3]]).round(seed=1)
        ([[0, 1], [1, 0]], [[0, 2, 1], [1, 0, 2], [2, 1, 0]])
        >>> Seating("abcd", [[1, 3], [2], [4]]).round(seed=1)
        [[0, 3, 2, 1], [0, 1, 2, 3]]
        """
        random = Random(seed)

        def shuffled(items: Sequence[int]) -> list[int]:
            return sorted(items, key=lambda _: random.random())  # of its methods, only this is the same in every Python

        order = shuffled if self.round_size > 1 and len(self.sides) > 2 else list
        starts = [order(range(len(peers))) for peers in self._groups]
        seats = [shuffled(teams) for teams in self.sides]
        matches = [[0] * len(self.members) for _ in range(self.round_size)]
        for peers, places in zip(self._groups, starts, strict=True):
            # Those that are alike follow one another, so that no seating comes twice.
            queue = sorted(peers, key=lambda entrant: self.entrants.index(self.entrants[entrant]))
            for turn, members in enumerate(matches):
                for side, place in zip(peers, places, strict=True):
                    for team, member in zip(seats[side], self.sides[queue[(place + turn) % len(peers)]], strict=True):
                        members[team - 1] = member - 1
        return matches

    @cached_property
    def _groups(self) -> list[list[int]]:
        return [peers for side in range(len(self.sides)) if (peers := self.peers(side))[0] == side]
