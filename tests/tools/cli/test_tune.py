import csv
import json
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from crenel.game import load_rules
from crenel.tools.lab.balance import tuning

GOALS = """
vary."units.cavalry.weapon.damage" = [{}]
[[goals]]
duel = ["infantry", "cavalry"]
budget = 400
win_rate = [0.4, 1]
matches = 20
"""


@pytest.fixture(autouse=True)
def broken(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("broken.toml").write_text("units.cavalry.weapon.damage = { multiply = 4 }")


def test_the_mod_mends_a_broken_one_and_holds_only_what_changed(crenel):
    Path("goals.toml").write_text(GOALS.format("18, 20"))
    fields = crenel("tune goals.toml --mod broken.toml -o fix.toml -j 1 --json").json
    (change,) = fields["changes"]
    assert isinstance(change["to"], int)
    assert fields["seed"] > 1000
    units = {"cavalry": {"weapon": {"damage": change["to"]}}}
    assert tomllib.loads(Path("fix.toml").read_text()) == {
        "format": 1,
        "mod": {"overrules": ["broken"]},
        "units": units,
    }
    assert crenel("check --strict broken.toml fix.toml").code == 0
    assert load_rules(["broken.toml", "fix.toml"]).units["cavalry"].weapon.damage == change["to"] < change["from"]


def test_a_range_too_narrow_to_settle_is_not_called_proven(crenel):
    Path("goals.toml").write_text(GOALS.format("18, 20").replace("[0.4, 1]", "[0.9, 1]"))
    fields = crenel("tune goals.toml -o fix.toml -n 20 --set rules.salt=1 --json").json
    assert (fields["passed"], fields["proven"], fields["checks"][0]["verdict"]) == (True, False, "open")
    assert crenel("tune goals.toml -o fix.toml -n 20 --set rules.salt=1 --report page.html").code == 0
    assert "Goals met" not in Path("page.html").read_text()
    assert "--set rules.salt=1" in Path("fix.toml").read_text()


def test_goals_that_cannot_be_met_write_nothing(crenel):
    Path("goals.toml").write_text(GOALS.format("100, 101"))
    reply = crenel("tune goals.toml --mod broken.toml -o fix.toml -j 1 --json")
    assert (reply.code, json.loads(reply.out)["mod"], Path("fix.toml").exists()) == (1, None, False)


def test_goals_that_are_met_give_an_empty_mod(crenel):
    Path("goals.toml").write_text(GOALS.format("18, 20"))
    assert "fix.toml is an empty mod" in crenel("tune goals.toml -o fix.toml -j 1").out
    assert crenel("check fix.toml").code == 0


@pytest.mark.parametrize("output", ["goals.toml", "broken.toml", "nowhere/fix.toml"])
def test_a_bad_output_is_refused_before_the_search(crenel, output):
    Path("goals.toml").write_text(GOALS.format("18, 20"))
    reply = crenel("tune goals.toml --mod broken.toml -o", output)
    assert reply.code == 2
    assert reply.err.startswith(f"{output}: ")


def test_the_rows_are_only_those_of_the_change_that_held(crenel, monkeypatch):
    real, attempts = tuning.confirm, []

    def fail_the_first(*arguments):
        attempts.append(found := real(*arguments))
        return found if attempts[1:] else replace(found, checks=[replace(found.checks[0], wanted=(2, 2))])

    monkeypatch.setattr(tuning, "confirm", fail_the_first)
    Path("goals.toml").write_text(GOALS.format("10, 20"))
    reply = crenel("tune goals.toml --mod broken.toml -o fix.toml -j 1 -n 20 --csv rows.csv")
    assert "Also tried, and did not hold on fresh seeds: units.cavalry.weapon.damage" in reply.out
    with Path("rows.csv").open() as file:
        seeds = [int(row["seed"]) for row in csv.DictReader(file)]
    assert (len(seeds), min(seeds)) == (20, attempts[1].seed)


def test_a_setting_that_would_apply_on_top_of_the_mod_is_refused_or_left_out(crenel):
    Path("goals.toml").write_text(GOALS.format("18, 20"))
    reply = crenel("tune goals.toml -o fix.toml --set units.*.weapon.damage={multiply=2}")
    assert (reply.code, "put it in a mod instead" in reply.err) == (2, True)
    reply = crenel("tune goals.toml -o fix.toml -j 1 --set units.cavalry.weapon.damage=90")
    assert "Leave out --set units.cavalry.weapon.damage=90" in reply.out
