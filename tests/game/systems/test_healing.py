import esper
import pytest

from crenel.game import Health


def wounded(field, kind, team, at):
    (unit,) = field.spawn(kind, team, at, passive=True)
    esper.component_for_entity(unit, Health).current = 10
    return unit


def test_regeneration_heals_at_its_rate_up_to_full_health(arena):
    field = arena(units={"troll": {"extends": "infantry", "health": 40, "regeneration": {"rate": 3}}})
    troll = wounded(field, "troll", 1, (20, 20))
    field.run(4)
    assert field.health(troll) == pytest.approx(22)
    field.run(20)
    assert field.health(troll) == 40


def test_an_aura_heals_friends_nearby_and_only_the_strongest_counts(arena):
    auras = {
        name: {"extends": "infantry", "aura": {"heal": heal, "radius": 100}} for name, heal in [("a", 2), ("b", 5)]
    }
    field = arena(units=auras)
    strong, weak = wounded(field, "b", 1, (20, 20)), wounded(field, "a", 1, (21, 20))
    near, far, enemy = (wounded(field, "archer", *where) for where in [(1, (20, 22)), (1, (20, 24)), (2, (20, 18))])
    field.run(2)
    assert [field.health(unit) for unit in (strong, weak, near, far, enemy)] == pytest.approx([14, 20, 20, 10, 10])


def test_an_aura_reaches_allied_units_and_a_status_scales_it(arena):
    priest = {"extends": "infantry", "aura": {"heal": 2, "radius": 34}, "regeneration": {"rate": 1}}
    field = arena(
        objects=[{"kind": "tower", "team": 1, "at": [18, 20]}],
        generals=("idle",) * 3,
        scenarios={"arena": {"generals": ["idle"] * 3, "alliances": [[1, 3]]}},
        statuses={"blessed": {"scale": {"aura": {"heal": 3, "radius": 2}, "regeneration": {"rate": 4}}}},
        units={"priest": priest | {"triggers": {"a": {"every": 1, "apply": "blessed"}}}},
    )
    (tower,) = field.find("tower")
    esper.component_for_entity(tower, Health).current = 10
    units = [
        wounded(field, *where)
        for where in [
            ("priest", 1, (20, 20)),
            ("archer", 3, (21, 20)),
            ("archer", 1, (20, 22)),
            ("archer", 1, (20, 17)),
        ]
    ]
    field.run(2)
    assert [field.health(one) for one in (*units, tower)] == pytest.approx([15, 18, 16, 10, 10])
