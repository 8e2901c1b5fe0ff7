"""Where a castle's defenders go: they gather at home, and go out together."""

import math

from ...engine.ecs import helper, seconds_since
from ...engine.space.grid import squared_length
from ..systems.components import exists
from ..systems.distance_fields import NO_FIELD
from ..systems.orders import Order
from ..systems.picture import is_hostile_soldier, sighting, sightings
from ..systems.vision import sees_body
from .plans import GeneralColumns, site_squad
from .senses import GeneralSenses


@helper
def aim_defense(columns: GeneralColumns, team: int, senses: GeneralSenses, quota: int) -> None:
    """Defenders first come home, and then go for the attacker that is nearest to the castle.

    With none in its alarm radius they go for the one that is hurting it, or to where that struck from.
    """
    plans, picture = columns.plans[team], columns.picture
    defense, guard = columns.armies.squads[plans.defense], site_squad(columns, plans.home, team)
    defense.field, defense.x, defense.y = guard.field, guard.x, guard.y
    defense.radius, defense.clearance = guard.radius, guard.clearance
    defense.order, defense.target_id = Order.DEFEND_CASTLE.value, 0
    plans.sallying = senses.castle_attackers > 0 and not _should_wait(columns, team, senses, quota)
    if not plans.sallying:
        return
    home = columns.sites[plans.home]
    if home.is_shelled:
        harm = columns.harms[home.row]
        defense.field, defense.x, defense.y = NO_FIELD, harm.x, harm.y
        if exists(columns.bodies, harm.by_row, harm.by_id) and sees_body(picture.vision, team, harm.by_row):
            defense.order, defense.target_row, defense.target_id = Order.ATTACK_ENEMY.value, harm.by_row, harm.by_id
    if defense.arrived > 0:
        nearest = home.radius * home.radius if home.is_shelled else math.inf
        for number in sightings(picture, team):
            seen = sighting(picture, team, number)
            squared = squared_length(seen.x - guard.x, seen.y - guard.y)
            is_attacker = is_hostile_soldier(picture, team, seen) and not seen.is_camping
            if is_attacker and seen.is_in_view and squared < nearest:
                nearest, defense.order = squared, Order.ATTACK_ENEMY.value
                defense.target_row, defense.target_id = seen.row, seen.id


@helper
def _should_wait(columns: GeneralColumns, team: int, senses: GeneralSenses, quota: int) -> bool:
    """Whether too few have gathered, more are coming, and the castle can hold out. A lone attacker is met at once."""
    plans, tactics = columns.plans[team], columns.tactics[team]
    defense = columns.armies.squads[plans.defense]
    needed = tactics.sally_odds * senses.castle_attackers * (tactics.give_up if plans.sallying else 1.0)
    if max(defense.arrived, 1) >= min(needed, quota) or senses.castle_health < tactics.last_stand:
        return False
    is_recruiting = senses.income > 0 and seconds_since(columns.armies.clock, plans.recruited) < tactics.all_in_after
    return defense.arrived < senses.army or is_recruiting
