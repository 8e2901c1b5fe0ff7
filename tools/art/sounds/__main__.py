"""`python -m crenel.tools.art.sounds` rebuilds the sounds."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from scipy.io import wavfile

from ....data import FOLDER
from ....engine.errors import exiting_on_bad_input
from ....engine.io.files import replacing
from ....engine.io.overwriting import as_command
from . import base_game, kingdoms
from .synthesis import RATE

RECIPES = {FOLDER / "sounds": base_game.RECIPES, FOLDER / "mods/kingdoms/sounds": kingdoms.RECIPES}
_PEAK = 0.7  # of full scale
_FADE = 0.004  # seconds at each end, without which a sound clicks


def main(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A folder to write to in place of data/.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that this tool did not write here.")] = False,
) -> None:
    """Write each sound as a WAV file."""
    for folder, recipes in RECIPES.items():
        for recipe in recipes:
            wave = recipe()
            time = np.arange(len(wave)) / RATE
            wave = wave * np.minimum(np.minimum(time, time[::-1]) / _FADE, 1)
            with as_command("art", force), replacing((output or folder) / f"{recipe.__name__}.wav") as scratch:
                wavfile.write(scratch, RATE, np.rint(wave / np.abs(wave).max() * _PEAK * 32767).astype(np.int16))


if __name__ == "__main__":
    with exiting_on_bad_input():
        typer.run(main)
