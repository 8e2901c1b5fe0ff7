import json
import re

import pytest

from crenel.game import MatchSpec, load_rules
from crenel.tools.bench.verdicts import Simulated
from crenel.tools.cli.duel_findings import of_duel
from crenel.tools.lab.experiments.duel import play_duel
from crenel.tools.lab.experiments.matchup import MatchupSpec

CHAMPION = "--set units.infantry.health=1e6 --set units.infantry.weapon.damage=1e3"


def test_wins_and_margin_belong_to_the_unit_named_first(crenel):
    terms = f"-n 4 --budget 500 --json {CHAMPION} --set units.infantry.cost=200"
    duel, swapped = (crenel(f"duel {units} {terms}").json for units in ("infantry cavalry", "cavalry infantry"))
    assert (duel["matches"], duel["wins"], duel["draws"], duel["wins_by_side"]) == (4, [4, 0], 0, [2, 2])
    assert duel["margin"] == 1
    assert (swapped["wins"], swapped["margin"]) == ([0, 4], -duel["margin"])


def test_a_budget_that_does_not_divide_is_pointed_out(crenel):
    reply = crenel("duel archer infantry -n 1 --budget 600 --set units.archer.cost=250 --set units.infantry.cost=200")
    assert "600 gold buys no whole number of archer at 250 each, so the numbers vary from seed to seed." in reply.err
    assert "infantry" not in reply.err
    assert "2.4 archer" in reply.out
    assert "3 infantry" in reply.out


def test_the_verdict_does_not_hang_on_what_a_budget_leaves_over(crenel):
    for budget in (2000, 2100):
        duel = crenel(f"duel archer infantry -n 60 --budget {budget} --set units.archer.cost=202 --json").json
        assert (duel["victor"], duel["win_rates"][0] > 0.8) == ("archer", True)


def test_fractional_prices_divide_as_written(crenel):
    duel = crenel("duel archer archer -n 2 --budget 0.3 --set units.archer.cost=0.1 --json").json
    assert [(band["count"], band["unspent"]) for band in duel["bands"]] == [(3, 0), (3, 0)]
    assert duel["seeds"] == [1, 2]


def test_the_matrix_holds_the_duel_of_each_pair(crenel):
    duels = crenel("duel -n 3 --budget 400 --json").json["duels"]
    pairs = [[band["unit"] for band in duel["bands"]] for duel in duels]
    assert sorted(map(sorted, pairs)) == [["archer", "cavalry"], ["archer", "infantry"], ["cavalry", "infantry"]]
    assert duels[-1] | {"files": [], "stored": 3} == crenel("duel -n 3 --budget 400 --json", *pairs[-1]).json


def test_the_matrix_reads_by_rows_and_leaves_out_what_cannot_be_bought(crenel):
    reply = crenel(f"duel -n 2 --budget 400 {CHAMPION} --set units.archer.cost=401")
    rows = {words[1]: words[2:] for words in map(str.split, reply.out.splitlines()) if words[:1] == ["2"]}
    assert rows.keys() == {"infantry", "cavalry"}
    assert (rows["infantry"][:2], rows["cavalry"][0]) == (["-", "100%"], "0%")
    assert "buys no archer at 401 each, so it is left out" in reply.err


def test_a_unit_without_a_price_cannot_duel(crenel, tmp_path):
    mod = tmp_path / "ghost.toml"
    mod.write_text("units.ghost = { health = 10, speed = 10 }")
    assert "ghost is not for sale" in crenel("duel ghost archer --mod", mod).err
    assert "ghost" not in crenel("duel -n 1 --budget 200 --mod", mod).out


def test_a_unit_that_beats_all_is_dominant_and_one_that_all_beat_is_useless(crenel):
    command = f"duel -n 16 --budget 200 -j 1 {CHAMPION} --set units.archer.weapon.damage=0"
    matrix = crenel(f"{command} --json").json
    assert matrix["beats"] == {"infantry": ["archer", "cavalry"], "archer": [], "cavalry": ["archer"]}
    assert (matrix["dominant"], matrix["useless"]) == (["infantry"], ["archer"])
    assert "infantry is dominant" in crenel(command).out


