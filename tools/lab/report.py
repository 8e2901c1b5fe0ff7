"""One web page, with no scripts and nothing to fetch, that holds an answer and all that is needed to check it."""

import base64
import io
from importlib.metadata import version
from pathlib import Path

import jinja2
import matplotlib as mpl
import tomli_w
from matplotlib.figure import Figure

from ...engine.files import replacing
from ...engine.words import counted
from .findings import Cell, Findings, Plot, Table
from .ledger import Ledger
from .ledger_plots import death_plots, lengths_plot
from .plots import house_style
from .witness import Played

FORMAT = 1
MARK = "Crenel report, format"

_WIDTH = 9  # inches
_ONLY_FOR_THE_EYE = ("sprites", "viewer")
_NOT_XML = bytes(range(32)).replace(b"\n", b"")  # one of these in a name would blank its picture
_PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def save_report(findings: Findings, ledger: Ledger, command: str, path: Path) -> None:
    """`command` is the line that made the findings."""
    first = ledger.first
    page = _PAGES.get_template("report.html").render(
        generator=f"{MARK} {FORMAT}",
        version=version("crenel"),
        command=command,
        findings=findings,
        matches=counted(ledger.matches, "match", "matches"),
        lengths=first and lengths_plot(ledger.lengths),
        deaths=death_plots(ledger.grounds.values()),
        outliers=ledger.outliers(),
        fixtures=_fixtures(ledger),
        texts=_texts(first, ledger) if first else {},
        picture=_picture,
        as_cell=lambda cell: Cell(cell) if isinstance(cell, str) else cell,
    )
    with replacing(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace")


def _picture(plot: Plot) -> str:
    """As the address of an image, in which a browser would run nothing even if a name got past the escaping."""
    drawing = io.BytesIO()
    with house_style(), mpl.rc_context({"svg.hashsalt": "crenel", "svg.fonttype": "none", "font.size": 10}):
        figure = Figure((_WIDTH, plot.height), layout="constrained")
        plot.draw(figure.add_subplot())
        figure.savefig(drawing, format="svg", metadata={"Date": None}, bbox_inches="tight")
    return f"data:image/svg+xml;base64,{base64.b64encode(drawing.getvalue().translate(None, _NOT_XML)).decode()}"


def _fixtures(ledger: Ledger) -> Table:
    fixtures = ledger.fixtures.values()
    rest = ledger.matches - sum(each.matches for each in fixtures)
    return Table(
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
            for each in fixtures
        ],
        f"{counted(rest, 'more match', 'more matches')} did not fit here; --csv lists them all." if rest else "",
    )


def _texts(first: Played, ledger: Ledger) -> dict[str, str]:
    """Each file of each mod, and then the first match's rules as they came out."""
    rules = first.rules.with_map(first.spec.map)[0].for_scenario(first.spec.scenario)
    values = {name: table for name, table in rules.tree.values.items() if name not in _ONLY_FOR_THE_EYE}
    return ledger.mod_files | {"Every rule of the first match": tomli_w.dumps(values, multiline_strings=True)}
