"""The economy on the teams' cards, what a general saves for, and a producer's queue, in the real window."""

from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest

from crenel.engine.render import Box, RenderTarget
from crenel.game import Match, load_rules
from crenel.game.model.frame import UNLISTED, Job
from crenel.game.replay import Footage
from crenel.game.systems.purchases import purchase
from crenel.game.viewer.state.match_setup import MatchSetup

ELLIPSIS = "\N{HORIZONTAL ELLIPSIS}"
BRAINS = ["fsm", "fuzzy", "neural", "utility", "minimax"]
UPGRADES = [f"tempered_steel_{number}" for number in range(9)]


def economy(resources):
    names = ["stone", *(f"{'very_' * number}rare_metal" for number in range(resources - 1))]
    castle = {"housing": 9, "income": {"gold": 90} | {name: 0.25 * 5**n for n, name in enumerate(names[:9])}}
    return {
        "rules": {"starting_gold": 5000},
        "resources": {"glory": {"start": 7}} | {name: {"start": 77 * 4**n} for n, name in enumerate(names)},
        "units": {
            "archer": {"build_seconds": 10, "upkeep": 40},
            "titan": {"extends": "infantry", "cost": dict.fromkeys(names, 1e8)},
        },
        "buildings": {"castle": castle},
        "upgrades": {name: {"cost": 1, "seconds": 1 + 99 * (n % 2)} for n, name in enumerate(UPGRADES)},
        "generals": {"default": {"buy": dict.fromkeys(UPGRADES, 0)}},
    }


@pytest.fixture(scope="module")
def app(window):
    from crenel.game.viewer.app import App

    with App(window, load_rules(), MatchSetup("classic", seed=7)) as app:
        yield app


def watch(app, footage, at):
    app.show_battle(footage)
    view = app.window.current_view.view
    view.seek(at)
    view.playback.paused = True
    view.insight.show_general(1)
    return view


def busy(app, teams=2, resources=1, fog=False):
    rules = app.rules.amended("economy", economy(resources)).amended("fog", {"rules": {"fog": fog}})
    match = Match(rules, "four-kings", 1, map="crown", generals=(BRAINS * 2)[:teams])
    for team in range(1, teams + 1):
        match.buy("archer", team, 2)
        match.buy("cavalry", team, 3)
        for name in UPGRADES:
            purchase(match.world, team, name)
    return watch(app, Footage.live(match), at=4)


def written(view, size, monkeypatch):
    """Each text of the panels, with the box that its letters take."""
    from crenel.game.viewer.panels.hud import paint_hud

    found = []

    def note(text, at, font, color, align="left", room=None):
        width = font.width(text := text if room is None else font.fit(text, room))
        left = at[0] - width * {"left": 0, "center": 0.5, "right": 1}[align]
        found.append((text, Box(left, at[1] - font.size * 0.4, width, font.size * 0.8)))

    with monkeypatch.context() as patch:
        patch.setattr(view.ui, "text", note)
        view.ui.forget()
        view.ui.start_frame(RenderTarget(size))
        paint_hud(view)
    view.ui.forget(hotspots=False)
    return [(text, box) for text, box in found if text]


@pytest.mark.parametrize(("teams", "resources"), [(2, 12), (3, 2), (4, 5), (6, 3), (8, 1), (8, 12)])
def test_nothing_overlaps_and_no_number_is_cut(app, monkeypatch, teams, resources):
    view = busy(app, teams, resources)
    for size in [(900, 540), (1024, 640), (1280, 720), (1920, 1080), (3840, 2160)]:
        texts, layout = written(view, size, monkeypatch), view.ui.layout
        cards = [(text, box) for text, box in texts if layout.cards.bottom < box.top < layout.left.top]
        assert [text for text, _ in cards].count("7/9") == teams
        assert not [(one, other) for one, other in combinations(cards, 2) if one[1].overlaps(other[1])]
        assert not [text for text, _ in cards if text.endswith(ELLIPSIS) and not text[0].isalpha()]
        boxes = [spot.box for spot in view.ui.hotspots]
        assert all(box.within(view.ui.area) == pytest.approx(box) for box in boxes)
        overlapping = [(under, over) for under, over in combinations(boxes, 2) if under.overlaps(over.grown(-0.01))]
        assert not [(under, over) for under, over in overlapping if over.within(under) != pytest.approx(over)]
        assert all(box.bottom <= layout.right.bottom + 0.01 for box in boxes if box.overlaps(layout.right))


def test_an_army_of_many_kinds_has_its_own_line_and_the_scores_stay_under_the_clock(app, monkeypatch):
    kinds = {f"kind{number}": {"extends": "archer", "cost": 1e6} for number in range(8)}
    mod = economy(1) | {"units": kinds | {"serf": {"extends": "archer", "cost": 1e6, "repair": 1}}}
    army = dict(zip(kinds, range(11, 19), strict=True)) | {"serf": 19}
    view = watch(app, Footage.live(Match(app.rules.amended("many", mod), "classic", armies=[army] * 2)), at=0.1)
    texts, layout = written(view, (1280, 720), monkeypatch), view.ui.layout
    cards = [(text, box) for text, box in texts if box.top < layout.left.top]
    words = [text for text, _ in cards]
    assert [words.count(text) for text in ("116 soldiers", *map(str, army.values()))] == [2] * 10
    assert "Glory" in words
    assert not [(one, other) for one, other in combinations(cards, 2) if one[1].overlaps(other[1])]


