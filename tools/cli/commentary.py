"""Telling a match in words, for a terminal that has no window beside it."""

from ...engine.words import clock, counted
from ...game import Frame, Match, Stage
from ...game.story.match_story import MatchStory, next_sample_tick
from ...game.story.news import Importance
from ...game.story.place_names import team_name
from ...game.story.result_text import result_sentences
from .output import say
from .run import print_result, print_stage

_REPORT_EVERY = 60  # seconds between looks at every team's totals, which the window always shows
_STYLES = {Importance.MINOR: "", Importance.NOTABLE: "yellow", Importance.MAJOR: "bold"}


def narrate(match: Match) -> None:
    """Play a match to its end, and print what happens as it does."""
    stage, story = match.stage, MatchStory(match.stage)
    print_stage(stage)
    while True:
        frame = match.frame()
        for remark in story.observe(stage, frame):
            say(f"{clock(remark.seconds):>5}  {remark.text}", _STYLES[remark.importance])
        if frame.outcome:
            break
        if int(frame.seconds) % _REPORT_EVERY == 0:
            _report(stage, frame)
        match.step(next_sample_tick(frame.tick, stage.rules.rules.tick_rate) - frame.tick)
    say()
    say(" ".join(result_sentences(stage, frame, frame.outcome, story.history)))
    print_result(match.run())


def _report(stage: Stage, frame: Frame) -> None:
    for number, team in enumerate(frame.teams, 1):
        if team.alive:
            castle = "" if team.castle_health is None else f", its castle at {team.castle_health:.0%}"
            holdings = f"{counted(team.army, 'soldier')}, {counted(team.mines, 'mine')}{castle}"
            say(f"{clock(frame.seconds):>5}  {team_name(stage, number)} ({team.general}) has {holdings}.", "dim")
