import multiprocessing
import os
import signal
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from crenel.game import MatchSpec, load_rules
from crenel.game.rules import packed_rules
from crenel.tools.lab.run import store as stores
from crenel.tools.lab.run.pool import LocalPool
from crenel.tools.lab.run.runner import Runner
from crenel.tools.lab.run.store import FILE_NAME

READS_A_FILE = """
import pathlib, esper
from crenel.game import Plugin, Team

plugin = Plugin()

@plugin.processor(before="Walk")
class Pay(esper.Processor):
    def __init__(self, match):
        self.gold = int(pathlib.Path(__file__).with_name("gold.txt").read_text())

    def process(self):
        for _, team in esper.get_component(Team):
            team.gold = self.gold
"""
SPECS = [MatchSpec("duel", seed, armies=[{"infantry": 2}, {"cavalry": 2}]) for seed in range(12)]

forking = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


@pytest.fixture(autouse=True)
def unedited_source(monkeypatch):
    monkeypatch.setattr(packed_rules, "is_edited_since_import", lambda: False)


@pytest.fixture(scope="module")
def rules():
    return load_rules()


@pytest.fixture(scope="module")
def expected(rules):
    return hashes(rules, fresh=True)


@pytest.fixture
def played(expected, monkeypatch):
    """The seed of each match that this process hands to a worker."""
    seeds, usual = [], LocalPool.start
    monkeypatch.setattr(LocalPool, "start", lambda pool, task: seeds.append(task.spec.seed) or usual(pool, task))
    return seeds


def play(rules, specs=SPECS, jobs=1, **options):
    with Runner(jobs, **options).play(rules, specs, len(specs)) as results:
        return list(results)


def hashes(rules, **options):
    return [result.state_hash for result in play(rules, **options)]


def sql(store, statement):
    with closing(sqlite3.connect(store / FILE_NAME, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def apart(*commands):
    """Run each in a process of its own, all at once, and give their exit codes."""
    processes = [multiprocessing.get_context("fork").Process(target=command) for command in commands]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    return [process.exitcode for process in processes]


def test_only_what_is_missing_is_played_and_the_rest_comes_back_whole(rules, played):
    some = play(rules, SPECS[::2])
    played.clear()
    assert play(rules)[::2] == some
    assert played == list(range(1, 12, 2))


def test_fresh_plays_again_and_replaces(rules, played):
    play(rules, SPECS[:1])
    again = play(rules, SPECS[:1], fresh=True)
    assert play(rules, SPECS[:1]) == again
    assert played == [0, 0]


def test_other_rules_or_another_spec_are_another_match(rules, played):
    first = SPECS[0]
    changes = {
        "scenario": "battle",
        "seed": 99,
        "map": "meadow",
        "generals": ["fsm", "rusher"],
        "units": 4,
        "armies": first.armies[::-1],
        "difficulty": ["easy"],
        "factions": ["none"],
        "alliances": [],
    }
    assert changes.keys() == vars(first).keys()
    play(rules, [first, *(replace(first, **{name: value}) for name, value in changes.items())])
    play(rules.amended("test", {"units": {"cavalry": {"speed": 70}}}), [first])
    assert len(played) == len(changes) + 2


def test_a_match_with_a_plugin_is_never_reused(tmp_path, store):
    (tmp_path / "pay.py").write_text(READS_A_FILE)
    rules = load_rules(plugins=[tmp_path / "pay.py"])
    for gold in (3, 7):
        (tmp_path / "gold.txt").write_text(str(gold))
        assert play(rules, SPECS[:1])[0].teams[0].gold == gold
    assert sql(store, "SELECT count(*) FROM results") == [(0,)]


def test_a_command_counts_only_what_was_stored_before_it_and_what_it_took(rules):
    play(rules, SPECS[:4])
    runner = Runner(1)
    for copy, taken in ((runner, 6), (replace(runner, jobs=2), 6), (runner, 1)):
        with copy.play(rules, SPECS[:6], 6) as results:
            assert [next(results).seed for _ in range(taken)] == list(range(taken))
    assert (runner.usage.stored, runner.usage.results) == (4 + 4 + 1, 13)


@pytest.mark.parametrize("is_new", [False, True], ids=["in use", "not yet set up"])
def test_a_locked_store_is_waited_for_once(rules, expected, store, caplog, monkeypatch, is_new):
    waits, connect = [], sqlite3.connect

    class Watched(sqlite3.Connection):
        def execute(self, *statement):
            (patience,) = super().execute("PRAGMA busy_timeout").fetchone()
            try:
                return super().execute(*statement)
            except sqlite3.OperationalError:
                waits.extend([patience] * bool(patience))
                raise

    if not is_new:
        play(rules, SPECS[:3])
    monkeypatch.setattr(stores, "_TIMEOUT", 0.05)
    monkeypatch.setattr(sqlite3, "connect", lambda *path, **terms: connect(*path, **terms, factory=Watched))
    runner = Runner(1)
    with closing(connect(store / FILE_NAME, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        for _ in range(2):
            with runner.play(rules, SPECS, len(SPECS)) as results:
                assert [result.state_hash for result in results] == expected
    assert (len(waits), runner.usage.stored) == (1, 0 if is_new else 6)
    assert caplog.text.count("database is locked") == 1


@forking
def test_a_command_that_is_killed_goes_on_from_there(rules, played, expected):
    def killed():
        with Runner(1).play(rules, SPECS, len(SPECS)) as results:
            for result in results:
                if result.seed == 7:
                    os.kill(os.getpid(), signal.SIGKILL)

    assert apart(killed) == [-signal.SIGKILL]
    assert hashes(rules) == expected
    assert played in ([8, 9, 10, 11], [9, 10, 11])  # the next may have ended with it


@forking
def test_commands_share_a_new_store(rules, expected, store):
    def command():
        assert hashes(rules, jobs=2) == expected

    assert apart(command, command, command) == [0, 0, 0]
    assert sql(store, "SELECT count(*) FROM results") == [(len(SPECS),)]


@forking
def test_a_full_disk_costs_only_the_results_that_did_not_fit(rules, played, expected, caplog):
    def cramped():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (70_000, 70_000))
        assert hashes(rules) == expected
        assert caplog.text.count("results are not being kept") == 1

    assert apart(cramped) == [0]
    assert hashes(rules) == expected
    assert 0 < len(played) < len(SPECS)


def test_a_damaged_result_is_played_again(rules, played, expected, store):
    play(rules)
    sql(store, "UPDATE results SET result = x'00' WHERE rowid = 3")
    assert hashes(rules) == expected
    assert played[len(SPECS) :] == [2]


def test_a_store_of_a_later_format_is_left_alone(rules, expected, store, caplog):
    sql(store, "PRAGMA user_version = 2")
    assert hashes(rules) == expected
    assert "it has format 2" in caplog.text
    assert sql(store, "SELECT name FROM sqlite_master") == []


@pytest.mark.parametrize("folder", [".", f"{FILE_NAME}/within"], ids=["no database", "no folder"])
def test_an_unusable_store_only_warns(rules, expected, store, caplog, folder):
    (store / FILE_NAME).write_text("Something else. " * 100)
    assert hashes(rules, store=store / folder) == expected
    assert "set CRENEL_STORE to another folder" in caplog.text
