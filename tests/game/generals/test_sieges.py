"""What the tactics do for every shipped general: giving up, massing, answering harm, and finishing."""

from itertools import groupby

import esper
import pytest

from crenel.game import Health, Match, load_rules
from crenel.game.generals.command import senses_of
from crenel.game.systems.orders import Order, Squad

GENERALS = ["fsm", "rusher", "turtle", "fuzzy", "neural", "utility", "minimax", "champion"]
ROAD = ["." * 70] * 15
CASTLES = [{"kind": "castle", "team": team, "at": at} for team, at in [(1, [2, 7]), (2, [67, 7])]]
NO_RECRUITS = {"army_limit": 0}


def road(arena, general, objects=(), terrain=ROAD, **tables):
    return arena(terrain=terrain, objects=[*CASTLES, *objects], keeps=False, generals=[general, "idle"], **tables)


def mines(*tiles):
    return [{"kind": "mine", "at": list(tile)} for tile in tiles]


def towers(team, *tiles):
    return [{"kind": "tower", "at": list(tile)} | ({"team": team} if team else {}) for tile in tiles]


def squads(field):
    return field.world[Squad][field.world[Squad]["team"] == 1]


def attackers(field):
    return squads(field)["members"][squads(field)["order"] == Order.ATTACK_CASTLE].sum()


def retreats_in(field, seconds):
    count, before = 0, False
    for _ in range(2 * seconds):
        field.run(0.5)
        now = (squads(field)["retreating"] & (squads(field)["members"] > 0)).any()
        count, before = count + (now and not before), now
    return count


@pytest.mark.parametrize("fog", [False, True])
@pytest.mark.parametrize("general", GENERALS)
def test_a_general_does_not_keep_sending_parties_at_a_force_that_bars_the_way(arena, general, fog):
    field = road(arena, general, mines((50, 7), (52, 1), (56, 13)), rules={**NO_RECRUITS, "fog": fog})
    field.spawn("infantry", 2, (30, 7), 20)
    field.spawn("cavalry", 1, (5, 7), 4, order=None)
    assert retreats_in(field, 300) <= (3 if fog else 1)


def test_a_squad_under_orders_waits_until_the_force_that_beat_it_has_left(arena):
    field = road(arena, "idle", mines((50, 7)), rules=NO_RECRUITS)
    blockers = field.spawn("infantry", 2, (30, 7), 20)
    field.spawn("cavalry", 1, (5, 7), 4, order="take_mine", target=field.find("mine")[0])
    assert retreats_in(field, 100) == 1
    for blocker in blockers:
        field.move(blocker, (68, 1))
    field.run(30)
    assert field.standing(1).mines == 1


def test_a_beaten_party_turns_to_another_mine_and_comes_back_with_more(arena):
    terrain = ["." * 70] * 45
    field = road(arena, "fsm", mines((38, 7), (20, 43)), terrain, rules=NO_RECRUITS)
    field.spawn("infantry", 2, (24, 7), 14, passive=True)
    field.spawn("infantry", 2, (66, 42), 30, passive=True)
    field.spawn("cavalry", 1, (5, 7), 4, order=None)
    field.run(60)
    assert [field.owner(mine) for mine in field.find("mine")] == [0, 1]
    field.spawn("cavalry", 1, (20, 42), 20, order=None)
    field.run(60)
    assert field.standing(1).mines == 2


@pytest.mark.parametrize(("team", "tile"), [(2, (62, 7)), (0, (62, 7)), (0, (35, 9))])
def test_a_tower_at_the_castle_or_on_the_way_counts_as_the_soldiers_who_are_its_match(arena, team, tile):
    field = road(arena, "idle", towers(team, tile), rules=NO_RECRUITS)
    field.spawn("infantry", 1, (5, 7), 3, order=None)
    field.run(2)
    # A tower takes 34 of 145 hit points in 0.9 s, and loses 38 of 1,500 to one soldier in 1.9 s.
    lost, dealt, approach = 34 / 0.9 / 145, 38 / 1.9 / 1500, (280 + 16 - 14 - 11) / 32
    assert senses_of(field.world, 1)["enemy_towers"] == pytest.approx(lost * approach + (lost / dealt) ** 0.5)


@pytest.mark.parametrize(("team", "tile", "fog"), [(1, (35, 9), False), (2, (35, 40), False), (2, (62, 7), True)])
def test_a_tower_that_is_its_own_or_off_the_way_or_unseen_does_not_count(arena, team, tile, fog):
    field = road(arena, "idle", towers(team, tile), ["." * 70] * 45, rules={**NO_RECRUITS, "fog": fog})
    field.spawn("infantry", 1, (5, 7), 3, order=None)
    field.run(2)
    assert senses_of(field.world, 1)["enemy_towers"] == 0


def test_a_tower_counts_however_far_along_the_way_it_stands(arena):
    castles = [CASTLES[0], {"kind": "castle", "team": 2, "at": [217, 7]}]
    field = arena(["." * 220] * 15, [*castles, *towers(2, (185, 9))], keeps=False, rules=NO_RECRUITS)
    field.spawn("infantry", 1, (5, 7), 3, order=None)
    field.run(3)
    assert senses_of(field.world, 1)["enemy_towers"] > 0


