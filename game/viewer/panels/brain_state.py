"""What the mind panel's diagrams are drawn from."""

from collections.abc import Callable
from typing import NamedTuple

from ...generals.brain import GeneralRule
from ...model.frame import Decision, Standing

PILL = 84, 20  # size of a node


class BrainState(NamedTuple):
    """One general at one moment."""

    rule: GeneralRule
    standing: Standing
    decisions: list[Decision]
    color: int
    reword: Callable[[str], str]  # gives the mines in its words the names that a spectator knows

    @property
    def last(self) -> Decision | None:
        return self.decisions[-1] if self.decisions else None
