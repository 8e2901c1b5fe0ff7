import pytest

from crenel.engine.ai import example_editing as editing
from crenel.engine.ai.examples import TrainingSet
from crenel.engine.errors import InputError


def gate(*rows, names="abc"):
    return TrainingSet.of(names[:2], names[2:], list(rows))


def test_rows_contradict_when_only_their_outputs_differ():
    examples = gate([0, 0, 0], [1, 0, 1], [0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 0, 1])
    assert editing.contradictions(examples) == [[2, 4, 6]]


def test_values_outside_the_unit_range_are_found():
    assert editing.out_of_range(gate([0, 1, 0], [-0.5, 0, 2])) == [(2, "a", -0.5), (2, "c", 2)]


def test_an_edit_leaves_the_original_alone():
    examples = gate([0, 1, 0], [1, 1, 1])
    assert editing.changed(examples, 2, ["b=0.5"]).rows.tolist() == [[0, 1, 0], [1, 0.5, 1]]
    assert editing.removed(examples, [1]).rows.tolist() == [[1, 1, 1]]
    assert examples.rows.tolist() == [[0, 1, 0], [1, 1, 1]]


def test_only_unknown_rows_or_inputs_are_new():
    examples, rows = gate([0, 1, 0]), gate([0, 1, 0], [0, 1, 1], [1, 1, 1]).rows
    assert editing.new_rows(examples, rows).tolist() == [[0, 1, 1], [1, 1, 1]]
    assert editing.new_rows(examples, rows, by_inputs=True).tolist() == [[1, 1, 1]]


def test_columns_match_by_name():
    assert editing.aligned(gate(), gate([1, 2, 3], names="CBA")).tolist() == [[3, 2, 1]]
    assert editing.aligned(gate(names="aba"), gate([1, 2, 3], names="baa")).tolist() == [[2, 1, 3]]


@pytest.mark.parametrize(
    ("names", "words"), [("xyc", "inputs of these rows are x, y, and the set's are a, b"), ("abz", "outputs .* are z,")]
)
def test_other_names_are_refused_and_listed(names, words):
    with pytest.raises(InputError, match=words):
        editing.aligned(gate(), gate([1, 2, 3], names=names))


def test_columns_with_no_names_go_in_order_and_it_says_so(caplog):
    assert editing.aligned(gate(), gate([1, 2, 3], names=["input_1", "input_2", "output_1"])).tolist() == [[1, 2, 3]]
    assert "input_1 as a, input_2 as b" in caplog.text
    assert "output_1 as c" in caplog.text


def test_a_repeated_name_cannot_be_typed():
    with pytest.raises(InputError, match="more than one column"):
        editing.typed_row(gate(names="aba"), ["a=1"])


def test_a_name_may_be_typed_in_any_letter_case():
    assert editing.typed_row(gate(names=["Wind Speed", "b", "B"]), ["wind_speed=1", "B=2"]).tolist() == [1, 0, 2]
