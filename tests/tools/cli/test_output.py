import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from crenel.tools.cli.output import print_table

cells = st.lists(st.text("abc019%[]-", min_size=1, max_size=12), min_size=1, max_size=4).map(" ".join)
tables = st.integers(1, 15).flatmap(lambda n: st.lists(st.lists(cells, min_size=n, max_size=n), min_size=1, max_size=3))


@pytest.fixture
def printed(monkeypatch, capsys):
    def call(headers, rows, width):
        monkeypatch.setenv("COLUMNS", str(width))
        monkeypatch.setenv("TTY_COMPATIBLE", "0")
        print_table(headers, rows)
        return capsys.readouterr().out

    return call


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(tables, st.integers(40, 120))
def test_every_word_of_a_table_is_printed_whole_and_within_the_terminal(printed, table, width):
    text = printed(table[0], table[1:], width)
    assert set(text.split()) >= {word for row in table for cell in row for word in cell.split()}
    assert max(map(len, text.splitlines())) <= width


def test_a_table_in_parts_repeats_its_first_column(printed):
    lines = printed(["Unit", *(f">rival{n}" for n in range(8))], [["pike", *["100%"] * 8]], 40).splitlines()
    assert [line.split() for line in lines if "%" in line] == [["pike", *["100%"] * 4]] * 2


def test_a_word_that_is_wider_than_the_terminal_loses_nothing(printed):
    assert printed(["Key", "To"], [["x" * 100, "5"]], 40).count("x") == 100


def test_a_long_word_does_not_part_a_table_whose_prose_can_wrap(printed):
    text = printed(["Key", "Value", "Place"], [["range", "a few short words " * 4, "/".join(["folder"] * 7)]], 80)
    assert (text.count("Key"), text.count("/".join(["folder"] * 7))) == (1, 1)


@pytest.mark.parametrize("width", range(60, 100))
def test_no_width_breaks_an_interval(capsys, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    print_table(["Win rate of", *[">against infantry"] * 9], [["10 infantry", *["100% [67-100]"] * 9]])
    assert capsys.readouterr().out.count("[67-100]") == 9
