import esper
import pytest

from crenel.game import Health
from crenel.game.model.frame import EventKind
from crenel.game.systems.health import Harm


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


@pytest.mark.parametrize(
    "means",
    [{"weapon": {"range": 250}}, {"triggers": {"zap": {"every": 1, "to": "enemies", "radius": 250, "damage": 1}}}],
)
def test_the_hurt_know_who_hurt_them_and_when(arena, means):
    field = arena(units={"cavalry": means})
    (rider,), (keep,) = field.spawn("cavalry", 2, (6, 0)), field.find("keep", 1)
    assert esper.component_for_entity(keep, Harm).by_id == 0
    field.run(5)
    harm = esper.component_for_entity(keep, Harm)
    assert (field.match.entity(harm.by_id), harm.by_team, harm.x, harm.y) == (rider, 2, 208, 16)
    assert 35 <= harm.tick < 50
    assert esper.component_for_entity(rider, Harm).by_id == 0
