from itertools import count

import numpy as np
import pytest

from crenel.game.model.frame import Event, EventKind
from crenel.game.story.match_story import MatchStory
from crenel.game.story.place_names import Places, nearest, spot_of


class Booth:
    """Lets seconds of a skirmish pass, in which nothing happens but what a test sets."""

    def __init__(self, stage, first, frame_at):
        self.stage, self.figures, self.story = stage, first.figures.copy(), MatchStory(stage)
        self.places = Places(stage, first)
        self.middle = nearest(self.places.mines, np.array(stage.tiles.shape[::-1]) * 16)
        self._frame_at, self._seconds = frame_at, count()

    def sets(self, figure, **fields):
        for name, value in fields.items():
            self.figures[name][self.figures["id"] == figure["id"]] = value

    def hears(self, seconds, deaths=(), at=None, **teams):
        texts = []
        for _ in range(seconds):
            now, spot, kinds = next(self._seconds), spot_of(self.middle if at is None else at), self.stage.kinds
            events = [
                Event(now * 10, EventKind.DIED, team, 3 - team, 0, kinds.index(kind), *spot) for team, kind in deaths
            ]
            frame, deaths = self._frame_at(now, **teams, figures=self.figures.copy(), events=events), ()
            texts += [remark.text for remark in self.story.observe(self.stage, frame)]
        return texts


@pytest.fixture
def booth(opening, frame_at):
    return Booth(*opening, frame_at)


def test_a_capture_is_told_once_it_has_lasted_and_only_if_the_owner_is_new(booth):
    told = []
    for team, seconds in [(2, 2), (1, 10), (0, 10), (1, 90), (2, 10), (1, 10), (2, 10)]:
        booth.sets(booth.middle, team=team)
        told += booth.hears(seconds)
    assert told == [f"{name} takes the central mine." for name in ("Blue", "Red", "Blue")]


def test_minor_news_takes_turns_and_goes_stale(booth):
    for mine in booth.places.mines:
        booth.sets(mine, team=1)
    assert all(text.endswith(", and holds 5 of 5.") for text in booth.hears(60))
    assert [remark.seconds for remark in booth.story.remarks()] == [3, 7, 11]
    assert [remark.seconds for remark in booth.story.remarks(after=3, until=7)] == [7]


def test_many_deaths_make_one_fight_and_a_few_make_none(booth):
    assert booth.hears(20, [(2, "archer")] * 2) == ["Blue draws first blood at the central mine."]
    assert booth.hears(20, [(2, "archer")] * 14 + [(1, "cavalry")] * 3) == [
        "Blue and Red clash at the central mine.",
        "Blue routs Red at the central mine, felling 14 and losing 3.",
    ]
    assert booth.story.remarks()[-1].at == pytest.approx(spot_of(booth.middle))


def test_a_siege_is_told_as_it_starts_passes_a_mark_and_ends(booth):
    castle, told = booth.places.castles[booth.places.castles["team"] == 2][0], booth.hears(1)
    for health in (0.9, 0.8, 0.45, 0.4):
        booth.sets(castle, health=health)
        told += booth.hears(1)
    assert told + booth.hears(1, [(2, "castle")], castle, red={"alive": False}) == [
        "Red's castle is under attack!",
        "Red's castle is down to 45%.",
        "Blue tears down Red's castle. Red is out!",
    ]


def test_a_lead_is_told_once(booth):
    assert booth.hears(200, red={"mines": 3, "income": 120}) == ["Red takes the lead: 3 mines to 0."]


def test_places_go_by_the_compass(booth):
    corners = {f"the {side} mine" for side in ("northwest", "northeast", "southwest", "southeast", "central")}
    assert set(map(booth.places.name, booth.places.mines)) == corners
    assert booth.places.near((booth.middle["x"], 0)) == "in the north"


def test_an_upgrade_is_told_once(booth, frame_at):
    event = Event(0, EventKind.RESEARCHED, 2, text="plate_armor")
    (remark,) = booth.story.observe(booth.stage, frame_at(0, events=[event]))
    assert (remark.text, booth.hears(9)) == ("Red has researched plate armor.", [])
