"""What covers what on the field, judged by its pixels."""

from types import SimpleNamespace

import numpy as np
import pytest

from crenel.engine.render.box import Box
from crenel.engine.render.colors import channels
from crenel.game.story.match_story import MatchStory

SIZE = 200, 200


@pytest.fixture(scope="module")
def resources(window, rules):
    from crenel.game.viewer.assets.resources import Resources

    return Resources(window.ctx, rules)


def picture(resources, play, center, *figures):
    from crenel.engine.render.render_target import Offscreen
    from crenel.game.viewer.field.field_renderer import FieldRenderer

    frame, story = play.frame(0, *figures), MatchStory(play.stage)
    still = SimpleNamespace(stage=play.stage, sight=None, before=frame, after=frame, seconds=0, blend=1, story=story)
    field = FieldRenderer(resources, still)

    def draw(target):
        resources.ui.start_frame(target)
        field.draw(target.viewport(Box.around(center, *SIZE)), zoom=1)

    return np.array(Offscreen(resources.ctx, SIZE).capture(draw))


def test_a_mines_circle_stops_at_the_edge_of_the_map(resources, play):
    mine = {"id": 1, "kind": "mine", "x": 120, "y": 700}
    beyond, within = np.split(picture(resources, play, (0, 860), mine), [99, 101], axis=1)[::2]
    assert (beyond == channels(resources.theme.backdrop)[:3]).all()
    assert (within != picture(resources, play, (0, 860))[:, 101:]).any()


def test_a_rider_beside_a_castle_is_behind_its_wall_and_one_at_the_gate_is_before_it(resources, play):
    castle = {"id": 1, "kind": "castle", "x": 600, "y": 700}
    walls = np.s_[90:130, 62:138]
    alone = picture(resources, play, (600, 700), castle)[walls]
    beside, before = ({"id": 2, "kind": "cavalry", "x": x, "y": y} for x, y in ((548, 725), (600, 762)))
    assert (picture(resources, play, (600, 700), castle, beside)[walls] == alone).all()
    assert (picture(resources, play, (600, 700), castle, before)[walls] != alone).any()
