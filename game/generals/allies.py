"""What a general does for its allies, whatever its brain."""

import math

from ...engine.ecs import helper
from ..systems.components import are_allied
from ..systems.picture import known_army
from .plans import NO_SITE, GeneralColumns, enemies_at, is_allys, site_squad, site_squad_row
from .squad_transfers import Purpose, Queue, move_in


@helper
def allied_attackers(columns: GeneralColumns, castle: int, team: int) -> int:
    """The units that a team's allies have sent against a rival's castle."""
    count = 0
    for other in range(1, len(columns.bodies.alliances) if castle != NO_SITE else 0):
        if other != team and are_allied(columns.bodies, team, other):
            count += site_squad(columns, castle, other).members
    return count


@helper
def allied_army(columns: GeneralColumns, team: int) -> int:
    count = 0
    for other in range(1, len(columns.armies.teams)):
        if other != team and are_allied(columns.bodies, team, other):
            count += known_army(columns.picture, team, other)
    return count


@helper
def help_ally(columns: GeneralColumns, queue: Queue, team: int) -> None:
    """Unless its own castle is attacked, send free units to the ally's castle that has the most attackers."""
    plans, ratio, most = columns.plans[team], columns.tactics[team].help_ratio, 0
    plans.helped_castle = NO_SITE
    for site in range(len(columns.sites) if ratio > 0 and enemies_at(columns, plans.home, team) == 0 else 0):
        if not columns.sites[site].is_mine and is_allys(columns, site, team) and enemies_at(columns, site, team) > most:
            plans.helped_castle, most = site, enemies_at(columns, site, team)
    if most > 0:
        row = site_squad_row(columns, plans.helped_castle, team)
        move_in(columns, queue, row, math.ceil(ratio * most) - columns.armies.squads[row].members, Purpose.ATTACK.value)