def test_a_tower_counts_once_a_fallen_building_has_opened_the_way_past_it(arena):
    terrain = ["." * 70 if line in (7, 43) else "." * 20 + "#" + "." * 49 for line in range(45)]
    objects = [{"kind": "plug", "at": [20, 7]}, *towers(2, (27, 2))]
    field = road(arena, "idle", objects, terrain, rules=NO_RECRUITS, buildings={"plug": {"health": 1e9}})
    field.spawn("infantry", 1, (5, 7), 3, order=None)
    field.run(2)
    assert senses_of(field.world, 1)["enemy_towers"] == 0
    esper.component_for_entity(field.find("plug")[0], Health).current = 0
    field.run(3)
    assert senses_of(field.world, 1)["enemy_towers"] > 0


@pytest.mark.parametrize("general", GENERALS)
def test_a_general_masses_for_towers_and_then_takes_the_castle(arena, general):
    ring = towers(2, (62, 4), (62, 10), (61, 7))
    field = road(arena, general, ring, rules=NO_RECRUITS)
    field.spawn("infantry", 1, (6, 7), 17, order=None)
    field.run(100)
    assert attackers(field) == field.team(1).losses == 0
    field.spawn("infantry", 1, (6, 7), 23, order=None)
    assert field.match.run(3000).winner == 1


@pytest.mark.parametrize("general", GENERALS)
def test_no_party_is_fed_to_a_neutral_tower_at_a_mine(arena, general):
    field = road(arena, general, [*mines((25, 7)), *towers(0, (27, 7))], rules=NO_RECRUITS)
    field.spawn("infantry", 2, (68, 13), 30, passive=True)
    field.spawn("infantry", 1, (5, 7), 3, order=None)
    field.run(60)
    assert field.team(1).losses == 0
    field.spawn("infantry", 1, (5, 7), 22, order=None)
    field.run(90)
    assert field.standing(1).mines == 1


@pytest.mark.parametrize("fog", [False, True])
@pytest.mark.parametrize("general", GENERALS)
def test_harm_to_the_castle_from_beyond_the_alarm_radius_is_answered(arena, general, fog):
    gun = {"extends": "archer", "sight": 900, "weapon": {"range": 850, "reload": 6, "targets": ["castle"]}}
    field = road(arena, general, rules={**NO_RECRUITS, "fog": fog}, units={"gun": gun})
    field.spawn("infantry", 2, (68, 13), 30, passive=True)
    field.spawn("cavalry", 1, (2, 13), 5, order=None)
    (shooter,) = field.spawn("gun", 2, (28, 7), order="attack_castle", target=field.find("castle", 1)[0])
    alarms = []
    while esper.entity_exists(shooter):
        assert field.match.tick < 600
        field.run(1)
        alarms.append(senses_of(field.world, 1)["castle_attackers"])
    field.run(2)
    assert max(alarms) == 1
    assert senses_of(field.world, 1)["castle_attackers"] == 0


@pytest.mark.parametrize("limit", [3, 20])
@pytest.mark.parametrize("general", GENERALS)
def test_a_won_match_is_finished_whatever_the_army_limit(general, limit):
    rules = load_rules(settings=[f"rules.army_limit={limit}"])
    with Match(rules, "classic", 1, generals=[general, "fsm"], armies=[{"infantry": 1}, {}]) as match:
        assert match.run().winner == 1


@pytest.mark.parametrize("general", GENERALS)
def test_at_the_army_limit_with_gold_piling_up_it_attacks_an_equal_army(arena, general):
    field = road(arena, general, rules={"army_limit": 12}, buildings={"castle": {"income": {"gold": 20}}})
    field.spawn("infantry", 1, (6, 7), 12, order=None)
    field.spawn("infantry", 2, (64, 7), 12)
    field.run(80)
    assert attackers(field) == 0
    field.run(15)
    assert attackers(field) >= 11


def test_a_weaker_army_that_cannot_grow_stays_home(arena):
    field = road(arena, "fsm", rules={"army_limit": 6}, buildings={"castle": {"income": {"gold": 20}}})
    field.spawn("infantry", 1, (6, 7), 6, order=None)
    field.spawn("infantry", 2, (64, 7), 12)
    field.run(150)
    assert senses_of(field.world, 1)["all_in"] == attackers(field) == 0


@pytest.mark.parametrize("fog", [False, True])
@pytest.mark.parametrize("general", GENERALS)
def test_the_scattered_workers_of_a_rival_with_no_castle_are_hunted_down(arena, general, fog):
    peasant = {"health": 30, "speed": 20, "repair": 5, "vital": True}
    field = road(arena, general, rules={**NO_RECRUITS, "fog": fog}, units={"peasant": peasant})
    field.spawn("cavalry", 1, (6, 7), 3, order=None)
    esper.component_for_entity(field.find("castle", 2)[0], Health).current = 0
    for tile in [(30, 1), (50, 13), (68, 2)]:
        field.spawn("peasant", 2, tile)
    assert field.match.run(4000).winner == 1


