"""`meta`, `army` and `price` on real matches, which are kept few and short."""

import shlex

import pytest

from crenel.game import load_rules
from crenel.tools.lab.metagame import best_response, price_search, psro

ARMY = "army --budget 600 -n 2 --searches 1 --json"
RICH = "--set rules.starting_gold=5000"


@pytest.fixture(autouse=True)
def short_searches(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name, value in {"_GENERATIONS": 0, "_CONFIRMATION": 1}.items():
        monkeypatch.setattr(best_response, name, value)
    for name, value in {
        "_FIRST_ROWS": 2,
        "_MORE_ROWS": 0,
        "_FINALISTS": 1,
        "_CLOSE_PAIR": 1,
        "_WORTH": 1,
        "_EXPLOIT": 1,
    }.items():
        monkeypatch.setattr(psro, name, value)


def replayed(crenel, command):
    return crenel("run --json", *shlex.split(command)[2:]).json


def test_army_finds_a_planted_dominant_unit_whatever_the_jobs(crenel):
    giant = "--set", 'units.giant={extends="archer",cost=200,health=5000,weapon={damage=500}}'
    first, stored, other = (crenel(f"{ARMY} {more}", *giant).json for more in ("-j 1", "-j 1", "-j 2 --fresh"))
    assert [(one["army"], one["weight"]) for one in first["equilibrium"]] == [({"giant": 3}, 1)]
    assert (first["stored"], stored["stored"]) == (0, first["matches"])
    assert first == other == stored | {"stored": 0}


def test_army_against_takes_that_army_as_it_is_and_its_price_as_the_budget(crenel):
    found = crenel("army --against cavalry=2 --set units.cavalry.cost=300 -n 2 --searches 1 -j 1 --json").json
    (best,) = found["equilibrium"]
    assert (found["budget"], best["cost"] <= 600) == (600, True)
    assert {"cavalry": 2} in [team["fielded"] for team in replayed(crenel, best["replay"])["teams"]]


def test_meta_saves_generals_that_load_and_play(crenel, tmp_path):
    short = "--set", "rules.time_limit=5"
    reply = crenel("meta -n 2 --searches 1 -j 1 --general fsm -o saved.toml --json", *short)
    assert "Search 1 of 1" in reply.err
    generals = load_rules([tmp_path / "saved.toml"]).generals
    saved = {one["label"]: generals[one["saved_as"]] for one in reply.json["strategies"]}
    assert saved["only archer"].buy == {"cavalry": 0, "infantry": 0}
    assert saved["early rush"].tactics.least_attack < saved["fsm"].tactics.least_attack
    played = crenel(f"run --json --mod saved.toml --generals only-archer,only-cavalry --ticks 300 {RICH}").json
    assert [list(team["spent"]) for team in played["teams"]] == [["archer"], ["cavalry"]]


def test_price_gives_null_for_what_it_has_not_shown_and_replays_its_own_rules(crenel, monkeypatch):
    for name, value in {"_LOWEST": -16, "_HIGHEST": 0, "_LOOKS": 1}.items():
        monkeypatch.setattr(price_search, name, value)
    found = crenel(f"price archer -n 2 -j 1 --json --set rules.time_limit=10 {RICH}").json
    assert (found["cost"], found["interval"]) == (None, [None, None])
    assert replayed(crenel, found["probes"][0]["replay"])["reason"] == "time_limit"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("army --budget 1", "buys no soldier"),
        ("army --budget nan", "more than 0 gold"),
        ("army --budget 1e9", "than the limit of 1,000"),
        ("army --against archr=3", "archer"),
        ("army --against archer=0", "from 1 to 1,000 units"),
        ("meta --general nobody", "unknown general"),
        ("meta clasic", "classic"),
        ("meta --factions north", "unknown faction"),
        ("meta duel", "nothing is bought in duel"),
        ("price archr", "archer"),
        ("price archer duel", "nothing is bought in duel"),
    ],
)
def test_bad_input_is_named(crenel, words, message):
    reply = crenel(words)
    assert (reply.code, message in reply.err) == (2, True), reply.err
