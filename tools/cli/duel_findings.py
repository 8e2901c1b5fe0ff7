"""Duels, the counter matrix and bans, in words, tables and plots."""

from collections.abc import Sequence
from dataclasses import asdict

from ...engine.words import clock, counted, listed
from ..lab.experiments.armies import Band
from ..lab.experiments.bans import Ban
from ..lab.experiments.duel import Duel, Matrix, Worth
from ..lab.report.charts import LabeledEstimate, estimates_plot
from ..lab.report.findings import BLUE, GRAY, ORANGE, Cell, Findings, ResultTable, linked
from .wording import matches_on, number, span

_MORE = "A larger -n may tell."
_ALL_DRAWN = "Nobody wins: every fight is a draw."
_ONE_KIND = "A duel has one kind a side, so it misses what a unit adds to a mixed army; --ban measures that."
_BARS = "Bars are 95% intervals, and the dotted line is an even fight."


def of_duel(played: Duel) -> Findings:
    first, second = played.bands
    # In a mirror duel only the sides differ.
    names = [
        f"{band.unit} of team {team}" if first == second else band.unit for team, band in enumerate(played.bands, 1)
    ]
    troops = [f"{_count(band)} {name}" for band, name in zip(played.bands, names, strict=True)]
    columns = zip(
        troops, played.wins, played.win_rates, played.intervals, played.survivors, played.replays, strict=True
    )
    wins = ResultTable(
        "Wins",
        ["Band", ">Wins", ">Win rate", ">95% interval", ">Mean survivors"],
        [
            [band, *linked(replay, f"{wins:,}", f"{rate:.1%}", span(interval), f"{left:,.1f}")]
            for band, wins, rate, interval, left, replay in columns
        ],
    )
    estimates = list(map(LabeledEstimate, troops, played.win_rates, played.intervals, (BLUE, ORANGE), played.replays))
    return Findings(
        title=f"{first.unit} against {second.unit}, {_budget_and_matches(played)}",
        answer=_answer(played),
        fields=asdict(played),
        tables=[wins, _worth_table(played.bands, played.worth, played.replays)],
        notes=[
            f"Margin for {names[0]}: {played.margin:+.1%} of a band left standing.",
            f"{counted(played.draws, 'draw')}. The median fight lasts {clock(played.median_seconds)}.",
            *played.notes,
        ],
        plots=[estimates_plot("Who wins", estimates, mark=0.5, caption=_BARS)],
    )


def _answer(played: Duel) -> str:
    own = _leader(played)
    leader, rival = played.bands[own].unit, played.bands[1 - own].unit
    record = f"{played.win_rates[own]:.1%} of the fights ({span(played.intervals[own])})"
    favored = f" The side of team {played.favored_side} is favored." if played.favored_side else ""
    if played.draws == played.matches:
        return _ALL_DRAWN
    if leader == rival:
        return f"{leader} fights itself, so only the sides differ.{favored or ' No side is shown to be favored.'}"
    if played.victor:
        return f"{leader} beats {rival} at equal cost, and wins {record}.{favored}"
    if played.intervals[own][1] < 0.5:
        return f"Neither wins most fights: {leader} wins {record}, with {counted(played.draws, 'draw')}.{favored}"
    return f"Neither clearly wins at equal cost: {leader} wins {record}.{favored or f' {_MORE}'}"


def of_matrix(matrix: Matrix) -> Findings:
    cells = {(each.bands[own], each.bands[1 - own]): _cell(each, own) for each in matrix.duels for own in (0, 1)}
    replays = {band: cell.replay for (band, _), cell in cells.items()}
    counters = ResultTable(
        "The counter matrix",
        ["Win rate of", *(f">against {band.unit}" for band in matrix.bands)],
        [[_troops(row), *(cells.get((row, column), "-") for column in matrix.bands)] for row in matrix.bands],
        f"95% intervals are in brackets. {counted(sum(each.draws for each in matrix.duels), 'draw')} in all.",
    )
    margins = [
        LabeledEstimate(
            f"{each.bands[own].unit} over {each.bands[1 - own].unit}",
            each.win_rates[own],
            each.intervals[own],
            GRAY if each.victor is None else BLUE,
            each.replays[own],
        )
        for each in matrix.duels
        for own in [_leader(each)]
    ]
    return Findings(
        title=f"Every pair of units, {_budget_and_matches(matrix.duels[0])}, for each pair",
        answer=_verdict(matrix),
        fields=asdict(matrix),
        tables=[counters, _worth_table(matrix.bands, matrix.worth, [replays[band] for band in matrix.bands])],
        notes=[*[_ONE_KIND] * bool(matrix.useless), *matrix.duels[0].notes],
        plots=[
            estimates_plot("Who counters whom", sorted(margins, key=lambda each: -each.value), mark=0.5, caption=_BARS)
        ],
    )


