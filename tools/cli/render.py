"""`crenel render`: pictures and clips of a match or a replay."""

import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Context

from ...engine.errors import InputError
from ...engine.words import clock, listed
from . import options
from .layers import RuleOptions
from .lineup import MatchOptions, refuse_beside_replay
from .options import argument, flag, option
from .output import note, print_json, progress_bar, say, wrote

if TYPE_CHECKING:
    from ...game.viewer.export.exporting import Exported

_CLIPS = "Clips"


def render(
    context: Context,
    lineup: MatchOptions,
    layers: RuleOptions,
    output: Annotated[Path, options.output("F.png", "A .png, .gif or .mp4.")],
    source: Annotated[str, argument("SCENARIO|REPLAY", "A scenario, or a .crenel file.")] = "skirmish",
    at: Annotated[float | None, options.moment("The moment to show, or to start from.")] = None,
    size: Annotated[str | None, option("--size WxH", "Width and height in pixels.")] = None,
    overview: Annotated[bool, flag("--overview", "Show the whole map, and not the fighting.")] = False,
    hud: Annotated[bool, flag("--hud/--no-hud", "Show the panels.")] = True,
    view: options.View = None,
    highlights: Annotated[bool, flag("--highlights", "Cut together the best of the whole match.", _CLIPS)] = False,
    seconds: Annotated[float | None, option("--seconds N", "The length, unless the match ends sooner.", _CLIPS)] = None,
    fps: Annotated[float | None, option("--fps N", "Frames a second.", _CLIPS)] = None,
    speed: Annotated[float | None, option("--speed N", "Game seconds in each second.", _CLIPS)] = None,
    steady: Annotated[bool, flag("--steady", "Hold the camera still, for a much smaller GIF.", _CLIPS)] = False,
    as_json: options.Json = False,
) -> None:
    """Draw a match or a replay as a PNG, a GIF or an MP4. It needs no display."""
    from ...game.replay import Footage, is_replay
    from ...game.viewer.export import Request, export
    from ...game.viewer.export.mp4 import plays_everywhere

    request = Request(output, at, _sides(size), seconds, fps, speed, highlights, overview, steady, hud, view)
    if is_replay(source):
        refuse_beside_replay(context, "to film a change, record a branch with `crenel run`")
        footage = Footage.open(Path(source))
    else:
        rules, spec = lineup.prepare(source, layers)
        footage = Footage.live(spec.start(rules))
    with footage:
        if footage.tape.is_cut:
            note(f"{source}: this replay was cut short, and stops at {footage.tape.last_frame.seconds:g} s.")
        exported = export(footage, request, _progress)
    if request.format == "mp4" and not plays_everywhere(exported.size):
        note("An odd width or height needs 4:4:4 color, which some players lack. An even size plays everywhere.")
    files = wrote(output)
    if as_json:
        cuts = [(cut.start, cut.end) for cut in exported.cuts]
        print_json({"size": exported.size, "cuts": cuts, "clip_seconds": exported.seconds, "files": files})
    else:
        say(f"{output}: {source} {_summary(exported)}")


def _sides(size: str | None) -> tuple[int, int] | None:
    if size is None:
        return None
    if not (sides := re.fullmatch(r"(\d{1,9})x(\d{1,9})", size)):
        raise InputError(f"--size: {size!r} is not a width and a height, as in --size 1920x1080")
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
