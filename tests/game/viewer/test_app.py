"""The real window, driven by real key and mouse events."""

import pytest

from crenel.engine.errors import InputError
from crenel.game import load_rules
from crenel.game.viewer.state.match_setup import MatchSetup

MIDDLE = 450, 270


def open_app(window, rules, setup):
    from crenel.game.viewer.app import App  # this needs OpenGL, which the fixture has found by now

    return App(window, rules, setup)


def scene_name(user):
    return type(user.scene).__name__


@pytest.fixture(scope="module")
def app(window):
    rules = load_rules(settings=["viewer.effects.result_delay=0.5"])
    with open_app(window, rules, MatchSetup("skirmish", seed=7)) as app:
        yield app


@pytest.fixture
def view(app, user):
    """A battle, seen from close enough that the camera can move every way."""
    user.points(*MIDDLE)
    app.start_match(MatchSetup("skirmish", seed=7))
    user.waits_until(lambda: scene_name(user) == "BattleScene")
    camera = user.scene.view.camera
    camera.look_at(camera.world.center, 1.5)
    user.scene.on_draw()
    return user.scene.view


def test_keys_and_buttons_pause_step_and_change_speed(user, view):
    user.does("key", "space", "key", "period", "key", "period", "key", "plus", "key", "plus", "key", "minus")
    user.waits(1)
    assert (view.playback.tick, view.playback.speed) == (2, 2)
    assert "Paused" in user.reads()
    user.clicks("+")
    user.clicks("►")
    user.waits(0.1)
    assert view.playback.speed == 4
    assert view.playback.tick > 2


def test_keys_the_edge_a_drag_and_the_wheel_move_the_camera(user, view):
    camera = view.camera
    x, y = camera.center
    user.does("keydown", "Right")
    user.waits(0.1)
    user.does("keyup", "Right")
    user.waits(0.1)
    assert camera.center == pytest.approx((x + 60, y))

    user.points(300, 2)
    user.waits(0.1)
    assert camera.center == pytest.approx((x + 60, y - 60))

    user.points(*MIDDLE, "mousedown", 1, "mousemove_relative", 90, 30, "mouseup", 1)
    assert camera.center == pytest.approx((x, y - 80))

    spot = camera.to_world((600, 200))
    user.points(600, 200, "click", 4)
    user.waits(1.5)
    assert camera.zoom == pytest.approx(1.8)
    assert camera.to_world((600, 200)) == pytest.approx(spot)

    user.does("key", "o")
    user.waits(1.5)
    assert camera.world.within(camera.visible.grown(0.01)) == pytest.approx(camera.world)


def test_the_minimap_takes_clicks_and_drags_after_a_resize(user, view, window):
    from crenel.game.viewer.panels.minimap import locate_minimap

    user.does("windowsize", window._window, 630, 400)
    user.waits_until(lambda: window.size == (630, 400))
    user.scene.on_draw()
    minimap, world, scale = locate_minimap(view), view.camera.world, 630 / view.ui.area.width
    one_pixel = world.width / minimap.box.width / scale
    first, second = (world.width * 0.3, world.height * 0.6), (world.width * 0.7, world.height * 0.4)
    user.points(*(side * scale for side in minimap.to_map(first)), "mousedown", 1)
    assert view.camera.center == pytest.approx(first, abs=one_pixel)
    user.points(*(side * scale for side in minimap.to_map(second)), "mouseup", 1)
    assert view.camera.center == pytest.approx(second, abs=one_pixel)
    assert view.camera.screen == (0, 0, 630, 400)
    user.does("windowsize", window._window, 900, 540)
    user.waits_until(lambda: window.size == (900, 540))


def test_the_panels_tell_each_teams_standing_and_can_be_hidden(user, view):
    blue = view.readout.teams[0]
    assert {"Blue", "Red", "0:00", blue.general, f"{blue.gold:,.0f}", "Build army"} <= user.reads().keys()
    user.does("key", "h")
    assert "Pause or play on" in user.reads()
    user.does("key", "Escape", "key", "Tab")
    assert user.reads() == {}


def test_menu_battle_and_result_hand_over_to_each_other(user, view, app):
    user.does("key", "Escape")
    assert "Press again to leave this match" in user.reads()
    user.does("key", "Escape")
    user.clicks("Siege")
    user.does("key", "Return")
    user.waits_until(lambda: scene_name(user) == "BattleScene")
    assert (user.scene.view.stage.scenario, user.scene.view.stage.seed) == ("siege", 7)

    user.scene.view.seek(100_000)
    user.waits(0.7)
    assert any(text.endswith(" wins") or text == "A draw" for text in user.reads())
    user.clicks("Look around")
    user.waits(2)
    assert scene_name(user) == "BattleScene"

    user.does("key", "Return", "key", "Return")
    user.waits_until(lambda: scene_name(user) == "BattleScene")
    assert (user.scene.view.stage.seed, user.scene.view.playback.after.outcome) == (8, None)


def test_a_match_that_cannot_start_returns_to_the_menu_and_says_why(user, app):
    app.start_match(MatchSetup("skirmish", seed=2**63))
    user.waits_until(lambda: scene_name(user) == "MenuScene")
    assert "a seed must be a whole number" in " ".join(user.reads())


def test_an_unknown_key_is_named(window):
    with pytest.raises(InputError, match=r"pause.*: unknown key 'SPAEC'"):
        open_app(window, load_rules(settings=['viewer.keys.pause=["SPAEC"]']), MatchSetup("skirmish", seed=1))
