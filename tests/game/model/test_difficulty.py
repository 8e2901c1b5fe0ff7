import pytest

from crenel.engine.errors import InputError
from crenel.game import Match


def test_each_team_gets_its_own_income_and_health(arena):
    mines = [{"kind": "mine", "at": [15, 20]}, {"kind": "mine", "at": [45, 20]}]
    field = arena(objects=mines, scenarios={"arena": {"difficulty": ["easy", "hard"]}})
    units = [field.spawn("infantry", team, (30 * team - 13, 20))[0] for team in (1, 2)]
    field.run(10)
    full = field.match.rules.units["infantry"].health
    assert [field.team(1).earned, field.team(2).earned] == pytest.approx([80, 125])
    assert list(map(field.health, units)) == pytest.approx([full * 0.9, full * 1.1])
    assert set(field.match.frame().figures["health"]) == {1}


def test_each_general_thinks_at_its_own_interval(base):
    with Match(base, difficulty=["easy", "hard"]) as match:
        match.step(59)
        assert [team.senses["time"] for team in match.frame().teams] == [3, 5.5]


def test_hard_beats_easy_from_either_side(base):
    for seed, levels in enumerate([["easy", "hard"], ["hard", "easy"]] * 2):
        with Match(base, seed=seed, difficulty=levels) as match:
            assert levels[match.run().winner - 1] == "hard"


def test_one_level_holds_for_all(base):
    with Match(base, "four-kings", difficulty=["hard"]) as match:
        assert match.stage.difficulty == ["hard"] * 4


@pytest.mark.parametrize(("levels", "cause"), [(["esy"], "did you mean 'easy'"), (["easy"] * 3, "2 teams")])
def test_bad_levels_name_their_cause(base, levels, cause):
    with pytest.raises(InputError, match=cause):
        Match(base, difficulty=levels)
