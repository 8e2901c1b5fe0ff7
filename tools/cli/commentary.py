"""Telling a match in words, for a terminal that has no window beside it."""

from collections.abc import Iterator
from typing import NamedTuple

from ...game import Frame, Match, Stage
from ...game.frame import Decision, Event, Happening
from .output import say
from .run import print_result, print_stage
from .wording import clock, counted

_REPORT_EVERY = 60  # seconds between looks at every team's totals
_QUIET_FOR = 90  # seconds for which a wavering general's same decision is not told again


class Remark(NamedTuple):
    text: str
    style: str = ""


def tell(match: Match) -> None:
    """Play a match to its end, and print what happens as it does."""
    print_stage(match.stage)
    commentator = Commentator(match.stage)
    while True:
        frame = match.frame()
        for text, style in commentator.remarks(frame):
            say(f"{clock(frame.seconds):>5}  {text}", style)
        if frame.outcome:
            break
        match.step(match.rules.rules.tick_rate)
    say()
    print_result(match.run())


class Commentator:
    """Picks what is news out of each frame."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._blooded = False
        self._holders: dict[int, int] = {}  # the last team to own each mine, which is nobody's while a fight is even
        self._told: dict[tuple[int, str], float] = {}
        self._next_report = 0.0

    def remarks(self, frame: Frame) -> Iterator[Remark]:
        for event in frame.events:
            yield from self._on_event(event)
        for decision in frame.decisions:
            yield from self._on_decision(decision, frame.seconds)
        if frame.seconds >= self._next_report:
            self._next_report += _REPORT_EVERY
            yield from self._report(frame)

    def _on_event(self, event: Event) -> Iterator[Remark]:
        team, kind = self._name(event.team), self._stage.kinds[event.kind]
        if event.what is Happening.DIED and kind in self._stage.rules.buildings:
            yield Remark(f"{team} loses a {kind} to {self._name(event.other)}.", "bold")
        elif event.what is Happening.DIED and not self._blooded:
            self._blooded = True
            yield Remark(f"First blood: {team} loses its first {kind}.", "bold")
        elif event.what is Happening.CAPTURED and event.team and self._holders.get(event.id) != event.team:
            loser, self._holders[event.id] = self._holders.get(event.id), event.team
            yield Remark(f"{team} takes a {kind}{f' from {self._name(loser)}' if loser else ''}.", "yellow")
        elif event.what is Happening.DEFEATED:
            yield Remark(f"{team} is out.", "bold red")

    def _on_decision(self, decision: Decision, seconds: float) -> Iterator[Remark]:
        topic = decision.team, decision.after
        if seconds >= self._told.get(topic, -_QUIET_FOR) + _QUIET_FOR:
            self._told[topic] = seconds
            plan, rule = (name.replace("_", " ") for name in (decision.after, decision.rule))
            yield Remark(f"{self._name(decision.team)} has a new plan: {plan} ({rule}).", "cyan")

    def _report(self, frame: Frame) -> Iterator[Remark]:
        for number, team in enumerate(frame.teams, 1):
            if team.alive:
                castle = "" if team.castle_health is None else f", its castle at {team.castle_health:.0%}"
                holdings = f"{counted(team.army, 'unit')}, {counted(team.mines, 'mine')}{castle}"
                yield Remark(f"{self._name(number)} has {holdings}.", "dim")

    def _name(self, team: int) -> str:
        generals = self._stage.generals
        if team == 0:
            return "nobody"
        return generals[team - 1] if generals.count(generals[team - 1]) == 1 else f"{generals[team - 1]} (team {team})"
