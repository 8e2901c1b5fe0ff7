import esper
import pytest

MINE = [{"kind": "mine", "at": [30, 20]}]


def crowd_the_mine(field, ones, twos):
    return (
        field.spawn("infantry", 1, (27, 20), ones, passive=True),
        field.spawn("infantry", 2, (33, 20), twos, passive=True),
    )


def test_a_mine_pays_the_larger_force(arena):
    field = arena(objects=MINE)
    crowd_the_mine(field, 2, 1)
    field.run(3)
    assert (field.team(1).earned, field.team(2).earned) == (30, 0)


def test_a_tie_pays_no_one(arena):
    field = arena(objects=MINE)
    crowd_the_mine(field, 2, 2)
    field.run(3)
    assert (field.team(1).earned, field.team(2).earned) == (0, 0)


def test_only_units_within_the_radius_count(arena):
    field = arena(objects=MINE)
    field.spawn("infantry", 1, (24, 20), passive=True)  # 192 px
    field.spawn("infantry", 2, (38, 20), 3, passive=True)
    field.run(1)
    assert field.owner(*field.find("mine")) == 1


@pytest.mark.parametrize(("keep", "earned"), [(False, 10), (True, 30)])
def test_a_deserted_mine_goes_on_paying_only_if_it_is_kept(arena, keep, earned):
    field = arena(objects=MINE, buildings={"mine": {"domination": {"keep": keep}}})
    (guard,) = field.spawn("infantry", 1, (27, 20))
    field.spawn("infantry", 2, (5, 5))
    field.run(1)
    esper.delete_entity(guard)
    field.run(2)
    assert field.team(1).earned == earned


def test_a_capture_is_an_event(arena):
    field = arena(objects=MINE)
    crowd_the_mine(field, 1, 2)
    field.run(1)
    assert [(event.what, event.team, event.other) for event in field.match.frame().events] == [("captured", 2, 0)]
