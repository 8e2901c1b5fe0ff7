"""All that a team can ever have and buy, given what it starts with.

It errs on the side of yes: every trigger may fire, every mine may be taken, and any income adds up to any price.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from ..model.factions import NO_FACTION
from ..model.prices import goods, resource_names
from ..model.rules import once_per_rulebook
from ..model.scenarios import ScenarioRule
from ..systems.catalog import on_offer
from ..systems.status_rules import trigger_entries
from .needs import Need, gathering_node, gifts_of, needs_met_by, needs_of, payment_node, status_node, team_gifts
from .tables import RuleTables


@dataclass
class Reach:
    rules: RuleTables
    faction: str | None
    offered: set[str]
    """What its faction lists, with a price and a limit over 0."""
    steps: dict[str, int] = field(default_factory=dict)
    """All that it can have, each with the number of purchases, one after another, that lead to it."""
    bought: set[str] = field(default_factory=set)
    given: set[str] = field(default_factory=set)
    """What it starts with, takes, or gets from a trigger."""
    met: set[Need] = field(default_factory=set)


def reach_of(rules: RuleTables, faction: str | None, start: Iterable[str]) -> Reach:
    """A breadth-first search, which takes time in proportion to the needs of what is on offer."""
    for_sale = [name for name in on_offer(rules, faction) if getattr(goods(rules)[name], "limit", None) != 0]
    reach, needs = Reach(rules, faction, set(for_sale)), needs_of(rules)
    for_sale += filter(needs.__contains__, map(gathering_node, resource_names(rules)))
    unmet = {name: len(needs[name]) for name in for_sale}
    waiting: dict[Need, list[str]] = {}
    for name in for_sale:
        for need in needs[name]:
            waiting.setdefault(need, []).append(name)
    reach.given.update(start, _open_to_all(rules))
    reach.bought.update(name for name in for_sale if not unmet[name])
    queue = deque([*((name, 0) for name in sorted(reach.given)), *((name, 1) for name in sorted(reach.bought))])
    while queue:
        name, steps = queue.popleft()
        if name in reach.steps:
            continue
        reach.steps[name] = steps
        reach.given.update(gifts := gifts_of(rules).get(name, ()))
        queue.extendleft((gift, steps) for gift in gifts)
        for need in (need for need in needs_met_by(rules).get(name, ()) if need not in reach.met):
            reach.met.add(need)
            for good in waiting.get(need, ()):
                unmet[good] -= 1
                if not unmet[good]:
                    reach.bought.add(good)
                    queue.append((good, steps + 1))
    return reach


def reaches_of(rules: RuleTables, variants: Mapping[str, RuleTables], faction: str | None) -> list[Reach]:
    """One for each set of rules that some scenario is played under, with the most that can be bought first.

    A faction can take any seat that a scenario does not give to another, and a team with no faction any seat at all.
    """
    books = {name: book for name in rules.scenarios if name in (book := variants.get(name, rules)).scenarios}
    books = {name: book for name, book in books.items() if faction is None or faction in book.factions}
    seats = [seat for name, book in books.items() for seat in _seats(book, name)]
    own = [seat for seat in seats if faction is None or seat[0] in (faction, NO_FACTION)] or seats
    start = set[str]().union(*(kinds for _, kinds in own))
    distinct = {id(book): book for book in books.values()}.values()
    reaches = (reach_of(book, faction, {book.given_to(faction, kind) for kind in start}) for book in distinct)
    return sorted(reaches, key=lambda reach: -len(reach.bought))


def reaches_of_all(rules: RuleTables, variants: Mapping[str, RuleTables]) -> list[Reach]:
    """A team with no faction can buy all that a faction can, unless that one is exclusive or has its own start."""
    books = (rules, *variants.values())
    apart = [name for book in books for name, one in book.factions.items() if one.exclusive or one.replaces]
    return [reach for faction in dict.fromkeys([None, *apart]) for reach in reaches_of(rules, variants, faction)]


def placed_kinds(rules: RuleTables, map_name: str) -> list[tuple[str, int | None]]:
    """Each kind on a map with its team, which is None for every team's. A generated map is not made for this."""
    game_map = rules.maps[map_name]
    if made := game_map.generate:
        listed = [(thing.kind, thing.team or 0) for thing in game_map.listed]
        return [(made.castle, None), *[(made.mine, 0)] * bool(made.mines), *listed]
    return list({(thing.kind, thing.team or 0) for thing in (*game_map.objects, *game_map.units)})


def _seats(rules: RuleTables, name: str) -> list[tuple[str, set[str]]]:
    """For each team of a scenario, its faction and what it starts with."""
    scenario = rules.scenarios[name]
    factions = scenario.factions or [NO_FACTION]
    teams = range(len(scenario.generals))
    return [(factions[team % len(factions)], set(_start(rules, scenario, team + 1))) for team in teams]


def _start(rules: RuleTables, scenario: ScenarioRule, team: int) -> Iterator[str]:
    for army in scenario.armies.values():
        yield from army.kinds_among(rules.units) if army.units and team in (army.teams or [team]) else ()
    for row in scenario.triggers.values():
        yield from team_gifts(row) if row.is_for(team) else ()
    if scenario.objects:
        placed = [*placed_kinds(rules, scenario.map), *_on_spare_maps(rules)]
        placed += [
            (works.kind, one) for works in scenario.works.values() if works.count for one in works.teams or [team]
        ]
        yield from (kind for kind, owner in placed if owner in (team, None) or _is_anyones(rules, kind))


@once_per_rulebook
def _on_spare_maps(rules: RuleTables) -> list[tuple[str, int | None]]:
    """A map that no scenario names can be chosen for any."""
    spare = rules.maps.keys() - {scenario.map for scenario in rules.scenarios.values()}
    return list({(kind, None if team else team) for name in spare for kind, team in placed_kinds(rules, name)})


def _is_anyones(rules: RuleTables, name: str) -> bool:
    """Whether any team can take it, or gather from it."""
    return bool(rules.kinds[name].domination or rules.kinds[name].deposit)


@once_per_rulebook
def _open_to_all(rules: RuleTables) -> list[str]:
    """What a team can get from its enemies' doings, and with plug-ins whatever those might give it."""
    if rules.plugins.names:
        return [*rules.kinds, *map(status_node, rules.statuses), *map(payment_node, resource_names(rules))]
    found = [
        name for name, kind in rules.kinds.items() if _is_anyones(rules, name) and (kind.cost or name in rules.units)
    ]
    for _, row in trigger_entries(rules):
        if row.to != "self":
            found += filter(None, (row.become, row.apply and status_node(row.apply)))
    return found
