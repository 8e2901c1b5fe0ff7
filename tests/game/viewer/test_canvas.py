"""The canvas, which is tested here because it needs the viewer's window."""

import numpy as np
import pytest

from crenel.engine.render.box import Box
from crenel.engine.render.colors import WHITE
from crenel.engine.render.quads import GLYPH


class Panel:
    def __init__(self, window, rules):
        from crenel.engine.render.render_target import Offscreen
        from crenel.game.viewer.assets.resources import Resources
        from crenel.game.viewer.assets.ui import BODY

        self.canvas, self.font, self.calls = Resources(window.ctx, rules).ui, BODY, 0
        self._screen = Offscreen(window.ctx, (200, 100))

    def paint(self):
        self.calls += 1
        self.canvas.hotspot(Box(0, 0, 50, 50))
        self.canvas.box(Box(0, 0, 10, 10), WHITE)
        self.canvas.text("HIGH", (100, 50), self.font, WHITE, "center")

    def frame(self, key, scale=1):
        def draw(target):
            self.canvas.begin(target, scale)
            self.canvas.keep(self.paint, key=key)
            self.canvas.draw()

        return np.array(self._screen.capture(draw).convert("L"))


@pytest.fixture(scope="module")
def panel(window, rules):
    return Panel(window, rules)


def test_a_kept_panel_looks_and_clicks_the_same_without_being_painted(panel):
    first, calls = panel.frame("same"), panel.calls
    assert (panel.frame("same") == first).all()
    assert panel.calls == calls
    assert panel.canvas.hotspot_at((20, 20))


def test_it_is_painted_again_for_a_new_key_a_new_scale_or_the_pointer_over_it(panel):
    def repaints(key, scale=1, pointer=None):
        calls, panel.canvas.pointer = panel.calls, pointer
        panel.frame(key, scale)
        return panel.calls - calls

    assert [repaints(1), repaints(1), repaints(2), repaints(2, scale=2), repaints(2)] == [1, 0, 1, 1, 1]
    assert [repaints(2, pointer=at) for at in ((90, 90), (20, 20), (20, 20), (90, 90))] == [0, 1, 0, 1]


def test_text_is_centered_and_as_wide_as_its_font_says(panel):
    rows, columns = np.nonzero(panel.frame("text")[:, 20:] > 100)
    assert (20 + (columns.min() + columns.max() + 1) / 2, rows.mean()) == pytest.approx((100, 50), abs=1.5)
    assert np.ptp(columns) == pytest.approx(panel.font.width("HIGH"), abs=4)


def test_letters_keep_their_spacing_at_half_a_pixel(panel):
    def spacing(x):
        glyphs = panel.canvas._glyph_sheet.lay_out("Take mine", (x, 0), panel.font, WHITE, "left")
        return np.diff(np.frombuffer(glyphs, GLYPH)["left"]).tolist()

    assert spacing(10.5) == spacing(10)


def test_text_survives_more_sizes_than_the_sheet_of_glyphs_holds(panel):
    first = panel.frame("sizes")
    for scale in range(30, 50):
        panel.frame("sizes", scale)
    assert (panel.frame("sizes") == first).all()
