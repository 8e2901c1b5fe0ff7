import pytest

DUEL = "--duel archer,infantry --budget 400 --jobs 1"


def verdicts(found):
    return {change["metric"]: change["verdict"] for change in found["changes"]}


def test_a_mod_that_turns_a_duel_round_has_changed_it_by_the_first_look(crenel, tmp_path):
    mod = tmp_path / "blunt.toml"
    mod.write_text("units.archer.weapon.damage = 8")
    found = crenel(f"compare {DUEL} --json", mod).json
    assert (found["verdict"], found["matches"], found["seeds"]) == ("changed", 100, [1, 50])
    win_rate = found["changes"][0]
    assert win_rate["mod"] == 0
    assert win_rate["interval"][0] < win_rate["change"] == -win_rate["base"] < win_rate["interval"][1] < 0


def test_a_few_matches_are_inconclusive_and_it_says_how_many_more_to_play(crenel):
    reply = crenel(f"compare rules.salt=1 -n 8 {DUEL}")
    found = crenel(f"compare rules.salt=1 -n 8 {DUEL} --json").json
    assert set(verdicts(found).values()) == {"inconclusive"}
    assert f"-n {8 + found['more_matches']}." in reply.out


def test_a_mod_that_the_matches_never_touch_is_no_meaningful_change(crenel):
    reply = crenel(f"compare units.cavalry.speed=99 -n 40 --margin 60 {DUEL}")
    assert "No meaningful change: win rates are within 60 points" in reply.out
    assert "exactly the same" in reply.out


def test_a_mirror_match_says_what_can_move_and_counts_a_new_units_use(crenel):
    command = "compare pikemen -n 2 --jobs 1 --set rules.time_limit=5"
    assert "mirror match" in crenel(command).out
    assert {"seconds", "use.archer", "use.pikeman"} < set(verdicts(crenel(f"{command} --json").json))


def test_the_answer_is_the_same_for_any_number_of_jobs(crenel):
    one, two = (crenel(f"compare rules.salt=2 -n 4 {DUEL} --jobs {jobs} --fresh --json").json for jobs in (1, 2))
    assert one == two


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("no-such-mod", "no file or folder"),
        ("pikemen --duel archer", "two units"),
        ("pikemen --duel archer,pikeman", "pikemen adds pikeman, so there is no twin duel"),
        ("pikemen --duel archer,wizard", "unknown unit 'wizard'"),
        ("pikemen --duel archer,infantry --generals fsm,fsm", "drop --scenario"),
        ("pikemen -n 1", "at least 2 matches"),
        ("pikemen --margin nan", "a margin must be"),
        ('scenarios.classic.generals=["fsm","rusher"]', "changes who plays"),
    ],
)
def test_bad_input_is_named(crenel, words, complaint):
    reply = crenel(f"compare {words}")
    assert reply.code == 2
    assert complaint in reply.err


def test_a_mod_that_a_setting_undoes_is_known_to_change_nothing(crenel, tmp_path):
    (tmp_path / "mod.toml").write_text("units.archer.health = 1")
    reply = crenel("compare --duel archer,infantry --budget 200 --set units.archer.health=70", tmp_path / "mod.toml")
    assert "leaves every rule of these matches as it was" in reply.out
    assert "does a --set undo it?" in reply.out


def test_a_unit_that_nobody_fields_gets_no_row(crenel, tmp_path):
    (mod := tmp_path / "giant.toml").write_text('units.giant = { extends = "infantry", cost = 100_000 }')
    text = crenel("compare -n 2 -j 1 --set rules.time_limit=60", mod).out
    assert "use of infantry" in text and "use of giant" not in text and "that nobody fielded" in text


def test_a_rival_that_wins_from_either_side_gives_no_verdict_on_sides(crenel):
    command = "compare rules.salt=1 -n 20 -j 1 --scenario duel --army archer=5 --army"
    assert "side" not in verdicts(crenel(command, "archer=1", "--json").json)
    assert "cannot show whether the mod favors a side" in crenel(command, "archer=1").out
    assert "side" in verdicts(crenel(command, "archer=5", "--generals", "fsm,rusher", "--json").json)
