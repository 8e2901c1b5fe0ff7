"""A faction's tech tree: what it can buy, at what price, and what each thing requires and is made by."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...engine.words import listed
from ...game import Rulebook
from ...game.model.factions import NO_FACTION
from ...game.model.prices import by_resource, family_of, goods, price_of, price_text
from ...game.rules.needs import Role, needs_of
from ...game.rules.reach import Reach, reach_of, reaches_of
from ...game.rules.reach_checks import hindrance, listed_goods
from ...game.systems.catalog import has_housing
from .tiered_layout import tiers_of

LINKS = {Role.REQUIREMENT: "requires", Role.PRODUCER: "made by", Role.BUILDER: "built by"}
_MOST_NAMED = 4


@dataclass(frozen=True)
class Tech:
    """One unit, building or upgrade of a tree."""

    family: str
    price: Mapping[str, float]
    """Empty if it is not for sale to the faction."""
    seconds: float | None
    """None for what takes its producer's time, or is not for sale."""
    notes: list[str]
    links: dict[Role, list[str]]
    """It needs all that it requires, and any one of its producers and of its builders."""
    tier: int
    """One more than the highest of the links that come before it."""
    hindrance: str | None
    """Why it can never be had or bought."""

    @property
    def terms(self) -> str:
        time = f", {self.seconds:g} s" if self.seconds else ""
        return f"{price_text(self.price)}{time}" if self.price else "not for sale"

    def as_json(self) -> dict[str, Any]:
        plain = {name: value for name, value in vars(self).items() if name != "links"}
        return plain | {role.value: self.links.get(role, []) for role in LINKS}

    def link_text(self, role: Role, names: list[str]) -> str:
        return f"{LINKS[role]} {listed(names) if role is Role.REQUIREMENT else listed(names, _MOST_NAMED, ' or ')}"


class TechTree(NamedTuple):
    faction: str | None
    techs: dict[str, Tech]
    """By rising tier."""

    @property
    def key(self) -> str:
        return f"factions.{self.faction or NO_FACTION}"

    @property
    def title(self) -> str:
        return self.key if self.faction else "All that is for sale"


def tech_tree(rules: Rulebook, faction: str | None) -> TechTree:
    """With what it lists come the things that those need, even if they are not for sale."""
    reach = next(iter(reaches_of(rules, {}, faction)), None) or reach_of(rules, faction, ())  # with no scenario
    offered = [name for name in listed_goods(reach) if price_of(rules, name)]
    links = {name: _links(reach, name) for name in offered}
    needs = dict.fromkeys(need for name in offered for need in needs_of(rules)[name])
    shown = {*listed_goods(reach), *(one for need in needs for one in need.options if one in reach.steps)}
    shown.update(one for own in links.values() for names in own.values() for one in names)
    # Of those that need one another, such as a castle and its builders, the one that is had first goes first.
    names = sorted(
        shown & goods(rules).keys(), key=lambda name: (reach.steps.get(name, math.inf), name in rules.units, name)
    )
    tiers = tiers_of({name: [one for own in links.get(name, {}).values() for one in own] for name in names})
    in_order = sorted(filter(tiers.__contains__, goods(rules)), key=tiers.__getitem__)
    return TechTree(faction, {name: _tech(reach, name, links, tiers[name]) for name in in_order})


def _links(reach: Reach, name: str) -> dict[Role, list[str]]:
    """Of producers and builders, only those that the faction can have, if there are any."""
    links: dict[Role, list[str]] = {}
    for need in needs_of(reach.rules)[name]:
        if need.role in LINKS and need.options:
            links.setdefault(need.role, []).extend([one for one in need.options if one in reach.steps] or need.options)
    return links


def _tech(reach: Reach, name: str, links: dict[str, dict[Role, list[str]]], tier: int) -> Tech:
    rules, is_offered = reach.rules, name in links
    good = goods(rules)[name]
    seconds = good.seconds if name in rules.upgrades else good.build_seconds
    if seconds is None and name in rules.buildings:
        seconds = rules.rules.construction.seconds
    is_fine = name in (reach.bought if is_offered else reach.steps)
    return Tech(
        family_of(rules, name),
        price_of(rules, name) if is_offered else {},
        seconds if is_offered else None,
        list(_notes(reach, name)),
        links.get(name, {}),
        tier,
        None if is_fine else hindrance(reach, name).text,
    )


def _notes(reach: Reach, name: str) -> Iterator[str]:
    rules, good = reach.rules, goods(reach.rules)[name]
    if name in rules.upgrades:
        if good.apply:
            yield f"{good.apply} for {listed(good.only or ['all units'], _MOST_NAMED)}"
        return
    if good.limit:
        yield f"at most {good.limit:,}"
    if name in rules.units and has_housing(rules) and good.population != 1:
        yield f"population {good.population:g}"
    if good.housing:
        yield f"houses {good.housing:g}"
    for verb, amounts in (("earns", good.income), ("uses", good.upkeep)):
        if by_resource(amounts):
            yield f"{verb} {price_text(by_resource(amounts))} a second"
    if good.gather:
        yield f"gathers {listed(list(good.gather.model_extra))}"
