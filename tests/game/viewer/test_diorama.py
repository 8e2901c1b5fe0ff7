"""What covers what on the field, judged by its pixels."""

from types import SimpleNamespace

import numpy as np
import pytest

from crenel.engine.render.box import Box
from crenel.engine.render.colors import channels
from crenel.game.story.chronicle import Chronicle

SIZE = 200, 200


@pytest.fixture(scope="module")
def studio(window, rules):
    from crenel.game.viewer.resources import Resources

    return Resources(window.ctx, rules)


def picture(studio, play, center, *figures):
    from crenel.engine.render.render_target import Offscreen
    from crenel.game.viewer.field.field_renderer import Diorama

    frame, chronicle = play.frame(0, *figures), Chronicle(play.stage)
    still = SimpleNamespace(stage=play.stage, before=frame, after=frame, seconds=0, blend=1, chronicle=chronicle)
    field = Diorama(studio, still)

    def draw(target):
        studio.begin(target)
        field.draw(target.showing(Box.around(center, *SIZE)), zoom=1)

    return np.array(Offscreen(studio.ctx, SIZE).capture(draw))


def test_a_mines_circle_stops_at_the_edge_of_the_map(studio, play):
    mine = {"id": 1, "kind": "mine", "x": 120, "y": 700}
    beyond, within = np.split(picture(studio, play, (0, 860), mine), [99, 101], axis=1)[::2]
    assert (beyond == channels(studio.theme.backdrop)[:3]).all()
    assert (within != picture(studio, play, (0, 860))[:, 101:]).any()


def test_a_rider_beside_a_castle_is_behind_its_wall_and_one_at_the_gate_is_before_it(studio, play):
    castle = {"id": 1, "kind": "castle", "x": 600, "y": 700}
    walls = np.s_[90:130, 62:138]
    alone = picture(studio, play, (600, 700), castle)[walls]
    beside, before = ({"id": 2, "kind": "cavalry", "x": x, "y": y} for x, y in ((548, 725), (600, 762)))
    assert (picture(studio, play, (600, 700), castle, beside)[walls] == alone).all()
    assert (picture(studio, play, (600, 700), castle, before)[walls] != alone).any()
