"""A match that shares its process with other threads is the one that it would be alone."""

import sys
from concurrent.futures import ThreadPoolExecutor

import esper
import pytest

from crenel.game import Health, Identity, Match, load_rules

SETUPS = [(scenario, seed) for seed in range(1, 7) for scenario in ("duel", "skirmish", "four-kings")]


@pytest.fixture(autouse=True)
def eager_switching():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


def only_plays(scenario, seed):
    with Match(load_rules(), scenario, seed) as match:
        return match.run(300).state_hash


def uses_esper_between_steps(scenario, seed):
    seen = []
    with Match(load_rules(), scenario, seed) as match:
        start = match.snapshot()
        match.step(20)
        match.restore(start)
        for _ in range(5):
            match.order(match.spawn("archer", team=1, at=(300, 300), count=2), "advance")
            match.step(20)
            units = sorted(esper.get_components(Identity, Health), key=lambda found: found[1][0].id)
            seen.append([health.current for _, (_, health) in units])
            esper.delete_entity(units[-1][0])
        return seen, len(list(esper.get_entities())), match.run(50).state_hash


@pytest.mark.parametrize("play", [only_plays, uses_esper_between_steps])
def test_matches_in_threads_are_those_played_alone(play):
    alone = [play(*setup) for setup in SETUPS]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(play, *zip(*SETUPS, strict=True), timeout=120)) == alone


def test_an_open_match_does_not_hold_up_other_threads_and_stays_current_in_its_own():
    with Match(load_rules(), "duel", armies=[{"archer": 2}, {"cavalry": 1}]), ThreadPoolExecutor(1) as pool:
        assert pool.submit(only_plays, "skirmish", 1).result(timeout=120)
        assert len(esper.get_component(Health)) == 3


def test_a_match_can_be_handed_to_another_thread():
    with ThreadPoolExecutor(1) as pool, pool.submit(Match, load_rules(), "duel", 1).result() as match:
        assert match.run(300).state_hash == only_plays("duel", 1)
