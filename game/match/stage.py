"""The part of a match that a spectator needs, and that is the same in every frame."""

from dataclasses import dataclass

from ...engine.ecs import Array
from ..maps.landscape import Landscape
from ..model.lineup import Lineup
from ..rules.rulebook import Rulebook


@dataclass(frozen=True, slots=True)
class Stage:
    """What stays the same from frame to frame."""

    rules: Rulebook
    scenario: str
    map: str
    seed: int
    generals: list[str]  # team 1 first
    difficulty: list[str]
    factions: list[str | None]
    alliances: list[list[int]]  # each of two or more teams
    tiles: Array  # [row, column] of indexes into `terrains`
    terrains: list[str]
    landscape: Landscape  # the walls and distance fields, from which any unit's path follows
    kinds: list[str]  # for `rules.kind(name)`
    states: list[tuple[str, str]]  # (behavior, state)
    transitions: list[tuple[str, str]]  # (behavior, row)
    squad_states: list[tuple[str, str]]

    @classmethod
    def of(cls, rules: Rulebook, lineup: Lineup, landscape: Landscape, seed: int) -> "Stage":
        return cls(
            rules=rules,
            scenario=lineup.scenario,
            map=lineup.map,
            seed=seed,
            generals=lineup.generals,
            difficulty=lineup.difficulty,
            factions=lineup.factions,
            alliances=lineup.alliances,
            tiles=landscape.tiles,
            terrains=list(rules.terrain),
            landscape=landscape,
            kinds=list(rules.kinds),
            states=rules.unit_machines.states,
            transitions=rules.unit_machines.transitions,
            squad_states=rules.squad_machines.states,
        )
