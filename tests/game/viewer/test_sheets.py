import numpy as np
import pytest
from PIL import Image

from crenel.game import load_rules
from crenel.game.viewer.assets.sheets import load_atlas


@pytest.fixture
def drawn(tmp_path):
    """The first cell of a picture whose middle half is green: its box on the map, its pixels and its mask."""

    def draw(side, text="units.infantry.sprite = 'blob'", keys=""):
        picture = Image.new("RGBA", (side, side))
        picture.paste("lime", (side // 4, side // 4, side * 3 // 4, side * 3 // 4))
        picture.save(tmp_path / "blob.png")
        Image.new("L", picture.size).save(tmp_path / "black.png")
        (tmp_path / "m.toml").write_text(f"{text}\n[sprites.blob]\nfile = 'blob.png'\n{keys}")
        atlas = load_atlas(load_rules([tmp_path / "m.toml"]))
        cell = atlas.clips["blob"]["idle"].first
        left, top, width, height = (atlas.places[cell] * np.tile(atlas.pixels.size, 2)).round().astype(int)
        pixels, mask = (np.asarray(one)[top : top + height, left : left + width] for one in (atlas.pixels, atlas.mask))
        return atlas.extent(cell), pixels, mask

    return draw


@pytest.mark.parametrize("side", [8, 100, 1500])
def test_a_picture_of_any_size_fits_its_unit_and_only_its_outline_is_tinted(drawn, side):
    box, pixels, mask = drawn(side)
    assert 33 < box.width < 42  # three radii, and the outline
    assert box.left == pytest.approx(-box.right, abs=1)
    assert 0 < box.bottom < 8
    is_green, is_white = ((pixels == color).all(axis=2) for color in ((0, 255, 0, 255), 255))
    assert not mask[is_green].any()
    assert (mask[is_white] == 255).all()
    assert 0.15 < is_white.sum() / is_green.sum() < 0.4


def test_a_building_is_sized_to_its_footprint(drawn):
    assert 96 < drawn(100, "buildings.castle.sprite = 'blob'")[0].width < 130


def test_a_sheet_keeps_its_own_scale_and_anchor_inside_the_outline(drawn):
    box, _, mask = drawn(40, keys="frame = [40, 40]\nanchor = [10, 30]")
    assert tuple(box) == (-4, -24, 28, 28)  # 20 pixels, with 2 of outline and 2 of the atlas's fringe
    assert mask.any()


def test_an_outlined_sheet_shows_the_frames_that_it_names(drawn):
    keys = "frame = [40, 20]\nanchor = [0, 0]\nanimations.idle.row = 1"
    assert tuple(drawn(40, keys=keys)[0]) == (6, -4, 28, 18)  # the lower half of the green


@pytest.mark.parametrize("case", [{"text": "projectiles.arrow.sprite = 'blob'"}, {"keys": "team_mask = 'black.png'"}])
def test_what_has_no_team_or_has_a_mask_gets_no_outline(drawn, case):
    _, pixels, mask = drawn(100, **case)
    assert not mask.any()
    assert not pixels[..., 0].any()
