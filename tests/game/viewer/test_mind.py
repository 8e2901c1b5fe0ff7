"""The mind panel, picking, following and the overlays, in the real window."""

import numpy as np
import pytest

from crenel.engine.render.box import Box
from crenel.game import Match, load_rules
from crenel.game.replay import Footage
from crenel.game.viewer.state.match_setup import MatchSetup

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
def app(window, tmp_path_factory):
    from crenel.game.viewer.app import App

    plugin = tmp_path_factory.mktemp("plugin") / "fickle.py"
    plugin.write_text(PLUGIN)
    rules = load_rules(settings=['generals.fickle.brain="fickle"', "viewer.camera.edge=0"], plugins=[plugin])
    with App(window, rules, MatchSetup("skirmish", seed=7)) as app:
        yield app


@pytest.fixture
def view(app, user):
    user.points(450, 270)
    app.show_menu()
    app.show_battle(Footage.live(Match(app.rules, "skirmish", 7)))
    view = user.scene.view
    view.seek(3)
    view.playback.paused = True
    return view


def close_on(view, kind, zoom=1.5):
    """Red's most central figure of a kind, or anyone's mine, which is brought on screen a little off the middle."""
    figures, (x, y) = view.readout.figures, view.camera.world.center
    figures = figures[(figures["kind"] == view.stage.kinds.index(kind)) & ((figures["team"] == 2) | (kind == "mine"))]
    figure = figures[np.hypot(figures["x"] - x, figures["y"] - y).argmin()]
    view.camera.look_at((float(figure["x"]) + 20, float(figure["y"]) + 30), zoom)
    return figure


def click_on(user, figure):
    user.reads()
    user.points(*user.scene.view.camera.to_screen((float(figure["x"]), float(figure["y"]) - 12)), "click", 1)


def picture(window, view, density=1):
    from crenel.engine.render.render_target import Offscreen, RenderTarget

    size = tuple(round(side) for side in view.camera.screen[2:])
    canvas = Offscreen(window.ctx, (size[0] * density, size[1] * density))
    return np.asarray(canvas.capture(lambda _: view.draw_field(RenderTarget(size, density)))).astype(int)


def test_keys_and_buttons_open_the_mind_panel_and_turn_it(user, view):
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
    assert view.insight.is_mind_open


def test_it_opens_unasked_where_there_is_room_and_has_a_picture_for_every_brain(user, app):
    from crenel.engine.render.render_target import RenderTarget
    from crenel.game.viewer.panels.mind import paint_mind

    app.show_menu()
    app.show_battle(Footage.live(Match(app.rules, "four-kings", map="crown", generals=[*PICTURES, "rusher", "turtle"])))
    view = user.scene.view
    view.seek(20)
    for team, words in enumerate(PICTURES.values(), 1):
        view.insight.general = team
        view.camera.resize((1280, 720))
        view.ui.start_frame(RenderTarget((1280, 720)))
        paint_mind(view)
        assert words <= view.ui.texts.keys()


def test_a_click_inspects_a_unit_a_castle_or_a_mine_and_a_drag_does_not(user, view):
    click_on(user, close_on(view, "archer"))
    health = "{0:g} of {0:g} health".format(load_rules().units["archer"].health)
    assert {"Red archer", health, "Order", "Squad", "State", "Fired", "Path"} <= user.reads().keys()
    assert view.insight.general == 2
    click_on(user, close_on(view, "castle"))
    assert "5,000 of 5,000 health" in user.reads()
    click_on(user, mine := close_on(view, "mine"))
    assert {"Owner", "Gold/s"} <= user.reads().keys()
    user.points(400, 150, "mousedown", 1, "mousemove_relative", 30, 0, "mouseup", 1)
    assert view.insight.picked == mine["id"]
    user.does("key", "Escape")
    assert (view.insight.picked, user.scene.view) == (0, view)


def test_a_units_card_has_its_rows_with_their_values_only_at_the_live_moment(user, view):
    rows = {"Rout \N{RIGHTWARDS ARROW} flee", "retreating (0)"}
    click_on(user, close_on(view, "archer"))
    assert rows <= user.reads().keys()
    view.seek(2)
    assert "Fired" in user.reads()
    assert rows.isdisjoint(user.reads())


