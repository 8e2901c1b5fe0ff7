import numpy as np
from scipy.io import wavfile

from crenel.tools.art.sounds.__main__ import RECIPES, main


def test_the_shipped_sounds_are_what_the_script_makes_and_neither_click_nor_clip(tmp_path):
    main(tmp_path)
    shipped_files = [path for folder in RECIPES for path in folder.glob("*.wav")]
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(path.name for path in shipped_files)
    for path in shipped_files:
        built, shipped = (wavfile.read(file)[1].astype(int) for file in (tmp_path / path.name, path))
        assert np.abs(built - shipped).max() <= 2  # sines differ a little between machines
        assert built[0] == built[-1] == 0
        assert np.abs(built).max() < 32767
