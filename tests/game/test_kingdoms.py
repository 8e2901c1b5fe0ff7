"""Kingdoms does what its page says. Its balance is for `crenel verify`."""

import numpy as np
import pytest

from crenel.game import Match, load_rules

FACTIONS = ["sunhold", "barrow", "wildwood"]


@pytest.fixture(scope="module")
def rules():
    return load_rules(scenarios=["kingdoms"])


def test_nothing_of_it_appears_in_another_scenario_although_it_is_loaded(rules):
    with Match(rules, "skirmish", 3) as match:
        teams = match.run(900).teams
    seen = {name for team in teams for name, count in (team.fielded | team.spent).items() if count}
    assert seen == {"infantry", "archer", "cavalry"}


@pytest.mark.parametrize("general", ["fsm", "fuzzy", "neural", "minimax", "redtail"])
def test_every_brain_gathers_builds_takes_mines_and_reaches_the_next_age(rules, general):
    factions = np.roll(FACTIONS, len(general)).tolist()[:2]
    with Match(rules, "kingdoms", 1, generals=[general, general], factions=factions) as match:
        result = match.run(240 * match.world.tick_rate)
    for team in result.teams:
        own = rules.factions[team.faction]
        assert "iron-age" in team.upgrades
        assert {name for name, spent in team.spent.items() if spent} <= own.goods
        assert team.built
        assert max(team.history["mines"]) > 0


@pytest.mark.parametrize("scenario", ["kingdoms", "kingdoms-2v2", "kingdoms-ffa"])
def test_renown_sends_a_giant_of_the_teams_own_kind_to_an_enemy_castle(rules, scenario):
    rich = rules.amended("test", {"scenarios": {scenario: {"overrides": {"resources": {"renown": {"start": 100}}}}}})
    with Match(rich, scenario, 1) as match:
        match.step(60 * match.world.tick_rate)
        teams, frame = match.run(1).teams, match.frame()
    for team in teams:
        assert team.fielded[rules.given_to(team.faction, "colossus")] == 1
    assert any(team.castle_health < 1 for team in frame.teams)
