"""What the menu and the channel can put on. None of it needs a window."""

from dataclasses import replace
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.game import Outcome, load_rules
from crenel.game.viewer.state.endless_matches import Channel, ChannelScore
from crenel.game.viewer.state.match_setup import MatchSetup
from crenel.game.viewer.state.menu_choice import MenuChoice, OfferedMods

OF_A_TEAM = "general", "difficulty", "faction", "allies"


@pytest.fixture(scope="module")
def with_factions(rules):
    return rules.amended("test", {"factions": {"north": {"units": ["archer"]}, "south": {"units": ["cavalry"]}}})


@pytest.mark.parametrize(
    ("scenario", "name", "teams"),
    [("skirmish", "crown", 8), ("skirmish", "four-corners", 4), ("four-kings", "crossing", 2), ("battle", "crown", 2)],
)
def test_a_map_seats_a_team_at_each_castle_that_is_in_play(rules, scenario, name, teams):
    lineup = MatchSetup(scenario, 1, difficulty=["hard"]).on_map(rules, name).lineup(rules)
    assert (lineup.map, lineup.difficulty) == (name, ["hard"] * teams)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["scenario", "map", "teams", *OF_A_TEAM]), st.integers(-3, 3))))
def test_every_change_leaves_a_match_that_can_be_played(with_factions, changes):
    choice = MenuChoice(with_factions, MatchSetup("four-kings", 1, factions=["north"], alliances=[[1, 2, 4]]))
    for what, steps in changes:
        getattr(choice, f"shift_{what}")(*([1] if what in OF_A_TEAM else []), steps)
        assert (choice.error_text, choice.setup.lineup(choice.rules)) == ("", choice.lineup)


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
        own = rules.only_for(setup.scenario)
        assert len(set(setup.generals)) == len(own.castle_teams(setup.lineup(own).map))
        assert bool(setup.factions) == bool(own.scenarios[setup.scenario].factions)


def test_a_seed_draws_among_the_scenarios_own_maps_and_all_factions(with_factions):
    scenario = {"other_maps": ["lakeside", "crown"], "factions": ["north"]}
    rules = with_factions.amended("test", {"scenarios": {"classic": scenario}})
    setups = [MatchSetup("classic", 1).varied(rules, Random(seed)) for seed in range(20)]
    assert {setup.map for setup in setups} == {rules.scenarios["classic"].map, "lakeside"}  # the crown seats eight
    assert {tuple(setup.factions) for setup in setups} == {("north", "south"), ("south", "north")}
    named = MatchSetup("classic", 1, "greenwood", factions=["north"])
    assert named.varied(rules, Random(1)) == named


def test_characters_are_drawn_from_the_generals_with_a_portrait(rules):
    setup = MatchSetup("classic", 1)
    assert setup.with_characters(rules, Random(1)) == setup
    rules = rules.amended("test", {"generals": {name: {"extends": "fsm", "portrait": "mine"} for name in ("a", "b")}})
    assert {tuple(setup.with_characters(rules, Random(seed)).generals) for seed in range(9)} == {("a", "b"), ("b", "a")}


def test_a_shipped_mod_comes_with_its_scenario_and_goes_with_it():
    rules = load_rules(["healers"], ["units.infantry.cost=7"], scenarios=["hill"])
    choice, mods = MenuChoice(rules, MatchSetup("hill", 1)), []
    assert OfferedMods(rules).given == ["healers"]
    for name in ("regicide", "classic", "hill"):
        assert name in choice.scenarios
        choice.choose_scenario(name)
        mods.append(choice.rules.mod_names)
        assert (choice.error_text, choice.rules.units["infantry"].cost) == ("", 7)
    assert mods == [["regicide", "healers"], ["healers"], ["king-of-the-hill", "healers"]]


def test_a_shipped_mod_stays_if_a_setting_needs_it():
    rules = load_rules(settings=["scenarios.hill.description=Mine"], scenarios=["hill"])
    assert rules.only_for("classic").mod_names == ["king-of-the-hill"]


def test_named_generals_change_sides_and_keep_their_handicap_and_score(rules):
    channel = Channel(MatchSetup("classic", 3, "lakeside", ["fsm", "rusher"], difficulty=["easy", "hard"]))
    setups = run(channel, rules, [1, 2, None])
    assert setups[1] == MatchSetup("classic", 4, "lakeside", ["rusher", "fsm"], difficulty=["hard", "easy"])
    assert channel.table() == [("fsm", ChannelScore(2, 1, 0)), ("rusher", ChannelScore(0, 1, 2))]


def test_a_team_joins_each_other_side_in_turn_but_leaves_an_enemy(rules):
    choice, seen = MenuChoice(rules, MatchSetup("four-kings", 1, alliances=[[2, 4]])), []
    for _ in range(3):
        choice.shift_allies(0, 1)
        seen.append(choice.lineup.alliances)
    assert seen == [[[1, 2, 4]], [[1, 3], [2, 4]], [[2, 4]]]
    choice.shift_allies(0, 1)
    choice.shift_allies(2, 1)
    assert (choice.lineup.alliances, choice.error_text) == ([[1, 2, 4]], "")


def test_a_faction_goes_with_its_mod_and_the_rest_stays(rules):
    setup = MatchSetup("four-kings", 1, generals=["turtle"] * 4, alliances=[[1, 2]])
    assert replace(setup, factions=["north"]).adapted_to(rules) == setup


def test_endless_matches_keep_allies_together_with_their_factions_and_credit_both(with_factions):
    generals, factions = ["fsm", "rusher", "turtle", "fuzzy"], ["north", None, "south", None]
    first = MatchSetup("four-kings", 1, generals=generals, factions=factions, alliances=[[1, 2], [3, 4]])
    channel = Channel(MenuChoice(with_factions, first).channel_setup)
    channel.score(SimpleNamespace(seed=1, generals=generals), Outcome(2, "castle", (1,)))
    assert [channel.record(name).wins for name in generals] == [1, 1, 0, 0]
    second = channel.next_setup(with_factions)
    assert (second.generals, second.factions) == (generals[2:] + generals[:2], factions[2:] + factions[:2])
    assert second.alliances == first.alliances
