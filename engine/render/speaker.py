"""Playing short sounds. With no audio device, it plays nothing."""

from collections.abc import Mapping
from pathlib import Path

from pyglet import media
from pyglet.media.codecs.wave import WaveDecoder
from pyglet.media.drivers.silent.adaptation import SilentDriver
from pyglet.util import DecodeException

from ..errors import InputError

LARGEST_SOUND = 4_000_000  # bytes


class Speaker:
    def __init__(self, files: Mapping[str, Path]) -> None:
        self._sounds = {name: _read_wav(path) for name, path in files.items()}
        self.has_device = not isinstance(media.get_audio_driver(), SilentDriver)

    def play(self, name: str, volume: float, pitch: float) -> None:
        if self.has_device:
            player = self._sounds[name].play()  # pyglet holds on to it until it ends
            player.volume, player.pitch = volume, pitch


def _read_wav(path: Path) -> media.Source:
    if path.stat().st_size > LARGEST_SOUND:
        raise InputError(f"{path}: is larger than {LARGEST_SOUND:,} bytes, the limit for a sound")
    try:
        with path.open("rb") as file:
            sound = WaveDecoder().decode(str(path), file, streaming=False)
    except (OSError, DecodeException) as error:
        raise InputError(f"{path}: cannot be read as a WAV file: {error}") from error
    except (EOFError, RuntimeError, ZeroDivisionError):  # those of `wave` and pyglet, which name no cause
        sound = None
    if not (sound and sound.duration):
        raise InputError(f"{path}: cannot be read as a WAV file: it is empty or cut short")
    return sound
