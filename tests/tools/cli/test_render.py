import sys

import pytest

from crenel.game import Match, load_rules
from crenel.game.replay import Footage
from crenel.game.viewer import export
from crenel.game.viewer.export.cuts import Cut, FootageSpan
from crenel.game.viewer.export.exporting import Exported


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("-o a.jpg", "end the name in .png, .gif or .mp4"),
        ("-o gone/a.gif", "cannot be written"),
        ("-o folder.gif", "directory"),
        ("-o a.png --at -1", "--at must be 0 or more"),
        ("-o a.png --at nan", "--at must be 0 or more"),
        ("-o a.png --size 90000x360", "from 64 to 8192 pixels"),
        ("-o a.png --size large", "is not a width and a height"),
        ("-o a.png --highlights", "--highlights is for clips"),
        ("-o a.gif --highlights --at 0", "leave out --at"),
        ("-o a.gif --fps 60", "--fps must be from 1 to 50"),
        ("-o a.mp4 --speed 0", "--speed must be from 0.05 to 64"),
        ("-o a.mp4 --seconds 0", "--seconds must be 0.1 or more"),
        ("a.crenel -o a.png", "a.crenel: there is no such file"),
        ("a.crenel -o a.png --seed 1 --mod x", "--seed and --mod cannot go with one"),
    ],
)
def test_what_cannot_be_done_is_refused(crenel, tmp_path, options, complaint):
    (tmp_path / "folder.gif").mkdir()
    reply = crenel(f"render {options}")
    assert (reply.code, reply.out) == (2, "")
    assert complaint in reply.err
    assert [path.name for path in tmp_path.iterdir()] == ["folder.gif"]


def test_mp4_names_its_extra_before_anything_is_loaded(crenel, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    reply = crenel("render no-such-scenario -o a.mp4")
    assert reply.code == 2
    assert "pip install imageio-ffmpeg" in reply.err


def test_a_replay_that_was_cut_short_says_so(crenel, tmp_path, monkeypatch):
    path = tmp_path / "a.crenel"
    with Footage.live(Match(load_rules(), "skirmish", seed=1)) as footage:
        footage.extend(30)
        footage.save(path)
    path.write_bytes(path.read_bytes()[:-3])
    monkeypatch.setattr(
        export, "export", lambda footage, *_: Exported((64, 64), [Cut(3, 3, 3)], FootageSpan.of(footage))
    )
    reply = crenel("render a.crenel -o a.png")
    assert "was cut short, and stops at 3 s" in reply.err
    assert (reply.code, reply.out) == (0, "a.png: a.crenel at 3 s, where the replay stops\n")
    assert crenel("render a.crenel -o a.png --json").json == {
        "size": [64, 64],
        "cuts": [[3, 3]],
        "clip_seconds": 0,
        "files": ["a.png"],
    }
