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
from ...game.rules.mods import SHIPPED
from ...game.rules.references import works_faults
from .random_mods import MOST_TROOPS, Dice, Table, base_rules

ROUND = 25
"""Cases in a row that share their rules and map, which take longer to make than a match takes to play."""


class Upset(Enum):
    """What is done to a match in the middle of play."""

    RELOAD = auto()
    NEW_GENERALS = auto()
    RESTORE = auto()
    FILM = auto()


@dataclass(frozen=True)
class Setting:
    """What the cases of one round share."""

    number: int
    mods: list[str]
    tables: list[Table]
    """The random mods, which lie on top of the shipped `mods`."""
    rules: Rulebook
    scenario: str

    @cached_property
    def revised(self) -> Rulebook:
        """Other rules, to reload."""
        dice = Dice(f"revision {self.number}")
        while True:
            tables = [dice.edit() for _ in range(4)] + [dice.one(dice.graft, dice.removal, dice.content)()]
            if rules := _if_valid(self.rules, [*tables, _draw_strategy(f"revision {self.number}")], self.scenario):
                return rules


@dataclass(frozen=True)
class Case:
    number: int
    setting: Setting
    generals: list[str]
    difficulty: list[str]
    upsets: dict[int, Upset]
    """By how many checks come before each."""
    successors: list[str]
    """Who takes over, if the generals change."""

    def start(self) -> Match:
        rules, scenario = self.setting.rules, self.setting.scenario
        return Match(rules, scenario, self.number, generals=self.generals, difficulty=self.difficulty)


def draw_case(number: int) -> Case:
    setting, dice = draw_setting(number // ROUND), Dice(f"case {number}")
    rules = setting.rules
    teams = len(rules.scenarios[setting.scenario].generals)
    generals, successors = (dice.choices(list(rules.generals), k=teams) for _ in range(2))
    upsets = {dice.randrange(8): upset for upset in Upset if dice.chance(0.15)}
    return Case(number, setting, generals, dice.choices(list(rules.difficulties), k=teams), upsets, successors)


@lru_cache(1)
def draw_setting(number: int) -> Setting:
    dice = Dice(f"setting {number}")
    mods = [path.stem for path in sorted(SHIPPED.glob("*.toml")) if dice.chance(0.25)]
    shipped = load_rules(mods) if mods else base_rules()
    # What is drawn once is as likely in a setting as it is here. The rest is drawn until the rules accept it.
    wildness, ground = dice.one(0, 3, 3, 10, 30), dice.one("shipped", "generated", "generated", "scrap")
    scenario = "trial" if dice.chance(0.3) else dice.one(*shipped.scenarios)
    for attempt in count():
        tables = _draw_mods(dice, max(wildness - attempt, 0), scenario)
        tables += _draw_stage(dice, shipped, scenario, ground)
        tables.append(_draw_strategy(f"setting {number}"))
        if rules := _if_valid(shipped, tables, scenario):
            return Setting(number, mods, tables, rules, scenario)
    raise AssertionError


def _draw_mods(dice: Dice, wildness: int, scenario: str) -> list[Table]:
    tables = [{"rules": {"army_limit": MOST_TROOPS, "tick_rate": dice.one(10, 10, 10, 1, 4, 7.5, 30, 240)}}]
    tables += [dice.edit() for _ in range(wildness)]
    tables += [draw() for draw in (dice.graft, dice.removal) if dice.chance(wildness / 20)]
    return [dice.content(), *tables] if scenario == "trial" else tables


def _draw_strategy(purpose: str) -> Table:
    strategy = Dice(f"strategy of {purpose}").one(*Strategy, Strategy.ASTAR, Strategy.ASTAR)
    return nested(("rules", "navigation", "strategy"), strategy.key)


def _draw_stage(dice: Dice, rules: Rulebook, scenario: str, ground: str) -> list[Table]:
    """The map, and the scenario as it is played on that."""
    if scenario == "trial":
        terms, has_castles = (trial := dice.trial()), trial["objects"]
    else:
        usual = rules.scenarios[scenario]
        armies = {name: {"units": min(army.units, dice.randint(1, MOST_TROOPS))} for name, army in usual.armies.items()}
        terms, has_castles = {"armies": armies}, usual.objects
    if ground == "shipped":
        name, tables = dice.one(*rules.maps), []
        seats = max(len(rules.castle_teams(name)), 2)
    else:
        name, seats = "drawn", dice.one(2, 2, 4, 8)
        tables = [nested(("maps", name), dice.scrap(seats) if ground == "scrap" else dice.country(seats))]
    most = seats if has_castles else dice.one(2, MOST_TEAMS)
    teams = dice.one(most, dice.randint(2, most))
    return [*tables, nested(("scenarios", scenario), {**terms, "map": name, "generals": ["fsm"] * teams})]


def _if_valid(rules: Rulebook, tables: list[Table], scenario: str) -> Rulebook | None:
    try:
        rules = rules.topped([values_layer("soak", table) for table in tables])
        return None if any(works_faults(rules.for_scenario(scenario), scenario)) else rules
    except RulesError:
        return None
