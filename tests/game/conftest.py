import esper
import pytest
import tomli_w

from crenel.engine.rules import read_layer
from crenel.game import Health, Match, Position, Team, Weapon, load_rules
from crenel.game.model.quantities import TILE
from crenel.game.systems.behavior import Behavior
from crenel.game.systems.components import Identity

OPEN = ["." * 60] * 40
IDLE = {"brain": "fsm", "start": "build_army"}
SOLDIERS = {  # the arena's own numbers, so that balancing the base game breaks no test of a mechanic
    "infantry": {"health": 145, "defense": 4, "speed": 32, "weapon": {"damage": 42, "range": 14, "reload": 1.9}},
    "archer": {"health": 48, "defense": 0, "speed": 42, "weapon": {"damage": 29, "range": 250, "reload": 1.8}},
    "cavalry": {"health": 108, "defense": 13, "speed": 72, "weapon": {"damage": 19, "range": 14, "reload": 1.5}},
}


class Arena:
    """A real match on a small map. Each team has a harmless keep, so that it stays in with or without units."""

    def __init__(
        self, folder, terrain=OPEN, objects=(), generals=("idle", "idle"), keeps=True, seed=1, mod=None, **tables
    ):
        corners = [[0, 0], [len(terrain[0]) - 1, 0], [0, len(terrain) - 1], [len(terrain[0]) - 1, len(terrain) - 1]]
        keep_objects = [{"kind": "keep", "team": n + 1, "at": corners[n]} for n in range(len(generals) if keeps else 0)]
        stage = {
            "units": SOLDIERS,
            "buildings": {"keep": {"health": 1e9, "vital": True}},
            "generals": {"idle": IDLE},
            "maps": {"arena": {"terrain": "\n".join(terrain), "objects": [*keep_objects, *objects]}},
            "scenarios": {"arena": {"map": "arena", "generals": ["fsm", "fsm"]}},
        }
        mods = [folder / "stage.toml", folder / "test.toml"]
        for path, content in zip(mods, (stage, mod or tables), strict=True):
            path.write_text(tomli_w.dumps(content))
        # Topping is quicker than checking every scenario, but takes no [mod] table.
        rules = load_rules(mods) if "mod" in (mod or {}) else load_rules().topped([read_layer(path) for path in mods])
        self.match = Match(rules, "arena", seed, generals=generals)
        self.world = self.match.world
        self.match.frame()

    def spawn(self, kind, team, at, count=1, order="hold", target=None, passive=False):
        """Units round a tile. They stand still unless ordered otherwise; `order=None` leaves them to the general."""
        units = self.match.spawn(kind, team, ((at[0] + 0.5) * TILE, (at[1] + 0.5) * TILE), count)
        if order:
            self.match.order(units, order, target)
        for unit in units if passive else ():
            esper.remove_component(unit, Weapon)
        return units

    def run(self, seconds):
        self.match.step(round(seconds * self.match.rules.rules.tick_rate))

    def find(self, kind, team=None):
        number = self.match.stage.kinds.index(kind)
        found = [
            (who.id, e) for e, who in esper.get_component(Identity) if who.kind == number and team in (None, who.team)
        ]
        return [entity for _, entity in sorted(found)]

    def team(self, number):
        return self.world.view(Team, number)

    def standing(self, number):
        return self.match.frame().teams[number - 1]

    def owner(self, entity):
        return esper.component_for_entity(entity, Identity).team

    def health(self, entity):
        return esper.component_for_entity(entity, Health).current

    def tile(self, entity):
        """Where it stands, in tiles from the middle of the top left one."""
        position = esper.component_for_entity(entity, Position)
        return position.x / TILE - 0.5, position.y / TILE - 0.5

    def move(self, entity, to):
        position = esper.component_for_entity(entity, Position)
        position.x, position.y = (to[0] + 0.5) * TILE, (to[1] + 0.5) * TILE

    def state(self, entity):
        return self.match.stage.states[esper.component_for_entity(entity, Behavior).state][1]

    def anyone_in_a_wall(self):
        grid, places = self.match.stage.landscape.grid, self.world[Position][self.world[Identity]["is_unit"]]
        cells = (places["y"] // TILE + 1) * grid.stride + places["x"] // TILE + 1
        return grid.blocked[cells.astype(int)].any()


@pytest.fixture
def arena(tmp_path):
    """Makes arenas. Keyword arguments that it does not know are tables of a mod."""
    made = []

    def make(*args, **kwargs):
        made.append(Arena(tmp_path, *args, **kwargs))
        return made[-1]

    yield make
    for one in made:
        one.match.close()


@pytest.fixture(scope="session")
def base():
    return load_rules()
