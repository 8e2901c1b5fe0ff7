"""What each case of a soak plays. It follows from the case's number alone."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from itertools import count

from ...engine.rules import RulesError, values_layer
from ...engine.rules.layers import nested
from ...engine.space.strategies import Strategy
from ...game import Match, Rulebook, load_rules
from ...game.model.quantities import MOST_TEAMS
from ...game.rules.mods import shipped_mods
from ...game.rules.references import works_faults
from .random_mods import MOST_TROOPS, ModGenerator, Table, base_rules

ROUND = 25
"""Cases in a row that share their rules and map, which take longer to make than a match takes to play."""
_TRIES = 100  # of one kind of ground; a scenario that names tiles may fit no small map


class Disruption(Enum):
    """What is done to a match in the middle of play."""

    RELOAD = auto()
    NEW_GENERALS = auto()
    RESTORE = auto()
    TAKE_FRAMES = auto()
    COMMANDS = auto()


@dataclass(frozen=True)
class RoundRules:
    """What the cases of one round share."""

    number: int
    mods: list[str]
    tables: list[Table]
    """The random mods, which lie on top of the shipped `mods`."""
    rules: Rulebook
    scenario: str

    @cached_property
    def reloaded_rules(self) -> Rulebook:
        """Other rules, to reload."""
        random = ModGenerator(f"revision {self.number}")
        while True:
            tables = [random.edit() for _ in range(4)]
            tables.append(random.one(random.extra_traits, random.removal, random.content)())
            if rules := _if_valid(self.rules, [*tables, _draw_strategy(f"revision {self.number}")], self.scenario):
                return rules


@dataclass(frozen=True)
class Case:
    number: int
    shared: RoundRules
    generals: list[str]
    difficulty: list[str]
    disruptions: dict[int, Disruption]
    """By how many checks come before each."""
    next_generals: list[str]
    """Who takes over, if the generals change."""

    def start(self) -> Match:
        rules, scenario = self.shared.rules, self.shared.scenario
        return Match(rules, scenario, self.number, generals=self.generals, difficulty=self.difficulty)


def draw_case(number: int) -> Case:
    shared, random = draw_round(number // ROUND), ModGenerator(f"case {number}")
    rules = shared.rules
    teams = len(rules.scenarios[shared.scenario].generals)
    generals, next_generals = (random.choices(list(rules.generals), k=teams) for _ in range(2))
    disruptions = {random.randrange(8): disruption for disruption in Disruption if random.chance(0.15)}
    return Case(number, shared, generals, random.choices(list(rules.difficulties), k=teams), disruptions, next_generals)


@lru_cache(1)
def draw_round(number: int) -> RoundRules:
    random = ModGenerator(f"setting {number}")
    mods = [name for name in shipped_mods() if random.chance(0.25)]
    shipped = load_rules(mods) if mods else base_rules()
    # These are drawn once, so that rejected rules do not skew their odds. The rest is drawn until it is valid.
    edits, ground = random.one(0, 3, 3, 10, 30), random.one("shipped", "generated", "generated", "scattered")
    scenario = "trial" if random.chance(0.3) else random.one(*shipped.scenarios)
    for attempt in count():
        tables = _draw_mods(random, max(edits - attempt, 0), scenario)
        tables += _draw_map_and_scenario(random, shipped, scenario, ground if attempt < _TRIES else "shipped")
        tables.append(_draw_strategy(f"setting {number}"))
        if rules := _if_valid(shipped, tables, scenario):
            return RoundRules(number, mods, tables, rules, scenario)
    raise AssertionError


def _draw_mods(random: ModGenerator, edits: int, scenario: str) -> list[Table]:
    tables = [{"rules": {"army_limit": MOST_TROOPS, "tick_rate": random.one(10, 10, 10, 1, 4, 7.5, 30, 240)}}]
    tables += [random.edit() for _ in range(edits)]
    tables += [draw() for draw in (random.extra_traits, random.removal) if random.chance(edits / 20)]
    return [random.content(), *tables] if scenario == "trial" else tables


def _draw_strategy(purpose: str) -> Table:
    strategy = ModGenerator(f"strategy of {purpose}").one(*Strategy, Strategy.ASTAR, Strategy.ASTAR)
    return nested(("rules", "navigation", "strategy"), strategy.key)


def _draw_map_and_scenario(random: ModGenerator, rules: Rulebook, scenario: str, ground: str) -> list[Table]:
    """The map, and the scenario as it is played on that."""
    if scenario == "trial":
        terms, has_castles = (scenario_table := random.scenario_table()), scenario_table["objects"]
    else:
        usual = rules.scenarios[scenario]
        armies = {
            name: {"units": min(army.units, random.randint(1, MOST_TROOPS))} for name, army in usual.armies.items()
        }
        terms, has_castles = {"armies": armies}, usual.objects
    if ground == "shipped":
        name, tables = random.one(*rules.maps), []
        seats = max(len(rules.castle_teams(name)), 2)
    else:
        name, seats = "drawn", random.one(2, 2, 4, 8)
        draw_map = random.scattered_map if ground == "scattered" else random.generated_map
        tables = [nested(("maps", name), draw_map(seats))]
    most = seats if has_castles else random.one(2, MOST_TEAMS)
    teams = random.one(most, random.randint(2, most))
    return [*tables, nested(("scenarios", scenario), {**terms, "map": name, "generals": ["fsm"] * teams})]


def _if_valid(rules: Rulebook, tables: list[Table], scenario: str) -> Rulebook | None:
    try:
        rules = rules.topped([values_layer("soak", table) for table in tables])
        return None if any(works_faults(rules.for_scenario(scenario), scenario)) else rules
    except RulesError:
        return None
