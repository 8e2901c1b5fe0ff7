from dataclasses import replace

import pytest

from crenel.game import Match, load_rules
from crenel.game.frame import Decision, Event, Happening
from crenel.tools.cli.commentary import Commentator


@pytest.fixture
def hear():
    with Match(load_rules(), "classic", generals=["fsm", "rusher"]) as match:
        stage, opening = match.stage, match.frame()
    commentator = Commentator(stage)
    assert len(list(commentator.remarks(opening))) == 2  # each team's totals

    def remarks(seconds, events=(), decisions=()):
        events = [Event(0, what, team, other, 1, stage.kinds.index(kind)) for what, kind, team, other in events]
        frame = replace(opening, seconds=seconds, events=events, decisions=decisions)
        return [remark.text for remark in commentator.remarks(frame) if "its castle at" not in remark.text]

    return remarks


def test_a_mine_is_news_only_when_it_goes_to_another_team(hear):
    changes = [(1, 0), (0, 1), (1, 0), (0, 1), (2, 0)]
    assert hear(1, [(Happening.CAPTURED, "mine", team, other) for team, other in changes]) == [
        "fsm takes a mine.",
        "rusher takes a mine from fsm.",
    ]


def test_of_all_deaths_the_first_and_those_of_buildings_are_told(hear):
    assert hear(1, [(Happening.DIED, kind, 2, 1) for kind in ("archer", "cavalry", "castle")]) == [
        "First blood: rusher loses its first archer.",
        "rusher loses a castle to fsm.",
    ]


def test_a_decision_is_not_told_again_at_once(hear):
    decisions = [Decision(0, 1, "build_army", "take_mine", "raid", "")]
    told = ["fsm has a new plan: take mine (raid)."]
    assert [hear(seconds, decisions=decisions) for seconds in (0, 10, 200)] == [told, [], told]
