"""`crenel tournament`: a round robin over generals and maps."""

from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ...engine.words import counted, listed
from ..lab.report.charts import LabeledEstimate, estimates_plot
from ..lab.report.findings import Cell, Findings, ResultTable, linked
from . import options
from .lab import Lab, lab_command
from .wording import matches_on

if TYPE_CHECKING:
    from ..lab.experiments.tournament import RatedGeneral, Tournament


@lab_command
def tournament(
    lab: Lab,
    scenario: options.Scenario = options.HEADLESS_SCENARIO,
    generals: Annotated[
        str | None,
        Option(metavar="A,B,...", help="Who enters. By default, every general.", rich_help_panel=options.MATCH),
    ] = None,
    maps: Annotated[
        list[str] | None,
        Option(
            "--map",
            "--maps",
            metavar="NAME|PATH,...",
            help="Repeatable. By default, every map with two castles.",
            rich_help_panel=options.MATCH,
        ),
    ] = None,
    matches: Annotated[int, options.matches("For each pair on each map; even.", least=2, most=100_000)] = 2,
    seed: options.Seed = options.FIRST_SEED,
    units: options.Units = None,
    factions: Annotated[
        str | None, options.option("--factions A,B,...", "Each general enters once with each.", options.MATCH)
    ] = None,
    alliances: Annotated[
        str | None,
        options.option("--alliances 1+3,2+4", "Two of one size, each led by one entrant, or `none`.", options.MATCH),
    ] = None,
) -> Findings:
    """Play every general against every other on every map, and rate them on the Elo scale with 95% intervals."""
    from ...game import MatchSpec
    from ..lab.experiments.tournament import maps_for_two, play_tournament, with_alliances
    from ..lab.stats.ratings import MEAN_RATING

    rules = lab.rules(scenario)
    fields = []
    for asked in (name for names in maps or () for name in options.names_from(names) or ()):
        rules, name = rules.with_map(asked)
        fields.append(name)
    entrants = options.names_from(generals) or list(rules.for_scenario(scenario).generals)
    teams = {"factions": options.factions_from(factions), "alliances": options.alliances_from(alliances)}
    first = with_alliances(rules, replace(MatchSpec(scenario, seed, units=units), **teams))
    played = play_tournament(rules, first, entrants, fields or maps_for_two(rules, first), matches, lab.runner)
    dots = [LabeledEstimate(one.name, one.rating, one.interval, replay=one.replay) for one in played.generals]
    kind = "general" if len(played.generals) == len(entrants) else "entrant"
    terms = f"{counted(len(played.generals), kind)} on {counted(len(played.maps), 'map')} in {scenario}"
    return Findings(
        title=f"{terms}: {matches_on(played.matches, played.seeds)}",
        answer=_answer(played, kind),
        fields=asdict(played),
        tables=[_ratings(played), _head_to_head(played), *([_by_map(played)] if len(played.maps) > 1 else [])],
        notes=[*_upsets(played), *played.notes],
        plots=[estimates_plot("Ratings", dots, mark=MEAN_RATING, form="{:.0f}", caption="With 95% intervals.")],
    )


def _answer(played: "Tournament", kind: str) -> str:
    best, *others = played.generals
    rating = f"a rating of {best.rating:.0f} ({_span(best)})"
    if played.leader:
        return f"{best.name} leads with {rating}, clear of {others[0].name} at {others[0].rating:.0f}."
    close = [other.name for other in others if other.interval[1] >= best.interval[0]]
    return f"No {kind} is clearly the best: {best.name} has {rating}, which overlaps with {listed(close)}."


def _span(standing: "RatedGeneral") -> str:
    return "{:.0f} to {:.0f}".format(*standing.interval)


def _ratings(played: "Tournament") -> ResultTable:
    return ResultTable(
        "Ratings",
        ["General", ">Rating", ">95% interval", ">Won", ">Drawn", ">Lost"],
        [
            [
                one.name,
                *linked(one.replay, f"{one.rating:.0f}", _span(one)),
                *(
                    Cell(f"{count:,}", replay=one.replays.get(outcome, ""))
                    for outcome, count in (("won", one.wins), ("drawn", one.draws), ("lost", one.losses))
                ),
            ]
            for one in played.generals
        ],
        "Ratings average 1500, and a lead of 400 is odds of 10 to 1. A draw is half a win.",
    )


def _head_to_head(played: "Tournament") -> ResultTable:
    names = [one.name for one in played.generals]
    return ResultTable(
        "Head to head",
        ["Score of", *(f">{name}" for name in names)],
        [
            [one.name, *("-" if rival is one else _cell(one, rival) for rival in played.generals)]
            for one in played.generals
        ],
        "The row's share of the points. Those in color are clear of 50%, allowing for the number of pairs.",
    )


def _cell(own: "RatedGeneral", rival: "RatedGeneral") -> Cell:
    tone = "good" if rival.name in own.beats else "bad" if own.name in rival.beats else "plain"
    return Cell(f"{own.against[rival.name]:.0%}", tone, replay=own.against_replays[rival.name])


def _by_map(played: "Tournament") -> ResultTable:
    return ResultTable(
        "By map",
        ["Score on", *(f">{one.name}" for one in played.generals)],
        [
            [name, *(Cell(f"{one.on_maps[name]:.0%}", replay=one.map_replays[name]) for one in played.generals)]
            for name in played.maps
        ],
    )


def _upsets(played: "Tournament") -> list[str]:
    """One number for each general cannot show that a weaker one beats a stronger."""
    return [
        f"{lower.name} is rated below {higher.name}, yet takes {lower.against[higher.name]:.0%} of the points from it."
        for place, higher in enumerate(played.generals)
        for lower in played.generals[place + 1 :]
        if higher.name in lower.beats
    ]
