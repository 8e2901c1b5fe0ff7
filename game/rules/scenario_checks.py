"""The errors and warnings of scenarios' triggers and camps, and of the conditions on which generals resign."""

from functools import cache

from ...engine.rules import Faults, Key, Warnings, faults_under
from ...engine.rules.condition_warnings import condition_warnings
from ...engine.rules.conditions import condition_faults
from ..generals.scenario_rows import scenario_senses, scenario_trigger_faults
from .sense_ranges import ranges_by_family
from .tables import RuleTables


def _resign_conditions(rules: RuleTables) -> list[tuple[Key, str]]:
    entries = ((family, *entry) for family in ("generals", "scenarios") for entry in getattr(rules, family).items())
    return [((family, name, "resign"), rule.resign) for family, name, rule in entries if rule.resign is not None]


def scenario_row_faults(rules: RuleTables) -> Faults:
    senses = scenario_senses(rules)
    for key, text in _resign_conditions(rules):
        yield from ((key, fault) for fault in condition_faults(text, senses, {}))
    for name, scenario in rules.scenarios.items():
        tiles: dict[Key, list[int] | None] = {}
        for row, trigger in scenario.triggers.items():
            key = "scenarios", name, "triggers", row
            yield from faults_under(key, scenario_trigger_faults(rules, trigger, senses))
            tiles |= {(*key, "at"): trigger.at, (*key, "goal"): trigger.goal}
        for row, camp in scenario.camps.items():
            key = "scenarios", name, "camps", row
            tiles |= {(*key, "at", number): tile for number, tile in enumerate(camp.at)}
            if not camp.at and camp.near is None:
                yield key, 'stands nowhere; add at = [[COLUMN, ROW]] or near = "BUILDING"'
        if (game_map := rules.maps.get(scenario.map)) and game_map.is_resolved:
            width, height = game_map.size
            for key, tile in tiles.items():
                if tile and (tile[0] >= width or tile[1] >= height):
                    yield key, f"is off {scenario.map!r}, whose last tile is [{width - 1}, {height - 1}]"


def scenario_row_warnings(rules: RuleTables) -> Warnings:
    ranges = ranges_by_family(rules.registry, rules.resources)["generals"]
    senses = scenario_senses(rules)

    @cache  # heirs repeat their parents' rows
    def doubts(text: str) -> list[str]:
        """None for a condition that names what only another scenario's overrides have."""
        return [] if any(condition_faults(text, senses, {})) else list(condition_warnings(text, ranges, {}))

    for key, text in _resign_conditions(rules):
        if text.strip() != "false":  # which is how a general opts out of its scenario's
            yield from (([key], message) for message in doubts(text))
    for name, scenario in rules.scenarios.items():
        for row, trigger in scenario.triggers.items():
            key = "scenarios", name, "triggers", row
            yield from (([(*key, "when")], message) for message in doubts(trigger.when))
            if not (trigger.spawn or trigger.has_team_effects or trigger.look):
                yield [key], "does nothing when it fires; add pay, say, spawn, win or lose"
