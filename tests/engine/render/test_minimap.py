import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.engine.render.box import Box
from crenel.engine.render.minimap import Minimap

seeded = settings(derandomize=True, max_examples=60, deadline=None)
ROOM = Box(17, 500, 220, 180)
worlds = st.builds(Box, st.just(0), st.just(0), st.integers(96, 30_000), st.integers(96, 20_000))
anywhere = st.floats(-40_000, 40_000)


@seeded
@given(worlds)
def test_it_fits_its_room_in_the_worlds_proportions(world):
    box = Minimap.fitted(world, ROOM).box
    assert box.within(ROOM) == pytest.approx(box)
    assert box.width / box.height == pytest.approx(world.width / world.height)
    assert max(box.width / ROOM.width, box.height / ROOM.height) == pytest.approx(1)


@seeded
@given(worlds, st.floats(0, 1), st.floats(0, 1))
def test_a_click_on_a_thing_finds_it(world, across, down):
    minimap, place = Minimap.fitted(world, ROOM), (across * world.width, down * world.height)
    assert minimap.to_world(minimap.to_map(place)) == pytest.approx(place, abs=1e-6)


@seeded
@given(worlds, anywhere, anywhere, st.floats(1, 60_000))
def test_drags_and_outlines_stay_on_the_map(world, x, y, side):
    minimap = Minimap.fitted(world, ROOM)
    outline = minimap.outline(Box(x, y, side, side))
    assert world.grown(1e-6).holds(minimap.to_world((x, y)))
    assert outline.within(minimap.box) == pytest.approx(outline)


def test_the_outline_of_a_quarter():
    minimap = Minimap.fitted(Box(0, 0, 2000, 1000), Box(10, 0, 200, 200))
    assert minimap.outline(Box(1000, 0, 1000, 500)) == (110, 100, 100, 50)
