"""Harm to a castle raises the alarm, from however far away it comes."""

from ...engine.ecs import helper, seconds_since
from ...engine.space.grid import length
from ..systems.components import NOBODY, are_allied, exists
from ..systems.picture import is_hostile_soldier, sighting, sightings
from ..systems.vision import sees_body, sees_point
from .plans import GeneralColumns, enemies_at


@helper
def count_distant_attackers(columns: GeneralColumns, number: int, viewer: int) -> None:
    """Add whoever is hurting a castle to its `Presence`, if its alarm radius has missed them, with their escort.

    `viewer` is the team whose picture counts, or NOBODY for the field as it is.
    """
    site, harm, picture = columns.sites[number], columns.harms[columns.sites[number].row], columns.picture
    site.is_shelled = False
    if site.is_mine or not site.standing or not (viewer == NOBODY or are_allied(columns.bodies, viewer, site.owner)):
        return
    if not _is_still_there(columns, number, viewer):
        return
    is_beyond = length(harm.x - site.x, harm.y - site.y) > site.radius
    for place in sightings(picture, viewer) if is_beyond else range(0):
        seen = sighting(picture, viewer, place)
        if is_hostile_soldier(picture, site.owner, seen) and seen.is_placed and not seen.is_camping:
            is_escort = length(seen.x - harm.x, seen.y - harm.y) <= columns.castles.guard_radius
            columns.presence[number, seen.team] += is_escort and length(seen.x - site.x, seen.y - site.y) > site.radius
    site.is_shelled = is_beyond or enemies_at(columns, number, site.owner) == 0
    if enemies_at(columns, number, site.owner) == 0:  # it is out of sight, or no soldier
        columns.presence[number, harm.by_team] = 1


@helper
def _is_still_there(columns: GeneralColumns, number: int, viewer: int) -> bool:
    """Whether the castle was hurt lately, by an enemy that has not been seen to die or to leave."""
    harm, vision = columns.harms[columns.sites[number].row], columns.picture.vision
    if harm.by_id == 0 or seconds_since(columns.armies.clock, harm.tick) > columns.castles.alarm_seconds:
        return False
    if are_allied(columns.bodies, columns.sites[number].owner, harm.by_team):  # the castle has changed hands
        return False
    if exists(columns.bodies, harm.by_row, harm.by_id) and sees_body(vision, viewer, harm.by_row):
        there = columns.bodies.position[harm.by_row]
        return length(there.x - harm.x, there.y - harm.y) <= columns.castles.guard_radius
    return not sees_point(vision, viewer, harm.x, harm.y)
