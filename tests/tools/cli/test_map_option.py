def test_settings_reach_a_map_that_is_given_by_its_path(crenel, tmp_path):
    (tmp_path / "mine.toml").write_text("[maps.mine]\ngenerate.seed = 3")
    by_path = crenel("run --ticks 9 --json --set maps.mine.generate.seed=5 --map", tmp_path / "mine.toml")
    by_name = crenel("run --ticks 9 --json --set maps.random.generate.seed=5 --map random")
    assert by_path.json["state_hash"] == by_name.json["state_hash"]


def test_workers_play_a_map_file(crenel, tmp_path):
    (tmp_path / "a.map").write_text("type octile\nheight 20\nwidth 30\nmap\n" + ("." * 30 + "\n") * 20)
    words = "batch skirmish -n 2 --json --fresh --set rules.time_limit=40 --jobs"
    alone, shared = (crenel(f"{words} {jobs} --map", tmp_path / "a.map").json for jobs in (1, 2))
    assert alone == shared
    assert shared["map"] == "a.map"


def test_a_duel_is_fought_on_the_map_asked_for(crenel, tmp_path):
    (tmp_path / "moat.toml").write_text(
        "maps.moat.terrain = '''" + ("." * 12 + "~" * 16 + "." * 12 + "\n") * 20 + "'''"
    )
    words = "duel infantry cavalry -n 2 --jobs 1 --json --set rules.time_limit=90"
    assert crenel(words).json["draws"] == 0
    assert crenel(f"{words} --map", tmp_path / "moat.toml").json["draws"] == 2
