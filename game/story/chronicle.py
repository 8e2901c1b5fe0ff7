"""The story of one match so far."""

import math
from bisect import bisect
from collections import deque
from collections.abc import Hashable
from typing import NamedTuple

from ..match.stage import Stage
from ..model.frame import Frame
from .commentary import Commentator, Remark
from .decision_log import DecisionLog
from .event_positions import Remains
from .history import History
from .lead import judge
from .news import Milestone, News, Reporter
from .odds import Forecaster


def next_beat(tick: int, rate: float, parts: int = 1) -> int:
    """The first tick after `tick` that reaches a whole second, or one of its `parts`.

    >>> next_beat(0, 10), next_beat(19, 10), next_beat(20, 10), next_beat(3, 2.5)
    (10, 20, 30, 5)
    """
    return max(math.ceil((tick * parts // rate + 1) * rate / parts), tick + 1)


class Marker(NamedTuple):
    seconds: float
    milestone: Milestone
    team: int  # or 0
    text: str


class Chronicle:
    """Give it every frame in order, with one for each beat among them. It answers for any moment so far.

    The other frames change neither its graphs nor its remarks.
    """

    def __init__(self, stage: Stage) -> None:
        rule = stage.rules.viewer.story
        self.history = History(len(stage.generals), rule.samples)
        self.memoir = DecisionLog(len(stage.generals))
        self.remains = Remains()
        self.markers: deque[Marker] = deque(maxlen=rule.commentary.kept)
        """Every capture, battle and siege, whether or not there was time to remark on it."""
        self._owners: dict[Hashable, Hashable] = {}  # of each mine, when it was last marked
        self._remarks: deque[Remark] = deque(maxlen=rule.commentary.kept)
        self._reporter = Reporter()
        self._commentator = Commentator()
        self._forecaster = Forecaster(stage)
        self._beat = 0

    def observe(self, stage: Stage, frame: Frame) -> list[Remark]:
        """Take in a frame, and return the remarks that it prompts."""
        self.memoir.observe(frame)
        self.remains.observe(stage, frame)
        for event in frame.events:
            self._reporter.hear(stage, event)
        if frame.tick < self._beat and not frame.outcome:
            return []
        self._beat = next_beat(frame.tick, stage.rules.rules.tick_rate)
        lead = judge(stage, frame)
        if self._forecaster.stage is not stage:  # the rules have been reloaded
            self._forecaster = Forecaster(stage)
        self.history.add(frame, lead, self._forecaster.odds(frame))
        offered = self._reporter.report(stage, frame, lead)
        self._mark(frame.seconds, offered)
        remarks = list(self._commentator.choose(stage.rules.viewer.story.commentary, frame.seconds, offered))
        self._remarks.extend(remarks)
        return remarks

    def remarks(self, after: float = -math.inf, until: float = math.inf) -> list[Remark]:
        """Those between two moments, oldest first."""
        first, last = (bisect(self._remarks, moment, key=lambda remark: remark.seconds) for moment in (after, until))
        return [self._remarks[index] for index in range(first, last)]

    def _mark(self, seconds: float, offered: list[News]) -> None:
        for news in offered:
            if news.milestone and (news.topic is None or self._owners.get(news.topic) != news.value):
                self._owners[news.topic] = news.value
                self.markers.append(Marker(seconds, news.milestone, news.team, news.text))
