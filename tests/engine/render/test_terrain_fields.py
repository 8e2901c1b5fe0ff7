import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from crenel.engine.render.terrain_fields import TerrainStyle, extended, ground_passes

LAND, PATH, WATER, DECK = range(4)
PAINTS = [
    TerrainStyle(LAND, 0, 0, "land", 0, None),
    TerrainStyle(PATH, 0, 0, "land", 1, None),
    TerrainStyle(WATER, 0, 0, "water", 2, None),
    TerrainStyle(DECK, 0, 0, "planks", 3, WATER),
]


def at_tile_centers(field, tiles):
    detail = field.shape[0] // tiles.shape[0]
    return field[detail // 2 :: detail, detail // 2 :: detail]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(arrays(np.int8, st.tuples(st.integers(1, 7), st.integers(1, 7)), elements=st.integers(LAND, WATER)))
def test_every_tile_shows_its_own_terrain_at_its_center(tiles):
    shown = np.full(tiles.shape, -1)
    for ground_pass in ground_passes(tiles, PAINTS):
        touched = np.zeros(tiles.shape, bool)
        for column, row, width, height in ground_pass.runs:
            touched[row : row + height, column : column + width] = True
        inside = True if ground_pass.field is None else at_tile_centers(ground_pass.field, tiles)[..., 0] > 0.47 * 255
        shown[touched & inside] = ground_pass.style.color
    assert shown.tolist() == tiles.tolist()


def test_a_bridge_has_water_under_it_and_planks_that_cross_the_way():
    eastward = np.array([[LAND, WATER, LAND]] * 2 + [[PATH, DECK, PATH]] * 3 + [[LAND, WATER, LAND]] * 2)
    for tiles, upright in ((eastward, 0), (eastward.T, 255)):
        *_, water, deck = ground_passes(tiles, PAINTS)
        assert (at_tile_centers(water.field, tiles)[tiles == DECK, 0] > 127).all()
        assert (deck.field[tiles == DECK, 1] == upright).all()


def test_a_bridge_is_highest_in_its_middle_and_a_boardwalk_lies_flat():
    eastward = np.array([[LAND, *[WATER] * 7, LAND], [PATH, *[DECK] * 7, PATH], [LAND, *[WATER] * 7, LAND]])
    for tiles in (eastward, eastward.T):
        *_, deck = ground_passes(tiles, PAINTS)
        heights = deck.field[tiles == DECK, 2].tolist()
        assert heights == heights[::-1]
        assert 0 < heights[0] < heights[1] < heights[3] == 255
    *_, boardwalk = ground_passes(np.where(eastward == WATER, LAND, eastward), PAINTS)
    assert not boardwalk.field[..., 2].any()


@settings(derandomize=True, max_examples=40, deadline=None)
@given(arrays(np.int8, st.tuples(st.integers(1, 7), st.integers(1, 7)), elements=st.integers(1, 3)), st.integers(1, 9))
def test_terrain_past_the_edge_leaves_the_map_as_it_is_and_has_nothing_new(tiles, margin):
    wider = extended(tiles, margin)
    assert np.array_equal(wider[margin:-margin, margin:-margin], tiles)
    assert np.isin(wider, tiles).all()


def test_a_river_runs_on_past_the_edge():
    wider = extended(np.array([[LAND] * 8 + [WATER] * 4 + [LAND] * 8] * 6), 4)
    assert (wider == WATER).any(axis=1).all()
    assert (wider[:, [0, -1]] == LAND).all()
