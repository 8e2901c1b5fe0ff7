"""The range of every sense, built in or added."""

from collections.abc import Iterable

from ...engine.ai.senses import sense_ranges
from ...engine.rules.logic import SenseRange
from ..generals.battles.plan_rules import RoleSenses
from ..generals.senses import GeneralSenses
from ..model.rules import GameRules
from ..systems.named_senses import named_ranges
from ..systems.registry import Registry
from ..systems.squads import SquadSenses
from ..systems.unit_senses import UnitSenses


def ranges_by_family(registry: Registry, resources: Iterable[str] = ()) -> dict[str, dict[str, SenseRange]]:
    """For each family of the rulebook that has conditions, the senses that they can read."""
    return {
        "behaviors": sense_ranges(UnitSenses, registry.unit_senses),
        "squads": sense_ranges(SquadSenses),
        "roles": sense_ranges(RoleSenses),
        "generals": sense_ranges(GeneralSenses, registry.senses) | dict.fromkeys(resources, SenseRange()),
    }


def ranges_in(rules: GameRules) -> dict[str, dict[str, SenseRange]]:
    """The same, with the senses that are named after these rules' own entries."""
    ranges = ranges_by_family(rules.registry, rules.resources)
    return ranges | {"behaviors": named_ranges(rules) | ranges["behaviors"]}
