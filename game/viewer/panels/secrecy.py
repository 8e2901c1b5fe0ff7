"""What the panels hold back while the spectator has one team's view of the fog."""

from ...story.commentary import Remark
from ..view.match_view import MatchView


def is_secret(view: MatchView, team: int) -> bool:
    """Whether a team's numbers and plans are unknown to the team whose view it is."""
    return view.playback.sight is not None and team not in view.playback.sight.teams


def is_told(view: MatchView, remark: Remark) -> bool:
    """In a team's view, only remarks on its own side's deeds at some place. Others may sum up a rival."""
    return view.playback.sight is None or (remark.at is not None and not is_secret(view, remark.team))
