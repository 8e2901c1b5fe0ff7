"""The panels, the menu and the channel in the real window."""

import weakref
from itertools import combinations

import pytest

from crenel.engine.render.box import Box
from crenel.engine.render.render_target import RenderTarget
from crenel.game import load_rules
from crenel.game.replay import Footage
from crenel.game.viewer.state.match_setup import MatchSetup


@pytest.fixture(scope="module")
def app(window, tmp_path_factory):
    from crenel.game.viewer.app import App

    (mod := tmp_path_factory.mktemp("mod") / "mod.toml").write_text("")
    rules = load_rules([mod], ["viewer.effects.result_delay=0.2", "viewer.channel.interval=1"])
    with App(window, rules, MatchSetup("skirmish", seed=7)) as app:
        yield app


def watch(app, user, setup, at):
    app.show_menu()
    user.points(450, 270)
    app.show_battle(Footage.live(setup.start(app.rules)))
    user.scene.view.seek(at)
    user.scene.view.playback.paused = True
    return user.scene.view


def in_battle(user):
    user.waits_until(lambda: type(user.scene).__name__ == "BattleScene")
    return user.scene.view


def test_a_remark_takes_the_camera_to_its_place_and_keys_hide_panels(app, user):
    view = watch(app, user, MatchSetup("skirmish", 7), at=0)
    while not (placed := [remark for remark in view.playback.story.remarks() if remark.at]):
        view.seek(view.playback.seconds + 1)
    remark = view.playback.story.remarks()[-1]
    assert remark == placed[-1]
    opening = next(text for text in user.reads() if len(text) > 9 and remark.text.startswith(text))
    view.camera.look_at((0, 0), 3)
    user.clicks(opening)
    user.waits(1.5)
    assert view.camera.visible.grown(-150).holds(remark.at)

    assert "Army" in user.reads()
    user.does("key", "g")
    assert {"Army", opening} & user.reads().keys() == {opening}
    user.does("key", "l", "key", "g")
    assert {"Army", opening} & user.reads().keys() == {"Army"}


@pytest.mark.parametrize("teams", [2, 3, 5, 8])
def test_cards_keep_to_the_top_and_no_panel_covers_another(app, user, teams):
    from crenel.game.viewer.panels.hud import paint_hud

    view = watch(app, user, MatchSetup("four-kings", 1, "crown", ["fsm"] * teams), at=30)
    for size in [(480, 320), (800, 600), (1280, 720), (2560, 1080)]:
        view.ui.start_frame(RenderTarget(size))
        paint_hud(view)
        canvas = view.ui
        assert all(canvas.locate(canvas.texts[name])[1] < 40 for name in view.resources.theme.names[1 : teams + 1])
        panels = [spot.box for spot in canvas._draw_list.hotspots if not spot.drags]
        assert all(Box(*box.within(canvas.area)) == pytest.approx(box) for box in panels)
        overlapping = [(under, over) for under, over in combinations(panels, 2) if under.overlaps(over)]
        assert all(over.within(under) == pytest.approx(over) for under, over in overlapping)  # a panel's own buttons


def test_the_menu_picks_map_general_difficulty_seed_and_mod_and_reloads_keep_the_mod(app, user):
    def steps_on(label):
        """Click the button at the right end of the stepper that shows a value."""
        x, y = user.reads()[label]
        spot = next(
            spot
            for spot in user.scene.canvas._draw_list.hotspots
            if x < spot.box.left < x + 150 and spot.box.holds((spot.box.left, y))
        )
        user.points(*spot.box.center, "click", 1)

    app.setup = MatchSetup("skirmish", 7, "crossing", ["fsm", "turtle"], difficulty=["easy", "normal"])
    app.show_menu()
    for label in ("fsm", "7", "Crossing"):
        steps_on(label)
    assert "8" in user.reads()
    user.clicks("Easy")
    user.clicks("Pikemen")
    chosen = user.scene.choice.lineup
    user.clicks("Start the battle")
    stage = in_battle(user).stage
    assert (stage.map, len(stage.generals), stage.seed, stage.difficulty.count("easy")) == ("crown", 8, 8, 3)
    assert (stage.generals, stage.difficulty) == (chosen.generals, chosen.difficulty)
    assert stage.generals[0] != "fsm"

    app.rules.mods[0].path.write_text("units.pikeman.cost = 1\nunits.archer.health = 11")
    user.waits_until(lambda: user.scene.view.stage.rules.units["archer"].health == 11)
    assert user.scene.view.stage.rules.units["pikeman"].cost > 1  # the menu's mod is on top


def test_the_menu_picks_allies_who_then_share_a_chance(app, user):
    app.setup = MatchSetup("four-kings", 7, "crown", ["fsm"] * 8)
    app.show_menu()
    assert "Factions" not in user.reads()
    user.clicks("Alliances")
    user.scene.choice.shift_allies(0, 1)
    assert {"With Red", "With Blue", "Alone"} <= user.reads().keys()
    buttons = [spot.box for spot in user.scene.canvas._draw_list.hotspots if spot.box.height < 50]
    assert not [pair for pair in combinations(buttons, 2) if pair[0].overlaps(pair[1])]
    user.clicks("Start the battle")
    assert in_battle(user).stage.alliances == [[1, 2]]
    assert any(text.startswith("Blue + Red ") for text in user.reads())


def test_the_channel_goes_on_by_itself_keeps_score_and_lets_old_matches_go(app, user):
    app.show_menu()
    user.clicks("Endless matches")
    view = in_battle(user)
    user.does("key", "plus")
    view.seek(100_000)
    user.waits(0.4)
    assert {"Next match in 1", "1 match", "Army", "Share of strength"} <= user.reads().keys()
    first = weakref.ref(view)
    del view
    view = in_battle(user)
    assert view.playback.speed == 2
    assert "Match 2" in user.reads()
    assert first() is None


def test_resources_show_under_the_clock_and_a_saying_as_a_banner_for_a_while(app, user):
    row = {"every": 2, "times": 1, "teams": [2], "pay": {"glory": -4321}, "say": "<b>{Onward}"}
    mod = {"resources": {"glory": {}, "unused": {}}, "scenarios": {"classic": {"triggers": {"row": row}}}}
    app.show_battle(Footage.live(MatchSetup("classic", 7).start(app.rules.amended("test", mod))))
    view = user.scene.view
    view.playback.paused = True
    view.hidden.add("commentary")
    for seconds, shown in ((1, {"Glory"}), (3, {"Glory", "-4,321", "<b>{Onward}"}), (9, {"Glory", "-4,321"})):
        view.seek(seconds)
        assert set(user.reads()) & {"Glory", "Unused", "-4,321", "<b>{Onward}"} == shown
    view.hidden.discard("commentary")
