import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace
from typing import NamedTuple

import pytest
from distributed import Client

from crenel.engine.errors import InputError
from crenel.game import MatchSpec, load_rules
from crenel.tools.lab.run import cluster as clusters
from crenel.tools.lab.run.runner import CrashError, Runner

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
MAP = "type octile\nheight 30\nwidth 40\nmap\n" + ("." * 40 + "\n") * 30
MOD = "maps.field.file = 'field.map'\nunits.cavalry.speed = 70\n"
PLUGIN = """
import itertools, os, psutil, esper
from crenel.game import Plugin

plugin = Plugin()
matches = itertools.count(1)

@plugin.processor(before="LandBlows")
class Fate(esper.Processor):
    def __init__(self, match):
        self.match, self.number = match, next(matches)

    def process(self):
        assert self.match.world.seed != 777, "unlucky"
        if "DOOMED" in os.environ and (self.number, self.match.tick) == (2, 20):
            psutil.Process().kill()
"""


class Cluster(NamedTuple):
    address: str
    doomed: subprocess.Popen


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler, and two workers of two threads each. The plug-in kills one of them in its second match."""
    folder = tmp_path_factory.mktemp("cluster")
    notice = folder / "scheduler.json"
    with ExitStack() as stack:

        def start(*words, **variables):
            command = [sys.executable, "-m", "dask", *words, *LOOPBACK, "--scheduler-file", notice]
            variables |= {"DASK_TEMPORARY_DIRECTORY": str(folder)}
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, env=os.environ | variables))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        worker = "worker", "--no-nanny", "--nthreads", "2"
        start(*worker)
        doomed = start(*worker, DOOMED="yes")
        with Client(scheduler_file=notice, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield Cluster(address, doomed)


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    """A mod, its map and a plug-in, whose files are gone before any worker could read them."""
    folder = tmp_path_factory.mktemp("mod")
    for name, text in {"field.map": MAP, "mod.toml": MOD, "fate.py": PLUGIN}.items():
        (folder / name).write_text(text)
    rules = load_rules([folder], plugins=[folder / "fate.py"])
    shutil.rmtree(folder)
    return rules


def play(rules, seeds, runner):
    specs = [MatchSpec("duel", seed, "field", armies=[{"infantry": 3}, {"cavalry": 3}]) for seed in seeds]
    with runner.play(rules, specs, len(specs)) as results:
        return [replace(result, cpu_seconds=0) for result in results]


def test_it_gives_the_local_results_though_a_worker_is_killed(rules, cluster, caplog):
    assert play(rules, range(60), Runner(1)) == play(rules, range(60), Runner(cluster=cluster.address, fresh=True))
    assert cluster.doomed.wait(timeout=60) != 0
    assert "--nthreads 1" in caplog.text


def test_a_match_that_crashes_there_is_reported_with_its_seed(rules, cluster):
    with pytest.raises(CrashError, match=r"seed 777 .*fate.py:\d+: .*AssertionError: unlucky"):
        play(rules, [776, 777], Runner(cluster=cluster.address))


def test_a_wrong_address_is_refused(rules, monkeypatch):
    monkeypatch.setattr(clusters, "TIMEOUT", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        for address in (f"127.0.0.1:{port}", f"pigeon://127.0.0.1:{port}"):
            with pytest.raises(InputError, match="no Dask scheduler answers at"):
                play(rules, [1], Runner(cluster=address))
