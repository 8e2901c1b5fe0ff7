"""What the menu and the channel can put on. None of it needs a window."""

from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.game import Outcome, load_rules
from crenel.game.viewer.state.endless_matches import Channel, ChannelScore
from crenel.game.viewer.state.match_setup import MatchSetup
from crenel.game.viewer.state.menu_choice import MenuChoice, OfferedMods


@pytest.mark.parametrize(
    ("scenario", "name", "teams"),
    [("skirmish", "crown", 8), ("skirmish", "four-corners", 4), ("four-kings", "crossing", 2), ("battle", "crown", 2)],
)
def test_a_map_seats_a_team_at_each_castle_that_is_in_play(rules, scenario, name, teams):
    lineup = MatchSetup(scenario, 1, difficulty=["hard"]).on_map(rules, name).lineup(rules)
    assert (lineup.map, lineup.difficulty) == (name, ["hard"] * teams)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["scenario", "map", "teams", "general", "difficulty"]), st.integers(-3, 3))))
def test_every_change_leaves_a_match_that_can_be_played(rules, changes):
    choice = MenuChoice(rules, MatchSetup("skirmish", 1))
    for what, steps in changes:
        getattr(choice, f"shift_{what}")(*([-1] if what in ("general", "difficulty") else []), steps)
        assert (choice.error_text, choice.setup.lineup(rules)) == ("", choice.lineup)


def test_a_change_that_cannot_be_is_refused_with_the_reason(rules):
    choice = MenuChoice(rules, MatchSetup("battle", 1, units=2))
    choice.shift_teams(1)
    assert (len(choice.lineup.generals), choice.error_text[:19]) == (2, "the number of units")


def test_the_menus_mods_come_between_the_given_mods_and_the_settings():
    given = load_rules(["healers"], ["units.infantry.cost=7"])
    mods = OfferedMods(given)
    rules = mods.toggle(mods.toggle(given, "pikemen"), "miser")
    assert [mod.name for mod in rules.reread().mods] == ["healers", "miser", "pikemen"]
    assert rules.units["infantry"].cost == 7
    setup = MatchSetup("siege", 5, "lakeside", ["miser", "fsm"])
    assert setup.adapted_to(rules) == setup
    assert setup.adapted_to(mods.toggle(rules, "miser")) == MatchSetup("siege", 5, "lakeside")


def run(channel, rules, winners):
    setups = []
    for winner in winners:
        setups.append(setup := channel.next_setup(rules))
        for _ in range(2):  # as when the result is shown again
            channel.score(SimpleNamespace(seed=setup.seed, generals=setup.generals), Outcome(winner, "castle"))
    return setups


def test_the_channel_draws_what_is_not_named_from_the_seed(rules):
    setups = run(Channel(MatchSetup("", 3)), rules, [1] * 10)
    assert setups == run(Channel(MatchSetup("", 3)), rules, [2] * 10)
    assert {setup.scenario for setup in setups} == set(rules.viewer.channel.scenarios)
    for setup in setups:
        assert len(set(setup.generals)) == len(rules.castle_teams(setup.lineup(rules).map))


def test_named_generals_change_sides_and_keep_their_handicap_and_score(rules):
    channel = Channel(MatchSetup("classic", 3, "lakeside", ["fsm", "rusher"], difficulty=["easy", "hard"]))
    setups = run(channel, rules, [1, 2, None])
    assert setups[1] == MatchSetup("classic", 4, "lakeside", ["rusher", "fsm"], difficulty=["hard", "easy"])
    assert channel.table() == [("fsm", ChannelScore(2, 1, 0)), ("rusher", ChannelScore(0, 1, 2))]
