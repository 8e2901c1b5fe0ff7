import pytest

from crenel.engine.errors import InputError
from crenel.tools.art.poses import AnimationPoses, _shared_motions
from crenel.tools.art.rig import Rig


def test_short_tracks_repeat():
    poses = AnimationPoses(parts={"arm": {"turn": [1.0, 2.0, 3.0], "x": [5.0, 6.0]}}).poses()
    assert [pose["arm"] for pose in poses] == [{"turn": 1, "x": 5}, {"turn": 2, "x": 6}, {"turn": 3, "x": 5}]


def test_own_track_replaces_only_that_track_of_a_motion():
    shared = AnimationPoses(motions=["stride"]).poses()[0]
    own = AnimationPoses(motions=["stride"], parts={"body": {"y": [9.0]}}).poses()[0]
    assert own == shared | {"body": shared["body"] | {"y": 9}}


def test_two_files_of_the_kit_cannot_share_the_name_of_a_motion(tmp_path, monkeypatch):
    for file in ("a.toml", "b.toml"):
        (tmp_path / file).write_text("nod.head.y = [1.0]")
    monkeypatch.setattr("crenel.tools.art.poses.KIT", tmp_path)
    with pytest.raises(InputError, match=r"b\.toml: .* 'nod'"):
        _shared_motions.__wrapped__()


def test_a_pose_moves_its_part_and_leaves_the_drawing_as_it_was():
    rig = Rig("boulder")
    moved = rig.draw("main", {"stone": {"y": -3}}, "white").getbbox()
    rest = rig.draw("main", {}, "white").getbbox()
    assert moved[0] == rest[0]
    assert moved[1] < rest[1]


def test_misspelled_names_are_refused():
    with pytest.raises(InputError, match="did you mean 'stone'"):
        Rig("boulder").draw("main", {"ston": {"x": 1}}, "white")
    with pytest.raises(InputError, match="unknown view 'front'"):
        Rig("boulder").draw("front", {}, "white")
    with pytest.raises(InputError, match="did you mean 'stride'"):
        AnimationPoses(motions=["strid"]).poses()
