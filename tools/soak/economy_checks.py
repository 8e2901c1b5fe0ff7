"""No resource comes from nowhere, and no team buys what the rules forbid."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from ...engine.ecs import Array, World
from ...engine.rules import Key
from ...game.model.lineup import Lineup
from ...game.model.prices import GOLD, by_resource, family_of, goods, resource_names
from ...game.model.quantities import SIDES
from ...game.model.rules import GameRules
from ...game.systems.components import NOBODY, Team
from ...game.systems.status_rules import flattened, trigger_entries
from ...game.systems.team_effect_rules import TeamTriggerRule
from .possessions import ROUNDING, Possessions, handicaps, teams_of


def bad_accounts(world: World, now: Possessions, starts: Mapping[str, float]) -> Iterator[str]:
    for number, name in enumerate(resource_names(world.get(GameRules))):
        start = starts[name]
        for team in teams_of(world):
            stock, earned, spent = (account.item(team, number) for account in (now.stocks, now.earned, now.spent))
            slack = (abs(start) + earned + abs(spent)) * ROUNDING
            is_overdrawn = stock < min(start, 0) - slack and (name == GOLD or not _is_ever_paid(world, name))
            if is_overdrawn or min(earned, spent) < -slack or abs(start + earned - spent - stock) > slack:
                yield f"team {team} has {stock:g} {name}, from {start:g} with {earned:g} earned and {spent:g} spent"


def overpaid(world: World, before: Possessions, now: Possessions) -> Iterator[str]:
    """What is earned is income, or a load that was taken out of a deposit. Triggers and statuses may pay anything."""
    rules, factors = world.get(GameRules), handicaps(world, "income")
    for number, name in enumerate(resource_names(rules)):
        if _is_ever_paid(world, name) or _statuses_change(rules, ("income", name)):
            continue
        earned = now.earned[:, number] - before.earned[:, number]
        slack, due = now.earned[:, number] * ROUNDING, _most_income(world, name, before, now) * factors
        had, has = (_carried(one, number) for one in (before, now))
        mined = _most_mined(rules, name, before, now)
        delivered = np.maximum(earned - due - slack, 0) / factors
        for team in np.flatnonzero(delivered > (had + mined) * (1 + ROUNDING)):
            yield f"team {team} was paid {earned[team]:g} {name}, but what it holds pays {due[team]:g}"
        if (found := delivered.sum() + has.sum()) > (had.sum() + mined) * (1 + ROUNDING):
            yield f"workers have {found:g} {name}, from loads of {had.sum():g} and {mined:g} out of deposits"


def _most_income(world: World, resource: str, before: Possessions, now: Possessions) -> Array:
    """For each side. It is known only for one tick, since mines change hands."""
    rates = np.array([by_resource(kind.income).get(resource, 0) for kind in world.get(GameRules).kinds.values()])
    if now.tick - before.tick > 1:
        return np.full(SIDES, math.inf if rates.any() else 0)
    who, later, survives = before.who, now.who[: len(before.who)], before.survivors(now)
    is_paying = who["present"] & ~(survives & now.unfinished[: len(who)])
    pays = np.maximum(rates[who["kind"]], rates[later["kind"]] * survives) * is_paying / world.tick_rate
    # Who held it at pay time is not known of what has since been destroyed or set free.
    unknown = ~survives | ((later["team"] == NOBODY) & ~world[Team]["alive"][teams_of(world)].all())
    return (np.bincount(later["team"], pays * ~unknown, SIDES) + pays[unknown].sum()) * (now.tick - before.tick)


def _carried(possessions: Possessions, resource: int) -> Array:
    loads = possessions.loads
    return np.bincount(possessions.who["team"], loads["carried"] * (loads["resource"] == resource), SIDES)


def _most_mined(rules: GameRules, resource: str, before: Possessions, now: Possessions) -> float:
    """A deposit that has gone may have given all that it had left, and none gives more than that."""
    kinds = rules.kinds.values()
    amounts = np.array([kind.deposit.model_extra.get(resource, 0) if kind.deposit else 0 for kind in kinds])
    if now.tick - before.tick > 1 and any(amount and kind.cost for amount, kind in zip(amounts, kinds, strict=True)):
        return math.inf  # one may have come and gone
    left = np.maximum(amounts[before.who["kind"]] * before.who["present"] - before.taken, 0)
    taken = np.where(before.survivors(now), now.taken[: len(left)] * (1 + ROUNDING) - before.taken, math.inf)
    return float(np.minimum(taken, left + before.taken * ROUNDING * (left > 0)).sum())


def forbidden_purchases(world: World, before: Possessions, now: Possessions) -> Iterator[str]:
    rules, lineup = world.get(GameRules), world.get(Lineup)
    names, had = list(goods(rules)), _most_had(rules, before, now)
    for team, number in np.argwhere(now.paid > before.paid).tolist():
        name, faction = names[number], lineup.factions[team - 1]
        good, bought = goods(rules)[name], f"team {team} bought {name}"
        if faction and name not in getattr(rules.factions[faction], family_of(rules, name)):
            yield f"{bought}, which {faction} does not list"
        if name in rules.difficulties[lineup.difficulty[team - 1]].banned:
            yield f"{bought}, which its difficulty bans"
        yield from (f"{bought} without {one}" for one in good.requires if not had[team, names.index(one)])
        limit = getattr(good, "limit", 1)  # an upgrade has no such key
        if limit is not None and now.owned[team, number] > limit and not _can_be_taken(rules, name):
            yield f"{bought}, and has {now.owned[team, number]:g}, past its limit of {limit}"


def overcrowded(world: World, before: Possessions, now: Possessions) -> Iterator[str]:
    """A team may be past a limit already, as by a reload. Then it must not grow."""
    rules = world.get(GameRules)
    if any(_can_be_taken(rules, name) for name in rules.units):
        return
    had, has = ((one.owned + one.making)[:, : len(rules.units)] for one in (before, now))
    for team in teams_of(world):
        if (army := now.owned[team, : len(rules.units)].sum()) > max(rules.rules.army_limit, had[team].sum()):
            yield f"team {team} has grown to {army:g} units, past the army limit of {rules.rules.army_limit}"
    housing = {number: kind.housing for number, kind in enumerate(rules.kinds.values()) if kind.housing is not None}
    makes_units = any(row.spawn or getattr(row, "become", None) for row in _trigger_rows(world))
    if housing and not makes_units and not _statuses_change(rules, ("housing",)):
        most = _most_had(rules, before, now)
        weights = np.array([unit.population for unit in rules.units.values()])
        for team in teams_of(world):
            room = sum(amount * most[team, number] for number, amount in housing.items() if amount)
            if (population := has[team] @ weights) > max(room, had[team] @ weights) * (1 + ROUNDING):
                yield f"team {team} has grown to a population of {population:g}, with housing for {room:g}"


def _most_had(rules: GameRules, before: Possessions, now: Possessions) -> Array:
    """[team, good]: no team had more than this at any tick between. It may have held any mine."""
    most = np.maximum(before.owned + now.gained - before.gained, now.owned)
    mines = [number for number, kind in enumerate(rules.kinds.values()) if kind.domination]
    most[:, mines] = most[:, mines].sum(0)
    return most


def _can_be_taken(rules: GameRules, name: str) -> bool:
    """Whether it can change hands, by itself or in the making."""
    mines = {one: kind for one, kind in rules.kinds.items() if kind.domination}
    return name in mines or any(kind.production for kind in mines.values())


def _trigger_rows(world: World) -> list[TeamTriggerRule]:
    rules = world.get(GameRules)
    return [*rules.scenarios[world.get(Lineup).scenario].triggers.values(), *(row for _, row in trigger_entries(rules))]


def _is_ever_paid(world: World, resource: str) -> bool:
    return any(resource in row.pay for row in _trigger_rows(world))


def _statuses_change(rules: GameRules, key: Key) -> bool:
    return any(key in dict(flattened(table)) for one in rules.statuses.values() for table in (one.scale, one.boost))
