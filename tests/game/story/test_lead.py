from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from crenel.game.story.lead import current_lead


def holding(archers, mines=0, gold=0, castle=1.0):
    army = {"army": archers, "army_by_kind": {"archer": archers}}
    return {**army, "mines": mines, "income": mines * 40, "gold": gold, "castle_health": castle}


@pytest.mark.parametrize(
    ("blue", "red", "leader", "reasons"),
    [
        (holding(40), holding(38), 0, []),
        (holding(0), holding(0), 0, []),
        (holding(0, gold=-500), holding(0, gold=-500), 0, []),
        (holding(40), holding(20), 1, ["40 soldiers to 20"]),
        (holding(20, mines=1), holding(22, mines=4), 2, ["4 mines to 1", "22 soldiers to 20"]),
        (holding(22, castle=0.1), holding(20), 2, ["castle 100% to 10%"]),
        (holding(9, gold=9000, castle=None), holding(20, castle=None), 2, ["20 soldiers to 9"]),
    ],
)
def test_the_leader_is_named_with_its_largest_reasons_first(opening, frame_at, blue, red, leader, reasons):
    lead = current_lead(opening[0], frame_at(0, blue, red))
    assert (lead.team, lead.reasons) == (leader, reasons)


@pytest.mark.parametrize(("archers", "reasons"), [(11, ["11 soldiers to 10"]), (10, ["more workers"])])
def test_workers_are_not_called_soldiers(opening, frame_at, archers, reasons):
    stage = replace(opening[0], rules=opening[0].rules.amended("test", {"units": {"cavalry": {"repair": 1}}}))
    blue = holding(archers) | {"army": archers + 9, "army_by_kind": {"archer": archers, "cavalry": 9}}
    assert current_lead(stage, frame_at(0, blue, holding(10))).reasons == reasons


HOLDINGS = st.builds(holding, st.integers(1, 99), st.integers(0, 9), st.integers(0, 9999), st.floats(0, 1))


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(blue=HOLDINGS, red=HOLDINGS)
def test_a_leader_has_grounds_and_the_largest_share_from_either_side(opening, frame_at, blue, red):
    lead, mirrored = current_lead(opening[0], frame_at(0, blue, red)), current_lead(opening[0], frame_at(0, red, blue))
    assert sum(lead.shares) == pytest.approx(1)
    assert (mirrored.team, mirrored.reasons) == (-lead.team % 3, lead.reasons)
    assert not lead.team or (lead.reasons and lead.shares[lead.team - 1] > 0.5)
