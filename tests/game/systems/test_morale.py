import numpy as np

from crenel.game import Match
from crenel.game.model.frame import find

BLOCK = [{"infantry": 60}, {"infantry": 1}]


def routed(match):
    frame = match.frame()
    held = frame.statuses[frame.statuses["status"] == list(match.rules.statuses).index("routed")]
    figures = frame.figures[find(frame.figures, held["id"])[0]]
    return figures[figures["team"] == 1]


def charged(base, side):
    """Twelve horsemen fall on a block that faces east, from that side of it."""
    match = Match(base, "field-battle", generals=["turtle", "turtle"], armies=BLOCK)
    block = match.frame().figures
    block = block[block["team"] == 1]
    match.order([match.entity(int(one)) for one in block["id"]], "hold")
    at = float(block["x"].mean()) + side * 130, float(block["y"].mean())
    match.order(match.spawn("cavalry", 2, at, 12), "advance")
    match.step(50)
    return match


def test_a_block_stands_against_a_charge_in_front_and_breaks_from_one_behind(base):
    with charged(base, 1) as match:
        assert len(routed(match)) == 0
    with charged(base, -1) as match:
        assert len(routed(match)) >= 5


def test_the_routed_run_and_those_that_live_rally(base):
    with Match(base, "field-battle", generals=["utility", "fsm"], units=1000) as match:
        ran, rallied = set(), set()
        run = [number for number, (_, state) in enumerate(match.stage.states) if state == "run"]
        while not match.outcome:
            match.step(20)
            figures = match.frame().figures
            is_running = np.isin(figures["state"], run)
            assert not figures["target"][is_running].any()
            rallied |= ran & set(figures["id"][~is_running].tolist())
            ran |= set(figures["id"][is_running].tolist())
        assert 0 < len(rallied) < len(ran)
        assert match.outcome.reason != "time_limit"
