import pytest

from crenel.game import Match, load_rules
from crenel.game.generals.investing.planner import investments_of

CASTLES = [{"kind": "castle", "team": team, "at": at} for team, at in [(1, [8, 20]), (2, [51, 20])]]
GENERALS = ["fsm", "fuzzy", "neural", "utility", "minimax", "champion"]
FARM = {"cost": 200, "health": 300, "build_seconds": 5, "income": {"gold": 5}}
HOUSE = {"cost": 50, "health": 300, "build_seconds": 5, "housing": 3}
PALADINS = {
    "resources": {"stone": {}},
    "units": {
        "paladin": {
            "extends": "cavalry",
            "health": 2000,
            "weapon": {"damage": 150},
            "cost": {"gold": 400, "stone": 50},
            "requires": ["chapel", "plate"],
        }
    },
    "buildings": {
        "chapel": {"cost": 300, "health": 500, "build_seconds": 10, "requires": ["shrine"]},
        "shrine": {"cost": 100, "health": 500, "build_seconds": 5},
        "quarry": {"cost": 100, "health": 500, "build_seconds": 5, "income": {"stone": 2}},
        "folly": {"cost": 100, "health": 500, "footprint": 3, "tags": ["useless"], "income": {"gold": 0}},
    },
    "upgrades": {"plate": {"cost": 250, "seconds": 10}},
}


@pytest.fixture
def realm(arena):
    """Two generals who stay at home, with an income from their castles."""

    def make(income=30, general=None, castle=None, buildings=None, **tables):
        castles = {"castle": {"income": {"gold": income}, **(castle or {})}}
        mod = tables | {"buildings": castles | (buildings or {}), "generals": {"idle": general or {}}}
        return arena(objects=CASTLES, keeps=False, mod=mod)

    return make


def played(field, seconds):
    return field.match.run(10 * seconds).teams[0]


@pytest.mark.parametrize("general", GENERALS)
def test_every_general_follows_a_chain_to_a_better_soldier_and_buys_nothing_useless(general):
    rules = load_rules().amended(
        "test", PALADINS | {"buildings": PALADINS["buildings"] | {"castle": {"income": {"gold": 40}}}}
    )
    with Match(rules, generals=[general, general]) as match:
        team = match.run(2400).teams[0]
    assert team.fielded.get("paladin", 0) > 0
    assert team.upgrades == ["plate"]
    assert team.built.keys() == {"shrine", "chapel", "quarry"}


@pytest.mark.parametrize("never", ["paladin", "shrine", "plate", "quarry"])
def test_it_takes_no_step_on_a_chain_that_it_would_not_finish(realm, never):
    team = played(realm(general={"buy": {never: 0}}, **PALADINS), 200)
    assert not team.spent.keys() & {never, "chapel", "shrine", "paladin"}


@pytest.mark.parametrize(("gold", "is_built"), [(5, True), (0.5, False)])
def test_it_builds_what_pays_within_its_horizon(realm, gold, is_built):
    team = played(realm(buildings={"farm": FARM | {"income": {"gold": gold}}}), 120)
    assert ("farm" in team.built) == is_built
    assert team.units >= 5


def test_it_stops_expanding_when_it_cannot_spend_more(realm):
    field = realm(castle={"production": {"seconds": 5}}, buildings={"farm": FARM})
    assert 2 <= played(field, 600).built["farm"] <= 4  # 40 gold a second keeps the castle busy


def test_it_builds_houses_as_it_needs_them(realm):
    team = played(realm(buildings={"house": HOUSE}), 200)
    assert team.units >= 24
    assert team.units / 3 <= team.built["house"] <= team.units / 3 + 2


@pytest.mark.parametrize(("income", "fewest", "most"), [(20, 0, 0), (150, 2, 5)])
def test_it_adds_producers_only_when_gold_would_pile_up(realm, income, fewest, most):
    barracks = {"cost": 200, "health": 500, "build_seconds": 5, "production": {"seconds": 5}}
    field = realm(income, castle={"production": {"seconds": 5}}, buildings={"barracks": barracks})
    assert fewest <= played(field, 200).built.get("barracks", 0) <= most


def test_it_builds_the_producer_without_which_it_has_no_soldiers(realm):
    barracks = {"cost": 600, "health": 500, "production": {"seconds": 1}}
    assert played(realm(10, castle={"production": {"remove": True}}, buildings={"barracks": barracks}), 200).units


@pytest.mark.parametrize(
    ("effect", "is_bought"),
    [
        ({"scale": {"health": 1.5}}, True),
        ({"boost": {"defense": 8}}, True),
        ({"scale": {"weapon": {"reload": 2}}}, False),
    ],
)
def test_it_researches_what_strengthens_its_army(realm, effect, is_bought):
    field = realm(statuses={"new": effect}, upgrades={"drill": {"cost": 400, "apply": "new"}})
    assert bool(played(field, 300).upgrades) == is_bought


