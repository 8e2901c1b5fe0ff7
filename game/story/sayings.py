"""The lines that triggers have said, for any moment of a match so far."""

from bisect import bisect
from collections import deque

from ..match.stage import Stage
from ..model.frame import EventKind, Frame
from .commentary import Remark
from .news import Importance


class Sayings:
    """Give it every frame in order."""

    def __init__(self, kept: int) -> None:
        self._said: deque[Remark] = deque(maxlen=kept)

    def observe(self, stage: Stage, frame: Frame) -> list[Remark]:
        """Take in a frame, and return what was said in it. A line that several teams say at once is nobody's."""
        speakers: dict[tuple[int, str], int] = {}
        for event in frame.events:
            if event.what is EventKind.SAID:
                key = event.tick, event.text
                speakers[key] = 0 if key in speakers else event.team
        rate = stage.rules.rules.tick_rate
        said = [Remark(tick / rate, text, team, None, Importance.MAJOR) for (tick, text), team in speakers.items()]
        self._said.extend(said)
        return said

    def between(self, after: float, until: float, most: int) -> list[Remark]:
        """The latest different lines between two moments, oldest first."""
        first, end = (bisect(self._said, moment, key=lambda remark: remark.seconds) for moment in (after, until))
        latest: dict[str, Remark] = {}
        for index in reversed(range(first, end)):
            if len(latest) == most:
                break
            latest.setdefault(self._said[index].text, self._said[index])
        return list(latest.values())[::-1]
