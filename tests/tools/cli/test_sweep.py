import pytest

DUEL = "--duel archer,infantry --budget 600 --jobs 1"
DAMAGE = "units.archer.weapon.damage"


def test_a_curve_rises_with_damage_and_says_where_it_passes_a_half(crenel):
    found = crenel(f"sweep {DAMAGE}=5:85:80 -n 16 {DUEL} --json").json
    assert [(point["at"], point["value"]) for point in found["points"]] == [([5], 0), ([85], 1)]
    assert "passes 50% between 5 and 85" in crenel(f"sweep {DAMAGE}=5:85:80 -n 16 {DUEL}").out


def test_a_point_is_the_duel_with_that_setting(crenel):
    (point,) = crenel(f"sweep units.archer.cost=150:150:1 -n 10 --metric margin {DUEL} --json").json["points"]
    duel = crenel("duel archer infantry --budget 600 -n 10 --jobs 1 --set units.archer.cost=150 --json").json
    assert point["value"] == pytest.approx(duel["margin"])
    assert point["metrics"]["win_rate"]["interval"] == duel["intervals"][0]
    assert point["metrics"]["median_seconds"]["value"] == duel["median_seconds"]


def test_two_keys_make_a_grid_whose_steps_gather_no_rounding_error(crenel):
    command = f"sweep {DAMAGE}=20:25:10 units.archer.weapon.reload=1.1:1.3:0.1 -n 4 {DUEL}"
    assert [point["at"] for point in crenel(f"{command} --json").json["points"]] == [[20, 1.1], [20, 1.2], [20, 1.3]]
    assert "The columns are units.archer.weapon.reload" in crenel(command).out


def test_a_mirror_match_shows_its_length(crenel):
    found = crenel("sweep rules.time_limit=2:4:2 -n 2 --jobs 1 --json").json
    assert (found["metric"], [point["value"] for point in found["points"]]) == ("seconds", [2, 4])


def test_a_ranking_puts_what_matters_first_and_leaves_out_zeros(crenel):
    found = crenel(
        f"sweep --rank units.cavalry.speed {DAMAGE} units.archer.defense --nudge 50 -n 12 {DUEL} --json"
    ).json
    first, last = found["effects"]
    assert (first["key"], first["low"], first["high"]) == (DAMAGE, 14.5, 43.5)
    assert first["interval"][0] > 0 == last["change"]
    assert found["left_out"] == ["units.archer.defense"]


def test_a_ranking_keeps_a_whole_number_whole(crenel):
    (effect,) = crenel(f"sweep --rank scenarios.duel.deployment.regiment -n 4 {DUEL} --json").json["effects"]
    assert (effect["low"], effect["high"]) == (14, 18)


@pytest.mark.parametrize("keys", [f"{DAMAGE}=20:30:10", f"{DAMAGE}=20:30:10 rules.salt=1:1:1", f"--rank {DAMAGE}"])
def test_each_form_draws_its_plot(crenel, tmp_path, keys):
    assert crenel(f"sweep {keys} -n 4 {DUEL} --report", tmp_path / "page.html").code == 0
    assert DAMAGE in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("", "takes one KEY=LOW:HIGH:STEP"),
        (f"{DAMAGE}=1:2", "is no range"),
        (f"{DAMAGE}=2:1:1", "LOW must be at most HIGH"),
        (f"{DAMAGE}=1:2:0", "STEP more than 0"),
        (f"{DAMAGE}=1:nan:1", "finite"),
        (f"{DAMAGE}=1:1e9:1", "limit of 1,000 points"),
        (f"{DAMAGE}=1:99:1 units.archer.speed=1:99:1", "limit of 1,000"),
        (f"{DAMAGE}=1:2:1 --metric second", "did you mean 'seconds'"),
        ("units.archer.sped=1:2:1", "did you mean 'speed'"),
        ("units.archer.sprite=1:2:1", "not a number"),
        ("units.archer.speed=1:100001:100000", "units.archer.speed"),
        ("--rank --nudge 100", "a nudge must be"),
    ],
)
def test_bad_input_is_named(crenel, words, complaint):
    reply = crenel(f"sweep {words}")
    assert reply.code == 2
    assert complaint in reply.err
