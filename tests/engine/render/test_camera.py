import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.engine.render.box import Box
from crenel.engine.render.camera import Camera

seeded = settings(derandomize=True, max_examples=60, deadline=None)
sizes = st.tuples(st.integers(200, 4000), st.integers(200, 2200))
worlds = st.builds(Box, st.just(0), st.just(0), st.integers(96, 30_000), st.integers(96, 20_000))
points = st.tuples(st.floats(-50_000, 50_000), st.floats(-50_000, 50_000))
zooms = st.floats(0.001, 100)


def settle(camera):
    for _ in range(120):
        camera.update(1 / 60)


@seeded
@given(worlds, sizes, points, zooms, points)
def test_screen_and_world_are_inverses(world, size, center, zoom, point):
    camera = Camera(world, size, closest=3)
    camera.look_at(center, zoom)
    assert camera.to_screen(camera.to_world(point)) == pytest.approx(point, abs=1e-6)


@seeded
@given(worlds, sizes, points, zooms, points, sizes)
def test_no_move_or_resize_loses_the_world(world, size, center, zoom, shift, new_size):
    camera = Camera(world, size, closest=3)
    camera.look_at(center, zoom)
    camera.pan(*shift)
    camera.resize(new_size)
    assert world.holds(camera.center)
    assert camera.farthest <= camera.zoom <= 3


@seeded
@given(worlds, sizes)
def test_it_starts_on_the_whole_world(world, size):
    assert world.within(Camera(world, size, closest=3).visible) == pytest.approx(world)


@seeded
@given(st.tuples(st.floats(0, 1280), st.floats(0, 720)), st.floats(0.5, 2.5))
def test_magnifying_holds_the_spot_under_the_pointer_all_the_way(pointer, factor):
    camera = Camera(Box(0, 0, 20_000, 20_000), (1280, 720), closest=3)
    camera.look_at((10_000, 10_000), 1)
    spot = camera.to_world(pointer)
    camera.magnify(factor, pointer)
    camera.update(0.03)
    assert camera.to_world(pointer) == pytest.approx(spot)
    settle(camera)
    assert camera.to_world(pointer) == pytest.approx(spot)
    assert camera.zoom == pytest.approx(factor)


@seeded
@given(worlds, sizes, st.floats(0, 1), st.floats(0, 1), st.floats(0, 5000))
def test_a_framing_shows_its_area(world, size, across, down, side):
    camera = Camera(world, size, closest=3)
    area = Box.around((across * world.width, down * world.height), side, side).within(world)
    camera.look_at(*camera.framing(area))
    assert area.within(camera.visible) == pytest.approx(area, abs=1e-6)


def test_a_larger_screen_shows_the_same_area():
    camera = Camera(Box(0, 0, 9000, 9000), (1280, 720), closest=3)
    camera.look_at((4000, 4000), 1)
    area = camera.visible
    camera.resize((1920, 1080))
    assert camera.visible == pytest.approx(area)


def test_a_pan_is_measured_on_the_screen_and_ends_a_glide():
    camera = Camera(Box(0, 0, 9000, 9000), (800, 600), closest=3)
    camera.look_at((4000, 4000), 2)
    camera.glide_to((1000, 1000), 1)
    camera.pan(100, -50)
    settle(camera)
    assert (camera.center, camera.zoom) == ((4050, 3975), 2)


def test_a_corner_of_the_world_and_the_whole_of_it_can_be_framed_clear_of_the_panels():
    camera = Camera(Box(0, 0, 2400, 1600), (1280, 720), closest=3)
    camera.uncovered, clear = Box(0.2, 0.13, 0.52, 0.78), Box(256, 93.6, 665.6, 561.6).grown(3)
    for area in (Box(2200, 1400, 200, 200), Box(0, 0, 300, 200), camera.world):
        camera.look_at(*camera.framing(area))
        for corner in ((area.left, area.top), (area.right, area.bottom)):
            assert clear.nearest(camera.to_screen(corner)) == camera.to_screen(corner)
