import multiprocessing
import os
from dataclasses import replace
from itertools import count, islice

import pytest

from crenel.engine.errors import InputError
from crenel.game import MatchSpec, load_rules
from crenel.tools.lab.run.runner import CrashError, Runner


@pytest.fixture(scope="module")
def rules():
    return load_rules()


def brawl(seed, size=2):
    return MatchSpec("duel", seed, armies=[{"infantry": size}, {"cavalry": size}])


def play(rules, specs, jobs):
    with Runner(jobs, fresh=True).play(rules, specs, len(specs)) as results:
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
def test_bad_input_is_refused_plainly(rules, jobs):
    with pytest.raises(InputError, match=r"^unknown map"):
        play(rules, [brawl(1), replace(brawl(77), map="nowhere")], jobs)
    assert not multiprocessing.active_children()


def dividing(rules, spec):
    return 1 / (spec.seed - 77)


def dying(rules, spec):
    return os._exit(9) if spec.seed == 77 else 1


@pytest.mark.parametrize(
    ("job", "jobs", "cause"),
    [
        (dividing, 1, r"test_runner.py:\d+: ZeroDivisionError"),
        (dividing, 2, r"test_runner.py:\d+: ZeroDivisionError"),
        (dying, 1, "3 workers died in it, the last with exit code 9"),
        (dying, 2, "3 workers died in it, the last with exit code 9"),
    ],
)
def test_a_match_that_crashes_is_reported_in_its_turn_with_its_seed(rules, job, jobs, cause):
    with Runner(jobs).map(job, rules, map(brawl, range(75, 80)), 5) as answers:
        assert len(list(islice(answers, 2))) == 2
        with pytest.raises(CrashError, match=f"seed 77 .scenario duel.*{cause}"):
            next(answers)
    assert not multiprocessing.active_children()


def test_killed_workers_are_replaced(rules):
    specs, hashes = list(map(brawl, range(40))), []
    with Runner(2).play(rules, specs, len(specs)) as results:
        for result in results:
            hashes.append(result.state_hash)
            for worker in multiprocessing.active_children() if result.seed in (0, 20) else ():
                worker.kill()
    assert hashes == [result.state_hash for result in play(rules, specs, jobs=1)]
    assert not multiprocessing.active_children()
