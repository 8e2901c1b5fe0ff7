"""Playing a match onto a tape."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace

from ..match.match import Input, Match
from ..match.stage import Stage
from ..model.frame import Decision, Event, Frame
from ..model.result import Result
from ..story.match_story import next_sample_tick
from .tape import Tape


class Recorder:
    """Step the match through this. Which frames are kept depends on the match alone, and not on how it is stepped.

    `script` holds what is yet to enter the match, in the order of its ticks. A match that is `watched` has time to
    spare, so more of its frames are kept.
    """

    def __init__(self, match: Match, tape: Tape, script: Iterable[Input] = (), *, watched: bool = False) -> None:
        self.match, self.tape, self.script = match, tape, deque(script)
        self.listeners: list[Callable[[Stage, Frame], object]] = []  # each hears of every later frame, kept or not
        self._is_watched = watched
        self._crowd = 1  # the most figures that it has had
        self._events: list[Event] = []  # since the last frame that was kept
        self._decisions: list[Decision] = []
        self._begin_act()

    def step(self, ticks: float = 1, has_time: Callable[[], bool] | None = None) -> None:
        """Play on as `Match.step` does, or only for as long as there is time."""
        match, end = self.match, self.match.tick + ticks
        with match.stepping() as step:
            while match.tick < end and not match.outcome:
                self.take_cues()
                stop = min(end, self._due, self.script[0].tick if self.script else math.inf)
                while match.tick < stop and not match.outcome:
                    step(1 if has_time else stop - match.tick)
                    if has_time and not has_time():
                        stop = end = match.tick
                self._film()

    def run(self, ticks: int | None = None) -> Result:
        """Play on as `Match.run` does."""
        self.step(math.inf if ticks is None else ticks)
        self.catch_up()
        return self.match.run(0)

    def take_cues(self) -> None:
        """Let in what the script holds for this tick."""
        self.follow()
        while self.script and self.script[0].tick <= self.match.tick:
            _, rules, generals = self.script.popleft()
            self.match.reload(rules, generals)
            self.follow()

    def follow(self) -> None:
        """Take note if the match has been given other rules or generals."""
        if self.match.stage is not self.stage:
            self.catch_up()
            self._begin_act()
            for listener in self.listeners:
                listener(self.stage, self.after)

    def catch_up(self) -> None:
        """Keep the latest frame, even if it was not due."""
        if self.tape.last_tick < self.after.tick:
            self._keep(self.after)

    def _begin_act(self) -> None:
        self.stage = self.match.stage
        self.tape.begin_act(self.match)
        self.before = self.after = self.match.frame()
        self._keep(self.after)

    def _film(self) -> None:
        self.before, self.after = self.after, self.match.frame()
        self._events += self.after.events
        self._decisions += self.after.decisions
        if self.after.tick >= self._due or self.after.outcome:
            self._keep(self.after)
        for listener in self.listeners:
            listener(self.stage, self.after)

    def _keep(self, frame: Frame) -> None:
        self.tape.append(replace(frame, events=self._events, decisions=self._decisions, costs={}))
        self._events, self._decisions = [], []
        rule, rate = self.stage.rules.viewer.recording, self.stage.rules.rules.tick_rate
        self._crowd = max(self._crowd, len(frame.figures))
        often = min(max((rule.watched_figures if self._is_watched else rule.figures) // self._crowd, 1), rule.frames)
        self._due = min(next_sample_tick(frame.tick, rate, often), next_sample_tick(frame.tick, rate))
