"""Workers are forked here, so that they have the planted faults and need no start-up."""

import gc
import json
import mmap
import os
import signal
import time

import numpy as np
import pytest
from typer.testing import CliRunner

from crenel.engine.ecs import kernel
from crenel.tools.cli.app import app
from crenel.tools.lab.run.pool import LocalPool
from crenel.tools.soak import playing, worker
from crenel.tools.soak.playing import CaseResult
from crenel.tools.soak.soaking import soak


@pytest.fixture
def plant(monkeypatch):
    """Every case does only this, given its number."""
    usual = LocalPool.__init__
    monkeypatch.setattr(LocalPool, "__init__", lambda pool, size, **terms: usual(pool, size, most_deaths=1))
    monkeypatch.setattr(worker, "_warm_up", gc.freeze)
    monkeypatch.setattr(playing, "draw_case", lambda number: number)
    return lambda act: monkeypatch.setattr(playing, "play", lambda case: CaseResult(case, None, str(act(case))))


@pytest.mark.parametrize(
    ("act", "fault"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: os.kill(os.getpid(), signal.SIGKILL), "exit code -9"),
        (lambda: time.sleep(600), "took over 1 s"),
    ],
)
def test_a_crash_or_a_hang_names_its_case_and_the_rest_are_played(plant, act, fault):
    plant(lambda case: case == 27 and act())
    found = soak(range(20, 30), 1, 0, 1)
    (failure,) = found.failures
    assert failure.command == "crenel soak --seed 27 -n 1 --bounds 0"
    assert fault in failure.fault
    assert sorted(case.case for case in found.played) == list(range(20, 30))


def test_a_crash_that_does_not_come_again_is_still_a_failure(plant, tmp_path):
    (fuse := tmp_path / "fuse").touch()
    plant(lambda case: case == 3 and fuse.exists() and (fuse.unlink() or os._exit(9)))
    found = soak(range(60), 2, 0, 60)
    (failure,) = found.failures
    assert failure.fault.startswith("no one case explains this: 1 worker died in it, the last with exit code 9")
    assert sorted(case.case for case in found.played) == list(range(60))


@pytest.mark.parametrize("leaks", [False, True])
def test_memory_that_grows_is_found(plant, monkeypatch, leaks):
    readings = iter(range(100, 1_000, 20))
    monkeypatch.setattr(worker, "_megabytes", lambda: next(readings) if leaks else 100)
    plant(str)
    assert ["memory grew" in failure.fault for failure in soak(range(300), 1, 0, 60).failures] == [True] * leaks


def test_a_workers_memory_is_read():
    with mmap.mmap(-1, 2**26) as hoard:  # new pages, where the heap might reuse some that are already resident
        before = worker._megabytes()
        for offset in range(0, len(hoard), mmap.PAGESIZE):
            hoard[offset] = 1
        assert worker._megabytes() - before > len(hoard) / 2**20 / 2


def test_the_digest_follows_the_results_and_not_how_they_were_shared_out(plant):
    plant(lambda case: case)
    digest = soak(range(60), 1, 0, 60).digest
    assert soak(range(60), 2, 0.5, 60).digest == digest
    plant(lambda case: case + (case == 59))
    assert soak(range(60), 1, 0, 60).digest != digest


def test_the_command_exits_1_and_says_how_to_reproduce_a_failure(plant):
    plant(lambda case: 1 / (case - 9))
    assert CliRunner().invoke(app, ["soak", "-n", "9", "-j", "1"]).exit_code == 0
    result = CliRunner().invoke(app, ["soak", "-n", "10", "-j", "1", "--json"])
    report = json.loads(result.stdout)
    assert (result.exit_code, report["matches"], report["bounds_checked"]) == (1, 10, 10)
    assert [failure["command"] for failure in report["failures"]] == ["crenel soak --seed 9 -n 1 --bounds 1"]


@pytest.mark.parametrize(("options", "faults"), [([], 1), (["--bounds", "0"], 0)])
def test_an_index_of_minus_one_in_a_built_in_kernel_is_caught_by_default(plant, monkeypatch, options, faults):
    def read(array, index):
        return array[index]

    read.__module__ = "crenel.planted"
    monkeypatch.delenv("NUMBA_BOUNDSCHECK")
    plant(lambda case: kernel(read)(np.zeros(9)[1:], case - 1))
    report = json.loads(CliRunner().invoke(app, ["soak", "-n", "3", "-j", "1", "--json", *options]).stdout)
    assert ["IndexError" in failure["fault"] for failure in report["failures"]] == [True] * faults
