"""Playing short sounds. With no audio device, it plays nothing."""

from collections.abc import Mapping
from pathlib import Path

from pyglet import media
from pyglet.media.codecs.wave import WaveDecoder
from pyglet.media.drivers.silent.adaptation import SilentDriver


class Speaker:
    def __init__(self, files: Mapping[str, Path]) -> None:
        self._sounds = {name: WaveDecoder().decode(str(path), None, streaming=False) for name, path in files.items()}
        self.has_device = not isinstance(media.get_audio_driver(), SilentDriver)

    def play(self, name: str, volume: float, pitch: float) -> None:
        if self.has_device:
            player = self._sounds[name].play()  # pyglet holds on to it until it ends
            player.volume, player.pitch = volume, pitch
