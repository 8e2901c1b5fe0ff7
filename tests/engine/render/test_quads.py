import numpy as np

from crenel.engine.render.colors import channels, color, faded, mixed
from crenel.engine.render.quads import back_to_front, joined, lines, sprites


def test_lower_sprites_come_later_and_ties_keep_their_order():
    parts = [sprites(np.zeros(2), [30_000, 5], [1, 2]), sprites(np.zeros(0), 0, 0), sprites([0, 0], [-40, 5], [3, 4])]
    assert back_to_front(joined(parts))["cell"].tolist() == [3, 2, 4, 1]


def test_colors_are_red_green_blue_alpha_in_memory():
    orange = color("#ff8000")
    assert sprites(0, 0, 0, tint=faded(orange, 0.2))["tint"].tobytes() == bytes([255, 128, 0, 51])
    assert channels(mixed(orange, color("#010064"), 0.5)) == (128, 64, 50, 255)


def test_a_line_is_a_turned_shape_that_covers_both_its_ends():
    (line,) = lines(10 + 10j, 10 + 40j, 2)
    assert (line["x"], line["y"], line["width"], line["height"]) == (10, 25, 32, 2)
    assert np.isclose(line["angle"], np.pi / 2)
