"""`crenel render`: pictures and clips of a match or a replay."""

import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Context, Option

from ...engine.words import clock, listed
from . import options
from .output import note, progress_bar

if TYPE_CHECKING:
    from ...game.viewer.export.exporting import Exported

_CLIPS = "Clips"


def render(
    context: Context,
    output: Annotated[Path, Option("--output", "-o", metavar="F.png|gif|mp4", help="The file to write.")],
    source: Annotated[str, Argument(metavar="SCENARIO|REPLAY", help="A scenario, or a .crenel file.")] = "skirmish",
    at: Annotated[float | None, Option(metavar="SECONDS", help="The moment to show, or to start from.")] = None,
    size: Annotated[str | None, Option(metavar="WxH", help="Width and height in pixels.")] = None,
    overview: Annotated[bool, Option("--overview", help="Show the whole map, and not the fighting.")] = False,
    hud: Annotated[bool, Option(help="Show the panels.")] = True,
    highlights: Annotated[
        bool, Option("--highlights", help="Cut together the best of the whole match.", rich_help_panel=_CLIPS)
    ] = False,
    seconds: Annotated[
        float | None, Option(metavar="N", help="The length, unless the match ends sooner.", rich_help_panel=_CLIPS)
    ] = None,
    fps: Annotated[float | None, Option(metavar="N", help="Frames a second.", rich_help_panel=_CLIPS)] = None,
    speed: Annotated[
        float | None, Option(metavar="N", help="Game seconds in each second.", rich_help_panel=_CLIPS)
    ] = None,
    steady: Annotated[
        bool, Option("--steady", help="Hold the camera still, for a much smaller GIF.", rich_help_panel=_CLIPS)
    ] = False,
    seed: options.Seed = options.FIRST_SEED,
    map_name: options.Map = None,
    generals: options.Generals = None,
    difficulty: options.Difficulty = None,
    units: options.Units = None,
    armies: options.Armies = None,
    mods: options.Mods = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
) -> None:
    """Draw a match or a replay as a PNG, a GIF or an MP4. It needs no display."""
    from ...game.replay import Footage, is_replay
    from ...game.spec import MatchSpec
    from ...game.viewer.export import Request, export
    from ...game.viewer.export.mp4 import plays_everywhere

    request = Request(output, at, _sides(size), seconds, fps, speed, highlights, overview, steady, hud)
    if is_replay(source):
        advice = "to film a change, record a branch with `crenel run`"
        options.refuse_beside_replay(context, {"plugins", *options.SET_UP, *options.CHANGES}, advice)
        footage = Footage.open(Path(source))
    else:
        rules, map_name = options.rules_and_map(mods, settings, plugins, map_name)
        spec = MatchSpec(
            source,
            seed,
            map_name,
            options.names_from(generals),
            units,
            options.armies_from(armies),
            options.names_from(difficulty),
        )
        footage = Footage.live(spec.start(rules))
    with footage:
        if footage.tape.is_cut:
            note(f"{source}: this replay was cut short, and stops at {footage.tape.last_frame.seconds:g} s.")
        exported = export(footage, request, _progress)
    if request.format == "mp4" and not plays_everywhere(exported.size):
        note("An odd width or height needs 4:4:4 color, which some players lack. An even size plays everywhere.")
    print(f"{output}: {source} {_summary(exported)}")


def _sides(size: str | None) -> tuple[int, int] | None:
    if size is None:
        return None
    if not (sides := re.fullmatch(r"(\d{1,9})x(\d{1,9})", size)):
        raise BadParameter(f"{size!r} is not a width and a height, such as 1920x1080", param_hint="--size")
    return int(sides[1]), int(sides[2])


def _progress(items: Iterator[Any], total: int, title: str) -> Generator[Any, None, None]:
    # A match may end long before its limit, and a bar that stops short looks like a failure.
    return progress_bar(items, total, title, transient=title == "Playing")


def _summary(exported: "Exported") -> str:
    cuts, span = exported.cuts, exported.span
    ending = ", where the match ends" if span.is_finished else ", where the replay stops"
    ending *= cuts[-1].end >= span.end
    if not exported.seconds:
        return f"at {cuts[0].start:g} s{ending}"
    stretches = listed([f"{clock(cut.start)} to {clock(cut.end)}" for cut in cuts])
    return f"in {exported.seconds:.4g} s, from {stretches}{ending}"
