import numpy as np
import pytest

from crenel.engine.errors import InputError
from crenel.tools.lab.balance.checks import play_up_to
from crenel.tools.lab.balance.equilibrium_sample import EquilibriumSample
from crenel.tools.lab.balance.verification import verify_goals
from crenel.tools.lab.metagame.equilibrium import smooth_equilibrium

FACTIONS = ["north", "south", "east"]
UNITS = ["infantry", "cavalry", "archer"]  # each beats the next
EACH_FACTION = 'factions = "*"\nequilibrium_share."*" = [0.1, 0.6]\nmatches = 40'


@pytest.fixture(scope="module")
def three(base_rules):
    return base_rules.amended("test", {"factions": {name: {"units": UNITS} for name in FACTIONS}})


def table(north_south, south_east, east_north):
    return np.array(
        [[0.5, north_south, 1 - east_north], [1 - north_south, 0.5, south_east], [east_north, 1 - south_east, 0.5]]
    )


def between_factions(scores):
    return lambda rules, spec: scores[tuple(map(FACTIONS.index, spec.factions))]


def unit_of(rules, spec, team):
    """An army's one unit, or the first that a general may buy."""
    if spec.armies:
        return next(iter(spec.armies[team - 1]))
    return next(unit for unit in UNITS if rules.generals[spec.generals[team - 1]].buy.get(unit, 1))


def fielded(rules, spec, team):
    return {"fielded": {unit_of(rules, spec, team): 5}}


def counters(rules, spec):
    one, other = (UNITS.index(unit_of(rules, spec, team)) for team in (1, 2))
    return [0.5, 0.9, 0.1][other - one]


def verdicts(found):
    return {check.metric.removeprefix("equilibrium_share."): check.verdict for check in found.checks}


@pytest.mark.parametrize("scores", [table(0.5, 0.5, 0.5), table(0.8, 0.8, 0.8)])
def test_factions_that_are_even_or_counter_each_other_share_the_equilibrium(goals_of, three, scripted, scores):
    found = verify_goals(three, goals_of(EACH_FACTION, three), 1, scripted(between_factions(scores)))
    assert verdicts(found) == dict.fromkeys(FACTIONS, "met")
    assert found.matches <= 3 * 800


def test_a_faction_that_beats_the_others_takes_it_over(goals_of, three, scripted):
    runner = scripted(between_factions(table(0.75, 0.5, 0.25)))
    (north, *_) = verify_goals(three, goals_of(EACH_FACTION, three), 1, runner, until_failure=True).checks
    assert (north.verdict, north.value > 0.8, "--factions" in north.replay) == ("failed", True, True)


@pytest.mark.parametrize("scores", [table(0.5, 0.5, 0.5), table(0.9, 0.6, 0.7), table(0.6, 0.5, 0.4)])
def test_the_intervals_hold_the_true_shares(goals_of, three, scripted, scores):
    (goal,), truth, held = goals_of(EACH_FACTION, three), smooth_equilibrium(scores, 0.05, np.ones(3)), []
    for seed in range(8):
        sample = EquilibriumSample(goal, three, 1, {})
        play_up_to([sample], 40, 0.05, scripted(between_factions(scores), seed=seed))
        ends = np.array([check.interval for check in sample.checks(0.05)[:3]])
        held += list((ends[:, 0] <= truth) & (truth <= ends[:, 1]))
    assert np.mean(held) > 0.85


@pytest.mark.parametrize(("odds", "guard"), [(None, "draw_rate"), (1, "side.rivals")])
def test_draws_or_an_unfair_seat_do_not_make_factions_even(goals_of, three, scripted, odds, guard):
    found = verify_goals(three, goals_of(EACH_FACTION, three), 1, scripted(lambda *_: odds), until_failure=True)
    assert [check.metric for check in found.having("failed")] == [guard]


def test_armies_that_counter_each_other_give_each_unit_a_third(goals_of, base_rules, scripted):
    armies = ", ".join(f"{{ {unit} = 5 }}" for unit in UNITS)
    goals = goals_of(f'armies = [{armies}]\nequilibrium_share."units.*" = [0.2, 0.5]\nunlike_strategies = [3, 9]')
    found = verify_goals(base_rules, goals, 1, scripted(counters, fielded))
    assert verdicts(found) == dict.fromkeys([*UNITS, "unlike_strategies"], "met")


def test_strategies_that_play_alike_count_once(goals_of, base_rules, scripted):
    text = 'strategies = ["champion", "late attack", "only infantry", "only cavalry"]\nunlike_strategies = [2, 9]\n'
    goals = goals_of(text + "equilibrium_share = { infantry = [0, 0.6], 'only cavalry' = [0.1, 1] }")
    found = verify_goals(base_rules, goals, 1, scripted(counters, fielded))
    assert verdicts(found) == {"infantry": "failed", "only cavalry": "failed", "unlike_strategies": "failed"}
    assert found.checks[-1].value == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('strategies = "*"\nequilibrium_share.archr = [0, 1]', "3: goals[0].equilibrium_share: unknown strategy, fac"),
        ('strategies = ["fsm", "fuzzy"]\nequilibrium_share."factions.*" = [0, 1]', "no rival has a faction"),
        ('strategies = ["fsm", "fuzzy"]\nunlike_strategies = [3, 9]', "there are only 2 rivals"),
        ('ban = "archer"\nunlike_strategies = [3, 9]', "3: goals[0].unlike_strategies: is not for a ban"),
        ('strategies = "*"\ntolerance = 0.1\nscore = [0, 1]', "3: goals[0].tolerance: is only for `equilibrium_share`"),
    ],
)
def test_a_mistake_is_named_with_its_line(goals_of, text, message):
    with pytest.raises(InputError) as error:
        goals_of(text)
    assert message in str(error.value)
