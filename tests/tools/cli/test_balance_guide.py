"""Follow docs/balance.md from top to bottom, with few matches and small bands."""

import re
import shlex
from pathlib import Path

from crenel.tools.lab.balance import change_search

PAGE = Path(__file__).parents[3] / "docs/balance.md"
SMALL = {
    "duel": "-n 2 -j 1",
    "sweep": "-n 4 -j 1 --budget 400",
    "verify": "-j 1",
    "tune": "-j 1",
    "compare": "-n 4 -j 1 --set rules.time_limit=60",
    "run": "--ticks 50",
}


def test_the_guide(crenel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(change_search, "_FINEST", 0.1)
    monkeypatch.setattr(change_search, "_REFINING_TRIALS", 0)
    for language, block in re.findall(r"```(\w+)\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.S):
        if language == "toml":
            Path(block.splitlines()[0].removeprefix("# ")).write_text(block, encoding="utf-8")
            continue
        for line in block.replace("crenel watch", "crenel run").splitlines():
            _, command, *words = shlex.split(line, comments=True)
            fails = line.endswith("# exit 1")
            reply = crenel(f"{command} {SMALL[command]}", *words)
            assert reply.code == fails, f"{line}\n{reply.out}{reply.err}"
    assert "range" in Path("fairer-archers.toml").read_text(encoding="utf-8")
