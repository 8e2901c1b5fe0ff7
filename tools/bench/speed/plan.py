"""The sizes and targets of the benchmark, which are in plan.toml."""

from pathlib import Path

from pydantic import Field, PositiveFloat, PositiveInt

from ....engine.rules import Rule, read_rules


class Battle(Rule):
    units: PositiveInt = Field(description="In both of our armies together.")
    repeats: PositiveInt = Field(description="Runs of each engine, which take turns.")
    peer_side: PositiveInt = Field(description="MAgent2's map size, which sets the number of its agents.")
    peer_steps: PositiveInt = Field(description="MAgent2's steps in one run.")
    lead: PositiveFloat = Field(description="Target: our speed over that of MAgent2 with observations.")


class Scale(Rule):
    units: PositiveInt = Field(description="In the largest battle, which is played once.")
    base_units: PositiveInt = Field(description="In the battle whose cost for each unit it is compared with.")
    real_time: PositiveFloat = Field(description="Target: game seconds for each second of CPU time.")
    megabytes: PositiveFloat = Field(description="Target: the most memory that its process may hold.")
    cost_ratio: PositiveFloat = Field(description="Target: the most that the cost of a unit-tick may grow by.")


class Slowest(Rule):
    units: PositiveInt = Field(description="In the battle whose ticks are timed one by one.")
    milliseconds: PositiveFloat = Field(description="Target: the longest that any tick may take.")


class Classic(Rule):
    matches: PositiveInt = Field(description="Whole matches in one run.")
    millions: PositiveFloat = Field(description="Target: millions of unit-ticks a second.")
    quoted: list[PositiveFloat] = Field(description="The lowest and highest of the same for microRTS.")


class RecordingCost(Rule):
    units: PositiveInt = Field(description="In the battle that is played with and without a recorder.")
    repeats: PositiveInt = Field(description="Runs of each kind.")
    percent: PositiveFloat = Field(description="Target: the most that recording may add to its CPU time.")


class Paths(Rule):
    side: PositiveInt = Field(description="Tiles along a generated map, at most.")
    corridor: PositiveInt = Field(description="Tiles across a passage of the generated maze.")
    room: PositiveInt = Field(description="Tiles across a generated room.")
    queries: PositiveInt = Field(description="Drawn for each map.")
    tolerance: PositiveFloat = Field(description="Tiles by which an optimal length may differ from the known one.")
    setup_seconds: PositiveFloat = Field(description="Target: the longest that preparing a map may take.")
    leads: dict[str, PositiveFloat] = Field(description="Target: our speed over each peer's, as a geometric mean.")


class BenchPlan(Rule):
    ticks: PositiveInt = Field(description="Of each of our battles, unless it ends sooner.")
    repeats: PositiveInt = Field(description="Runs of whatever has no number of its own.")
    battles: dict[str, Battle] = Field(description="Those that are timed beside MAgent2.")
    scale: Scale = Field(description="The largest battle.")
    slowest: Slowest = Field(description="The slowest tick.")
    classic: Classic = Field(description="Whole matches.")
    recording: RecordingCost = Field(description="The cost of writing a replay.")
    paths: Paths = Field(description="Shortest paths.")


def read_plan(*, quick: bool) -> BenchPlan:
    names = ["plan.toml", "quick.toml"] if quick else ["plan.toml"]
    return read_rules(BenchPlan, *map(Path(__file__).with_name, names))
