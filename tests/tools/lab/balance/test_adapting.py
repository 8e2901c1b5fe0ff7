import pytest

from crenel.tools.cli.adaptation_findings import adapted_text
from crenel.tools.lab.balance import change_search
from crenel.tools.lab.balance.adapting import adapt_generals
from crenel.tools.lab.balance.goal_file import read_goals
from crenel.tools.lab.balance.tuning import tune_goals
from crenel.tools.lab.metagame import adaptation, best_response

BAN = 'ban = "cavalry"\ngeneral = "fsm"\nscore = [0.25, 0.75]\nmatches = 20\n'


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    """Each variant of a general takes a new rulebook, which is what these tests spend their time on."""
    monkeypatch.setattr(best_response, "_GENERATIONS", 0)
    monkeypatch.setattr(adaptation, "_MATCHES", 12)
    monkeypatch.setattr(change_search, "_FINEST", 0.4)
    monkeypatch.setattr(change_search, "_REFINING_TRIALS", 0)


def strength(rules, spec, team):
    """Cavalry with over 20 health is far the best buy, but only a general that favors it gets much of it."""
    is_banned = spec.difficulty and spec.difficulty[team] == "no-cavalry"
    is_favored = rules.generals[spec.generals[team]].buy.get("cavalry", 1) > 1
    return 50 if is_favored and not is_banned and rules.units["cavalry"].health > 20 else 1


def odds(rules, spec):
    return strength(rules, spec, 0) / (strength(rules, spec, 0) + strength(rules, spec, 1))


@pytest.mark.parametrize("adapts", [False, True])
def test_a_change_has_to_hold_once_the_general_has_adapted(tmp_path, base_rules, scripted, adapts):
    text = f'vary."units.cavalry.health" = [10, 40]\n[[goals]]\n{BAN}' + "adapt = false" * (not adapts)
    (path := tmp_path / "goals.toml").write_text(text)
    found = tune_goals(base_rules, read_goals(path, base_rules), 1, 10, (scripted(odds), scripted(odds)))
    assert (found.confirmed, list(found.change.values())) == (True, [20] * adapts)
    if adapts:
        ((change, refusal),) = found.refused
        assert (change, [check.is_adapted for check in refusal.having("failed")]) == ({}, [True])
        assert adapted_text(refusal) == "The generals adapted to [fsm: cavalry x10]."
        assert "found no better" in adapted_text(found.verification)


def test_what_a_strategy_states_does_not_adapt(goals_of, base_rules, scripted):
    goals = goals_of('strategies = [{ buy = { cavalry = 0.5, archer = 1 } }, "late attack"]\nscore = [0, 1]')
    stated, free = (one.found for one in adapt_generals(base_rules, goals, 1, scripted(odds)))
    assert stated.after.buy["cavalry"] == 0.5
    assert (free.after.buy["cavalry"], free.after.attack_size) == (10, free.before.attack_size)
    assert free.old.score < 0.7 < free.new.score


@pytest.mark.parametrize(
    "played", ['duel = ["archer", "infantry"]', 'generals = ["fsm", "rusher"]', 'scenario = "duel"\nunits = 4']
)
def test_nothing_is_played_for_fights_or_a_comparison_of_generals(goals_of, base_rules, scripted, played):
    runner = scripted(odds)
    assert adapt_generals(base_rules, goals_of(f"{played}\nwin_rate = [0, 1]"), 1, runner) == [] == runner.specs
