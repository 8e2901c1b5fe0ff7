import pytest

from crenel.game import Match, load_rules
from crenel.game.match import appraisal_cache
from crenel.game.match.appraisal_cache import appraisal_for
from crenel.game.match.appraising import appraise
from crenel.game.match.trial_ground import TrialGround

BODY = {"cost": 200, "health": 60, "speed": 40}
FEEBLE = {"damage": 2, "range": 14, "reload": 2}
UNITS = {
    "runner": BODY | {"speed": 200},
    "showoff": {
        "extends": "infantry",
        "health": 900,
        "weapon": {"damage": 200},
        "triggers": {"faint": {"on": "hurt", "damage": 900}, "miss": {"on": "spawn", "apply": "dazed"}},
    },
    "summoner": BODY | {"triggers": {"call": {"every": 6, "spawn": "infantry", "times": 4}}},
    "medic": BODY | {"triggers": {"mend": {"every": 1, "to": "friends", "radius": 200, "heal": 12}}},
    "sapper": BODY | {"weapon": FEEBLE | {"damage": 6, "bonus": {"castle": 1000}}},
    "dud": BODY | {"weapon": FEEBLE},
    "beggar": BODY | {"cost": 50, "triggers": {"beg": {"every": 1, "pay": {"gold": 10}}}},
}
STATUSES = {"dazed": {"scale": {"weapon": {"damage": 0}}}}


def with_units(*names, **tables):
    units = {name: UNITS[name] for name in names}
    return load_rules().amended(
        "test", {"units": units, **({"statuses": STATUSES} if "showoff" in names else {}), **tables}
    )


def fielded(rules, general, seeds=(1, 2)):
    counts = dict.fromkeys(rules.units, 0)
    for seed in seeds:
        with Match(rules, "skirmish", seed, generals=[general, general]) as match:
            for team in match.run(3000).teams:
                counts = {
                    name: count + team.spent.get(name, 0) / rules.units[name].cost for name, count in counts.items()
                }
    return {name: count / sum(counts.values()) for name, count in counts.items()}


def test_the_trials_find_the_counter_triangle(base):
    found = appraisal_for(base)
    for winner, loser in [("infantry", "cavalry"), ("cavalry", "archer"), ("archer", "infantry")]:
        assert found.edges[winner][found.stand_ins[loser]] > 0 > found.edges[loser][found.stand_ins[winner]]
    assert not found.siege


@pytest.mark.parametrize("general", ["fsm", "champion"])
def test_generals_shun_what_only_looks_good(general):
    shares = fielded(with_units("runner", "showoff", "dud"), general)
    assert (shares["runner"], shares["showoff"], shares["dud"]) == (0, 0, 0)


@pytest.mark.parametrize("general", ["fsm", "champion"])
@pytest.mark.parametrize(
    ("unit", "least", "most"),
    [("summoner", 0.1, 1), ("medic", 0.05, 0.4), ("sapper", 0.01, 0.25)],
)
def test_generals_buy_a_sensible_share_of_what_stats_do_not_show(general, unit, least, most):
    assert least <= fielded(with_units(unit), general)[unit] <= most


@pytest.mark.parametrize("general", ["fsm", "champion"])
def test_generals_buy_an_earner_while_gold_is_short(general):
    poor = {"skirmish": {"overrides": {"buildings": {"mine": {"income": {"gold": 10}}}}}}
    assert 0.05 <= fielded(with_units("beggar", scenarios=poor), general)["beggar"] <= 0.9


KNIGHT = {"extends": "cavalry", "speed": 90, "health": 200, "weapon": {"damage": 40}}
QUICK = {"appraisal": {"fights": 24, "band": 4, "rest": 0}}
CURSES = {
    "drains": {"every": 1, "pay": {"gold": "-0.05 * gold"}},
    "expires": {"every": 30, "damage": 9999},
    "sickens": {"every": 1, "to": "friends", "radius": 150, "damage": 6, "only": ["infantry", "archer"]},
    "reigns": {"on": "death", "lose": True},
    "sins": {"on": "kill", "lose": True},
}


def with_knight(row, **tables):
    return load_rules().amended(
        "test", {"units": {"knight": KNIGHT | {"triggers": {"row": row}}}, "rules": QUICK, **tables}
    )


def knights_bought(rules, general="champion"):
    with Match(rules, "skirmish", 1, generals=[general, "fsm"]) as match:
        return match.run(300).teams[0].spent.get("knight", 0)


@pytest.mark.parametrize("curse", CURSES)
def test_the_best_fighter_is_shunned_if_it_is_ruinous_to_keep(curse):
    rules = with_knight(CURSES[curse])
    assert appraisal_for(rules).shunned == ["knight"]
    assert not knights_bought(rules)


@pytest.mark.parametrize(
    "row",
    [
        {"on": "hit", "pay": {"gold": -300}},
        {"on": "hit", "to": "friends", "radius": 300, "damage": 90, "only": ["infantry", "archer", "cavalry"]},
    ],
)
def test_what_it_costs_its_team_in_a_fight_takes_from_its_edge(row):
    assert appraise(with_knight(row)).fitness("knight") < 0.7


