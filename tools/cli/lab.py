"""What the commands of the balance lab share: their options, their runner, and the ways in which they answer.

A command takes a `Lab`, as `lab`, beside its own options, plays through `lab.runner`, and returns `Findings`:

    @lab_command
    def draws(lineup: MatchOptions, lab: Lab, scenario: options.Scenario) -> Findings:
        rules, first = lineup.prepare(scenario, lab)
        played = play_batch(rules, first, 100, lab.runner)
        return Findings(title=scenario, answer=f"{played.draws} draws in 100.", fields={"draws": played.draws})

It gets every field of `Lab` as an option. The CSV rows, the map of deaths and the commands that replay outliers all
come from what passes through `lab.runner.play`, whichever rules are passed with it, so they cost a command no code.

A figure that stands on matches should give the command that replays one: for a rate, a match in which the thing
happened, and for a mean, the match nearest to it. The page shows the command when the figure is clicked.

    replay = replay_command(rules, spec)     # or `matchup.replay(number)`, or `score.replay(rules, entrant)`
    Cell("62%", replay=replay)               # or `linked(replay, "62%", "55% to 68%")` for several cells
    LabeledEstimate("fsm", 0.62, (0.55, 0.68), replay=replay)
    Plot("Curve", draw, points=[Point(x, y, "speed 40: 62%", replay)])
"""

import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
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
    """Those that have been written."""
    _observers: list["Observer"] = field(default_factory=list, init=False)

    @cached_property
    def runner(self) -> "Runner":
        """For a variant, use `replace` on it, so that its results are counted."""
        from ..lab.run.observers import ObservedRunner

        return ObservedRunner(self.jobs, progress_bar, self.fresh, self.cluster, observers=self._observers)

    @property
    def quiet_runner(self) -> "Runner":
        """For a search's matches, which are in no file, and come so few at a time that a bar would only flicker."""
        from ..lab.run.runner import Runner

        return Runner(self.jobs, fresh=self.fresh, cluster=self.cluster, usage=self.runner.usage)

    def start_files(self, stack: ExitStack) -> dict[Path, Callable[[Findings], None]]:
        """Observe the matches for --csv and --report, and give what saves each of those files."""
        savers: dict[Path, Callable[[Findings], None]] = {}
        if self.csv:
            from ..lab.report.csv_rows import MatchCsv

            rows = stack.enter_context(closing(MatchCsv(self.csv)))
            self._observers.append(rows.add)
            savers[self.csv] = lambda _: rows.save()
        if path := self.report:
            from ..lab.report.html_page import save_report
            from ..lab.report.match_summary import MatchSummary

            self._observers.append((summary := MatchSummary()).add)
            savers[path] = lambda findings: save_report(findings, summary, sys.argv[1:], path)
        return savers

    def publish(self, findings: Findings, savers: dict[Path, Callable[[Findings], None]]) -> None:
        """Save and print the answer. A closed pipe, a full disk or a locked file does not cost its other forms."""

        def save(path: Path) -> None:
            savers[path](findings)
            self.files.append(path)

        with ExitStack() as steps:  # which runs them all, the last first
            steps.callback(self._print, findings)
            for path in reversed(savers):
                steps.callback(save, path)

    def _print(self, findings: Findings) -> None:
        usage, files = self.runner.usage, wrote(*self.files)
        if self.as_json:
            print_json({**findings.fields, "stored": usage.stored, "files": files})
        else:
            print_findings(findings)
            why = " Matches with a plug-in are always played." if self.plugins else ""
            say(f"\n{usage.stored:,} of {counted(usage.results, 'result')} came from the store.{why}", "dim")


def lab_command(find: Callable[..., Findings]) -> Callable[..., None]:
    @wraps(find)
    def command(lab: Lab, **given: Any) -> None:
        with ExitStack() as stack:
            savers = lab.start_files(stack)
            try:
                findings = find(lab=lab, **given)
            except KeyboardInterrupt:
                advice = f" The same command{' without --fresh' * lab.fresh} goes on from the results so far."
                note("Stopped." if lab.plugins else f"Stopped.{advice}")
                raise
            lab.publish(findings, savers)
        if findings.met is False:
            raise Exit(1)

    return command
