"""What the commands of the balance lab share: their options, their runner, and the ways in which they answer.

A command takes a `Lab`, as `lab`, beside its own options, plays through `lab.runner`, and returns `Findings`:

    @lab_command
    def draws(lineup: Lineup, lab: Lab, scenario: options.Scenario) -> Findings:
        rules, first = lineup.prepare(scenario, lab)
        played = play_batch(rules, first, 100, lab.runner)
        return Findings(title=scenario, answer=f"{played.draws} draws in 100.", fields={"draws": played.draws})

It gets every field of `Lab` as an option. The CSV rows, the map of deaths and the commands that replay outliers all
come from what passes through `lab.runner.play`, whichever rules are passed with it, so they cost a command no code.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from ...engine.words import counted
from ..lab.report.findings import Findings
from . import options
from .layers import RuleOptions
from .output import note, print_findings, print_json, progress_bar, say, wrote

if TYPE_CHECKING:
    from ..lab.run.observers import Observer
    from ..lab.run.runner import Runner

_PLAYING = "Where results come from"
_OUTPUT = "Files to write"

_Fresh = Annotated[bool, options.flag("--fresh", "Play even what is in the result store.", _PLAYING)]
_Cluster = Annotated[
    str | None,
    Option("--cluster", metavar="ADDRESS", help="Play on a Dask scheduler's workers.", rich_help_panel=_PLAYING),
]
_Csv = Annotated[Path | None, options.written("--csv", "F.csv", "Write a row for each match.", _OUTPUT)]
_Report = Annotated[Path | None, options.written("--report", "F.html", "Write a page with plots and replays.", _OUTPUT)]


@dataclass(kw_only=True)
class Lab(RuleOptions):
    jobs: options.Jobs = None
    fresh: _Fresh = False
    cluster: _Cluster = None
    as_json: options.Json = False
    csv: _Csv = None
    report: _Report = None
    files: list[Path] = field(default_factory=list, init=False)
    """Those that the command itself has written."""
    _observers: list["Observer"] = field(default_factory=list, init=False)

    @cached_property
    def runner(self) -> "Runner":
        """For a variant, use `replace` on it, so that its results are counted."""
        from ..lab.run.observers import ObservedRunner

        return ObservedRunner(self.jobs, progress_bar, self.fresh, self.cluster, observers=self._observers)

    @contextmanager
    def publishing(self) -> Iterator[Callable[[Findings], None]]:
        """Watch the matches. What this yields prints and saves the answer."""
        with ExitStack() as stack:
            savers: dict[Path, Callable[[Findings], None]] = {}
            if self.csv:
                savers[self.csv] = self._watch_for_csv(self.csv, stack)
            if self.report:
                savers[self.report] = self._watch_for_report(self.report)

            def publish(findings: Findings) -> None:
                saved = []

                def save(path: Path) -> None:
                    savers[path](findings)
                    saved.append(path)

                try:  # a closed pipe, a full disk or a locked file must not cost the other forms of the answer
                    with ExitStack() as each:
                        for path in reversed(savers):
                            each.callback(save, path)
                finally:
                    self._print(findings, wrote(*self.files, *saved))

            yield publish

    def _print(self, findings: Findings, files: list[str]) -> None:
        usage = self.runner.usage
        if self.as_json:
            print_json({**findings.fields, "stored": usage.stored, "files": files})
        else:
            print_findings(findings)
            why = " Matches with a plug-in are always played." if self.plugins else ""
            say(f"\n{usage.stored:,} of {counted(usage.results, 'result')} came from the store.{why}", "dim")

    def _watch_for_csv(self, path: Path, stack: ExitStack) -> Callable[[Findings], None]:
        from ..lab.report.csv_rows import MatchCsv

        rows = stack.enter_context(closing(MatchCsv(path)))
        self._observers.append(rows.add)
        return lambda _: rows.save()

    def _watch_for_report(self, path: Path) -> Callable[[Findings], None]:
        from ..lab.report.html_page import save_report
        from ..lab.report.match_summary import MatchSummary

        summary = MatchSummary()
        self._observers.append(summary.add)
        return lambda findings: save_report(findings, summary, sys.argv[1:], path)


def lab_command(find: Callable[..., Findings]) -> Callable[..., None]:
    @wraps(find)
    def command(lab: Lab, **given: Any) -> None:
        with lab.publishing() as publish:
            try:
                findings = find(lab=lab, **given)
            except KeyboardInterrupt:
                advice = f" The same command{' without --fresh' * lab.fresh} goes on from the results so far."
                note("Stopped." if lab.plugins else f"Stopped.{advice}")
                raise
            publish(findings)
        if findings.met is False:
            raise Exit(1)

    return command
