"""How every command prints: results on stdout, and notes and progress on stderr."""

import json
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from rich import box
from rich.console import Console
from rich.measure import Measurement, measure_renderables
from rich.padding import Padding
from rich.progress import BarColumn, MofNCompleteColumn, Progress, ProgressColumn, TimeRemainingColumn
from rich.status import Status
from rich.table import Table
from rich.text import Text

from ..lab.report.findings import Cell, Findings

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
    """A table under a blank line. A header that starts with `>` aligns its column to the right.

    One that would break a word or a number is printed in parts, which each begin with the first column.
    """
    console, titles, rows = _console(), [header.removeprefix(">") for header in headers], list(rows)
    unbounded, room = console.options.update_width(sys.maxsize), console.width - _INDENT
    sizes = [measure_renderables(console, unbounded, cells) for cells in zip(titles, *rows, strict=True)]
    is_roomy = sum(size.maximum + 3 for size in sizes) - 3 <= room
    padding = (0, 2 if is_roomy else 1, 0, 0)  # the box adds one more space between columns
    parts = [[0]]
    for column in range(1, len(sizes)):
        if parts[-1][1:] and _least_width([sizes[at] for at in (*parts[-1], column)]) > room:
            parts.append([0])
        parts[-1].append(column)
    for part in parts:
        fits = _least_width([sizes[at] for at in part]) <= room
        table = Table(box=box.SIMPLE_HEAD, padding=padding, show_edge=False, pad_edge=False, border_style="dim")
        for at in part:
            justify = "right" if headers[at].startswith(">") else "left"
            is_rigid = fits and sizes[at].minimum == sizes[at].maximum
            table.add_column(titles[at], justify=justify, overflow="fold", no_wrap=is_rigid)
        for row in rows:
            table.add_row(*(row[at] for at in part))
        say()
        console.print(Padding(table, (0, 0, 0, _INDENT), expand=False))


def _least_width(sizes: list[Measurement]) -> int:
    """The width in which no word breaks. Rich narrows all the columns that can wrap to one common width.

    That width includes a space of padding, which the last column has no use for.
    """
    common = max((size.minimum for size in sizes if size.minimum < size.maximum), default=0)
    return sum(max(min(size.maximum, common), size.minimum) + 2 for size in sizes) - (1 if common else 2)


def print_findings(findings: Findings) -> None:
    say(findings.title, "dim")
    say(findings.answer, {None: "bold", True: "bold green", False: "bold red"}[findings.met])
    for section in findings.sections:
        say()
        _console().print(section.heading, style="bold")
        for line in section.lines:
            _console().print(Padding(line, (0, 0, 0, _INDENT), expand=False))
        say(" " * _INDENT + section.replay, "dim")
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
    with _progress(title, TimeRemainingColumn(compact=True, elapsed_when_finished=True), transient) as progress:
        task = progress.add_task("", total=total)
        for item in items:
            progress.advance(task)
            yield item


@contextmanager
def progress_meter(title: str, total: int) -> Generator[Callable[[int, str], None], None, None]:
    """A bar for work that may end before its `total`. Call what this yields with how much is done, and a remark."""
    with _progress(title, "{task.description}") as progress:
        task = progress.add_task("", total=total)
        yield lambda done, remark: progress.update(task, completed=done, description=remark)


def working(title: str) -> Status:
    """A spinner, in a terminal, for a block whose length is not known."""
    return _console(stderr=True).status(title)


def _progress(title: str, last_column: str | ProgressColumn, transient: bool = False) -> Progress:
    columns, console = (title, BarColumn(), MofNCompleteColumn(), last_column), _console(stderr=True)
    hidden = transient and not console.is_interactive
    return Progress(
        *columns, console=console, redirect_stdout=False, refresh_per_second=5, transient=transient, disable=hidden
    )
