"""What a general loses when it may not buy one unit, building or upgrade, against itself with a free choice."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ....engine.errors import InputError, unknown
from ....game import MatchSpec, Rulebook
from ....game.model.prices import goods, price_of
from ....game.systems.catalog import on_offer
from ..run.runner import Runner
from ..stats.rates import RISK, Rate
from .entrants import with_equal_sides
from .matchup import Matchup
from .series import OUTCOMES


@dataclass(frozen=True)
class Ban:
    unit: str
    """Or a building, or an upgrade."""
    general: str
    faction: str | None
    scenario: str
    map: str
    seeds: tuple[int, int]
    matches: int
    wins: int
    """Under the ban."""
    draws: int
    score: float
    """Its share of the wins, with a draw as half of one. A ban that costs nothing leaves it at 0.5."""
    interval: tuple[float, float]
    is_clear: bool
    """Whether the score differs from 0.5, allowing for the number of bans that were tried."""
    usual_share: float
    """When it is free to choose: how much of its army that unit is, or how much of its spending anything else."""
    notes: Sequence[str]
    replays: dict[str, str]
    """For each of `won`, `drawn` and `lost` that happened, the command that shows such a match, the commonest first."""


def ban_matchup(rules: Rulebook, first: MatchSpec, unit: str) -> Matchup:
    """The ban is a handicap on the first entrant. `first` names the general, or leaves it to the scenario."""
    known = rules.for_scenario(first.scenario)
    if unit not in goods(known):
        raise InputError(unknown("unit, building or upgrade", unit, goods(known)))
    if not price_of(known, unit):
        raise InputError(f"{unit} is not for sale, so a ban on it would change nothing")
    if len(set(first.factions or ())) > 1:
        raise InputError("both sides play the same faction here; name only one in --factions")
    first = replace(first, generals=first.lineup(rules).generals[:1] * 2)
    factions = first.lineup(rules).factions if first.factions else known.scenarios[first.scenario].factions
    factions = [name if name in known.factions else None for name in factions or [None]]
    if not (buyers := [name for name in factions if unit in on_offer(known, name)]):
        raise InputError(f"{factions[0]} cannot buy {unit}; name another faction in --factions")
    first, notes = with_equal_sides(rules, replace(first, factions=buyers[:1] if any(factions) else first.factions))
    lineup = first.lineup(rules)
    if not is_anything_bought(rules, first):
        raise InputError(f"nothing is bought in {first.scenario} on {lineup.map}; choose a scenario in which teams buy")
    level = lineup.difficulty[0]
    name, handicap = f"no-{unit}", {"extends": level, "banned": [*known.difficulties[level].banned, unit]}
    rules = rules.amended("--ban", {"difficulties": {name: handicap}})
    return Matchup(rules, replace(first, difficulty=[name, level]), [name, level], notes=notes)


def is_anything_bought(rules: Rulebook, spec: MatchSpec) -> bool:
    """Whether the match has a producer, or a base from which its first team can build."""
    with spec.start(rules) as match:
        stage, buildings = match.stage, [*match.stage.landscape.sites, *match.stage.landscape.other_buildings]
    offered = on_offer(stage.rules, spec.lineup(rules).factions[0])
    builds = any(place.team for place in buildings) and any(name not in stage.rules.units for name in offered)
    return builds or any(stage.rules.buildings[place.kind].production for place in buildings)


def play_ban(matchup: Matchup, unit: str, matches: int, runner: Runner, bans: int = 1) -> Ban:
    """Play what `ban_matchup` gave, as one of so many `bans`."""
    rules, first, series = matchup.rules, matchup.first, matchup.series(matches)
    assert first.generals
    halves, winners, bought = Rate(), Counter[int | None](), Counter[str]()
    examples: dict[int | None, int] = {}  # the number of a match, by its winner
    is_unit = unit in rules.for_scenario(first.scenario).units
    with runner.play(rules, series, matches) as results:
        for played in series.rounds(results):
            won = [match.winner for match in played]
            examples = {winner: number for number, winner in enumerate(won, winners.total())} | examples
            winners.update(won)
            halves.add_round(2 * won.count(0) + won.count(None), 2 * len(won))
            for match in played:
                bought.update(match.teams[1].fielded if is_unit else match.teams[1].spent)
    low, high = halves.interval_at(RISK / bans)
    return Ban(
        unit=unit,
        general=first.generals[0],
        faction=first.lineup(rules).factions[0],
        scenario=first.scenario,
        map=first.map or rules.scenarios[first.scenario].map,
        seeds=(first.seed, series.last_seed),
        matches=series.matches,
        wins=winners[0],
        draws=winners[None],
        score=halves.value,
        interval=halves.interval,
        is_clear=not low <= 0.5 <= high,
        usual_share=bought[unit] / (bought.total() or 1),
        notes=matchup.notes,
        replays={OUTCOMES[winner]: matchup.replay(examples[winner]) for winner, _ in winners.most_common()},
    )
