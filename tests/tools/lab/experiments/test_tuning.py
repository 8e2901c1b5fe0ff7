from crenel.tools.lab.experiments.checks import Check
from crenel.tools.lab.experiments.knobs import Knob
from crenel.tools.lab.experiments.tuning import Candidate, Search

DAMAGE = Knob(("damage",), 58, 10, 90, whole=True)
HEALTH = Knob(("health",), 50, 0, 100, whole=True)
RELOAD = Knob(("reload",), 2, 1, 3, whole=False)


def searched(measure, low, high, knobs=(DAMAGE, HEALTH, RELOAD), trials=60):
    """A search for values at which `measure` is within a range, with no matches and no noise."""

    def screen(change):
        value = measure(**{knob.name: change.get(knob, knob.start) for knob in (DAMAGE, HEALTH, RELOAD)})
        check = Check("", "", "", False, (low, high), value, (value, value), 0)
        return Candidate(change, [check], abs(check.shortfall), check.verdict == "met")

    search = Search(knobs, screen, trials, seed=1)
    search.find()
    return search


def test_goals_that_are_met_take_one_trial():
    search = searched(lambda damage, **_: damage, 50, 60)
    assert [each.change for each in search.tried] == [{}] == [search.best.change]


def test_a_narrow_window_is_found_and_other_keys_are_left_alone():
    assert searched(lambda damage, **_: damage, 28, 30).best.change == {DAMAGE: 30}


def test_of_two_keys_that_would_do_the_one_that_moves_less_is_chosen():
    (change,) = searched(lambda damage, health, **_: health - damage, 12, 500).best.change.items()
    assert change in [(HEALTH, 70), (HEALTH, 71), (HEALTH, 72)]


def test_keys_are_combined_when_none_is_enough_alone():
    change = searched(lambda health, reload, **_: health / reload, 60, 500).best.change
    assert change.keys() == {HEALTH, RELOAD}
    assert 60 <= change[HEALTH] / change[RELOAD] < 64
    assert isinstance(change[HEALTH], int)


def test_goals_out_of_reach_end_with_the_closest():
    search = searched(lambda damage, **_: damage, 200, 300, [DAMAGE], trials=12)
    assert (search.best, search.closest.change, len(search.tried)) == (None, {DAMAGE: 90}, 12)


def test_a_range_with_few_values_is_soon_exhausted():
    assert len(searched(lambda **_: 0, 1, 2, [Knob(("health",), 50, 1, 3, whole=True)]).tried) == 4


def test_a_refused_candidate_gives_way_to_a_bolder_one_even_with_no_trials_left():
    search = searched(lambda damage, **_: damage, 10, 37, [DAMAGE], trials=3)
    assert search.best.change == {DAMAGE: 37}
    assert search.refuse(search.best)
    assert search.best.change == {DAMAGE: 33}
