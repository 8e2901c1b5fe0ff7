import numpy as np
import pytest

from crenel.game import Identity, Position, Weapon

TOUGH = {"infantry": {"health": 1e6}}


def striking(field, team):
    return int(field.world[Weapon]["attacking"][field.world[Identity]["team"] == team].sum())


@pytest.mark.parametrize("changes", [{}, {"radius": 20, "speed": 60}, {"movement": "air"}])
def test_a_crowd_spreads_along_the_fight(arena, changes):
    def in_the_fight(**rules):
        units = {"infantry": TOUGH["infantry"] | changes}
        field = arena(units=units, rules={"sidestepping": rules}, movements={"air": {"others": 1, "flies": True}})
        for team, column in ((1, 20), (2, 40)):
            field.spawn("infantry", team, (column, 20), 40 if "radius" in changes else 150, order="advance")
        field.run(30)
        return striking(field, 1) + striking(field, 2)

    assert in_the_fight() > 1.15 * in_the_fight(reach=0)


def test_nobody_steps_aside_in_a_pass_with_no_room(arena):
    def places(**rules):
        terrain = ["#" * 60] * 20 + ["." * 60] + ["#" * 60] * 19
        field = arena(terrain, keeps=False, units=TOUGH, rules={"sidestepping": rules})
        for column in range(20, 40):
            field.spawn("infantry", 1 + (column >= 30), (column, 20), order="advance")
        field.run(15)
        return field.world[Position][["x", "y"]].copy()

    assert np.array_equal(places(), places(reach=0))
