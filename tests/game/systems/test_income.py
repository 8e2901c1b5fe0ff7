import esper
import pytest

FARM = {"farm": {"extends": "tower", "income": {"gold": 6}}}


def farms(*teams):
    return [
        {"kind": "farm", "at": [10 + 30 * n, 20], **({"team": team} if team else {})} for n, team in enumerate(teams)
    ]


@pytest.fixture
def arena(arena):
    """With no unit on the field, a match would end at once in a stalemate."""

    def make(**tables):
        field = arena(**tables)
        field.spawn("infantry", team=1, at=(30, 5))
        return field

    return make


@pytest.mark.parametrize("tick_rate", [7, 10, 60])
def test_a_building_pays_its_own_team_at_its_rate_whatever_the_tick(arena, tick_rate):
    field = arena(objects=farms(1, 1), buildings=FARM, rules={"tick_rate": tick_rate, "starting_gold": 5})
    field.run(seconds=3)
    assert (field.team(1).income, field.team(1).earned, field.team(1).gold) == pytest.approx((12, 36, 41))
    assert field.team(2).earned == 0


def test_what_nobody_owns_pays_nobody(arena):
    field = arena(objects=farms(0), buildings=FARM)
    field.run(seconds=3)
    assert [field.team(team).earned for team in (0, 1, 2)] == [0, 0, 0]


def test_a_handicap_scales_it(arena):
    field = arena(objects=farms(1), buildings=FARM, difficulties={"normal": {"income": 0.5}})
    field.run(seconds=2)
    assert field.team(1).earned == pytest.approx(6)


def test_a_unit_can_pay_too_until_it_is_gone(arena):
    field = arena(units={"archer": {"income": {"gold": 4}}})
    (archer,) = field.spawn("archer", team=2, at=(10, 10))
    field.run(seconds=2)
    esper.delete_entity(archer)
    field.run(seconds=2)
    assert (field.team(2).earned, field.team(2).income) == pytest.approx((8, 0))


def test_an_income_pays_any_resource_under_the_handicap(arena):
    field = arena(
        resources={"stone": {}},
        buildings={"keep": {"income": {"stone": 2}}},
        difficulties={"rich": {"income": 3}},
        scenarios={"arena": {"difficulty": ["normal", "rich"]}},
    )
    field.run(seconds=5)
    assert [field.standing(team).resources["stone"] for team in (1, 2)] == pytest.approx([10, 30])
    assert field.team(1).gold == 100


def test_upkeep_drains_a_stock_to_zero_and_its_bearers_then_sense_it(arena):
    starve = {"starve": {"every": 1, "when": "unpaid", "damage": 10}}
    units = {"archer": {"upkeep": {"food": 2}, "triggers": starve}, "infantry": {"upkeep": 1, "triggers": starve}}
    field = arena(resources={"food": {"start": 11}}, units=units)
    archer, infantry = field.spawn("archer", 1, at=(10, 10)) + field.spawn("infantry", 1, at=(12, 10))
    field.run(seconds=5)
    assert field.health(archer) == 48
    field.run(seconds=2)
    assert (field.health(archer), field.health(infantry)) == (28, 145)
    assert (field.standing(1).resources["food"], field.team(1).gold) == pytest.approx((0, 86))
