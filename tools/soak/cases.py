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
from .dice import Dice, Table, base_rules
from .random_economy import economy_terms, random_economy
from .random_maps import generated_map, scattered_map
from .random_mods import MOST_TROOPS, extra_traits, random_content, random_edit, random_removal
from .random_scenarios import random_scenario, random_sides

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
    PURCHASES = auto()


_SHARES = {Disruption.PURCHASES: 0.5}  # of the cases that have it, if not the usual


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
        dice = Dice(f"revision {self.number}")
        while True:
            tables = [{"rules": {"fog": dice.chance(0.5)}}, *(random_edit(dice) for _ in range(4))]
            tables.append(dice.one(extra_traits, random_removal, random_content, random_economy)(dice))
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
    shared, dice = draw_round(number // ROUND), Dice(f"case {number}")
    rules = shared.rules
    teams = len(rules.scenarios[shared.scenario].generals)
    generals, next_generals = (dice.choices(list(rules.generals), k=teams) for _ in range(2))
    disruptions = {
        dice.randrange(8): disruption for disruption in Disruption if dice.chance(_SHARES.get(disruption, 0.15))
    }
    return Case(number, shared, generals, dice.choices(list(rules.difficulties), k=teams), disruptions, next_generals)


@lru_cache(1)
def draw_round(number: int) -> RoundRules:
    dice = Dice(f"setting {number}")
    mods = [name for name in shipped_mods() if dice.chance(0.25)]
    shipped = load_rules(mods) if mods else base_rules()
    # These are drawn once, so that rejected rules do not skew their odds. The rest is drawn until it is valid.
    edits, ground = dice.one(0, 3, 3, 10, 30), dice.one("shipped", "generated", "generated", "scattered")
    scenario = "trial" if dice.chance(0.3) else dice.one(*shipped.scenarios)
    has_economy = dice.chance(0.5)
    for attempt in count():
        tables = _draw_mods(dice, max(edits - attempt, 0), scenario)
        tables += _draw_map_and_scenario(dice, shipped, scenario, ground if attempt < _TRIES else "shipped")
        if has_economy:
            has_castles = tables[-1]["scenarios"][scenario]["objects"] and attempt < _TRIES
            tables += [random_economy(dice), nested(("scenarios", scenario), economy_terms(dice, has_castles))]
        tables.append(_draw_strategy(f"setting {number}"))
        if rules := _if_valid(shipped, tables, scenario):
            return RoundRules(number, mods, tables, rules, scenario)
    raise AssertionError


def _draw_mods(dice: Dice, edits: int, scenario: str) -> list[Table]:
    tick_rate = dice.one(10, 10, 10, 1, 4, 7.5, 30, 240)
    tables = [{"rules": {"army_limit": MOST_TROOPS, "tick_rate": tick_rate, "fog": dice.chance(0.3)}}]
    tables += [random_edit(dice) for _ in range(edits)]
    tables += [draw(dice) for draw in (extra_traits, random_removal) if dice.chance(edits / 20)]
    return [random_content(dice), *tables] if scenario == "trial" else tables


def _draw_strategy(purpose: str) -> Table:
    strategy = Dice(f"strategy of {purpose}").one(*Strategy, Strategy.ASTAR, Strategy.ASTAR)
    return nested(("rules", "navigation", "strategy"), strategy.key)


def _draw_map_and_scenario(dice: Dice, rules: Rulebook, scenario: str, ground: str) -> list[Table]:
    """The map, and the scenario as it is played on that."""
    if scenario == "trial":
        terms = random_scenario(dice)
    else:
        usual = rules.scenarios[scenario]
        armies = {name: {"units": min(army.units, dice.randint(1, MOST_TROOPS))} for name, army in usual.armies.items()}
        terms = {"armies": armies, "objects": usual.objects}
    if ground == "shipped":
        name, tables = dice.one(*rules.maps), []
        seats = max(len(rules.castle_teams(name)), 2)
    else:
        name, seats = "drawn", dice.one(2, 2, 4, 8)
        draw_map = scattered_map if ground == "scattered" else generated_map
        tables = [nested(("maps", name), draw_map(dice, seats))]
    most = seats if terms["objects"] else dice.one(2, MOST_TEAMS)
    teams = dice.one(most, dice.randint(2, most))
    terms |= {"map": name, "generals": ["fsm"] * teams, **random_sides(dice, teams)}
    return [*tables, nested(("scenarios", scenario), terms)]


def _if_valid(rules: Rulebook, tables: list[Table], scenario: str) -> Rulebook | None:
    try:
        rules = rules.topped([values_layer("soak", table) for table in tables])
        return None if any(works_faults(rules.for_scenario(scenario), scenario)) else rules
    except RulesError:
        return None