def of_bans(bans: Sequence[Ban]) -> Findings:
    first = bans[0]
    table = ResultTable(
        "What each ban costs",
        ["Without", ">Usual share", ">Won", ">Drawn", ">Score", ">95% interval", ">Points lost"],
        [
            [
                ban.unit,
                Cell(f"{ban.usual_share:.0%}", replay=_typical(ban)),
                Cell(f"{ban.wins:,}", replay=ban.replays.get("won", "")),
                Cell(f"{ban.draws:,}", replay=ban.replays.get("drawn", "")),
                *linked(_typical(ban), f"{ban.score:.1%}", span(ban.interval), f"{50 - 100 * ban.score:.1f}"),
            ]
            for ban in bans
        ],
        "The score counts a draw as half a win, and would be 50% with no ban. The usual share is of a free army,"
        " or for a building or an upgrade, of all that is spent.",
    )
    estimates = [LabeledEstimate(f"without {ban.unit}", ban.score, ban.interval, replay=_typical(ban)) for ban in bans]
    return Findings(
        title=f"{first.general} with a ban against {first.general} without, {first.scenario} on {first.map}: "
        + matches_on(first.matches, first.seeds),
        answer=" ".join(map(_cost, sorted(bans, key=lambda ban: ban.score))),
        fields={"bans": list(map(asdict, bans))},
        tables=[table],
        notes=first.notes,
        plots=[estimates_plot("The score under a ban", estimates, mark=0.5, caption=_BARS)],
    )


def _typical(ban: Ban) -> str:
    return next(iter(ban.replays.values()))


def _cost(ban: Ban) -> str:
    who, score = f"Without {ban.unit}, {ban.general}", f"{ban.score:.1%} ({span(ban.interval)})"
    who += f" ({ban.faction})" if ban.faction else ""
    if ban.draws == ban.matches:
        return f"{who} draws every match, which shows nothing about the ban."
    if not ban.is_clear:
        return f"{who} scores {score}, which luck could explain. {_MORE}"
    return f"{who} does {'worse' if ban.score < 0.5 else 'better'}: it scores {score}."


def _verdict(matrix: Matrix) -> str:
    flags = [
        *(f"{unit} is dominant: it beats every other unit at equal cost." for unit in matrix.dominant),
        *(f"{unit} is useless alone: every other unit beats it." for unit in matrix.useless),
    ]
    if flags:
        return " ".join(flags)
    if all(each.draws == each.matches for each in matrix.duels):
        return _ALL_DRAWN
    if undecided := sum(each.victor is None for each in matrix.duels):
        pairs = counted(len(matrix.duels), "pair")
        more = f" {_MORE}" * any(
            each.victor is None and each.intervals[_leader(each)][1] > 0.5 for each in matrix.duels
        )
        return f"No unit is shown to be dominant or useless, with no clear winner in {undecided} of {pairs}.{more}"
    counters = listed([f"{unit} beats {listed(beaten)}" for unit, beaten in matrix.beats.items()])
    return "No unit is dominant or useless" + (f": {counters}." if len(matrix.bands) == 3 else ".")


def _worth_table(bands: Sequence[Band], worth: Sequence[Worth], replays: Sequence[str]) -> ResultTable:
    return ResultTable(
        "What the gold buys",
        ["Unit", ">Cost", ">Damage a second", ">Damage per gold", ">Cost efficiency"],
        [
            [
                band.unit,
                number(band.cost),
                *linked(replay, *("-" if value is None else f"{value:,.2f}" for value in vars(each).values())),
            ]
            for band, each, replay in zip(bands, worth, replays, strict=True)
        ],
        "Damage is measured after misses and defense. Cost efficiency is gold destroyed for each gold lost.",
    )


def _cell(played: Duel, own: int) -> Cell:
    low, high = played.intervals[own]
    tone = "plain" if played.victor is None else "good" if played.victor == played.bands[own].unit else "bad"
    return Cell(f"{played.win_rates[own]:.0%}", tone, f"[{100 * low:.0f}-{100 * high:.0f}]", played.replays[own])


def _leader(played: Duel) -> int:
    return played.wins.index(max(played.wins))


def _troops(band: Band) -> str:
    return f"{_count(band)} {band.unit}"


def _count(band: Band) -> str:
    shown = round(band.count, 2)
    return ("about " if band.count % 1 and not shown % 1 else "") + number(shown)


def _budget_and_matches(played: Duel) -> str:
    return f"{number(played.budget)} gold a side: {matches_on(played.matches, played.seeds)}"
