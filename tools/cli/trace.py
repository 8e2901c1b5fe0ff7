"""`crenel trace`: how often each row of each state machine fired, and why one never did."""

from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

from rich.text import Text

from ...engine.words import counted, listed
from . import options
from .layers import RuleOptions
from .lineup import MatchOptions
from .output import print_json, print_table, progress_bar, say
from .wording import matches_on

if TYPE_CHECKING:
    from ...engine.ai.tracing import RowTrace
    from ...engine.rules import Key


def trace(
    lineup: MatchOptions,
    layers: RuleOptions,
    scenario: options.Scenario = options.HEADLESS_SCENARIO,
    matches: Annotated[int, options.matches("How many to play, with seeds that count up from --seed.")] = 1,
    ticks: options.Ticks = None,
    as_json: options.Json = False,
) -> None:
    """Count the firings of every row of the state machines and of the triggers, and say why one never fired.

    Each match is the one that `crenel run` plays with its seed.
    """
    from ...engine.rules import dotted
    from ...game.match.tracing import MatchTracer

    rules, spec = lineup.prepare(scenario, layers)
    tracer, seeds = MatchTracer(rules, spec), range(spec.seed, spec.seed + matches)
    played = [
        {"seed": result.seed, "ticks": result.ticks, "state_hash": result.state_hash}
        for result in progress_bar((tracer.play(seed, ticks) for seed in seeds), matches, transient=True)
    ]
    if as_json:
        rows = [{"key": dotted(key), **asdict(row)} for key, row in tracer.rows()]
        print_json({"rows": rows, "matches": played, "areas": tracer.areas})
    else:
        say(f"{scenario} on {spec.lineup(rules).map}: {matches_on(matches, (seeds[0], seeds[-1]))}", "dim")
        _print_rows(list(tracer.rows()))
        _print_areas(**tracer.areas)


def _print_areas(narrowed: int, left_out: int) -> None:
    from ...game.systems.area_limit import NARROW

    if narrowed:
        say(f"Wide areas were too much work, so {counted(narrowed, 'area')} reached only {NARROW:g} pixels.", "yellow")
    if left_out:
        say(f"Areas in dense crowds were too much work, so {counted(left_out, 'area')} reached nobody.", "yellow")


def _print_rows(rows: list[tuple["Key", "RowTrace"]]) -> None:
    from ...engine.ai.tracing import Cause
    from ...engine.rules import dotted

    run = [(key, row) for key, row in rows if row.cause != Cause.NOT_RUN]
    fired = sum(row.fired > 0 for _, row in run)
    say(f"{fired:,} of {counted(len(run), 'row')} fired, in the machines that ran.", "bold")
    for machine, group in groupby(run, lambda entry: dotted(entry[0][:2])):
        cells = (
            [Text(str(key[-1]), "" if row.fired else "yellow"), f"{row.fired:,}", f"{row.tries:,}", row.why or ""]
            for key, row in group
        )
        print_table([machine, ">Fired", ">Tries", "Why not"], cells)
    if idle := dict.fromkeys(dotted(key[:2]) for key, row in rows if row.cause == Cause.NOT_RUN):
        say()
        say(f"Nothing ran {listed(list(idle), last=' or ')}.")
