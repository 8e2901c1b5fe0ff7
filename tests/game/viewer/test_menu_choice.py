"""What the menu and the channel can put on. None of it needs a window."""

from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.game import Outcome, load_rules
from crenel.game.viewer.endless_matches import Channel, Record
from crenel.game.viewer.match_setup import MatchSetup
from crenel.game.viewer.menu_choice import Selection
from crenel.game.viewer.offered_mods import Repertoire


@pytest.mark.parametrize(
    ("scenario", "name", "teams"),
    [("skirmish", "crown", 8), ("skirmish", "four-corners", 4), ("four-kings", "crossing", 2), ("battle", "crown", 2)],
)
def test_a_map_seats_a_team_at_each_castle_that_is_in_play(rules, scenario, name, teams):
    lineup = MatchSetup(scenario, 1, difficulty=["hard"]).on_map(rules, name).seating(rules)
    assert (lineup.map, lineup.difficulty) == (name, ["hard"] * teams)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["scenario", "map", "teams", "general", "difficulty"]), st.integers(-3, 3))))
def test_every_change_leaves_a_match_that_can_be_played(rules, changes):
    selection = Selection(rules, MatchSetup("skirmish", 1))
    for what, steps in changes:
        getattr(selection, f"shift_{what}")(*([-1] if what in ("general", "difficulty") else []), steps)
        assert (selection.complaint, selection.billing.seating(rules)) == ("", selection.lineup)


def test_a_change_that_cannot_be_is_refused_with_the_reason(rules):
    selection = Selection(rules, MatchSetup("battle", 1, units=2))
    selection.shift_teams(1)
    assert (len(selection.lineup.generals), selection.complaint[:19]) == (2, "the number of units")


def test_the_menus_mods_come_between_the_given_mods_and_the_settings():
    given = load_rules(["healers"], ["units.infantry.cost=7"])
    mods = Repertoire(given)
    rules = mods.toggle(mods.toggle(given, "pikemen"), "miser")
    assert [mod.name for mod in rules.reread().mods] == ["healers", "miser", "pikemen"]
    assert rules.units["infantry"].cost == 7
    billing = MatchSetup("siege", 5, "lakeside", ["miser", "fsm"])
    assert billing.salvaged(rules) == billing
    assert billing.salvaged(mods.toggle(rules, "miser")) == MatchSetup("siege", 5, "lakeside")


def run(channel, rules, winners):
    billings = []
    for winner in winners:
        billings.append(billing := channel.billing(rules))
        for _ in range(2):  # as when the result is shown again
            channel.score(SimpleNamespace(seed=billing.seed, generals=billing.generals), Outcome(winner, "castle"))
    return billings


def test_the_channel_draws_what_is_not_named_from_the_seed(rules):
    billings = run(Channel(MatchSetup("", 3)), rules, [1] * 10)
    assert billings == run(Channel(MatchSetup("", 3)), rules, [2] * 10)
    assert {billing.scenario for billing in billings} == set(rules.viewer.channel.scenarios)
    for billing in billings:
        assert len(set(billing.generals)) == len(rules.castle_teams(billing.seating(rules).map))


def test_named_generals_change_sides_and_keep_their_handicap_and_score(rules):
    channel = Channel(MatchSetup("classic", 3, "lakeside", ["fsm", "rusher"], difficulty=["easy", "hard"]))
    billings = run(channel, rules, [1, 2, None])
    assert billings[1] == MatchSetup("classic", 4, "lakeside", ["rusher", "fsm"], difficulty=["hard", "easy"])
    assert channel.table() == [("fsm", Record(2, 1, 0)), ("rusher", Record(0, 1, 2))]
