"""Moving through a match by hand: jumps, markers, and a drag along the timeline."""

import math

from .match_view import MatchView

_SLACK = 1.0  # seconds past a marker within which "previous" means the one before it, or playing would trap it there


class Scrubber:
    """Seeks within what has been played, so that no move waits for the simulation."""

    def __init__(self, view: MatchView) -> None:
        self.is_dragging = False
        self._view, self._playback = view, view.playback
        self._wanted: float | None = None

    @property
    def now(self) -> float:
        return min(self._playback.seconds, self._playback.played)

    def go_to(self, seconds: float) -> None:
        self._view.seek(min(seconds, self._playback.played))

    def jump(self, direction: int) -> None:
        self.go_to(self.now + direction * self._view.stage.rules.viewer.timeline.jump)

    def to_previous_marker(self) -> None:
        limit = self.now - (0 if self._playback.paused else _SLACK)
        self.go_to(max((moment for moment in self._marked() if moment < limit), default=0))

    def to_next_marker(self) -> None:
        self.go_to(min((moment for moment in self._marked() if moment > self.now), default=math.inf))

    def to_edge(self) -> None:
        """Play on from the latest moment."""
        self.go_to(math.inf)
        self._playback.paused = False

    def drag_to(self, seconds: float) -> None:
        """Note where a drag is. The pointer may move many times in one frame, so only `update` seeks."""
        self._wanted, self.is_dragging = seconds, True

    def update(self, is_held: bool) -> None:
        """Seek to where a drag is. The camera keeps still meanwhile, and the director cuts when it ends."""
        if self._wanted is not None:
            wanted, self._wanted = self._wanted, None
            self._view.seek(min(wanted, self._playback.played), cuts=False)
        if self.is_dragging and not is_held:
            self.is_dragging = False
            self.go_to(self.now)

    def _marked(self) -> list[float]:
        return [marker.seconds for marker in self._playback.story.markers]
