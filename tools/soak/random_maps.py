"""Random maps."""

from .dice import Dice, Table


def scattered_map(dice: Dice, seats: int) -> Table:
    """A tiny map of scattered ground, with no care for what can be reached."""
    width, height, ground = dice.one(30, 9, 2), dice.one(20, 5, 1), dice.one(".", "....T=~#", ".#")
    tiles = [dice.choices(ground, k=width) for _ in range(height)]
    things: list[Table] = [{"kind": "castle", "team": team} for team in range(1, seats + 1)]
    things += [{"kind": "mine"}]
    things += [
        {"kind": dice.one("mine", "tower", "archer"), "team": dice.one(1, 2, 5)} for _ in range(dice.randrange(4))
    ]
    spots = [[x, y] for x in range(width) for y in range(height)]
    dice.shuffle(spots)
    objects = [{**thing, "at": spot} for thing, spot in zip(things, spots, strict=False)]
    for x, y in spots[: len(objects)]:
        tiles[y][x] = "."
    return {"terrain": "\n".join(map("".join, tiles)), "objects": objects}


def generated_map(dice: Dice, seats: int) -> Table:
    least = {2: 35, 4: 45, 8: 57}[seats]
    width, height = (dice.randrange(least, least + 30, 2) for _ in range(2))
    cover = {name: dice.uniform(0, 0.25) for name in ("water", "forest", "rock")}
    sites = {"teams": seats, "mines": seats * dice.randrange(3) + dice.randrange(2)}
    size = [width, width if seats == 8 else height]
    return {"generate": {"seed": dice.getrandbits(32), "size": size, **sites, **cover}}
