"""Choosing what is worth saying."""

import math
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from ..model.viewer_rules.story import CommentaryRule
from .news import News, Weight
from .place_names import Spot

_PATIENCE = 2  # pauses for which minor news waits its turn before it is stale


class Remark(NamedTuple):
    seconds: float
    text: str
    team: int
    at: Spot | None
    weight: Weight


class Commentator:
    """Tells what has changed and has lasted, does not repeat itself, and keeps minor news for quiet moments."""

    def __init__(self) -> None:
        self._spoke = -math.inf
        self._since: dict[Hashable, float] = {}  # when each present state of affairs began
        self._told: dict[Hashable, float] = {}
        self._known: dict[Hashable, Hashable] = {}  # the value that a listener takes each topic to have

    def choose(self, rule: CommentaryRule, seconds: float, offered: list[News]) -> Iterator[Remark]:
        """Call this at each whole second."""
        self._since = {news.affair: self._since.get(news.affair, seconds) for news in offered}
        for news in sorted(offered, key=lambda news: -news.weight):
            if news.topic is not None and not self._is_due(rule, seconds, news):
                continue
            if news.weight > Weight.MINOR or seconds >= self._spoke + rule.pause:
                self._spoke = self._told[news.affair] = seconds
                self._known[news.topic] = news.value
                yield Remark(seconds, news.text, news.team, news.at, news.weight)

    def _is_due(self, rule: CommentaryRule, seconds: float, news: News) -> bool:
        since, told = self._since[news.affair], self._told.get(news.affair, -math.inf)
        waited = seconds - since - rule.settled_after
        if news.weight is Weight.MINOR and waited > _PATIENCE * rule.pause:
            self._known[news.topic] = news.value
        is_known = told >= since if news.value is None else self._known.get(news.topic) == news.value
        return waited >= 0 and not is_known and seconds >= told + rule.repeat_after
