import pytest

from crenel.game import Match

DUMMY = {"extends": "infantry", "health": 1e6}


@pytest.mark.parametrize(("kind", "distance"), [("infantry", 0.6), ("archer", 2)])
def test_damage_is_what_the_victim_lost_and_time_counts_only_in_range(arena, kind, distance):
    field = arena(units={"dummy": DUMMY})
    field.spawn(kind, 1, (20, 20))
    field.spawn(kind, 1, (20, 35))
    (dummy,) = field.spawn("dummy", 2, (20 + distance, 20), passive=True)
    attacker, victim = field.match.run(300).teams
    assert attacker.damage == {kind: pytest.approx(1e6 - field.health(dummy), abs=0.01)}
    assert attacker.attacking == {kind: pytest.approx(30, abs=1)}
    assert victim.damage == victim.attacking == {}


def test_tallies_go_back_with_a_snapshot(base):
    with Match(base, "duel") as match:
        start = match.snapshot()
        first = match.run()
        match.restore(start)
        again = match.run()
    assert (again.teams, again.deaths) == (first.teams, first.deaths)
    assert sum(count for *_, count in first.deaths) == sum(team.losses for team in first.teams) > 0