def test_too_few_fights_flag_nothing(crenel):
    assert "no clear winner in 3 of 3 pairs" in crenel(f"duel -n 2 --budget 200 -j 1 {CHAMPION}").out


def test_worth_is_measured_for_each_band_on_either_side(crenel):
    exact = (
        "--set rules.combat.damage_spread=0 --set units.infantry.weapon={damage=13,reload=0.5} "
        "--set units.cavalry={health=1000,defense=3,cost=150,weapon={damage=0}} --set units.infantry.cost=200"
    )
    infantry, cavalry = crenel(f"duel infantry cavalry -n 2 -j 1 --budget 200 --json {exact}").json["worth"]
    assert infantry == {"damage_per_second": pytest.approx(20, rel=0.02), "damage_per_gold": 5, "cost_efficiency": None}
    assert cavalry == {"damage_per_second": 0, "damage_per_gold": 0, "cost_efficiency": 0}


def test_a_ban_follows_its_general_from_side_to_side(crenel):
    only = "--set units.archer.remove=true --set units.cavalry.remove=true --set buildings.castle.health=50"
    (ban,) = crenel(f"duel --ban infantry --general rusher -n 3 -j 1 --json {only}").json["bans"]
    assert (ban["general"], ban["seeds"], ban["usual_share"]) == ("rusher", [1, 2], 1)
    assert (ban["wins"], ban["draws"], ban["score"]) == (0, 0, 0)


def test_a_draw_under_a_ban_is_half_a_win(crenel):
    bans = crenel("duel --ban archer --ban cavalry -n 2 -j 1 --set rules.time_limit=1 --json").json["bans"]
    assert [(ban["unit"], ban["draws"], ban["score"]) for ban in bans] == [("archer", 2, 0.5), ("cavalry", 2, 0.5)]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--ban archer --ban archr", "did you mean 'archer'"),
        ("--ban archer --scenario battle", "nothing is bought in battle"),
        ("--ban archer archer infantry", "takes no units"),
        ("--general fsm", "add --ban UNIT"),
    ],
)
def test_a_ban_that_makes_no_sense_is_refused_before_any_match(crenel, words, cause):
    reply = crenel(f"duel {words}")
    assert (reply.code, cause in reply.err, "Playing" in reply.err) == (2, True, False)


def test_a_mirror_duel_tells_its_bands_apart(crenel):
    out = crenel("duel archer archer -n 2 --budget 200").out
    assert "archer fights itself, so only the sides differ" in out
    assert "1 archer of team 2" in out
    assert "Margin for archer of team 1" in out


def test_a_count_that_is_nearly_whole_is_not_shown_as_whole(crenel):
    assert "about 2 archer" in crenel("duel archer infantry -n 2 -j 1 --budget 399").out


@pytest.mark.parametrize("words", ["--ban archer", "--budget 200"])
def test_more_matches_are_not_advised_when_all_are_drawn(crenel, words):
    out = crenel(f"duel {words} -n 2 -j 1 --set rules.time_limit=1").out
    assert "draw" in out and "larger -n" not in out


@pytest.mark.parametrize(
    ("command", "scenario"),
    [
        ("duel archer infantry -n 4 --budget 400", "duel"),
        ("duel --ban archer -n 2", "classic"),
        ("tournament duel --generals fsm,rusher", "duel"),
    ],
)
def test_a_scenarios_unequal_handicaps_belong_to_no_unit_or_named_general(crenel, command, scenario):
    unequal = f'--set difficulties.easy.health=0.05 --set scenarios.{scenario}.difficulty=["easy","hard"]'
    outputs = (crenel(f"{command} -j 1 --json {more}").out for more in ("", unequal))
    plain, found = (json.loads(re.sub(r'"crenel watch (\\.|[^"])*"', '""', output)) for output in outputs)
    plain, found = (one["bans"][0] if "bans" in one else one for one in (plain, found))
    assert "both sides play at normal" in found["notes"][0]
    assert found | {"notes": []} == plain


def test_more_fights_are_not_advised_when_the_side_decides_them():
    spec = MatchupSpec(MatchSpec("duel", 1), ["archer", "infantry"], 400)
    answer = of_duel(play_duel(load_rules(), spec, 100, Simulated(first_side=1e9))).answer
    assert answer.endswith("The side of team 1 is favored.") and "larger -n" not in answer
