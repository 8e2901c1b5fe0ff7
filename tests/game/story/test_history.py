import numpy as np
import pytest

from crenel.game.model.frame import Outcome
from crenel.game.story.history import History
from crenel.game.story.lead import Lead
from crenel.game.story.result_text import result_sentences
from crenel.game.story.stakes import Stakes

EVEN = np.array([0.5, 0.5])


def lead(share):
    return Lead([share, 1 - share], [[1], [2]], [], Stakes(by_trigger=False))


@pytest.mark.parametrize("room", [8, 9])
def test_a_long_match_keeps_evenly_spaced_samples_in_the_same_room(frame_at, room):
    history = History([[1], [2]], room=room)
    for second in range(200):
        history.add(frame_at(second, {"army": second}), lead(0.5), EVEN)
    assert history.until(1e9)["army"][:, 0].tolist() == list(range(0, 200, 32))
    assert history.until(70)["army"][:, 0].tolist() == [0, 32, 64]


@pytest.mark.parametrize(
    ("shares", "told"),
    [
        ([0.5, 0.6, 0.7, 0.8], "Blue was never behind."),
        ([0.5, 0.49, 0.6, 0.8], "Blue led from 0:02 on."),
        ([0.5, 0.3, 0.6, 0.8], "Blue came from behind, and led from 0:02 on."),
        ([0.5, 0.3, 0.3, 0.8], "Blue was behind until the very end."),
    ],
)
def test_the_account_says_when_the_winner_got_ahead_and_what_it_did_better(opening, frame_at, shares, told):
    history = History([[1], [2]], room=8)
    for second, share in enumerate(shares):
        last = frame_at(second, {"mines": 3, "losses": 50}, {"mines": second, "losses": 40})
        history.add(last, lead(share), EVEN)
    assert result_sentences(opening[0], last, Outcome(1, "castle"), history) == [
        "The last rival castle fell after 0:03.",
        told,
        "It held 3.0 mines on average to Red's 1.5.",
    ]
    assert result_sentences(opening[0], last, Outcome(None, "time_limit"), history) == ["Time ran out after 0:03."]
