import pytest

from crenel.engine.rules import Rule, RulesError, read_rules


class Ring(Rule):
    radius: int


def test_later_files_and_then_settings_win(tmp_path):
    (base := tmp_path / "base.toml").write_text("radius = 1")
    (mod := tmp_path / "mod.toml").write_text("radius = 5")
    assert read_rules(Ring, base, mod, settings=["radius={ add = 2 }"]).radius == 7


def test_a_mistake_has_its_file_and_line(tmp_path):
    (path := tmp_path / "ring.toml").write_text("\nradius = true")
    with pytest.raises(RulesError, match=r"ring\.toml:2: radius: must be a whole number"):
        read_rules(Ring, path)