def test_the_teach_button_keeps_clear_of_a_cards_rows(user, view):
    if not view.insight.is_mind_open:
        view.insight.toggle_mind()
    click_on(user, close_on(view, "archer"))
    texts = user.reads()
    button, caption = (
        next(y for text, (_, y) in texts.items() if words in text.lower()) for words in ("teach", "ways")
    )
    assert caption - button > 30


def test_cards_call_neutrals_neutral(user, view):
    mine = close_on(view, "mine")
    view.playback.footage.match.spawn("infantry", 0, (float(mine["x"]) + 60, float(mine["y"])), 3)
    view.step(2)
    view.insight.picked = int(mine["id"])
    assert any("3 neutral" in text for text in user.reads())
    view.insight.picked = int(view.readout.figures["id"][view.readout.figures["team"] == 0][-1])
    assert "Neutral infantry" in user.reads()


def test_picking_is_exact_after_a_resize_and_at_twice_the_density(user, view, window):
    user.does("windowsize", window._window, 630, 400)
    user.waits_until(lambda: window.size == (630, 400))
    user.reads()
    unit = close_on(view, "infantry", zoom=2)
    plain = picture(window, view, density=2)
    click_on(user, unit)
    assert view.insight.picked == unit["id"]
    x, y = (2 * side for side in view.camera.to_screen((float(unit["x"]), float(unit["y"]))))
    gold = np.abs((marked := picture(window, view, density=2)) - (0xF0, 0xC5, 0x5A)).max(2) < 8
    rows, columns = np.nonzero(gold & (marked != plain).any(2))
    ring = np.abs(np.hypot(columns - x, rows - y) - 55) < 20
    assert np.median([columns[ring].min(), columns[ring].max()]) == pytest.approx(x, abs=6)
    user.does("windowsize", window._window, 900, 540)
    user.waits_until(lambda: window.size == (900, 540))


def test_following_keeps_a_unit_in_the_middle_through_a_zoom_until_the_camera_is_moved(user, view):
    from crenel.game.viewer.insight.picking import place_of

    click_on(user, rider := close_on(view, "cavalry"))
    user.does("key", "v", "key", "space", "click", 4)
    user.waits(2)
    assert (view.camera.zoom, "Following" in user.reads()) == (pytest.approx(1.8), True)
    assert view.camera.center == pytest.approx(place_of(view.playback, rider["id"]), abs=15)
    user.does("keydown", "Left")
    user.waits(0.1)
    user.does("keyup", "Left")
    assert not view.insight.is_following
    user.clicks("Follow")
    assert view.insight.is_following
    user.does("key", "c")
    user.waits(0.1)
    assert (view.insight.is_following, view.director.is_on) == (False, True)


def test_each_overlay_has_its_key(user, view, window):
    view.cut_to(view.camera.world)
    plain = picture(window, view)
    for key, legend in enumerate(["Orders", "Ranges", "Territory"], 1):
        user.does("key", key)
        assert legend in user.reads()
        assert (picture(window, view) != plain).any(2).sum() > 500
        user.does("key", key)
    assert (picture(window, view) == plain).all()
    user.does("key", 4, "key", "period")
    assert "COST OF A TICK" in user.reads()
    assert view.insight.costs()["Walk"] > 0
    user.does("key", 4, "key", "period")
    assert view.playback.after.costs == {}


@pytest.mark.parametrize("size", [(480, 320), (800, 500), (1920, 1080)])
def test_the_list_of_keys_fits_whole(app, size):
    from crenel.engine.render.render_target import RenderTarget
    from crenel.game.viewer.panels.keys import paint_keys

    app.resources.ui.start_frame(RenderTarget(size))
    paint_keys(app.resources.ui, app.key_names, print)
    texts = app.resources.ui.texts
    assert all(map(Box(0, 0, *size).grown(-8).holds, texts.values()))
    assert {key.description.rstrip(".") for key in type(app.rules.viewer.keys).model_fields.values()} <= set(texts)


def test_a_battle_plan_is_listed_and_drawn_while_the_mind_is_open(app, user, window):
    app.show_battle(Footage.live(Match(app.rules, "field-battle", generals=["utility", "turtle"], units=200)))
    view = user.scene.view
    view.seek(3)
    view.playback.paused = True
    view.cut_to(view.camera.world)
    assert "Left wing" not in user.reads()
    bare = picture(window, view)
    view.insight.show_general(1)
    assert {"Hammer", "Left wing", "Swing out", "Foot: March"} <= user.reads().keys()
    assert (picture(window, view) != bare).any()
