from collections import Counter

import pytest


def test_a_batch_adds_up_the_matches_that_run_plays(crenel):
    batch = crenel("batch duel -n 3 --seed 4 --generals fsm,rusher --json").json
    seatings = [(4, "fsm,rusher"), (4, "rusher,fsm"), (5, "fsm,rusher")]
    runs = [crenel(f"run duel --seed {seed} --generals {generals} --json").json for seed, generals in seatings]
    won = [run for run in runs if run["winner"]]
    winners = Counter(run["teams"][run["winner"] - 1]["general"] for run in won)
    assert (batch["matches"], batch["seeds"], batch["draws"]) == (3, [4, 5], 3 - len(won))
    assert [(each["name"], each["wins"]) for each in batch["generals"]] == [(n, winners[n]) for n in ("fsm", "rusher")]
    wasted = [team["wasted_march"] for run in runs for team in run["teams"] if team["general"] == "rusher"]
    assert batch["generals"][1]["wasted_march"] == pytest.approx(sum(wasted) / 3)
    assert batch["wins_by_side"] == [sum(run["winner"] == side for run in won) for side in (1, 2)]
    assert batch["reasons"] == Counter(run["reason"] for run in runs)
    assert batch["median_seconds"] == sorted(run["seconds"] for run in runs)[1]


def test_output_is_the_same_for_any_jobs_and_progress_stays_out_of_it(crenel):
    alone, shared = (crenel(f"batch duel -n 5 --fresh --jobs {jobs}") for jobs in (1, 3))
    assert alone.out == shared.out
    assert "5 matches, seeds 1 to 5" in shared.out
    assert "Share of wins" in shared.out
    assert "5/5" in shared.err
    assert "5/5" not in shared.out


def test_a_batch_of_draws_claims_nothing_about_sides(crenel):
    command = "batch four-kings -n 5 --jobs 1 --set rules.time_limit=1"
    batch = crenel(f"{command} --json").json
    assert (batch["draws"], batch["wins_by_side"], batch["reasons"]) == (5, [0] * 4, {"time_limit": 5})
    assert all(side["interval"] == [0, 1] for side in batch["sides"])
    assert "Share of wins" not in crenel(command).out


def test_a_handicap_is_named_and_moves_with_its_general(crenel):
    command = "batch -n 2 -j 1 --generals fsm,fsm --difficulty easy,hard"
    assert "fsm (hard)" in crenel(command).out
    assert [(one["difficulty"], one["wins"]) for one in crenel(command, "--json").json["generals"]] == [
        ("easy", 0),
        ("hard", 2),
    ]


@pytest.fixture
def doomed(tmp_path):
    (mod := tmp_path / "doomed.toml").write_text(
        'difficulties.doomed.health = 0.05\nscenarios.duel.difficulty = ["doomed", "normal"]'
    )
    return mod


def test_a_scenarios_handicap_moves_with_its_general_too(crenel, doomed):
    batch = crenel("batch duel -n 20 -j 1 --json --mod", doomed).json
    assert [(one["label"], one["wins"]) for one in batch["generals"]] == [("fsm (doomed)", 0), ("fsm (normal)", 20)]
    assert (batch["strongest"], batch["favored_side"]) == ("fsm (normal)", None)


def test_so_it_does_in_a_comparison_with_rules_that_have_none(crenel, doomed):
    wins = crenel("compare --scenario duel -n 40 -j 1 --json", doomed).json["changes"][0]
    assert (wins["label"], wins["base"], wins["mod"]) == ("win rate of fsm (doomed with the mod)", 0.5, 0)


def test_a_mirror_match_speaks_only_of_the_sides(crenel):
    command = "batch duel -n 12 -j 1 --set scenarios.duel.armies.more={teams=[2],units=30,roster={archer=1}}"
    assert "fsm plays itself, so only the sides differ. The side of team 2 is favored." in crenel(command).out
    assert [crenel(command, "--json").json[field] for field in ("strongest", "favored_side")] == [None, 2]


MORE = "--set scenarios.duel.armies.more={teams=[2],units=30,roster={archer=1}}"


def test_a_scenarios_armies_stay_with_the_sides_and_it_says_so(crenel):
    assert "The armies of duel differ by side, and stay there" in crenel(f"batch duel -n 2 -j 1 {MORE}").out
    assert "armies and works of siege" in crenel("batch siege -n 1 -j 1 --set rules.time_limit=1").out
    assert crenel("batch duel -n 1 -j 1 --json").json["notes"] == []


def test_a_scenario_can_give_its_armies_to_the_entrants(crenel):
    batch = crenel(f"batch duel -n 20 -j 1 --json {MORE} --set scenarios.duel.armies_move=true").json
    assert batch["strongest"] == "fsm (33 archer, 3 cavalry, 4 infantry)"
    assert (batch["wins_by_side"], batch["notes"]) == ([10, 10], [])


def test_armies_that_differ_only_in_how_they_are_written_make_a_mirror_match(crenel):
    command = "batch duel -n 4 -j 1 --json --army archer=3,infantry=2 --army"
    same, reordered = (crenel(command, army).json for army in ("archer=3,infantry=2", "infantry=2,cavalry=0,archer=3"))
    assert same | {"stored": 4} == reordered
    assert (same["seeds"], len(same["entrants"])) == ([1, 4], 1)
    assert "names archer twice" in crenel(command, "archer=1,archer=2").err


def test_entrants_that_are_alike_share_a_row_and_the_answer_gives_their_mean(crenel):
    command = "batch duel -n 30 -j 1 --generals fsm,fsm,fsm --army archer=9 --army archer=1 --army archer=9"
    out, (strong, weak) = crenel(command).out, crenel(command, "--json").json["entrants"]
    assert (strong["teams"], strong["win_rate"], weak["teams"]) == (2, strong["wins"] / 60, 1)
    assert out.count("fsm (9 archer) (2 teams)") == 1
    assert f"wins {strong['win_rate']:.1%} of the matches" in out
