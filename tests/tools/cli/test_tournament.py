from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from crenel.game import MatchSpec, load_rules
from crenel.tools.lab.experiments.tournament import play_tournament


def test_wins_follow_their_general_across_sides_and_no_seed_serves_twice():
    played = []

    def play(rules, specs, total):
        played.extend(specs)
        winners = (spec.generals.index("fsm") + 1 if "fsm" in spec.generals else None for spec in played)
        return nullcontext(SimpleNamespace(winner=winner, teams=[None] * 2) for winner in winners)

    generals, maps = ["turtle", "fsm", "rusher"], ["riverlands", "crossing"]
    found = play_tournament(load_rules(), MatchSpec("classic", 1), generals, maps, 4, SimpleNamespace(play=play))
    best, second, third = found.generals
    assert (found.matches, found.draws, found.seeds) == (24, 8, (1, 12))
    assert [spec.seed for spec in played] == sorted([*range(1, 13)] * 2)
    assert (best.name, best.wins, best.draws, best.losses) == ("fsm", 16, 0, 0)
    assert (second.wins, second.draws, second.losses) == (0, 8, 8)
    assert second.against == {"fsm": 0, third.name: 0.5}
    assert second.on_maps == {"riverlands": 0.25, "crossing": 0.25}
    assert best.interval[0] > second.rating == pytest.approx(third.rating)


def test_by_default_it_plays_every_map_with_two_castles(crenel):
    command = "tournament --generals fsm,rusher --set rules.time_limit=1 --jobs 1"
    found = crenel(f"{command} --json").json
    assert "riverlands" in found["maps"]
    assert "four-corners" not in found["maps"]
    assert found["draws"] == found["matches"] == 2 * len(found["maps"])
    assert "No general is clearly the best" in crenel(command).out


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("--generals fsm", "2 to 64 generals"),
        ("--generals fsm,fsm", "named twice"),
        ("--generals fsm,rusher,turtel", "did you mean 'turtle'"),
        ("--map riverlands,nowhere", "unknown map 'nowhere'"),
        ("-n 3", "must be even"),
    ],
)
def test_bad_input_is_named(crenel, words, complaint):
    reply = crenel(f"tournament {words}")
    assert reply.code == 2
    assert complaint in reply.err
