import math

import esper
import pytest

from crenel.engine.errors import InputError

CASTLES = [{"kind": "castle", "team": team, "at": at} for team, at in [(1, [8, 20]), (2, [51, 20])]]


def test_a_castle_makes_units_beside_itself_while_gold_lasts(arena):
    field = arena(objects=CASTLES, keeps=False, rules={"starting_gold": 700})
    field.run(10)
    frame = field.match.frame()
    assert (frame.teams[0].army, frame.teams[0].gold) == (3, 100)
    births = [event for event in frame.events if event.what == "trained" and event.team == 1]
    assert [64 <= math.dist((event.x, event.y), (272, 656)) < 91 for event in births] == [True] * 3


def test_making_a_unit_takes_its_time(arena):
    slow = {"castle": {"production": {"seconds": 4}}}
    field = arena(objects=CASTLES, keeps=False, rules={"starting_gold": 5000}, buildings=slow)
    field.run(3.9)
    assert field.standing(1).army == 0
    field.run(8.1)
    assert field.standing(1).army == 3


def test_no_unit_is_bought_past_the_army_limit(arena):
    field = arena(objects=CASTLES, keeps=False, rules={"starting_gold": 5000, "army_limit": 2})
    field.run(10)
    assert (field.standing(1).army, field.standing(1).gold) == (2, 4600)


def test_a_banned_unit_is_not_for_sale_to_that_team_alone(arena):
    field = arena(
        objects=CASTLES,
        keeps=False,
        rules={"starting_gold": 5000},
        difficulties={"foot": {"banned": ["cavalry", "archer"]}},
        scenarios={"arena": {"difficulty": ["foot", "normal"]}},
    )
    banned, free = field.match.run(150).teams
    assert banned.fielded.keys() == {"infantry"}
    assert free.fielded.keys() > {"infantry"}


RICH = {"starting_gold": 1e6}
STONE = {"stone": {"start": 120, "worth": 2}}
NEVER = {"idle": {"buy": {"infantry": 0, "archer": 0, "cavalry": 0}}}
BARRACKS = [*CASTLES, {"kind": "barracks", "team": 1, "at": [8, 30]}]


def made(field, team=1):
    return field.match.run(0).teams[team - 1].fielded


@pytest.mark.parametrize(("production", "count"), [({"seconds": 0.2}, 50), ({"seconds": 0.25}, 40), ({"speed": 3}, 30)])
def test_production_runs_at_its_stated_rate_between_decisions(arena, production, count):
    field = arena(objects=CASTLES, keeps=False, rules=RICH, buildings={"castle": {"production": production}})
    field.run(10)
    assert field.standing(1).army == count
    assert len(made(field)) == 3


def test_several_castles_all_work_and_do_not_pass_the_army_limit(arena):
    castles = [*CASTLES, *({"kind": "castle", "team": 1, "at": [8, row]} for row in (5, 12, 30))]
    field = arena(objects=castles, keeps=False, rules=RICH | {"army_limit": 6})
    field.run(1)
    assert field.standing(1).army == 4
    field.run(5)
    assert field.standing(1).army == 6


def test_a_price_takes_each_resource_and_a_unit_its_own_time(arena):
    knight = {"extends": "cavalry", "cost": {"gold": 400, "stone": 50}, "build_seconds": 3}
    field = arena(objects=CASTLES, keeps=False, rules=RICH, resources=STONE, units={"knight": knight}, **only("knight"))
    field.run(5.9)
    assert made(field) == {"knight": 1}
    field.run(10)
    team = field.match.run(0).teams[0]
    assert (team.fielded, team.gold, team.resources) == ({"knight": 2}, 1e6 - 800, {"stone": 20})
    assert team.spent == {"knight": 1000}


def only(*units):
    """A faction for both teams."""
    return {"factions": {"own": {"units": list(units)}}, "scenarios": {"arena": {"factions": ["own"]}}}


def test_a_limit_counts_the_living_and_those_under_way(arena):
    castles = [*CASTLES, {"kind": "castle", "team": 1, "at": [8, 30]}]
    field = arena(objects=castles, keeps=False, rules=RICH, units={"archer": {"limit": 1}}, **only("archer"))
    field.run(5)
    assert made(field) == {"archer": 1}
    esper.delete_entity(field.find("archer", 1)[0])
    field.run(5)
    assert made(field) == {"archer": 2}


def test_each_producer_makes_its_own_list(arena):
    buildings = {
        "castle": {"production": {"units": ["infantry"]}},
        "barracks": {"production": {"seconds": 2, "units": ["archer"]}},
    }
    field = arena(objects=BARRACKS, keeps=False, rules=RICH, buildings=buildings)
    field.run(10)
    assert (made(field), made(field, 2)) == ({"infantry": 10, "archer": 5}, {"infantry": 10})
    births = [event for event in field.match.frame().events if event.what == "trained" and event.team == 1]
    assert all((event.y > 900) == (field.match.stage.kinds[event.kind] == "archer") for event in births)


def test_a_requirement_must_stand(arena):
    units, buildings = {"archer": {"requires": ["barracks"]}}, {"barracks": {"health": 10}}
    field = arena(objects=BARRACKS, keeps=False, rules=RICH, units=units, buildings=buildings, **only("archer"))
    field.run(3)
    esper.delete_entity(field.find("barracks")[0])
    field.run(3)
    assert (made(field), made(field, 2)) == ({"archer": 3}, {})
    with pytest.raises(InputError, match="archer requires barracks, which team 1 does not have"):
        field.match.buy("archer", 1)


def test_population_needs_housing(arena):
    buildings = {"castle": {"housing": 5}, "barracks": {"housing": 4}}
    units = {"cavalry": {"population": 2}}
    field = arena(objects=BARRACKS, keeps=False, rules=RICH, units=units, buildings=buildings, **only("cavalry"))
    field.run(10)
    assert (made(field), made(field, 2)) == ({"cavalry": 4}, {"cavalry": 2})


def test_a_queue_is_made_in_order_and_outlives_its_producer(arena):
    barracks = {"barracks": {"production": {"seconds": 1}}, "castle": {"production": {"units": ["archer"]}}}
    field = arena(objects=BARRACKS, keeps=False, mod={"rules": RICH, "buildings": barracks, "generals": NEVER})
    for unit, count in (("cavalry", 1), ("infantry", 1), ("archer", 5)):
        field.match.buy(unit, 1, count)
    field.run(2)
    assert made(field) == {"cavalry": 1, "infantry": 1, "archer": 2}
    esper.delete_entity(field.find("barracks")[0])
    field.run(5)
    assert made(field)["archer"] == 5


def test_a_weight_changes_the_mix_and_zero_is_never(arena):
    counts = []
    for weight in (0, 0.3, 1, 3):
        mod = {"rules": RICH, "generals": {"idle": {"buy": {"infantry": weight}}}}
        field = arena(objects=CASTLES, keeps=False, generals=["idle", "turtle"], mod=mod)
        field.run(20)
        counts.append(made(field).get("infantry", 0))
    assert 0 == counts[0] <= counts[1] < counts[2] < counts[3]
