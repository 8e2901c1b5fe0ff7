"""Warnings of upgrades, build orders and population that have no effect in any scenario."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache

from ...engine.rules import Faults, Key, Problem, dotted
from ...engine.rules.condition_warnings import condition_warnings
from ...engine.rules.conditions import names_in
from ...engine.rules.logic import SenseRange
from ...engine.words import listed
from ..model.kinds import KindRule
from ..model.prices import by_resource, goods
from ..systems.catalog import has_housing, upgraded_kinds
from ..systems.status_rules import StatusRule, flattened, trigger_entries
from ..systems.weapon_rules import weapons_of
from .price_warnings import unreachable_prices
from .reach import reaches_of_all
from .reach_checks import hindrance, out_of_reach
from .sense_ranges import ranges_in
from .tables import RuleTables

_MOST_KINDS_NAMED = 5


def economy_warnings(rules: RuleTables, variants: Mapping[str, RuleTables]) -> list[Problem]:
    """`variants` has the rules of each scenario with overrides. What any one of them puts to use is not reported."""
    books = [rules, *variants.values()]
    found = [*out_of_reach(rules, variants), *unreachable_prices(rules, variants), *_unmet_rows(rules, variants)]
    idle = [dict((*_idle_upgrades(book), *_idle_population(book))) for book in books]
    for book, own in zip(books, idle, strict=True):
        for key, message in own.items():
            if all(key in theirs or not other.tree.origins(key) for other, theirs in zip(books, idle, strict=True)):
                found.append(book.tree.problem(key, message))
        found += (book.tree.problem(*fault) for fault in _idle_rows(book))
    return [replace(problem, warning=True) for problem in found]


def _idle_upgrades(rules: RuleTables) -> Faults:
    if not rules.upgrades or rules.plugins.names:
        return
    wanted = {name for good in goods(rules).values() for name in good.requires} | _read_by_rows(rules)
    boosted = {key for status in rules.statuses.values() for key, _ in flattened(status.boost)}
    read = _read_by_units(rules)
    for name, upgrade in rules.upgrades.items():
        if upgrade.apply is None:
            if name not in wanted:
                yield ("upgrades", name), 'does nothing, and nothing requires it; add apply = "STATUS"'
            continue
        status, kinds = rules.statuses[upgrade.apply], upgraded_kinds(rules)[name]
        if status.triggers or status.tags or status.stun or status.hide or upgrade.apply in read or not kinds:
            continue
        if not any(_changes(status, rules.kinds[kind], boosted) for kind in kinds):
            keys = [dotted(key) for table in (status.scale, status.boost) for key, _ in flattened(table)]
            if keys or not (name in wanted or "look" in status.model_fields_set):
                advice = f"it leaves {listed(keys)} missing or as before" if keys else "give it a `scale` or a `boost`"
                found = f"{upgrade.apply!r} changes nothing of {listed(kinds, _MOST_KINDS_NAMED, last=' or ')}"
                yield ("upgrades", name, "apply"), f"{found}; {advice}"


def _changes(status: StatusRule, kind: KindRule, boosted: set[Key]) -> bool:
    """A factor on 0 changes nothing, unless some status has `boosted` that number."""
    if any(boost and _stat(kind, key) is not None for key, boost in flattened(status.boost)):
        return True
    scaled = ((key, _stat(kind, key)) for key, scale in flattened(status.scale) if scale != 1)
    return any(stat or (stat is not None and key in boosted) for key, stat in scaled)


def _stat(kind: KindRule, key: Key) -> object:
    """None if the kind lacks the table that holds the number."""
    if key[0] == "resist":
        return kind.resist.get(key[1], 1)
    if key[-2:-1] == ("bonus",):
        return 1 if key[:-2] in weapons_of(kind) else None
    table = weapons_of(kind).get(key[:-1]) if key[0] == "weapons" else getattr(kind, str(key[0]), None)
    if table is None or not key[1:]:
        return table
    return by_resource(table).get(str(key[1]), 0) if key[0] == "upkeep" else getattr(table, str(key[-1]), None) or 0


def _read_by_units(rules: RuleTables) -> set[str]:
    """The words in all that can read a status as a sense."""
    texts = {row.when for machine in rules.behaviors.values() for row in machine.transitions.values()}
    for _, row in trigger_entries(rules):
        texts |= {row.when, *(amount for amount in row.amounts().values() if isinstance(amount, str))}
    return {word for text in texts for word in names_in(text)}


def _read_by_rows(rules: RuleTables) -> set[str]:
    texts = {row.when for general in rules.generals.values() for row in general.build_order.values()}
    return {word for text in texts for word in names_in(text)}


def _idle_population(rules: RuleTables) -> Faults:
    if not has_housing(rules) and "population" not in _read_by_rows(rules) and not rules.plugins.names:
        for name in (name for name, unit in rules.units.items() if "population" in unit.model_fields_set):
            yield ("units", name, "population"), "limits nothing, since nothing has `housing`; give a building some"


def _idle_rows(rules: RuleTables) -> Faults:
    """Rows of build orders that are constant, wholly or partly."""
    rows = {(name, label): row for name, one in rules.generals.items() for label, row in one.build_order.items()}
    counts = {
        name: SenseRange(0, 1, True) if name in rules.upgrades else SenseRange(0, whole=True)
        for name in goods(rules)
        if rows
    }
    ranges = counts | {"population": SenseRange(0), "housing": SenseRange(0)} | ranges_in(rules)["generals"]
    constant_parts = cache(lambda when: list(condition_warnings(when, ranges, {})))
    for (name, label), row in rows.items():
        key = "generals", name, "build_order", label
        yield from (((*key, "when"), message) for message in constant_parts(row.when))
        if not row.count:
            yield (*key, "count"), "is reached from the start, so the row never buys anything"


def _unmet_rows(rules: RuleTables, variants: Mapping[str, RuleTables]) -> Iterator[Problem]:
    """Rows that no team can fulfill."""
    reaches = reaches_of_all(rules, variants)
    bought, given = (set[str]().union(*(getattr(reach, part) for reach in reaches)) for part in ("bought", "given"))
    seen: set[Key] = set()
    for reach in reaches:
        for name, general in reach.rules.generals.items():
            for label, row in general.build_order.items():
                if (key := ("generals", name, "build_order", label)) in seen:
                    continue
                seen.add(key)
                most = max(_limit(other.rules, row.buy) for other in reaches)
                if row.buy not in bought:
                    message = (
                        f"can be bought by no team, so the row does nothing: {row.buy} {hindrance(reach, row.buy).text}"
                    )
                    yield reach.rules.tree.problem((*key, "buy"), message)
                elif row.count > most and row.buy not in given:
                    message = f"can never be met, since a team can have at most {most:,} of {row.buy}"
                    yield reach.rules.tree.problem((*key, "count"), message)


def _limit(rules: RuleTables, name: str) -> float:
    limit = getattr(goods(rules).get(name), "limit", 1)  # an upgrade has no such key
    return math.inf if limit is None else limit
