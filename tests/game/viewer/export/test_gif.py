import numpy as np
import pytest
from PIL import Image, ImageSequence

from crenel.game.viewer.export.gif import write_gif


def written(path, frames, fps, rule):
    write_gif(path, iter(frames), fps, frames, rule)
    with Image.open(path) as gif:
        assert gif.info["loop"] == 0
        return [(np.array(each.convert("RGB"), int), each.info["duration"]) for each in ImageSequence.Iterator(gif)]


@pytest.mark.parametrize("fps", [12.5, 15, 30, 50])
def test_delays_in_hundredths_add_up_to_the_true_length(tmp_path, rules, fps):
    frames = [Image.new("RGB", (8, 8), "green")] * round(2 * fps)
    delays = [delay for _, delay in written(tmp_path / "a.gif", frames, fps, rules.viewer.export.gif)]
    assert (len(delays), sum(delays)) == (len(frames), 2000)
    assert min(delays) >= 20


def test_what_moves_leaves_no_trail_and_what_stands_still_does_not_flicker(tmp_path, rules):
    ground = np.random.default_rng(1).integers(60, 120, (32, 64, 3), np.uint8)
    frames = [Image.fromarray(ground + step % 2) for step in range(6)]
    for step, frame in enumerate(frames):
        frame.paste((255, 0, 0), (8 * step, 0, 8 * step + 8, 8))
    seen = [pixels for pixels, _ in written(tmp_path / "a.gif", frames, 10, rules.viewer.export.gif)]
    for pixels, frame in zip(seen, frames, strict=True):
        assert np.abs(pixels - np.array(frame)).max() < 20
        assert (pixels[8:] == seen[0][8:]).all()


def test_a_slow_fade_is_followed(tmp_path, rules):
    rule = rules.viewer.export.gif
    frames = [Image.new("RGB", (8, 8), (shade,) * 3) for shade in range(0, 100, 2)]
    last, _ = written(tmp_path / "a.gif", frames, 10, rule)[-1]
    assert np.abs(last - 98).max() <= rule.tolerance + 4
