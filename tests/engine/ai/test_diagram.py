from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.engine.ai.diagram import StateBox, lay_out
from crenel.engine.ai.machine_rules import MachineRule


def machine(states, links):
    rows = {f"r{n}": {"priority": n, "from": a, "to": b, "when": "true"} for n, (a, b) in enumerate(links)}
    table = {"start": states[0], "states": {name: {"do": "wait"} for name in states}, "transitions": rows}
    return MachineRule.model_validate(table)


@st.composite
def machines(draw):
    states = [f"s{n}" for n in range(draw(st.sampled_from([1, 2, 3, 4, 5, 6, 8, 13, 30])))]
    link = st.tuples(st.sampled_from([*states, "*"]), st.sampled_from(states))
    return machine(states, draw(st.lists(link, max_size=12)))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(machines())
def test_every_row_joins_its_boxes_and_crosses_no_other(table):
    diagram = lay_out(table)
    assert not any(a.overlaps(b) for a, b in combinations(diagram.states.values(), 2))
    assert sorted(row for arrow in diagram.arrows for row in arrow.rows) == sorted(table.transitions)
    page = StateBox(diagram.size / 2, diagram.size + 1 + 1j)
    for arrow in diagram.arrows:
        assert diagram.states[arrow.target].overlaps(StateBox(arrow.curve[-1], 10 + 10j))
        assert arrow.source == "*" or diagram.states[arrow.source].overlaps(StateBox(arrow.curve[0], 10 + 10j))
        for dot in (StateBox(point, 0) for point in arrow.curve):
            assert page.overlaps(dot)
            assert not any(box.overlaps(dot) for box in diagram.states.values())


def test_rows_between_the_same_states_share_an_arrow_in_order_of_priority():
    (arrow,) = lay_out(machine("ab", ["ab", "ab"])).arrows
    assert arrow.rows == ("r1", "r0")


def test_opposed_arrows_keep_their_labels_apart():
    there, back = lay_out(machine("ab", ["ab", "ba"])).arrows
    assert not there.label.overlaps(back.label)


def test_a_cycle_goes_round_the_ring_however_its_states_are_listed():
    ring = "".join(lay_out(machine("acebd", ["ab", "bc", "cd", "de", "ea"])).states)
    assert ring in ("abcde", "aedcb")
