import math

import esper
import numpy as np
import pytest

from crenel.game import Identity
from crenel.game.systems.sight import Sight


def sees(watcher, other):
    return esper.component_for_entity(watcher, Sight).target_id == esper.component_for_entity(other, Identity).id


@pytest.mark.parametrize("seed", range(4))
def test_each_unit_sees_its_nearest_enemy_of_any_team(arena, seed):
    field, random = arena(generals=["idle"] * 3, rules={"pushing": {"stiffness": 0}}), np.random.default_rng(seed)
    units = [field.spawn("archer", 1 + n % 3, 11 + random.random(2) * (38, 18), passive=True)[0] for n in range(60)]
    for _ in range(2):
        field.run(0.3)
        for unit in units:
            enemies = [other for other in units if field.owner(other) != field.owner(unit)]
            away, nearest = min((math.dist(field.tile(unit), field.tile(other)) * 32, other) for other in enemies)
            assert sees(unit, nearest) == (away < field.match.rules.units["archer"].sight)
        for unit in units[::2]:
            field.move(unit, 11 + random.random(2) * (38, 18))


@pytest.mark.parametrize(("wall", "hidden"), [("#", True), ("~", False)])
def test_rock_hides_an_enemy_and_water_does_not(arena, wall, hidden):
    field = arena(["." * 60] * 20 + ["." * 22 + wall + "." * 37] + ["." * 60] * 19)
    (watcher,) = field.spawn("infantry", 1, (20, 20))
    (near,), (far,) = field.spawn("infantry", 2, (24, 20)), field.spawn("infantry", 2, (20, 27))
    field.run(0.1)
    assert sees(watcher, far if hidden else near)


def test_a_unit_comes_before_a_nearer_building(arena):
    field = arena()
    (watcher,) = field.spawn("infantry", 2, (2, 2))
    field.run(0.1)
    assert sees(watcher, *field.find("keep", 1))
    (enemy,) = field.spawn("infantry", 1, (9, 2))
    field.run(0.3)
    assert sees(watcher, enemy)
