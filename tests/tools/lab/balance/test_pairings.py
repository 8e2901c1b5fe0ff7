from statistics import fmean

import pytest

from crenel.engine.errors import InputError
from crenel.game import load_rules
from crenel.tools.lab.balance.pairings import pairings_of
from crenel.tools.lab.balance.verification import verify_goals


def verdicts(found):
    return {(check.goal, check.metric): check.verdict for check in found.checks}


def test_a_ban_of_each_unit_covers_one_that_a_mod_adds(goals_of):
    rules = load_rules(["pikemen"])
    (goal,) = goals_of('ban = "units.*"\nexcept = "archer"\ngeneral = "fsm"\nscore = [0.2, 0.5]', rules)
    matchups = [pairing.matchup for pairing in pairings_of(goal, rules, 1)]
    banned = [one.rules.difficulties[one.first.difficulty[0]].banned for one in matchups]
    assert sorted(banned) == [["cavalry"], ["infantry"], ["pikeman"]]
    assert all(one.first.generals == ["fsm", "fsm"] for one in matchups)


def test_a_ban_is_scored_for_the_side_that_has_it(goals_of, base_rules, scripted):
    def odds(rules, spec):
        own = {"no-cavalry": 0.02, "no-archer": 0.35}
        return own.get(spec.difficulty[0]) or 1 - own[spec.difficulty[1]]

    found = verify_goals(base_rules, goals_of('ban = ["cavalry", "archer"]\nscore = [0.2, 0.5]'), 1, scripted(odds))
    assert verdicts(found) == {
        ("classic, ban of archer", "score"): "met",
        ("classic, ban of cavalry", "score"): "failed",
    }
    assert all("difficulties.no-" in check.replay for check in found.checks)


@pytest.mark.parametrize(
    "played", ['ban = "archer"', 'strategies = ["only archer", "fsm"]', "armies = [{archer = 1}, {cavalry = 1}]"]
)
@pytest.mark.parametrize(
    ("odds", "guard"),
    [
        (lambda rules, spec: None, "draw_rate"),
        (lambda rules, spec: 0.5 if spec.seed % 10 == 0 else None, "draw_rate"),
        (lambda rules, spec: 1, "side_share.1.rivals"),
    ],
)
def test_draws_or_an_unfair_seat_do_not_make_an_even_score(goals_of, base_rules, scripted, played, odds, guard):
    found = verify_goals(base_rules, goals_of(f"{played}\nscore = [0.3, 0.7]\nmatches = 20"), 1, scripted(odds))
    assert (found.checks[0].verdict, [check.metric for check in found.having("failed")]) == ("met", [guard])


def test_draws_do_not_lift_the_score_of_a_side_that_never_wins(goals_of, base_rules, scripted):
    runner = scripted(lambda rules, spec: None if spec.seed % 5 < 3 else spec.difficulty[0] != "no-archer")
    found = verify_goals(base_rules, goals_of('ban = "archer"\nscore = [0.2, 0.45]'), 1, runner)
    assert [(check.metric, check.verdict) for check in found.checks] == [("score", "met"), ("score.decided", "failed")]


def test_strategies_by_label_and_with_changes(goals_of, base_rules):
    text = 'strategies = ["only archer", { like = "only cavalry", attack_size = 3 }]\ngeneral = "fsm"\nscore = [0, 1]'
    (pairing,) = pairings_of(*goals_of(text), base_rules, 1)
    one, other = (pairing.matchup.rules.generals[name] for name in pairing.matchup.first.generals)
    assert (one.buy, other.buy) == ({"cavalry": 0, "infantry": 0}, {"archer": 0, "infantry": 0})
    assert other.tactics.least_attack == 3 != one.tactics.least_attack
    assert pairing.matchup.entrants[0] == "only archer"


def test_armies_are_counts_or_else_shares_of_a_budget(goals_of, base_rules):
    text = "armies = [{ infantry = 3, archer = 1 }, { cavalry = 2 }]\nmargin = [0, 1]\n"
    (exact,), (shares,) = (pairings_of(*goals_of(text + more), base_rules, 1) for more in ("", "budget = 4100"))
    assert exact.at(7).first.armies == [{"infantry": 3, "archer": 1}, {"cavalry": 2}]
    armies = [shares.at(seed).first.armies for seed in range(200)]
    gold = [[{unit: n * base_rules.units[unit].cost for unit, n in army.items()} for army in pair] for pair in armies]
    assert [fmean(sum(pair[side].values()) for pair in gold) for side in (0, 1)] == pytest.approx([4100] * 2, rel=0.01)
    assert fmean(pair[0]["infantry"] for pair in gold) == pytest.approx(0.75 * 4100, rel=0.07)


