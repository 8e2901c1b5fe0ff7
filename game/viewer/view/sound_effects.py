"""Which sounds a match makes: only those of what is on the screen, and never many at once."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ....engine.ecs import Array
from ....engine.render import Box
from ...match.stage import Stage
from ...model.frame import Animation, EventKind, Frame
from ..assets.sprite_table import SpriteTable
from ..field.interpolation import inside

_FULL_VOLUME_WIDTH = 1200  # pixels of the map across the screen; a wider view is quieter
_PITCH_SPREAD = 0.09  # how far the pitch of a sound strays, so that no two blows in a row are alike


class Cue(NamedTuple):
    sound: str
    volume: float
    pitch: float


class SoundEffects:
    def __init__(self, stage: Stage, sprite_table: SpriteTable) -> None:
        self._volume, self._sounds = stage.rules.viewer.sounds.volume, stage.rules.viewer.sounds.by_name
        self._tick_seconds = 1 / stage.rules.rules.tick_rate
        self._shoots, self._is_unit = sprite_table.shoots, sprite_table.is_unit
        self._cooldowns: dict[str, float] = {}  # seconds until each sound may play again
        self._heard: Frame | None = None

    def skip(self, frame: Frame) -> None:
        """Play nothing for a frame that a seek has reached, or a drag along the timeline would be noisy."""
        self._heard = frame

    def listen(self, frame: Frame, view: Box, seconds: float) -> list[Cue]:
        """The sounds to play for `frame`. `seconds` is the real time since the last call."""
        self._cooldowns = {sound: rest - seconds for sound, rest in self._cooldowns.items() if rest > seconds}
        if frame is self._heard or not self._volume:
            return []
        self._heard, cues = frame, []
        volume = self._volume * math.sqrt(min(_FULL_VOLUME_WIDTH / view.width, 1))
        for sound in (*self._events(frame, view), *self._weapons(frame.figures, view)):
            if sound not in self._cooldowns and (rule := self._sounds.get(sound)):  # a reload may have removed it
                self._cooldowns[sound] = rule.gap
                cues.append(Cue(sound, volume * rule.volume, 1 + _PITCH_SPREAD * math.sin(frame.tick * 2.4)))
        return cues

    def _events(self, frame: Frame, view: Box) -> Iterator[str]:
        for event in frame.events:
            if event.what is EventKind.DIED and view.holds((event.x, event.y)):
                yield "fall" if self._is_unit[event.kind] else "collapse"
            elif event.what is EventKind.CAPTURED and event.team and view.holds((event.x, event.y)):
                yield "capture"
        yield from (one.look.sound for one in frame.effects if one.look.sound and view.holds((one.x, one.y)))

    def _weapons(self, figures: Array, view: Box) -> Iterator[str]:
        fighters = figures.compress(figures["animation"] == Animation.ATTACK)
        strikers = fighters.compress(fighters["since_blow"] <= self._tick_seconds)
        shoots = self._shoots.take(strikers["kind"].take(inside(view, strikers["x"], strikers["y"])))
        if shoots.any():
            yield "shot"
        if not shoots.all():
            yield "blow"
