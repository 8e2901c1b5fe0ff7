"""Turning real time into ticks of a match, at the spectator's speed."""

import math
import time
from collections.abc import Callable

from ...match.stage import Stage
from ...model.frame import Frame
from ...replay import Footage
from .team_sight import TeamSight

_LEAST_BUDGET = 0.010  # seconds that a drawn frame may spend on ticks
_MOST_BUDGET = 0.040
_EFFECTS_SECONDS = 60  # seconds past the end by which every effect has played out
_PACE_MEMORY = 1.0  # seconds over which the speed that is achieved is averaged


class Playback:
    """Plays footage. It only chooses when to ask for whole ticks, so speed cannot change a match.

    What shows is the moment `tick`, which lies between the frames `before` and `after` of `stage`. Under fog,
    they hold only what `team` knows of, unless that is 0.
    """

    def __init__(self, footage: Footage, timer: Callable[[], float] = time.perf_counter) -> None:
        self.footage = footage
        self.story = footage.story
        self.tick = float(footage.end if footage.match else footage.start)
        self.stage, self.before, self.after = footage.around(self.tick)
        self._whole = self.before, self.after
        self.team = 0
        self.sight: TeamSight | None = None  # of `team`, in `after`
        self.paused = False
        self.is_halted = False  # a live match that has failed can be looked back on, but is played no further
        self.listeners: list[Callable[[Frame, Frame], None]] = []  # each is called with every new pair of frames
        self._rate = self.stage.rules.rules.tick_rate
        self._timer = timer
        self.choose_speed(1)

    @property
    def seconds(self) -> float:
        """Game time. It runs on after the end, so that the last effects play out."""
        return self.tick / self._rate

    @property
    def played(self) -> float:
        """The game seconds that there are to go back and forth in."""
        return self.footage.end / self._rate

    @property
    def blend(self) -> float:
        """How far the moment is from `before` to `after`, from 0 to 1."""
        ticks = self.after.tick - self.before.tick
        return min((self.tick - self.before.tick) / ticks, 1.0) if ticks else 1.0

    @property
    def has_run_out(self) -> bool:
        """Whether it is at the end of a replay that stops before its match did."""
        return not self.footage.match and self.tick >= self.footage.end and not self.after.outcome

    @property
    def is_live(self) -> bool:
        """Whether it shows the latest moment of a match that is being played."""
        return self.footage.recorder is not None and self._whole[1] is self.footage.recorder.after

    def show_team(self, team: int) -> None:
        self.team, self.sight = team, None
        self._show(self.stage, *self._whole)

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def choose_speed(self, wish: float) -> None:
        """Take the nearest of `viewer.speeds`. `speed` is what is asked for, and `pace` what is achieved."""
        self.speed = self.pace = min(self.stage.rules.viewer.speeds, key=lambda speed: abs(math.log(speed / wish)))

    def shift_speed(self, steps: int) -> None:
        speeds = sorted({self.speed, *self.stage.rules.viewer.speeds})
        self.speed = self.pace = speeds[min(max(speeds.index(self.speed) + steps, 0), len(speeds) - 1)]

    def step(self, ticks: int = 1) -> None:
        """Pause at the next whole tick, or with -1 at the one before."""
        self.paused = True
        self._reach(math.floor(self.tick) + ticks if ticks > 0 else math.ceil(min(self.tick, self.footage.end)) + ticks)

    def seek(self, seconds: float) -> None:
        """Go to any moment. Past what has been played, a live match is played on, however long that takes."""
        tick = round(min(seconds, self.stage.rules.rules.time_limit + _EFFECTS_SECONDS) * self._rate)
        self._extend(tick - 1)  # the last tick has a pair of frames to itself, as it has in play
        self._reach(tick)

    def refresh(self) -> None:
        """Go to where a live match is, after it has been given other rules."""
        self._reach(max(self.tick, self.footage.end))

    def update(self, seconds: float) -> None:
        if self.paused or seconds <= 0:
            return
        start, deadline = self.tick, self._timer() + min(max(seconds / 2, _LEAST_BUDGET), _MOST_BUDGET)
        speed = min(self.speed, 1) if self.after.outcome else self.speed
        self._reach(start + seconds * speed * self._rate, lambda: self._timer() <= deadline)
        self.pace += ((self.tick - start) / self._rate / seconds - self.pace) * min(seconds / _PACE_MEMORY, 1)

    def _extend(self, tick: float, has_time: Callable[[], bool] | None = None) -> None:
        if not self.is_halted:
            self.footage.extend(tick, has_time)

    def _reach(self, tick: float, has_time: Callable[[], bool] | None = None) -> None:
        """Move toward `tick`. What there is no time for is dropped, so that lag cannot build up."""
        tick, was_over = max(tick, self.footage.start), self.after.outcome
        self._extend(tick, has_time)
        stage, before, after = self.footage.around(tick)
        self.tick = tick if after.outcome and (was_over or not has_time) else min(tick, after.tick)
        if before is not self._whole[0] or after is not self._whole[1]:
            self._show(stage, before, after)

    def _show(self, stage: Stage, before: Frame, after: Frame) -> None:
        is_same_stage, last = stage is self.stage, self.sight if before is self._whole[1] else None
        self.stage, self._whole, self.sight = stage, (before, after), None
        if self.team and stage.rules.rules.fog:
            self.sight = TeamSight(stage, after, self.team)
            before, after = (last or TeamSight(stage, before, self.team)).frame, self.sight.frame
        self.before, self.after = before, after
        for listener in self.listeners if is_same_stage else ():
            listener(before, after)
