import pytest

from crenel.engine.ai.machine_rules import MachineRule
from crenel.engine.ai.machine_warnings import machine_warnings
from crenel.engine.rules.logic import SenseRange

SENSES = dict.fromkeys(["heat", "limit", "open", "state_time", *(f"s{number}" for number in range(40))], SenseRange())


def machine_of(*rows, states="ab", final=""):
    """Each row is (from, to, when), in falling priority."""
    table = {
        f"r{number}": {"priority": -number, "from": source, "to": to, "when": when}
        for number, (source, to, when) in enumerate(rows)
    }
    states = {state: {"do": "wait", "final": state in final} for state in states}
    return MachineRule(start="a", states=states, transitions=table)


def warnings_of(*rows, dead_ends=False, **keys):
    """Either the warnings of dead ends, or all the others."""
    found = machine_warnings(machine_of(*rows, **keys), SENSES)
    return [message for _, message in found if ("no way out" in message) == dead_ends]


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
    assert found == "in row 'r1', `heat > 5 and heat < 3` is always false"


def test_reasoning_stops_on_a_machine_too_intricate_to_settle():
    pairs = [("a", "b", f"s{2 * n} > 0 and s{2 * n + 1} > 0") for n in range(20)]
    assert warnings_of(*pairs, ("a", "b", "heat > 0"), ("a", "b", "heat > 1")) == []


@pytest.mark.parametrize(
    ("rows", "stuck"),
    [
        ("ab", "b"),
        ("ab bb", "b"),
        ("ab *c ca", "b"),  # only an interruption leaves it
        ("", ""),
        ("ab ba", ""),
        ("*a *b *c", ""),
        ("*b *c", ""),
        ("ab bc *a", ""),
        ("*b bc", ""),
        ("ab *c ca bc", ""),
    ],
)
def test_a_state_with_no_way_out(rows, stuck):
    rows = [(source, to, f"s{number}") for number, (source, to) in enumerate(rows.split())]
    found = warnings_of(*rows, states="abc", dead_ends=True)
    assert [message.split("'")[1] for message in found] == list(stuck)


def test_a_row_that_cannot_fire_is_no_way_out():
    assert warnings_of(("a", "b", "open"), ("b", "a", "heat > heat"), dead_ends=True)


def test_a_final_state_is_never_left_and_gets_no_warning():
    rows = ("a", "b", "open"), ("*", "c", "s1"), ("c", "a", "not s1")
    assert not warnings_of(*rows, states="abc", final="b", dead_ends=True)
    assert machine_of(*rows, states="abc", final="b").leaving("b") == []
    faults = machine_of(*rows, states="abc", final="c").machine_faults(SENSES, ["wait"])
    assert list(faults) == [(("transitions", "r2", "from"), "'c' is final, so no row can leave it")]
