"""One web page, with no scripts and nothing to fetch, that holds an answer and all that is needed to check it.

It is meant to be mailed, so every text on it passes through a `PathShortener`, and mods appear without their comments.
"""

from collections.abc import Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path

import jinja2
import tomli_w
from markupsafe import Markup

from ....engine.io.files import replacing
from ....engine.io.shell import command_line
from ....engine.words import counted
from ....game.rules.tables import DRAWING_TABLES
from ..run.observers import PlayedMatch
from .death_plots import death_galleries
from .findings import Cell, Findings, ResultTable
from .history_plots import history_galleries
from .kill_tables import kill_tables
from .length_plots import lengths_gallery
from .local_paths import PathShortener, paths_in_command
from .match_summary import MatchSummary
from .pictures import pictures_of

FORMAT = 1
MARK = "Crenel report, format"

_PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def save_report(findings: Findings, summary: MatchSummary, arguments: Sequence[str], path: Path) -> None:
    """`arguments` are those of the command that made the findings."""
    shorten = PathShortener([*summary.paths, *paths_in_command(arguments)])
    # What is `Markup` is the output of a macro, which has been through this already.
    pages = _PAGES.overlay(finalize=lambda value: value if isinstance(value, Markup) else shorten(str(value)))
    first, replays = summary.first, dict[str, int]()  # those that the page links to, with their numbers
    scenarios = list(summary.scenarios.values())
    page = pages.get_template("report.html").render(
        generator=f"{MARK} {FORMAT}",
        version=version("crenel"),
        command=command_line(["crenel", *map(shorten, _without_cluster(arguments))]),
        findings=findings,
        matches=counted(summary.matches, "match", "matches"),
        lengths=lengths_gallery(scenarios),
        histories=[gallery for scenario in scenarios for gallery in history_galleries(scenario)],
        kills=[table for scenario in scenarios for table in kill_tables(scenario)],
        deaths=list(filter(None, map(death_galleries, summary.maps.values()))),
        outliers=summary.outliers(),
        groups=_groups(summary),
        texts=_texts(first, summary) if first else {},
        pictures_of=partial(pictures_of, shorten=shorten),
        replays=replays,
        link=lambda replay: f"#match-{replays.setdefault(replay, len(replays) + 1)}",
        as_cell=lambda cell: Cell(cell) if isinstance(cell, str) else cell,
    )
    with replacing(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace")


def _without_cluster(arguments: Sequence[str]) -> list[str]:
    """Its address is private, and makes no difference to the answer."""
    pairs = zip(["", *arguments], arguments, strict=False)
    return [word for before, word in pairs if "--cluster" not in (before, word.partition("=")[0])]


def _groups(summary: MatchSummary) -> ResultTable:
    groups = summary.groups.values()
    rest = summary.matches - sum(each.matches for each in groups)
    return ResultTable(
        "What was played",
        ["Match", "Where", "Rules", ">Seeds", ">Matches"],
        [
            [
                " against ".join(each.entrants),
                f"{each.scenario} on {each.map}",
                str(each.changes),
                "{} to {}".format(*each.seeds),
                f"{each.matches:,}",
            ]
            for each in groups
        ],
        f"{counted(rest, 'more match', 'more matches')} did not fit here; --csv lists them all." if rest else "",
    )


def _texts(first: PlayedMatch, summary: MatchSummary) -> dict[str, str]:
    """The values in each file of each mod, and then the first match's rules as they came out."""
    rules = first.rules.with_map(first.spec.map)[0].for_scenario(first.spec.scenario)
    values = {name: table for name, table in rules.tree.values.items() if name not in DRAWING_TABLES}
    files = {file.name: file.values for mod in summary.mods.values() for file in mod.layer.documents}
    tables = files | {"Every rule of the first match": values}
    return {name: tomli_w.dumps(table, multiline_strings=True) for name, table in tables.items()}
