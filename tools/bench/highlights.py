"""`python -m crenel.tools.bench.highlights` measures how much of a match its highlights hold. It needs no display."""

import math
from statistics import fmean
from typing import Annotated, NamedTuple

import numpy as np
import typer

from ...engine.errors import exiting_on_bad_input
from ...game import Match, load_rules
from ...game.model.frame import EventKind
from ...game.replay import Footage
from ...game.viewer.export.cuts import FootageSpan
from ...game.viewer.export.highlights import choose_highlights


class HighlightsScore(NamedTuple):
    """Shares of a match's deaths that happen within a clip's time, whether or not they are in view."""

    highlights: float
    random: float  # for one stretch that is as long, averaged over every start
    best: float  # for the best such stretch
    shots: int
    seconds: float  # of the match


def review(footage: Footage) -> HighlightsScore:
    rules, span = footage.tape.segments[0].stage.rules, FootageSpan.of(footage)
    rule, rate = rules.viewer.export, rules.rules.tick_rate
    cuts = choose_highlights(footage, rule.highlights, rule.highlights.seconds - rule.linger, 1)
    ticks = [event.tick for _, frame in footage.tape for event in frame.events if event.what is EventKind.DIED]
    fallen = np.bincount(ticks, minlength=footage.end + 1).cumsum() / (len(ticks) or 1)
    length = min(round(rule.highlights.seconds * rate), footage.end)
    stretches = fallen[length:] - fallen[:-length]
    held = sum(fallen[round(cut.end * rate)] - fallen[round(cut.start * rate)] for cut in cuts)
    return HighlightsScore(held, stretches.mean(), stretches.max(), len(cuts), span.end)


def main(
    scenario: Annotated[str, typer.Argument()] = "skirmish",
    seeds: Annotated[int, typer.Option(min=1, help="How many matches to cut, from seed 1.")] = 20,
) -> None:
    """Cut the highlights of whole matches, and print the mean share of the deaths that they hold."""
    rules, reviews = load_rules(), []
    for seed in range(1, seeds + 1):
        with Footage.live(Match(rules, scenario, seed)) as footage:
            footage.extend(math.inf)
            reviews.append(review(footage))
    highlights, random, best, shots, seconds = map(fmean, zip(*reviews, strict=True))
    typer.echo(
        f"{scenario}, {seeds} seeds, {seconds:.0f} s a match: highlights hold {highlights:.1%} of deaths"
        f" in {shots:.1f} shots; a random stretch {random:.1%}, and the best single one {best:.1%}"
    )


if __name__ == "__main__":
    with exiting_on_bad_input():
        typer.run(main)
