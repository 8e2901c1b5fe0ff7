import numpy as np
import pytest
from scipy import ndimage

from crenel.game import load_rules

NAMES = ["heartland", "frostgate", "sunwell", "icewater", "kingsmoot", "red-canyon", "frontier", "four-frontiers"]
SYMMETRIES = [*(lambda grid, turns=turns: np.rot90(grid, turns) for turns in range(4)), np.flipud, np.fliplr]


@pytest.fixture(scope="module")
def kingdoms():
    return load_rules(["kingdoms"])


def places(chart, kind):
    return [(thing.at[1], thing.at[0]) for thing in chart.objects if thing.kind == kind]


@pytest.mark.parametrize("name", NAMES)
def test_a_map_is_the_same_from_every_castle(kingdoms, name):
    chart, views = kingdoms.maps[name], []
    for own in places(chart, "castle"):
        view = np.array([list(row) for row in chart.rows])
        for symbol, spots in {"m": places(chart, "mine"), "c": places(chart, "castle"), "C": [own]}.items():
            view[*zip(*spots, strict=True)] = symbol
        views.append(view)
    assert len(views) in (2, 4)
    assert all(any(np.array_equal(moved(view), views[0]) for moved in SYMMETRIES) for view in views)


@pytest.mark.parametrize("name", NAMES)
def test_a_castle_has_room_to_build_and_a_wide_unit_reaches_every_site(kingdoms, name):
    chart = kingdoms.maps[name]
    symbols = np.array([list(row) for row in chart.rows])
    room = ndimage.distance_transform_edt(np.pad(np.isin(symbols, [".", "="]), 1))[1:-1, 1:-1]
    assert all(room[castle] > 9 for castle in places(chart, "castle"))
    regions = ndimage.label(ndimage.binary_erosion(~np.isin(symbols, ["~", "#"]), np.ones((2, 2))))[0]
    assert len(reached := {regions[site] for site in places(chart, "castle") + places(chart, "mine")}) == 1
    assert reached != {0}