def test_an_upgrade_with_an_icon_shows_no_initials(app, monkeypatch):
    def initials(**icon):
        rules = app.rules.amended("lore", {"upgrades": {"old-lore": {"cost": 1, "seconds": 99, **icon}}})
        match = Match(rules.amended("gold", {"rules": {"starting_gold": 1}}), "classic")
        purchase(match.world, 1, "old-lore")
        return "Ol" in dict(written(watch(app, Footage.live(match), at=0.1), (1280, 720), monkeypatch))

    assert (initials(), initials(icon="mine")) == (True, False)


def test_the_pointer_brings_up_names_and_no_resource_shows_twice(app, user, monkeypatch):
    view = busy(app)
    texts = [text for text, _ in written(view, (1280, 720), monkeypatch)]
    assert (texts.count("Stone"), texts.count("Glory"), texts.count("+0.25")) == (2, 1, 2)
    spots = [spot for spot in (user.reads() and view.ui.hotspots) if hasattr(spot.press, "title")]
    tips = {spot.press.title: spot for spot in reversed(spots)}
    assert tips["Archer"].press.lines == ["40% done; 1 waiting"]
    assert "Tempered steel 8 is researched" in tips
    assert "Tempered steel 7 is researched" not in tips
    assert "78 in hand, rising by 0.25 a second" not in user.reads()
    user.points(*tips["Stone"].box.center)
    assert "78 in hand, rising by 0.25 a second" in user.reads()
    user.points(450, 300)


def test_full_housing_and_a_loss_of_gold_are_marked_only_when_true(app, monkeypatch):
    view = busy(app)
    for seconds, marks in ((4, set()), (21.5, {"full", "loss"})):
        view.seek(seconds)
        texts = [text for text, _ in written(view, (1280, 720), monkeypatch)]
        losses = ["loss" for text in texts if text.startswith("\N{MINUS SIGN}") and text.endswith("/s")]
        assert {"full", "loss"} & {*texts, *losses} == marks


def test_a_producers_card_has_its_queue_and_is_called_idle_only_if_it_is(app, user):
    from crenel.game.viewer.panels.work_row import queue_rows

    view = busy(app)
    figures = view.readout.figures
    (castle,) = figures[(figures["kind"] == view.stage.kinds.index("castle")) & (figures["team"] == 1)]
    view.insight.picked = int(castle["id"])
    assert "Archer, 40% done" in user.reads()
    assert queue_rows(view, castle)[1] == (
        "Queue",
        "1 \N{MULTIPLICATION SIGN} archer and 3 \N{MULTIPLICATION SIGN} cavalry",
    )
    for jobs, rows in (([], [("Makes", "Nothing")]), ([Job("archer", 0.5, UNLISTED, 9)], []), (None, [])):
        view.readout = replace(view.readout, teams=[replace(team, jobs=jobs) for team in view.readout.teams])
        assert queue_rows(view, castle) == rows


@pytest.mark.parametrize("general", BRAINS)
def test_in_a_plain_match_only_the_mind_panel_tells_of_buying(app, monkeypatch, general):
    view = watch(app, Footage.live(Match(app.rules, "classic", 7, generals=[general, "fsm"])), at=31)
    standing, texts = view.readout.teams[0], [text for text, _ in written(view, (1280, 720), monkeypatch)]
    assert {f"Saving for {standing.saving_for}", f"{int(standing.gold)} of 200 gold"} <= {*texts}
    assert standing.why[1:] in " ".join(texts)
    assert view.ui.layout.left.top - view.ui.layout.cards.bottom == 8


def test_a_replay_of_format_1_claims_nothing_of_buying(app, monkeypatch):
    view = watch(app, Footage.open(Path(__file__).parents[1] / "replay" / "version-1.crenel"), at=1)
    texts = [text for text, _ in written(view, (1280, 720), monkeypatch)]
    assert "WHAT IT WANTS" in texts
    assert not [text for text in texts if text.startswith(("Saving", "Next", "Buying"))]


def test_in_a_teams_view_no_panel_changes_with_a_rivals_secrets(app, monkeypatch):
    def texts(**secrets):
        view.seek(4)
        view.readout = replace(view.readout, teams=[view.readout.teams[0], replace(view.readout.teams[1], **secrets)])
        return written(view, (1280, 720), monkeypatch)

    view = busy(app, fog=True)
    secrets = {"gold": 1, "upkeep": 999, "army": 500, "army_by_kind": {"titan": 500}, "castle_health": 0.1}
    secrets |= {"state": "plotting", "upgrades": [], "jobs": [], "population": 3, "saving_for": "titan"}
    assert texts() != texts(**secrets)
    assert [text for text, _ in texts() if text.startswith("Red has")]
    view.show_team_view(1)
    for mind in (1, 2):
        view.insight.show_general(mind)
        assert texts() == texts(**secrets)
    shown = [text for text, _ in texts()]
    assert (shown.count("7/9"), shown.count("In the fog")) == (1, 1)
    assert not [text for text in shown if text.startswith("Red has")]
    graphs = [text for text, box in texts() if view.ui.layout.left.holds(box.center) and text.isdigit()]
    assert graphs == ["6", "90"]
    figures = view.readout.figures
    for team, rows in ((1, {"Owner", "Plan", "Makes"}), (2, {"Owner"})):
        (castle,) = figures["id"][(figures["kind"] == view.stage.kinds.index("castle")) & (figures["team"] == team)]
        view.insight.picked = int(castle)
        assert {text for text, _ in texts()} & {"Owner", "Plan", "Makes"} == rows