def test_each_pair_of_factions(goals_of, league, scripted):
    rules = league.amended("test", {"factions": {"east": {"extends": "north"}}})
    runner = scripted(
        lambda rules, spec: {"south": 0.1}.get(spec.factions[0], 0.9 if "south" in spec.factions else 0.5)
    )
    found = verify_goals(rules, goals_of('factions = "*"\nscore = [0.35, 0.65]', rules), 1, runner)
    assert {check.goal: check.verdict for check in found.checks} == {
        "classic, north against south": "failed",
        "classic, north against east": "met",
        "classic, south against east": "failed",
    }


def test_how_late_matches_are_decided_leaves_out_draws(goals_of, base_rules, scripted):
    def team(rules, spec, team):
        """Team 1 takes the lead at 70 of 100 seconds, or at 20 in every fourth match."""
        turn = 2 if spec.seed % 4 == 0 else 7
        return {
            "history": {
                "army_value": [1 + (sample >= turn) - (sample < turn) if team == 1 else 1 for sample in range(10)]
            }
        }

    goals = goals_of("decided_at = [0.6, 0.8]\nhalf_time_leader_wins = [0.6, 1]")
    found = verify_goals(base_rules, goals, 1, scripted(lambda rules, spec: None if spec.seed % 4 == 1 else 1, team))
    assert [(check.value, check.verdict) for check in found.checks] == [(0.7, "met"), (pytest.approx(1 / 3), "failed")]
    rare = scripted(lambda rules, spec: 1 if spec.seed in (1, 2) else None, team)
    assert verify_goals(base_rules, [goals[0].capped(40)], 1, rare).checks[0].verdict == "open"
    never = verify_goals(base_rules, [goals[0].capped(40)], 1, scripted(lambda rules, spec: None, team))
    assert [(check.verdict, check.is_measured) for check in never.checks] == [("open", False)] * 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('ban = "cavalr"', "3: goals[0].ban: unknown unit, building or upgrade 'cavalr'; did you mean 'cavalry'?"),
        ('ban = "castle"', "3: goals[0].ban: nobody in classic can buy castle"),
        ('ban = "upgrades.*"', "3: goals[0].ban: nothing that is on offer in classic is left to ban"),
        ('ban = "archer"\ngenerals = ["fsm", "fsm"]', "4: goals[0].generals: is not for a ban; name one general"),
        ('ban = "archer"\nstrategies = ["fsm", "fsm"]', "4: goals[0].strategies: is not for a ban"),
        ('except = "archer"', "3: goals[0].except: is only for a ban"),
        ('strategies = ["only archr", "fsm"]', "3: goals[0].strategies: unknown strategy 'only archr'; did you mean"),
        ('strategies = ["fsm"]', "3: goals[0].strategies: it takes two strategies or more"),
        ('strategies = ["fsm", { buy = { elf = 1 } }]', "3: goals[0].strategies[1].buy: unknown unit, building or"),
        ("armies = [{ archer = 0.5 }, { cavalry = 1 }]", "3: goals[0].armies: a count must be a whole number"),
        ("armies = [{ archer = 0 }, { cavalry = 1 }]", "3: goals[0].armies: an army needs some units"),
        ("armies = [{ archer = 1e9 }, { cavalry = 1 }]", "3: goals[0].armies: 1,000,000,001 starting units are past"),
        ("armies = [{ archer = 1 }, { cavalry = 1 }]\nbudget = 5", "3: goals[0].armies: a budget of 5 gold buys no"),
        ('factions = "*"', '3: goals[0].factions: "*" takes two factions or more, and these rules have 0'),
    ],
)
def test_a_mistake_is_named_with_its_line(goals_of, text, message):
    with pytest.raises(InputError) as error:
        goals_of(f"score = [0, 1]\n{text}")
    assert message in str(error.value)
