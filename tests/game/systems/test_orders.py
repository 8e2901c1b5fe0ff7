import math

import esper

from crenel.game import Member, Squad
from crenel.game.model.quantities import TILE

WALLED = ["." * 60] * 5 + ["." * 20 + "#" + "." * 39] * 35


def point(column, row):
    return (column + 0.5) * TILE, (row + 0.5) * TILE


def test_a_squad_moves_to_a_point_round_a_wall_and_stays_there(arena):
    field = arena(WALLED)
    riders = field.spawn("cavalry", team=1, at=(10, 20), count=9, order="move", target=point(30, 20))
    field.run(seconds=40)
    assert max(math.dist(field.tile(rider), (30, 20)) for rider in riders) < 4
    assert {field.state(rider) for rider in riders} == {"guard"}


def test_a_point_in_a_wall_means_the_open_ground_beside_it(arena):
    field = arena(WALLED)
    (rider,) = field.spawn("cavalry", team=1, at=(10, 20), order="move", target=point(20, 20))
    field.run(seconds=15)
    assert math.dist(field.tile(rider), (20, 20)) < 2.5


def test_it_passes_enemies_on_the_way_and_fights_those_at_its_goal(arena):
    field = arena()
    passed, met = (field.spawn("archer", team=2, at=at, passive=True)[0] for at in ((20, 18), (47, 20)))
    field.spawn("cavalry", team=1, at=(5, 20), order="move", target=point(45, 20))
    field.run(seconds=40)
    assert field.find("archer") == [passed]
    assert field.health(passed) == field.match.rules.units["archer"].health
    assert not esper.entity_exists(met)


def test_a_general_leaves_ordered_units_alone_and_gives_the_others_orders(arena):
    field = arena(generals=("fsm", "idle"))
    (ordered,), (free,) = (field.spawn("infantry", team=1, at=(30, 20), order=order) for order in ("hold", None))
    field.run(seconds=10)
    assert math.dist(field.tile(ordered), (30, 20)) < 1 < math.dist(field.tile(free), (30, 20))


def test_a_new_order_takes_a_unit_out_of_its_old_squad(arena):
    field = arena()
    first, second = field.spawn("infantry", team=1, at=(30, 20), count=2, order="advance")
    field.match.order([second], "hold")
    field.run(seconds=2)
    squads = [field.world.view(Squad, esper.component_for_entity(unit, Member).squad) for unit in (first, second)]
    assert [squad.members for squad in squads] == [1, 1]
