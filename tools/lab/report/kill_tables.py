"""Kills by kind against kind."""

from collections import Counter
from collections.abc import Iterator

from ....engine.words import counted
from .findings import Cell, ResultTable
from .match_tallies import ScenarioTallies, Tally

_MOST_KINDS = 16  # down, and across


def kill_tables(scenario: ScenarioTallies) -> Iterator[ResultTable]:
    shown = scenario.kills.shown()
    pooled = _totals(sum((kills.counts for *_, kills in shown), Counter()))
    order = list(dict.fromkeys(kind for kinds in pooled for kind, _ in kinds.most_common()))  # the same in each table
    for label, matches, kills in shown:
        if kills.counts:
            caption = f"Kills per match, by all teams, in {counted(matches, 'match', 'matches')}"
            caption += " under different rules" * scenario.kills.is_mixed
            caption += ". A pair gives the match with the most."
            yield _table(scenario.name + label, caption, kills, matches, order)


def _totals(kills: Counter[tuple[str, str]]) -> tuple[Counter[str], Counter[str]]:
    """By killer, and by victim."""
    killers, victims = Counter[str](), Counter[str]()
    for (killer, victim), count in kills.items():
        killers[killer] += count
        victims[victim] += count
    return killers, victims


def _table(title: str, caption: str, kills: Tally[tuple[str, str]], matches: int, order: list[str]) -> ResultTable:
    killers, victims = _totals(kills.counts)
    rows, columns = (sorted(dict(kinds.most_common(_MOST_KINDS)), key=order.index) for kinds in (killers, victims))
    if len(rows) < len(killers) or len(columns) < len(victims):
        caption += (
            f" It shows the {_MOST_KINDS} kinds that kill most and the {_MOST_KINDS} that die most, of {len(order):,}."
        )
    most = max(kills.counts.values())

    def cell(pair: tuple[str, str]) -> Cell:
        count = kills.counts[pair]
        return Cell(_per_match(count, matches), replay=kills.replays.get(pair, ""), shade=count / most)

    def total(killer: str) -> Cell:
        commonest = max(victims, key=lambda victim: kills.counts[killer, victim])
        return Cell(_per_match(killers[killer], matches), replay=kills.replays[killer, commonest])

    return ResultTable(
        title,
        ["Killer \N{RIGHTWARDS ARROW} victim", *(f">{victim}" for victim in columns), ">In all"],
        [[killer, *(cell((killer, victim)) for victim in columns), total(killer)] for killer in rows],
        caption,
    )


def _per_match(count: int, matches: int) -> str:
    rate = count / matches
    return "0" if not count else "<0.1" if rate < 0.05 else f"{rate:,.1f}"
