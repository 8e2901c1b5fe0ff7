"""The checks of each unit, building and upgrade that is for sale."""

from collections.abc import Iterator, Sequence
from functools import partial

from ....game import Rulebook
from ....game.model.prices import goods, price_of
from ....game.rules.needs import needs_met_by, needs_of
from ....game.systems.catalog import on_offer
from ..experiments.series import EntrantResults
from ..metagame.strategies import Strategy, soldiers_on_offer
from .checks import Check, Condition
from .contests import Contests, OrderedPurchase
from .game_checks import of_faction, own_strategies
from .limits import Kind, Limits, OrderRule
from .trials import Trial, score

_SELDOM = 0.5  # of the matches


class GoodsChecks:
    """For one faction, which plays against itself."""

    def __init__(self, contests: Contests, faction: str | None, limits: Limits) -> None:
        self._contests, self._faction, self._limits, self._rules = contests, faction, limits, contests.known
        self._free = Strategy(contests.general, faction)
        self._offered = on_offer(self._rules, faction)
        self._soldiers = soldiers_on_offer(self._rules, faction)
        strategies = own_strategies(contests, faction)
        self._armies = {name: strategies[label] for name in self._soldiers if (label := f"only {name}") in strategies}
        self.needed = {name: why for name in self._offered if (why := self._why_needed(name))}
        """The goods that are no choice, each with the reason."""

    def __iter__(self) -> Iterator[Check]:
        for name in self._offered:
            if name not in self.needed:
                yield from self._ban_checks(name)
                yield from self._dominance_checks(name)

    def _why_needed(self, name: str) -> str | None:
        rules, lost = self._rules, {name, *unlocked_by(self._rules, name, self._offered)}
        if self._soldiers and lost.issuperset(self._soldiers):
            return "there is no soldier without it"
        workers = [one for one in self._offered if one in rules.units and rules.units[one].is_worker]
        houses = [one for one in self._offered if one in rules.kinds and rules.kinds[one].housing]
        return "it is the only worker" if workers == [name] else "it is the only housing" if houses == [name] else None

    def _ban_checks(self, name: str) -> Iterator[Check]:
        """Neither side may buy what it leads to, so that it is judged by what it does itself."""
        limits, unlocked = self._limits, dict.fromkeys(unlocked_by(self._rules, name, self._offered), 0.0)
        general, faction = self._free.general, self._faction
        trial = self._contests.between(
            Strategy(general, faction, unlocked | {name: 0.0}), Strategy(general, faction, unlocked)
        )
        ban = partial(Condition, trial, score, f"a ban on {name} scores {{}}")
        rivals = (f"the side without {name}", f"the side with {name}")
        yield self._check("compulsory", name, "is compulsory", [ban(below=limits.compulsory)], rivals)
        yield self._check("trap", name, "is a trap", [ban(above=limits.trap)], rivals)
        if unlocked:
            return
        words = f"{name} is under {limits.unused.spending:.0%} of the general's spending in {{}} of the matches"
        is_rare = partial(_is_rare, name, limits.unused.spending)
        rare, rivals = Condition(trial, is_rare, words, above=_SELDOM), (f"the side with {name}", "the other")
        trials = {when: self._ordered(name, order) for when, order in self._limits.orders}
        losing = [
            Condition(
                ordered, score, f"told to buy {name} {when}, the general scores {{}}", below=limits.unused.ordered
            )
            for when, ordered in trials.items()
        ]
        conditions = [rare, *losing, ban(above=limits.unused.banned)]
        yield self._check("unused", name, "is never worth buying", conditions, rivals, lead=1)
        words = f"told to buy {name}, the general gets it in {{}} of the matches"
        unreached = Condition(trials["early"], partial(_has_bought, name), words, below=limits.unused.reached)
        yield self._check("unused", name, "is out of reach", [rare, unreached], rivals, lead=1)

    def _dominance_checks(self, name: str) -> Iterator[Check]:
        limits, general = self._limits, self._free.general
        if name in self._armies:
            trial = self._contests.between(self._armies[name], self._free)
            words = f"an army of {name} alone scores {{}} against {general}"
            alone = Condition(trial, score, words, above=limits.dominant.alone)
            counters = [self._counter(name, other) for other in self._armies if other != name]
            rivals = (f"the army of {name}", general)
            yield self._check("dominant", name, "is dominant", [alone, *counters], rivals)
        else:
            trial = self._ordered(name, limits.orders.early)
            first = Condition(trial, score, f"told to buy {name} early, the general scores {{}}", above=limits.exploit)
            yield self._check("dominant", name, "is dominant", [first], (f"the side with early {name}", "the other"))

    def _counter(self, name: str, other: str) -> Condition:
        """Both units' checks read one trial."""
        limit, (first, second) = self._limits.dominant.counters, sorted((name, other))
        trial = self._contests.between(self._armies[first], self._armies[second])
        return Condition(
            trial,
            score if name == first else _rivals_score,
            f"{name} alone scores {{}} against {other} alone",
            above=limit,
        )

    def _ordered(self, name: str, order: OrderRule) -> Trial:
        rules, general = self._rules, self._free.general
        count = order.units if name in rules.units else order.buildings if name in rules.buildings else 1
        limit = getattr(goods(rules)[name], "limit", None)
        wanted = {} if rules.generals[general].buy.get(name, 1) else {name: 1.0}
        buyer = OrderedPurchase(
            general, self._faction, wanted, good=name, count=min(count, limit or count), from_army=order.army
        )
        return self._contests.between(buyer, self._free)

    def _check(
        self, kind: Kind, name: str, claim: str, conditions: list[Condition], rivals: tuple[str, str], lead: int = 0
    ) -> Check:
        claim = f"{name} {claim}{of_faction(self._contests, self._faction)}"
        return Check(kind, name, claim, conditions, lead, self._faction, [name], rivals)


def unlocked_by(rules: Rulebook, name: str, offered: Sequence[str]) -> list[str]:
    """The other goods on offer that cannot be had without this one."""
    lost, waiting = {name}, [name]

    def is_gone(option: str) -> bool:
        return option in lost or (option in goods(rules) and bool(price_of(rules, option)) and option not in offered)

    while waiting:
        unmet = {need for need in needs_met_by(rules).get(waiting.pop(), ()) if all(map(is_gone, need.options))}
        found = [one for one, needs in needs_of(rules).items() if unmet and one not in lost and unmet & {*needs}]
        lost.update(found)
        waiting += found
    return [one for one in offered if one in lost and one != name]


def _rivals_score(match: EntrantResults) -> float:
    return 1 - score(match)


def _is_rare(name: str, share: float, match: EntrantResults) -> float | None:
    """For the entrant that was free to buy it."""
    spent = match.teams[-1].spent
    return float(spent.get(name, 0) < share * sum(spent.values())) if any(spent.values()) else None


def _has_bought(name: str, match: EntrantResults) -> float:
    return float(match.teams[0].spent.get(name, 0) > 0)
