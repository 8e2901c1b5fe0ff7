"""The sounds of the abilities in the mod `kingdoms`."""

import numpy as np

from ....engine.ecs import Array
from .synthesis import arch, bell, horn, knocks, noise, sample_times, swell, tone


def ward() -> Array:
    """A major chord that shimmers, since each note beats against a slightly sharper one."""
    time = sample_times(1.1)
    chord = sum(tone(time, pitch) + tone(time, pitch * 1.006) for pitch in (523, 659, 784, 1047))
    return chord * swell(time, 0.16)


def rally() -> Array:
    """A bugle call."""
    return np.concatenate([horn(0.12, 392), horn(0.12, 523), horn(0.12, 659), horn(0.5, 784)])


def blast() -> Array:
    """A thump, and the roar of fire."""
    time = sample_times(0.8)
    thump = tone(time, 55 + 110 * np.exp(-time / 0.03)) * np.exp(-time / 0.12)
    return thump + 0.7 * noise(time, 150, 1800) * swell(time, 0.02) + 0.35 * noise(time, 90, 600) * swell(time, 0.12)


def roots() -> Array:
    """Wood that creaks and snaps, and leaves."""
    time = sample_times(0.8)
    creaking = np.maximum(tone(time, 26 + 50 * time), 0) ** 8 * tone(time, 310 + 160 * time) * arch(time)
    snapping = noise(time, 700, 3200) * knocks(time, (0.04, 0.17, 0.26, 0.45), 0.006)
    return 0.7 * creaking + snapping + 0.12 * noise(time, 2500, 7000) * swell(time, 0.14)


def howl() -> Array:
    """A voice that climbs, holds with a tremor, and sinks."""
    time = sample_times(1.4)
    pitch = 560 - 240 * np.exp(-time / 0.14) - 150 * (time / time[-1]) ** 4 + 6 * tone(time, 5.5)
    return (tone(time, pitch) + 0.3 * tone(time, 2 * pitch) + 0.08 * tone(time, 3 * pitch)) * np.sqrt(
        arch(time).clip(0)
    )


def rising() -> Array:
    """Two moans a tritone apart, which rise, and a breath."""
    time = sample_times(1.1)
    pitch = 190 * 2 ** (0.7 * time) + 7 * tone(time, 7)
    return (tone(time, pitch) + 0.7 * tone(time, pitch * 2**0.5) + 0.5 * noise(time, 500, 1300)) * arch(time) ** 2


def frost() -> Array:
    """Ice that tinkles downward, in a hiss."""
    time = sample_times(1)
    ice = sum(bell(time, pitch, 0.07 * place, 0.14) for place, pitch in enumerate((3136, 2637, 2960, 2093, 2349, 1760)))
    return 0.5 * ice + 0.25 * noise(time, 3500, 9000) * swell(time, 0.12)


def quake() -> Array:
    """A heavy footfall, and gravel."""
    time = sample_times(0.8)
    thud = tone(time, 45 + 70 * np.exp(-time / 0.05)) * np.exp(-time / 0.16)
    gravel = noise(time, 250, 1400) * knocks(time, (0.02, 0.15, 0.27, 0.42), 0.015)
    return thud + 0.5 * noise(time, 40, 180) * swell(time, 0.1) + 0.3 * gravel


def giant() -> Array:
    """A deep horn, twice."""
    return np.concatenate([horn(0.45, 98) + horn(0.45, 147), horn(1.2, 110) + horn(1.2, 165)])


def dawn() -> Array:
    """Bells that climb a major chord."""
    time = sample_times(2.2)
    bells = [bell(time, pitch, 0.18 * place, 0.42) for place, pitch in enumerate((392, 494, 587, 784))]
    return np.sum(bells, axis=0)


RECIPES = ward, rally, blast, roots, howl, rising, frost, quake, giant, dawn
