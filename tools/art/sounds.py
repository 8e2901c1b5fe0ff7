"""`python -m crenel.tools.art.sounds` synthesizes the sounds, from sines and filtered noise."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from scipy import signal
from scipy.io import wavfile

from ...data import FOLDER
from ...engine.ecs import Array
from ...engine.errors import exiting_on_bad_input
from ...engine.io.files import replacing
from ...engine.io.overwriting import as_command

SOUNDS = FOLDER / "sounds"
RATE = 22_050  # samples a second
_PEAK = 0.7  # of full scale
_FADE = 0.004  # seconds at each end, without which a sound clicks


def blow() -> Array:
    """Steel on a shield: a knock, and partials that are no harmonics of each other."""
    time = _time(0.22)
    ring = sum(_tone(time, pitch) * np.exp(-time / life) for pitch, life in ((1180, 0.05), (1910, 0.035), (3070, 0.02)))
    return 0.3 * ring + _noise(time, 300, 2400) * np.exp(-time / 0.014)


def shot() -> Array:
    """A bowstring, and then the shaft through the air."""
    time = _time(0.26)
    twang = _tone(time, 170 + 120 * np.exp(-time / 0.02)) * np.exp(-time / 0.03)
    return twang + 0.3 * _noise(time, 1600, 4200) * _swell(time, 0.04)


def fall() -> Array:
    time = _time(0.3)
    thud = _tone(time, 70 + 90 * np.exp(-time / 0.04)) * np.exp(-time / 0.06)
    return thud + 0.2 * _noise(time, 200, 1100) * _swell(time, 0.03)


def collapse() -> Array:
    """A rumble, with stones tumbling through it."""
    time = _time(2)
    tumbling = sum(np.exp(-(((time - at) / 0.02) ** 2)) / (1 + 2 * at) for at in (0.05, 0.22, 0.34, 0.55, 0.7, 1.05))
    return _noise(time, 40, 220) * _swell(time, 0.25) + 0.6 * _noise(time, 250, 1500) * tumbling


def capture() -> Array:
    """A horn that rises by a fifth."""
    return np.concatenate([_horn(0.16, 294), _horn(0.55, 440)])


RECIPES = blow, shot, fall, collapse, capture


def main(
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write to.")] = SOUNDS,
    force: Annotated[bool, typer.Option("--force", help="Replace files that this tool did not write here.")] = False,
) -> None:
    """Write each sound as a WAV file."""
    for recipe in RECIPES:
        wave = recipe()
        time = np.arange(len(wave)) / RATE
        wave = wave * np.minimum(np.minimum(time, time[::-1]) / _FADE, 1)
        with as_command("art", force), replacing(output / f"{recipe.__name__}.wav") as scratch:
            wavfile.write(scratch, RATE, np.rint(wave / np.abs(wave).max() * _PEAK * 32767).astype(np.int16))


def _time(seconds: float) -> Array:
    return np.arange(round(seconds * RATE)) / RATE


def _tone(time: Array, hertz: float | Array) -> Array:
    return np.sin(2 * np.pi * np.broadcast_to(hertz, time.shape).cumsum() / RATE)


def _noise(time: Array, low: float, high: float) -> Array:
    band = signal.butter(2, (low, high), "bandpass", fs=RATE, output="sos")
    noise = np.asarray(signal.sosfilt(band, np.random.default_rng(0).standard_normal(len(time))))
    return noise / noise.std() / 2


def _swell(time: Array, peak: float) -> Array:
    """An envelope that rises to 1 at `peak` seconds, and dies away."""
    return time / peak * np.exp(1 - time / peak)


def _horn(seconds: float, hertz: float) -> Array:
    time = _time(seconds)
    breath = np.minimum(time / 0.03, 1) * (1 - time / seconds) ** 0.8
    return np.sum([_tone(time, hertz * n) * breath**n / n**1.5 for n in range(1, 6)], axis=0)


if __name__ == "__main__":
    with exiting_on_bad_input():
        typer.run(main)
