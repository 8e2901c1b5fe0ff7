import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

import psutil
import pytest

from crenel.tools.lab.run import pool as pools
from crenel.tools.lab.run.pool import LocalPool

SLEEPERS = """
import os, time
from crenel.tools.lab.run.pool import LocalPool

class Sleep:
    def attempt(self):
        os.write(1, b"%d\\n" % os.getpid())
        time.sleep(600)

pool = LocalPool(2)
try:
    for _ in range(4):
        pool.start(Sleep())
    while True:
        pool.collect()
except KeyboardInterrupt:
    pool.close()
"""


@dataclass(frozen=True)
class Double:
    number: int
    load: bytes = bytes(100_000)  # more than a pipe holds

    def attempt(self):
        if self.number == 5:
            os._exit(7)
        time.sleep(0.01)
        return 2 * self.number


def test_only_the_task_that_kills_its_worker_is_blamed():
    answers = {}
    with closing(LocalPool(3, most_deaths=1)) as pool:
        for number in range(12):
            while pool.is_full:
                answers |= pool.collect()
            pool.start(Double(number))
        while len(answers) < 12:
            answers |= pool.collect()
    assert "exit code 7" in answers.pop(Double(5)).cause
    assert answers == {Double(number): 2 * number for number in range(12) if number != 5}
    assert not multiprocessing.active_children()


def test_a_worker_that_is_killed_while_idle_costs_nothing():
    with closing(LocalPool(1)) as pool:
        for number in range(3):
            pool.start(Double(number))
            while not (answers := pool.collect()):
                pass
            assert answers == {Double(number): 2 * number}
            (worker,) = multiprocessing.active_children()
            worker.kill()
            time.sleep(0.1 * number)  # whether or not the pool has noticed


@pytest.mark.parametrize(("platform", "workers"), [("win32", 60), ("linux", 128)])
def test_windows_gets_no_more_workers_than_it_can_wait_on(monkeypatch, platform, workers):
    sizes = []

    class Executor(ThreadPoolExecutor):
        def __init__(self, size, **_):
            sizes.append(size)
            super().__init__(1)

    monkeypatch.setattr(pools, "ProcessPoolExecutor", Executor)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        pool = LocalPool(128)
    pool.start(Double(1))
    assert sizes == [workers]


@pytest.mark.skipif(not hasattr(os, "killpg"), reason="needs process groups")
@pytest.mark.parametrize("how", ["Ctrl-C", "kill -9"])
def test_workers_end_with_their_parent_even_in_the_middle_of_a_task(how):
    program = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n{SLEEPERS}"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], start_new_session=True, **pipes) as parent:
        workers = {int(parent.stdout.readline()) for _ in range(2)}
        assert workers <= {child.pid for child in psutil.Process(parent.pid).children()}
        os.killpg(parent.pid, signal.SIGINT) if how == "Ctrl-C" else parent.kill()
        assert parent.communicate(timeout=60) == (b"", b"")  # the pipes stay open while any worker lives
