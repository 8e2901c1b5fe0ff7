"""What the pictures of a brain are drawn from, and the node that they all use."""

from collections.abc import Callable
from typing import NamedTuple

from ....engine.render.box import Box
from ....engine.render.colors import faded, mixed
from ...generals.brain import GeneralRule
from ...model.frame import Decision, Standing
from ..fonts import SMALL
from ..resources import Resources

TINY = SMALL._replace(size=11)
PILL = 84, 20


class Thought(NamedTuple):
    """One general at one moment."""

    rule: GeneralRule
    standing: Standing
    decisions: list[Decision]
    ink: int
    reword: Callable[[str], str]  # gives the mines in its words the names that a spectator knows

    @property
    def last(self) -> Decision | None:
        return self.decisions[-1] if self.decisions else None


def node(studio: Resources, box: Box, label: str, glow: float, ink: int, size: float = TINY.size) -> None:
    canvas, theme = studio.canvas, studio.theme
    if glow > 0.4:
        canvas.box(box, faded(ink, 0.6 * glow), radius=box.height, blur=12)
    fill = mixed(theme.raised, mixed(theme.panel, ink, 0.55), glow)
    canvas.box(box, fill, box.height, mixed(theme.line, ink, min(1.5 * glow, 1)), 1.2)
    canvas.text(label, box.center, TINY._replace(size=size), theme.text if glow > 0.2 else theme.muted, "center")
