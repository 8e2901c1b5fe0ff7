"""The sounds of the base game."""

import numpy as np

from ....engine.ecs import Array
from .synthesis import horn, knocks, noise, sample_times, swell, tone


def blow() -> Array:
    """Steel on a shield: a knock, and partials that are no harmonics of each other."""
    time = sample_times(0.22)
    ring = sum(tone(time, pitch) * np.exp(-time / life) for pitch, life in ((1180, 0.05), (1910, 0.035), (3070, 0.02)))
    return 0.3 * ring + noise(time, 300, 2400) * np.exp(-time / 0.014)


def shot() -> Array:
    """A bowstring, and then the shaft through the air."""
    time = sample_times(0.26)
    twang = tone(time, 170 + 120 * np.exp(-time / 0.02)) * np.exp(-time / 0.03)
    return twang + 0.3 * noise(time, 1600, 4200) * swell(time, 0.04)


def fall() -> Array:
    time = sample_times(0.3)
    thud = tone(time, 70 + 90 * np.exp(-time / 0.04)) * np.exp(-time / 0.06)
    return thud + 0.2 * noise(time, 200, 1100) * swell(time, 0.03)


def collapse() -> Array:
    """A rumble, with stones tumbling through it."""
    time = sample_times(2)
    tumbling = knocks(time, (0.05, 0.22, 0.34, 0.55, 0.7, 1.05), 0.02)
    return noise(time, 40, 220) * swell(time, 0.25) + 0.6 * noise(time, 250, 1500) * tumbling


def capture() -> Array:
    """A horn that rises by a fifth."""
    return np.concatenate([horn(0.16, 294), horn(0.55, 440)])


RECIPES = blow, shot, fall, collapse, capture
