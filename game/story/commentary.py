"""Choosing which of a second's news the commentary says."""

import math
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from ..model.viewer_rules.story import CommentaryRule
from .news import Importance, News
from .place_names import Spot

_MOST_PAUSES = 2  # minor news is dropped after waiting this many of `rule.pause`


class Remark(NamedTuple):
    seconds: float
    text: str
    team: int
    at: Spot | None
    importance: Importance


class Commentator:
    """Tells what has changed and has lasted, does not repeat itself, and keeps minor news for quiet moments."""

    def __init__(self) -> None:
        self._last_remark = -math.inf
        self._since: dict[Hashable, float] = {}  # when each current state began
        self._last_told: dict[Hashable, float] = {}
        self._known: dict[Hashable, Hashable] = {}  # the value that a listener takes each topic to have

    def choose(self, rule: CommentaryRule, seconds: float, candidates: list[News]) -> Iterator[Remark]:
        """Call this at each whole second."""
        self._since = {news.state: self._since.get(news.state, seconds) for news in candidates}
        for news in sorted(candidates, key=lambda news: -news.importance):
            if news.topic is not None and not self._is_due(rule, seconds, news):
                continue
            if news.importance > Importance.MINOR or seconds >= self._last_remark + rule.pause:
                self._last_remark = self._last_told[news.state] = seconds
                self._known[news.topic] = news.value
                yield Remark(seconds, news.text, news.team, news.at, news.importance)

    def _is_due(self, rule: CommentaryRule, seconds: float, news: News) -> bool:
        """Whether a state has lasted long enough to tell, and is still untold. Stale minor news counts as told."""
        since, told = self._since[news.state], self._last_told.get(news.state, -math.inf)
        waited = seconds - since - rule.settled_after
        if news.importance is Importance.MINOR and waited > _MOST_PAUSES * rule.pause:
            self._known[news.topic] = news.value
        is_known = told >= since if news.value is None else self._known.get(news.topic) == news.value
        return waited >= 0 and not is_known and seconds >= told + rule.repeat_after
