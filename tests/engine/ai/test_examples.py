import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.engine.ai.examples import TrainingSet, read_training_set, write_training_set
from crenel.engine.errors import InputError

HEAD = 'inputs = ["a", "b"]\noutputs = ["c"]\n'


def read(tmp_path, name, text, outputs=None):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return read_training_set(tmp_path / name, outputs)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(
    names=st.lists(st.text(min_size=1, max_size=5), min_size=3, max_size=3),
    rows=st.lists(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=3, max_size=3), max_size=4),
)
def test_a_set_reads_back_exactly(tmp_path_factory, names, rows):
    path = tmp_path_factory.mktemp("sets") / "set.trn"
    write_training_set(TrainingSet.of(names[:2], names[2:], rows, names[0]), path)
    again = read_training_set(path)
    assert (again.names, again.rows.tolist(), again.description) == (tuple(names), rows, names[0])
    assert again.comments == ()


def test_a_file_has_its_version_and_a_line_for_each_example_and_keeps_its_comments(tmp_path):
    examples = read(tmp_path, "set.trn", HEAD + "[[examples]]  # a gate\ninputs = [1, 0.5]\noutputs = [0]\n")
    write_training_set(examples, tmp_path / "copy.trn")
    lines = (tmp_path / "copy.trn").read_text().splitlines()
    assert lines[:2] == ["# a gate", "format = 1"]
    assert "  { inputs = [1, 0.5], outputs = [0] }," in lines


def test_the_last_columns_of_a_csv_are_its_outputs(tmp_path):
    examples = read(tmp_path, "set.csv", "IN,,OUT\na,b,a\n1,0.5,0\n", outputs=1)
    assert (examples.input_names, examples.output_names) == (("a", "b"), ("a",))
    assert (examples.inputs.tolist(), examples.outputs.tolist()) == ([[1, 0.5]], [[0]])


def test_columns_that_are_named_as_outputs_may_stand_anywhere(tmp_path):
    examples = read(tmp_path, "set.csv", "Next a,a,b\n0.5,1,0\n", outputs=1)
    assert (examples.names, examples.rows.tolist()) == (("a", "b", "Next a"), [[1, 0, 0.5]])


def test_a_column_of_remarks_is_left_out_with_a_note(tmp_path, caplog):
    assert read(tmp_path, "set.csv", "a,b,why\n1,0,calm\n0,1,\n", outputs=1).rows.tolist() == [[1, 0], [0, 1]]
    assert "why: left out" in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("set.trn", HEAD + "examples = [\n{ inputs = [1], outputs = [1] }]", r":4: examples\[0\].inputs: needs 2"),
        ("set.trn", HEAD + "examples = [{ inputs = [1, nan], outputs = [1] }]", "finite"),
        ("set.trn", HEAD + "exampels = []", "did you mean 'examples'"),
        ("set.trn", "format = 2\n" + HEAD, "upgrade"),
        ("set.trn", "examples = " + "[" * 100_000, "nested past the limit"),
        ("set.trn", HEAD, "it names 1 outputs, not 2"),
        ("set.csv", "a,b\n1,0\n", "2 columns of numbers cannot hold inputs and 2 outputs"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_explained(tmp_path, name, text, complaint):
    with pytest.raises(InputError, match=complaint):
        read(tmp_path, name, text, outputs=2)


def test_a_set_too_large_to_read_back_is_not_written(tmp_path):
    with pytest.raises(InputError, match="would pass the limit"):
        write_training_set(TrainingSet.of(["a"], ["b"], [], "x" * 4_000_000), tmp_path / "set.trn")
    assert not list(tmp_path.iterdir())
