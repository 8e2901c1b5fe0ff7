import subprocess
import sys
from ctypes.util import find_library

import numpy as np
from PIL import Image


def test_a_sprite_sheet_from_the_mods_folder_is_drawn(tmp_path, cannot_run):
    if not (find_library("EGL") and find_library("GL")):
        cannot_run("drawing without a display needs libEGL and libGL")
    Image.new("RGBA", (64, 32), "magenta").save(tmp_path / "blob.png")
    (tmp_path / "blob.toml").write_text("""
        units.infantry.sprite = "blob"

        [sprites.blob]
        file = "blob.png"
        frame = [32, 32]
        anchor = [16, 16]
        animations.idle = { row = 0, frames = 2 }
    """)
    # In a process of its own, since one that has drawn without a display cannot open a window afterward.
    command = [sys.executable, "-c", "from crenel.tools.cli import main; main()", "render", "--size", "640x360"]
    done = subprocess.run([*command, "--mod", tmp_path, "-o", tmp_path / "seen.png"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    with Image.open(tmp_path / "seen.png") as picture:
        red, green, blue = np.asarray(picture.convert("RGB")).T
    assert ((red > 200) & (green < 60) & (blue > 200)).sum() > 500
