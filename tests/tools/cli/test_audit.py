import json
import shlex

import pytest

LOPSIDED = ["--set", "scenarios.duel.difficulty=['easy','hard']"]


def test_it_names_a_flaw_its_number_and_a_match_that_shows_it_for_any_jobs(crenel, tmp_path):
    replies = [crenel(f"audit duel --minutes 0.05 --json --fresh -j {jobs}", *LOPSIDED) for jobs in (1, 2)]
    assert [reply.code for reply in replies] == [1, 1]
    assert replies[0].out == replies[1].out
    finding = next(one for one in json.loads(replies[0].out)["findings"] if one["kind"] == "seat")
    assert finding["subject"] == "team 2"
    assert finding["interval"][1] < 0.45
    assert "team 1 plays at easy" in finding["cause"]
    assert finding["changes"][0]["key"] == "scenarios.duel.difficulty"
    assert crenel("run --json", *shlex.split(finding["replay"])[2:]).json["winner"] == 2
    shown = crenel("audit duel --minutes 0.05 --report", tmp_path / "audit.html", *LOPSIDED)
    assert "the seats are uneven" in shown.out and finding["replay"] in shown.out
    assert "Flaws found" in (tmp_path / "audit.html").read_text(encoding="utf-8")


def test_it_says_what_it_could_not_settle(crenel):
    reply = crenel("audit --minutes 0.003")
    assert reply.code == 0
    assert "No flaw has been shown" in reply.out and "could not be settled" in reply.out


def test_limits_of_ones_own_are_laid_over_the_usual(crenel, tmp_path):
    (tmp_path / "limits.toml").write_text("seat = 0.5\nsnowball.matches = 1")
    assert (
        crenel("audit duel --minutes 0.05 --json --limits", tmp_path / "limits.toml", *LOPSIDED).json["findings"] == []
    )
    (tmp_path / "limits.toml").write_text("\nsaet = 0.5")
    assert "limits.toml:2: saet" in crenel("audit --limits", tmp_path / "limits.toml").err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--minutes 0", "--minutes must be"),
        ("--general nobody", "unknown general"),
        ("--factions east", "unknown faction"),
    ],
)
def test_bad_input_is_named(crenel, words, cause):
    reply = crenel(f"audit {words}")
    assert reply.code == 2 and cause in reply.err
