"""A match as a spectator can move through it, whether it is live or a replay."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

from ..match.match import Match
from ..match.stage import Stage
from ..model.frame import Frame
from ..story.match_story import MatchStory
from .recorder import Recorder
from .tape import Tape


class Footage(AbstractContextManager["Footage"]):
    """Any moment up to `end` can be had at once. Closing it closes its tape and its match."""

    def __init__(self, tape: Tape, recorder: Recorder | None = None) -> None:
        self.tape, self.recorder = tape, recorder
        self.start = next(iter(tape))[1].tick
        self.story = MatchStory(tape.segments[0].stage)
        """The story of all that is on the tape."""
        for stage, frame in tape:
            self.story.observe(stage, frame)
        if recorder:
            recorder.listeners.append(self.story.observe)

    @classmethod
    def live(cls, match: Match) -> "Footage":
        tape = Tape.blank()
        return cls(tape, Recorder(match, tape, watched=True))

    @classmethod
    def open(cls, path: Path) -> "Footage":
        """Every frame is read once, so any damage is found now."""
        with ExitStack() as on_failure:
            footage = cls(on_failure.enter_context(Tape.open(path)))
            on_failure.pop_all()
        return footage

    def __exit__(self, *_: object) -> None:
        self.tape.__exit__()
        if self.match:
            self.match.close()

    @property
    def match(self) -> Match | None:
        """None in a replay."""
        return self.recorder.match if self.recorder else None

    @property
    def end(self) -> int:
        """The latest tick that has been played."""
        return self.recorder.after.tick if self.recorder else self.tape.last_tick

    def extend(self, tick: float, has_time: Callable[[], bool] | None = None) -> None:
        """Play a live match on as far as a moment, or only for as long as there is time."""
        if self.recorder and tick > self.end:
            self.recorder.step(tick if math.isinf(tick) else math.ceil(tick) - self.end, has_time)

    def around(self, tick: float) -> tuple[Stage, Frame, Frame]:
        """The frames on either side of a moment, with their stage. Past `end`, they are the last two."""
        if live := self.recorder:
            live.sync()
            if tick > live.before.tick or tick >= live.after.tick:
                return live.stage, live.before, live.after
            if tick > self.tape.last_tick:
                return live.stage, self.tape.last_frame, live.before
        return self.tape.around(tick)

    def save(self, path: Path) -> None:
        if self.recorder:
            self.recorder.flush()
        self.tape.save(path)
