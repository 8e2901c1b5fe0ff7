"""Mistakes in statuses, and in the triggers of units, buildings and statuses."""

from collections.abc import Iterator

from ...engine.ai.senses import describe_senses
from ...engine.errors import unknown
from ...engine.rules import Faults, Key, Warnings, dotted, faults_under
from ...engine.rules.condition_warnings import condition_warnings
from ..model.prices import resource_names
from ..model.rules import once_per_rulebook
from ..systems.named_senses import Reading, named_senses
from ..systems.status_rules import MOST_STATUSES, NEARBY, UnitTriggerRule, changeable_stats, flattened, trigger_entries
from ..systems.team_effect_rules import team_faults
from ..systems.trigger_rows import trigger_faults
from ..systems.trigger_tables import TriggerSenses, trigger_ranges
from ..systems.unit_senses import unit_senses
from ..systems.weapon_rules import tag_fault, weapon_entries
from .tables import RuleTables


def status_faults(rules: RuleTables) -> Faults:
    if len(rules.statuses) > MOST_STATUSES:
        yield ("statuses",), f"is past the limit of {MOST_STATUSES:,} statuses"
        return
    taken = {*unit_senses(rules.registry), *describe_senses(TriggerSenses)}
    taken |= {name for name, sense in named_senses(rules).items() if sense.reading != Reading.STATUS_OR_TAG}
    for name, status in rules.statuses.items():
        if name in taken:
            yield ("statuses", name), "is also the name of a sense; call it something else"
        for table in ("scale", "boost"):
            for key, _ in flattened(getattr(status, table)):
                if fault := _number_fault(rules, key):
                    yield ("statuses", name, table, *key), fault
    for key, trigger in trigger_entries(rules):
        yield from faults_under(key, _row_faults(rules, trigger))


def _number_fault(rules: RuleTables, key: Key) -> str | None:
    if key[-2:-1] == ("bonus",) and dotted((*key[:-2], "damage")) in _numbers(rules):
        return tag_fault(rules, str(key[-1]))
    if (key[0] == "resist" and len(key) == 2) or dotted(key) in _numbers(rules):
        return None
    return unknown("number that a status can change", dotted(key), _numbers(rules))


@once_per_rulebook
def _numbers(rules: RuleTables) -> set[str]:
    stats = changeable_stats(rules)
    weapons = {entry.key for entry in weapon_entries(rules)}
    return {
        *map(dotted, stats),
        "upkeep",
        *(dotted((key, name)) for key in ("income", "upkeep") for name in resource_names(rules)),
        *(dotted((*place, key[1])) for place in weapons for key in stats if key[0] == "weapon"),
    }


def _row_faults(rules: RuleTables, trigger: UnitTriggerRule) -> Faults:
    yield from trigger_faults(trigger, trigger_ranges(rules))
    yield from team_faults(rules, trigger)
    if (trigger.on is None) == (trigger.every is None):
        yield ("on",) if trigger.on else (), "needs either `on` or `every`, to say when it is tried, and not both"
    if trigger.to in NEARBY and trigger.radius is None:
        yield ("to",), "needs to know how far to reach; add radius = N"
    for key in ("radius", "most", "units_only") if trigger.to not in NEARBY else ():
        if getattr(trigger, key):
            yield (key,), 'does nothing unless `to` is "friends", "enemies" or "all"'
    for number, tag in enumerate(trigger.only or ()):
        if fault := tag_fault(rules, tag):
            yield ("only", number), fault


def status_references(rules: RuleTables) -> Iterator[tuple[Key, str, str]]:
    """Each key that names an entry, with that entry's family and name."""
    for name, status in rules.statuses.items():
        if status.look.icon is not None:
            yield ("statuses", name, "look", "icon"), "sprites", status.look.icon
    for key, trigger in trigger_entries(rules):
        for field, family in (("apply", "statuses"), ("cure", "statuses"), ("spawn", "units"), ("become", "units")):
            if name := getattr(trigger, field):
                yield (*key, field), family, name


def trigger_warnings(rules: RuleTables) -> Warnings:
    for key, trigger in trigger_entries(rules):
        if "when" in trigger.model_fields_set:
            yield from (
                ([(*key, "when")], found) for found in condition_warnings(trigger.when, trigger_ranges(rules), {})
            )
        to_recipient = trigger.damage or trigger.heal or trigger.push or trigger.apply or trigger.cure or trigger.become
        if not (to_recipient or trigger.spawn or trigger.has_team_effects):
            yield [key], "does nothing; give it an effect such as `damage`, `heal`, `apply` or `spawn`"
        elif to_recipient and trigger.on == "death" and trigger.to == "self":
            yield [(*key, "on"), (*key, "to")], "affects its bearer, which is dead by then; say whom with `to`"
        elif to_recipient and trigger.on == "kill" and trigger.to == "other":
            yield [(*key, "on"), (*key, "to")], "affects the victim, which is dead by then"
        elif to_recipient and trigger.to == "other" and trigger.on in (None, "spawn", "tick") and key[0] != "statuses":
            yield [(*key, "to")], "has no other party, since no one else takes part in `spawn`, `tick` or `every`"
