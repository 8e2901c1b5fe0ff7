import multiprocessing
from dataclasses import replace
from itertools import count

import pytest

from crenel.engine.errors import InputError
from crenel.game import MatchSpec, load_rules
from crenel.tools.lab.runner import Runner


@pytest.fixture(scope="module")
def rules():
    return load_rules()


def brawl(seed, size=2):
    return MatchSpec("duel", seed, armies=[{"infantry": size}, {"cavalry": size}])


def play(rules, specs, jobs):
    with Runner(jobs).play(rules, specs, len(specs)) as results:
        return [replace(result, cpu_seconds=0) for result in results]


@pytest.mark.parametrize("start_method", [None, "spawn"], ids=["as usual", "as on Windows and macOS"])
def test_results_are_the_same_and_in_order_for_any_jobs(rules, start_method):
    specs = [brawl(0, size=100), *map(brawl, range(1, 8))]  # the first ends last
    alone = play(rules, specs, jobs=1)
    usual = multiprocessing.get_start_method()
    multiprocessing.set_start_method(start_method, force=True)
    try:
        assert play(rules, specs, jobs=2) == alone
    finally:
        multiprocessing.set_start_method(usual, force=True)
    assert [result.seed for result in alone] == list(range(8))


def test_specs_are_read_as_needed_and_leaving_early_ends_the_workers(rules):
    with Runner(2).play(rules, map(brawl, count()), 10**9) as results:
        assert [next(results).seed for _ in range(80)] == list(range(80))
        assert len(multiprocessing.active_children()) == 2
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_match_that_fails_is_named(rules, jobs):
    with pytest.raises(InputError, match="unknown map") as caught:
        play(rules, [brawl(1), replace(brawl(77), map="nowhere")], jobs)
    assert "seed=77" in caught.value.__notes__[0]
    assert not multiprocessing.active_children()


def test_a_killed_worker_is_reported(rules):
    with pytest.raises(InputError, match="was killed"), Runner(2).play(rules, map(brawl, count()), 10**9) as results:
        multiprocessing.active_children()[0].kill()
        list(results)
    assert not multiprocessing.active_children()
