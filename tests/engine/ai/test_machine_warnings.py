import pytest

from crenel.engine.ai.machine_rules import MachineRule
from crenel.engine.ai.machine_warnings import machine_warnings

SENSES = ["heat", "limit", "open", "state_time", *(f"s{number}" for number in range(40))]


def warnings_of(*rows, states="ab"):
    """Each row is (from, to, when), in falling priority."""
    table = {
        f"r{number}": {"priority": -number, "from": source, "to": to, "when": when}
        for number, (source, to, when) in enumerate(rows)
    }
    machine = MachineRule(start="a", states={state: {"do": "wait"} for state in states}, transitions=table)
    return [message for _, message in machine_warnings(machine, SENSES)]


@pytest.mark.parametrize(
    ("there", "back", "flips"),
    [
        ("heat > 3", "heat < 5", True),
        ("heat >= 3", "heat <= 3", True),
        ("heat > 3", "true", True),
        ("heat > 3 and open", "heat < 5 or s1", True),
        ("heat < 0.8 * limit", "heat > 0.5 * limit", True),
        ("heat > 3", "heat <= 3", False),
        ("open", "not open", False),
        ("heat < 0.5 * limit", "heat > 0.8 * limit", False),
        ("heat > 3", "open", False),
        ("heat > 3", "heat < 5 and state_time > 2", False),
    ],
)
def test_two_rows_flip_flop_when_the_same_readings_fire_both(there, back, flips):
    found = warnings_of(("a", "b", there), ("b", "a", back))
    assert ["flip-flop" in message for message in found] == [True] * flips


def test_a_higher_row_can_settle_a_flip_flop():
    assert not warnings_of(
        ("b", "c", "heat > 3 and heat < 6"), ("a", "b", "heat > 3"), ("b", "a", "heat < 5"), states="abc"
    )


def test_a_shadowed_row_names_its_rival_and_leads_nowhere():
    shadowed, unreachable = warnings_of(
        ("a", "b", "open"), ("a", "b", "heat > 3"), ("a", "c", "heat > 5"), states="abc"
    )
    assert "'r2' is shadowed: whenever it holds, 'r1' fires first" in shadowed
    assert "state 'c' is unreachable" in unreachable


def test_rows_can_shadow_one_between_them():
    (found,) = warnings_of(("a", "b", "heat > 3"), ("a", "b", "heat <= 3"), ("a", "b", "open"))
    assert "'r0' or 'r1' fires first" in found


def test_a_row_that_fires_from_one_of_its_states_is_not_shadowed():
    assert not warnings_of(("a", "b", "open"), ("*", "c", "open"), states="abc")


def test_an_impossible_condition_is_named_unless_it_is_plainly_meant():
    (found,) = warnings_of(("a", "b", "open"), ("a", "b", "heat > 5 and heat < 3"), ("a", "b", "false"))
    assert "'r1' never fires" in found


def test_reasoning_stops_on_a_machine_too_intricate_to_settle():
    pairs = [("a", "b", f"s{2 * n} > 0 and s{2 * n + 1} > 0") for n in range(20)]
    assert warnings_of(*pairs, ("a", "b", "heat > 0"), ("a", "b", "heat > 1")) == []
