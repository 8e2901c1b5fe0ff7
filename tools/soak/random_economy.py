"""Random economies. Their numbers are mostly moderate, so that teams get to buy, build, gather and research."""

from ...game.model.factions import NO_FACTION
from .dice import AMOUNTS, Dice, Table

RESOURCES = "gold", "random_stone", "random_wood"
_FACTIONS = "random_east", "random_west"
_DEPOSITS = {f"{name}_deposit": name for name in RESOURCES[:2]}
_GOODS = {  # each may require those before it
    "random_worker": "units",
    "random_house": "buildings",
    "random_wall": "buildings",
    "random_gate": "buildings",
    "random_store": "buildings",
    "random_barracks": "buildings",
    "random_lore": "upgrades",
    "infantry": "units",
    "archer": "units",
    "tower": "buildings",
    "random_edge": "upgrades",
    "cavalry": "units",
    "random_outpost": "buildings",
    "random_hero": "units",
}


def random_economy(dice: Dice) -> Table:
    has_housing = dice.chance(0.5)
    tables = {"units": _units(dice), "buildings": _buildings(dice, has_housing), "upgrades": _upgrades(dice)}
    for number, (name, family) in enumerate(_GOODS.items()):
        good = tables[family].setdefault(name, {})
        good["cost"] = _amounts(dice, 10, 60, 200) if dice.chance(0.95) else dice.one(*AMOUNTS)
        good["requires"] = dice.sample(list(_GOODS)[:number], min(dice.one(0, 0, 0, 1, 2), number))
        if family != "upgrades":
            good |= dice.some_of(limit=dice.one(0, 1, 2, 2, 9), build_seconds=_seconds(dice))
            good |= dice.some_of(upkeep=_amounts(dice, 0.1, 0.1, 5)) if dice.chance(0.4) else {}
        if family == "units" and has_housing:
            good |= dice.some_of(population=dice.one(0, 0.5, 3))
        if family == "buildings":
            good |= dice.some_of(builders=["random_worker"])
    stock = {"start": dice.one(0, 100, 5_000, 1e9), "worth": dice.one(0.001, 1, 1, 1_000)}
    return tables | {
        "rules": {"starting_gold": dice.one(100, 2_000, 2_000, 1e6), "army_limit": dice.one(3, 20, 40)},
        "resources": {name: dice.some_of(**stock) for name in RESOURCES[1:]},
        "statuses": {"random_boon": _boon(dice)},
        "factions": {name: _faction(dice) for name in _FACTIONS},
        "difficulties": {"easy": {"banned": dice.sample(list(_GOODS), 2)}},
        "generals": {"default": _preferences(dice)},
    }


def economy_terms(dice: Dice, has_castles: bool) -> Table:
    """What a scenario adds for that economy."""
    works = {name: {"kind": name, "count": dice.one(1, 2), "distance": dice.one(100, 300)} for name in _DEPOSITS}
    works["walls"] = {"kind": dice.one("random_wall", "random_gate"), "count": 3, "distance": 150}
    return {
        "factions": dice.choices([*_FACTIONS, NO_FACTION], k=dice.one(1, 2, 3)),
        "works": {name: ring for name, ring in works.items() if has_castles and dice.chance(0.7)},
        "armies": dice.some_of(crew={"units": dice.one(1, 6), "roster": {"random_worker": 1}}),
    }


def _amounts(dice: Dice, *choices: float) -> Table | float:
    named = {name: dice.one(*choices) for name in dice.sample(RESOURCES, dice.one(1, 2))}
    return dice.one(named, dice.one(*choices))


def _seconds(dice: Dice) -> float:
    return dice.one(0, 0.01, 1, 1, 4, 4, 20, 86_400)


def _units(dice: Dice) -> Table:
    rates = {name: dice.one(2, 20, 20, *AMOUNTS) for name in _DEPOSITS.values()}
    worker = {"health": 30, "speed": dice.one(1, 60, 200, 10_000), "gather": rates | {"load": dice.one(5, 5, *AMOUNTS)}}
    worker |= dice.some_of(build=dice.one(0.001, 1, 1_000), repair=dice.one(*AMOUNTS), radius=dice.one(1, 20, 40))
    hero = {"extends": "cavalry", "health": 2_000, **dice.some_of(production=_production(dice))}
    return {"random_worker": worker, "random_hero": hero}


def _buildings(dice: Dice, has_housing: bool) -> Table:
    def body(**keys: object) -> Table:
        return {"health": dice.one(1, 300, 300, 1e9), "footprint": dice.one(1, 1, 3, 5), **keys}

    def housing() -> Table:
        return {"housing": dice.one(0, 4, 4, 15, 1e9)} if has_housing else {}

    income = {dice.one(*RESOURCES): dice.one(1, 10, *AMOUNTS)}
    deposits = {
        name: {"deposit": {resource: dice.one(300, 300, *AMOUNTS), **dice.some_of(gatherers=dice.one(1, 1_000))}}
        | (dice.some_of(health=dice.one(*AMOUNTS), cost=1) if dice.chance(0.3) else {})
        for name, resource in _DEPOSITS.items()
    }
    return deposits | {
        "castle": housing() | dice.some_of(production=_production(dice)),
        "mine": dice.some_of(income={"random_wood": 5}),
        "random_house": body(**housing()),
        "random_wall": body(footprint=1),
        "random_gate": body(footprint=dice.one(1, 1, 3), gate=True),
        "random_store": body(**dice.some_of(income=income, drop_off=dice.sample(RESOURCES, 2))),
        "random_barracks": body(production=_production(dice)),
        "random_outpost": {"extends": dice.one("castle", "mine")},
    }


def _production(dice: Dice) -> Table:
    units, upgrades = (_some_goods(dice, family) for family in ("units", "upgrades"))
    return {"seconds": dice.one(0, 1, 5), **dice.some_of(units=units, upgrades=upgrades, speed=dice.one(0.5, 1_000))}


def _upgrades(dice: Dice) -> Table:
    edge = {"apply": "random_boon", **dice.some_of(only=dice.sample(["soldier", "random_worker", "castle"], 2))}
    return {"random_lore": {"seconds": _seconds(dice)}, "random_edge": edge | {"seconds": _seconds(dice)}}


def _boon(dice: Dice) -> Table:
    factor = dice.one(0, 0.5, 2, 1_000)
    scale = dice.some_of(health=factor, speed=factor, weapon={"damage": factor}, production={"speed": factor})
    rare = dice.some_of(income={"gold": factor}, upkeep={"gold": factor}, gather={"speed": factor}, housing=factor)
    return {"scale": scale | (rare if dice.chance(0.3) else {}), **dice.some_of(seconds=5, boost={"defense": 3})}


def _some_goods(dice: Dice, family: str) -> list[str]:
    return [name for name in _GOODS if _GOODS[name] == family and dice.chance(0.75)]


def _faction(dice: Dice) -> Table:
    return {family: _some_goods(dice, family) for family in ("units", "buildings", "upgrades")}


def _preferences(dice: Dice) -> Table:
    def row() -> Table:
        when = dice.one("time > 5", "population >= housing", "random_stone > 50", dice.one(*_GOODS))
        return {"buy": dice.one(*_GOODS), **dice.some_of(count=dice.one(0, 3, 12), when=when, priority=dice.one(-1, 1))}

    weights = {name: dice.one(0, 0.1, 3, 1_000) for name in dice.sample(list(_GOODS), 3)}
    return dice.some_of(buy=weights) | {"build_order": {name: row() for name in "abcde"[: dice.randrange(6)]}}
