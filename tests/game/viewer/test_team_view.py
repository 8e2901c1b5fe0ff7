"""One team's view of a match under fog."""

from dataclasses import replace

import numpy as np
import pytest

from crenel.engine.errors import InputError
from crenel.game import Match, load_rules
from crenel.game.replay import Footage
from crenel.game.replay.frame_checks import check_frames
from crenel.game.systems.picture import Memory, MemorySizes
from crenel.game.viewer.insight.picking import index_of
from crenel.game.viewer.state.match_setup import MatchSetup
from crenel.game.viewer.state.playback import Playback
from crenel.game.viewer.state.team_sight import TeamSight, check_view


@pytest.fixture(scope="module")
def fog():
    return load_rules(settings=["rules.fog=true"])


def test_a_teams_frame_holds_just_what_its_general_knows_to_be_there(fog):
    with Match(fog, "four-kings", seed=3, alliances=[[1, 3]]) as match:
        remembered = deaths = noticed = 0
        for _ in range(25):
            match.step(90)
            whole = match.frame()
            match.step()  # sight is worked out at the start of this tick, from where all now stand
            after = match.frame()
            seen = TeamSight(match.stage, replace(whole, sight=after.sight, remembered=after.remembered), 3).frame
            memories = match.world[Memory][: match.world[MemorySizes][1]]
            memories = np.sort(memories[memories["is_in_view"] | ~memories["is_unit"]], order="id")
            assert seen.figures[["id", "team"]].tolist() == memories[["id", "team"]].tolist()
            assert set(seen.squads["team"].tolist()) <= {1, 3}
            remembered += len(seen.figures[~np.isin(seen.figures, whole.figures)])
            deaths, noticed = deaths + len(whole.events), noticed + len(seen.events)
            match.step(2)
        assert remembered > 0
        assert 0 < noticed < deaths


def test_a_hidden_unit_shows_to_its_own_team_alone(fog):
    cloak = {"triggers": {"cloak": {"on": "spawn", "apply": "cloaked"}}}
    rules = fog.amended("test", {"statuses": {"cloaked": {"hide": True}}, "units": {"archer": cloak}})
    with Match(rules, "duel", armies=[{"archer": 1}, {"infantry": 1}]) as match:
        match.step(40)
        whole = match.frame()
        first, second = (TeamSight(match.stage, whole, team) for team in (1, 2))
        assert second.sees(whole.figures["x"], whole.figures["y"]).all()
        assert (len(first.frame.figures), len(second.frame.figures), len(second.frame.statuses)) == (2, 1, 0)


def test_a_replay_shows_the_same_views_and_damage_to_them_is_found(fog, tmp_path):
    with Footage.live(Match(fog, "classic")) as live:
        live.extend(600)
        live.save(tmp_path / "fog.crenel")
        stage, _, last = live.around(600)
    with Footage.open(tmp_path / "fog.crenel") as footage:
        playback = Playback(footage)
        playback.show_team(2)
        playback.seek(60)
        assert playback.after.figures.tobytes() == TeamSight(stage, last, 2).frame.figures.tobytes()
        assert index_of(playback.after, last.figures[last.figures["team"] == 1]["id"][-1]) is None
        playback.show_team(0)
        assert playback.after.figures.tobytes() == last.figures.tobytes()
        with pytest.raises(InputError, match="from 1 to 2, not 3"):
            check_view(footage, 3)
    damaged = last.remembered.copy()
    damaged["kind"] = 0
    with pytest.raises(InputError, match=r"remembered \(kind\)"):
        check_frames([replace(last, remembered=damaged)], stage)


def test_without_fog_frames_carry_nothing_and_there_is_no_view(rules):
    with Footage.live(Match(rules, "classic")) as footage:
        footage.extend(5)
        assert (len(footage.around(5)[2].sight), len(footage.around(5)[2].remembered)) == (0, 0)
        with pytest.raises(InputError, match="needs a match with fog"):
            check_view(footage, 1)


def test_the_key_and_the_button_go_through_the_views_and_unseen_ground_is_dimmed(window, user, fog):
    from crenel.engine.render import Offscreen
    from crenel.game.viewer.app import App

    def brightness(view):
        """Of the ground round each castle."""
        view.cut_to(view.camera.world)
        pixels = np.array(Offscreen(window.ctx, window.size).capture(view.draw_field).convert("L"))
        castles = view.stage.landscape.sites[:2]
        spots = (map(round, view.camera.to_screen((site.x, site.y))) for site in castles)
        return [pixels[y - 20 : y + 20, x - 20 : x + 20].mean() for x, y in spots]

    with App(window, fog, MatchSetup("classic", seed=7)) as app:
        view = app.show_battle(Footage.live(app.setup.start(fog))).view
        user.points(450, 270)
        user.waits(0.5)
        own, other = brightness(view)
        user.clicks("View: all")
        assert f"View: {view.ui.theme.names[1]}" in user.reads()
        assert brightness(view) == [pytest.approx(own, rel=0.05), pytest.approx(0.5 * other, rel=0.25)]
        user.does("key", "u")
        assert set(view.playback.after.figures["team"][-1:].tolist()) == {2}
        user.does("key", "u")
        assert "View: all" in user.reads()
