"""Effects where projectiles with a `look` have landed. They come from comparing frames, so no kernel knows of them."""

import math
from typing import NamedTuple

import numpy as np

from ...engine.ecs import Array, World
from ..model.frame import Effect, find
from ..model.rules import GameRules, once_per_rulebook
from ..systems.effects import effect_of_landing
from ..systems.projectiles import ProjectileRule
from ..systems.weapon_rules import weapon_entries

_MOST = 64  # that are looked at for one frame


class _InTheAir(NamedTuple):
    """The projectiles with a look that the last frame had."""

    tick: int
    views: Array
    rules: dict[int, ProjectileRule]


def landings(world: World, views: Array) -> list[Effect]:
    """For those that have gone since the last frame. `views` are the projectiles of this one."""
    if not (rules := _with_looks(world.get(GameRules))):
        return []
    last = world.get(_InTheAir) if _InTheAir in world.resources else None
    world.provide(_InTheAir, _InTheAir(world.tick, views.compress(np.isin(views["kind"], list(rules))), rules))
    if last is None or last.tick >= world.tick:
        return []
    gone, effects = last.views.compress(~find(views, last.views["id"])[1]), []
    for view in gone[:: max(len(gone) // _MOST, 1)]:
        rule, facing = last.rules[int(view["kind"])], float(view["facing"])
        way = min(view["span"] - view["flown"], rule.speed * (world.tick - last.tick) / world.tick_rate)
        at = float(view["x"] + way * math.cos(facing)), float(view["y"] + way * math.sin(facing))
        if rule.look and (effect := effect_of_landing(world, rule.look, int(view["team"]), at)):
            effects.append(effect)
    return effects


@once_per_rulebook
def _with_looks(rules: GameRules) -> dict[int, ProjectileRule]:
    """By the number of the weapon that looses it."""
    names = (entry.rule and entry.rule.projectile for entry in weapon_entries(rules))
    return {
        number: rules.projectiles[name] for number, name in enumerate(names) if name and rules.projectiles[name].look
    }
