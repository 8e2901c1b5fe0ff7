"""Turning the clock on the wall into ticks of a match, at the spectator's speed."""

import math
import time
from collections.abc import Callable
from functools import cached_property
from typing import Protocol

from ..frame import Frame, Outcome, Stage
from ..story.chronicle import Chronicle, next_beat

_LEAST_BUDGET = 0.010  # seconds that a drawn frame may spend on ticks
_MOST_BUDGET = 0.040
_ENCORE = 60  # seconds past the time limit by which every effect has played out
_PACE_MEMORY = 1.0  # seconds over which the speed that is achieved is averaged


class Feed(Protocol):
    """Where frames come from. A `Match` is one."""

    @cached_property
    def stage(self) -> Stage: ...

    @property
    def outcome(self) -> Outcome | None: ...

    def step(self, ticks: int, /) -> object: ...

    def frame(self) -> Frame: ...


class Playback:
    """Plays a feed. It only chooses when to ask for whole ticks, so speed cannot change a match.

    What shows is the moment `tick`, which lies between the frames `before` and `after`. At any speed there is a
    frame for each whole second, so the chronicle is the same too.
    """

    def __init__(self, feed: Feed, timer: Callable[[], float] = time.perf_counter) -> None:
        self.stage = feed.stage
        self.before = self.after = feed.frame()
        self.chronicle = Chronicle(self.stage)
        self.chronicle.observe(self.stage, self.after)
        self.tick = float(self.after.tick)
        self.paused = False
        self.listeners: list[Callable[[Frame, Frame], None]] = []  # each hears of every new pair of frames
        self._speeds = sorted(self.stage.rules.viewer.speeds)
        self.choose_speed(1)
        self._rate = self.stage.rules.rules.tick_rate
        self._feed = feed
        self._timer = timer

    @property
    def seconds(self) -> float:
        """Game time. It runs on after the end, so that the last effects play out."""
        return self.tick / self._rate

    @property
    def blend(self) -> float:
        """How far the moment is from `before` to `after`, from 0 to 1."""
        ticks = self.after.tick - self.before.tick
        return min((self.tick - self.before.tick) / ticks, 1.0) if ticks else 1.0

    def restage(self) -> None:
        """The feed's rules have changed, and the frames at hand number their kinds by the old ones."""
        self.stage = self._feed.stage
        self.before = self.after = self._feed.frame()
        self.tick = max(self.tick, self.after.tick)
        self._speeds = sorted({self.speed, *self.stage.rules.viewer.speeds})

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def choose_speed(self, wish: float) -> None:
        """The nearest on offer. `speed` is what is asked for, and `pace` what is achieved."""
        self.speed = self.pace = min(self._speeds, key=lambda speed: abs(math.log(speed / wish)))

    def shift_speed(self, steps: int) -> None:
        index = min(max(self._speeds.index(self.speed) + steps, 0), len(self._speeds) - 1)
        self.speed = self.pace = self._speeds[index]

    def step(self) -> None:
        """Pause at the next whole tick."""
        self.paused = True
        self._reach(math.floor(self.tick) + 1)

    def skip_to(self, seconds: float) -> None:
        """Go forward to a moment, or to the end, however long that takes."""
        tick = round(min(seconds, self.stage.rules.rules.time_limit + _ENCORE) * self._rate)
        for goal in (tick - 1, tick):  # the last tick has a pair of frames to itself, as it has in play
            while goal > self.after.tick and not self.after.outcome:
                self._feed.step(self._ticks_toward(goal))
                self._fetch()
        self.tick = max(self.tick, tick)

    def update(self, seconds: float) -> None:
        if self.paused or seconds <= 0:
            return
        start = self.tick
        speed = min(self.speed, 1) if self.after.outcome else self.speed
        self._reach(start + seconds * speed * self._rate, min(max(seconds / 2, _LEAST_BUDGET), _MOST_BUDGET))
        self.pace += ((self.tick - start) / self._rate / seconds - self.pace) * min(seconds / _PACE_MEMORY, 1)

    def _reach(self, tick: float, budget: float = math.inf) -> None:
        """Move toward `tick`. What does not fit in the budget is dropped and not owed, so slowness cannot pile up."""
        if tick > self.after.tick and not self.after.outcome:
            deadline = self._timer() + budget
            has_time = True
            while has_time and tick > self.after.tick and not self.after.outcome:
                for _ in range(self._ticks_toward(math.ceil(tick))):
                    self._feed.step(1)
                    if not (has_time := self._timer() <= deadline) or self._feed.outcome:
                        break
                self._fetch()
            tick = min(tick, self.after.tick)
        self.tick = tick

    def _ticks_toward(self, goal: int) -> int:
        return min(goal, next_beat(self.after.tick, self._rate)) - self.after.tick

    def _fetch(self) -> None:
        self.before, self.after = self.after, self._feed.frame()
        self.chronicle.observe(self.stage, self.after)
        for listener in self.listeners:
            listener(self.before, self.after)
