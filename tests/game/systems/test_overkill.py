import esper
import pytest

from crenel.game.systems.projectiles import Launches

EXACT = {"rules": {"combat": {"damage_spread": 0}}, "projectiles": {"arrow": {"scatter": 0, "lead": 1}}}


def loosed(field):
    return field.world[Launches]["count"][0]


@pytest.mark.parametrize("weapons", [{}, {"second": {"damage": 29, "range": 250, "reload": 1, "projectile": "arrow"}}])
def test_archers_loose_no_more_than_it_takes(arena, weapons):
    field = arena(units={"archer": {"weapons": weapons}}, **EXACT)
    field.spawn("archer", 1, (20, 20), 40)
    victims = [field.spawn("infantry", 2, at)[0] for at in [(26, 20), (14, 20), (20, 26), (20, 14)]]
    field.run(1)
    assert not any(map(esper.entity_exists, victims))
    assert loosed(field) == 4 * 6  # 145 health takes 6 arrows of 29 - 4


def test_blows_that_land_at_once_are_spread_too(arena):
    field = arena(units={"cavalry": {"weapon": {"damage": 60, "range": 250}}}, **EXACT)
    field.spawn("cavalry", 1, (20, 20), 3)
    victims = [field.spawn("archer", 2, (column, 20), passive=True)[0] for column in (24, 25, 26)]
    field.run(0.1)
    assert not any(map(esper.entity_exists, victims))


def test_an_arrow_that_will_miss_is_not_counted_on(arena):
    field = arena(projectiles={"arrow": {"speed": 20, "lead": 0}}, units={"archer": {"weapon": {"damage": 500}}})
    field.spawn("archer", 1, (20, 20))
    field.spawn("infantry", 2, (25, 17), order="move", target=(25.5 * 32, 25 * 32))
    field.run(6)
    assert loosed(field) == 4


def test_no_team_saves_its_arrows_at_the_cost_of_another(arena):
    field = arena(generals=["idle"] * 3, **EXACT)
    for team, column in ((1, 13), (2, 27)):
        field.spawn("archer", team, (column, 20), 7)
    field.spawn("infantry", 3, (20, 20))
    field.run(0.1)
    teams = field.match.frame().projectiles["team"].tolist()
    assert teams.count(1) == teams.count(2) > 0
