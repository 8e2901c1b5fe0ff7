"""The trials from which generals learn what each good does: fights, sieges, and time with no enemy."""

import math
from statistics import fmean, median, median_low

import numpy as np

from ..generals.appraisal import MOST_STRENGTH, Appraisal, edge_for
from ..model.prices import value_of
from ..rules.rulebook import Rulebook
from ..systems.catalog import upgraded_kinds
from ..systems.weapon_rules import weapons_of
from .keeping_trials import Keep, try_keeping
from .trial_ground import Band, TrialGround

_MOST_REPEATS = 3
_FEW = 3  # opponents in the trials that not every soldier has
_HOPELESS = -0.5  # the edge under which a soldier is also tried as a part of an army
_MOST_OPPONENTS = 16
_YARDSTICK = 0.25  # more units, beside which helpers and upgrades are measured
_NOISE = 2  # a soldier is taken to harm its friends if it does this many times worse among them than by itself
_SIEGE = 2  # how many times as good against buildings a soldier must be, to be bought for that


def appraise(rules: Rulebook) -> Appraisal:
    with TrialGround(rules) as ground:
        return _Trials(rules, ground).hold()


class _Trials:
    def __init__(self, rules: Rulebook, ground: TrialGround) -> None:
        self._rules, self._ground, self._rule = rules, ground, rules.rules.appraisal
        units = [name for name, unit in rules.units.items() if not unit.is_worker and ground.can_stand(name)]
        self._soldiers = [name for name in units if value_of(rules, name)]
        self._armed = [name for name in units if rules.units[name].weapon or rules.units[name].triggers]
        self._prices = _prices(rules, self._soldiers)
        count = max(self._rule.fights // max(len(self._soldiers), 1), 1)
        self._opponents, self._stand_ins = _choose_opponents(rules, self._armed, self._prices, count)
        self._repeats = min(max(count // max(len(self._opponents), 1), 1), _MOST_REPEATS)
        self._size = 2 * self._rule.band  # of an even fight, in which chance counts for much
        self._castle = next((name for name, kind in rules.buildings.items() if kind.vital), None)
        self._fatal = set[str]()  # soldiers whose triggers have lost the match in a fight
        self._yardsticks: dict[str, tuple[float, float]] = {}  # the margin of equals, and what numbers add to it

    def hold(self) -> Appraisal:
        if not self._opponents:
            return Appraisal()
        for_sale = [name for name in self._rules.kinds if value_of(self._rules, name)]
        kept = self._keep([name for name in for_sale if self._ground.can_stand(name)])
        strengths = {name: [self._strength(name, other) for other in self._opponents] for name in self._soldiers}
        weak = [one for one, own in strengths.items() if fmean(map(edge_for, own)) < _HOPELESS and self._may_help(one)]
        worths = self._worths(kept)
        edges = {}
        for name, own in strengths.items():
            factor = worths[name] * (1.0 if name in weak else self._among_friends(name, fmean(own)))
            edges[name] = [edge_for(strength * factor) for strength in own]
        towers = [name for name, kind in self._rules.buildings.items() if kind.weapon or kind.triggers]
        valued = towers[: self._rule.fights] if set(towers).intersection(for_sale) else []
        alone = {
            name: self._alone(name)
            for name in for_sale
            if self._rules.kinds[name].triggers and self._ground.can_stand(name)
        }
        return Appraisal(
            edges,
            self._stand_ins,
            support={name: edge_for(self._support(name) * worths[name]) for name in weak},
            siege=self._siege([name for name in towers if self._rules.buildings[name].health], worths),
            values={name: self._value(name) * worths.get(name, 1) for name in valued},
            payments={name: paid for name, (paid, _) in alone.items() if paid}
            | {name: keep.rates for name, keep in kept.items() if min(keep.rates.values(), default=0) < 0},
            spawns={name: made for name, (_, made) in alone.items() if made and name in self._rules.buildings},
            gains={name: self._gains(name, kinds) for name, kinds in upgraded_kinds(self._rules).items()},
            worths={name: worth for name, worth in worths.items() if worth < 1},
            # What any but a soldier takes is in its `payments`, to be weighed against what it brings.
            shunned=[
                name
                for name, keep in kept.items()
                if (worths[name] if name in self._soldiers else keep.left) < self._rule.least_worth
            ],
        )

    def _keep(self, names: list[str]) -> dict[str, Keep]:
        """Each is kept among plain soldiers, and a castle that counts as a band of them."""
        kinds, friends = self._rules.kinds, {name: self._prices[name] for name in self._opponents}
        friends |= {self._castle: self._rule.band * median(friends.values())} if self._castle else {}
        friends = {name: worth for name, worth in friends.items() if not kinds[name].triggers}
        return {name: try_keeping(self._rules, self._ground, name, friends, self._prices) for name in names}

    def _worths(self, kept: dict[str, Keep]) -> dict[str, float]:
        """A soldier's is beside that of the best armed one, so that a burden which all of them bear counts for none."""
        worths = {name: keep.worth * (name not in self._fatal) for name, keep in kept.items()}
        best = max((worths[name] for name in self._soldiers if weapons_of(self._rules.units[name])), default=0)
        return worths | {name: min(worths[name] / best, 1.0) if best else 1.0 for name in self._soldiers}

    def _among_friends(self, name: str, strength: float) -> float:
        """The share of its strength that is left of a soldier who may hurt or hinder other kinds in a fight."""
        unit = self._rules.units[name]
        may_harm = unit.triggers or any(weapon.friendly_fire for weapon in weapons_of(unit).values())
        if not (may_harm and strength and self._escorts(name)):
            return 1.0
        return min(max(_NOISE * self._support(name) / min(strength, 1), 0.0), 1.0)

    def _may_help(self, name: str) -> bool:
        """One that only has a weapon is worth no more among others."""
        return bool(self._rules.units[name].aura or self._rules.units[name].triggers or self._rules.plugins.names)

    def _counts(self, name: str, other: str) -> tuple[int, int, float]:
        """Bands for about the same gold, and the factor by which the second is dearer."""
        prices = self._prices[name], self._prices[other]
        budget = max(self._rule.band * min(prices), max(prices))
        own, others = (min(max(round(budget / price), 1), 4 * self._rule.band) for price in prices)
        return own, others, others * prices[1] / (own * prices[0])

    def _strength(self, name: str, other: str) -> float:
        """For equal gold."""
        if self._is_mirror(name, other):
            return 1.0
        own, others, factor = self._counts(name, other)
        results = [self._ground.fight({name: own}, {other: others}, seed) for seed in range(self._repeats)]
        if any(result.is_fatal for result in results):
            self._fatal.add(name)
        return factor * fmean(one.strength / (1 + one.drained / (own * self._prices[name])) for one in results)

    def _is_mirror(self, name: str, other: str) -> bool:
        """Whether the two are alike and can fight, so that only chance could tell them apart."""
        unit = self._rules.units[name]
        return unit == self._rules.units[other] and bool(unit.weapon and unit.weapon.damage and not unit.weapon.targets)

    def _support(self, name: str) -> float:
        """What it adds to each of a few armies, beside more of their own kind for the same gold."""
        found = []
        for escort in self._escorts(name):
            helpers = self._size * self._prices[escort] / max(self._rule.patients, 1) / self._prices[name]
            helpers = min(max(round(helpers), 1), self._size)
            gain = self._gain(escort, {name: helpers}, self._rule.rest)
            found.append(gain * self._size * self._prices[escort] / (helpers * self._prices[name]))
        return fmean(found or [0])

    def _escorts(self, name: str) -> list[str]:
        """A few other armed kinds, those with no triggers first."""
        others = [one for one in self._opponents if one != name and self._rules.units[one].weapon]
        return sorted(others, key=lambda one: bool(self._rules.units[one].triggers))[:_FEW]

    def _gain(self, name: str, helpers: Band, rest: float = 0, upgrade: str | None = None) -> float:
        """What helpers or an upgrade add to a band that fights its like, as a share of its numbers."""
        if name not in self._yardsticks:
            extra = math.ceil(self._size * _YARDSTICK)
            even, ahead = (self._margin(name, {name: count}) for count in (self._size, self._size + extra))
            self._yardsticks[name] = even, (ahead - even) * self._size / extra
        even, doubled = self._yardsticks[name]
        return (self._margin(name, {name: self._size, **helpers}, rest, upgrade) - even) / doubled if doubled > 0 else 0

    def _margin(self, name: str, band: Band, rest: float = 0, upgrade: str | None = None) -> float:
        """The gold that a band has left beyond what its enemy has, who is `_size` of one kind."""
        own, other = (
            math.fsum(self._prices[kind] * count for kind, count in band.items()),
            self._prices[name] * self._size,
        )
        results = (self._ground.fight(band, {name: self._size}, seed, rest, upgrade) for seed in range(self._repeats))
        return fmean(own * result.left[0] - result.drained - other * result.left[1] for result in results)

    def _siege(self, towers: list[str], worths: dict[str, float]) -> dict[str, float]:
        """Against a castle it is a matter of time, and against a tower of losses too."""
        castle = self._castle
        budget, best = self._rule.band * median(self._prices[name] for name in self._soldiers or self._armed), {}
        for target in filter(None, (castle, *towers[:1])) if len(self._soldiers) > 1 else ():
            scores = {}
            for name in self._soldiers:
                count = min(max(round(budget / self._prices[name]), 1), 4 * self._rule.band)
                result = self._ground.fight({name: count}, {target: 1})
                score = (1 - result.left[1]) / max(result.seconds, 1) if target == castle else result.strength
                scores[name] = score * worths[name] * budget / (count * self._prices[name] + result.drained)
            armed = [score for name, score in scores.items() if name in self._armed]
            usual = median_low(armed or [0]) or max(scores.values()) / MOST_STRENGTH or 1
            best |= {name: max(score / usual / _SIEGE, best.get(name, 0)) for name, score in scores.items()}
        return {name: edge_for(strength) for name, strength in best.items() if strength >= 1}

    def _value(self, building: str) -> float:
        """One that is armed and cannot be hurt is a match for any band."""
        if not (kind := self._rules.buildings[building]).health:
            return self._rule.band * self._prices[self._opponents[0]] * bool(kind.weapon)
        count, values = max(self._rule.band // 2, 1), []
        for other in self._opponents[:_FEW]:
            values.append(self._ground.fight({building: 1}, {other: count}).strength * count * self._prices[other])
        return median(values)

    def _alone(self, name: str) -> tuple[dict[str, float], float]:
        """What its triggers pay each second, and the worth of what they spawn in one."""
        earned, standing = self._ground.leave_alone(name)
        made = math.fsum(self._prices.get(kind, 0) * count for kind, count in standing.items() if kind != name)
        paid = {resource: amount / self._rule.seconds for resource, amount in earned.items() if amount}
        return paid, made / self._rule.seconds

    def _gains(self, upgrade: str, kinds: list[str]) -> dict[str, float]:
        fighters = [kind for kind in kinds if kind in self._soldiers and kind in self._armed]
        return {kind: self._gain(kind, {}, upgrade=upgrade) for kind in fighters[:_FEW]}


def _prices(rules: Rulebook, soldiers: list[str]) -> dict[str, float]:
    """A unit with none gets that of soldiers who have as much health times damage."""
    powers = {name: math.sqrt(unit.health * _firepower(rules, name)) for name, unit in rules.units.items()}
    rate = median([value_of(rules, name) / powers[name] for name in soldiers if powers[name]] or [1])
    usual = median([value_of(rules, name) for name in soldiers] or [1])
    return {name: value_of(rules, name) or power * rate or usual for name, power in powers.items()}


def _firepower(rules: Rulebook, name: str) -> float:
    return math.fsum(weapon.damage / weapon.reload for weapon in weapons_of(rules.units[name]).values())


def _choose_opponents(
    rules: Rulebook, armed: list[str], prices: dict[str, float], most: int
) -> tuple[list[str], dict[str, int]]:
    """So many units that are as unlike each other as can be, and for every unit the one that is most like it."""
    if not armed:
        return [], {}
    units = [rules.units[name] for name in armed]
    traits = [
        (
            unit.weapon.range if unit.weapon else 0,
            unit.speed,
            unit.defense,
            unit.health / prices[name],
            prices[name],
            unit.movement is not None,
        )
        for name, unit in zip(armed, units, strict=True)
    ]
    ranks = np.array([np.unique(column, return_inverse=True)[1] for column in zip(*traits, strict=True)]).T
    ranks = ranks * 1_000 // np.maximum(ranks.max(axis=0), 1)
    chosen, distances = [0], np.zeros((len(armed), 0), np.int64)
    while True:
        apart = abs(ranks - ranks[chosen[-1]]).sum(axis=1) + (np.arange(len(armed)) != chosen[-1])
        distances = np.column_stack([distances, apart])
        if len(chosen) == min(most, len(armed), _MOST_OPPONENTS):
            return [armed[number] for number in chosen], dict(
                zip(armed, distances.argmin(axis=1).tolist(), strict=True)
            )
        chosen.append(int(distances.min(axis=1).argmax()))
