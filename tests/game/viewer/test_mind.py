"""The mind panel, picking, following and the overlays, in the real window."""

import numpy as np
import pytest

from crenel.engine.render.box import Box
from crenel.game import Match, load_rules
from crenel.game.replay import Footage
from crenel.game.viewer.match_setup import MatchSetup

PLUGIN = """
from typing import Literal
from crenel.game import Brain, GeneralRule, Plugin, Reason

plugin = Plugin()

@plugin.brain
class Fickle(GeneralRule):
    brain: Literal["fickle"]
    def build(self):
        return FickleBrain()

class FickleBrain(Brain):
    graded, state = False, "dozing"
    def think(self, senses, activations):
        self.state = "waking" if self.state == "dozing" else "dozing"
    def reason(self, senses):
        return Reason("whim", "it is time", {"time": senses["time"]})
"""
PICTURES = {
    "fsm": {"ITS STATE MACHINE", "Mine defenders"},
    "fuzzy": {"Press assault", "Attack odds"},
    "neural": {"Urge to raid", "Lead at mine"},
    "utility": {"Press raid", "Besiegers"},
    "minimax": {"Enemy income"},
    "fickle": {"Dozing", "Waking", "whim", "It is time.", "Time"},
}


@pytest.fixture(scope="module")
def theater(window, tmp_path_factory):
    from crenel.game.viewer.app import App

    plugin = tmp_path_factory.mktemp("plugin") / "fickle.py"
    plugin.write_text(PLUGIN)
    rules = load_rules(settings=['generals.fickle.brain="fickle"', "viewer.camera.edge=0"], plugins=[plugin])
    with App(window, rules, MatchSetup("skirmish", seed=7)) as theater:
        yield theater


@pytest.fixture
def show(theater, user):
    user.points(450, 270)
    theater.show_menu()
    theater.show_battle(Footage.live(Match(theater.rules, "skirmish", 7)))
    show = user.scene.show
    show.seek(3)
    show.playback.paused = True
    return show


def close_on(show, kind, zoom=1.5):
    """Red's most central figure of a kind, or anyone's mine, which is brought on screen a little off the middle."""
    figures, (x, y) = show.readout.figures, show.camera.world.center
    figures = figures[(figures["kind"] == show.stage.kinds.index(kind)) & ((figures["team"] == 2) | (kind == "mine"))]
    figure = figures[np.hypot(figures["x"] - x, figures["y"] - y).argmin()]
    show.camera.look_at((float(figure["x"]) + 20, float(figure["y"]) + 30), zoom)
    return figure


def click_on(user, figure):
    user.reads()
    user.points(*user.scene.show.camera.to_screen((float(figure["x"]), float(figure["y"]) - 12)), "click", 1)


def picture(window, show, density=1):
    from crenel.engine.render.render_target import Offscreen, RenderTarget

    size = tuple(round(side) for side in show.camera.screen[2:])
    canvas = Offscreen(window.ctx, (size[0] * density, size[1] * density))
    return np.asarray(canvas.capture(lambda _: show.draw_field(RenderTarget(size, density)))).astype(int)


def test_keys_and_buttons_open_the_mind_panel_and_turn_it(user, show):
    assert "Blue's mind" not in user.reads()  # this window is too small for it to open unasked
    user.does("key", "m")
    assert "Blue's mind" in user.reads()
    user.does("key", "n")
    x, y = user.reads()["\N{MULTIPLICATION SIGN}"]
    assert "Red's mind" in user.reads()
    user.points(x - 51, y, "click", 1)
    assert "Blue's mind" in user.reads()
    user.clicks("\N{MULTIPLICATION SIGN}")
    user.clicks("Generals' minds")
    assert show.insight.is_mind_open


def test_it_opens_unasked_where_there_is_room_and_has_a_picture_for_every_brain(user, theater):
    from crenel.engine.render.render_target import RenderTarget
    from crenel.game.viewer.panels.mind import paint_mind

    theater.show_menu()
    theater.show_battle(
        Footage.live(Match(theater.rules, "four-kings", map="crown", generals=[*PICTURES, "rusher", "turtle"]))
    )
    show = user.scene.show
    show.seek(20)
    for team, words in enumerate(PICTURES.values(), 1):
        show.insight.general = team
        show.camera.resize((1280, 720))
        show.studio.begin(RenderTarget((1280, 720)))
        paint_mind(show)
        assert words <= show.studio.canvas.texts.keys()


