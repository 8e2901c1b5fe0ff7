"""Random mods: numbers from all over their ranges, and units, buildings, machines and maps that nobody would write."""

from collections.abc import Iterable
from functools import cache
from random import Random
from typing import Any, TypeAlias, TypeVar

from ...engine.rules.layers import nested
from ...game import Rulebook, load_rules
from ...game.systems.orders import ORDERS
from ...game.systems.status_rules import NEARBY
from ..modding.machines import LEVELS
from .numbers import NumberKey, numbers

Table: TypeAlias = dict[str, Any]
_T = TypeVar("_T")

MOST_TROOPS = 60  # an army at its limit is slow, and shows nothing that a small one does not
_COSMETIC = {"sprites", "viewer", "look", "generate"}
_DISTANCES = 1, 40, 300, 10_000
_AMOUNTS = 0.001, 1, 50, 1e9
_COSTS = 0, 0.1, 1, 100
_STATUSES = "random_status", "other_status"
_TAGS = "soldier", "archer", "cavalry", "castle"
_INTERVALS = 0.01, 1, 86_400


@cache
def base_rules() -> Rulebook:
    return load_rules()


@cache
def _played_numbers() -> list[list[NumberKey]]:
    """By family, so that the many numbers of generals do not crowd out the few of units."""
    families: dict[str, list[NumberKey]] = {}
    for number in numbers(base_rules()):
        if _COSMETIC.isdisjoint(number.key):
            high = MOST_TROOPS if number.key[-1] in ("units", "army_limit") else number.high
            families.setdefault(number.key[0], []).append(number._replace(high=high))
    return list(families.values())


