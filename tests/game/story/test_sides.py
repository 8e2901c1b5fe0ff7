"""What is told of allies and neutrals, and of a match that a trigger can end."""

from dataclasses import replace
from itertools import count

import pytest

from crenel.game import Match, Outcome, load_rules
from crenel.game.model.frame import Event, EventKind
from crenel.game.story.lead import current_lead, lead_words
from crenel.game.story.match_story import MatchStory
from crenel.game.story.result_text import ending, headline, result_sentences
from crenel.game.story.stakes import Stakes, stakes_of

SPOT = 1500.0, 400.0
OUT = {"alive": False, "castle_health": 0, "army": 0, "army_by_kind": {}}


def archers(number):
    return {"army": number, "army_by_kind": {"archer": number}}


class Telling:
    """Seconds of a match in which nothing happens but what a test sets."""

    def __init__(self, rules, scenario, neutrals=0, **asked):
        with Match(rules, scenario, **asked) as match:
            if neutrals:
                match.spawn("infantry", 0, SPOT, neutrals)
            self.stage, self.first = match.stage, match.frame()
        self.story, self._seconds = MatchStory(self.stage), count()

    def frame(self, teams=None, **changes):
        standings = [replace(own, **(teams or {}).get(team, {})) for team, own in enumerate(self.first.teams, 1)]
        return replace(self.first, teams=standings, **changes)

    def hears(self, seconds, deaths=(), teams=None, kind="archer"):
        texts = []
        for _ in range(seconds):
            now, number = next(self._seconds), self.stage.kinds.index(kind)
            events = [Event(now * 10, EventKind.DIED, team, other, 0, number, *SPOT) for team, other in deaths]
            frame, deaths = self.frame(teams, tick=now * 10, seconds=now, events=events), ()
            texts += [remark.text for remark in self.story.observe(self.stage, frame)]
        return [text.split(" in the ")[0].split(" at ")[0] + "".join(text.partition(", ")[1:]) for text in texts]

    def leader(self, teams):
        lead = current_lead(self.stage, self.frame(teams))
        return lead_words(self.stage, lead), lead.reasons


@pytest.fixture(scope="module")
def rules():
    return load_rules()


@pytest.fixture
def pairs(rules):
    return Telling(rules, "four-kings", alliances=[[1, 3], [2, 4]])


def test_the_lead_is_of_sides_and_not_of_the_strongest_team(pairs):
    teams = {1: archers(60), 3: archers(0), 2: archers(50), 4: archers(50)}
    assert pairs.leader(teams) == ("Red and White lead", ["100 soldiers to 60"])
    assert pairs.leader(teams | {3: archers(40)}) == ("Blue and Yellow are even with Red and White in strength", [])
    assert pairs.leader(teams | {1: OUT | {"gold": 1e6}, 3: archers(40)})[0] == "Red and White lead"


def test_allies_are_never_rivals_in_a_fight(pairs):
    assert pairs.hears(20, [(1, 3)] * 30) == []
    assert pairs.hears(20, [(2, 1)] * 15 + [(2, 3)] * 15 + [(1, 2)]) == [
        "Blue draws first blood",
        "Blue and Yellow rout Red, felling 30 and losing 1.",
    ]
    assert pairs.story.markers[-1].text.startswith("Blue and Yellow clash with Red ")


def test_the_fall_of_one_ally_is_not_the_end(pairs):
    pairs.story.observe(pairs.stage, pairs.first)
    event = Event(10, EventKind.DIED, 1, 2, 0, pairs.stage.kinds.index("castle"), *SPOT)
    (remark,) = pairs.story.observe(pairs.stage, pairs.frame({1: OUT}, tick=10, seconds=1, events=[event]))
    assert remark.text == "Red tears down Blue's castle. Blue is out, but Yellow fights on."
    blue, _, green, _ = pairs.story.history.until(1)["odds"][-1]
    assert blue == green > 0


