import esper
import pytest

from crenel.engine.errors import InputError
from crenel.game import Identity

NEVER = {"idle": {"buy": {"plate": 0, "mail": 0, "infantry": 0, "archer": 0, "cavalry": 0}}}
PLATE = {"cost": 50, "seconds": 3, "only": ["infantry"], "apply": "plated"}


@pytest.fixture
def armory(arena):
    def make(plate=PLATE, objects=(), **tables):
        mod = {
            "rules": {"starting_gold": 1000},
            "generals": NEVER,
            "statuses": {"plated": {"stacks": 2, "scale": {"health": 2, "income": {"gold": 3}}}},
            "upgrades": {"plate": plate, "mail": PLATE | {"requires": ["plate"]}},
        }
        field = arena(objects=objects, mod=mod | tables)
        field.units = [field.spawn(*one, passive=True)[0] for one in TROOPS]
        return field

    return make


TROOPS = [("infantry", 1, (10, 10)), ("archer", 1, (12, 10)), ("infantry", 2, (50, 10))]


def test_it_takes_its_time_and_reaches_the_teams_present_and_future_units_with_the_tag(armory):
    field = armory()
    field.match.buy("plate", 1)
    field.run(2.9)
    assert field.match.run(0).teams[0].upgrades == []
    field.run(0.2)
    assert list(map(field.health, field.units)) == [290, 48, 145]
    (recruit,) = field.spawn("infantry", 1, at=(10, 14))
    field.run(5)
    team = field.match.run(0).teams[0]
    assert (field.health(recruit), team.upgrades, team.gold, team.spent) == (290, ["plate"], 950, {"plate": 50})


def test_it_is_bought_once_and_after_what_it_requires_and_then_stacks(armory):
    field = armory()
    field.match.buy("plate", 1)
    for name, cause in (("plate", "only once"), ("mail", "requires plate")):
        with pytest.raises(InputError, match=cause):
            field.match.buy(name, 1)
    field.run(3)
    field.match.buy("mail", 1)
    field.run(4)
    assert field.health(field.units[0]) == 580


def test_a_producer_that_lists_it_is_needed_and_kept_busy(armory):
    forge = {"forge": {"health": 9, "production": {"seconds": 1, "upgrades": ["plate"]}}}
    field = armory(objects=[{"kind": "forge", "team": 1, "at": [20, 20]}], buildings=forge)
    with pytest.raises(InputError, match="team 2 has no building that makes plate"):
        field.match.buy("plate", 2)
    field.match.buy("plate", 1)
    field.match.buy("cavalry", 1)
    field.run(3.5)
    assert (field.match.run(0).teams[0].upgrades, field.find("cavalry")) == (["plate"], [])
    field.run(0.5)
    assert field.find("cavalry")


def test_a_mine_has_the_upgrades_of_its_present_owner(armory):
    field = armory(PLATE | {"only": ["mine"]}, objects=[{"kind": "mine", "at": [10, 12]}])
    field.match.buy("plate", 1)
    field.run(4)
    assert field.team(1).income == 30
    field.spawn("archer", 2, at=(10, 14), count=3, passive=True)
    field.run(2)
    assert (field.team(1).income, field.team(2).income) == (0, 10)


def test_research_survives_a_snapshot_and_follows_a_reload(armory):
    field = armory()
    field.match.buy("plate", 1)
    field.run(1)
    snapshot, first = field.match.snapshot(), field.match.run(40)
    field.match.restore(snapshot)
    assert field.match.run(40).state_hash == first.state_hash
    field.match.reload(field.match.rules.amended("test", {"upgrades": {"plate": {"only": ["archer"]}}}))
    field.run(1)
    own = [unit for unit, who in esper.get_component(Identity) if who.is_unit and who.team == 1]
    assert sorted(map(field.health, own)) == [96, 145]
