import zlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from crenel.engine.errors import InputError
from crenel.engine.render.atlas import Clip, Sheet, Strip, pack, read_png


def plain_sheet(width, height, frames, red=255):
    image = Image.new("RGBA", (width * frames, height), (red, 0, 0, 255))
    return Sheet(image, (width, height), (0, 0), 1, {"idle": Strip(0, frames, 0.1)})


def test_a_frame_is_trimmed_and_keeps_its_place_by_the_anchor():
    image = Image.new("RGBA", (200, 200))
    image.paste("red", (140, 110, 160, 180))  # in the second frame of the second row
    atlas = pack({"post": Sheet(image, (100, 100), (50, 80), 0.5, {"idle": Strip(0, 1, 1), "sway": Strip(1, 2, 0.2)})})
    assert atlas.clips["post"]["sway"] == Clip(first=1, frames=2, frame_time=0.2)
    assert atlas.extent(2).grown(-1) == (-5, -35, 10, 35)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 90), st.integers(1, 90), st.integers(1, 5)), min_size=1, max_size=6))
def test_each_cell_holds_its_own_frame_and_nothing_else(shapes):
    atlas = pack({str(index): plain_sheet(*shape, red=index + 1) for index, shape in enumerate(shapes)})
    reds = np.asarray(atlas.pixels.getchannel(0))
    for index, (width, height, frames) in enumerate(shapes):
        for place in atlas.places[atlas.clips[str(index)]["idle"].first :][:frames]:
            left, top, across, down = np.rint(place * np.tile(atlas.pixels.size, 2)).astype(int)
            cell = reds[top : top + down, left : left + across]
            assert cell[cell > 0].tolist() == [index + 1] * (width * height)


def test_an_animation_past_the_edge_of_its_sheet_is_named():
    sheet = replace(plain_sheet(10, 10, 2), strips={"walk": Strip(1, 3, 0.1)})
    with pytest.raises(InputError, match=r"'scout'.*'walk' needs a sheet of at least 30x20 pixels.*20x10"):
        pack({"scout": sheet})


def test_a_mask_of_another_size_is_refused():
    with pytest.raises(InputError, match="mask must be 10x10"):
        pack({"scout": replace(plain_sheet(10, 10, 1), mask=Image.new("L", (5, 5)))})


@pytest.mark.parametrize("kind", [b"gAMA", b"iCCP"])
def test_a_bad_chunk_after_the_pixels_is_refused(tmp_path, kind):
    Image.new("RGBA", (4, 4)).save(path := tmp_path / "odd.png")
    png, empty = path.read_bytes(), bytes(4) + kind + zlib.crc32(kind).to_bytes(4)
    path.write_bytes(png[:-12] + empty + png[-12:])
    with pytest.raises(InputError, match="cannot be read as a PNG"):
        read_png(path)


def test_broken_and_oversized_files_are_refused(tmp_path):
    Image.effect_noise((64, 64), 50).save(tmp_path / "cut.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "cut.png").read_bytes()[:500])
    Image.new("1", (9000, 1)).save(tmp_path / "wide.png")
    with pytest.raises(InputError, match=r"cut\.png' cannot be read as a PNG"):
        read_png(tmp_path / "cut.png")
    with pytest.raises(InputError, match="is 9000x1, past the limit of 8,192"):
        read_png(tmp_path / "wide.png")
