import os
import sys
import time

import pytest

from crenel.engine.jit import parallel
from crenel.engine.jit.caching import KernelCache

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


@pytest.fixture
def cached(monkeypatch, tmp_path):
    """Make a job that leaves a file with its process's id, unless it finds one. One core is idle."""
    monkeypatch.setattr(parallel, "idle_cores", lambda: 1)
    monkeypatch.setattr(KernelCache, "saved", 0)

    def cached(name, done, compile_it=lambda: None):
        def job():
            if not (tmp_path / name).exists():
                compile_it()
                (tmp_path / name).write_text(str(os.getpid()))
                KernelCache.saved += 1
            done.add(name)

        return job

    return cached


def wait_for(path):
    for _ in range(3000):
        if not path.exists():
            time.sleep(0.01)


def test_another_process_compiles_a_part_and_this_one_ends_up_with_all(cached, tmp_path):
    done = set()
    jobs = [cached("a", done), cached("b", done, lambda: wait_for(tmp_path / "c")), cached("c", done)]
    parallel.run_compile_jobs(jobs)
    assert done == {"a", "b", "c"}
    assert int((tmp_path / "b").read_text()) == os.getpid() != int((tmp_path / "c").read_text())


def test_what_a_process_that_died_had_taken_is_compiled_here(cached, tmp_path):
    done, parent = set(), os.getpid()

    def die_in_child():
        if os.getpid() != parent:
            (tmp_path / "died").touch()
            os._exit(1)

    waiting = cached("b", done, lambda: wait_for(tmp_path / "died"))
    parallel.run_compile_jobs([cached("a", done), waiting, cached("c", done, die_in_child)])
    assert (tmp_path / "died").exists()
    assert int((tmp_path / "c").read_text()) == parent


def test_an_error_in_compiling_is_raised_here(cached):
    with pytest.raises(ZeroDivisionError):
        parallel.run_compile_jobs([cached("a", set()), cached("b", set()), cached("c", set(), lambda: 1 / 0)])


def test_no_process_is_started_when_all_is_in_the_cache(cached, monkeypatch, tmp_path):
    monkeypatch.delattr(os, "fork")
    for name in "abc":
        (tmp_path / name).touch()
    done = set()
    parallel.run_compile_jobs([cached(name, done) for name in "abc"])
    assert done == set("abc")
