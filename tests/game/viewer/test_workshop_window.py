"""The workshop in a real window."""

import pytest

from crenel.game.replay import Footage
from crenel.game.viewer.state.match_setup import MatchSetup

SETUP = MatchSetup("classic", seed=1, generals=["fsm", "neural"])


@pytest.fixture(scope="module")
def app(window, rules):
    from crenel.game.viewer.app import App  # this needs OpenGL, which the fixture has found by now

    with App(window, rules, SETUP) as app:
        yield app


def test_editing_and_saving_from_the_menu(user, app, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    app.show_menu()
    user.clicks("Workshop")
    draft = user.scene.draft
    user.clicks("0.9")
    user.does("key", "2", "Return")
    assert any("momentum must be" in text for text in user.reads())
    user.does("key", "Down", "Right", "period", "1", "Return", "Escape")
    assert draft.examples.inputs[0, 1] == 0.1
    assert "Start the battle" in user.reads()

    user.clicks("Quit")
    user.window.dispatch_events()
    user.clicks("Keep working")
    user.clicks("Save")
    user.waits_until(lambda: not draft.is_unsaved)
    assert sorted(path.name for path in (tmp_path / "pupil").iterdir()) == ["pupil.toml", "pupil.trn"]

    monkeypatch.setattr(draft, "regimen", draft.regimen)  # later lessons take their settings from this draft
    good = (tmp_path / "pupil/pupil.toml").read_text()
    draft.set_parameter("epochs", "1")
    user.clicks("Save")
    user.waits_until(lambda: "Save again" in user.scene.message)
    assert (tmp_path / "pupil/pupil.toml").read_text() == good
    user.clicks("Save")
    user.waits_until(lambda: "Saved in ./pupil, though training fell short" in user.scene.message)
    assert (tmp_path / "pupil/pupil.toml").read_text() != good


@pytest.mark.parametrize("seconds", [5, 3], ids=["live", "rewound"])
def test_a_taught_network_takes_over(user, app, rules, seconds):
    app.show_battle(Footage.live(SETUP.start(rules)))
    user.scene.view.seek(5)
    user.scene.view.seek(seconds)
    user.points(450, 270, "key", "t")
    assert "not neural" in user.scene.message
    places = user.reads()
    user.points(*places["Defend castle"], "click", 1)
    user.points(*places["Play on"], "click", 1)
    user.waits_until(lambda: type(user.scene).__name__ == "BattleScene")
    user.waits(1)
    teams = user.scene.view.playback.after.teams
    assert (teams[0].general, teams[0].state, teams[1].general) == ("taught_1", "defend_castle", "neural")
