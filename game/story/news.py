"""All that could be said about a second of a match. The commentator picks from it."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator
from enum import IntEnum, StrEnum
from typing import NamedTuple

from ...engine.ecs import Array
from ...engine.words import counted, listed, spoken
from ..match.stage import Stage
from ..model.frame import RESIGNED, Event, EventKind, Frame
from ..systems.orders import Order
from .crowds import crowds_with
from .fights import Fight, Fights
from .lead import Lead, lead_words
from .place_names import Places, Spot, nearest, spot_of, team_name
from .sides import doing, names_of, side_with, sides_in


class Importance(IntEnum):
    MINOR = 0
    NOTABLE = 1
    MAJOR = 2  # told at once, whatever else is


class Milestone(StrEnum):
    CAPTURE = "capture"
    BATTLE = "battle"
    SIEGE = "siege"


class News(NamedTuple):
    text: str
    team: int  # whom it is about, or 0
    at: Spot | None
    importance: Importance
    topic: Hashable = None  # for a lasting state, which is offered each second for as long as it lasts
    value: Hashable = None  # the topic is news when this changes, or if it has none, whenever it begins
    milestone: Milestone | None = None

    @property
    def state(self) -> Hashable:
        return self.topic, self.value


class Reporter:
    """Collects every event, and lists the news at each whole second."""

    def __init__(self) -> None:
        self._fights = Fights()
        self._deaths: list[tuple[Event, str]] = []  # with the kind's name, since a reload may change its number
        self._researched: list[Event] = []
        self._had_first_kill = False
        self._castles: dict[int, float] = {}  # the health of each at the last report
        self._resigned: list[int] = []
        self._last_hit: dict[int, float] = {}  # when each was last hurt

    def add_event(self, stage: Stage, event: Event) -> None:
        if event.what is EventKind.RESEARCHED:
            self._researched.append(event)
        if event.what is EventKind.DEFEATED and event.text == RESIGNED:
            self._resigned.append(event.team)
        if event.what is not EventKind.DIED or not (event.team or event.other):
            return
        kind = stage.kinds[event.kind]
        if kind in stage.rules.units:
            seconds = event.tick / stage.rules.rules.tick_rate
            self._fights.add(event, seconds, stage.rules.viewer.story.commentary.reach)
            if self._had_first_kill or not (event.team and event.other) or event.other in side_with(stage, event.team):
                return
            self._had_first_kill = True
        self._deaths.append((event, kind))

    def report(self, stage: Stage, frame: Frame, lead: Lead) -> list[News]:
        writer = NewsWriter(stage, frame)
        deaths, self._deaths = self._deaths, []
        researched, self._researched = self._researched, []
        resigned, self._resigned = self._resigned, []
        for fight in self._fights.ongoing:  # a death does not tell a neutral's blow from a cause that is no team's
            fight.has_neutrals |= bool(fight.unclaimed) and writer.places.has_neutrals_near(fight.at)
        ended = self._fights.end(frame.seconds - writer.rule.fight_ends_after)
        return [
            *(writer.death(event, kind) for event, kind in deaths),
            *map(writer.resignation, resigned),
            *self._sieges(writer, frame.seconds),
            *writer.fight_results(ended),
            *writer.fight_starts(self._fights.ongoing),
            *map(writer.research, researched),
            *writer.marches(),
            *writer.crowds(),
            *writer.lead(lead),
            *writer.mines(),
        ]

    def _sieges(self, writer: "NewsWriter", seconds: float) -> Iterator[News]:
        for castle in writer.places.castles:
            number, health = int(castle["id"]), float(castle["health"])
            was, self._castles[number] = self._castles.get(number, health), health
            if health < was and castle["team"]:
                quiet_for, self._last_hit[number] = seconds - self._last_hit.get(number, -math.inf), seconds
                if any(health < mark <= was for mark in writer.rule.castle_marks):
                    yield writer.siege(castle, f"is down to {max(health, 0.01):.0%}.")
                elif quiet_for >= writer.rule.repeat_after:
                    yield writer.siege(castle, "is under attack!")


class NewsWriter:
    """Puts the news of one frame into sentences."""

    def __init__(self, stage: Stage, frame: Frame) -> None:
        self.rule = stage.rules.viewer.story.commentary
        self.places = Places(stage, frame)
        self._stage = stage
        self._frame = frame

    def death(self, event: Event, kind: str) -> News:
        rules, spot = self._stage.rules, (event.x, event.y)
        if kind in rules.units:
            text = f"{self._name(event.other)} draws first blood {self.places.near(spot, event.other)}."
            return News(text, event.other, spot, Importance.MAJOR)
        owner = f"{self._name(event.team)}'s" if event.team else "a neutral"
        what = f"{owner} {spoken(kind).lower()}"
        text = f"{self._name(event.other)} tears down {what}" if event.other else f"{what} falls"
        if not event.team or self._frame.teams[event.team - 1].alive:
            return News(f"{text}.", event.other, spot, Importance.NOTABLE)
        text = f"{text}. {self._name(event.team)} is out{self._end_for(event.team)}"
        return News(text, event.other, spot, Importance.MAJOR)

    def resignation(self, team: int) -> News:
        return News(f"{self._name(team)} resigns{self._end_for(team)}", team, None, Importance.MAJOR)

    def _end_for(self, beaten: int) -> str:
        """How a sentence ends that tells of a team's defeat."""
        allies = [team for team in side_with(self._stage, beaten) if self._frame.teams[team - 1].alive]
        return (
            f", but {doing(self._stage, allies, 'fights', 'fight')} on." if allies and not self._frame.outcome else "!"
        )

    def research(self, event: Event) -> News:
        text = f"{self._name(event.team)} has researched {spoken(event.text).lower()}."
        return News(text, event.team, None, Importance.NOTABLE)

    def siege(self, castle: Array, status: str) -> News:
        text = f"{self.places.name(castle)} {status}"
        return News(text, int(castle["team"]), spot_of(castle), Importance.MAJOR, milestone=Milestone.SIEGE)

    def fight_starts(self, fights: list[Fight]) -> Iterator[News]:
        for fight in fights:
            sides = self._sides_in(fight)
            if (
                not fight.announced
                and len(sides) + fight.has_neutrals > 1
                and self._is_large(fight.deaths, *fight.losses)
            ):
                fight.announced = True
                clash = f"{names_of(self._stage, sorted(fight.losses))} clash"
                if fight.has_neutrals or len(sides) < len(fight.losses):
                    rivals = [self._name(team) for side in sides[1:] for team in side] + [
                        "neutrals"
                    ] * fight.has_neutrals
                    clash = f"{doing(self._stage, sides[0], 'clashes', 'clash')} with {listed(rivals)}"
                text = f"{clash} {self.places.near(fight.at)}."
                yield News(text, 0, fight.at, Importance.MINOR, milestone=Milestone.BATTLE)

    def fight_results(self, fights: list[Fight]) -> Iterator[News]:
        for fight in filter(lambda fight: fight.announced, fights):
            sides = self._sides_in(fight)
            yield self._between_sides(fight, sides) if len(sides) > 1 else self._against_neutrals(fight, sides[0])

    def _between_sides(self, fight: Fight, sides: list[list[int]]) -> News:
        tolls = [(side, sum(fight.losses[team] for team in side)) for side in sides]
        (losers, most), *_, (winners, least) = sorted(tolls, key=lambda toll: -toll[1])
        least += sum(fight.unclaimed[team] for team in winners)
        if most - least < max(most * self.rule.least_share, self.rule.least_force):
            how = "ends" if fight.unclaimed else "ends even,"
            text = f"The fight {self.places.near(fight.at)} {how} with {fight.deaths:,} fallen."
            return News(text, 0, fight.at, Importance.MINOR)
        verb = "rout" if most >= least * self.rule.rout else "best"
        toll = f"felling {most:,} and losing {f'{least:,}' if least else 'none'}"
        what = f"{doing(self._stage, winners, verb + 's', verb)} {names_of(self._stage, losers)}"
        return News(f"{what} {self._where(fight, winners)}, {toll}.", winners[0], fight.at, Importance.NOTABLE)

    def _against_neutrals(self, fight: Fight, teams: list[int]) -> News:
        where, felled, lost = self._where(fight, teams), fight.fallen_neutrals, fight.unclaimed.total()
        if lost:
            who = doing(self._stage, teams, "loses", "lose")
            text = f"{who} {lost:,} to neutrals {where}, felling {f'{felled:,}' if felled else 'none'}."
        else:
            text = f"{doing(self._stage, teams, 'fells', 'fell')} {counted(felled, 'neutral')} {where}."
        return News(text, teams[0], fight.at, Importance.NOTABLE)

    def _sides_in(self, fight: Fight) -> list[list[int]]:
        """Each with those of its teams that took part."""
        return [teams for side in sides_in(self._stage) if (teams := [team for team in side if team in fight.losses])]

    def _where(self, fight: Fight, subject: list[int]) -> str:
        return self.places.near(fight.at, subject[0] if len(subject) == 1 else 0)

    def marches(self) -> Iterator[News]:
        squads = self._frame.squads
        for team, standing in enumerate(self._frame.teams, 1):
            # A castle may always have its guards, which is not news.
            is_alarmed = max(standing.activations, key=standing.activations.__getitem__) == "defend_castle"
            order, verb = (Order.DEFEND_CASTLE, "defends") if is_alarmed else (Order.ATTACK_CASTLE, "marches on")
            sent = squads.compress((squads["team"] == team) & (squads["order"] == order))
            if not len(sent) or not self._is_large(force := int(sent["members"].sum()), team):
                continue
            main = sent[sent["members"].argmax()]
            if (castle := nearest(self.places.castles, (main["goal_x"], main["goal_y"]))) is not None:
                text = f"{self._name(team)} {verb} {self.places.name(castle, team)} with {counted(force, 'soldier')}."
                yield News(text, team, spot_of(main), Importance.NOTABLE, (order, team))

    def crowds(self) -> Iterator[News]:
        for number, (name, status) in enumerate(self._stage.rules.statuses.items()):
            for team, size, spot in crowds_with(self._frame, number, self.rule.reach) if status.look.news else ():
                if size >= max(self.rule.least_force, self.rule.least_crowd * self._frame.teams[team - 1].army):
                    where = self.places.near(spot, team)
                    text = f"{size:,} of {self._name(team)}'s units {status.look.news} {where}."
                    yield News(text, team, spot, Importance.NOTABLE, (name, team, where))

    def lead(self, lead: Lead) -> Iterator[News]:
        if lead.team and not self._frame.outcome:
            text = f"{lead_words(self._stage, lead, is_new=True)}: {listed(lead.reasons[:2])}."
            yield News(text, lead.team, None, Importance.NOTABLE, "lead", lead.team)

    def mines(self) -> Iterator[News]:
        mines = self.places.mines
        held = Counter(mines["team"].tolist())
        for mine in mines[mines["team"] > 0]:
            team = int(mine["team"])
            majority = f", and holds {held[team]} of {len(mines)}" * (2 * held[team] > len(mines) > 1)
            text = f"{self._name(team)} takes {self.places.name(mine)}{majority}."
            yield News(text, team, spot_of(mine), Importance.MINOR, int(mine["id"]), team, Milestone.CAPTURE)

    def _is_large(self, units: int, *teams: int) -> bool:
        strength = sum(self._frame.teams[team - 1].army for team in teams)
        return units >= max(self.rule.least_force, self.rule.least_share * strength)

    def _name(self, team: int) -> str:
        return team_name(self._stage, team)
