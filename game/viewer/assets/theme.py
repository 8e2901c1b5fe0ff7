"""The colors of the interface."""

import numpy as np

from ....engine.render import WHITE, channels, color, mixed
from ...model.viewer_rules.appearance import ViewerRule

_READABLE = 150  # the least brightness, out of 255, of a team's color as text on a panel
_VISIBLE = 110  # the same, in a health bar


class Theme:
    def __init__(self, rule: ViewerRule) -> None:
        colors = rule.colors
        self.backdrop, self.panel, self.line = color(colors.backdrop), color(colors.panel), color(colors.line)
        self.text, self.muted, self.accent = color(colors.text), color(colors.muted), color(colors.accent)
        self.alarm = color(colors.alarm)
        self.raised = mixed(self.panel, self.line, 0.35)
        # These are indexed by team, where 0 is no team.
        self.names = ["Nobody", *(team.name for team in rule.teams)]
        self.teams = np.array([color(colors.neutral), *(color(team.color) for team in rule.teams)], np.uint32)
        self.team_text = [_lightened(team, _READABLE) for team in self.teams]
        self.bars = np.array([_lightened(team, _VISIBLE) for team in self.teams], np.uint32)


def _lightened(shade: int, least: float) -> int:
    red, green, blue, _ = channels(shade)
    brightness = 0.3 * red + 0.59 * green + 0.11 * blue
    return int(shade) if brightness >= least else mixed(shade, WHITE, (least - brightness) / (255 - brightness))
