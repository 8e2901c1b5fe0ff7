"""The checks of a game as a whole: its seats, draws and length on each map, its factions, and simple strategies."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from ..experiments.leads import Sides, decided_at
from ..experiments.seating import Seating, side_name
from ..experiments.series import EntrantResults
from ..metagame.strategies import Strategy, simple_strategies
from .checks import Check, Condition
from .contests import Contests
from .limits import Limits
from .trials import is_drawn, score

EVEN = 0.5


def mirror_checks(contests: Contests, limits: Limits) -> Iterator[Check]:
    for map_name in contests.maps:
        trial, where = contests.mirror(map_name), f" on {map_name}" * (len(contests.maps) > 1)
        seating = trial.matchups[0].seating
        for side, teams in enumerate(seating.sides):
            peers = seating.peers(side)
            if len(peers) > 2 or (peers[1:] and side == peers[0]):  # of two, one's share tells the other's
                even, name = 1 / len(peers), side_name(teams)
                words = f"between equal generals, {{}} of the wins go to {name}"
                share = Condition(
                    trial, partial(_wins_from, seating, side), words, even - limits.seat, even + limits.seat
                )
                rest = side_name(seating.sides[peers[1]]) if len(peers) == 2 else "the others"
                yield Check("seat", name, f"the seats are uneven{where}", [share], rivals=(name, rest), side=side)
        draws = Condition(trial, is_drawn, "between equal generals, {} of the matches are drawn", above=limits.draws)
        yield Check("draws", map_name, f"there are too many draws{where}", [draws])
        early = limits.snowball.early
        words = f"in {{}} of the matches, the winner leads in army for good before {early:.0%} of the time has passed"
        leads = Condition(trial, partial(_is_decided, seating.sides, early), words, above=limits.snowball.matches)
        claim = f"matches are decided long before they end{where}"
        yield Check("snowball", map_name, claim, [leads], rivals=("the winner", "the loser"))


def faction_checks(contests: Contests, limits: Limits) -> Iterator[Check]:
    """A scenario that gives its teams no faction can still be played with any."""
    in_play = contests.factions if any(contests.factions) or contests.first.factions else contests.known.factions
    for map_name in contests.maps:
        where = f" on {map_name}" * (len(contests.maps) > 1)
        for one, other in combinations(filter(None, in_play), 2):
            trial = contests.between(Strategy(contests.general, one), Strategy(contests.general, other), [map_name])
            words = f"{one} scores {{}} against {other}"
            condition = Condition(trial, score, words, EVEN - limits.faction, EVEN + limits.faction)
            lists = [contests.known.factions[name] for name in (one, other)]
            own, theirs = ([*each.units, *each.buildings, *each.upgrades] for each in lists)
            goods = [name for name in (*own, *theirs) if (name in own) != (name in theirs)]
            claim = f"{one} and {other} are uneven{where}"
            yield Check("faction", one, claim, [condition], goods=goods, rivals=(one, other))


def exploit_checks(contests: Contests, limits: Limits) -> Iterator[Check]:
    general = contests.general
    for faction in contests.factions:
        best = Strategy(general, faction)
        for label, strategy in own_strategies(contests, faction).items():
            if strategy != best:
                condition = Condition(
                    contests.between(strategy, best), score, f"{label} scores {{}}", above=limits.exploit
                )
                claim = f"a simple strategy, {label}, beats {general}{of_faction(contests, faction)}"
                goods = [label.removeprefix("only ")] if strategy.buy else []
                yield Check("exploit", label, claim, [condition], faction=faction, goods=goods, rivals=(label, general))


def own_strategies(contests: Contests, faction: str | None) -> dict[str, Strategy]:
    return simple_strategies(contests.rules, contests.with_faction(faction), contests.general)


def of_faction(contests: Contests, faction: str | None) -> str:
    return f" for {faction or 'a team with no faction'}" * (len(contests.factions) > 1)


def _wins_from(seating: Seating, side: int, match: EntrantResults) -> float | None:
    return float(match.side == side) if match.side in seating.peers(side) else None


def _is_decided(sides: Sides, early: float, match: EntrantResults) -> float | None:
    return None if (share := decided_at(match.result, sides)) is None else float(share < early)
