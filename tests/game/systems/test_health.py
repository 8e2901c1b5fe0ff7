import esper

from crenel.game import Health
from crenel.game.model.frame import EventKind


def life(entity):
    return esper.component_for_entity(entity, Health)


def test_damage_and_healing_of_one_tick_land_together(arena):
    field = arena(units={"archer": {"health": 50}})
    (archer,) = field.spawn("archer", team=1, at=(10, 10))
    life(archer).incoming = 70 - 30
    field.match.step()
    assert (life(archer).current, life(archer).incoming) == (10, 0)


def test_healing_stops_at_full_health(arena):
    field = arena(units={"archer": {"health": 50}})
    (archer,) = field.spawn("archer", team=1, at=(10, 10))
    life(archer).current, life(archer).incoming = 45, -20
    field.match.step()
    assert life(archer).current == 50


def test_a_dead_unit_leaves_the_field_as_a_loss_and_a_dead_building_is_no_loss(arena):
    field = arena(objects=[{"kind": "tower", "team": 1, "at": [30, 30]}])
    doomed = [*field.spawn("archer", team=1, at=(10, 10)), *field.find("tower")]
    for entity in doomed:
        life(entity).current, life(entity).attacker = 0, 2
    field.match.step()
    assert (any(map(esper.entity_exists, doomed)), field.team(1).losses) == (False, 1)
    assert [(one.what, one.team, one.other) for one in field.match.frame().events] == [(EventKind.DIED, 1, 2)] * 2