def test_it_is_bought_if_its_wage_is_small_or_its_general_names_it_or_has_no_other():
    assert knights_bought(with_knight({"every": 1, "pay": {"gold": -0.1}}))
    generals = {
        "fan": {"extends": "fsm", "build_order": {"first": {"buy": "knight", "count": 1}}},
        "poor": {"extends": "fsm", "buy": {"infantry": 0, "archer": 0, "cavalry": 0}},
    }
    rules = with_knight(CURSES["expires"], generals=generals)
    assert all(knights_bought(rules, general) for general in generals)


def test_a_burden_that_every_soldier_bears_changes_no_judgment():
    plain, taxed = (
        load_rules().amended("test", {"units": {"soldier": keys}, "rules": QUICK}) for keys in ({}, {"upkeep": 9})
    )
    assert appraise(taxed) == appraise(plain)


def test_a_building_that_loses_the_match_when_it_falls_is_not_tried_out_of_curiosity():
    shrine = {"cost": 10, "health": 50, "triggers": {"row": CURSES["reigns"]}}
    rules = load_rules().amended("test", {"buildings": {"shrine": shrine}, "rules": QUICK})
    with Match(rules, "skirmish", 1) as match:
        assert not any(team.spent.get("shrine") for team in match.run(300).teams)


def test_a_sapper_runs_past_the_defenders(arena):
    castles = [{"kind": "castle", "team": team, "at": at} for team, at in [(1, [8, 20]), (2, [40, 20])]]
    field = arena(objects=castles, keeps=False, units={"sapper": UNITS["sapper"]})
    field.spawn("infantry", 2, at=(33, 23), count=3, passive=True)
    field.spawn("sapper", 1, at=(28, 20), order="attack_castle", target=field.find("castle", 2)[0])
    field.run(15)
    assert field.match.outcome.winner == 1


@pytest.mark.parametrize(("army", "is_bought"), [(24, False), (40, True)])
def test_a_sapper_is_bought_only_with_a_clear_lead(army, is_bought):
    rules = with_units("sapper", rules={"starting_gold": 1000})
    with Match(rules, "classic", 1, armies=[{"infantry": army}, {"infantry": 20}]) as match:
        assert bool(match.run(100).teams[0].spent.get("sapper")) == is_bought


def test_a_harmless_unit_for_sale_makes_no_other_a_siege_unit():
    assert not appraisal_for(with_units("runner")).siege


def test_upgrades_and_buildings_are_tried_too():
    statuses = {"keen": {"triggers": {"cut": {"on": "hit", "to": "other", "damage": 30}}}, "vain": {"tags": ["vain"]}}
    buildings = {
        "spire": {
            "cost": 9,
            "health": 900,
            "triggers": {"zap": {"every": 1, "to": "enemies", "radius": 200, "damage": 30}},
        },
        "hive": {"cost": 9, "health": 900, "triggers": {"swarm": {"every": 10, "spawn": "archer"}}},
    }
    upgrades = {name: {"cost": 9, "apply": name} for name in statuses}
    found = appraisal_for(with_units(statuses=statuses, buildings=buildings, upgrades=upgrades))
    assert min(found.gains["keen"].values()) > 0.1 > max(map(abs, found.gains["vain"].values()))
    assert found.values["spire"] > 1000
    assert found.spawns == {"hive": pytest.approx(20)}


def test_trials_are_held_once_and_again_only_if_they_could_differ(monkeypatch, tmp_path):
    held = []
    monkeypatch.setattr(appraisal_cache, "appraise", lambda rules: held.append(rules) or appraise(rules))
    monkeypatch.setattr(appraisal_cache, "user_cache_path", lambda _: tmp_path)
    monkeypatch.setattr(appraisal_cache, "is_edited_since_import", lambda: False)
    monkeypatch.setattr(appraisal_cache, "_known", {})
    names = "medic", "sapper", "dud"
    first = appraisal_for(with_units(*names))
    appraisal_cache._known.clear()
    assert appraisal_for(with_units(*names, rules={"starting_gold": 5})) == first
    assert len(held) == 1
    appraisal_for(with_units(*names, rules={"combat": {"least_damage": 1}}))
    assert len(held) == 2
    for path in tmp_path.rglob("*.json"):
        path.write_text("{")
    appraisal_cache._known.clear()
    assert appraisal_for(with_units(*names)) == first


def test_a_trial_that_is_too_much_work_is_cut_short():
    rows = {f"row{n}": {"every": 0.1, "to": "all", "radius": 200, "heal": 1} for n in range(16)}
    with TrialGround(load_rules().amended("test", {"units": {"infantry": {"triggers": rows}}})) as ground:
        ground.fight({"infantry": 20}, {"infantry": 20})
        assert 0 < ground._world.tick < 100