class ModGenerator(Random):
    """Draws the parts of a mod. Most are valid, and whoever uses them draws again when one is not."""

    def one(self, *choices: _T) -> _T:
        return self.choice(choices)

    def chance(self, share: float) -> bool:
        return self.random() < share

    def some_of(self, **keys: object) -> Table:
        return {key: value for key, value in keys.items() if self.chance(0.4)}

    def edit(self) -> Table:
        """One number: at an end of its range, anywhere within it, or near its usual value."""
        key, usual, low, high, whole = self.choice(self.choice(_played_numbers()))
        value = self.one(low, high, self.uniform(low, high), 0, 1, 2, usual / 3, usual * 3, usual * 2 * self.random())
        value = min(max(value, low), high)
        return nested(key, int(value) if whole else float(value))

    def removal(self) -> Table:
        base = base_rules()
        key = self.one(
            ("units", self.one(*base.units), *self.one((), ("weapon",))),
            ("buildings", "castle", self.one("production", "vital")),
            ("buildings", "mine", self.one("income", "domination")),
            ("generals", "fsm", "transitions", self.one(*base.tree.values["generals"]["fsm"]["transitions"])),
        )
        return nested(key, {"remove": True})

    def extra_traits(self) -> Table:
        """New traits for a kind that is in most matches."""
        kind = self.one(*(("units", name) for name in base_rules().units), ("buildings", "castle"))
        if kind[0] == "units" and self.chance(0.5):
            return {"movements": {"extra": self._movement()}, **nested(kind, self._traits() | {"movement": "extra"})}
        return nested(kind, self._traits()) | {"statuses": self.statuses()}

    def content(self) -> Table:
        """The unit `random_unit` and the building `random_building`, and machines for units and squads."""
        unit = {"health": self.one(*_AMOUNTS), "speed": self.one(*_DISTANCES), **self._traits()}
        unit |= self.some_of(cost=self.one(1, 200), behaviors=self._for_some_orders("random_behavior"))
        unit |= self.some_of(movement="random_movement", radius=self.one(1, 17, 40, 128))
        building = {"health": self.one(*_AMOUNTS), "sight": self.one(*_DISTANCES), "footprint": self.one(1, 3, 9)}
        return {
            "units": {"random_unit": unit},
            "resources": {"random_points": self.some_of(start=self.one(-1e9, 3, 1e9))},
            "statuses": self.statuses(),
            "movements": {"random_movement": self._movement()},
            "buildings": {"random_building": building | self._traits()},
            "behaviors": {"random_behavior": self._machine(*LEVELS["behaviors"][1:])},
            "squads": {"random_squad": self._machine(*LEVELS["squads"][1:])},
            "generals": {"default": {"squads": self._for_some_orders("random_squad")}},
        }

    def scenario_table(self) -> Table:
        """A scenario for that content."""
        roster = {name: self.one(0, 0.1, 0.7) for name in ("random_unit", "archer", "cavalry")}
        army = {"units": self.one(0, 1, 25, 25), "roster": roster}
        army |= self.some_of(standoff=self.one(-10_000, 0, 200), charge=self.one(0, 5))
        army |= {"teams": self.one([1], [2], [])} if self.chance(0.1) else {}
        ring = {"kind": self.one("random_building", "tower", "mine", "castle"), "count": self.one(0, 3, 64)}
        works = {"ring": ring | {"distance": self.one(*_DISTANCES)}}
        rows = {name: self._scenario_trigger() for name in "xyz"[: self.randint(1, 3)]}
        return {"armies": {"host": army}, "objects": self.chance(0.8), **self.some_of(works=works, triggers=rows)}

    def scattered_map(self, seats: int) -> Table:
        """A tiny map of scattered ground, with no care for what can be reached."""
        width, height, ground = self.one(30, 9, 2), self.one(20, 5, 1), self.one(".", "....T=~#", ".#")
        tiles = [self.choices(ground, k=width) for _ in range(height)]
        things: list[Table] = [{"kind": "castle", "team": team} for team in range(1, seats + 1)]
        things += [{"kind": "mine"}]
        things += [{"kind": self.one("mine", "tower"), "team": self.one(1, 2, 5)} for _ in range(self.randrange(4))]
        spots = [[x, y] for x in range(width) for y in range(height)]
        self.shuffle(spots)
        objects = [{**thing, "at": spot} for thing, spot in zip(things, spots, strict=False)]
        for x, y in spots[: len(objects)]:
            tiles[y][x] = "."
        return {"terrain": "\n".join(map("".join, tiles)), "objects": objects}

    def generated_map(self, seats: int) -> Table:
        least = {2: 35, 4: 45, 8: 57}[seats]
        width, height = (self.randrange(least, least + 30, 2) for _ in range(2))
        cover = {name: self.uniform(0, 0.25) for name in ("water", "forest", "rock")}
        sites = {"teams": seats, "mines": seats * self.randrange(3) + self.randrange(2)}
        size = [width, width if seats == 8 else height]
        return {"generate": {"seed": self.getrandbits(32), "size": size, **sites, **cover}}

    def _scenario_trigger(self) -> Table:
        sense = self.one("random_points", "time", "army", *LEVELS["generals"].senses)
        amount = self.one(-1e9, -1, 0.5, 200, 1e9, sense, f"-1e9 * {sense}")
        row = {"every": self.one(0.01, 0.01, 1, 7, 86_400), "pay": self.some_of(gold=amount, random_points=amount)}
        row |= self.some_of(when=f"{sense} {self.one('<', '>=')} {self.one(0, 1, 9)}", teams=self.one([1], [2, 8], []))
        row |= self.some_of(chance=self.one(0, 0.5), cooldown=self.one(0, 3, 86_400), times=self.one(1, 4), say="<Hi>")
        if self.chance(0.15):
            row[self.one("win", "lose")] = True
        if self.chance(0.6):
            row |= {"spawn": self.one("random_unit", "archer"), "count": self.one(0, 3, 200_000, f"2 * {sense}")}
            row |= self.some_of(at=self.one([0, 0], [1, 0]), order=self.one("hold", *ORDERS))
        return row | ({"goal": [1, 0]} if row.get("order") == "move" else {})

    def statuses(self) -> Table:
        """Those that `_traits` may apply."""

        def changes(*amounts: float) -> Table:
            weapon = self.some_of(**{key: self.one(*amounts) for key in ("damage", "range", "reload", "splash")})
            own = self.some_of(**{key: self.one(*amounts) for key in ("speed", "sight", "defense", "health")})
            return own | self.some_of(weapon=weapon, resist={"fire": self.one(*amounts)})

        return {
            name: self.some_of(seconds=self.one(*_INTERVALS), stacks=self.one(3, 1000), triggers=self._triggers())
            | self.some_of(scale=changes(0, 0.5, 1000), boost=changes(-1e9, 5, 1e9), tags=[self.one(*_TAGS)])
            | (self.some_of(stun=True, hide=True) if self.chance(0.3) else {})
            for name in _STATUSES
        }

    def _triggers(self) -> Table:
        return {name: self._trigger() for name in "abc"[: self.randrange(4)]}

    def _trigger(self) -> Table:
        event = self.one(None, "spawn", "hit", "hurt", "kill", "death", "capture")
        row: Table = {"on": event} if event else {"every": self.one(*_INTERVALS)}
        row["to"] = self.one("self", "other", "target", *NEARBY)
        if row["to"] in NEARBY:
            row |= {"radius": self.one(*_DISTANCES), **self.some_of(most=self.one(1, 100))}
        amounts = (*_AMOUNTS, "-50", "2 * blow", "kills", "stacks * 1e12")
        row |= self.some_of(when=self.one("health < 0.5", "distance_run > 9", *_STATUSES), only=self.sample(_TAGS, 2))
        row |= self.some_of(chance=0.5, cooldown=self.one(*_INTERVALS), times=self.one(1, 5), type="fire")
        row |= self.some_of(**{key: self.one(*amounts) for key in ("damage", "heal", "push")})
        row |= self.some_of(apply=self.one(*_STATUSES), cure=self.one(*_STATUSES))
        if self.chance(0.3):
            row |= self.one({"become": "cavalry"}, {"spawn": "archer", "count": self.one(1, "blow")})
        return row

    def _weapon(self) -> Table:
        reach = self.one(0, 14, 200, 10_000)
        weapon = {"damage": self.one(0, 30, 1e9), "range": reach, "reload": self.one(*_INTERVALS)}
        weapon |= self.some_of(projectile="arrow", splash=self.one(*_DISTANCES), bonus={"soldier": self.one(0, 1000)})
        weapon |= self.some_of(type="fire", friendly_fire=True, least_range=reach * self.one(0.3, 1))
        return weapon | self.some_of(targets=self.sample(_TAGS, 2), prefer=self.sample(_TAGS, 2))

    def _traits(self) -> Table:
        arms = {"weapon": self._weapon(), **self.some_of(weapons={"second": self._weapon(), "third": self._weapon()})}
        rare = self.some_of(vital=True, domination={"radius": self.one(*_DISTANCES), "keep": self.chance(0.5)})
        return (
            (rare if self.chance(0.3) else {})
            | (arms if self.chance(0.4) else {})
            | self.some_of(
                triggers=self._triggers(),
                tags=[self.one(*_TAGS)],
                resist={"fire": self.one(0, 0.5, 1000)},
                income={"gold": self.one(*_AMOUNTS)},
                production={"seconds": self.one(*_INTERVALS)},
                regeneration={"rate": self.one(*_AMOUNTS)},
                aura={"heal": self.one(*_AMOUNTS), "radius": self.one(*_DISTANCES)},
            )
        )

    def _movement(self) -> Table:
        costs = self.some_of(**{name: self.one(*_COSTS) for name in base_rules().terrain})
        return {"costs": costs, **self.some_of(others=self.one(*_COSTS))}

    def _for_some_orders(self, machine: str) -> Table:
        return self.some_of(**dict.fromkeys(ORDERS, machine))

    def _machine(self, senses: Iterable[str], actions: Iterable[str]) -> Table:
        states, names = "abc", list(senses)

        def transition() -> Table:
            sense, limit = self.choice(names), self.one(self.choice(names), 0, 0.5, 99)
            when = self.one("true", sense, f"{sense} {self.one('<', '>=', '==')} {limit}")
            return {"priority": self.one(1, 2), "from": self.one(*states, "*"), "to": self.one(*states), "when": when}

        return {
            "start": self.one(*states),
            "states": {state: {"do": self.one(*actions)} for state in states},
            "transitions": {name: transition() for name in "wxyz"[: self.randrange(5)]},
        }