def test_the_account_is_of_the_winners_and_their_rivals(pairs):
    teams = {1: archers(5) | {"losses": 9}, 3: archers(90) | {"losses": 1}, 2: {"losses": 20}, 4: {"losses": 20}}
    pairs.hears(5, teams=teams)
    outcome = Outcome(3, "castle", (1,))
    assert headline(pairs.stage, outcome) == "Blue and Yellow win"
    assert result_sentences(pairs.stage, pairs.frame(teams, seconds=4), outcome, pairs.story.history)[1:] == [
        "Blue and Yellow were never behind.",
        "They lost 10 soldiers to Red and White's 40.",
    ]


def test_losses_to_neutrals_are_told_only_where_there_are_neutrals(rules):
    camp = Telling(rules, "classic", neutrals=3)
    assert camp.hears(20, [(2, 0)] * 14 + [(0, 2)] * 2) == [
        "Red clashes with neutrals",
        "Red loses 14 to neutrals, felling 2.",
    ]
    assert Telling(rules, "classic").hears(20, [(2, 0)] * 14) == []
    assert camp.hears(1, [(0, 1)], kind="tower") == ["Blue tears down a neutral tower."]


def test_a_team_is_not_credited_with_what_neutrals_felled(rules):
    told = Telling(rules, "classic", neutrals=3).hears(20, [(2, 0)] * 30 + [(2, 1), (1, 2)])
    assert told[1:] == ["The fight"]


def test_a_score_decides_who_leads_and_there_are_no_odds():
    hill = Telling(load_rules(["king-of-the-hill"]), "hill")
    teams = {1: archers(90) | {"resources": {"points": 3}}, 2: {"resources": {"points": 60}}}
    assert hill.leader(teams) == ("Red leads on points", ["60 to 3"])
    assert hill.leader({1: archers(90)}) == ("Blue and Red are even on points", [])
    assert hill.hears(9, teams=teams) == ["Red takes the lead on points: 60 to 3."]
    assert not hill.story.has_odds
    named = Outcome(2, "trigger", trigger="crown")
    first, *_ = result_sentences(hill.stage, hill.frame(teams, seconds=8), named, hill.story.history)
    assert first == "The hill is held after 0:08."
    assert ending(hill.stage, Outcome(2, "trigger", trigger="mute")) == "The trigger 'mute' ended the match"
    told = result_sentences(hill.stage, hill.frame(teams, seconds=8), Outcome(2, "trigger"), hill.story.history)
    assert told[1] == "Red was never behind on points."


def test_where_a_king_decides_only_strength_is_claimed():
    assert Telling(load_rules(["regicide"]), "regicide").leader({1: archers(900)})[0] == "Blue is strongest"


@pytest.mark.parametrize(
    ("rows", "stakes"),
    [
        ([{"when": "a >= 9", "say": "Nine"}], Stakes(False)),
        ([{"when": "9 < 2 * a", "win": True}, {"when": "a <= 0", "lose": True}], Stakes(True, "a")),
        ([{"when": "a <= -9", "win": True}], Stakes(True)),
        ([{"when": "a >= 3", "lose": True}], Stakes(True)),
        ([{"when": "a > b", "win": True}], Stakes(True)),
        ([{"when": "a >= 9 and mines > 0", "win": True}], Stakes(True)),
        ([{"when": "a >= 9", "win": True}, {"when": "b >= 9", "win": True}], Stakes(True)),
        ([{"when": "a >= 9", "win": True, "teams": [1]}], Stakes(True)),
        ([{"win": True}], Stakes(True)),
    ],
)
def test_a_resource_is_a_score_only_if_more_of_it_alone_is_better_for_all(rules, opening, rows, stakes):
    triggers = {f"row{number}": {"every": 1, **row} for number, row in enumerate(rows)}
    mod = {"resources": {"a": {}, "b": {}}, "scenarios": {"skirmish": {"triggers": triggers}}}
    assert stakes_of(replace(opening[0], rules=rules.amended("test", mod))) == stakes
