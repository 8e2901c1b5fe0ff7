"""The parts of the benchmark, what each one's figures mean, and the report of a run."""

import os
import platform
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ....engine.errors import InputError, check_known
from ....engine.rules import merge, read_layer
from ....engine.words import counted, listed
from ....game import load_rules
from ...lab.cpu_clock import is_coarse
from ...lab.report.findings import Findings, ResultTable
from . import matches, peers
from .figures import COLUMNS, Measurement
from .path_queries import generate_query_sets, read_query_sets
from .searches import against_pathfinders
from .timing import BenchSetup, warm_up


class BenchPart(NamedTuple):
    measure: Callable[..., Iterator[Measurement]]  # takes a `BenchSetup`, and the part's table in plan.toml
    title: str  # follows its name, at the head of its table
    meaning: str
    peers: Sequence[str] = ()


PARTS = {
    "battle": BenchPart(
        matches.against_magent,
        "unit-ticks a second",
        "Our tick is all of the game: sight, targeting, state machines, paths, pushing, arrows and damage. MAgent2's "
        "step builds each agent's view, then moves and attacks on a grid by random actions that were drawn "
        "beforehand. It has no pathfinding, targeting or pushing, and when blind it builds no views either.",
        [peers.MAGENT],
    ),
    "scale": BenchPart(
        matches.at_scale,
        "the largest battle",
        "It is played once, in a process of its own. Its memory includes Python's.",
    ),
    "slowest": BenchPart(
        matches.slowest_tick,
        "one tick",
        "Each run steps one tick at a time in a new process, with the garbage collector as Python sets it.",
    ),
    "classic": BenchPart(
        matches.whole_matches,
        "whole matches",
        "The generals' thinking is included. microRTS is a Java engine on a grid, and was not run: its range is from "
        "an earlier measurement with 7 to 23 units.",
    ),
    "triggers": BenchPart(
        matches.trigger_cost,
        "CPU time",
        "The same battles, plain and with a mod in which every unit has a status, and gives another with each hit.",
    ),
    "recording": BenchPart(
        matches.recording_cost, "CPU time", "The same battles, with and without a replay written to a file."
    ),
    "paths": BenchPart(
        against_pathfinders,
        "time for one path",
        "Ours is the search that units use, after a set-up for each map. Paths have eight directions and cut no "
        "corners. pyastar2d solves an easier problem, in which a diagonal costs 1 and may cut a corner. A speed over a "
        "peer is the geometric mean of the maps.",
        list(peers.FINDERS),
    ),
}


def read_plan(*, quick: bool) -> dict[str, Any]:
    names = ["plan.toml", "quick.toml"] if quick else ["plan.toml"]
    return merge(read_layer(Path(__file__).with_name(name)) for name in names).values


def run_suite(
    names: Sequence[str], seed: int, folder: Path | None, progress: Callable[[str], object], *, quick: bool
) -> Findings:
    """Run the named parts, or all. `folder` holds MovingAI files, and `progress` is told of each part."""
    for name in names:
        check_known("part", name, PARTS)
    names = [name for name in PARTS if name in names or not names]
    if folder and "paths" not in names:
        raise InputError("--paths gives the maps of the part `paths`, so name that part too")
    plan = read_plan(quick=quick)
    setup = BenchSetup(load_rules(), seed, plan["ticks"], plan["repeats"])
    if folder:
        plan["paths"]["query_sets"] = read_query_sets(folder, plan["maps"]["queries"], seed)
    elif "paths" in names:
        plan["paths"]["query_sets"] = generate_query_sets(seed, **plan["maps"])
    warm_up(setup.rules)
    results = {}
    for number, name in enumerate(names, 1):
        progress(f"Timing {name} ({number} of {len(names)})")
        results[name] = list(PARTS[name].measure(setup, **plan[name]))
    return report(results, setup.ticks, seed, quick=quick)


def report(results: dict[str, list[Measurement]], ticks: int, seed: int, *, quick: bool) -> Findings:
    wanted = [peer for name in results for peer in PARTS[name].peers]
    versions = {"python": platform.python_version()} | peers.installed(["crenel", "numpy", "numba", "esper", *wanted])
    missing, hardware = [peer for peer in wanted if peer not in versions], _hardware()
    verdicts = [one.met for figures in results.values() for one in figures if one.met is not None and not quick]
    answer = f"Met {sum(verdicts)} of {counted(len(verdicts), 'target')}." if verdicts else "No target applies."
    tables = [
        ResultTable(
            name,
            (f"{name}: {PARTS[name].title}", *COLUMNS),
            [one.row(judged=not quick) for one in figures],
            PARTS[name].meaning,
        )
        for name, figures in results.items()
    ]
    notes = [
        "Times are CPU time on one thread, without compiling or set-up on either side. We and a peer take turns, and a "
        "ratio is taken within each turn. A unit-tick is one living unit for one tick. Our battles run for "
        f"{ticks} ticks from the start, or to their end, on seeds from {seed} up."
    ]
    if is_coarse():
        notes.append("This system's CPU clock is coarse, so all but our path searches were timed by the wall clock.")
    if missing:
        notes.append(f"Not installed, so left out: {listed(missing)}. Run {peers.HOW_TO_INSTALL}.")
    parts = {name: [one.fields(judged=not quick) for one in figures] for name, figures in results.items()}
    return Findings(
        f"{hardware}\n" + ", ".join(f"{name} {number}" for name, number in versions.items()),
        "A quick run is too small to hold to the targets." if quick else answer,
        {"hardware": hardware, "versions": versions, "missing": missing, "seed": seed, "quick": quick, "parts": parts},
        tables=tables,
        notes=notes,
        met=all(verdicts) if verdicts else None,
    )


def _hardware() -> str:
    facts = Path("/proc/cpuinfo")  # on Linux, `platform` does not name the processor
    model = re.search(r"model name\s*: (.+)", facts.read_text()) if facts.exists() else None
    processor = model[1] if model else platform.processor() or platform.machine()
    return f"{processor}, {counted(os.cpu_count() or 1, 'core')}, {platform.system()}"