def test_a_click_inspects_a_unit_a_castle_or_a_mine_and_a_drag_does_not(user, show):
    click_on(user, close_on(show, "archer"))
    assert {"Red archer", "48 of 48 health", "Order", "Squad", "State", "Fired", "Path"} <= user.reads().keys()
    assert show.insight.general == 2
    click_on(user, close_on(show, "castle"))
    assert "5,000 of 5,000 health" in user.reads()
    click_on(user, mine := close_on(show, "mine"))
    assert {"Owner", "Gold/s"} <= user.reads().keys()
    user.points(400, 150, "mousedown", 1, "mousemove_relative", 30, 0, "mouseup", 1)
    assert show.insight.picked == mine["id"]
    user.does("key", "Escape")
    assert (show.insight.picked, user.scene.show) == (0, show)


def test_picking_is_exact_after_a_resize_and_at_twice_the_density(user, show, window):
    user.does("windowsize", window._window, 630, 400)
    user.waits_until(lambda: window.size == (630, 400))
    user.reads()
    unit = close_on(show, "infantry", zoom=2)
    plain = picture(window, show, density=2)
    click_on(user, unit)
    assert show.insight.picked == unit["id"]
    x, y = (2 * side for side in show.camera.to_screen((float(unit["x"]), float(unit["y"]))))
    gold = np.abs((marked := picture(window, show, density=2)) - (0xF0, 0xC5, 0x5A)).max(2) < 8
    rows, columns = np.nonzero(gold & (marked != plain).any(2))
    ring = np.abs(np.hypot(columns - x, rows - y) - 55) < 20
    assert np.median([columns[ring].min(), columns[ring].max()]) == pytest.approx(x, abs=6)
    user.does("windowsize", window._window, 900, 540)
    user.waits_until(lambda: window.size == (900, 540))


def test_following_keeps_a_unit_in_the_middle_through_a_zoom_until_the_camera_is_moved(user, show):
    from crenel.game.viewer.insight.picking import place_of

    click_on(user, rider := close_on(show, "cavalry"))
    user.does("key", "v", "key", "space", "click", 4)
    user.waits(2)
    assert (show.camera.zoom, "Following" in user.reads()) == (pytest.approx(1.8), True)
    assert show.camera.center == pytest.approx(place_of(show.playback, rider["id"]), abs=15)
    user.does("keydown", "Left")
    user.waits(0.1)
    user.does("keyup", "Left")
    assert not show.insight.is_following
    user.clicks("Follow")
    assert show.insight.is_following
    user.does("key", "c")
    user.waits(0.1)
    assert (show.insight.is_following, show.director.is_on) == (False, True)


def test_each_overlay_has_its_key(user, show, window):
    show.cut_to(show.camera.world)
    plain = picture(window, show)
    for key, legend in enumerate(["Orders", "Ranges", "Territory"], 1):
        user.does("key", key)
        assert legend in user.reads()
        assert (picture(window, show) != plain).any(2).sum() > 500
        user.does("key", key)
    assert (picture(window, show) == plain).all()
    user.does("key", 4, "key", "period")
    assert "COST OF A TICK" in user.reads()
    assert show.insight.costs()["Walk"] > 0
    user.does("key", 4, "key", "period")
    assert show.playback.after.costs == {}


@pytest.mark.parametrize("size", [(480, 320), (800, 500), (1920, 1080)])
def test_the_list_of_keys_fits_whole(theater, size):
    from crenel.engine.render.render_target import RenderTarget
    from crenel.game.viewer.panels.keys import paint_keys

    theater.studio.begin(RenderTarget(size))
    paint_keys(theater.studio, theater.key_names, print)
    texts = theater.studio.canvas.texts
    assert all(map(Box(0, 0, *size).grown(-8).holds, texts.values()))
    assert {key.description.rstrip(".") for key in type(theater.rules.viewer.keys).model_fields.values()} <= set(texts)
