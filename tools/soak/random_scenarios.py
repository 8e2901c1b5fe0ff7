"""Random scenarios, and line-ups for any scenario."""

from ...game.systems.orders import ORDERS
from ..modding.machines import LEVELS
from .dice import DISTANCES, Dice, Table


def random_scenario(dice: Dice) -> Table:
    """A scenario for that content."""
    roster = {name: dice.one(0, 0.1, 0.7) for name in ("random_unit", "archer", "cavalry")}
    army = {"units": dice.one(0, 1, 25, 25), "roster": roster}
    army |= dice.some_of(standoff=dice.one(-10_000, 0, 200), charge=dice.one(0, 5))
    army |= {"teams": dice.one([1], [2], [])} if dice.chance(0.1) else {}
    ring = {"kind": dice.one("random_building", "tower", "mine", "castle"), "count": dice.one(0, 3, 64)}
    works = {"ring": ring | {"distance": dice.one(*DISTANCES)}}
    rows = {name: _scenario_trigger(dice) for name in "xyz"[: dice.randint(1, 3)]}
    return {"armies": {"host": army}, "objects": dice.chance(0.8), **dice.some_of(works=works, triggers=rows)}


def _scenario_trigger(dice: Dice) -> Table:
    sense = dice.one("random_points", "time", "army", *LEVELS["generals"].senses)
    amount = dice.one(-1e9, -1, 0.5, 200, 1e9, sense, f"-1e9 * {sense}")
    row = {"every": dice.one(0.01, 0.01, 1, 7, 86_400), "pay": dice.some_of(gold=amount, random_points=amount)}
    row |= dice.some_of(when=f"{sense} {dice.one('<', '>=')} {dice.one(0, 1, 9)}", teams=dice.one([1], [2, 8], []))
    row |= dice.some_of(chance=dice.one(0, 0.5), cooldown=dice.one(0, 3, 86_400), times=dice.one(1, 4), say="<Hi>")
    if dice.chance(0.15):
        row[dice.one("win", "lose")] = True
    if dice.chance(0.6):
        row |= {"spawn": dice.one("random_unit", "archer"), "count": dice.one(0, 3, 200_000, f"2 * {sense}")}
        row |= dice.some_of(at=dice.one([0, 0], [1, 0]), order=dice.one("hold", *ORDERS))
    return row | ({"goal": [1, 0]} if row.get("order") == "move" else {})


def random_sides(dice: Dice, teams: int) -> Table:
    """A scenario's alliances and neutral camps. At least one team is left out of each alliance."""
    seats, cut = dice.sample(range(1, teams + 1), teams), dice.randrange(1, teams)
    camp = {"units": {dice.one("archer", "cavalry"): dice.one(1, 5)}, **dice.one({"near": "mine"}, {"at": [[1, 0]]})}
    return {"alliances": dice.one([], [seats[:cut]], [seats[:cut], seats[cut:]]), **dice.some_of(camps={"wild": camp})}