def test_it_fortifies_only_where_enemies_have_come(realm):
    field = realm(buildings={"tower": {"cost": 300, "build_seconds": 5}})
    assert not played(field, 100).built
    field.spawn("infantry", 2, at=(18, 20), count=12, passive=True)
    assert 1 <= played(field, 100).built["tower"] <= 3
    assert all(field.tile(tower)[0] > 8 for tower in field.find("tower", 1))
    assert not field.find("tower", 2)


def test_a_build_order_comes_first_and_says_why_it_saves(realm):
    rows = {
        "later": {"buy": "folly", "count": 2, "when": "chapel > 0 and time > 60"},
        "opening": {"buy": "chapel"},
        "first": {"buy": "archer", "count": 2, "priority": 1},
    }
    field = realm(20, general={"build_order": rows, "buy": {"paladin": 0}}, **PALADINS)
    assert played(field, 18).spent == {"archer": 400}
    memory = investments_of(field.world, 1)
    assert (memory.saving_for, memory.why) == (
        "shrine",
        "it leads to chapel, and the row opening of its build order asks for it",
    )
    assert played(field, 40).built == {"shrine": 1, "chapel": 1}
    assert played(field, 100).built["folly"] == 2


def test_a_row_with_a_share_keeps_its_good_at_that_share_of_all_spending(realm):
    rows = {"some": {"buy": "archer", "count": 99, "share": 0.25}}
    field = realm(40, general={"build_order": rows, "buy": {"archer": 0.001}})
    spent = played(field, 100).spent
    assert 0.18 < spent["archer"] / sum(spent.values()) <= 0.25


def test_a_row_that_it_cannot_save_for_does_not_stop_its_soldiers(realm):
    field = realm(0, general={"build_order": {"first": {"buy": "chapel"}}}, rules={"starting_gold": 90}, **PALADINS)
    field.team(1).gold = 0
    field.spawn("infantry", 1, at=(12, 20))
    field.run(10)
    assert investments_of(field.world, 1).saving_for is None


def test_it_keeps_no_more_than_its_income_can_feed(realm):
    team = played(realm(20, units={"*": {"upkeep": 2}}), 600)
    assert 7 <= team.units <= 10


def test_plans_survive_a_snapshot(realm):
    field = realm(**PALADINS | {"buildings": PALADINS["buildings"] | {"farm": FARM, "house": HOUSE}})
    field.run(43)
    snapshot, first = field.match.snapshot(), field.match.run(1200)
    field.match.restore(snapshot)
    again = field.match.run(1200)
    assert (again.state_hash, again.teams) == (first.state_hash, first.teams)


def test_gold_does_not_idle_while_it_waits_for_a_soldier_that_costs_none(realm):
    wisp = {"extends": "archer", "health": 900, "cost": {"gold": 0, "mana": 30}}
    field = realm(castle={"income": {"gold": 30, "mana": 1}}, resources={"mana": {}}, units={"wisp": wisp})
    team = played(field, 200)
    assert (team.fielded["wisp"], team.gold < 500) == (6, True)


def test_it_builds_no_more_mines_than_it_can_guard(realm):
    team = played(realm(buildings={"mine": {"cost": 300}}), 200)
    assert team.units > 4 * team.built.get("mine", 0)


def test_it_walls_itself_in_with_walls_and_not_with_what_is_required(realm):
    buildings = PALADINS["buildings"] | {"stakes": {"cost": 10, "health": 200}}
    field = realm(general={"buy": {"paladin": 0}}, **PALADINS | {"buildings": buildings})
    field.spawn("infantry", 2, at=(20, 20), count=12, passive=True)
    assert played(field, 100).built.keys() == {"stakes"}


def test_it_builds_a_tower_that_cannot_be_hurt(realm):
    field = realm(buildings={"tower": {"cost": 150, "health": {"remove": True}}})
    field.spawn("infantry", 2, at=(20, 20), count=12, passive=True)
    assert played(field, 60).built["tower"]


@pytest.mark.parametrize("health", [60, 300, 450])
def test_it_pays_for_no_chain_without_buying_what_it_leads_to(realm, health):
    paladin = PALADINS["units"]["paladin"] | {"health": health, "weapon": {"damage": 40}}
    team = played(realm(**PALADINS | {"units": {"paladin": paladin}}), 500)
    assert ("paladin" in team.spent) == bool(team.spent.keys() & {"shrine", "chapel", "plate"})
