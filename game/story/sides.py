"""The contestants of a match: each alliance, and each team that is in none. Neutrals are not one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from ...engine.words import listed
from ..match.stage import Stage
from ..model.frame import Frame, Standing
from ..rules.lineup import sides_of
from .place_names import team_name


def sides_in(stage: Stage) -> list[list[int]]:
    return sides_of(stage.alliances, len(stage.generals))


def side_with(stage: Stage, team: int) -> list[int]:
    """A team and its allies."""
    return next((sorted(group) for group in stage.alliances if team in group), [team])


def names_of(stage: Stage, teams: Sequence[int]) -> str:
    return listed([team_name(stage, team) for team in teams])


def doing(stage: Stage, teams: Sequence[int], one: str, many: str) -> str:
    """Some teams and the verb that fits their number, such as "Red wins" or "Blue and Green win"."""
    return f"{names_of(stage, teams)} {one if len(teams) == 1 else many}"


def side_standings(stage: Stage, frame: Frame) -> list[Standing]:
    """What each side has, as if it were one team."""
    return [_pooled([frame.teams[team - 1] for team in side]) for side in sides_in(stage)]


def _pooled(allies: list[Standing]) -> Standing:
    """The sum of those that are still in, with the losses of all. A resource is that of the ally with the most."""
    if len(allies) == 1:
        return allies[0]
    left = [ally for ally in allies if ally.alive] or allies
    castles = [ally.castle_health for ally in left if ally.castle_health is not None]
    return replace(
        left[0],
        **{total: sum(getattr(ally, total) for ally in left) for total in ("gold", "income", "army", "mines")},
        army_by_kind=sum((Counter(ally.army_by_kind) for ally in left), Counter()),
        losses=sum(ally.losses for ally in allies),
        castle_health=fmean(castles) if castles else None,
        resources={name: max(ally.resources.get(name, 0) for ally in left) for name in left[0].resources},
    )
