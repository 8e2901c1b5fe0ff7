"""Circles of requirements, and goods that a faction lists but can never get, each with its cause."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...engine.rules import Key, Problem
from ...engine.words import listed
from ..model.factions import NO_FACTION
from ..model.prices import family_of, goods, price_of
from ..systems.catalog import on_offer
from .needs import Need, Role, needs_of, starting_stock
from .reach import Reach, reach_of, reaches_of
from .tables import RuleTables

_MOST_NAMED = 10
_MOST_OPTIONS_NAMED = 3
_ENDS_SPELLED_OUT = 4  # links at each end of a long chain
_WORDING = {  # with options, and with none
    Role.REQUIREMENT: ("requires {options}", ""),
    Role.PRODUCER: ("is made only by {options}", "is made by nothing; name it in some `production.units`"),
    Role.BUILDER: ("is built only by {options}", "has `builders` that no unit fits"),
    Role.SOURCE: (
        "costs more {resource} than the {start:,.10g} at the start, and more comes only from {options}",
        "costs more {resource} than the {start:,.10g} at the start, and nothing brings in more",
    ),
    Role.HOUSING: ("needs housing, which comes only from {options}", "needs housing, and nothing has more than 0"),
    Role.GATHERER: ("is done only by {options}", ""),
    Role.DEPOSIT: ("needs a deposit, {options}", "needs a deposit, and there is none"),
    Role.DROP_OFF: ("needs a drop-off, {options}", "needs a drop-off, and there is none"),
}


class Hindrance(NamedTuple):
    """Why a team cannot buy or have one thing."""

    text: str
    following: str | None = None  # what it cannot have in turn
    need: Need | None = None


def tech_errors(rules: RuleTables, variants: Mapping[str, RuleTables]) -> Iterator[Problem]:
    books = [rules, *variants.values()]
    for book in (book for book in books if NO_FACTION in book.factions):
        message = f'cannot be called "{NO_FACTION}", which stands for a team with no faction; call it something else'
        yield book.tree.problem(("factions", NO_FACTION), message)
    if circles := [(book, circle) for book in books for circle in _circles(book, set())]:
        given = set[str]().union(*(reach.given for reach in reaches_of(rules, variants, None)))
        for book in {id(book): book for book, _ in circles}.values():
            yield from (_circle_error(book, one) for one in _circles(book, given | reach_of(book, None, given).given))


def _circles(rules: RuleTables, given: set[str]) -> Iterator[list[str]]:
    """Circles that share no good, among those that are for sale and are not `given`."""
    done = given | {name for name, good in goods(rules).items() if not (good.requires and good.cost)}
    for first in goods(rules):
        path = {} if first in done else {first: iter(goods(rules)[first].requires)}
        while path:
            following = next(path[next(reversed(path))], None)
            if following is None:
                done.add(path.popitem()[0])
            elif following in path:
                yield list(path)[list(path).index(following) :]
                done.update(path)
                break
            elif following not in done:
                path[following] = iter(goods(rules)[following].requires)


def _circle_error(rules: RuleTables, circle: list[str]) -> Problem:
    keys: list[Key] = [(family_of(rules, name), name, "requires") for name in circle]
    first = keys.index(key := rules.tree.latest(keys))
    spelled = " -> ".join(_shortened([*circle[first:], *circle[: first + 1]]))
    advice = "take one of them out, or start a team with one" if circle[1:] else "give it a `requires` without itself"
    return rules.tree.problem(key, f"requirements run in a circle, so none can be bought: {spelled}; {advice}")


def out_of_reach(rules: RuleTables, variants: Mapping[str, RuleTables]) -> Iterator[Problem]:
    """What a faction lists and can get in no scenario, and what has a price that even a team with none cannot use."""
    named: set[str] = set()
    for faction in dict.fromkeys(name for book in (rules, *variants.values()) for name in book.factions):
        for reach, names in _never_bought(reaches_of(rules, variants, faction)):
            named.update(names)
            yield from _explained(reach, names)
    for reach, names in _never_bought(reaches_of(rules, variants, None)):
        yield from _explained(reach, [name for name in names if name not in named and not _is_withdrawn(reach, name)])


def _never_bought(reaches: list[Reach]) -> Iterator[tuple[Reach, list[str]]]:
    """Each good is given with the first reach that lists it. One that is not for sale need only be had."""
    settled = set[str]().union(*(reach.bought for reach in reaches))
    had = set[str]().union(*(reach.steps for reach in reaches))
    for reach in reaches:
        names = [
            name for name in listed_goods(reach) if name not in settled and (_is_sold(reach, name) or name not in had)
        ]
        settled.update(names)
        yield reach, names


def listed_goods(reach: Reach) -> list[str]:
    """What a faction lists, or for a team with none all that is for sale."""
    if reach.faction is None:
        return [name for name in on_offer(reach.rules, None) if _is_sold(reach, name)]
    faction = reach.rules.factions[reach.faction]
    return [
        name
        for name in dict.fromkeys(faction.units + faction.buildings + faction.upgrades)
        if name in goods(reach.rules)
    ]


def _is_sold(reach: Reach, name: str) -> bool:
    good = goods(reach.rules)[name]
    return bool(good.cost) and getattr(good, "limit", None) != 0


def _is_withdrawn(reach: Reach, name: str) -> bool:
    """Whether it is a unit of the base game that a mod has only left out of what producers make."""
    need = hindrance(reach, name).need
    is_unmade = need is not None and need.role is Role.PRODUCER and not need.options
    return is_unmade and not reach.rules.tree.older_siblings("units", name)


def _explained(reach: Reach, names: list[str]) -> Iterator[Problem]:
    """One warning for all the goods that have one cause."""
    causes: dict[str, object] = {}
    groups: dict[object, list[str]] = {}
    for name in names:
        chain = _chain(reach, name, causes)
        last, (_, following, need) = next(reversed(chain.items()))
        cause = causes.get(following, following) if following else need or last
        causes.update(dict.fromkeys(chain, cause))
        groups.setdefault(cause, []).append(name)
    for first, *others in groups.values():
        links = _shortened([f"{name} {link.text}" for name, link in _chain(reach, first, {}).items()])
        who = f"{reach.faction} can never" if reach.faction else "no team can ever"
        goods_named = listed([first, *others], _MOST_NAMED, last=" or ")
        yield reach.rules.tree.problem(_place(reach, first), f"{who} buy {goods_named}: {'; '.join(links)}")


def _place(reach: Reach, name: str) -> Key:
    family = family_of(reach.rules, name)
    if reach.faction:
        return "factions", reach.faction, family, getattr(reach.rules.factions[reach.faction], family).index(name)
    tree, chain = reach.rules.tree, [one for one in _chain(reach, name, {}) if one in goods(reach.rules)]
    keys: list[Key] = [(family_of(reach.rules, one), one) for one in chain]
    return next((key for key in keys if tree.is_modded(key)), keys[0])


def _chain(reach: Reach, first: str, known: Mapping[str, object]) -> dict[str, Hindrance]:
    """From a good to its cause, or to where the chain meets itself or something that is `known`."""
    chain = {first: (link := hindrance(reach, first))}
    while (name := link.following) and name not in chain and name not in known:
        chain[name] = link = hindrance(reach, name)
    return chain


def hindrance(reach: Reach, name: str) -> Hindrance:
    """The first reason why something is not among what a team can buy."""
    rules, who = reach.rules, reach.faction or "a team"
    if name not in needs_of(rules):
        return Hindrance(f"never reaches {who}")
    if name in goods(rules):
        ending = "" if name in reach.steps else f", and no scenario or trigger gives it to {who}"
        if not price_of(rules, name):
            return Hindrance(f"has no cost{ending}")
        if not _is_sold(reach, name):
            return Hindrance(f"has limit = 0{ending}")
        if name not in reach.offered:
            return Hindrance(f"is not among {who}'s {family_of(rules, name)}")
    need = next(need for need in needs_of(rules)[name] if need not in reach.met)
    options = listed(need.options, _MOST_OPTIONS_NAMED, last=" or ") + ", all out of its reach" * bool(need.options[1:])
    start = starting_stock(rules, need.resource) if need.resource else 0
    text = _WORDING[need.role][not need.options].format(options=options, resource=need.resource, start=start)
    likeliest = filter(reach.offered.__contains__, need.options)
    return Hindrance(text, next(likeliest, next(iter(need.options), None)), need)


def _shortened(links: list[str]) -> list[str]:
    hidden = len(links) - 2 * _ENDS_SPELLED_OUT
    return [*links[:_ENDS_SPELLED_OUT], f"({hidden:,} more)", *links[-_ENDS_SPELLED_OUT:]] if hidden > 1 else links
