import numpy as np
from scipy.io import wavfile

from crenel.tools.art import sounds


def test_the_shipped_sounds_are_what_the_script_makes_and_neither_click_nor_clip(tmp_path):
    sounds.main(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {path.name for path in sounds.SOUNDS.glob("*.wav")}
    for path in tmp_path.iterdir():
        built, shipped = (wavfile.read(file)[1].astype(int) for file in (path, sounds.SOUNDS / path.name))
        assert np.abs(built - shipped).max() <= 2  # sines differ a little between machines
        assert built[0] == built[-1] == 0
        assert np.abs(built).max() < 32767
