from dataclasses import asdict

from crenel.game import Match, load_rules


def test_json_is_the_result_of_the_same_match_in_python(crenel):
    printed = crenel("run skirmish --seed 5 --generals turtle,fsm --units 12 --map lakeside --ticks 90 --json").json
    with Match(load_rules(), "skirmish", 5, generals=["turtle", "fsm"], units=12, map="lakeside") as match:
        expected = asdict(match.run(90))
    del expected["deaths"], expected["period"]
    for team in expected["teams"]:
        del team["deaths"], team["history"]
    assert printed == expected | {"cpu_seconds": printed["cpu_seconds"], "files": []}
    assert (printed["ticks"], printed["reason"], printed["winner"]) == (90, "stopped", None)


def test_settings_apply_after_mods(crenel, tmp_path):
    mod = tmp_path / "rich.toml"
    mod.write_text("rules.starting_gold = 150")
    teams = crenel("run --ticks 0 --json --set rules.starting_gold={add=7} --mod", mod).json["teams"]
    assert [team["gold"] for team in teams] == [157, 157]


def test_each_kind_of_ending_is_put_in_words(crenel):
    winner = crenel("run duel --json").json["winner"]
    assert f"Team {winner} (fsm) wins at " in crenel("run duel").out
    assert "A draw at 0:02, by the time limit." in crenel("run --set rules.time_limit=2").out
    assert "Stopped at 0:01" in crenel("run --ticks 10").out


def test_a_win_by_a_trigger_is_named_with_the_score(crenel):
    row = "scenarios.classic.triggers.end={every=2,teams=[2],win=true,pay={points=1500}}"
    out = crenel(f"run --set resources.points.start=1 --set {row}").out
    assert "Team 2 (fsm) wins at 0:02, by the trigger 'end'." in out
    assert "points: 1 to 1,501" in out


def test_exact_armies_can_be_given(crenel):
    teams = crenel("run duel --ticks 0 --json --army archer=3,cavalry=1 --army infantry=2").json["teams"]
    assert [team["fielded"] for team in teams] == [{"archer": 3, "cavalry": 1}, {"infantry": 2}]
    assert "'archer' is not a unit and a count" in crenel("run duel --army archer --army infantry=2").err


def test_a_recorded_match_is_the_same_match_and_can_be_branched(crenel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plain = crenel("run skirmish --ticks 95 --json").json["state_hash"]
    assert crenel("run skirmish --ticks 95 --json --record a.crenel --log a.csv").json["state_hash"] == plain
    assert crenel("run a.crenel --at 9.5 --ticks 0 --json").json["state_hash"] == plain
    other = crenel("run a.crenel --at 2 --ticks 75 --generals champion,rusher --record b.crenel --json").json
    assert ([team["general"] for team in other["teams"]], other["ticks"]) == (["champion", "rusher"], 95)
    assert crenel("run b.crenel --ticks 95 --json").json["state_hash"] == other["state_hash"] != plain
    assert "it ends at 9.5 s, before --at 70" in crenel("run a.crenel --at 1:10").err
