"""What covers what on the field, judged by its pixels."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from crenel.engine.render.box import Box
from crenel.engine.render.colors import BLACK, WHITE, channels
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


def test_a_maps_look_colors_its_ground_and_the_haze_past_its_edge(resources, play):
    look = {"haze": "#c00000", "terrain": {name: {"color": "#0000c0"} for name in play.stage.terrains}}
    for terrain in look["terrain"].values():
        terrain |= {"patches": "#0000c0", "rim": "#0000c0", "surface": "drifts", "scenery": {}}
    rules = play.stage.rules.amended("test", {"looks": {"odd": look}, "maps": {play.stage.map: {"look": "odd"}}})
    odd = SimpleNamespace(stage=replace(play.stage, rules=rules), frame=play.frame)
    red, green, blue = np.concatenate([picture(resources, odd, (x, 860)) for x in (-300, -100, 100)], axis=1).mean(0).T
    assert not green.any()
    far, near, inside = np.s_[:140], np.s_[340:390], np.s_[400:]
    assert (blue[far].max(), red[inside].max()) == (0, 0)
    assert red[far].min() > red[near].max() >= red[near].min() > 30
    assert blue[inside].min() > blue[near].max() >= blue[near].min() > 30


def test_fog_closes_past_the_edge_of_the_field_but_keeps_within_a_minimap(resources):
    from crenel.engine.render.render_target import Offscreen
    from crenel.engine.render.veil import Veil

    veil = Veil(resources.ctx, 4, 8)
    veil.cover(np.array([[True] * 4 + [False] * 4] * 4), fades=False)

    def middle_row(margin):
        def draw(target):
            resources.ctx.active_framebuffer.clear(color=channels(BLACK))
            veil.draw(Box(60, 80, 80, 40), WHITE, 1, target.viewport(Box(0, 0, *SIZE)), margin)

        return np.array(Offscreen(resources.ctx, SIZE).capture(draw))[100, [10, 65, 135, 190], 0].tolist()

    assert middle_row(margin=20) == [255, 255, 0, 255]
    assert middle_row(margin=0) == [0, 255, 0, 0]


def test_a_rider_beside_a_castle_is_behind_its_wall_and_one_at_the_gate_is_before_it(resources, play):
    castle = {"id": 1, "kind": "castle", "x": 600, "y": 700}
    walls = np.s_[90:130, 62:138]
    alone = picture(resources, play, (600, 700), castle)[walls]
    beside, before = ({"id": 2, "kind": "cavalry", "x": x, "y": y} for x, y in ((548, 725), (600, 762)))
    assert (picture(resources, play, (600, 700), castle, beside)[walls] == alone).all()
    assert (picture(resources, play, (600, 700), castle, before)[walls] != alone).any()