MOAT = ["." * 30 + "~" * 3 + "." * 7] * 15


def moat(arena, general, objects=(), **tables):
    castles = [CASTLES[0], {"kind": "castle", "team": 2, "at": [36, 7]}]
    field = arena(MOAT, [*castles, *objects], [general, "idle"], keeps=False, **tables)
    field.team(2).gold = 0
    return field


@pytest.mark.parametrize("general", GENERALS)
def test_it_buys_shooters_for_a_castle_that_can_only_be_shot_from_a_bank(arena, general):
    rules = {"army_limit": 6, "starting_gold": 1200}
    units = {"archer": {"health": 5}}  # so poor a soldier that it has no other reason
    assert moat(arena, general, rules=rules, units=units).match.run(4000).winner == 1


@pytest.mark.parametrize("general", ["fsm", "minimax"])
def test_it_takes_mines_to_pay_for_those_shooters(arena, general):
    field = moat(arena, general, mines((15, 3)))
    field.spawn("infantry", 1, (6, 7), 2, order=None)
    assert field.match.run(4000).winner == 1


@pytest.mark.parametrize(("disband", "winner"), [(True, 1), (False, None)])
def test_a_full_melee_army_makes_room_for_them(arena, disband, winner):
    tactics = {"default": {"tactics": {"disband": disband}}}
    units = {"king": {"health": 50, "speed": 30, "triggers": {"fall": {"on": "death", "lose": True}}}}
    field = moat(
        arena, "fsm", mod={"rules": {"army_limit": 9, "starting_gold": 3000}, "generals": tactics, "units": units}
    )
    field.spawn("king", 1, (6, 7), order=None)
    field.spawn("infantry", 1, (6, 7), 8, order=None)
    assert field.match.run(2000).winner == winner
    assert field.team(1).losses == 5 * disband


@pytest.mark.parametrize("general", ["fsm", "fuzzy"])
def test_defenders_go_out_together_against_a_battery_with_an_escort(arena, general):
    gun = {"health": 50, "speed": 1, "sight": 900, "weapon": {"damage": 30, "range": 700, "reload": 6}}
    gun["weapon"]["targets"] = ["castle"]
    field = road(arena, general, units={"gun": gun}, buildings={"castle": {"income": {"gold": 1}}})
    field.spawn("infantry", 2, (23, 7), 5)
    field.spawn("gun", 2, (24, 7), order="attack_castle", target=field.find("castle", 1)[0])
    field.team(1).gold = field.team(2).gold = 0
    defenders = []
    for _ in range(5):
        defenders += field.spawn("infantry", 1, (5, 7), order=None)
        field.run(8)
    assert max(field.tile(one)[0] for one in defenders) < 10
    field.spawn("infantry", 1, (5, 7), 4, order=None)
    field.run(60)
    assert not field.find("gun")


def test_minimax_does_not_feed_recruits_to_a_force_that_has_beaten_it(arena):
    sentry = {"health": 500, "speed": 1, "weapon": {"damage": 60, "range": 250, "reload": 1}}
    field = road(arena, "minimax", mines((6, 2), (40, 7), (44, 2)), units={"sentry": sentry})
    field.spawn("sentry", 2, (36, 7), 14)
    field.spawn("cavalry", 1, (5, 7), 17, order=None)
    field.run(90)
    beaten = field.team(1).losses
    field.run(200)
    assert field.team(1).losses == beaten > 0


def deadlock(arena, terrain=ROAD, income=30, **tactics):
    """A full army that is held up by an enemy which it cannot kill."""
    post = {"health": 1e6, "speed": 1, "weapon": {"damage": 0.01, "range": 14, "reload": 9}}
    idle = {"buy": {"infantry": 0, "archer": 0, "cavalry": 0}}
    mod = {
        "rules": {"army_limit": 6},
        "buildings": {"castle": {"income": {"gold": income}}},
        "units": {"post": post},
        "generals": {"idle": idle, "default": {"tactics": tactics}},
    }
    field = road(arena, "fsm", terrain=terrain, mod=mod)
    field.spawn("post", 2, (35, 7))
    field.spawn("cavalry", 1, (6, 7), 6, order=None)
    return field


@pytest.mark.parametrize(("keys", "rushes"), [({}, True), ({"income": 0}, False), ({"largest_rush": 5}, False)])
def test_with_gold_to_spare_and_no_harm_done_a_small_attack_runs_past_the_enemy(arena, keys, rushes):
    field = deadlock(arena, **keys)
    field.run(200)
    assert attackers(field) == 6
    assert field.standing(2).castle_health == 1
    field.run(80)
    assert (field.standing(2).castle_health < 1) == rushes


def test_a_rush_that_gets_nowhere_is_called_off_and_tried_again_later(arena):
    field, rushing = deadlock(arena, [row[:40] + "~" * 3 + row[43:] for row in ROAD], rush_after=60), []
    for _ in range(24):
        field.run(10)
        rushing.append(squads(field)["rushing"].any())
    assert [is_on for is_on, _ in groupby(rushing)] == [False, True, False, True]
