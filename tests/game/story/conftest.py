from dataclasses import replace

import pytest

from crenel.game import Match, load_rules


@pytest.fixture(scope="package")
def opening():
    """The stage and the first frame of a skirmish, which has a mine in the middle and one toward each corner."""
    with Match(load_rules(), "skirmish") as match:
        return match.stage, match.frame()


@pytest.fixture
def frame_at(opening):
    """The opening at another second, with changes to each team's standing."""
    stage, first = opening

    def make(seconds, blue=None, red=None, **changes):
        teams = [replace(team, **(own or {})) for team, own in zip(first.teams, (blue, red), strict=True)]
        return replace(
            first, tick=round(seconds * stage.rules.rules.tick_rate), seconds=seconds, teams=teams, **changes
        )

    return make
