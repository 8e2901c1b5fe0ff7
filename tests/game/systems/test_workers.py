import esper
import numpy as np
import pytest

from crenel.engine.ecs import Kinds, state_hash
from crenel.engine.errors import InputError
from crenel.game import Deposit, Gatherer, Health, Match, Worker, WorkerJob, load_rules
from crenel.game.model.frame import EventKind
from crenel.game.model.quantities import TILE
from crenel.game.replay.frame_checks import check_frames
from crenel.game.replay.frame_packing import pack_frames, unpack_frames
from crenel.game.systems.components import Construction
from crenel.game.systems.construction import start_construction
from crenel.game.systems.gathering_gains import best_drop_off, worker_gain
from crenel.game.systems.placement import find_place
from crenel.game.systems.purchases import purchase_fault
from crenel.game.systems.worker_jobs import GatherWishes
from crenel.game.viewer.panels.worker_rows import worker_rows

PEASANT = {"health": 30, "speed": 64, "gather": {"gold": 5, "stone": 2, "load": 10}, "repair": 20}
BUILDINGS = {
    "hall": {"footprint": 3, "health": 1000, "vital": True},
    "seam": {"deposit": {"gold": 10_000}},
    "pocket": {"deposit": {"gold": 25}},
    "quarry": {"deposit": {"stone": 10_000}},
    "shed": {"cost": 100, "health": 200, "build_seconds": 2, "drop_off": ["gold"]},
    "chapel": {"cost": 300, "health": 400, "build_seconds": 8, "builders": ["peasant"]},
}
TABLES = {"units": {"peasant": PEASANT}, "buildings": BUILDINGS, "resources": {"stone": {}}}


@pytest.fixture
def village(arena):
    """Team 1 has a hall at (20, 20). A soldier of team 2 stands far off, so that the match goes on."""

    def make(things, workers=1, terrain=("." * 60,) * 40, **tables):
        objects = [
            {"kind": kind, "at": [column, row], **({"team": team[0]} if team else {})}
            for kind, column, row, *team in [("hall", 20, 20, 1), *things]
        ]
        merged = {name: {**TABLES.get(name, {}), **tables.get(name, {})} for name in {*TABLES, *tables}}
        merged["rules"] = {"starting_gold": 0, **tables.get("rules", {})}
        merged["generals"] = {"idle": {"buy": {"shed": 0, "chapel": 0}}}
        field = arena(list(terrain), objects, mod=merged)
        field.spawn("infantry", team=2, at=(58, 38))
        field.peasants = field.spawn("peasant", team=1, at=(22, 20), count=workers, order=None)
        return field

    return make


def jobs(field):
    return [WorkerJob(esper.component_for_entity(one, Worker).job) for one in field.peasants]


def taken(field, kind):
    return [round(esper.component_for_entity(one, Deposit).taken, 6) for one in field.find(kind)]


def begin(field, kind, at):
    start_construction(field.world, field.world.get(Kinds).numbers[kind], 1, *at)
    return field.find(kind)[-1]


def number(field, kind):
    return field.world.get(Kinds).numbers[kind]


def test_it_carries_load_after_load_and_nothing_comes_from_nowhere(village):
    field = village([("seam", 28, 20)])
    field.run(seconds=60)
    carried = esper.component_for_entity(field.peasants[0], Gatherer).carried
    assert field.team(1).gold % 10 == 0
    assert field.team(1).gold >= 70
    assert taken(field, "seam") == [pytest.approx(field.team(1).gold + carried)]


def test_income_and_the_forecast_match_what_is_delivered(village):
    field = village([("seam", 30, 20), ("seam", 20, 30)], workers=6)
    field.run(seconds=0.1)
    forecast = worker_gain(field.world, number(field, "peasant"), 1)[0]
    field.run(seconds=80)
    before = field.team(1).gold
    field.run(seconds=100)
    delivered = (field.team(1).gold - before) / 100
    assert field.team(1).income == pytest.approx(delivered, rel=0.2)
    assert 6 * forecast == pytest.approx(delivered, rel=0.15)


def test_a_deposit_that_runs_out_vanishes_and_the_next_is_taken(village):
    field = village([("pocket", 25, 20), ("seam", 32, 20)], workers=2)
    field.run(seconds=30)
    assert not field.find("pocket")
    assert [event.what for event in field.match.frame().events] == [EventKind.EXHAUSTED]
    carried = sum(esper.component_for_entity(one, Gatherer).carried for one in field.peasants)
    assert field.team(1).gold + carried == pytest.approx(25 + taken(field, "seam")[0])
    assert taken(field, "seam")[0] > 0


