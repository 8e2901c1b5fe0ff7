import copy
import math
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.engine.rules import merge, setting_layer


def test_tables_merge_deeply_and_lists_replace(stack):
    tree = stack("a = { b = { c = 1, d = 2 }, e = [1, 2] }", "a.b.c = 3\na.e = [4]")
    assert tree.values == {"a": {"b": {"c": 3, "d": 2}, "e": [4]}}


def test_a_removed_table_can_be_made_anew(stack):
    base, removal = "a = { b = { c = 1 }, d = 2 }", "a.b.remove = true"
    assert stack(base, removal).values == {"a": {"d": 2}}
    assert stack(base, removal, "a.b.e = 3").values == {"a": {"b": {"e": 3}, "d": 2}}


def test_two_mods_may_remove_the_same_thing(stack):
    tree = stack("a.b.c = 1", "a.b.remove = true", "a.b.remove = true")
    assert (tree.values, tree.problems) == ({"a": {}}, ())


@pytest.mark.parametrize(
    ("start", "patches", "result"),
    [
        ("10", ["{ add = 5 }", "{ multiply = 2 }"], 30),
        ("10", ["{ multiply = 2 }", "{ add = 5 }"], 25),
        ("10", ["{ multiply = 2 }", "7", "{ add = 1 }"], 8),
        ("200", ["{ multiply = 1.1 }"], 220),
        ("5", ["{ multiply = 0.5 }"], 2.5),
        ("4.0", ["{ multiply = 2 }"], 8.0),
        ("10", ["{ multiply = 1e308 }"], math.inf),
    ],
)
def test_arithmetic(stack, start, patches, result):
    value = stack(*(f"a = {text}" for text in [start, *patches])).values["a"]
    assert (value, type(value)) == (result, type(result))


@pytest.mark.parametrize(
    ("patch", "message"),
    [
        (
            "a.tabel.remove = true",
            "a.tabel: there is nothing to remove: 'tabel' has no value here; did you mean 'table'?",
        ),
        ("a.table.remove = false", "a.table.remove: must be true, not false"),
        ("a.table = { remove = true, b = 2 }", "a.table.remove: the keys beside it would have no effect: b"),
        ("a.numbr.add = 1", "a.numbr: there is nothing to do arithmetic on: 'numbr' has no value here; did you mean"),
        ("a.flag.add = 1", "a.flag: add needs a number, and this is true"),
        ("a.table.multiply = 2", "a.table: multiply needs a number, and this is a table"),
        ("a.number.add = '1'", 'a.number.add: must be a finite number, not "1"'),
        ("a.number.multiply = nan", "a.number.multiply: must be a finite number, not nan"),
        ("a.number = { add = 1, multiply = 2 }", "a.number: give either add or multiply, not both"),
    ],
)
def test_a_patch_that_cannot_apply_is_a_problem(stack, patch, message):
    (problem,) = stack("a = { number = 1, flag = true, table = { b = 1 } }", patch).problems
    assert str(problem).startswith(f"2.toml:1: {message}")


def test_arithmetic_on_something_removed_says_where_it_went(stack):
    (problem,) = stack("a.b = 1", "a.b.remove = true", "a.b.add = 1").problems
    assert problem.message == "add needs a number, and this was removed at 2.toml:1"


def test_a_table_may_be_named_like_a_directive(stack):
    assert stack("a.add.b = 1\nc.remove.d = 2").values == {"a": {"add": {"b": 1}}, "c": {"remove": {"d": 2}}}


def test_directives_under_an_opaque_key_stay_as_written(stack):
    tree = stack("[races.rally.overrides.cars]\nvan.remove = true\nbus.speed.add = 1")
    assert tree.values["races"]["rally"]["overrides"] == {
        "cars": {"van": {"remove": True}, "bus": {"speed": {"add": 1}}}
    }
    assert not tree.problems


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(["set", "add", "multiply"]), st.integers(-20, 20))))
def test_each_edit_changes_its_own_value_and_no_layer(edits):
    expected = dict.fromkeys("abc", Fraction(1))
    layers = [setting_layer("t={ a = 1, b = 1, c = 1 }")]
    for name, operation, tenths in edits:
        old, operand = expected[name], Fraction(tenths, 10)
        expected[name] = {"set": operand, "add": old + operand, "multiply": old * operand}[operation]
        layers.append(setting_layer(f"t.{name}{'' if operation == 'set' else '.' + operation}={tenths / 10}"))
    before = copy.deepcopy([layer.values for layer in layers])
    assert merge(layers).values["t"] == pytest.approx({name: float(value) for name, value in expected.items()})
    assert [layer.values for layer in layers] == before
