"""`crenel run`: one match, headless, from its start or from a moment of a replay."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from ...engine.errors import InputError
from ...engine.words import clock, counted
from . import options
from .output import note, print_json, print_table, say
from .wording import ENDINGS, roster

if TYPE_CHECKING:
    from ...game import Result, Stage
    from ...game.replay import Recorder


def run(
    context: Context,
    scenario: Annotated[
        str, Argument(metavar="SCENARIO|REPLAY", help="One that `crenel list` shows, or a .crenel file to branch from.")
    ] = options.HEADLESS_SCENARIO,
    ticks: Annotated[int | None, Option(min=0, metavar="N", help="Stop after this many ticks at the latest.")] = None,
    log: Annotated[
        Path | None, Option(metavar="FILE.csv", help="Write a row for each team at each second, for `crenel plot`.")
    ] = None,
    record: Annotated[Path | None, Option(metavar="F.crenel", help="Write a replay, for `crenel watch`.")] = None,
    at: Annotated[
        float | None, Option(min=0, metavar="SECONDS", help="When a replay takes on --generals, --mod and --set.")
    ] = None,
    seed: options.Seed = options.FIRST_SEED,
    map_name: options.Map = None,
    generals: options.Generals = None,
    difficulty: options.Difficulty = None,
    units: options.Units = None,
    armies: options.Armies = None,
    mods: options.Mods = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Play one match without a window, and print how it ended.

    A replay is played again as it was up to --at, and from there with whatever is changed.
    """
    from ...game import MatchSpec
    from ...game.replay import Recorder, Tape, is_replay
    from ..lab.logs import run_logged

    if record and not is_replay(record):
        raise InputError(f"{record}: the name of a replay ends in .crenel")
    with ExitStack() as stack:
        if is_replay(scenario):
            options.refuse_beside_replay(context, options.SET_UP, "a branch can take --generals, --mod and --set")
            recorder = stack.enter_context(
                _branched(Path(scenario), at or 0, generals, mods, settings, plugins, record)
            )
            match = recorder.match
        else:
            if at is not None:
                raise InputError("--at is a moment of a replay; to stop a match early, use --ticks")
            rules, map_name = options.rules_and_map(mods, settings, plugins, map_name)
            leaders, levels = options.names_from(generals), options.names_from(difficulty)
            spec = MatchSpec(scenario, seed, map_name, leaders, units, options.armies_from(armies), levels)
            match = stack.enter_context(spec.start(rules))
            recorder = Recorder(match, stack.enter_context(Tape.create(record))) if record else None
        result = run_logged(match, log, ticks, recorder) if log else (recorder or match).run(ticks)
        stage = match.stage
    if record:
        note(f"Wrote {record}")
    if as_json:
        print_json({name: value for name, value in asdict(result).items() if name != "deaths"})
    else:
        print_stage(stage)
        print_result(result)


@contextmanager
def _branched(
    path: Path,
    at: float,
    generals: options.Generals,
    mods: options.Mods,
    settings: options.Settings,
    plugins: options.Plugins,
    record: Path | None,
) -> Iterator["Recorder"]:
    from ...game.plugins import name_plugins
    from ...game.replay import Change, Footage, Tape, branch

    change = Change(dict(enumerate(options.names_from(generals) or (), 1)), mods or (), settings or ())
    if record:
        Tape.check_writable(record)
    with Footage.open(path) as original:
        rate = original.tape.scenes[0].stage.rules.rules.tick_rate
        if not at * rate <= original.end:
            raise InputError(f"{path}: it ends at {original.end / rate:g} s, before --at {at:g}")
        if original.tape.is_cut:
            note(f"{path}: this replay was cut short at {clock(original.end / rate)}.")
        footage = branch(original, round(at * rate), change, name_plugins(plugins or ()))
    with footage:
        assert footage.recorder
        yield footage.recorder
        if record:
            footage.save(record)


def print_stage(stage: "Stage") -> None:
    uneven = len(set(stage.difficulty)) > 1
    sides = [name + f" ({level})" * uneven for name, level in zip(stage.generals, stage.difficulty, strict=True)]
    say(f"{stage.scenario} on {stage.map}, seed {stage.seed}: {' against '.join(sides)}", "dim")


def print_result(result: "Result") -> None:
    say(_verdict(result), "bold")
    print_table(
        [">Team", "General", ">Gold", ">Losses", ">Units", "Left standing"],
        (
            [
                str(side),
                team.general,
                f"{team.gold:,.0f}",
                f"{team.losses:,}",
                f"{team.units:,}",
                roster(team.survivors),
            ]
            for side, team in enumerate(result.teams, 1)
        ),
    )
    say()
    say(f"{counted(result.ticks, 'tick')} in {result.cpu_seconds:.2f} s of CPU time", "dim")


def _verdict(result: "Result") -> str:
    time = clock(result.seconds)
    if result.reason not in ENDINGS:
        return f"Stopped at {time}, with no winner yet."
    if result.winner is None:
        return f"A draw at {time}, by {ENDINGS[result.reason]}."
    general = result.teams[result.winner - 1].general
    return f"Team {result.winner} ({general}) wins at {time}, with the last {result.reason} standing."
