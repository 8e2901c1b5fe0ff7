"""`crenel watch` and `crenel render` as programs, since a process chooses between X and EGL only once."""

import os
import subprocess
import sys
from ctypes.util import find_library

import numpy as np
import pytest
from PIL import Image

from crenel.game.viewer.launch import MatchSetup, NoWindowError, open_window

COMMAND = [sys.executable, "-c", "from crenel.tools.cli import main; main()"]


def environment(**changes):
    return {name: value for name, value in os.environ.items() if name != "DISPLAY"} | changes


def crenel(*arguments, **changes):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, env=environment(**changes), capture_output=True, text=True, timeout=240)


def share_near(picture, color):
    pixels = np.asarray(picture).astype(int)
    return (np.abs(pixels - list(bytes.fromhex(color[1:]))).max(axis=2) < 20).mean()


def test_render_needs_no_display_and_shows_a_mods_terrain(tmp_path, rules, cannot_run):
    if not (find_library("EGL") and find_library("GL")):
        cannot_run("drawing without a display needs libEGL and libGL")
    rows = "\n".join(["." * 24 + "m" * 8] * 18)
    terrain = 'terrain.moor = { symbol = "m", cost = 1, look.color = "#a040c0" }'
    (tmp_path / "moor.toml").write_text(f"{terrain}\nmaps.moor.terrain = '''{rows}'''")
    path = tmp_path / "duel.png"
    options = ["--mod", tmp_path / "moor.toml", "--map", "moor", "--size", "640x360", "--overview", "--no-hud"]
    result = crenel("render", "duel", "-o", path, "--at", 1, *options)
    assert (result.returncode, result.stdout) == (0, f"{path}: duel at 1 s\n"), result.stderr
    with Image.open(path) as picture:
        assert picture.size == (640, 360)
        assert share_near(picture.crop((490, 0, 640, 360)), "#a040c0") > 0.8
        assert share_near(picture, rules.terrain["grass"].look.color) > 0.6
        left, right = picture.crop((0, 0, 320, 360)), picture.crop((320, 0, 640, 360))
        blue, red = (team.color for team in rules.viewer.teams[:2])
        assert share_near(left, blue) > share_near(right, blue)
        assert share_near(right, red) > share_near(left, red)


def test_watch_opens_on_the_menu_and_escape_quits(display, window):
    env = environment(DISPLAY=display)
    with subprocess.Popen([*COMMAND, "watch"], env=env, stderr=subprocess.PIPE, text=True) as program:
        try:
            find = ["search", "--sync", "--onlyvisible", "--name", "Crenel"]
            press = ["mousemove", "--window", "%1", "50", "50", "key", "--window", "0", "Escape"]
            subprocess.run(["xdotool", *find, *press], env=env, check=True, timeout=60)
            assert (program.communicate(timeout=60)[1], program.returncode) == ("", 0)
        finally:
            program.kill()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_no_display_is_one_line(rules, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    with pytest.raises(NoWindowError, match=r"^there is no display[^\n]*$"):
        open_window(rules, MatchSetup("skirmish", 1))


@pytest.mark.parametrize(
    ("changes", "error_text"),
    [({"DISPLAY": "nonsense"}, "'nonsense' does not answer"), ({"MESA_GL_VERSION_OVERRIDE": "2.1"}, "OpenGL 3.3")],
)
def test_a_dead_display_or_an_old_driver_is_explained(display, window, changes, error_text):
    result = crenel("watch", "skirmish", **{"DISPLAY": display, **changes})
    assert result.returncode == 2
    assert error_text in result.stderr
    assert len(result.stderr.splitlines()) <= 2
