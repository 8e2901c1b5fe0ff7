"""Follow docs/balance.md from top to bottom. Its searches take thousands of matches, so theirs are made up."""

import re
import shlex
import tomllib
from contextlib import nullcontext
from pathlib import Path
from random import Random

import pytest

from crenel.game import Result
from crenel.game.model.result import TeamResult
from crenel.tools.lab.balance import change_search
from crenel.tools.lab.run.runner import Runner

BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (Path(__file__).parents[3] / "docs/balance.md").read_text("utf-8"), re.S)
MADE_UP = {"audit": "--minutes 0.7", "verify": "", "tune": ""}
SMALL = MADE_UP | {"duel": "-n 2 -j 1", "compare": "-n 4 -j 1 --set rules.time_limit=60", "run": "--ticks 50"}


def made_up(rules, spec):
    """A team is stronger for each kind that it may buy, and far stronger for cavalry that is fast for its price."""
    generals, cavalry = [rules.generals[name] for name in spec.generals], rules.units["cavalry"]
    worth = {"infantry": 1, "archer": 1, "cavalry": 100 if cavalry.speed > 0.3 * cavalry.cost else 1.7}
    bans = [rules.difficulties[name].banned for name in spec.lineup(rules).difficulty]
    spent = [
        {unit: 1000 for unit in worth if general.buy.get(unit, 1) and unit not in banned}
        for general, banned in zip(generals, bans, strict=True)
    ]
    (winner,) = Random(repr(spec)).choices([1, 2], [sum(map(worth.get, kinds)) for kinds in spent])
    teams = [
        TeamResult(name, 0, 7, 0, 0, 0, {}, {}, spent=spent[n], history={"army_value": [1000] * 30, "mines": [3] * 30})
        for n, name in enumerate(spec.generals)
    ]
    return Result(spec.seed, winner, "castle", 3000, 300, "", 70_000, 0, teams, period=10)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for block in (block for language, block in BLOCKS if language == "toml"):
        Path(block.splitlines()[0].removeprefix("# ")).write_text(block, encoding="utf-8")


def test_the_guide(crenel, monkeypatch):
    lines = "".join(block for language, block in BLOCKS if language == "sh").replace("crenel watch", "crenel run")
    monkeypatch.setattr(change_search, "_FINEST", 0.1)
    monkeypatch.setattr(change_search, "_REFINING_TRIALS", 0)
    said = {}
    for line in lines.splitlines():
        _, command, *words = shlex.split(line, comments=True)
        with monkeypatch.context() as patch:
            if command in MADE_UP:
                patch.setattr(Runner, "play_each", lambda _, each, total: nullcontext(made_up(*one) for one in each))
            reply = crenel(f"{command} {SMALL[command]}", *words)
        assert reply.code == line.endswith("# exit 1"), f"{line}\n{reply.out}{reply.err}"
        said[command] = reply.out
    assert "cavalry is compulsory: a ban on cavalry scores" in said["audit"]
    assert tomllib.loads(Path("fix.toml").read_text("utf-8"))["units"]["cavalry"]["cost"]


def test_the_flaw_is_there_in_real_matches(crenel):
    (ban,) = crenel("duel --ban cavalry --general champion --mod swift.toml -n 30 -j 1 --json").json["bans"]
    assert ban["score"] < 0.2
