"""The parts of the benchmark that play matches."""

from collections.abc import Iterator

from ....game import MatchSpec, Rulebook
from . import peers
from .figures import Measurement, ratios
from .plan import BenchPlan
from .timing import TimedRun, battle, in_new_process, play, record, tick_by_tick


def against_magent(rules: Rulebook, plan: BenchPlan, seed: int) -> Iterator[Measurement]:
    has_peer = bool(peers.installed([peers.MAGENT]))
    for size in plan.battles.values():
        ours, observed, blind = [], [], []
        for turn in range(seed, seed + size.repeats):
            ours.append(play(rules, battle(size.units, turn), plan.ticks).millions)
            if has_peer:
                observed.append(peers.play_magent(size.peer_side, size.peer_steps, turn, observed=True).millions)
                blind.append(peers.play_magent(size.peer_side, size.peer_steps, turn, observed=False).millions)
        yield Measurement(f"{size.units:,} units: Crenel", ours, "M")
        if has_peer:
            yield Measurement(f"{size.units:,} units: MAgent2", observed, "M")
            yield Measurement(f"{size.units:,} units: MAgent2, blind", blind, "M")
            yield Measurement(f"{size.units:,} units: over MAgent2", ratios(ours, observed), "x", at_least=size.lead)
            yield Measurement(f"{size.units:,} units: over MAgent2, blind", ratios(ours, blind), "x")


def at_scale(rules: Rulebook, plan: BenchPlan, seed: int) -> Iterator[Measurement]:
    scale = plan.scale
    seeds = range(seed, seed + plan.repeats)
    small = [1000 / play(rules, battle(scale.base_units, turn), plan.ticks).millions for turn in seeds]
    run, megabytes = in_new_process(play, battle(scale.units, seed), plan.ticks)
    name, large = f"{scale.units:,} units", 1000 / run.millions
    yield Measurement(f"{name}: over real time", [run.game_seconds / run.cpu_seconds], "x", at_least=scale.real_time)
    if megabytes:
        yield Measurement(f"{name}: peak memory", [megabytes], " MB", at_most=scale.megabytes)
    yield Measurement(f"{name}: a unit-tick", [large], " ns")
    yield Measurement(f"{scale.base_units:,} units: a unit-tick", small, " ns")
    yield Measurement("Growth in that cost", [large / cost for cost in small], "x", at_most=scale.cost_ratio)


def slowest_tick(_rules: Rulebook, plan: BenchPlan, seed: int) -> Iterator[Measurement]:
    units, seeds = plan.slowest.units, range(seed, seed + plan.repeats)
    runs = [in_new_process(tick_by_tick, battle(units, turn), plan.ticks)[0] for turn in seeds]
    worst = [1000 * max(costs) for costs in runs]
    yield Measurement(f"{units:,} units: mean tick", [1000 * sum(costs) / len(costs) for costs in runs], " ms")
    yield Measurement(f"{units:,} units: slowest of a run", worst, " ms")
    yield Measurement(f"{units:,} units: slowest of all", [max(worst)], " ms", at_most=plan.slowest.milliseconds)


def whole_matches(rules: Rulebook, plan: BenchPlan, seed: int) -> Iterator[Measurement]:
    count, runs = plan.classic.matches, []
    play(rules, MatchSpec("classic", seed))  # generals have kernels that no battle loads
    for first in range(seed, seed + plan.repeats * count, count):
        played = [play(rules, MatchSpec("classic", turn)) for turn in range(first, first + count)]
        runs.append(TimedRun(sum(run.unit_ticks for run in played), sum(run.cpu_seconds for run in played)))
    speeds = [run.millions for run in runs]
    yield Measurement("Unit-ticks a second: Crenel", speeds, "M", at_least=plan.classic.millions)
    yield Measurement("Unit-ticks a second: microRTS", plan.classic.quoted, "M", is_quoted=True)
    yield Measurement("Matches a second", [count / run.cpu_seconds for run in runs])


def recording_cost(rules: Rulebook, plan: BenchPlan, seed: int) -> Iterator[Measurement]:
    units, plain, recorded = plan.recording.units, [], []
    record(rules, battle(units, seed), 1)  # loads what makes frames
    for turn in range(seed, seed + plan.recording.repeats):
        plain.append(play(rules, battle(units, turn), plan.ticks).cpu_seconds)
        recorded.append(record(rules, battle(units, turn), plan.ticks).cpu_seconds)
    yield Measurement(f"{units:,} units: not recorded", plain, " s")
    yield Measurement(f"{units:,} units: recorded", recorded, " s")
    added = [100 * (ratio - 1) for ratio in ratios(recorded, plain)]
    yield Measurement("Added by recording", added, "%", at_most=plan.recording.percent)
