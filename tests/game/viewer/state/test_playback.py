from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.game import Match
from crenel.game.model.frame import EventKind
from crenel.game.replay import Footage
from crenel.game.viewer.state.playback import Playback


@pytest.fixture
def match(rules):
    with Match(rules, "skirmish", seed=3) as match:
        yield match


def unhurried():
    return 0.0


def test_a_second_on_the_wall_is_a_second_of_the_game_times_the_speed(match):
    playback = Playback(Footage.live(match), unhurried)
    playback.shift_speed(2)
    for _ in range(60):
        playback.update(1 / 60)
    assert playback.speed == 4
    assert playback.seconds == pytest.approx(4)


def test_the_moment_lies_between_two_frames(match):
    playback = Playback(Footage.live(match), unhurried)
    playback.update(0.1)
    playback.update(0.025)
    assert (playback.before.tick, playback.after.tick) == (1, 2)
    assert playback.blend == pytest.approx(0.25)


def test_a_step_pauses_on_the_next_whole_tick(match):
    playback = Playback(Footage.live(match), unhurried)
    playback.update(0.25)
    playback.step()
    playback.step()
    playback.update(5)
    assert (playback.paused, playback.tick, playback.after.tick, playback.blend) == (True, 4, 4, 1)


def test_speed_stops_at_both_ends(match):
    playback = Playback(Footage.live(match))
    playback.shift_speed(99)
    fastest = playback.speed
    playback.shift_speed(-99)
    assert (playback.speed, fastest) == (0.25, 64)


def test_slow_ticks_lower_the_pace_and_leave_no_debt(match):
    clock = count(step=0.1)  # every tick seems to take a tenth of a second
    playback = Playback(Footage.live(match), lambda: next(clock))
    playback.shift_speed(99)
    for _ in range(50):
        playback.update(0.1)
    assert playback.after.tick == 50
    assert playback.pace < 2


@settings(derandomize=True, max_examples=8, deadline=None)
@given(moves=st.lists(st.tuples(st.integers(-8, 8), st.floats(0.001, 0.04)), max_size=9))
def test_no_speed_changes_the_match_or_loses_an_event(rules, moves):
    def watch(moves):
        with Match(rules, "skirmish", seed=3) as match:
            playback = Playback(Footage.live(match), unhurried)
            for shift, seconds in moves:
                playback.shift_speed(shift)
                playback.update(seconds)
            playback.seek(40)
            return playback.after.figures.tobytes(), [
                event for _, frame in playback.footage.tape for event in frame.events
            ]

    figures, events = watch(moves)
    assert (figures, events) == watch([])
    assert any(event.what is EventKind.DIED for event in events)


def test_graphs_and_remarks_are_the_same_at_any_speed_and_when_the_machine_lags(rules):
    def story(speed, timer, seconds):
        with Match(rules, "skirmish", seed=3) as match:
            playback = Playback(Footage.live(match), timer)
            playback.choose_speed(speed)
            while playback.seconds < 60:
                playback.update(seconds)
            return playback.story.history.until(60).tobytes(), playback.story.remarks(until=60)

    slow = story(1, unhurried, 0.07)
    assert slow == story(64, unhurried, 0.033) == story(64, count(step=0.0015).__next__, 0.016)
    assert len(slow[1]) > 3
