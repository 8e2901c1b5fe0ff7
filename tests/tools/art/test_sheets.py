import tomllib
from functools import lru_cache
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from crenel.engine.errors import InputError
from crenel.tools.art.poses import drawings, read_animations
from crenel.tools.art.rig import Rig
from crenel.tools.art.sheets import build_sheet, sheet_folder, team_mask

SOLDIERS = ["infantry", "archer", "cavalry", "pikeman", "healer", "worker"]
UNITS = [*SOLDIERS, "catapult", "viper", "boar", "witch", "slime", "wolf", "griffin"]
UNITS += ["crossbowman", "knight", "trebuchet", "pegasus", "marshal", "colossus", "ogre"]
UNITS += ["forager", "hound", "ranger", "bear", "druid", "treant", "owl", "huntress", "behemoth"]
UNITS += ["gravedigger", "skeleton", "bone-archer", "barrow-rider", "necromancer", "risen", "plague-cart"]
UNITS += ["gargoyle", "lich", "bone-giant"]
BUILDINGS = ["castle", "tower", "house", "barracks", "chapel", "wall", "gate"]
BUILDINGS += ["necropolis", "crypt", "altar", "boneyard", "spire", "tomb"]
BUILDINGS += ["great-tree", "den", "stone-circle", "grove", "thorn-tower", "burrow"]


@lru_cache
def layout(name, folder=None):
    return tomllib.loads(((folder or sheet_folder(name)) / f"{name}.toml").read_text(encoding="utf-8"))["sprites"][name]


@lru_cache(maxsize=2)
def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image)


def frames(name, animation, image="file"):
    sheet = layout(name)
    (width, height), strip = sheet["frame"], sheet["animations"][animation]
    row = pixels(sheet_folder(name) / sheet[image])[strip["row"] * height :][:height]
    return [row[:, column * width :][:, :width] for column in range(strip["frames"])]


def solid(frame):
    return frame[..., 3] > 200


@pytest.mark.parametrize("name", drawings())
def test_sheet_has_the_layout_of_its_poses_and_no_frame_is_empty_or_clipped(name):
    sheet, animations = layout(name), read_animations(name)
    strips = {
        key: {"row": row, "frames": len(each.poses()), "frame_time": each.frame_time}
        for row, (key, each) in enumerate(animations.items())
    }
    assert sheet["animations"] == strips
    size = (sheet["frame"][1] * len(strips), sheet["frame"][0] * max(strip["frames"] for strip in strips.values()))
    assert pixels(sheet_folder(name) / sheet["file"]).shape == (*size, 4)
    assert "team_mask" not in sheet or pixels(sheet_folder(name) / sheet["team_mask"]).shape == size
    for alpha in (frame[..., 3] for animation in strips for frame in frames(name, animation)):
        assert alpha.any()
        if name.startswith("portrait-"):
            assert alpha.shape == (160, 160)
            assert alpha.min() == 255
        else:
            assert not alpha[[0, -1]].any()
            assert not alpha[:, [0, -1]].any()


@pytest.mark.parametrize("name", UNITS)
def test_walk_frames_all_differ(name):
    assert all((solid(a) != solid(b)).any() for a, b in combinations(frames(name, "walk"), 2))


@pytest.mark.parametrize("name", [*SOLDIERS, *BUILDINGS])
def test_death_ends_low(name):
    standing, fallen = (
        solid(frame).any(axis=1).sum() for frame in (frames(name, "idle")[0], frames(name, "death")[-1])
    )
    assert fallen < 0.8 * standing


@pytest.mark.parametrize("name", UNITS)
def test_a_unit_wears_much_team_color(name):
    body = solid(frames(name, "idle")[0])
    assert (frames(name, "idle", "team_mask")[0][body] > 128).mean() > 0.15


@pytest.mark.parametrize("name", ["arrow", "fireball", "portrait-mortar"])
def test_rebuild_gives_the_committed_sheet(name, tmp_path):
    build_sheet(name, tmp_path)
    assert layout(name, tmp_path) == layout(name)
    for built in tmp_path.glob("*.png"):
        difference = pixels(built).astype(int) - pixels(sheet_folder(name) / built.name)
        assert np.abs(difference).mean() < 0.1  # rounding may vary by processor


def test_tinting_through_the_mask_matches_drawing_in_that_color():
    light, dark, blue = (Rig("infantry").draw("main", {}, color) for color in ("white", "black", "#4080e0"))
    mask = np.asarray(team_mask(light, dark))[..., None] / 255
    tinted = np.asarray(light)[..., :3] * (1 - mask + mask * np.array([0x40, 0x80, 0xE0]) / 255)
    cloth = mask[..., 0] > 0.5
    assert np.abs(tinted - np.asarray(blue)[..., :3])[cloth].mean() < 8


def test_unknown_drawing_is_named(tmp_path):
    with pytest.raises(InputError, match="did you mean 'archer'"):
        build_sheet("archr", tmp_path)


def test_the_manual_names_every_drawing():
    manual = (Path(__file__).parents[3] / "docs" / "art.md").read_text(encoding="utf-8")
    assert [name for name in drawings() if f"`{name}`" not in manual] == []
