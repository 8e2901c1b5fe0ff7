"""Columns that follow from the others, such as damage a second. Each cell has a value and a formula that gives it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial, reduce
from itertools import islice
from operator import add
from typing import NamedTuple

from xlsxwriter.utility import xl_col_to_name

from ....engine.rules import Key
from ....game import Rulebook
from ....game.model.prices import resource_names, worth_of
from ....game.systems.versus import aim_of, aims, victim_records
from ....game.systems.weapon_rules import WeaponRule, weapons_of
from .stats import Entry, Stats

MOST_VICTIMS = 12
_PER_GOLD = 100


@dataclass(frozen=True)
class Term:
    """A value, and the formula for it. Where the formula gives an error, the value is `nan`."""

    value: float
    formula: str

    def __add__(self, other: "Term") -> "Term":
        return Term(self.value + other.value, f"({self.formula}+{other.formula})")

    def __sub__(self, other: "Term") -> "Term":
        return Term(self.value - other.value, f"({self.formula}-{other.formula})")

    def __mul__(self, other: "Term") -> "Term":
        return Term(self.value * other.value, f"({self.formula}*{other.formula})")

    def __truediv__(self, other: "Term") -> "Term":
        return Term(self.value / other.value if other.value else math.nan, f"({self.formula}/{other.formula})")

    def times(self, factor: float) -> "Term":
        return self if factor == 1 else Term(self.value * factor, f"({self.formula}*{factor:.15G})")

    def at_least(self, other: "Term") -> "Term":
        return Term(max(self.value, other.value), f"MAX({self.formula},{other.formula})")

    def rounded_up(self) -> "Term":
        whole = math.ceil(round(self.value, 9)) if math.isfinite(self.value) else math.nan
        return Term(whole, f"ROUNDUP(ROUND({self.formula},9),0)")


_ZERO = Term(0, "0")


class SheetRow(NamedTuple):
    entry: Entry
    stats: Stats
    line: int
    columns: dict[Key, int]  # of its worksheet

    def cell(self, *key: str | int) -> Term:
        """An empty cell counts as 0."""
        if key not in self.columns:
            return _ZERO
        return Term(self.stats.get(key, 0), f"{xl_col_to_name(self.columns[key])}{self.line}")

    def found_cell(self, *key: str) -> Term:
        """The same from any row, by a search for its name, which still holds once the rows are sorted."""
        sheet, letter = self.entry.family.title(), xl_col_to_name(self.columns[key])
        name = self.entry.name.translate({ord(mark): f"~{mark}" for mark in "~*?"}).replace('"', '""')
        return Term(self.stats[key], f'INDEX({sheet}!${letter}:${letter},MATCH("{name}",{sheet}!$A:$A,0))')


class DerivedColumn(NamedTuple):
    title: str
    description: str
    work_out: Callable[[SheetRow], Term | None]
    decimals: int = 1


def derived_columns(rules: Rulebook, units: list[SheetRow]) -> Iterator[DerivedColumn]:
    """Each title is in parentheses, which tell an import to skip the column."""
    price, damage_rate = partial(_worth, rules, "cost"), partial(_damage_rate, rules)

    def for_price(term: Term | None, row: SheetRow) -> Term | None:
        return term and term.times(_PER_GOLD) / price(row)

    def payback(row: SheetRow) -> Term | None:
        gain = _worth(rules, "income", row) + _worth(rules, "gather", row) * row.cell("gather", "speed")
        return (
            price(row) / (gain - _worth(rules, "upkeep", row)).at_least(_ZERO)
            if gain.value and price(row).value
            else None
        )

    if rules.resources:
        yield DerivedColumn(
            "(price in gold)",
            "Its cost, with each resource at its worth.",
            lambda row: price(row) if price(row).value else None,
            0,
        )
    yield DerivedColumn("(damage a second)", "Of all its weapons, before bonuses and defense.", damage_rate)
    yield DerivedColumn(
        f"(damage a second for {_PER_GOLD} gold)",
        f"The same, for each {_PER_GOLD} gold of its price.",
        lambda row: for_price(damage_rate(row), row),
    )
    yield DerivedColumn(
        f"(health for {_PER_GOLD} gold)",
        f"Its hit points, for each {_PER_GOLD} gold of its price.",
        lambda row: for_price(row.cell("health") if ("health",) in row.stats else None, row),
    )
    yield DerivedColumn(
        "(payback seconds)",
        "Until its income and gathering, less upkeep, make up its price. A worker's walks are left out.",
        payback,
        0,
    )
    for victim in islice(units, MOST_VICTIMS):
        yield DerivedColumn(
            f"(hits to kill {victim.entry.name})",
            "Average blows of its best weapon. Bonuses and resistances count as they were at the export.",
            _hits_to_kill(rules, victim),
            0,
        )


def _worth(rules: Rulebook, table: str, row: SheetRow) -> Term:
    """In gold, of the resources under one key."""
    names = (name for name in resource_names(rules) if (table, name) in row.columns)
    terms = [row.cell(table, name).times(worth_of(rules, {name: 1})) for name in names]
    return reduce(add, terms) if terms else _ZERO


def _weapons(rules: Rulebook, row: SheetRow) -> dict[Key, WeaponRule]:
    return weapons_of(rules.kinds[row.entry.name]) if row.entry.family in ("units", "buildings") else {}


def _damage_rate(rules: Rulebook, row: SheetRow) -> Term | None:
    rates = [row.cell(*key, "damage") / row.cell(*key, "reload") for key in _weapons(rules, row)]
    return reduce(add, rates) if rates else None


def _hits_to_kill(rules: Rulebook, victim: SheetRow) -> Callable[[SheetRow], Term | None]:
    name, least = victim.entry.name, rules.rules.combat.least_damage
    versus = victim_records(rules, name, (), rules.units[name].resist)
    health, defense = victim.found_cell("health"), victim.found_cell("defense")

    def hits(row: SheetRow) -> Term | None:
        blows = []
        for key, weapon in _weapons(rules, row).items():
            if (against := versus[aims(rules)[aim_of(weapon)]])["can_hit"]:
                damage = row.cell(*key, "damage").times(float(against["bonus"]))
                blows.append((damage - defense).at_least(damage.times(least)).times(float(against["resist"])))
        return (health / reduce(Term.at_least, blows)).rounded_up() if blows else None

    return hits
