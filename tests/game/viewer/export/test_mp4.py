import errno
import subprocess
from unittest.mock import MagicMock

import imageio_ffmpeg
import pytest
from PIL import Image

from crenel.game.viewer.export.mp4 import write_mp4


@pytest.mark.parametrize("size", [(96, 64), (97, 65)])
def test_a_video_has_its_size_its_pace_and_its_colors(tmp_path, rules, size):
    path = tmp_path / "-a: b.mp4"
    write_mp4(path, [Image.new("RGB", size, (40, 110, 220))] * 6, 12, size, rules.viewer.export.mp4)
    facts, *frames = imageio_ffmpeg.read_frames(str(path))
    assert (facts["size"], facts["fps"], len(frames)) == (size, 12, 6)
    assert list(frames[-1][:3]) == pytest.approx([40, 110, 220], abs=4)


def test_a_failure_of_ffmpeg_is_reported(tmp_path, rules):
    frames = [Image.new("RGB", (64, 64))] * 200
    with pytest.raises(OSError, match=r"FFmpeg failed: .*No such file"):
        write_mp4(tmp_path / "gone" / "a.mp4", frames, 12, (64, 64), rules.viewer.export.mp4)


@pytest.mark.parametrize(("code", "error_text"), [(1, "FFmpeg failed: exit code 1"), (0, "Invalid argument")])
def test_the_broken_pipe_of_windows_is_put_down_to_ffmpeg_if_that_failed(
    tmp_path, rules, monkeypatch, code, error_text
):
    imageio_ffmpeg.get_ffmpeg_exe()  # it runs FFmpeg once, and remembers
    ffmpeg = MagicMock(returncode=code, wait=lambda: code)
    ffmpeg.stdin.write.side_effect = OSError(errno.EINVAL, "Invalid argument")
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: ffmpeg)
    with pytest.raises(OSError, match=error_text):
        write_mp4(tmp_path / "a.mp4", [Image.new("RGB", (64, 64))], 12, (64, 64), rules.viewer.export.mp4)
