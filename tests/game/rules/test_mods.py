import pytest

from crenel.engine.errors import InputError
from crenel.game import load_rules
from crenel.game.rules import mods


@pytest.fixture
def mod(tmp_path, monkeypatch):
    """Write a mod that appends a digit to the starting gold, which so records the order of loading."""
    monkeypatch.chdir(tmp_path)

    def write(path, digit, requires=()):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(f"mod.requires = {list(requires)}\nrules.starting_gold.{digit}")

    return write


def test_a_shared_requirement_loads_once_and_first(mod):
    mod("core/all.toml", "multiply = 2")
    mod("left.toml", "add = 1", ["core"])
    mod("right.toml", "multiply = 10", ["core", "left"])
    rules = load_rules(["right"])
    assert [one.name for one in rules.mods] == ["core", "left", "right"]
    assert (rules.rules.starting_gold, rules.warnings) == (2010, [])


def test_a_requirement_is_sought_among_the_named_then_beside_then_shipped(mod, monkeypatch, tmp_path):
    monkeypatch.setattr(mods, "SHIPPED", tmp_path / "shipped" / "mods")
    mod("shipped/mods/core.toml", "add = 1")
    mod("mine/top.toml", "add = 0", ["core"])
    assert load_rules(["mine/top"]).rules.starting_gold == 101
    mod("mine/core.toml", "add = 2")
    assert load_rules(["mine/top"]).rules.starting_gold == 102
    mod("other/core.toml", "add = 3")
    assert load_rules(["other/core", "mine/top"]).rules.starting_gold == 103


@pytest.mark.parametrize(
    ("named", "warning"),
    [
        (["top", "./top.toml"], "top.toml: warning: is named twice, and applies once"),
        (["top", "core"], "top.toml:1: mod.requires[0]: warning: 'core' is named after this mod, but applies before"),
    ],
)
def test_an_order_that_cannot_be_kept_is_mended_with_a_warning(mod, named, warning):
    mod("core.toml", "add = 1")
    mod("top.toml", "multiply = 2", ["core"])
    rules = load_rules(named)
    assert rules.rules.starting_gold == 202
    assert [str(found)[: len(warning)] for found in rules.warnings] == [warning]


@pytest.mark.parametrize(
    ("requires", "complaint"),
    [
        (["cor"], r"top.toml:1: mod.requires\[0\]: unknown mod 'cor'; did you mean 'core'"),
        (["../outside"], "unknown mod '../outside'"),
        (["core"], "core.toml:1: .* in a circle: top -> core -> top"),
        (["top"], "in a circle: top -> top"),
        ([3], r"mod.requires\[0\]: must be text"),
    ],
)
def test_a_bad_requirement_is_located(mod, requires, complaint):
    mod("outside.toml", "add = 1")
    mod("mods/core.toml", "add = 1", ["top"])
    mod("mods/top.toml", "add = 1", requires)
    with pytest.raises(InputError, match=complaint):
        load_rules(["mods/top"])


def test_the_mistakes_of_every_unreadable_mod_come_at_once(mod):
    mod("one.toml", "add = ")
    mod("two.toml", "add = ")
    with pytest.raises(InputError, match=r"one.toml:2: not valid TOML.*\ntwo.toml:2: not valid TOML"):
        load_rules(["one", "two"])


def test_too_long_a_chain_is_refused(mod):
    for number in range(70):
        mod(f"m{number}.toml", "add = 1", [f"m{number + 1}"])
    with pytest.raises(InputError, match="limit of 64 mods"):
        load_rules(["m0"])
