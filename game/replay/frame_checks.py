"""Checks that frames from a file fit their stage, since the viewer and its kernels use their numbers as indexes."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from ...engine.ecs import Array
from ...engine.errors import InputError
from ..generals.battles.plan_rules import role_machines
from ..generals.brain import BEHAVIORS
from ..generals.neural import NeuralRule
from ..maps.changing_ground import MOST_NEW_SITES
from ..match.stage import Stage
from ..model.frame import (
    LONGEST_SAYING,
    Animation,
    Effect,
    Event,
    EventKind,
    Frame,
    Standing,
    WorkerJob,
    find,
    is_one_line,
)
from ..model.quantities import CELLS_A_WORD, TILE
from ..model.viewer_rules.appearance import WIDEST_EFFECT
from ..systems.distance_fields import front_field, site_field
from ..systems.navigation import Mode
from ..systems.orders import Order
from ..systems.weapon_rules import weapon_entries
from .economy_checks import is_sound_economy

_FAR = 1e6  # pixels past the edge of any map; an aim, or a place to stand, may lie a little outside
_MOST = 1e15


def check_frames(frames: Sequence[Frame], stage: Stage) -> None:
    for what, is_sound in chain(_check_arrays(frames, stage), *(_check_rest(frame, stage) for frame in frames)):
        if not is_sound:
            raise InputError(f"near tick {frames[0].tick}, it has impossible {what}")


def _check_arrays(frames: Sequence[Frame], stage: Stage) -> Iterator[tuple[str, bool]]:
    teams, (height, width) = len(stage.generals), np.multiply(stage.tiles.shape, TILE)
    ranges = {
        **dict.fromkeys(("x", "y", "goal_x", "goal_y", "facing"), (-_FAR, _FAR)),
        **dict.fromkeys(("id", "members", "since_blow", "flown", "span"), (0, _MOST)),
        "kind": (0, len(stage.kinds) - 1),
        "team": (0, teams),
        **dict.fromkeys(("health", "work_left"), (0, 1)),
        "animation": (0, max(Animation)),
        "state": (-1, len(stage.states) - 1),
        "transition": (-1, len(stage.transitions) - 1),
        "gait": (0, max(Mode)),
        "field": (front_field(teams), site_field(len(stage.landscape.sites) + MOST_NEW_SITES - 1)),
        "order": (0, max(Order)),
    }
    own_ranges = {
        "figures": {"x": (0, width - 1), "y": (0, height - 1)},
        "remembered": {
            "kind": (len(stage.rules.units), len(stage.kinds) - 1),
            "x": (0, width - 1),
            "y": (0, height - 1),
        },
        "sight": {"cells": (1, 2**CELLS_A_WORD - 1)},
        "projectiles": {"kind": (0, len(weapon_entries(stage.rules)) - 1)},
        "roles": {
            **dict.fromkeys(("from_x", "from_y", "next_x", "next_y"), (-_FAR, _FAR)),
            **dict.fromkeys(("half_depth", "half_breadth"), (0, _FAR)),
            **dict.fromkeys(("ahead_x", "ahead_y"), (-1, 1)),
            "began_with": (1, _MOST),
            "state": (0, len(role_machines(stage.rules).states) - 1),
        },
        "squads": {"state": (0, len(stage.squad_states) - 1)},
    }
    for name, own in own_ranges.items():
        arrays: list[Array] = [getattr(frame, name) for frame in frames]
        records = np.concatenate([array.view(np.uint8) for array in arrays]).view(arrays[0].dtype)
        for field, (low, high) in (ranges | own).items():
            if len(records) and field in (records.dtype.names or ()):
                yield f"{name} ({field})", bool(low <= records[field].min() and records[field].max() <= high)
        places = (np.arange(len(arrays)).repeat(list(map(len, arrays))) << 32) + records["id"]
        yield f"{name} (their order)", bool((np.diff(places) > 0).all())


def _check_statuses(frame: Frame, stage: Stage) -> Iterator[tuple[str, bool]]:
    held, limits = frame.statuses, [status.stacks for status in stage.rules.statuses.values()]
    status, stacks = held["status"], held["stacks"]
    yield "statuses (status)", bool(((status >= 0) & (status < len(limits))).all())
    yield "statuses (stacks)", bool(((stacks >= 1) & (stacks <= np.take(limits, status))).all())
    yield "statuses (seconds_left)", bool((held["seconds_left"] >= 0).all())
    yield "statuses (their bearers)", bool(find(frame.figures, held["id"])[1].all())
    yield "statuses (their order)", bool((np.diff((held["id"].astype(np.int64) << 16) + status) > 0).all())


def _check_work(frame: Frame, stage: Stage) -> Iterator[tuple[str, bool]]:
    limits = {"job": max(WorkerJob), "resource": len(stage.rules.resources), "amount": _MOST}
    for field, limit in limits.items():
        yield f"work ({field})", bool(((frame.work[field] >= 0) & (frame.work[field] <= limit)).all())
    yield "work (its order)", bool((np.diff(frame.work["id"].astype(np.int64)) > 0).all())


def _check_rest(frame: Frame, stage: Stage) -> Iterator[tuple[str, bool]]:
    if len(frame.work):
        yield from _check_work(frame, stage)
    if len(frame.statuses):
        yield from _check_statuses(frame, stage)
    teams = range(1, len(stage.generals) + 1)
    yield "teams", len(frame.teams) == len(teams) and all(_is_standing(team, stage) for team in frame.teams)
    yield "events", all(_is_event(event, stage) and 0 <= event.tick <= frame.tick for event in frame.events)
    yield "effects", all(_is_effect(effect, stage) and 0 <= effect.tick <= frame.tick for effect in frame.effects)
    yield "decisions", all(made.team in teams and 0 <= made.tick <= frame.tick for made in frame.decisions)
    outcome = frame.outcome
    yield (
        "outcomes",
        {outcome.winner, *outcome.allies} <= {None, *teams} if outcome else any(t.alive for t in frame.teams),
    )


def _is_standing(team: Standing, stage: Stage) -> bool:
    counts = team.army, team.mines, team.losses, *team.army_by_kind.values()
    return (
        team.general in stage.rules.generals
        and (
            not isinstance(stage.rules.generals[team.general], NeuralRule)  # whose network is fired again, to draw it
            or all(0 <= level <= 1 for level in team.workings.values())
        )
        and team.army_by_kind.keys() <= stage.rules.units.keys()
        and team.resources.keys() <= stage.rules.resources.keys()
        and all(abs(stock) <= _MOST for stock in team.resources.values())
        and is_sound_economy(team, stage.rules)
        and list(team.activations) == list(BEHAVIORS)
        and all(0 <= count <= _MOST for count in counts)
        and all(abs(number) <= _MOST for number in (team.gold, team.income, team.castle_health or 0))
    )


def _is_effect(effect: Effect, stage: Stage) -> bool:
    return (
        0 <= effect.team <= len(stage.generals)
        and 0 <= effect.id < 2**31
        and math.hypot(effect.x, effect.y) <= _FAR
        and 0 <= effect.radius <= WIDEST_EFFECT
    )


def _is_event(event: Event, stage: Stage) -> bool:
    return (
        0 <= min(event.team, event.other) <= max(event.team, event.other) <= len(stage.generals)
        and (-1 if event.what in (EventKind.DEFEATED, EventKind.SAID, EventKind.RESEARCHED) else 0)
        <= event.kind
        < len(stage.kinds)
        and len(event.text) <= LONGEST_SAYING
        and is_one_line(event.text)
        and 0 <= event.id < 2**31
        and math.hypot(event.x, event.y) <= _FAR
    )
