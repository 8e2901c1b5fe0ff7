"""The match on the screen, and those that it was branched from, which wait as they were left."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ....engine.words import clock
from ...replay import Change
from ...rules.rulebook import Rulebook
from .match_view import MatchView


@dataclass
class OpenMatch:
    """A match in the window. If it is a branch, it left its `original` at `since` game seconds, with a `change`."""

    view: MatchView
    original: "OpenMatch | None" = None
    change: Change = field(default_factory=Change)
    words: str = ""  # that describe the change
    since: float = 0
    has_missed_a_save: bool = False  # of a mod, while a branch of it showed

    def __iter__(self) -> Iterator["OpenMatch"]:
        """The first match, and then each branch down to this one."""
        yield from self.original or ()
        yield self

    @property
    def is_from_replay(self) -> bool:
        return not next(iter(self)).view.playback.footage.match

    @property
    def label(self) -> str:
        return f"Branch from {clock(self.since)}: {self.words}" if self.original else ""

    def changed(self, rules: Rulebook) -> Rulebook:
        """The rules of the first match, with each branch's change on top."""
        for one in self:
            if one.change.mods or one.change.settings:
                rules = one.change.applied_to(rules)
        return rules
