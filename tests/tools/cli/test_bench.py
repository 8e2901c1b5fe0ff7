import time

import pytest

from crenel.tools.bench.speed import peers
from crenel.tools.lab import cpu_clock as clock


@pytest.fixture(autouse=True)
def no_peers(monkeypatch):
    installed, hidden = peers.installed, {peers.MAGENT, *peers.FINDERS}
    monkeypatch.setattr(peers, "installed", lambda names: installed([name for name in names if name not in hidden]))


def test_without_peers_it_shows_ours_and_how_to_get_them(crenel):
    reply = crenel("bench battle paths --quick")
    assert reply.code == 0
    assert all(words in reply.out for words in ("160 units: Crenel", "maze: Crenel", "pip install --group bench"))
    assert "over MAgent2" not in reply.out
    assert "Timing paths" in reply.err


def test_a_quick_run_measures_everything_on_the_coarse_clock_of_windows(crenel, monkeypatch):
    monkeypatch.setattr(time, "process_time", lambda fine=time.process_time: fine() // 0.015625 * 0.015625)
    clock.cpu_step.cache_clear()
    try:
        parts = crenel("bench battle classic recording paths --quick --json").json["parts"]
    finally:
        clock.cpu_step.cache_clear()
    timed = [one for part in parts.values() for one in part if one["unit"] != "%" and "set-up" not in one["name"]]
    assert min(value for one in timed for value in one["values"]) > 0


def test_json_holds_the_named_parts(crenel):
    fields = crenel("bench recording classic --quick --json").json
    assert list(fields["parts"]) == ["classic", "recording"]
    assert [one["is_quoted"] for one in fields["parts"]["classic"]] == [False, True, False]
    assert {"python", "crenel", "numba"} <= set(fields["versions"])


@pytest.mark.parametrize(
    ("words", "complaint"),
    [("batle", "did you mean 'battle'"), ("--paths nowhere", "is not a folder"), ("scale --paths .", "name that part")],
)
def test_bad_input_is_refused_before_any_timing(crenel, words, complaint):
    reply = crenel(f"bench {words}")
    assert (reply.code, reply.out) == (2, "")
    assert complaint in reply.err
    assert "Timing" not in reply.err