def test_the_last_of_a_deposit_is_brought_home_and_income_falls_to_nothing(village):
    field = village([("pocket", 25, 20)])
    field.run(seconds=300)
    assert (field.team(1).gold, field.team(1).income, jobs(field)) == (25, 0, [WorkerJob.REST])
    assert not worker_gain(field.world, number(field, "peasant"), 1).any()


def test_a_wood_is_cleared_from_its_edge(village):
    field = village([("pocket", column, row) for column in (26, 27, 28) for row in (19, 20, 21)], workers=5)
    field.run(seconds=90)
    assert field.team(1).gold == pytest.approx(9 * 25)


def test_a_deposit_has_room_for_only_so_many(village):
    field = village([("seam", 26, 20)], workers=6)
    field.run(seconds=20)
    assert jobs(field).count(WorkerJob.REST) == 2
    assert not worker_gain(field.world, number(field, "peasant"), 1).any()


def test_the_nearest_deposit_is_the_nearest_on_foot(village):
    ridge = ["".join("#" if column == 24 and row > 1 else "." for column in range(60)) for row in range(40)]
    field = village([("seam", 26, 20), ("seam", 10, 20)], terrain=ridge)
    field.run(seconds=20)
    assert taken(field, "seam")[0] == 0 < taken(field, "seam")[1]


def test_workers_share_themselves_out_by_the_wishes(village, monkeypatch):
    monkeypatch.setattr("crenel.game.generals.investing.planner.steer_gatherers", lambda *_: None)
    field = village([("seam", 26, 20), ("seam", 26, 23), ("quarry", 14, 20), ("quarry", 14, 23)], workers=8)

    def at_stone():
        field.run(seconds=25)
        return int(field.world[Gatherer]["resource"].sum())

    assert at_stone() == 4
    field.world[GatherWishes][1] = 1, 3
    assert at_stone() == 6
    field.world[GatherWishes][1] = 1, 0
    assert at_stone() == 0


def test_a_drop_off_goes_beside_the_deposit_and_gains_what_was_forecast(village):
    field = village([("seam", 32, 20)], workers=3)

    def rate():
        before = field.team(1).earned
        field.run(seconds=100)
        return (field.team(1).earned - before) / 100

    slow, gain = rate(), best_drop_off(field.world, number(field, "shed"), 1)[0]
    place = find_place(field.world, number(field, "shed"), 1, (20.5 * TILE, 20.5 * TILE), (0, 0))
    assert max(abs(place[0] - 32), abs(place[1] - 20)) == 2
    begin(field, "shed", place)
    field.run(seconds=15)
    assert rate() - slow == pytest.approx(gain[0], rel=0.3)
    assert not best_drop_off(field.world, number(field, "shed"), 1)[0].any()


def test_a_building_with_builders_waits_for_them(village):
    field = village([], workers=0)
    begin(field, "chapel", (30, 20))
    field.run(seconds=20)
    assert "no unit that can build" in purchase_fault(field.world, 1, "chapel", 1)
    assert field.world[Construction]["progress"].max() == 0
    field.spawn("peasant", team=1, at=(29, 20), count=2, order=None)
    assert purchase_fault(field.world, 1, "chapel", 1).startswith("that costs")
    field.run(seconds=3.9)
    assert field.world[Construction]["present"].any()
    field.run(seconds=1.5)
    assert not field.world[Construction]["present"].any()


def test_only_a_share_of_the_gatherers_leave_to_build_and_they_go_back(village):
    field = village([("seam", 26, 20)], workers=4)
    field.run(seconds=5)
    begin(field, "chapel", (20, 26))
    field.run(seconds=1)
    assert jobs(field).count(WorkerJob.BUILD) == 2
    field.run(seconds=15)
    assert set(jobs(field)) <= {WorkerJob.GATHER, WorkerJob.DELIVER}


@pytest.mark.parametrize(("gold", "health"), [(100, 200), (10, 90), (0, 50)])
def test_repairs_cost_a_share_of_the_price(village, gold, health):
    field = village([("shed", 26, 20, 1)], workers=3, rules={"starting_gold": gold})
    (shed,) = field.find("shed")
    esper.component_for_entity(shed, Health).current = 50
    field.run(seconds=15)
    assert field.health(shed) == pytest.approx(health)
    assert field.team(1).spent == pytest.approx((health - 50) / 200 * 50)


