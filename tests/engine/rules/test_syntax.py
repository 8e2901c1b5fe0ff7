from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.engine.errors import InputError
from crenel.engine.rules import dotted, parse_key
from crenel.engine.rules.syntax import TomlError, find_lines, parse

DOCUMENT = """\
title = "é [not] # a header"
notes = '''
[cars.van]
'''

[cars.van]  # the real one

engine = { power = 3, fuel.kind = "oil" }
stops = [
  { at = [1, 2] },
  [3]
]
[cars."*"]
[[laps]]
time = 1
[[laps]]
key_line = "a name that the parser also uses"
"""


@pytest.mark.parametrize(
    ("key", "line"),
    [
        (("title",), 1),
        (("notes",), 2),
        (("cars",), 6),
        (("cars", "van"), 6),
        (("cars", "van", "engine", "fuel", "kind"), 8),
        (("cars", "van", "stops"), 9),
        (("cars", "van", "stops", 0, "at", 1), 10),
        (("cars", "van", "stops", 1), 11),
        (("cars", "*"), 13),
        (("laps", 1), 16),
        (("laps", 1, "key_line"), 17),
    ],
)
def test_every_form_of_key_has_its_line(key, line):
    assert find_lines(DOCUMENT)[key] == line


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("speed = 1,5", "write speed = 1.5"),
        ("a.cost = 1,000  # dear", "write a.cost = 1000"),
        ("a = { b = 1, c = 0,25, d = 2 }", "write c = 0.25"),
        ("[a.b]\nc = 1\n[a.b]", "the table [a.b] is already begun above; move these keys there"),
        ("a.b = 1\r\na.b = 2\r\n", "duplicate key a.b: it is already set in this table; keep only one"),
        ("'é' = { b = 1, c = 1, c = 2 }", "duplicate key c:"),
    ],
)
def test_a_common_slip_names_its_key_and_remedy(text, advice):
    with pytest.raises(TomlError) as caught:
        parse(text)
    assert advice in str(caught.value)


def test_a_syntax_error_has_its_line_after_text_outside_ascii():
    with pytest.raises(TomlError, match="duplicate key") as caught:
        parse(f"a = '{'é' * 50}'\na = 2\nb = 3\nc = 4\n")
    assert caught.value.line == 2


@pytest.mark.parametrize(
    "text",
    [
        "a = " + "[" * 100_000,
        "a = " + "{ b = " * 100_000,
        "a = " + "[}" * 100_000,
        "a = " + '["]",' * 100_000,
        "a = " + "[ # ]\n" * 100_000,
        "a" + ".a" * 100_000 + " = 1",
        "[" + "'a'." * 100_000 + "a]",
        "[" + "a." * 20 + "a]\n" + "b." * 20 + "b = 1",
    ],
    ids=lambda text: text[:10],
)
def test_deep_nesting_is_refused(text):
    with pytest.raises(TomlError, match="limit of 32 levels"):
        parse(text)


def test_brackets_and_dots_in_text_are_not_nesting():
    noise = "[{." * 100
    values = parse(f"a = '{noise}' # {noise}\nb = \"\\\"{noise}\"\nc = '''\n{noise}''''\nd = [{'1.5, ' * 100}]")
    assert values == {"a": noise, "b": f'"{noise}', "c": f"{noise}'", "d": [1.5] * 100}


@pytest.mark.parametrize("value", [str(2**63), "9" * 5000, "0000-01-01", "23:59:60"], ids=lambda value: value[:20])
def test_values_that_python_cannot_use_are_refused(value):
    with pytest.raises(TomlError):
        parse(f"a = {value}")


@pytest.mark.parametrize("text", ["", "a..b", "a b", "a = 1\nb", "a = [] #", "[a]\nb"])
def test_a_malformed_key_is_refused(text):
    with pytest.raises(InputError, match="is not a key"):
        parse_key(text)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("ab-_.* \"'\\=#é\n", max_size=5), min_size=1, max_size=4).map(tuple))
def test_a_printed_key_reads_back(key):
    assert parse_key(dotted(key)) == key


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.integers(0, len(DOCUMENT)), st.integers(0, 20), st.text("[]{}=.,'\"\\#\n a1é", max_size=4))
def test_a_damaged_document_is_refused_or_has_a_line_for_each_key(start, length, filler):
    text = DOCUMENT[:start] + filler + DOCUMENT[start + length :]
    with suppress(TomlError):
        assert {(name,) for name in parse(text)} <= find_lines(text).keys()
