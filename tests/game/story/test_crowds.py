from dataclasses import replace

import numpy as np
import pytest

from crenel.engine.ecs import blank
from crenel.game import Match, load_rules
from crenel.game.model.frame import StatusView
from crenel.game.story.crowds import crowds_with
from crenel.game.story.match_story import MatchStory


@pytest.fixture(scope="module")
def field():
    """The stage and first frame of a field battle of 200 a side."""
    with Match(load_rules(), "field-battle", units=400) as match:
        return match.stage, match.frame()


def holding(stage, frame, status, team, points):
    """The frame, with some of a team's units moved to these shares of the map and given a status."""
    figures, held = frame.figures.copy(), blank(StatusView, len(points))
    rows = np.flatnonzero(figures["team"] == team)[: len(points)]
    figures["x"][rows], figures["y"][rows] = (np.array(points) * stage.tiles.shape[::-1] * 32).T
    held["id"], held["status"] = figures["id"][rows], list(stage.rules.statuses).index(status)
    return replace(frame, figures=figures, statuses=held)


NORTH, SOUTH = (0.5, 0.1), (0.5, 0.9)


@pytest.mark.parametrize(
    ("status", "team", "points", "seconds", "told"),
    [
        ("routed", 2, [NORTH] * 30, 20, ["30 of Red's units break and run in the north."]),
        ("routed", 1, [SOUTH] * 30 + [NORTH] * 5, 20, ["30 of Blue's units break and run in the south."]),
        ("routed", 1, [SOUTH] * 5 + [NORTH] * 5, 20, []),  # too few at any one place
        ("routed", 2, [NORTH] * 30, 2, []),  # too soon over
        ("shaken", 2, [NORTH] * 30, 20, []),  # it has no `news`
    ],
)
def test_a_rout_is_told_once_with_its_own_team_size_and_place(field, status, team, points, seconds, told):
    stage, frame = field[0], holding(*field, status, team, points)
    story = MatchStory(stage)
    for second in range(seconds):
        story.observe(stage, replace(frame, tick=second * 10, seconds=second))
    assert [remark.text for remark in story.remarks()] == told


@pytest.mark.parametrize("seed", range(20))
def test_a_crowd_never_counts_a_unit_twice_or_one_out_of_reach(field, seed):
    luck = np.random.default_rng(seed)
    points = luck.normal(luck.random((3, 2)), luck.random() / 5, (luck.integers(1, 60), 3, 2)).reshape(-1, 2)
    stage, frame = field[0], holding(*field, "routed", 1, points)
    bearers = frame.figures[np.isin(frame.figures["id"], frame.statuses["id"])]
    crowds = list(crowds_with(frame, list(stage.rules.statuses).index("routed"), 300))
    assert 0 < sum(crowd.size for crowd in crowds) <= len(points)
    for team, size, (x, y) in crowds:
        assert team == 1
        assert 0 < size <= (np.hypot(bearers["x"] - x, bearers["y"] - y) <= 300.01).sum()
