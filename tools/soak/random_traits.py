"""Random weapons, triggers, statuses and other traits for units and buildings."""

from ...game.systems.status_rules import NEARBY
from .dice import AMOUNTS, DISTANCES, INTERVALS, Dice, Table

_STATUSES = "random_status", "other_status"
_TAGS = "soldier", "archer", "cavalry", "castle"


def random_traits(dice: Dice) -> Table:
    arms = {"weapon": _weapon(dice), **dice.some_of(weapons={"second": _weapon(dice), "third": _weapon(dice)})}
    rare = dice.some_of(vital=True, domination={"radius": dice.one(*DISTANCES), "keep": dice.chance(0.5)})
    return (
        (rare if dice.chance(0.3) else {})
        | (arms if dice.chance(0.4) else {})
        | dice.some_of(
            triggers=_triggers(dice),
            tags=[dice.one(*_TAGS)],
            resist={"fire": dice.one(0, 0.5, 1000)},
            income={"gold": dice.one(*AMOUNTS)},
            production={"seconds": dice.one(*INTERVALS)},
            regeneration={"rate": dice.one(*AMOUNTS)},
            aura={"heal": dice.one(*AMOUNTS), "radius": dice.one(*DISTANCES)},
        )
    )


def random_statuses(dice: Dice) -> Table:
    """Those that `random_traits` may apply."""

    def changes(*amounts: float) -> Table:
        weapon = dice.some_of(**{key: dice.one(*amounts) for key in ("damage", "range", "reload", "splash")})
        own = dice.some_of(**{key: dice.one(*amounts) for key in ("speed", "sight", "defense", "health")})
        return own | dice.some_of(weapon=weapon, resist={"fire": dice.one(*amounts)})

    return {
        name: dice.some_of(seconds=dice.one(*INTERVALS), stacks=dice.one(3, 1000), triggers=_triggers(dice))
        | dice.some_of(scale=changes(0, 0.5, 1000), boost=changes(-1e9, 5, 1e9), tags=[dice.one(*_TAGS)])
        | (dice.some_of(stun=True, hide=True) if dice.chance(0.3) else {})
        for name in _STATUSES
    }


def _triggers(dice: Dice) -> Table:
    return {name: _trigger(dice) for name in "abc"[: dice.randrange(4)]}


def _trigger(dice: Dice) -> Table:
    event = dice.one(None, "spawn", "hit", "hurt", "kill", "death", "capture", "tick")
    row: Table = {"on": event} if event else {"every": dice.one(*INTERVALS)}
    row["to"] = dice.one("self", "other", "target", *NEARBY)
    if row["to"] in NEARBY:
        row |= {"radius": dice.one(*DISTANCES), **dice.some_of(most=dice.one(1, 100), units_only=True)}
    amounts = (*AMOUNTS, "-50", "2 * blow", "kills", "stacks * 1e12")
    row |= dice.some_of(when=dice.one("health < 0.5", "distance_run > 9", *_STATUSES), only=dice.sample(_TAGS, 2))
    row |= dice.some_of(chance=0.5, cooldown=dice.one(*INTERVALS), times=dice.one(1, 5), type="fire")
    row |= dice.some_of(**{key: dice.one(*amounts) for key in ("damage", "heal", "push")})
    row |= dice.some_of(apply=dice.one(*_STATUSES), cure=dice.one(*_STATUSES))
    if dice.chance(0.3):
        row |= dice.one({"become": "cavalry"}, {"spawn": "archer", "count": dice.one(1, "blow")})
    return row


def _weapon(dice: Dice) -> Table:
    reach = dice.one(0, 14, 200, 10_000)
    weapon = {"damage": dice.one(0, 30, 1e9), "range": reach, "reload": dice.one(*INTERVALS)}
    weapon |= dice.some_of(projectile="arrow", splash=dice.one(*DISTANCES), bonus={"soldier": dice.one(0, 1000)})
    weapon |= dice.some_of(type="fire", friendly_fire=True, least_range=reach * dice.one(0.3, 1))
    return weapon | dice.some_of(targets=dice.sample(_TAGS, 2), prefer=dice.sample(_TAGS, 2))
