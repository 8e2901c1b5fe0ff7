"""What is the same in every command."""

import json
from pathlib import Path

import pytest
from typer.main import get_command

from crenel.tools.cli.app import app

RULES = ["--mod", "--set", "--plugin"]
MATCH = ["--seed", "--map", "--generals", "--difficulty", "--units", "--army"]
ARMIES = "--army archer=1 --army cavalry=4 --set rules.time_limit=60"


@pytest.fixture(scope="module")
def commands():
    top = dict(get_command(app).commands)
    groups = {group: top.pop(group).commands for group in ("examples", "sheet")}
    return {f"{group} {name}": command for group, own in groups.items() for name, command in own.items()} | top


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def options_of(command):
    return {one.opts[0]: (one.opts, one.metavar, one.help, one.default) for one in command.params}


@pytest.mark.parametrize("name", ["watch", "render", "trace", "batch", "compare", "sweep"])
def test_a_match_is_chosen_as_it_is_for_run(commands, name):
    usual, own = options_of(commands["run"]), options_of(commands[name])
    assert [own[option] for option in MATCH + RULES] == [usual[option] for option in MATCH + RULES]


def test_every_command_with_a_result_gives_it_as_json(commands):
    without = {name for name, command in commands.items() if "--json" not in options_of(command)}
    assert without == {"watch", "workshop", "schema"}  # two windows, and one that prints JSON anyway


def test_a_short_option_has_one_meaning(commands):
    short = {tuple(one.opts) for command in commands.values() for one in command.params if len(one.opts[-1]) == 2}
    assert short == {("--output", "-o"), ("--matches", "-n"), ("--jobs", "-j")}


def test_help_gives_each_command_one_line_under_its_audience(crenel, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    lines = crenel("--help").out.partition("For spectators")[2].splitlines()
    assert sorted(line.split()[1] for line in lines if line.startswith("│")) == sorted(get_command(app).commands)
    assert [line.split()[2] for line in lines if "─ For" in line] == ["modders", "designers", "developers"]


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("new mine", [str(Path("mine", "mod.toml"))]),
        ("run --ticks 1 --log a.csv --record a.crenel", ["a.csv", "a.crenel"]),
        ("batch duel -n 1 -j 1 --csv a.csv", ["a.csv"]),
        ("examples new a.trn", ["a.trn"]),
        ("train -o a.toml", ["a.toml"]),
        ("diagram fsm", []),
    ],
)
def test_the_files_written_are_noted_and_are_in_the_json(crenel, command, files):
    reply = crenel(command, "--json")
    assert reply.json["files"] == files
    assert [line for line in reply.err.splitlines() if line.startswith("Wrote")] == [f"Wrote {file}" for file in files]
    assert all(Path(file).is_file() for file in files)


def test_a_machine_as_json_has_the_keys_of_its_table(crenel):
    machine = crenel("diagram rusher --json --set generals.fsm.transitions.alarm.when=gold>7").json
    assert (machine["key"], machine["transitions"]["alarm"]["when"]) == ("generals.rusher", "gold>7")
    assert {machine["start"], machine["transitions"]["alarm"]["to"]} <= machine["states"].keys()
    assert crenel("diagram fuzzy --json").json["start"] is None


def test_an_army_changes_sides_with_its_general(crenel):
    played = crenel(f"batch duel -n 2 -j 1 {ARMIES} --json").json
    assert ([each["wins"] for each in played["generals"]], played["wins_by_side"]) == ([0, 2], [1, 1])
    assert "fsm (4 cavalry)" in crenel(f"batch duel -n 2 -j 1 {ARMIES}").out


def test_a_comparison_takes_armies_but_not_beside_a_duel(crenel):
    found = json.loads(crenel(f"compare units.archer.speed=9 --scenario duel -n 4 -j 1 {ARMIES} --json").out)
    assert (found["is_mirror"], found["changes"][0]["metric"], found["changes"][0]["base"]) == (False, "win_rate", 0)
    assert "a duel sets its own" in crenel(f"compare units.archer.speed=9 --duel archer,cavalry {ARMIES}").err
