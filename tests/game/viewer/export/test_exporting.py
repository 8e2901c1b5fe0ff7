from contextlib import nullcontext
from itertools import islice

import numpy as np
import pytest
from PIL import Image, ImageSequence

from crenel.engine.errors import InputError
from crenel.engine.io.overwriting import as_command
from crenel.engine.render.box import Box
from crenel.game import Match
from crenel.game.replay import Footage
from crenel.game.viewer.export import Request, export, exporting
from crenel.game.viewer.export.cuts import FootageSpan

SMALL = 96, 64


@pytest.fixture(scope="module", autouse=True)
def shared_resources(window, rules):
    """Opening a window and loading the art would take most of each test's time."""
    from crenel.game.viewer.export import offscreen

    resources = offscreen.Resources(window.ctx, rules)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(exporting, "hidden_window", lambda *_, **__: nullcontext(window))
        patch.setattr(offscreen, "Resources", lambda *_: resources)
        yield


def frames_of(path):
    with Image.open(path) as gif:
        return [(np.array(frame.convert("RGB")), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]


def test_a_replay_makes_the_same_clip_as_its_match(rules, tmp_path):
    options = {"at": 1, "seconds": 1, "fps": 4, "speed": 2, "size": SMALL, "hud": False}
    with Footage.live(Match(rules, "skirmish", seed=1)) as footage:
        assert export(footage, Request(tmp_path / "live.gif", **options)).cuts == [(1, 3, 1)]
        footage.save(tmp_path / "a.crenel")
    with Footage.open(tmp_path / "a.crenel") as footage:
        export(footage, Request(tmp_path / "replay.gif", **options))
    assert (tmp_path / "live.gif").read_bytes() == (tmp_path / "replay.gif").read_bytes()
    frames = frames_of(tmp_path / "live.gif")
    assert [delay for _, delay in frames] == [250] * 4
    assert (frames[0][0] != frames[-1][0]).any()


def test_highlights_last_as_long_as_asked_and_end_on_the_winner(siege, tmp_path):
    path = tmp_path / "a.gif"
    exported = export(siege, Request(path, highlights=True, steady=True, seconds=12, fps=1, size=SMALL))
    assert sum(delay for _, delay in frames_of(path)) == 12_000
    assert exported.cuts[-1].end == exported.span.end


def test_a_clip_from_past_the_end_is_refused(siege, tmp_path):
    with pytest.raises(InputError, match=f"the match ends at {FootageSpan.of(siege).end:g} s"):
        export(siege, Request(tmp_path / "a.gif", at=9999, size=SMALL))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_ctrl_c_leaves_the_folder_as_it_was(siege, tmp_path, name):
    def impatient(items, total, title):
        yield from islice(items, 2)
        if title == "Drawing":
            raise KeyboardInterrupt

    (tmp_path / name).write_text("earlier")
    with as_command("render", force=True), pytest.raises(KeyboardInterrupt):
        export(siege, Request(tmp_path / name, size=SMALL, hud=False), impatient)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "earlier"}


def test_a_small_picture_shows_figures_and_not_dots(siege, window, rules, tmp_path):
    from crenel.game.viewer.export.offscreen import OffscreenRenderer

    renderer = OffscreenRenderer(window.ctx, siege, SMALL, Request(tmp_path / "a.png", hud=False))
    assert renderer.draw_picture(20).size == SMALL
    assert renderer.view.camera.zoom > rules.viewer.camera.dots_below


def test_the_first_picture_is_framed_clear_of_the_panels(siege, window, tmp_path):
    from crenel.game.viewer.export.offscreen import OffscreenRenderer

    renderer = OffscreenRenderer(window.ctx, siege, (320, 180), Request(tmp_path / "a.png", overview=True))
    renderer.draw_picture(5)
    camera = renderer.view.camera
    assert camera.uncovered.width < 0.9
    for corner in (0, 0), (camera.world.right, camera.world.bottom):
        assert camera.uncovered.grown(0.01).holds(camera.visible.project(corner, Box(0, 0, 1, 1)))


def test_a_moment_before_a_reload_is_drawn_with_the_art_that_it_had(rules, tmp_path):
    def picture(footage):
        export(footage, Request(tmp_path / "a.png", at=0, size=SMALL, hud=False))
        return (tmp_path / "a.png").read_bytes()

    with Footage.live(Match(rules, "skirmish", seed=1)) as footage:
        before = picture(footage)
        footage.extend(5)
        footage.match.reload(rules.amended("test", {"sprites": {"infantry": {"scale": 3}}}))
        footage.extend(10)
        footage.save(tmp_path / "a.crenel")
    with Footage.open(tmp_path / "a.crenel") as footage:
        assert picture(footage) == before
