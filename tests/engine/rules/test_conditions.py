import pytest

from crenel.engine.rules.conditions import ConditionError, condition_faults, read_syntax


def faults(text):
    return list(condition_faults(text, ["heat", "open"], {"limit": 3}))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("heat >= 1 && open", "`and` for `&&`"),
        ("heat != 1 || !open", "`or` for `||`, `not` for `!`"),
        ("heat = limit", "`==` for `=`"),
        ("heat => 1 AND open", "`>=` for `=>`, `and` for `AND`"),
    ],
)
def test_the_operators_of_other_languages_are_translated(text, advice):
    assert faults(text) == [f"cannot read the condition {text!r}; write {advice}"]


def test_a_language_may_have_its_own_word_for_equals():
    with pytest.raises(ConditionError, match="write `is` for `=`"):
        read_syntax("heat = high", "", "is")


@pytest.mark.parametrize(("joint", "count"), [("and", 2), ("&&", 3)])
def test_every_unknown_name_is_found(joint, count):
    *_, first, second = found = faults(f"haet > 1 {joint} opne")
    assert len(found) == count and "did you mean 'heat'" in first and "did you mean 'open'" in second


@pytest.mark.parametrize("form", ["[{}]", "heat in {}", "f({})", "~{}"])
def test_deep_nesting_is_refused_even_within_what_is_not_allowed(form):
    assert faults(form.format("-" * 900 + "heat")) == ["is past the limit of 50 levels of nesting for a condition"]


def test_python_prints_no_warnings_of_its_own(recwarn):
    assert faults("heat > 1or open") == []
    assert not recwarn
