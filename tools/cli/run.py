"""`crenel run`: one match, headless, from its start or from a moment of a replay."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context

from ...engine.errors import InputError
from ...engine.words import clock, counted, listed
from . import options
from .layers import RuleOptions
from .lineup import MatchOptions, refuse_beside_replay
from .options import argument
from .output import note, print_json, print_table, say, wrote
from .wording import ENDINGS, number, roster

if TYPE_CHECKING:
    from ...game import Result, Stage
    from ...game.replay import Recorder


def run(
    context: Context,
    lineup: MatchOptions,
    layers: RuleOptions,
    scenario: Annotated[
        str, argument("SCENARIO|REPLAY", "One that `crenel list` shows, or a .crenel file to branch from.")
    ] = options.HEADLESS_SCENARIO,
    ticks: options.Ticks = None,
    log: Annotated[
        Path | None, options.written("--log", "F.csv", "Write a row for each team at each second, for `crenel plot`.")
    ] = None,
    record: Annotated[
        Path | None, options.written("--record", "F.crenel", "Write a replay, for `crenel watch`.")
    ] = None,
    at: Annotated[float | None, options.moment("When a replay takes on --generals, --mod and --set.")] = None,
    as_json: options.Json = False,
) -> None:
    """Play one match without a window, and print how it ended.

    A replay is played again as it was up to --at, and from there with whatever is changed.
    """
    from ...game.replay_names import is_replay

    if record and not is_replay(record):
        raise InputError(f"{record}: the name of a replay ends in .crenel")
    with ExitStack() as stack:
        if is_replay(scenario):
            advice = "a branch can take --generals, --mod and --set"
            refuse_beside_replay(context, advice, but={"generals", "mods", "settings", "plugins"})
            recorder = stack.enter_context(_branched(Path(scenario), at or 0, lineup.generals, layers, record))
            match = recorder.match
        else:
            if at is not None:
                raise InputError("--at is a moment of a replay, whose name ends in .crenel; to stop early, use --ticks")
            rules, spec = lineup.prepare(scenario, layers)
            match = stack.enter_context(spec.start(rules))
            recorder = None
            if record:
                from ...game.replay import Recorder, Tape

                recorder = Recorder(match, stack.enter_context(Tape.create(record)))
        if log:
            from ..lab.report.match_log import run_logged

            end = None if ticks is None else match.tick + ticks
            try:
                result = run_logged(match, log, ticks, recorder)
            except InputError:
                if match.outcome or match.tick == end:  # a log that was locked meanwhile must not cost the replay
                    stack.close()
                raise
        else:
            result = (recorder or match).run(ticks)
        stage = match.stage
    files = wrote(log, record)
    if as_json:
        print_json(asdict(result, dict_factory=_without_series) | {"files": files})
    else:
        print_stage(stage)
        print_result(result)


def _without_series(fields: list[tuple[str, object]]) -> dict[str, object]:
    """What is kept for each sample or square would be thousands of lines. `--log` has the course of a match."""
    return {name: value for name, value in fields if name not in ("deaths", "history", "period")}


@contextmanager
def _branched(
    path: Path, at: float, generals: str | None, layers: RuleOptions, record: Path | None
) -> Iterator["Recorder"]:
    from ...game.replay import Change, Footage, branch
    from ...game.rules.plugin_loading import name_plugins

    change = Change(dict(enumerate(options.names_from(generals) or (), 1)), layers.mods or (), layers.settings or ())
    with Footage.open(path) as original:
        rate = original.tape.segments[0].stage.rules.rules.tick_rate
        if not at * rate <= original.end:
            raise InputError(f"{path}: it ends at {original.end / rate:g} s, before --at {at:g}")
        if original.tape.is_cut:
            note(f"{path}: this replay was cut short at {clock(original.end / rate)}.")
        footage = branch(original, round(at * rate), change, name_plugins(layers.plugins or ()))
    with footage:
        assert footage.recorder
        yield footage.recorder
        if record:
            footage.save(record)


def print_stage(stage: "Stage") -> None:
    from ...game.rules.lineup import sides_of

    levels = stage.difficulty if len(set(stage.difficulty)) > 1 else [None] * len(stage.generals)
    traits = (", ".join(filter(None, own)) for own in zip(stage.factions, levels, strict=True))
    names = [f"{name} ({own})" if own else name for name, own in zip(stage.generals, traits, strict=True)]
    sides = (" + ".join(names[team - 1] for team in side) for side in sides_of(stage.alliances, len(names)))
    say(f"{stage.scenario} on {stage.map}, seed {stage.seed}: {' against '.join(sides)}", "dim")


def print_result(result: "Result") -> None:
    say(_verdict(result), "bold")
    has_factions = any(team.faction for team in result.teams)
    rows = (
        [
            *(str(side), team.general, *[team.faction or "none"] * has_factions),
            *(f"{team.gold:,.0f}", f"{team.losses:,}", f"{team.units:,}", roster(team.survivors)),
        ]
        for side, team in enumerate(result.teams, 1)
    )
    print_table([">Team", "General", *["Faction"] * has_factions, ">Gold", ">Losses", ">Units", "Left standing"], rows)
    for name in result.teams[0].resources:
        say(f"  {name}: {' to '.join(number(team.resources[name]) for team in result.teams)}")
    for side, team in enumerate(result.teams, 1):
        built, researched = f"built {roster(team.built)}", f"researched {listed(team.upgrades)}"
        if deeds := [built] * any(team.built.values()) + [researched] * bool(team.upgrades):
            spent = roster({name: round(value) for name, value in team.spent.items()}, "{count:,} on {kind}")
            say(f"  Team {side} {', and '.join(deeds)}. It spent {spent}.")
    say()
    say(f"{counted(result.ticks, 'tick')} in {result.cpu_seconds:.2f} s of CPU time", "dim")


def _verdict(result: "Result") -> str:
    time = clock(result.seconds)
    if result.reason not in ENDINGS:
        return f"Stopped at {time}, with no winner yet."
    cause = f"by the trigger {result.trigger!r}" if result.trigger else f"by {ENDINGS[result.reason]}"
    if not result.winners:
        return f"A draw at {time}, {cause}."
    names = listed([f"{team} ({result.teams[team - 1].general})" for team in result.winners])
    if len(result.winners) > 1:
        who, how = f"Teams {names} win", f"as the last rival {result.reason} falls"
    else:
        who, how = f"Team {names} wins", f"with the last {result.reason} standing"
    return f"{who} at {time}, {cause if result.reason in ('trigger', 'resigned') else how}."
