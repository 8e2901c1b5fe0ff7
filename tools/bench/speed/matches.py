"""The parts of the benchmark that play matches. plan.toml gives their arguments, and says what each means."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ....game import MatchSpec, load_rules
from . import peers
from .figures import Measurement, ratios
from .timing import BenchSetup, TimedRun, battle, in_new_process, play, record, tick_by_tick


def against_magent(setup: BenchSetup, **sizes: dict[str, Any]) -> Iterator[Measurement]:
    for size in sizes.values():
        yield from _one_size(setup, **size)


def _one_size(
    setup: BenchSetup, units: int, repeats: int, peer_side: int, peer_steps: int, lead: float
) -> Iterator[Measurement]:
    has_peer = bool(peers.installed([peers.MAGENT]))
    ours, observed, blind = [], [], []
    for seed in setup.seeds(repeats):
        ours.append(play(setup.rules, battle(units, seed), setup.ticks).millions)
        if has_peer:
            observed.append(peers.play_magent(peer_side, peer_steps, seed, observed=True).millions)
            blind.append(peers.play_magent(peer_side, peer_steps, seed, observed=False).millions)
    yield Measurement(f"{units:,} units: Crenel", ours, "M")
    if has_peer:
        yield Measurement(f"{units:,} units: MAgent2", observed, "M")
        yield Measurement(f"{units:,} units: MAgent2, blind", blind, "M")
        yield Measurement(f"{units:,} units: over MAgent2", ratios(ours, observed), "x", at_least=lead)
        yield Measurement(f"{units:,} units: over MAgent2, blind", ratios(ours, blind), "x")


def at_scale(
    setup: BenchSetup, units: int, base_units: int, real_time: float, megabytes: float, cost_ratio: float
) -> Iterator[Measurement]:
    small = [1000 / play(setup.rules, battle(base_units, seed), setup.ticks).millions for seed in setup.seeds()]
    run, peak = in_new_process(play, battle(units, setup.seed), setup.ticks)
    name, large = f"{units:,} units", 1000 / run.millions
    yield Measurement(f"{name}: over real time", [run.game_seconds / run.cpu_seconds], "x", at_least=real_time)
    if peak:
        yield Measurement(f"{name}: peak memory", [peak], " MB", at_most=megabytes)
    yield Measurement(f"{name}: a unit-tick", [large], " ns")
    yield Measurement(f"{base_units:,} units: a unit-tick", small, " ns")
    yield Measurement("Growth in that cost", [large / cost for cost in small], "x", at_most=cost_ratio)


def slowest_tick(setup: BenchSetup, units: int, milliseconds: float) -> Iterator[Measurement]:
    runs = [in_new_process(tick_by_tick, battle(units, seed), setup.ticks)[0] for seed in setup.seeds()]
    worst = [1000 * max(costs) for costs in runs]
    yield Measurement(f"{units:,} units: mean tick", [1000 * sum(costs) / len(costs) for costs in runs], " ms")
    yield Measurement(f"{units:,} units: slowest of a run", worst, " ms")
    yield Measurement(f"{units:,} units: slowest of all", [max(worst)], " ms", at_most=milliseconds)


def whole_matches(setup: BenchSetup, matches: int, millions: float, quoted: list[float]) -> Iterator[Measurement]:
    play(setup.rules, MatchSpec("classic", setup.seed))  # generals have kernels that no battle loads
    runs = []
    for first in setup.seeds(setup.repeats * matches)[::matches]:
        played = [play(setup.rules, MatchSpec("classic", seed)) for seed in range(first, first + matches)]
        runs.append(TimedRun(sum(run.unit_ticks for run in played), sum(run.cpu_seconds for run in played)))
    yield Measurement("Unit-ticks a second: Crenel", [run.millions for run in runs], "M", at_least=millions)
    yield Measurement("Unit-ticks a second: microRTS", quoted, "M", is_quoted=True)
    yield Measurement("Matches a second", [matches / run.cpu_seconds for run in runs])


def trigger_cost(setup: BenchSetup, units: int, repeats: int, ratio: float) -> Iterator[Measurement]:
    armed = load_rules([Path(__file__).with_name("triggers.toml")])
    play(armed, battle(units, setup.seed), 1)  # loads the kernels of triggers
    plain, loaded = [], []
    for seed in setup.seeds(repeats):
        plain.append(play(setup.rules, battle(units, seed), setup.ticks).cpu_seconds)
        loaded.append(play(armed, battle(units, seed), setup.ticks).cpu_seconds)
    yield Measurement(f"{units:,} units: plain", plain, " s")
    yield Measurement(f"{units:,} units: with triggers", loaded, " s")
    yield Measurement("With triggers, over plain", ratios(loaded, plain), "x", at_most=ratio)


def recording_cost(setup: BenchSetup, units: int, repeats: int, percent: float) -> Iterator[Measurement]:
    record(setup.rules, battle(units, setup.seed), 1)  # loads what makes frames
    plain, recorded = [], []
    for seed in setup.seeds(repeats):
        plain.append(play(setup.rules, battle(units, seed), setup.ticks).cpu_seconds)
        recorded.append(record(setup.rules, battle(units, seed), setup.ticks).cpu_seconds)
    yield Measurement(f"{units:,} units: not recorded", plain, " s")
    yield Measurement(f"{units:,} units: recorded", recorded, " s")
    added = [100 * (ratio - 1) for ratio in ratios(recorded, plain)]
    yield Measurement("Added by recording", added, "%", at_most=percent)
