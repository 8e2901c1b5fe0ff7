"""`MatchStory` gathers the graphs, commentary, decisions and timeline markers of a match from its frames."""

import math
from bisect import bisect
from collections import deque
from collections.abc import Hashable
from typing import NamedTuple

from ..match.stage import Stage
from ..model.frame import Frame
from .commentary import Commentator, Remark
from .decision_log import DecisionLog
from .event_positions import EventPositions
from .history import History
from .lead import current_lead
from .news import Milestone, News, Reporter
from .odds import Forecaster
from .sayings import Sayings
from .sides import sides_in


def next_sample_tick(tick: int, rate: float, parts: int = 1) -> int:
    """The first tick after `tick` that reaches a whole second, or one of its `parts`.

    >>> next_sample_tick(0, 10), next_sample_tick(19, 10), next_sample_tick(20, 10), next_sample_tick(3, 2.5)
    (10, 20, 30, 5)
    """
    return max(math.ceil((tick * parts // rate + 1) * rate / parts), tick + 1)


class Marker(NamedTuple):
    seconds: float
    milestone: Milestone
    team: int  # or 0
    text: str


class MatchStory:
    """The story of a match up to any moment so far. Give it frames in order, with one for each whole second among them.

    Frames between the seconds change neither its graphs nor its remarks.
    """

    def __init__(self, stage: Stage) -> None:
        rule = stage.rules.viewer.story
        self.history = History(sides_in(stage), rule.samples)
        self.has_odds = True
        """False once a trigger can end the match, which the odds know nothing of."""
        self.decision_log = DecisionLog(len(stage.generals))
        self.event_positions = EventPositions()
        self.sayings = Sayings(rule.commentary.kept)
        self.markers: deque[Marker] = deque(maxlen=rule.commentary.kept)
        """Every capture, battle and siege, whether or not there was time to remark on it."""
        self._owners: dict[Hashable, Hashable] = {}  # of each mine, when it was last marked
        self._remarks: deque[Remark] = deque(maxlen=rule.commentary.kept)
        self._reporter = Reporter()
        self._commentator = Commentator()
        self._forecaster = Forecaster(stage)
        self._next_second = 0

    def observe(self, stage: Stage, frame: Frame) -> list[Remark]:
        """Take in a frame, and return the remarks that it prompts."""
        self.decision_log.observe(frame)
        self.event_positions.observe(stage, frame)
        for event in frame.events:
            self._reporter.add_event(stage, event)
        said = self.sayings.observe(stage, frame)
        self._remarks.extend(said)
        if frame.tick < self._next_second and not frame.outcome:
            return said
        self._next_second = next_sample_tick(frame.tick, stage.rules.rules.tick_rate)
        lead = current_lead(stage, frame)
        self.has_odds &= not lead.stakes.by_trigger
        if self._forecaster.stage is not stage:  # the rules have been reloaded
            self._forecaster = Forecaster(stage)
        self.history.add(frame, lead, self._forecaster.odds(frame))
        candidates = self._reporter.report(stage, frame, lead)
        self._mark(frame.seconds, candidates)
        remarks = list(self._commentator.choose(stage.rules.viewer.story.commentary, frame.seconds, candidates))
        self._remarks.extend(remarks)
        return [*said, *remarks]

    def remarks(self, after: float = -math.inf, until: float = math.inf) -> list[Remark]:
        """The remarks between two moments, oldest first."""
        first, last = (bisect(self._remarks, moment, key=lambda remark: remark.seconds) for moment in (after, until))
        return [self._remarks[index] for index in range(first, last)]

    def _mark(self, seconds: float, candidates: list[News]) -> None:
        for news in candidates:
            if news.milestone and (news.topic is None or self._owners.get(news.topic) != news.value):
                self._owners[news.topic] = news.value
                self.markers.append(Marker(seconds, news.milestone, news.team, news.text))