def test_it_flees_from_a_soldier_and_comes_back(village):
    field = village([("seam", 34, 20)])
    field.run(seconds=7)
    (raider,) = field.spawn("infantry", team=2, at=(37, 20))
    field.run(seconds=3)
    assert jobs(field) == [WorkerJob.FLEE]
    assert field.tile(field.peasants[0])[0] < 30
    esper.delete_entity(raider, immediate=True)
    field.run(seconds=40)
    assert field.team(1).gold >= 10


@pytest.mark.parametrize("change", [{"sight": 40}, {}])
def test_it_takes_no_notice_of_what_it_cannot_see(village, change):
    wall = ["".join("#" if column == 27 and not change else "." for column in range(60)) for _ in range(40)]

    def gold_with(enemies):
        field = village([("seam", 25, 20)], terrain=wall, units={"peasant": {**PEASANT, **change}})
        field.spawn("infantry", team=2, at=(28, 20), count=enemies, order="hold" if enemies else None)
        field.run(seconds=20)
        return field.team(1).gold

    assert gold_with(1) == gold_with(0) > 0


def test_a_general_leaves_it_alone_but_a_program_can_order_it(village):
    field = village([("seam", 26, 20)])
    field.match.order(field.peasants, "move", (10.5 * TILE, 30.5 * TILE))
    field.run(seconds=20)
    assert field.tile(field.peasants[0]) == pytest.approx((10, 30), abs=1)
    assert taken(field, "seam") == [0]
    field.match.order(field.peasants, "work")
    field.run(seconds=20)
    assert field.team(1).gold > 0
    with pytest.raises(InputError, match="only workers"):
        field.match.order(field.find("infantry"), "work")


def test_an_unarmed_unit_with_an_income_stays_at_home(village):
    field = village([("mine", 40, 20)], workers=0, units={"taxman": {"health": 30, "speed": 64, "income": {"gold": 1}}})
    (taxman,) = field.spawn("taxman", team=1, at=(35, 30), order=None)
    field.run(seconds=20)
    assert np.abs(np.subtract(field.tile(taxman), 20)).max() < 5.5


def test_a_match_goes_on_from_a_snapshot_as_it_did(village):
    field = village([("pocket", 25, 20), ("seam", 30, 20), ("quarry", 14, 20)], workers=6)
    field.run(seconds=3.3)
    begin(field, "chapel", (20, 26))
    snapshot = field.match.snapshot()
    field.run(seconds=30)
    first = state_hash(field.world), field.team(1).income
    field.match.restore(snapshot)
    field.run(seconds=30)
    assert (state_hash(field.world), field.team(1).income) == first


def test_new_rules_can_add_a_resource_and_end_the_work(village, tmp_path):
    field, mods = village([("quarry", 26, 20)]), [tmp_path / "stage.toml", tmp_path / "test.toml"]
    field.run(seconds=4)
    (first := tmp_path / "first.toml").write_text("[resources.wood]")
    field.match.reload(load_rules([first, *mods]))
    field.run(seconds=6)
    assert field.standing(1).resources == {"wood": 0, "stone": pytest.approx(10)}
    (last := tmp_path / "last.toml").write_text(
        "[units.peasant]\ngather.remove = true\nrepair.remove = true\n[buildings.chapel]\nbuilders = []"
    )
    field.match.reload(load_rules([*mods, last]))
    field.run(seconds=20)
    assert field.standing(1).resources == {"stone": pytest.approx(10)}
    assert field.match.frame().figures["state"][-1] >= 0  # its general has given it an order


