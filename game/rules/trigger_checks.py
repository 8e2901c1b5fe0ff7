"""Mistakes in statuses, and in the triggers of units, buildings and statuses."""

from collections import defaultdict
from collections.abc import Iterator

from ...engine.ai.senses import describe_senses
from ...engine.errors import unknown
from ...engine.rules import Faults, Key, Warnings, dotted, faults_under
from ...engine.rules.condition_warnings import condition_warnings
from ...engine.rules.conditions import names_in
from ...engine.rules.logic import SenseRange
from ..model.kinds import KindRule
from ..model.prices import resource_names
from ..model.rules import once_per_rulebook
from ..systems.named_senses import Party, Reading, named_senses
from ..systems.status_rules import (
    MOST_STATUSES,
    NEARBY,
    UnitTriggerRule,
    changeable_stats,
    flattened,
    trigger_entries,
    upgrade_statuses,
)
from ..systems.team_effect_rules import team_faults
from ..systems.trigger_rows import trigger_faults
from ..systems.trigger_spawns import MOST_SPAWNED
from ..systems.trigger_tables import TriggerSenses, trigger_ranges
from ..systems.unit_senses import unit_senses
from ..systems.weapon_rules import tag_fault, weapon_entries, weapons_of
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
        for part in ("icon", "sprite"):
            if (sprite := getattr(status.look, part)) is not None:
                yield ("statuses", name, "look", part), "sprites", sprite
    for key, trigger in trigger_entries(rules):
        for field, family in (("apply", "statuses"), ("cure", "statuses"), ("spawn", "units"), ("become", "units")):
            if name := getattr(trigger, field):
                yield (*key, field), family, name


def trigger_warnings(rules: RuleTables) -> Warnings:
    yield from _number_warnings(rules)
    waves = [
        (("scenarios", name, "triggers", row), trigger)
        for name, scenario in rules.scenarios.items()
        for row, trigger in scenario.triggers.items()
    ]
    for key, trigger in (*trigger_entries(rules), *waves):
        if isinstance(trigger.count, int) and trigger.count > MOST_SPAWNED:
            yield [(*key, "count")], f"is more than the {MOST_SPAWNED:,} units that a team can gain at a time"
    for key, trigger in trigger_entries(rules):
        yield from _sense_warnings(rules, key, trigger)
        if key[0] == "statuses" and 0 < (seconds := rules.statuses[key[1]].seconds or 0) < (trigger.every or 0):
            found = f"the status lasts {seconds:g} s and its row {key[-1]!r} is first tried after {trigger.every:g} s"
            yield [(*key, "every"), (*key[:2], "seconds")], f"{found}, so that fires only if the status is renewed"
        to_recipient = trigger.damage or trigger.heal or trigger.push or trigger.apply or trigger.cure or trigger.become
        if not (to_recipient or trigger.spawn or trigger.has_team_effects or trigger.look):
            yield [key], "does nothing; give it an effect such as `damage`, `heal`, `apply` or `spawn`"
        elif to_recipient and trigger.on == "death" and trigger.to == "self":
            yield [(*key, "on"), (*key, "to")], "affects its bearer, which is dead by then; say whom with `to`"
        elif to_recipient and trigger.on == "kill" and trigger.to == "other":
            yield [(*key, "on"), (*key, "to")], "affects the victim, which is dead by then"
        elif to_recipient and trigger.to == "other" and trigger.on in (None, "spawn", "tick") and key[0] != "statuses":
            yield [(*key, "to")], "has no other party, since no one else takes part in `spawn`, `tick` or `every`"


def _sense_warnings(rules: RuleTables, key: Key, trigger: UnitTriggerRule) -> Warnings:
    """Senses that cannot be what a row takes them for."""
    is_status, named = key[0] == "statuses", named_senses(rules)
    if "when" in trigger.model_fields_set:
        stacks = SenseRange(1, rules.statuses[key[1]].stacks if is_status else 1, whole=True)
        found = condition_warnings(trigger.when, trigger_ranges(rules) | {"stacks": stacks}, {})
        yield from (([(*key, "when")], message) for message in found)
    event, is_timed = trigger.on or "every", trigger.on in (None, "spawn", "tick")
    for place, text in ({("when",): trigger.when} | trigger.amounts()).items():
        for name in dict.fromkeys(names_in(text) if isinstance(text, str) else ()):
            is_others = name in named and named[name].party == Party.OTHER and name not in unit_senses(rules.registry)
            if name == "blow" and (is_timed or event == "capture"):
                yield [(*key, *place)], f"`blow` is always 0, since no blow is struck in `{event}`"
            elif is_others and is_timed and not is_status:
                yield [(*key, *place)], f"`{name}` is always 0, since no one else takes part in `{event}`"


def _number_warnings(rules: RuleTables) -> Warnings:
    """Statuses whose numbers none of those who can get them from a trigger has. Upgrades have their own check."""
    entries, bearers = trigger_entries(rules), defaultdict[str | None, set[str]](set)
    for key, trigger in entries:
        is_own = trigger.to == "self" and key[0] != "statuses"
        bearers[trigger.apply].update([str(key[1])] if is_own else rules.kinds)
    later = {trigger.become for _, trigger in entries if trigger.become}
    for name, status in rules.statuses.items():
        keys = [(table, *key) for table in ("scale", "boost") for key, _ in flattened(getattr(status, table))]
        kinds = [rules.kinds[kind] for kind in bearers[name] | later]
        is_examined = keys and bearers[name] and name not in upgrade_statuses(rules)
        if is_examined and not any(_has_number(kind, key[1:]) for key in keys for kind in kinds):
            found = "changes nothing, since none who can get the status has this number"
            yield (
                [("statuses", name, *keys[0])],
                f"{found}; give them one to start from",
            )


def _has_number(kind: KindRule, key: Key) -> bool:
    if key[0] in ("weapon", "weapons"):
        return any(key[: len(place)] == place for place in weapons_of(kind))
    return getattr(kind, str(key[0]), None) is not None
