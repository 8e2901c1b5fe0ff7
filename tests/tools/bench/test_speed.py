import math
from inspect import signature

import numpy as np
import pytest

from crenel.engine.errors import InputError
from crenel.game import load_rules
from crenel.tools.bench.speed import matches, peers, timing
from crenel.tools.bench.speed.figures import Measurement
from crenel.tools.bench.speed.path_queries import generate_query_sets, read_query_sets
from crenel.tools.bench.speed.searches import against_pathfinders, measure_path
from crenel.tools.bench.speed.suite import PARTS, read_plan, report


@pytest.fixture(scope="module")
def rules():
    return load_rules()


@pytest.fixture(scope="module")
def plan():
    return read_plan(quick=True)


@pytest.fixture(scope="module")
def setup(rules):
    return timing.BenchSetup(rules, seed=1, ticks=10, repeats=1)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "bend.map").write_text("type octile\nheight 2\nwidth 2\nmap\n..\n@.\n")
    rows = ["0 0 1 1 2", "0 0 1 0 1", "0 1 1 1 1", "0 0 0 0 0"]  # the last two start in a wall, and go nowhere
    (tmp_path / "bend.map.scen").write_text("version 1\n" + "".join(f"0 bend.map 2 2 {row}\n" for row in rows))
    return tmp_path


def by_name(figures):
    return {figure.name: figure for figure in figures}


@pytest.mark.parametrize(
    ("target", "met"),
    [({"at_least": 2}, True), ({"at_least": 3}, False), ({"at_most": 2}, True), ({"at_most": 1}, False), ({}, None)],
)
def test_the_median_is_held_to_the_target(target, met):
    assert Measurement("speed", [9, 1, 2], **target).met is met


def test_a_quoted_figure_has_no_median():
    quoted = Measurement("rival", [1, 2], is_quoted=True)
    assert quoted.row(judged=True) == ["rival", "quoted", "1 to 2", ""]
    assert quoted.fields(judged=True)["median"] is None


@pytest.mark.parametrize("quick", [False, True])
def test_the_plan_gives_each_part_its_arguments(setup, quick):
    plan = read_plan(quick=quick)
    for name, part in PARTS.items():
        signature(part.measure).bind(setup, *[[]] * (name == "paths"), **plan[name])
    for size in plan["battle"].values():
        signature(matches._one_size).bind(setup, **size)


def test_only_a_full_run_is_judged():
    results = {"scale": [Measurement("a", [1], at_least=2), Measurement("b", [1], at_most=2), Measurement("c", [1])]}
    assert report(results, 600, 1, quick=False).answer == "Met 1 of 2 targets."
    assert {one["met"] for one in report(results, 200, 1, quick=True).fields["parts"]["scale"]} == {None}


def test_every_way_of_timing_plays_the_same_battle(rules):
    spec = timing.battle(40, seed=3)
    assert timing.play(rules, spec, 5).unit_ticks == timing.record(rules, spec, 5).unit_ticks == 200
    assert len(timing.tick_by_tick(rules, spec, 5)) == 5


def test_we_take_turns_with_the_peer_on_new_seeds(setup, plan, monkeypatch):
    calls = []

    def stand_in(name, seed, millions):
        calls.append((name, seed))
        return timing.TimedRun(millions * 10**6, 1)

    monkeypatch.setattr(peers, "installed", lambda names: dict.fromkeys(names, "1"))
    monkeypatch.setattr(matches, "play", lambda rules, spec, ticks: stand_in("ours", spec.seed, 6))
    monkeypatch.setattr(peers, "play_magent", lambda *args, observed: stand_in("peer", args[2], 2 if observed else 12))
    figures = by_name(matches.against_magent(setup._replace(seed=7), small=plan["battle"]["small"]))
    assert calls == [(name, seed) for seed in (7, 8) for name in ("ours", "peer", "peer")]
    assert figures["160 units: over MAgent2"].values == [3, 3]
    assert figures["160 units: over MAgent2, blind"].values == [0.5, 0.5]


def test_the_largest_battle_is_compared_with_a_small_one(setup, plan, monkeypatch):
    monkeypatch.setattr(matches, "play", lambda *_: timing.TimedRun(3_000_000, 1))
    monkeypatch.setattr(matches, "in_new_process", lambda *_: (timing.TimedRun(20_000_000, 20, 60), 1500))
    judged = [one for one in matches.at_scale(setup, **plan["scale"]) if one.met is not None]
    assert [(round(one.values[0]), one.met) for one in judged] == [(3, True), (1500, False), (3, False)]


def test_one_slow_tick_misses_the_target(setup, plan, monkeypatch):
    monkeypatch.setattr(matches, "in_new_process", lambda work, spec, ticks: ([0.001, 0.06 * (spec.seed == 2)], None))
    *_, worst = matches.slowest_tick(setup._replace(repeats=3), **plan["slowest"])
    assert (worst.values, worst.met) == ([60], False)


def test_a_process_apart_reports_its_peak_of_memory():
    run, megabytes = timing.in_new_process(timing.play, timing.battle(40, seed=1), 5)
    assert run.unit_ticks == 200
    assert megabytes is None or 20 < megabytes < 2000


def test_generated_maps_follow_the_seed_and_our_paths_are_optimal(setup, plan, monkeypatch):
    monkeypatch.setattr(peers, "FINDERS", {})
    query_sets, again, other = (generate_query_sets(seed, **plan["maps"]) for seed in (1, 1, 2))
    assert query_sets[0].queries == again[0].queries != other[0].queries
    assert all(0 < query.optimum < math.inf for query_set in query_sets for query in query_set.queries)
    assert by_name(against_pathfinders(setup, query_sets, **plan["paths"]))["Optimal: Crenel"].values == [100]


def test_a_peer_that_cuts_corners_is_not_optimal(folder, setup, plan, monkeypatch):
    monkeypatch.setattr(peers, "installed", lambda names: dict.fromkeys(names, "1"))
    monkeypatch.setattr(peers, "FINDERS", {peers.PYASTAR: lambda is_open: lambda start, goal: [start, goal]})
    figures = by_name(against_pathfinders(setup, read_query_sets(folder, 10, seed=1), **plan["paths"]))
    assert figures["Optimal: pyastar2d"].values == figures["Cut a corner: pyastar2d"].values == [50]


def test_a_missing_path_has_no_length():
    assert measure_path(np.ones((2, 2), bool), None) == (0, False)


def test_a_folder_needs_a_sound_query(folder):
    (folder / "bend.map.scen").write_text("version 1\n0 bend.map 2 2 0 0 5 5 7\n")
    with pytest.raises(InputError, match="has no query"):
        read_query_sets(folder, 10, seed=1)
