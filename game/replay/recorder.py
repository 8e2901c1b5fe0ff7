"""Playing a match, and storing its frames and commands on a tape."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from dataclasses import replace
from itertools import groupby
from typing import Any

from ...engine.errors import InputError
from ..match.commands import MatchCommand, ReloadCommand
from ..match.match import Match
from ..match.stage import Stage
from ..model.frame import Decision, Effect, Event, Frame
from ..model.result import Result
from ..story.match_story import next_sample_tick
from .tape import Tape


class Recorder:
    """Step the match through this. Which frames are kept depends on the match alone, and not on how it is stepped.

    `script` holds what is yet to enter the match, in the order of its ticks. A match that is `watched` has time to
    spare, so more of its frames are kept.
    """

    def __init__(self, match: Match, tape: Tape, script: Iterable[MatchCommand] = (), *, watched: bool = False) -> None:
        self.match, self.tape, self.script = match, tape, deque(script)
        self.listeners: list[Callable[[Stage, Frame], object]] = []  # each is called with every frame, kept or not
        self._is_watched = watched
        self._most_figures = 1  # that it has had at once
        self._events: list[Event] = []  # since the last frame that was kept
        self._decisions: list[Decision] = []
        self._effects: list[Effect] = []
        self._logged = 0  # how many of the match's commands have been seen
        if any(isinstance(one, ReloadCommand) for one in match.inputs):
            tape.begin_segment(match, 0, match.stage_after(None))
        self._store_log(is_new_stage=True)

    def step(self, ticks: float = 1, has_time: Callable[[], bool] | None = None) -> None:
        """Play on as `Match.step` does, or only for as long as there is time."""
        match, end = self.match, self.match.tick + ticks
        with match.stepping() as step:
            while match.tick < end and not match.outcome:
                self.apply_script()
                stop = min(end, self._due, self.script[0].tick if self.script else math.inf)
                while match.tick < stop and not match.outcome:
                    step(1 if has_time else stop - match.tick)
                    if has_time and not has_time():
                        stop = end = match.tick
                self._take_frame()

    def run(self, ticks: int | None = None) -> Result:
        """Play on as `Match.run` does."""
        self.step(math.inf if ticks is None else ticks)
        self.flush()
        return self.match.run(0)

    def apply_script(self) -> None:
        """Give the match the commands that the script holds for this tick."""
        self.sync()
        while self.script and self.script[0].tick <= self.match.tick:
            command = self.script.popleft()
            # In a branch that has gone another way, a command's units may be dead or its gold spent.
            with nullcontext() if isinstance(command, ReloadCommand) else suppress(InputError):
                self.match.apply(command)
            self.sync()

    def sync(self) -> None:
        """Store the commands that the match has had since the last call. A reload begins a new segment."""
        if self.match.tick < self.after.tick or len(self.match.inputs) < self._logged:
            raise InputError("a match cannot go back to a snapshot while it is recorded; branch its footage instead")
        if is_new_stage := self.match.stage is not self.stage:
            self._keep_latest()
        self._store_log(is_new_stage)

    def flush(self) -> None:
        """Store the latest commands, and the latest frame even if it was not due."""
        self.sync()
        self._keep_latest()

    def _store_log(self, is_new_stage: bool) -> None:
        match, fresh = self.match, self.match.inputs[self._logged :]
        self._logged += len(fresh)
        reloads = [one for one in fresh if isinstance(one, ReloadCommand)]
        for is_reload, commands in groupby(fresh, lambda one: isinstance(one, ReloadCommand)):
            group: list[Any] = list(commands)
            if not is_reload:
                self.tape.append_commands(group)
            for one in group if is_reload else ():
                self.tape.begin_segment(match, one.tick, match.stage if one is reloads[-1] else match.stage_after(one))
        if is_new_stage:
            if not reloads:
                self.tape.begin_segment(match, match.tick, match.stage)
            self.stage = match.stage
            self.before = self.after = match.frame()
            self._keep(self.after)
            for listener in self.listeners:
                listener(self.stage, self.after)

    def _keep_latest(self) -> None:
        if self.tape.last_tick < self.after.tick:
            self._keep(self.after)

    def _take_frame(self) -> None:
        self.before, self.after = self.after, self.match.frame()
        self._events += self.after.events
        self._decisions += self.after.decisions
        self._effects += self.after.effects
        if self.after.tick >= self._due or self.after.outcome:
            self._keep(self.after)
        for listener in self.listeners:
            listener(self.stage, self.after)

    def _keep(self, frame: Frame) -> None:
        self.tape.append(
            replace(frame, events=self._events, decisions=self._decisions, effects=self._effects, costs={})
        )
        self._events, self._decisions, self._effects = [], [], []
        rule, rate = self.stage.rules.viewer.recording, self.stage.rules.rules.tick_rate
        self._most_figures = max(self._most_figures, len(frame.figures))
        budget = rule.watched_figures if self._is_watched else rule.figures
        per_second = min(max(budget // self._most_figures, 1), rule.frames)
        self._due = min(next_sample_tick(frame.tick, rate, per_second), next_sample_tick(frame.tick, rate))
