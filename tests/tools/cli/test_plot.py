from PIL import Image, ImageColor

from crenel.game import load_rules


def test_a_logged_match_is_drawn(crenel, tmp_path):
    assert crenel("run four-kings --ticks 50 --json --log", tmp_path / "match.csv").json["ticks"] == 50
    assert crenel("plot", tmp_path / "match.csv").code == 0
    with Image.open(tmp_path / "match.png") as picture:
        assert ImageColor.getrgb(load_rules().viewer.teams[0].color) in {
            color for _, color in picture.convert("RGB").getcolors(100_000)
        }


def test_bad_paths_are_explained_and_leave_nothing_behind(crenel, tmp_path):
    log = tmp_path / "match.csv"
    assert "cannot be written" in crenel("run --log", tmp_path / "nowhere" / "match.csv").err
    assert "cannot be read" in crenel("plot", log).err
    crenel("run --ticks 0 --log", log)
    assert "must end in one of .png" in crenel("plot", log, "-o", tmp_path / "a.txt").err
    assert list(tmp_path.iterdir()) == [log]
