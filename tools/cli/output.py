"""How every command prints: results on stdout, and notes and progress on stderr."""

import json
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from rich import box
from rich.console import Console
from rich.measure import measure_renderables
from rich.padding import Padding
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Column, Table
from rich.text import Text

from ..lab.report.findings import Cell, Findings
from .fitting import fit, gap_for

_INDENT = 2
_T = TypeVar("_T")
_TONES = {"plain": "", "good": "green", "bad": "red"}


def _console(*, stderr: bool = False) -> Console:
    # Names and descriptions come from mods, so no text is read as markup.
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(line: str | Text = "", style: str = "") -> None:
    _console().print(line, style=style, soft_wrap=True)


def note(line: str) -> None:
    _console(stderr=True).print(line, style="yellow", soft_wrap=True)


def wrote(*paths: Path | None) -> list[str]:
    """Note each file, and return their names for the `files` of `--json`. None is one that was not asked for."""
    names = [str(path) for path in paths if path]
    for name in names:
        _console(stderr=True).print(f"Wrote {name}", soft_wrap=True)
    return names


def print_json(fields: Mapping[str, Any]) -> None:
    print(json.dumps(fields), flush=True)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str | Text]]) -> None:
    """A table under a blank line, in parts if it is too wide. A header that starts with `>` sets its column right."""
    console, titles, rows = _console(), [header.removeprefix(">") for header in headers], list(rows)
    unbounded = console.options.update_width(sys.maxsize)
    needs = [measure_renderables(console, unbounded, cells) for cells in zip(titles, *rows, strict=True)]
    gap = gap_for(needs, room := console.width - _INDENT)
    for widths in fit(needs, room, gap):
        columns = [
            Column(titles[at], justify="right" if headers[at].startswith(">") else "left", overflow="fold", width=width)
            for at, width in widths.items()
        ]
        padding = (0, gap - 1, 0, 0)  # the box has a blank line between columns
        table = Table(
            *columns, box=box.SIMPLE_HEAD, padding=padding, show_edge=False, pad_edge=False, border_style="dim"
        )
        for row in rows:
            table.add_row(*(row[at] for at in widths))
        say()
        console.print(Padding(table, (0, 0, 0, _INDENT), expand=False))


def print_findings(findings: Findings) -> None:
    say(findings.title, "dim")
    say(findings.answer, {None: "bold", True: "bold green", False: "bold red"}[findings.met])
    for table in findings.tables:
        print_table(table.headers, (list(map(_styled, row)) for row in table.rows))
        if table.caption:
            say(f"  {table.caption}", "dim")
    if findings.notes:
        say()
        say("\n".join(findings.notes))


def _styled(cell: str | Cell) -> str | Text:
    if isinstance(cell, str):
        return cell
    return Text.assemble((cell.text, _TONES[cell.tone]), (cell.aside and f" {cell.aside}", "dim"))


def progress_bar(
    items: Iterator[_T], total: int, title: str = "Playing", *, transient: bool = False
) -> Generator[_T, None, None]:
    columns = (
        title,
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(compact=True, elapsed_when_finished=True),
    )
    console = _console(stderr=True)
    with Progress(
        *columns,
        console=console,
        redirect_stdout=False,
        refresh_per_second=5,
        transient=transient,
        disable=transient and not console.is_interactive,
    ) as progress:
        task = progress.add_task("", total=total)
        for item in items:
            progress.advance(task)
            yield item


@contextmanager
def gauge(title: str, total: int) -> Generator[Callable[[int, str], None], None, None]:
    """A bar for work that may end before its `total`. Call what this yields with how much is done, and a remark."""
    columns = title, BarColumn(), MofNCompleteColumn(), "{task.description}"
    with Progress(*columns, console=_console(stderr=True), redirect_stdout=False, refresh_per_second=5) as progress:
        task = progress.add_task("", total=total)
        yield lambda done, remark: progress.update(task, completed=done, description=remark)
