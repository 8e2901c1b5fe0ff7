"""What sounds are made of: tones, noise and envelopes."""

import numpy as np
from scipy import signal

from ....engine.ecs import Array

RATE = 22_050  # samples a second


def sample_times(seconds: float) -> Array:
    return np.arange(round(seconds * RATE)) / RATE


def tone(time: Array, hertz: float | Array) -> Array:
    return np.sin(2 * np.pi * np.broadcast_to(hertz, time.shape).cumsum() / RATE)


def noise(time: Array, low: float, high: float) -> Array:
    band = signal.butter(2, (low, high), "bandpass", fs=RATE, output="sos")
    noise = np.asarray(signal.sosfilt(band, np.random.default_rng(0).standard_normal(len(time))))
    return noise / noise.std() / 2


def swell(time: Array, peak: float) -> Array:
    """An envelope that rises to 1 at `peak` seconds, and dies away."""
    return time / peak * np.exp(1 - time / peak)


def horn(seconds: float, hertz: float) -> Array:
    time = sample_times(seconds)
    breath = np.minimum(time / 0.03, 1) * (1 - time / seconds) ** 0.8
    return np.sum([tone(time, hertz * n) * breath**n / n**1.5 for n in range(1, 6)], axis=0)


def bell(time: Array, hertz: float, at: float, life: float) -> Array:
    """Struck `at` a moment. Its overtone is no harmonic, and dies sooner."""
    age = np.maximum(time - at, 0)
    ring = tone(time, hertz) * np.exp(-age / life) + 0.3 * tone(time, 2.76 * hertz) * np.exp(-3 * age / life)
    return ring * np.minimum(age / 0.004, 1)


def knocks(time: Array, moments: tuple[float, ...], width: float) -> Array:
    """An envelope with a pulse at each moment, the later ones weaker."""
    return np.sum([np.exp(-(((time - at) / width) ** 2)) / (1 + 2 * at) for at in moments], axis=0)


def arch(time: Array) -> Array:
    """An envelope that rises from silence, and returns to it at the end."""
    return np.sin(np.pi * time / time[-1])
