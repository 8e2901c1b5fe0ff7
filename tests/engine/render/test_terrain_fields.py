import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from crenel.engine.render.terrain_fields import TerrainStyle, ground_passes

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