@pytest.mark.parametrize(("cost", "goes_on"), [(None, False), ({"gold": 0, "stone": 40}, True), ({"wood": 1}, False)])
def test_workers_alone_are_a_stalemate_unless_they_can_buy_more(arena, cost, goes_on):
    objects = [{"kind": "castle", "team": 1, "at": [20, 20]}, {"kind": "quarry", "at": [24, 20]}]
    units = {"peasant": {**PEASANT, "gather": {"stone": 2, "load": 10}}, "soldier": {"cost": cost or {"remove": True}}}
    buildings = {"quarry": {"deposit": {"stone": 40}}}
    field = arena(objects=objects, units=units, buildings=buildings, resources={"stone": {}, "wood": {}})
    field.spawn("peasant", team=1, at=(22, 20), order=None)
    field.run(seconds=40)
    assert (field.match.outcome is None) == goes_on
    assert field.team(1).trained == 1 if goes_on else field.match.outcome.reason == "stalemate"


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("buildings.tower.builders=['peasnt']", "unknown unit, building or tag 'peasnt'"),
        ("buildings.tower.builders=['archer']", "no worker is 'archer'"),
        ("units.archer.gather={ gold = 1, load = 5 }", "no deposit has gold"),
        ("units.archer.gather={ glod = 1, load = 5 }", "unknown resource 'glod'; did you mean 'gold'"),
        ("units.archer.gather={ load = 5 }", "names no resource"),
        ("units.archer.deposit={ gold = 5 }", "is only for buildings"),
        ("buildings.tower.gather={ gold = 1, load = 5 }", "is only for units"),
        ("buildings.tower.deposit={ gatherers = 5 }", "must hold exactly one resource"),
        ("buildings.mine.deposit={ gold = 5 }", "cannot be a castle or a mine"),
        ("buildings.tower.drop_off=['wood']", "unknown resource 'wood'"),
        (
            "units.archer.gather={ gold = 1, load = 5 }|buildings.tower.deposit.gold=9|buildings.castle.drop_off=[]",
            "no building takes gold",
        ),
    ],
)
def test_mistakes_are_named(setting, message):
    with pytest.raises(InputError, match=message):
        load_rules(settings=setting.split("|"))


def test_frames_and_replays_show_the_work(village):
    field = village([("pocket", 25, 20)])
    field.run(seconds=2.5)
    frame, stage = field.match.frame(), field.match.stage
    (stored,) = unpack_frames(b"".join(pack_frames([frame])), stage)
    check_frames([stored], stage)
    cards = {stage.kinds[one["kind"]]: worker_rows(stage.rules, stored, one) for one in stored.figures}
    carried = esper.component_for_entity(field.peasants[0], Gatherer).carried
    assert 1 < carried < 10
    assert cards["peasant"] == [("Job", "Gathers"), ("Load", f"{carried:.0f} gold")]
    assert cards["pocket"] == [("Left", f"{np.ceil(25 - carried):.0f} of 25 gold")]
    assert cards["hall"] == []
    stored.work["resource"] = 2
    with pytest.raises(InputError, match=r"work \(resource\)"):
        check_frames([stored], stage)


def test_a_replay_with_no_workers_has_no_bytes_for_them(arena):
    assert b'"work"' not in pack_frames([arena().match.frame()])[0]


def test_it_goes_through_its_own_gate_and_not_a_rivals(village):
    ridge = ["".join("#" if column == 26 and row != 20 else "." for column in range(60)) for row in range(40)]
    for owner, is_paid in ((1, True), (2, False)):
        gate = {"gate": {"gate": True, "health": 100}}
        field = village([("seam", 30, 20), ("gate", 26, 20, owner)], terrain=ridge, buildings=gate)
        field.run(seconds=20)
        assert (field.team(1).gold > 0) == is_paid


def test_a_scenarios_works_put_deposits_of_nobody_round_each_castle():
    settings = ["buildings.seam.deposit.gold=9", "scenarios.classic.works.a={ kind='seam', count=2, distance=200 }"]
    with Match(load_rules(settings=settings)) as match:
        assert [place.team for place in match.stage.landscape.other_buildings if place.kind == "seam"] == [0] * 4


def test_wide_workers_do_not_lock_each_other_out(village):
    ogre = {**PEASANT, "radius": 40}
    field = village([("seam", 25, 20), ("seam", 25, 22)], workers=8, units={"peasant": ogre})
    field.run(seconds=20)
    has_delivered = np.zeros(len(field.world[Gatherer]), bool)
    for _ in range(400):
        field.match.step()
        has_delivered |= field.world[Gatherer]["may_switch"]
    assert has_delivered.sum() == 8


def test_a_status_changes_how_fast_it_gathers(village):
    eager = {**PEASANT, "triggers": {"wake": {"on": "spawn", "apply": "eager"}}}
    statuses = {"eager": {"scale": {"gather": {"speed": 2, "load": 100}}}}
    field = village([("seam", 23, 20)], units={"peasant": eager}, statuses=statuses)
    field.run(seconds=2)
    (before,) = taken(field, "seam")
    field.run(seconds=10)
    assert taken(field, "seam") == [pytest.approx(before + 100)]


def test_it_flees_from_an_attacker_that_it_cannot_see(village):
    field = village([("seam", 34, 20)], units={"cavalry": {"sight": 600, "weapon": {"range": 600, "damage": 1}}})
    field.run(seconds=7)
    field.spawn("cavalry", team=2, at=(50, 20))
    field.run(seconds=3)
    assert jobs(field) == [WorkerJob.FLEE]
