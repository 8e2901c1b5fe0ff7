"""Follow the modders' pages from top to bottom: save each file that they show, and run each command."""

import re
import shlex
import tomllib
from pathlib import Path

from jsonschema import Draft7Validator

from crenel.game import Match, load_rules
from crenel.tools.modding.schema import mod_schema

DOCS = Path(__file__).parents[3] / "docs"


def follow(crenel, page):
    editor, printed = Draft7Validator(mod_schema()), ""
    for language, block in re.findall(r"```(\w+)\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.S):
        if language == "toml":
            editor.validate(tomllib.loads(block))
            Path(block.splitlines()[0].removeprefix("# ")).write_text(block, encoding="utf-8")
        elif language == "text":
            assert all(line in printed for line in block.splitlines()), printed
        else:
            for line in block.splitlines():
                # The same match without its window, and on one core.
                line = line.replace("crenel watch", "crenel run --ticks 200")
                reply = crenel("", *shlex.split(re.sub(r"crenel (batch|duel)", r"\g<0> --jobs 1", line))[1:])
                assert reply.code == 0, f"{line}\n{reply.err}"
                printed = reply.out + reply.err


def test_the_page_on_mechanics(crenel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follow(crenel, "mechanics.md")
    assert not load_rules(sorted(Path().glob("*.toml"))).warnings


def test_the_tutorial(crenel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follow(crenel, "modding.md")
    assert Path("wary.png").exists()
    assert not (rules := load_rules(["my-mod"])).warnings
    assert all(someone_dodges(rules, scenario) for scenario in ("classic", "fen"))
    Path("my-mod/wary.toml").unlink()  # which comes after the ability
    assert slingers_left() > slingers_left("units.slinger.triggers.knock.chance=0")


def slingers_left(*settings):
    with Match(load_rules(["my-mod"], settings), "duel", armies=[{"slinger": 22}, {"infantry": 10}]) as match:
        return match.run().teams[0].units


def someone_dodges(rules, scenario):
    with Match(rules, scenario) as match:
        dodge = match.stage.states.index(("wary", "dodge"))
        for _ in range(600):
            match.step(5)
            if dodge in match.frame().figures["state"]:
                return True
    return False
